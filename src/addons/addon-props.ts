import type { Existing, NameOptions } from "../aws/options.js";
import type { PolicyOptions } from "../aws/policy.js";
import type { RoleOptions } from "../aws/role.js";
import type { AwsProps } from "../aws/site.js";
import type { ICluster } from "../eks/cluster/interface.js";
import type { ReleaseSettings, Values } from "../kubernetes/chart-options.js";
import type { IdentityKind } from "../kubernetes/identity.js";
import type { PodPlacement } from "../scheduling/chart-pods.js";
import type { QueueOptions } from "../aws/event-queue.js";
import type { LogGroupOptions } from "../eks/cluster/props.js";

/** What every add-on takes. */
export interface AddonChartProps extends ReleaseSettings, PodPlacement, Omit<AwsProps, "tags"> {
  /** The cluster to install it in. */
  readonly cluster: ICluster;
  /**
   * The chart's version.
   * @default the one that this release of the library pins
   * @minLength 1
   * @upstream chart_version
   */
  readonly version?: string;
  /**
   * The chart's repository, such as a mirror in private ECR.
   * @default the project's own
   */
  readonly repository?: string;
  /**
   * The chart's name in the repository.
   * @default the project's own
   * @minLength 1
   */
  readonly chart?: string;
  /**
   * The release's name.
   * @default the project's name for its chart
   */
  readonly name?: string;
  /**
   * The release's namespace.
   * @default the add-on's usual one
   */
  readonly namespace?: string;
  /**
   * Values to merge over the add-on's. Maps merge by key, a list replaces a list, and null removes a key.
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
   * Objects to apply once the release is ready, such as an issuer or a secret store, under keys of your choice.
   * @default none
   * @literal
   */
  readonly manifests?: Readonly<Record<string, Values>>;
  /**
   * More such objects, as YAML text with any number of documents, or as a list of texts.
   * @default none
   * @literal
   */
  readonly manifestsYaml?: string | readonly string[];
  /**
   * The path of a YAML file with more such objects, or a list of paths. Synth reads them.
   * @default none
   */
  readonly manifestsFile?: string | readonly string[];
  /**
   * Whether the chart's CRDs, and so the objects of their kinds, stay when the release is replaced or removed.
   * To delete them with it, deploy it with false first.
   * @default true
   */
  readonly keepCrds?: boolean;
  /**
   * Whether to create only the AWS side, and give the chart and manifests as an output for Argo CD or Flux.
   * @default false
   * @upstream create_kubernetes_resources create_release
   */
  readonly gitOps?: boolean;
}

/**
 * What an add-on takes whose pods may have an IAM role.
 * @checked
 */
export interface AddonProps extends AddonChartProps, Pick<AwsProps, "tags"> {
  /**
   * The name of the service account, both in the chart and in the role's trust.
   * @default the add-on's usual one
   * @upstream service_account_name
   */
  readonly serviceAccount?: string;
  /**
   * How the pods get the role's credentials.
   * @default "irsa" if one of the cluster's Fargate profiles selects the namespace, or else "pod-identity"
   * @literal
   */
  readonly identity?: IdentityKind;
  /**
   * The pods' role.
   * @default one is created, if the add-on needs any permissions
   * @upstream create_role role_name role_path role_description role_policies role_permissions_boundary_arn
   */
  readonly iamRole?: RoleOptions | Existing | false;
  /**
   * The policy of the created role.
   * @default the permissions that the add-on needs, under the role's name
   * @upstream policy_name policy_path policy_description policy_statements
   */
  readonly iamPolicy?: PolicyOptions | Existing | false;
}

/** The log group of an add-on. */
export interface AddonLogGroupOptions extends LogGroupOptions, NameOptions {
  /** Whether the group and its logs stay after a destroy. @default false */
  readonly skipDestroy?: boolean;
}

/**
 * What an add-on takes that writes logs to CloudWatch.
 * @checked
 */
export interface AddonLogProps {
  /**
   * The log group. `existing` takes its name.
   * @default one is created, under a prefix that holds the cluster's name
   * @upstream aws_for_fluentbit_cw_log_group fargate_fluentbit_cw_log_group
   */
  readonly cloudwatchLogGroup?: AddonLogGroupOptions | Existing | false;
}

/**
 * What an add-on takes that reads events from a queue.
 * @checked
 */
export interface AddonQueueProps {
  /**
   * The queue. `existing` takes the ARN of one in this account and region, whose rules are yours to create.
   * @default one is created, with its rules
   * @upstream aws_node_termination_handler_sqs
   */
  readonly queue?: QueueOptions | Existing;
}
