import { isDeepStrictEqual } from "node:util";
import type { EksPodIdentityAssociation } from "@cdktf/provider-aws/lib/eks-pod-identity-association/index.js";
import type { IamPolicy } from "@cdktf/provider-aws/lib/iam-policy/index.js";
import type { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import type { Release } from "@cdktf/provider-helm/lib/release/index.js";
import type { TerraformOutput, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { AwsSite } from "../aws/site.js";
import { partsOf, runsOnFargate } from "../eks/cluster/parts.js";
import { checkNoSettings, mergeValues, type ChartDescription } from "../kubernetes/chart-options.js";
import { createGitOpsOutput, type GitOpsBundle } from "../kubernetes/gitops.js";
import type { IdentityKind } from "../kubernetes/identity.js";
import { checkManifest, createManifest } from "../kubernetes/manifest.js";
import { checkDescription, createRelease } from "../kubernetes/release.js";
import { workloadsOf } from "../kubernetes/workload-order.js";
import { error, propPath, warning, within, type Problems } from "../terraform/problem.js";
import { readProps } from "../terraform/props/props.js";
import { report } from "../terraform/synth/report.js";
import { checkAtSynth } from "../terraform/synth/synth.js";
import type { AddonContext, AddonDefinition, AddonFacts, AddonProps } from "./addon-props.js";
import { createAddonRole, type AddonRole } from "./addon-role.js";
import { SHAPES } from "./shapes.generated.js";

export interface AddonResources {
  readonly iamRole?: IamRole;
  readonly iamPolicy?: IamPolicy;
  readonly podIdentityAssociations: readonly EksPodIdentityAssociation[];
  /** There is none with `gitOps`. */
  readonly release?: Release;
  readonly manifests: Readonly<Record<string, TerraformResource>>;
  /** There is one only with `gitOps`. */
  readonly output?: TerraformOutput;
}

/** A Helm chart with the IAM role of its pods. Every add-on is one, and a definition makes one of any chart. */
export class Addon<Props extends AddonProps = AddonProps> extends Construct {
  readonly namespace: string;
  /** How the pods get their role, if they have one. */
  readonly identity?: IdentityKind;
  readonly iamRoleArn?: string;
  readonly iamRoleName?: string;
  readonly iamPolicyArn?: string;
  /** The chart with its merged values, and the manifests, whoever installs them. */
  readonly gitOps: GitOpsBundle;
  readonly resources: AddonResources;

  constructor(scope: Construct, id: string, input: Props, given: AddonDefinition<Props>) {
    super(scope, id);
    const definition = readDefinition(this, given);
    const props = readProps(this, SHAPES, definition.own?.shape ?? "AddonProps", input);
    const site = new AwsSite(this, props, props.cluster);
    const context = contextOf(site, props, props.version ?? definition.version);
    this.namespace = props.namespace ?? definition.namespace;
    const aws = createAddonRole(site, definition, context, this.namespace);
    const chart = describeChart(definition, context, this.namespace, aws);
    for (const [key, manifest] of Object.entries(props.manifests ?? {}))
      site.check(within(propPath("manifests", key), checkManifest(manifest)));
    checkAtSynth(this, () => checkSetup(definition, props, chart));
    checkAtSynth(this, () => definition.own?.check?.(context) ?? []);

    this.gitOps = { charts: [chart], manifests: Object.values(props.manifests ?? {}) };
    if (props.gitOps) site.check(checkNoSettings(props), checkDescription(site, props.cluster, chart));
    this.resources = {
      iamRole: aws.role?.resource,
      iamPolicy: aws.policy,
      podIdentityAssociations: aws.associations,
      ...(props.gitOps
        ? { manifests: {}, output: createGitOpsOutput(site, this.gitOps) }
        : install(site, definition, props, chart, aws)),
    };
    this.identity = aws.identity;
    this.iamRoleArn = aws.role?.arn;
    this.iamRoleName = aws.role?.name;
    this.iamPolicyArn = aws.policy?.arn;
  }
}

/** A user's definition may come from JavaScript, like any props. */
function readDefinition<Props extends AddonProps>(
  scope: Construct,
  given: AddonDefinition<Props> | undefined,
): AddonDefinition<Props> {
  if (given?.own) return given;
  const { values, statements, ...rest } = given ?? {};
  const asFunction = <T>(name: string, value: T | undefined): T | undefined => {
    if (value === undefined || typeof value === "function") return value;
    report(scope, [error(`definition.${name}`, "is not a function.", `Write ${name}: (context) => (...).`)]);
    return undefined;
  };
  const functions = {
    values: asFunction("values", values),
    statements: asFunction("statements", statements),
  };
  const facts = readProps(scope, SHAPES, "AddonFacts", rest as AddonFacts, "definition");
  if (statements && Object.keys(facts.serviceAccounts ?? {}).length === 0) {
    const fix = "Name the service account that gets the rights.";
    report(scope, [error("definition.statements", "has no effect without serviceAccounts.", fix)]);
  }
  return { ...facts, ...functions };
}

/** The account is looked up only for an add-on that asks. */
function contextOf<Props extends AddonProps>(
  site: AwsSite,
  props: Props,
  version: string,
): AddonContext<Props> {
  return {
    props,
    version,
    cluster: props.cluster,
    get region() {
      return site.regionName;
    },
    get partition() {
      return site.partition;
    },
    get accountId() {
      return site.accountId;
    },
  };
}

function describeChart<Props extends AddonProps>(
  definition: AddonDefinition<Props>,
  context: AddonContext<Props>,
  namespace: string,
  aws: AddonRole,
): ChartDescription {
  const { props, cluster, version } = context;
  const fargateValues = runsOnFargate(cluster, namespace) ? definition.fargateValues : undefined;
  return {
    name: props.name ?? definition.chart,
    namespace,
    repository: props.repository ?? definition.repository,
    chart: props.chart ?? definition.chart,
    version,
    values: mergeValues(definition.values?.(context), fargateValues, aws.values, props.values),
  };
}

function install(
  site: AwsSite,
  { description, hasBlockingWebhook }: AddonFacts,
  props: AddonProps,
  chart: ChartDescription,
  { role, associations }: AddonRole,
): Pick<AddonResources, "release" | "manifests"> {
  const { cluster } = props;
  // A pod that starts before its association gets no credentials until it is restarted.
  const dependsOn = [role?.resource, ...(role?.grants ?? []), ...associations];
  const release = createRelease(site, cluster, {
    id: [],
    prop: "",
    chart,
    settings: { description, ...props },
    dependsOn,
  });
  if (hasBlockingWebhook) workloadsOf(cluster).webhooks.push(release);
  const manifests = Object.entries(props.manifests ?? {}).map(([key, manifest]) => [
    key,
    createManifest(site, cluster, [key], manifest, { dependsOn: [release] }),
  ]);
  return { release, manifests: Object.fromEntries(manifests) };
}

function* checkSetup(
  facts: AddonFacts,
  { cluster, wait }: AddonProps,
  { namespace, values }: ChartDescription,
): Problems {
  if (partsOf(cluster).addons.has(facts.chart)) {
    yield error(
      "cluster",
      `has the EKS add-on ${facts.chart}, which installs the same objects.`,
      "Keep one of the two.",
    );
  }
  if (
    runsOnFargate(cluster, namespace, {}) &&
    !isDeepStrictEqual(mergeValues(facts.fargateValues, values), values)
  ) {
    const cause = `got a Fargate profile for ${namespace} after this add-on, which needs other values there.`;
    yield error("cluster", cause, "Add the profile first.");
  }
  if (facts.hasBlockingWebhook && wait === false && values.enableServiceMutatorWebhook !== false) {
    const cause = "is false, so other charts may be refused by a webhook whose pods do not run yet.";
    yield warning("webhook-not-awaited", "wait", cause, "Remove it.");
  }
}
