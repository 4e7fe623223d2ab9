import { error, type Finding, warning } from "../../findings/finding.js";
import { statementsOf } from "../../review/documents.js";
import type { PlannedChange } from "../../state/plan.js";
import { karpenterObjects } from "../plan/karpenter.js";
import { isWritten, newTexts, textsAt } from "../plan/values.js";
import type { Check, Target } from "../target.js";

const RULE = "key-unusable";

/** Where resources name KMS keys, by id, ARN or alias. */
const KEY_PATHS: Readonly<Record<string, string>> = {
  aws_eks_cluster: "encryption_config.provider.key_arn",
  aws_launch_template: "block_device_mappings.ebs.kms_key_id",
  aws_cloudwatch_log_group: "kms_key_id",
  aws_sqs_queue: "kms_master_key_id",
  aws_efs_file_system: "kms_key_id",
  aws_ssm_parameter: "key_id",
  aws_s3_bucket_server_side_encryption_configuration:
    "rule.apply_server_side_encryption_by_default.kms_master_key_id",
};

export function keys(target: Target): Check[] {
  const own = new Set(
    target
      .remaining("aws_kms_key", "aws_kms_alias")
      .flatMap(({ after }) => [after.id, after.arn, after.name]),
  );
  const used = [
    ...Object.entries(KEY_PATHS).flatMap(([type, path]) =>
      target.ofType(type).flatMap((change) => newTexts(change, path).map((id) => ({ change, id }))),
    ),
    ...karpenterObjects(target, "EC2NodeClass").flatMap(({ change, spec }) =>
      textsAt(spec, "blockDeviceMappings.ebs.kmsKeyID").map((id) => ({ change, id })),
    ),
  ];
  // AWS makes its own keys at their first use.
  const outside = used.filter(
    ({ id }) => !own.has(id) && !own.has(id.replace(/^arn:.*:/, "")) && !/(^|:)alias\/aws\//.test(id),
  );
  return [
    ...outside.map(({ change, id }) => ({
      at: change,
      subject: `The key ${id}`,
      run: () => usable(change, id, target),
    })),
    ...keyPairs(target),
  ];
}

async function usable(change: PlannedChange, id: string, target: Target): Promise<Finding | undefined> {
  const { aws } = target;
  const region = /^arn:[^:]+:kms:([^:]+):/.exec(id)?.[1] ?? aws.region;
  if (region !== aws.region)
    return error(RULE, change, `The key ${id} is in ${region}, and it has to be in ${aws.region}.`);
  const key = await aws.find("kms:DescribeKey", { KeyId: id });
  if (!key) return error("not-found", change, `There is no key ${id} in ${aws.region}.`);
  if (key.KeyState !== "Enabled")
    return error(RULE, change, `The key ${id} is in the state ${key.KeyState}, and has to be enabled.`);
  if (
    (key.KeySpec ?? "SYMMETRIC_DEFAULT") !== "SYMMETRIC_DEFAULT" ||
    (key.KeyUsage ?? "ENCRYPT_DECRYPT") !== "ENCRYPT_DECRYPT"
  )
    return error(RULE, change, `The key ${id} is not a symmetric encryption key.`);

  // These two services use a key in their own name, so no IAM policy can let them in.
  const isForLogs = change.type === "aws_cloudwatch_log_group";
  const isOurs = key.KeyManager !== "AWS" && key.AWSAccountId === aws.id;
  const getsPolicy = target
    .ofType("aws_kms_key_policy", "aws_kms_grant")
    .filter(isWritten)
    .some(({ after }) => [key.KeyId, key.Arn].some((each) => each === after.key_id));
  if ((!isForLogs && change.type !== "aws_launch_template") || !isOurs || getsPolicy) return undefined;
  const policy = await aws.get("kms:GetKeyPolicy", { KeyId: key.KeyId, PolicyName: "default" });
  const user = isForLogs ? /^logs\.|^\*$/ : /AWSServiceRoleForAutoScaling|^\*$/;
  if (
    statementsOf(policy).some(
      ({ isAllow, principals }) => isAllow && principals.some((each) => user.test(each)),
    )
  )
    return undefined;
  return isForLogs
    ? error(
        RULE,
        change,
        `The policy of the key ${id} does not let logs.${aws.region}.amazonaws.com use it. Add that.`,
      )
    : warning(
        RULE,
        change,
        `The policy of the key ${id} does not let AWSServiceRoleForAutoScaling use it. Unless a grant does, each instance ends as it starts.`,
      );
}

function keyPairs(target: Target): Check[] {
  const { aws } = target;
  const own = new Set(target.remaining("aws_key_pair").map(({ after }) => after.key_name));
  return target.ofType("aws_launch_template", "aws_instance", "aws_eks_node_group").flatMap((change) =>
    [...newTexts(change, "key_name"), ...newTexts(change, "remote_access.ec2_ssh_key")]
      .filter((name) => !own.has(name))
      .map((name) => ({
        at: change,
        subject: `The key pair ${name}`,
        run: async () =>
          (await aws.find("ec2:DescribeKeyPairs", { KeyNames: [name] }))?.length
            ? undefined
            : error("not-found", change, `The account has no key pair ${name} in ${aws.region}.`),
      })),
  );
}
