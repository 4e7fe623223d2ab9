import { type JsonObject, textOf } from "../../state/json.js";
import { type Account, Unanswered } from "../aws/account.js";
import { filtered } from "../aws/tags.js";

/** A type of resource whose name AWS gives out once. */
export interface NamedType {
  readonly what: string;
  /** The attribute that holds the name. */
  readonly name: string;
  /** The attributes within which the name has to be unique. */
  readonly within?: readonly string[];
  /** What happens in place of a failed creation. */
  readonly effect?: string;
  /** The fix in a program of this library. */
  readonly prop: string;
  /** The fix in a call of the HCL modules. */
  readonly input?: string;
  /** The import id of what has the name now. */
  find(aws: Account, name: string, attributes: JsonObject): Promise<string | undefined>;
}

/** In place of an import id, for what another account owns. */
export const FOREIGN = "\0foreign";

const IN_CLUSTER = ["cluster_name"];
const clusterName = (attributes: JsonObject): string => String(attributes.cluster_name);
const renameOrUse = (prop: string): string =>
  `set another name or useNamePrefix: true in its options (${prop}), or use it as it is with { existing }`;
const rke2Name = (prop: string): string => `give it another name (names.${prop} for RKE2)`;

const loadBalancer: NamedType = {
  what: "load balancer",
  name: "name",
  effect: "the apply would fail, or take it over",
  prop: rke2Name("loadBalancer"),
  find: async (aws, name) =>
    (await aws.find("elasticloadbalancing:DescribeLoadBalancers", { Names: [name] }))?.[0]?.LoadBalancerArn,
};

const targetGroup: NamedType = {
  what: "target group",
  name: "name",
  prop: rke2Name("apiTargetGroup or names.supervisorTargetGroup"),
  find: async (aws, name) =>
    (await aws.find("elasticloadbalancing:DescribeTargetGroups", { Names: [name] }))?.[0]?.TargetGroupArn,
};

/** The import ids are those of the AWS provider's manual. */
export const NAMED_TYPES: Readonly<Record<string, NamedType>> = {
  aws_eks_cluster: {
    what: "cluster",
    name: "name",
    prop: "give the cluster another name",
    find: async (aws, name) => (await aws.find("eks:DescribeCluster", { name })) && name,
  },
  aws_cloudwatch_log_group: {
    what: "log group",
    name: "name",
    prop: "set cloudwatchLogGroup: false on the cluster, or give the group another name if it is not a cluster's",
    input: "set create_cloudwatch_log_group = false",
    find: async (aws, name) =>
      (await aws.get("logs:DescribeLogGroups", { logGroupNamePrefix: name })).find(
        ({ logGroupName }) => logGroupName === name,
      )?.logGroupName,
  },
  aws_kms_alias: {
    what: "KMS alias",
    name: "name",
    prop: "use its key with kmsKey: { existing }, or take it out of kmsKey.aliases",
    input: "use its key with create_kms_key = false",
    // DescribeKey misses the alias of a key that the caller may not read.
    find: async (aws, name) =>
      (await aws.get("kms:ListAliases", {})).find(({ AliasName }) => AliasName === name)?.AliasName,
  },
  aws_iam_role: {
    what: "role",
    name: "name",
    prop: renameOrUse("iamRole or nodeIamRole"),
    input: "give it another name, or set iam_role_use_name_prefix or node_iam_role_use_name_prefix",
    find: async (aws, RoleName) => (await aws.find("iam:GetRole", { RoleName }))?.RoleName,
  },
  aws_iam_policy: {
    what: "policy",
    name: "name",
    prop: renameOrUse("iamPolicy or encryptionPolicy"),
    // A policy's name is unique whatever its path and its case.
    find: async (aws, name) =>
      (await aws.get("iam:ListPolicies", { Scope: "Local", MaxItems: 1000 })).find(
        ({ PolicyName }) => PolicyName?.toLowerCase() === name.toLowerCase(),
      )?.Arn,
  },
  aws_iam_instance_profile: {
    what: "instance profile",
    name: "name",
    prop: "give it another name (instanceProfile.name, its role's name, or names.instanceProfile for RKE2)",
    find: async (aws, InstanceProfileName) =>
      (await aws.find("iam:GetInstanceProfile", { InstanceProfileName }))?.InstanceProfileName,
  },
  aws_iam_openid_connect_provider: {
    what: "OIDC provider",
    name: "url",
    prop: "set enableIrsa: false on the cluster",
    input: "set enable_irsa = false",
    find: async (aws, url) =>
      (await aws.get("iam:ListOpenIDConnectProviders", {})).find(({ Arn }) =>
        Arn?.endsWith(`:oidc-provider/${url.replace(/^https:\/\//, "")}`),
      )?.Arn,
  },
  aws_iam_service_linked_role: {
    what: "service-linked role for",
    name: "aws_service_name",
    prop: "remove it (createSpotServiceLinkedRole on Karpenter)",
    input: "remove it",
    async find(aws, service, { custom_suffix }) {
      const roles = await aws.get("iam:ListRoles", { PathPrefix: `/aws-service-role/${service}/` });
      return roles.find(({ RoleName = "" }) => /_(.+)/.exec(RoleName)?.[1] === textOf(custom_suffix))?.Arn;
    },
  },
  aws_sqs_queue: {
    what: "queue",
    name: "name",
    effect: "the apply would fail, or share it with its owner",
    prop: "set another queue.name, or use it as it is with queue: { existing }",
    input: "set another queue_name",
    // The provider imports only this form of the URL, which a custom endpoint does not give.
    find: async (aws, QueueName) =>
      (await aws.find("sqs:GetQueueUrl", { QueueName }))?.replace(
        /^(?!https:\/\/sqs\.).*/,
        `https://sqs.${aws.region}.amazonaws.com/${aws.id}/${QueueName}`,
      ),
  },
  aws_cloudwatch_event_rule: {
    what: "event rule",
    name: "name",
    effect: "the apply would overwrite it",
    prop: "give it another name",
    async find(aws, Name, { event_bus_name }) {
      const EventBusName = textOf(event_bus_name) ?? "default";
      return (await aws.find("events:DescribeRule", { Name, EventBusName })) && `${EventBusName}/${Name}`;
    },
  },
  aws_launch_template: {
    what: "launch template",
    name: "name",
    prop: renameOrUse("launchTemplate"),
    input: "set another launch_template_name, or launch_template_use_name_prefix",
    find: async (aws, name) =>
      (await aws.find("ec2:DescribeLaunchTemplates", { LaunchTemplateNames: [name] }))?.[0]?.LaunchTemplateId,
  },
  aws_autoscaling_group: {
    what: "Auto Scaling group",
    name: "name",
    prop: "give the group another name, or set useNamePrefix: true (names.nodepool for RKE2)",
    find: async (aws, name) =>
      (await aws.get("autoscaling:DescribeAutoScalingGroups", { AutoScalingGroupNames: [name] }))[0] && name,
  },
  aws_security_group: {
    what: "security group",
    name: "name",
    within: ["vpc_id"],
    prop: renameOrUse("securityGroup or nodeSecurityGroup"),
    find: async (aws, name, { vpc_id }) =>
      (await aws.get("ec2:DescribeSecurityGroups", filtered("vpc-id", String(vpc_id)))).find(
        ({ GroupName }) => GroupName === name,
      )?.GroupId,
  },
  aws_s3_bucket: { what: "bucket", name: "bucket", prop: rke2Name("stateBucket"), find: bucket },
  aws_lb: loadBalancer,
  aws_alb: loadBalancer,
  aws_lb_target_group: targetGroup,
  aws_alb_target_group: targetGroup,
  aws_elb: {
    ...loadBalancer,
    find: async (aws, name) =>
      (
        await aws.find("elasticloadbalancing:DescribeLoadBalancers classic", { LoadBalancerNames: [name] })
      )?.[0] && name,
  },
  aws_ssm_parameter: {
    what: "SSM parameter",
    name: "name",
    prop: "give it another name, or set overwrite",
    // Unlike GetParameter, this needs no permission to read values.
    find: async (aws, name) =>
      (
        await aws.get("ssm:DescribeParameters", {
          ParameterFilters: [{ Key: "Name", Option: "Equals", Values: [name] }],
        })
      )[0] && name,
  },
  aws_eks_access_entry: {
    what: "access entry of",
    name: "principal_arn",
    within: IN_CLUSTER,
    prop: "take it out of accessEntries, or set createAccessEntry: false for nodes",
    input: "take it out of access_entries, or set create_access_entry = false for nodes",
    find: async (aws, principalArn, entry) =>
      (await aws.find("eks:DescribeAccessEntry", { clusterName: clusterName(entry), principalArn })) &&
      `${clusterName(entry)}:${principalArn}`,
  },
  aws_eks_addon: {
    what: "add-on",
    name: "addon_name",
    within: IN_CLUSTER,
    prop: "take it out of addons",
    input: "take it out of addons",
    find: async (aws, addonName, addon) =>
      (await aws.find("eks:DescribeAddon", { clusterName: clusterName(addon), addonName })) &&
      `${clusterName(addon)}:${addonName}`,
  },
  aws_eks_node_group: {
    what: "node group",
    name: "node_group_name",
    within: IN_CLUSTER,
    prop: "give the group another name, or set useNamePrefix: true",
    find: async (aws, nodegroupName, group) =>
      (await aws.find("eks:DescribeNodegroup", { clusterName: clusterName(group), nodegroupName })) &&
      `${clusterName(group)}:${nodegroupName}`,
  },
  aws_eks_fargate_profile: {
    what: "Fargate profile",
    name: "fargate_profile_name",
    within: IN_CLUSTER,
    prop: "give the profile another name",
    find: async (aws, fargateProfileName, profile) =>
      (await aws.find("eks:DescribeFargateProfile", {
        clusterName: clusterName(profile),
        fargateProfileName,
      })) && `${clusterName(profile)}:${fargateProfileName}`,
  },
  aws_eks_pod_identity_association: {
    what: "Pod Identity association of",
    name: "service_account",
    within: [...IN_CLUSTER, "namespace"],
    prop: "leave it out (createPodIdentityAssociation: false on Karpenter)",
    input: "set create_pod_identity_association = false",
    async find(aws, serviceAccount, association) {
      const input = {
        clusterName: clusterName(association),
        namespace: String(association.namespace),
        serviceAccount,
      };
      const [found] = (await aws.find("eks:ListPodIdentityAssociations", input)) ?? [];
      return found && `${input.clusterName},${found.associationId}`;
    },
  },
};

/** S3 says NoSuchBucket before it looks at permissions, so a refusal for a bucket that is not ours shows an owner. */
async function bucket(aws: Account, name: string): Promise<string | undefined> {
  const own = await aws.get("s3:ListAllMyBuckets", { MaxBuckets: 10_000 });
  if (own.some(({ Name }) => Name === name)) return name;
  try {
    return (await aws.find("s3:GetBucketLocation", { Bucket: name })) && FOREIGN;
  } catch (error) {
    const showsOwner = /^(AccessDenied|AllAccessDisabled|PermanentRedirect|AuthorizationHeaderMalformed)$/;
    if (error instanceof Unanswered && showsOwner.test(error.code)) return FOREIGN;
    throw error;
  }
}
