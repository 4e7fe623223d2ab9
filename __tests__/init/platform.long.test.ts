import { afterAll, beforeAll, expect, it } from "vitest";
import { namespaceObjects } from "../../src/teams/objects.js";
import { addEnvironment } from "../../stacks/platform/platform.js";
import { environments } from "../../stacks/platform/settings.js";
import { asCaller, startSandbox, type Sandbox, type Workspace } from "../sandbox/index.js";
import { newApp } from "../support/synth.js";
import { TEAMS } from "../teams/examples.js";

const [dev] = environments;
let sandbox: Sandbox;
let stacks: Workspace[];

beforeAll(async () => {
  sandbox = await startSandbox({ kubernetes: true });
  stacks = Object.values(addEnvironment(newApp(), dev)).map((stack) => sandbox.workspace(stack));
});
afterAll(() => sandbox.stop());

it("deploys dev, with every pod on a node", async () => {
  for (const stack of stacks) await stack.apply();
  const pods = await sandbox.cluster(dev.name).list("/api/v1/pods");
  expect(pods.map(({ metadata }) => metadata.name)).toContainEqual(expect.stringMatching(/^karpenter-/));
  expect(pods.filter(({ spec }) => !spec.nodeName).map(({ metadata }) => metadata.name)).toEqual([]);
});

it("lets a team's role write in its namespace, within its limits, and nowhere else", async () => {
  const env = {
    ...asCaller({ account: dev.account, role: "dev-team-shop" }),
    KUBECONFIG: `${sandbox.directory}/shop.kubeconfig`,
  };
  await sandbox.run("aws", ["eks", "update-kubeconfig", "--name", dev.name, "--region", dev.region], { env });
  const refusalOf = async (command: string): Promise<string> =>
    (await sandbox.run("kubectl", command.split(" "), { env, allowFailure: true })).stderr;

  expect(await refusalOf("-n shop create configmap mine")).toBe("");
  expect(await refusalOf("-n research create configmap theirs")).toContain("forbidden");
  expect(await refusalOf("-n shop delete resourcequota team-shop")).toContain("forbidden");
  expect(await refusalOf("-n shop run root --image=app --privileged")).toContain("violates PodSecurity");
});

it("has an API server that accepts every prop of a team", async () => {
  const items = Object.values(namespaceObjects({ ...TEAMS.shop, name: "sample" }, "shop", {}));
  const input = JSON.stringify({ apiVersion: "v1", kind: "List", items });
  const args = [
    "--kubeconfig",
    sandbox.kubeconfig,
    "apply",
    "--dry-run=server",
    "--validate=strict",
    "-f",
    "-",
  ];
  const { stdout } = await sandbox.run("kubectl", args, { input });
  expect(stdout.trim().split("\n")).toHaveLength(5);
});

it("plans empty for the role that can only read", async () => {
  for (const stack of stacks) expect(await stack.diff({ variables: { role: "platform-plan" } })).toBe("");
});

it("leaves nothing after a destroy", async () => {
  for (const stack of [...stacks].reverse()) await stack.destroy();
  expect(await sandbox.leftovers()).toEqual([]);
});
