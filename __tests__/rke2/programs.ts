import type { TerraformStack } from "cdktf";
import { Rke2AgentPool, Rke2Cluster } from "cdktf-aws-clusters";

export const NODES = { vpcId: "vpc-1", subnets: ["subnet-1"] };
export const CLUSTER = { ...NODES, clusterName: "prod", rke2Version: "v1.35.7+rke2r1" };

export function withPool(cluster: object, pool: object): (stack: TerraformStack) => Rke2AgentPool {
  return (stack) => {
    const { clusterData } = new Rke2Cluster(stack, "rke2", { ...CLUSTER, ...cluster });
    return new Rke2AgentPool(stack, "pool", { ...NODES, name: "generic", clusterData, ...pool });
  };
}
