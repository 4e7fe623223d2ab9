import { isObject } from "../state/json.js";

/** A value that cannot be worked out from the stack and the old state. */
export class Unknown {
  constructor(
    /** It comes from a resource that does not exist yet, so it equals no old value. */
    readonly isNew: boolean,
    /** For text, its known parts with `HOLE` for the others. */
    readonly sketch?: string,
  ) {}
}

export const UNKNOWN = new Unknown(false);
export const NEW = new Unknown(true);
export const HOLE = "__unknown__";

/** What `jsonencode` or `yamlencode` was given. It stays data, since parts of it may be unknown. */
export class Document {
  constructor(readonly content: unknown) {}
}

/** The data of a JSON or YAML attribute, or undefined if it has none. */
export function contentOf(value: unknown): unknown {
  if (value instanceof Document) return value.content;
  const text = value instanceof Unknown ? value.sketch : value;
  if (typeof text !== "string") return undefined;
  try {
    return JSON.parse(text);
  } catch {
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    const { parseDocument } = require("yaml") as typeof import("yaml");
    const document = parseDocument(text, { uniqueKeys: false, logLevel: "silent" });
    return document.errors.length > 0 ? undefined : document.toJS({ maxAliasCount: -1 });
  }
}

export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return isObject(value) && !(value instanceof Unknown) && !(value instanceof Document);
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

/** One spelling for what a configuration and a state write differently: no empty parts, no lists of one. */
function canonical(value: unknown): unknown {
  if (value instanceof Document) return new Document(canonical(value.content));
  if (Array.isArray(value)) {
    const items = value.map(canonical).filter((item) => item !== undefined);
    return items.length > 1 ? items : items[0];
  }
  if (!isRecord(value)) return value === null || value === "" ? undefined : value;
  const fields = Object.entries(value)
    .map(([key, item]) => [key, canonical(item)])
    .filter(([, item]) => item !== undefined);
  return fields.length > 0 ? Object.fromEntries(fields) : undefined;
}

/** Text that equal values share, whatever the order of their lists. It is empty for a value that is not set. */
export function fingerprint(value: unknown): string {
  const print = (part: unknown): string => {
    if (part instanceof Document) return print(part.content);
    if (Array.isArray(part)) return `[${part.map(print).sort().join()}]`;
    if (!isRecord(part)) return part ? JSON.stringify(String(part)) : "";
    const fields = Object.entries(part).map(([key, item]) => `${key}:${print(item)}`);
    return `{${fields.sort().join()}}`;
  };
  return print(canonical(value));
}

export interface Mismatch {
  readonly path: readonly string[];
  /** False if only a plan can tell. */
  readonly isCertain: boolean;
}

/** Where a stack's value is not the state's. Unless `exact`, what the stack leaves out is the provider's to fill. */
export function mismatches(wanted: unknown, held: unknown, exact: boolean): Mismatch[] {
  return compare(canonical(wanted), canonical(held), exact, []);
}

function compare(wanted: unknown, held: unknown, exact: boolean, path: readonly string[]): Mismatch[] {
  const verdict = (found: readonly Mismatch[]): Mismatch[] =>
    found.length > 0 ? [{ path, isCertain: found.some(({ isCertain }) => isCertain) }] : [];
  const differs = [{ path, isCertain: true }];
  if (wanted instanceof Unknown) return [{ path, isCertain: wanted.isNew }];
  if (wanted === held) return [];
  if (wanted instanceof Document || (isJsonText(wanted) && isJsonText(held)))
    return verdict(mismatches(contentOf(wanted), contentOf(held), true));
  if (Array.isArray(wanted) || Array.isArray(held))
    return verdict(compareSets(itemsOf(wanted), itemsOf(held), exact) ?? differs);
  if ([wanted, held].every((side) => side === undefined || isRecord(side))) {
    const keys = Object.keys({ ...(wanted as object), ...(exact && (held as object)) });
    return keys.flatMap((key) => compare(partAt(wanted, [key]), partAt(held, [key]), exact, [...path, key]));
  }
  return String(wanted) === String(held) || (!wanted && !held) ? [] : differs;
}

/** The doubts that remain when each item has found its own counterpart, or undefined if one has none. */
function compareSets(wanted: unknown[], held: unknown[], exact: boolean): Mismatch[] | undefined {
  if (wanted.length !== held.length) return undefined;
  if (!unknownIn(wanted) && fingerprint(wanted) === fingerprint(held)) return [];
  const free = new Set(held.keys());
  const doubts: Mismatch[] = [];
  // An unknown item fits any other, so it chooses last.
  for (const item of wanted.toSorted((a, b) => Number(!!unknownIn(a)) - Number(!!unknownIn(b)))) {
    const against = (index: number): Mismatch[] => compare(item, held[index], exact, []);
    const match = [...free].find((index) => !against(index).some(({ isCertain }) => isCertain));
    if (match === undefined) return undefined;
    free.delete(match);
    doubts.push(...against(match));
  }
  return doubts;
}

function isJsonText(value: unknown): boolean {
  return typeof value === "string" && /^\s*\{/.test(value) && contentOf(value) !== undefined;
}
