export type { ChartPods, PodPlacement } from "./chart-pods.js";
export type { FargateSelector, Nodes, Taint } from "./nodes.js";
export type { LabelRequirement, Toleration } from "./pods.js";
