/** A file of HCL. Its text has Unix line ends and no byte order mark. */
export interface SourceFile {
  readonly name: string;
  readonly text: string;
}

export interface Span {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
}

/** The lines above an item, the one at the end of its line, and those between a last item and its bracket. */
export interface Comments {
  readonly above: readonly string[];
  readonly beside?: string;
  readonly below?: readonly string[];
}

interface ObjectField {
  readonly key: Expression;
  readonly value: Expression;
  readonly comments?: Comments;
}

/** Operators, the conditional `?` and parentheses `()` are calls too. */
export type Expression = Span & { readonly comments?: Comments } & (
    | { readonly kind: "literal"; readonly value: string | number | boolean | null }
    | { readonly kind: "template"; readonly parts: readonly TemplatePart[] }
    | { readonly kind: "name"; readonly name: string }
    | { readonly kind: "step"; readonly of: Expression; readonly key: Expression }
    | { readonly kind: "splat"; readonly of: Expression; readonly keys: readonly Expression[] }
    | {
        readonly kind: "call";
        readonly name: string;
        readonly args: readonly Expression[];
        readonly expandsLast?: boolean;
      }
    | { readonly kind: "list"; readonly items: readonly Expression[] }
    | { readonly kind: "object"; readonly fields: readonly ObjectField[] }
    | (Loop & {
        readonly kind: "for";
        readonly key?: Expression;
        readonly value: Expression;
        readonly condition?: Expression;
        readonly groups: boolean;
      })
  );

export interface Loop {
  /** The key's name if there is one, and then the value's. */
  readonly names: readonly string[];
  readonly of: Expression;
}

export type Directive =
  | (Loop & { readonly kind: "%for"; readonly parts: readonly TemplatePart[] })
  | {
      readonly kind: "%if";
      readonly condition: Expression;
      readonly parts: readonly TemplatePart[];
      readonly otherwise: readonly TemplatePart[];
    };

export type TemplatePart = string | Expression | Directive;

export interface Attribute extends Span {
  readonly name: string;
  readonly value: Expression;
  readonly comments?: Comments;
}

export interface Body {
  readonly attributes: readonly Attribute[];
  readonly blocks: readonly Block[];
}

export interface Block extends Span, Body {
  readonly type: string;
  readonly labels: readonly string[];
  readonly comments?: Comments;
  /** Where its opening brace is. */
  readonly bodyStart: number;
}

export function textOf({ file, start, end }: Span): string {
  return file.text.slice(start, end);
}

/** `main.tf:12`, for messages. */
export function placeOf({ file, start }: Pick<Span, "file" | "start">): string {
  return `${file.name}:${file.text.slice(0, start).split("\n").length}`;
}

export function attributeOf({ attributes }: Body, name: string): Attribute | undefined {
  return attributes.find((attribute) => attribute.name === name);
}

/** The value of an attribute that is a plain string. */
export function stringOf(body: Body, name: string): string | undefined {
  const value = attributeOf(body, name)?.value;
  return value?.kind === "literal" && typeof value.value === "string" ? value.value : undefined;
}

/** `module.eks`, `data.aws_region.current`, `aws_vpc.main`. */
export function addressOf({ type, labels }: Block): string {
  return [...(type === "resource" ? [] : [type]), ...labels].join(".");
}

/** The call or the resource at the root that an address is part of. */
export function ownerOf(address: string): string {
  return address.split(/[.[]/).slice(0, 2).join(".");
}

/** The expressions of a body and of the blocks in it. */
export function expressionsIn({ attributes, blocks }: Body): Expression[] {
  return [...attributes.map(({ value }) => value), ...blocks.flatMap(expressionsIn)];
}

/** The parts of an expression, each with the names that a loop binds in it. */
export function childrenOf(node: Expression | Directive): [Expression | Directive, readonly string[]][] {
  const bind = (parts: readonly (TemplatePart | undefined)[], names: readonly string[] = []): Children =>
    parts.flatMap((part) => (typeof part === "object" ? [[part, names] as const] : []));
  switch (node.kind) {
    case "literal":
    case "name":
      return [];
    case "template":
      return bind(node.parts);
    case "step":
      return bind([node.of, node.key]);
    case "splat":
      return bind([node.of, ...node.keys]);
    case "call":
      return bind(node.args);
    case "list":
      return bind(node.items);
    case "object":
      return bind(node.fields.flatMap(({ key, value }) => [key, value]));
    case "for":
      return [...bind([node.of]), ...bind([node.key, node.value, node.condition], node.names)];
    case "%for":
      return [...bind([node.of]), ...bind(node.parts, node.names)];
    case "%if":
      return bind([node.condition, ...node.parts, ...node.otherwise]);
  }
}

type Children = ReturnType<typeof childrenOf>;

export function descendantsOf(node: Expression | Directive): (Expression | Directive)[] {
  return [node, ...childrenOf(node).flatMap(([child]) => descendantsOf(child))];
}

export type Path = readonly (string | number)[];

/** `["module", "eks", "cluster_name"]` for a name that is followed by nothing but literal steps. */
export function pathOf(expression: Expression): Path | undefined {
  if (expression.kind === "name") return [expression.name];
  if (expression.kind !== "step" || expression.key.kind !== "literal") return undefined;
  const [start, { value }] = [pathOf(expression.of), expression.key];
  return start && (typeof value === "string" || typeof value === "number") ? [...start, value] : undefined;
}

export const IDENTIFIER = /^[A-Za-z_][\w-]*$/;

/** Text as a string of HCL, without its quotes. */
export function escaped(text: string): string {
  return JSON.stringify(text)
    .slice(1, -1)
    .replace(/\\(.)/g, (pair, letter) => ({ b: "\\u0008", f: "\\u000c" })[letter as "b"] ?? pair)
    .replace(/[$%](?=[{$%]|$)/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
}

export function stepsAsHcl(steps: Path): string {
  const asStep = (step: string | number): string =>
    typeof step === "number" ? `[${step}]` : IDENTIFIER.test(step) ? `.${step}` : `["${escaped(step)}"]`;
  return steps.map(asStep).join("");
}
