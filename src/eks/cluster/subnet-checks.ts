// Whether a cluster and its compute fit the subnets that they are given.
import type { IConstruct } from "constructs";
import { overlaps, parseCidr } from "../../aws/cidr.js";
import { checkOneVpc, checkInternetAccess, knownSubnets, zonesOf } from "../../aws/known-subnets.js";
import { error, type Problems } from "../../terraform/problem.js";
import { remoteBlocks } from "./checks.js";
import type { ICluster } from "./interface.js";
import { clusterState } from "./registry.js";
import type { EksClusterProps } from "./props.js";

export function* checkClusterSubnets(scope: IConstruct, props: EksClusterProps): Problems {
  for (const prop of ["subnetIds", "controlPlaneSubnetIds"] as const)
    yield* checkOneVpc(scope, prop, props[prop], props.vpcId);
  const prop = props.controlPlaneSubnetIds ? "controlPlaneSubnetIds" : "subnetIds";
  const zones = zonesOf(scope, props[prop] ?? []);
  if (!props.outpostConfig && zones.length > 1 && new Set(zones).size === 1)
    yield error(prop, "has subnets of only one zone.", "The control plane needs subnets in two zones.");

  const vpc = knownSubnets(scope, props[prop])[0]?.vpc;
  if (!vpc) return;
  if (props.ipFamily === "ipv6" && !vpc.hasIpv6)
    yield error("ipFamily", `is ipv6, which ${vpc.path} lacks.`, "Set the VPC's enableIpv6.");
  for (const [path, block] of [["serviceIpv4Cidr", props.serviceIpv4Cidr] as const, ...remoteBlocks(props)]) {
    const own = parseCidr(block);
    const clash = vpc.blocks.map(parseCidr).find((other) => own && other && overlaps(own, other));
    if (!clash) continue;
    const cause = `is ${block}, which overlaps ${clash.network} of ${vpc.path}.`;
    yield error(path, cause, "Give a block outside the VPC.");
  }
}

interface ComputeProps {
  readonly cluster: ICluster;
  readonly subnetIds?: readonly string[];
}

export function* checkComputeSubnets(props: ComputeProps, hasPublicAddress?: boolean): Problems {
  const { cluster, subnetIds } = props;
  if (subnetIds) yield* checkOneVpc(cluster, "subnetIds", subnetIds, homeOf(cluster));
  yield* checkInternetAccess(cluster, "subnetIds", subnetIds ?? cluster.subnetIds, hasPublicAddress);
}

export function* checkFargateSubnets(props: ComputeProps): Problems {
  const { cluster, subnetIds = cluster.subnetIds } = props;
  const open = knownSubnets(cluster, subnetIds).find(({ tier }) => tier === "public");
  if (open) {
    const cause = `has a public subnet of ${open.vpc.path}, and Fargate takes only private ones.`;
    yield error("subnetIds", cause, "Give the profile that VPC's privateSubnets.");
  } else yield* checkComputeSubnets(props);
}

/** Asking an imported cluster for its VPC would add a lookup. */
function homeOf(cluster: ICluster): string | undefined {
  return clusterState(cluster).created?.vpcId;
}
