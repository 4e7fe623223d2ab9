import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { runProgram } from "./run.js";
import { PROJECT_ROOT } from "./tools.js";

const project = mkdtempSync(join(tmpdir(), "project-"));

/** `npm run sandbox -- ...`, from the project's folder. */
function sandbox(...args: string[]) {
  const env = { ...process.env, INIT_CWD: project, SANDBOX_NAME: basename(project) };
  const command = ["--import", "tsx", "src/cli/main.ts", "sandbox", ...args];
  return runProgram(process.execPath, command, { cwd: PROJECT_ROOT, env, allowFailure: true });
}
afterAll(() => sandbox("stop"));

it("keeps a deployment between commands, apart from the project's own state, until it is stopped", async () => {
  writeFileSync(join(project, "main.tf"), 'resource "terraform_data" "a" {}');
  writeFileSync(join(project, "terraform.tfstate"), "the real state");

  expect(await sandbox("terraform", "apply", "-auto-approve")).toMatchObject({ code: 0 });
  expect(await sandbox("terraform", "state", "list")).toEqual({
    code: 0,
    stdout: "terraform_data.a\n",
    stderr: "",
  });
  expect(readFileSync(join(project, "terraform.tfstate"), "utf8")).toBe("the real state");
  expect((await sandbox("kubectl", "get", "namespace", "missing")).stderr).toContain("NotFound");
  expect(await sandbox("bash", "-c", "exit 7")).toMatchObject({ code: 7 });
  expect(await sandbox("no-such-program")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Could not run"),
  });

  mkdirSync(join(project, "mine"));
  writeFileSync(
    join(project, "mine/Chart.yaml"),
    "{apiVersion: v2, name: web, version: 1.0.0, description: real}",
  );
  expect(await sandbox("chart", "nowhere")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Chart.yaml"),
  });
  await sandbox("chart", "mine");
  const shown = await sandbox("helm", "show", "chart", "oci://public.ecr.aws/any/web", "--version=2.0.0");
  expect(shown.stdout).toContain("description: real");

  await sandbox("stop");
  expect(await sandbox("rotate")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("No sandbox is running"),
  });
});
