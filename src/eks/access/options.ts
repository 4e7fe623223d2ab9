import type { Tags } from "../../aws/tags.js";

/**
 * Lets an IAM role or user into the cluster.
 * @checked
 */
export interface AccessEntryOptions {
  /** The role or user. */
  readonly principalArn: string;
  /** "STANDARD", or for nodes "EC2", "EC2_LINUX", "EC2_WINDOWS", "FARGATE_LINUX", "HYBRID_LINUX" or "HYPERPOD_LINUX". @default "STANDARD" */
  readonly type?: string;
  /** Its groups in Kubernetes, for your own RBAC. @default none */
  readonly kubernetesGroups?: readonly string[];
  /** Its user name in Kubernetes. @default chosen by EKS */
  readonly userName?: string;
  /** Its access policies, under keys of your choice. @default none @literal */
  readonly policyAssociations?: Readonly<Record<string, AccessPolicyOptions>>;
  /** Tags, over the cluster's. @default none */
  readonly tags?: Tags;
}

export interface AccessPolicyOptions {
  /** One of EKS's access policies: `arn:aws:eks::aws:cluster-access-policy/…`. */
  readonly policyArn: string;
  /** Where it holds. */
  readonly accessScope: {
    /** In the whole cluster, or in some namespaces. */
    readonly type: "cluster" | "namespace";
    /** Those namespaces. @default none */
    readonly namespaces?: readonly string[];
  };
}
