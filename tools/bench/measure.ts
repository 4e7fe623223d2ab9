import { run } from "../sandbox.js";

export interface Sample {
  /** Seconds on the clock. */
  readonly wall: number;
  /** Seconds of CPU in all threads and child processes. A busy machine changes it far less than `wall`. */
  readonly cpu: number;
  /** Peak resident memory in MB, for a Node program that preloads `REPORT_MEMORY`. */
  readonly memory: number;
}

export interface Command {
  readonly line: string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** The exit code that the command must give. The default is 0. */
  readonly exitCode?: number;
}

export const REPORT_MEMORY = `process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS));`;

async function sample({ line, exitCode = 0, ...options }: Command): Promise<Sample> {
  const script = `TIMEFORMAT="time %3R %3U %3S"; LC_NUMERIC=C; time "$@"; [ $? = ${exitCode} ]`;
  const { stderr } = await run("bash", ["--norc", "-c", script, "bash", ...line], {
    ...options,
    maxBuffer: Infinity,
  });
  const [wall, user, system] = /^time (.+)$/m.exec(stderr)![1]!.split(" ").map(Number);
  return { wall: wall!, cpu: user! + system!, memory: Number(/^peak (\d+)$/m.exec(stderr)?.[1]) / 1024 };
}

function median(values: number[]): number {
  return [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)]!;
}

/** Runs the commands in turns, so that a change in the machine's load reaches all alike. Gives their medians. */
export async function sideBySide<Name extends string>(
  rounds: number,
  commands: Record<Name, Command>,
): Promise<Record<Name, Sample>> {
  const runs = Object.entries<Command>(commands).map(([name, command]) => ({
    name,
    command,
    samples: [] as Sample[],
  }));
  // The first round only fills the file cache.
  for (const { command } of runs) await sample(command);
  for (let round = 0; round < Number(process.env.BENCH_ROUNDS ?? rounds); round++) {
    for (const { command, samples } of runs) samples.push(await sample(command));
  }
  const medians = runs.map(({ name, samples }) => {
    const of = (key: keyof Sample): number => median(samples.map((each) => each[key]));
    return [name, { wall: of("wall"), cpu: of("cpu"), memory: of("memory") }];
  });
  return Object.fromEntries(medians);
}
