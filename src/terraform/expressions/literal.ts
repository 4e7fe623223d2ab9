import { isPlainObject, isToken, splitAtTokens } from "./tokens.js";

/** `$` and `%` may start a template. After a lone carriage return, Terraform takes all the rest for text. */
const SIGNS = /(?:[$%]|\r(?!\n))+/g;

/** Keys that CDKTF would take for a prototype, a construct or a comment. */
const RESERVED_KEYS = new Set(["__proto__", "_children", "//"]);

/** Makes Terraform read the text as it stands, while the tokens in it keep working. */
export function literal(text: string): string {
  // Terraform drops a byte order mark at the start of a template.
  if (text.startsWith("\uFEFF")) return `\${"\\ufeff"}${literal(text.slice(1))}`;
  if (!/[$%\r]/.test(text)) return text;
  const hasTokens = isToken(text);
  const escapeFragment = (fragment: string): string =>
    fragment.replace(SIGNS, (run: string, at: number) => {
      const next = fragment.slice(at + run.length, at + run.length + 2);
      // Near a token CDKTF takes "$${" for the start of an expression, and drops the token's braces.
      if (next.startsWith("{") && !hasTokens && /^[$%]$/.test(run)) return run + run;
      // A string token comes after the fragment, and a number token starts with a minus.
      const beforeToken = hasTokens && /^$|^-\d/.test(next);
      return next.startsWith("{") || beforeToken || run.includes("\r") ? `\${${JSON.stringify(run)}}` : run;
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
