// Real Terraform on states that the Terraform modules wrote, with their configurations. They are not in the repository.
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Sandbox, startSandbox } from "../sandbox/index.js";
import { converted } from "./support.js";

const FOLDER = join(__dirname, "../../../shared/reference");

describe.skipIf(!existsSync(FOLDER))("the reference configurations", () => {
  let sandbox: Sandbox;
  beforeAll(async () => {
    sandbox = await startSandbox();
  });
  afterAll(() => sandbox.stop());

  test.each(["fargate-addons", "rke2"])("%s plans with nothing destroyed or replaced", async (name) => {
    const state = readFileSync(join(FOLDER, `${name}.tfstate`), "utf8")
      .replaceAll("https://127.0.0.1:6443", sandbox.clusterEndpoint)
      .replaceAll("http://127.0.0.1:5555", sandbox.url);
    const files = { "main.tf": readFileSync(join(FOLDER, `${name}.tf`)), "../old.tfstate": state };
    const { exitCode, report, json, out } = await converted(files, "--state", "@/old.tfstate");
    expect([exitCode, report.stayed]).toEqual([0, []]);

    // An import needs the live release.
    const terraform = sandbox.workspace({ ...json, import: undefined }, { state });
    cpSync(join(out, "hcl"), terraform.directory, { recursive: true });
    const { resource_changes: changes } = await terraform.plan({ args: ["-refresh=false"] });
    expect(
      changes.filter(({ change }) => change.actions.includes("delete")).map(({ address }) => address),
    ).toEqual([]);
    expect(changes.filter((each) => each.previous_address).length).toBeGreaterThan(60);
  });
});
