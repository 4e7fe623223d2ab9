// The package as it ships, built outside the checkout so that no two runs share a dist/.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { PROJECT_ROOT } from "./root.js";

export const MANIFEST = JSON.parse(readFileSync(join(PROJECT_ROOT, "package.json"), "utf8"));

/** Makes the checkout's copies of these packages a project's own. */
export function linkPackages(project: string, names: string[]): void {
  for (const name of names) {
    const link = join(project, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    if (!existsSync(link)) symlinkSync(join(PROJECT_ROOT, "node_modules", name), link, "junction");
  }
}

/** Builds the library for a project, and links it and all that it needs. Gives the library's folder. */
export function buildInto(project: string): string {
  // API Extractor takes whatever lies in node_modules for another's.
  const library = join(project, "library");
  cpSync(join(PROJECT_ROOT, "package.json"), join(library, "package.json"));
  execFileSync(process.execPath, [join(PROJECT_ROOT, "tools/build.mjs"), library], { stdio: "inherit" });
  linkPackages(project, Object.keys({ ...MANIFEST.dependencies, ...MANIFEST.peerDependencies }));
  symlinkSync(library, join(project, "node_modules", MANIFEST.name), "junction");
  return library;
}
