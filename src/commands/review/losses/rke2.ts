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

/** The object that holds a join token, or the password that it is made from. */
export function isRke2Token(change: PlannedChange, inventory: Inventory): boolean {
  if (change.type === "random_password") return inventory.once(stores).tokens.has(change.before.result);
  return /^aws_s3_(bucket_)?object$/.test(change.type) && isTokenIn(inventory.once(stores).buckets, change);
}
