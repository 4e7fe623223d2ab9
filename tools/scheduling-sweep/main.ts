// Generates clusters, and checks that `nodesFor` and Kubernetes' own scheduler agree on whether each pod lands.
//
//     npx tsx tools/scheduling-sweep/main.ts [--count 200] [--first SEED]
import { parseArgs } from "node:util";
import { withSandbox } from "../sandbox.js";
import { programOf } from "./programs.js";
import { sweep } from "./sweep.js";

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: { count: { type: "string", default: "200" }, first: { type: "string", default: "1" } },
  });
  const seeds = Array.from({ length: Number(values.count) }, (_, index) => Number(values.first) + index);
  const counts = { clusters: 0, nodes: 0, none: 0, unknown: 0, disagreements: 0 };
  await withSandbox({ kubernetes: true }, async ({ url, directory }) => {
    for await (const { seed, verdicts } of sweep({ url, directory }, seeds)) {
      const wrong = verdicts.filter(({ agrees }) => !agrees);
      for (const { answer } of verdicts) counts[answer]++;
      counts.clusters++;
      counts.disagreements += wrong.length;
      console.log(`${seed}: ${verdicts.length} workloads, ${wrong.length} disagreements`);
      if (wrong.length > 0) console.log(wrong, JSON.stringify(programOf(seed)));
    }
  });
  console.log(counts);
  if (counts.disagreements > 0) process.exitCode = 1;
}

void main();
