import type { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { checkNamespace } from "../aws/kubernetes-syntax.js";
import { AwsSite } from "../aws/site.js";
import type { ICluster } from "../eks/cluster/interface.js";
import { error } from "../terraform/problem.js";
import { readProps } from "../terraform/props/props.js";
import { nameObjects, objectsIn, objectsInFiles, type Manifests } from "./manifest-set.js";
import { checkManifestOptions, createManifest, type ManifestOptions } from "./manifest.js";
import { SHAPES } from "./shapes.generated.js";
import { registerNodeObjects } from "../eks/nodes/objects.js";

/** @checked */
export interface KubernetesManifestsProps extends ManifestOptions {
  /** The cluster to apply them to. */
  readonly cluster: ICluster;
  /**
   * The objects, as YAML text or as data.
   * @default only those in `file`
   * @upstream yaml yaml_body manifest content
   */
  readonly manifests?: Manifests;
  /**
   * The path of a YAML or JSON file with any number of documents, or a list of paths. Synth reads them.
   * @default none
   * @upstream path
   */
  readonly file?: string | readonly string[];
  /**
   * The namespace of the objects that name none.
   * @default "default"
   */
  readonly namespace?: string;
}

/** Any number of Kubernetes objects, as `kubectl apply -f` takes them. Each has a resource of its own. */
export class KubernetesManifests extends Construct {
  readonly resources: {
    /** By group, kind, namespace and name, such as "apps/Deployment/shop/api" or "Namespace/shop". */
    readonly manifests: Readonly<Record<string, TerraformResource>>;
  };

  constructor(scope: Construct, id: string, input: KubernetesManifestsProps) {
    super(scope, id);
    const props = readProps(this, SHAPES, "KubernetesManifestsProps", input);
    const { cluster, manifests, file, namespace, ...options } = props;
    const site = new AwsSite(this, {}, cluster);
    site.check(checkManifestOptions(options), checkNamespace("namespace", namespace));
    if ((input.manifests ?? input.file ?? undefined) === undefined)
      site.check([error("manifests", "is required without file.", "Give one of them.")]);
    const objects = [...objectsIn(this, "manifests", manifests), ...objectsInFiles(this, "file", file)];
    registerNodeObjects(cluster, this, objects);
    const resources = nameObjects(this, objects, namespace).map(
      ({ id: name, data }) => [name.join("/"), createManifest(site, cluster, name, data, options)] as const,
    );
    this.resources = { manifests: Object.fromEntries(resources) };
  }
}
