export { Rke2AgentPool } from "./agent-pool.js";
export { Rke2Cluster, type Rke2ClusterResources } from "./cluster.js";
export type { Rke2NetworkResources } from "./control-plane.js";
export type { Rke2NodeResources } from "./node-group.js";
export { rke2NodePolicies, type Rke2NodePolicies, type Rke2NodePolicyOptions } from "./node-policies.js";
export type * from "./node-props.js";
export type * from "./props.js";
