import { run } from "../../src/cli/run.js";
import type { Finding } from "../../src/commands/review/finding.js";
import { fileOf } from "../state/files.js";

interface Reviewed {
  readonly exitCode: number;
  /** Each as `severity rule address`. */
  readonly found: string[];
  readonly findings: Finding[];
  /** All that the three formats print. */
  readonly printed: string;
}

/** Reviews a plan through the command line. */
export async function review(plan: object): Promise<Reviewed> {
  const path = fileOf(plan);
  const [json, ...others] = await Promise.all(
    [["--json"], ["--markdown"], []].map((flags) => run(["review", path, ...flags])),
  );
  const { findings } = JSON.parse(json!.stdout) as { findings: Finding[] };
  return {
    exitCode: json!.exitCode,
    found: findings.map(({ severity, rule, address }) => `${severity} ${rule} ${address}`.trim()),
    findings,
    printed: [json!, ...others].map(({ stdout, stderr }) => stdout + stderr).join("\n"),
  };
}
