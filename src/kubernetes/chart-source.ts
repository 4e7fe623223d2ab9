// Whether Helm can find the chart that a release names.
import { known } from "../terraform/expressions/tokens.js";
import { error, warning, type Problems } from "../terraform/problem.js";
import type { ChartDescription } from "./chart-options.js";

/** Helm adds the chart's name to an OCI repository, where its command line takes both as one (karpenter-provider-aws#4791). */
export function* checkRepository({ repository, chart }: ChartDescription): Problems {
  const [, parent, before, last] = /^(oci:\/\/.*\/([^/]+))\/([^/]+)\/?$/.exec(known(repository) ?? "") ?? [];
  if (last !== chart) return;
  const cause = `ends in the chart's name, which Helm adds again, so it looks for ${parent}/${chart}/${chart} and finds nothing.`;
  if (parent === "oci://public.ecr.aws/karpenter") yield error("repository", cause, `Give "${parent}".`);
  else if (before === chart || /^(helm-)?charts$/.test(before ?? ""))
    yield warning("chart-repository", "repository", cause, `Give "${parent}".`);
}

/** The Helm provider refuses a plan whose version differs from the one that it finds (terraform-provider-helm#1662). */
export function* checkExactVersion({ version }: ChartDescription): Problems {
  if (!/^\s*[\^~<>=*]|\|\||\d\s+-\s+v?\d|^v?\d+(\.\d+)?\.[xX*](\.[xX*])?$/.test(known(version) ?? "")) return;
  yield error(
    "version",
    `is "${version}", a range, with which the Helm provider fails.`,
    "Give one exact version.",
  );
}
