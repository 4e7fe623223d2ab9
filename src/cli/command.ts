/** What a command found. `run.ts` prints `json` with `--json`, and `text` without. */
export interface Outcome {
  /** 0 is fine, 1 is unsafe or impossible. For bad usage or input, throw a plain `Error`: that exits with 2. */
  readonly exitCode: 0 | 1;
  readonly text: string;
  readonly json: object;
}

export interface Arguments {
  readonly positionals: readonly string[];
  /** The value of an option that may be given once. */
  value(option: string): string | undefined;
  /** Every value of an option that may be repeated. */
  values(option: string): readonly string[];
  flag(option: string): boolean;
}

/** A subcommand. Its file exports one as `command`, and `commands.ts` lists it. */
export interface Command {
  /** What `--help` prints. */
  readonly usage: string;
  /** Its options, without `--help` and `--json`, which every command has. */
  readonly options: Readonly<Record<string, "value" | "values" | "flag">>;
  readonly maxPositionals: number;
  run(args: Arguments): Outcome | Promise<Outcome>;
  /** For a command that runs another program, whose arguments, output and exit code are that program's own. */
  runProgram?(program: string, args: readonly string[]): Promise<number>;
}
