import { truncateSync } from "node:fs";
import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { readPlan } from "../../src/commands/state/plan.js";
import { readState } from "../../src/commands/state/state.js";
import { fileOf, stateOf } from "./files.js";

const text = JSON.stringify(stateOf({ "aws_vpc.main": { tags: { Name: "café ☕" } } }), undefined, 2);
const windows = `${text.replaceAll("\n", "\r\n")}\r\n`;

test.each([
  ["UTF-8", Buffer.from(text)],
  ["UTF-8 with a BOM", Buffer.from(`\uFEFF${windows}`)],
  ["UTF-16 LE", Buffer.from(`\uFEFF${windows}`, "utf16le")],
  ["UTF-16 BE", Buffer.from(`\uFEFF${windows}`, "utf16le").swap16()],
  ["UTF-16 LE with no BOM", Buffer.from(windows, "utf16le")],
  ["UTF-16 BE with no BOM", Buffer.from(windows, "utf16le").swap16()],
])("reads %s", (_encoding, bytes) => {
  expect(readState(fileOf(bytes))).toMatchObject([
    { address: "aws_vpc.main", attributes: { tags: { Name: "café ☕" } } },
  ]);
});

test("gives each current instance, with its module, key, provider and sensitive names", () => {
  const resource = {
    module: 'module.a["x"]',
    mode: "data",
    type: "aws_ssm_parameter",
    name: "ami",
    provider: 'module.a.provider["registry.terraform.io/hashicorp/aws"].east',
    instances: [
      { index_key: 0, attributes: {}, sensitive_attributes: [[{ type: "get_attr", value: "value" }]] },
      { index_key: 0, deposed: "00000001", attributes: {} },
    ],
  };
  expect(readState(fileOf({ version: 4, resources: [resource] }))).toMatchObject([
    {
      address: 'module.a["x"].data.aws_ssm_parameter.ami[0]',
      provider: "registry.terraform.io/hashicorp/aws",
      sensitive: ["value"],
    },
  ]);
  expect(readState(fileOf({ format_version: "1.0" }))).toEqual([]);
});

test.each([
  ["is empty", " \n"],
  ["is not JSON", 'resource "aws_vpc" "main" {}'],
  ["is not a JSON object", "[]"],
  ["is not valid JSON, at line 2", '{"a": 1,\n}'],
  ["binary format", "PK\u0003\u0004"],
  ["terraform_wrapper: false", "[command]/home/runner/terraform-bin show -json\n{}"],
  [
    "::debug:: lines",
    `${text}\n::debug::Terraform exited with code 0.\n::debug::stdout: ${JSON.stringify(text)}`,
  ],
  ["Terragrunt's log lines", `10:01:02.345 STDOUT terraform: ${text}`],
  ["unset TF_LOG", `2026-01-01T10:00:00.000Z [INFO]  Terraform version: 1.15.5\n${text}`],
  [
    "errors or warnings",
    "\u001b[31m│\u001b[0m \u001b[1m\u001b[31mError: \u001b[0mFailed to load plugin schemas",
  ],
  ["output for people", "Terraform will perform the following actions:\n\n  # a.b will be created"],
  ["add --silent", `\n> infra@1.0.0 state\n> terraform state pull\n\n${text}`],
  ["other output before its JSON, which starts at line 2", `Acquiring state lock.\n${text}`],
  ["other output after its JSON", `${text}\nReleasing state lock.`],
  ["a second document", `${text}\n${text}`],
  ["wraps long lines", text.replace("café", "ca\r\nfé")],
  ["HTML or XML", "<?xml version='1.0'?><Error><Code>AccessDenied</Code></Error>"],
  ["base64", Buffer.from(JSON.stringify(JSON.parse(text))).toString("base64")],
  ["ConvertTo-Json", { version: 4, resources: [{ type: "a", name: "b", instances: ["@{attributes=}"] }] }],
  ["ConvertTo-Json", { format_version: "1.0", values: { root_module: { resources: "System.Object[]" } } }],
  ["nested over 256 levels", `{"version": 4, "resources": ${"[".repeat(20_000)}${"]".repeat(20_000)}}`],
  ["-json flag", '{"@level":"info"}\n{"@level":"info"}'],
  ["version 3", '{"version": 3, "modules": []}'],
  ["backend's settings", '{"version": 3, "backend": {}}'],
  ["encrypted", '{"encrypted_data": "x"}'],
  ["is not a Terraform state", '{"resource": {}}'],
  ["is not a state in a format", '{"format_version": "1.0", "valid": true}'],
  [
    "damaged at resources[0]",
    '{"version": 4, "resources": [{"type": "a", "name": "b", "instances": [null]}]}',
  ],
])("refuses a file with: %s", (cause, content) => {
  const path = fileOf(content);
  expect(() => readState(path)).toThrow(cause);
  expect(() => readState(path)).toThrow(path);
});

test("a state that is cut at any byte is said to be cut short", () => {
  const whole = JSON.stringify(stateOf({ "a.b": { c: [true, null, -1.5, 'q"\u0001'] } }));
  for (let length = 1; length < whole.length; length++) {
    expect(() => readState(fileOf(whole.slice(0, length)))).toThrow("is cut short");
  }
});

test("reads 256 levels, and brackets in a string are none", () => {
  const nested = (levels: number) =>
    fileOf(
      stateOf({
        "a.b": { text: '\\"['.repeat(300), deep: JSON.parse("[".repeat(levels) + "]".repeat(levels)) },
      }),
    );
  // The attributes are the sixth level.
  expect(readState(nested(250))).toHaveLength(1);
  expect(() => readState(nested(251))).toThrow("nested over 256");
});

test("an error does not quote the file, as the parser's own would", () => {
  expect(() => readState(fileOf('{"password": hunter2}'))).toThrow(/^(?!.*hunter2).*not valid JSON/s);
});

test("refuses a missing file, a folder and a file over 200 MB", () => {
  const huge = fileOf("{");
  truncateSync(huge, 200 * 1024 * 1024 + 1);
  expect(() => readState(huge)).toThrow("is over 200 MB");
  expect(() => readState(`${huge}.missing`)).toThrow("does not exist");
  expect(() => readState(tmpdir())).toThrow("is a folder");
});

test.each([
  ["is a state, not a plan", stateOf({})],
  ["is a state, not a plan", { format_version: "1.0", values: {} }],
  ["is encrypted by OpenTofu", { meta: {}, encrypted_data: "x", encryption_version: "v0" }],
  ["is a synthesized stack", { resource: {}, terraform: {} }],
  [
    "ConvertTo-Json cut it off",
    { format_version: "1.2", resource_changes: [{ change: { actions: ["update"], before: "@{a=1}" } }] },
  ],
  ["is not a Terraform plan", { format_version: "1.0" }],
  ["is not a plan of format 1", { format_version: "2.0", planned_values: {} }],
  ["damaged at resource_changes", { format_version: "1.2", resource_changes: {} }],
  [
    "cannot read, at resource_changes[0]",
    {
      format_version: "1.2",
      resource_changes: [{ address: "a.b", type: "a", change: { actions: ["purge"] } }],
    },
  ],
])("refuses as a plan what %s", (cause, content) => {
  expect(() => readPlan(fileOf(content))).toThrow(cause);
});
