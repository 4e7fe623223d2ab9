import type { IamStatement, PolicyStatement } from "../aws/statements.js";
import type { ICluster } from "../eks/cluster/interface.js";
import type { Values } from "../kubernetes/chart-options.js";
import type { TemplatedCrds } from "../kubernetes/kept-crds.js";
import type { ChartPods } from "../scheduling/chart-pods.js";
import type { Nodes } from "../scheduling/nodes.js";
import type { AddonProps } from "./addon-props.js";
import type { EventRule } from "../aws/event-queue.js";
import type { IdentityKind } from "../kubernetes/identity.js";

/** A prop that one add-on has of its own. Synth holds it to this, as it does every other prop. */
export interface PropDeclaration {
  /**
   * "strings" is a list, and "arns" one of ARNs. "resources" is a list of ARNs, wildcards allowed, that only says what
   * the policy covers. "data" is any plain data, and an object of declarations is an object of such props.
   */
  readonly type:
    | "string"
    | "number"
    | "boolean"
    | "strings"
    | "arns"
    | "resources"
    | "data"
    | Readonly<Record<string, PropDeclaration>>;
  /** Whether it has to be given. @default false */
  readonly required?: boolean;
  /** Whether it decides which resources exist, and so cannot be a token. @default false */
  readonly literal?: boolean;
  /** The only values that a string may have. @default any @minItems 1 @literal */
  readonly choices?: readonly string[];
  /** The fewest items that a list may have. @default 0 @literal */
  readonly minItems?: number;
  /** Names under which a user may try it, such as a Terraform module's. They feed "did you mean". @default none */
  readonly formerNames?: readonly string[];
}

/** An API that another chart brings. The add-on is installed after whatever brings it. */
export interface AddonNeed {
  /** The group of its CRDs, such as "cert-manager.io". @literal */
  readonly apiGroup: string;
  /** What synth advises if nothing brings it. @default none, for an add-on that also works without it */
  readonly fix?: string;
}

/** A chart in the same repository that holds only the add-on's CRDs, and is installed before it. */
export interface CrdChart {
  /** The chart's name. */
  readonly chart: string;
  /** Its version. */
  readonly version: string;
  /** The release's name. */
  readonly releaseName: string;
  /** The release's namespace. */
  readonly namespace: string;
  /** The release's description. @default none */
  readonly description?: string;
  /** The value that takes the add-on's namespace. @default none @literal */
  readonly namespaceValue?: string;
}

/**
 * The fixed facts of an add-on.
 * @checked
 */
export interface AddonFacts {
  /** The chart's name. @literal */
  readonly chart: string;
  /** The release's default name. @default the chart's name */
  readonly releaseName?: string;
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
  /** How the pods get the role, for software that can do only one of the two. @default as for the prop @literal */
  readonly identity?: IdentityKind;
  /** The names of policies that AWS manages, for the role. @default none @literal */
  readonly managedPolicies?: readonly string[];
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
  /**
   * The chart's workloads. They say where `tolerations` and `nodeSelector` go, and which nodes the release waits for.
   * @default one, of which only the values `tolerations`, `nodeSelector` and `affinity` are known
   */
  readonly pods?: readonly ChartPods[];
  /**
   * The API groups of the chart's CRDs, such as "cert-manager.io". Objects of these groups wait for the release.
   * @default unknown, so objects wait for it if nothing else is known to bring their CRD
   * @literal
   */
  readonly apiGroups?: readonly string[];
  /** How to keep the CRDs among the chart's templates. @default it has none, or has them in its crds folder */
  readonly templatedCrds?: TemplatedCrds;
  /**
   * The AWS services that its pods call, as VPC endpoints name them. Each counts while the role has an action of it.
   * @default none
   * @literal
   */
  readonly awsServices?: readonly string[];
  /** The public registry of its images, which pods with no internet access cannot pull from. @default unknown */
  readonly imageRegistry?: string;
  /** Values that have to be false where the pods have no internet access. @default none @literal */
  readonly internetValues?: readonly string[];
  /** The APIs that it uses of other charts. @default none */
  readonly needs?: readonly AddonNeed[];
  /** The chart of its CRDs. @default none */
  readonly crdChart?: CrdChart;
  /** Makes synth warn that the chart is no longer maintained. @default it is maintained */
  readonly retired?: { readonly since: string; readonly fix: string };
  /** The add-on's own props, by name. @default none @literal */
  readonly props?: Readonly<Record<string, PropDeclaration>>;
}

/** What an add-on's values and permissions may depend on. Any of the strings may be a token. */
export interface AddonContext<Props extends AddonProps = AddonProps> {
  readonly props: Props;
  readonly cluster: ICluster;
  /** The chart's version. */
  readonly version: string;
  readonly region: string;
  /** "aws", "aws-us-gov", "aws-cn" and so on. */
  readonly partition: string;
  readonly accountId: string;
  /** The log group, if the definition has `logGroup` and the user has not turned it off. */
  readonly logGroup?: { readonly name: string; readonly arn: string };
  /** The queue, if the definition has `queue`. */
  readonly queue?: { readonly url: string; readonly arn: string };
}

/** A queue that EventBridge feeds. */
export interface AddonQueue {
  /** Its default name. */
  readonly name: string;
  /** The rules that feed it, under keys for their addresses. */
  readonly rules: Readonly<Record<string, EventRule>>;
  /** The id of each rule's target. @default a unique one */
  readonly targetId?: string;
}

/** One more policy for the role, since a policy holds only 6,144 characters. */
export interface AddonPolicy {
  /** The start of its name. */
  readonly name: string;
  /** Its description. @default none */
  readonly description?: string;
  /** What it allows. */
  readonly statements: readonly IamStatement[];
}

/** What an add-on's check sees. It runs at synth, when the whole program is known. */
export interface AddonCheckContext<Props extends AddonProps = AddonProps> extends AddonContext<Props> {
  readonly namespace: string;
  /** The chart's values, with the user's merged in. */
  readonly values: Values;
  /** All nodes of the cluster. Those of the kind "other" stand for any that the program does not describe. */
  readonly nodes: readonly Nodes[];
}

/** Something that an add-on's check finds wrong. */
export interface AddonProblem {
  /** The prop that causes it. */
  readonly prop: string;
  /** What is wrong. It reads on from the prop's name: "is 0, so no logs are kept." */
  readonly cause: string;
  /** What to do, as a sentence. */
  readonly fix: string;
  /** Makes it a warning, which `acknowledgeWarning` silences by this id. @default none, so it stops synth */
  readonly warningId?: string;
}

/** All that tells one add-on from another. */
export interface AddonDefinition<Props extends AddonProps = AddonProps> extends AddonFacts {
  /** The values that the chart needs in this cluster. @default none */
  readonly values?: (context: AddonContext<Props>) => Values;
  /** The permissions that its pods need, as `policyStatements` takes them or as IAM's JSON has them. @default none */
  readonly statements?: (context: AddonContext<Props>) => readonly (PolicyStatement | IamStatement)[];
  /** More policies for the role, under keys for their addresses. @default none */
  readonly policies?: (context: AddonContext<Props>) => Readonly<Record<string, AddonPolicy>>;
  /** The default name prefix of a log group. The add-on then takes `AddonLogProps`. @default no log group */
  readonly logGroup?: (context: AddonContext<Props>) => string;
  /** The queue that its pods read. The add-on then takes `AddonQueueProps`. @default no queue */
  readonly queue?: (context: AddonContext<Props>) => AddonQueue;
  /** Objects to apply after the release, by key. The prop `manifests` may replace each. @default none */
  readonly manifests?: (context: AddonContext<Props>) => Readonly<Record<string, Values>>;
  /** What else synth should find wrong. @default nothing */
  readonly check?: (context: AddonCheckContext<Props>) => Iterable<AddonProblem>;
}
