// What eks-blueprints-addons has, and the add-ons do without.
import { expect, test } from "vitest";
import { ClusterAutoscaler, EksCluster } from "../../src/index.js";
import { policy, stateOf, under } from "./old-states.js";
import { jsonOf, migrate } from "./support.js";

const POLICY = "arn:aws:iam::123456789012:policy/cluster-autoscaler-1";
const name = { id: "cluster-autoscaler-1", name: "cluster-autoscaler-1", name_prefix: "cluster-autoscaler-" };

async function port(Action: string, Sid: string) {
  const trust = policy({ Sid, Action: "sts:AssumeRole", Principal: { AWS: "*" } });
  const state = stateOf(
    {
      'module.addons.aws_autoscaling_group_tag.aws_node_termination_handler["0"]': { id: "workers,managed" },
    },
    under("module.addons.module.cluster_autoscaler", {
      "aws_iam_role.this[0]": { ...name, assume_role_policy: trust },
      "aws_iam_policy.this[0]": { ...name, arn: POLICY, policy: policy({ Action, Resource: "*" }) },
      "aws_iam_role_policy_attachment.this[0]": { role: name.name, policy_arn: POLICY },
    }),
  );
  const stack = jsonOf((scope) => {
    const cluster = EksCluster.fromName(scope, "eks", "demo", { kubernetesVersion: "1.35" });
    new ClusterAutoscaler(scope, "autoscaler", { cluster });
  });
  const { findings } = (await migrate(state, stack)).report;
  return findings.filter(({ kind }) => /cut-off|destroy/.test(kind)).map(({ message }) => message);
}

test("an action that is never called, a role's trust in itself and the handler's tag are no loss", async () => {
  expect(await port("autoscaling:UpdateAutoScalingGroup", "ExplicitSelfRoleAssumption")).toEqual([]);
});

test("another action and another trust are", async () => {
  expect(await port("autoscaling:SuspendProcesses", "Anyone")).toEqual([
    "would no longer trust *.",
    expect.stringContaining("no longer be allowed autoscaling:SuspendProcesses"),
  ]);
});
