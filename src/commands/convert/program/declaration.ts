import type { Comments, Path } from "../hcl/syntax.js";
import { type MapValue, type Opaque, opaque, type Value } from "../values/value.js";

/** One statement of the stack: `new Class(this, id, props)`, or a method of an earlier construct. */
export interface Declaration {
  readonly id: string;
  /** The address of the module call or the resource that it stands for. */
  readonly owner: string;
  readonly className: string;
  readonly method?: { readonly of: string; readonly name: string; readonly args: readonly Value[] };
  /** The last argument. */
  readonly props: MapValue;
  readonly comments?: Comments;
  /** The ids of warnings that its overrides make untrue. */
  readonly acknowledged?: readonly string[];
  /** Attributes that no prop sets, each on a part of the construct. */
  readonly overrides?: readonly { readonly part: Path; readonly attribute: string; readonly value: Value }[];
}

/** An earlier construct, or one of its fields. */
export function constructValue(construct: string, ...path: Path): Opaque {
  return { ...opaque(""), member: { construct, path } };
}

/** What other constructs take as a prop comes first. The rest keep the order of the HCL. */
const FIRST = ["AwsProvider", "Vpc", "HybridNodeRole", "EksCluster", "Rke2Cluster"];

export function rankOf({ className }: Declaration): number {
  return FIRST.includes(className) ? FIRST.indexOf(className) : FIRST.length;
}

export function valuesOf({ method, props, overrides = [] }: Declaration): Value[] {
  return [...(method?.args ?? []), props, ...overrides.map(({ value }) => value)];
}

export function constructsOf(owner: string, declarations: readonly Declaration[]): string[] {
  return declarations.filter((each) => each.owner === owner).map(({ id }) => id);
}
