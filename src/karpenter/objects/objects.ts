import type { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { checkObjectName } from "../../aws/kubernetes-syntax.js";
import { AwsSite } from "../../aws/site.js";
import type { Values } from "../../kubernetes/chart-options.js";
import { checkManifest } from "../../kubernetes/manifest-checks.js";
import { createManifest, type ManifestOptions } from "../../kubernetes/manifest.js";
import { tf } from "../../terraform/expressions/expression.js";
import type { Dependency } from "../../terraform/synth/ordering.js";
import { DECIDES_RESOURCES, error, within, type Problems } from "../../terraform/problem.js";
import { readProps } from "../../terraform/props/props.js";
import { report } from "../../terraform/synth/report.js";
import { keyedChild } from "../../terraform/site.js";
import { isToken, known } from "../../terraform/expressions/tokens.js";
import { isAtLeast } from "../../versions/version.js";
import { valueAt } from "../controller/chart-values.js";
import { checkGate, checkInstanceTags, checkLaunch, checkRole } from "./launch-checks.js";
import { checkNodeClass, familyOf } from "./node-class-checks.js";
import type { Ec2NodeClassSpec } from "./node-class-spec.js";
import { checkNodePool } from "./node-pool-checks.js";
import type { NodePoolSpec } from "./node-pool-spec.js";
import type { Nodes } from "../controller/nodes.js";
import type { KarpenterProps } from "../props.js";
import type { Constraint } from "./requirements.js";
import { SHAPES } from "../shapes.generated.js";
import { byRule, ruleError } from "./spec-rules.js";
import { optionsOf } from "../../aws/options.js";
import type { Role } from "../../aws/role.js";
import { registerNodeObject } from "../../eks/nodes/objects.js";
import { grantDiskKeys } from "./disk-keys.js";

/** A NodePool, an EC2NodeClass or another of Karpenter's objects. Put it in a `dependsOn` to come after it. */
export class KarpenterObject extends Construct {
  /** The `kubectl_manifest`. There is none with `gitOps` or `create: false`. */
  readonly resources: { manifest?: TerraformResource } = {};

  constructor(
    scope: Construct,
    id: string,
    /** The object's kind. */
    readonly kind: string,
    /** The object's name. */
    readonly name: string,
  ) {
    super(scope, id);
  }
}

/**
 * An object as its YAML has it, and how to apply it.
 * @checked
 */
interface RawObject {
  readonly manifest: Values;
  readonly options?: ManifestOptions;
}

/** The controller that the objects are for. */
interface Installation {
  readonly props: KarpenterProps;
  readonly nodes: Nodes;
  readonly controller: Role;
  /** The controller's release. With `gitOps` there is none, and the objects are only listed. */
  readonly release?: Dependency;
  readonly manifests: Values[];
}

/** Typed or raw, an object has one address, so that rewriting it moves nothing. */
const FOLDERS = new Map([
  ["EC2NodeClass", "node-class"],
  ["NodePool", "node-pool"],
]);

export function newObject(owner: Construct, kind: string, name: string): KarpenterObject {
  const folder = FOLDERS.get(kind);
  const key = String(name);
  return new KarpenterObject(
    ...keyedChild(owner, folder ?? "object", folder ? key : `${kind}-${key}`),
    kind,
    key,
  );
}

/** Checks and applies the objects of one controller. */
export class Objects {
  private readonly families = new Map<KarpenterObject, string | undefined>();

  constructor(private readonly installation: Installation) {}

  addNodeClass(object: KarpenterObject, input: Ec2NodeClassSpec): void {
    const { props, nodes } = this.installation;
    const spec = readProps(object, SHAPES, "Ec2NodeClassSpec", input);
    report(
      object,
      this.checkTyped(object) ?? [
        ...checkNodeClass(spec, props.version),
        ...checkLaunch(spec, props, nodes.role),
        ...checkInstanceTags(spec, props),
      ],
    );
    this.families.set(object, familyOf(spec));
    this.apply(
      object,
      manifestOf(object, "karpenter.k8s.aws/v1", { ...this.classDefaults(spec), ...encrypted(spec) }),
    );
  }

  addNodePool(object: KarpenterObject, nodeClass: KarpenterObject | string, input: NodePoolSpec): void {
    const { version, values } = this.installation.props;
    const spec = readProps(object, SHAPES, "NodePoolSpec", input);
    const name = typeof nodeClass === "string" ? nodeClass : String(nodeClass?.name);
    report(object, this.checkTyped(object) ?? checkNodePool(spec, version, this.constraintsOf(nodeClass)));
    report(object, this.checkReference(nodeClass, name, spec));
    if (spec.replicas !== undefined && isAtLeast(version, "1.8")) {
      report(
        object,
        checkGate(
          "replicas",
          values,
          isAtLeast(version, "1.8.1") ? "staticCapacity" : "StaticCapacity",
          false,
        ),
      );
    }
    const nodeClassRef = { group: "karpenter.k8s.aws", kind: "EC2NodeClass", name };
    const template = { ...spec.template, spec: { ...spec.template.spec, nodeClassRef } };
    const [os] = this.constraintsOf(nodeClass)[0]?.values ?? [];
    this.apply(object, manifestOf(object, "karpenter.sh/v1", { ...spec, template }), { nodeOs: os });
  }

  addManifest(object: KarpenterObject, input: RawObject): void {
    const { props, nodes, release } = this.installation;
    const { manifest, options } = readProps(object, SHAPES, "RawObject", input);
    report(object, checkManifest(manifest));
    if (
      isAtLeast(props.version, "1.1") &&
      /^karpenter\.(sh|k8s\.aws)\/v1beta1$/.test(String(manifest.apiVersion))
    ) {
      report(object, [
        error(
          "apiVersion",
          "is v1beta1, which Karpenter serves only up to 1.0.",
          "Rewrite the object for v1.",
        ),
      ]);
    }
    if (options && !release) report(object, [error("options", "has no effect with gitOps.", "Remove it.")]);
    if (object.kind === "EC2NodeClass") {
      const role = valueAt(manifest, "spec", "role");
      if (typeof role === "string") report(object, within("spec", checkRole(role, props, nodes.role)));
      this.families.set(object, undefined);
    }
    this.apply(object, manifest, { options, specProp: "spec" });
  }

  private apply(
    object: KarpenterObject,
    manifest: Values,
    {
      options,
      nodeOs,
      specProp = "",
    }: { options?: ManifestOptions; nodeOs?: string; specProp?: string } = {},
  ): void {
    const { props, controller, release, manifests } = this.installation;
    if (isToken(object.name)) {
      report(object, [error("name", DECIDES_RESOURCES, "Give a name that is known at synth.")]);
    }
    manifests.push(manifest);
    registerNodeObject(props.cluster, { scope: object, prop: specProp }, manifest);
    const grant =
      controller.resource && optionsOf(props.iamPolicy)
        ? grantDiskKeys(
            () => new AwsSite(object, { provider: props.provider, region: props.region }, props.cluster),
            controller,
            manifest.spec,
          )
        : undefined;
    if (!release) return;
    const site = new AwsSite(
      object,
      { dependsOn: grant ? [release, grant] : [release], provider: props.provider },
      props.cluster,
    );
    object.resources.manifest = site.guard(
      createManifest(site, props.cluster, [], manifest, options, nodeOs),
    );
  }

  private classDefaults({ role, instanceProfile }: Ec2NodeClassSpec): Values {
    const { props, nodes } = this.installation;
    const { subnetIds, nodeSecurityGroupId, clusterPrimarySecurityGroupId } = props.cluster;
    const ours = nodes.instanceProfile
      ? { instanceProfile: nodes.instanceProfile.name }
      : { role: nodes.role.name };
    return {
      ...((role ?? instanceProfile) === undefined && ours),
      subnetSelectorTerms: isToken(subnetIds)
        ? tf`[for id in ${subnetIds} : { id = id }]`
        : subnetIds.map((id) => ({ id })),
      securityGroupSelectorTerms: [{ id: nodeSecurityGroupId ?? clusterPrimarySecurityGroupId }],
    };
  }

  private constraintsOf(nodeClass: KarpenterObject | string): Constraint[] {
    const family = typeof nodeClass === "string" ? undefined : this.families.get(nodeClass);
    if (family === undefined || family === "custom") return [];
    const prop = `the node class's ${family} images`;
    if (!family.startsWith("windows"))
      return [{ prop, key: "kubernetes.io/os", operator: "In", values: ["linux"] }];
    return [
      { prop, key: "kubernetes.io/os", operator: "In", values: ["windows"] },
      { prop, key: "kubernetes.io/arch", operator: "In", values: ["amd64"] },
    ];
  }

  /** Reports the name, and gives the one problem of a version that has no v1 objects. */
  private checkTyped(object: KarpenterObject): Problems | undefined {
    const { version } = this.installation.props;
    // The name becomes a label's value on each node.
    report(object, byRule("label", checkObjectName("name", known(object.name), 63)));
    if (isAtLeast(version, "1.0")) return undefined;
    const cause = `A typed ${object.kind} needs Karpenter 1.0 or later, and version is ${version}.`;
    return [error("", cause, "Give the v1beta1 object to addManifest.")];
  }

  private *checkReference(
    nodeClass: KarpenterObject | string,
    name: string,
    { template }: NodePoolSpec,
  ): Problems {
    if (typeof nodeClass === "string" ? nodeClass === "" : !this.families.has(nodeClass)) {
      const fix = "Give what addNodeClass returned, or the name of a class that something else applies.";
      yield error("nodeClass", "is not a node class of this Karpenter.", fix);
    }
    const written = template.spec.nodeClassRef?.name ?? name;
    if (written !== name && !isToken(written)) {
      const cause = `is "${written}", and addNodePool was given the class "${name}".`;
      yield ruleError("node-class", "template.spec.nodeClassRef.name", cause, "Remove nodeClassRef.");
    }
  }
}

/** EC2 refuses a key for a volume that is not said to be encrypted. */
function encrypted(spec: Ec2NodeClassSpec): Ec2NodeClassSpec {
  const blockDeviceMappings = spec.blockDeviceMappings?.map((disk) =>
    disk.ebs?.kmsKeyID === undefined
      ? disk
      : { ...disk, ebs: { ...disk.ebs, encrypted: disk.ebs.encrypted ?? true } },
  );
  return blockDeviceMappings ? { ...spec, blockDeviceMappings } : spec;
}

function manifestOf({ kind, name }: KarpenterObject, apiVersion: string, spec: Values): Values {
  return { apiVersion, kind, metadata: { name }, spec };
}
