import type { RoleOptions } from "../aws/role.js";
import type { AwsProps } from "../aws/site.js";

/** A YAML document: plain data, or its text. */
export type Rke2Document = string | Readonly<Record<string, unknown>>;

/** An EBS volume of each node. */
export interface Rke2Volume {
  /** The device, such as "/dev/sdb". @default for the root volume, the AMI's root device */
  readonly deviceName?: string;
  /** The volume type, such as "gp3". @default the AMI's, or else EC2's */
  readonly type?: string;
  /**
   * The size in GiB.
   * @default 30
   * @minimum 1
   * @maximum 65536
   */
  readonly size?: number;
  /**
   * Provisioned operations a second, for gp3, io1 and io2.
   * @default the type's
   * @minimum 100
   * @maximum 256000
   */
  readonly iops?: number;
  /** Whether it is encrypted. @default true */
  readonly encrypted?: boolean;
  /** The ARN of its key, which Auto Scaling's service role must be allowed to use. @default the account's EBS key */
  readonly kmsKeyId?: string;
  /** Whether it goes with the instance. @default EC2's choice */
  readonly deleteOnTermination?: boolean;
}

/** The instance metadata service of each node. */
export interface Rke2MetadataOptions {
  /** The node scripts need it on. @default "enabled" */
  readonly httpEndpoint?: "enabled" | "disabled";
  /** "required" is IMDSv2. @default "required" */
  readonly httpTokens?: "required" | "optional";
  /**
   * From 2 on, every pod can use the node's role, and so read the node's join token.
   * @default 1
   * @minimum 1
   * @maximum 64
   */
  readonly httpPutResponseHopLimit?: number;
  /** EC2 refuses "enabled" beside the cluster's tag, whose key has slashes. @default "disabled" */
  readonly instanceMetadataTags?: "enabled" | "disabled";
}

/** An HTTP proxy for downloads, the AWS CLI, RKE2 and containerd. */
export interface Rke2Proxy {
  /** Its address, such as "http://proxy.example.com:3128". It goes into user data, so it holds no password. */
  readonly url: string;
  /**
   * More hosts, domains and CIDR blocks to reach directly.
   * @default only loopback, private ranges, instance metadata and the load balancer
   */
  readonly noProxy?: readonly string[];
}

/** How a node gets and sets up RKE2. An agent pool takes each of these from its cluster, unless it has its own. */
export interface Rke2InstallOptions {
  /** The exact release, such as "v1.35.7+rke2r1". @default the channel's newest when the node boots */
  readonly rke2Version?: string;
  /** The release channel, such as "v1.35". @default "stable" */
  readonly rke2Channel?: string;
  /** Whether nodes install RKE2 and the AWS CLI. If not, the image or `preUserdata` supplies them. @default true */
  readonly download?: boolean;
  /** RKE2's install script. @default "https://get.rke2.io" */
  readonly rke2InstallScriptUrl?: string;
  /** A mirror of RKE2's release files, with a folder for each version. It needs `rke2Version`. @default GitHub */
  readonly rke2ArtifactUrl?: string;
  /** The AWS CLI's zip file, for an image without a recent CLI. @default AWS's, for the node's architecture */
  readonly awscliUrl?: string;
  /** An RPM of unzip, for an image without it. @default the system's package repository */
  readonly unzipRpmUrl?: string;
  /** Certificates of a private CA, as PEM, for the system to trust. @default none */
  readonly caCertificates?: string;
  /** An HTTP proxy. @default none */
  readonly proxy?: Rke2Proxy;
  /** Whether RKE2 runs with its CIS profile, and the host is prepared for it. @default false */
  readonly cisProfile?: boolean;
}

/** Names to use in place of the derived ones, for a group of nodes. */
export interface Rke2NodeNames {
  /**
   * The Auto Scaling group and its launch template.
   * @default derived
   * @maxLength 128
   */
  readonly nodepool?: string;
  /**
   * The group's own security group.
   * @default derived
   * @maxLength 255
   */
  readonly nodepoolSecurityGroup?: string;
  /**
   * The instance profile. The role's name is `iamRole.name`.
   * @default the role's name
   * @maxLength 128
   */
  readonly instanceProfile?: string;
  /**
   * What the names of the role's inline policies start with.
   * @default derived
   * @maxLength 112
   */
  readonly policyPrefix?: string;
}

/** What servers and agents have in common. */
export interface Rke2NodeProps extends AwsProps, Rke2InstallOptions {
  /**
   * The VPC.
   * @minLength 1
   */
  readonly vpcId: string;
  /**
   * The nodes' subnets.
   * @minItems 1
   * @upstream subnet_ids
   */
  readonly subnets: readonly string[];
  /** The image's id. @default the newest Amazon Linux 2023 for the instance type, from AWS's public SSM parameter */
  readonly ami?: string;
  /** The instance type. @default "t3a.medium" for servers, "t3.medium" for agents */
  readonly instanceType?: string;
  /** Whether the nodes are Spot instances. @default false */
  readonly spot?: boolean;
  /** The root volume. @default 30 GiB, encrypted */
  readonly blockDeviceMappings?: Rke2Volume;
  /** More volumes, each with a `deviceName`. @default none */
  readonly extraBlockDeviceMappings?: readonly Rke2Volume[];
  /** More security groups. @default none */
  readonly extraSecurityGroupIds?: readonly string[];
  /** The instance metadata service. @default IMDSv2, out of pods' reach */
  readonly metadataOptions?: Rke2MetadataOptions;
  /** Whether each node has a public address. @default the subnet's setting */
  readonly associatePublicIpAddress?: boolean;
  /** How long Terraform waits for healthy nodes. "0" does not wait. @default "10m" */
  readonly waitForCapacityTimeout?: string;
  /**
   * The name of an existing instance profile, whose role has the permissions of `rke2NodePolicies()`.
   * Nothing is then created or changed in IAM.
   * @default a new role and profile
   * @minLength 1
   */
  readonly iamInstanceProfile?: string;
  /** The ARN of the new role's permissions boundary. @default the stack's `PermissionsBoundary`, if it has one */
  readonly iamPermissionsBoundary?: string;
  /** The new role. Here `useNamePrefix` is false by default. @default a role with only what the nodes need */
  readonly iamRole?: RoleOptions;
  /** Public keys for the image's default user. No security group opens SSH. @default none */
  readonly sshAuthorizedKeys?: readonly string[];
  /** RKE2's `config.yaml`. It goes into user data, so it should hold no secret. @default none */
  readonly rke2Config?: Rke2Document;
  /** Whether RKE2 starts at the first boot. If not, it starts at the next. @default true */
  readonly rke2Start?: boolean;
  /** A script to run before the download. If it fails, the node goes no further. @default none */
  readonly preUserdata?: string;
  /** A script to run once RKE2 is up. @default none */
  readonly postUserdata?: string;
  /** More cloud-config for cloud-init. Its lists are joined with ours. @default none */
  readonly extraCloudConfigConfig?: Rke2Document;
  /**
   * Whether the nodes have the permissions of the AWS cloud controller. On the cluster, it also installs the controller.
   * @default false for the cluster, and the cluster's for a pool
   */
  readonly enableCcm?: boolean;
  /**
   * Whether you install the cloud controller yourself. Nodes wait for it before they take pods.
   * @default false for the cluster, and the cluster's for a pool
   */
  readonly ccmExternal?: boolean;
  /**
   * Whether the nodes have the permissions of Cluster Autoscaler, over this cluster's pools only. A pool also
   * gets the discovery tags, and Terraform then leaves its size alone.
   * @default false
   */
  readonly enableAutoscaler?: boolean;
}
