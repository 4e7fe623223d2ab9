// A cluster, and as many more stacks as the argument says. Each has a namespace and a chart in that cluster.
import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { App, TerraformStack } from "cdktf";
import { EksCluster, HelmChart, KubernetesManifest } from "cdktf-aws-clusters";

const app = new App();

function newStack(id: string): TerraformStack {
  const stack = new TerraformStack(app, id);
  new AwsProvider(stack, "aws", { region: "eu-west-1" });
  return stack;
}

const cluster = new EksCluster(newStack("prod"), "eks", {
  name: "prod",
  kubernetesVersion: "1.35",
  vpcId: "vpc-0123456789abcdef0",
  subnetIds: ["subnet-0123456789abcdef0", "subnet-0123456789abcdef1"],
  endpointPublicAccess: true,
  enableClusterCreatorAdminPermissions: true,
  addons: { coredns: {}, "kube-proxy": {}, "vpc-cni": {}, "eks-pod-identity-agent": {} },
  eksManagedNodeGroups: { system: { instanceTypes: ["m5.large"], minSize: 2, desiredSize: 2 } },
});

for (let index = 0; index < Number(process.argv[2]); index++) {
  const team = `team-${index}`;
  const stack = newStack(team);
  new KubernetesManifest(stack, "namespace", {
    cluster,
    manifest: { apiVersion: "v1", kind: "Namespace", metadata: { name: team } },
  });
  new HelmChart(stack, "shop", {
    cluster,
    chart: "shop",
    repository: "https://charts.example.com",
    version: "1.0.0",
    namespace: team,
  });
}

app.synth();
