import { DataAwsEksCluster } from "@cdktf/provider-aws/lib/data-aws-eks-cluster/index.js";
import type { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { Construct } from "constructs";
import { checkArn } from "../../aws/formats.js";
import { AwsSite, type AwsProps } from "../../aws/site.js";
import { tf } from "../../terraform/expressions/expression.js";
import { readProps } from "../../terraform/props/props.js";
import { checkClusterName, checkKubernetesVersion } from "./checks.js";
import type { AuthenticationMode, ICluster, IpFamily } from "./interface.js";
import { clusterState } from "./registry.js";
import { withoutScheme } from "./oidc.js";
import { SHAPES } from "../shapes.generated.js";
import type { FargateSelector } from "../../scheduling/nodes.js";

/**
 * A cluster that this app does not create. What is left out is looked up by name, if anything needs it.
 * @checked
 */
export interface ClusterAttributes extends Pick<AwsProps, "provider" | "region"> {
  /**
   * The cluster's name.
   * @minLength 1
   * @maxLength 100
   */
  readonly name: string;
  /** Its version. Give it, so that synth can check what runs on it. @default looked up */
  readonly kubernetesVersion?: string;
  /** The API server's URL. @default looked up */
  readonly clusterEndpoint?: string;
  /**
   * The API server's certificate authority, in base64.
   * @default looked up
   * @upstream cluster_auth_base64
   */
  readonly clusterCertificateAuthorityData?: string;
  /** The block of the services' addresses. @default looked up */
  readonly clusterServiceCidr?: string;
  /** The OIDC issuer's URL without "https://". @default looked up */
  readonly oidcProvider?: string;
  /** The IAM provider for that issuer. @default the one in this account for that issuer */
  readonly oidcProviderArn?: string;
  /** The security group that EKS made. @default looked up */
  readonly clusterPrimarySecurityGroupId?: string;
  /** The security group that nodes share. @default none */
  readonly nodeSecurityGroupId?: string;
  /** The cluster's VPC. @default looked up */
  readonly vpcId?: string;
  /** The subnets for nodes. @default the control plane's */
  readonly subnetIds?: readonly string[];
  /**
   * The family of the pods' addresses. A lookup that finds another stops the plan.
   * @default "ipv4"
   * @literal
   */
  readonly ipFamily?: IpFamily;
  /**
   * Where EKS looks for who may log in.
   * @default unknown, and taken to have access entries
   * @literal
   */
  readonly authenticationMode?: AuthenticationMode;
  /** The selectors of the Fargate profiles that it has already. @default none */
  readonly fargateSelectors?: readonly FargateSelector[];
}

export class ImportedCluster extends Construct implements ICluster {
  readonly name: string;
  readonly clusterName: string;
  readonly kubernetesVersion?: string;
  readonly ipFamily: IpFamily;
  readonly authenticationMode?: AuthenticationMode;
  readonly nodeSecurityGroupId?: string;
  readonly provider?: AwsProvider;
  readonly region?: string;
  private readonly given: ClusterAttributes;
  private readonly site: AwsSite;
  private source?: DataAwsEksCluster;

  constructor(scope: Construct, id: string, attributes: ClusterAttributes) {
    super(scope, id);
    const given = (this.given = readProps(this, SHAPES, "ClusterAttributes", attributes));
    this.site = new AwsSite(this, given);
    const problems = [...checkClusterName(given.name), ...checkKubernetesVersion(given.kubernetesVersion)];
    this.site.check(problems, checkArn("oidcProviderArn", given.oidcProviderArn));
    this.name = this.clusterName = given.name;
    this.kubernetesVersion = given.kubernetesVersion;
    this.ipFamily = given.ipFamily ?? "ipv4";
    this.authenticationMode = given.authenticationMode;
    this.nodeSecurityGroupId = given.nodeSecurityGroupId;
    this.provider = given.provider;
    this.region = given.region;
  }

  get clusterArn(): string {
    return `arn:${this.site.partition}:eks:${this.site.regionName}:${this.site.accountId}:cluster/${this.name}`;
  }

  get clusterVersion(): string {
    return this.given.kubernetesVersion ?? this.lookUp().version;
  }

  get clusterEndpoint(): string {
    return this.given.clusterEndpoint ?? this.lookUp().endpoint;
  }

  get clusterCertificateAuthorityData(): string {
    return this.given.clusterCertificateAuthorityData ?? this.lookUp().certificateAuthority.get(0).data;
  }

  get clusterServiceCidr(): string {
    const attribute = this.ipFamily === "ipv6" ? "serviceIpv6Cidr" : "serviceIpv4Cidr";
    return this.given.clusterServiceCidr ?? this.lookUp().kubernetesNetworkConfig.get(0)[attribute];
  }

  get oidcProvider(): string {
    const { oidcProvider, oidcProviderArn } = this.given;
    if (oidcProvider !== undefined) return oidcProvider;
    if (oidcProviderArn !== undefined) return tf`split(":oidc-provider/", ${oidcProviderArn})[1]`.asString;
    return withoutScheme(this.lookUp().identity.get(0).oidc.get(0).issuer);
  }

  get oidcProviderArn(): string {
    const { site } = this;
    return (
      this.given.oidcProviderArn ??
      `arn:${site.partition}:iam::${site.accountId}:oidc-provider/${this.oidcProvider}`
    );
  }

  get clusterPrimarySecurityGroupId(): string {
    return this.given.clusterPrimarySecurityGroupId ?? this.lookUp().vpcConfig.get(0).clusterSecurityGroupId;
  }

  get vpcId(): string {
    return this.given.vpcId ?? this.lookUp().vpcConfig.get(0).vpcId;
  }

  get subnetIds(): readonly string[] {
    return this.given.subnetIds ?? this.lookUp().vpcConfig.get(0).subnetIds;
  }

  get fargateSelectors(): readonly FargateSelector[] {
    return [...(this.given.fargateSelectors ?? []), ...clusterState(this).fargateSelectors];
  }

  private lookUp(): DataAwsEksCluster {
    const family = tf`try(self.kubernetes_network_config[0].ip_family, "")`;
    const postcondition = {
      condition: tf`contains(${["", this.ipFamily]}, ${family})`.asString,
      errorMessage: `[${this.node.path}] ipFamily is ${this.ipFamily}, and the cluster's is not. Give the cluster's own.`,
    };
    return (this.source ??= this.site.data(DataAwsEksCluster, [], {
      name: this.name,
      lifecycle: { postcondition: [postcondition] },
    }));
  }
}
