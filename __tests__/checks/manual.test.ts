import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PROJECT_ROOT } from "../sandbox/tools.js";

function textsIn(folder: string, ending: string): string[] {
  const names = readdirSync(join(PROJECT_ROOT, folder), { recursive: true, encoding: "utf8" });
  return names
    .filter((name) => name.endsWith(ending))
    .map((name) => readFileSync(join(PROJECT_ROOT, folder, name), "utf8"));
}

const rowsOf = (text: string) => text.match(/^\|.*/gm)?.join("\n") ?? "";
const source = textsIn("src", ".ts").join();

test("each warning of synth has a row in the manual", () => {
  const commands = textsIn("src/commands", ".ts");
  const constructs = textsIn("src", ".ts").filter((text) => !commands.includes(text));
  const ids = new Set([...constructs.join().matchAll(/\bwarning\(\s*"([\w-]+)"/g)].map(([, id]) => id));
  const rows = rowsOf(textsIn("docs", ".md").join("\n"));
  expect(ids.size).toBeGreaterThan(70);
  expect([...ids].filter((id) => !rows.includes(`\`${id}\``))).toEqual([]);
});

test.each(["troubleshooting", "checks", "ci", "preflight"])(
  "each id in the tables of %s.md exists",
  (page) => {
    const rows = rowsOf(readFileSync(join(PROJECT_ROOT, `docs/${page}.md`), "utf8"));
    const ids = [...rows.matchAll(/`([a-z\d]+(?:-[a-z\d]+)+)`/g)].map(([, id]) => id);
    expect(ids.length).toBeGreaterThan(15);
    expect(ids.filter((id) => !source.includes(`"${id}"`))).toEqual([]);
  },
);
