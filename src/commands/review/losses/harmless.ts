import { blockOf, numberOf, textOf, valueAt } from "../../state/json.js";
import type { PlannedChange } from "../../state/plan.js";
import { objectsLostWithCrds } from "../crds.js";
import { attributesOn, isLost } from "../changes.js";
import type { Inventory } from "../inventory.js";
import { kubernetesObject, roleBindingOf } from "../objects.js";
import { karpenterRecords, LAUNCH_TEMPLATE_PATHS } from "../recognise.js";
import { machineRoles } from "../roles.js";
import { isPersonEntry } from "../service/access.js";
import { handsOverToSuccessor } from "../service/capacity.js";
import { isLastDiscoveryTag } from "../service/network.js";
import { canDoWithout, holdersOf } from "../service/permissions.js";
import { dropsNeededTraffic, RULE_TYPES } from "../service/security-groups.js";
import { everyTemplateResource, isBookkeeping } from "./consequences.js";
import { firstApplyFailed, isRke2Token } from "./rke2.js";

interface Exemption {
  /** Absent for one that looks at any type. */
  readonly types?: readonly string[];
  readonly reason: string;
  /** Most look only at current objects, and so know too little of what needs a deposed one. */
  readonly coversDeposed?: true;
  holds(change: PlannedChange, inventory: Inventory): boolean;
}

const GRANTS = ["aws_iam_role_policy", "aws_iam_role_policy_attachment"];

/** The only ways in which a destroy or a replacement passes. */
const EXEMPTIONS: readonly Exemption[] = [
  { reason: "It stands for nothing in AWS or in the cluster.", coversDeposed: true, holds: isBookkeeping },
  {
    types: [
      "aws_default_network_acl",
      "aws_default_route_table",
      "aws_default_security_group",
      "aws_s3_bucket_acl",
    ],
    reason: "Terraform only stops managing it.",
    holds: ({ action }) => action === "destroy",
  },
  {
    reason: "It is set to be left in place, so Terraform only stops managing it.",
    holds: (change) =>
      (change.type === "kubectl_manifest" && change.before.apply_only === true) ||
      (change.type === "aws_cloudwatch_log_group" && change.before.skip_destroy === true) ||
      everyTemplateResource(change, ({ DeletionPolicy }) => DeletionPolicy === "Retain"),
  },
  {
    types: ["aws_eks_node_group", "aws_eks_addon", "aws_eks_fargate_profile", "helm_release"],
    reason: "Its creation failed, so it never served, and the apply tries again.",
    holds: ({ type, action, before }) =>
      action === "replace" &&
      (type === "helm_release"
        ? before.status === "failed" &&
          blockOf(before.metadata).revision === 1 &&
          !objectsLostWithCrds(before)
        : before.status === "CREATE_FAILED"),
  },
  {
    types: ["aws_autoscaling_group"],
    reason: "Its creation failed, so no agent joined these RKE2 servers, and the apply tries again.",
    holds: (group, inventory) => group.action === "replace" && firstApplyFailed(group, inventory),
  },
  {
    types: ["aws_eks_node_group"],
    reason: "The new group is ready before EKS drains the old one.",
    coversDeposed: true,
    holds: handsOverToSuccessor,
  },
  {
    types: ["aws_launch_template"],
    reason: "Running nodes do not need it, and no group that stays launches from it.",
    coversDeposed: true,
    holds: ({ action, before, isDeposed }, inventory) => {
      const { before: used, after: stillUsed } = inventory.once(launchTemplatesInUse);
      return !stillUsed.has(before.id) && (action === "replace" || isDeposed || used.has(before.id));
    },
  },
  {
    types: ["aws_eks_access_entry", "aws_eks_access_policy_association"],
    reason: "It changes only what a person or a team may do in the cluster.",
    holds: (change, inventory) =>
      isPersonEntry(change, inventory) && !change.replacedBy.includes("cluster_name"),
  },
  {
    reason: "It changes only what a person or a team may do in the cluster.",
    holds: ({ type, before }) => {
      const subjects = roleBindingOf(type, before)?.subjects ?? [];
      return (
        subjects.length > 0 &&
        subjects.every(({ kind, name }) => kind !== "ServiceAccount" && !/^(system|eks):/.test(name))
      );
    },
  },
  {
    types: ["aws_iam_role", ...GRANTS],
    reason: "It belongs to the role of a person, whose access entry goes too.",
    holds: ({ type, before }, inventory) =>
      inventory.once(rolesOfRemovedPeople).has(type === "aws_iam_role" ? before.name : before.role),
  },
  {
    types: GRANTS,
    reason: "The role keeps what clusters, nodes and controllers are known to need.",
    holds: canDoWithout,
  },
  {
    types: ["aws_iam_policy"],
    reason: "No role is left that needs it.",
    holds: (policy, inventory) => {
      const attachments = holdersOf(policy, inventory);
      // IAM's own count also has those of other stacks.
      const total = numberOf(policy.before.attachment_count) ?? Math.max(attachments.length, 1);
      return (
        total <= attachments.length &&
        attachments.every((each) => isLost(each) && whyHarmless(each, inventory))
      );
    },
  },
  {
    types: RULE_TYPES,
    reason: "Its traffic stays allowed, but for remote logins or one of several outside ranges.",
    holds: (rule, inventory) => !dropsNeededTraffic(rule, inventory),
  },
  {
    types: ["aws_ec2_tag"],
    reason: "No controller is known to depend on this tag.",
    holds: (tag, inventory) => !isLastDiscoveryTag(tag, inventory),
  },
  {
    types: ["aws_ssm_parameter"],
    reason: "It is only the upgrade guard's record.",
    holds: ({ address, type, before }) => karpenterRecords({ address, type, attributes: before }).length > 0,
  },
  {
    types: [
      "aws_cloudwatch_event_rule",
      "aws_cloudwatch_event_target",
      "aws_autoscaling_group_tag",
      "aws_autoscaling_lifecycle_hook",
      "aws_flow_log",
      "aws_s3_object",
    ],
    reason: "All that it holds is in the configuration, and the same apply creates it again.",
    holds: (change, inventory) => change.action === "replace" && !isRke2Token(change, inventory),
  },
  {
    reason: "A Job runs once, and leaves no service.",
    holds: ({ type, before }) => kubernetesObject(type, before)?.kind === "job",
  },
];

/** The reason why this destroy or replacement does no harm, if a rule knows one. */
export function whyHarmless(change: PlannedChange, inventory: Inventory): string | undefined {
  return EXEMPTIONS.filter(({ types }) => types?.includes(change.type) ?? true)
    .filter(({ coversDeposed }) => coversDeposed ?? !change.isDeposed)
    .find(({ holds }) => holds(change, inventory))?.reason;
}

function launchTemplatesInUse(inventory: Inventory): Record<"before" | "after", Set<unknown>> {
  const groups = inventory.ofType("aws_eks_node_group", "aws_autoscaling_group");
  const on = (side: "before" | "after"): Set<unknown> =>
    new Set(
      groups.flatMap((group) =>
        LAUNCH_TEMPLATE_PATHS.flatMap((path) => textOf(valueAt(attributesOn(side, group), path)) ?? []),
      ),
    );
  return { before: on("before"), after: on("after") };
}

/** The names of the roles that people assume, and that go together with their access entries. */
function rolesOfRemovedPeople(inventory: Inventory): Set<unknown> {
  const entries = inventory.ofType("aws_eks_access_entry");
  const removed = new Set(
    entries.filter(({ action }) => action === "destroy").map(({ before }) => before.principal_arn),
  );
  const roles = inventory
    .ofType("aws_iam_role")
    .filter(({ action, before }) => action === "destroy" && removed.has(before.arn))
    .filter(({ before }) => !inventory.once(machineRoles).has(before.arn));
  return new Set(roles.map(({ before }) => before.name));
}
