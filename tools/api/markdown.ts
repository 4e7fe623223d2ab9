const NOTICE = "<!-- Written by `npm run generate` from the source. Do not edit. -->";

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

export const document = (...parts: string[]): string => `${[NOTICE, ...parts].join("\n\n")}\n`;

/** A column with nothing in it is left out. */
export function table(head: string[], rows: string[][]): string {
  if (rows.length === 0) return "";
  const isUsed = head.map((_, column) => rows.some((row) => row[column]));
  const line = (row: string[]): string => {
    const cells = row
      .filter((_, column) => isUsed[column])
      .map((cell) => oneLine(cell).replaceAll("|", "\\|"));
    return `| ${cells.join(" | ")} |`;
  };
  return [head, head.map(() => "---"), ...rows].map(line).join("\n");
}
