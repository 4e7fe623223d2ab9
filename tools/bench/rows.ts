// What the benchmark measures. Each function is one name of `npm run bench -- NAME...`.
import { deepStrictEqual } from "node:assert";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { largeMove } from "../../__tests__/migration/large-state.js";
import { tool } from "../../src/sandbox/tools.js";
import { MANIFEST } from "../build-into.js";
import { withSandbox } from "../sandbox.js";
import { type Command, type Sample, sideBySide } from "./measure.js";
import { installAwsCdk } from "./peer.js";
import { profiles, STAGES } from "./profile.js";
import { node, program, project, synthesized } from "./project.js";

const COMMAND = join("node_modules", MANIFEST.name, MANIFEST.bin[MANIFEST.name]);

type Pair = [ours: number, baseline: number];

export interface Row {
  readonly measure: string;
  readonly unit: "s" | "MB";
  readonly values: Pair;
  readonly cpu?: Pair;
  /** The highest ratio that is allowed. */
  readonly target?: number;
}

function timeRow(measure: string, ours: Sample, baseline: Sample, target?: number): Row {
  return { measure, unit: "s", values: [ours.wall, baseline.wall], cpu: [ours.cpu, baseline.cpu], target };
}

/** The time that `sample` takes beyond `floor`, for each of `count` things. */
function above(floor: Sample, sample: Sample, count = 1): Sample {
  return { ...sample, wall: (sample.wall - floor.wall) / count, cpu: (sample.cpu - floor.cpu) / count };
}

/** Plans two configurations from an empty state. */
function plans(ours: object, baseline: object): Promise<Record<"ours" | "baseline", Sample>> {
  return withSandbox({ kubernetes: false }, (sandbox) => {
    const planOf = (configuration: object): Command => ({
      line: [tool("terraform"), "plan", "-input=false"],
      cwd: sandbox.folderWith(configuration),
      // The sandbox tunes Go's garbage collector, and users do not.
      env: { ...sandbox.env, GOGC: undefined, GOMEMLIMIT: undefined },
    });
    return sideBySide(5, { ours: planOf(ours), baseline: planOf(baseline) });
  });
}

function comparison(name: string, ours: Sample, baseline: Sample, [time, memory]: number[] = []): Row[] {
  return [
    timeRow(`${name}: time`, ours, baseline, time),
    { measure: `${name}: peak memory`, unit: "MB", values: [ours.memory, baseline.memory], target: memory },
  ];
}

/** Gives the floor the README's finished JSON, and holds it to the same blocks. */
async function prepareFloor(): Promise<void> {
  const finished = await synthesized("example.cjs");
  writeFileSync(join(project, "finished.json"), finished);
  const blocks = (json: string): object => {
    const { resource, data, locals } = JSON.parse(json, (key, value) => (key === "//" ? undefined : value));
    return { resource, data, locals };
  };
  deepStrictEqual(blocks(await synthesized("bare.cjs", "finished.json")), blocks(finished));
}

async function synth(): Promise<Row[]> {
  await prepareFloor();
  const samples = await sideBySide(31, {
    cjs: program("example.cjs"),
    cjsFloor: program("bare.cjs", "finished.json"),
    esm: program("example.mjs"),
    esmFloor: program("bare.mjs", "finished.json"),
  });
  return [
    ...comparison("Synth, CommonJS", samples.cjs, samples.cjsFloor, [1.15, 1.1]),
    ...comparison("Synth, ESM", samples.esm, samples.esmFloor, [1.15, 1.1]),
  ];
}

async function profile(): Promise<Row[]> {
  await prepareFloor();
  const [ours, floor] = await profiles(["example.cjs"], ["bare.cjs", "finished.json"]);
  return Object.keys(STAGES).map((stage) => ({
    measure: `Profile: ${stage}`,
    unit: "s",
    values: [ours?.get(stage) ?? 0, floor?.get(stage) ?? 0],
  }));
}

async function peer(): Promise<Row[]> {
  const { ours, awsCdk } = await sideBySide(11, {
    ours: program("example.cjs"),
    awsCdk: program("aws-cdk.cjs", installAwsCdk()),
  });
  return comparison("Synth, against aws-cdk", ours, awsCdk);
}

async function scale(): Promise<Row[]> {
  const { floor, small, large } = await sideBySide(5, {
    floor: program("one-queue.cjs"),
    small: program("many.cjs", "30", "30"),
    large: program("many.cjs", "300", "300"),
  });
  return [timeRow("Synth of 300 groups and pools, against 30", above(floor, large), above(floor, small), 10)];
}

async function objects(): Promise<Row[]> {
  const size = async (count: string): Promise<number> =>
    Buffer.byteLength(await synthesized("objects.cjs", count)) / 2 ** 20;
  const values: Pair = [await size("1000"), await size("100")];
  const { floor, small, large } = await sideBySide(5, {
    floor: program("one-queue.cjs"),
    small: program("objects.cjs", "100"),
    large: program("objects.cjs", "1000"),
  });
  const measure = "Synth of 1,000 manifests, against 100";
  return [
    { measure: `${measure}: JSON`, unit: "MB", values, target: 11 },
    timeRow(`${measure}: time`, above(floor, large), above(floor, small), 11),
  ];
}

async function stacks(): Promise<Row[]> {
  // The floor has one such stack, so that it loads the same modules.
  const { floor, small, large } = await sideBySide(5, {
    floor: program("stacks.cjs", "1"),
    small: program("stacks.cjs", "100"),
    large: program("stacks.cjs", "300"),
  });
  const measure = "Synth of a stack among 300, against among 100";
  return [timeRow(measure, above(floor, large, 299), above(floor, small, 99), 1.1)];
}

async function plan(): Promise<Row[]> {
  const groups = JSON.parse(await synthesized("many.cjs", "30", "0"));
  const { ours, baseline } = await plans(groups, JSON.parse(await synthesized("one-queue.cjs")));
  return [timeRow("`terraform plan`, 30 node groups", ours, baseline, 1.7)];
}

async function order(): Promise<Row[]> {
  const rows: Row[] = [];
  // Manifests wait for each entry that can write, and for no other.
  for (const policy of ["View", "Edit"]) {
    const json = await synthesized("objects.cjs", "200", policy);
    const unordered = JSON.parse(json, (key, value) => (key === "depends_on" ? undefined : value));
    const { ours, baseline } = await plans(JSON.parse(json), unordered);
    rows.push(timeRow(`Plan of 200 manifests, with ${policy} entries`, ours, baseline, 1.15));
  }
  return rows;
}

async function cli(): Promise<Row[]> {
  const { ours, baseline } = await sideBySide(31, {
    ours: node(COMMAND, "upgrade", "--kubernetes", "1.30:1.35", "--karpenter", "0.37.0:1.14.1"),
    baseline: node("-e", "0"),
  });
  return [timeRow("`cdktf-aws-clusters upgrade`", ours, baseline, 3)];
}

async function migrate(): Promise<Row[]> {
  const runOf = (resources: number): Command => {
    const [stateFile, stackFile] = [`${resources}.tfstate`, `${resources}.tf.json`];
    const { state, stack } = largeMove(resources);
    writeFileSync(join(project, stateFile), JSON.stringify(state));
    writeFileSync(join(project, stackFile), JSON.stringify(stack));
    const files = ["--state", stateFile, "--stack", stackFile, "--out", `${resources}.json`];
    // Each group's role has another name, which is an error to report.
    return { ...program(COMMAND, "migrate", ...files), exitCode: 1 };
  };
  const { small, large } = await sideBySide(5, { small: runOf(2000), large: runOf(20_000) });
  if (!existsSync(join(project, "20000.json"))) throw new Error("migrate wrote no file.");
  const measure = "`migrate` of 20,000 resources, against 2,000";
  return [
    timeRow(`${measure}: time`, large, small, 11),
    { measure: `${measure}: peak memory`, unit: "MB", values: [large.memory, small.memory], target: 11 },
  ];
}

export const MEASURES = new Map(
  Object.entries({ synth, profile, peer, scale, objects, stacks, plan, order, cli, migrate }),
);
