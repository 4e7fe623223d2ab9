import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { mirrorPinnedProviders } from "../../src/sandbox/pinned-providers.js";
import { installTools, terraformCliConfig, tool } from "../../src/sandbox/tools.js";
import { runProgram } from "./run.js";

it("lets Terraform install the version that a project's bindings pin, and says once what stands in", async () => {
  installTools(["terraform"]);
  const project = mkdtempSync(join(tmpdir(), "pinned-"));
  const [mirror, bindings] = [join(project, "mirror"), join(project, "node_modules/@cdktf/provider-random")];
  for (const folder of [mirror, bindings]) mkdirSync(folder, { recursive: true });
  const provider = { version: "3.99.0" };
  writeFileSync(join(bindings, "package.json"), JSON.stringify({ cdktf: { provider } }));
  writeFileSync(join(project, "cli.tfrc"), terraformCliConfig(false, mirror));
  const terraform = { required_providers: { random: provider } };
  writeFileSync(join(project, "main.tf.json"), JSON.stringify({ terraform }));
  const env = { TF_CLI_CONFIG_FILE: "cli.tfrc", CHECKPOINT_DISABLE: "1" };
  const init = () => runProgram(tool("terraform"), ["init"], { cwd: project, env, allowFailure: true });
  expect((await init()).code).toBe(1);

  const said = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => said.mockRestore());
  mirrorPinnedProviders(project, mirror);
  mirrorPinnedProviders(project, mirror);
  expect(said.mock.calls).toEqual([[expect.stringMatching(/random 3\.99\.0\. The sandbox runs 3\.7\.2/)]]);
  expect((await init()).code).toBe(0);
});
