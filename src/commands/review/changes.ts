import { isDeepStrictEqual } from "node:util";
import { type JsonObject, valueAt } from "../state/json.js";
import type { PlannedChange } from "../state/plan.js";
import { holdsTrue } from "../state/state.js";

/** The apply would delete the object that exists now. */
export function isLost({ action, destroysOld }: PlannedChange): boolean {
  return action === "destroy" || (action === "replace" && destroysOld !== "never");
}

/** Which attributes to look at: those of today, or those after the apply. */
export type Side = "before" | "after";

/** Undefined if the object does not exist then. One that Terraform forgets stays as it is. */
export function attributesOn(side: Side, { action, before, after }: PlannedChange): JsonObject | undefined {
  if (side === "before") return action === "create" ? undefined : before;
  return action === "destroy" ? undefined : action === "forget" ? before : after;
}

/** Whether only the apply will settle the value at a dotted path, or a part of it. */
export function isUnknown({ unknownMask }: PlannedChange, path: string): boolean {
  const [first = ""] = path.split(".");
  return unknownMask?.[first] === true || holdsTrue(valueAt(unknownMask, path));
}

/** "destroyed", or "replaced" with the attributes that force it. */
export function fate(change: PlannedChange): string {
  if (change.action !== "replace") return "destroyed";
  if (change.isTainted) return "replaced, because it is tainted";
  return change.replacedBy.length > 0 ? `replaced (forced by ${change.replacedBy.join(", ")})` : "replaced";
}

/** The top-level attributes that an update changes or may change. */
export function changedAttributes({ action, before, after, unknown }: PlannedChange): string[] {
  if (action !== "update") return [];
  return [...new Set([...Object.keys(before), ...Object.keys(after), ...unknown])].filter(
    (name) => unknown.includes(name) || !isDeepStrictEqual(before[name] ?? null, after[name] ?? null),
  );
}

export function isUpdate({ action }: PlannedChange): boolean {
  return action === "update";
}
