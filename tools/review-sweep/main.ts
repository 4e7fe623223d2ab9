// Deploys the ready stacks in the sandbox, plans one change at a time, and checks what `review` says of each.
//
//     npx tsx tools/review-sweep/main.ts FOLDER [--no-plan] [STACK...]
//
// The plans stay in FOLDER, and a later run plans only those that are missing there.
import { parseArgs } from "node:util";
import { SWEEP } from "./cases.js";
import { judge, planCases, type Result } from "./sweep.js";

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { "no-plan": { type: "boolean" } },
  });
  const [folder, ...wanted] = positionals;
  if (!folder) throw new Error("Give a folder for the plans.");
  const counts: Partial<Record<Result["outcome"], number>> = {};
  for (const stack of wanted.length > 0 ? wanted : Object.keys(SWEEP)) {
    const cases = SWEEP[stack]?.cases;
    if (!cases) throw new Error(`There is no stack ${stack}.`);
    if (!values["no-plan"]) await planCases(folder, stack, cases);
    for (const each of cases) {
      const result = await judge(folder, stack, each);
      if (!result) continue;
      counts[result.outcome] = (counts[result.outcome] ?? 0) + 1;
      console.log(`${result.outcome.padEnd(12)}${stack}: ${result.name}  ${result.detail}`);
    }
  }
  console.log(counts);
  if (counts.missed ?? counts["false alarm"] ?? counts["wrong label"]) process.exitCode = 1;
}

void main();
