// A user's add-on has all that a built-in one has.
import { describe, expect, it } from "vitest";
import { Addon, Karpenter, type AddonDefinition, type AddonProps } from "../../src/index.js";
import { newCluster, PLAIN_CHART, valuesOf } from "../kubernetes/fixtures.js";
import { documentOf, newStack, onlyResource, problemsOf, synthJson, warningsOf } from "../support/synth.js";
import { addAll } from "./all.js";

const tolerations = [{ key: "team", operator: "Exists" } as const];
const nodeSelector = { team: "platform" };

interface LogsProps extends AddonProps {
  readonly days: number;
  readonly format?: string;
  readonly bucketArns?: readonly string[];
}

const LOGS: AddonDefinition<LogsProps> = {
  ...PLAIN_CHART,
  namespace: "logs",
  serviceAccounts: { serviceAccount: "logs" },
  props: {
    days: { type: "number", required: true, formerNames: ["retention"] },
    format: { type: "string", choices: ["json", "text"] },
    bucketArns: { type: "resources" },
  },
  pods: [
    { name: "collector", isDaemonSet: true, valuesPath: "collector", tolerations: [{ key: "own" }] },
    { name: "gateway", valuesPath: "gateway.pods" },
  ],
  values: ({ props }) => ({ days: props.days }),
  statements: ({ props }) => [
    { actions: ["s3:PutObject"], resources: props.bucketArns ?? ["*"] },
    { Effect: "Allow", Action: ["logs:PutLogEvents"], Resource: "*" },
  ],
  *check({ props, nodes }) {
    if (props.days === 0) yield { prop: "days", cause: "is 0.", fix: "Give 1 or more." };
    if (nodes.some(({ kind }) => kind === "fargate"))
      yield { prop: "cluster", cause: "has Fargate.", fix: "Use its log router.", warningId: "no-logs" };
  },
};

const logs = (props: object) => (stack: any) =>
  new Addon(stack, "logs", { cluster: newCluster(stack), ...props } as LogsProps, LOGS);

describe("a user's add-on", () => {
  it("writes its own props, statements of both forms, and the placement of all its pods", () => {
    const stack = newStack();
    logs({ days: 7, bucketArns: ["arn:aws:s3:::logs/*"], tolerations, nodeSelector })(stack);
    const json = synthJson(stack);
    expect(valuesOf(json, "logs")).toMatchObject({
      days: 7,
      collector: { nodeSelector, tolerations: [...tolerations, { key: "own" }] },
      gateway: { pods: { nodeSelector, tolerations } },
    });
    const { Statement } = documentOf(json, json.resource.aws_iam_policy.logs.policy);
    expect(Statement.map(({ Action, Resource }: any) => [Action, Resource].flat())).toEqual([
      ["s3:PutObject", "arn:aws:s3:::logs/*"],
      ["logs:PutLogEvents", "*"],
    ]);
    expect(onlyResource(json, "aws_eks_pod_identity_association").service_account).toBe("logs");
  });

  it.each<[object, string]>([
    [{}, "days is required"],
    [{ days: "7" }, "Give a number"],
    [{ retention: 7 }, "Did you mean days?"],
    [{ days: 7, format: "jsno" }, 'Did you mean "json"?'],
    [{ days: 7, bucketArns: ["logs"] }, "bucketArns[0]"],
    [{ days: 0 }, "days is 0. Give 1 or more."],
  ])("refuses %j", (props, message) => {
    expect(problemsOf(logs(props))).toContainEqual(expect.stringContaining(message));
  });

  it("checks the whole cluster, with what is declared after it", () => {
    const warnings = warningsOf((stack) => {
      const cluster = newCluster(stack);
      new Addon(stack, "logs", { cluster, days: 7 }, LOGS);
      cluster.addFargateProfile("apps", { selectors: [{ namespace: "apps" }] });
    });
    expect(warnings).toContainEqual(expect.stringMatching(/has Fargate.*no-logs/));
  });
});

it("every add-on and Karpenter put tolerations and nodeSelector where their charts read them", () => {
  const stack = newStack();
  const cluster = newCluster(stack);
  addAll(stack, cluster, { tolerations, nodeSelector });
  new Karpenter(stack, "karpenter", { cluster, version: "1.14.1", tolerations, nodeSelector });
  const json = synthJson(stack);
  const placed = (value: any, path = ""): string[] =>
    Object.entries<any>(value).flatMap(([key, item]) => {
      if (key !== "nodeSelector")
        return item && typeof item === "object" ? placed(item, `${path}${key}.`) : [];
      expect(item).toEqual(nodeSelector);
      expect(value.tolerations).toEqual(expect.arrayContaining(tolerations));
      return [path];
    });
  const releases = Object.keys(json.resource.helm_release);
  expect(Object.fromEntries(releases.map((id) => [id, placed(valuesOf(json, id)).sort()]))).toEqual({
    aws_ebs_csi_driver: ["controller.", "node."],
    aws_efs_csi_driver: ["controller.", "node."],
    aws_load_balancer_controller: [""],
    cert_manager: ["", "cainjector.", "startupapicheck.", "webhook."],
    cluster_autoscaler: [""],
    external_dns: [""],
    external_secrets: ["", "certController.", "webhook."],
    karpenter__controller: [""],
    karpenter__crds: [],
    metrics_server: [""],
  });
});
