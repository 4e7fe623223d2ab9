// The package holds the scripts as strings in place of this file, so that it works in a bundle: see tools/build.mjs.
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The text of a file in scripts/. */
export function scriptFile(name: string): string {
  return readFileSync(join(__dirname, "scripts", name), "utf8");
}
