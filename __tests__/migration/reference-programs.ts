// The programs that take over the states in ../shared/reference.
import type { TerraformStack } from "cdktf";
import {
  AwsLoadBalancerController,
  EksCluster,
  ExternalDns,
  ExternalSecrets,
  Karpenter,
  KubernetesManifest,
  MetricsServer,
  Rke2AgentPool,
  Rke2Cluster,
  Vpc,
} from "../../src/index.js";

const managed = (...names: string[]) =>
  Object.fromEntries(names.map((name) => [name, `arn:aws:iam::aws:policy/${name}`]));
const nat = { enableNatGateway: true, singleNatGateway: true };

/** The Karpenter example of terraform-aws-eks v20.14.0. */
export function karpenterV20(stack: TerraformStack): void {
  const name = "ex-karpenter";
  const tags = { Example: name, GithubRepo: "terraform-aws-eks", GithubOrg: "terraform-aws-modules" };
  const discovery = { "karpenter.sh/discovery": name };
  const vpc = new Vpc(stack, "vpc", {
    name,
    privateSubnets: ["10.0.0.0/20", "10.0.16.0/20", "10.0.32.0/20"],
    publicSubnets: ["10.0.48.0/24", "10.0.49.0/24", "10.0.50.0/24"],
    intraSubnets: ["10.0.52.0/24", "10.0.53.0/24", "10.0.54.0/24"],
    ...nat,
    privateSubnetTags: discovery,
    tags,
  });
  const addon = { mostRecent: false };
  const cluster = new EksCluster(stack, "eks", {
    name,
    kubernetesVersion: "1.29",
    vpcId: vpc.vpcId,
    subnetIds: vpc.privateSubnets,
    controlPlaneSubnetIds: vpc.intraSubnets,
    endpointPublicAccess: true,
    enableClusterCreatorAdminPermissions: true,
    iamRole: { additionalPolicies: managed("AmazonEKSVPCResourceController") },
    addons: { coredns: addon, "eks-pod-identity-agent": addon, "kube-proxy": addon, "vpc-cni": addon },
    eksManagedNodeGroups: {
      karpenter: {
        amiType: false,
        enableMonitoring: true,
        metadataOptions: { httpPutResponseHopLimit: 2 },
        instanceTypes: ["m5.large"],
        minSize: 2,
        maxSize: 3,
        desiredSize: 2,
        taints: { addons: { key: "CriticalAddonsOnly", value: "true", effect: "NO_SCHEDULE" } },
      },
    },
    tags: { ...tags, ...discovery },
  });
  const karpenter = new Karpenter(stack, "karpenter", {
    cluster,
    version: "0.36.1",
    nodeIamRole: {
      additionalPolicies: managed("AmazonSSMManagedInstanceCore", "AmazonEC2ContainerRegistryReadOnly"),
    },
    tags,
  });
  const metadata = { name: "default" };
  karpenter.addManifest({
    apiVersion: "karpenter.k8s.aws/v1beta1",
    kind: "EC2NodeClass",
    metadata,
    spec: {
      amiFamily: "AL2",
      role: karpenter.nodeIamRoleName,
      subnetSelectorTerms: [{ tags: discovery }],
      securityGroupSelectorTerms: [{ tags: discovery }],
      tags: discovery,
    },
  });
  const requirements = [
    { key: "karpenter.k8s.aws/instance-category", operator: "In", values: ["c", "m", "r"] },
    { key: "karpenter.k8s.aws/instance-cpu", operator: "In", values: ["4", "8", "16", "32"] },
    { key: "karpenter.k8s.aws/instance-hypervisor", operator: "In", values: ["nitro"] },
    { key: "karpenter.k8s.aws/instance-generation", operator: "Gt", values: ["2"] },
  ];
  karpenter.addManifest({
    apiVersion: "karpenter.sh/v1beta1",
    kind: "NodePool",
    metadata,
    spec: {
      template: { spec: { nodeClassRef: metadata, requirements } },
      limits: { cpu: 1000 },
      disruption: { consolidationPolicy: "WhenEmpty", consolidateAfter: "30s" },
    },
  });
  const labels = { app: "inflate" };
  const image = "public.ecr.aws/eks-distro/kubernetes/pause:3.7";
  const containers = [{ name: "inflate", image, resources: { requests: { cpu: 1 } } }];
  const template = { metadata: { labels }, spec: { terminationGracePeriodSeconds: 0, containers } };
  new KubernetesManifest(stack, "inflate", {
    cluster,
    manifest: {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: { name: "inflate" },
      spec: { replicas: 0, selector: { matchLabels: labels }, template },
    },
  });
}

/** terraform-aws-eks v20.14.0 on Fargate, with eks-blueprints-addons 1.16.3. */
export function fargateAddons(stack: TerraformStack): void {
  const name = "apps";
  const vpc = new Vpc(stack, "vpc", {
    name,
    cidr: "10.20.0.0/16",
    azs: ["eu-west-1a", "eu-west-1b"],
    publicSubnets: ["10.20.0.0/24", "10.20.1.0/24"],
    privateSubnets: ["10.20.16.0/20", "10.20.32.0/20"],
    databaseSubnets: ["10.20.2.0/24", "10.20.3.0/24"],
    ...nat,
  });
  const namespaces = ["external-dns", "external-secrets", "karpenter", "kube-system"];
  const policyArn = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy";
  const addon = { mostRecent: false };
  const cluster = new EksCluster(stack, "eks", {
    name,
    kubernetesVersion: "1.30",
    authenticationMode: "API",
    endpointPublicAccess: true,
    vpcId: vpc.vpcId,
    subnetIds: vpc.privateSubnets,
    iamRole: { additionalPolicies: managed("AmazonEKSVPCResourceController") },
    accessEntries: {
      admin: {
        principalArn: "arn:aws:iam::123456789012:role/admin",
        policyAssociations: { all: { policyArn, accessScope: { type: "cluster" } } },
      },
    },
    nodeSecurityGroup: { tags: { "karpenter.sh/discovery": name, [`kubernetes.io/cluster/${name}`]: null } },
    addons: {
      coredns: { ...addon, configurationValues: { computeType: "fargate" } },
      "kube-proxy": addon,
      "vpc-cni": addon,
    },
    fargateProfiles: Object.fromEntries(
      namespaces.map((namespace) => [namespace, { selectors: [{ namespace }] }]),
    ),
  });
  new Karpenter(stack, "karpenter", {
    cluster,
    version: "0.37.0",
    namespace: "karpenter",
    iamRole: { name: "karpenter", description: "IRSA for Karpenter" },
    iamPolicy: { name: "karpenter", description: "IAM Policy for karpenter" },
    nodeIamRole: {
      name: "karpenter-apps",
      description: "Karpenter EC2 node IAM role",
      additionalPolicies: managed("AmazonEC2ContainerRegistryReadOnly"),
    },
    instanceProfile: {},
    queue: { name: "karpenter-apps" },
    ruleNamePrefix: "Karpenter-",
    ruleDescriptionPrefix: "",
    ruleTargetId: "KarpenterQueueTarget",
  });
  const chart = (version: string) => ({ cluster, version, repository: "oci://public.ecr.aws/standin" });
  new MetricsServer(stack, "metrics-server", chart("3.12.1"));
  new AwsLoadBalancerController(stack, "load-balancer-controller", chart("1.8.1"));
  new ExternalDns(stack, "external-dns", {
    ...chart("1.14.3"),
    route53ZoneArns: ["arn:aws:route53:::hostedzone/Z0EXAMPLE"],
    values: { txtOwnerId: "default" },
  });
  new ExternalSecrets(stack, "external-secrets", chart("0.9.19"));
}

/** rke2-aws-tf with one agent pool. */
export function rke2(stack: TerraformStack): void {
  const vpc = new Vpc(stack, "vpc", {
    name: "rke2-cloud-enabled",
    cidr: "10.80.0.0/16",
    azs: ["eu-west-1a", "eu-west-1b", "eu-west-1c"],
    publicSubnets: ["10.80.0.0/24", "10.80.1.0/24", "10.80.2.0/24"],
    privateSubnets: ["10.80.10.0/24", "10.80.11.0/24", "10.80.12.0/24"],
    ...nat,
  });
  const nodes = {
    vpcId: vpc.vpcId,
    subnets: vpc.privateSubnets,
    ami: "ami-12c6146b",
    blockDeviceMappings: { deviceName: "/dev/sda1" },
    enableCcm: true,
    enableAutoscaler: true,
    waitForCapacityTimeout: "0",
    tags: { env: "cloud-enabled" },
  };
  const cluster = new Rke2Cluster(stack, "rke2", {
    ...nodes,
    clusterName: "cloud-enabled",
    rke2Version: "v1.35.7+rke2r1",
    instanceType: "m5a.large",
    separateAgentToken: false,
    ccmExternal: true,
  });
  new Rke2AgentPool(stack, "agents", {
    ...nodes,
    name: "generic",
    clusterData: cluster.clusterData,
    instanceType: "m5a.xlarge",
    spot: true,
    asg: { min: 2, max: 5, desired: 2 },
  });
}
