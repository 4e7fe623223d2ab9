import type { SecurityGroupOptions, SecurityGroupRuleOptions } from "../../aws/security-group.js";

export interface ClusterRuleOptions extends SecurityGroupRuleOptions {
  /** Whether the other end is the node security group. @default false */
  readonly sourceNodeSecurityGroup?: boolean;
}

export interface NodeRuleOptions extends SecurityGroupRuleOptions {
  /** Whether the other end is the control plane. @default false */
  readonly sourceClusterSecurityGroup?: boolean;
}

/** The control plane's security group. */
export interface ClusterSecurityGroupOptions extends SecurityGroupOptions {
  /** More rules, by key. The key of a built-in rule replaces that rule. @default none @literal */
  readonly additionalRules?: Readonly<Record<string, ClusterRuleOptions>>;
}

/** The security group that nodes share. */
export interface NodeSecurityGroupOptions extends SecurityGroupOptions {
  /** More rules, by key. The key of a built-in rule replaces that rule. @default none @literal */
  readonly additionalRules?: Readonly<Record<string, NodeRuleOptions>>;
  /** Whether to allow all egress, high ports between nodes, and the usual webhook ports. @default true */
  readonly enableRecommendedRules?: boolean;
  /**
   * Whether TCP and UDP may pass between this group and the primary one. Without the recommended rules, only DNS may.
   * @default true once some nodes have only the one and some only the other, as a node group and Fargate do
   */
  readonly enablePrimaryGroupRules?: boolean;
}
