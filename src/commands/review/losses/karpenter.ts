import { plannedClusters } from "../clusters.js";
import { error, type Finding } from "../../findings/finding.js";
import type { Inventory } from "../inventory.js";

/** It has a rule and an address of its own, so that to allow the cluster's loss does not allow this. */
export function karpenterLeftBehind(inventory: Inventory): Finding[] {
  const message =
    "The cluster would go while Karpenter is still installed in it from elsewhere. Its instances would keep running with nothing to end them, " +
    "and the stack that installed it could no longer be planned or destroyed. Destroy that stack first.";
  return inventory
    .once(plannedClusters)
    .flatMap(({ isLost, hasKarpenterElsewhere, karpenter }) =>
      isLost && hasKarpenterElsewhere && karpenter
        ? error("karpenter-still-installed", karpenter, message)
        : [],
    );
}
