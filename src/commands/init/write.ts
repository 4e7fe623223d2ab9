import {
  closeSync,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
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
      // One at a time, since a recursive mkdir that fails does not say which folders it made.
      for (const folder of pathsDownTo(dirname(path)).filter((each) => !existsSync(each))) {
        mkdirSync(folder);
        created.push(folder);
      }
      // A write that fails leaves part of a file, so the file counts as ours from the moment that it is opened.
      const descriptor = openSync(path, "wx");
      created.push(path);
      try {
        writeFileSync(descriptor, content);
      } finally {
        closeSync(descriptor);
      }
    }
  } catch (error) {
    for (const path of created) rmSync(path, { recursive: true, force: true });
    throw new Error(`Nothing was written: ${(error as Error).message}`);
  }
}

function pathsDownTo(path: string): string[] {
  return dirname(path) === path ? [path] : [...pathsDownTo(dirname(path)), path];
}

/** What stands at the path, a dangling link included, or in place of one of its folders. */
function obstacleTo(path: string): string | undefined {
  for (const each of pathsDownTo(path)) {
    if (!lstatSync(each, { throwIfNoEntry: false })) return undefined;
    if (each === path || !statSync(each, { throwIfNoEntry: false })?.isDirectory()) return each;
  }
  return undefined;
}
