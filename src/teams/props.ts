import type { Existing } from "../aws/options.js";
import type { RoleOptions } from "../aws/role.js";
import type { AwsProps } from "../aws/site.js";
import type { ICluster } from "../eks/cluster/interface.js";
import type { Values } from "../kubernetes/chart-options.js";
import type { IdentityKind } from "../kubernetes/identity.js";

/** Kubernetes' cluster role of this name. None of them may change a namespace, its quota or its limit range. */
export type TeamAccess = "view" | "edit" | "admin";

/** One of Kubernetes' Pod Security Standards. */
export type PodSecurityLevel = "privileged" | "baseline" | "restricted";

/** Amounts by resource name, such as `{ memory: "4Gi" }`. */
export type Quantities = Readonly<Record<string, string | number>>;

/** The spec of a ResourceQuota. */
export interface TeamResourceQuota {
  /** The most that the namespace may hold, by names such as "requests.cpu" and "pods". */
  readonly hard: Quantities;
  /** Counts only the pods in these scopes, such as "NotTerminating". Kubernetes lets no deployed quota change them. @default all pods */
  readonly scopes?: readonly string[];
  /** The same by expressions, as Kubernetes has them. @default all pods */
  readonly scopeSelector?: Values;
}

/** The bounds for one type of object. */
export interface LimitRangeItem {
  /** What the bounds apply to. @default "Container" */
  readonly type?: "Container" | "Pod" | "PersistentVolumeClaim";
  /** The limits of a container that sets none. @default `max` */
  readonly default?: Quantities;
  /** The requests of a container that sets none. @default `default`, or else `min` */
  readonly defaultRequest?: Quantities;
  /** The smallest requests. @default none */
  readonly min?: Quantities;
  /** The largest limits. @default none */
  readonly max?: Quantities;
  /** The largest ratio of a limit to its request. @default none */
  readonly maxLimitRequestRatio?: Quantities;
}

/** The spec of a LimitRange. */
export interface TeamLimitRange {
  /**
   * The bounds, at most one for each type.
   * @minItems 1
   * @upstream limit
   */
  readonly limits: readonly LimitRangeItem[];
}

/** A NetworkPolicy that lets in the team's own namespaces, and what is named here. */
export interface TeamNetworkPolicy {
  /** Other namespaces whose pods may connect, such as "monitoring". @default none @literal */
  readonly fromNamespaces?: readonly string[];
  /** Addresses that may connect, such as the subnets of a load balancer. @default none @literal */
  readonly fromCidrs?: readonly string[];
  /** More ingress rules, as Kubernetes has them. @default none */
  readonly ingress?: readonly Values[];
  /**
   * Egress rules, as Kubernetes has them. The pods then reach only these, the team's namespaces, DNS and the Pod Identity agent.
   * @default egress is not restricted
   */
  readonly egress?: readonly Values[];
  /** The pods that the policy covers, as Kubernetes selects them. @default all */
  readonly podSelector?: Values;
}

/** What a team sets for all of its namespaces, and a namespace may replace. */
export interface NamespaceRules {
  /** What the team's people may do in the namespace. @default "edit" @literal */
  readonly access?: TeamAccess;
  /** The standard that the API server holds pods to. False sets no label. @default "baseline" */
  readonly podSecurity?: PodSecurityLevel | false;
  /** The namespace's quota. One on CPU or memory refuses pods that ask for none, unless `limitRange` has a default. @default none */
  readonly resourceQuota?: TeamResourceQuota | false;
  /** Default and allowed sizes of containers, pods and volumes. @default none */
  readonly limitRange?: TeamLimitRange | false;
  /** Closes the namespace to others. `{}` lets in only the team's own namespaces. @default none */
  readonly networkPolicy?: TeamNetworkPolicy | false;
}

/** A service account with an IAM role of its own. */
export interface TeamServiceAccount {
  /**
   * The role. Give it permissions with `policyStatements` and `additionalPolicies`.
   * @default a role named after the service account, with no permissions
   */
  readonly iamRole?: RoleOptions | Existing;
  /**
   * How the pods get the role's credentials.
   * @default "irsa" if one of the cluster's Fargate profiles selects the namespace, or else "pod-identity"
   * @literal
   */
  readonly identity?: IdentityKind;
}

export interface TeamNamespace extends NamespaceRules {
  /** Whether to create the namespace. @default true, except for "default" and Kubernetes' other own namespaces */
  readonly create?: boolean;
  /** Whether the namespace stays, with all in it, when it leaves the program. To delete it, deploy false first. @default true */
  readonly retain?: boolean;
  /** Labels of the namespace, over the team's. @default none */
  readonly labels?: Readonly<Record<string, string>>;
  /** Annotations of the namespace, over the team's. @default none */
  readonly annotations?: Readonly<Record<string, string>>;
  /**
   * The service accounts of the team's workloads, by name.
   * @default none
   * @literal
   * @upstream service_account create_service_account
   */
  readonly serviceAccounts?: Readonly<Record<string, TeamServiceAccount>>;
}

/** @checked */
export interface TeamProps extends AwsProps, NamespaceRules {
  /** The cluster that the team works in. */
  readonly cluster: ICluster;
  /** The team's name: lower-case letters, digits and hyphens. @literal */
  readonly name: string;
  /**
   * The team's namespaces, by name.
   * @default one of the team's name, or none with `enableAdmin`
   * @literal
   */
  readonly namespaces?: Readonly<Record<string, TeamNamespace>>;
  /**
   * The IAM users, roles and accounts that may assume the team's role, by ARN.
   * @default none, and no role is created
   * @minItems 1
   */
  readonly users?: readonly string[];
  /**
   * Narrows `users` to the callers whose ARN matches one of these patterns, such as the roles of an SSO permission set.
   * @default all of `users`
   * @minItems 1
   */
  readonly principalArns?: readonly string[];
  /**
   * The role as which the team's people use the cluster. It gets an access entry.
   * @default one named after the team, if there are `users`
   * @upstream create_iam_role
   */
  readonly iamRole?: RoleOptions | Existing;
  /**
   * More Kubernetes groups that get the team's access, such as those of an OIDC provider.
   * @default none
   * @literal
   */
  readonly groups?: readonly string[];
  /** Whether the team's role administers the whole cluster. @default false */
  readonly enableAdmin?: boolean;
  /** Whether the team may list the cluster's namespaces and nodes. @default true, unless it has `enableAdmin` */
  readonly createClusterRole?: boolean;
  /** Labels of the team's namespaces, policies and RBAC objects. @default none */
  readonly labels?: Readonly<Record<string, string>>;
  /** Annotations of the same objects. @default none */
  readonly annotations?: Readonly<Record<string, string>>;
}
