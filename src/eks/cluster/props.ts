import type { KmsKeyOptions } from "../../aws/kms-key.js";
import type { Existing, Timeouts } from "../../aws/options.js";
import type { PolicyOptions } from "../../aws/policy.js";
import type { RoleOptions } from "../../aws/role.js";
import type { AwsProps } from "../../aws/site.js";
import type { Tags } from "../../aws/tags.js";
import type { AccessEntryOptions } from "../access/options.js";
import type { EksAddonOptions } from "./addon-options.js";
import type { AuthenticationMode, IpFamily } from "./interface.js";
import type {
  EksManagedNodeGroupOptions,
  FargateProfileOptions,
  SelfManagedNodeGroupOptions,
} from "../compute/index.js";
import type { ClusterSecurityGroupOptions, NodeSecurityGroupOptions } from "./security-group-options.js";

/** An OIDC provider through which users log in to the cluster. */
export interface IdentityProviderOptions {
  /** The provider's https:// URL. */
  readonly issuerUrl: string;
  /** The audience of its tokens. */
  readonly clientId: string;
  /** Its name in EKS. @default the key @minLength 1 */
  readonly identityProviderConfigName?: string;
  /** The claim that holds a user's groups. @default none @minLength 1 */
  readonly groupsClaim?: string;
  /** What is put before each group. @default nothing @minLength 1 */
  readonly groupsPrefix?: string;
  /** The claim that holds the user's name. @default "sub" @minLength 1 */
  readonly usernameClaim?: string;
  /** What is put before that name. @default the issuer's URL and "#" @minLength 1 */
  readonly usernamePrefix?: string;
  /** Claims that a token must have. @default none */
  readonly requiredClaims?: Readonly<Record<string, string>>;
  /** Tags, over the cluster's. @default none */
  readonly tags?: Tags;
}

/** EKS Auto Mode. */
export interface ComputeConfig {
  /** Whether EKS runs nodes, load balancing and block storage. @default false */
  readonly enabled?: boolean;
  /** The built-in node pools to use: "general-purpose", "system". @default none */
  readonly nodePools?: readonly string[];
  /**
   * Whether the node role gets its access entry here. With a built-in pool, EKS creates it.
   * @default true for a role that is created here, unless the program has an entry of the type "EC2"
   */
  readonly createAccessEntry?: boolean;
}

/** The addresses of hybrid nodes and their pods. */
export interface RemoteNetworkConfig {
  /** Where the nodes are. */
  readonly remoteNodeNetworks: RemoteNetworks;
  /** Where their pods are, if the control plane has to reach webhooks there. @default none */
  readonly remotePodNetworks?: RemoteNetworks;
}

export interface RemoteNetworks {
  /**
   * Private IPv4 blocks.
   * @minItems 1
   * @maxItems 15
   */
  readonly cidrs: readonly string[];
}

/** A local cluster on AWS Outposts. */
export interface OutpostConfig {
  /** The control plane's instance type. */
  readonly controlPlaneInstanceType: string;
  /** The control plane's placement group. @default none */
  readonly controlPlanePlacement?: {
    /** The group's name. */
    readonly groupName: string;
  };
  /**
   * The Outpost.
   * @minItems 1
   * @maxItems 1
   */
  readonly outpostArns: readonly string[];
}

/** The log group of the control plane. */
export interface LogGroupOptions {
  /** How long logs are kept, or 0 for ever. @default 90 */
  readonly retentionInDays?: number;
  /** The ARN of a key for the logs. @default CloudWatch's own */
  readonly kmsKeyId?: string;
  /** The log class. @default "STANDARD" */
  readonly class?: "STANDARD" | "INFREQUENT_ACCESS";
  /** Tags for the log group. @default none */
  readonly tags?: Tags;
}

/** @checked */
export interface EksClusterProps extends AwsProps {
  /**
   * The cluster's name, and the start of its parts' names.
   * @minLength 1
   * @maxLength 100
   */
  readonly name: string;
  /**
   * The control plane's minor version, such as "1.35".
   * @default the newest that EKS has at creation
   * @upstream cluster_version
   */
  readonly kubernetesVersion?: string;
  /** Whether an upgrade goes ahead in spite of EKS's readiness checks. @default false */
  readonly forceUpdateVersion?: boolean;
  /**
   * Whether the plan looks up what is deployed. It then refuses an unsafe version step, and stops if the cluster is
   * gone or renamed while the stack has manifests.
   * @default true
   */
  readonly upgradeGuard?: boolean;
  /** What happens when standard support ends. @default extended support */
  readonly upgradePolicy?: {
    /** "STANDARD" lets EKS upgrade the cluster then. @default "EXTENDED" */
    readonly supportType?: "STANDARD" | "EXTENDED";
  };
  /** Whether EKS refuses to delete the cluster. @default false */
  readonly deletionProtection?: boolean;
  /** The control plane's capacity. @default the standard tier */
  readonly controlPlaneScalingConfig?: {
    /** "standard", "tier-xl", "tier-2xl" and so on. */
    readonly tier: string;
  };
  /** Whether traffic can be shifted away from a zone. @default off */
  readonly zonalShiftConfig?: {
    /** Turns it on. @default false */
    readonly enabled?: boolean;
  };
  /** How long to wait for the cluster. @default the provider's */
  readonly timeouts?: Timeouts;
  /** Tags for the cluster and its primary security group alone. @default none @literal */
  readonly clusterTags?: Tags;
  /** Whether the primary security group, which EKS makes, gets the tags too. @default true */
  readonly createPrimarySecurityGroupTags?: boolean;
  /** What stands between the name prefixes of the cluster's role and security groups, and their suffixes. @default "-" */
  readonly prefixSeparator?: string;

  /** The VPC of the security groups. @default none, which only works when no group is created */
  readonly vpcId?: string;
  /**
   * The subnets for nodes, and for the control plane unless it has its own.
   * @minItems 1
   */
  readonly subnetIds: readonly string[];
  /** The subnets for the control plane, in at least two zones. @default `subnetIds` */
  readonly controlPlaneSubnetIds?: readonly string[];
  /** Whether the API server can be reached from inside the VPC. @default true */
  readonly endpointPrivateAccess?: boolean;
  /** Whether the API server can be reached from the internet. @default false */
  readonly endpointPublicAccess?: boolean;
  /**
   * Who can reach the public endpoint.
   * @default ["0.0.0.0/0"]
   * @minItems 1
   * @maxItems 40
   */
  readonly endpointPublicAccessCidrs?: readonly string[];
  /**
   * The family of the pods' and services' addresses. Changing it replaces the cluster.
   * @default "ipv4"
   * @literal
   */
  readonly ipFamily?: IpFamily;
  /** The services' IPv4 block, from /12 to /24. Changing it replaces the cluster. @default chosen by EKS */
  readonly serviceIpv4Cidr?: string;
  /** Whether to create the account's `AmazonEKS_CNI_IPv6_Policy`, which IPv6 nodes need. @default false */
  readonly createCniIpv6IamPolicy?: boolean;
  /** The control plane's security group. With `false` it has only the primary one. @default created */
  readonly securityGroup?: ClusterSecurityGroupOptions | Existing | false;
  /**
   * More security groups for the control plane.
   * @default none
   * @maxItems 5
   */
  readonly additionalSecurityGroupIds?: readonly string[];
  /** The security group that nodes share. @default created */
  readonly nodeSecurityGroup?: NodeSecurityGroupOptions | Existing | false;
  /** Lets hybrid nodes join. @default off */
  readonly remoteNetworkConfig?: RemoteNetworkConfig;
  /** Makes this a local cluster on Outposts. @default off */
  readonly outpostConfig?: OutpostConfig;

  /** The control plane's IAM role. @default created */
  readonly iamRole?: RoleOptions | Existing;
  /**
   * The key that encrypts secrets. With `false` EKS uses a key of its own.
   * @default created
   * @upstream provider_key_arn
   */
  readonly kmsKey?: KmsKeyOptions | Existing | false;
  /** Whether the created key is rotated. @default true */
  readonly enableKmsKeyRotation?: boolean;
  /** What the key encrypts. @default secrets */
  readonly encryptionConfig?: {
    /**
     * The kinds of object.
     * @default ["secrets"]
     * @minItems 1
     */
    readonly resources?: readonly "secrets"[];
  };
  /**
   * The policy that lets the created role use the key.
   * @default created
   * @upstream attach_encryption_policy
   */
  readonly encryptionPolicy?: PolicyOptions | Existing | false;
  /** The control plane's logs to keep. @default ["audit", "api", "authenticator"] */
  readonly enabledLogTypes?: readonly (
    "api" | "audit" | "authenticator" | "controllerManager" | "scheduler"
  )[];
  /** Their log group. With `false` EKS uses or creates one, and a destroy leaves it. @default created */
  readonly cloudwatchLogGroup?: LogGroupOptions | false;

  /**
   * Where EKS looks for who may log in.
   * @default "API_AND_CONFIG_MAP"
   * @literal
   */
  readonly authenticationMode?: AuthenticationMode;
  /** Makes whoever runs Terraform an administrator. Use `accessEntries` when more than one role does. @default false */
  readonly enableClusterCreatorAdminPermissions?: boolean;
  /** Who may log in, under keys of your choice. @default nobody @literal */
  readonly accessEntries?: Readonly<Record<string, AccessEntryOptions>>;
  /** OIDC providers through which users log in. EKS takes one. @default none @literal */
  readonly identityProviders?: Readonly<Record<string, IdentityProviderOptions>>;
  /** Whether to create the IAM OIDC provider, which IRSA needs. @default true, except on Outposts */
  readonly enableIrsa?: boolean;
  /** That provider's audiences, beside sts.amazonaws.com. @default none */
  readonly openidConnectAudiences?: readonly string[];
  /** Whether that provider gets the thumbprint of the issuer's root certificate. @default true */
  readonly includeOidcRootCaThumbprint?: boolean;
  /**
   * More thumbprints.
   * @default none
   * @maxItems 5
   */
  readonly customOidcThumbprints?: readonly string[];

  /** EKS add-ons, by name. A cluster has no CNI, DNS or kube-proxy unless they are here. @default none @literal */
  readonly addons?: Readonly<Record<string, EksAddonOptions>>;
  /** How long to wait for each add-on. @default the provider's */
  readonly addonsTimeouts?: Timeouts;

  /** EKS Auto Mode. @default off */
  readonly computeConfig?: ComputeConfig;
  /** Whether the roles get Auto Mode's permissions even while it is off, as turning it off needs. @default false */
  readonly createAutoModeIamResources?: boolean;
  /**
   * Whether Auto Mode may put your own tags on what it creates. True creates that policy without Auto Mode too, as
   * version 20 of the module does.
   * @default true with Auto Mode
   */
  readonly enableAutoModeCustomTags?: boolean;
  /**
   * The IAM role of Auto Mode's nodes.
   * @default created, with Auto Mode
   * @upstream node_role_arn
   */
  readonly nodeIamRole?: RoleOptions | Existing | false;
  /** Managed node groups, by key. @default none @literal */
  readonly eksManagedNodeGroups?: Readonly<Record<string, EksManagedNodeGroupOptions>>;
  /** Self-managed node groups, by key. @default none @literal */
  readonly selfManagedNodeGroups?: Readonly<Record<string, SelfManagedNodeGroupOptions>>;
  /** Fargate profiles, by key. @default none @literal */
  readonly fargateProfiles?: Readonly<Record<string, FargateProfileOptions>>;
}
