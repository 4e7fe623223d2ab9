// What the API server refuses in any object's metadata (apimachinery's ValidateObjectMeta, with each kind's rule for
// names). The rest is for the API server, which knows the kind.
import { checkLabelKey, checkLabelValue, checkNamespace, checkObjectName } from "../aws/kubernetes-syntax.js";
import type { ICluster } from "../eks/cluster/interface.js";
import { clusterState } from "../eks/cluster/registry.js";
import { dataAt } from "../scheduling/data.js";
import { isPlainObject, isToken, known } from "../terraform/expressions/tokens.js";
import { error, propPath, warning, type Problems } from "../terraform/problem.js";
import { checkPattern } from "../terraform/props/limits.js";
import { claim } from "../terraform/synth/claims.js";
import type { Values } from "./chart-options.js";

/** Their names may hold capitals or colons. */
const FREE_NAMES =
  /^(rbac\.authorization|certificates|apiregistration|coordination|events)\.k8s\.io\/|^policy\/|\/(CSIDriver|IPAddress|Event)$/;

/** The kinds without a namespace that Kubernetes and the usual add-ons have. Most others say so by their names. */
export const CLUSTER_WIDE =
  /^(Namespace|Node|PersistentVolume|CustomResourceDefinition|APIService|CSIDriver|CSINode|FlowSchema|PriorityLevelConfiguration|NodePool|ENIConfig|ConstraintTemplate|(Validating|Mutating)(WebhookConfiguration|AdmissionPolicy(Binding)?)|(Storage|Priority|Ingress|Runtime|Gateway|Device|VolumeSnapshot|VolumeAttributes|(EC2)?Node)Class|Cluster[A-Z]\w*)$/;

const POD_LABELS = ["spec.selector.matchLabels", "spec.template.metadata.labels"];
const MORE_LABELS: readonly (readonly [kinds: RegExp, paths: readonly string[]])[] = [
  [/^apps\/|^batch\/Job$/, POD_LABELS],
  [/^batch\/CronJob$/, POD_LABELS.map((path) => `spec.jobTemplate.${path}`)],
  [/^\/Service$/, ["spec.selector"]],
];

/** "apps/Deployment", or "/Namespace" for the core API. Undefined if synth does not know it. */
export function groupKindOf({ apiVersion, kind }: Values): string | undefined {
  if (typeof apiVersion !== "string" || typeof kind !== "string") return undefined;
  return known(`${apiVersion.replace(/\/?[^/]*$/, "")}/${kind}`);
}

export function* checkManifest(manifest: Values): Problems {
  const metadata = isPlainObject(manifest.metadata) ? manifest.metadata : {};
  const required = {
    apiVersion: manifest.apiVersion,
    kind: manifest.kind,
    "metadata.name": isToken(manifest.metadata) ? manifest.metadata : metadata.name,
  };
  for (const [prop, value] of Object.entries(required)) {
    if (!isToken(value) && (typeof value !== "string" || value === ""))
      yield error(prop, "is required.", "Give a string.");
  }
  const kind = isToken(manifest.apiVersion) ? undefined : groupKindOf(manifest);
  if (kind !== undefined && typeof metadata.name === "string" && known(metadata.name))
    yield* checkName("metadata.name", metadata.name, kind);
  if (typeof metadata.namespace === "string") yield* checkNamespace("metadata.namespace", metadata.namespace);
  const [, morePaths = []] = MORE_LABELS.find(([kinds]) => kinds.test(kind ?? "")) ?? [];
  for (const path of ["metadata.annotations", "metadata.labels", ...morePaths]) {
    const map = dataAt(manifest, path);
    for (const [key, value] of Object.entries(isPlainObject(map) ? map : {})) {
      const [prop, isLabel] = [propPath(path, known(key) ?? "<token>"), path !== "metadata.annotations"];
      yield* checkLabelKey(prop, isLabel ? known(key) : known(key)?.toLowerCase());
      if (isToken(value) || (value === null && morePaths.includes(path))) continue;
      if (typeof value !== "string") yield error(prop, "is not a string.", "Put it in quotes.");
      else if (isLabel) yield* checkLabelValue(prop, value);
    }
  }
}

function checkName(prop: string, name: string, kind: string): Problems {
  if (kind === "/Namespace" || kind === "/Service") return checkNamespace(prop, name);
  if (FREE_NAMES.test(kind)) return checkPattern(prop, name, /^[^/%]+$/, "Leave out / and %.");
  return checkObjectName(prop, name, kind === "batch/CronJob" ? 52 : undefined);
}

/** Warns if another manifest, in any stack, is for the same object. `owner` names this one. */
export function* claimObject(cluster: ICluster, manifest: Values, owner: string): Problems {
  const kind = groupKindOf(manifest);
  const [name, namespace = "default"] = ["name", "namespace"].map((key) =>
    dataAt(manifest, `metadata.${key}`),
  );
  if (kind === undefined || typeof name !== "string" || typeof namespace !== "string") return;
  const place = CLUSTER_WIDE.test(String(manifest.kind)) ? name : `${namespace}/${name}`;
  const first = claim(clusterState(cluster).cluster, "object", `${kind} ${place}`, owner);
  if (first === undefined) return;
  const cause = `declares the ${String(manifest.kind)} ${known(place) ?? "of this name"}, as ${first} does. Each undoes the other's fields, and removing one deletes the object.`;
  const fix = "Merge them into one. If both are deployed, deploy the other with retain before you remove it.";
  yield warning("duplicate-object", "", cause, fix);
}
