import type { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Manifest } from "../../.gen/providers/kubectl/manifest/index.js";
import { AwsSite } from "../aws/site.js";
import type { ICluster } from "../eks/cluster/interface.js";
import type { Dependency } from "../terraform/synth/ordering.js";
import { error, within, type Problems } from "../terraform/problem.js";
import { readProps } from "../terraform/props/props.js";
import { isPlainObject } from "../terraform/expressions/tokens.js";
import type { Values } from "./chart-options.js";
import { ProviderSet } from "./provider-set.js";
import { SHAPES } from "./shapes.generated.js";
import { describeObject } from "./describe-object.js";
import { checkManifest, claimObject, groupKindOf } from "./manifest-checks.js";
import { readiness } from "./rollout.js";
import { registerWorkload } from "./workloads.js";
import { registerNodeObject } from "../eks/nodes/objects.js";

/** To delete one of these deletes all that is in it, or of its kind. */
const CONTAINERS = ["/Namespace", "apiextensions.k8s.io/CustomResourceDefinition"];

/** How an object is applied. */
export interface ManifestOptions {
  /**
   * Whether the API server merges the object, which suits large ones and those that others write too.
   * @default false
   */
  readonly serverSideApply?: boolean;
  /**
   * Whether a server-side apply takes fields from their other managers.
   * @default false
   */
  readonly forceConflicts?: boolean;
  /**
   * Paths of fields whose changes in the cluster make no difference to a plan, such as "spec.replicas".
   * @default none
   */
  readonly ignoreFields?: readonly string[];
  /**
   * Paths of fields that a plan hides.
   * @default a Secret's data
   */
  readonly sensitiveFields?: readonly string[];
  /**
   * Whether to wait until a Deployment, DaemonSet or StatefulSet has rolled out, or a CRD is served.
   * @default true
   */
  readonly waitForRollout?: boolean;
  /**
   * Whether the object stays in the cluster when it is renamed or removed, or its stack is destroyed. To delete such
   * an object, deploy it with false first.
   * @default true for a Namespace and a CustomResourceDefinition, or else false
   */
  readonly retain?: boolean;
  /**
   * What else to create before the object, and destroy after it.
   * @default only the cluster's access, nodes and add-ons, and the object's namespace and CRD
   */
  readonly dependsOn?: readonly Dependency[];
}

/** @checked */
export interface KubernetesManifestProps extends ManifestOptions {
  /** The cluster to apply it to. */
  readonly cluster: ICluster;
  /** The object, as its YAML has it. */
  readonly manifest: Values;
}

/** One Kubernetes object of any kind. A plan needs neither the cluster nor the kind's CRD. */
export class KubernetesManifest extends Construct {
  readonly resources: { readonly manifest: TerraformResource };

  constructor(scope: Construct, id: string, input: KubernetesManifestProps) {
    super(scope, id);
    const { cluster, manifest, ...options } = readProps(this, SHAPES, "KubernetesManifestProps", input);
    const site = new AwsSite(this, {}, cluster);
    if (isPlainObject(input.manifest)) site.check(within("manifest", checkManifest(manifest)));
    site.check(checkManifestOptions(options));
    registerNodeObject(cluster, { scope: this, prop: "manifest.spec" }, manifest);
    this.resources = { manifest: site.guard(createManifest(site, cluster, [], manifest, options)) };
  }
}

export function* checkManifestOptions({ forceConflicts, serverSideApply }: ManifestOptions): Problems {
  if (forceConflicts && !serverSideApply)
    yield error("forceConflicts", "has no effect without serverSideApply.", "Set that, or remove it.");
}

/** `wait` holds a destroy until the object's finalizers have cleared. `nodeOs` is that of a NodePool's nodes. */
export function createManifest(
  site: AwsSite,
  cluster: ICluster,
  id: readonly string[],
  manifest: Values,
  { retain = CONTAINERS.includes(groupKindOf(manifest) ?? ""), ...options }: ManifestOptions = {},
  nodeOs?: string,
): TerraformResource {
  const waitFor = options.waitForRollout === false ? undefined : readiness(manifest);
  const providers = ProviderSet.of(site.scope, cluster, site);
  const resource = site.resource(Manifest, id, {
    ...options,
    ...(waitFor && { waitFor, waitForRollout: false }),
    provider: providers.kubectl,
    yamlBody: site.yaml([...id, "manifest"], manifest),
    wait: true,
    applyOnly: retain || undefined,
  });
  providers.addObject(resource);
  site.check(claimObject(cluster, manifest, [site.scope.node.path, ...id].join("/")));
  registerWorkload(cluster, { resource, ...describeObject(manifest, site.scope.node.path, nodeOs) });
  return resource;
}
