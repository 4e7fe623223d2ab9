// What an expression comes to before Terraform runs: data, with holes for what only Terraform knows.
import { type Comments, escaped, IDENTIFIER, type Path } from "../hcl/syntax.js";

/** The local or variable that a value was read from. */
export interface Constant {
  readonly address: string;
  readonly comments?: Comments;
  /** As a constant, it would need its prop's type. */
  readonly needsType?: boolean;
}

interface Origin {
  readonly constant?: Constant;
  /** Its comments, as an item of a list. */
  readonly comments?: Comments;
  /** The file whose whole text it is, relative to the configuration. */
  readonly file?: string;
  /** For the path of a file that synth reads: that file, relative to the configuration. */
  readonly pathOf?: string;
  /** The call of `file` or `templatefile` that gave it. Text from a file stays in its file, which may be secret. */
  readonly readBy?: string;
  /** It is the module's default, and not what the user wrote. */
  readonly isDefault?: boolean;
}

export type Scalar = string | number | boolean | null;

export interface Entry {
  /** For a computed key, its HCL. */
  readonly key: string;
  readonly computedKey?: Value;
  readonly value: Value;
  readonly comments?: Comments;
}

export interface MapValue extends Origin {
  readonly kind: "map";
  readonly entries: readonly Entry[];
  /** The named maps that it was merged from. */
  readonly bases?: readonly MapValue[];
}

interface ListValue extends Origin {
  readonly kind: "list";
  readonly items: readonly Value[];
  readonly isSet?: boolean;
}

/** A field of a construct. */
export interface Member {
  readonly construct: string;
  readonly path: Path;
}

export interface Opaque extends Origin {
  readonly kind: "opaque";
  /** An expression that gives it in the new project. */
  readonly source: string;
  /** The variables whose values might make it known, and `ONLY_TERRAFORM` if it waits for something else. */
  readonly blockers: readonly string[];
  /** How many items it has, if it is a list and that much is known. */
  readonly length?: number;
  readonly member?: Member;
  /** The type of token that its prop takes. */
  readonly type?: "string" | "choice" | "number" | "list" | "value";
  /** It stands for the resources at this address, in a `dependsOn`. */
  readonly isDependency?: boolean;
}

export type Value =
  | (Origin & { readonly kind: "scalar"; readonly value: Scalar })
  | (Origin & { readonly kind: "text"; readonly parts: readonly Value[] })
  | (Origin & { readonly kind: "encoded"; readonly format: "json" | "yaml"; readonly content: Value })
  | ListValue
  | MapValue
  | Opaque;

export const ONLY_TERRAFORM = "";
export const NULL = scalar(null);

export function scalar(value: Scalar): Value {
  return { kind: "scalar", value };
}

export function list(items: readonly Value[]): ListValue {
  return { kind: "list", items };
}

/** A later entry replaces an earlier one of its key. */
export function map(entries: Iterable<Entry>): MapValue {
  return { kind: "map", entries: [...new Map([...entries].map((entry) => [entry.key, entry])).values()] };
}

export function opaque(source: string, blockers: readonly string[] = [ONLY_TERRAFORM]): Opaque {
  return { kind: "opaque", source, blockers };
}

/** Joins the parts of a template. A named part stays apart, so that the code can name it too. */
export function text(parts: readonly Value[]): Value {
  const isApart = (part: Value): boolean => (part.constant ?? part.readBy) !== undefined;
  const joined: Value[] = [];
  for (const part of parts.flatMap((each) =>
    each.kind === "text" && !isApart(each) ? each.parts : [each],
  )) {
    const last = joined.at(-1);
    if (part.kind !== "scalar" || isApart(part)) joined.push(part);
    else if (last?.kind !== "scalar" || isApart(last)) joined.push(scalar(String(part.value)));
    else joined[joined.length - 1] = scalar(`${last.value}${part.value}`);
  }
  const [only = scalar("")] = joined;
  return joined.length <= 1 && only.kind === "scalar" && !isApart(only)
    ? only
    : { kind: "text", parts: joined };
}

const VALUES = new WeakSet<object>();

/** Marks a value, so that `fromPlain` takes it as it is. */
export function embedded(value: Value): Value {
  VALUES.add(value);
  return value;
}

export function fromPlain(plain: unknown): Value {
  if (Array.isArray(plain)) return list(plain.map(fromPlain));
  if (typeof plain !== "object" || plain === null) return scalar((plain ?? null) as Scalar);
  if (VALUES.has(plain)) return plain as Value;
  const fields = Object.entries(plain).filter(([, item]) => item !== undefined);
  return map(fields.map(([key, item]) => ({ key, value: fromPlain(item) })));
}

export function partsOf(value: Value): readonly Value[] {
  if (value.kind === "text") return value.parts;
  if (value.kind === "list") return value.items;
  if (value.kind === "encoded") return [value.content];
  return value.kind === "map"
    ? value.entries.flatMap((entry) => [entry.computedKey ?? [], entry.value].flat())
    : [];
}

export function holesIn(value: Value): Opaque[] {
  if (value.kind === "opaque") return [value];
  return [...partsOf(value), ...((value.kind === "map" && value.bases) || [])].flatMap(holesIn);
}

const SIZES = new WeakMap<Value, number>();

/** How many values it holds when it is written out. */
export function sizeOf(value: Value): number {
  const size = SIZES.get(value) ?? partsOf(value).reduce((total, part) => total + sizeOf(part), 1);
  SIZES.set(value, size);
  return size;
}

export function blockersOf(...values: readonly Value[]): string[] {
  return [...new Set(values.flatMap(holesIn).flatMap(({ blockers }) => blockers))];
}

/** The data of a value, or undefined if any of it is unknown. */
export function plainOf(value: Value | undefined): unknown {
  if (value === undefined || value.kind === "opaque") return undefined;
  if (value.kind === "scalar") return value.value;
  if (value.kind === "encoded")
    return value.format === "json" && holesIn(value).length === 0
      ? asJson(plainOf(value.content))
      : undefined;
  const parts = value.kind === "map" ? value.entries.map((entry) => entry.value) : partsOf(value);
  const plain = parts.map(plainOf);
  if (plain.includes(undefined)) return undefined;
  if (value.kind !== "map") return value.kind === "list" ? plain : plain.join("");
  if (value.entries.some(({ computedKey }) => computedKey && plainOf(computedKey) === undefined))
    return undefined;
  return Object.fromEntries(value.entries.map(({ key }, index) => [key, plain[index]]));
}

/** As Terraform's `jsonencode` writes it. */
export function asJson(plain: unknown): string {
  if (Array.isArray(plain)) return `[${plain.map(asJson).join(",")}]`;
  if (typeof plain !== "object" || plain === null)
    return JSON.stringify(plain).replace(
      /[<>&\u2028\u2029]/g,
      (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
  const fields = Object.entries(plain).sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${fields.map(([key, item]) => `${asJson(key)}:${asJson(item)}`).join(",")}}`;
}

export function stringIn(value: Value | undefined): string | undefined {
  const plain = plainOf(value);
  return typeof plain === "string" ? plain : undefined;
}

export function entryFor(key: Value, value: Value, comments?: Comments): Entry {
  const plain = plainOf(key);
  const isPlain = key.kind === "scalar" && !key.constant;
  return {
    key: plain === undefined ? asHcl(key) : String(plain),
    computedKey: isPlain ? undefined : key,
    value,
    comments,
  };
}

export function hasUnknownKeys({ entries }: MapValue): boolean {
  return entries.some(({ computedKey }) => computedKey && plainOf(computedKey) === undefined);
}

export function valueAt(value: Value | undefined, ...path: Path): Value | undefined {
  return path.reduce<Value | undefined>((whole, key) => {
    if (whole?.kind === "list") return whole.items[Number(key)];
    return whole?.kind === "map"
      ? whole.entries.find((entry) => entry.key === String(key))?.value
      : undefined;
  }, value);
}

/** A copy with a part replaced, or taken out. Maps on the way are created. */
export function withValueAt(
  whole: Value | undefined,
  [key, ...rest]: Path,
  part: Value | undefined,
): Value | undefined {
  if (key === undefined) return part;
  const inner = withValueAt(valueAt(whole, key), rest, part);
  if (whole?.kind === "list" || (typeof key === "number" && whole?.kind !== "map")) {
    const items = whole?.kind === "list" ? [...whole.items] : [];
    while (items.length < Number(key)) items.push(NULL);
    return list(items.toSpliced(Number(key), 1, ...(inner ? [inner] : [])));
  }
  const { entries, bases } = whole?.kind === "map" ? whole : map([]);
  const others = entries.filter((entry) => entry.key !== String(key));
  const old = entries.find((entry) => entry.key === String(key));
  const named = whole?.kind === "map" && whole.constant ? [whole] : bases;
  return { ...map(inner ? [...entries, { ...old, key: String(key), value: inner }] : others), bases: named };
}

export function isNull(value: Value | undefined): boolean {
  return value === undefined || (value.kind === "scalar" && value.value === null);
}

/** Null, or an empty string, list or map. */
export function isEmpty(value: Value | undefined): boolean {
  if (value?.kind === "list" || value?.kind === "map") return partsOf(value).length === 0;
  return isNull(value) || plainOf(value) === "";
}

export const REFERENCE = /^[A-Za-z_][\w-]*(\.[A-Za-z_][\w-]*|\[\d+\])+$/;

/** An expression for the value, to which a step may be appended. */
export function asHcl(value: Value): string {
  if (value.kind === "opaque") return REFERENCE.test(value.source) ? value.source : `(${value.source})`;
  if (value.constant) return value.constant.address;
  switch (value.kind) {
    case "scalar":
      return typeof value.value === "string" ? `"${escaped(value.value)}"` : String(value.value);
    case "text": {
      const asPart = (part: Value): string =>
        part.kind === "scalar" && !part.constant ? escaped(String(part.value)) : `\${${asHcl(part)}}`;
      return `"${value.parts.map(asPart).join("")}"`;
    }
    case "encoded":
      return `${value.format}encode(${asHcl(value.content)})`;
    case "list": {
      const tuple = `[${value.items.map(asHcl).join(", ")}]`;
      return value.isSet ? `toset(${tuple})` : tuple;
    }
    case "map": {
      const asKey = ({ key, computedKey }: Entry): string =>
        computedKey
          ? `(${asHcl(computedKey)})`
          : IDENTIFIER.test(key) && key !== "for"
            ? key
            : asHcl(scalar(key));
      return `{ ${value.entries.map((entry) => `${asKey(entry)} = ${asHcl(entry.value)}`).join(", ")} }`;
    }
  }
}
