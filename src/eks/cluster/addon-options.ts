import type { Timeouts } from "../../aws/options.js";
import type { Tags } from "../../aws/tags.js";

/**
 * An add-on that EKS installs and manages.
 * @checked
 */
export interface EksAddonOptions {
  /**
   * The add-on's name.
   * @default the key
   * @literal
   */
  readonly name?: string;
  /** Whether nodes wait for it. Otherwise it waits for them. @default true for vpc-cni and eks-pod-identity-agent */
  readonly beforeCompute?: boolean;
  /** Its version, such as "v1.19.2-eksbuild.1". @default looked up at each plan */
  readonly addonVersion?: string;
  /** Whether that lookup takes the newest version, or EKS's default one. @default true */
  readonly mostRecent?: boolean;
  /** Its settings: an object, or JSON or YAML text. @default none */
  readonly configurationValues?: Readonly<Record<string, unknown>> | string;
  /** Roles for its service accounts, by Pod Identity. @default none */
  readonly podIdentityAssociation?: readonly {
    /** The role. */
    readonly roleArn: string;
    /** The add-on's service account. */
    readonly serviceAccount: string;
  }[];
  /** The role of its service account, by IRSA. @default none */
  readonly serviceAccountRoleArn?: string;
  /** Whether its objects stay in the cluster when the add-on is removed. @default true */
  readonly preserve?: boolean;
  /** What to do about objects that are there before it. @default "NONE" */
  readonly resolveConflictsOnCreate?: "NONE" | "OVERWRITE";
  /** What to do about changes made in the cluster. @default "OVERWRITE" */
  readonly resolveConflictsOnUpdate?: "NONE" | "OVERWRITE" | "PRESERVE";
  /** How long to wait for it. @default the cluster's `addonsTimeouts` */
  readonly timeouts?: Timeouts;
  /** Tags, over the cluster's. @default none */
  readonly tags?: Tags;
}
