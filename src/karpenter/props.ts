import type { Existing, NameOptions } from "../aws/options.js";
import type { PolicyOptions } from "../aws/policy.js";
import type { RoleOptions } from "../aws/role.js";
import type { AwsProps } from "../aws/site.js";
import type { ICluster } from "../eks/cluster/interface.js";
import type { NodeRoleOptions } from "../eks/compute/node-role.js";
import type { ReleaseSettings, Values } from "../kubernetes/chart-options.js";
import type { IdentityKind } from "../kubernetes/identity.js";
import type { PodPlacement } from "../scheduling/chart-pods.js";
import type { QueueOptions } from "../aws/event-queue.js";

/** The queue that tells the controller of instances about to go. */
export type KarpenterQueueOptions = QueueOptions;

/** An instance profile of the node role. What is not set here is as the node role has it. */
export interface KarpenterInstanceProfileOptions extends NameOptions {
  /**
   * Its path in IAM.
   * @default the node role's
   * @maxLength 512
   */
  readonly path?: string;
}

/** The release of the chart `karpenter-crd`. It has the controller's repository, version and namespace. */
export interface KarpenterCrdOptions {
  /**
   * The release's name.
   * @default "karpenter-crd"
   */
  readonly name?: string;
  /**
   * The chart's values, merged over ours.
   * @default none
   */
  readonly values?: Values;
  /**
   * Whether to take over CRDs that are there already, such as those that the controller's chart installed.
   * @default true
   */
  readonly takeOwnership?: boolean;
  /**
   * Whether the CRDs, and so every pool and node, stay when this release is replaced or removed. Before Karpenter 1.2
   * the chart cannot keep them, so a plan that would replace it fails.
   * @default true
   */
  readonly keep?: boolean;
}

/**
 * The release settings are those of the controller's release, where `skipCrds` is true by default.
 * @checked
 */
export interface KarpenterProps extends AwsProps, ReleaseSettings, PodPlacement {
  /**
   * The cluster to scale.
   * @upstream cluster_name cluster_ip_family
   */
  readonly cluster: ICluster;
  /**
   * Karpenter's version, such as "1.14.1", from 0.33 on. It decides the charts, the IAM permissions, the queue's
   * events and what a node pool may hold.
   * @literal
   * @upstream chart_version
   */
  readonly version: string;
  /**
   * False creates nothing, whatever else is set.
   * @default true
   */
  readonly create?: boolean;
  /**
   * The controller's namespace.
   * @default "kube-system"
   */
  readonly namespace?: string;
  /**
   * The controller's service account.
   * @default "karpenter"
   */
  readonly serviceAccount?: string;
  /**
   * How the controller gets its role's credentials.
   * @default "irsa" if one of the cluster's Fargate profiles selects the controller, or else "pod-identity"
   * @literal
   * @upstream enable_irsa enable_pod_identity
   */
  readonly identity?: IdentityKind;
  /**
   * Whether to tie the service account to the role, with Pod Identity.
   * @default true
   */
  readonly createPodIdentityAssociation?: boolean;
  /**
   * The controller's role. An existing one gets no policy.
   * @default a role with the prefix "KarpenterController-"
   */
  readonly iamRole?: RoleOptions | Existing;
  /**
   * The controller's policies. The permissions take three, of which two have a suffix after this name, and
   * `statements` take a fourth. An existing policy is attached in place of them all.
   * @default policies with the prefix "KarpenterController-"
   */
  readonly iamPolicy?: PolicyOptions | Existing | false;
  /**
   * Whether the controller's permissions are one inline policy, in place of managed ones.
   * @default false
   */
  readonly enableInlinePolicy?: boolean;
  /**
   * The ARNs of all SSM parameters from which the controller may read image ids.
   * @default AWS's public parameters, which aliases such as "al2023@latest" need
   */
  readonly amiIdSsmParameterArns?: readonly string[];
  /**
   * Whether the controller drains nodes before EC2 takes them away. False is the same as `queue: false`.
   * @default true
   */
  readonly enableSpotTermination?: boolean;
  /**
   * The interruption queue. An existing one, given by its ARN, keeps its own policy and event rules.
   * @default a queue, its policy and its event rules
   */
  readonly queue?: KarpenterQueueOptions | Existing | false;
  /**
   * The start of the event rules' names.
   * @default "Karpenter"
   */
  readonly ruleNamePrefix?: string;
  /**
   * The start of the event rules' descriptions.
   * @default "Karpenter interrupt - "
   * @maxLength 450
   */
  readonly ruleDescriptionPrefix?: string;
  /**
   * The id of each rule's target.
   * @default "KarpenterInterruptionQueueTarget"
   * @minLength 1
   * @maxLength 64
   */
  readonly ruleTargetId?: string;
  /**
   * The role of the nodes that Karpenter launches.
   * @default a role with "Karpenter-" and the cluster's name as its prefix
   */
  readonly nodeIamRole?: NodeRoleOptions | Existing;
  /**
   * Whether to let the node role join the cluster.
   * @default true
   */
  readonly createAccessEntry?: boolean;
  /**
   * The type of that access entry.
   * @default "EC2_LINUX"
   */
  readonly accessEntryType?: "EC2_LINUX" | "EC2_WINDOWS";
  /**
   * An instance profile of the node role, which node classes then use. A cluster with no way to IAM needs one.
   * @default false: the controller makes one for each node class
   */
  readonly instanceProfile?: KarpenterInstanceProfileOptions | Existing | false;
  /**
   * Whether to create the role that EC2 needs for spot instances. An account has at most one.
   * @default false
   */
  readonly createSpotServiceLinkedRole?: boolean;
  /**
   * Whether to let all traffic pass between the node security group and the primary one, which Fargate pods have.
   * @default true if the cluster has a node security group, and a Fargate profile
   */
  readonly createFargateSecurityGroupRules?: boolean;
  /**
   * The name of the controller's release.
   * @default "karpenter"
   */
  readonly name?: string;
  /**
   * The repository of the charts `karpenter` and `karpenter-crd`, such as a mirror in private ECR.
   * @default "oci://public.ecr.aws/karpenter"
   */
  readonly repository?: string;
  /**
   * The values of the controller's chart, merged over ours.
   * @default none
   * @upstream set
   */
  readonly values?: Values;
  /**
   * The path of a values file, or a list of paths. Synth reads them, and merges `values` over them.
   * @default none
   * @upstream values_files
   */
  readonly valuesFile?: string | readonly string[];
  /**
   * The release that holds the CRDs. Removing it from a deployed stack deletes them, and every pool with them.
   * @default a release that takes over any CRDs that are there
   */
  readonly crds?: KarpenterCrdOptions | false;
  /**
   * Whether to create only the AWS side, and give the charts and manifests as an output for Argo CD or Flux.
   * @default false
   * @upstream create_kubernetes_resources
   */
  readonly gitOps?: boolean;
  /**
   * Whether a plan fails when the version would skip a release that an upgrade has to stop at. It also keeps
   * the deployed version in an SSM parameter, which the cluster's guard reads.
   * @default true, and off with `gitOps`
   */
  readonly upgradeGuard?: boolean;
}

/** The props of a `Karpenter` that creates nothing, which needs no cluster and no version. */
export interface DisabledKarpenterProps extends Partial<KarpenterProps> {
  /** Creates nothing. */
  readonly create: false;
}
