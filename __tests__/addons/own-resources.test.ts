import { CloudwatchLogGroup } from "@cdktf/provider-aws/lib/cloudwatch-log-group/index.js";
import { expect, it } from "vitest";
import { Addon, EksCluster } from "../../src/index.js";
import { documentOf, newStack, onlyResource, synthJson } from "../support/synth.js";

it("gives a chart and its policy the real name of a log group that has a generated suffix", () => {
  const stack = newStack();
  const group = new CloudwatchLogGroup(stack, "pods", { namePrefix: "/eks/pods-" });
  new Addon(
    stack,
    "logs",
    { cluster: EksCluster.fromName(stack, "eks", "prod") },
    {
      chart: "aws-for-fluent-bit",
      repository: "https://aws.github.io/eks-charts",
      version: "0.1.35",
      namespace: "logging",
      serviceAccounts: { serviceAccount: "fluent-bit" },
      values: () => ({ cloudWatchLogs: { logGroupName: group.name } }),
      statements: () => [{ Effect: "Allow", Action: "logs:PutLogEvents", Resource: `${group.arn}:*` }],
    },
  );
  const json = synthJson(stack);
  const values = documentOf(json, onlyResource(json, "helm_release").values[0]);
  const [statement] = documentOf(json, onlyResource(json, "aws_iam_policy").policy).Statement;
  expect(values.cloudWatchLogs.logGroupName).toBe("${aws_cloudwatch_log_group.pods.name}");
  expect(statement.Resource).toBe("${aws_cloudwatch_log_group.pods.arn}:*");
});
