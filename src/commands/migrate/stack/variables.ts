import { closest } from "fastest-levenshtein";
import { constantOf } from "../../../evaluation/evaluator.js";
import { parseAttributes, parseTemplate } from "../../../evaluation/syntax.js";
import { unknownIn } from "../../../evaluation/values.js";
import { readJsonFile, readTextFile } from "../../state/json-file.js";
import { type JsonObject, objectOf } from "../../state/json.js";
import type { Finding } from "../findings.js";
import type { Stack } from "./stack.js";

/** Where Terraform takes input variables from, the weakest first. */
interface VariableSources {
  readonly environment: Readonly<Record<string, string | undefined>>;
  readonly files: readonly string[];
  /** Each is `NAME=VALUE`. */
  readonly assignments: readonly string[];
}

const HOW_TO_MAKE = "Give the .tfvars or .tfvars.json file that Terraform gets.";

/** The stack with the given values in place of its variables' defaults. No error quotes a value. */
export function withVariables(stack: Stack, { environment, files, assignments }: VariableSources): Stack {
  const names = Object.keys(stack.variables);
  const fromText = (name: string, text: string, source: string): [string, unknown] => [
    name,
    parseAs(String(objectOf(stack.variables[name]).type ?? "string"), text, source),
  ];
  const values = new Map([
    ...names.flatMap((name) => {
      const text = environment[`TF_VAR_${name}`];
      return text === undefined ? [] : [fromText(name, text, `TF_VAR_${name}`)];
    }),
    ...files.flatMap((file) => Object.entries(readVariableFile(file))),
    ...assignments.map((assignment) => {
      const [, name, text = ""] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
      if (name === undefined) throw new Error("--var is not of the form NAME=VALUE.");
      if (names.includes(name)) return fromText(name, text, `--var ${name}`);
      const hint = names.length > 0 ? ` Did you mean ${closest(name, names)}?` : "";
      throw new Error(`--var ${name} names no variable of the stack.${hint}`);
    }),
  ]);
  const variables = Object.entries(stack.variables).map(([name, block]) => [
    name,
    values.has(name) ? { ...objectOf(block), default: converted(values.get(name), block) } : block,
  ]);
  return { ...stack, variables: Object.fromEntries(variables) };
}

/** Terraform takes the text as it is for a primitive type, and as an expression for any other. */
function parseAs(type: string, text: string, source: string): unknown {
  if (["string", "number", "bool"].includes(type)) return text;
  const syntax = parseTemplate(`\${${text}\n}`);
  const value = syntax && constantOf(syntax);
  if (!syntax || unknownIn(value))
    throw new Error(`${source} is not a value of the type ${type}. Write it as in a .tfvars file.`);
  return value;
}

function converted(value: unknown, block: unknown): unknown {
  const { type } = objectOf(block);
  if (typeof value !== "string") return value;
  return type === "bool" ? value === "true" || value === "1" : type === "number" ? Number(value) : value;
}

function readVariableFile(path: string): JsonObject {
  if (path.endsWith(".json")) return readJsonFile(path, HOW_TO_MAKE);
  const refuse = (cause: string): Error => new Error(`--var-file ${path} ${cause}. ${HOW_TO_MAKE}`);
  const text = readTextFile(path);
  try {
    const entries = parseAttributes(text).map(([name, syntax]) => [name, constantOf(syntax)] as const);
    const [computed] = entries.find(([, value]) => unknownIn(value)) ?? [];
    if (computed !== undefined)
      throw refuse(`gives ${computed} an expression, and Terraform takes only values`);
    return Object.fromEntries(entries);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw refuse(`is not NAME = VALUE lines, ${error.message}`);
  }
}

/** One warning for each variable that the stack uses and that has no value here. */
export function* checkVariables(stack: Stack): Iterable<Finding> {
  const unset = Object.keys(stack.variables).filter(
    (name) => !("default" in objectOf(stack.variables[name])),
  );
  if (unset.length === 0) return;
  const { resources, sources, providers, locals, modules } = stack;
  const text = JSON.stringify([
    ...resources.values(),
    ...sources.values(),
    ...providers.values(),
    locals,
    modules,
  ]);
  const used = new Set(text.match(/(?<![\w.-])var\.[\w-]+/g));
  for (const address of unset.map((name) => `var.${name}`).filter((each) => used.has(each))) {
    const message =
      "has no value here, so what depends on it is not checked. Give it with --var-file or --var.";
    yield { kind: "unchecked", address, message };
  }
}
