import type * as asg from "@cdktf/provider-aws/lib/autoscaling-group/index.js";
import type { LaunchTemplateInstanceRequirements } from "@cdktf/provider-aws/lib/launch-template/index.js";
import type { Existing, Timeouts } from "../../aws/options.js";
import type { Tags } from "../../aws/tags.js";
import type { ICluster } from "../cluster/interface.js";
import type { NodeRoleOptions } from "./node-role.js";
import type { AmiType } from "./ami.js";
import type { ExistingLaunchTemplate, LaunchTemplateOptions } from "./launch-template-options.js";
import type { NodeGroupOptions } from "./node-group-options.js";

/** Instance types chosen by what they have. */
export interface InstanceRequirements extends Omit<
  LaunchTemplateInstanceRequirements,
  "requireHibernateSupport"
> {
  /** Whether the type has to support hibernation. @default false */
  readonly requireHibernateSupport?: boolean;
}

/** One choice of instances for a mixed group. */
export interface InstanceOverride {
  /** The instance type. @default the template's */
  readonly instanceType?: string;
  /** The types by what they have, in place of `instanceType`. @default none */
  readonly instanceRequirements?: InstanceRequirements;
  /** Another template for this choice, such as one for another architecture. @default the group's */
  readonly launchTemplateSpecification?: asg.AutoscalingGroupMixedInstancesPolicyLaunchTemplateOverrideLaunchTemplateSpecification;
  /** How many units of the group's size one instance counts for. @default "1" */
  readonly weightedCapacity?: string;
}

/** Several instance types, and Spot beside On-Demand. */
export interface MixedInstancesPolicy {
  /** The shares of On-Demand and Spot, and how each is chosen. @default all On-Demand */
  readonly instancesDistribution?: asg.AutoscalingGroupMixedInstancesPolicyInstancesDistribution;
  /** The choices of instances. @default the template's type alone */
  readonly launchTemplate?: {
    /** One entry for each instance type or set of requirements. @default none */
    readonly override?: readonly InstanceOverride[];
  };
}

/** The pace of an instance refresh. */
export interface InstanceRefreshPreferences extends Omit<
  asg.AutoscalingGroupInstanceRefreshPreferences,
  "autoRollback" | "skipMatching" | "checkpointDelay" | "instanceWarmup"
> {
  /** Whether a failed refresh is undone. @default false */
  readonly autoRollback?: boolean;
  /** Whether instances that are up to date stay. @default false */
  readonly skipMatching?: boolean;
  /**
   * The seconds to wait at each checkpoint.
   * @default 3600
   * @minimum 0
   * @maximum 172800
   */
  readonly checkpointDelay?: number;
  /**
   * The seconds until a new instance counts as ready.
   * @default the health check's grace period
   * @minimum 0
   */
  readonly instanceWarmup?: number;
  /**
   * The share of the group that stays in service.
   * @default 90
   * @minimum 0
   * @maximum 100
   */
  readonly minHealthyPercentage?: number;
  /**
   * How far the group may grow meanwhile.
   * @default 100
   * @minimum 100
   * @maximum 200
   */
  readonly maxHealthyPercentage?: number;
}

/** How instances are replaced when the launch template changes. */
export interface InstanceRefresh {
  /** The way to replace them. @default "Rolling" */
  readonly strategy?: string;
  /** More attributes of the Auto Scaling group whose change starts a refresh, such as "tag". @default none */
  readonly triggers?: readonly string[];
  /** The pace. @default Auto Scaling's */
  readonly preferences?: InstanceRefreshPreferences;
}

/** A pause at an instance's launch or termination. */
export interface LifecycleHook extends asg.AutoscalingGroupInitialLifecycleHook {
  /** Where the pause is. */
  readonly lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING" | "autoscaling:EC2_INSTANCE_TERMINATING";
  /** What happens when nobody answers. @default "ABANDON" */
  readonly defaultResult?: "CONTINUE" | "ABANDON";
  /**
   * The seconds to wait for an answer.
   * @default 3600
   * @minimum 30
   * @maximum 7200
   */
  readonly heartbeatTimeout?: number;
}

/** Nodes in an Auto Scaling group of your own. */
export interface SelfManagedNodeGroupOptions extends NodeGroupOptions {
  /**
   * The kind of image. Without `amiId`, each plan looks up its newest release.
   * @default "AL2023_x86_64_STANDARD"
   * @literal
   * @upstream platform
   */
  readonly amiType?: AmiType;
  /** The instance type. @default "m6i.large" */
  readonly instanceType?: string;
  /** The types by what they have, in place of `instanceType`. @default none */
  readonly instanceRequirements?: InstanceRequirements;
  /** What a shutdown from inside does. @default "stop" */
  readonly instanceInitiatedShutdownBehavior?: "stop" | "terminate";
  /** Bottlerocket: more DNS servers for pods, after the cluster's. @default none */
  readonly additionalClusterDnsIps?: readonly string[];
  /** The launch template. @default one is created */
  readonly launchTemplate?: LaunchTemplateOptions | ExistingLaunchTemplate;
  /** The nodes' IAM role. @default one is created, unless the instance profile exists */
  readonly iamRole?: NodeRoleOptions | Existing;
  /**
   * An instance profile that exists, by its ARN. Name its role in `iamRole.existing`.
   * @default one is created, with the role's name, path and tags
   * @upstream iam_instance_profile_arn create_iam_instance_profile
   */
  readonly instanceProfile?: Existing;
  /**
   * Whether the nodes' role gets an access entry. A role can have only one, so turn it off for all but one of the groups that share a role.
   * @default true, unless the cluster's authentication mode is CONFIG_MAP
   */
  readonly createAccessEntry?: boolean;
  /** With false, only the template, the role and the access entry are created. @default true */
  readonly createAutoscalingGroup?: boolean;
  /** Tags for the Auto Scaling group that its instances do not get. @default none */
  readonly autoscalingGroupTags?: Tags;
  /**
   * Zones whose default subnets the nodes use, in place of `subnetIds`.
   * @default none
   * @minItems 1
   */
  readonly availabilityZones?: readonly string[];
  /** Whether Spot instances at risk are replaced early. @default false */
  readonly capacityRebalance?: boolean;
  /** Reserved by Auto Scaling. @default none */
  readonly context?: string;
  /**
   * The seconds until a new instance counts in the group's metrics.
   * @default none
   * @minimum -1
   */
  readonly defaultInstanceWarmup?: number;
  /** The unit of the three sizes, with instance requirements. @default "units" */
  readonly desiredSizeType?: "units" | "vcpu" | "memory-mib";
  /** The group metrics that CloudWatch gets. @default none */
  readonly enabledMetrics?: readonly string[];
  /** How often it gets them. @default "1Minute" */
  readonly metricsGranularity?: string;
  /** Whether a destroy deletes the group without waiting for its instances. @default false */
  readonly forceDelete?: boolean;
  /**
   * The seconds before a new instance's health counts.
   * @default 300
   * @minimum 0
   */
  readonly healthCheckGracePeriod?: number;
  /** Which checks tell an instance's health, such as "EC2" or "ELB". @default "EC2" */
  readonly healthCheckType?: string;
  /** Whether an apply goes on after a failed launch. @default false */
  readonly ignoreFailedScalingActivities?: boolean;
  /** Hooks that the group has from its creation. Changing them replaces the group. @default none */
  readonly initialLifecycleHooks?: readonly LifecycleHook[];
  /** The share of the group in service while instances are replaced. @default Auto Scaling's */
  readonly instanceMaintenancePolicy?: asg.AutoscalingGroupInstanceMaintenancePolicy;
  /**
   * How instances are replaced when the template changes. With false, they stay.
   * @default a rolling refresh that keeps 66 percent in service
   */
  readonly instanceRefresh?: InstanceRefresh | false;
  /**
   * The seconds after which an instance is replaced: 0 for never, or a day at least.
   * @default never
   * @minimum 0
   * @maximum 31536000
   */
  readonly maxInstanceLifetime?: number;
  /** Whether the group has a mixed instances policy. @default true if `mixedInstancesPolicy` is given */
  readonly useMixedInstancesPolicy?: boolean;
  /** Several instance types, and Spot beside On-Demand. @default none */
  readonly mixedInstancesPolicy?: MixedInstancesPolicy;
  /** The name of a placement group that exists. @default none */
  readonly placementGroup?: string;
  /** Whether new instances are protected from scaling in. @default false */
  readonly protectFromScaleIn?: boolean;
  /** The Auto Scaling processes to suspend, such as "AZRebalance". @default none */
  readonly suspendedProcesses?: readonly string[];
  /** Which instances go first. @default Auto Scaling's choice */
  readonly terminationPolicies?: readonly string[];
  /** How long Terraform waits for the group's deletion. @default 10 minutes */
  readonly timeouts?: Pick<Timeouts, "delete">;
}

/** @checked */
export interface SelfManagedNodeGroupProps extends SelfManagedNodeGroupOptions {
  /**
   * The cluster that the nodes join.
   * @upstream cluster_name cluster_endpoint cluster_auth_base64 cluster_service_cidr cluster_ip_family
   */
  readonly cluster: ICluster;
}
