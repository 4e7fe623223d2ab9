import { stringify } from "yaml";
import { descend, Evaluator } from "../evaluation/evaluator.js";
import { policyDocumentOf } from "../evaluation/policy-document.js";
import { contentOf, Document, isRecord, itemsOf, partAt, Unknown } from "../evaluation/values.js";

type Fields = Readonly<Record<string, unknown>>;

export const FORMS = ["data", "single", "list", "text", "source"] as const;
type Form = (typeof FORMS)[number];

/**
 * A value that a test may name in several forms: a document's data, its text, and the source that the stack's
 * JSON has, such as `${yamlencode(local.x)}`. Where one value and a list mean the same, it has both forms.
 */
export class Embedded {
  readonly forms: Readonly<Record<Form, unknown>>;

  constructor(data: unknown, others: Partial<Record<Form, unknown>> = {}) {
    this.forms = { data, single: data, list: data, text: data, source: data, ...others };
  }
}

/** A document that only Terraform can work out. */
export class UnknownDocument extends Embedded {}

/** Plain data, with everything that is embedded in one form. */
export function inForm(value: unknown, form: Form): unknown {
  return mapLeaves(value, (leaf) => (leaf instanceof Embedded ? inForm(leaf.forms[form], form) : leaf));
}

function mapLeaves(value: unknown, map: (leaf: unknown) => unknown, mapKey = (key: string) => key): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, map, mapKey));
  if (!isRecord(value) || value instanceof Embedded) return map(value);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [mapKey(key), mapLeaves(item, map, mapKey)]),
  );
}

const YAML_ARGUMENTS = ["values", "yaml_body", "configuration_values"];

/** Reads the documents of one stack's JSON. A reference to a resource or a variable stays as its text. */
export class DocumentReader {
  private readonly evaluator = new Evaluator();
  private readonly known = new Map<string, unknown>();

  constructor(private readonly stack: object) {}

  /** The block of a resource, data source or provider, with each document in it as an `Embedded`. */
  read(type: string, block: unknown): unknown {
    if (!isRecord(block)) return block;
    const fields = Object.entries(block).map(([name, value]) => {
      const read = mapLeaves(value, (leaf) => (typeof leaf === "string" ? this.readText(name, leaf) : leaf));
      return [name, type === "helm_release" && name === "values" ? withMergedValues(read) : read];
    });
    return Object.fromEntries(fields);
  }

  private readText(argument: string, source: string): unknown {
    const value = this.evaluate(source);
    const isYaml = YAML_ARGUMENTS.includes(argument);
    const data = asData(value, isYaml);
    if (data === source) {
      const isDocument = isYaml || /(^|_)policy$/.test(argument) || /(json|yaml)encode\(/.test(source);
      return isDocument && value instanceof Unknown ? new UnknownDocument(source) : source;
    }
    const text = value instanceof Document ? encode(data, source.includes("yamlencode(")) : asText(value);
    return new Embedded(partAt(data, ["Statement"]) ? withBothForms(data) : data, { text, source });
  }

  private evaluate(json: unknown): unknown {
    const evaluateLeaf = (leaf: unknown): unknown => {
      const value = this.evaluator.value(leaf, (path) => this.resolve(path));
      return value instanceof Unknown ? new Unknown(false, String(leaf)) : value;
    };
    return mapLeaves(json, evaluateLeaf, (key) => String(asText(evaluateLeaf(key))));
  }

  private resolve(path: readonly unknown[]): unknown {
    const [root, name, ...steps] = path.map(String);
    const block = (...keys: (string | undefined)[]): unknown => partAt(this.stack, keys.map(String));
    if (root === "local")
      return descend(
        this.once(`local.${name}`, () => this.evaluate(block("locals", name))),
        steps,
      );
    if (root === "data" && name === "aws_iam_policy_document" && /json$/.test(String(steps[1]))) {
      const args = (): unknown => mapLeaves(this.evaluate(block("data", name, steps[0]) ?? {}), asText);
      return this.once(`data.${steps[0]}`, () => policyDocumentOf(args() as Fields));
    }
    return new Unknown(false, `\${${path.join(".")}}`);
  }

  private once(key: string, compute: () => unknown): unknown {
    if (!this.known.has(key))
      this.known.set(key, new Unknown(false)).set(key, compute() ?? new Unknown(false));
    return this.known.get(key);
  }
}

function asText(value: unknown): unknown {
  return value instanceof Unknown ? (value.partialText ?? "${(known at plan)}") : value;
}

/** Text is taken for a document if it is a JSON object, or a YAML map where YAML is expected. */
function asData(value: unknown, isYaml: boolean): unknown {
  return mapLeaves(value, (leaf) => {
    if (leaf instanceof Document) return asData(leaf.content, false);
    const text = asText(leaf);
    const content =
      typeof text === "string" && (isYaml || (leaf === value && /^\s*\{/.test(text))) && contentOf(text);
    return isRecord(content) ? content : text;
  });
}

function encode(data: unknown, asYaml: boolean): string {
  return asYaml ? stringify(data, { lineWidth: 0 }) : JSON.stringify(data);
}

/** IAM takes one value as a list of one, anywhere below a statement. */
function withBothForms(value: unknown, key = ""): unknown {
  if (isRecord(value))
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, withBothForms(item, name)]));
  const list = itemsOf(value);
  if (list.some(isRecord)) return list.map((item) => withBothForms(item));
  const isFixed = ["Version", "Id", "Sid", "Effect"].includes(key);
  return list.length === 1 && !isFixed ? new Embedded(value, { single: list[0], list }) : value;
}

/** Helm lays each document over those before it: maps merge, and anything else replaces. */
function withMergedValues(list: unknown): unknown {
  const merge = (under: unknown, over: unknown): unknown =>
    isRecord(under) && isRecord(over)
      ? {
          ...under,
          ...Object.fromEntries(
            Object.entries(over).map(([key, item]) => [key, merge(partAt(under, [key]), item)]),
          ),
        }
      : over;
  const unknown = itemsOf(list).find((item) => item instanceof UnknownDocument);
  const merged = unknown ?? itemsOf(inForm(list, "data")).filter(isRecord).reduce(merge, {});
  return new Embedded(list, { single: merged });
}

/**
 * A stack's JSON with Helm values, manifests, policies and add-on configuration as data, in place of their text or
 * of `${yamlencode(local.x)}`. It is for CDKTF's own `Testing.toHaveResourceWithProperties` and for snapshots.
 */
export function expandDocuments(json: string): string {
  const stack = JSON.parse(json) as Record<string, Record<string, Fields> | undefined>;
  const reader = new DocumentReader(stack);
  const expand = (section: Record<string, Fields> | undefined): unknown =>
    section &&
    Object.fromEntries(
      Object.entries(section).map(([type, blocks]) => [
        type,
        Object.fromEntries(
          Object.entries(blocks).map(([name, block]) => [name, inForm(reader.read(type, block), "data")]),
        ),
      ]),
    );
  return JSON.stringify(
    { ...stack, resource: expand(stack.resource), data: expand(stack.data) },
    undefined,
    2,
  );
}
