import { type JsonObject, textOf, textsOf, valueAt } from "../../state/json.js";
import type { PlannedChange } from "../../state/plan.js";
import { error, type Finding, warning } from "../../findings/finding.js";
import { attributesOn, isLost, isUpdate, type Side } from "../changes.js";
import { groupedBy, type Inventory } from "../inventory.js";
import { type AwsAuthRow, awsAuthRows, isKubernetesType, roleBindingOf } from "../objects.js";
import { machineRoles } from "../roles.js";

const ENTRY = "aws_eks_access_entry";
const ASSOCIATION = "aws_eks_access_policy_association";
const AUTHENTICATION_MODE = "access_config.authentication_mode";

/** The same for a role with and without its path, and for a session of it. */
function principalKey(arn: unknown): string {
  const [, , , , account, resource = ""] = String(arn).split(":");
  const [kind, ...path] = resource.split("/");
  return kind === "assumed-role" ? `${account} role ${path[0]}` : `${account} ${kind} ${path.at(-1)}`;
}

function nodePrincipals(inventory: Inventory): Set<unknown> {
  const entries = inventory.ofType(ENTRY).filter(({ before }) => (before.type ?? "STANDARD") !== "STANDARD");
  return new Set(entries.map(({ before }) => before.principal_arn));
}

/** Whether an access entry, or a policy of one, is for people and not for nodes or controllers. */
export function isPersonEntry({ before }: PlannedChange, inventory: Inventory): boolean {
  return [nodePrincipals, machineRoles].every(
    (principals) => !inventory.once(principals).has(before.principal_arn),
  );
}

/** What gives access to each cluster. */
function byCluster(inventory: Inventory): PlannedChange[][] {
  const parts = inventory.resources.filter(
    ({ type }) =>
      type === "aws_eks_cluster" || type === ENTRY || type === ASSOCIATION || isKubernetesType(type),
  );
  return [...groupedBy(parts, (part) => inventory.clusterOf(part)).values()];
}

/** Unknown rows, and rows that a destroy leaves in place, count as they are today. */
function rowsOn(side: Side, part: PlannedChange): AwsAuthRow[] {
  const stays =
    part.action === "destroy"
      ? part.before.apply_only === true
      : ["data", "yaml_body", "manifest"].some((name) => part.unknown.includes(name));
  const attributes = attributesOn(stays ? "before" : side, part);
  return (attributes && awsAuthRows(part.type, attributes)) ?? [];
}

function isAdminPolicy(association: JsonObject): boolean {
  const isClusterWide = valueAt(association, "access_scope.type") === "cluster";
  return isClusterWide && String(association.policy_arn).endsWith("/AmazonEKSClusterAdminPolicy");
}

interface Grant {
  readonly principal: string;
  /** The resources that make it so. */
  readonly through: readonly PlannedChange[];
}

/** Who is cluster-admin: by an access policy, by aws-auth, or by a binding of a group or a user name. */
function adminsOn(side: Side, parts: readonly PlannedChange[]): Grant[] {
  const present = parts.flatMap((part) => {
    const attributes = attributesOn(side, part);
    if (!attributes) return [];
    // A lookup of the partition that waits for the apply makes a policy's ARN unknown, and leaves it the same.
    return { part, attributes: { policy_arn: part.before.policy_arn, ...attributes } as JsonObject };
  });
  const bound = new Map<string, PlannedChange[]>([["Group system:masters", []]]);
  for (const { part, attributes } of present) {
    const binding = roleBindingOf(part.type, attributes);
    for (const { kind, name } of binding?.isClusterAdmin ? binding.subjects : [])
      bound.set(`${kind} ${name}`, [part]);
  }
  const byBinding = (
    part: PlannedChange,
    principal: string,
    user: unknown,
    groups: readonly string[],
  ): Grant[] =>
    [`User ${String(user)}`, ...groups.map((group) => `Group ${group}`)]
      .filter((subject) => bound.has(subject))
      .map((subject) => ({ principal, through: [part, ...(bound.get(subject) ?? [])] }));

  const principalOf = (part: PlannedChange, { principal_arn }: JsonObject): string =>
    textOf(principal_arn) ? principalKey(principal_arn) : `the new principal of ${part.address}`;
  const lostOf = (type: string): Map<string, PlannedChange> =>
    new Map(
      parts
        .filter(
          (part) => part.type === type && isLost(part) && (type === ENTRY || isAdminPolicy(part.before)),
        )
        .map((part) => [principalKey(part.before.principal_arn), part]),
    );
  const [lostEntries, lostPolicies] = [lostOf(ENTRY), lostOf(ASSOCIATION)];
  // A destroy may come after the creation of the same thing, and EKS deletes an entry's policies with it.
  const survives = (part: PlannedChange, principal: string): boolean => {
    const entry = lostEntries.get(principal);
    if (entry && (entry.action === "destroy" || part.action === "keep" || isUpdate(part))) return false;
    return part.type === ENTRY || lostPolicies.get(principal)?.action !== "destroy";
  };

  const entries = present.flatMap(({ part, attributes }): Grant[] => {
    if (part.type !== ENTRY && part.type !== ASSOCIATION) return [];
    const principal = principalOf(part, attributes);
    if (side === "after" && !survives(part, principal)) return [];
    if (part.type === ENTRY)
      return byBinding(part, principal, attributes.user_name, textsOf(attributes.kubernetes_groups));
    return isAdminPolicy(attributes)
      ? [{ principal, through: [part, lostEntries.get(principal) ?? []].flat() }]
      : [];
  });
  const cluster = present.find(({ part }) => part.type === "aws_eks_cluster");
  if (valueAt(cluster?.attributes, AUTHENTICATION_MODE) === "API") return entries;
  const rows = parts.flatMap((part) =>
    rowsOn(side, part).flatMap(({ arn, username, groups }) =>
      byBinding(part, principalKey(arn), username, groups),
    ),
  );
  return [...entries, ...rows];
}

/** Members come and go, but somebody has to stay administrator, and so does whoever applies. */
export function administrators(inventory: Inventory): Finding[] {
  const callers = new Set(
    inventory.lookups("aws_caller_identity").map(({ attributes }) => principalKey(attributes.arn)),
  );
  return inventory.once(byCluster).flatMap((parts) => {
    const cluster = parts.find(({ type }) => type === "aws_eks_cluster");
    if ((cluster && isLost(cluster)) || parts.every(({ action }) => action === "keep" || action === "create"))
      return [];
    const before = adminsOn("before", parts);
    const remaining = new Set(adminsOn("after", parts).map(({ principal }) => principal));
    const lost = before.filter(({ principal }) => !remaining.has(principal));
    const report = (severity: typeof error, grants: readonly Grant[], message: string): Finding[] =>
      [...new Set(grants.flatMap(({ through }) => through))]
        .filter(({ action }) => action !== "keep")
        .map((part) => severity("administrator-lost", part, message));

    const ownLoss = lost.filter(({ principal }) => callers.has(principal));
    const needsApi = parts.some(({ type, action }) => isKubernetesType(type) && action !== "forget");
    if (remaining.size === 0 && cluster) {
      return report(
        error,
        lost,
        "The cluster's last administrator would lose access, so nobody could manage what runs in it. Add another first, in an apply of its own.",
      );
    }
    if (ownLoss.length > 0 && needsApi) {
      return report(
        error,
        ownLoss,
        "Whoever made this plan would stop being the cluster's administrator, and could no longer plan or apply its charts and manifests.",
      );
    }
    if (remaining.size === 0) {
      return report(
        warning,
        lost,
        "This stack's last administrator would lose access. To check that the cluster has another, give the state of the cluster's stack with --state.",
      );
    }
    return lost.length < before.length
      ? []
      : report(
          warning,
          lost,
          "Every present administrator would lose access, and only new ones have it. Check that they can sign in.",
        );
  });
}

/** Rows of aws-auth that would stop counting, with no access entry to take their place. */
export function nodeAccess(inventory: Inventory): Finding[] {
  const goneRoles = new Set(
    inventory
      .ofType("aws_iam_role")
      .filter(isLost)
      .map(({ before }) => principalKey(before.arn)),
  );
  return inventory.once(byCluster).flatMap((parts) => {
    const entries = parts
      .filter(({ type }) => type === ENTRY)
      .map((entry) => attributesOn("after", entry)?.principal_arn);
    const hasEntry = new Set(entries.map(principalKey));
    const isStranded = ({ arn }: AwsAuthRow): boolean =>
      !hasEntry.has(principalKey(arn)) && !goneRoles.has(principalKey(arn));
    return parts.flatMap((part) => {
      if (part.type === "aws_eks_cluster")
        return endsAwsAuth(part) ? endOfAwsAuth(part, parts, isStranded, inventory) : [];
      if (part.action !== "update" && part.action !== "replace") return [];
      const kept = new Set(
        rowsOn("after", part)
          .filter(isNodeRow)
          .map(({ arn }) => principalKey(arn)),
      );
      const dropped = rowsOn("before", part).filter(
        (row) => isNodeRow(row) && !kept.has(principalKey(row.arn)),
      );
      const message =
        "aws-auth would lose the row of a node role that has no access entry, so those nodes leave the cluster.";
      return dropped.some(isStranded) ? error("access-lost", part, message) : [];
    });
  });
}

function isNodeRow({ groups }: AwsAuthRow): boolean {
  return groups.includes("system:nodes");
}

function endsAwsAuth(cluster: PlannedChange): boolean {
  const [before, after] = [cluster.before, cluster.after].map((side) => valueAt(side, AUTHENTICATION_MODE));
  return isUpdate(cluster) && before !== "API" && after === "API";
}

function rolesOfEks(inventory: Inventory): Set<string> {
  const compute = inventory.ofType("aws_eks_node_group", "aws_eks_fargate_profile");
  return new Set(
    compute.map(({ before }) => principalKey(before.node_role_arn ?? before.pod_execution_role_arn)),
  );
}

function endOfAwsAuth(
  cluster: PlannedChange,
  parts: readonly PlannedChange[],
  isStranded: (row: AwsAuthRow) => boolean,
  inventory: Inventory,
): Finding[] {
  const step = "The cluster would stop reading aws-auth, for good.";
  const rows = parts.flatMap((part) => rowsOn("before", part));
  if (rows.length === 0) {
    return [
      warning(
        "access-lost",
        cluster,
        `${step} The plan does not show its rows: check that each has an access entry.`,
      ),
    ];
  }
  // EKS makes the entries for the roles of its own node groups and Fargate profiles.
  const isLockedOut = rows.some(
    (row) => isStranded(row) && !inventory.once(rolesOfEks).has(principalKey(row.arn)),
  );
  return isLockedOut
    ? [
        error(
          "access-lost",
          cluster,
          `${step} Some of its rows have no access entry, so those nodes or people are locked out. Add the entries first.`,
        ),
      ]
    : [];
}
