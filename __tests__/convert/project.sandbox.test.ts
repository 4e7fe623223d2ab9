// Real Terraform judges the evaluator and the HCL that stays, and the real compiler judges the code.
import { spawnSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workspace } from "../sandbox/index.js";
import * as parts from "./configurations.js";
import { converted, eks } from "./support.js";

const CONTEXT = `
variable "unknown" { type = list(string) }
variable "typed" {
  type    = object({ size = number, on = optional(bool, true), names = set(string), note = optional(string) })
  default = { size = "3", names = ["b", "a", "b"] }
}
locals {
  map  = { b = 2, a = 1, "c.d" = 3 }
  list = [{ id = "x", n = [1, 2] }, { id = "y", n = [3] }]
}
`;
const FILES = {
  "text.tpl": "%{ for n in names ~}\n- ${upper(n)}\n%{ endfor ~}\nend $${kept}",
  "data.yaml": "a: [1, two]\nb: { c: true }\n",
};

/** These are worked out at once. */
const KNOWN = String.raw`
"a\tb\"\\ \u00e9 $${"${x}"} %%{y} # not a comment"
"  ${"${1}"} # ${"${true}"} // /* x */ "
"%{ if 1 < 2 } yes %{~ else } no %{ endif }|${'${~ "x" ~}'}  |"
1 + 2 * 3 - -4 % 3 / 2
!true || 1 >= 1 && local.map.a != local.map.b
false ? 1 : true ? 2 : 3
true ? 1 : false ? 2 : 3
(local.map)["c.d"] + local.list.0.n[1]
local.list[*].id
local.list.*.n[0]
[for k, v in local.map : "${"${k}=${v}"}" if v > 1]
{ for item in local.list : "all" => item.id... }
[for k, v in var.typed.names : [k, v]]
{ (local.list[0].id) = 1, y : 2 }
var.typed
merge([local.map, { a = null }, null]...)
flatten([[1, [2]], local.list[*].n])
[concat([1], [2]), slice([1, 2, 3], 1, 2), reverse([1, 2]), distinct([1, 1]), compact(["", "a"]), sort(["b", "a"])]
[keys(local.map), values(local.map), zipmap(["a"], [1]), lookup(local.map, "z", 9), element([1, 2], 3), one([1])]
[try(local.map.z, local.list[5], "fallback"), can(local.map.z), can(local.map.a), coalesce("", "b"), coalescelist([], [1])]
[format("%s-%d%%", "a", 1), format("%02d", 7), join("-", ["a", "b"]), split(",", "a,b"), substr("abcdef", -3, 2), replace("a.b", ".", "-")]
[lower("A"), upper("a"), trimspace(" a "), trimprefix("ab", "a"), trimsuffix("ab", "b"), chomp("a\n"), indent(2, "a\nb")]
[startswith("ab", "a"), strcontains("ab", "c"), contains([1], 1), index(["a", "b"], "b"), length("é"), length(local.map)]
[range(3), range(1, 7, 2), min(1, 2), max([1, 2]...), sum([1, 2]), floor(1.5), ceil(1.5), abs(-1), tonumber("1"), tobool("true"), tostring(1)]
[cidrsubnet("10.0.0.0/16", 4, 3), cidrsubnets("10.0.0.0/16", 4, 8, 4), cidrhost("10.0.1.0/24", 10), alltrue([true]), anytrue([])]
[jsonencode({ b = "<", a = [null] }), jsondecode("{\"a\":1}"), base64encode("é"), local.map == { a = 1, b = 2, "c.d" = 3 }]
[yamldecode(file("data.yaml")), split("\n", templatefile("${"${path.module}"}/text.tpl", { names = ["a", "b"] }))]
[setunion(["b"], ["a"]), setsubtract(["a", "b"], ["a"]), setproduct(["a"], [1, 2]), formatlist("%s/32", ["a", "b"]), chunklist([1, 2, 3], 2)]
`
  .trim()
  .split("\n")
  .concat(
    "<<-EOT\n    a\n      ${local.map.a}\n\n    \\n $${b}\n  EOT\n",
    "<<EOT\n  a\n%{ for n in [1, 2] ~}\n  ${n}\n%{ endfor ~}\nEOT\n",
  );

/** These stay expressions, with the loops' names put in. */
const LEFT = [
  '[for item in local.list : "${item.id}-${upper(var.unknown[0])}"]',
  "[for item in local.list : [for name in var.unknown : { (name) = item.n }]]",
  '[for name in ["${"$"}{x}\\""] : md5(name)]',
  "merge(local.map, { z = length(var.unknown) })",
  'try(var.unknown[9], "fallback")',
  '"%{ for name in var.unknown }${name},%{ endfor }"',
  "jsonencode({ a = var.unknown[*] })",
  '[for n in [1] : <<-EOT\n  %{ if var.unknown[0] == "a" }${n}%{ endif }\n  EOT\n]',
  "tolist(toset(var.unknown))[0]",
  "nonsensitive(sensitive(var.unknown[0]))",
  "tostring(12345678901234567890)",
];

test("each kind of expression keeps the value that Terraform gives it", async () => {
  const all = [...KNOWN, ...LEFT];
  const object = `{\n${all.map((expression, index) => `e${index} = ${expression}`).join("\n")}\n}`;
  const old = workspace({});
  for (const [name, text] of Object.entries({
    ...FILES,
    "main.tf": `${CONTEXT}output "values" {\nvalue = ${object}\n}\n`,
  }))
    writeFileSync(join(old.directory, name), text);
  const variables = { unknown: ["a", "b"] };
  const { values } = await old.apply({ variables });

  const main = CONTEXT + eks(`addons = { own = { configuration_values = jsonencode(${object}) } }`);
  const { json, code, out, all: resourcesOf } = await converted({ "main.tf": main, ...FILES });
  expect(code.slice(code.indexOf("e0:"), code.indexOf(`e${KNOWN.length}:`))).not.toContain("hcl.");
  const locals = Object.fromEntries(
    Object.entries(json.locals ?? {}).filter(([name]) => name.includes("own")),
  );
  const fresh = workspace({
    locals,
    output: { values: { value: resourcesOf("aws_eks_addon")[0].configuration_values } },
  });
  cpSync(join(out, "hcl"), fresh.directory, {
    recursive: true,
    filter: (path) => !path.endsWith("override.tf"),
  });
  expect(JSON.parse((await fresh.apply({ variables })).values)).toEqual(values);
});

test("a project of every kind of module type-checks, validates, and holds a variable to its value", async () => {
  const helm2 = `
terraform {
  required_providers {
    kubectl = { source = "alekc/kubectl" }
  }
}
provider "helm" {
  kubernetes {
    host = module.eks.cluster_endpoint
    exec {
      api_version = "client.authentication.k8s.io/v1beta1"
      command     = "aws"
    }
  }
}
resource "helm_release" "own" {
  name  = "own"
  chart = "own"
  set {
    name  = "cluster"
    value = module.eks.cluster_name
  }
  dynamic "set" {
    for_each = local.tags
    content {
      name  = set.key
      value = set.value
    }
  }
}`;
  const { ENTANGLED, VPC, GROUPS, KARPENTER, BLUEPRINTS, ROLES, RKE2, NODE_CLASS, METRICS_VALUES } = parts;
  const main = [ENTANGLED, VPC, GROUPS, KARPENTER, BLUEPRINTS, ROLES, RKE2, helm2].join("\n");
  const { report, out, json } = await converted({ "main.tf": main, ...NODE_CLASS, ...METRICS_VALUES });
  expect(report.stayed).toEqual([]);

  const root = join(__dirname, "../..");
  const paths = { "cdktf-aws-clusters": [join(root, "src/index.ts")] };
  writeFileSync(
    join(out, "check.json"),
    JSON.stringify({
      extends: "./tsconfig.json",
      files: ["main.ts"],
      compilerOptions: { paths, lib: ["ES2023"], useDefineForClassFields: false },
    }),
  );
  expect(
    spawnSync(
      process.execPath,
      [join(root, "node_modules/typescript/bin/tsc"), "-p", join(out, "check.json")],
      { encoding: "utf8" },
    ).stdout,
  ).toBe("");

  const terraform = workspace(json);
  cpSync(join(out, "hcl"), terraform.directory, { recursive: true });
  await terraform.validate();
  const graph = (await terraform.run(["graph", "-type=plan"])).stdout;
  expect(graph).toMatch(/local\.eks_cluster_endpoint \(expand\)" -> "[^"]*aws_eks_access_policy_association/);
  const onlyVariables = workspace({});
  const variables = (await converted(ENTANGLED)).hcl.match(/^variable [^]*?^\}/gm) ?? [];
  writeFileSync(join(onlyVariables.directory, "main.tf"), variables.join("\n"));
  await onlyVariables.plan();
  const others = { nodes: { web: { size: 5 } }, owners: { team: "b", floor: 3 } };
  expect(
    (await onlyVariables.planError({ variables: others })).match(/(?<=The value of )\w+(?= is written)/g),
  ).toEqual(["nodes", "owners"]);
});
