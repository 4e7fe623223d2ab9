import { DataAwsPartition } from "@cdktf/provider-aws/lib/data-aws-partition/index.js";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { Fn, TerraformOutput, TerraformStack } from "cdktf";
import {
  acknowledgeWarning,
  ClusterProviders,
  EksCluster,
  Karpenter,
  KubernetesManifest,
  Vpc,
} from "cdktf-aws-clusters";
import type { Construct } from "constructs";

const name = "ex-karpenter";
const tags = { Example: name };
const discovery = { "karpenter.sh/discovery": name };
const controllerLabel = { "karpenter.sh/controller": "true" };

/** EKS with Karpenter on a small managed node group, and a deployment to scale up. */
export class KarpenterStack extends TerraformStack {
  constructor(scope: Construct, id: string, { region = "eu-west-1" }: { region?: string } = {}) {
    super(scope, id);
    new AwsProvider(this, "aws", { region });

    const vpc = new Vpc(this, "vpc", {
      name,
      cidr: "10.0.0.0/16",
      privateSubnets: ["10.0.0.0/20", "10.0.16.0/20", "10.0.32.0/20"],
      publicSubnets: ["10.0.48.0/24", "10.0.49.0/24", "10.0.50.0/24"],
      intraSubnets: ["10.0.52.0/24", "10.0.53.0/24", "10.0.54.0/24"],
      enableNatGateway: true,
      singleNatGateway: true,
      privateSubnetTags: discovery,
      tags,
    });

    const cluster = new EksCluster(this, "eks", {
      name,
      kubernetesVersion: "1.35",
      vpcId: vpc.vpcId,
      subnetIds: vpc.privateSubnets,
      controlPlaneSubnetIds: vpc.intraSubnets,
      endpointPublicAccess: true,
      enableClusterCreatorAdminPermissions: true,
      controlPlaneScalingConfig: { tier: "standard" },
      addons: { coredns: {}, "eks-pod-identity-agent": {}, "kube-proxy": {}, "vpc-cni": {} },
      eksManagedNodeGroups: {
        karpenter: {
          amiType: "BOTTLEROCKET_x86_64",
          instanceTypes: ["m5.large"],
          minSize: 2,
          maxSize: 3,
          desiredSize: 2,
          labels: controllerLabel,
        },
      },
      nodeSecurityGroup: { tags: discovery },
      tags,
    });

    // Keeps the Helm and kubectl providers if Karpenter is taken out, so that Terraform can still remove it.
    new ClusterProviders(this, "providers", { cluster });

    const karpenter = addKarpenter(this, cluster);
    new Karpenter(this, "karpenter-disabled", { create: false });

    const outputs = { ...clusterOutputs(cluster), ...karpenterOutputs(karpenter) };
    for (const [key, value] of Object.entries(outputs)) {
      // The cdktf command line fails on an output that is null.
      new TerraformOutput(this, key, { value: value ?? "" });
    }
  }
}

function addKarpenter(stack: TerraformStack, cluster: EksCluster): Karpenter {
  const { partition } = new DataAwsPartition(stack, "partition");
  const ssmPolicy = `arn:${partition}:iam::aws:policy/AmazonSSMManagedInstanceCore`;
  const karpenter = new Karpenter(stack, "karpenter", {
    cluster,
    version: "1.14.1",
    nodeIamRole: {
      name,
      useNamePrefix: false,
      additionalPolicies: { AmazonSSMManagedInstanceCore: ssmPolicy },
    },
    values: { nodeSelector: controllerLabel, dnsPolicy: "Default" },
    tags,
  });

  const nodeClass = karpenter.addNodeClass("default", {
    amiSelectorTerms: [{ alias: "bottlerocket@latest" }],
    tags: discovery,
  });

  // As in the module's example, the instances get only that tag. Add `...tags` before the first deploy to count their cost.
  acknowledgeWarning(nodeClass, "karpenter-instance-tags");

  const nodePool = karpenter.addNodePool("default", nodeClass, {
    template: {
      spec: {
        requirements: [
          { key: "karpenter.k8s.aws/instance-category", operator: "In", values: ["c", "m", "r"] },
          { key: "karpenter.k8s.aws/instance-cpu", operator: "In", values: ["4", "8", "16", "32"] },
          { key: "karpenter.k8s.aws/instance-hypervisor", operator: "In", values: ["nitro"] },
          { key: "karpenter.k8s.aws/instance-generation", operator: "Gt", values: ["2"] },
        ],
      },
    },
    limits: { cpu: 1000 },
    disruption: { consolidationPolicy: "WhenEmpty", consolidateAfter: "30s" },
  });

  // To see Karpenter launch a node: kubectl scale deployment inflate --replicas 5
  const labels = { app: "inflate" };
  const image = "public.ecr.aws/eks-distro/kubernetes/pause:3.7";
  new KubernetesManifest(stack, "inflate", {
    cluster,
    manifest: {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: { name: "inflate" },
      spec: {
        replicas: 0,
        selector: { matchLabels: labels },
        template: {
          metadata: { labels },
          spec: {
            terminationGracePeriodSeconds: 0,
            containers: [{ name: "inflate", image, resources: { requests: { cpu: "1" } } }],
          },
        },
      },
    },
    ignoreFields: ["spec.replicas"],
    dependsOn: [nodePool],
  });
  return karpenter;
}

function clusterOutputs(cluster: EksCluster): Record<string, unknown> {
  return {
    access_entries: cluster.accessEntries,
    cloudwatch_log_group_arn: cluster.cloudwatchLogGroupArn,
    cloudwatch_log_group_name: cluster.cloudwatchLogGroupName,
    cluster_addons: cluster.clusterAddons,
    cluster_arn: cluster.clusterArn,
    cluster_certificate_authority_data: cluster.clusterCertificateAuthorityData,
    cluster_endpoint: cluster.clusterEndpoint,
    cluster_iam_role_arn: cluster.clusterIamRoleArn,
    cluster_iam_role_name: cluster.clusterIamRoleName,
    cluster_iam_role_unique_id: cluster.clusterIamRoleUniqueId,
    cluster_id: Fn.try([Fn.coalesce([cluster.clusterId]), ""]),
    cluster_identity_providers: cluster.clusterIdentityProviders,
    cluster_ip_family: cluster.clusterIpFamily,
    cluster_name: cluster.clusterName,
    cluster_oidc_issuer_url: cluster.clusterOidcIssuerUrl,
    cluster_platform_version: cluster.clusterPlatformVersion,
    cluster_primary_security_group_id: cluster.clusterPrimarySecurityGroupId,
    cluster_security_group_arn: cluster.clusterSecurityGroupArn,
    cluster_security_group_id: cluster.clusterSecurityGroupId,
    cluster_service_cidr: cluster.clusterServiceCidr,
    cluster_status: cluster.clusterStatus,
    cluster_tls_certificate_sha1_fingerprint: cluster.clusterTlsCertificateSha1Fingerprint,
    eks_managed_node_groups: outputsByKey(cluster.eksManagedNodeGroups),
    eks_managed_node_groups_autoscaling_group_names: cluster.eksManagedNodeGroupsAutoscalingGroupNames,
    fargate_profiles: outputsByKey(cluster.fargateProfiles),
    node_security_group_arn: cluster.nodeSecurityGroupArn,
    node_security_group_id: cluster.nodeSecurityGroupId,
    oidc_provider: cluster.oidcProvider,
    oidc_provider_arn: cluster.oidcProviderArn,
    self_managed_node_groups: outputsByKey(cluster.selfManagedNodeGroups),
    self_managed_node_groups_autoscaling_group_names: cluster.selfManagedNodeGroupsAutoscalingGroupNames,
  };
}

function karpenterOutputs(karpenter: Karpenter): Record<string, unknown> {
  // A whole rule has a deprecated attribute, of which every plan would warn.
  const rules = Object.entries(karpenter.eventRules).map(
    ([key, { arn, id, name, description, eventPattern }]) => [
      key,
      { arn, id, name, description, event_pattern: eventPattern },
    ],
  );
  return {
    karpenter_event_rules: Object.fromEntries(rules),
    karpenter_iam_role_arn: karpenter.iamRoleArn,
    karpenter_iam_role_name: karpenter.iamRoleName,
    karpenter_iam_role_unique_id: karpenter.iamRoleUniqueId,
    karpenter_instance_profile_arn: karpenter.instanceProfileArn,
    karpenter_instance_profile_id: karpenter.instanceProfileId,
    karpenter_instance_profile_name: karpenter.instanceProfileName,
    karpenter_instance_profile_unique: karpenter.instanceProfileUnique,
    karpenter_node_iam_role_arn: karpenter.nodeIamRoleArn,
    karpenter_node_iam_role_name: karpenter.nodeIamRoleName,
    karpenter_node_iam_role_unique_id: karpenter.nodeIamRoleUniqueId,
    karpenter_queue_arn: karpenter.queueArn,
    karpenter_queue_name: karpenter.queueName,
    karpenter_queue_url: karpenter.queueUrl,
  };
}

function outputsByKey(groups: Record<string, { outputs: unknown }>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(groups).map(([key, group]) => [key, group.outputs]));
}
