import { objectOf } from "../../state/json.js";
import type { StateResource } from "../../state/state.js";
import { type Finding, fixOf, type Props, withheld } from "../findings.js";
import { groupBy } from "../groups.js";
import type { Comparison } from "../comparison.js";
import type { Target } from "../stack/targets.js";
import { contentOf, isRecord, itemsOf, leavesOf, partAt, unknownIn } from "../../../evaluation/values.js";
import { optionPath } from "./constructs.js";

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

/** What a role that stays would no longer be trusted with, or allowed to do. */
export function* checkPermissions(comparison: Comparison): Iterable<Finding> {
  const grants = groupBy(comparison.targets.values(), (target) =>
    target.type.startsWith("aws_iam_role_policy") ? comparison.wanted(target, "role") : undefined,
  );
  for (const [role, old] of comparison.pairs) {
    if (role.type !== "aws_iam_role") continue;
    yield* checkTrust(comparison, role, old);
    const policies = (grants.get(old.attributes.name) ?? []).flatMap(
      (grant) => policyOf(comparison, grant) ?? [],
    );
    yield* checkActions(comparison, role, old, policies);
  }
}

function allowing(policy: unknown): unknown[] {
  return itemsOf(partAt(contentOf(policy), ["Statement"])).filter(
    (statement) => partAt(statement, ["Effect"]) === "Allow",
  );
}

/** The principals, and the service accounts that a trust policy names. */
function trusted(policy: unknown): unknown[] {
  return allowing(policy).flatMap((statement) => [
    ...leavesOf(objectOf(statement).Principal),
    ...leavesOf(objectOf(statement).Condition).filter((leaf) => SERVICE_ACCOUNT.test(String(leaf))),
  ]);
}

function* checkTrust(comparison: Comparison, role: Target, old: StateResource): Iterable<Finding> {
  const kept = trusted(comparison.wanted(role, "assume_role_policy"));
  if (kept.length === 0 || unknownIn(kept)) return;
  const hasAssociation =
    comparison.oldWithValue("aws_eks_pod_identity_association", "role_arn", old.attributes.arn).length > 0;
  const isAnnotated = comparison.siblings(role).some((sibling) => {
    const { values, set } = comparison.pairs.get(sibling)?.attributes ?? {};
    return JSON.stringify([values, set]).includes("role-arn");
  });
  // Version 20 of the module trusts both ways in, and a controller takes only one.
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

/** One action on one resource. */
interface Permission {
  readonly action: unknown;
  readonly resource: unknown;
}

function permissionsIn(policy: unknown): Permission[] {
  return allowing(policy).flatMap((statement) => {
    const { Action, Resource = "*" } = objectOf(statement);
    return itemsOf(Action).flatMap((action) => itemsOf(Resource).map((resource) => ({ action, resource })));
  });
}

/** What is not known may cover anything. */
function covers(pattern: unknown, text: unknown): boolean {
  if (typeof pattern !== "string" || pattern === text) return true;
  if (!pattern.includes("*")) return false;
  return new RegExp(`^${pattern.replace(/[^\w:*/-]/g, ".").replaceAll("*", ".*")}$`, "i").test(String(text));
}

/** The library narrows wildcards on purpose, so only a resource that is named in full has to stay. */
function isKept({ action, resource }: Permission, granted: readonly Permission[]): boolean {
  const isNamed = !String(resource).includes("*");
  return granted.some(
    (permission) => covers(permission.action, action) && (!isNamed || covers(permission.resource, resource)),
  );
}

function* checkActions(
  comparison: Comparison,
  role: Target,
  old: StateResource,
  policies: readonly Target[],
): Iterable<Finding> {
  const documents = policies.map((policy) => comparison.wanted(policy, "policy"));
  if (!documents.every((document) => isRecord(contentOf(document)))) return;
  const granted = documents.flatMap(permissionsIn);
  const isKarpenter = role.part === "aws_iam_role.controller";
  const lost = policies
    .flatMap((policy) => permissionsIn(comparison.pairs.get(policy)?.attributes.policy))
    .filter(
      (permission) =>
        !isKept(permission, granted) &&
        !(isKarpenter && BY_KARPENTER_VERSION.includes(String(permission.action))),
    )
    .map(({ action, resource }) => `${action} on ${resource}`);
  if (lost.length === 0) return;
  const props = {
    [optionPath(comparison, role, "policyStatements")]: withheld("the old statements that allow this"),
  };
  yield {
    kind: "cut-off",
    address: old.address,
    message: `would no longer be allowed ${[...new Set(lost)].sort().join(", ")}.`,
    fix: role.part === undefined ? undefined : fixOf(role, props),
  };
}
