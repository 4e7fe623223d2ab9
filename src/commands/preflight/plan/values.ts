import { objectOf, textsOf } from "../../state/json.js";
import type { PlannedChange } from "../../state/plan.js";

/** All that lies at a dotted path, through every item of each list on the way. */
export function allAt(value: unknown, path: string): unknown[] {
  return path
    .split(".")
    .reduce((found: unknown[], key) => found.flatMap((each) => objectOf(each)[key] ?? []), [value]);
}

export function textsAt(value: unknown, path: string): string[] {
  return [...new Set(textsOf(allAt(value, path)))];
}

/** The apply makes a new object for it. */
export function isCreated({ action }: PlannedChange): boolean {
  return action === "create" || action === "replace";
}

export function isWritten(change: PlannedChange): boolean {
  return isCreated(change) || change.action === "update";
}

/** The known strings at a path that the apply will give to AWS for the first time. */
export function newTexts(change: PlannedChange, path: string): string[] {
  if (!isWritten(change)) return [];
  const old = isCreated(change) ? [] : textsAt(change.before, path);
  return textsAt(change.after, path).filter((text) => !old.includes(text));
}

/** "a", "a and b", or "a, b and c". */
export function listed(words: Iterable<string>): string {
  return new Intl.ListFormat("en-GB").format(new Set(words));
}
