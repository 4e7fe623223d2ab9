// A stack that holds a cluster and a manifest, when the cluster's endpoint is unknown at plan. The steps run in order.
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { KubernetesManifest, Vpc } from "../../src/index.js";
import { type Sandbox, startSandbox, type Workspace } from "../sandbox/index.js";
import { newStack, synthJson } from "../support/synth.js";
import { CONFIG_MAP, newCluster } from "./fixtures.js";

/** In the manifest's place stands a resource that holds its provider's host, so that a fault here dials nothing. */
function program(name = "demo"): object {
  const stack = newStack();
  const azs = ["eu-west-1a", "eu-west-1b"];
  const vpc = new Vpc(stack, "vpc", { name: "net", azs, intraSubnets: ["10.0.1.0/24", "10.0.2.0/24"] });
  const cluster = newCluster(stack, {
    name,
    vpcId: vpc.vpcId,
    subnetIds: vpc.intraSubnets,
    kmsKey: false,
    enableIrsa: false,
    addons: {},
    eksManagedNodeGroups: {},
  });
  new KubernetesManifest(stack, "settings", { cluster, manifest: CONFIG_MAP });
  const json = synthJson(stack);
  json.resource.terraform_data.settings = { input: json.provider.kubectl[0].host };
  delete json.resource.kubectl_manifest;
  return json;
}

describe("the kubectl provider is never left without a host", { timeout: 900_000 }, () => {
  const FORGET = "terraform state rm kubectl_manifest.settings terraform_data.eks__objects-since";
  let sandbox: Sandbox;
  let terraform: Workspace;

  beforeAll(async () => {
    sandbox = await startSandbox();
    terraform = sandbox.workspace(program());
    await terraform.apply();
  }, 900_000);
  afterAll(() => sandbox.stop());

  it("when the cluster is to be replaced under its name", async () => {
    const { resource_changes } = await terraform.plan({ args: ["-replace=aws_eks_cluster.eks"] });
    const changeOf = (wanted: string) => resource_changes.find(({ address }) => address === wanted)!.change;
    const cluster = changeOf("aws_eks_cluster.eks");
    expect(cluster.after_unknown.endpoint).toBe(true);
    expect(changeOf("terraform_data.settings").after.input).toBe(cluster.before.endpoint);
  });

  it("when the cluster gets another name", async () => {
    expect(await terraform.update(program("other")).planError()).toMatch(
      /No cluster is named other.*change it back/,
    );
  });

  it("when the cluster was deleted by hand, and the advice works", async () => {
    await sandbox.run("aws", ["eks", "delete-cluster", "--name", "demo", "--region", "eu-west-1"]);
    terraform.update(program());
    const [plan, destroy] = [await terraform.planError(), await terraform.planError({ args: ["-destroy"] })];
    expect(plan).toContain(FORGET);
    expect(destroy).toContain("The cluster is gone");

    await terraform.run(FORGET.replace("kubectl_manifest", "terraform_data").split(" ").slice(1));
    expect(await terraform.diff()).toContain("aws_eks_cluster.eks will be created");
  });
});
