import { kubernetesObject } from "../../review/objects.js";
import { type JsonObject, objectOf } from "../../state/json.js";
import type { PlannedChange } from "../../state/plan.js";
import type { Target } from "../target.js";
import { isWritten } from "./values.js";

/** Whether a Helm release or a manifest goes to a cluster of this region, as far as the plan shows. */
export function isForTarget(change: PlannedChange, target: Target): boolean {
  const name = target.inventory.clusterOf(change);
  const all = target.inventory.ofType("aws_eks_cluster");
  if (all.length === 0) {
    const regions = target.inventory
      .lookups("aws_eks_cluster")
      .map(({ attributes }) => String(attributes.arn).split(":")[3]);
    const first = target.inventory.plan.changes.find(({ type }) => type.startsWith("aws_"));
    return regions.length > 0
      ? regions.includes(target.aws.region)
      : !first || target.changes.includes(first);
  }
  const named = all.filter(({ after }) => after.name === name);
  return (named.length > 0 ? named : all).every((cluster) => target.changes.includes(cluster));
}

/** The objects of a kind that the plan writes, and whose content it shows. */
export function karpenterObjects(
  target: Target,
  kind: "EC2NodeClass" | "NodePool",
): { change: PlannedChange; spec: JsonObject }[] {
  return target.inventory
    .ofType("kubectl_manifest", "kubernetes_manifest")
    .filter(isWritten)
    .flatMap((change) => {
      const object = kubernetesObject(change.type, change.after);
      if (object?.kind !== kind.toLowerCase() || !isForTarget(change, target)) return [];
      const { spec } = object.content();
      return spec === undefined ? [] : { change, spec: objectOf(spec) };
    });
}
