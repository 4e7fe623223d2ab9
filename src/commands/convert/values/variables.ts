import { readdirSync } from "node:fs";
import { join } from "node:path";
import { readJsonFile } from "../../state/json-file.js";
import { type Configuration, readSource } from "../hcl/configuration.js";
import { attributeOf, type Block, type Expression, placeOf, stringOf, textOf } from "../hcl/syntax.js";
import { Restart } from "../refusal.js";
import { applyFunction } from "./functions.js";
import {
  asHcl,
  fromPlain,
  holesIn,
  isEmpty,
  isNull,
  list,
  map,
  NULL,
  opaque,
  plainOf,
  type Value,
  valueAt,
} from "./value.js";

const SECRET_NAME =
  /(pass(word|wd|phrase)|token|(api|access|private|secret|license|client)[_-]?(key|secret))$/i;

/** Whether a key's name says that its text is a secret. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

export interface Variable {
  readonly name: string;
  readonly block: Block;
  /** From a file of values, or else its default. */
  readonly value?: Value;
  /** What a file of values gave, as HCL. */
  readonly given?: string;
  readonly isSecret: boolean;
}

type Constants = (expression: Expression) => Value;

/** The configuration's variables, with the values of the files that Terraform loads by itself and then of `files`. */
export function readVariables(
  configuration: Configuration,
  files: readonly string[],
  constant: Constants,
): Map<string, Variable> {
  const { directory, parser, declared, overridden } = configuration;
  const names = readdirSync(directory).sort();
  const automatic = [/^terraform\.tfvars(\.json)?$/, /\.auto\.tfvars(\.json)?$/].flatMap((pattern) =>
    names.filter((name) => pattern.test(name)).map((name) => join(directory, name)),
  );
  const read = (path: string): [string, { value: Value; source: string }][] => {
    if (path.endsWith(".json"))
      return Object.entries(readJsonFile(path, "Give a .tfvars or .tfvars.json file.")).map(
        ([name, item]) => [name, { value: fromPlain(item), source: asHcl(fromPlain(item)) }],
      );
    const { attributes, blocks } = parser.body(readSource(path, path));
    const fault = blocks[0] ?? attributes.find(({ value }) => holesIn(constant(value)).length > 0);
    if (fault)
      throw new Error(`${placeOf(fault)} is not NAME = VALUE, which is all that a file of values may hold.`);
    return attributes.map(({ name, value }) => [name, { value: constant(value), source: textOf(value) }]);
  };
  const values = new Map([...automatic, ...files].flatMap(read));
  // Terraform passes over an unknown name too, and a file that is given by hand is more likely to be the wrong one.
  for (const path of files) {
    const names = read(path).map(([name]) => name);
    if (
      names.length > 0 &&
      configuration.jsonFiles.length === 0 &&
      !names.some((name) => declared.has(`variable.${name}`))
    )
      throw new Error(
        `--var-file ${path} sets ${names.slice(0, 5).join(", ")}, and the configuration has no such variable.`,
      );
  }
  const variables = [...declared.values()].filter(({ type }) => type === "variable");
  return new Map(
    variables.map((block) => {
      const [name = ""] = block.labels;
      const setting = (key: string): Value | undefined => {
        const attribute = overridden.has(`variable.${name}`) ? undefined : attributeOf(block, key);
        return attribute && constant(attribute.value);
      };
      const { value: given, source } = values.get(name) ?? {};
      const chosen =
        given && !(isNull(given) && plainOf(setting("nullable")) === false) ? given : setting("default");
      const value = chosen && conformed(chosen, attributeOf(block, "type")?.value, constant);
      const isMarked = [setting("sensitive"), setting("ephemeral")].some((each) => plainOf(each) === true);
      const isSecret =
        isMarked ||
        (value !== undefined && holdsSecret(name.replace(/(secret|credentials?)$/i, "token"), value));
      return [name, { name, block, value, given: source, isSecret }];
    }),
  );
}

function holdsSecret(name: string, value: Value): boolean {
  if (value.kind === "map") return value.entries.some((entry) => holdsSecret(entry.key, entry.value));
  if (value.kind === "list") return value.items.some((item) => holdsSecret(name, item));
  return isSecretName(name) && typeof plainOf(value) === "string" && !isEmpty(value);
}

/** A value as a type constraint converts it, with the defaults of optional attributes. */
function conformed(value: Value, type: Expression | undefined, constant: Constants): Value {
  if (!type || isNull(value)) return value;
  if (type.kind === "name" && value.kind === "scalar") {
    const convert = { string: String, number: Number, bool: (item: unknown) => String(item) === "true" }[
      type.name as "bool"
    ];
    return convert ? { ...value, value: convert(value.value) } : value;
  }
  if (type.kind !== "call") return value;
  const [inner] = type.args;
  if (type.name === "optional" || type.name === "()") return conformed(value, inner, constant);
  if (value.kind === "list") {
    const typeAt = (index: number): Expression | undefined =>
      inner?.kind === "list" ? inner.items[index] : inner;
    const items = list(value.items.map((item, index) => conformed(item, typeAt(index), constant)));
    return (type.name === "set" && applyFunction("toset", [items])) || items;
  }
  if (value.kind !== "map") return value;
  if (inner?.kind !== "object")
    return map(value.entries.map((entry) => ({ ...entry, value: conformed(entry.value, inner, constant) })));
  return map(
    inner.fields.map((field) => {
      const key = String(plainOf(constant(field.key)));
      const fallback =
        field.value.kind === "call" && field.value.name === "optional" ? field.value.args[1] : undefined;
      const own = valueAt(value, key) ?? NULL;
      const comments = value.entries.find((entry) => entry.key === key)?.comments;
      return {
        key,
        comments,
        value: conformed(isNull(own) && fallback ? constant(fallback) : own, field.value, constant),
      };
    }),
  );
}

/**
 * A variable stays a variable wherever a prop takes a token. Where the code needs its value, it is fixed:
 * the value is written into the code, and a validation holds the variable to it.
 */
export class Variables {
  /** Those whose values this run has read. */
  readonly written = new Set<Variable>();

  constructor(
    readonly all: ReadonlyMap<string, Variable>,
    private readonly fixed: Set<string>,
  ) {}

  read(name: string): Value {
    const variable = this.all.get(name);
    const constant = {
      address: `var.${name}`,
      comments: { above: (variable && stringOf(variable.block, "description"))?.trim().split("\n") ?? [] },
    };
    const value = variable?.isSecret ? undefined : variable?.value;
    if (!variable || !value || (fitsToken(value) && !this.fixed.has(name)))
      return opaque(constant.address, [name]);
    this.written.add(variable);
    return { ...value, constant };
  }

  /** Starts the conversion again if one of these can be fixed. */
  fix(names: readonly string[]): void {
    const fixable = names.filter((name) => {
      const variable = this.all.get(name);
      return variable?.value && !variable.isSecret && !this.fixed.has(name);
    });
    for (const name of fixable) this.fixed.add(name);
    if (fixable.length > 0) throw new Restart();
  }
}

/** An empty value means "not set" to a module, which a token cannot say. */
function fitsToken(value: Value): boolean {
  if (isEmpty(value)) return false;
  if (value.kind === "list")
    return !value.isSet && value.items.every((item) => typeof plainOf(item) === "string");
  return value.kind === "scalar" && typeof value.value !== "boolean";
}

/** A condition that holds while the variable has its present value. Sets of other things than text have no known order. */
export function holdsValue({ name, block, value }: Variable): string | undefined {
  if (!value) return undefined;
  const reference = `var.${name}`;
  if (value.kind !== "list" && value.kind !== "map") return `${reference} == ${asHcl(value)}`;
  if (isEmpty(value)) return `length(${reference}) == 0`;
  const type = attributeOf(block, "type");
  if (type && /set\((?!string)/.test(textOf(type.value))) return undefined;
  // In a collection of `any`, Terraform may turn numbers into text.
  const isLoose = type && /\(\s*any\s*\)/.test(textOf(type.value));
  const encoded = (source: string): string =>
    isLoose ? `replace(jsonencode(${source}), "\\"", "")` : `jsonencode(${source})`;
  return `${encoded(reference)} == ${encoded(asHcl(value))}`;
}
