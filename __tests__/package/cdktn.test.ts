// The package for cdktn, on the real cdktn. The fork's bindings of AWS are too large to keep as a development
// dependency, so CDKTF's stand in for them here. `npm run check:cdktn` installs the real ones.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { writeMigrationFile } from "../../src/migration/file.js";
import { synthStack } from "../../src/testing/index.js";
import { linkPackages, MANIFEST } from "../../tools/build-into.js";
import { packCdktn } from "../../tools/cdktn/pack.js";
import { comparable } from "../../tools/cdktn/same-blocks.js";
import { runProgram } from "../sandbox/run.js";
import { readyStack, STACK_NAMES } from "../stacks/ready-stacks.js";
import { testEachCommand } from "./each-command.js";

const project = mkdtempSync(join(tmpdir(), "cdktn-"));
const library = join(project, "node_modules/cdktn-aws-clusters");
const main = join(library, "dist/src/cli/main.js");

const STAND_IN_BINDINGS = `
  const Module = require("node:module");
  const resolve = Module._resolveFilename;
  Module._resolveFilename = (name, parent, ...rest) => {
    if (name === "cdktf" && parent.filename.includes("/@cdktf/provider-")) name = "cdktn";
    if (name === "cdktf") throw new Error(parent.filename + " loads CDKTF.");
    return resolve(name.replace(/^@cdktn(?=.provider-(aws|random))/, "@cdktf"), parent, ...rest);
  };`;

async function node(...args: string[]): Promise<string> {
  const preload = ["--require", "./stand-in.cjs", "--require", "tsx/cjs"];
  return (await runProgram(process.execPath, [...preload, ...args], { cwd: project })).stdout;
}

async function command(...args: string[]): Promise<string> {
  return (await runProgram(main, args, { cwd: project })).stdout;
}

function textsIn(folder: string): [path: string, text: string][] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(folder, path)).isFile())
    .map((path) => [path, readFileSync(join(folder, path), "utf8")]);
}

const mentionsOfCdktf = (text: string): string[] => text.match(/\bcdktf\b(?!\\?\.(json|out))\S*/gi) ?? [];

beforeAll(async () => {
  const tarball = packCdktn(join(project, "new folder"));
  expect(tarball).toBe(join(project, `new folder/cdktn-aws-clusters-${MANIFEST.version}.tgz`));
  mkdirSync(library, { recursive: true });
  await runProgram("tar", ["-xf", tarball, "--strip-components=1"], { cwd: library });
  const peers = ["cdktn", "constructs", "@cdktf/provider-aws", "@cdktf/provider-random"];
  linkPackages(project, [...Object.keys(MANIFEST.dependencies), ...peers, "tsx"]);
  cpSync(join(library, "stacks"), join(project, "stacks"), { recursive: true });
  writeFileSync(join(project, "stand-in.cjs"), STAND_IN_BINDINGS);
});

test("only the manual and the names that are stored still say cdktf", () => {
  const files = textsIn(library).filter(([path]) => !/^(docs\/|README)/.test(path));
  expect(files.length).toBeGreaterThan(100);
  const names = files.filter(([, text]) => mentionsOfCdktf(text).length > 0).map(([path]) => basename(path));
  expect([...new Set(names)].sort()).toEqual(["script-files.js", "stored-name.d.ts", "stored-name.js"]);
});

test("the ready stacks give the same blocks under both toolkits", async () => {
  const stacks = JSON.parse(
    await node(
      "-p",
      `const { App } = require("cdktn");
      const { synthStack } = require("cdktn-aws-clusters/testing");
      const stacks = Object.entries(require("./stacks/index.ts").STACKS);
      JSON.stringify(stacks.map(([name, Stack]) => synthStack(new Stack(new App(), name))))`,
    ),
  );
  expect(stacks.map(comparable)).toEqual(STACK_NAMES.map((name) => comparable(synthStack(readyStack(name)))));
});

test("the matchers know the bindings that the package holds", async () => {
  const program = `const { matchers } = require("cdktn-aws-clusters/testing");
    try { matchers.toHaveResource("{}", "helm_relase") } catch (error) { console.log(error.message) }`;
  expect(await node("-e", program)).toContain("Did you mean helm_release?");
});

test("a migration file that was written under CDKTF opens", async () => {
  const moved = [{ from: "aws_vpc.a", to: "aws_vpc.b" }];
  writeMigrationFile(join(project, "migration.json"), { blocks: { moved }, errors: 0 });
  const file = JSON.stringify(join(library, "dist/src/migration/file.js"));
  const program = `JSON.stringify(require(${file}).readMigrationFile("migration.json").blocks)`;
  expect(JSON.parse(await node("-p", program))).toEqual({ moved });
});

testEachCommand(project, ["--require", "./stand-in.cjs", main]);

test("init writes a project for cdktn, which synthesizes", async () => {
  await command("init", "eks-app", "app", "--library", "^0.1.0");
  const { dependencies, devDependencies, engines, scripts } = JSON.parse(
    readFileSync(join(project, "app/package.json"), "utf8"),
  );
  expect(Object.keys(dependencies).sort()).toEqual([
    "@cdktn/provider-aws",
    "@cdktn/provider-random",
    "cdktn",
    "cdktn-aws-clusters",
    "constructs",
  ]);
  expect(devDependencies["cdktn-cli"]).toBe(dependencies.cdktn);
  expect([engines.node, scripts.deploy]).toEqual([">=22.19", "cdktn deploy"]);
  expect(textsIn(join(project, "app")).flatMap(([, text]) => mentionsOfCdktf(text))).toEqual([]);
  expect(await node("app/main.ts")).toContain("Wrote cdktf.out/stacks/eks-app/cdk.tf.json");
});
