import { expect, test } from "vitest";
import { PROJECT_ROOT } from "../../tools/root.js";
import { tool } from "../sandbox/index.js";
import { runProgram } from "../sandbox/run.js";

test.each([
  ["actionlint", ["-no-color", "-shellcheck", tool("shellcheck"), ".github/workflows/ci.yml"]],
  ["shellcheck", [".ci/run"]],
] as const)("this repository's CI passes %s", async (linter, args) => {
  const result = await runProgram(tool(linter), [...args], { cwd: PROJECT_ROOT, allowFailure: true });
  expect(result).toEqual({ code: 0, stdout: "", stderr: "" });
});
