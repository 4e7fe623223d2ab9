/** A title with its lines indented below it, or nothing if there are no lines. */
export function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0
    ? [[`${title}:`, ...lines.map((line) => line.replace(/^/gm, "  "))].join("\n")]
    : [];
}
