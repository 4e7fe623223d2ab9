import { objectOf } from "../../state/json.js";
import type { PlannedChange } from "../../state/plan.js";
import type { Inventory } from "../inventory.js";

/** The buckets and join tokens of the RKE2 clusters that run now. */
function stores(inventory: Inventory): { buckets: Set<unknown>; tokens: Set<unknown> } {
  const gone = inventory.plan.drift.filter(({ type }) => type === "aws_s3_bucket");
  const buckets = new Set(
    [...inventory.ofType("aws_s3_bucket"), ...gone]
      .filter(
        ({ before }) => objectOf(before.tags).ClusterType === "rke2" || /-rke2$/.test(String(before.bucket)),
      )
      .map(({ before }) => before.bucket),
  );
  const objects = inventory.ofType("aws_s3_object", "aws_s3_bucket_object");
  const tokens = objects.filter((object) => isTokenIn(buckets, object)).map(({ before }) => before.content);
  return { buckets, tokens: new Set(tokens) };
}

function isTokenIn(buckets: ReadonlySet<unknown>, { before }: PlannedChange): boolean {
  return (before.key === "token" || before.key === "agent-token") && buckets.has(before.bucket);
}

export function isRke2Bucket({ type, before }: PlannedChange, inventory: Inventory): boolean {
  return type === "aws_s3_bucket" && inventory.once(stores).buckets.has(before.bucket);
}

/** The hook that holds a node until it is drained and has left etcd. */
export function isLeaveHook({ type, before }: PlannedChange): boolean {
  return type === "aws_autoscaling_lifecycle_hook" && before.name === "rke2-leave";
}

/**
 * Whether the servers' group of this construct failed to be created. The library writes recovery.sh before the
 * group and "applied" after it. An update from a release that had neither creates both.
 */
export function firstApplyFailed({ name }: PlannedChange, inventory: Inventory): boolean {
  const part = (type: string, role: string): PlannedChange | undefined =>
    inventory.ofType(type).find((change) => change.name === name.replace(/__nodepool$/, `__${role}`));
  return (
    part("aws_autoscaling_group", "nodepool")?.isTainted === true &&
    part("aws_s3_object", "recovery")?.before.key === "scripts/recovery.sh" &&
    part("aws_s3_object", "applied")?.action === "create"
  );
}

/** The object that holds a join token, or the password that it is made from. */
export function isRke2Token(change: PlannedChange, inventory: Inventory): boolean {
  if (change.type === "random_password") return inventory.once(stores).tokens.has(change.before.result);
  return /^aws_s3_(bucket_)?object$/.test(change.type) && isTokenIn(inventory.once(stores).buckets, change);
}
