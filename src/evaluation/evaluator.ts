import { Document, PLACEHOLDER, isRecord, partAt, Unknown, UNKNOWN, unknownIn } from "./values.js";
import { callFunction } from "./functions.js";
import { parseTemplate, type Syntax } from "./syntax.js";

/** Gives the value of a reference, such as `["var", "name"]` or `["aws_vpc", "main", "id"]`. */
type Resolver = (path: readonly unknown[]) => unknown;

/** Works out values of Terraform's JSON syntax, as far as their references are known. */
export class Evaluator {
  private readonly parsed = new Map<string, Syntax | undefined>();

  value(json: unknown, resolve: Resolver): unknown {
    if (Array.isArray(json)) return json.map((item) => this.value(item, resolve));
    if (isRecord(json))
      return callFunction("{}", this.value(Object.entries(json).flat(), resolve) as unknown[]);
    if (typeof json !== "string" || !/[$%]\{/.test(json)) return json;
    if (!this.parsed.has(json)) this.parsed.set(json, parseTemplate(json));
    const syntax = this.parsed.get(json);
    return syntax ? evaluate(syntax, resolve) : UNKNOWN;
  }
}

/** The value of an expression that refers to nothing. Any reference in it is unknown. */
export function constantOf(syntax: Syntax): unknown {
  return evaluate(syntax, () => UNKNOWN);
}

/** Follows attribute names and indexes into a value. */
export function descend(start: unknown, steps: readonly unknown[]): unknown {
  return steps.reduce((value, step) => {
    if (value instanceof Unknown) return new Unknown(value.isNew);
    if (step instanceof Unknown) return UNKNOWN;
    const part = Array.isArray(value) ? value[Number(step)] : partAt(value, [String(step)]);
    return part === undefined ? UNKNOWN : part;
  }, start);
}

function evaluate(syntax: Syntax, resolve: Resolver): unknown {
  const all = (list: readonly Syntax[]): unknown[] => list.map((item) => evaluate(item, resolve));
  switch (syntax.kind) {
    case "value":
      return syntax.value;
    case "name":
      return UNKNOWN;
    case "template":
      return joinText(all(syntax.parts));
    case "call":
      return callFunction(syntax.name, all(syntax.args));
    case "path":
      if (syntax.root.kind === "name") return resolve([syntax.root.name, ...all(syntax.steps)]);
      return descend(evaluate(syntax.root, resolve), all(syntax.steps));
  }
}

function joinText(parts: readonly unknown[]): unknown {
  const unknown = unknownIn(parts.map((part) => (part instanceof Document ? UNKNOWN : part)));
  const text = parts
    .map((part) =>
      part instanceof Unknown
        ? (part.partialText ?? PLACEHOLDER)
        : part instanceof Document
          ? PLACEHOLDER
          : part,
    )
    .join("");
  return unknown ? new Unknown(unknown.isNew, text) : text;
}
