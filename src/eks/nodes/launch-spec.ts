// What the rules about nodes read. Each kind of nodes describes itself in these terms, and leaves out what it lacks.
import type { IConstruct } from "constructs";
import type { Disk, Launcher, Setting } from "../../aws/disk-rules.js";
import type { Nodes } from "../../scheduling/nodes.js";
import type { InstanceType } from "../../versions/instance-types.js";

export type ImageFamily = "al2" | "al2023" | "bottlerocket" | "windows";

export interface Image {
  /** The image in words, with the prop that chooses it. */
  readonly name: string;
  /** It decides the form of the user data. */
  readonly family: ImageFamily;
  /** Whether AWS publishes it, so that its disks and pod slots are known. */
  readonly isStock: boolean;
  /** Undefined where it follows the instance type, or is not known. */
  readonly architecture?: InstanceType["architecture"];
  /** The makers of the accelerators that it has drivers for. Undefined as for `architecture`. */
  readonly drivers?: readonly string[];
}

export interface InstanceChoice {
  readonly prop: string;
  /** Those that the table has. They are read one by one, since a pool may allow nearly all. */
  readonly all: () => Iterable<InstanceType>;
  /** Whether the program names each one, so that one unsuitable type is a mistake. Otherwise it takes all of them. */
  readonly isNamed: boolean;
  /** False if it may also launch types that the table lacks. */
  readonly isComplete: boolean;
}

export interface UserDataPart {
  readonly prop: string;
  readonly content: string;
  /** A part of a MIME document has a type. "whole" is all of a node's user data, and "arguments" those of its script. */
  readonly form: "part" | "whole" | "arguments" | "script";
  readonly contentType?: string;
}

/** Subnets or security groups, by their ids or by their tags. */
export interface Selection {
  readonly prop: string;
  readonly ids: readonly string[];
  /** Something is selected if it has all the tags of one of these. */
  readonly tags: readonly Readonly<Record<string, string>>[];
  /** False if it may select more than these say. */
  readonly isComplete: boolean;
}

export interface NodeRole {
  /** The prop that decides whether the role gets an access entry. */
  readonly accessProp: string;
  readonly arn?: string;
  readonly name: string;
  /** Of a role that is created here: its name as the program gives it, or the start of a name that gets a suffix. */
  readonly givenName?: string;
  /** Whether EKS, or the construct itself, lets it into the cluster. */
  readonly isAdmitted: boolean;
  /** The prop that leaves out the CNI's policy, if one does. */
  readonly withoutCniPolicy?: string;
  /** The ARNs of its policies beyond ours. Undefined if it may have any permission. */
  readonly morePolicies?: readonly string[];
}

/** How the instances of a node group, a Fargate profile or a node class are launched. */
export interface LaunchSpec {
  readonly kind: "managed" | "self-managed" | "fargate" | "node-class" | "auto-mode";
  /** The construct whose props the paths below start from. */
  readonly scope: IConstruct;
  /** The same nodes as the scheduler sees them. A class has none: its pools do. */
  readonly nodes?: Nodes;
  /** The name by which pools refer to a class. */
  readonly className?: string;
  readonly image?: Image;
  readonly types?: InstanceChoice;
  readonly efaProp?: string;
  readonly zones?: Setting<readonly string[]>;
  readonly disks?: readonly Disk[];
  readonly launcher?: Launcher;
  /** Undefined if a template or a file holds it. */
  readonly userData?: readonly UserDataPart[];
  /** Whether EKS or Karpenter adds the step that joins the cluster. */
  readonly getsBootstrapStep?: boolean;
  /** A class's own setting. Otherwise it is read from the user data. */
  readonly maxPods?: Setting<number>;
  readonly podsPerCore?: number;
  readonly subnets?: Selection;
  readonly hasPublicAddress?: boolean;
  readonly securityGroups?: Selection;
  readonly role?: NodeRole;
  /** Of a class that names a role, for which Karpenter makes the profile. */
  readonly needsInstanceProfile?: boolean;
  /** Whether a pod that is not on the host's network can get the node's role from the metadata service. */
  readonly sharesRoleWithPods?: boolean;
}

/** A type to report: any unsuitable one if the program names its types, or else the first if all are unsuitable. */
export function findUnsuitable(
  { all, isNamed, isComplete }: InstanceChoice,
  isUnsuitable: (type: InstanceType) => boolean,
): InstanceType | undefined {
  let first: InstanceType | undefined;
  for (const type of all()) {
    if (isUnsuitable(type) === isNamed) return isNamed ? type : undefined;
    first ??= type;
  }
  return isNamed || !isComplete ? undefined : first;
}
