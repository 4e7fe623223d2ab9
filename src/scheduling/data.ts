// Reading chart values and manifests. A value of an unexpected type, which is what a token becomes, is unknown.

export type Data = Readonly<Record<string, unknown>>;

export function isData(value: unknown): value is Data {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value at a dotted path. An unknown value on the way stands for all below it. */
export function dataAt(value: unknown, path: string): unknown {
  const keys = path.split(".").filter(Boolean);
  return keys.reduce((at, key) => (isData(at) ? at[key] : typeof at === "symbol" ? at : undefined), value);
}

/** A string, a number or a boolean as Kubernetes would have it in a label. */
export function textOf(value: unknown): string | undefined {
  return ["string", "number", "boolean"].includes(typeof value) ? String(value) : undefined;
}

/** A map of strings without its nulls, or undefined if any part is unknown. */
export function stringMap(value: unknown): Record<string, string> | undefined {
  if (value === undefined || value === null) return {};
  if (!isData(value)) return undefined;
  const entries = Object.entries(value).filter(([, item]) => item !== null && item !== undefined);
  const known = entries.flatMap(([key, item]) => (textOf(item) === undefined ? [] : [[key, String(item)]]));
  return known.length === entries.length ? Object.fromEntries(known) : undefined;
}

/** A list that is read item by item, or undefined if any part is unknown. */
export function listOf<Item>(value: unknown, read: (item: unknown) => Item | undefined): Item[] | undefined {
  if (value === undefined || value === null) return [];
  const items = Array.isArray(value) ? value.map(read) : [undefined];
  return items.includes(undefined) ? undefined : (items as Item[]);
}

/** The value, nested under the keys of a dotted path. */
export function nestedAt(path: string, value: Data): Data {
  return path
    .split(".")
    .filter(Boolean)
    .reduceRight((inner, key) => ({ [key]: inner }), value);
}
