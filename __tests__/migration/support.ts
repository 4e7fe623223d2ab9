import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TerraformStack } from "cdktf";
import { run } from "../../src/cli/run.js";
import type { MigrationReport } from "../../src/commands/migrate/plan.js";
import { newStack } from "../support/synth.js";

export type Program = (stack: TerraformStack) => unknown;

export function stackOf(program: Program): TerraformStack {
  const stack = newStack();
  program(stack);
  return stack;
}

/** As in cdk.tf.json. `Testing.synth` would take out the construct paths. */
export function jsonOf(source: Program | TerraformStack): any {
  const stack = typeof source === "function" ? stackOf(source) : source;
  return JSON.parse(JSON.stringify(stack.toTerraform()));
}

/** A folder with a state and a stack, and the command's arguments for them. */
export function project(state: object, stack: object) {
  const folder = mkdtempSync(join(tmpdir(), "migration-"));
  const [stateFile, file] = [join(folder, "old.tfstate"), join(folder, "migration.json")];
  writeFileSync(stateFile, JSON.stringify(state));
  writeFileSync(join(folder, "cdk.tf.json"), JSON.stringify(stack));
  return {
    folder,
    stateFile,
    file,
    argv: ["migrate", "--state", stateFile, "--stack", folder, "--out", file],
  };
}

/** The findings, but for the notice that the library's Karpenter policy allows more than the fixtures' short one. */
export function findingsOf({ findings }: MigrationReport): MigrationReport["findings"] {
  return findings.filter(
    ({ kind, address }) => !(kind === "notice" && address.endsWith("aws_iam_role.controller[0]")),
  );
}

/** Runs the command as a user would. */
export async function migrate(state: object, stack: object, ...options: string[]) {
  const { file, argv } = project(state, stack);
  const { exitCode, stdout, stderr } = await run([...argv, ...options, "--json"]);
  if (exitCode === 2) throw new Error(stderr);
  const report: MigrationReport = JSON.parse(stdout);
  return { exitCode, report, file, blocks: JSON.parse(readFileSync(file, "utf8")) };
}
