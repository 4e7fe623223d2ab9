// The built package gives the same stacks however a program loads it.
import { cpSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, type BuildOptions } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import { buildInto } from "../../tools/build-into.js";
import { PROJECT_ROOT } from "../../tools/root.js";
import { runProgram } from "../sandbox/run.js";
import { readyStack } from "../stacks/ready-stacks.js";
import { synthJson } from "../support/synth.js";

const project = mkdtempSync(join(tmpdir(), "bundle-"));

// Emptying the module registry is what jest.resetModules() does.
const PROGRAM = `
  import { App, Testing } from "cdktf";
  import { STACKS } from "./stacks/index.js";
  const stacks = Object.entries(STACKS).map(([name, Stack]) => {
    if (process.env.RESET) for (const path of Object.keys(require.cache)) delete require.cache[path];
    return [name, JSON.parse(Testing.synth(new Stack(new App(), name), true))];
  });
  console.log(JSON.stringify(Object.fromEntries(stacks)));`;

// Any ES bundle with CDKTF needs this, since CDKTF requires Node's own modules.
const REQUIRE = `import { createRequire } from "node:module"; const require = createRequire(import.meta.url);`;

async function stacksOf(outfile: string, options: BuildOptions, env = {}): Promise<any> {
  await build({
    entryPoints: [join(project, "main.ts")],
    outfile,
    bundle: true,
    platform: "node",
    ...options,
  });
  const cwd = mkdtempSync(join(tmpdir(), "run-"));
  return JSON.parse((await runProgram(process.execPath, [outfile], { cwd, env })).stdout);
}

let expected: any;

beforeAll(async () => {
  buildInto(project);
  cpSync(join(PROJECT_ROOT, "stacks"), join(project, "stacks"), { recursive: true });
  writeFileSync(join(project, "main.ts"), PROGRAM);
  expected = await stacksOf(join(project, "plain.cjs"), { packages: "external" });
});

test("the package holds RKE2's scripts as the source has them", () => {
  expect(JSON.stringify(expected["rke2-quickstart"])).toContain("election.sh");
  expect(expected["rke2-quickstart"]).toEqual(synthJson(readyStack("rke2-quickstart")));
});

test("modules may be reset between two synths that use the same imports", async () => {
  expect(await stacksOf(join(project, "reset.cjs"), { packages: "external" }, { RESET: "1" })).toEqual(
    expected,
  );
});

test("an error is an InvalidPropsError although its class loads after a reset", async () => {
  const program = `
    const { App, TerraformStack, Testing } = require("cdktf");
    const library = require("cdktf-aws-clusters");
    const stack = new TerraformStack(new App(), "test");
    new library.Vpc(stack, "vpc", { name: "test", cidr: "none" });
    for (const path of Object.keys(require.cache)) delete require.cache[path];
    try { Testing.synth(stack) } catch (error) {
      console.log([error, new Error(), null].map((each) => each instanceof library.InvalidPropsError).join());
    }`;
  const { stdout } = await runProgram(process.execPath, ["-e", program], { cwd: project });
  expect(stdout).toBe("true,false,false\n");
});

test.each([
  { format: "cjs", minify: false },
  { format: "cjs", minify: true },
  { format: "esm", minify: false },
  { format: "esm", minify: true },
] as const)(
  "a bundle in $format (minified: $minify) works far from node_modules",
  async ({ format, minify }) => {
    const outfile = join(mkdtempSync(join(tmpdir(), "alone-")), format === "esm" ? "main.mjs" : "main.cjs");
    const banner = { js: format === "esm" ? REQUIRE : "" };
    expect(await stacksOf(outfile, { format, minify, banner })).toEqual(expected);
  },
);
