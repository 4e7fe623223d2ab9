import { type OutputUnit, type Schema, Validator } from "@cfworker/json-schema";
import { error, type Finding } from "../../findings/finding.js";
import { parseDocument } from "../../review/documents.js";
import { textOf } from "../../state/json.js";
import type { PlannedChange } from "../../state/plan.js";
import { Unanswered } from "../aws/account.js";
import { isCreated, isWritten, listed, newTexts } from "../plan/values.js";
import type { Check, Target } from "../target.js";

const CONFIGURATION_RULE = "addon-configuration";
const MAX_SHOWN = 5;

export function addonOfferings(target: Target): Check[] {
  return target
    .ofType("aws_eks_addon")
    .filter(isWritten)
    .flatMap((addon) => {
      const name = textOf(addon.after.addon_name);
      const values = textOf(addon.after.configuration_values);
      if (name === undefined) return [];
      const hasNewVersion = isCreated(addon) || newTexts(addon, "addon_version").length > 0;
      const checks: Check[] = [];
      if (hasNewVersion)
        checks.push({
          at: addon,
          subject: `Whether EKS offers this version of ${name}`,
          run: () => offered(addon, name, target),
        });
      if (values !== undefined && (hasNewVersion || values !== addon.before.configuration_values))
        checks.push({
          at: addon,
          subject: `The configuration of ${name}`,
          run: () => configuration(addon, name, values, target),
        });
      return checks;
    });
}

/** What EKS offers for the Kubernetes version that the cluster has after the apply, newest first. */
async function versionsFor(
  addon: PlannedChange,
  addonName: string,
  target: Target,
): Promise<{ kubernetes?: string; all: string[]; preset?: string }> {
  const name = textOf(addon.after.cluster_name);
  const planned = name
    ? target.remaining("aws_eks_cluster").find(({ after }) => after.name === name)
    : target.source(addon, "cluster_name", "aws_eks_cluster");
  const kubernetes = planned
    ? textOf(planned.after.version)
    : name && (await target.aws.find("eks:DescribeCluster", { name }))?.version;
  const versions = await target.aws.get("eks:DescribeAddonVersions", {
    addonName,
    kubernetesVersion: kubernetes,
  });
  return {
    kubernetes,
    all: versions.flatMap(({ addonVersion }) => addonVersion ?? []),
    preset: versions.find(({ compatibilities }) => compatibilities?.some((each) => each.defaultVersion))
      ?.addonVersion,
  };
}

async function offered(addon: PlannedChange, name: string, target: Target): Promise<Finding | undefined> {
  const { kubernetes, all } = await versionsFor(addon, name, target);
  const version = textOf(addon.after.addon_version);
  if (version === undefined ? all.length > 0 : all.includes(version)) return undefined;
  const where = `${kubernetes ? `for Kubernetes ${kubernetes} ` : ""}in ${target.aws.region}`;
  return error(
    "version-not-offered",
    addon,
    all.length === 0
      ? `EKS offers no add-on ${name} ${where}.`
      : `EKS does not offer ${name} ${version} ${where}. Its newest there: ${listed(all.slice(0, MAX_SHOWN))}.`,
  );
}

async function configuration(
  addon: PlannedChange,
  addonName: string,
  text: string,
  target: Target,
): Promise<Finding | undefined> {
  const values = parseDocument(text);
  if (values === undefined)
    return error(CONFIGURATION_RULE, addon, "Its configuration is neither JSON nor YAML.");
  const addonVersion =
    textOf(addon.after.addon_version) ?? (await versionsFor(addon, addonName, target)).preset;
  if (addonVersion === undefined) throw new Unanswered("its version is not known");
  const schema = await target.aws.get("eks:DescribeAddonConfiguration", { addonName, addonVersion });
  let violations: OutputUnit[];
  try {
    violations = new Validator(JSON.parse(schema) as Schema, "2019-09", false).validate(values).errors;
  } catch {
    throw new Unanswered("EKS's schema for it cannot be read");
  }
  if (violations.length === 0) return undefined;
  const shown = [...new Set(innermost(violations).map(inWords))].slice(0, MAX_SHOWN);
  const options = ["--addon-name", addonName, "--addon-version", addonVersion];
  return {
    ...error(
      CONFIGURATION_RULE,
      addon,
      `The schema of ${addonName} ${addonVersion} refuses its configuration: ${shown.join("; ")}.`,
    ),
    commands: [target.aws.command("eks", "describe-addon-configuration", ...options)],
  };
}

/** The validator also reports each object on the way to a violation, and calls a property that fails an extra one too. */
function innermost(violations: readonly OutputUnit[]): OutputUnit[] {
  const isExplained = (violation: OutputUnit): boolean =>
    violations.some(
      (other) =>
        other.instanceLocation.startsWith(`${violation.instanceLocation}/`) ||
        (other.instanceLocation === violation.instanceLocation &&
          violation.keyword === "false" &&
          other.keyword !== "false"),
    );
  return violations.filter(
    (violation) =>
      violation.keyword === "required" || (violation.keyword !== "$ref" && !isExplained(violation)),
  );
}

/** It names places and no values, which may be secrets. */
function inWords({ instanceLocation, keyword, error: message }: OutputUnit): string {
  const place = decodeURIComponent(instanceLocation).slice(2).replaceAll("/", ".") || "the whole";
  if (keyword === "false") return `${place} is not a known setting`;
  const expected = /Expected (".*")/.exec(message)?.[1];
  if (keyword === "type" && expected) return `${place} must be of type ${expected.replaceAll('"', "")}`;
  if (keyword === "required") return `${place} lacks ${/"(.*)"/.exec(message)?.[1]}`;
  return `${place} breaks the rule "${keyword}"`;
}
