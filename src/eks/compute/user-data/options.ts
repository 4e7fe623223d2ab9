/** One part of a cloud-init document. */
export interface CloudinitPart {
  /** The part's text. */
  readonly content: string;
  /**
   * Its MIME type: "application/node.eks.aws" for a NodeConfig, "text/x-shellscript" for a script.
   * @default "text/plain"
   */
  readonly contentType?: string;
  /** A file name for its header. @default none */
  readonly filename?: string;
  /** How cloud-init merges it with earlier parts. @default cloud-init's own way */
  readonly mergeType?: string;
}

/** What a node runs or reads at its first boot. The AMI type decides which of these apply. */
export interface UserDataOptions {
  /**
   * AL2 and Windows: a script that runs before the node joins.
   * @default none
   */
  readonly preBootstrapUserData?: string;
  /**
   * AL2 and Windows: a script that runs after the bootstrap script.
   * @default none
   */
  readonly postBootstrapUserData?: string;
  /**
   * AL2 and Windows: more arguments for the bootstrap script, as shell text. Bottlerocket: settings, as TOML.
   * @default none
   */
  readonly bootstrapExtraArgs?: string;
  /**
   * AL2023: parts before the one that joins the cluster.
   * @default none
   */
  readonly cloudinitPreNodeadm?: readonly CloudinitPart[];
  /**
   * AL2023: parts after the one that joins the cluster.
   * @default none
   */
  readonly cloudinitPostNodeadm?: readonly CloudinitPart[];
  /**
   * A Terraform template file to render in place of the built-in text, with the Terraform module's variables.
   * A relative path starts at the folder where synth runs.
   * @default none
   * @minLength 1
   */
  readonly userDataTemplatePath?: string;
  /**
   * The whole user data as plain text, in place of all the other user data props.
   * @default built from those
   */
  readonly userData?: string;
}

/** What a node has to know of its cluster. */
export interface JoinDetails {
  readonly name: string;
  readonly endpoint: string;
  readonly certificateAuthority: string;
  readonly ipFamily: string;
  readonly serviceCidr: string;
  /** The cluster's DNS address, then any others, as a TOML array. */
  readonly dnsIps: string;
  /** The id of a local cluster on Outposts, by which its nodes log in. */
  readonly outpostClusterId?: string;
}
