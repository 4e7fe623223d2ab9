// `npm run check:cdktn [-- STACK...]` holds the package for cdktn to the real cdktn, which it installs. Each ready stack
// must give the same blocks, and a state that CDKTF deployed must plan with nothing replaced on the newer AWS provider.
import { deepStrictEqual } from "node:assert";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { control } from "../../src/sandbox/client.js";
import { ownMirror } from "../../src/sandbox/environment.js";
import { STACKS } from "../../stacks/index.js";
import { PROJECT_ROOT } from "../root.js";
import { run, withSandbox } from "../sandbox.js";
import { packCdktn } from "./pack.js";
import { CDKTN_NAME, SANDBOX_AWS_PROVIDER } from "./rename.js";
import { comparable } from "./same-blocks.js";

const folder = mkdtempSync(join(tmpdir(), "check-cdktn-"));
const project = join(folder, "project");
const library = join(project, "node_modules", CDKTN_NAME);

const stackJson = (toolkit: string, name: string): string =>
  readFileSync(join(folder, toolkit, "stacks", name, "cdk.tf.json"), "utf8");

async function synthesizeWithBoth(): Promise<void> {
  await run("tar", ["-xf", packCdktn(folder)], { cwd: folder });
  await run(process.execPath, ["package/dist/src/cli/main.js", "init", "platform", project], { cwd: folder });
  await run("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: project });
  cpSync(join(library, "stacks"), join(project, "stacks"), { recursive: true });
  await run("npm", ["test"], { cwd: project });
  console.log("A project from init installs, and passes its tests. The ready stacks type-check in it.");
  for (const [toolkit, cwd] of Object.entries({ cdktf: PROJECT_ROOT, cdktn: project })) {
    const env = { ...process.env, CDKTF_OUTDIR: join(folder, toolkit) };
    await run(process.execPath, ["--import", "tsx", "stacks/main.ts"], { cwd, env });
  }
}

/** Deploys with CDKTF, and then plans and destroys with cdktn. */
function changeToolkit(name: string): Promise<void> {
  const [before, after] = ["cdktf", "cdktn"].map((toolkit) => JSON.parse(stackJson(toolkit, name)));
  const tools = createRequire(__filename)(join(library, "dist/src/sandbox/tools.js"));
  tools.installTools(["terraform"]);
  return withSandbox({ kubernetes: "aws_eks_cluster" in before.resource }, async (sandbox) => {
    let [cwd, env] = [sandbox.folderWith(before), sandbox.env];
    const terraform = async (...args: string[]): Promise<string> =>
      (await run("terraform", args, { cwd, env, maxBuffer: Infinity })).stdout;
    const options = ["-input=false", "-no-color", "-parallelism=40"];
    await terraform("apply", "-auto-approve", ...options);

    const state = join(cwd, "terraform.tfstate");
    const settings = join(sandbox.directory, "cdktn.tfrc");
    writeFileSync(settings, tools.terraformCliConfig(true, ownMirror(sandbox.directory)));
    [cwd, env] = [sandbox.folderWith(after), { ...env, TF_CLI_CONFIG_FILE: settings }];
    cpSync(state, join(cwd, "terraform.tfstate"));
    await terraform("plan", "-out=plan", ...options);
    const all: any[] = JSON.parse(await terraform("show", "-json", "plan")).resource_changes;
    const changes = all.filter(({ change }) => !["no-op", "read"].includes(change.actions[0]));
    console.log(
      `${name}: ${changes.length} of ${all.length} resources change on AWS provider ${SANDBOX_AWS_PROVIDER}`,
    );
    if (changes.length > 0) console.log(await terraform("show", "-no-color", "plan"));
    if (changes.some(({ change }) => change.actions.includes("delete"))) process.exitCode = 1;
    await terraform("destroy", "-auto-approve", ...options);
    // RKE2's snapshots are meant to outlast their cluster.
    const leftovers = await control(sandbox.url, "leftovers");
    deepStrictEqual(
      leftovers.filter((each) => !each.endsWith("-snapshots")),
      [],
    );
  });
}

async function main(): Promise<void> {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(STACKS);
  if (!names.every((name) => Object.hasOwn(STACKS, name)))
    throw new Error(`The stacks are ${Object.keys(STACKS).join(", ")}.`);
  await synthesizeWithBoth();
  for (const name of names) {
    deepStrictEqual(comparable(stackJson("cdktn", name)), comparable(stackJson("cdktf", name)));
    console.log(`${name}: both toolkits give the same blocks`);
  }
  for (const name of names) await changeToolkit(name);
}

void main().finally(() => rmSync(folder, { recursive: true, force: true }));
