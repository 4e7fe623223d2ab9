import { DataAwsPartition } from "@cdktf/provider-aws/lib/data-aws-partition/index.js";
import { DataAwsCallerIdentity } from "@cdktf/provider-aws/lib/data-aws-caller-identity/index.js";
import { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { Fn, TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import {
  AwsLoadBalancerController,
  ClusterProviders,
  EksCluster,
  ExternalDns,
  ExternalSecrets,
  Karpenter,
  MetricsServer,
  Vpc,
} from "cdktf-aws-clusters";
import type { Construct } from "constructs";

const name = "ex-karpenter-fargate";
const tags = { Example: name };
const namespaces = ["external-dns", "external-secrets", "karpenter", "kube-system"];
const small = { cpu: "0.25", memory: "256M" };
const resources = { limits: small, requests: small };
const maxHistory = 5;

/** EKS with no node group: Karpenter and four add-ons run on Fargate, and workloads on Karpenter's nodes. */
export class KarpenterFargateStack extends TerraformStack {
  constructor(scope: Construct, id: string, { region = "eu-west-1" }: { region?: string } = {}) {
    super(scope, id);
    new AwsProvider(this, "aws", { region });
    const { partition } = new DataAwsPartition(this, "partition");

    const cluster = addCluster(this, partition);
    new ClusterProviders(this, "providers", { cluster });
    const karpenter = addKarpenter(this, cluster, partition);
    addAddons(this, cluster, partition);

    new TerraformOutput(this, "cluster_name", { value: cluster.clusterName });
    new TerraformOutput(this, "cluster_endpoint", { value: cluster.clusterEndpoint });
    new TerraformOutput(this, "karpenter_node_iam_role_name", { value: karpenter.nodeIamRoleName });
  }
}

function addCluster(stack: TerraformStack, partition: string): EksCluster {
  const vpc = new Vpc(stack, "vpc", { name, cidr: "10.20.0.0/16", tags });
  const adminPolicy = `arn:${partition}:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy`;
  const breakGlass = addBreakGlassRole(stack, partition);

  return new EksCluster(stack, "eks", {
    name,
    kubernetesVersion: "1.35",
    vpcId: vpc.vpcId,
    subnetIds: vpc.privateSubnets,
    authenticationMode: "API",
    endpointPublicAccess: true,
    endpointPrivateAccess: true,
    // Whoever deploys has to install the charts. In a team, name the deploying role in accessEntries instead.
    enableClusterCreatorAdminPermissions: true,
    accessEntries: {
      "break-glass": {
        principalArn: breakGlass.arn,
        policyAssociations: { admin: { policyArn: adminPolicy, accessScope: { type: "cluster" } } },
      },
    },
    // The load balancer controller fails on a node with two groups that have the cluster's tag.
    nodeSecurityGroup: { tags: { "karpenter.sh/discovery": name, [`kubernetes.io/cluster/${name}`]: null } },
    addons: {
      coredns: { configurationValues: { computeType: "fargate", resources } },
      "eks-pod-identity-agent": { configurationValues: { resources } },
      "kube-proxy": { configurationValues: { resources } },
      "vpc-cni": {
        configurationValues: { env: { ENABLE_PREFIX_DELEGATION: "true", WARM_PREFIX_TARGET: "1" } },
      },
    },
    fargateProfiles: Object.fromEntries(
      namespaces.map((namespace) => [namespace, { selectors: [{ namespace }] }]),
    ),
    timeouts: { create: "30m", update: "30m", delete: "10m" },
    tags,
  });
}

/** A way in for an emergency: anyone of this account whom IAM lets assume it, after signing in with MFA. */
function addBreakGlassRole(stack: TerraformStack, partition: string): IamRole {
  const { accountId } = new DataAwsCallerIdentity(stack, "caller");
  const trust = {
    Effect: "Allow",
    Action: "sts:AssumeRole",
    Principal: { AWS: `arn:${partition}:iam::${accountId}:root` },
    Condition: { Bool: { "aws:MultiFactorAuthPresent": "true" } },
  };
  return new IamRole(stack, "break-glass", {
    name: `${name}-break-glass`,
    assumeRolePolicy: JSON.stringify({ Version: "2012-10-17", Statement: [trust] }),
    tags,
  });
}

function addKarpenter(stack: TerraformStack, cluster: EksCluster, partition: string): Karpenter {
  const ssmPolicy = `arn:${partition}:iam::aws:policy/AmazonSSMManagedInstanceCore`;
  const karpenter = new Karpenter(stack, "karpenter", {
    cluster,
    version: "1.14.1",
    namespace: "karpenter",
    nodeIamRole: { additionalPolicies: { AmazonSSMManagedInstanceCore: ssmPolicy } },
    // Remove this if the account has ever launched a spot instance: it has the role then.
    createSpotServiceLinkedRole: true,
    maxHistory,
    tags,
  });
  const nodeClass = karpenter.addNodeClass("default", {
    amiSelectorTerms: [{ alias: "al2023@latest" }],
    tags,
  });
  karpenter.addNodePool("default", nodeClass, {
    template: {
      spec: {
        requirements: [
          { key: "karpenter.sh/capacity-type", operator: "In", values: ["spot", "on-demand"] },
          { key: "karpenter.k8s.aws/instance-category", operator: "In", values: ["c", "m", "r"] },
          // Prefix delegation works only on Nitro instances.
          { key: "karpenter.k8s.aws/instance-hypervisor", operator: "In", values: ["nitro"] },
        ],
      },
    },
    limits: { cpu: 1000 },
  });
  return karpenter;
}

function addAddons(stack: TerraformStack, cluster: EksCluster, partition: string): void {
  const route53ZoneArns = ["private", "public"].map((kind) => {
    const { stringValue } = new TerraformVariable(stack, `${kind}_hosted_zone_arn`, {
      type: "string",
      description: `The ARN of the ${kind} hosted zone in which ExternalDNS keeps records`,
      default: "",
    });
    // A variable's default cannot know the partition.
    return Fn.coalesce([
      stringValue,
      `arn:${partition}:route53:::hostedzone/Z0${kind.toUpperCase()}EXAMPLE`,
    ]) as string;
  });

  new MetricsServer(stack, "metrics-server", { cluster, maxHistory });
  new AwsLoadBalancerController(stack, "aws-load-balancer-controller", {
    cluster,
    values: {
      replicaCount: 3,
      enableServiceMutatorWebhook: false,
      podDisruptionBudget: { maxUnavailable: 1 },
    },
    maxHistory,
    tags,
  });
  new ExternalDns(stack, "external-dns", { cluster, route53ZoneArns, maxHistory, tags });
  new ExternalSecrets(stack, "external-secrets", { cluster, maxHistory, tags });
}
