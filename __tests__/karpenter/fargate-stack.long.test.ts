import { afterAll, beforeAll, expect, it } from "vitest";
import { KarpenterFargateStack } from "../../stacks/karpenter-fargate.js";
import { type Sandbox, startSandbox } from "../sandbox/index.js";
import { newApp } from "../support/synth.js";

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startSandbox({ kubernetes: true });
});
afterAll(() => sandbox.stop());

it("the stack karpenter-fargate deploys in one apply, plans empty with a new token, and destroys", async () => {
  const terraform = sandbox.workspace(new KarpenterFargateStack(newApp(), "karpenter-fargate"));
  const outputs = await terraform.apply();

  const { resources } = await terraform.state();
  const attributesOf = (type: string, name: string) =>
    resources.find((each: any) => each.type === type && each.name === name).instances[0].attributes;
  expect(await sandbox.releaseValues("karpenter", "karpenter")).toMatchObject({
    dnsPolicy: "Default",
    serviceAccount: {
      annotations: {
        "eks.amazonaws.com/role-arn": attributesOf("aws_iam_role", "karpenter__controller").arn,
      },
    },
  });
  const nodeClass = await sandbox.kubernetesApi("GET", "/apis/karpenter.k8s.aws/v1/ec2nodeclasses/default");
  expect(nodeClass.body.spec.role).toBe(outputs.karpenter_node_iam_role_name);
  expect(nodeClass.body.spec.role).toMatch(/^Karpenter-ex-karpenter-fargate-\w{26}$/);
  const releases = resources.filter(({ type }: any) => type === "helm_release");
  expect(releases.map(({ instances }: any) => instances[0].attributes.max_history)).toEqual(Array(6).fill(5));

  await sandbox.rotateToken();
  expect(await terraform.diff()).toBe("");
  await terraform.destroy();
  expect(await sandbox.leftovers()).toEqual([]);
}, 900_000);
