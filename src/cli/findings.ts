// The options, output forms and exit codes of a command that reports findings about a plan.
import {
  type Allowance,
  type AllowedFinding,
  parseAllowance,
  readAllowances,
  type Verdict,
} from "../commands/findings/allowances.js";
import type { Finding } from "../commands/findings/finding.js";
import type { Arguments, Command, Outcome } from "./command.js";
import { wrap } from "./wrap.js";

/** GitHub refuses a comment of more than 65,536 characters, and the workflow puts two reports in one. */
const MAX_TABLE_LENGTH = 30_000;

const HOW_TO_ALLOW =
  "If an error is intended, allow it with --allow RULE:ADDRESS, or with such a line in the file of --allow-file.";

export const FINDING_OPTIONS: Command["options"] = {
  markdown: "flag",
  allow: "values",
  "allow-file": "values",
};

export const FINDING_USAGE = `  --allow WHAT       Pass what is intended: a RULE, an ADDRESS or RULE:ADDRESS. An address may be a
                     module's, and may have * in it. May be repeated
  --allow-file FILE  The same, one a line, each with its reason after a #. May be repeated
  --markdown         Print a pull request comment`;

interface Report {
  /** The command's name in the verdict, such as "Review". */
  readonly title: string;
  /** Sentences about the whole plan. */
  readonly totals: string;
  /** Printed before the findings, in the text form only. */
  readonly details?: readonly string[];
  /** It is the JSON form, with whatever else the command adds to it. */
  readonly verdict: Verdict;
}

export function allowancesOf(args: Arguments): Allowance[] {
  if (args.flag("markdown") && args.flag("json")) throw new Error("Give --markdown or --json, not both.");
  return [
    ...args.values("allow").map((text) => parseAllowance(text.trim(), `--allow ${JSON.stringify(text)}`)),
    ...args.values("allow-file").flatMap(readAllowances),
  ];
}

export function outcomeOf(args: Arguments, report: Report): Outcome {
  const text = args.flag("markdown") ? asMarkdown(report) : asText(report);
  return { exitCode: report.verdict.safe ? 0 : 1, text, json: report.verdict };
}

function verdictInWords({ safe, findings, allowed }: Verdict): string {
  const count = (severity: Finding["severity"]): string => {
    const total = findings.filter((finding) => finding.severity === severity).length;
    return `${total} ${severity}${total === 1 ? "" : "s"}`;
  };
  const counts = [
    count("error"),
    count("warning"),
    ...(allowed.length > 0 ? [`${allowed.length} allowed`] : []),
  ];
  return `${safe ? "passed" : "unsafe"} (${counts.join(", ")})`;
}

type Row = Omit<Finding, "severity"> & { readonly severity: string };

function rowsOf({ findings, allowed }: Verdict): Row[] {
  const asRow = ({ message, allowedBy, reason, ...finding }: AllowedFinding): Row => ({
    ...finding,
    severity: "allowed",
    message: `${message} Allowed by ${allowedBy}${reason ? ` (${reason})` : ""}.`,
  });
  return [...findings, ...allowed.map(asRow)];
}

function asText({ title, totals, details = [], verdict }: Report): string {
  const findings = rowsOf(verdict).map(({ severity, rule, address, message, commands = [] }) =>
    [
      `${severity} [${rule}] ${address}`.trim(),
      wrap("  ", message),
      ...commands.map((command) => `    ${command}`),
    ].join("\n"),
  );
  const ending = `${totals}\n${title}: ${verdictInWords(verdict)}.`;
  return [...details, ...findings, ...(verdict.safe ? [] : [wrap("", HOW_TO_ALLOW)]), ending].join("\n\n");
}

function asMarkdown({ title, totals, verdict }: Report): string {
  const rows = rowsOf(verdict);
  const lines = [`### Cluster ${title.toLowerCase()}: ${verdictInWords(verdict)}`, "", totals];
  if (rows.length > 0)
    lines.push("", "| Severity | Resource | Finding | Rule |", "| --- | --- | --- | --- |");
  let length = 0;
  for (const [index, { severity, rule, address, message, commands = [] }] of rows.entries()) {
    const cells = [
      severity === "error" ? "**error**" : severity,
      codeCell(address),
      [textCell(message), ...commands.map(codeCell)].join("<br>"),
      codeCell(rule),
    ];
    const row = `| ${cells.join(" | ")} |`;
    length += row.length;
    if (length > MAX_TABLE_LENGTH) {
      lines.push(
        "",
        `${rows.length - index} more did not fit. Run the ${title.toLowerCase()} without --markdown.`,
      );
      break;
    }
    lines.push(row);
  }
  return [...lines, ...(verdict.safe ? [] : ["", HOW_TO_ALLOW])].join("\n");
}

/** An address may hold any character in a `for_each` key. */
function codeCell(address: string): string {
  if (address === "") return "";
  const longestRun = Math.max(0, ...(address.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${address.replaceAll("|", "\\|").replace(/[\r\n]+/g, " ")}${fence}`;
}

function textCell(text: string): string {
  return text
    .replace(/[\\|*<[`~&]|(?<!\w)_|__/g, (mark) => mark.replace(/./g, "\\$&"))
    .replace(/[\r\n]+/g, " ");
}
