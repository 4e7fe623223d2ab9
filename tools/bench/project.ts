// A user's project, with the built package and the benchmark's programs as JavaScript.
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import ts from "typescript";
import { buildInto } from "../build-into.js";
import { run } from "../sandbox.js";
import { type Command, REPORT_MEMORY } from "./measure.js";

const FORMATS = { cjs: ts.ModuleKind.CommonJS, mjs: ts.ModuleKind.ES2022 };

export const project = mkdtempSync(join(tmpdir(), "bench-"));

export function writeProject(): void {
  buildInto(project);
  writeFileSync(join(project, "report-memory.cjs"), REPORT_MEMORY);
  for (const file of readdirSync(join(__dirname, "programs"))) {
    const source = readFileSync(join(__dirname, "programs", file), "utf8");
    for (const [extension, module] of Object.entries(FORMATS)) {
      const code = ts.transpile(source, { module, target: ts.ScriptTarget.ES2022 });
      writeFileSync(join(project, `${basename(file, ".ts")}.${extension}`), code);
    }
  }
}

export function node(...args: string[]): Command {
  return { line: [process.execPath, ...args], cwd: project, env: { PATH: process.env.PATH } };
}

export const program = (...args: string[]): Command => node("--require", "./report-memory.cjs", ...args);

/** Runs a program, and gives the Terraform JSON of its stack `prod`. */
export async function synthesized(...args: string[]): Promise<string> {
  await run(process.execPath, args, node());
  return readFileSync(join(project, "cdktf.out/stacks/prod/cdk.tf.json"), "utf8");
}
