// A long sweep of RKE2's seeded fault runs: node tools/rke2-faults.mjs FIRST_SEED LAST_SEED
import { spawnSync } from "node:child_process";

const [first = NaN, last = first] = process.argv.slice(2).map(Number);
if (!Number.isInteger(first) || !Number.isInteger(last) || last < first) {
  console.error("Usage: node tools/rke2-faults.mjs FIRST_SEED [LAST_SEED]");
  process.exit(2);
}
const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index);
const args = ["vitest", "run", "--reporter=verbose", "rke2/day-two", "-t", "seeded faults"];
const env = { ...process.env, RKE2_FAULT_SEEDS: seeds.join() };
process.exit(spawnSync("npx", args, { stdio: "inherit", env }).status ?? 1);
