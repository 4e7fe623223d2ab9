import type { PlannedChange } from "../../state/plan.js";
import { error, type Finding, warning } from "../../findings/finding.js";
import { changedAttributes, fate, isLost } from "../changes.js";
import type { Inventory } from "../inventory.js";
import { consequenceOf, isBookkeeping, RKE2_TOKEN } from "./consequences.js";
import { whyHarmless } from "./harmless.js";
import { isRke2Token } from "./rke2.js";
import { duplicateOf } from "./duplicates.js";

/** The rule for a type that the review does not know. */
export const OTHER_TYPE = "resource-lost";

export interface Harmless {
  readonly address: string;
  readonly reason: string;
}

/** Every destroy and replacement, with the reason if it is harmless. */
function judged(inventory: Inventory): { change: PlannedChange; reason?: string }[] {
  return inventory.plan.changes.filter(isLost).map((change) => {
    // Terraform does not order a destroy against the creation of the same object, so the destroy may come last.
    const mayRace =
      !isBookkeeping(change) && change.before.apply_only !== true && duplicateOf(change, inventory);
    return { change, reason: mayRace ? undefined : whyHarmless(change, inventory) };
  });
}

export function harmlessLosses(inventory: Inventory): Harmless[] {
  return inventory
    .once(judged)
    .flatMap(({ change, reason }) => (reason ? { address: change.address, reason } : []));
}

/** Refuses by default: whatever is destroyed or replaced is a finding, unless it is known to be harmless. */
export function losses(inventory: Inventory): Finding[] {
  const lost = inventory.once(judged).flatMap(({ change, reason }) => {
    if (reason) return [];
    const consequence = consequenceOf(change, inventory);
    const {
      rule = OTHER_TYPE,
      what = "It",
      effect = "The review does not know what needs this type.",
    } = consequence ?? {};
    const message = `${what} would be ${fate(change)}. ${effect} ${fixFor(change, inventory)}`;
    return (consequence ? error : warning)(rule, change, message);
  });
  const overwritten = inventory.plan.changes
    .filter((change) => isRke2Token(change, inventory) && changedAttributes(change).includes("content"))
    .map((change) => {
      const { rule, what, effect } = RKE2_TOKEN;
      return error(rule, change, `${what} would be overwritten. ${effect} Undo the change that causes this.`);
    });
  return [...lost, ...overwritten];
}

function fixFor(change: PlannedChange, inventory: Inventory): string {
  if (change.isDeposed) {
    return "This is the old object of an interrupted replacement (a deposed object), and may still be the one in use. Move what needs it before you allow this.";
  }
  const duplicate = duplicateOf(change, inventory);
  if (duplicate && change.action === "destroy") {
    return `The same object is also at ${duplicate.address}, which does not save it: add a moved block from this address to that one.`;
  }
  if (change.action === "destroy") return "If only its address changed, add a moved block.";
  if (change.isTainted) return "If it works, run terraform untaint on it.";
  if (change.movedFrom) return `It was moved from ${change.movedFrom}: check that the two match.`;
  return "Undo the change that causes this.";
}

/** Nothing is deleted, but nothing manages it any more either. */
export function forgotten(inventory: Inventory): Finding[] {
  return inventory.plan.changes.flatMap((change) => {
    if ((change.action !== "forget" && change.destroysOld !== "never") || isBookkeeping(change)) return [];
    const duplicate = duplicateOf(change, inventory);
    if (duplicate?.isImported) return [];
    const clash = duplicate
      ? `The plan also creates it at ${duplicate.address}, which fails or overwrites it: import it there, or use a moved block.`
      : "Unless another stack imports it, no later apply changes or destroys it.";
    return warning("resource-forgotten", change, `Terraform would forget it and leave it running. ${clash}`);
  });
}
