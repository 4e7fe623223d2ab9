import { isPlainObject, isToken, splitAtTokens } from "./tokens.js";

/** `$` and `%` before a brace, a token (the end of a fragment) or a number token. */
const TEMPLATE_STARTERS = /[$%]+(?=\{|$|-\d)/g;

/** Keys that CDKTF would take for a prototype or for a construct. */
const RESERVED_KEYS = new Set(["__proto__", "_children"]);

/** Makes Terraform read the text as it stands, while the tokens in it keep working. */
export function literal(text: string): string {
  if (!text.includes("$") && !text.includes("%")) return text;
  const hasTokens = isToken(text);
  const escapeFragment = (fragment: string): string =>
    fragment.replace(TEMPLATE_STARTERS, (run: string, at: number) => {
      const beforeBrace = fragment[at + run.length] === "{";
      if (!beforeBrace && !hasTokens) return run;
      // Near a token CDKTF takes "$${" for the start of an expression, and drops the token's braces.
      return beforeBrace && run.length === 1 && !hasTokens ? run + run : `\${"${run}"}`;
    });
  return splitAtTokens(text)
    .map((fragment, place) => (place % 2 === 0 ? escapeFragment(fragment) : fragment))
    .join("");
}

/** Applies `literal` to every key and string of a value. */
export function literals<T>(value: T): T {
  if (typeof value === "string") return literal(value) as T;
  if (Array.isArray(value)) return value.map(literals) as T;
  if (!isPlainObject(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [
    RESERVED_KEYS.has(key) ? `\${"${key}"}` : literal(key),
    literals(item),
  ]);
  return Object.fromEntries(entries) as T;
}
