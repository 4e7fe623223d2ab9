import { spawn } from "node:child_process";

export type Environment = Record<string, string | undefined>;

export interface RunOptions {
  readonly cwd?: string;
  /** Laid over the sandbox's variables. `undefined` removes one. */
  readonly env?: Environment;
  /** Text for standard input. */
  readonly input?: string;
  /** Gives the result of a command that fails, where the default is to throw with its output. */
  readonly allowFailure?: boolean;
}

export interface RunResult {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs a program to its end, with exactly the variables in `options.env`. */
export async function runProgram(command: string, args: string[], options: RunOptions): Promise<RunResult> {
  const child = spawn(command, args, { cwd: options.cwd, env: options.env });
  // A program may exit without reading its input.
  child.stdin.on("error", () => {}).end(options.input);
  const [stdout, stderr, code] = await Promise.all([
    child.stdout.setEncoding("utf8").toArray(),
    child.stderr.setEncoding("utf8").toArray(),
    new Promise<number>((done, fail) => child.on("error", fail).on("close", (status) => done(status ?? 128))),
  ]);
  const result = { code, stdout: stdout.join(""), stderr: stderr.join("") };
  if (code !== 0 && !options.allowFailure) throw failure([command, ...args], result);
  return result;
}

export function failure(commandLine: string[], { code, stdout, stderr }: RunResult): Error {
  return new Error(`${commandLine.join(" ")} exited with ${code}:\n${stderr}\n${stdout.slice(-4000)}`);
}
