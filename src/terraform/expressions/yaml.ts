import { parse, parseAllDocuments } from "yaml";

/** The first syntax error in YAML or JSON text. */
export function yamlFault(text: string): Error | undefined {
  return parseAllDocuments(text).flatMap(({ errors }) => errors)[0];
}

/** The data in YAML or JSON text, or undefined if it cannot be read. */
export function yamlData(text: string): unknown {
  try {
    return parse(text, { logLevel: "error" });
  } catch {
    return undefined;
  }
}
