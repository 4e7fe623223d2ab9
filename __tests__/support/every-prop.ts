// Holds a set of example props complete against a construct's shape, and sees each prop take effect.
import { expect, it } from "vitest";
import { casesOf, isObjectShape, type Shape, type Shapes } from "../../src/terraform/props/shape.js";
import { InvalidPropsError } from "../../src/terraform/synth/findings.js";

type Keys = (string | number)[];

interface EveryProp {
  readonly shapes: Shapes;
  readonly type: string;
  /** Props that synth accepts, which together set every field. */
  readonly examples: Record<string, object>;
  /** All that the props lead to, as text. */
  readonly render: (props: any) => string;
  /** Fields, with no map keys or indexes, that another test covers. */
  readonly elsewhere: RegExp;
  /** Required fields whose values choose what is written, and are not written themselves. */
  readonly indirect?: RegExp;
}

/** Every field below a shape, with the keys of lists and maps left out. */
export function fieldsOf(shapes: Shapes, shape: Shape, parent: string): string[] {
  return casesOf(shape, shapes).flatMap((option) => {
    if (typeof option === "string") return [];
    if ("list" in option) return fieldsOf(shapes, option.list, parent);
    if ("map" in option) return fieldsOf(shapes, option.map, parent);
    if (!isObjectShape(option)) return [];
    return Object.entries(option.fields).flatMap(([name, field]) => [
      parent + name,
      ...fieldsOf(shapes, field.shape, `${parent}${name}.`),
    ]);
  });
}

/** Every field that a value sets, with the keys that lead to it. */
function usesOf(
  shapes: Shapes,
  value: any,
  shape: Shape,
  parent: string,
  keys: Keys,
): { field: string; keys: Keys; value: any }[] {
  if (typeof value !== "object" || value === null) return [];
  return casesOf(shape, shapes).flatMap((option) =>
    Object.entries(value).flatMap(([key, item]) => {
      if (typeof option === "string") return [];
      if ("list" in option || "map" in option)
        return usesOf(shapes, item, "list" in option ? option.list : option.map, parent, [...keys, key]);
      if (!isObjectShape(option) || !option.fields[key]) return [];
      const here = { field: parent + key, keys: [...keys, key], value: item };
      return [here, ...usesOf(shapes, item, option.fields[key].shape, `${here.field}.`, here.keys)];
    }),
  );
}

function without(props: object, keys: Keys): object {
  const copy = JSON.parse(JSON.stringify(props));
  delete keys.slice(0, -1).reduce((part, key) => part[key], copy)[keys.at(-1)!];
  return copy;
}

const scalarsOf = (value: unknown): unknown[] =>
  typeof value === "object" ? Object.values(value ?? {}).flatMap(scalarsOf) : [value];

/** Declares one test for each field: leaving it out has to change the result. */
export function testEveryProp({ shapes, type, examples, render, elsewhere, indirect }: EveryProp): void {
  const textOf = (props: object): string | undefined => {
    try {
      return render(props);
    } catch (thrown) {
      if (thrown instanceof InvalidPropsError) return undefined;
      throw thrown;
    }
  };
  const uses = Object.entries(examples).flatMap(([name, props]) =>
    usesOf(shapes, props, { named: type }, "", []).map((use) => ({ ...use, name, props })),
  );
  const fields = [...new Set(fieldsOf(shapes, { named: type }, ""))].filter(
    (field) => !elsewhere.test(field),
  );
  const texts = new Map<string, string>();

  it.each(fields)("%s takes effect", (field) => {
    const use = uses.find((candidate) => candidate.field === field);
    expect(use, "an example sets it").toBeDefined();
    const { name, props, keys, value } = use!;
    const withIt = texts.get(name) ?? render(props);
    texts.set(name, withIt);
    const withoutIt = textOf(without(props, keys));
    expect(withoutIt === withIt, "leaving it out changes nothing").toBe(false);
    // A refusal shows only that the prop is needed, so its values have to be there too.
    if (withoutIt !== undefined || indirect?.test(field)) return;
    for (const scalar of scalarsOf(value).filter((item) => typeof item !== "boolean")) {
      expect(withIt).toContain(JSON.stringify(String(scalar)).slice(1, -1));
    }
  });
}
