// What managed and self-managed node groups do alike.
import type { DerivedName } from "../../aws/names.js";
import { optionsOf, type Existing } from "../../aws/options.js";
import { createRole, type Role } from "../../aws/role.js";
import type { AwsSite } from "../../aws/site.js";
import { trustServices } from "../../aws/statements.js";
import { tf } from "../../terraform/expressions/expression.js";
import { checkPattern } from "../../terraform/props/limits.js";
import { atPlan, error, warning, type Problems } from "../../terraform/problem.js";
import { isToken, known } from "../../terraform/expressions/tokens.js";
import { MAX_KUBELET_SKEW } from "../../versions/kubernetes.js";
import { minorsBetween, parseVersion } from "../../versions/version.js";
import type { ICluster } from "../cluster/interface.js";
import { cniPolicies, type NodeRoleOptions } from "./node-role.js";
import { checkComputeSubnets } from "./subnet-checks.js";
import type { NodeGroupOptions } from "./node-group-options.js";

type Sizes = Readonly<Record<"minSize" | "maxSize" | "desiredSize", number>>;

export function sizesOf({ minSize = 1, maxSize = 3, desiredSize = 1 }: NodeGroupOptions): Sizes {
  return { minSize, maxSize, desiredSize };
}

/** The version as the program gave it, where it did: a lookup by the cluster's attribute would wait for the apply. */
export function nodeVersion(cluster: ICluster, props: NodeGroupOptions): string {
  return props.kubernetesVersion ?? cluster.kubernetesVersion ?? cluster.clusterVersion;
}

export function createNodeRole(
  site: AwsSite,
  cluster: ICluster,
  options: NodeRoleOptions | Existing | undefined,
  defaults: { readonly name: DerivedName; readonly description: string },
): Role {
  return createRole(site, {
    id: [],
    prop: "iamRole",
    options,
    defaultName: defaults.name,
    defaults: { description: defaults.description },
    trust: [trustServices("EKSNodeAssumeRole", "ec2.amazonaws.com")],
    policies: optionsOf(options) && {
      ...site.managedPolicies(["AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryReadOnly"]),
      ...cniPolicies(site, cluster, optionsOf(options)),
    },
  });
}

export function* checkSizes(props: NodeGroupOptions): Problems {
  const sizes = sizesOf(props);
  const fix = "Keep minSize <= desiredSize <= maxSize.";
  const inWords = (name: keyof Sizes): string =>
    `${sizes[name]}${props[name] === undefined ? " by default" : ""}`;
  const pairs = [
    ["minSize", "maxSize"],
    ["minSize", "desiredSize"],
    ["desiredSize", "maxSize"],
  ] as const;
  for (const [low, high] of pairs) {
    if (isToken(sizes[low]) || isToken(sizes[high]))
      yield atPlan(tf`${sizes[low]} <= ${sizes[high]}`, low, `is above ${high}.`, fix);
    else if (sizes[low] > sizes[high])
      return yield error(low, `is ${inWords(low)}, which is above ${high} (${inWords(high)}).`, fix);
  }
}

/** Holds a group's own version to Kubernetes's rule: never ahead of the control plane, nor far behind it. */
export function* checkNodeVersion(cluster: ICluster, version: string | undefined): Problems {
  if (version === undefined) return;
  const prop = "kubernetesVersion";
  yield* checkPattern(prop, version, /^1\.\d+$/, 'Give a minor version, such as "1.35".');
  const controlPlane = cluster.kubernetesVersion ?? cluster.clusterVersion;
  const fix = `Give the cluster's version, or one up to ${MAX_KUBELET_SKEW} minors behind it.`;
  if (isToken(version) || isToken(controlPlane)) {
    const behind = tf`split(".", ${controlPlane})[1] - split(".", ${version})[1]`;
    const fits = tf`try(${behind} >= 0 && ${behind} <= ${MAX_KUBELET_SKEW}, true)`;
    yield atPlan(fits, prop, "is ahead of the control plane, or too far behind it.", fix);
  } else if (parseVersion(version) && parseVersion(controlPlane)) {
    const behind = minorsBetween(version, controlPlane);
    const where = behind < 0 ? "ahead of" : `${behind} minors behind`;
    if (behind < 0 || behind > MAX_KUBELET_SKEW)
      yield error(prop, `is ${version}, which is ${where} the control plane (${controlPlane}).`, fix);
  }
}

export function* checkSubnets(props: NodeGroupOptions & { readonly cluster: ICluster }): Problems {
  const { subnetIds = props.cluster.subnetIds } = props;
  yield* checkComputeSubnets(props);
  const isPlaced = props.createPlacementGroup ?? props.enableEfaSupport;
  if (!isPlaced || (known(subnetIds)?.length ?? 1) < 2 || props.placement?.availabilityZone) return;
  const cause = "holds several subnets, but the group's placement group lies in one zone.";
  yield warning("placement-group-zones", "subnetIds", cause, "Give the group the subnets of one zone.");
}
