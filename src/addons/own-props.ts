// The props that a definition declares for its add-on.
import { checkArnPatterns } from "../aws/formats.js";
import type { Problems } from "../terraform/problem.js";
import type { Field, Shape, Shapes } from "../terraform/props/shape.js";
import type { PropDeclaration } from "./definition.js";
import { SHAPES } from "./shapes.generated.js";

const TYPES: Readonly<Record<PropDeclaration["type"], Shape>> = {
  string: "string",
  number: "number",
  boolean: "boolean",
  strings: { list: "string" },
  resources: { list: "string" },
  data: "document",
};

type Declarations = Readonly<Record<string, PropDeclaration>>;

/** The shapes in which `AddonProps` has these props too. */
export function shapesWith(declarations: Declarations): Shapes {
  const own = Object.entries(declarations).map(([name, declaration]) => [name, fieldOf(declaration)]);
  return { ...SHAPES, AddonProps: { fields: { ...Object.fromEntries(own), ...SHAPES.AddonProps?.fields } } };
}

function fieldOf({ type, required, choices, minItems, formerNames }: PropDeclaration): Field {
  return {
    shape: choices ? { oneOf: choices.map((is) => ({ is })) } : (TYPES[type] ?? "document"),
    required: required || undefined,
    identifier: type === "resources" || undefined,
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
}
