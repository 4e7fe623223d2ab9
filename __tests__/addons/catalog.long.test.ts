import { afterAll, beforeAll, expect, it } from "vitest";
import * as library from "../../src/index.js";
import { newCluster } from "../kubernetes/fixtures.js";
import { TAINTED } from "../order/platforms.js";
import { startSandbox, type Sandbox } from "../sandbox/index.js";
import { newStack } from "../support/synth.js";
import { addFromCatalog, CATALOG } from "./all.js";

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startSandbox({ kubernetes: true });
});
afterAll(() => sandbox.stop());

it("the catalog deploys on tainted nodes, plans empty and leaves nothing", async () => {
  const stack = newStack();
  const vpc = new library.Vpc(stack, "vpc", { name: "demo", azs: ["eu-west-1a", "eu-west-1b"] });
  const system = { ...TAINTED.eksManagedNodeGroups.system, instanceTypes: ["m5.4xlarge"] };
  const cluster = newCluster(stack, {
    vpcId: vpc.vpcId,
    subnetIds: vpc.privateSubnets,
    eksManagedNodeGroups: { system },
  });
  const tolerations = [{ key: "CriticalAddonsOnly", operator: "Exists" } as const];
  const asgArns = [
    cluster.addSelfManagedNodeGroup("spare", { minSize: 0, desiredSize: 0 }).autoscalingGroupArn,
  ];
  for (const id of Object.keys(CATALOG))
    addFromCatalog(stack, cluster, id, { tolerations, ...(id.includes("termination") && { asgArns }) });
  new library.CertManager(stack, "certificates", { cluster, tolerations });
  new library.AwsEbsCsiDriver(stack, "ebs", { cluster, storageClass: {} });
  new library.FargateFluentBit(stack, "fargate-logs", { cluster });

  const terraform = sandbox.workspace(stack);
  await terraform.apply();
  const { items } = (await sandbox.kubernetesApi("GET", "/api/v1/pods")).body;
  expect(items.filter(({ spec }: any) => !spec.nodeName).map(({ metadata }: any) => metadata.name)).toEqual(
    [],
  );
  expect(items.length).toBeGreaterThan(50);
  expect((await sandbox.releaseValues("velero", "velero")).configuration.backupStorageLocation).toMatchObject(
    [{ bucket: "backups", prefix: "demo" }],
  );
  expect(await terraform.diff()).toBe("");
  await terraform.destroy();
  expect(await sandbox.leftovers()).toEqual([]);
});
