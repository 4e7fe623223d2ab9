import type { Preflight } from "../commands/preflight/preflight.js";
import { readPlan } from "../commands/state/plan.js";
import { checkOneStandardInput } from "./arguments.js";
import type { Command, Outcome } from "./command.js";
import { allowancesOf, FINDING_OPTIONS, FINDING_USAGE, outcomeOf } from "./findings.js";

const CLEAR_LINE = "\r\x1b[K";

export const command: Command = {
  usage: `Usage: cdktf-aws-clusters preflight PLAN.json [OPTIONS] [--markdown | --json]

Asks AWS whether a plan can be applied: names that are taken, quotas, what the region offers, what the
plan takes from outside, upgrade insights, and what would block a destroy. It only reads. Credentials,
profiles and AWS_ENDPOINT_URL work as for the AWS CLI.

  PLAN.json          The output of terraform show -json for a saved plan (- for standard input)
  --profile NAME     The AWS profile. Default: the provider's own, or else the environment's credentials
  --region NAME      The region, if the plan does not show it. Default: the environment's
  --strict           Also fail if a check is denied, throttled or cannot be made
${FINDING_USAGE}

Exit codes: 0 nothing stands in the way, 1 something does, 2 bad usage or input, no credentials, or
those of another account.`,
  options: { ...FINDING_OPTIONS, profile: "value", region: "value", strict: "flag" },
  maxPositionals: 1,
  async run(args): Promise<Outcome> {
    const [path] = args.positionals;
    if (path === undefined) throw new Error("Give the plan's file. See: cdktf-aws-clusters preflight --help");
    checkOneStandardInput([path, ...args.values("allow-file")]);
    const allowances = allowancesOf(args);
    const plan = readPlan(path);
    const show = (text: string): void => {
      if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE + text);
    };
    try {
      show("Logging in to AWS");
      // Help and bad input do not wait for AWS's SDK to load.
      const { preflight } = await import("../commands/preflight/preflight.js");
      const verdict = await preflight(plan, {
        allowances,
        strict: args.flag("strict"),
        profile: args.value("profile"),
        region: args.value("region"),
        onProgress: (done, total) => show(`Asking AWS: ${done} of ${total} checks done`),
      });
      return outcomeOf(args, { title: "Preflight", totals: totals(verdict), verdict });
    } finally {
      show("");
    }
  },
};

function totals({ accounts, checks }: Preflight): string {
  const asked = new Set(accounts.map(({ id, region }) => `${id} in ${region}`));
  const counts = `${checks.passed} passed, ${checks.failed} found something, ${checks.notChecked} not checked`;
  const doubt = accounts.every(({ isConfirmed }) => isConfirmed)
    ? ""
    : " The plan does not name its account, so make sure that this is the one.";
  return `Checks of account ${[...asked].join(" and ")}: ${counts}.${doubt}`;
}
