import { dataAt, isData, listOf, stringMap, textOf } from "./data.js";
import { ANY_LABEL, NO_LABEL } from "./nodes.js";

/** Lets a pod onto nodes with a taint, as in a pod's spec. */
export interface Toleration {
  /** The taint's key. @default any, with the operator "Exists" */
  readonly key?: string;
  /** Whether the taint's value has to be `value`, or can be any. @default "Equal" */
  readonly operator?: "Equal" | "Exists";
  /** The taint's value. @default none */
  readonly value?: string;
  /** The taint's effect. @default any */
  readonly effect?: "NoSchedule" | "PreferNoSchedule" | "NoExecute";
  /** How long the pod stays on a node that gets a NoExecute taint. @default for ever */
  readonly tolerationSeconds?: number;
}

/** What a node's label has to be, as in a node affinity. */
export interface LabelRequirement {
  /** The label. */
  readonly key: string;
  /** "In", "NotIn", "Exists", "DoesNotExist", "Gt" or "Lt". */
  readonly operator: string;
  /** What the operator compares with. @default none */
  readonly values?: readonly string[];
}

/** Pods that are alike to the scheduler. A field is undefined where synth does not know it. */
export interface Pod {
  readonly name: string;
  readonly isDaemonSet?: boolean;
  readonly namespace?: string;
  readonly labels: Readonly<Record<string, string>>;
  /** The keys, other than those, of which synth does not know whether the pods have them. */
  readonly unknownLabels: RegExp;
  readonly replicas?: number;
  readonly nodeSelector?: Readonly<Record<string, string>>;
  /** The terms of the required node affinity. A node has to meet one of them, if there are any. */
  readonly affinity?: readonly (readonly LabelRequirement[])[];
  readonly tolerations?: readonly Toleration[];
  /** Whether no two of them may share a node. */
  readonly onePerNode?: boolean;
  readonly hostNetwork?: boolean;
  readonly privileged?: boolean;
  /** The port on which the API server calls them, and the dotted path of the value that sets it. */
  readonly port?: number;
  readonly portValue?: string;
  readonly callsKubelets?: boolean;
}

const POD_TEMPLATES: ReadonlyMap<unknown, string> = new Map([
  ["Pod", ""],
  ["CronJob", "spec.jobTemplate.spec.template"],
  ...["Deployment", "DaemonSet", "StatefulSet", "ReplicaSet", "Job"].map(
    (kind) => [kind, "spec.template"] as const,
  ),
]);

/** The template of the pods that an object runs, if it is of a kind that runs any. */
export function podTemplateOf(manifest: unknown): unknown {
  const path = POD_TEMPLATES.get(dataAt(manifest, "kind"));
  return path === undefined ? undefined : (dataAt(manifest, path) ?? {});
}

/** The pods of a Deployment, a Job or the like. */
export function podOfManifest(manifest: unknown): Pod | undefined {
  const template = podTemplateOf(manifest);
  if (template === undefined) return undefined;
  const spec = dataAt(template, "spec");
  const labels = stringMap(dataAt(template, "metadata.labels"));
  const replicas = dataAt(manifest, "spec.replicas") ?? 1;
  const containers = listOf(dataAt(spec, "containers"), (item) => item) ?? [];
  return {
    name: textOf(dataAt(manifest, "metadata.name")) ?? "its pods",
    isDaemonSet: dataAt(manifest, "kind") === "DaemonSet",
    namespace: textOf(dataAt(manifest, "metadata.namespace") ?? "default"),
    labels: labels ?? {},
    unknownLabels: labels ? NO_LABEL : ANY_LABEL,
    replicas: typeof replicas === "number" ? replicas : undefined,
    nodeSelector: stringMap(dataAt(spec, "nodeSelector")),
    affinity: readAffinity(dataAt(spec, "affinity")),
    tolerations: readTolerations(dataAt(spec, "tolerations")),
    onePerNode: spreadsOverNodes(dataAt(spec, "affinity"), labels ?? {}),
    hostNetwork: dataAt(spec, "hostNetwork") === true,
    privileged: containers.some((container) => dataAt(container, "securityContext.privileged") === true),
  };
}

export function readTolerations(value: unknown): Toleration[] | undefined {
  return listOf(value, (item) => (isData(item) ? (stringMap(item) as Toleration | undefined) : undefined));
}

export const NODE_AFFINITY = "nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms";
export const POD_ANTI_AFFINITY = "podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution";

/** The terms of the required node affinity in a pod's `affinity`. */
export function readAffinity(affinity: unknown): Pod["affinity"] {
  return listOf(dataAt(affinity, NODE_AFFINITY), (term) =>
    dataAt(term, "matchFields") ? undefined : listOf(dataAt(term, "matchExpressions"), readRequirement),
  );
}

export function readRequirement(item: unknown): LabelRequirement | undefined {
  const [key, operator] = [textOf(dataAt(item, "key")), textOf(dataAt(item, "operator"))];
  const values = listOf(dataAt(item, "values"), textOf);
  return key === undefined || operator === undefined || !values ? undefined : { key, operator, values };
}

/** True if a pod's `affinity` certainly keeps pods with these labels off each other's nodes. */
export function spreadsOverNodes(affinity: unknown, labels: Pod["labels"]): boolean {
  return (listOf(dataAt(affinity, POD_ANTI_AFFINITY), (term) => term) ?? []).some((term) => {
    const wanted = Object.entries(stringMap(dataAt(term, "labelSelector.matchLabels")) ?? {});
    const isOwn = wanted.length > 0 && wanted.every(([key, value]) => labels[key] === value);
    return isOwn && dataAt(term, "topologyKey") === "kubernetes.io/hostname";
  });
}
