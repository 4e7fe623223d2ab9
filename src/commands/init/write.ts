import { lstatSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Writes every file or none, and overwrites nothing. */
export function writeAll(directory: string, files: Readonly<Record<string, string | Buffer>>): void {
  const obstacles = new Set(Object.keys(files).flatMap((file) => obstacleTo(join(directory, file)) ?? []));
  if (obstacles.size > 0) {
    const list = [...obstacles].map((path) => `  ${path}`).join("\n");
    throw new Error(
      `Nothing was written, because these exist:\n${list}\nMove them, or choose another folder.`,
    );
  }
  const created: string[] = [];
  try {
    for (const [file, content] of Object.entries(files)) {
      const path = join(directory, file);
      const firstNewFolder = mkdirSync(dirname(path), { recursive: true });
      if (firstNewFolder) created.push(firstNewFolder);
      writeFileSync(path, content, { flag: "wx" });
      created.push(path);
    }
  } catch (error) {
    for (const path of created) rmSync(path, { recursive: true, force: true });
    throw new Error(`Nothing was written: ${(error as Error).message}`);
  }
}

/** What stands at the path, a dangling link included, or in place of one of its folders. */
function obstacleTo(path: string): string | undefined {
  const upwards = [path];
  for (const each of upwards) if (dirname(each) !== each) upwards.push(dirname(each));
  for (const each of upwards.reverse()) {
    if (!lstatSync(each, { throwIfNoEntry: false })) return undefined;
    if (each === path || !statSync(each, { throwIfNoEntry: false })?.isDirectory()) return each;
  }
  return undefined;
}
