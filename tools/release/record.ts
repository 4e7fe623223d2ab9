// `npm run record-release -- COMMIT [STACK...]` keeps what the promise tests need of a release: its stacks, its API reports,
// and the state that each stack writes in the sandbox.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PROJECT_ROOT } from "../root.js";
import { run, withSandbox } from "../sandbox.js";
import { portableState } from "./portable-state.js";

const readJson = (...path: string[]): any => JSON.parse(readFileSync(join(...path), "utf8"));

async function checkOut(commit: string, release: string): Promise<void> {
  await run("git", ["archive", "--output", join(release, "release.tar"), commit], { cwd: PROJECT_ROOT });
  await run("tar", ["-xf", "release.tar"], { cwd: release });
  symlinkSync(join(PROJECT_ROOT, "node_modules"), join(release, "node_modules"));
}

function deployedState(configuration: any): Promise<unknown> {
  return withSandbox({ kubernetes: "aws_eks_cluster" in configuration.resource }, async (sandbox) => {
    const cwd = sandbox.folderWith(configuration);
    const args = ["apply", "-auto-approve", "-input=false", "-no-color", "-parallelism=40"];
    await run("terraform", args, { cwd, env: sandbox.env, maxBuffer: Infinity });
    return readJson(cwd, "terraform.tfstate");
  });
}

async function record(commit: string, only: string[], release: string): Promise<void> {
  const fixtures = join(PROJECT_ROOT, "__tests__/promises/fixtures", commit);
  await checkOut(commit, release);
  cpSync(join(release, "stacks"), join(fixtures, "stacks"), { recursive: true });
  cpSync(join(release, "__tests__/package/api"), join(fixtures, "api"), { recursive: true });
  await run(process.execPath, ["--import", "tsx", "stacks/main.ts"], { cwd: release });
  const stacks = join(release, "cdktf.out/stacks");
  mkdirSync(join(fixtures, "states"), { recursive: true });
  const recordings = (only.length > 0 ? only : readdirSync(stacks)).map(async (name) => {
    const state = portableState(await deployedState(readJson(stacks, name, "cdk.tf.json")));
    writeFileSync(join(fixtures, "states", `${name}.json`), `${JSON.stringify(state, null, 1)}\n`);
    console.log(`Recorded ${name}`);
  });
  // One failure must not leave the others' sandboxes behind.
  await Promise.allSettled(recordings);
  await Promise.all(recordings);
}

const [commit, ...only] = process.argv.slice(2);
if (!commit) throw new Error("Name the release's commit: npm run record-release -- COMMIT");
const release = mkdtempSync(join(tmpdir(), "release-"));
void record(commit, only, release).finally(() => rmSync(release, { recursive: true }));
