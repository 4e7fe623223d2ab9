import { DataAwsEcrpublicAuthorizationToken } from "@cdktf/provider-aws/lib/data-aws-ecrpublic-authorization-token/index.js";
import { HelmProvider } from "@cdktf/provider-helm/lib/provider/index.js";
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider/index.js";
import { TerraformStack, type TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { KubectlProvider } from "../../.gen/providers/kubectl/provider/index.js";
import { partitionOf } from "../aws/partition.js";
import { AwsSite, type AwsProps } from "../aws/site.js";
import type { ICluster } from "../eks/cluster/interface.js";
import { addressSegment, logicalId } from "../terraform/address.js";
import { tf } from "../terraform/expressions/expression.js";
import { literals } from "../terraform/expressions/literal.js";
import { childScope, sharedScope } from "../terraform/site.js";
import { liveEndpoint } from "./live-endpoint.js";
import { connection } from "./login.js";
import { stateOf } from "../terraform/synth/app-state.js";

const ECR_PUBLIC = "oci://public.ecr.aws";

type AwsSettings = Pick<AwsProps, "provider" | "region">;

interface RegistryLogin {
  readonly url: string;
  readonly username: string;
  readonly password: string;
}

/**
 * The providers of one cluster in one stack. Terraform cannot destroy a resource whose provider is gone, so
 * each exists whether or not something uses it. An unused one is never started, and asks for no token.
 */
export class ProviderSet extends Construct {
  /** The set of this cluster in the scope's stack, made on first use. */
  static of(
    scope: Construct,
    cluster: ICluster,
    aws: AwsSettings,
    settings?: Record<string, unknown>,
  ): ProviderSet {
    const stack = TerraformStack.of(scope);
    const parent = childScope(sharedScope(stack), "providers");
    const clusterStack = TerraformStack.of(cluster);
    const alias =
      (clusterStack === stack ? "" : `stack__${addressSegment(clusterStack.node.id)}__`) +
      logicalId(cluster, []);
    const isNew = parent.node.tryFindChild(alias) === undefined;
    const set = stateOf(parent, alias, () => new ProviderSet(parent, alias, cluster, aws));
    if (settings || isNew) set.connect(settings ?? connection(set.site, cluster, {}));
    return set;
  }

  readonly helm: HelmProvider;
  readonly kubectl: KubectlProvider;
  /** The `ClusterProviders` that chose the login, if the program has one. */
  declaredBy?: Construct;
  private readonly site: AwsSite;
  private readonly ecrPublicHelm: HelmProvider;
  private readonly ecrHelm: HelmProvider;
  private readonly ecrLogins = new Map<string, RegistryLogin>();
  private kubernetesProvider?: KubernetesProvider;
  private hasEcrPublicToken = false;
  private settings: Record<string, unknown> = {};
  private endpoint?: Record<string, string>;

  private constructor(
    scope: Construct,
    alias: string,
    private readonly cluster: ICluster,
    { provider, region }: AwsSettings,
  ) {
    super(scope, alias);
    // The cluster's own AWS provider logs in, whichever construct came first.
    const isInClusterStack = TerraformStack.of(cluster) === TerraformStack.of(this);
    this.site = new AwsSite(this, isInClusterStack ? {} : { provider, region }, cluster);
    this.helm = new HelmProvider(this, "helm", { alias });
    this.ecrPublicHelm = new HelmProvider(this, "helm-ecr-public", { alias: `${alias}__ecr-public` });
    this.ecrHelm = new HelmProvider(this, "helm-ecr", { alias: `${alias}__ecr` });
    this.kubectl = new KubectlProvider(this, "kubectl", { alias });
  }

  /** Made on request, since it is a large download that charts and manifests do not need. */
  get kubernetes(): KubernetesProvider {
    if (!this.kubernetesProvider) {
      this.kubernetesProvider = new KubernetesProvider(this, "kubernetes", { alias: this.node.id });
      this.configureObjectProviders();
    }
    return this.kubernetesProvider;
  }

  /** The provider that logs in to ECR Public, in the partition that has its API. */
  get ecrPublic(): HelmProvider {
    if (!this.hasEcrPublicToken) this.ecrPublicHelm.addOverride("registries", this.ecrPublicLogins());
    this.hasEcrPublicToken = true;
    return this.ecrPublicHelm;
  }

  /** The provider that logs in to private ECR registries, now with this one. */
  ecr(key: string, login: RegistryLogin): HelmProvider {
    const logins = [...this.ecrLogins.set(key, login)].sort(([a], [b]) => (a < b ? -1 : 1));
    this.ecrHelm.registries = logins.map(([, each]) => literals(each));
    return this.ecrHelm;
  }

  /** Notes a resource of the kubectl or kubernetes provider, which needs a known endpoint from now on. */
  addObject(resource: TerraformResource): void {
    const hadEndpoint = this.endpoint !== undefined;
    this.endpoint = liveEndpoint(this.cluster, resource);
    if (!hadEndpoint) this.configureObjectProviders();
  }

  private connect(settings: Record<string, unknown>): void {
    this.settings = literals(settings);
    for (const helm of [this.helm, this.ecrPublicHelm, this.ecrHelm])
      helm.addOverride("kubernetes", this.settings);
    this.kubectl.loadConfigFile = settings.config_path !== undefined;
    this.configureObjectProviders();
  }

  /** Overrides, because the bindings would change the case of the environment variables' names. */
  private configureObjectProviders(): void {
    const settings = { ...this.settings, ...(this.settings.host !== undefined && this.endpoint) };
    for (const provider of [this.kubectl, this.kubernetesProvider])
      for (const [name, value] of Object.entries(settings)) provider?.addOverride(name, value);
  }

  private ecrPublicLogins(): unknown {
    const region = this.site.knownRegion;
    if (region !== undefined && partitionOf(region) !== "aws") return undefined;
    const token = this.site.data(DataAwsEcrpublicAuthorizationToken, [], { region: "us-east-1" });
    if (region !== undefined)
      return [{ url: ECR_PUBLIC, username: token.userName, password: token.password }];
    token.addOverride("count", tf`${this.site.partition} == "aws" ? 1 : 0`);
    return tf`[for token in ${token.fqn} : { url = ${ECR_PUBLIC}, username = token.user_name, password = token.password }]`;
  }
}
