import { Testing } from "cdktf";
import fc from "fast-check";
import { expect, it } from "vitest";
import { Order } from "../support/order.js";
import { build, platforms, type Declaration } from "./platforms.js";

/** CDKTF throws if the stacks wait for each other. */
function render(declarations: Declaration[]) {
  const stacks = build(declarations);
  for (const stack of stacks) stack.prepareStack();
  return stacks.map((stack) => {
    const { resource, locals, data, output, provider } = JSON.parse(Testing.synth(stack));
    return { resource, locals, data, output, provider, after: stack.dependencies.map(String).sort() };
  });
}

// PLATFORMS=500 makes it a sweep.
it("a generated platform has no cycle, and is the same in any order of declaration", { timeout: 0 }, () => {
  fc.assert(
    fc.property(platforms, ([declarations, shuffled]) => {
      const stacks = render(declarations);
      for (const json of stacks) expect(new Order(json).cycles).toEqual([]);
      expect(render(shuffled)).toEqual(stacks);
    }),
    {
      seed: 12,
      numRuns: Number(process.env.PLATFORMS ?? 12),
      endOnFailure: true,
      includeErrorInReport: true,
    },
  );
});
