import { isDeepStrictEqual } from "node:util";
import type { PlannedChange } from "../state/plan.js";

export interface Finding {
  /** An error fails the review. */
  readonly severity: "error" | "warning";
  /** A stable name for the kind of finding. */
  readonly rule: string;
  /** Empty for a finding about the whole plan. */
  readonly address: string;
  /** Of the plan's values it holds only versions that are not sensitive. */
  readonly message: string;
}

export function error(rule: string, at: { address: string }, message: string): Finding {
  return { severity: "error", rule, address: at.address, message };
}

export function warning(rule: string, at: { address: string }, message: string): Finding {
  return { severity: "warning", rule, address: at.address, message };
}

export function isLost(change: PlannedChange): boolean {
  return change.action === "replace" || change.action === "destroy";
}

/** "destroyed", or "replaced" with the attributes that force it. */
export function fate(change: PlannedChange): string {
  if (change.action !== "replace") return "destroyed";
  return change.replacedBy.length > 0 ? `replaced (forced by ${change.replacedBy.join(", ")})` : "replaced";
}

/** The top-level attributes that an update changes or may change. */
export function changedAttributes({ action, before, after, unknown }: PlannedChange): string[] {
  if (action !== "update") return [];
  return [...new Set([...Object.keys(before), ...Object.keys(after), ...unknown])].filter(
    (name) => unknown.includes(name) || !isDeepStrictEqual(before[name] ?? null, after[name] ?? null),
  );
}
