// The props that a definition declares for its add-on.
import { checkArnPatterns, checkArns } from "../aws/formats.js";
import type { Problems } from "../terraform/problem.js";
import type { Field, Shape, Shapes } from "../terraform/props/shape.js";
import type { AddonFacts, PropDeclaration } from "./definition.js";
import { SHAPES } from "./shapes.generated.js";

const TYPES: Readonly<Record<Extract<PropDeclaration["type"], string>, Shape>> = {
  string: "string",
  number: "number",
  boolean: "boolean",
  strings: { list: "string" },
  arns: { list: "string" },
  resources: { list: "string" },
  data: "document",
};

type Declarations = Readonly<Record<string, PropDeclaration>>;

/** The shapes in which `AddonProps` has the definition's props too. */
export function shapesWith(definition: AddonFacts & { logGroup?: unknown; queue?: unknown }): Shapes {
  const fields = {
    ...(definition.logGroup ? SHAPES.AddonLogProps?.fields : {}),
    ...(definition.queue ? SHAPES.AddonQueueProps?.fields : {}),
    ...fieldsOf(definition.props ?? {}),
    ...SHAPES.AddonProps?.fields,
  };
  return { ...SHAPES, AddonProps: { fields } };
}

function fieldsOf(declarations: Declarations): Record<string, Field> {
  return Object.fromEntries(
    Object.entries(declarations).map(([name, declaration]) => [name, fieldOf(declaration)]),
  );
}

function fieldOf({ type, required, literal, choices, minItems, formerNames }: PropDeclaration): Field {
  const shape = typeof type === "object" ? { fields: fieldsOf(type) } : (TYPES[type] ?? "document");
  return {
    shape: choices ? { oneOf: choices.map((is) => ({ is })) } : shape,
    required: required || undefined,
    literal: literal || undefined,
    identifier: type === "resources" || type === "arns" || undefined,
    external: true,
    minItems,
    upstream: formerNames,
  };
}

/** The props that only say which resources the policy covers. */
export function resourceProps(declarations: Declarations): string[] {
  return Object.keys(declarations).filter((name) => declarations[name]?.type === "resources");
}

export function* checkOwnProps(declarations: Declarations, props: object): Problems {
  const lists = props as Readonly<Record<string, readonly string[] | undefined>>;
  for (const name of resourceProps(declarations)) yield* checkArnPatterns(name, lists[name]);
  for (const name of Object.keys(declarations).filter((each) => declarations[each]?.type === "arns"))
    yield* checkArns(name, lists[name]);
}
