import type { CloudwatchEventRule } from "@cdktf/provider-aws/lib/cloudwatch-event-rule/index.js";
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { AwsSite } from "../aws/site.js";
import { clusterState, runsOnFargate } from "../eks/cluster/registry.js";
import { follow } from "../eks/cluster/state.js";
import { writeValues } from "../kubernetes/release.js";
import { placementValues } from "../scheduling/chart-pods.js";
import { orderAfterParts } from "../terraform/synth/ordering.js";
import { mergeValues, type Values } from "../kubernetes/chart-options.js";
import { createGitOpsOutput, type GitOpsBundle } from "../kubernetes/gitops.js";
import type { Identity, IdentityKind } from "../kubernetes/identity.js";
import type { ManifestOptions } from "../kubernetes/manifest.js";
import { withValuesFile } from "../kubernetes/yaml-input.js";
import { readProps } from "../terraform/props/props.js";
import { createAwsSide, type AwsSide } from "./controller/aws-side.js";
import { appName, controllerPods, FARGATE_VALUES, stringsAt, valueAt } from "./controller/chart-values.js";
import { checkGitOps, CONTROLLER, describeCharts, installCharts, type Settled } from "./controller/charts.js";
import type { Ec2NodeClassSpec } from "./objects/node-class-spec.js";
import type { NodePoolSpec } from "./objects/node-pool-spec.js";
import { newObject, Objects, type KarpenterObject } from "./objects/objects.js";
import { hasOnlyEndpoints, watchController } from "./controller/cluster-checks.js";
import type { DisabledKarpenterProps, KarpenterProps } from "./props.js";
import { resourcesOf, type KarpenterResources } from "./controller/resources.js";
import { SHAPES } from "./shapes.generated.js";
import { checkVersion, usableVersion } from "./controller/version-checks.js";

/** Karpenter on a cluster: its AWS side, its CRDs and its controller. An output of something not created is undefined. */
export class Karpenter extends Construct {
  /** The controller's namespace. */
  readonly namespace: string;
  /** The controller's service account. */
  readonly serviceAccount: string;
  /** The ARN of the controller's role. */
  readonly iamRoleArn?: string;
  /** The name of the controller's role. */
  readonly iamRoleName?: string;
  /** IAM's id for the controller's role. */
  readonly iamRoleUniqueId?: string;
  /** The ARN of the interruption queue. */
  readonly queueArn?: string;
  /** The name of the interruption queue. */
  readonly queueName?: string;
  /** The URL of the interruption queue. */
  readonly queueUrl?: string;
  /** The rules that feed the queue, by event. */
  readonly eventRules: Readonly<Record<string, CloudwatchEventRule>> = {};
  /** The ARN of the nodes' role. */
  readonly nodeIamRoleArn?: string;
  /** The name of the nodes' role, with its suffix. */
  readonly nodeIamRoleName?: string;
  /** IAM's id for the nodes' role. */
  readonly nodeIamRoleUniqueId?: string;
  /** The ARN of the nodes' access entry. */
  readonly nodeAccessEntryArn?: string;
  /** The ARN of the instance profile. */
  readonly instanceProfileArn?: string;
  /** Terraform's id for the instance profile. */
  readonly instanceProfileId?: string;
  /** The name of the instance profile. */
  readonly instanceProfileName?: string;
  /** IAM's id for the instance profile. */
  readonly instanceProfileUnique?: string;
  /** With `gitOps`: the charts, and the objects added so far. */
  readonly gitOps?: GitOpsBundle;
  readonly resources: KarpenterResources = resourcesOf();
  private readonly binding?: Identity;
  private readonly objects?: Objects;

  constructor(scope: Construct, id: string, input: KarpenterProps | DisabledKarpenterProps) {
    super(scope, id);
    const given =
      input?.create === false
        ? undefined
        : readProps(this, SHAPES, "KarpenterProps", input as KarpenterProps);
    this.namespace = (given ?? input).namespace ?? "kube-system";
    this.serviceAccount = (given ?? input).serviceAccount ?? "karpenter";
    if (!given) return;
    const { namespace, serviceAccount } = this;
    const props: Settled = {
      name: "karpenter",
      ...withValuesFile(this, given),
      namespace,
      serviceAccount,
      version: usableVersion(given.version),
    };
    const { cluster } = props;
    const site = new AwsSite(this, props, cluster);
    site.check(checkVersion(given.version, cluster));

    const labels = podLabels(props);
    const aws = createAwsSide(site, props, labels);
    const ours = (): Values => ourValues(props, aws, runsOnFargate(cluster, namespace, labels));
    const charts = describeCharts(site, props, ours());
    watchController(this, props, aws, charts.controller);
    const manifests: Values[] = [];
    if (props.gitOps) {
      checkGitOps(site, props, charts);
      this.gitOps = { charts: [charts.crds ?? [], charts.controller].flat(), manifests };
      createGitOpsOutput(site, this.gitOps);
    }
    const releases = props.gitOps ? {} : installCharts(site, props, charts);
    const { release } = releases;
    site.guard(releases.crdRelease ?? release ?? aws.role.resource ?? aws.nodes.role.resource);
    // These outlive the controller, which needs them to remove its nodes.
    if (release) orderAfterParts(release, () => this.awsResources());
    follow(clusterState(cluster), "Fargate profiles", () => {
      charts.controller.values = mergeValues(ours(), props.values);
      if (release) writeValues(site, CONTROLLER, release, charts.controller);
    });
    this.objects = new Objects({ props, nodes: aws.nodes, controller: aws.role, release, manifests });

    const { role, interruption, nodes } = aws;
    this.resources = resourcesOf(aws, releases);
    this.binding = aws.identity;
    this.iamRoleArn = role.arn;
    this.iamRoleName = role.name;
    this.iamRoleUniqueId = role.resource?.uniqueId;
    this.queueArn = interruption.arn;
    this.queueName = interruption.name;
    this.queueUrl = interruption.queue?.url;
    this.eventRules = interruption.rules;
    this.nodeIamRoleArn = nodes.role.arn;
    this.nodeIamRoleName = nodes.role.name;
    this.nodeIamRoleUniqueId = nodes.role.resource?.uniqueId;
    this.nodeAccessEntryArn = nodes.accessEntry?.accessEntryArn;
    this.instanceProfileArn = nodes.instanceProfile?.arn;
    this.instanceProfileId = nodes.instanceProfile?.resource?.id;
    this.instanceProfileName = nodes.instanceProfile?.name;
    this.instanceProfileUnique = nodes.instanceProfile?.resource?.uniqueId;
  }

  /** How the controller gets its credentials. */
  get identity(): IdentityKind | undefined {
    return this.binding?.kind;
  }

  /** Adds an EC2NodeClass. Its role, subnets and security group default to the cluster's and this construct's. */
  addNodeClass(name: string, spec: Ec2NodeClassSpec): KarpenterObject {
    const object = newObject(this, "EC2NodeClass", name);
    this.objects?.addNodeClass(object, spec);
    return object;
  }

  /** Adds a NodePool of a class from `addNodeClass`, or of the class with this name. */
  addNodePool(name: string, nodeClass: KarpenterObject | string, spec: NodePoolSpec): KarpenterObject {
    const object = newObject(this, "NodePool", name);
    this.objects?.addNodePool(object, nodeClass, spec);
    return object;
  }

  /** Adds an object as it is, with no defaults: a v1beta1 pool or class below 1.0, or a kind such as NodeOverlay. */
  addManifest(manifest: Values, options?: ManifestOptions): KarpenterObject {
    const object = newObject(
      this,
      String(valueAt(manifest, "kind")),
      String(valueAt(manifest, "metadata", "name")),
    );
    this.objects?.addManifest(object, { manifest, options });
    return object;
  }

  private awsResources(): TerraformResource[] {
    const own = this.node.children.filter(TerraformResource.isTerraformResource);
    return own.filter(({ terraformResourceType }) => terraformResourceType.startsWith("aws_"));
  }
}

function podLabels({ name, values }: Settled): Record<string, string> {
  return {
    "app.kubernetes.io/name": appName(values),
    "app.kubernetes.io/instance": name,
    ...stringsAt(values, "podLabels"),
  };
}

function ourValues(props: Settled, aws: AwsSide, onFargate: boolean): Values {
  const { cluster, serviceAccount } = props;
  const [placement] = placementValues([controllerPods(props.values)], props);
  return {
    ...placement,
    serviceAccount: { name: serviceAccount, annotations: aws.identity.annotations },
    settings: {
      clusterName: cluster.name,
      clusterEndpoint: cluster.clusterEndpoint,
      interruptionQueue: aws.interruption.name,
      // Otherwise it calls IAM and the pricing API, and a class's finalizer never clears.
      isolatedVPC: hasOnlyEndpoints(props) || undefined,
    },
    ...(onFargate && FARGATE_VALUES),
  };
}
