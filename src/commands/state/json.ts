/** A parsed JSON object, whose shape is not known yet. */
export type JsonObject = Readonly<Record<string, unknown>>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value if it is an object, else an empty one. */
export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** The value if it is a list, else an empty one. */
export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The value if it is a string with something in it. Providers write `""` and `null` alike for "not set". */
export function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** A nested block, which providers write as an object or as a list of one. */
export function blockOf(value: unknown): JsonObject {
  return objectOf(Array.isArray(value) ? value[0] : value);
}

/** What lies at a dotted path of attributes, nested blocks and keys. */
export function valueAt(value: unknown, path: string): unknown {
  return path.split(".").reduce((inner, key) => blockOf(inner)[key], value);
}

/** The strings of a list, or a lone string as a list of one. */
export function textsOf(value: unknown): string[] {
  return (Array.isArray(value) ? value : [value]).flatMap((item) => textOf(item) ?? []);
}

export function numberOf(value: unknown): number | undefined {
  return typeof value === "number" ? value : undefined;
}
