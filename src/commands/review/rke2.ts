import { RKE2_CRITICAL_KEYS } from "../../versions/rke2.js";
import { addMinors, minorOf, minorsBetween } from "../../versions/version.js";
import { listOf, objectOf } from "../state/json.js";
import type { PlannedChange } from "../state/plan.js";
import { type Rke2Node, rke2NodeOf } from "../state/rke2-nodes.js";
import { MAX_KUBELET_SKEW } from "../../versions/kubernetes.js";
import { error, type Finding, warning } from "../findings/finding.js";
import { isLost } from "./changes.js";
import type { Inventory } from "./inventory.js";
import { firstApplyFailed, isLeaveHook } from "./losses/rke2.js";

interface Template {
  readonly change: PlannedChange;
  readonly before?: Rke2Node;
  readonly after?: Rke2Node;
}

/** What a plan does to the versions of RKE2's nodes, and to whether new ones can join. */
export function rke2Steps(inventory: Inventory): Finding[] {
  const templates = inventory.ofType("aws_launch_template").map((change) => {
    return { change, before: rke2NodeOf(change.before), after: rke2NodeOf(change.after) };
  });
  return templates.flatMap(({ change, before, after }) => {
    if (before?.role !== "server" || !after || firstApplyFailed(change, inventory)) return [];
    const pools = templates.filter(
      (pool) => pool.after?.role === "agent" && pool.after.bucket === after.bucket,
    );
    if (before.settings.GENERATION !== after.settings.GENERATION) return [newGeneration(change, after)];
    return [
      ...serverStep(change, before, after),
      ...pools.flatMap((pool) => agentSkew(pool, before, after, inventory)),
      ...(isRepinned(change, inventory) ? [] : joinSettings(change, before, after)),
    ];
  });
}

/** Whether the servers that this group gives up leave etcd one at a time, before they are terminated. */
export function leavesEtcdInOrder({ before }: PlannedChange, inventory: Inventory): boolean {
  const holds = (hook: PlannedChange): boolean =>
    isLeaveHook(hook) && hook.before.autoscaling_group_name === before.name && !isLost(hook);
  return (
    inventory.ofType("aws_autoscaling_lifecycle_hook").some(holds) &&
    hasLifecycleServer(before.name, inventory)
  );
}

/** From the library's own look-up of the running servers whose scripts answer the hook and hold agents back. */
function hasLifecycleServer(group: unknown, inventory: Inventory): boolean {
  return inventory.lookups("aws_instances").some(({ attributes }) => {
    const tags = objectOf(attributes.instance_tags);
    return (
      tags["aws:autoscaling:groupName"] === group &&
      tags["rke2-lifecycle"] &&
      listOf(attributes.ids).length > 0
    );
  });
}

function newGeneration(change: PlannedChange, { settings }: Rke2Node): Finding {
  const effect =
    "RKE2's generation would change, so no new server joins the running cluster. Once its servers are gone,";
  return settings.RESTORE_SNAPSHOT
    ? warning("rke2-restore", change, `${effect} the snapshot is restored, and all later changes are lost.`)
    : error(
        "cluster-lost",
        change,
        `${effect} an empty cluster is founded. To keep the data, set restoreSnapshot.`,
      );
}

function serverStep(change: PlannedChange, before: Rke2Node, after: Rke2Node): Finding[] {
  if (!before.version || !after.version) return [];
  const [from, to] = [minorOf(before.version), minorOf(after.version)];
  const step = `New RKE2 servers would go from Kubernetes ${from} to ${to}`;
  const minors = minorsBetween(from, to);
  if (minors < 0) {
    const fix =
      "That is safe only while no server has been replaced. Otherwise restore a snapshot from before the upgrade.";
    return [error("kubernetes-downgrade", change, `${step}, a downgrade. ${fix}`)];
  }
  const fix = `Go to ${addMinors(from, 1)} first, and replace every server.`;
  return minors > 1
    ? [error("kubernetes-skips-minor", change, `${step}, but API servers may be one minor apart. ${fix}`)]
    : [];
}

function agentSkew(pool: Template, before: Rke2Node, after: Rke2Node, inventory: Inventory): Finding[] {
  const agents = pool.after?.version;
  if (!agents || !after.version || (agents === pool.before?.version && after.version === before.version))
    return [];
  const skew = (cause: string): Finding[] => {
    return [error("node-skew", pool.change, `New agents would run Kubernetes ${minorOf(agents)}, ${cause}`)];
  };
  const lag = minorsBetween(agents, after.version);
  if (lag < 0) return skew(`ahead of the servers' ${minorOf(after.version)}. Upgrade the servers first.`);
  if (lag > MAX_KUBELET_SKEW)
    return skew(`more than ${MAX_KUBELET_SKEW} minors behind the servers. Upgrade the agents first.`);
  const isAhead = before.version !== undefined && minorsBetween(agents, before.version) < 0;
  if (!isAhead || hasLifecycleServer(after.settings.SERVER_GROUP, inventory)) return [];
  return skew(
    "ahead of the running servers, whose scripts do not hold agents back. Keep the pool's rke2Version until the servers are replaced.",
  );
}

/** The user has replaced the record of the founding values, which says that the running servers have the new ones. */
function isRepinned({ name }: PlannedChange, inventory: Inventory): boolean {
  const record = name.replace(/nodepool$/, "join-settings");
  return inventory.ofType("terraform_data").some((data) => data.name === record && data.action === "replace");
}

/** The stack's own checks refuse these too, but not in the plan that first brings those checks. */
function joinSettings(change: PlannedChange, before: Rke2Node, after: Rke2Node): Finding[] {
  const valuesOf = ({ settings, config }: Rke2Node): Record<string, unknown> => ({
    "enableCcm or ccmExternal": settings.EXTERNAL_CLOUD,
    separateAgentToken: settings.AGENT_TOKEN_KEY,
    ...Object.fromEntries(
      Object.entries(RKE2_CRITICAL_KEYS).map(([key, usual]) => [key, [config[key] ?? usual].flat().join()]),
    ),
  });
  const [old, wanted] = [valuesOf(before), valuesOf(after)];
  const changed = Object.keys(wanted).filter((name) => wanted[name] !== old[name]);
  const message = `New nodes could not join the running RKE2 cluster after a change to ${changed.join(", ")}. Undo it, or raise generation and restore.`;
  return changed.length > 0 ? [error("rke2-cannot-join", change, message)] : [];
}
