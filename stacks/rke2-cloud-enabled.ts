import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { Fn, TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import { Rke2AgentPool, Rke2Cluster, Vpc } from "cdktf-aws-clusters";
import type { Construct } from "constructs";

export interface Rke2CloudEnabledOptions {
  /** @default "eu-west-1" */
  readonly region?: string;
  /** @default the newest Amazon Linux 2023 */
  readonly ami?: string;
}

/** RKE2 in private subnets, with the AWS cloud controller and a Spot pool that Cluster Autoscaler may resize. */
export class Rke2CloudEnabledStack extends TerraformStack {
  constructor(scope: Construct, id: string, { region = "eu-west-1", ami }: Rke2CloudEnabledOptions = {}) {
    super(scope, id);
    new AwsProvider(this, "aws", { region });
    const tags = { env: "cloud-enabled" };

    const adminCidrs = new TerraformVariable(this, "admin_cidrs", {
      description: "The addresses from which people reach the Kubernetes API",
      type: "list(string)",
      default: [],
    });

    const vpc = new Vpc(this, "vpc", {
      name: "rke2-cloud-enabled",
      cidr: "10.80.0.0/16",
      // The cloud controller finds subnets for Services by these tags.
      publicSubnetTags: { "kubernetes.io/role/elb": "1" },
      privateSubnetTags: { "kubernetes.io/role/internal-elb": "1" },
      tags,
    });
    const nodes = { vpcId: vpc.vpcId, subnets: vpc.privateSubnets, ami, tags };

    const cluster = new Rke2Cluster(this, "rke2", {
      ...nodes,
      clusterName: "cloud-enabled",
      rke2Version: "v1.35.7+rke2r1",
      instanceType: "m5a.large",
      lbSubnets: vpc.publicSubnets,
      controlplaneInternal: false,
      // Nodes reach a public load balancer through the NAT gateway.
      controlplaneAllowedCidrs: Fn.concat([vpc.natPublicIps.map((ip) => `${ip}/32`), adminCidrs.listValue]),
      enableCcm: true,
      enableAutoscaler: true,
      rke2Config: { "node-label": ["name=server"] },
    });

    new Rke2AgentPool(this, "agents", {
      ...nodes,
      name: "generic",
      clusterData: cluster.clusterData,
      instanceType: "m5a.xlarge",
      spot: true,
      asg: { min: 2, max: 5, desired: 2 },
      enableAutoscaler: true,
      rke2Config: { "node-label": ["name=generic"] },
    });

    new TerraformOutput(this, "cluster_name", { value: cluster.clusterName });
    new TerraformOutput(this, "kubeconfig_path", { value: cluster.kubeconfigPath });
    new TerraformOutput(this, "server_nodepool_name", { value: cluster.serverNodepoolName });
    new TerraformOutput(this, "snapshot_bucket", { value: cluster.snapshotBucket });
  }
}
