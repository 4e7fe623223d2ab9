import { error, type Finding } from "../../findings/finding.js";
import { coversAction, statementsOf } from "../../review/documents.js";
import type { Inventory } from "../../review/inventory.js";
import { textOf } from "../../state/json.js";
import type { PlannedChange } from "../../state/plan.js";
import { Unanswered } from "../aws/account.js";
import { karpenterObjects } from "../plan/karpenter.js";
import { isCreated, isWritten, newTexts, textsAt } from "../plan/values.js";
import type { Check, Target } from "../target.js";

type Kind = "role" | "user" | "policy" | "instance-profile";

/** Where resources name IAM's objects, by ARN or by name. A role may have to trust a service. */
const REFERENCES: readonly [type: string, path: string, kind: Kind, trusts?: string][] = [
  ["aws_eks_cluster", "role_arn", "role", "eks"],
  ["aws_eks_cluster", "compute_config.node_role_arn", "role", "ec2"],
  ["aws_eks_node_group", "node_role_arn", "role", "ec2"],
  ["aws_eks_fargate_profile", "pod_execution_role_arn", "role", "eks-fargate-pods"],
  ["aws_eks_pod_identity_association", "role_arn", "role", "pods.eks"],
  ["aws_eks_addon", "pod_identity_association.role_arn", "role", "pods.eks"],
  ["aws_eks_addon", "service_account_role_arn", "role"],
  ["aws_eks_capability", "role_arn", "role", "capabilities.eks"],
  ["aws_eks_access_entry", "principal_arn", "role"],
  ["aws_iam_instance_profile", "role", "role", "ec2"],
  ["aws_iam_role_policy", "role", "role"],
  ["aws_iam_role_policy_attachment", "role", "role"],
  ["aws_iam_role_policy_attachment", "policy_arn", "policy"],
  ["aws_iam_role", "permissions_boundary", "policy"],
  ["aws_autoscaling_group", "service_linked_role_arn", "role"],
  ["aws_launch_template", "iam_instance_profile.arn", "instance-profile"],
  ["aws_launch_template", "iam_instance_profile.name", "instance-profile"],
  ["aws_instance", "iam_instance_profile", "instance-profile"],
];

/** AWS refuses each of these policies if it names a principal that does not exist. */
const POLICIES: readonly [type: string, attribute: string][] = [
  ["aws_kms_key", "policy"],
  ["aws_kms_key_policy", "policy"],
  ["aws_iam_role", "assume_role_policy"],
  ["aws_s3_bucket_policy", "policy"],
  ["aws_sqs_queue_policy", "policy"],
];

const IAM_ARN = /^arn:[^:]+:iam::([^:]+):(role|user|policy|instance-profile)\/(?:.*\/)?([^/*]+)$/;

export function iamReferences(target: Target): Check[] {
  const check = (change: PlannedChange, text: string, kind: Kind, trusts?: string): Check[] => {
    const [, account = target.aws.id, kindOfArn = kind, name = text] = IAM_ARN.exec(text) ?? [];
    const isOtherForm = text.startsWith("arn:") ? !IAM_ARN.test(text) : kind === "policy";
    if (isOtherForm || text === target.aws.caller || isInPlan(kindOfArn, name, target.inventory)) return [];
    const reference = { change, text, kind: kindOfArn as Kind, name, trusts };
    const run = (): Promise<Finding | undefined> =>
      [target.aws.id, "aws"].includes(account)
        ? usable(reference, target)
        : Promise.reject(new Unanswered("it is in another account"));
    return [{ at: change, subject: `The ${kindOfArn.replace("-", " ")} ${text}`, run }];
  };
  const principalsOf = (policy: unknown): string[] =>
    statementsOf(policy)
      .flatMap(({ principals }) => principals)
      .filter((each) => IAM_ARN.test(each));
  return [
    ...REFERENCES.flatMap(([type, path, kind, trusts]) =>
      target
        .ofType(type)
        .flatMap((change) => newTexts(change, path).flatMap((text) => check(change, text, kind, trusts))),
    ),
    ...POLICIES.flatMap(([type, attribute]) =>
      target
        .ofType(type)
        .filter(isWritten)
        .flatMap((change) => {
          const old = isCreated(change) ? [] : principalsOf(change.before[attribute]);
          const added = new Set(principalsOf(change.after[attribute]).filter((arn) => !old.includes(arn)));
          return [...added].flatMap((arn) => check(change, arn, "role"));
        }),
    ),
    ...karpenterObjects(target, "EC2NodeClass").flatMap(({ change, spec }) => [
      ...textsAt(spec, "role").flatMap((name) => check(change, name, "role", "ec2")),
      ...textsAt(spec, "instanceProfile").flatMap((name) => check(change, name, "instance-profile")),
    ]),
  ];
}

/** What the plan manages, as `type name`. A service-linked role goes by its service. */
function plannedNames(inventory: Inventory): Set<string> {
  const remaining = inventory.resources.filter(
    ({ type, action }) => type.startsWith("aws_iam_") && action !== "destroy",
  );
  return new Set(
    remaining.map(
      ({ type, after }) => `${type} ${String(after.aws_service_name ?? after.name).toLowerCase()}`,
    ),
  );
}

function isInPlan(kind: string, name: string, inventory: Inventory): boolean {
  const names = inventory.once(plannedNames);
  const service = /^AWSServiceRoleFor(?:EC2|Amazon)?([A-Za-z]+)/.exec(name)?.[1];
  return (
    names.has(`aws_iam_${kind.replace("-", "_")} ${name.toLowerCase()}`) ||
    names.has(`aws_iam_service_linked_role ${service?.toLowerCase()}.amazonaws.com`)
  );
}

interface Reference {
  readonly change: PlannedChange;
  /** The ARN or the name, as the plan has it. */
  readonly text: string;
  readonly kind: Kind;
  readonly name: string;
  readonly trusts?: string;
}

async function usable(
  { change, text, kind, name, trusts }: Reference,
  { aws }: Target,
): Promise<Finding | undefined> {
  const found = await {
    role: () => aws.find("iam:GetRole", { RoleName: name }),
    user: () => aws.find("iam:GetUser", { UserName: name }),
    policy: () => aws.find("iam:GetPolicy", { PolicyArn: text }),
    "instance-profile": () => aws.find("iam:GetInstanceProfile", { InstanceProfileName: name }),
  }[kind]();
  if (!found) {
    const missing = error("not-found", change, `The account has no ${kind.replace("-", " ")} ${text}.`);
    const service = /:role\/aws-service-role\/([^/]+)\//.exec(text)?.[1];
    if (service)
      return {
        ...missing,
        rule: "service-linked-role-missing",
        commands: [aws.command("iam", "create-service-linked-role", "--aws-service-name", service)],
      };
    return missing;
  }
  if ("Roles" in found && found.Roles?.length === 0)
    return error(
      "role-unusable",
      change,
      `The instance profile ${text} holds no role, so its instances would have no permissions.`,
    );
  const document = "AssumeRolePolicyDocument" in found ? textOf(found.AssumeRolePolicyDocument) : undefined;
  if (trusts === undefined || document === undefined) return undefined;
  // IAM gives the document URL-encoded.
  const statements = statementsOf(decodeURIComponent(document)).filter(
    ({ isAllow, principals }) =>
      isAllow && principals.some((each) => each === "*" || each.startsWith(`${trusts}.amazonaws.com`)),
  );
  const needed = trusts.endsWith(".eks") ? ["sts:AssumeRole", "sts:TagSession"] : ["sts:AssumeRole"];
  const lacking = needed.filter((action) => !statements.some((statement) => coversAction(statement, action)));
  return lacking.length > 0
    ? error(
        "role-unusable",
        change,
        `The trust policy of ${text} does not allow ${lacking.join(" and ")} to ${trusts}.amazonaws.com. Add that.`,
      )
    : undefined;
}
