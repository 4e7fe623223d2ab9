const WIDTH = 100;

/** Breaks prose at spaces. The first line starts with `lead`, and the others line up under its end. */
export function wrap(lead: string, text: string): string {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last === undefined || lead.length + last.length + word.length >= WIDTH) lines.push(word);
    else lines[lines.length - 1] = `${last} ${word}`;
  }
  return lead + lines.join(`\n${" ".repeat(lead.length)}`);
}
