import { textOf } from "../state/json.js";
import type { Plan, PlannedChange } from "../state/plan.js";
import {
  chartName,
  chartVersion,
  clustersByDependency,
  manifestOf,
  servedCluster,
  versionIn,
} from "./recognise.js";

/** A version before and after an apply. */
export interface Move {
  readonly address: string;
  /** Absent for something new. */
  readonly from?: string;
  /** Absent for something that goes, or whose version is not known at plan. */
  readonly to?: string;
  /** The apply will settle the version. */
  readonly isUnknown: boolean;
  readonly isSensitive: boolean;
}

/** The parts of one cluster that a plan shows. */
export interface PlannedCluster {
  readonly controlPlane?: Move;
  readonly karpenter?: Move;
  readonly karpenterCrds?: Move;
  readonly nodeGroups: readonly PlannedChange[];
  readonly manifests: readonly PlannedChange[];
}

export function isMoving(move: Move | undefined): move is Move & { to: string } {
  return move?.to !== undefined && move.to !== move.from;
}

/** Groups a plan by cluster. With several, a part belongs to the one that it names or depends on. */
export function plannedClusters(plan: Plan): PlannedCluster[] {
  const parts = [...plan.changes, ...untouched(plan)].filter((change) => change.action !== "forget");
  const names = [...new Set(parts.map(clusterNameOf).filter((name) => name !== undefined))];
  const owners = clustersByDependency(plan.prior);
  const partsOf = (name: string): PlannedChange[] =>
    parts.filter((change) => (clusterNameOf(change) ?? owners.get(change.address)) === name);
  const groups = names.length > 1 ? names.map(partsOf) : [parts];
  return groups.map((group) => ({
    controlPlane: moveOf(group.filter((change) => change.type === "aws_eks_cluster")),
    karpenter: moveOf(group.filter((change) => chartOf(change) === "karpenter")),
    karpenterCrds: moveOf(group.filter((change) => chartOf(change) === "karpenter-crd")),
    nodeGroups: group.filter((change) => change.type === "aws_eks_node_group"),
    manifests: group.filter((change) => manifestOf(change.type, change.after)),
  }));
}

/** What `-target` left out of the changes, and clusters that the stack only looks up. */
function untouched(plan: Plan): PlannedChange[] {
  const listed = new Set(plan.changes.map((change) => change.address));
  return plan.prior
    .filter(
      ({ address, mode, type }) => !listed.has(address) && (mode === "managed" || type === "aws_eks_cluster"),
    )
    .sort((a, b) => Number(a.mode === "data") - Number(b.mode === "data"))
    .map(({ attributes, ...resource }) => ({
      ...resource,
      action: "keep",
      before: attributes,
      after: attributes,
      unknown: [],
      replacedBy: [],
    }));
}

function chartOf({ type, before, after }: PlannedChange): string | undefined {
  return type === "helm_release" ? (chartName(after) ?? chartName(before)) : undefined;
}

function clusterNameOf(change: PlannedChange): string | undefined {
  const { type, before, after } = change;
  if (type === "aws_eks_cluster") return textOf(before.name) ?? textOf(after.name);
  if (type === "aws_eks_node_group") return textOf(before.cluster_name) ?? textOf(after.cluster_name);
  return chartOf(change) === "karpenter" ? (servedCluster(before) ?? servedCluster(after)) : undefined;
}

/** One thing may be two changes: destroyed at its old address and created at a new one. */
export function moveOf(changes: readonly PlannedChange[]): Move | undefined {
  const next = changes.find((change) => change.action !== "destroy");
  const old = changes.find((change) => change.action !== "create");
  const address = (next ?? old)?.address;
  if (address === undefined) return undefined;
  const isUnknown = next?.unknown.includes("version") ?? false;
  return {
    address,
    from: old && chartVersion(old.before),
    to: next?.action === "keep" ? chartVersion(next.after) : versionIn(next?.after.version),
    isUnknown,
    isSensitive: changes.some((change) => change.sensitive.includes("version")),
  };
}
