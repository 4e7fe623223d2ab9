import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { run } from "../../src/cli/run.js";
import { readState } from "../../src/commands/state/state.js";
import { EksCluster } from "../../src/index.js";
import { type Sandbox, startSandbox, type Workspace, workspace } from "../sandbox/index.js";
import { fileOf } from "../state/files.js";
import { newStack } from "../support/synth.js";
import { review } from "./plans.js";

const SECRET = "s3cret-value";

/** Plain HCL, with none of this library's names: review must know each resource by what it holds. */
const HCL = `
variable "kubernetes" { default = "1.33" }
variable "nodes" { default = "1.33" }
variable "karpenter" { default = "1.5.8" }
variable "crds" { default = "1.5.8" }
variable "suffix" { default = "a" }
variable "password" { default = "${SECRET}-1" }

provider "aws" { region = "eu-west-1" }
provider "helm" { kubernetes = { config_path = "KUBECONFIG" } }

resource "aws_kms_key" "main" { multi_region = var.suffix != "a" }
resource "aws_eks_cluster" "main" {
  name     = "plain"
  version  = var.kubernetes
  role_arn = "arn:aws:iam::123456789012:role/cluster-\${var.suffix}"
  vpc_config { subnet_ids = ["subnet-1"] }
}
resource "aws_eks_node_group" "main" {
  for_each      = toset(["a|b"])
  cluster_name  = aws_eks_cluster.main.name
  version       = var.nodes
  node_role_arn = "arn:aws:iam::123456789012:role/node"
  subnet_ids    = ["subnet-1"]
  scaling_config {
    min_size     = 1
    max_size     = 1
    desired_size = 1
  }
}
resource "helm_release" "definitions" {
  name       = "definitions"
  repository = "oci://public.ecr.aws/karpenter"
  chart      = "karpenter-crd"
  version    = var.crds
}
resource "helm_release" "autoscaler" {
  name                = "autoscaler"
  repository          = "oci://public.ecr.aws/karpenter"
  repository_password = var.password
  chart               = "karpenter"
  version             = var.karpenter
  skip_crds           = true
  values              = [yamlencode({ settings = { clusterName = "plain" } })]
  depends_on          = [aws_eks_node_group.main]
}

resource "random_password" "join" {
  length  = 40
  special = false
  keepers = { suffix = var.suffix }
}
resource "aws_s3_bucket" "store" { bucket = "plain-\${var.suffix}-rke2" }
resource "aws_s3_object" "join" {
  bucket  = aws_s3_bucket.store.id
  key     = "token"
  content = random_password.join.result
}
resource "random_password" "unrelated" {
  length  = 20
  keepers = { suffix = var.suffix }
}
`;

const NODES = 'aws_eks_node_group.main["a|b"]';

let sandbox: Sandbox;
let terraform: Workspace;

beforeAll(async () => {
  sandbox = await startSandbox({ kubernetes: true });
  for (const name of ["karpenter", "karpenter-crd"]) {
    for (const version of ["1.5.8", "1.6.8", "1.14.1"])
      await sandbox.charts.publish({ name, version, repository: "oci://public.ecr.aws/karpenter" });
  }
  terraform = sandbox.workspace({ terraform: { required_version: ">= 1.7" } });
  writeFileSync(join(terraform.directory, "main.tf"), HCL.replace("KUBECONFIG", sandbox.kubeconfig));
  await terraform.apply();
});
afterAll(() => sandbox.stop());

test("a state file and terraform show -json give the same resources, and the same steps", async () => {
  const shown = fileOf((await terraform.run(["show", "-json"])).stdout);
  const stored = fileOf(await terraform.state());
  const outline = (path: string) =>
    readState(path).map(({ address, provider, key }) => ({ address, provider, key }));
  expect(outline(shown)).toEqual(outline(stored));
  for (const path of [shown, stored]) {
    const { stdout } = await run(["upgrade", "--state", path, "--kubernetes", "1.34", "--json"]);
    expect(JSON.parse(stdout).steps.slice(0, 2)).toMatchObject([
      { component: "karpenter", from: "1.5.8", to: "1.14.1" },
      { component: "control-plane", from: "1.33", to: "1.34" },
    ]);
  }
});

test("a new password alone is a warning with its cure, and is not printed", async () => {
  const plan = await terraform.plan({ variables: { password: `${SECRET}-2` } });
  const { exitCode, found, printed } = await review(plan);
  expect(found).toEqual(["warning repository-password-only helm_release.autoscaler"]);
  expect(exitCode).toBe(0);
  expect(printed).toContain("aliased helm provider");
  expect(JSON.stringify(plan)).toContain(SECRET);
  expect(printed).not.toContain(SECRET);
});

test("raising Kubernetes and Karpenter in one apply fails, as do CRDs that stay behind", async () => {
  const variables = { kubernetes: "1.34", nodes: "1.34", karpenter: "1.14.1" };
  const { exitCode, found, printed } = await review(await terraform.plan({ variables }));
  expect(found.filter((finding) => finding.startsWith("error"))).toEqual([
    "error karpenter-too-old aws_eks_cluster.main",
    "error karpenter-crds-behind helm_release.definitions",
  ]);
  expect(found).toContain(`warning nodes-replaced ${NODES}`);
  expect(printed).toContain('| `aws_eks_node_group.main["a\\|b"]` |');
  expect(exitCode).toBe(1);
});

test("a plan with -target is judged by the whole state", async () => {
  const plan = await terraform.plan({
    variables: { kubernetes: "1.35" },
    args: ["-target=aws_eks_cluster.main"],
  });
  expect((await review(plan)).found).toEqual(
    expect.arrayContaining([
      "error kubernetes-skips-minor aws_eks_cluster.main",
      "error karpenter-too-old aws_eks_cluster.main",
    ]),
  );
});

test("replacing or destroying what cannot be brought back fails, and the token is not printed", async () => {
  const lost = [
    "error cluster-lost aws_eks_cluster.main",
    "error key-lost aws_kms_key.main",
    "error rke2-bucket-lost aws_s3_bucket.store",
    "error rke2-token-lost aws_s3_object.join",
    "error rke2-token-lost random_password.join",
    "error data-lost random_password.unrelated",
  ];
  const plan = await terraform.plan({ variables: { suffix: "b" } });
  const replaced = await review(plan);
  expect(replaced.found.sort()).toEqual(lost.sort());
  expect(replaced.printed).toContain("replaced (forced by role_arn)");
  const token = plan.resource_changes.find(({ address }) => address === "random_password.join")?.change.before
    .result;
  expect(token).toHaveLength(40);
  expect(replaced.printed).not.toContain(token);

  const destroyed = await review(await terraform.plan({ args: ["-destroy"] }));
  expect(destroyed.found.sort()).toEqual(
    [
      ...lost,
      "error karpenter-crds-removed helm_release.definitions",
      "error release-lost helm_release.autoscaler",
      `error nodes-lost ${NODES}`,
    ].sort(),
  );
});

test("a release that cannot be read is not taken for a new one, and its version step is checked", async () => {
  // Helm keeps a release in Secrets of its namespace.
  const secrets = "/api/v1/namespaces/default/secrets";
  await sandbox.cluster().write("DELETE", `${secrets}?labelSelector=name%3Dautoscaler`);
  const plan = await terraform.plan({ variables: { karpenter: "1.6.8" } });
  expect(plan.resource_changes.find(({ name }) => name === "autoscaler")?.change.actions).toEqual(["create"]);
  const { exitCode, found } = await review(plan);
  expect(found).toEqual(
    expect.arrayContaining([
      "error release-dropped helm_release.autoscaler",
      "error karpenter-crds-behind helm_release.definitions",
    ]),
  );
  expect(exitCode).toBe(1);
});

test("deposed, moved, forgotten and imported objects are counted as Terraform counts them", async () => {
  const stored = (name: string, ...instances: object[]) => ({
    mode: "managed",
    type: "random_string",
    name,
    provider: 'provider["registry.terraform.io/hashicorp/random"]',
    instances: instances.map((more) => ({
      schema_version: 2,
      attributes: { id: "abcd", result: "abcd", length: 4 },
      ...more,
    })),
  });
  const resources = [stored("twice", {}, { deposed: "00000001" }), stored("old", {}), stored("left", {})];
  const small = workspace(
    {
      resource: { random_string: { twice: { length: 4 }, new: { length: 5 }, taken: { length: 4 } } },
      moved: [{ from: "random_string.old", to: "random_string.new" }],
      removed: [{ from: "random_string.left", lifecycle: { destroy: false } }],
      import: [{ to: "random_string.taken", id: "wxyz" }],
    },
    { state: { version: 4, lineage: "test", serial: 1, resources } },
  );
  const { findings, printed } = await review(await small.plan());
  const ownLine = /^Plan: .*/m.exec((await small.run(["show", "-no-color", "saved.tfplan"])).stdout)![0];
  expect(ownLine).toContain("1 to import");
  expect(printed).toContain(ownLine);
  expect(findings).toEqual(
    expect.arrayContaining([
      expect.objectContaining({
        address: "random_string.twice",
        message: expect.stringContaining("deposed"),
      }),
      expect.objectContaining({
        address: "random_string.new",
        message: expect.stringContaining("moved from"),
      }),
      expect.objectContaining({ address: "random_string.left", rule: "resource-forgotten" }),
    ]),
  );
});

test("the guard's record shows another stack's Karpenter to upgrade, and to the review of a destroy", async () => {
  const record = ["--name", "/cdktf-aws-clusters/apart/karpenter-version", "--value", "1.5.8"];
  await sandbox.run("aws", ["ssm", "put-parameter", "--type", "String", ...record]);
  const stack = newStack();
  new EksCluster(stack, "eks", {
    name: "apart",
    kubernetesVersion: "1.33",
    subnetIds: ["subnet-1", "subnet-2"],
    iamRole: { existing: "arn:aws:iam::123456789012:role/shared" },
    kmsKey: false,
    securityGroup: false,
    nodeSecurityGroup: false,
    cloudwatchLogGroup: false,
    enableIrsa: false,
  });
  const cluster = sandbox.workspace(stack);
  await cluster.apply();

  const state = fileOf(await cluster.state());
  const { stdout } = await run(["upgrade", "--state", state, "--kubernetes", "1.34", "--json"]);
  expect(JSON.parse(stdout).steps[0]).toMatchObject({ component: "karpenter", from: "1.5.8" });
  const { findings } = await review(await cluster.plan({ args: ["-destroy"] }), "--allow", "cluster-lost");
  expect(findings).toMatchObject([{ severity: "error", rule: "karpenter-still-installed" }]);
});
