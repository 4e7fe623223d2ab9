// Terraform destroys a resource before all that it depends on, so its own graph shows what outlives the nodes.
import { expect, it } from "vitest";
import { KarpenterFargateStack } from "../../stacks/karpenter-fargate.js";
import { KarpenterStack } from "../../stacks/karpenter.js";
import { workspace } from "../sandbox/index.js";
import { newApp } from "../support/synth.js";

const NODE_CLASS = "kubectl_manifest.karpenter__node-class__default";
const NODE_POOL = "kubectl_manifest.karpenter__node-pool__default";

/** Each matches at least one resource, and all that it matches have to outlive the objects. */
const NEEDS = [
  /^helm_release\.karpenter/,
  /^aws_iam_(role|policy|role_policy_attachment)\.karpenter__/,
  /^aws_(sqs|cloudwatch_event)_\w+\.karpenter__/,
  /^aws_eks_access_(entry|policy_association)\./,
  /^aws_eks_addon\..*coredns/,
  /^aws_eks_addon\..*(vpc-cni|kube-proxy|pod-identity)/,
  /^aws_security_group_rule\./,
  /^aws_nat_gateway\./,
  /^aws_route\./,
  /^aws_route_table_association\..*(private|public__0)/,
];

it.each([
  [
    "karpenter",
    KarpenterStack,
    [/^aws_eks_node_group\./, /^aws_iam_role_policy_attachment\.eks/, /^aws_eks_pod_identity_association\./],
  ],
  [
    "karpenter-fargate",
    KarpenterFargateStack,
    [/^aws_eks_fargate_profile\./, /^aws_iam_openid_connect_provider\./, /^aws_iam_service_linked_role\./],
  ],
])(
  "in the stack %s, pools and classes go while all that Karpenter needs is there",
  async (name, Stack, more) => {
    const graph = await workspace(new Stack(newApp(), name)).graph();
    const outliving = graph.dependenciesOf(NODE_CLASS);
    for (const pattern of [...NEEDS, ...more]) {
      const needed = graph.addresses.filter((address) => pattern.test(address));
      expect(needed, `${pattern}`).not.toEqual([]);
      expect(needed.filter((address) => !outliving.includes(address))).toEqual([]);
    }
    expect(graph.dependenciesOf(NODE_POOL)).toContain(NODE_CLASS);
    expect(graph.dependenciesOf("helm_release.karpenter__controller")).toContain(
      "helm_release.karpenter__crds",
    );
    if (name === "karpenter") expect(graph.dependenciesOf("kubectl_manifest.inflate")).toContain(NODE_POOL);
  },
);
