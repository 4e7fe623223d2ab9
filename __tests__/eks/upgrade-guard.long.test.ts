import { RandomProvider } from "@cdktf/provider-random/lib/provider/index.js";
import { Pet } from "@cdktf/provider-random/lib/pet/index.js";
import type { TerraformStack } from "cdktf";
import { afterAll, beforeAll, expect, test } from "vitest";
import { run } from "../../src/cli/run.js";
import {
  EksCluster,
  type EksClusterProps,
  Karpenter,
  planUpgrade,
  type UpgradeStep,
} from "../../src/index.js";
import { review } from "../review/plans.js";
import { type Sandbox, startSandbox } from "../sandbox/index.js";
import { fileOf } from "../state/files.js";
import { newApp, newStack } from "../support/synth.js";

const existingRole = { existing: "arn:aws:iam::123456789012:role/shared" };

/** The least that EKS needs. The sandbox accepts made-up subnets and roles. */
function bareCluster(stack: TerraformStack, props: Omit<EksClusterProps, "subnetIds">): EksCluster {
  return new EksCluster(stack, "eks", {
    subnetIds: ["subnet-1", "subnet-2"],
    endpointPublicAccess: true,
    enableClusterCreatorAdminPermissions: true,
    iamRole: existingRole,
    kmsKey: false,
    securityGroup: false,
    nodeSecurityGroup: false,
    cloudwatchLogGroup: false,
    enableIrsa: false,
    ...props,
  });
}

/** A cluster, and Karpenter in the same stack or in a second one. */
function program(kubernetesVersion: string, version: string, apart = false) {
  const app = newApp();
  const base = newStack({ app, id: "base" });
  const top = apart ? newStack({ app, id: "top" }) : base;
  const cluster = bareCluster(base, {
    name: apart ? "apart" : "together",
    kubernetesVersion,
    addons: { "vpc-cni": {}, "eks-pod-identity-agent": {} },
    eksManagedNodeGroups: { system: { iamRole: existingRole, launchTemplate: false, desiredSize: 2 } },
  });
  new Karpenter(top, "karpenter", { cluster, version, queue: false, enableInlinePolicy: true });
  return { base, top };
}

/** The versions to deploy, in turn. Nodes and add-ons follow the control plane with no deploy of their own. */
function deploysOf(steps: readonly UpgradeStep[]): { kubernetes: string; karpenter: string; step: string }[] {
  const versions: Record<string, string> = { "control-plane": "1.33", karpenter: "1.5.8" };
  return steps
    .filter(({ component }) => component in versions)
    .map(({ component, to }) => {
      versions[component] = to;
      return { kubernetes: versions["control-plane"]!, karpenter: versions.karpenter!, step: component };
    });
}

const KARPENTER_FIRST = "Next safe step: keep kubernetesVersion at 1.33, and deploy Karpenter 1.6.0 or later";
const SKIPS = `is 1.35 and the cluster runs 1.33, but EKS moves one minor at a time. ${KARPENTER_FIRST}`;
const TOO_OLD = "is 1.34, which the deployed Karpenter 1.5.8 does not support";

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startSandbox({ kubernetes: true });
});
afterAll(() => sandbox.stop());

const versionsIn = (state: any, ...types: string[]): string[] =>
  types.flatMap((type) =>
    state.resources
      .filter((resource: any) => resource.mode === "managed" && resource.type === type)
      .map((resource: any) => resource.instances[0].attributes.version),
  );

test("one stack refuses both at once, and gets there by the planner's steps", async () => {
  const terraform = sandbox.workspace(program("1.33", "1.5.8").base);
  await terraform.apply();
  expect(await terraform.diff()).toBe("");

  expect(await terraform.update(program("1.35", "1.14.1").base).planError()).toContain(SKIPS);
  const targeted = { args: ["-target=aws_eks_cluster.eks"] };
  expect(await terraform.update(program("1.34", "1.14.1").base).planError(targeted)).toContain(TOO_OLD);

  const state = fileOf(await terraform.state());
  const { stdout } = await run([
    "upgrade",
    "--state",
    state,
    "--kubernetes",
    "1.35",
    "--karpenter",
    "1.14",
    "--json",
  ]);
  for (const { kubernetes, karpenter } of deploysOf(JSON.parse(stdout).steps)) {
    const plan = await terraform.update(program(kubernetes, karpenter).base).plan();
    expect(plan.checks.filter((check: any) => check.status === "fail")).toEqual([]);
    const { exitCode, found } = await review(plan);
    expect(exitCode).toBe(0);
    expect(found.join()).not.toMatch(/not-checked|crds-behind/);
    await terraform.applySavedPlan();
  }
  const reached = versionsIn(
    await terraform.state(),
    "aws_eks_cluster",
    "aws_eks_node_group",
    "helm_release",
  );
  expect(reached).toEqual(["1.35", "1.35", "1.14.1", "1.14.1"]);

  // Even a program that the guard refuses can be destroyed.
  await terraform.update(program("1.33", "1.14.1").base).destroy();
  expect(await sandbox.leftovers()).toEqual([]);
});

test("so does a cluster whose Karpenter is in another stack", async () => {
  const first = program("1.33", "1.5.8", true);
  const [base, top] = [sandbox.workspace(first.base), sandbox.workspace(first.top)];
  await base.apply();
  await top.apply();

  expect(await base.update(program("1.35", "1.14.1", true).base).planError()).toContain(SKIPS);
  expect(await base.update(program("1.34", "1.14.1", true).base).planError()).toContain(TOO_OLD);

  const { steps } = planUpgrade({
    kubernetes: { from: "1.33", to: "1.35" },
    karpenter: { from: "1.5.8", to: "1.14" },
  });
  for (const { kubernetes, karpenter, step } of deploysOf(steps)) {
    const next = program(kubernetes, karpenter, true);
    await (step === "karpenter" ? top.update(next.top) : base.update(next.base)).apply();
  }
  expect(versionsIn(await base.state(), "aws_eks_cluster")).toEqual(["1.35"]);
  expect(versionsIn(await top.state(), "helm_release")).toEqual(["1.14.1", "1.14.1"]);

  const record = ["--name", "/cdktf-aws-clusters/apart/karpenter-version", "--region", "eu-west-1"];
  await sandbox.run("aws", [
    "ssm",
    "put-parameter",
    ...record,
    "--type",
    "String",
    "--value",
    "v0.37.8",
    "--overwrite",
  ]);
  expect(await top.planError({ args: ["-target=helm_release.karpenter__controller"] })).toContain(
    "version is 1.14.1 and the cluster runs Karpenter 0.37.8, which skips a stop: only 1.0 converts stored v1beta1 objects to v1. Next safe step: go no further than 1.0.14.",
  );
});

test("a name that is unknown at plan works, a missing record warns, and the guard can be turned off", async () => {
  const named = (kubernetesVersion: string, upgradeGuard?: boolean): TerraformStack => {
    const stack = newStack();
    new RandomProvider(stack, "random");
    bareCluster(stack, { name: new Pet(stack, "name").id, kubernetesVersion, upgradeGuard });
    return stack;
  };
  const terraform = sandbox.workspace(named("1.34"));
  await terraform.apply();

  const { stdout } = await terraform.update(named("1.35")).run(["plan", "-no-color"]);
  expect(stdout.replace(/\s+/g, " ")).toContain(
    "If Karpenter runs in it, Kubernetes 1.35 needs Karpenter 1.9.0",
  );
  expect(await terraform.update(named("1.36")).planError()).toContain("Next safe step: deploy 1.35.");
  expect(await terraform.update(named("1.33")).planError()).toContain("so this is a downgrade");
  expect(await terraform.update(named("1.36", false)).diff()).toContain('"1.34" -> "1.36"');
});
