import { objectOf } from "../../state/json.js";
import type { StateResource } from "../../state/state.js";
import { type Finding, type Fix, fixOf, type Props, withheld } from "../findings.js";
import { groupBy } from "../groups.js";
import type { Comparison } from "../comparison.js";
import type { Target } from "../stack/targets.js";
import { leavesOf, unknownIn } from "../../../evaluation/values.js";
import { optionPath } from "./constructs.js";
import { beyond, covers, type Grant, grantsIn, isPolicy, nameOf, shortList, statementsOf } from "./grants.js";

const POD_IDENTITY = "pods.eks.amazonaws.com";
const SERVICE_ACCOUNT = /^system:serviceaccount:([^:]+):(.+)$/;

/** The modules allow these to every version of Karpenter, and the library to the versions that call them. */
const BY_KARPENTER_VERSION = [
  "arc-zonal-shift:GetManagedResource",
  "ec2:DescribeAvailabilityZones",
  "ec2:DescribeCapacityReservations",
  "ec2:DescribeInstanceStatus",
  "ec2:DescribePlacementGroups",
  "iam:ListInstanceProfiles",
  "sqs:GetQueueAttributes",
];

/** eks-blueprints-addons allows these to Cluster Autoscaler and Fluent Bit, which do not call them. */
const NEVER_CALLED = ["autoscaling:UpdateAutoScalingGroup", "logs:DescribeLogGroups"];

/** The id of the statement by which that module lets cert-manager's role assume itself. */
const SELF_TRUST = "ExplicitSelfRoleAssumption";

/** rke2-aws-tf allows these to the cloud controller, which never calls them. A storage driver on the servers may. */
const UNUSED_BY_CLOUD_CONTROLLER =
  /^(ec2:(Attach|Create|Delete|Describe|Detach|Modify)Volumes?|kms:DescribeKey|autoscaling:Describe(Tags|LaunchConfigurations))$/;

/** What a role or an IAM policy that stays would gain or lose. */
export function* checkPermissions(comparison: Comparison): Iterable<Finding> {
  const attached = groupBy(comparison.targets.values(), (target) =>
    target.type.startsWith("aws_iam_role_policy") ? comparison.wanted(target, "role") : undefined,
  );
  const checked = new Set<Target>();
  for (const [role, old] of comparison.pairs) {
    if (role.type !== "aws_iam_role") continue;
    yield* checkTrust(comparison, role, old);
    const policies = (attached.get(old.attributes.name) ?? []).flatMap(
      (each) => policyOf(comparison, each) ?? [],
    );
    for (const policy of policies) checked.add(policy);
    yield* checkActions(comparison, role, old, policies);
  }
  for (const [policy, old] of comparison.pairs)
    if (isIdentityPolicy(policy) && !checked.has(policy))
      yield* checkActions(comparison, policy, old, [policy]);
}

/** A role's permissions may move between its policies, so these are judged together and not one by one. */
export function isIdentityPolicy({ type }: Target): boolean {
  return /^aws_iam_(\w+_)?policy$/.test(type) && type !== "aws_iam_account_password_policy";
}

/** The principals, and the service accounts that a trust policy names. */
function trusted(policy: unknown): unknown[] {
  return statementsOf(policy, "Allow")
    .filter((statement) => objectOf(statement).Sid !== SELF_TRUST)
    .flatMap((statement) => [
      ...leavesOf(objectOf(statement).Principal),
      ...leavesOf(objectOf(statement).Condition).filter((leaf) => SERVICE_ACCOUNT.test(String(leaf))),
    ]);
}

function* checkTrust(comparison: Comparison, role: Target, old: StateResource): Iterable<Finding> {
  const kept = trusted(comparison.wanted(role, "assume_role_policy"));
  if (kept.length === 0 || unknownIn(kept)) return;
  if (String(old.attributes.assume_role_policy).includes(SELF_TRUST) && role.part !== undefined) {
    const message =
      "could no longer assume itself. Remove `role` from any cert-manager issuer that names it.";
    yield { kind: "notice", address: old.address, message };
  }
  const hasAssociation =
    comparison.oldWithValue("aws_eks_pod_identity_association", "role_arn", old.attributes.arn).length > 0;
  const isAnnotated = comparison.siblings(role).some((sibling) => {
    const { values, set } = comparison.pairs.get(sibling)?.attributes ?? {};
    return JSON.stringify([values, set]).includes("role-arn");
  });
  // Version 20 of the module trusts both IRSA and Pod Identity, and a controller uses only one.
  const isUnused = (who: string): boolean =>
    who === POD_IDENTITY ? !hasAssociation : isIrsa(who) && hasAssociation && !isAnnotated;
  const lost = trusted(old.attributes.assume_role_policy)
    .map(String)
    .filter((who) => !kept.includes(who) && !isUnused(who));
  if (lost.length === 0) return;
  const fix = role.part === undefined ? undefined : fixOf(role, Object.assign({}, ...lost.map(propsToTrust)));
  yield { kind: "cut-off", address: old.address, message: `would no longer trust ${lost.join(", ")}.`, fix };
}

function isIrsa(who: string): boolean {
  return who.includes(":oidc-provider/") || SERVICE_ACCOUNT.test(who);
}

function propsToTrust(who: string): Props {
  const [, namespace, serviceAccount] = SERVICE_ACCOUNT.exec(who) ?? [];
  if (namespace) return { namespace, serviceAccount };
  if (isIrsa(who)) return { identity: "irsa" };
  return who === POD_IDENTITY ? { identity: "pod-identity" } : {};
}

/** The resource of the stack that holds a grant's policy. */
function policyOf(comparison: Comparison, grant: Target): Target | undefined {
  if (grant.type === "aws_iam_role_policy") return grant;
  return comparison.targets.get(
    /^\$\{(aws_iam_policy\..+)\.arn\}$/.exec(String(grant.config.policy_arn))?.[1] ?? "",
  );
}

/** The library narrows wildcards on purpose, so only a resource that is named in full has to stay. */
function isKept({ action, resource }: Grant, granted: readonly Grant[]): boolean {
  const isNamed = !String(resource).includes("*");
  return granted.some(
    (permission) => covers(permission.action, action) && (!isNamed || covers(permission.resource, resource)),
  );
}

function* checkActions(
  comparison: Comparison,
  holder: Target,
  { address }: StateResource,
  policies: readonly Target[],
): Iterable<Finding> {
  const documents = policies.map((policy) => comparison.wanted(policy, "policy"));
  if (!documents.every(isPolicy)) {
    yield {
      kind: "unchecked",
      address,
      message: "has a policy that only a plan can show. Look for it in the plan.",
    };
    return;
  }
  const oldDocuments = policies.map((policy) => comparison.pairs.get(policy)?.attributes.policy);
  const [before = [], after = []] = [oldDocuments, documents].map((side) =>
    side.flatMap((each) => grantsIn(each)),
  );
  const [denied = [], deniedAfter = []] = [oldDocuments, documents].map((side) =>
    side.flatMap((each) => grantsIn(each, "Deny")),
  );
  const names = (grants: readonly Grant[]): string[] =>
    grants.map(({ action, resource }) => `${nameOf(action)} on ${nameOf(resource)}`);
  const isLibrarys = holder.part !== undefined;
  const fix = (what: string): Fix | undefined =>
    isLibrarys && holder.type === "aws_iam_role"
      ? fixOf(holder, {
          [optionPath(comparison, holder, "policyStatements")]: withheld(
            `the old statements that ${what} this`,
          ),
        })
      : undefined;

  const isKarpenter = holder.part === "aws_iam_role.controller";
  const isAddon = holder.part === "aws_iam_role" && comparison.sibling(holder, "helm_release") !== undefined;
  const unused = isKarpenter ? BY_KARPENTER_VERSION : isAddon ? NEVER_CALLED : [];
  const dropped = (
    isLibrarys ? before.filter((grant) => !isKept(grant, after)) : beyond(before, after)
  ).filter(({ action }) => !unused.includes(String(action)));
  const hasCloudController = policies.some(({ part }) => part?.endsWith(".aws-ccm"));
  const spare = dropped.filter(
    ({ action }) => hasCloudController && UNUSED_BY_CLOUD_CONTROLLER.test(String(action)),
  );
  if (spare.length > 0) {
    const message = `would lose ${shortList(names(spare))}, which the cloud controller never calls. If the EBS CSI driver uses this role, give it permissions of its own.`;
    yield { kind: "notice", address, message };
  }
  const lost = dropped.filter((grant) => !spare.includes(grant));
  if (lost.length > 0) {
    const message = `would no longer be allowed ${[...new Set(names(lost))].sort().join(", ")}.`;
    yield { kind: "cut-off", address, message, fix: fix("allow") };
  }
  const lifted = beyond(denied, deniedAfter);
  if (lifted.length > 0)
    yield {
      kind: "weakened",
      address,
      message: `would no longer be denied ${shortList(names(lifted))}.`,
      fix: fix("deny"),
    };
  const imposed = beyond(deniedAfter, denied);
  if (imposed.length > 0)
    yield { kind: "notice", address, message: `would newly be denied ${shortList(names(imposed))}.` };
  const gained = beyond(after, before);
  // No prop takes away the library's own statements, so what they add cannot be an error.
  if (gained.length > 0)
    yield { kind: isLibrarys ? "notice" : "weakened", address, message: describeGains(gained, before) };
}

function describeGains(gained: readonly Grant[], before: readonly Grant[]): string {
  const actions = [...new Set(gained.map(({ action }) => action))];
  const groups = groupBy(actions, (action) => before.some((grant) => covers(grant.action, action)));
  const [added, widened] = [false, true].map((wasAllowed) =>
    groups.get(wasAllowed)?.map(nameOf).sort().join(", "),
  );
  const parts = [added, widened && `on more resources or under other conditions, ${widened}`];
  return `would newly be allowed${added ? "" : ","} ${parts.filter(Boolean).join("; and, ")}.`;
}
