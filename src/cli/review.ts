import type { Finding } from "../commands/review/finding.js";
import { type Review, reviewPlan } from "../commands/review/review.js";
import { readPlan } from "../commands/state/plan.js";
import type { Command, Outcome } from "./command.js";
import { wrap } from "./wrap.js";

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_TABLE_LENGTH = 60_000;

export const command: Command = {
  usage: `Usage: cdktf-aws-clusters review PLAN.json [--markdown | --json]

Checks a plan for harm to an EKS or RKE2 cluster, whichever modules made it. It prints no sensitive value.

  PLAN.json   The output of terraform show -json for a saved plan (- for standard input)
  --markdown  Print a pull request comment

Exit codes: 0 safe, perhaps with warnings, 1 unsafe, 2 bad usage or input.`,
  options: { markdown: "flag" },
  maxPositionals: 1,
  run(args): Outcome {
    const [path] = args.positionals;
    if (path === undefined) throw new Error("Give the plan's file. See: cdktf-aws-clusters review --help");
    if (args.flag("markdown") && args.flag("json")) throw new Error("Give --markdown or --json, not both.");
    const review = reviewPlan(readPlan(path));
    const text = args.flag("markdown") ? asMarkdown(review) : asText(review);
    return { exitCode: review.safe ? 0 : 1, text, json: review };
  },
};

function verdict({ safe, findings }: Review): string {
  const count = (severity: Finding["severity"]): string => {
    const total = findings.filter((finding) => finding.severity === severity).length;
    return `${total} ${severity}${total === 1 ? "" : "s"}`;
  };
  return `${safe ? "passed" : "unsafe"} (${count("error")}, ${count("warning")})`;
}

function totals({ summary }: Review): string {
  const counts = Object.entries(summary).map(([action, count]) => `${count} to ${action}`);
  return `Plan: ${counts.join(", ")}.`;
}

function asText(review: Review): string {
  const findings = review.findings.map(
    ({ severity, rule, address, message }) =>
      `${`${severity} [${rule}] ${address}`.trim()}\n${wrap("  ", message)}`,
  );
  return [...findings, `${totals(review)}\nReview: ${verdict(review)}.`].join("\n\n");
}

function asMarkdown(review: Review): string {
  const lines = [`### Cluster review: ${verdict(review)}`, "", totals(review)];
  if (review.findings.length > 0) lines.push("", "| Severity | Resource | Finding |", "| --- | --- | --- |");
  let length = 0;
  for (const [index, { severity, address, message }] of review.findings.entries()) {
    const row = `| ${severity === "error" ? "**error**" : severity} | ${codeCell(address)} | ${textCell(message)} |`;
    length += row.length;
    if (length > MAX_TABLE_LENGTH) {
      lines.push(
        "",
        `${review.findings.length - index} more did not fit. Run the review without --markdown.`,
      );
      break;
    }
    lines.push(row);
  }
  return lines.join("\n");
}

/** An address may hold any character in a `for_each` key. */
function codeCell(address: string): string {
  if (address === "") return "";
  const longestRun = Math.max(0, ...(address.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${address.replaceAll("|", "\\|").replace(/[\r\n]+/g, " ")}${fence}`;
}

function textCell(text: string): string {
  return text.replace(/[\\|*<[`]/g, "\\$&");
}
