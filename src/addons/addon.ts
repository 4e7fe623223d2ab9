import type { EksPodIdentityAssociation } from "@cdktf/provider-aws/lib/eks-pod-identity-association/index.js";
import type { IamPolicy } from "@cdktf/provider-aws/lib/iam-policy/index.js";
import type { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import type { CloudwatchLogGroup } from "@cdktf/provider-aws/lib/cloudwatch-log-group/index.js";
import type { SqsQueue } from "@cdktf/provider-aws/lib/sqs-queue/index.js";
import type { Release } from "@cdktf/provider-helm/lib/release/index.js";
import type { TerraformOutput, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { AwsSite } from "../aws/site.js";
import { clusterState, runsOnFargate } from "../eks/cluster/registry.js";
import { follow, nodesOf } from "../eks/cluster/state.js";
import { placementValues, UNDESCRIBED_PODS } from "../scheduling/chart-pods.js";
import { dataAt, textOf } from "../scheduling/data.js";
import {
  checkNoSettings,
  mergeValues,
  type ChartDescription,
  type Values,
} from "../kubernetes/chart-options.js";
import { createGitOpsOutput, type GitOpsBundle } from "../kubernetes/gitops.js";
import type { IdentityKind } from "../kubernetes/identity.js";
import { crdPolicyValues, guardCrds } from "../kubernetes/kept-crds.js";
import type { NamedObject } from "../kubernetes/manifest-set.js";
import { createManifest } from "../kubernetes/manifest.js";
import { checkDescription, createRelease, podsOf, writeValues } from "../kubernetes/release.js";
import { withValuesFile } from "../kubernetes/yaml-input.js";
import { readProps } from "../terraform/props/props.js";
import { checkAtSynth } from "../terraform/synth/synth.js";
import type { AddonLogProps, AddonProps } from "./addon-props.js";
import { checkPods, checkSetup } from "./addon-checks.js";
import type { AddonContext, AddonDefinition, AddonFacts } from "./definition.js";
import { createAddonRole, type AddonRole } from "./addon-role.js";
import { addonObjects } from "./addon-objects.js";
import { checkOwnProps, shapesWith } from "./own-props.js";
import { readDefinition } from "./read-definition.js";
import { registerNodeObjects } from "../eks/nodes/objects.js";
import type { Pod } from "../scheduling/pods.js";
import { createLogGroup } from "./log-group.js";
import { createQueue } from "./queue.js";

export interface AddonResources {
  readonly iamRole?: IamRole;
  readonly iamPolicy?: IamPolicy;
  readonly podIdentityAssociations: readonly EksPodIdentityAssociation[];
  readonly logGroup?: CloudwatchLogGroup;
  readonly queue?: SqsQueue;
  /** There is none with `gitOps`. */
  readonly release?: Release;
  /** The release of a definition's `crdChart`. */
  readonly crdRelease?: Release;
  readonly manifests: Readonly<Record<string, TerraformResource>>;
  /** There is one only with `gitOps`. */
  readonly output?: TerraformOutput;
}

/** A Helm chart with the IAM role of its pods. Every add-on is one, and a definition makes one of any chart. */
export class Addon<Props extends AddonProps = AddonProps> extends Construct {
  readonly namespace: string;
  readonly iamRoleArn?: string;
  readonly iamRoleName?: string;
  readonly iamPolicyArn?: string;
  /** The chart with its merged values, and the manifests, whoever installs them. */
  readonly gitOps: GitOpsBundle;
  readonly resources: AddonResources;
  /** The props after they were checked, for a subclass that creates more. */
  protected readonly checkedProps: Props;
  private readonly aws: AddonRole;

  constructor(scope: Construct, id: string, input: Props, addonDefinition: AddonDefinition<Props>) {
    super(scope, id);
    const definition = readDefinition(this, addonDefinition);
    const { props: declarations = {} } = definition;
    const props = withValuesFile(this, readProps(this, shapesWith(definition), "AddonProps", input));
    const { cluster, namespace = definition.namespace } = props;
    const site = new AwsSite(this, props, cluster);
    site.check(checkOwnProps(declarations, props));
    const context = contextOf(site, props, props.version ?? definition.version);
    const logGroup =
      definition.logGroup && createLogGroup(site, props as AddonLogProps, definition.logGroup(context));
    const queue = definition.queue && createQueue(site, context, definition.queue(context));
    Object.assign(context, { logGroup, queue });
    const aws = createAddonRole(site, definition, context, namespace);
    const chart = describeChart(definition, context, namespace, aws);
    const crds = describeCrdChart(definition, chart.description);
    const objects = addonObjects(this, props, definition.manifests?.(context));
    registerNodeObjects(cluster, this, objects);
    if (props.gitOps) clusterState(cluster).gitOpsCharts.add(definition.chart);
    const pods = (): Pod[] => podsOf(definition.pods ?? [], chart.description);
    clusterState(cluster).chartPods.push(pods);
    checkAtSynth(this, () =>
      checkPods(definition, props, {
        pods: pods(),
        values: chart.description.values,
        identity: aws.identity?.kind,
      }),
    );
    checkAtSynth(this, () => checkSetup(definition, props, chart.description));
    checkAtSynth(this, () => {
      const whole = { namespace, values: chart.description.values, nodes: nodesOf(clusterState(cluster)) };
      return (
        definition.check?.(
          Object.assign(contextOf(site, props, context.version), { logGroup, queue }, whole),
        ) ?? []
      );
    });

    this.gitOps = {
      charts: [...(crds ? [crds] : []), chart.description],
      manifests: objects.map(({ data }) => data),
    };
    if (props.gitOps) site.check(checkNoSettings(props), checkDescription(site, cluster, chart.description));
    this.resources = {
      iamRole: aws.role?.resource,
      iamPolicy: aws.policy,
      logGroup: logGroup?.resource,
      queue: queue?.resource,
      podIdentityAssociations: aws.identity?.associations ?? [],
      ...(props.gitOps
        ? { manifests: {}, output: createGitOpsOutput(site, this.gitOps) }
        : install(site, definition, props, chart.description, aws, objects, crds)),
    };
    site.guard(this.resources.release ?? aws.role?.resource);
    follow(clusterState(cluster), "Fargate profiles", () => {
      chart.updateValues();
      if (this.resources.release) writeValues(site, [], this.resources.release, chart.description);
    });
    this.checkedProps = props;
    this.aws = aws;
    this.namespace = namespace;
    this.iamRoleArn = aws.role?.arn;
    this.iamRoleName = aws.role?.name;
    this.iamPolicyArn = aws.policy?.arn;
  }

  /** How the pods get their role, if they have one. */
  get identity(): IdentityKind | undefined {
    return this.aws.identity?.kind;
  }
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
): { description: ChartDescription; updateValues: () => void } {
  const { props, cluster, version } = context;
  const ours = definition.values?.(context);
  const crds = crdPolicyValues(definition.templatedCrds, version, props.keepCrds);
  const placement = placementValues(definition.pods ?? UNDESCRIBED_PODS, props);
  const values = (): Values => {
    const onFargate = runsOnFargate(cluster, namespace) ? definition.fargateValues : undefined;
    return mergeValues(ours, crds, onFargate, aws.values(), ...placement, props.values);
  };
  const description = {
    name: props.name ?? definition.releaseName ?? definition.chart,
    namespace,
    repository: props.repository ?? definition.repository,
    chart: props.chart ?? definition.chart,
    version,
    values: values(),
  };
  return { description, updateValues: () => (description.values = values()) };
}

function describeCrdChart({ crdChart }: AddonFacts, main: ChartDescription): ChartDescription | undefined {
  if (!crdChart) return undefined;
  const { chart, version, releaseName: name, namespace, namespaceValue } = crdChart;
  const values = namespaceValue ? { [namespaceValue]: main.namespace } : {};
  return { name, namespace, repository: main.repository, chart, version, values };
}

function install(
  site: AwsSite,
  facts: AddonFacts,
  props: AddonProps,
  chart: ChartDescription,
  { identity }: AddonRole,
  objects: readonly NamedObject[],
  crds: ChartDescription | undefined,
): Pick<AddonResources, "release" | "crdRelease" | "manifests"> {
  const { cluster } = props;
  const { description, hasBlockingWebhook, apiGroups, templatedCrds, pods = UNDESCRIBED_PODS } = facts;
  const accounts = Object.keys(facts.serviceAccounts ?? {}).map(
    (path) => textOf(dataAt(chart.values, `${path}.name`)) ?? "*",
  );
  const settings = { description: facts.crdChart?.description, repositoryLogin: props.repositoryLogin };
  const crdRelease =
    crds &&
    createRelease(site, cluster, { id: ["crds"], prop: "", chart: crds, settings, pods: [], apiGroups });
  const release = createRelease(site, cluster, {
    id: [],
    prop: "",
    chart,
    // CRDs that stayed still name the release before, whose successor Helm would refuse.
    settings: { description, takeOwnership: templatedCrds && true, ...props },
    checks: props.keepCrds === false ? [] : guardCrds(site, templatedCrds, chart, "keepCrds"),
    pods,
    apiGroups,
    usedApiGroups: facts.needs?.map(({ apiGroup }) => apiGroup),
    dependsOn: [crdRelease],
    hasBlockingWebhook,
    serviceAccounts: accounts.length > 0 ? accounts : undefined,
  });
  identity?.serve(release);
  const manifests = objects.map(({ id, data }) => [
    id.join("/"),
    createManifest(site, cluster, id, data, { dependsOn: [release] }),
  ]);
  return { release, crdRelease, manifests: Object.fromEntries(manifests) };
}
