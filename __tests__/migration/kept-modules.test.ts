// The stack still calls a module, and takes over some of its parts.
import { TerraformHclModule } from "cdktf";
import { describe, expect, test } from "vitest";
import { isError } from "../../src/commands/migrate/findings.js";
import { MetricsServer } from "../../src/index.js";
import { addCluster, oldCluster, type Resources, stateOf, under } from "./old-states.js";
import { jsonOf, migrate } from "./support.js";

const BLUEPRINTS = "aws-ia/eks-blueprints-addons/aws";
const release = (name: string, namespace: string) => ({ name, namespace, chart: name });
const TELEMETRY = {
  "random_bytes.this": { length: 2 },
  "aws_cloudformation_stack.usage_telemetry[0]": { name: "prod-ab12" },
};
const ADDONS: Resources = {
  ...TELEMETRY,
  "time_sleep.this": { triggers: { custom: "", oidc_provider_arn: "" } },
  'aws_eks_addon.this["coredns"]': { cluster_name: "prod", addon_name: "coredns" },
  "module.metrics_server.helm_release.this[0]": release("metrics-server", "kube-system"),
  "module.velero.helm_release.this[0]": release("velero", "velero"),
};
const CLUSTER = under("module.eks", oldCluster("prod"));

const PORTED = jsonOf((stack) => {
  const addons = { "eks-pod-identity-agent": { addonVersion: "v1.0.0-eksbuild.1" }, coredns: {} };
  const cluster = addCluster(stack, "eks", "prod", ["subnet-intra0", "subnet-intra1"], { eks: { addons } });
  new MetricsServer(stack, "metrics", { cluster });
  new TerraformHclModule(stack, "addons", { source: BLUEPRINTS });
});

async function keeping(inputs: object, old = ADDONS, ...options: string[]) {
  const stack = { ...PORTED, module: { addons: { ...PORTED.module.addons, ...inputs } } };
  const result = await migrate(stateOf(CLUSTER, under("module.addons", old)), stack, ...options);
  return { ...result, errors: result.report.findings.filter(isError) };
}

describe.each([BLUEPRINTS, "./assets/copy"])("eks-blueprints-addons from %s", (source) => {
  test("gives up the parts that the stack takes over, and keeps the rest", async () => {
    const { exitCode, blocks, report } = await keeping({ source, enable_velero: true });
    expect(exitCode).toBe(0);
    expect(blocks.moved.filter(({ from }: any) => from.startsWith("module.addons"))).toEqual([
      { from: 'module.addons.aws_eks_addon.this["coredns"]', to: "aws_eks_addon.eks__coredns" },
      { from: "module.addons.module.metrics_server.helm_release.this[0]", to: "helm_release.metrics" },
    ]);
    expect(report.untouched).toContain("module.addons.module.velero.helm_release.this[0]");
    expect(report.findings.map(({ address }) => address)).not.toContain("module.addons");
  });

  test("would destroy a part that is switched off and not taken over", async () => {
    expect((await keeping({ source })).errors).toMatchObject([
      {
        kind: "destroy",
        address: expect.stringContaining("velero"),
        message: expect.stringContaining("enable_velero"),
      },
    ]);
  });
});

test("a part that both declare is an error", async () => {
  const { errors } = await keeping({
    enable_velero: true,
    enable_metrics_server: true,
    eks_addons: { coredns: {} },
  });
  expect(errors).toMatchObject([
    { kind: "blocked", message: expect.stringContaining("by eks_addons of module.addons") },
    { kind: "blocked", message: expect.stringContaining("by enable_metrics_server of module.addons") },
  ]);
});

test("a part that is switched off can be forgotten", async () => {
  const { exitCode, blocks } = await keeping({}, ADDONS, "--forget", "module.addons.module.velero");
  const { to } = blocks.moved.find(({ from }: any) => from.includes("velero"));
  expect(exitCode).toBe(0);
  expect(blocks.removed).toContainEqual({ from: to, lifecycle: { destroy: false } });
});

test("an unknown module gives up what the stack names exactly, and the rest is a warning", async () => {
  const { "time_sleep.this": _, ...old } = ADDONS;
  const { exitCode, report } = await keeping({ source: "./mine" }, old);
  expect(exitCode).toBe(0);
  expect(report.paired.filter(({ from }) => from.startsWith("module.addons"))).toHaveLength(2);
  expect(report.findings).toContainEqual({
    kind: "unchecked",
    address: "module.addons",
    message: expect.stringContaining("its 3 resources"),
  });
});

test("a module's instance that is gone loses its resources", async () => {
  const { errors } = await keeping({ enable_velero: true, count: 1 });
  expect(errors).toContainEqual(
    expect.objectContaining({ kind: "destroy", address: expect.stringContaining("velero") }),
  );
});

test("terraform-aws-eks would destroy a node group that its inputs no longer have", async () => {
  const stack = (groups: object) => ({
    resource: { aws_sns_topic: { a: { name: "a" } } },
    module: {
      eks: { source: "terraform-aws-modules/eks/aws", eks_managed_node_groups: groups, addons: "${var.x}" },
    },
  });
  expect((await migrate(stateOf(CLUSTER), stack({ system: {} }))).exitCode).toBe(0);
  expect((await migrate(stateOf(CLUSTER), stack({}))).report.findings).toContainEqual(
    expect.objectContaining({ kind: "destroy", address: expect.stringContaining("aws_eks_node_group") }),
  );
});

test("the blueprints' telemetry is forgotten, and other random bytes are not", async () => {
  const state = stateOf(under("module.addons", TELEMETRY), { "random_bytes.key": { length: 32 } });
  const order = { depends_on: ["aws_sns_topic.a"] };
  const { report } = await migrate(state, {
    resource: { aws_sns_topic: { a: {} }, terraform_data: { order } },
  });
  expect(report.forgotten).toEqual(
    Object.keys(TELEMETRY).map((address) => ({ address: `module.addons.${address}`, reason: "bookkeeping" })),
  );
  expect(report.findings).toMatchObject([{ kind: "destroy", address: "random_bytes.key" }]);
  expect(report.created).toEqual(["aws_sns_topic.a"]);
});
