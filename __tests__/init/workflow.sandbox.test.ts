import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { planWorkflow } from "../../src/commands/init/workflow.js";
import { tool } from "../sandbox/index.js";

const workflow = planWorkflow("karpenter");

function actionlint(input: string): string {
  const args = ["-no-color", "-shellcheck", tool("shellcheck"), "-"];
  const { status, stdout, stderr } = spawnSync(tool("actionlint"), args, { input, encoding: "utf8" });
  return status === 0 ? "" : stdout + stderr;
}

test("the workflow passes actionlint, with shellcheck", () => {
  expect(actionlint(workflow)).toBe("");
  expect(actionlint(workflow.replace("steps.review", "steps.nope"))).toContain("nope");
  expect(actionlint(workflow.replace('"$PULL_REQUEST"', "$PULL_REQUEST"))).toContain("SC2086");
});

test("the platform's workflow and script pass actionlint and shellcheck", () => {
  const folder = join(__dirname, "../../stacks/platform");
  expect(actionlint(readFileSync(join(folder, ".github/workflows/platform.yml"), "utf8"))).toBe("");
  const script = spawnSync(tool("shellcheck"), [join(folder, "rollout.sh")], { encoding: "utf8" });
  expect(script).toMatchObject({ status: 0, stdout: "" });
});
