export type { AmiType } from "./ami.js";
export {
  FargateProfile,
  type FargateProfileOptions,
  type FargateProfileProps,
  type FargateProfileResources,
} from "./fargate-profile.js";
export type {
  BlockDeviceMapping,
  EbsVolume,
  ExistingLaunchTemplate,
  InstanceOptions,
  LaunchTemplateOptions,
  MetadataOptions,
  NodeNetworkInterface,
  PrivateDnsNameOptions,
} from "./launch-template-options.js";
export type {
  EksManagedNodeGroupOptions,
  EksManagedNodeGroupProps,
  NodeGroupTaint,
  NodeGroupUpdateConfig,
  NodeRepairConfig,
  RemoteAccess,
} from "./managed-node-group-options.js";
export { EksManagedNodeGroup, type EksManagedNodeGroupResources } from "./managed-node-group.js";
export type { NodeGroupBase, NodeGroupResources } from "./node-group-base.js";
export type { NodeGroupOptions, NodeGroupRule, NodeGroupSecurityGroupOptions } from "./node-group-options.js";
export type {
  InstanceOverride,
  InstanceRefresh,
  InstanceRefreshPreferences,
  InstanceRequirements,
  LifecycleHook,
  MixedInstancesPolicy,
  SelfManagedNodeGroupOptions,
  SelfManagedNodeGroupProps,
} from "./self-managed-node-group-options.js";
export { SelfManagedNodeGroup, type SelfManagedNodeGroupResources } from "./self-managed-node-group.js";
export type { CloudinitPart, UserDataOptions } from "./user-data/options.js";
