import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** The folder with this package's package.json, whether the command runs from `src` or from `dist/src`. */
export function packageRoot(): string {
  const aboveSrc = dirname(dirname(__dirname));
  return existsSync(join(aboveSrc, "package.json")) ? aboveSrc : dirname(aboveSrc);
}

export function packageVersion(): string {
  const manifest = JSON.parse(readFileSync(join(packageRoot(), "package.json"), "utf8")) as {
    version: string;
  };
  return manifest.version;
}
