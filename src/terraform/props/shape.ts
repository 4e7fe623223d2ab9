/** What a prop's type says, kept for run time. `npm run shapes` writes these from the interfaces. */
export type Shape =
  | "string"
  | "number"
  | "boolean"
  | "token"
  | "document"
  | { readonly is: string | number | boolean | null }
  | { readonly list: Shape }
  | { readonly map: Shape }
  | { readonly oneOf: readonly Shape[] }
  | { readonly instance: string; readonly has: readonly string[] }
  | { readonly named: string }
  | ObjectShape;

export interface ObjectShape {
  readonly fields: Readonly<Record<string, Field>>;
}

/** A prop, with what the tags of its doc comment say. */
export interface Field {
  readonly shape: Shape;
  readonly required?: true;
  /** `@literal`: it decides which resources exist, so it cannot be a token. */
  readonly literal?: true;
  /** `@secret`: no message may show its value. */
  readonly secret?: true;
  /** A number, or a list of them, that has no `@fraction` tag. */
  readonly whole?: true;
  /** An id or ARN, or a list of them, by its name. It cannot be empty. */
  readonly identifier?: true;
  /** Its type is `Tags`. */
  readonly tags?: true;
  /** An add-on's definition declares it. */
  readonly external?: true;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly minItems?: number;
  readonly maxItems?: number;
  /** `@upstream`: names that the Terraform modules have for it, where the usual rules do not give them. */
  readonly upstream?: readonly string[];
}

export type Shapes = Readonly<Record<string, ObjectShape>>;

/** The cases of a shape, with names looked up. */
export function casesOf(shape: Shape, shapes: Shapes): Shape[] {
  if (typeof shape === "string") return [shape];
  if ("oneOf" in shape) return shape.oneOf.flatMap((option) => casesOf(option, shapes));
  return "named" in shape ? [shapes[shape.named] ?? { fields: {} }] : [shape];
}

export function isObjectShape(shape: Shape): shape is ObjectShape {
  return typeof shape === "object" && "fields" in shape;
}

export function fieldOf({ fields }: ObjectShape, key: string): Field | undefined {
  return Object.hasOwn(fields, key) ? fields[key] : undefined;
}

const WORDS = {
  string: "a string",
  number: "a number",
  boolean: "true or false",
  token: "a token",
  document: "plain data",
};

/** "a string or false", for messages. */
export function inWords(cases: readonly Shape[]): string {
  const words = cases.map((shape) => {
    if (typeof shape === "string") return WORDS[shape];
    if ("is" in shape) return JSON.stringify(shape.is);
    if ("instance" in shape) return `an instance of ${shape.instance}`;
    return "list" in shape ? "a list" : "an object";
  });
  return [...new Set(words)].join(", ").replace(/, ([^,]*)$/, " or $1");
}
