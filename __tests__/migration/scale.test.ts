import { expect, test } from "vitest";
import { planMigration } from "../../src/commands/migrate/plan.js";
import { readStack } from "../../src/commands/migrate/stack/stack.js";
import { readState } from "../../src/commands/state/state.js";
import { largeMove } from "./large-state.js";
import { project } from "./support.js";

/** How often the pairing and the checks read a field of an old resource. */
function readsFor(size: number): number {
  const { state, stack } = largeMove(size);
  let reads = 0;
  const counting: ProxyHandler<any> = { get: (resource, key) => (reads++, resource[key]) };
  const { stateFile, folder } = project(state, stack);
  const resources = readState(stateFile).map((resource) => new Proxy(resource, counting));
  const { report } = planMigration(resources, readStack(folder));
  expect(report.paired.length + report.forgotten.length).toBe(resources.length);
  return reads / resources.length;
}

test("the work for each resource is the same among 10,000 as among 1,000", () => {
  expect(readsFor(10_000)).toBeLessThan(readsFor(1000) * 1.05);
});
