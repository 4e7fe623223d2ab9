import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseAttributes } from "../../src/evaluation/syntax.js";
import { constantOf, descend, Evaluator } from "../../src/evaluation/evaluator.js";
import { Unknown } from "../../src/evaluation/values.js";
import { literal } from "../../src/terraform/expressions/literal.js";
import { evaluate, workspace } from "../sandbox/index.js";

const locals = { name: "prod", zones: ["a", "b"], tags: { "a/b": "c" } };
const value = (json: unknown): unknown =>
  new Evaluator().value(json, (path) => descend({ local: locals }, path));

const KNOWN = [
  "${local.name}-${local.zones[1]}",
  '${local.tags["a/b"]}',
  ...["${a}", "%{b}", "$${c} 5% $", 'quote " \\ \r'].map(literal),
  '${"in \\"quotes\\" \\u0024{x} ${local.name}\\n"}',
  '${length(local.zones) > 1 && !(local.name == "dev") ? element(local.zones, 3) : null}',
  "${1 + 2 * 3 - 4 <= 3 || false}",
  '${distinct(flatten([["a"], concat(local.zones, compact(["", "c"]))]))}',
  '${merge(local.tags, {("k") = coalesce("", "v"), n = tostring(3)})}',
  '${lookup(local.tags, "none", join("+", slice(split(".", "a.b.c"), 1, 3)))}',
  '${base64decode(base64encode(lower(replace(trimprefix("x-A-B", "x-"), "-", "$&"))))}',
  '${[cidrsubnet("10.0.0.0/16", 4, 2), cidrhost("172.20.0.0/16", 10), cidrsubnet("2600:1f18:0:100::/56", 8, 65)]}',
  '${[contains(local.zones, "a"), endswith(local.name, "od"), try(jsondecode("{\\"a\\":1}").a, 2)]}',
];

test("the evaluator agrees with Terraform", async () => {
  const outputs = await evaluate({ locals, output: { all: { value: KNOWN } } });
  expect(value(KNOWN)).toEqual(outputs.all);
});

test.each([
  "${uuid()}",
  "${local.none}",
  "${[for z in local.zones : z]}",
  "${local.zones[*]}",
  "%{ if true }a%{ endif }",
  "${",
  "${constructor(1)}",
])("%s is unknown", (source) => expect(value(source)).toBeInstanceOf(Unknown));

test("a .tfvars file is read as Terraform reads it", async () => {
  const text = [
    "# a comment",
    'text = "a # b \\U0001F600 $${c}" /* more */',
    "list = [\n  1e3, // first\n  -2,\n]",
    'map = {\n  a = true\n  "b/c" : null, d = { e = [] }\n}',
    "plain = <<EOT\n  a\nEOTX\nEOT",
    "indented = <<-EOT\n    a\n\n      b\n    EOT\n",
  ].join("\n");
  const ours = Object.fromEntries(parseAttributes(text).map(([name, syntax]) => [name, constantOf(syntax)]));
  const names = Object.keys(ours);
  const terraform = workspace({
    variable: Object.fromEntries(names.map((name) => [name, {}])),
    output: Object.fromEntries(names.map((name) => [name, { value: `\${var.${name}}` }])),
  });
  writeFileSync(join(terraform.directory, "a.auto.tfvars"), text);
  expect(names).toHaveLength(5);
  expect(ours).toEqual(await terraform.apply());
});
