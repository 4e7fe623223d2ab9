import { Fn, Lazy, TerraformOutput, TerraformStack } from "cdktf";
import { Construct } from "constructs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { base64, joinLists, tf } from "../../src/terraform/expressions/expression.js";
import { literal } from "../../src/terraform/expressions/literal.js";
import { Site } from "../../src/terraform/site.js";
import { evaluate } from "../sandbox/index.js";
import { hostileText } from "../support/hostile-text.js";
import { newApp, variable } from "../support/synth.js";

const WORD = 'a"b\\${c}\n';

function program() {
  const stack = new TerraformStack(newApp(), "test");
  // A variable's default is not a template, so it is given as it stands.
  const word = variable(stack, "word", WORD).stringValue;
  const number = variable(stack, "number", 7).numberValue;
  const list = variable(stack, "list", ["x", "y"]).listValue;
  const result = async (value: unknown) => {
    new TerraformOutput(stack, "result", { value });
    return (await evaluate(stack)).result;
  };
  return { site: new Site(new Construct(stack, "c")), word, number, list, result };
}

/** Texts with holes. A hole is a string token, a number token, or a function of a token. */
const templates = fc
  .sample(
    fc.array(fc.oneof({ weight: 2, arbitrary: hostileText }, fc.constantFrom(0, 1, 2)), { maxLength: 5 }),
    { seed: 20261225, numRuns: 800 },
  )
  // CDKTF finds a number token by its digits, so it must not touch other digits or signs.
  .map((parts) => parts.flatMap((part) => (part === 1 ? [part, " "] : [part])))
  .filter(
    (parts) =>
      parts.length > 1 &&
      !/[-|\d.+]\0/.test(
        parts.map((part) => (part === 1 ? "\0" : part === 0 || part === 2 ? "t" : part)).join(""),
      ),
  );

const fill = (holes: unknown[]) =>
  templates.map(
    (parts) => `${parts.map((part) => (typeof part === "number" ? holes[part] : part)).join("")}`,
  );
const EXPECTED = fill([WORD, 7, WORD.toUpperCase()]);

describe("real Terraform", () => {
  it("gives back literal text byte for byte, with tokens in it", async () => {
    const { word, number, result } = program();
    expect(await result(fill([word, number, Fn.upper(word)]).map(literal))).toEqual(EXPECTED);
  });

  it("would not without literal()", async () => {
    await expect(program().result("${nothing.here}")).rejects.toThrow(/undeclared resource/);
  });

  it("gives back text that went through an expression, and through base64", async () => {
    const { word, number, result } = program();
    const texts = fill([word, number, Fn.upper(word)]);
    const [plain, encoded] = await result([tf`${texts}`, texts.map(base64)]);
    expect(plain).toEqual(EXPECTED);
    expect(encoded.map((text: string) => Buffer.from(text, "base64").toString())).toEqual(EXPECTED);
  });

  it("gives back JSON and YAML documents with any keys, values and tokens", async () => {
    const { site, word, number, list, result } = program();
    const keys = [
      ...new Set([
        ...fc.sample(hostileText, { seed: 7, numRuns: 300 }),
        "__proto__",
        "//",
        "_children",
        "_metadata",
        "camelCase",
      ]),
    ];
    const documentOf = (texts: string[], count: unknown, items: unknown) => ({
      texts,
      byKey: Object.fromEntries(keys.map((key) => [key, { [key]: key }])),
      count,
      items,
      empty: [{}, [], "", null, false, 0],
    });
    const document = documentOf(fill([word, number, Fn.upper(word)]), number, list);
    const expected = documentOf(EXPECTED, 7, ["x", "y"]);
    const [json, yaml, plain] = await result([
      site.json("json", document),
      site.yaml("yaml", document),
      literal(site.json("plain", expected)),
    ]);
    expect(JSON.parse(json)).toEqual(expected);
    expect(JSON.parse(plain)).toEqual(expected);
    expect(parse(yaml)).toEqual(expected);
  });

  it("evaluates expressions inside CDKTF's functions, and the other way round", async () => {
    const { word, list, number, result } = program();
    const lazy = Lazy.stringValue({ produce: () => 'say "hi"' });
    const values = await result([
      Fn.element(tf`true ? ${list} : []`.asList, 1),
      tf`length(${Fn.split("b", word)}) + ${number}`,
      tf`${{ "a.b": lazy, none: undefined }}`,
      joinLists(["x", "z"], list, undefined),
    ]);
    expect(values).toEqual(["y", 9, { "a.b": 'say "hi"' }, ["x", "z", "y"]]);
  });
});
