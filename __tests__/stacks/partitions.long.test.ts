import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startSandbox, type Sandbox } from "../sandbox/index.js";
import { synthJson } from "../support/synth.js";
import { readyStack, STACK_NAMES } from "./ready-stacks.js";

let sandbox: Sandbox;
beforeAll(async () => void (sandbox = await startSandbox()));
afterAll(() => sandbox.stop());

// Terraform deploys each stack in eu-west-1 in that stack's own test.
describe.each([
  ["eu-west-1", "aws", "tofu"],
  ["us-gov-west-1", "aws-us-gov", "terraform"],
  ["cn-north-1", "aws-cn", "terraform"],
] as const)("in %s, the partition %s, with %s", (region, partition, engine) => {
  it.each(STACK_NAMES)("%s validates and plans, with no ARN of another partition", async (name) => {
    const json = synthJson(readyStack(name, region));
    const { resource_changes, prior_state } = await sandbox.workspace(json, { engine }).plan();
    // A document with an unknown value in it is not in the plan, so the configuration is read too.
    let text = JSON.stringify([resource_changes, json]);
    for (const { type, address, values } of prior_state.values.root_module.resources) {
      if (type === "aws_partition") text = text.replaceAll(`\${${address}.partition}`, values.partition);
    }
    expect(new Set(text.match(/arn:aws[a-z-]*:/g))).toEqual(new Set([`arn:${partition}:`]));
    if (partition !== "aws") expect(json.data.aws_ecrpublic_authorization_token).toBeUndefined();
  });
});
