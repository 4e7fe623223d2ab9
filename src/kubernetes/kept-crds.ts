// Helm never deletes the CRDs in a chart's crds/ folder. Those among its templates go with the release, and so does
// every object of their kinds, unless they have an annotation.
import { tf } from "../terraform/expressions/expression.js";
import { firstValue } from "../terraform/first-value.js";
import { atPlan, type Problems } from "../terraform/problem.js";
import type { Site } from "../terraform/site.js";
import { isAtLeast, parseVersion } from "../versions/version.js";
import type { ChartDescription, Values } from "./chart-options.js";

export const KEEP_ANNOTATION = { "helm.sh/resource-policy": "keep" };

/** How a chart that has CRDs among its templates is told what an uninstall does with them. */
export interface TemplatedCrds {
  /** The values that make Helm keep them. @default none, for a chart that keeps them by itself */
  readonly keepValues?: Values;
  /** The values that make Helm delete them. @default none */
  readonly deleteValues?: Values;
  /** The first version of the chart that can keep them, such as "1.15". @default every version can @literal */
  readonly since?: string;
}

function canKeep({ since = "" }: TemplatedCrds, version = ""): boolean {
  return !parseVersion(since) || !parseVersion(version) || isAtLeast(version, since);
}

export function crdPolicyValues(crds: TemplatedCrds | undefined, version: string, keep = true): Values {
  return (crds && canKeep(crds, version) && (keep ? crds.keepValues : crds.deleteValues)) || {};
}

/**
 * For a chart that is too old to keep its CRDs: the check that fails a plan which would replace its release.
 * `keepProp` is the prop that turns it off.
 */
export function guardCrds(
  site: Site,
  crds: TemplatedCrds | undefined,
  { chart, version, namespace, name }: ChartDescription,
  keepProp: string,
): Problems {
  if (!crds || canKeep(crds, version)) return [];
  const wanted = `${namespace}/${name}`;
  const deployed = firstValue(site, "crd-release", wanted).value;
  return [
    atPlan(
      tf`${deployed} == ${wanted}`,
      "",
      `would replace the release ${deployed} with ${wanted}. Before ${crds.since} the chart ${chart} then deletes its CRDs, and every object of their kinds.`,
      `Keep the name and namespace until ${crds.since} or later is deployed. To accept the loss, set ${keepProp} to false.`,
    ),
  ];
}
