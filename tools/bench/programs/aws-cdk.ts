// The README's cluster with aws-cdk. The argument is the folder in which its packages are installed.
import { createRequire } from "node:module";
import { join } from "node:path";

const load = createRequire(join(process.argv[2]!, "package.json"));
const { App, Stack } = load("aws-cdk-lib/core");
const ec2 = load("aws-cdk-lib/aws-ec2");
const eks = load("aws-cdk-lib/aws-eks");
const { KubectlV35Layer } = load("@aws-cdk/lambda-layer-kubectl-v35");
const { Karpenter } = load("cdk-eks-karpenter");

const app = new App({ outdir: "cdk.out" });
const stack = new Stack(app, "prod", { env: { region: "eu-west-1" } });

const cluster = new eks.Cluster(stack, "eks", {
  clusterName: "prod",
  version: eks.KubernetesVersion.of("1.35"),
  vpc: new ec2.Vpc(stack, "vpc", { ipAddresses: ec2.IpAddresses.cidr("10.0.0.0/16") }),
  kubectlLayer: new KubectlV35Layer(stack, "kubectl"),
  defaultCapacity: 0,
});
for (const addonName of ["coredns", "kube-proxy", "vpc-cni", "eks-pod-identity-agent"])
  new eks.Addon(stack, addonName, { cluster, addonName });
cluster.addNodegroupCapacity("system", {
  instanceTypes: [new ec2.InstanceType("m5.large")],
  amiType: eks.NodegroupAmiType.AL2023_X86_64_STANDARD,
  minSize: 2,
  maxSize: 3,
});

const karpenter = new Karpenter(stack, "karpenter", { cluster, version: "1.14.1", namespace: "kube-system" });
const byName = [{ tags: { Name: "prod*" } }];
const nodeClass = karpenter.addEC2NodeClass("default", {
  amiFamily: "AL2023",
  amiSelectorTerms: [{ alias: "al2023@latest" }],
  subnetSelectorTerms: byName,
  securityGroupSelectorTerms: byName,
  role: karpenter.nodeRole.roleName,
});
karpenter.addNodePool("spot", {
  template: {
    spec: {
      nodeClassRef: { group: "karpenter.k8s.aws", kind: "EC2NodeClass", name: nodeClass.name },
      requirements: [{ key: "karpenter.sh/capacity-type", operator: "In", values: ["spot"] }],
    },
  },
  limits: { cpu: "1000" },
});

app.synth();
