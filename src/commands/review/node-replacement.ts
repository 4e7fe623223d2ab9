import { isDeepStrictEqual } from "node:util";
import { listOf } from "../state/json.js";
import type { PlannedChange } from "../state/plan.js";
import { karpenterChanges } from "../../versions/karpenter-changes.js";
import { isMoving, type PlannedCluster, plannedClusters } from "./clusters.js";
import { type Finding, warning } from "../findings/finding.js";
import { changedAttributes, fate } from "./changes.js";
import { parseDocument } from "./documents.js";
import type { Inventory } from "./inventory.js";
import { handsOverToSuccessor } from "./service/capacity.js";
import { manifestOf } from "./recognise.js";

const RULE = "nodes-replaced";

/** For each kind of group, the attributes whose change rolls its nodes. */
const ROLLED_BY: Readonly<Record<string, readonly string[]>> = {
  aws_eks_node_group: ["version", "release_version", "launch_template"],
  aws_autoscaling_group: ["launch_template", "mixed_instances_policy", "launch_configuration"],
};

/** Changes that replace nodes, at once or through Karpenter's drift. */
export function nodeReplacement(inventory: Inventory): Finding[] {
  const { changes } = inventory.plan;
  return [
    ...changes.flatMap((change) => groupChange(change, inventory)),
    ...changes.flatMap(objectChange),
    ...inventory.once(plannedClusters).flatMap(drift),
  ];
}

function groupChange(change: PlannedChange, inventory: Inventory): Finding[] {
  if (!Object.hasOwn(ROLLED_BY, change.type)) return [];
  if (handsOverToSuccessor(change, inventory)) {
    return [warning(RULE, change, `It would be ${fate(change)}, and its pods drained onto the new group.`)];
  }
  const causes = changedAttributes(change).filter((name) => ROLLED_BY[change.type]?.includes(name));
  // An Auto Scaling group keeps its instances unless it has an instance refresh.
  const rolls = change.type === "aws_eks_node_group" || listOf(change.after.instance_refresh).length > 0;
  if (!rolls || causes.length === 0) return [];
  return [
    warning(RULE, change, `Its nodes would be replaced in turn, for the change of ${causes.join(", ")}.`),
  ];
}

function objectChange(change: PlannedChange): Finding[] {
  const kind = manifestOf(change.type, change.before)?.kind;
  if (kind !== "NodePool" && kind !== "EC2NodeClass") return [];
  if (!changedAttributes(change).some((name) => name === "yaml_body" || name === "manifest")) return [];
  // A move to this library lays the same YAML out anew.
  const [before, after] = [change.before, change.after].map(({ yaml_body }) => parseDocument(yaml_body));
  if (before !== undefined && isDeepStrictEqual(before, after)) return [];
  return [
    warning(RULE, change, `This ${kind} changes. Karpenter replaces the nodes that no longer match it.`),
  ];
}

function drift({ controlPlane, karpenter }: PlannedCluster): Finding[] {
  if (karpenter?.from === undefined) return [];
  const findings: Finding[] = [];
  if (isMoving(controlPlane)) {
    const message =
      "Once the control plane has moved, Karpenter replaces the nodes whose AMI follows an alias.";
    findings.push(warning(RULE, controlPlane, message));
  }
  const causes = karpenterChanges(karpenter.from, karpenter.to ?? karpenter.from).flatMap(
    ({ drift }) => drift ?? [],
  );
  if (causes.length > 0) {
    const why = karpenter.isSensitive ? "" : `: ${causes.join("; ")}`;
    findings.push(warning(RULE, karpenter, `Karpenter's nodes may be replaced${why}.`));
  }
  return findings;
}
