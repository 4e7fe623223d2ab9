/** Versions are read as people type them: `v0.34.1`, `0.37`, `1.30.2`, `v1.29.3-eks-ae9a62a`. */
export interface VersionChange {
  /** The version that runs now. */
  readonly from: string;
  /**
   * The version to reach. For Karpenter, a minor stands for its newest patch.
   * @default - Kubernetes stays as it is; for Karpenter one is picked, a long-term release if possible
   */
  readonly to?: string;
}

export interface UpgradeRequest {
  /**
   * The control plane's versions.
   * @default - only Karpenter is upgraded, and its fit with Kubernetes is not checked
   */
  readonly kubernetes?: VersionChange;
  /**
   * Karpenter's versions.
   * @default - the cluster has no Karpenter
   */
  readonly karpenter?: VersionChange;
  /**
   * The Kubernetes version of the oldest node group.
   * @default - the control plane's
   */
  readonly nodesVersion?: string;
  /**
   * The node groups and node classes that run Amazon Linux 2, to be named in the steps.
   * @default - not known, so the steps say what to look for
   */
  readonly al2Nodes?: readonly string[];
  /**
   * The day against which support dates are judged, as `YYYY-MM-DD`.
   * @default - today
   */
  readonly today?: string;
}

export interface UpgradeStep {
  /** `nodes` are the node groups and Fargate pods, where Karpenter's controller runs. */
  readonly component: "karpenter" | "control-plane" | "nodes" | "addons" | "karpenter-nodes";
  readonly from: string;
  readonly to: string;
  /** Each starts with `Why:`, `Change:`, `Effect:`, `By hand:`, `Check:` or `Way back:`. */
  readonly notes: readonly string[];
}

export interface UpgradePlan {
  /** In order. Finish and check each before the next. */
  readonly steps: readonly UpgradeStep[];
  /** What to know about the start and the target, such as the end of their support. */
  readonly warnings: readonly string[];
}

/** The versions are well formed, but no safe steps lead from the start to the target. */
export class UpgradeError extends Error {
  override readonly name = "UpgradeError";
}
