import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Plan, startSandbox } from "../../__tests__/sandbox/index.js";
import { run } from "../../src/cli/run.js";
import { type Case, SWEEP } from "./cases.js";
import { editedStack } from "./program.js";

export interface Result {
  readonly name: string;
  /** `refused` is a change that synth or Terraform stopped, so that there is no plan to review. */
  readonly outcome: "stopped" | "passed" | "refused" | "missed" | "false alarm" | "wrong label";
  readonly detail: string;
}

function planFile(folder: string, stack: string, { name }: Case): string {
  const hash = createHash("sha256").update(name).digest("hex").slice(0, 6);
  return join(folder, stack, `${name.replace(/\W+/g, "-").slice(0, 70)}-${hash}.json`);
}

/** Deploys the stack once, and plans each case that has no file in `folder` yet. */
export async function planCases(folder: string, stack: string, cases: readonly Case[]): Promise<void> {
  const missing = cases.filter((each) => !existsSync(planFile(folder, stack, each)));
  if (missing.length === 0) return;
  mkdirSync(join(folder, stack), { recursive: true });
  const { deployed } = SWEEP[stack]!;
  const sandbox = await startSandbox({ kubernetes: !stack.startsWith("rke2") });
  try {
    const terraform = sandbox.workspace(editedStack(stack, deployed));
    await terraform.apply();
    // Nothing changes between the plans, so one refresh serves them all.
    await terraform.apply({ args: ["-refresh-only"] });
    for (const each of missing) {
      let content: object;
      try {
        terraform.update(editedStack(stack, each.edit ? [...deployed, each.edit] : deployed));
        content = await terraform.plan({ args: ["-refresh=false", ...(each.args ?? [])] });
      } catch (error) {
        content = { refused: String(error) };
      }
      writeFileSync(planFile(folder, stack, each), JSON.stringify(content));
    }
  } finally {
    await sandbox.stop();
  }
}

/** Holds what `review` says of a case's plan to the case's label, and the label to the plan's own actions. */
export async function judge(folder: string, stack: string, each: Case): Promise<Result | undefined> {
  const path = planFile(folder, stack, each);
  if (!existsSync(path)) return undefined;
  const result = (outcome: Result["outcome"], detail: string): Result => ({
    name: each.name,
    outcome,
    detail,
  });
  const plan = JSON.parse(readFileSync(path, "utf8")) as Plan;
  if (plan.refused) return result("refused", plan.refused.replace(/\s+/g, " ").slice(0, 300));

  const changes = plan.resource_changes.filter(
    ({ mode, type, change }) =>
      mode === "managed" && type !== "terraform_data" && change.actions[0] !== "no-op",
  );
  const undeclared = changes.filter(
    ({ type, change }) => change.actions.includes("delete") && !each.drops?.includes(type),
  );
  if (each.loses && changes.length === 0) return result("wrong label", "the plan is empty");
  if (!each.loses && undeclared.length > 0)
    return result("wrong label", `it deletes ${undeclared[0]!.address}`);

  const { exitCode, stdout, stderr } = await run(["review", path, "--json"]);
  if (exitCode === 2) throw new Error(stderr);
  const errors = (JSON.parse(stdout).findings as { severity: string; rule: string }[])
    .filter(({ severity }) => severity === "error")
    .map(({ rule }) => rule);
  const rules = [...new Set(errors)].join(", ");
  if (each.loses) return exitCode === 1 ? result("stopped", rules) : result("missed", `loses ${each.loses}`);
  return exitCode === 0 ? result("passed", "") : result("false alarm", rules);
}
