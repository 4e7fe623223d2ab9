import { parseArguments } from "./arguments.js";
import type { Outcome } from "./command.js";
import { COMMANDS } from "./commands.js";
import { packageVersion } from "./package.js";

interface Printout {
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs the command line, and returns what to print. It never throws. */
export async function run(argv: readonly string[]): Promise<Printout> {
  const asJson = argv.includes("--json");
  const jsonText = (value: object): string => `${JSON.stringify(value, undefined, 2)}\n`;
  try {
    const ofProgram = await runProgram(argv);
    if (ofProgram) return ofProgram;
    const { exitCode, text, json } = await dispatch(argv);
    return { exitCode, stdout: asJson ? jsonText(json) : `${text.trimEnd()}\n`, stderr: "" };
  } catch (error) {
    const message = describe(error);
    return { exitCode: 2, stdout: asJson ? jsonText({ error: message }) : "", stderr: `${message}\n` };
  }
}

async function runProgram([name = "", program, ...args]: readonly string[]): Promise<Printout | undefined> {
  if (!Object.hasOwn(COMMANDS, name) || !program || /^-|^help$/.test(program)) return undefined;
  const loaded = await COMMANDS[name]?.load();
  return loaded?.command.runProgram?.(program, args).then(
    (exitCode) => ({ exitCode, stdout: "", stderr: "" }),
    (error: unknown) => ({ exitCode: 1, stdout: "", stderr: `${describe(error)}\n` }),
  );
}

async function dispatch(argv: readonly string[]): Promise<Outcome> {
  const wantsHelp =
    argv.includes("--help") || argv.includes("-h") || argv[0] === "help" || argv.join(" ") === "sandbox help";
  const [name, ...args] = argv.filter((arg, index) => arg !== "--json" && !(index === 0 && arg === "help"));
  if (argv.includes("--version") || name === "-v") return answer("version", packageVersion());

  const entry = name !== undefined && Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (name === undefined || entry === undefined) {
    if (wantsHelp) return answer("usage", overview());
    throw new Error(
      name === undefined ? overview() : `Unknown command ${JSON.stringify(name)}.\n\n${overview()}`,
    );
  }
  const { command } = await entry.load();
  return wantsHelp ? answer("usage", command.usage) : command.run(parseArguments(name, command, args));
}

function answer(key: string, text: string): Outcome {
  return { exitCode: 0, text, json: { [key]: text } };
}

function overview(): string {
  return [
    "Usage: cdktf-aws-clusters COMMAND [OPTIONS]",
    "",
    ...Object.entries(COMMANDS).map(([name, { summary }]) => `  ${name.padEnd(11)}${summary}`),
    "",
    "  --json     Print the result as JSON",
    "  --help     Print a command's options",
    "  --version  Print this package's version",
    "",
    "Exit codes: 0 fine, 1 unsafe or impossible, 2 bad usage or input.",
  ].join("\n");
}

/** Bad input is a plain `Error`. A `TypeError` or a `RangeError` is a bug in this package, so its stack is printed. */
function describe(error: unknown): string {
  if (error instanceof TypeError || error instanceof RangeError) return error.stack ?? error.message;
  return error instanceof Error ? error.message : String(error);
}
