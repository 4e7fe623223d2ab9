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

test("each warning about a cluster has a row in the manual", () => {
  const source = ["aws", "network", "eks", "karpenter", "addons", "kubernetes"].flatMap((folder) =>
    textsIn(`src/${folder}`, ".ts"),
  );
  const ids = new Set([...source.join().matchAll(/\bwarning\(\s*"([\w-]+)"/g)].map(([, id]) => id));
  const firstCells =
    textsIn("docs", ".md")
      .join("\n")
      .match(/^\|[^|]*/gm)
      ?.join() ?? "";
  expect(ids.size).toBeGreaterThan(70);
  expect([...ids].filter((id) => !firstCells.includes(`\`${id}\``))).toEqual([]);
});
