import { DataAwsSubnet } from "@cdktf/provider-aws/lib/data-aws-subnet/index.js";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { TerraformOutput, TerraformStack } from "cdktf";
import { acknowledgeWarning, Rke2AgentPool, Rke2Cluster } from "cdktf-aws-clusters";
import type { Construct } from "constructs";

export interface Rke2QuickstartOptions {
  /** @default "eu-west-1" */
  readonly region?: string;
  /** @default the newest Amazon Linux 2023 */
  readonly ami?: string;
  /** Existing instance profiles, with the permissions of `rke2NodePolicies()`. @default new roles */
  readonly instanceProfiles?: { readonly server: string; readonly agent: string };
}

/** Three RKE2 servers and one agent in the default VPC, to try things out. */
export class Rke2QuickstartStack extends TerraformStack {
  constructor(scope: Construct, id: string, options: Rke2QuickstartOptions = {}) {
    super(scope, id);
    const { region = "eu-west-1", ami, instanceProfiles } = options;
    new AwsProvider(this, "aws", { region });

    const subnet = new DataAwsSubnet(this, "subnet", { availabilityZone: `${region}a`, defaultForAz: true });
    const nodes = { vpcId: subnet.vpcId, subnets: [subnet.id], ami, tags: { env: "quickstart" } };

    const cluster = new Rke2Cluster(this, "rke2", {
      ...nodes,
      clusterName: "quickstart",
      rke2Version: "v1.35.7+rke2r1",
      controlplaneInternal: false,
      iamInstanceProfile: instanceProfiles?.server,
    });
    // Nodes in the default VPC come from public addresses that change, so the API is open to all.
    acknowledgeWarning(cluster, "rke2-open-api");

    new Rke2AgentPool(this, "agents", {
      ...nodes,
      name: "generic",
      clusterData: cluster.clusterData,
      iamInstanceProfile: instanceProfiles?.agent,
    });

    new TerraformOutput(this, "cluster_name", { value: cluster.clusterName });
    new TerraformOutput(this, "kubeconfig_path", { value: cluster.kubeconfigPath });
    new TerraformOutput(this, "server_nodepool_name", { value: cluster.serverNodepoolName });
    new TerraformOutput(this, "snapshot_bucket", { value: cluster.snapshotBucket });
  }
}
