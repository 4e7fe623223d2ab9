import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { SnsTopic } from "@cdktf/provider-aws/lib/sns-topic/index.js";
import { describe, expect, it } from "vitest";
import { SHAPES } from "../../../src/eks/shapes.generated.js";
import { casesOf, isObjectShape, type Shape } from "../../../src/terraform/shape.js";
import { InvalidPropsError } from "../../../src/terraform/synth.js";
import { newStack, synthJson } from "../../support/synth.js";
import { EVERY_PROP } from "./every-prop.js";
import { decoded, jsonOf, program, type Kind } from "./support.js";

// CDKTF records a stack trace for each token, which is most of the time of these 500 synths.
Error.captureStackTrace = () => undefined;

const PROPS: [Kind, string][] = [
  ["managed", "EksManagedNodeGroupProps"],
  ["self", "SelfManagedNodeGroupProps"],
  ["fargate", "FargateProfileProps"],
];

/** Constructs have tests of their own below, and statements have theirs with the roles. */
const ELSEWHERE = /^(cluster|provider|dependsOn|iamRole\.policyStatements\..*)$/;

/** EKS refuses Spot in a template, and the only other value of the endpoint's switch is refused. */
const REFUSED = { managed: /^instanceMarketOptions\.spotOptions/, self: /^$/, fargate: /^$/ };
const ONLY_VALUE = "metadataOptions.httpEndpoint";

type Keys = (string | number)[];

/** Every field below a shape, with the keys of lists and maps left out. */
function fieldsOf(shape: Shape, parent: string): string[] {
  return casesOf(shape, SHAPES).flatMap((option) => {
    if (typeof option === "string") return [];
    if ("list" in option) return fieldsOf(option.list, parent);
    if ("map" in option) return fieldsOf(option.map, parent);
    if (!isObjectShape(option)) return [];
    return Object.entries(option.fields).flatMap(([name, field]) => [
      parent + name,
      ...fieldsOf(field.shape, `${parent}${name}.`),
    ]);
  });
}

/** Every field that a value sets, with the keys that lead to it. */
function usesOf(
  value: any,
  shape: Shape,
  parent: string,
  keys: Keys,
): { field: string; keys: Keys; value: any }[] {
  if (typeof value !== "object") return [];
  return casesOf(shape, SHAPES).flatMap((option) =>
    Object.entries(value).flatMap(([key, item]) => {
      if (typeof option === "string") return [];
      if ("list" in option || "map" in option)
        return usesOf(item, "list" in option ? option.list : option.map, parent, [...keys, key]);
      if (!isObjectShape(option) || !option.fields[key]) return [];
      const here = { field: parent + key, keys: [...keys, key], value: item };
      return [here, ...usesOf(item, option.fields[key].shape, `${here.field}.`, here.keys)];
    }),
  );
}

function without(options: object, keys: Keys): object {
  const copy = JSON.parse(JSON.stringify(options));
  delete keys.slice(0, -1).reduce((part, key) => part[key], copy)[keys.at(-1)!];
  return copy;
}

/** Undefined where synth refuses the options. */
function textOf(kind: Kind, options: object): string | undefined {
  try {
    const json = jsonOf(kind, options);
    const userData = Object.values<any>(json.resource.aws_launch_template ?? {}).map(({ user_data = "" }) =>
      decoded(user_data),
    );
    return JSON.stringify([json, userData]);
  } catch (thrown) {
    if (thrown instanceof InvalidPropsError) return undefined;
    throw thrown;
  }
}

const scalarsOf = (value: unknown): unknown[] =>
  typeof value === "object" ? Object.values(value!).flatMap(scalarsOf) : [value];

describe.each(PROPS)("%s", (kind, type) => {
  const uses = Object.entries<object>(EVERY_PROP[kind]).flatMap(([name, options]) =>
    usesOf(options, { named: type }, "", []).map((use) => ({ ...use, name, options })),
  );
  const fields = [...new Set(fieldsOf({ named: type }, ""))].filter(
    (field) => !ELSEWHERE.test(field) && !REFUSED[kind].test(field),
  );
  const texts = new Map(
    Object.entries<object>(EVERY_PROP[kind]).map(([name, options]) => [name, textOf(kind, options)]),
  );

  it.each(fields.filter((field) => field !== ONLY_VALUE))("%s takes effect", (field) => {
    const use = uses.find((candidate) => candidate.field === field);
    expect(use, "every-prop.ts sets it").toBeDefined();
    const { name, options, keys, value } = use!;
    const withIt = texts.get(name);
    expect(withIt, `${name} is accepted`).toBeDefined();
    const withoutIt = textOf(kind, without(options, keys));
    expect(withoutIt).not.toBe(withIt);
    // A refusal shows only that the prop is needed, so its values have to be there too.
    if (withoutIt !== undefined || /amiType|TemplatePath/.test(field)) return;
    for (const scalar of scalarsOf(value).filter((item) => typeof item !== "boolean"))
      expect(withIt).toContain(JSON.stringify(String(scalar)).slice(1, -1));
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
