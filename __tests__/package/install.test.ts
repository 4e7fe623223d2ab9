import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { statSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { type Environment, runProgram } from "../sandbox/run.js";
import { PROJECT_ROOT } from "../sandbox/tools.js";
import { linkPackages, MANIFEST } from "../../tools/build-into.js";
import { testEachCommand } from "./each-command.js";
import { startRegistry } from "./registry.js";

const TYPES = ["commonjs", "module"];

const folder = mkdtempSync(join(tmpdir(), "package-"));
// The checkout's node_modules is above the copy and above npm's clones, and above no project.
const workshop = join(folder, "workshop");
const copy = join(workshop, "copy");
const tarball = join(folder, `${MANIFEST.name}-${MANIFEST.version}.tgz`);
let env: Environment;
/** The CommonJS project with the tarball. */
const installed = join(folder, "commonjs");

async function run(cwd: string, command: string, ...args: string[]): Promise<string> {
  return (await runProgram(command, args, { cwd, env })).stdout;
}

const bin = (name: string): string => join(PROJECT_ROOT, "node_modules/.bin", name);
const libraryIn = (project: string): string => join(project, "node_modules", MANIFEST.name);
const stackOf = (project: string, name: string): any =>
  JSON.parse(readFileSync(join(project, "cdktf.out/stacks", name, "cdk.tf.json"), "utf8"));

function filesOf(root: string): string[] {
  const entries = readdirSync(root, { recursive: true, encoding: "utf8" });
  return entries.filter((entry) => statSync(join(root, entry)).isFile()).sort();
}

/** A new project with the library from `spec`. The peers, which are huge, are links to the checkout's. */
async function install(name: string, type: string, spec: string): Promise<string> {
  const project = join(folder, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), JSON.stringify({ name, type }));
  await run(project, "npm", "install", spec);
  linkPackages(project, [...Object.keys(MANIFEST.peerDependencies), "@types/node"]);
  cpSync(join(PROJECT_ROOT, "tools/bench/programs/example.ts"), join(project, "main.ts"));
  return project;
}

async function compileAndRun(project: string, ...programs: string[]): Promise<void> {
  const options = "--strict --skipLibCheck --module node16 --target es2022".split(" ");
  await run(project, bin("tsc"), ...options, ...programs.map((name) => `${name}.ts`));
  for (const name of programs) await run(project, "node", `${name}.js`);
}

async function installWithPrograms(type: string): Promise<void> {
  const project = await install(type, type, tarball);
  cpSync(join(libraryIn(project), "stacks/rke2-quickstart.ts"), join(project, "stack.ts"));
  const rke2 = `
      import { App } from "cdktf";
      import { synthStack } from "cdktf-aws-clusters/testing";
      import * as stacks from "./stack.js";
      const app = new App();
      for (const Stack of Object.values(stacks)) synthStack(new Stack(app, "rke2"));
      app.synth();`;
  writeFileSync(join(project, "rke2.ts"), rke2);
  await compileAndRun(project, "main", "rke2");
}

function expectCluster(project: string): void {
  const { resource } = stackOf(project, "prod");
  expect(resource.aws_eks_cluster.eks.version).toBe("1.35");
  expect(Object.keys(resource.kubectl_manifest)).toHaveLength(2);
}

beforeAll(async () => {
  env = {
    PATH: process.env.PATH,
    HOME: folder,
    npm_config_registry: await startRegistry(),
    npm_config_cache: join(workshop, "cache"),
    npm_config_legacy_peer_deps: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };
  const leftOut = ["node_modules", "dist", "cdktf.out", ".git", ".sandbox"];
  for (const entry of readdirSync(PROJECT_ROOT).filter((name) => !leftOut.includes(name))) {
    cpSync(join(PROJECT_ROOT, entry), join(copy, entry), { recursive: true });
  }
  symlinkSync(join(PROJECT_ROOT, "node_modules"), join(workshop, "node_modules"));
  await run(copy, "npm", "pack", "--pack-destination", folder);
  for (const type of TYPES) await installWithPrograms(type);
});

test("publint finds nothing", async () => {
  expect(await run(folder, bin("publint"), "run", tarball, "--strict")).not.toMatch(/Errors:|Warnings:/);
});

test("the types resolve in every module mode", async () => {
  expect(await run(folder, bin("attw"), tarball, "--no-definitely-typed")).toContain("No problems found");
});

describe.each(TYPES)("the tarball in a project of type %s", (type) => {
  const project = join(folder, type);

  test("the example type-checks and synthesizes", () => expectCluster(project));

  test("synth needs no Terraform", async () => {
    await runProgram(process.execPath, ["main.js"], { cwd: project, env: { PATH: folder } });
    expect(stackOf(project, "prod").resource).toHaveProperty("terraform_data");
  });

  test("RKE2 finds its node scripts, and /testing loads without vitest", () => {
    expect(stackOf(project, "rke2").resource).toHaveProperty("aws_launch_template");
    expect(readdirSync(join(project, "node_modules"))).not.toContain("vitest");
  });

  test("the command runs", async () => {
    const command = join(project, "node_modules/.bin", MANIFEST.name);
    expect(await run(project, command, "upgrade", "--kubernetes", "1.33:1.35")).toContain("1.34");
  });

  test("only the build, the stacks and the manual ship", () => {
    const files = filesOf(libraryIn(project));
    const expected = /^(dist\/(src|library|\.gen)\/|stacks\/|docs\/|(package\.json|README\.md|LICENSE)$)/;
    expect(files.filter((file) => !expected.test(file))).toEqual([]);
    // init copies this one into a project.
    expect(files.filter((file) => file.includes(".test."))).toEqual(["stacks/platform/platform.test.ts"]);
    expect(files).toContain("LICENSE");
  });
});

testEachCommand(join(folder, "module"), [join("node_modules/.bin", MANIFEST.name)]);

test("every file of the build loads, and each import that the build puts off is there", async () => {
  const files = filesOf(libraryIn(installed)).filter((file) => /^dist\/.*(?<!\/main)\.js$/.test(file));
  // Each is the first to load once, so that no order of use meets a cycle.
  const program = `
    const root = ${JSON.stringify(libraryIn(installed))};
    for (const file of ${JSON.stringify(files)}) {
      for (const key of Object.keys(require.cache)) if (key.startsWith(root)) delete require.cache[key];
      const path = root + "/" + file;
      const { resolve } = require("node:module").createRequire(path);
      for (const [, name] of require("node:fs").readFileSync(path, "utf8").matchAll(/(?<!calling \\[)require\\("(.+?)"\\)/g)) resolve(name);
      for (const [name, value] of Object.entries(require(path))) if (value === undefined) console.log(file, name);
    }`;
  expect(files.length).toBeGreaterThan(100);
  expect(await run(installed, "node", "-e", program)).toBe("");
});

test("an ES module can import every export by its name", async () => {
  const program = `for (const name of ["${MANIFEST.name}", "${MANIFEST.name}/testing"]) {
    import(name).then((names) => console.log(Object.keys(require(name)).filter((each) => !names[each])));
  }`;
  expect(await run(installed, "node", "-e", program)).toBe("[]\n[]\n");
});

test("the bundler renames no class", async () => {
  const program = `Object.entries(require("${MANIFEST.name}")).filter(([key, { name = key }]) => name !== key)`;
  expect(await run(installed, "node", "-p", program)).toBe("[]\n");
});

test("a program loads only what it uses", async () => {
  const loadedBy = (program: string): Promise<string> =>
    run(installed, "node", "-p", `${program}; Object.keys(require.cache).join("\\n")`);
  const imported = await loadedBy(`require("${MANIFEST.name}")`);
  expect(imported.trim()).toBe(join(libraryIn(installed), "dist/src/index.js"));

  const cluster = await loadedBy(`require("./main.js")`);
  expect(cluster).toContain("library/karpenter.js");
  expect(cluster).not.toMatch(
    /library\/(addons|rke2|teams|migration|commands)|versions\/(rke2|karpenter-changes)/,
  );
  expect(cluster).not.toMatch(
    /dist\/src\/(?!index)|\/yaml\/|\/smol-toml\/|tree-sitter|provider-(kubernetes|random)/,
  );

  const addon = await loadedBy(`require("${MANIFEST.name}").Keda`);
  expect(addon.match(/(?<=catalog\/).*/g)).toEqual(["keda.js"]);
});

test("a git URL builds the same package as npm pack", async () => {
  // npm would install every development tool into its clone. Here the clone finds the checkout's above it.
  writeFileSync(join(copy, "package.json"), JSON.stringify({ ...MANIFEST, devDependencies: {} }));
  rmSync(join(copy, "package-lock.json"));
  await run(copy, "git", "init");
  await run(copy, "git", "add", ".");
  await run(copy, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Copy");

  const project = await install("from-git", "module", `git+${pathToFileURL(copy).href}`);
  const packed = (await run(folder, "tar", "-tf", tarball)).trim().split("\n");
  expect(filesOf(libraryIn(project)).map((file) => `package/${file}`)).toEqual(packed.sort());
  await compileAndRun(project, "main");
  expectCluster(project);
});
