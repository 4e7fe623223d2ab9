import { App, TerraformStack } from "cdktf";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { EksCluster, Karpenter, Vpc } from "cdktf-aws-clusters";
const app = new App();
const stack = new TerraformStack(app, "prod");
new AwsProvider(stack, "aws", { region: "eu-west-1" });

const vpc = new Vpc(stack, "vpc", { name: "prod", cidr: "10.0.0.0/16" });

const cluster = new EksCluster(stack, "eks", {
  name: "prod",
  kubernetesVersion: "1.35",
  vpcId: vpc.vpcId,
  subnetIds: vpc.privateSubnets,
  endpointPublicAccess: true,
  enableClusterCreatorAdminPermissions: true,
  addons: { coredns: {}, "kube-proxy": {}, "vpc-cni": {}, "eks-pod-identity-agent": {} },
  eksManagedNodeGroups: {
    system: { instanceTypes: ["m5.large"], minSize: 2, maxSize: 3, desiredSize: 2 },
  },
});

const karpenter = new Karpenter(stack, "karpenter", { cluster, version: "1.14.1" });
const nodeClass = karpenter.addNodeClass("default", {
  amiSelectorTerms: [{ alias: "al2023@latest" }],
});
karpenter.addNodePool("default", nodeClass, {
  template: {
    spec: {
      requirements: [{ key: "karpenter.sh/capacity-type", operator: "In", values: ["spot"] }],
    },
  },
  limits: { cpu: "1000" },
});

app.synth();
