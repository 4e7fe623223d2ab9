// The states were deployed in another sandbox, so the plans do not refresh them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { type SandboxValues, stateFor } from "../../tools/release/portable-state.js";
import { type ResourceChange, type Sandbox, startSandbox } from "../sandbox/index.js";
import { synthJson } from "../support/synth.js";
import { releasedStack, releasedState, STACK_NAMES } from "./release.js";

let sandbox: Sandbox;
let values: SandboxValues;

beforeAll(async () => {
  sandbox = await startSandbox({ kubernetes: true });
  const query = ["ec2", "describe-subnets", "--filters", "Name=availability-zone,Values=eu-west-1a"];
  const [subnet] = JSON.parse((await sandbox.run("aws", query)).stdout).Subnets;
  values = {
    endpoint: sandbox.clusterEndpoint,
    certificate: readFileSync(join(sandbox.directory, "pki/ca.crt"), "base64"),
    defaultVpc: subnet.VpcId,
    defaultSubnet: subnet.SubnetId,
  };
});
afterAll(() => sandbox.stop());

/** The attributes whose update replaces running nodes. */
function rollingAttributes({ type, change: { after } }: ResourceChange): string[] {
  if (type === "aws_eks_node_group") return ["launch_template", "version", "release_version"];
  // Without a refresh, as RKE2's groups are, only new nodes use a new template.
  if (type !== "aws_autoscaling_group" || after.instance_refresh.length === 0) return [];
  const triggers = after.instance_refresh[0].triggers ?? [];
  return ["launch_template", "mixed_instances_policy", "vpc_zone_identifier", ...triggers];
}

/** The part of a Karpenter object whose change makes its nodes drift. */
function nodeSettings({ yaml_body }: any): unknown {
  const { kind, spec } = parse(yaml_body ?? "{}");
  return { EC2NodeClass: spec, NodePool: spec?.template }[kind as string];
}

function harmOf(resource: ResourceChange): string[] {
  const { address, type, change } = resource;
  const { actions, before, after } = change;
  if (actions.includes("delete")) return [`${address} is ${actions.length > 1 ? "replaced" : "destroyed"}`];
  if (!actions.includes("update")) return [];
  const changed = rollingAttributes(resource).filter((name) => !isDeepStrictEqual(before[name], after[name]));
  if (type === "kubectl_manifest" && !isDeepStrictEqual(nodeSettings(before), nodeSettings(after)))
    changed.push("spec");
  return changed.map((name) => `${address} rolls its nodes for ${name}`);
}

async function planOf(name: string, json = synthJson(releasedStack(name))): Promise<ResourceChange[]> {
  const terraform = sandbox.workspace(json, { state: stateFor(values, releasedState(name)) });
  return (await terraform.plan({ args: ["-refresh=false"] })).resource_changes;
}

test.each(STACK_NAMES)(
  "the released state of %s plans with nothing replaced and no node rolled",
  async (name) => {
    const changes = await planOf(name);
    expect(changes.flatMap(harmOf)).toEqual([]);
    expect(changes.filter(({ change }) => change.actions[0] === "no-op").length).toBeGreaterThan(30);
  },
);

test("a harmful change to the library would be found", async () => {
  const json = synthJson(releasedStack("karpenter"));
  Object.values<any>(json.resource.aws_launch_template)[0].ebs_optimized = "false";
  Object.values<any>(json.resource.aws_kms_alias)[0].name = "alias/other";
  Object.values<any>(json.locals).find((local) => local?.kind === "EC2NodeClass").spec.userData = "echo";
  expect((await planOf("karpenter", json)).flatMap(harmOf)).toEqual([
    expect.stringMatching(/^aws_eks_node_group\..* rolls its nodes for launch_template$/),
    expect.stringMatching(/^aws_kms_alias\..* is replaced$/),
    expect.stringMatching(/^kubectl_manifest\..* rolls its nodes for spec$/),
  ]);
});
