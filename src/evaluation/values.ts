import { parseDocument } from "yaml";

/** A value that cannot be worked out from the stack and the old state. */
export class Unknown {
  constructor(
    /** It comes from a resource that does not exist yet, so it equals no old value. */
    readonly isNew: boolean,
    /** For text, its known parts with `PLACEHOLDER` for the others. */
    readonly partialText?: string,
  ) {}
}

export const UNKNOWN = new Unknown(false);
export const NEW = new Unknown(true);
export const PLACEHOLDER = "__unknown__";

/** What `jsonencode` or `yamlencode` was given. It stays data, since parts of it may be unknown. */
export class Document {
  constructor(readonly content: unknown) {}
}

/** The data of a JSON or YAML attribute, or undefined if it has none. */
export function contentOf(value: unknown): unknown {
  if (value instanceof Document) return value.content;
  const text = value instanceof Unknown ? value.partialText : value;
  if (typeof text !== "string") return undefined;
  try {
    return JSON.parse(text);
  } catch {
    const document = parseDocument(text, { uniqueKeys: false, logLevel: "silent" });
    return document.errors.length > 0 ? undefined : document.toJS({ maxAliasCount: -1 });
  }
}

export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return isObject && !(value instanceof Unknown) && !(value instanceof Document);
}

/** Every scalar and unknown in a value. */
export function leavesOf(value: unknown): unknown[] {
  if (value instanceof Document) return leavesOf(value.content);
  return Array.isArray(value) || isRecord(value) ? Object.values(value).flatMap(leavesOf) : [value];
}

/** What stands for a result of these values if one of them is unknown. */
export function unknownIn(value: unknown): Unknown | undefined {
  const unknowns = leavesOf(value).filter((leaf) => leaf instanceof Unknown);
  if (unknowns.length === 0) return undefined;
  return unknowns.some(({ isNew }) => isNew) ? NEW : UNKNOWN;
}

/** The part at a path. A list of one block counts as that block. */
export function partAt(value: unknown, path: readonly string[]): unknown {
  return path.reduce((whole, key) => {
    const block = Array.isArray(whole) && whole.length === 1 ? whole[0] : whole;
    if (block instanceof Unknown) return block;
    return isRecord(block) && Object.hasOwn(block, key) ? block[key] : undefined;
  }, value);
}

/** A value that may be one item or a list, as a list. */
export function itemsOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}
