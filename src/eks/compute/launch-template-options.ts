import type * as aws from "@cdktf/provider-aws/lib/launch-template/index.js";
import type { Existing, NameOptions } from "../../aws/options.js";
import type { UserDataOptions } from "./user-data/options.js";

/** A launch template that a node group creates. Its `tags` also go on the instances and their parts. */
export interface LaunchTemplateOptions extends NameOptions {
  /**
   * Its description. Changing it makes a new version, which replaces the nodes.
   * @default the Terraform module's for a group that is added to a cluster, and else none
   * @maxLength 255
   */
  readonly description?: string;
  /**
   * The version to make the default.
   * @default the newest
   * @minimum 1
   */
  readonly defaultVersion?: number;
  /** The version that the nodes use. @default the default version */
  readonly version?: string;
}

/** A launch template that exists, by its id. */
export interface ExistingLaunchTemplate extends Existing {
  /**
   * The version that the nodes use. Give a number: with "$Default" or "$Latest" a managed group's plan is never empty.
   * @default "$Default"
   */
  readonly version?: string;
}

/** An EBS volume of a node. */
export interface EbsVolume extends Omit<
  aws.LaunchTemplateBlockDeviceMappingsEbs,
  "deleteOnTermination" | "encrypted"
> {
  /** Whether the volume goes with its instance. @default the image's setting */
  readonly deleteOnTermination?: boolean;
  /** Whether the volume is encrypted. @default the account's setting */
  readonly encrypted?: boolean;
  /**
   * Its size in GiB.
   * @default the image's
   * @minimum 1
   * @maximum 65536
   */
  readonly volumeSize?: number;
  /** Its type. @default the image's */
  readonly volumeType?: "gp2" | "gp3" | "io1" | "io2" | "sc1" | "st1" | "standard";
}

/** A disk of a node. */
export interface BlockDeviceMapping extends Omit<aws.LaunchTemplateBlockDeviceMappings, "ebs"> {
  /** The root disk is "/dev/xvda" on Linux and "/dev/sda1" on Windows. Bottlerocket's data disk is "/dev/xvdb". */
  readonly deviceName: string;
  /** The volume. @default none */
  readonly ebs?: EbsVolume;
}

/** How the instance metadata service answers. */
export interface MetadataOptions {
  /** Whether it answers at all. @default "enabled" */
  readonly httpEndpoint?: "enabled" | "disabled";
  /** Whether it answers over IPv6. @default "disabled" */
  readonly httpProtocolIpv6?: "enabled" | "disabled";
  /**
   * With 1, only pods on the host's network can reach it and use the node's role.
   * @default 1
   * @minimum 1
   * @maximum 64
   */
  readonly httpPutResponseHopLimit?: number;
  /** "required" allows IMDSv2 only. @default "required" */
  readonly httpTokens?: "required" | "optional";
  /** Whether it serves the instance's tags. @default "disabled" */
  readonly instanceMetadataTags?: "enabled" | "disabled";
}

type InterfaceFlag =
  "associateCarrierIpAddress" | "associatePublicIpAddress" | "deleteOnTermination" | "primaryIpv6";

/** A network interface of a node. It gets the group's security groups beside its own. */
export interface NodeNetworkInterface extends Omit<
  aws.LaunchTemplateNetworkInterfaces,
  InterfaceFlag | "subnetId" | "enaSrdSpecification"
> {
  /** Whether it gets a carrier address, in a Wavelength Zone. @default false */
  readonly associateCarrierIpAddress?: boolean;
  /** Whether it gets a public address. @default the subnet's setting */
  readonly associatePublicIpAddress?: boolean;
  /** Whether it goes with its instance. @default EC2's choice */
  readonly deleteOnTermination?: boolean;
  /** Whether its first IPv6 address is the primary one. @default false */
  readonly primaryIpv6?: boolean;
  /** ENA Express, for TCP and for UDP. @default off */
  readonly enaSrdSpecification?: {
    /** Whether TCP uses it. @default false */
    readonly enaSrdEnabled?: boolean;
    /** Whether UDP uses it too. @default off */
    readonly enaSrdUdpSpecification?: {
      /** Whether it is on. @default false */
      readonly enaSrdUdpEnabled?: boolean;
    };
  };
}

/** The host names of nodes. */
export interface PrivateDnsNameOptions {
  /** Whether the resource name has an A record. @default false */
  readonly enableResourceNameDnsARecord?: boolean;
  /** Whether the resource name has an AAAA record. @default false */
  readonly enableResourceNameDnsAaaaRecord?: boolean;
  /** Whether the name comes from the address or the instance's id. @default the subnet's setting */
  readonly hostnameType?: "ip-name" | "resource-name";
}

/** What goes into the launch template of either kind of node group. */
export interface InstanceOptions extends UserDataOptions {
  /**
   * An image of your own. `amiType` then only says which user data it takes.
   * @default the EKS image of `amiType`
   * @minLength 1
   */
  readonly amiId?: string;
  /**
   * The disks, under keys of your choice.
   * @default the image's
   */
  readonly blockDeviceMappings?: Readonly<Record<string, BlockDeviceMapping>>;
  /** The capacity reservation to launch into. @default any open one that fits */
  readonly capacityReservationSpecification?: aws.LaunchTemplateCapacityReservationSpecification;
  /** Cores, threads and AMD SEV-SNP. @default the instance type's */
  readonly cpuOptions?: aws.LaunchTemplateCpuOptions;
  /** The CPU credits of burstable types. @default the instance type's */
  readonly creditSpecification?: {
    /** Whether an instance may burst past its credits, at a charge. @default the instance type's */
    readonly cpuCredits?: "standard" | "unlimited";
  };
  /** Whether the API refuses to terminate the instances. @default false */
  readonly disableApiTermination?: boolean;
  /** Whether the instances are EBS-optimized. @default the instance type's */
  readonly ebsOptimized?: boolean;
  /** Nitro Enclaves. @default off */
  readonly enclaveOptions?: {
    /** Whether they are on. @default false */
    readonly enabled?: boolean;
  };
  /** Whether CloudWatch gets the instances' metrics each minute, at a charge. @default false */
  readonly enableMonitoring?: boolean;
  /** Spot or Capacity Block purchasing. @default On-Demand */
  readonly instanceMarketOptions?: aws.LaunchTemplateInstanceMarketOptions;
  /** The kernel's id. @default the image's */
  readonly kernelId?: string;
  /** The EC2 key pair for SSH. @default none */
  readonly keyName?: string;
  /** License Manager configurations. @default none */
  readonly licenseSpecifications?: readonly aws.LaunchTemplateLicenseSpecification[];
  /** Whether EC2 recovers an instance from failed hardware. @default it does */
  readonly maintenanceOptions?: {
    /** "disabled" turns it off. @default "default" */
    readonly autoRecovery?: "default" | "disabled";
  };
  /** The instance metadata service. @default IMDSv2 only, with a hop limit of 1 */
  readonly metadataOptions?: MetadataOptions;
  /** The network interfaces. @default one */
  readonly networkInterfaces?: readonly NodeNetworkInterface[];
  /** Tenancy, host and placement group. @default shared hardware */
  readonly placement?: Omit<aws.LaunchTemplatePlacement, "groupId">;
  /** Whether to create a cluster placement group for the nodes. @default true with EFA, and else false */
  readonly createPlacementGroup?: boolean;
  /** The nodes' host names. @default the subnet's setting */
  readonly privateDnsNameOptions?: PrivateDnsNameOptions;
  /** The RAM disk's id. @default the image's */
  readonly ramDiskId?: string;
  /**
   * The kinds of resource that get the group's tags at launch.
   * @default ["instance", "volume", "network-interface"]
   * @literal
   */
  readonly tagSpecifications?: readonly string[];
  /** Whether each new version of the template becomes its default. @default true */
  readonly updateLaunchTemplateDefaultVersion?: boolean;
  /**
   * Whether each network card of the (first) instance type gets an Elastic Fabric Adapter. This also creates
   * a placement group, and a security group that is open to itself.
   * @default false
   */
  readonly enableEfaSupport?: boolean;
  /** Whether cards outside `efaIndices` are EFA-only, with no IP address. @default true */
  readonly enableEfaOnly?: boolean;
  /** The cards that carry IP traffic too. Card 0 always does. @default [0] */
  readonly efaIndices?: readonly number[];
}
