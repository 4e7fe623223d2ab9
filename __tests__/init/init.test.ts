import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import manifest from "../../package.json";
import { run } from "../../src/cli/run.js";

const ROOT = join(__dirname, "../..");
const STACKS = ["eks-app", "karpenter", "karpenter-fargate", "rke2-cloud-enabled", "rke2-quickstart"];
const BACKEND = ["--backend-bucket", "my.state", "--backend-region", "us-gov-west-1"];

const newFolder = (): string => mkdtempSync(join(tmpdir(), "init-"));
const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));
const init = (...args: string[]) =>
  run(["init", ...args, ...(args.includes("--library") ? [] : ["--library", "^1.0.0"])]);

function folderOf(files: Record<string, string>, folder = newFolder()): string {
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), content);
  }
  return folder;
}

test("each stack's project synthesizes and passes its own test", async () => {
  // In place of npm install: the checkout's packages, and its source under the library's name.
  const parent = newFolder();
  symlinkSync(join(ROOT, "node_modules"), join(parent, "node_modules"));
  const entry = (file: string) =>
    `require("tsx/cjs"); module.exports = require(${JSON.stringify(join(ROOT, file))});`;
  const projects = folderOf(
    {
      "node_modules/cdktf-aws-clusters/index.js": entry("src/index.ts"),
      "node_modules/cdktf-aws-clusters/testing.js": entry("src/testing/index.ts"),
    },
    join(parent, "projects"),
  );
  const node = (cwd: string, ...args: string[]) =>
    execFileSync(process.execPath, args, { cwd, encoding: "utf8" });

  for (const stack of STACKS) {
    const project = join(projects, stack);
    const isRemote = stack === "karpenter";
    expect(await init(stack, project, ...(isRemote ? BACKEND : []))).toMatchObject({
      exitCode: 0,
      stderr: "",
    });
    node(project, "--import", "tsx", "main.ts");
    const { terraform, resource } = readJson(project, "cdktf.out/stacks", stack, "cdk.tf.json");
    expect(Object.keys(resource)).toContain("aws_iam_role");
    expect(terraform.backend).toMatchObject(
      isRemote ? { s3: { bucket: "my.state", region: "us-gov-west-1", use_lockfile: true } } : { local: {} },
    );
  }
  const platform = join(projects, "platform");
  expect(await init("platform", platform, ...BACKEND)).toMatchObject({ exitCode: 0, stderr: "" });
  const synth = spawnSync(process.execPath, ["--import", "tsx", "main.ts"], {
    cwd: platform,
    encoding: "utf8",
  });
  expect(synth).toMatchObject({ status: 0, stderr: "" });
  const backends = readdirSync(join(platform, "cdktf.out/stacks")).map(
    (name) => readJson(platform, "cdktf.out/stacks", name, "cdk.tf.json").terraform.backend.s3,
  );
  expect(new Set(backends.map(({ key }) => key)).size).toBe(6);
  expect(backends[0]).toMatchObject({ bucket: "my.state", region: "us-gov-west-1", use_lockfile: true });

  const report = node(
    projects,
    join(ROOT, "node_modules/vitest/vitest.mjs"),
    "run",
    "--reporter=json",
    "--no-isolate",
    "--maxWorkers=1",
  );
  expect(JSON.parse(report)).toMatchObject({ success: true, numPassedTests: STACKS.length * 2 + 14 });
});

test("a project has every peer dependency, and a name that npm accepts", async () => {
  const project = join(newFolder(), "My Cluster (prod)");
  const { stdout } = await init("karpenter", project, "--json");
  const { name, dependencies, devDependencies } = readJson(project, "package.json");
  expect(name).toBe("my-cluster-prod");
  expect(Object.keys(dependencies)).toEqual([...Object.keys(manifest.peerDependencies), manifest.name]);
  expect(Object.keys(devDependencies)).toEqual(["@types/node", "cdktf-cli", "tsx", "typescript", "vitest"]);
  expect(readdirSync(project, { recursive: true })).toEqual(expect.arrayContaining(JSON.parse(stdout).files));
});

describe("the library", () => {
  const checkout = (more: Record<string, string>) =>
    folderOf({ "package.json": JSON.stringify({ ...manifest, scripts: { prepare: "exit 1" } }), ...more });

  test("from a folder is packed into the project, with no script to run", async () => {
    const project = newFolder();
    const library = checkout({ [manifest.main]: "", "src/index.ts": "" });
    expect(await init("karpenter", project, "--library", library)).toMatchObject({ exitCode: 0 });
    const spec = readJson(project, "package.json").dependencies[manifest.name];
    expect(spec).toBe("file:vendor/cdktf-aws-clusters.tgz");
    const tarball = join(project, spec.slice("file:".length));
    const entries = execFileSync("tar", ["-tzf", tarball], { encoding: "utf8" }).trim().split("\n");
    expect(entries.sort()).toEqual(["package/dist/src/index.js", "package/package.json"]);

    const second = newFolder();
    await init("karpenter", second, "--library", tarball);
    expect(readFileSync(join(second, "vendor/cdktf-aws-clusters.tgz"))).toEqual(readFileSync(tarball));
  });

  test("from a folder that is not built is refused", async () => {
    expect((await init("karpenter", newFolder(), "--library", checkout({}))).stderr).toContain(
      "npm run build",
    );
  });
});

test.each([
  [["carpenter"], `The stacks are: ${[...STACKS, "platform"].sort().join(", ")}.`],
  [["main"], 'There is no stack "main"'],
  [["karpenter", "--backend-bucket", "state"], "needs both"],
  [
    ["karpenter", "--backend-bucket", "s3://state", "--backend-region", "eu-west-1"],
    "is not a bucket's name",
  ],
  [["karpenter", "--backend-bucket", "state", "--backend-region", "Ireland"], "is not a region"],
  [["karpenter", "--library", "./no-such.tgz"], "does not exist"],
  [["karpenter", "--library", __filename], "is not a tarball"],
  [["karpenter", "--library", __dirname], "is not a copy of cdktf-aws-clusters"],
])("%j is refused, and nothing is written", async (args, message) => {
  const folder = newFolder();
  expect(await init(...args, folder)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
  expect(readdirSync(folder)).toEqual([]);
});

test("nothing is written when a file, a dangling link or a file in a folder's place is in the way", async () => {
  const folder = folderOf({ "main.ts": "mine", ".github": "", "notes.txt": "" });
  symlinkSync(join(folder, "nowhere"), join(folder, "stack.ts"));
  const { exitCode, stderr } = await init("karpenter", folder);
  expect(exitCode).toBe(2);
  expect(stderr.match(/^ {2}.*/gm)).toEqual(
    ["main.ts", "stack.ts", ".github"].map((file) => `  ${join(folder, file)}`),
  );
  expect(readdirSync(folder).sort()).toEqual([".github", "main.ts", "notes.txt", "stack.ts"]);
  expect(readFileSync(join(folder, "main.ts"), "utf8")).toBe("mine");
});

test("a write that fails halfway, as on a full disk, leaves nothing, and the retry works", async () => {
  const folder = folderOf({ "notes.txt": "mine" });
  // The limit on a file's size lets the first block of a file be written, and fails the rest.
  const script = 'trap "" XFSZ; ulimit -f 1; exec "$@"';
  const command = [process.execPath, "--import", "tsx", "src/cli/main.ts", "init", "karpenter", folder];
  const { status, stderr } = spawnSync("bash", ["-c", script, "bash", ...command, "--library", "^1.0.0"], {
    cwd: ROOT,
    env: { ...process.env, TSX_DISABLE_CACHE: "1" },
    encoding: "utf8",
  });
  expect({ status, stderr }).toEqual({
    status: 2,
    stderr: expect.stringContaining("Nothing was written: EFBIG"),
  });
  expect(readdirSync(folder)).toEqual(["notes.txt"]);
  expect((await init("karpenter", folder)).exitCode).toBe(0);
});
