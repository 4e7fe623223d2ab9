// The fields of the EKS API that the sandbox reads. It stores all others as they are given.

export interface EksObject {
  [field: string]: unknown;
  tags?: Record<string, string>;
}

export interface ClusterRequest extends EksObject {
  name: string;
  version?: string;
  resourcesVpcConfig: { subnetIds: string[] };
  kubernetesNetworkConfig?: { ipFamily?: string };
  accessConfig?: { authenticationMode?: string; bootstrapClusterCreatorAdminPermissions?: boolean };
  bootstrapSelfManagedAddons?: boolean;
  computeConfig?: { enabled?: boolean; nodePools?: string[] };
}

export interface ClusterDescription extends ClusterRequest {
  arn: string;
  version: string;
  resourcesVpcConfig: EksObject & { subnetIds: string[]; clusterSecurityGroupId: string };
  accessConfig: { authenticationMode: string };
}

export interface EksTaint {
  key: string;
  value?: string;
  effect: "NO_SCHEDULE" | "NO_EXECUTE" | "PREFER_NO_SCHEDULE";
}

interface ScalingConfig {
  minSize?: number;
  desiredSize?: number;
  maxSize?: number;
}

export interface NodeGroup extends EksObject {
  nodegroupName: string;
  version?: string;
  amiType?: string;
  capacityType?: string;
  instanceTypes?: string[];
  subnets?: string[];
  scalingConfig?: ScalingConfig;
  labels?: Record<string, string>;
  taints?: EksTaint[];
  launchTemplate?: { id?: string; name?: string; version?: string };
}

export interface NodeGroupChange extends EksObject {
  version?: string;
  scalingConfig?: ScalingConfig;
  labels?: { addOrUpdateLabels?: Record<string, string>; removeLabels?: string[] };
  taints?: { addOrUpdateTaints?: EksTaint[]; removeTaints?: EksTaint[] };
}

interface FargateProfile extends EksObject {
  fargateProfileName: string;
  subnets?: string[];
  selectors?: { namespace: string; labels?: Record<string, string> }[];
}

export interface Addon extends EksObject {
  addonName: string;
  configurationValues?: string;
  /** Their ARNs. */
  podIdentityAssociations?: string[];
}

export interface AddonChange extends EksObject {
  podIdentityAssociations?: object[];
}

export interface AssociatedPolicy extends EksObject {
  policyArn: string;
  accessScope: { type: "cluster" | "namespace"; namespaces?: string[] };
}

export interface AccessEntry extends EksObject {
  principalArn: string;
  type: string;
  username: string;
  kubernetesGroups?: string[];
  /** By ARN. */
  policies: Record<string, AssociatedPolicy>;
}

interface Children {
  "node-groups": NodeGroup;
  "fargate-profiles": FargateProfile;
  addons: Addon;
  "access-entries": AccessEntry;
}

/** What belongs to a cluster, by the word in its URL. */
export type ChildOf<Word extends string> = Word extends keyof Children ? Children[Word] : EksObject;
