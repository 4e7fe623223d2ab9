import { expect, test } from "vitest";
import { run } from "../../src/cli/run.js";
import { fileOf } from "../state/files.js";
import { change, planOf, review } from "./plans.js";

const KEY = 'module.apps["a#b"].aws_kms_key.main[0]';
const plan = planOf(
  change("helm_release.keda", { chart: "a" }, null),
  change("helm_release.keda_two", { chart: "b" }, null),
  { ...change("aws_kms_key.main", {}, null), address: KEY },
);
const RELEASES = ["helm_release.keda", "helm_release.keda_two"];

test.each([
  ["helm_release.keda", ["helm_release.keda"]],
  ["release-lost", RELEASES],
  ["release-lost:helm_release.keda", ["helm_release.keda"]],
  ["*keda*", RELEASES],
  ["key-lost:*", [KEY]],
  ["module.apps", [KEY]],
  ['module.apps["a#b"].aws_kms_key.main', [KEY]],
  ["module.apps[a#b].*.main[0]", [KEY]],
  ["key-lost:helm_release.keda", []],
  ["module.app", []],
  ["relase-lost", []],
])("--allow %s", async (allowance, addresses) => {
  const { exitCode, json, found } = await review(plan, "--allow", allowance);
  expect(json.allowed.map(({ address }: any) => address)).toEqual(addresses);
  expect(found.includes("warning allowance-unused")).toBe(addresses.length === 0);
  expect(exitCode).toBe(1);
});

const FILE = `# For this change only\n\nrelease-lost: helm_release.keda*   # KEDA moves to <Argo | CD>\n${KEY}\n`;

test.each([
  ["as typed", Buffer.from(FILE)],
  ["from Windows", Buffer.from(`\uFEFF${FILE.replaceAll("\n", "\r\n")}`, "utf16le")],
])("a file of allowances %s passes the plan, and its reasons are shown", async (_form, bytes) => {
  const { exitCode, json, printed } = await review(plan, "--allow-file", fileOf(bytes));
  expect(exitCode).toBe(0);
  expect(json).toMatchObject({ safe: true, findings: [], summary: { destroy: 3 } });
  expect(json.allowed[0]).toMatchObject({ rule: "release-lost", reason: "KEDA moves to <Argo | CD>" });
  expect(printed).toContain("passed (0 errors, 0 warnings, 3 allowed)");
  expect(printed).toContain("KEDA moves to \\<Argo \\| CD>");
});

test("a line that is no allowance is named and not quoted", async () => {
  const { exitCode, stderr } = await run([
    "review",
    fileOf(plan),
    "--allow-file",
    fileOf("# ok\npassword = hunter2"),
  ]);
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/^Line 2 of (?!.*hunter2).* is not an allowance/);
});

test("an incomplete plan cannot be allowed", async () => {
  expect((await review({ ...plan, errored: true }, "--allow", "*", "--allow", "plan-errored")).exitCode).toBe(
    1,
  );
});
