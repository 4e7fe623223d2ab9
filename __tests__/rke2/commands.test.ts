import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { run } from "../../src/cli/run.js";
import { change, errorsOf, lookup, planOf, review } from "../review/plans.js";
import { fileOf, stateOf } from "../state/files.js";

const GROUP = "prod-server-rke2-nodepool";
const USUAL = {
  BUCKET: "prod-rke2",
  DOWNLOAD: "true",
  GENERATION: "0",
  SERVER_GROUP: GROUP,
  EXTERNAL_CLOUD: "false",
};

/** A launch template with only the files that the commands read. day-two.long.test.ts gives them real ones. */
function template(role: string, minor: number, settings: object = {}, config = ""): object {
  const values = { ...USUAL, ROLE: role, RKE2_VERSION: `v1.${minor}.1+rke2r1`, ...settings };
  const files = {
    "/etc/rke2-bootstrap/settings": Object.entries(values)
      .map((pair) => pair.join("="))
      .join("\n"),
    "/etc/rancher/rke2/config.yaml": config,
  };
  const lines = Object.entries(files).map(([path, content]) => `- ${JSON.stringify({ path, content })}`);
  return { user_data: gzipSync(lines.join("\n")).toString("base64") };
}

const servers = (from: number, to: number, settings = {}, config = "") =>
  change(
    "aws_launch_template.rke2__nodepool",
    template("server", from),
    template("server", to, settings, config),
  );
const agents = (from: number, to: number, settings = {}) =>
  change(
    "aws_launch_template.pool__nodepool",
    template("agent", from, settings),
    template("agent", to, settings),
  );
const answering = (...ids: string[]) =>
  lookup("aws_instances.rke2", {
    instance_tags: { "aws:autoscaling:groupName": GROUP, "rke2-lifecycle": "true" },
    ids,
  });

describe("review", () => {
  const shrink = change(
    "aws_autoscaling_group.s",
    { name: GROUP, desired_capacity: 3 },
    { name: GROUP, desired_capacity: 1 },
  );
  const hook = { name: "rke2-leave", autoscaling_group_name: GROUP };
  const repin = change("terraform_data.rke2__join-settings", {}, {}, { actions: ["delete", "create"] });
  const group = { name: GROUP };
  const tainted = {
    ...change("aws_autoscaling_group.rke2__nodepool", group, group, { actions: ["delete", "create"] }),
    action_reason: "replace_because_tainted",
  };
  const object = (name: string, key: string, exists: boolean) =>
    change(`aws_s3_object.rke2__${name}`, exists ? { key } : null, { key });
  const objects = (hasScript: boolean, isApplied: boolean) => [
    object("recovery", "scripts/recovery.sh", hasScript),
    object("applied", "applied", isApplied),
  ];

  test.each<[string, object[], string[]]>([
    [
      "a failed first apply, with its fix",
      [tainted, ...objects(true, false), servers(36, 35, { EXTERNAL_CLOUD: "true" })],
      [],
    ],
    ["servers tainted after their first apply", [tainted, ...objects(true, true)], ["cluster-lost"]],
    [
      "servers tainted in the update from release 079fc68",
      [tainted, ...objects(false, false)],
      ["cluster-lost"],
    ],
    [
      "the hook removed",
      [change("aws_autoscaling_lifecycle_hook.h", hook, null)],
      ["interruption-handling-lost"],
    ],
    ["one minor, with agents held back", [servers(35, 36), agents(35, 36), answering("i-1")], []],
    ["one minor, with the pool pinned", [servers(35, 36), agents(35, 35), answering()], []],
    ["agents that nothing holds back", [servers(35, 36), agents(35, 36), answering()], ["node-skew"]],
    ["agents alone ahead", [servers(35, 35), agents(35, 36), answering("i-1")], ["node-skew"]],
    ["agents four minors behind", [servers(35, 36), agents(32, 32)], ["node-skew"]],
    ["another cluster's agents", [servers(35, 35), agents(35, 36, { BUCKET: "other-rke2" })], []],
    ["two minors", [servers(34, 36)], ["kubernetes-skips-minor"]],
    ["a downgrade", [servers(36, 35)], ["kubernetes-downgrade"]],
    ["a downgrade by a restore", [servers(36, 35, { GENERATION: "1", RESTORE_SNAPSHOT: "s3://b/k" })], []],
    ["an empty generation", [servers(35, 35, { GENERATION: "1" })], ["cluster-lost"]],
    ["the cloud controller", [servers(35, 35, { EXTERNAL_CLOUD: "true" })], ["rke2-cannot-join"]],
    ["another pod range", [servers(35, 35, {}, "cluster-cidr: 10.9.0.0/16")], ["rke2-cannot-join"]],
    ["another pod range, pinned anew", [servers(35, 35, {}, "cluster-cidr: 10.9.0.0/16"), repin], []],
    ["the default pod range spelled out", [servers(35, 35, {}, "cluster-cidr: [10.42.0.0/16]")], []],
    ["three to one", [shrink, change("aws_autoscaling_lifecycle_hook.h", hook, hook), answering("i-1")], []],
    [
      "three to one, with a new hook",
      [shrink, change("aws_autoscaling_lifecycle_hook.h", null, hook), answering("i-1")],
      ["quorum-lost"],
    ],
    [
      "three to one, with old servers",
      [shrink, change("aws_autoscaling_lifecycle_hook.h", hook, hook), answering()],
      ["quorum-lost"],
    ],
  ])("%s", async (_name, entries, rules) => {
    expect(await errorsOf(entries)).toEqual(rules);
  });

  test("names the setting, and prints no value of the user's", async () => {
    const { printed } = await review(planOf(servers(35, 35, {}, "cluster-domain: secret.example")));
    expect([printed.includes("cluster-domain"), printed.includes("secret.example")]).toEqual([true, false]);
  });
});

describe("upgrade --rke2", () => {
  const state = fileOf(
    stateOf({
      "aws_launch_template.s": template("server", 34),
      "aws_launch_template.a": template("agent", 32),
    }),
  );

  test.each([
    [
      ["--rke2", "1.35:v1.35.8+rke2r1"],
      ["control-plane v1.35.8+rke2r1", "nodes v1.35.8+rke2r1"],
    ],
    [
      ["--rke2", "v1.35.8+rke2r1:v1.35.8+rke2r2"],
      ["control-plane v1.35.8+rke2r2", "nodes v1.35.8+rke2r2"],
    ],
    [["--rke2", "v1.35.8+rke2r1:1.35"], []],
    [
      ["--state", state, "--rke2", "1.36"],
      ["control-plane 1.35", "nodes 1.35", "control-plane 1.36", "nodes 1.36"],
    ],
  ])("%j", async (args, steps) => {
    const { stdout } = await run(["upgrade", ...args, "--json"]);
    expect(JSON.parse(stdout).steps.map(({ component, to }: any) => `${component} ${to}`)).toEqual(steps);
  });

  test.each([
    [["--rke2", "1.36:1.35"], 1, "is a downgrade"],
    [["--rke2", "1.36"], 2, "Give --rke2 FROM:1.36"],
    [["--rke2", "stable"], 2, "is not a release"],
    [["--rke2", "1.35:1.36", "--karpenter", "1.0"], 2, "--karpenter is for EKS"],
    [["--state", state, "--rke2", "1.35:1.36"], 2, "The state has RKE2 v1.34.1+rke2r1, not 1.35"],
    [["--state", state, "--rke2", "1.36", "--cluster", "other"], 2, "Give --cluster with one of"],
  ])("%j is refused", async (args, code, message) => {
    const { exitCode, stdout, stderr } = await run(["upgrade", ...args]);
    expect([exitCode, stdout + stderr]).toEqual([code, expect.stringContaining(message)]);
  });

  test("the command for a replacement is the runbook's", async () => {
    const { stdout } = await run(["upgrade", "--rke2", "1.35:1.36"]);
    expect(readFileSync(join(__dirname, "../../docs/rke2.md"), "utf8")).toContain(
      /aws autoscaling .*/.exec(stdout)![0],
    );
  });
});
