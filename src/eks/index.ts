export type { AccessEntryOptions, AccessPolicyOptions } from "./access/options.js";
export { EksAccessEntry, type EksAccessEntryProps } from "./access/access-entry.js";
export type { EksAddonOptions } from "./cluster/addon-options.js";
export { EksAddon, type EksAddonProps } from "./cluster/addon.js";
export type { AuthenticationMode, ICluster, IpFamily } from "./cluster/interface.js";
export type {
  ComputeConfig,
  EksClusterProps,
  LogGroupOptions,
  OutpostConfig,
  RemoteNetworkConfig,
  IdentityProviderOptions,
  RemoteNetworks,
} from "./cluster/props.js";
export { EksCluster, type EksClusterResources } from "./cluster/cluster.js";
export * from "./compute/index.js";
export type { ClusterAttributes } from "./cluster/imported-cluster.js";
export type { NodeRoleOptions } from "./compute/node-role.js";
export type {
  ClusterRuleOptions,
  ClusterSecurityGroupOptions,
  NodeRuleOptions,
  NodeSecurityGroupOptions,
} from "./cluster/security-group-options.js";
export { EksCapability, type ArgoCdConfiguration, type EksCapabilityProps } from "./cluster/capability.js";
export type { HybridNodeRoleProps, TrustAnchorNotification } from "./access/hybrid-node-role-props.js";
export { HybridNodeRole, type HybridNodeRoleResources } from "./access/hybrid-node-role.js";
