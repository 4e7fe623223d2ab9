import type { Span } from "./syntax.js";

export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** A span's text after the edits. One that lies inside another is left out. */
export function edited({ file, start, end }: Span, edits: readonly Edit[]): string {
  let [result, at] = ["", start];
  for (const edit of edits.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (edit.start < at) {
      // Two removals may share a blank line.
      if (edit.text === "") at = Math.max(at, edit.end);
      continue;
    }
    result += file.text.slice(at, edit.start) + edit.text;
    const isAtBrace = edit.text === "" && /^[ \t]*\}/.test(file.text.slice(edit.end, edit.end + 80));
    if (isAtBrace) result = result.replace(/\n\n$/, "\n");
    at = edit.end;
  }
  return result + file.text.slice(at, end);
}

export function replacement({ start, end }: Span, text: string): Edit {
  return { start, end, text };
}

/** Takes out an item with its lines, its comments, and a heading that would be left with nothing under it. */
export function removal({ file: { text }, start, end }: Span): Edit {
  const lineStart = (at: number): number => (at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1);
  const aboveComments = (at: number): number => {
    let top = at;
    while (top > 0 && /^\s*(#|\/\/)/.test(text.slice(lineStart(top - 1), top))) top = lineStart(top - 1);
    return top;
  };
  if (text.slice(lineStart(start), start).trim() !== "") return { start, end, text: "" };
  let from = aboveComments(lineStart(start));
  const to = end + (/^[ \t]*((#|\/\/).*)?\n/.exec(text.slice(end, end + 1000))?.[0].length ?? 0);
  const isUnderBlank = from === 0 || /[\n{]/.test(text[from - 2] ?? "");
  const endsSection = /^\s*($|(#|\/\/) ?[#=/-]{9})/.test(text.slice(to, to + 1000));
  if (isUnderBlank && endsSection && from > 0 && aboveComments(from - 1) < from - 1)
    from = aboveComments(from - 1);
  return { start: from, end: isUnderBlank && text[to] === "\n" ? to + 1 : to, text: "" };
}
