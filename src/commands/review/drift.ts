import type { PlannedChange } from "../state/plan.js";
import { error, type Finding, warning } from "../findings/finding.js";
import type { Inventory } from "./inventory.js";
import { consequenceOf, isBookkeeping } from "./losses/consequences.js";

/** What these rules guard cannot be brought back by creating it again. */
const NOT_RESTORED = ["cluster-lost", "key-lost", "data-lost", "rke2-bucket-lost"];

/** What the state had, and the refresh did not find. */
export function vanishedResources({ plan }: Inventory): PlannedChange[] {
  return plan.drift.filter(({ action, isDeposed }) => action === "destroy" && !isDeposed);
}

/** A plan shows what has vanished as a plain creation, or not at all. */
export function drift(inventory: Inventory): Finding[] {
  const created = new Set(
    inventory.plan.changes.filter(({ action }) => action === "create").map(({ address }) => address),
  );
  return vanishedResources(inventory).flatMap((gone) => {
    if (isBookkeeping(gone)) return [];
    const isRecreated = created.has(gone.address);
    if (gone.type === "helm_release") {
      // terraform-provider-helm#1669
      const cause =
        "The Helm provider could not read this release, and would drop it from the state. It does that for a failed release and an unreachable cluster too, so the release may still be there.";
      const effect = isRecreated
        ? "The apply would install over it, or fail."
        : "Nothing would uninstall it.";
      const fix = "See with helm list --all --all-namespaces, and plan again once the release can be read.";
      return (isRecreated ? error : warning)("release-dropped", gone, `${cause} ${effect} ${fix}`);
    }
    const { rule = "", what = "It" } = consequenceOf(gone, inventory) ?? {};
    const cause = `${what} was deleted outside Terraform, or the plan ran against another account or region.`;
    if (!isRecreated) return warning("resource-vanished", gone, cause);
    return NOT_RESTORED.includes(rule)
      ? error(
          "resource-vanished",
          gone,
          `${cause} The apply would create a new one, with nothing of what the old one held. Restore and import it if you can.`,
        )
      : warning("resource-vanished", gone, `${cause} The apply would create it again.`);
  });
}
