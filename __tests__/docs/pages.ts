import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT_ROOT } from "../sandbox/tools.js";

interface Page {
  /** From the checkout's root. */
  readonly path: string;
  readonly text: string;
}

/** A fenced block. Its groups are the indentation, the language and the code. */
export const CODE_BLOCK = /^( *)```(\w*)\n([^]*?)^\1```$/gm;

const docs = readdirSync(join(PROJECT_ROOT, "docs"), { recursive: true, encoding: "utf8" });

export const PAGES: Page[] = [
  "README.md",
  "CONTRIBUTING.md",
  "SECURITY.md",
  ...docs.map((name) => `docs/${name}`).sort(),
]
  .filter((path) => path.endsWith(".md") && existsSync(join(PROJECT_ROOT, path)))
  .map((path) => ({ path, text: readFileSync(join(PROJECT_ROOT, path), "utf8") }));
