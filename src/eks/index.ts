export type { AccessEntryOptions, AccessPolicyOptions } from "./access.js";
export type { EksAddonOptions } from "./addons.js";
export type { AuthenticationMode, FargateSelector, ICluster, IpFamily } from "./cluster-interface.js";
export type {
  ComputeConfig,
  EksClusterProps,
  LogGroupOptions,
  OutpostConfig,
  RemoteNetworkConfig,
  RemoteNetworks,
} from "./cluster-props.js";
export { EksCluster, type EksClusterResources } from "./cluster.js";
export * from "./compute/index.js";
export type { ClusterAttributes } from "./imported-cluster.js";
export type { NodeRoleOptions } from "./node-role.js";
export type { IdentityProviderOptions } from "./oidc.js";
export type {
  ClusterRuleOptions,
  ClusterSecurityGroupOptions,
  NodeRuleOptions,
  NodeSecurityGroupOptions,
} from "./security-groups.js";
export { EksCapability, type ArgoCdConfiguration, type EksCapabilityProps } from "./capability.js";
export type { HybridNodeRoleProps, TrustAnchorNotification } from "./hybrid-node-role-props.js";
export { HybridNodeRole, type HybridNodeRoleResources } from "./hybrid-node-role.js";
