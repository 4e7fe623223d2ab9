import type { EksNodeGroupNodeRepairConfigNodeRepairConfigOverrides } from "@cdktf/provider-aws/lib/eks-node-group/index.js";
import type { Existing, Timeouts } from "../../aws/options.js";
import type { ICluster } from "../cluster/interface.js";
import type { NodeRoleOptions } from "./node-role.js";
import type { AmiType } from "./ami.js";
import type { ExistingLaunchTemplate, LaunchTemplateOptions } from "./launch-template-options.js";
import type { NodeGroupOptions } from "./node-group-options.js";

/** A taint, as the EKS API spells it. */
export interface NodeGroupTaint {
  /**
   * Its key.
   * @maxLength 63
   */
  readonly key: string;
  /** Its value. @default none */
  readonly value?: string;
  /** What it does to pods that do not tolerate it. */
  readonly effect: "NO_SCHEDULE" | "NO_EXECUTE" | "PREFER_NO_SCHEDULE";
}

/** How many nodes an update replaces at once. Give one of the two. */
export interface NodeGroupUpdateConfig {
  /**
   * As a number of nodes.
   * @default none
   * @minimum 1
   * @maximum 100
   */
  readonly maxUnavailable?: number;
  /**
   * As a share of the group.
   * @default none
   * @minimum 1
   * @maximum 100
   */
  readonly maxUnavailablePercentage?: number;
}

/** How EKS replaces unhealthy nodes. Give each limit as a count or as a percentage. */
export interface NodeRepairConfig {
  /** Whether it does. @default true */
  readonly enabled?: boolean;
  /**
   * The most nodes under repair at once.
   * @default EKS's
   * @minimum 1
   */
  readonly maxParallelNodesRepairedCount?: number;
  /**
   * The largest share of nodes under repair at once.
   * @default EKS's
   * @minimum 1
   * @maximum 100
   */
  readonly maxParallelNodesRepairedPercentage?: number;
  /**
   * Repairs stop above this many unhealthy nodes.
   * @default EKS's
   * @minimum 1
   */
  readonly maxUnhealthyNodeThresholdCount?: number;
  /**
   * Repairs stop above this share of unhealthy nodes.
   * @default EKS's
   * @minimum 1
   * @maximum 100
   */
  readonly maxUnhealthyNodeThresholdPercentage?: number;
  /** What to do for particular conditions. @default EKS's */
  readonly nodeRepairConfigOverrides?: readonly EksNodeGroupNodeRepairConfigNodeRepairConfigOverrides[];
}

/** SSH or RDP access to nodes that have no launch template. */
export interface RemoteAccess {
  /** The EC2 key pair. */
  readonly ec2SshKey: string;
  /** The security groups that may connect. @default the whole internet */
  readonly sourceSecurityGroupIds?: readonly string[];
}

/** A node group that EKS manages. */
export interface EksManagedNodeGroupOptions extends NodeGroupOptions {
  /**
   * The kind of image. With false, EKS chooses, as it did for version 20 of the Terraform module.
   * @default "AL2023_x86_64_STANDARD"
   * @literal
   * @upstream platform
   */
  readonly amiType?: AmiType | false;
  /**
   * The image's release, such as "1.35.0-20260101". Changing it replaces the nodes.
   * @default see `useLatestAmiReleaseVersion`
   */
  readonly amiReleaseVersion?: string;
  /**
   * Whether each plan looks up the newest release, so that an apply replaces the nodes whenever AWS publishes one.
   * @default true, unless the image or its release is given
   */
  readonly useLatestAmiReleaseVersion?: boolean;
  /**
   * How the instances are bought.
   * @default "ON_DEMAND"
   */
  readonly capacityType?: "ON_DEMAND" | "SPOT" | "CAPACITY_BLOCK";
  /**
   * The instance types, all of one architecture.
   * @default ["t3.medium"], by EKS
   * @minItems 1
   * @maxItems 40
   */
  readonly instanceTypes?: readonly string[];
  /**
   * The root disk in GiB, with `launchTemplate: false`. Otherwise use `blockDeviceMappings`.
   * @default 20, or 50 on Windows
   * @minimum 1
   */
  readonly diskSize?: number;
  /** SSH access, with `launchTemplate: false`. Otherwise use `keyName`. @default none */
  readonly remoteAccess?: RemoteAccess;
  /** Whether an update goes on when a disruption budget stops a node from draining. @default false */
  readonly forceUpdateVersion?: boolean;
  /** The nodes' Kubernetes labels. @default none */
  readonly labels?: Readonly<Record<string, string>>;
  /** The nodes' taints, under keys of your choice. @default none */
  readonly taints?: Readonly<Record<string, NodeGroupTaint>>;
  /** How many nodes an update replaces at once. @default 33 percent */
  readonly updateConfig?: NodeGroupUpdateConfig;
  /** Whether and how EKS replaces unhealthy nodes. @default it does not */
  readonly nodeRepairConfig?: NodeRepairConfig;
  /**
   * Whether the user data joins the cluster. EKS sees to that unless `amiId` is set.
   * @default false
   */
  readonly enableBootstrapUserData?: boolean;
  /**
   * The launch template. With false, EKS uses its own.
   * @default one is created
   * @upstream use_custom_launch_template
   */
  readonly launchTemplate?: LaunchTemplateOptions | ExistingLaunchTemplate | false;
  /** The nodes' IAM role. @default one is created */
  readonly iamRole?: NodeRoleOptions | Existing;
  /** How long Terraform waits for the group. @default 60 minutes each */
  readonly timeouts?: Timeouts;
}

/** @checked */
export interface EksManagedNodeGroupProps extends EksManagedNodeGroupOptions {
  /**
   * The cluster that the nodes join.
   * @upstream cluster_name cluster_endpoint cluster_auth_base64 cluster_service_cidr cluster_ip_family
   */
  readonly cluster: ICluster;
}
