// `npm run bench [-- synth scale plan cli]` prints the table of docs/performance.md, and fails if a target is missed.
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, loadavg, tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { format } from "prettier";
import ts from "typescript";
import { buildInto, MANIFEST } from "../build-into.js";
import { startSandbox, tool } from "../../__tests__/sandbox/index.js";
import { runProgram } from "../../__tests__/sandbox/run.js";
import { installTools } from "../../__tests__/sandbox/tools.js";
import { type Command, REPORT_MEMORY, type Sample, sideBySide } from "./measure.js";

interface Row {
  readonly measure: string;
  readonly target?: number;
  readonly ours: Sample;
  readonly baseline: Sample;
  readonly of?: "memory";
}

const PROGRAMS = {
  floor: "programs/floor.ts",
  bare: "programs/bare.ts",
  many: "programs/many.ts",
  example: "../../__tests__/support/design-program.ts",
};
const FORMATS = { cjs: ts.ModuleKind.CommonJS, mjs: ts.ModuleKind.ES2022 };
const STACK_FILE = "cdktf.out/stacks/prod/cdk.tf.json";

const project = mkdtempSync(join(tmpdir(), "bench-"));

function writePrograms(): void {
  writeFileSync(join(project, "report-memory.cjs"), REPORT_MEMORY);
  for (const [name, file] of Object.entries(PROGRAMS)) {
    for (const [extension, module] of Object.entries(FORMATS)) {
      const code = ts.transpile(readFileSync(join(__dirname, file), "utf8"), {
        module,
        target: ts.ScriptTarget.ES2022,
      });
      writeFileSync(join(project, `${name}.${extension}`), code);
    }
  }
}

function node(...args: string[]): Command {
  return { line: [process.execPath, ...args], cwd: project, env: { PATH: process.env.PATH } };
}

const program = (...args: string[]): Command => node("--require", "./report-memory.cjs", ...args);

async function synth(): Promise<Row[]> {
  await runProgram(process.execPath, ["example.cjs"], node());
  copyFileSync(join(project, STACK_FILE), join(project, "finished.json"));
  const samples = await sideBySide(31, {
    cjs: program("example.cjs"),
    bare: program("bare.cjs", "finished.json"),
    cjsFloor: program("floor.cjs"),
    esm: program("example.mjs"),
    esmFloor: program("floor.mjs"),
  });
  const rows = (name: string, ours: Sample, baseline: Sample, target?: number): Row[] => [
    { measure: `${name}: time`, target, ours, baseline },
    { measure: `${name}: peak memory`, target, ours, baseline, of: "memory" },
  ];
  return [
    ...rows("Synth, CommonJS", samples.cjs, samples.cjsFloor, 1.5),
    ...rows("Synth, ESM", samples.esm, samples.esmFloor, 1.5),
    ...rows("The bindings with no library", samples.bare, samples.cjsFloor),
  ];
}

async function scale(): Promise<Row[]> {
  const { floor, small, large } = await sideBySide(5, {
    floor: program("floor.cjs"),
    small: program("many.cjs", "30", "30"),
    large: program("many.cjs", "300", "300"),
  });
  const aboveFloor = (sample: Sample): Sample => ({
    ...sample,
    wall: sample.wall - floor.wall,
    cpu: sample.cpu - floor.cpu,
  });
  const measure = "Synth of 300 groups and pools, against 30";
  return [{ measure, target: 10, ours: aboveFloor(large), baseline: aboveFloor(small) }];
}

async function plan(): Promise<Row[]> {
  installTools();
  const sandbox = await startSandbox();
  const planOf = async (...args: string[]): Promise<Command> => {
    await runProgram(process.execPath, args, node());
    const json = readFileSync(join(project, STACK_FILE), "utf8");
    return {
      line: [tool("terraform"), "plan", "-input=false"],
      cwd: sandbox.workspace(json).directory,
      // The tests tune Go's garbage collector, and users do not.
      env: { ...sandbox.env, GOGC: undefined, GOMEMLIMIT: undefined },
    };
  };
  try {
    const commands = { ours: await planOf("many.cjs", "30", "0"), baseline: await planOf("floor.cjs") };
    return [{ measure: "`terraform plan`, 30 node groups", target: 1.7, ...(await sideBySide(5, commands)) }];
  } finally {
    await sandbox.stop();
  }
}

async function cli(): Promise<Row[]> {
  const command = join("node_modules", MANIFEST.name, MANIFEST.bin[MANIFEST.name]);
  const samples = await sideBySide(31, {
    ours: node(command, "upgrade", "--kubernetes", "1.30:1.35", "--karpenter", "0.37.0:1.14.1"),
    baseline: node("-e", "0"),
  });
  return [{ measure: "`cdktf-aws-clusters upgrade`", target: 3, ...samples }];
}

const ratio = ({ ours, baseline }: Row, key: keyof Sample): number => ours[key] / baseline[key];
const holds = (row: Row): boolean => ratio(row, row.of ?? "wall") <= (row.target ?? Infinity);

function cells(row: Row): string[] {
  const amount = ({ wall, memory }: Sample): string =>
    row.of ? `${memory.toFixed(0)} MB` : `${wall.toFixed(wall < 1 ? 3 : 1)} s`;
  const times = (key: keyof Sample): string => `${ratio(row, key).toFixed(2)}×`;
  return [
    row.measure,
    amount(row.ours),
    amount(row.baseline),
    times(row.of ?? "wall"),
    row.of ? "" : times("cpu"),
    row.target === undefined ? "" : `≤ ${row.target}×${holds(row) ? "" : " **missed**"}`,
  ];
}

async function main(): Promise<void> {
  const measures = new Map(Object.entries({ synth, scale, plan, cli }));
  const chosen = process.argv.length > 2 ? process.argv.slice(2) : [...measures.keys()];
  if (chosen.some((name) => !measures.has(name))) {
    throw new Error(`The measures are ${[...measures.keys()].join(", ")}.`);
  }
  const load = loadavg()[0]!.toFixed(1);
  buildInto(project);
  writePrograms();
  const rows: Row[] = [];
  for (const name of chosen) {
    console.error(`Measuring ${name}`);
    rows.push(...(await measures.get(name)!()));
  }
  const head = ["Measure", "Here", "Baseline", "Ratio", "Ratio of CPU time", "Target"];
  const table = [head, head.map(() => "-"), ...rows.map(cells)].map((row) => `| ${row.join(" | ")} |`);
  console.log(`\n${await format(table.join("\n"), { parser: "markdown" })}`);
  const machine = `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
  console.log(`${machine}, Node ${process.versions.node}. Load at the start: ${load}.`);
  process.exitCode = rows.every(holds) ? 0 : 1;
}

void main().finally(() => rmSync(project, { recursive: true, force: true }));
