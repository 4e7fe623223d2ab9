// Reads YAML as Helm and kubectl do. Both use sigs.k8s.io/yaml, which is go-yaml v2 and then JSON. Its scalars follow
// neither version of the standard, so the parser here only gives the syntax.
import { isAlias, isMap, isScalar, isSeq, LineCounter, parseAllDocuments, type Scalar } from "yaml";
import { Expression } from "../terraform/expressions/expression.js";
import { isPlainObject, splitAtTokens } from "../terraform/expressions/tokens.js";
import { MAX_DEPTH, MAX_VALUES } from "../terraform/props/props.js";

/** Text that Helm and kubectl would refuse. The message names the line. */
export class YamlError extends Error {}

interface YamlDocument {
  readonly data: unknown;
  readonly line: number;
}

const TRUE = /^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const NULL = /^(~|null|Null|NULL|)$/;
const NOT_FINITE = /^([+-]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/;
const INTEGER = /^([+-]?)(0x[\da-f]+|0b[01]+|0o?[0-7]+|0|[1-9]\d*)$/i;
const FLOAT = /^[+-]?(\.\d+|\d+(\.\d*)?)(e[+-]?\d+)?$/i;
const STANDARD_TAG = "tag:yaml.org,2002:";

/** A token's braces and brackets are syntax to YAML, so a word stands in for it while the text is parsed. */
const STAND_IN = /TfToken(\d+)StandIn/g;

/** The documents of a text, without the empty ones. */
export function yamlDocuments(text: string): YamlDocument[] {
  // The parser does not take a lone carriage return for a line break, as the standard does.
  const fragments = splitAtTokens(text.replace(/\r\n?/g, "\n"));
  const source = fragments.map((each, place) => (place % 2 ? `TfToken${place}StandIn` : each)).join("");
  const restore = (value: string): string =>
    value.replace(STAND_IN, (word, place) => fragments[place] ?? word);
  const lineCounter = new LineCounter();
  const options = { schema: "failsafe", uniqueKeys: false, resolveKnownTags: false, prettyErrors: false };
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  return parseAllDocuments(source, { ...options, lineCounter }).flatMap(({ contents, errors: [failure] }) => {
    if (failure) throw new YamlError(`line ${lineAt(failure.pos[0])}: ${failure.message.replace(/\.$/, "")}`);
    const data = new DocumentReader(restore, lineAt).read(contents, 0);
    return data === null ? [] : [{ data, line: lineAt(contents?.range[0]) }];
  });
}

interface Located {
  readonly range?: readonly number[] | null;
}

class DocumentReader {
  /** An anchor has no entry's value while its own node is being read. */
  private readonly anchors = new Map<string, { value: unknown; size: number } | undefined>();
  private size = 0;

  constructor(
    private readonly restore: (text: string) => string,
    private readonly lineAt: (offset?: number) => number,
  ) {}

  read(node: unknown, depth: number): unknown {
    if (isAlias(node)) {
      const target = this.anchors.get(node.source);
      if (!target) this.refuse(node, `*${node.source} names no anchor that is complete before it`);
      this.count(node, target.size);
      return target.value;
    }
    if (!isScalar(node) && !isSeq(node) && !isMap(node)) return null;
    if (depth > MAX_DEPTH) this.refuse(node, `the data is over ${MAX_DEPTH} levels deep`);
    const before = this.size;
    this.count(node, 1);
    if (node.anchor) this.anchors.set(node.anchor, undefined);
    const value = isScalar(node)
      ? this.scalar(node)
      : isSeq(node)
        ? node.items.map((item) => this.read(item, depth + 1))
        : Object.fromEntries(
            node.items.flatMap(({ key, value }) => this.entries(node, key, value, depth + 1)),
          );
    if (node.anchor) this.anchors.set(node.anchor, { value, size: this.size - before });
    return value;
  }

  /** The last of two equal keys wins, even if it comes from a merge. Among merged maps the first wins. */
  private entries(map: Located, key: unknown, value: unknown, depth: number): [string, unknown][] {
    const [name, data] = [this.read(key, depth), this.read(value, depth)];
    const place = isScalar(key) ? key : map;
    if (name === "<<" && isScalar(key) && key.type === "PLAIN") {
      const sources = [data].flat().reverse();
      if (!sources.every(isPlainObject)) this.refuse(place, "<< takes a map, or a list of maps");
      return sources.flatMap((source) => Object.entries(source));
    }
    if (name instanceof Expression && isScalar(key)) return [[String(key.value), data]];
    if (typeof name === "object")
      this.refuse(place, "a key is not text, as in a template's {{ }} without quotes");
    return [[String(name), data]];
  }

  private scalar(node: Scalar): unknown {
    const text = this.restore(String(node.value ?? ""));
    const tag = node.tag?.replace(STANDARD_TAG, "!!");
    if (tag === "!!binary") return Buffer.from(text, "base64").toString();
    if (tag ? !/^!!(null|bool|int|float)$/.test(tag) : node.type !== "PLAIN") return text;
    if (NOT_FINITE.test(text)) this.refuse(node, `${text} is a number that JSON cannot hold`);
    const value = plainValue(text);
    if (tag && typeof value === "string") this.refuse(node, `the value is not a ${tag}`);
    return value;
  }

  /** Holds a document to the limits of props, so that aliases cannot make a short text huge. */
  private count(node: Located, values: number): void {
    this.size += values;
    if (this.size > MAX_VALUES) this.refuse(node, `the document has over ${MAX_VALUES} values`);
  }

  private refuse(node: Located, cause: string): never {
    throw new YamlError(`line ${this.lineAt(node.range?.[0])}: ${cause}`);
  }
}

/** go-yaml v2's `resolve`. Dates and numbers with colons stay text. */
function plainValue(text: string): unknown {
  if (NULL.test(text)) return null;
  if (TRUE.test(text) || FALSE.test(text)) return TRUE.test(text);
  const digits = /^[+\-\d]|^\.\d+(_\d+)*$/.test(text) ? text.replaceAll("_", "") : text;
  const [, sign, magnitude] = INTEGER.exec(digits) ?? [];
  if (magnitude !== undefined) {
    const integer = BigInt(magnitude.replace(/^0(?=\d)/, "0o")) * (sign === "-" ? -1n : 1n);
    if (Number.isSafeInteger(Number(integer))) return Number(integer);
    // Terraform holds what a JavaScript number would round.
    if (integer >= -(2n ** 63n) && integer < 2n ** 64n) return new Expression([String(integer)], []);
  }
  return FLOAT.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : text;
}
