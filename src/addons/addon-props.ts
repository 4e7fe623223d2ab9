import type { Existing } from "../aws/options.js";
import type { PolicyOptions } from "../aws/policy.js";
import type { RoleOptions } from "../aws/role.js";
import type { AwsProps } from "../aws/site.js";
import type { IamStatement } from "../aws/statements.js";
import type { ICluster } from "../eks/cluster/interface.js";
import type { ReleaseSettings, Values } from "../kubernetes/chart-options.js";
import type { IdentityKind } from "../kubernetes/identity.js";
import type { Problems } from "../terraform/problem.js";

/**
 * What every add-on takes.
 * @checked
 */
export interface AddonChartProps extends ReleaseSettings, Omit<AwsProps, "tags"> {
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
   * Objects to apply once the release is ready, such as an issuer or a secret store, under keys of your choice.
   * @default none
   * @literal
   */
  readonly manifests?: Readonly<Record<string, Values>>;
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
   * @default "irsa" if one of the cluster's Fargate profiles so far selects the namespace, or else "pod-identity"
   * @literal
   */
  readonly identity?: IdentityKind;
  /**
   * The pods' role.
   * @default one is created, if the add-on needs any rights
   * @upstream create_role role_name role_path role_description role_policies role_permissions_boundary_arn
   */
  readonly iamRole?: RoleOptions | Existing | false;
  /**
   * The policy of the created role.
   * @default the rights that the add-on needs, under the role's name
   * @upstream policy_name policy_path policy_description policy_statements
   */
  readonly iamPolicy?: PolicyOptions | Existing | false;
}

/**
 * The fixed facts of an add-on.
 * @checked
 */
export interface AddonFacts {
  /** The chart's name, which is also the release's. @literal */
  readonly chart: string;
  /** The chart's repository. */
  readonly repository: string;
  /** The chart's default version. */
  readonly version: string;
  /** The default namespace. */
  readonly namespace: string;
  /** The release's description. @default none */
  readonly description?: string;
  /**
   * The service accounts that get the role: each name, under the dotted path of the value that holds its `name`
   * and `annotations`. The prop `serviceAccount` renames the first.
   * @default none, so there is no role
   * @literal
   */
  readonly serviceAccounts?: Readonly<Record<string, string>>;
  /** The role's default name. @default the chart's name */
  readonly roleName?: string;
  /** The role's default description. @default none */
  readonly roleDescription?: string;
  /** The policy's default description. @default none */
  readonly policyDescription?: string;
  /** More values, for when a Fargate profile selects the namespace. @default none */
  readonly fargateValues?: Values;
  /** Whether other charts and manifests wait for this one, whose webhook refuses objects until it runs. @default false */
  readonly hasBlockingWebhook?: boolean;
}

/** What an add-on's values and rights may depend on. Any of the strings may be a token. */
export interface AddonContext<Props extends AddonProps = AddonProps> {
  readonly props: Props;
  readonly cluster: ICluster;
  /** The chart's version. */
  readonly version: string;
  readonly region: string;
  /** "aws", "aws-us-gov", "aws-cn" and so on. */
  readonly partition: string;
  readonly accountId: string;
}

/** All that tells one add-on from another. */
export interface AddonDefinition<Props extends AddonProps = AddonProps> extends AddonFacts {
  /** The values that the chart needs in this cluster. @default none */
  readonly values?: (context: AddonContext<Props>) => Values;
  /** The rights that its pods need. @default none */
  readonly statements?: (context: AddonContext<Props>) => readonly IamStatement[];
  /** @internal */
  readonly own?: OwnProps<Props>;
}

/** How the props of one of this library's add-ons are checked. */
interface OwnProps<Props extends AddonProps> {
  /** The name of the props' interface. */
  readonly shape: string;
  /** The lists of ARNs that only shape the policy. */
  readonly arnLists?: readonly (keyof Props & string)[];
  /** Runs at synth. */
  readonly check?: (context: AddonContext<Props>) => Problems;
}
