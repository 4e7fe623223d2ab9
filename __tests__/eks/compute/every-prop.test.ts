import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { SnsTopic } from "@cdktf/provider-aws/lib/sns-topic/index.js";
import { afterAll, describe, expect, it } from "vitest";
import { SHAPES } from "../../../src/eks/shapes.generated.js";
import { testEveryProp } from "../../support/every-prop.js";
import { newStack, synthJson } from "../../support/synth.js";
import { EVERY_PROP } from "./every-prop.js";
import { decoded, jsonOf, program, type Kind } from "./support.js";

// CDKTF records a stack trace for each token, which is most of the time of these 500 synths.
const { captureStackTrace } = Error;
Error.captureStackTrace = () => undefined;
afterAll(() => void (Error.captureStackTrace = captureStackTrace));

const PROPS: [Kind, string][] = [
  ["managed", "EksManagedNodeGroupProps"],
  ["self", "SelfManagedNodeGroupProps"],
  ["fargate", "FargateProfileProps"],
];

/** Constructs have tests of their own below, and statements have theirs with the roles. */
const ELSEWHERE = /^(cluster|provider|dependsOn|iamRole\.policyStatements\..*)$/;

/** EKS refuses Spot in a template, and the only other value of the endpoint's switch is refused. */
const REFUSED = /^metadataOptions\.httpEndpoint$/;
const NOT_MANAGED = /^instanceMarketOptions\.spotOptions/;

function textOf(kind: Kind, options: object): string {
  const json = jsonOf(kind, options);
  const templates = Object.values<any>(json.resource.aws_launch_template ?? {});
  return JSON.stringify([json, templates.map(({ user_data = "" }) => decoded(user_data))]);
}

describe.each(PROPS)("%s", (kind, type) => {
  const leftOut = [ELSEWHERE, REFUSED, ...(kind === "managed" ? [NOT_MANAGED] : [])];
  testEveryProp({
    shapes: SHAPES,
    type,
    examples: EVERY_PROP[kind],
    render: (options) => textOf(kind, options),
    elsewhere: new RegExp(leftOut.map(({ source }) => source).join("|")),
    indirect: /amiType|TemplatePath/,
  });

  it("gives the provider to every resource and data source, and dependsOn to every resource", () => {
    const stack = newStack();
    const provider = new AwsProvider(stack, "other", { region: "eu-west-1", alias: "other" });
    const topic = new SnsTopic(stack, "first");
    program(kind, { ...EVERY_PROP[kind].full, provider, dependsOn: [topic] })(stack);
    const { resource, data } = synthJson(stack);
    const partsOf = (section: object) =>
      Object.values(section).flatMap((byName) => Object.values<any>(byName));
    const resources = partsOf({ ...resource, aws_sns_topic: {} });
    expect(new Set([...resources, ...partsOf(data)].map((part) => part.provider))).toEqual(
      new Set(["aws.other"]),
    );
    for (const part of resources) expect(part.depends_on).toContain("aws_sns_topic.first");
    for (const part of partsOf(data)) expect(part.depends_on).toBeUndefined();
  });
});
