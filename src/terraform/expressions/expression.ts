import { Token, type IResolvable, type IResolveContext } from "cdktf";
import { isPlainObject, isToken, splitAtTokens } from "./tokens.js";

/** A Terraform expression, usable wherever CDKTF takes a token. */
export class Expression implements IResolvable {
  readonly creationStack: string[] = [];

  constructor(
    private readonly code: readonly string[],
    private readonly values: readonly unknown[],
  ) {}

  get asString(): string {
    return Token.asString(this);
  }

  get asNumber(): number {
    return Token.asNumber(this);
  }

  get asList(): string[] {
    return Token.asList(this);
  }

  resolve(context: IResolveContext): string {
    const nested = context.suppressBraces;
    context.suppressBraces = false;
    const source = this.code.reduce((left, right, i) => left + toHcl(this.values[i - 1], context) + right);
    return nested ? `(${source})` : `\${${source}}`;
  }

  toString(): string {
    return this.asString;
  }
}

/**
 * Writes a Terraform expression: tf`length(${name}) <= 38`. Each inserted value becomes a Terraform value,
 * whatever characters it has. CDKTF's `Fn` breaks on quotes and backslashes.
 */
export function tf(code: TemplateStringsArray, ...values: unknown[]): Expression {
  return new Expression(code, values);
}

/** Joins lists without repeats. Any of them may be a token. */
export function joinLists(...lists: (readonly string[] | undefined)[]): string[] {
  const given = lists.filter((list): list is readonly string[] => list !== undefined && list.length > 0);
  if (!given.some(isToken)) return [...new Set(given.flat())];
  return tf`distinct(flatten(${given}))`.asList;
}

/** Static text is encoded here, because Terraform would normalize its Unicode first. */
export function base64(text: string): string {
  return isToken(text) ? tf`base64encode(${text})`.asString : Buffer.from(text).toString("base64");
}

function toHcl(value: unknown, context: IResolveContext): string {
  if (typeof value === "string" && !isOneToken(value)) {
    const fragments = splitAtTokens(value).map((fragment, place) =>
      place % 2 === 0 ? escapeQuoted(fragment) : `\${${toHcl(fragment, context)}}`,
    );
    return `"${fragments.join("")}"`;
  }
  if (isToken(value)) return fromResolved(context.resolve(value));
  return compose(value, (item) => toHcl(item, context));
}

/** Turns what CDKTF resolved, a value of Terraform's JSON syntax, into an expression. */
function fromResolved(value: unknown): string {
  if (typeof value !== "string") return compose(value, fromResolved);
  if (!value.includes("${")) return `"${escapeQuoted(value)}"`;
  // A template that is one interpolation keeps its value's type, so the quotes are harmless.
  return /^\$\{([\w.[\]*-]+)\}$/.exec(value)?.[1] ?? `"${value}"`;
}

function compose(value: unknown, convert: (item: unknown) => string): string {
  if (Array.isArray(value)) return `[${value.map(convert).join(", ")}]`;
  if (!isPlainObject(value)) return JSON.stringify(value ?? null);
  const fields = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${fields.map(([key, item]) => `(${convert(key)}) = ${convert(item)}`).join(", ")}}`;
}

function isOneToken(text: string): boolean {
  const [before, token, after, ...more] = splitAtTokens(text);
  return token !== undefined && before === "" && after === "" && more.length === 0;
}

function escapeQuoted(text: string): string {
  return text.replace(/["\\\p{Cc}]|[$%](?=[{$%\p{Cc}-]|$)/gu, (character: string, at: number) => {
    if (`"\\\n\r\t`.includes(character)) return JSON.stringify(character).slice(1, -1);
    const code = `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    // CDKTF would read the code's digits as the start of a number token that follows.
    return text[at + 1] === "-" ? `\${"${code}"}` : code;
  });
}
