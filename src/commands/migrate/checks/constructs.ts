import { propPath } from "../../../terraform/problem.js";
import type { Comparison } from "../comparison.js";
import type { Target } from "../stack/targets.js";

/** The constructs whose props need telling apart, each by a part that only it has. */
const MARKS = {
  rke2: /^aws_autoscaling_group\.nodepool$/,
  cluster: /^aws_eks_cluster$/,
  managed: /^aws_eks_node_group$/,
  "self-managed": /^aws_autoscaling_group$/,
  vpc: /^aws_vpc$/,
  karpenter: /^(helm_release|aws_iam_role)\.controller$/,
};

type ConstructKind = keyof typeof MARKS;

export function isPartOf(comparison: Comparison, target: Target, kind: ConstructKind): boolean {
  return (
    target.part !== undefined && comparison.siblings(target).some(({ part = "" }) => MARKS[kind].test(part))
  );
}

/** The prop that holds the options of a part, by the part's id and then by its type. */
const OPTIONS: Readonly<Record<string, string>> = {
  "aws_cloudwatch_log_group.flow-log": "flowLogCloudwatchLogGroup*",
  "aws_iam_role.flow-log": "vpcFlowLogIamRole*",
  "aws_iam_policy.flow-log": "vpcFlowLogIamPolicy*",
  aws_db_subnet_group: "databaseSubnetGroup*",
  aws_elasticache_subnet_group: "elasticacheSubnetGroup*",
  "aws_iam_role.node": "nodeIamRole",
  "aws_iam_role.auto-mode": "nodeIamRole",
  aws_iam_role: "iamRole",
  "aws_iam_policy.cluster.encryption": "encryptionPolicy",
  "aws_iam_policy.cluster.custom-tags": "iamRole",
  aws_iam_policy: "iamPolicy",
  aws_iam_role_policy: "iamPolicy",
  aws_iam_instance_profile: "instanceProfile",
  "aws_security_group.node": "nodeSecurityGroup",
  aws_security_group: "securityGroup",
  aws_launch_template: "launchTemplate",
  aws_kms_key: "kmsKey",
  aws_cloudwatch_log_group: "cloudwatchLogGroup",
  aws_sqs_queue: "queue",
};

/** The path of one option of a part, such as `nodeIamRole.name`. */
export function optionPath(comparison: Comparison, target: Target, option: string): string {
  const { part = "", type } = target;
  if (isHybridRole(comparison, target)) return flatOption(part, option);
  const isRke2Role = type === "aws_iam_role" && isPartOf(comparison, target, "rke2");
  const isGroupProfile = type === "aws_iam_instance_profile" && isPartOf(comparison, target, "self-managed");
  const prop = isRke2Role || isGroupProfile ? "iamRole" : (OPTIONS[part] ?? OPTIONS[type]);
  return prop === undefined ? option : propPath(prop, option);
}

function isHybridRole(comparison: Comparison, target: Target): boolean {
  const role =
    comparison.sibling(target, "aws_iam_role.intermediate") ?? comparison.sibling(target, "aws_iam_role");
  return /(ssm|rolesanywhere)\.amazonaws\.com/.test(String(role?.config.assume_role_policy));
}

/** `HybridNodeRole` has flat props: `name`, `policyName`, `intermediateRoleName`. */
function flatOption(part: string, option: string): string {
  const starts: Readonly<Record<string, string>> = {
    aws_iam_policy: "policy*",
    "aws_iam_role.intermediate": "intermediateRole*",
    "aws_iam_policy.intermediate": "intermediatePolicy*",
  };
  return propPath(starts[part] ?? "", option);
}
