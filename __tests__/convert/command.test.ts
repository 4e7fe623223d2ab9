import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { run } from "../../src/cli/run.js";
import { constantOf } from "../../src/evaluation/evaluator.js";
import { parseTemplate } from "../../src/evaluation/syntax.js";
import { hostileText } from "../support/hostile-text.js";
import { ENTANGLED, VPC } from "./configurations.js";
import { converted, eks, folderWith, runConvert } from "./support.js";

describe("the code", () => {
  test("has constants for locals, and the comments", async () => {
    const { code } = await converted(ENTANGLED);
    expect(code).toContain('// Finance asks for these.\nconst tags = { team: "platform" };');
    expect(code).toContain('const groups: EksClusterProps["eksManagedNodeGroups"] = {');
    expect(code).toContain('tags: { ...tags, tier: "1" }, // for the bill');
    expect(code).toContain(
      "// The office reaches it from outside.\n      endpointPublicAccess: publicValue,",
    );
  });

  test("and the HCL refer to each other, and keep their addresses apart", async () => {
    const { json, hcl, all } = await converted(ENTANGLED);
    expect(all("aws_eks_cluster")[0].encryption_config.provider.key_arn).toBe("${aws_kms_key.eks.arn}");
    expect(hcl).toContain("Federated = local.eks_oidc_provider_arn");
    expect(hcl).toContain("depends_on = [local.eks_resources]");
    expect(hcl).not.toMatch(/module\.eks|groups =/);
    expect(json.locals.tags).toEqual({ team: "platform" });
    const own = await converted(`resource "aws_kms_key" "eks" {}\n${eks()}`);
    expect(Object.keys(own.json.resource.aws_kms_key)).toEqual(["eks-module"]);
  });

  test("keeps text as text, in values, keys and comments", async () => {
    const texts = fc.sample(hostileText, { numRuns: 150, seed: 19 }).map((text) => `<${text}>`);
    const asHcl = (text: string): string =>
      [...text].map((sign) => `\\U${sign.codePointAt(0)?.toString(16).padStart(8, "0")}`).join("");
    const entries = texts.map(
      (text, index) =>
        `# */ ${text.replace(/[\n\r]/g, "")}\u2028throw 1\n"${index}${asHcl(text)}" = "${asHcl(text)}"`,
    );
    const { all } = await converted(
      eks(`addons = { own = { configuration_values = jsonencode({\n${entries.join("\n")}\n}) } }`),
    );
    const values = constantOf(parseTemplate(all("aws_eks_addon")[0].configuration_values)!);
    expect(JSON.parse(values as string)).toEqual(
      Object.fromEntries(texts.map((text, index) => [index + text, text])),
    );
  });
});

test("a comment before a closing bracket comes along, once", async () => {
  const { code } = await converted(
    eks(`enabled_log_types = [
        "api", # cheap
        # "audit",
      ]
      tags = {
        Team = "shop"
        /* Owner = "nobody" */
      }
      # about the next one
      endpoint_public_access = true
      # ip_family = "ipv6"`),
  );
  expect(code.replace(/\n +/g, "\n")).toContain(
    [
      '"api", // cheap\n// "audit",\n],',
      'tags: {\nTeam: "shop",\n// Owner = "nobody"\n},',
      '// about the next one\nendpointPublicAccess: true,\n// ip_family = "ipv6"\n',
    ].join("\n"),
  );
});

describe("variables", () => {
  const main = `variable "name" {}\nvariable "groups" {}\n${eks("iam_role_name = var.name\neks_managed_node_groups = var.groups")}`;

  test("that decide which resources exist need a value, and nothing is written without one", async () => {
    const { exitCode, stderr, out } = await runConvert(main);
    expect(exitCode).toBe(2);
    expect(stderr).toMatch(
      /main\.tf:3: in module\.eks, eks_managed_node_groups has to be known .* var\.groups: give a default, or --var-file/,
    );
    expect(existsSync(out)).toBe(false);
  });

  test("are not taken from a file that is for another configuration", async () => {
    const { stderr } = await runConvert(
      { "main.tf": main, "../x.tfvars": "other = 1" },
      "--var-file",
      "@/x.tfvars",
    );
    expect(stderr).toContain("sets other, and the configuration has no such variable");
  });

  test("stay variables where they can, and are held to their value where they cannot", async () => {
    const files = {
      "main.tf": main,
      "terraform.tfvars": 'name = "weak"\ngroups = { weak = {} }',
      "b.auto.tfvars.json": '{ "name": "stronger" }',
      "../prod.tfvars": "groups = { web = {} }",
    };
    const { all, read, hcl } = await converted(files, "--var-file", "@/prod.tfvars");
    expect(all("aws_eks_node_group")).toMatchObject([{ node_group_name_prefix: "web-" }]);
    expect(all("aws_iam_role")[0].name_prefix).toBe("${var.name}-");
    expect(read("hcl/terraform.tfvars")).toBe('name = "stronger"\ngroups = { web = {} }\n');
    expect(hcl).toContain("jsonencode(var.groups) == jsonencode({ web = {");
  });
});

test("no secret is copied", async () => {
  const values = 'jsonencode({ a = var.marked, b = var.db_password, adminPassword = "hunter3" })';
  const { written, read, code, differences } = await converted({
    "main.tf": `provider "aws" {\n  region = "eu-west-1"\n  secret_key = var.marked\n}
variable "marked" { sensitive = true }\nvariable "db_password" {}\n${eks(`addons = { coredns = { configuration_values = ${values} } }`)}`,
    "terraform.tfvars": 'marked = "hunter1"\ndb_password = "hunter2"',
    "terraform.tfstate": "hunter4",
    ".env": "hunter5",
  });
  expect(written.map(read).join()).not.toContain("hunter");
  expect(code).toContain('hcl.value("var.marked")');
  expect(differences.match(/TF_VAR_\w+/g)).toHaveLength(3);
  expect(read("hcl/converted_override.tf")).toContain('provider "aws" {\n  secret_key = var.marked\n}');
});

test("a secret in a local or a file stays where it was", async () => {
  const group = 'pre_bootstrap_user_data = "login ${local.registry_token}\\n${file("start.sh")}"';
  const { code, hcl, read } = await converted({
    "main.tf": `locals { registry_token = "hunter1" }\n${eks(`eks_managed_node_groups = { web = { ${group} } }`, 20)}`,
    "start.sh": "hunter2",
  });
  expect(code).not.toContain("hunter");
  expect(hcl).toMatch(/file\("start\.sh"\)[^]*registry_token = "hunter1"/);
  expect(read("hcl/start.sh")).toBe("hunter2");
});

describe("what stays HCL", () => {
  test("keeps its backend, and the stack declares none", async () => {
    const { json, hcl } = await converted(`terraform {\n  backend "s3" { key = "prod" }\n}\n${eks()}`);
    expect(json.terraform.backend).toBeUndefined();
    expect(hcl).toContain('backend "s3" { key = "prod" }');
  });

  test("finds its files and modules from the stack's folder, where a removed file does not linger", async () => {
    const { stackFolder, hcl, root, out, written, synth } = await converted({
      "main.tf": `${eks("tags = { from = basename(path.cwd) }")}
module "inside" { source = "./modules/inside" }
module "outside" { source = "../outside" }
output "policy" { value = file("\${path.module}/policies/a.json") }
output "shared" { value = file("\${path.module}/../shared.txt") }`,
      "modules/inside/main.tf": 'module "deep" {\n  source = "../../../outside"\n}',
      "policies/a.json": "{}",
      "notes.txt": "",
      "../outside/main.tf": "",
      "../shared.txt": "",
    });
    const leadsTo = (from: string, text: string, pattern: RegExp): string =>
      resolve(stackFolder, from, pattern.exec(text)?.[1] ?? "");
    expect(leadsTo("", hcl, /"outside" \{ source = "(.*)"/)).toBe(join(root, "outside"));
    expect(leadsTo("", hcl, /module\}\/(.*shared\.txt)/)).toBe(join(root, "shared.txt"));
    expect(
      leadsTo(
        "modules/inside",
        readFileSync(join(stackFolder, "modules/inside/main.tf"), "utf8"),
        /source = "(.*)"/,
      ),
    ).toBe(join(root, "outside"));
    expect(written).not.toContain("hcl/notes.txt");
    expect(existsSync(join(stackFolder, "policies/a.json"))).toBe(true);
    rmSync(join(out, "hcl/policies"), { recursive: true });
    expect(Object.values<any>(synth().resource.aws_eks_cluster)[0].tags.from).toBe("old");
    expect(existsSync(join(stackFolder, "policies"))).toBe(false);
  });

  test("has no copy of a file that a link leads to outside the folder", async () => {
    const root = folderWith({
      "main.tf": `${eks()}output "x" { value = file("link.txt") }`,
      "../private.txt": "private",
    });
    symlinkSync(join(root, "private.txt"), join(root, "old/link.txt"));
    const { stdout } = await run([
      "convert",
      join(root, "old"),
      "--out",
      join(root, "new"),
      "--library",
      "1.0.0",
    ]);
    expect(stdout).toContain("link.txt: It is a link that leads out of the folder");
    expect(readdirSync(join(root, "new/hcl"))).not.toContain("link.txt");
  });
});

describe("with a state", () => {
  const resource = (module: string | undefined, type: string, attributes: object) => ({
    module,
    mode: "managed",
    type,
    name: "this",
    provider: 'provider["registry.terraform.io/hashicorp/aws"]',
    instances: [{ attributes }],
  });
  const main = `${eks('create_iam_role = false\niam_role_arn = "arn:aws:iam::111122223333:role/c"\nencryption_config = null')}${VPC}resource "aws_sqs_queue" "this" {}`;
  const cluster = resource("module.eks", "aws_eks_cluster", {
    name: "prod",
    version: "1.32",
    role_arn: "arn:aws:iam::111122223333:role/c",
  });
  const withState = (...resources: object[]) =>
    [
      { "main.tf": main, "../s.json": JSON.stringify({ version: 4, resources }) },
      "--state",
      "@/s.json",
    ] as const;

  test("the calls' resources move, and the others stay", async () => {
    const { json, report } = await converted(
      ...withState(cluster, resource(undefined, "aws_sqs_queue", { name: "q" })),
    );
    expect(json.moved).toEqual([{ from: "module.eks.aws_eks_cluster.this", to: "aws_eks_cluster.eks" }]);
    expect(report.migration?.findings.filter(({ kind }) => kind === "destroy")).toEqual([]);
  });

  test("a call that would lose a resource stays HCL, and a cluster that would is an error", async () => {
    const lost = (module: string) => resource(module, "aws_vpn_gateway", { id: "vgw-1" });
    const { whyStayed, exitCode, report } = await converted(
      ...withState(cluster, lost("module.network"), lost("module.eks")),
    );
    expect(whyStayed("module.network")).toMatch(/not be safe \(destroy\): module\.network\.aws_vpn_gateway/);
    expect(exitCode).toBe(1);
    expect(report.migration?.findings).toContainEqual(
      expect.objectContaining({ kind: "destroy", address: "module.eks.aws_vpn_gateway.this" }),
    );
  });

  test("of another configuration, it refuses", async () => {
    const { exitCode, stderr } = await runConvert(...withState(resource("module.other", "aws_vpc", {})));
    expect([exitCode, stderr]).toEqual([
      2,
      expect.stringContaining("has module.other, which the configuration does not declare"),
    ]);
  });
});

describe("input", () => {
  test("with a byte order mark, CRLF, CR or UTF-16 gives the same project", async () => {
    const windows = `\ufeff${ENTANGLED.replaceAll("\n", "\r\n")}`;
    const results = [];
    for (const text of [
      ENTANGLED,
      windows,
      Buffer.from(windows, "utf16le"),
      ENTANGLED.replaceAll("\n", "\r"),
    ]) {
      const { out } = await runConvert({ "main.tf": text });
      results.push(["stack.ts", "hcl/main.tf"].map((name) => readFileSync(join(out, name), "utf8")));
    }
    expect(results).toEqual(Array(4).fill(results[0]));
  });

  test.each([
    [{ "a.tf": "locals {}\n", "b.tf": "locals {\n  a = 1\n  b = = 2\n}\n" }, /b\.tf:3 is not valid HCL/],
    [{ "a.tf": 'locals {}\n\nmodule "x" {\n  source = "y"\n' }, /a\.tf:[345] is not valid HCL/],
    [{ "a.tf": 'locals {\n  a = "open\n  b = "x"\n}\n' }, /a\.tf:2 /],
    [{ "a.tf": "locals {\n  a =\n  b = 1\n}\n" }, /a\.tf:[23] /],
    [{ "a.tf": "locals {\n  a = 1 b = 2\n}\n" }, /a\.tf:2 /],
    [{ "a.tf": "locals {\n  a = 1\n  a = 2\n}\n" }, /a\.tf:3 sets a a second time/],
    [{ "a.tf": eks(), "b.tf": eks() }, /b\.tf:1 declares module\.eks again, after a\.tf:1/],
    [
      { "a.tf": `locals {\n  a = local.b\n  b = local.a\n}\n${eks("tags = local.a")}` },
      /a\.tf:3: local\.a refers to itself/,
    ],
    [
      { "a.tf": `locals {\n  a = ${"[".repeat(5000)}${"]".repeat(5000)}\n}\n` },
      /a\.tf:2 is nested over 100 levels/,
    ],
    [
      {
        "a.tf": `locals {\nn0 = 1\n${Array.from({ length: 60 }, (_, n) => `n${n + 1} = [local.n${n}, local.n${n}]\n`).join("")}}\n${eks("tags = local.n60")}`,
      },
      /a\.tf:19 gives over 250000 values/,
    ],
    [{ "a.tf": eks("tags = local.missing") }, /a\.tf:8: local\.missing is not declared/],
    [{ "a.tf": "", "terraform.tfvars": "a = var.b" }, /terraform\.tfvars:1 is not NAME = VALUE/],
    [{ "README.md": "" }, /has no \.tf files/],
  ])("that is bad gets its file and line: %#", async (files, message) => {
    const { exitCode, stderr, out } = await runConvert(files);
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(existsSync(out)).toBe(false);
  });

  test("is only read, and nothing in the project's folder is overwritten", async () => {
    const root = folderWith({ "main.tf": eks(), "../new/stack.ts": "mine" });
    writeFileSync(join(root, "old/extra.tf"), "");
    const { exitCode, stderr } = await run([
      "convert",
      join(root, "old"),
      "--out",
      join(root, "new"),
      "--library",
      "1.0.0",
    ]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("Nothing was written")]);
    expect([readdirSync(join(root, "new")), readdirSync(join(root, "old"))]).toEqual([
      ["stack.ts"],
      ["extra.tf", "main.tf"],
    ]);
  });
});
