import { parseArgs } from "node:util";
import type { Arguments, Command } from "./command.js";

/** Checks a command's arguments against its options. Throws a plain `Error` for the first mistake. */
export function parseArguments(name: string, command: Command, args: readonly string[]): Arguments {
  const kinds = new Map(Object.entries({ ...command.options, json: "flag" }));
  const options = Object.fromEntries(
    [...kinds].map(([option, kind]) => [option, { type: kind === "flag" ? "boolean" : "string" } as const]),
  );
  const { tokens, positionals } = parseArgs({ args: [...args], options, strict: false, tokens: true });
  const refuse = (cause: string): Error => new Error(`${cause} See: cdktf-aws-clusters ${name} --help`);

  const given = new Map<string, string[]>();
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { rawName, value } = token;
    const kind = kinds.get(token.name);
    const earlier = given.get(token.name) ?? [];
    if (!kind)
      throw refuse(`Unknown option ${rawName}. The options are --${[...kinds.keys()].join(", --")}.`);
    if (kind === "flag" && value !== undefined) throw refuse(`${rawName} takes no value.`);
    if (kind !== "flag" && (!value || value.startsWith("--"))) throw refuse(`${rawName} needs a value.`);
    if (kind === "value" && earlier.length > 0) throw refuse(`${rawName} is given twice.`);
    given.set(token.name, [...earlier, value ?? ""]);
  }
  const extra = positionals[command.maxPositionals];
  if (extra !== undefined) throw refuse(`Unexpected argument ${JSON.stringify(extra)}.`);

  return {
    positionals,
    value: (option) => given.get(option)?.[0],
    values: (option) => given.get(option) ?? [],
    flag: (option) => given.has(option),
  };
}

/** A second reader of standard input would find it empty. */
export function checkOneStandardInput(paths: readonly string[]): void {
  if (paths.filter((path) => path === "-").length > 1)
    throw new Error("Only one file can come from standard input (-). Give the others by their paths.");
}

/** The files of `--state`, among whose clusters `--cluster` chooses. */
export function statePaths(args: Arguments): readonly string[] {
  const paths = args.values("state");
  if (paths.length === 0 && args.value("cluster"))
    throw new Error("--cluster has no effect without --state.");
  checkOneStandardInput(paths);
  return paths;
}
