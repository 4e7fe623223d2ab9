// A seeded sample of tools/scheduling-sweep.
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { sweep, type Verdict } from "../../tools/scheduling-sweep/sweep.js";
import { type Sandbox, startSandbox } from "./index.js";

const SEEDS = [1, 2, 3, 4, 5, 6];

let sandbox: Sandbox;
beforeAll(async () => void (sandbox = await startSandbox({ kubernetes: true })));
afterAll(() => sandbox.stop());

it("nodesFor and the real scheduler agree on whether each pod lands", async () => {
  // Many of these programs are meant to be wrong.
  vi.spyOn(console, "warn").mockImplementation(() => {});
  const all: Verdict[] = [];
  for await (const { seed, verdicts } of sweep(sandbox, SEEDS)) {
    expect(
      verdicts.filter(({ agrees }) => !agrees),
      `seed ${seed}`,
    ).toEqual([]);
    all.push(...verdicts);
  }
  for (const kind of ["nodes", "none"])
    expect(all.filter(({ answer }) => answer === kind).length).toBeGreaterThan(10);
});
