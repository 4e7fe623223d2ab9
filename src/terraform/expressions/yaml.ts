/** The first syntax error in YAML or JSON text. */
export function yamlFault(text: string): Error | undefined {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most programs never need it
  const yaml = require("yaml") as typeof import("yaml");
  return yaml.parseAllDocuments(text).flatMap(({ errors }) => errors)[0];
}
