import type { Existing } from "../aws/options.js";
import type { Rke2Document, Rke2InstallOptions, Rke2NodeNames, Rke2NodeProps } from "./node-props.js";

/** Names to use in place of the derived ones, for a cluster that moves here. */
export interface Rke2ClusterNames extends Rke2NodeNames {
  /**
   * The state bucket.
   * @default derived
   * @maxLength 63
   */
  readonly stateBucket?: string;
  /**
   * The load balancer.
   * @default derived
   * @maxLength 32
   */
  readonly loadBalancer?: string;
  /**
   * The load balancer's security group.
   * @default the load balancer's name
   * @maxLength 252
   */
  readonly loadBalancerSecurityGroup?: string;
  /**
   * The target group of the Kubernetes API.
   * @default the load balancer's name and "-6443"
   * @maxLength 32
   */
  readonly apiTargetGroup?: string;
  /**
   * The target group of RKE2's supervisor.
   * @default the load balancer's name and "-9345"
   * @maxLength 32
   */
  readonly supervisorTargetGroup?: string;
  /**
   * The security group of all nodes.
   * @default derived
   * @maxLength 255
   */
  readonly clusterSecurityGroup?: string;
  /**
   * The security group that lets the load balancer reach the servers.
   * @default derived
   * @maxLength 255
   */
  readonly serverSecurityGroup?: string;
}

/** A new bucket for etcd snapshots, which stays when the cluster is destroyed. */
export interface Rke2SnapshotBucketOptions {
  /**
   * The bucket's name.
   * @default derived
   * @maxLength 63
   */
  readonly name?: string;
}

/** Where the AWS cloud controller comes from, and how it is set up. */
export interface Rke2CloudControllerOptions {
  /** A Helm repository, "https://" or "oci://". @default "https://kubernetes.github.io/cloud-provider-aws" */
  readonly repository?: string;
  /** The chart's version. @default "0.0.11" */
  readonly chartVersion?: string;
  /** The image, without a tag. @default "registry.k8s.io/provider-aws/cloud-controller-manager" */
  readonly image?: string;
  /** The image's tag. @default the first release for the node's Kubernetes minor, such as "v1.35.0" */
  readonly imageTag?: string;
  /** Chart values. Each top-level key replaces ours. @default none */
  readonly values?: Readonly<Record<string, unknown>>;
}

/** @checked */
export interface Rke2ClusterProps extends Rke2NodeProps {
  /**
   * The cluster's name: letters, digits and hyphens. It is put in lower case.
   * @maxLength 63
   * @upstream name
   */
  readonly clusterName: string;
  /** Whether three random characters are added to the name. @default true */
  readonly uniqueSuffix?: boolean;
  /** Names in place of the derived ones. @default none */
  readonly names?: Rke2ClusterNames;
  /** The number of servers: 1, 3, 5 or 7. @default 3 */
  readonly servers?: number;
  /** Auto Scaling processes to suspend, beside AZRebalance. @default none */
  readonly suspendedProcesses?: readonly string[];
  /** Which server Auto Scaling terminates first. @default ["Default"] */
  readonly terminationPolicies?: readonly string[];
  /**
   * The load balancer's subnets, one in each of the servers' zones.
   * @default `subnets`
   * @minItems 1
   */
  readonly lbSubnets?: readonly string[];
  /** Whether the load balancer has private addresses only. @default true */
  readonly controlplaneInternal?: boolean;
  /** Who may reach the load balancer, beside the nodes. @default ["0.0.0.0/0"] */
  readonly controlplaneAllowedCidrs?: readonly string[];
  /** Whether the load balancer sends traffic across zones. @default true */
  readonly controlplaneEnableCrossZoneLoadBalancing?: boolean;
  /** The bucket for the load balancer's access logs, or "disabled". @default "disabled" */
  readonly controlplaneAccessLogsBucket?: string;
  /** Whether the state bucket refuses requests without TLS. @default true */
  readonly statestoreAttachDenyInsecureTransportPolicy?: boolean;
  /** Whether the state bucket has ACLs on, with a private one. @default false */
  readonly createAcl?: boolean;
  /**
   * The servers' token, from a sensitive variable. A new cluster needs the old one's to restore its snapshot.
   * @default a random one
   * @secret
   */
  readonly serverToken?: string;
  /**
   * Whether agents join with a token of their own. Set it to false for a cluster whose running servers know
   * no such token, as those of the Terraform module do not: agents then get the servers'.
   * @default true
   */
  readonly separateAgentToken?: boolean;
  /** RKE2's `registries.yaml`, for all nodes. It is kept in the state bucket, so it may hold passwords. @default none */
  readonly registries?: Rke2Document;
  /** The cloud controller that `enableCcm` installs. @default the public chart and image */
  readonly cloudController?: Rke2CloudControllerOptions;
  /**
   * The bucket for etcd snapshots: a new one, the name of an existing one in the cluster's region, or none.
   * Their schedule and number are RKE2's own settings, in `rke2Config`.
   * @default a new bucket
   */
  readonly snapshotBucket?: Rke2SnapshotBucketOptions | Existing | false;
  /**
   * Raise it to let new servers found the cluster again, once all the old ones are terminated.
   * Without `restoreSnapshot`, that cluster is empty.
   * @default 0
   * @minimum 0
   * @maximum 1000000
   */
  readonly generation?: number;
  /** The snapshot that this generation starts from, as "s3://bucket/key". @default none */
  readonly restoreSnapshot?: string;
}

/** What an agent pool needs to know of its cluster. Pass it on as it is, also to another stack. */
export interface Rke2ClusterData {
  /** The cluster's name, with its suffix. */
  readonly name: string;
  /** The name without the suffix. */
  readonly baseName: string;
  /** The suffix. @default none */
  readonly suffix?: string;
  /** The load balancer's host name. */
  readonly serverUrl: string;
  /** The security group of all nodes. */
  readonly clusterSg: string;
  /** The state bucket. */
  readonly bucket: string;
  /** The bucket's region. */
  readonly region: string;
  /** The key of the agents' token in the bucket. */
  readonly tokenKey: string;
  /** The key of `registries.yaml` in the bucket. @default none */
  readonly registriesKey?: string;
  /** The cluster's `enableCcm`. */
  readonly enableCcm: boolean;
  /** The cluster's `ccmExternal`. */
  readonly ccmExternal: boolean;
  /** What pools inherit. */
  readonly install: Rke2InstallOptions;
}

/** The size and behaviour of a pool's Auto Scaling group. */
export interface Rke2AsgOptions {
  /**
   * The fewest nodes.
   * @default 1
   * @minimum 0
   */
  readonly min?: number;
  /**
   * The most nodes.
   * @default 10
   * @minimum 0
   */
  readonly max?: number;
  /**
   * The number of nodes. With `enableAutoscaler`, only the first number.
   * @default `min`
   * @minimum 0
   */
  readonly desired?: number;
  /** Auto Scaling processes to suspend. @default none */
  readonly suspendedProcesses?: readonly string[];
  /** Which node Auto Scaling terminates first. @default ["Default"] */
  readonly terminationPolicies?: readonly string[];
}

/** @checked */
export interface Rke2AgentPoolProps extends Rke2NodeProps {
  /**
   * The pool's name: letters, digits and . _ -
   * @maxLength 63
   */
  readonly name: string;
  /** The cluster's `clusterData`. */
  readonly clusterData: Rke2ClusterData;
  /** The Auto Scaling group. @default one node, and at most ten */
  readonly asg?: Rke2AsgOptions;
  /** Names in place of the derived ones. @default none */
  readonly names?: Rke2NodeNames;
}
