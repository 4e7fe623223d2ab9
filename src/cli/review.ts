import { type Review, reviewPlan } from "../commands/review/review.js";
import { readPlan } from "../commands/state/plan.js";
import { readState } from "../commands/state/state.js";
import { checkOneStandardInput } from "./arguments.js";
import type { Command, Outcome } from "./command.js";
import { allowancesOf, FINDING_OPTIONS, FINDING_USAGE, outcomeOf } from "./findings.js";
import { wrap } from "./wrap.js";

export const command: Command = {
  usage: `Usage: cdktf-aws-clusters review PLAN.json [OPTIONS] [--markdown | --json]

Refuses a plan that would lose something or take a service away from an EKS or RKE2 cluster, whichever
modules made it. It prints no sensitive value.

  PLAN.json          The output of terraform show -json for a saved plan (- for standard input)
  --state FILE       The state of another stack of the same cluster. May be repeated
  --strict           Also refuse the loss of a resource whose type the review does not know
${FINDING_USAGE}

Exit codes: 0 safe, perhaps with warnings, 1 unsafe, 2 bad usage or input.`,
  options: { ...FINDING_OPTIONS, state: "values", strict: "flag" },
  maxPositionals: 1,
  run(args): Outcome {
    const [path] = args.positionals;
    if (path === undefined) throw new Error("Give the plan's file. See: cdktf-aws-clusters review --help");
    checkOneStandardInput([path, ...args.values("state"), ...args.values("allow-file")]);
    const allowances = allowancesOf(args);
    const review = reviewPlan(readPlan(path), {
      allowances,
      strict: args.flag("strict"),
      otherStacks: args.values("state").map(readState),
    });
    const details = review.harmless.map(
      ({ address, reason }) => `harmless ${address}\n${wrap("  ", reason)}`,
    );
    return outcomeOf(args, { title: "Review", totals: totals(review), details, verdict: review });
  },
};

/** Starts with the line that Terraform prints. */
function totals({ counts, summary }: Review): string {
  const { add, change, destroy } = counts;
  const imports = counts.import > 0 ? `${counts.import} to import, ` : "";
  const more = Object.entries({ replaced: summary.replace, moved: counts.move, forgotten: counts.forget })
    .filter(([, count]) => count > 0)
    .map(([what, count]) => `${count} ${what}`);
  const line = `Plan: ${imports}${add} to add, ${change} to change, ${destroy} to destroy.`;
  return more.length > 0 ? `${line} (${more.join(", ")}.)` : line;
}
