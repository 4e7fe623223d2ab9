import type { Tags } from "./tags.js";

/** A resource that exists already, in place of one that the construct would create. */
export interface Existing {
  /**
   * The ARN of a role, key, policy or instance profile, or the id of anything else.
   * @minLength 1
   */
  readonly existing: string;
}

/** The options of any resource with a name of its own. */
export interface NameOptions {
  /**
   * The resource's name, or its prefix.
   * @default derived from the construct's name
   * @minLength 1
   */
  readonly name?: string;
  /**
   * Whether Terraform adds a unique suffix of 26 characters to the name.
   * @default true
   */
  readonly useNamePrefix?: boolean;
  /**
   * Tags for this resource, over the construct's.
   * @default none
   */
  readonly tags?: Tags;
}

/** How long Terraform waits for a resource, as durations such as "30m". */
export interface Timeouts {
  /** For a creation. @default the provider's */
  readonly create?: string;
  /** For an update. @default the provider's */
  readonly update?: string;
  /** For a deletion. @default the provider's */
  readonly delete?: string;
}

export function isExisting<Given extends Existing>(prop: object | Given | false | undefined): prop is Given {
  return typeof prop === "object" && "existing" in prop;
}

/** The options of a folded prop, or undefined where the construct creates nothing. */
export function optionsOf<Prop extends object>(
  prop: Prop | false | undefined,
): Partial<Exclude<Prop, Existing>> | undefined {
  return prop === false || isExisting(prop) ? undefined : ((prop ?? {}) as Partial<Exclude<Prop, Existing>>);
}
