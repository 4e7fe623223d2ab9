/** The data in TOML text. Throws if it is not TOML. */
export function parseToml(text: string): Record<string, unknown> {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- its types are for ES modules only
  const toml = require("smol-toml") as { parse(text: string, options: object): Record<string, unknown> };
  return toml.parse(text, { integersAsBigInt: "asNeeded" });
}
