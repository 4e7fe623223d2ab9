// What a cluster's map props and `addX` methods call.
import type { Construct } from "constructs";
import { keyedChild } from "../../terraform/site.js";
import type { ICluster } from "../cluster/interface.js";
import { FargateProfile, type FargateProfileOptions } from "./fargate-profile.js";
import { withKey } from "./identity.js";
import type { EksManagedNodeGroupOptions } from "./managed-node-group-options.js";
import { EksManagedNodeGroup } from "./managed-node-group.js";
import type { SelfManagedNodeGroupOptions } from "./self-managed-node-group-options.js";
import { SelfManagedNodeGroup } from "./self-managed-node-group.js";

type Owner = ICluster & Construct;

export function addManagedNodeGroup(
  owner: Owner,
  key: string,
  options: EksManagedNodeGroupOptions,
  mapProp?: string,
): EksManagedNodeGroup {
  const props = withKey(key, { ...options, cluster: owner });
  return new EksManagedNodeGroup(...keyedChild(owner, "node-group", key, mapProp), props);
}

export function addSelfManagedNodeGroup(
  owner: Owner,
  key: string,
  options: SelfManagedNodeGroupOptions,
  mapProp?: string,
): SelfManagedNodeGroup {
  const props = withKey(key, { ...options, cluster: owner });
  return new SelfManagedNodeGroup(...keyedChild(owner, "self-managed-node-group", key, mapProp), props);
}

export function addFargateProfile(
  owner: Owner,
  key: string,
  options: FargateProfileOptions,
  mapProp?: string,
): FargateProfile {
  const props = withKey(key, { ...options, cluster: owner });
  return new FargateProfile(...keyedChild(owner, "fargate-profile", key, mapProp), props);
}
