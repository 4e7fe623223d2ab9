// What keeps a large stack's synth and plan fast, checked by counts. `npm run bench` has the times.
import { EksCluster, Karpenter } from "cdktf-aws-clusters";
import { expect, test } from "vitest";
import { newStack, resourcesOf, synthJson } from "../support/synth.js";
import { Order } from "../support/order.js";

function stackWith(count: number): any {
  const stack = newStack();
  const keys = Array.from({ length: count }, (_, index) => `team-${index}`);
  const cluster = new EksCluster(stack, "eks", {
    name: "prod",
    kubernetesVersion: "1.35",
    vpcId: "vpc-0123456789abcdef0",
    subnetIds: ["subnet-0123456789abcdef0", "subnet-0123456789abcdef1"],
    eksManagedNodeGroups: Object.fromEntries(keys.map((key) => [key, {}])),
  });
  const karpenter = new Karpenter(stack, "karpenter", { cluster, version: "1.14.1" });
  const nodeClass = karpenter.addNodeClass("default", { amiSelectorTerms: [{ alias: "al2023@latest" }] });
  for (const key of keys) karpenter.addNodePool(key, nodeClass, { template: { spec: { requirements: [] } } });
  return synthJson(stack);
}

const [one, many] = [stackWith(1), stackWith(12)];

test("more node groups need no more data sources", () => {
  expect(many.data).toEqual(one.data);
});

test("the NodePools wait for the node groups through one local", () => {
  const pool = "karpenter__node-pool__team-0";
  const groups = Object.keys(resourcesOf(many, "aws_eks_node_group")).map(
    (name) => `aws_eks_node_group.${name}`,
  );
  expect(groups).toHaveLength(12);
  expect(new Order(many).before(`kubectl_manifest.${pool}`)).toEqual(expect.arrayContaining(groups));
  expect(resourcesOf(many, "kubectl_manifest")[pool].depends_on).toEqual([
    "helm_release.karpenter__controller",
    "kubectl_manifest.karpenter__node-class__default",
    "local.order__test__eks__cluster__nodes",
  ]);
});
