// A cluster with as many managed node groups and Karpenter node pools as the two arguments say.
import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { App, TerraformStack } from "cdktf";
import { EksCluster, Karpenter } from "cdktf-aws-clusters";

const [groups = [], pools = []] = process.argv
  .slice(2)
  .map((count) => Array.from({ length: Number(count) }, (_, index) => `team-${index}`));

const app = new App();
const stack = new TerraformStack(app, "prod");
new AwsProvider(stack, "aws", { region: "eu-west-1" });

const cluster = new EksCluster(stack, "eks", {
  name: "prod",
  kubernetesVersion: "1.35",
  vpcId: "vpc-0123456789abcdef0",
  subnetIds: ["subnet-0123456789abcdef0", "subnet-0123456789abcdef1"],
  endpointPublicAccess: true,
  enableClusterCreatorAdminPermissions: true,
  addons: { coredns: {}, "kube-proxy": {}, "vpc-cni": {}, "eks-pod-identity-agent": {} },
  eksManagedNodeGroups: Object.fromEntries(
    groups.map((team) => [
      team,
      { instanceTypes: ["m5.large"], minSize: 2, desiredSize: 2, labels: { team } },
    ]),
  ),
});

if (pools.length > 0) {
  const karpenter = new Karpenter(stack, "karpenter", { cluster, version: "1.14.1" });
  const nodeClass = karpenter.addNodeClass("default", { amiSelectorTerms: [{ alias: "al2023@latest" }] });
  for (const team of pools) {
    karpenter.addNodePool(team, nodeClass, {
      template: {
        metadata: { labels: { team } },
        spec: { requirements: [{ key: "karpenter.sh/capacity-type", operator: "In", values: ["spot"] }] },
      },
      limits: { cpu: "1000" },
    });
  }
}

app.synth();
