/** Keeps away the pods that do not tolerate it. */
export interface Taint {
  readonly key: string;
  readonly value?: string;
  /** "NoSchedule", "NoExecute" or "PreferNoSchedule". */
  readonly effect: string;
}

/** Which pods a Fargate profile takes. */
export interface FargateSelector {
  /** The pods' namespace. `*` and `?` are wildcards. */
  readonly namespace: string;
  /**
   * Labels that a pod must have, all of them.
   * @default none
   */
  readonly labels?: Readonly<Record<string, string>>;
}

/** Nodes that are alike to the scheduler: a node group, a Fargate profile, a NodePool and so on. */
export interface Nodes {
  /** "other" stands for nodes that the program does not describe. */
  readonly kind: "managed" | "self-managed" | "fargate" | "node-pool" | "auto-mode" | "other";
  /** What messages call them, such as a construct's path. */
  readonly name: string;
  /** The values that each label can have. With none, no node has the label. */
  readonly labels: Readonly<Record<string, readonly string[]>>;
  /** The keys, other than those, of which synth does not know whether the nodes have them. */
  readonly unknownLabels: RegExp;
  /** Undefined if synth does not know them. */
  readonly taints?: readonly Taint[];
  /** How many there are after the first apply. Undefined if they come on demand, or synth does not know. */
  readonly count?: number;
  /** Of a Fargate profile. Undefined if synth does not know them. */
  readonly selectors?: readonly FargateSelector[];
}

export const ANY_LABEL = /^/;
export const NO_LABEL = /(?!)/;

/** The domains of the labels that the kubelet and EKS add. */
export const AUTOMATIC_LABELS = /(^|\.)(kubernetes\.io|k8s\.io|eks\.amazonaws\.com|k8s\.aws)\//;

export const OS = "kubernetes.io/os";
export const ARCHITECTURE = "kubernetes.io/arch";
export const COMPUTE_TYPE = "eks.amazonaws.com/compute-type";
export const NODE_POOL = "karpenter.sh/nodepool";

/** Labels that have one value each. */
export function fixedLabels(labels: Readonly<Record<string, string | undefined>>): Nodes["labels"] {
  const given = Object.entries(labels).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, [value]]],
  );
  return Object.fromEntries(given);
}

export function undescribedNodes(name: string): Nodes {
  return { kind: "other", name, labels: {}, unknownLabels: ANY_LABEL };
}

export function fargateNodes(name: string, selectors: Nodes["selectors"]): Nodes {
  const labels = fixedLabels({ [OS]: "linux", [ARCHITECTURE]: "amd64", [COMPUTE_TYPE]: "fargate" });
  return { kind: "fargate", name, labels, unknownLabels: AUTOMATIC_LABELS, taints: [], selectors };
}

/** One of the pools that EKS Auto Mode has built in. */
export function autoModeNodes(pool: string): Nodes {
  const isSystem = pool === "system";
  return {
    kind: "auto-mode",
    name: `Auto Mode's pool ${pool}`,
    labels: {
      ...fixedLabels({ [OS]: "linux", [COMPUTE_TYPE]: "auto", [NODE_POOL]: pool }),
      "karpenter.sh/capacity-type": ["on-demand"],
      [ARCHITECTURE]: isSystem ? ["amd64", "arm64"] : ["amd64"],
    },
    unknownLabels: AUTOMATIC_LABELS,
    taints: isSystem ? [{ key: "CriticalAddonsOnly", effect: "NoSchedule" }] : [],
  };
}

/** How many nodes these are at most. */
export function countOf(all: readonly Nodes[]): number {
  return all.reduce((sum, { count = Infinity }) => sum + count, 0);
}
