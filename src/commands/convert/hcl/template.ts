// The text of a template: escapes, strip markers and a heredoc's indentation.

/** A template is text at even places, and an interpolation or a directive's tag at odd ones. */
interface Tag {
  readonly stripsBefore: boolean;
  readonly stripsAfter: boolean;
}

export type Quoting = "quoted" | "heredoc" | "indented heredoc";

const ESCAPE = /\\(?:u[\da-fA-F]{4}|U[\da-fA-F]{8}|[nrt"\\])|\$\$\{|%%\{/g;

/** The texts between a template's tags, as Terraform reads them. */
export function cookedTexts(raw: readonly string[], tags: readonly Tag[], quoting: Quoting): string[] {
  // Outside quotes each line is a token of its own, and a marker strips only the one beside it.
  const [start, end] = quoting === "quoted" ? [/^\s+/, /\s+$/] : [/^[^\S\n]*\n?/, /[^\S\n]*\n?$/];
  const stripped = raw.map((text, place) => {
    const rest = tags[place - 1]?.stripsAfter ? text.replace(start, "") : text;
    return tags[place]?.stripsBefore ? rest.replace(end, "") : rest;
  });
  const texts = quoting === "indented heredoc" ? withoutIndent(stripped) : stripped;
  return texts.map((text) => text.replace(ESCAPE, (escape) => unescaped(escape, quoting)));
}

function unescaped(escape: string, quoting: Quoting): string {
  if (!escape.startsWith("\\")) return escape.slice(1);
  if (quoting !== "quoted") return escape;
  return escape[1] === "U"
    ? String.fromCodePoint(parseInt(escape.slice(2), 16))
    : (JSON.parse(`"${escape}"`) as string);
}

function withoutIndent(texts: readonly string[]): string[] {
  const TAG = "\0";
  const lines = texts.join(TAG).split("\n");
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const least = indents.reduce((a, b) => Math.min(a, b), Infinity);
  return lines
    .map((line) => (/\S/.test(line) ? line.slice(least) : line))
    .join("\n")
    .split(TAG);
}
