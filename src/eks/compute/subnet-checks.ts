// Whether a node group or Fargate profile fits the subnets that it is given.
import { checkOneVpc, knownSubnets } from "../../aws/known-subnets.js";
import { error, type Problems } from "../../terraform/problem.js";
import type { ICluster } from "../cluster/interface.js";
import { clusterState } from "../cluster/registry.js";

interface ComputeProps {
  readonly cluster: ICluster;
  readonly subnetIds?: readonly string[];
}

export function* checkComputeSubnets(props: ComputeProps): Problems {
  const { cluster, subnetIds } = props;
  if (subnetIds) yield* checkOneVpc(cluster, "subnetIds", subnetIds, knownVpcId(cluster));
}

export function* checkFargateSubnets(props: ComputeProps): Problems {
  const { cluster, subnetIds = cluster.subnetIds } = props;
  const publicSubnet = knownSubnets(cluster, subnetIds).find(({ tier }) => tier === "public");
  if (publicSubnet) {
    const cause = `has a public subnet of ${publicSubnet.vpc.path}, and Fargate takes only private ones.`;
    yield error("subnetIds", cause, "Give the profile that VPC's privateSubnets.");
  } else yield* checkComputeSubnets(props);
}

/** Asking an imported cluster for its VPC would add a lookup. */
function knownVpcId(cluster: ICluster): string | undefined {
  return clusterState(cluster).created?.vpcId;
}
