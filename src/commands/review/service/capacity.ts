import { type JsonObject, listOf, numberOf, objectOf, textOf, textsOf, valueAt } from "../../state/json.js";
import type { PlannedChange } from "../../state/plan.js";
import { error, type Finding, warning } from "../../findings/finding.js";
import { changedAttributes, isUpdate } from "../changes.js";
import type { Inventory } from "../inventory.js";
import { isServerGroup } from "../recognise.js";
import { leavesEtcdInOrder } from "../rke2.js";

const RULE = "capacity-lost";
const SIZE_ATTRIBUTES = ["scaling_config", "min_size", "max_size", "desired_capacity"];

interface Size {
  readonly min?: number;
  readonly desired?: number;
  readonly max?: number;
}

function sizeOf(group: JsonObject): Size {
  const size = (name: string): number | undefined =>
    numberOf(valueAt(group, `scaling_config.${name}`) ?? group[name]);
  return {
    min: size("min_size"),
    desired: size("desired_size") ?? size("desired_capacity"),
    max: size("max_size"),
  };
}

function currentGroups(inventory: Inventory): Map<string, PlannedChange> {
  return new Map(inventory.ofType("aws_eks_node_group").map((group) => [group.address, group]));
}

/** Whether a managed node group goes only once a new one in the same cluster is ready for its pods. */
export function handsOverToSuccessor(old: PlannedChange, inventory: Inventory): boolean {
  if (old.type !== "aws_eks_node_group") return false;
  const current = old.isDeposed ? inventory.once(currentGroups).get(old.address) : undefined;
  const next = current?.after ?? (old.destroysOld === "last" ? old.after : undefined);
  if (!next || next.cluster_name !== old.before.cluster_name) return false;
  // Two groups cannot have one name, so that creation fails.
  if (textOf(next.node_group_name) && next.node_group_name === old.before.node_group_name) return false;
  const running = sizeOf(old.before).desired ?? 0;
  const { desired = running, max = running } = sizeOf(next);
  return max >= running && (desired > 0 || running === 0) && !gainsEvictingTaint(old.before, next);
}

/** Updates of node groups that take nodes, or etcd's quorum, away. */
export function capacity(inventory: Inventory): Finding[] {
  return inventory.ofType("aws_eks_node_group", "aws_autoscaling_group").flatMap((group) => {
    if (isUpdate(group))
      return [resize, eviction, suspension, serverRefresh].flatMap((check) => check(group, inventory));
    return handsOverToSuccessor(group, inventory) ? smallerStart(group) : [];
  });
}

/** Gives a size for a message. */
function shown({ sensitive }: PlannedChange, size: number | undefined): string {
  return sensitive.some((name) => SIZE_ATTRIBUTES.includes(name)) ? "(sensitive)" : String(size);
}

function resize(group: PlannedChange, inventory: Inventory): Finding[] {
  const running = sizeOf(group.before).desired;
  if (running === undefined) return [];
  const { min = 0, desired = running, max = desired } = sizeOf(group.after);
  const [from, floor, ceiling] = [running, min, max].map((size) => shown(group, size));
  const isManaged = group.type === "aws_eks_node_group";
  if (isManaged && min > desired) {
    const command = `aws eks update-nodegroup-config --cluster-name CLUSTER --nodegroup-name GROUP --scaling-config minSize=${floor},maxSize=${ceiling},desiredSize=${floor}`;
    const message = `The minimum would be ${floor}, above the desired size of ${from}, which Terraform ignores. EKS refuses that, so the apply fails. Set ignoreDesiredSizeChanges: false on a group with no autoscaler, or first run: ${command}`;
    return [error("size-refused", group, message)];
  }
  const remaining = Math.min(Math.max(desired, min), max);
  if (remaining >= running) return [];
  const step = `would go from ${from} to ${shown(group, remaining)}`;
  if (isServerGroup(group) && leavesEtcdInOrder(group, inventory)) {
    return [warning(RULE, group, `RKE2's servers ${step}. They leave etcd one at a time, after the apply.`)];
  }
  if (isServerGroup(group)) {
    const fix = "Take servers out one at a time, each out of etcd before it is terminated.";
    return remaining > running / 2
      ? [
          error(
            RULE,
            group,
            `RKE2's servers ${step}. Auto Scaling picks which, and their etcd members stay behind. ${fix}`,
          ),
        ]
      : [
          error(
            "quorum-lost",
            group,
            `RKE2's servers ${step}, so etcd loses its quorum and the API stops. ${fix}`,
          ),
        ];
  }
  const effect =
    remaining === 0
      ? "Every pod on them stops."
      : "The pods on the others stop, whatever their disruption budgets.";
  const refusal =
    isManaged && desired > max ? " EKS refuses a maximum below the desired size, so lower that first." : "";
  return [error(RULE, group, `Its nodes ${step}. ${effect}${refusal}`)];
}

function smallerStart(group: PlannedChange): Finding[] {
  const [running = 0, desired = running] = [group.before, group.after].map((side) => sizeOf(side).desired);
  if (desired >= running) return [];
  const message = `The new group would start with ${shown(group, desired)} nodes, and the old one has ${shown(group, running)}. Pods wait until an autoscaler adds the rest: raise the desired size to avoid that.`;
  return [warning(RULE, group, message)];
}

function gainsEvictingTaint(before: JsonObject, after: JsonObject): boolean {
  const keys = (group: JsonObject): unknown[] =>
    listOf(group.taint)
      .map(objectOf)
      .flatMap(({ key, effect }) => (effect === "NO_EXECUTE" ? [key] : []));
  return keys(after).some((key) => !keys(before).includes(key));
}

function eviction(group: PlannedChange): Finding[] {
  if (!gainsEvictingTaint(group.before, group.after)) return [];
  return [
    error(
      RULE,
      group,
      "Its nodes would get a NO_EXECUTE taint, which at once evicts every pod that does not tolerate it.",
    ),
  ];
}

function suspension(group: PlannedChange): Finding[] {
  const launches = (side: JsonObject): boolean => !textsOf(side.suspended_processes).includes("Launch");
  if (!launches(group.before) || launches(group.after)) return [];
  return [error(RULE, group, "Its Launch process would be suspended, so no node is added or replaced.")];
}

function serverRefresh(group: PlannedChange): Finding[] {
  if (!isServerGroup(group) || listOf(group.after.instance_refresh).length === 0) return [];
  const triggers = ["launch_template", "mixed_instances_policy"];
  if (!changedAttributes(group).some((name) => triggers.includes(name))) return [];
  const message =
    "An instance refresh would replace RKE2's servers without waiting for etcd, which can lose its quorum. Remove the refresh, and replace them one at a time.";
  return [error("quorum-lost", group, message)];
}
