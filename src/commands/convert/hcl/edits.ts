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
    if (edit.start < at) continue;
    result += file.text.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return result + file.text.slice(at, end);
}

export function replacement({ start, end }: Span, text: string): Edit {
  return { start, end, text };
}

/** Takes out an item with its lines and the comments on and above them. */
export function removal({ file: { text }, start, end }: Span): Edit {
  let from = text.lastIndexOf("\n", start - 1) + 1;
  if (start === 0) from = 0;
  if (text.slice(from, start).trim() !== "") return { start, end, text: "" };
  for (let above; from > 1; from = above) {
    above = text.lastIndexOf("\n", from - 2) + 1;
    if (!/^\s*(#|\/\/)/.test(text.slice(above, from))) break;
  }
  const rest = /[ \t]*((#|\/\/).*)?\n/y;
  rest.lastIndex = end;
  const to = end + (rest.exec(text)?.[0].length ?? 0);
  const isParagraph = text[to] === "\n" && (from === 0 || /[\n{]/.test(text[from - 2] ?? ""));
  return { start: from, end: isParagraph ? to + 1 : to, text: "" };
}
