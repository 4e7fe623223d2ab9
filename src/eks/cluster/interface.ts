import type { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import type { IConstruct } from "constructs";
import type { FargateSelector } from "../../scheduling/nodes.js";

export type IpFamily = "ipv4" | "ipv6";

export type AuthenticationMode = "API" | "API_AND_CONFIG_MAP" | "CONFIG_MAP";

/** All that other constructs know of a cluster, whether this app creates it or not. */
export interface ICluster extends IConstruct {
  /** The name as the program gave it. Use it to derive names: it waits for nothing. */
  readonly name: string;
  /** The version as the program gave it, if it did. */
  readonly kubernetesVersion?: string;
  /** The name, as a reference that makes its user wait for the cluster. */
  readonly clusterName: string;
  /** The id of a local cluster on Outposts, by which one logs in to it. */
  readonly clusterId?: string;
  /** The cluster's ARN. */
  readonly clusterArn: string;
  /** The control plane's version, as a reference. */
  readonly clusterVersion: string;
  /** The API server's URL. */
  readonly clusterEndpoint: string;
  /** The API server's certificate authority, in base64. */
  readonly clusterCertificateAuthorityData: string;
  /** The block of the services' addresses, in the cluster's IP family. */
  readonly clusterServiceCidr: string;
  /** The OIDC issuer's URL without "https://". Undefined on Outposts. */
  readonly oidcProvider?: string;
  /** The IAM provider for that issuer. Undefined when IRSA is off. */
  readonly oidcProviderArn?: string;
  /** The security group that EKS made, which Fargate pods get. */
  readonly clusterPrimarySecurityGroupId: string;
  /** The security group that nodes share, if there is one. */
  readonly nodeSecurityGroupId?: string;
  /** The cluster's VPC. */
  readonly vpcId: string;
  /** The subnets for nodes. */
  readonly subnetIds: readonly string[];
  /** The family of the pods' and services' addresses. */
  readonly ipFamily: IpFamily;
  /** Undefined where synth does not know it. */
  readonly authenticationMode?: AuthenticationMode;
  /** The selectors of all Fargate profiles so far. */
  readonly fargateSelectors: readonly FargateSelector[];
  /** The AWS provider that the cluster was given. */
  readonly provider?: AwsProvider;
  /** The region that the cluster was given. */
  readonly region?: string;
}
