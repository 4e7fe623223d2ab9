// A seeded sample of tools/review-sweep, on the stack that has the most cases.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { type Case, SWEEP } from "../../tools/review-sweep/cases.js";
import { judge, planCases } from "../../tools/review-sweep/sweep.js";

const STACK = "karpenter";
const { cases } = SWEEP[STACK]!;

function oneOf(candidates: Case[]): Case {
  return fc.sample(fc.constantFrom(...candidates), { seed: 13, numRuns: 1 })[0]!;
}

const sample = [
  cases.find(({ name }) => name === 'karpenter namespace="karpenter"')!,
  cases.find(({ name }) => name.startsWith("eks kubernetesVersion="))!,
  oneOf(cases.filter(({ loses, edit }) => loses && edit?.set)),
  oneOf(cases.filter(({ drops }) => drops?.length)),
];
const folder = mkdtempSync(join(tmpdir(), "plans-"));

beforeAll(() => planCases(folder, STACK, sample));

test.each(sample)("$name", async (each) => {
  expect(await judge(folder, STACK, each)).toMatchObject({ outcome: each.loses ? "stopped" : "passed" });
});
