import { textOf } from "../state/json.js";
import type { PlannedChange } from "../state/plan.js";
import { vanishedResources } from "./drift.js";
import { isLost } from "./changes.js";
import { asUnchanged, groupedBy, type Inventory, namedCluster } from "./inventory.js";
import { chartName, chartVersion, type KarpenterRecord, karpenterRecords, versionIn } from "./recognise.js";

const MANIFEST_TYPES = ["kubectl_manifest", "kubernetes_manifest"];

/** A version before and after an apply. */
interface Move {
  readonly address: string;
  /** Absent for something new. */
  readonly from?: string;
  /** Absent for something that goes, or whose version is not known at plan. */
  readonly to?: string;
  /** The apply will settle the version. */
  readonly isUnknown: boolean;
  /** The version is a range, a tag or other text that is no version. */
  readonly isInexact?: boolean;
  readonly isSensitive: boolean;
}

/** The parts of one cluster that a plan shows. */
export interface PlannedCluster {
  readonly controlPlane?: Move;
  /** The plan destroys or replaces the cluster. */
  readonly isLost: boolean;
  readonly karpenter?: Move;
  /** Karpenter runs in it, and this stack does not manage its release. */
  readonly hasKarpenterElsewhere: boolean;
  readonly karpenterCrds?: Move;
  readonly nodeGroups: readonly PlannedChange[];
  readonly manifests: readonly PlannedChange[];
}

export function isMoving(move: Move | undefined): move is Move & { to: string } {
  return move?.to !== undefined && move.to !== move.from;
}

/** Groups the inventory by cluster. With several, a part belongs to the one that it names or depends on. */
export function plannedClusters(inventory: Inventory): PlannedCluster[] {
  const types = ["aws_eks_cluster", "aws_eks_node_group", "helm_release", ...MANIFEST_TYPES];
  const parts = [
    ...inventory.ofType(...types).filter((change) => change.action !== "forget"),
    ...inventory.lookups("aws_eks_cluster").map(asUnchanged),
  ];
  const hasSeveral = new Set(parts.flatMap((part) => namedCluster(part) ?? [])).size > 1;
  const groups = groupedBy(parts, (part) => (hasSeveral ? inventory.clusterOf(part) : "all"));
  groups.delete(undefined);
  const records = inventory.lookups("aws_ssm_parameters_by_path").flatMap(karpenterRecords);
  const recordOf = new Map(records.map((record) => [record.cluster, record]));
  const vanished = new Map(vanishedResources(inventory).map((gone) => [gone.address, gone]));

  return [...groups.values()].map((group) => {
    const controlPlanes = group.filter((change) => change.type === "aws_eks_cluster");
    const releases = (chart: string): PlannedChange[] => group.filter((change) => chartOf(change) === chart);
    // A release that the provider could not read is planned as a new one, and is most likely still there.
    const moveOfReleases = (chart: string): Move | undefined =>
      moveOf(releases(chart).flatMap((release) => [release, vanished.get(release.address) ?? []].flat()));
    const controlPlane = moveOf(controlPlanes);
    const isNew = controlPlane !== undefined && controlPlane.from === undefined;
    const record = isNew ? undefined : recordOf.get(group.map(namedCluster).find(Boolean) ?? "");
    const karpenter = withRecord(moveOfReleases("karpenter"), record);
    return {
      controlPlane,
      isLost: controlPlanes.some(isLost),
      karpenter,
      hasKarpenterElsewhere:
        karpenter !== undefined &&
        releases("karpenter").every((release) => inventory.isInOtherStack(release)),
      karpenterCrds: moveOfReleases("karpenter-crd"),
      nodeGroups: group.filter((change) => change.type === "aws_eks_node_group"),
      manifests: group.filter(
        (change) => MANIFEST_TYPES.includes(change.type) && change.action !== "destroy",
      ),
    };
  });
}

/** The guard's record stands in for a release that is in another stack, or that the state has lost. */
function withRecord(release: Move | undefined, record: KarpenterRecord | undefined): Move | undefined {
  if (!record) return release;
  const { address, version } = record;
  if (release) return { ...release, from: release.from ?? version };
  return { address, from: version, to: version, isUnknown: false, isSensitive: false };
}

function chartOf({ type, before, after }: PlannedChange): string | undefined {
  return type === "helm_release" ? (chartName(after) ?? chartName(before)) : undefined;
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
    isInexact: textOf(next?.after.version) !== undefined && versionIn(next?.after.version) === undefined,
    isSensitive: changes.some((change) => change.sensitive.includes("version")),
  };
}
