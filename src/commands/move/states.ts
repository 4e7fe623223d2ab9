import { spawnSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readState, type StateResource } from "../state/state.js";
import type { MovePlan } from "./plan.js";

const MAX_OUTPUT = 256 * 1024 * 1024;
/** Keeps a command line within Windows' limit. */
const ADDRESSES_PER_COMMAND = 100;

/** Runs the program that the `cdktf` command would run, and gives what it prints. */
function terraform(folder: string, ...args: string[]): string {
  const program = process.env.TERRAFORM_BINARY_NAME || "terraform";
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd: folder,
    encoding: "utf8",
    maxBuffer: MAX_OUTPUT,
  });
  if (error)
    throw new Error(
      `${program} could not be run: ${error.message}. Put it on the PATH, or set TERRAFORM_BINARY_NAME.`,
    );
  if (status !== 0)
    throw new Error(`${program} ${args.slice(0, 2).join(" ")} failed in ${folder}:\n${stderr.trim()}`);
  return stdout;
}

/** The states of two stacks' folders, with a copy of each in a temporary folder that only this user can read. */
export class States {
  readonly backups = mkdtempSync(join(tmpdir(), "cdktf-aws-clusters-move-"));
  /** Once a backend may have changed, the copies are the way back. */
  isChanged = false;

  constructor(private readonly folders: Readonly<Record<"from" | "to", string>>) {}

  /** A stack that was never deployed has no state. */
  pull(side: "from" | "to"): StateResource[] {
    terraform(this.folders[side], "init", "-input=false", "-no-color");
    const text = terraform(this.folders[side], "state", "pull");
    if (text.trim() === "") return [];
    writeFileSync(this.backup(side), text);
    return readState(this.backup(side));
  }

  /** The second state gains the resources before the first loses them, so an interruption loses none. */
  move({ moving, copied }: MovePlan): void {
    const [source, target] = [join(this.backups, "source.draft"), join(this.backups, "target.draft")];
    copyFileSync(this.backup("from"), source);
    if (existsSync(this.backup("to"))) copyFileSync(this.backup("to"), target);
    const files = [`-state=${source}`, `-state-out=${target}`, "-backup=-", "-backup-out=-"];
    for (const address of moving) terraform(this.backups, "state", "mv", ...files, address, address);
    this.checkUnchanged();
    this.isChanged = true;
    if (moving.length > 0) terraform(this.folders.to, "state", "push", target);
    const leaving = [...moving, ...copied];
    for (let start = 0; start < leaving.length; start += ADDRESSES_PER_COMMAND) {
      const backup = `-backup=${join(this.backups, "removal.draft")}`;
      terraform(
        this.folders.from,
        "state",
        "rm",
        backup,
        ...leaving.slice(start, start + ADDRESSES_PER_COMMAND),
      );
    }
  }

  /** Leaves nothing but the copies, and those only if a state has changed. */
  cleanUp(): void {
    for (const name of this.isChanged
      ? readdirSync(this.backups).filter((each) => !each.endsWith(".tfstate"))
      : [""])
      rmSync(join(this.backups, name), { recursive: true, force: true });
  }

  /** A push would overwrite what another run has applied since the pull. */
  private checkUnchanged(): void {
    const serialOf = (text: string): unknown =>
      text.trim() === "" ? 0 : (JSON.parse(text) as { serial: unknown }).serial;
    for (const side of ["from", "to"] as const) {
      const before = existsSync(this.backup(side)) ? readFileSync(this.backup(side), "utf8") : "";
      if (serialOf(terraform(this.folders[side], "state", "pull")) !== serialOf(before))
        throw new Error(
          `The state of ${this.folders[side]} changed meanwhile, so nothing was moved. Run this again.`,
        );
    }
  }

  private backup(side: "from" | "to"): string {
    return join(this.backups, `${side}.tfstate`);
  }
}
