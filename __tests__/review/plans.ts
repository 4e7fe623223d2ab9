import { run } from "../../src/cli/run.js";
import type { Finding } from "../../src/commands/findings/finding.js";
import { fileOf } from "../state/files.js";

interface Reviewed {
  readonly exitCode: number;
  /** Each as `severity rule address`. */
  readonly found: string[];
  readonly findings: Finding[];
  readonly json: any;
  /** All that the three formats print. */
  readonly printed: string;
}

/** Reviews a plan through the command line. */
export async function review(plan: object, ...args: string[]): Promise<Reviewed> {
  const path = fileOf(plan);
  const [json, ...others] = await Promise.all(
    [["--json"], ["--markdown"], []].map((flags) => run(["review", path, ...args, ...flags])),
  );
  const { findings } = JSON.parse(json!.stdout) as { findings: Finding[] };
  return {
    exitCode: json!.exitCode,
    found: findings.map(({ severity, rule, address }) => `${severity} ${rule} ${address}`.trim()),
    findings,
    json: JSON.parse(json!.stdout),
    printed: [json!, ...others].map(({ stdout, stderr }) => stdout + stderr).join("\n"),
  };
}

/** An entry of `resource_changes`, whose action follows from its two sides. */
export function change(address: string, before: object | null, after: object | null, more: object = {}) {
  const same = JSON.stringify(before) === JSON.stringify(after);
  const action = !before ? "create" : !after ? "delete" : same ? "no-op" : "update";
  const [type, name] = address.split(".");
  return { address, mode: "managed", type, name, change: { actions: [action], before, after, ...more } };
}

/** A data source that the plan has read. */
export function lookup(address: string, values: object) {
  const [type, name] = address.split(".");
  return { mode: "data", type, name, values };
}

export function planOf(...entries: object[]) {
  return {
    format_version: "1.2",
    planned_values: {},
    resource_changes: entries.filter((entry) => "change" in entry),
    prior_state: { values: { root_module: { resources: entries.filter((entry) => "values" in entry) } } },
  };
}

/** The rules of the errors. */
export async function errorsOf(entries: object[]): Promise<string[]> {
  const { findings } = await review(planOf(...entries));
  return findings.filter(({ severity }) => severity === "error").map(({ rule }) => rule);
}
