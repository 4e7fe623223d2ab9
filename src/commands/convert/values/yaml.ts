import {
  isMap,
  isScalar,
  isSeq,
  parseAllDocuments,
  type Node as YamlNode,
  isAlias,
  type Document,
} from "yaml";
import { entryFor, list, map, NULL, type Scalar, scalar, text, type Value } from "./value.js";

const HOLE = /hcl-hole-(\d+)-end/;
/** What may give several lines or a whole structure, and so change the document around it. */
const STRUCTURE = /\b(indent|(json|yaml)encode|(template)?file|join|format\w*|chomp|trimspace)\(|<<|\\n/;

/** The data of one YAML document whose text may have holes. Undefined if it cannot be told. */
export function decodedYaml(value: Value): Value | undefined {
  if (value.kind === "encoded") return value.content;
  if (value.kind !== "scalar" && value.kind !== "text") return undefined;
  const holes: Value[] = [];
  const asText = (part: Value): string => {
    if (part.kind === "scalar") return String(part.value ?? "");
    return part.kind === "text" ? part.parts.map(asText).join("") : `hcl-hole-${holes.push(part) - 1}-end`;
  };
  const source = asText(value);
  // Helm and Kubernetes read YAML 1.1, in which "yes" and "on" are booleans.
  const documents = [...parseAllDocuments(source, { version: "1.1", uniqueKeys: false, logLevel: "silent" })];
  const [document, second] = documents.filter(
    ({ contents }) => !isScalar(contents) || contents.value !== null,
  );
  if (!document) return map([]);
  const isUnsure = holes.some((hole) => hole.kind === "opaque" && STRUCTURE.test(hole.source));
  if (second || document.errors.length > 0 || isUnsure || /^\s*<<:/m.test(source)) return undefined;
  try {
    document.toJS();
  } catch {
    return undefined;
  }
  return valueOf(document.contents, document, holes);
}

function valueOf(node: unknown, document: Document, holes: readonly Value[]): Value {
  const inner = (part: unknown): Value => valueOf(part, document, holes);
  if (isAlias(node)) return inner(node.resolve(document));
  if (isSeq(node)) return list(node.items.map(inner));
  if (isMap(node)) {
    return map(
      node.items.map(({ key, value }, index) => {
        const before = [index === 0 && node.commentBefore, (key as YamlNode | null)?.commentBefore].filter(
          Boolean,
        );
        const above = before
          .flatMap((lines) => String(lines).split("\n"))
          .map((line) => line.trim())
          .filter(Boolean);
        const beside = isScalar(value) ? value.comment?.trim() : undefined;
        return entryFor(inner(key), inner(value), { above, beside });
      }),
    );
  }
  if (!isScalar(node)) return NULL;
  // Go's reader has neither dates nor numbers in base 60.
  if (node.value instanceof Object || node.format === "TIME") return scalar(node.source ?? "");
  if (typeof node.value !== "string") return scalar(node.value as Scalar);
  const parts = node.value
    .split(HOLE)
    .map((piece, place) => (place % 2 === 0 ? scalar(piece) : (holes[Number(piece)] ?? NULL)));
  const [before, hole, after] = parts;
  const isWhole =
    parts.length === 3 && [before, after].every((part) => part?.kind === "scalar" && part.value === "");
  if (!hole || !isWhole) return text(parts);
  if (node.type !== "PLAIN") return hole.kind === "opaque" ? { ...hole, type: "string" } : text([hole]);
  return hole.kind === "encoded" ? hole.content : hole;
}
