// `npm test [-- VITEST ARGUMENTS]`: gets the sandbox's tools if it can, runs the tests and counts them.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { installTools } from "../src/sandbox/tools.js";
import { PROJECT_ROOT } from "./root.js";

interface Report {
  readonly numPassedTests: number;
  readonly numFailedTests: number;
  readonly testResults: { status: string; assertionResults: { status: string }[] }[];
}

/** Why the tools are not there, if they are not. */
function tryToInstallTools(): string | undefined {
  try {
    installTools();
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

function runVitest(args: string[]): { succeeded: boolean; report?: Report } {
  const folder = mkdtempSync(join(tmpdir(), "test-report-"));
  const file = join(folder, "report.json");
  const vitest = [join(PROJECT_ROOT, "node_modules/vitest/vitest.mjs"), "run", ...args];
  const reporters = ["--reporter=default", "--reporter=json", `--outputFile.json=${file}`];
  const { status } = spawnSync(process.execPath, [...vitest, ...reporters], {
    cwd: PROJECT_ROOT,
    stdio: "inherit",
  });
  const report = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
  rmSync(folder, { recursive: true });
  return { succeeded: status === 0, report };
}

function sandboxTestFiles(): string[] {
  const files = readdirSync(join(PROJECT_ROOT, "__tests__"), { recursive: true, encoding: "utf8" });
  return files.filter((file) => file.endsWith(".sandbox.test.ts")).map((file) => join("__tests__", file));
}

const whyNoTools = tryToInstallTools();
const given = process.argv.slice(2);
const projects = ["unit", "package", ...(whyNoTools ? [] : ["sandbox"])].map((name) => `--project=${name}`);
const { succeeded, report } = runVitest(
  given.some((argument) => argument.startsWith("--project")) ? given : [...projects, ...given],
);

if (whyNoTools) {
  console.log(
    `\nLeft out, because they need Terraform and the sandbox:\n  ${sandboxTestFiles().sort().join("\n  ")}`,
  );
  console.log(`\n${whyNoTools}\n`);
} else if (spawnSync("cloud-init", ["--version"]).status !== 0) {
  console.log("\nLeft out: the schema check of RKE2's user data, which needs cloud-init. .ci/run gets it.\n");
}

// A file that did not load, or whose set-up failed, has no failed test of its own.
const brokenFiles = (report?.testResults ?? []).filter(
  ({ status, assertionResults }) =>
    status === "failed" && !assertionResults.some((test) => test.status === "failed"),
);
const failedInVitest = Math.max((report?.numFailedTests ?? 0) + brokenFiles.length, succeeded ? 0 : 1);
const failed = failedInVitest + (whyNoTools && process.env.CI === "true" ? 1 : 0);
if (failed > failedInVitest) console.log("In CI, missing tools are a failure.");
console.log(`${report?.numPassedTests ?? 0} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
