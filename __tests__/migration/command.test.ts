import { lstatSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { run } from "../../src/cli/run.js";
import { Migration } from "../../src/index.js";
import { problemsOf, warningsOf } from "../support/synth.js";
import { DATABASE, eksProgram, oldEks, oldRelease, stateOf } from "./old-states.js";
import { jsonOf, migrate, project } from "./support.js";

const STACK = jsonOf(eksProgram);
const STATE = stateOf(oldEks());
const EARLIER = '{"//":{"generator":"cdktf-aws-clusters migrate","format":1}}';
const TEXT = JSON.stringify(STATE);

describe("the command", () => {
  test("prints what is paired, new and destroyed, and the props to set", async () => {
    const { argv } = project(
      STATE,
      jsonOf((stack) => eksProgram(stack, { eks: { iamRole: { name: "other" } } })),
    );
    const { exitCode, stdout } = await run(argv);
    expect(exitCode).toBe(1);
    expect(stdout).toContain("  module.eks.aws_eks_cluster.this[0] -> aws_eks_cluster.eks\n");
    expect(stdout).toMatch(/New:\n {2}aws_iam_policy\./);
    expect(stdout).toMatch(/run this again:\n( {2}.*\n)* {2}test\/eks\n {4}iamRole.name = "prod-cluster"\n/);
    expect(stdout).toMatch(/\d+ paired, \d+ new, 2 forgotten, 4 would be destroyed\./);
  });

  test.each([
    ["UTF-16 from PowerShell", Buffer.from(`\uFEFF${TEXT}\r\n`, "utf16le")],
    ["a byte order mark", Buffer.from(`\uFEFF${TEXT}`)],
  ])("reads %s", async (_, bytes) => {
    const { argv, stateFile } = project({}, STACK);
    writeFileSync(stateFile, bytes);
    expect((await run([...argv, ...DATABASE])).exitCode).toBe(0);
  });

  test.each<[string, string, (folder: string) => string[], string]>([
    ["an old format", '{"version":3}', () => [], "is a state of version 3"],
    ["a state cut short", TEXT.slice(0, 500), () => [], "is cut short"],
    ["other text", "No state file was found!", () => [], "is not JSON"],
    ["an empty state", '{"version":4,"resources":[]}', () => [], "has no resources"],
    ["a map with one side", TEXT, () => ["--map", "a.b"], "is not of the form OLD=NEW"],
    [
      "a misspelt map",
      TEXT,
      () => ["--map", "helm_release.karpenter=aws_eks_cluster.ek"],
      "Did you mean aws_eks_cluster.eks?",
    ],
    [
      "a map across types",
      TEXT,
      () => ["--map", "helm_release.karpenter=aws_eks_cluster.eks"],
      "pairs two types",
    ],
  ])("refuses %s and leaves the file", async (_, state, options, message) => {
    const { argv, folder, file, stateFile } = project({}, STACK);
    writeFileSync(stateFile, state);
    writeFileSync(file, EARLIER);
    expect(await run([...argv, ...options(folder)])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(message),
    });
    expect(readFileSync(file, "utf8")).toBe(EARLIER);
  });

  test.each([
    ["main.ts", "new App();"],
    ["backup.json", TEXT],
    ["package.json", '{"//":"mine"}'],
  ])("does not overwrite %s, even through a link", async (name, content) => {
    const { argv, folder } = project(STATE, STACK);
    const [file, link] = [join(folder, name), join(folder, "link.json")];
    writeFileSync(file, content);
    symlinkSync(file, link);
    for (const out of [file, link]) {
      expect(await run([...argv.slice(0, -1), out])).toMatchObject({
        exitCode: 2,
        stderr: expect.stringContaining("is not a migration file, so it was left as it is"),
      });
    }
    expect(readFileSync(file, "utf8")).toBe(content);
  });

  test.each([EARLIER, ""])("overwrites %j, and keeps a link to it", async (content) => {
    const { argv, folder, file } = project(STATE, STACK);
    const real = join(folder, "real.json");
    writeFileSync(real, content);
    symlinkSync(real, file);
    expect((await run([...argv, ...DATABASE])).exitCode).toBe(0);
    expect(JSON.parse(readFileSync(real, "utf8")).moved).not.toEqual([]);
    expect(lstatSync(file).isSymbolicLink()).toBe(true);
  });

  test("refuses paths that would lose something, and leaves no draft", async () => {
    const { folder, stateFile, file } = project(STATE, STACK);
    const refusal = async (stack: string, out: string) =>
      (await run(["migrate", "--state", stateFile, "--stack", stack, "--out", out])).stderr;
    expect(await refusal(folder, stateFile)).toContain("has the name of a state");
    expect(await refusal(folder, join(folder, "cdk.tf.json"))).toContain("is not a migration file");
    expect(await refusal(folder, join(folder, "no/m.json"))).toContain("its folder does not exist");
    expect(await refusal(join(folder, "prod"), file)).toContain("does not exist. Run cdktf synth");
    expect(await refusal(stateFile, file)).toContain("is not a stack with resources");
    expect(readdirSync(folder)).toEqual(["cdk.tf.json", "old.tfstate"]);
    expect(readFileSync(stateFile, "utf8")).toBe(TEXT);
  });
});

describe("Migration", () => {
  const including = (file: string) => (stack: Parameters<typeof eksProgram>[0]) => {
    eksProgram(stack);
    new Migration(stack, "migration", { file });
  };

  test("adds the blocks, and a second run on that stack writes the same file", async () => {
    const provider = 'provider["registry.terraform.io/hashicorp/helm"].old';
    const state = stateOf(oldEks(), { "helm_release.karpenter": oldRelease({ provider }) });
    const { file, blocks } = await migrate(state, STACK, ...DATABASE);
    const json = jsonOf(including(file));
    expect(json).toMatchObject({ moved: blocks.moved, removed: blocks.removed, import: blocks.import });
    expect(json.provider.helm.map(({ alias }: any) => alias)).toEqual([
      ...STACK.provider.helm.map(({ alias }: any) => alias),
      "old",
    ]);
    expect(readFileSync((await migrate(state, json, ...DATABASE)).file, "utf8")).toBe(
      readFileSync(file, "utf8"),
    );
  });

  test("warns of a file from a run with errors", async () => {
    const { file } = await migrate(STATE, STACK);
    expect(warningsOf(including(file))).toContainEqual(
      expect.stringMatching(/reported 4 errors.*migration-unsafe/),
    );
  });

  const header = { generator: "cdktf-aws-clusters migrate", format: 1 };
  test.each([
    [undefined, "does not exist"],
    ['{"moved":[', "is cut short"],
    [{ moved: [] }, "is not a migration file"],
    [{ "//": { ...header, format: 2 } }, "has format 2, and this library reads 1"],
    [{ "//": header, resource: {} }, 'has the unknown key "resource"'],
    [{ "//": header, moved: [{ from: "a.b" }] }, "is damaged at moved[0]"],
    [{ "//": header, removed: [{ from: "a.b" }] }, "is damaged at removed[0]"],
    [
      { "//": header, moved: [{ from: "aws_vpc.a", to: "aws_vpc.renamed" }] },
      "does not have, such as aws_vpc.renamed",
    ],
  ])("refuses %j", (content, message) => {
    const { file } = project({}, {});
    if (content) writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
    expect(problemsOf((stack) => new Migration(stack, "migration", { file }))).toEqual([
      expect.stringContaining(message),
    ]);
  });
});
