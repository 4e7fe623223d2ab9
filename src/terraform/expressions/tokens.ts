import { Token, Tokenization } from "cdktf";

/** How CDKTF spells a number token once it is inside a string. */
const NUMBER_IN_TEXT = /-[\d.]+e\+298/g;

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null || Tokenization.isResolvable(value)) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** True for a value that only Terraform will know. Text that holds a token counts. */
export function isToken(value: unknown): boolean {
  if (typeof value === "string") {
    if (value.includes("{TfToken[")) return true;
    return (value.match(NUMBER_IN_TEXT) ?? []).some((number) => Token.isUnresolved(Number(number)));
  }
  return value !== undefined && value !== null && typeof value !== "boolean" && Token.isUnresolved(value);
}

/** The value if synth knows it, so that a check can skip a token. */
export function known<T>(value: T): T | undefined {
  return isToken(value) ? undefined : value;
}

/** The items of a list that synth knows, each with its index. */
export function knownItems<T>(list: readonly T[] | undefined): [index: number, item: T][] {
  return [...(known(list) ?? []).entries()].filter(([, item]) => !isToken(item));
}

export function holdsToken(value: unknown): boolean {
  if (isToken(value)) return true;
  if (Array.isArray(value)) return value.some(holdsToken);
  return (
    isPlainObject(value) && Object.entries(value).some(([key, item]) => isToken(key) || holdsToken(item))
  );
}

const UNKNOWN = Symbol("unknown");

/** The same data with a symbol in place of each token, for readers that take what they do not expect as unknown. */
export function withTokensHidden(value: unknown): unknown {
  if (isToken(value)) return UNKNOWN;
  if (Array.isArray(value)) return value.map(withTokensHidden);
  if (!isPlainObject(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, withTokensHidden(item)] as const);
  return entries.some(([key]) => isToken(key)) ? UNKNOWN : Object.fromEntries(entries);
}

/** Splits text at its string tokens: even indexes hold text, and odd ones hold one token each. */
export function splitAtTokens(text: string): string[] {
  return text.split(/(\$\{TfToken\[[\w:.-]+\]\})/);
}

/** The text with `placeholder` in place of each string token. */
export function replaceTokens(text: string, placeholder: string): string {
  return splitAtTokens(text)
    .map((fragment, index) => (index % 2 === 0 ? fragment : placeholder))
    .join("");
}
