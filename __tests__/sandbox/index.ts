/**
 * The test harness: real Terraform against stand-ins for AWS, a cluster and chart repositories.
 * A test file that uses it is named `*.sandbox.test.ts`.
 *
 *     let sandbox: Sandbox;
 *     beforeAll(async () => { sandbox = await startSandbox({ kubernetes: true }); });
 *     afterAll(() => sandbox.stop());
 *
 *     const terraform = sandbox.workspace(stack);   // a stack, or Terraform JSON; no init() needed
 *     const outputs = await terraform.apply();
 *     await sandbox.rotateToken();
 *     expect(await terraform.diff()).toBe("");
 *     await terraform.update(changedStack).apply();
 *     await terraform.destroy();
 *     expect(await sandbox.leftovers()).toEqual([]);
 *
 * With no server: `await workspace(stack).validate()`, `.graph()`, and `await evaluate(json)` for outputs.
 * The region, and with it the partition, is the AWS provider's. `env: asCaller({ account, role })` picks the caller.
 * Each method is described in sandbox.ts and workspace.ts.
 */
export { asCaller } from "./caller.js";
export type { Graph } from "./graph.js";
export type { RunOptions, RunResult } from "./run.js";
export { type Sandbox, type SandboxOptions, startSandbox } from "./sandbox.js";
export { evaluate, workspace } from "./serverless.js";
export { tool } from "./tools.js";
export type { Configuration, Plan, PlanOptions, ResourceChange, Workspace } from "./workspace.js";
