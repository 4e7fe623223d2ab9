import type { RoleOptions } from "../../aws/role.js";
import type { AwsProps } from "../../aws/site.js";
import type { PolicyStatement } from "../../aws/statements.js";

/** When IAM Roles Anywhere warns of an expiring certificate. */
export interface TrustAnchorNotification {
  /** Where the warning goes. @default "ALL" */
  readonly channel?: string;
  /** Whether it is sent. @default the provider's */
  readonly enabled?: boolean;
  /** "CA_CERTIFICATE_EXPIRY" or "END_ENTITY_CERTIFICATE_EXPIRY". @default the provider's */
  readonly event?: string;
  /** How many days before. @default 45 @minimum 1 @maximum 360 */
  readonly threshold?: number;
}

/**
 * The role's own options are here as props. Its default name is "EKSHybridNode".
 * @checked
 */
export interface HybridNodeRoleProps
  extends Omit<AwsProps, "region">, Omit<RoleOptions, "tags" | "policyStatements"> {
  /** The clusters that nodes may describe. @default all @minItems 1 */
  readonly clusterArns?: readonly string[];
  /** Whether pods on the nodes can use Pod Identity. @default true */
  readonly enablePodIdentity?: boolean;
  /** The name of the role's policy. @default "EKSHybridNode" @minLength 1 */
  readonly policyName?: string;
  /** Whether that name is a prefix. @default true */
  readonly policyUseNamePrefix?: boolean;
  /** The policy's path. @default "/" */
  readonly policyPath?: string;
  /** The policy's description. @default "EKS Hybrid Node IAM role policy" @maxLength 1000 */
  readonly policyDescription?: string;
  /** Statements to add to the policy. @default none */
  readonly policyStatements?: readonly PolicyStatement[];

  /** Whether nodes get credentials from IAM Roles Anywhere, and not from SSM. The props below need it. @default false */
  readonly enableIra?: boolean;
  /** Trust anchors of yours that nodes may use too. @default none */
  readonly trustAnchorArns?: readonly string[];
  /** The profile's name. @default `name` @maxLength 255 */
  readonly iraProfileName?: string;
  /** How long its credentials last, in seconds. @default 3600 @minimum 900 @maximum 43200 */
  readonly iraProfileDurationSeconds?: number;
  /** Managed policies that limit its sessions. @default none */
  readonly iraProfileManagedPolicyArns?: readonly string[];
  /** Whether a request must have instance properties. @default false */
  readonly iraProfileRequireInstanceProperties?: boolean;
  /** A JSON policy that limits its sessions. @default none */
  readonly iraProfileSessionPolicy?: string;
  /** The trust anchor's name. @default `name` @maxLength 255 */
  readonly iraTrustAnchorName?: string;
  /** Its expiry warnings. @default AWS's */
  readonly iraTrustAnchorNotificationSettings?: readonly TrustAnchorNotification[];
  /** The private CA that it trusts. Give this or the certificate. @default none */
  readonly iraTrustAnchorAcmPcaArn?: string;
  /** The CA certificate that it trusts, as PEM. @default none */
  readonly iraTrustAnchorX509CertificateData?: string;
  /** The kind of its source. @default follows from the source that is given */
  readonly iraTrustAnchorSourceType?: "AWS_ACM_PCA" | "CERTIFICATE_BUNDLE";
  /** The name of the role that a certificate gives, from which nodes assume the main one. @default "<name>-inter" @minLength 1 */
  readonly intermediateRoleName?: string;
  /** Whether that name is a prefix. @default true */
  readonly intermediateRoleUseNamePrefix?: boolean;
  /** That role's path. @default "/" */
  readonly intermediateRolePath?: string;
  /** That role's description. @default the Terraform module's @maxLength 1000 */
  readonly intermediateRoleDescription?: string;
  /** The ARNs of more policies for that role, by key. @default none @literal */
  readonly intermediateRolePolicies?: Readonly<Record<string, string>>;
  /** The name of that role's policy. @default `policyName` @minLength 1 */
  readonly intermediatePolicyName?: string;
  /** Whether that name is a prefix. @default true */
  readonly intermediatePolicyUseNamePrefix?: boolean;
  /** Statements to add to that policy. @default none */
  readonly intermediatePolicyStatements?: readonly PolicyStatement[];
}
