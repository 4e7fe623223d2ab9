import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { PROJECT_ROOT } from "../sandbox/tools.js";
import { CODE_BLOCK, PAGES } from "./pages.js";

/** The anchors that GitHub gives to a page's headings. */
function anchorsOf(text: string): string[] {
  const slugs = [...text.replace(CODE_BLOCK, "").matchAll(/^#+ (.+)$/gm)].map(([, heading = ""]) =>
    heading
      .toLowerCase()
      .replace(/\]\(.*?\)|[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

function resolves(from: string, link: string): boolean {
  const [path, anchor] = decodeURI(link).split("#");
  const file = join(PROJECT_ROOT, path ? join(dirname(from), path) : from);
  return existsSync(file) && (!anchor || anchorsOf(readFileSync(file, "utf8")).includes(anchor));
}

test.each(PAGES)("the links of $path lead somewhere", ({ path, text }) => {
  const prose = text.replace(CODE_BLOCK, "").replace(/`[^`\n]*`/g, "");
  const links = new Set([...prose.matchAll(/\]\((?![a-z]+:)([^)\s]+)/g)].map(([, link = ""]) => link));
  expect([...links].filter((link) => !resolves(path, link))).toEqual([]);
});
