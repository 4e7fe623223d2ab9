// Real Terraform on states that the Terraform modules wrote. They are not in the repository.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Migration } from "../../src/index.js";
import { KarpenterStack } from "../../stacks/karpenter.js";
import { type ResourceChange, type Sandbox, startSandbox } from "../sandbox/index.js";
import { newApp } from "../support/synth.js";
import { fargateAddons, karpenterV20, rke2 } from "./reference-programs.js";
import { jsonOf, migrate, stackOf } from "./support.js";

const FOLDER = join(__dirname, "../../../shared/reference");

const CASES = [
  {
    name: "karpenter-v21",
    build: () => new KarpenterStack(newApp(), "karpenter"),
    lostTags: ["GithubOrg", "GithubRepo"],
  },
  { name: "karpenter-v20", build: () => stackOf(karpenterV20), lostTags: [] },
  { name: "fargate-addons", build: () => stackOf(fargateAddons), lostTags: [] },
  { name: "rke2", build: () => stackOf(rke2), lostTags: [] },
];

describe.skipIf(!existsSync(FOLDER))("the reference states", () => {
  let sandbox: Sandbox;
  beforeAll(async () => {
    sandbox = await startSandbox();
  });
  afterAll(() => sandbox.stop());

  test.concurrent.each(CASES)("$name moves with nothing replaced", async ({ name, build, lostTags }) => {
    const text = readFileSync(join(FOLDER, `${name}.tfstate`), "utf8")
      .replaceAll("https://127.0.0.1:6443", sandbox.clusterEndpoint)
      .replaceAll("http://127.0.0.1:5555", sandbox.url);
    const state = JSON.parse(text);
    const { exitCode, report, file } = await migrate(state, jsonOf(build()));
    expect(exitCode).toBe(lostTags.length > 0 ? 1 : 0);

    const stack = build();
    new Migration(stack, "migration", { file });
    // An import needs the live release.
    const { import: _, ...json } = jsonOf(stack);
    const plan = await sandbox.workspace(json, { state }).plan({ args: ["-refresh=false"] });
    const planned = (action: string): ResourceChange[] =>
      plan.resource_changes.filter(
        ({ mode, type, change }) =>
          mode === "managed" && type !== "terraform_data" && change.actions.includes(action),
      );

    expect(planned("delete").map(({ address, change }) => change.before.key ?? address)).toEqual(lostTags);
    const imported = report.paired.filter((pair) => pair.imported).map(({ to }) => to);
    const created = report.created.filter((address) => !address.startsWith("terraform_data."));
    expect(
      planned("create")
        .map(({ address }) => address)
        .sort(),
    ).toEqual([...created, ...imported].sort());
    expect(planned("forget")).toHaveLength(report.forgotten.length + imported.length);
  });
});
