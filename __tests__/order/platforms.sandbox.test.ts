import fc from "fast-check";
import { afterAll, beforeAll, expect, it } from "vitest";
import * as library from "../../src/index.js";
import { newCluster } from "../kubernetes/fixtures.js";
import { startSandbox, workspace, type Sandbox } from "../sandbox/index.js";
import { newStack } from "../support/synth.js";
import { addKarpenter, build, platforms, TAINTED } from "./platforms.js";

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startSandbox({ kubernetes: true });
});
afterAll(() => sandbox.stop());

// PLATFORMS=50 makes it a sweep.
const sample = fc.sample(platforms, { seed: 12, numRuns: Number(process.env.PLATFORMS ?? 2) });

it.each(sample.map(([declarations]) => [declarations]))(
  "Terraform accepts generated platform %#",
  async (declarations) => {
    for (const stack of build(declarations)) {
      const { stdout } = await workspace(stack).run(["validate", "-json"]);
      const summaries = JSON.parse(stdout).diagnostics.map(({ summary }: any) => summary);
      expect(summaries).toEqual(["Provider development overrides are in effect"]);
    }
  },
);

it("a tainted system group, Karpenter and two add-ons deploy, plan empty and leave nothing", async () => {
  const stack = newStack();
  const vpc = new library.Vpc(stack, "vpc", { name: "prod", cidr: "10.0.0.0/16" });
  const cluster = newCluster(stack, { ...TAINTED, vpcId: vpc.vpcId, subnetIds: vpc.privateSubnets });
  addKarpenter(stack, cluster);
  new library.AwsLoadBalancerController(stack, "balancer", { cluster });
  new library.CertManager(stack, "certificates", { cluster });
  const terraform = sandbox.workspace(stack);
  await terraform.apply();
  const helm = await sandbox.run("helm", ["--kubeconfig", sandbox.kubeconfig, "list", "-Aq", "--deployed"]);
  expect(helm.stdout.trim().split("\n").sort()).toEqual([
    "aws-load-balancer-controller",
    "cert-manager",
    "karpenter",
    "karpenter-crd",
  ]);
  await sandbox.rotateToken();
  expect(await terraform.diff()).toBe("");
  await terraform.destroy();
  expect(await sandbox.leftovers()).toEqual([]);
});
