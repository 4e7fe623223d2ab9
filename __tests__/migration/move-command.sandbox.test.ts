// The move command's edge cases, with real state commands and resources that need no provider.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { run } from "../../src/cli/run.js";
import { tool, type Workspace, workspace } from "../sandbox/index.js";

const stackOf = (...names: string[]) => ({
  resource: { terraform_data: Object.fromEntries(names.map((name) => [name, { input: name, count: 2 }])) },
});

async function deployed(...names: string[]): Promise<Workspace> {
  const terraform = workspace(stackOf(...names));
  await terraform.apply();
  return terraform;
}

async function move(from: Workspace, to: Workspace) {
  const { exitCode, stdout } = await run([
    "move",
    "--from",
    from.directory,
    "--to",
    to.directory,
    "--apply",
    "--json",
  ]);
  return { exitCode, ...JSON.parse(stdout) };
}

const namesIn = async (terraform: Workspace) =>
  (await terraform.state()).resources.map(({ name }: any) => name);

beforeEach(() => {
  vi.stubEnv("TERRAFORM_BINARY_NAME", tool("terraform"));
  vi.stubEnv("CHECKPOINT_DISABLE", "1");
});
afterEach(() => vi.unstubAllEnvs());

test("adds to a stack that is deployed, keeps backups, and names what neither stack has", async () => {
  const [from, to] = [await deployed("stays", "goes", "lost"), await deployed("there")];
  const result = await move(from.update(stackOf("stays")), to.update(stackOf("there", "goes")));
  expect(result).toMatchObject({
    exitCode: 1,
    moving: ["terraform_data.goes"],
    abandoned: ["terraform_data.lost"],
  });
  expect(await namesIn(from)).toEqual(["lost", "stays"]);
  expect(await to.diff()).toBe("");
  expect(readdirSync(result.backups)).toEqual(["from.tfstate", "to.tfstate"]);
  expect(readFileSync(join(result.backups, "from.tfstate"), "utf8")).toContain('"goes"');
});

test("a run that is interrupted loses nothing, and the next one finishes it", async () => {
  const from = (await deployed("stays", "goes")).update(stackOf("stays"));
  const to = workspace(stackOf("goes"));
  const failing = join(to.directory, "failing-terraform");
  writeFileSync(failing, `#!/bin/sh\n[ "$2" = rm ] && exit 1\nexec '${tool("terraform")}' "$@"\n`, {
    mode: 0o755,
  });
  vi.stubEnv("TERRAFORM_BINARY_NAME", failing);
  expect(await move(from, to)).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining("run this again"),
  });
  expect([await namesIn(from), await namesIn(to)]).toEqual([["goes", "stays"], ["goes"]]);

  vi.stubEnv("TERRAFORM_BINARY_NAME", tool("terraform"));
  expect(await move(from, to)).toMatchObject({ exitCode: 0, moving: [], copied: ["terraform_data.goes"] });
  expect([await from.diff(), await to.diff()]).toEqual(["", ""]);
});

test("moves nothing if the second state has another resource at an address", async () => {
  const [from, to] = [await deployed("stays", "goes", "both"), await deployed("both")];
  const result = await move(from.update(stackOf("stays")), to.update(stackOf("both", "goes")));
  expect(result).toMatchObject({ exitCode: 1, applied: false, conflicts: ["terraform_data.both"] });
  expect([await namesIn(from), await namesIn(to)]).toEqual([["both", "goes", "stays"], ["both"]]);
  expect(await move(from, from)).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining("the same state"),
  });
});

test("works with OpenTofu and with backend blocks", async () => {
  const withBackend = (path: string, ...names: string[]) =>
    JSON.stringify({ ...stackOf(...names), terraform: { backend: { local: { path } } } });
  const [from, to] = [workspace(stackOf("stays", "goes"), { engine: "tofu" }), workspace({})];
  await from.apply();
  writeFileSync(join(from.directory, "cdk.tf.json"), JSON.stringify(stackOf("stays")));
  writeFileSync(join(to.directory, "cdk.tf.json"), withBackend("elsewhere.tfstate", "goes"));
  vi.stubEnv("TERRAFORM_BINARY_NAME", tool("tofu"));
  expect(await move(from, to)).toMatchObject({ exitCode: 0, applied: true });
  expect(await namesIn(from)).toEqual(["stays"]);
  expect(readFileSync(join(to.directory, "elsewhere.tfstate"), "utf8")).toContain('"goes"');
  expect(existsSync(join(to.directory, "terraform.tfstate"))).toBe(false);
});
