import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

export interface ReadyStack {
  readonly name: string;
  readonly className: string;
  readonly source: string;
}

/** The files in the package's `stacks` folder that export a stack. */
export function readyStacks(root: string): ReadyStack[] {
  const folder = join(root, "stacks");
  return readdirSync(folder)
    .filter((file) => file.endsWith(".ts"))
    .map((file) => basename(file, ".ts"))
    .sort()
    .flatMap((name) => {
      const source = readFileSync(join(folder, `${name}.ts`), "utf8");
      const className = /^export class (\w+) extends TerraformStack\b/m.exec(source)?.[1];
      return className ? [{ name, className, source }] : [];
    });
}
