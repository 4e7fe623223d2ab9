/**
 * The `spec` of a `karpenter.k8s.aws/v1` EC2NodeClass, as Karpenter's documentation has it.
 * @checked
 */
export interface Ec2NodeClassSpec {
  /**
   * The images. A node gets the newest one that matches any term.
   * @minItems 1
   * @maxItems 30
   */
  readonly amiSelectorTerms: readonly AmiSelectorTerm[];
  /** Decides the user data and the default disks. "Windows2025" came with 1.9. @default the alias's family */
  readonly amiFamily?:
    "AL2" | "AL2023" | "Bottlerocket" | "Custom" | "Windows2019" | "Windows2022" | "Windows2025";
  /**
   * The nodes' subnets.
   * @default the cluster's subnets, by id
   * @minItems 1
   * @maxItems 30
   */
  readonly subnetSelectorTerms?: readonly SubnetSelectorTerm[];
  /**
   * The nodes' security groups.
   * @default the cluster's node security group, or its primary one if it has none
   * @minItems 1
   * @maxItems 30
   */
  readonly securityGroupSelectorTerms?: readonly SecurityGroupSelectorTerm[];
  /**
   * Capacity reservations to launch into. From 1.3.
   * @default none
   * @minItems 1
   * @maxItems 30
   */
  readonly capacityReservationSelectorTerms?: readonly CapacityReservationSelectorTerm[];
  /** The nodes' placement group. From 1.11. @default none */
  readonly placementGroupSelector?: PlacementGroupSelector;
  /**
   * The name of the nodes' IAM role.
   * @default the construct's node role, unless there is an instance profile
   * @minLength 1
   */
  readonly role?: string;
  /**
   * The name of an instance profile, in place of `role`.
   * @default the construct's instance profile, if it has one
   * @minLength 1
   */
  readonly instanceProfile?: string;
  /** Tags for instances, volumes and launch templates. @default none */
  readonly tags?: Readonly<Record<string, string>>;
  /** User data, which Karpenter merges with the family's own. @default none */
  readonly userData?: string;
  /** The kubelet's settings. @default Karpenter's */
  readonly kubelet?: KarpenterKubelet;
  /**
   * The nodes' disks.
   * @default the family's
   * @maxItems 50
   */
  readonly blockDeviceMappings?: readonly NodeClassBlockDevice[];
  /** Puts the instance store under the kubelet. @default it is not used */
  readonly instanceStorePolicy?: "RAID0";
  /** The instance metadata service. @default IMDSv2 only, with a hop limit of 1 */
  readonly metadataOptions?: NodeClassMetadataOptions;
  /** Whether CloudWatch gets the instances' metrics every minute. @default false */
  readonly detailedMonitoring?: boolean;
  /** Whether the nodes get public addresses. @default the subnet's setting */
  readonly associatePublicIPAddress?: boolean;
  /**
   * The address prefixes of the first interface. From 1.8.
   * @default none
   * @minimum 0
   * @maximum 2147483647
   */
  readonly ipPrefixCount?: number;
  /**
   * The nodes' network interfaces. From 1.11.
   * @default one
   * @maxItems 150
   */
  readonly networkInterfaces?: readonly NodeClassNetworkInterface[];
  /** How long idle connections are tracked. From 1.13. @default EC2's */
  readonly connectionTracking?: NodeClassConnectionTracking;
  /** The processor's settings. From 1.13. @default EC2's */
  readonly cpuOptions?: NodeClassCpuOptions;
  /** A value for EC2 Fleet's reserved `Context` field. @default none */
  readonly context?: string;
}

export interface AmiSelectorTerm {
  /**
   * A family and version of the EKS images, such as "al2023@latest". It has to be the only term.
   * @default none
   * @maxLength 30
   */
  readonly alias?: string;
  /** An image's id. @default none */
  readonly id?: string;
  /** An image's name, with wildcards. @default none */
  readonly name?: string;
  /** An account id, "self" or "amazon". @default "self" and "amazon" when a name is given */
  readonly owner?: string;
  /** An SSM parameter that holds an image's id. From 1.4. @default none */
  readonly ssmParameter?: string;
  /** Tags that the image has. "*" matches any value. @default none */
  readonly tags?: Readonly<Record<string, string>>;
}

export interface SubnetSelectorTerm {
  /** A subnet's id. @default none */
  readonly id?: string;
  /** Tags that the subnet has. @default none */
  readonly tags?: Readonly<Record<string, string>>;
}

export interface SecurityGroupSelectorTerm {
  /** A group's id. @default none */
  readonly id?: string;
  /** A group's name. @default none */
  readonly name?: string;
  /** Tags that the group has. @default none */
  readonly tags?: Readonly<Record<string, string>>;
}

export interface CapacityReservationSelectorTerm {
  /** A reservation's id. @default none */
  readonly id?: string;
  /** The account that owns it. @default any */
  readonly ownerID?: string;
  /** How it takes instances. From 1.8. @default either */
  readonly instanceMatchCriteria?: "open" | "targeted";
  /** Tags that it has. @default none */
  readonly tags?: Readonly<Record<string, string>>;
}

export interface PlacementGroupSelector {
  /** The group's id. @default none */
  readonly id?: string;
  /**
   * The group's name.
   * @default none
   * @minLength 1
   */
  readonly name?: string;
}

export type ReservedResource = "cpu" | "memory" | "ephemeral-storage" | "pid";

export type EvictionSignal =
  | "memory.available"
  | "nodefs.available"
  | "nodefs.inodesFree"
  | "imagefs.available"
  | "imagefs.inodesFree"
  | "pid.available";

export interface KarpenterKubelet {
  /** The addresses of the cluster's DNS. @default the kube-dns service's */
  readonly clusterDNS?: readonly string[];
  /** Whether CPU limits are enforced. @default true */
  readonly cpuCFSQuota?: boolean;
  /**
   * The most pods on a node.
   * @default what the instance type's interfaces allow
   * @minimum 0
   * @maximum 2147483647
   */
  readonly maxPods?: number;
  /**
   * The most pods for each core.
   * @default no limit
   * @minimum 0
   * @maximum 2147483647
   */
  readonly podsPerCore?: number;
  /** What is kept for the operating system. @default nothing */
  readonly systemReserved?: { readonly [Resource in ReservedResource]?: string };
  /** What is kept for Kubernetes. @default Karpenter's estimate */
  readonly kubeReserved?: { readonly [Resource in ReservedResource]?: string };
  /** Quantities or percentages below which pods are evicted at once. @default the family's */
  readonly evictionHard?: { readonly [Signal in EvictionSignal]?: string };
  /** Quantities or percentages below which pods are evicted after a grace period. @default none */
  readonly evictionSoft?: { readonly [Signal in EvictionSignal]?: string };
  /** The grace period of each signal in `evictionSoft`. @default none */
  readonly evictionSoftGracePeriod?: { readonly [Signal in EvictionSignal]?: string };
  /**
   * The seconds that a softly evicted pod gets to end.
   * @default the kubelet's
   * @minimum -2147483648
   * @maximum 2147483647
   */
  readonly evictionMaxPodGracePeriod?: number;
  /**
   * The disk use above which images are always collected.
   * @default 85
   * @minimum 0
   * @maximum 100
   */
  readonly imageGCHighThresholdPercent?: number;
  /**
   * The disk use below which images are never collected.
   * @default 80
   * @minimum 0
   * @maximum 100
   */
  readonly imageGCLowThresholdPercent?: number;
}

export interface NodeClassBlockDevice {
  /** The device, such as "/dev/xvda". @default none */
  readonly deviceName?: string;
  /** The volume. @default none */
  readonly ebs?: NodeClassVolume;
  /** Whether the kubelet's data is on it. At most one has this. @default false */
  readonly rootVolume?: boolean;
}

export interface NodeClassVolume {
  /** Its size in Gi, G, Ti or T, such as "100Gi". @default the snapshot's */
  readonly volumeSize?: string;
  /** Its type. @default EC2's */
  readonly volumeType?: "standard" | "io1" | "io2" | "gp2" | "sc1" | "st1" | "gp3";
  /**
   * Its operations a second.
   * @default the type's
   * @minimum 0
   * @maximum 2147483647
   */
  readonly iops?: number;
  /**
   * Its MiB a second.
   * @default the type's
   * @minimum 0
   * @maximum 2147483647
   */
  readonly throughput?: number;
  /** Whether it is encrypted. @default the account's setting */
  readonly encrypted?: boolean;
  /** The key that encrypts it. @default the account's */
  readonly kmsKeyID?: string;
  /** Whether it goes with the instance. @default EC2's */
  readonly deleteOnTermination?: boolean;
  /** The snapshot that it starts from. @default none */
  readonly snapshotID?: string;
  /**
   * The MiB a second at which the snapshot is loaded. From 1.5.
   * @default EC2's
   * @minimum 100
   * @maximum 300
   */
  readonly volumeInitializationRate?: number;
}

export interface NodeClassMetadataOptions {
  /** Whether the service answers. @default "enabled" */
  readonly httpEndpoint?: "enabled" | "disabled";
  /** Whether it answers over IPv6. @default "disabled" */
  readonly httpProtocolIPv6?: "enabled" | "disabled";
  /**
   * How many hops its answers travel. Pods need 2.
   * @default 1
   * @minimum 1
   * @maximum 64
   */
  readonly httpPutResponseHopLimit?: number;
  /** Whether it demands a session token (IMDSv2). @default "required" */
  readonly httpTokens?: "required" | "optional";
}

export interface NodeClassNetworkInterface {
  /**
   * The network card.
   * @minimum 0
   * @maximum 2147483647
   */
  readonly networkCardIndex: number;
  /**
   * The place on that card.
   * @minimum 0
   * @maximum 2147483647
   */
  readonly deviceIndex: number;
  /** An ordinary interface, or an EFA with no address. */
  readonly interfaceType: "interface" | "efa-only";
}

export interface NodeClassConnectionTracking {
  /**
   * Seconds, for established TCP connections.
   * @default EC2's
   * @minimum 60
   * @maximum 432000
   */
  readonly tcpEstablishedTimeout?: number;
  /**
   * Seconds, for UDP flows with traffic both ways.
   * @default EC2's
   * @minimum 60
   * @maximum 180
   */
  readonly udpStreamTimeout?: number;
  /**
   * Seconds, for other UDP flows.
   * @default EC2's
   * @minimum 30
   * @maximum 60
   */
  readonly udpTimeout?: number;
}

export interface NodeClassCpuOptions {
  /** Whether the nodes can run virtual machines. @default "disabled" */
  readonly nestedVirtualization?: "enabled" | "disabled";
}
