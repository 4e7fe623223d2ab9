import {
  contentOf,
  Document,
  isRecord,
  itemsOf,
  partAt,
  Unknown,
  unknownIn,
} from "../../evaluation/values.js";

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

/** The ambiguities that remain when each item has found its own counterpart, or undefined if one has none. */
function compareSets(wanted: unknown[], held: unknown[], exact: boolean): Mismatch[] | undefined {
  if (wanted.length !== held.length) return undefined;
  if (!unknownIn(wanted) && fingerprint(wanted) === fingerprint(held)) return [];
  const free = new Set(held.keys());
  const ambiguities: Mismatch[] = [];
  // An unknown item fits any other, so it chooses last.
  for (const item of wanted.toSorted((a, b) => Number(!!unknownIn(a)) - Number(!!unknownIn(b)))) {
    const against = (index: number): Mismatch[] => compare(item, held[index], exact, []);
    const match = [...free].find((index) => !against(index).some(({ isCertain }) => isCertain));
    if (match === undefined) return undefined;
    free.delete(match);
    ambiguities.push(...against(match));
  }
  return ambiguities;
}

function isJsonText(value: unknown): boolean {
  return typeof value === "string" && /^\s*\{/.test(value) && contentOf(value) !== undefined;
}
