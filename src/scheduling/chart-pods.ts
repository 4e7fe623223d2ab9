import { dataAt, isData, nestedAt, stringMap, textOf, type Data } from "./data.js";
import { ANY_LABEL } from "./nodes.js";
import {
  NODE_AFFINITY,
  POD_ANTI_AFFINITY,
  readAffinity,
  readTolerations,
  spreadsOverNodes,
  type LabelRequirement,
  type Pod,
  type Toleration,
} from "./pods.js";

/** One workload of a chart, as the chart's default values have it, and where the values change it. */
export interface ChartPods {
  /** What messages call these pods. */
  readonly name: string;
  /**
   * The dotted path of the value that holds their `tolerations`, `nodeSelector`, `affinity` and `podLabels`.
   * @default the top of the values
   */
  readonly valuesPath?: string;
  /**
   * The dotted path of the `tolerations` and `nodeSelector` that several workloads share, and that count where
   * theirs are empty. "" is the top of the values.
   * @default none
   */
  readonly sharedValuesPath?: string;
  /** Whether the chart has a `nodeSelector` for them. @default true */
  readonly takesNodeSelector?: boolean;
  /** The dotted path of a value that leaves them out when it is false. @default none */
  readonly enabledValue?: string;
  /** Whether one runs on each node that fits. @default false */
  readonly isDaemonSet?: boolean;
  /** How many there are. @default 1 @minimum 0 */
  readonly replicas?: number;
  /** The value below `valuesPath` that changes that. @default "replicaCount" */
  readonly replicasValue?: string;
  /** Their labels, beside those that Helm charts usually add. @default unknown */
  readonly labels?: Readonly<Record<string, string>>;
  /** The labels that their nodes must have. @default none */
  readonly nodeSelector?: Readonly<Record<string, string>>;
  /** Their required node affinity, all of which has to hold. @default none */
  readonly nodeAffinity?: readonly LabelRequirement[];
  /** Their tolerations. @default none */
  readonly tolerations?: readonly Toleration[];
  /** Whether no two of them may share a node. @default false */
  readonly onePerNode?: boolean;
  /** Whether they use their node's network. @default false */
  readonly hostNetwork?: boolean;
  /** The value below `valuesPath` that changes that. @default "hostNetwork" */
  readonly hostNetworkValue?: string;
  /** Whether they are privileged, which Fargate refuses. @default false */
  readonly privileged?: boolean;
  /** The value below `valuesPath` that changes that. @default none */
  readonly privilegedValue?: string;
  /** The port on which the API server calls them, for a webhook or an API of their own. @default none */
  readonly port?: number;
  /** The value below `valuesPath` that changes that. @default none */
  readonly portValue?: string;
  /** Whether they call the kubelet of every node. @default false */
  readonly callsKubelets?: boolean;
}

/** Where an add-on's pods may run. */
export interface PodPlacement {
  /** Taints that all its pods tolerate, beside those that the chart's defaults do. @default none */
  readonly tolerations?: readonly Toleration[];
  /** Labels that the nodes of all its pods must have. @default none */
  readonly nodeSelector?: Readonly<Record<string, string>>;
}

/** All that can be assumed of a chart that nothing describes. */
export const UNDESCRIBED_PODS: readonly ChartPods[] = [{ name: "its pods" }];

const HELM_LABELS = /^(helm\.sh|app\.kubernetes\.io|eks\.amazonaws\.com)\//;

/** The pods of an installed chart, after its values. */
export function podsOfChart(
  all: readonly ChartPods[],
  namespace: string | undefined,
  values: unknown,
): Pod[] {
  const enabled = all.filter(({ enabledValue }) => !enabledValue || dataAt(values, enabledValue) !== false);
  return enabled.map((pods) => podOf(pods, namespace, valuesOf(pods, values)));
}

function valuesOf({ valuesPath = "", sharedValuesPath }: ChartPods, values: unknown): unknown {
  const own = dataAt(values, valuesPath);
  if (sharedValuesPath === undefined || !(own === undefined || isData(own))) return own;
  const shared = ["tolerations", "nodeSelector"].map((key) => {
    const value = own?.[key] ?? {};
    const isEmpty = (Array.isArray(value) || isData(value)) && Object.keys(value).length === 0;
    return [key, isEmpty ? dataAt(dataAt(values, sharedValuesPath), key) : value];
  });
  return { ...own, ...Object.fromEntries(shared) };
}

function podOf(defaults: ChartPods, namespace: string | undefined, values: unknown): Pod {
  const {
    replicasValue = "replicaCount",
    hostNetworkValue = "hostNetwork",
    nodeAffinity,
    portValue,
  } = defaults;
  const valueOf = (path: string | undefined): unknown =>
    path === undefined ? undefined : dataAt(values, path);
  const ownLabels = stringMap(dataAt(values, "podLabels"));
  const labels = { ...defaults.labels, ...ownLabels };
  const replicas = dataAt(values, replicasValue) ?? defaults.replicas ?? 1;
  const [selector, affinity, tolerations] = ["nodeSelector", "affinity", "tolerations"].map((key) =>
    dataAt(values, key),
  );
  // Helm merges a map into the chart's default, and a null removes that.
  const keeps = (path: string): boolean => !removes(affinity, path) && dataAt(affinity, path) === undefined;
  return {
    name: defaults.name,
    isDaemonSet: defaults.isDaemonSet,
    namespace,
    labels,
    unknownLabels: defaults.labels && ownLabels ? HELM_LABELS : ANY_LABEL,
    replicas: typeof replicas === "number" ? replicas : undefined,
    nodeSelector: stringMap(
      isData(selector) || selector === undefined ? { ...defaults.nodeSelector, ...selector } : selector,
    ),
    affinity: keeps(NODE_AFFINITY) ? (nodeAffinity ? [nodeAffinity] : []) : readAffinity(affinity),
    tolerations: tolerations === undefined ? (defaults.tolerations ?? []) : readTolerations(tolerations),
    onePerNode: keeps(POD_ANTI_AFFINITY) ? defaults.onePerNode : spreadsOverNodes(affinity, labels),
    hostNetwork: (dataAt(values, hostNetworkValue) ?? defaults.hostNetwork) === true,
    privileged: (valueOf(defaults.privilegedValue) ?? defaults.privileged) === true,
    port: Number(textOf(valueOf(portValue) ?? defaults.port)) || undefined,
    portValue: portValue && [defaults.valuesPath, portValue].filter(Boolean).join("."),
    callsKubelets: defaults.callsKubelets,
  };
}

function removes(value: unknown, path: string): boolean {
  const keys = path.split(".");
  return keys.some((_, depth) => dataAt(value, keys.slice(0, depth).join(".")) === null);
}

/** The values that give all pods of a chart these tolerations and this node selector, one layer for each. */
export function placementValues(
  all: readonly ChartPods[],
  { tolerations, nodeSelector }: PodPlacement,
): Data[] {
  if (!tolerations && !nodeSelector) return [];
  const keyOf = (toleration: Toleration): string => JSON.stringify(Object.entries(toleration).sort());
  return all.map(
    ({ valuesPath = "", sharedValuesPath, takesNodeSelector = true, tolerations: defaults = [] }) => {
      // A list replaces the chart's, so its own tolerations have to be written again.
      const kept = defaults.filter((each) => !tolerations?.map(keyOf).includes(keyOf(each)));
      const values: Data = {
        nodeSelector: takesNodeSelector ? nodeSelector : undefined,
        tolerations: tolerations && [...tolerations, ...kept],
      };
      return nestedAt(sharedValuesPath ?? valuesPath, values);
    },
  );
}
