import { mkdtempSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import ts from "typescript";
import { beforeAll, expect, test } from "vitest";
import { PROJECT_ROOT } from "../../tools/root.js";
import { Compatibility } from "./compatibility.js";

const RELEASE = join(__dirname, "fixtures/079fc68");
const STACKS = readdirSync(join(RELEASE, "stacks")).map((name) => join(RELEASE, "stacks", name));
const folder = mkdtempSync(join(tmpdir(), "promise-"));

function declarations(name: string, code: string): string {
  const file = join(folder, `${name}.d.ts`);
  writeFileSync(file, `${code}\nexport {};`);
  return file;
}

/** An API report is a declaration file in a code block. */
function entryPoint(report: string, source: string) {
  const text = readFileSync(join(RELEASE, "api", `${report}.api.md`), "utf8");
  const released = declarations(report, /```ts\n([^]*)```/.exec(text)![1]!);
  return { report, released, today: join(PROJECT_ROOT, "src", source) };
}

const ENTRY_POINTS = [
  entryPoint("cdktf-aws-clusters", "index.ts"),
  entryPoint("testing", "testing/index.ts"),
];

const before = declarations(
  "before",
  `export interface Props { name?: string; mode?: "a" | "b"; disk?: { size?: number } | false; zone?: string }
   export class Pool { constructor(props: Props); readonly arn: string; readonly id: string }
   export function plan(): void;`,
);
const after = declarations(
  "after",
  `export interface Props { name: string; mode?: "a"; disk?: { gigabytes?: number } | false; zone?: string | number; key: string; more?: string }
   export class Pool { constructor(props: Props, options?: object); readonly arn?: string; readonly added: string }`,
);

let program: ts.Program;

beforeAll(() => {
  symlinkSync(join(PROJECT_ROOT, "node_modules"), join(folder, "node_modules"));
  const { config } = ts.readConfigFile(join(PROJECT_ROOT, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, PROJECT_ROOT);
  const entries = ENTRY_POINTS.flatMap(({ released, today }) => [released, today]);
  program = ts.createProgram([...STACKS, ...entries, before, after], options);
});

test("the released stacks type-check unchanged", () => {
  const errors = STACKS.flatMap((file) => program.getSemanticDiagnostics(program.getSourceFile(file)));
  expect(ts.formatDiagnostics(errors, ts.createCompilerHost({}))).toBe("");
});

test.each(ENTRY_POINTS)("every export, prop and output of $report is still there", ({ released, today }) => {
  const compatibility = new Compatibility(program);
  expect(compatibility.exportsOf(released).size).toBeGreaterThan(3);
  expect(compatibility.breaks(released, today)).toEqual([]);
});

test("the comparison finds what breaks a program, and allows additions", () => {
  const found = new Compatibility(program).breaks(before, after).filter((line) => !line.startsWith("Props"));
  expect(found.map((line) => line.replace(/ from .*/, "")).sort()).toEqual([
    "Pool().arn changed",
    "Pool().id is gone",
    "Pool(props).disk.size is gone",
    "Pool(props).key is new and required",
    "Pool(props).mode changed",
    "Pool(props).name changed",
    "plan is gone",
  ]);
});
