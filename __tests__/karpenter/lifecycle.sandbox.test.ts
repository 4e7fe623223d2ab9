// Karpenter comes to a running cluster, is upgraded, and is taken out again. The steps run in order.
import { Fn, type TerraformStack } from "cdktf";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { ClusterProviders, Vpc, type EksCluster, type KarpenterProps } from "../../src/index.js";
import { type Sandbox, startSandbox, type Workspace } from "../sandbox/index.js";
import { newStack, variable } from "../support/synth.js";
import { newCluster, newKarpenter } from "./support.js";

const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const NODE_CLASS = "/apis/karpenter.k8s.aws/v1/ec2nodeclasses/default";
const NODE_POOL = "/apis/karpenter.sh/v1/nodepools/default";
const OLD_POOL = {
  apiVersion: "karpenter.sh/v1beta1",
  kind: "NodePool",
  metadata: { name: "default" },
  spec: { template: { spec: { nodeClassRef: { name: "default" } } } },
};
const USER_DATA = '#!/bin/bash\necho "${HOME}" %{ if } \\n $${x}\n';

function stackWith(add?: (stack: TerraformStack, cluster: EksCluster) => void): TerraformStack {
  const stack = newStack();
  const vpc = new Vpc(stack, "vpc", { name: "prod", cidr: "10.0.0.0/16", azs: ["eu-west-1a", "eu-west-1b"] });
  const subnetIds = Fn.concat([vpc.privateSubnets]) as string[];
  const cluster = newCluster(stack, { kubernetesVersion: "1.30", vpcId: vpc.vpcId, subnetIds });
  new ClusterProviders(stack, "providers", { cluster });
  add?.(stack, cluster);
  return stack;
}

/** With no queue, for which the provider would wait a minute. */
const withKarpenter = (props: Partial<KarpenterProps>, role?: string) =>
  stackWith((stack, cluster) => {
    const nodeIamRole = { name: "nodes", useNamePrefix: false };
    const karpenter = newKarpenter(stack, {
      cluster,
      version: "1.0.14",
      queue: false,
      nodeIamRole,
      ...props,
    });
    const nodeClass = karpenter.addNodeClass("default", {
      amiSelectorTerms: [{ alias: "al2023@latest" }],
      role: role && variable(stack, "role", role).stringValue,
      userData: `${USER_DATA}${cluster.clusterName}`,
    });
    if (props.version)
      karpenter.addNodePool("default", nodeClass, { template: { spec: { requirements: [] } } });
    else karpenter.addManifest(OLD_POOL);
  });

describe("Karpenter on a running cluster", { timeout: 600_000 }, () => {
  let sandbox: Sandbox;
  let terraform: Workspace;
  const get = async (path: string) => (await sandbox.kubernetesApi("GET", path)).body;
  const karpenterCrds = async () =>
    (await sandbox.cluster().list(CRDS)).filter(({ spec }) => spec.group.startsWith("karpenter"));

  beforeAll(async () => {
    sandbox = await startSandbox({ kubernetes: true });
    terraform = sandbox.workspace(withKarpenter({ crds: false, skipCrds: false }));
  });
  afterAll(() => sandbox.stop());

  it("gives a class the subnets of a list token, and its user data byte for byte", async () => {
    await terraform.apply();
    const { spec } = await get(NODE_CLASS);
    expect(spec.subnetSelectorTerms).toEqual(Array(2).fill({ id: expect.stringMatching(/^subnet-/) }));
    expect(spec.userData).toBe(`${USER_DATA}prod`);
  });

  it("takes over the CRDs that the controller's chart installed, and a v1beta1 pool that Terraform forgot", async () => {
    const uids = () =>
      Promise.all([NODE_CLASS, NODE_POOL].map(async (path) => (await get(path)).metadata.uid));
    const before = await uids();
    await terraform.run(["state", "rm", "kubectl_manifest.karpenter__node-pool__default"]);
    await terraform.update(withKarpenter({ version: "1.1.10" }, "nodes")).apply();
    const owners = (await karpenterCrds()).map(
      (crd: any) => crd.metadata.annotations?.["meta.helm.sh/release-name"],
    );
    expect(owners).toEqual(Array(3).fill("karpenter-crd"));
    expect(await uids()).toEqual(before);
    expect((await get(NODE_POOL)).spec.template.spec.nodeClassRef.kind).toBe("EC2NodeClass");
  });

  it("refuses at plan a role from a variable that the controller may not pass", async () => {
    const message = await terraform
      .update(withKarpenter({ version: "1.1.10" }, "other"))
      .planError({ args: ["-refresh=false"] });
    expect(message).toContain("role is not the node role");
  });

  it("is taken out by one apply, after the token has rotated", async () => {
    await sandbox.rotateToken();
    await terraform.update(stackWith()).apply();
    const names = (await terraform.state()).resources.map(({ name }: any) => name);
    expect(names.filter((name: string) => name.startsWith("karpenter"))).toEqual([]);
    expect(await karpenterCrds()).toEqual([]);
    expect((await sandbox.leftovers()).filter((item) => /karpenter|nodes$/i.test(item))).toEqual([]);
  });
});
