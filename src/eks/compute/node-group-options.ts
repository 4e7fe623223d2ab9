import type { SecurityGroupOptions } from "../../aws/security-group.js";
import type { AwsProps } from "../../aws/site.js";
import type { Tags } from "../../aws/tags.js";
import type { InstanceOptions } from "./launch-template-options.js";

/** A rule of a node group's own security group. It has exactly one other end. */
export interface NodeGroupRule {
  /** Its Name tag. @default the group's name and the rule's key */
  readonly name?: string;
  /**
   * What the rule is for.
   * @default none
   * @maxLength 255
   */
  readonly description?: string;
  /** "tcp", "udp", "icmp", a protocol's number, or "-1" for all. @default "tcp" */
  readonly ipProtocol?: string;
  /**
   * The first port, or the ICMP type.
   * @default `toPort`
   * @minimum -1
   * @maximum 65535
   */
  readonly fromPort?: number;
  /**
   * The last port, or the ICMP code.
   * @default `fromPort`
   * @minimum -1
   * @maximum 65535
   */
  readonly toPort?: number;
  /** The IPv4 block at the other end. @default none */
  readonly cidrIpv4?: string;
  /** The IPv6 block at the other end. @default none */
  readonly cidrIpv6?: string;
  /** The prefix list at the other end. @default none */
  readonly prefixListId?: string;
  /** The security group at the other end. @default none */
  readonly referencedSecurityGroupId?: string;
  /** Whether the other end is this group. @default false */
  readonly self?: boolean;
  /** Tags for the rule, over the group's. @default none */
  readonly tags?: Tags;
}

/** A security group for one node group alone. It exists only while it has a rule. */
export interface NodeGroupSecurityGroupOptions extends SecurityGroupOptions {
  /**
   * Rules for incoming traffic, under keys of your choice.
   * @default none, but for EFA's
   * @literal
   */
  readonly ingressRules?: Readonly<Record<string, NodeGroupRule>>;
  /**
   * Rules for outgoing traffic, under keys of your choice.
   * @default none, but for EFA's
   * @literal
   */
  readonly egressRules?: Readonly<Record<string, NodeGroupRule>>;
}

/** What managed and self-managed node groups have in common. */
export interface NodeGroupOptions extends AwsProps, InstanceOptions {
  /**
   * The group's name, or its prefix, and the Name tag of its nodes.
   * @default its key in the cluster, or else its construct id
   * @minLength 1
   */
  readonly name?: string;
  /** Whether Terraform adds a unique suffix to the name, so that a new group can start before the old one goes. @default true */
  readonly useNamePrefix?: boolean;
  /**
   * The subnets of the nodes.
   * @default the cluster's
   * @minItems 1
   */
  readonly subnetIds?: readonly string[];
  /**
   * The fewest nodes.
   * @default 1
   * @minimum 0
   */
  readonly minSize?: number;
  /**
   * The most nodes.
   * @default 3
   * @minimum 0
   */
  readonly maxSize?: number;
  /**
   * The number of nodes at creation. See `ignoreDesiredSizeChanges` for later.
   * @default 1
   * @minimum 0
   */
  readonly desiredSize?: number;
  /**
   * Whether Terraform leaves the size of an existing group alone, as an autoscaler needs. With false, each
   * apply sets it to `desiredSize`.
   * @default true
   */
  readonly ignoreDesiredSizeChanges?: boolean;
  /**
   * The nodes' Kubernetes version, to hold them behind the control plane.
   * @default the cluster's
   * @upstream cluster_version
   */
  readonly kubernetesVersion?: string;
  /** More security groups for the nodes. @default none */
  readonly vpcSecurityGroupIds?: readonly string[];
  /** Whether the nodes get the security group that the cluster's nodes share, if it has one. @default true */
  readonly attachNodeSecurityGroup?: boolean;
  /**
   * Whether the nodes get the security group that EKS made for the cluster.
   * @default only if they would have no other
   * @upstream cluster_primary_security_group_id
   */
  readonly attachClusterPrimarySecurityGroup?: boolean;
  /** A security group for these nodes alone. With false, EFA gets none either. @default none, but for EFA */
  readonly securityGroup?: NodeGroupSecurityGroupOptions | false;
}
