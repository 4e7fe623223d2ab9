import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { TerraformVariable } from "cdktf";
import { afterEach, describe, expect, test, vi } from "vitest";
import { isError } from "../../src/commands/migrate/findings.js";
import { addCluster, oldCluster, stateOf, under } from "./old-states.js";
import { jsonOf, migrate, project } from "./support.js";

const arn = "arn:aws:kms:eu-west-1:123456789012:key/1";
const old = oldCluster("prod");
const STATE = stateOf(
  under("module.eks", {
    ...old,
    "aws_eks_cluster.this[0]": {
      ...old["aws_eks_cluster.this[0]"],
      encryption_config: [{ provider: [{ key_arn: arn }], resources: ["secrets"] }],
    },
    "aws_cloudwatch_log_group.this[0]": { name: "/aws/eks/prod/cluster" },
    "module.kms.aws_kms_key.this[0]": { arn, id: "1", key_id: "1", key_usage: "ENCRYPT_DECRYPT" },
    'module.kms.aws_kms_alias.this["cluster"]': { name: "alias/eks/prod", target_key_id: "1" },
  }),
);
const STACK = jsonOf((stack) => {
  const name = new TerraformVariable(stack, "name", { type: "string" }).stringValue;
  addCluster(stack, "eks", name, ["subnet-intra0", "subnet-intra1"], {
    eks: { kmsKey: {}, cloudwatchLogGroup: {} },
  });
});

function fileOf(name: string, content: string): string {
  const path = join(project({}, {}).folder, name);
  writeFileSync(path, content);
  return path;
}

afterEach(() => vi.unstubAllEnvs());

describe("a cluster's name from a variable with no default", () => {
  test("pairs everything, and says what was not checked", async () => {
    const { report } = await migrate(STATE, STACK);
    expect(report.findings.filter(isError)).toEqual([]);
    expect(report.paired.map(({ to }) => to)).toContain("aws_kms_alias.eks");
    expect(report.findings).toContainEqual(
      expect.objectContaining({ address: "var.name", message: expect.stringContaining("--var-file") }),
    );
  });

  test.each<[string, (name: string) => string[]]>([
    [
      "a .tfvars file",
      (name) => ["--var-file", fileOf("a.tfvars", `\uFEFF# ours\r\nname = "${name}" // 1\r\nother = [1]`)],
    ],
    ["a .tfvars.json file", (name) => ["--var-file", fileOf("a.tfvars.json", JSON.stringify({ name }))]],
    [
      "--var, over a file",
      (name) => ["--var", `name=${name}`, "--var-file", fileOf("a.tfvars", 'name = "x"')],
    ],
    ["the environment", (name) => (vi.stubEnv("TF_VAR_name", name), [])],
  ])("is checked with its value from %s", async (_, options) => {
    const same = await migrate(STATE, STACK, ...options("prod"));
    expect(same.report.findings.filter(({ kind }) => kind !== "notice")).toEqual([]);
    const other = await migrate(STATE, STACK, ...options("test"));
    expect(other.report.findings).toContainEqual(
      expect.objectContaining({ kind: "replace", address: "module.eks.aws_eks_cluster.this[0]" }),
    );
  });
});

test("a resource whose whole name is unknown makes an old one ambiguous, and not destroyed", async () => {
  const stack = { resource: { aws_sns_topic: { a: { name: "${var.topic}" } } }, variable: { topic: {} } };
  const { report } = await migrate(stateOf({ "aws_sns_topic.old": { name: "alerts" } }), stack);
  expect(report.findings.map(({ kind, address }) => `${kind} ${address}`)).toEqual([
    "ambiguous aws_sns_topic.old",
    "unchecked var.topic",
  ]);
});

test.each<[() => string[], string]>([
  [() => ["--var-file", "none.tfvars"], "none.tfvars does not exist"],
  [() => ["--var-file", fileOf("a.tfvars", 'a = 1\nname: "hunter2"')], "at line 2"],
  [() => ["--var-file", fileOf("a.tfvars", "name = hunter2")], "gives name an expression"],
  [() => ["--var-file", fileOf("a.tfvars", `name = ${"[".repeat(50_000)}`)], "at line 1"],
  [() => ["--var", "nmae=hunter2"], "Did you mean name?"],
  [() => ["--var", "hunter2"], "NAME=VALUE"],
])("bad variables are refused, and no value is printed (%#)", async (options, message) => {
  const refusal = await migrate(STATE, STACK, ...options()).catch(String);
  expect(refusal).toContain(message);
  expect(refusal).not.toContain("hunter2");
});
