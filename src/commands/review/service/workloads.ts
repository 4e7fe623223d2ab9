import { objectOf, valueAt } from "../../state/json.js";
import type { PlannedChange } from "../../state/plan.js";
import { objectsLostWithCrds, switchesCrdsOff } from "../crds.js";
import { helmValues } from "../documents.js";
import { error, type Finding, warning } from "../../findings/finding.js";
import { changedAttributes, isUpdate } from "../changes.js";
import type { Inventory } from "../inventory.js";
import { kubernetesObject } from "../objects.js";
import { chartName } from "../recognise.js";

const VALUE_ATTRIBUTES = ["values", "set", "set_sensitive"];
/** Where charts usually take the number of their controller's and their webhook's pods. */
const REPLICA_PATHS = ["", "controller.", "webhook.", "operator."].flatMap((part) => [
  `${part}replicas`,
  `${part}replicaCount`,
]);
/** A path or a URL may end in the chart's version, tag or digest. */
const VERSION_SUFFIX = /([@:]|[-_]?v?\d+\.\d+).*$/;
/** What the Helm provider recomputes whenever it updates a release. */
const RECOMPUTED = ["id", "metadata", "status", "manifest", "resources"];

/** Updates of releases and manifests that delete or stop what they run. */
export function workloadUpdates({ plan }: Inventory): Finding[] {
  return plan.changes
    .filter(isUpdate)
    .flatMap(
      (change) => (change.type === "helm_release" ? releaseUpdate(change) : objectUpdate(change)) ?? [],
    );
}

function releaseUpdate(release: PlannedChange): Finding | undefined {
  const { before, after, unknown } = release;
  const [oldChart, newChart] = [before, after].map(({ chart }) =>
    chartName({ chart })?.replace(VERSION_SUFFIX, ""),
  );
  if (oldChart && newChart && oldChart !== newChart) {
    return error(
      "release-lost",
      release,
      "The release would be upgraded to another chart, so Helm deletes all that the old one installed and the new one lacks.",
    );
  }
  if (!changedAttributes(release).some((name) => VALUE_ATTRIBUTES.includes(name))) return undefined;
  if (unknown.some((name) => VALUE_ATTRIBUTES.includes(name))) {
    const message = "Its new values are not known until apply, so it was not checked that it keeps its CRDs.";
    return objectsLostWithCrds(before) ? warning("not-checked", release, message) : undefined;
  }
  const objects = objectsLostWithCrds(before);
  if (objects && after.reuse_values !== true && switchesCrdsOff(before, after)) {
    return error(
      "crds-lost",
      release,
      `The new values take the CRDs out of the release, so Helm deletes ${objects}. First give the CRDs the annotation helm.sh/resource-policy: keep, in an apply of its own.`,
    );
  }
  const [oldValue, newValue] = [helmValues(before), helmValues(after)];
  if (!REPLICA_PATHS.some((path) => isZero(newValue(path)) && !isZero(oldValue(path)))) return undefined;
  return error(
    "controller-stopped",
    release,
    "The release would be scaled to zero, so whatever needs its pods stops working.",
  );
}

function isZero(value: unknown): boolean {
  return value === 0 || value === "0";
}

function objectUpdate(change: PlannedChange): Finding | undefined {
  const [old, next] = [change.before, change.after].map((side) => kubernetesObject(change.type, side));
  if (!old || !next || !["nodepool", "deployment", "statefulset"].includes(old.kind)) return undefined;
  const [before, after] = [old.content(), next.content()];
  const hasZeroLimit = (pool: unknown): boolean =>
    ["cpu", "memory", "nodes"].some((name) => isZero(objectOf(valueAt(pool, "spec.limits"))[name]));
  if (hasZeroLimit(after) && !hasZeroLimit(before)) {
    return error(
      "capacity-lost",
      change,
      "The NodePool's limit would be zero, so Karpenter launches no node for it, not even to replace one.",
    );
  }
  if (!isZero(valueAt(after, "spec.replicas")) || isZero(valueAt(before, "spec.replicas"))) return undefined;
  return error(
    old.kind === "nodepool" ? "capacity-lost" : "controller-stopped",
    change,
    "It would be scaled to zero, so whatever needs its pods stops working.",
  );
}

/** Changes of managed groups' labels that leave no node for a release that selects on one. */
export function strandedReleases(inventory: Inventory): Finding[] {
  const groups = inventory.ofType("aws_eks_node_group").filter(({ action }) => action !== "destroy");
  const labelsOf = (labels: unknown): string[] =>
    Object.entries(objectOf(labels)).map(([key, value]) => `${key}=${String(value)}`);
  const remaining = new Set(
    groups.flatMap((group) =>
      labelsOf(
        (group.unknown.includes("labels") || group.action === "forget" ? group.before : group.after).labels,
      ),
    ),
  );
  const dropped = (group: PlannedChange): string[] =>
    labelsOf(group.before.labels).filter((label) => !remaining.has(label));
  const relabelled = groups.filter((group) => dropped(group).length > 0);
  if (relabelled.length === 0) return [];
  const selected = new Set(
    inventory
      .ofType("helm_release")
      .flatMap(({ after }) =>
        ["nodeSelector", "controller.nodeSelector"].flatMap((path) => labelsOf(helmValues(after)(path))),
      ),
  );
  const message =
    "It would lose a label that a Helm release selects its nodes by, and no other managed group has it. That release's new pods could not be placed.";
  return relabelled
    .filter((group) => dropped(group).some((label) => selected.has(label)))
    .map((group) => error("controller-stopped", group, message));
}

export function passwordChurn(inventory: Inventory): Finding[] {
  const message =
    "Only repository_password changes, so every plan upgrades this release for nothing. " +
    "Take the password off the release and give it to the registries of an aliased helm provider, which the release names. " +
    "Do not just add ignore_changes: the stored token expires after 12 hours, and then plan and destroy fail.";
  return inventory
    .ofType("helm_release")
    .filter(
      (release) =>
        changedAttributes(release)
          .filter((name) => !RECOMPUTED.includes(name))
          .join() === "repository_password",
    )
    .map((release) => warning("repository-password-only", release, message));
}
