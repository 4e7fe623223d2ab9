import type { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import type { HelmProvider } from "@cdktf/provider-helm/lib/provider/index.js";
import type { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider/index.js";
import type { TerraformProvider, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { AwsSite } from "../aws/site.js";
import type { ICluster } from "../eks/cluster/interface.js";
import { error } from "../terraform/problem.js";
import { readProps } from "../terraform/props/props.js";
import { connection, type ClusterLogin, type EndpointOptions } from "./login.js";
import { ProviderSet } from "./provider-set.js";
import { SHAPES } from "./shapes.generated.js";
import { describeResource } from "./describe-object.js";
import { registerWorkload } from "./workloads.js";

/** @checked */
export interface ClusterProvidersProps extends EndpointOptions {
  /** The cluster to log in to. */
  readonly cluster: ICluster;
  /**
   * How the providers log in.
   * @default { method: "exec" }, with the AWS CLI
   */
  readonly login?: ClusterLogin;
  /**
   * The AWS provider whose identity the login takes over.
   * @default the cluster's provider if it is in this stack, or else the stack's default one
   */
  readonly provider?: AwsProvider;
}

/**
 * The helm, kubectl and kubernetes providers of one cluster in one stack. Charts and manifests make them by
 * themselves. Declare this to choose the login, to use the providers yourself, or to keep them while the last
 * chart is removed: Terraform cannot destroy a release whose provider is gone.
 */
export class ClusterProviders extends Construct {
  /** For your own `Release` resources. */
  readonly helm: HelmProvider;
  /** For your own `kubectl_manifest` resources. */
  readonly kubectl: TerraformProvider;
  /** For the resources of `@cdktf/provider-kubernetes`. */
  readonly kubernetes: KubernetesProvider;
  private readonly cluster: ICluster;
  private readonly set: ProviderSet;

  constructor(scope: Construct, id: string, input: ClusterProvidersProps) {
    super(scope, id);
    const props = readProps(this, SHAPES, "ClusterProvidersProps", input);
    const site = new AwsSite(this, props, props.cluster);
    this.cluster = props.cluster;
    this.set = ProviderSet.of(this, this.cluster, site, connection(site, this.cluster, props));
    if (this.set.declaredBy) {
      const cause = `has its providers in this stack already, from ${this.set.declaredBy.node.path}.`;
      site.check([error("cluster", cause, "Keep one ClusterProviders for each cluster and stack.")]);
    }
    this.set.declaredBy ??= this;
    this.helm = this.set.helm;
    this.kubectl = this.set.kubectl;
    this.kubernetes = this.set.kubernetes;
  }

  /** For your own releases from ECR Public. It holds the token, so give the release no credentials. */
  get ecrPublicHelm(): HelmProvider {
    return this.set.ecrPublic;
  }

  /**
   * Gives one of your own helm, kubectl or kubernetes resources this cluster's provider, unless it has one,
   * and the order that charts get: after access, nodes and add-ons, and destroyed before them.
   */
  attach<Resource extends TerraformResource>(resource: Resource): Resource {
    const [type] = resource.terraformResourceType.split("_");
    const provider = [this.helm, this.kubectl, this.kubernetes].find(
      (each) => each.terraformResourceType === type,
    );
    resource.provider ??= provider;
    if (provider && provider !== this.helm && resource.provider === provider) this.set.addObject(resource);
    registerWorkload(this.cluster, { resource, ...describeResource(resource) });
    return resource;
  }
}
