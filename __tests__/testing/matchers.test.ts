import { mkdtempSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DataAwsRegion } from "@cdktf/provider-aws/lib/data-aws-region/index.js";
import { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { SqsQueue } from "@cdktf/provider-aws/lib/sqs-queue/index.js";
import { Annotations, TerraformOutput, Testing } from "cdktf";
import { matchers, synthStack } from "cdktf-aws-clusters/testing";
import { describe, expect, it } from "vitest";
import { newApp, newStack } from "../support/synth.js";

expect.extend(matchers);

const stack = newStack();
new SqsQueue(stack, "jobs", {
  name: "jobs",
  delaySeconds: 5,
  tags: { Team: "a" },
  lifecycle: { ignoreChanges: ["tags"] },
});
new SqsQueue(stack, "mail", { name: "mail" });
new DataAwsRegion(stack, "here", { region: "eu-west-1" });
const json = synthStack(stack);

describe.each([
  ["toHaveResource", [SqsQueue], [IamRole]],
  ["toHaveResource", ["aws_sqs_queue"], ["aws_iam_role"]],
  [
    "toHaveResourceWithProperties",
    [SqsQueue, { name: "jobs" }],
    [SqsQueue, { name: "mail", delaySeconds: 5 }],
  ],
  ["toHaveDataSource", [DataAwsRegion], ["aws_sqs_queue"]],
  [
    "toHaveDataSourceWithProperties",
    [DataAwsRegion, { region: "eu-west-1" }],
    [DataAwsRegion, { region: "x" }],
  ],
  ["toHaveProvider", [AwsProvider], ["helm"]],
  ["toHaveProviderWithProperties", [AwsProvider, { region: "eu-west-1" }], [AwsProvider, { alias: "x" }]],
])("%s", (name, present, absent) => {
  it.each([stack, json, JSON.parse(json)])("passes and fails, also under .not (subject %#)", (subject) => {
    const assertion = (): any => expect(subject);
    assertion()[name](...present);
    assertion().not[name](...absent);
    expect(() => assertion()[name](...absent)).toThrow(/^Expected a /);
    expect(() => assertion().not[name](...present)).toThrow(/^Expected no /);
  });
});

describe("properties", () => {
  it.each([
    [{ delaySeconds: 5 }, { delaySeconds: "5" }],
    [{ delay_seconds: 5 }, { delay_seconds: 6 }],
    [{ tags: { Team: "a" } }, { tags: { team: "a" } }],
    [{ name: /^jo/ }, { name: /^x/ }],
    [{ name: expect.stringContaining("ob") }, { name: expect.any(Number) }],
    [
      { name: "mail", tags: undefined },
      { name: "jobs", tags: undefined },
    ],
    [{ lifecycle: { ignoreChanges: ["tags"] } }, { lifecycle: { ignoreChanges: [] } }],
    [{ tags: {} }, { name: {} }],
  ])("%j matches and %j does not", (right, wrong) => {
    expect(json).toHaveResourceWithProperties(SqsQueue, right);
    expect(json).not.toHaveResourceWithProperties(SqsQueue, wrong);
  });

  it("are shown with the nearest resource first", () => {
    const wanted = { name: "mail", delaySeconds: 9 };
    expect(() => expect(json).toHaveResourceWithProperties("aws_sqs_queue", wanted)).toThrow(
      [
        'Expected a resource aws_sqs_queue with { name: "mail", delaySeconds: 9 }. The nearest of 2:',
        "aws_sqs_queue.mail",
        "  delay_seconds: expected 9, found nothing",
        "aws_sqs_queue.jobs",
        '  name: expected "mail", found "jobs"',
        "  delay_seconds: expected 9, found 5",
      ].join("\n"),
    );
  });
});

describe("a misuse fails under .not too", () => {
  it.each([undefined, "cdk.tf.json", newApp(), Promise.resolve(json)])("with subject %#", (subject) => {
    expect(() => expect(subject).not.toHaveResource(IamRole)).toThrow("Give expect() a TerraformStack");
  });

  it.each([DataAwsRegion, class Construct {}, "SqsQueue", undefined])("with type %#", (type: any) => {
    expect(() => expect(json).not.toHaveResource(type)).toThrow("is not a resource");
  });

  it.each([
    ["toHaveResource", "aws_eks_clustr", "Did you mean aws_eks_cluster?"],
    ["toHaveResource", "aws_ekscluster", "Did you mean aws_eks_cluster?"],
    ["toHaveResource", "aws-eks-cluster", "Did you mean aws_eks_cluster?"],
    ["toHaveResource", "eks_cluster", "Did you mean aws_eks_cluster?"],
    ["toHaveResource", "asw_eks_cluster", "Did you mean aws_eks_cluster?"],
    ["toHaveResource", "aws_caller_identity", "There is no resource aws_caller_identity"],
    ["toHaveResource", "helm_releas", "Did you mean helm_release?"],
    ["toHaveResource", "kubectl_manifests", "Did you mean kubectl_manifest?"],
    ["toHaveDataSource", "aws_regoin", "Did you mean aws_region?"],
    ["toHaveProvider", "hlem", "Did you mean helm?"],
  ])("%s with the misspelt type %s", (matcher, type, message) => {
    expect(() => (expect(json).not as any)[matcher](type)).toThrow(message);
  });

  it("but not with a type that exists, or whose provider is unknown here", () => {
    const types =
      "random_string local_file aws_s3_bucket aws_route53_record kubectl_manifest null_resource terraform_data";
    for (const type of types.split(" ")) expect(json).not.toHaveResource(type);
    expect(json).not.toHaveProvider("awscc");
  });

  it.each<[any, object, string]>([
    [SqsQueue, { delaySecond: 5 }, "aws_sqs_queue has no argument delaySecond. Did you mean delaySeconds?"],
    ["aws_sqs_queue", { delay_secs: 5 }, "has no argument delay_secs"],
    ["aws_sqs_queue", { delayseconds: 5 }, "has no argument delayseconds"],
    ["aws_sqs_queue", { arn: "x" }, "has no argument arn"],
    [
      "aws_launch_template",
      { metadataOptions: { httpToken: "optional" } },
      "metadata_options has no argument httpToken",
    ],
    [
      "aws_security_group",
      { ingress: expect.arrayContaining([expect.objectContaining({ cidr_block: [] })]) },
      "ingress has no argument cidr_block",
    ],
    ["kubectl_manifest", { yamlBodi: {} }, "Did you mean yamlBody?"],
  ])("with a misspelt property (%#)", (type, properties, message) => {
    expect(() => expect(json).not.toHaveResourceWithProperties(type, properties)).toThrow(message);
  });

  it("but not with a property that the type takes", () => {
    const rule = { self: true, ipv6CidrBlocks: [], from_port: 1 };
    expect(json).not.toHaveResourceWithProperties("aws_security_group", {
      ingress: [rule],
      dependsOn: [],
      tags: { any: 1 },
    });
    expect(json).not.toHaveResourceWithProperties("helm_release", {
      set: [{ name: "a" }],
      values: { any: 1 },
    });
  });

  it("with properties that would be ignored, or none", () => {
    const negated: any = expect(json).not;
    expect(() => negated.toHaveResource(IamRole, { name: "x" })).toThrow("takes no properties");
    expect(() => negated.toHaveResourceWithProperties(IamRole)).toThrow("needs an object");
  });
});

describe("synthStack", () => {
  it("gives what CDKTF's own helpers take", () => {
    expect(Testing.toHaveResource(json, "aws_sqs_queue")).toBe(true);
    expect(Testing.toHaveResource(json, "aws_iam_role")).toBe(false);
  });

  it("runs validations", () => {
    const invalid = newStack();
    invalid.node.addValidation({ validate: () => ["too big"] });
    expect(() => synthStack(invalid)).toThrow("too big");
  });

  it("fails on an error annotation", () => {
    const invalid = newStack();
    Annotations.of(invalid).addError("too small");
    expect(() => synthStack(invalid)).toThrow("[test] too small");
  });

  it("resolves references between stacks", () => {
    const app = newApp();
    const [producer, consumer] = [newStack({ app, id: "a" }), newStack({ app, id: "b" })];
    new TerraformOutput(consumer, "url", { value: new SqsQueue(producer, "jobs").url });
    expect(Object.values(JSON.parse(synthStack(producer)).output)).toEqual([
      { sensitive: true, value: "${aws_sqs_queue.jobs.url}" },
    ]);
    expect(consumer).toHaveDataSource("terraform_remote_state");
  });
});

it("a matcher leaves nothing in the working folder", () => {
  const [home, empty] = [process.cwd(), mkdtempSync(join(tmpdir(), "matchers-"))];
  process.chdir(empty);
  try {
    expect(json).toHaveResourceWithProperties(SqsQueue, { name: "jobs" });
  } finally {
    process.chdir(home);
  }
  expect(readdirSync(empty)).toEqual([]);
});
