// A cluster with as many manifests as the argument says, half as many access entries and a tenth as many node groups.
// The second argument names the entries' policy.
import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { App, TerraformStack } from "cdktf";
import { EksCluster, KubernetesManifest } from "cdktf-aws-clusters";

const manifests = Number(process.argv[2]);
const teams = (count: number): string[] => Array.from({ length: count }, (_, index) => `team-${index}`);

const app = new App();
const stack = new TerraformStack(app, "prod");
new AwsProvider(stack, "aws", { region: "eu-west-1" });

const policy = {
  policyArn: `arn:aws:eks::aws:cluster-access-policy/AmazonEKS${process.argv[3] ?? "Edit"}Policy`,
  accessScope: { type: "cluster" },
} as const;

const cluster = new EksCluster(stack, "eks", {
  name: "prod",
  kubernetesVersion: "1.35",
  vpcId: "vpc-0123456789abcdef0",
  subnetIds: ["subnet-0123456789abcdef0", "subnet-0123456789abcdef1"],
  endpointPublicAccess: true,
  enableClusterCreatorAdminPermissions: true,
  addons: { coredns: {}, "kube-proxy": {}, "vpc-cni": {}, "eks-pod-identity-agent": {} },
  accessEntries: Object.fromEntries(
    teams(manifests / 2).map((team) => [
      team,
      { principalArn: `arn:aws:iam::123456789012:role/${team}`, policyAssociations: { policy } },
    ]),
  ),
  eksManagedNodeGroups: Object.fromEntries(
    teams(manifests / 10).map((team) => [team, { instanceTypes: ["m5.large"], labels: { team } }]),
  ),
});

for (const name of teams(manifests)) {
  new KubernetesManifest(stack, name, {
    cluster,
    manifest: {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name, namespace: "default" },
      data: { name },
    },
  });
}

app.synth();
