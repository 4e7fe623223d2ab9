import { parse, parseAllDocuments } from "yaml";

/** The first error in YAML or JSON text. An alias that holds itself, or that expands without bounds, is one. */
export function yamlError(text: string): Error | undefined {
  try {
    const documents = parseAllDocuments(text, { logLevel: "error" });
    const [failure] = documents.flatMap(({ errors }) => errors);
    if (!failure) JSON.stringify(documents.map((document) => document.toJS()));
    return failure;
  } catch (cause) {
    return new Error("An alias holds itself, is unknown or expands too far", { cause });
  }
}

/** The data in YAML or JSON text, or undefined if it cannot be read. */
export function yamlData(text: string): unknown {
  try {
    // JSON refuses data that an alias has made part of itself.
    return JSON.parse(JSON.stringify(parse(text, { logLevel: "error" })));
  } catch {
    return undefined;
  }
}
