// Where a program's time goes, by V8's sampling profiler.
import { readFileSync } from "node:fs";
import type { Profiler, Runtime } from "node:inspector";
import { join } from "node:path";
import { run } from "../sandbox.js";
import { node, project } from "./project.js";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 15);

/** A sample belongs to the first stage that has a frame on its stack. */
export const STAGES: Readonly<Record<string, (frame: Runtime.CallFrame) => boolean>> = {
  "loading modules": ({ functionName }) => functionName === "require",
  "checks across constructs, and order": ({ functionName }) => functionName === "failOnErrors",
  "CDKTF's rendering": ({ url }) => url.endsWith("/cdktf/lib/app.js"),
  constructors: ({ url }) => url.endsWith(".cjs"),
  "garbage collection and the rest": () => true,
};

function addSamples(seconds: Map<string, number>, { nodes, samples, timeDeltas }: Profiler.Profile): void {
  const byId = new Map(nodes.map((each) => [each.id, each]));
  const parents = new Map(nodes.flatMap(({ id, children = [] }) => children.map((child) => [child, id])));
  const stackOf = (id?: number): Runtime.CallFrame[] =>
    id === undefined ? [] : [byId.get(id)!.callFrame, ...stackOf(parents.get(id))];
  for (const [index, id] of samples!.entries()) {
    const stack = stackOf(id);
    const [stage] = Object.entries(STAGES).find(([, isIn]) => stack.some(isIn))!;
    seconds.set(stage, (seconds.get(stage) ?? 0) + timeDeltas![index]! / 1e6 / ROUNDS);
  }
}

/** The mean seconds of each stage, for each of these programs. */
export async function profiles(...programs: string[][]): Promise<Map<string, number>[]> {
  const results = programs.map(() => new Map<string, number>());
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, args] of programs.entries()) {
      await run(process.execPath, ["--cpu-prof", "--cpu-prof-name=profile.json", ...args], node());
      addSamples(results[index]!, JSON.parse(readFileSync(join(project, "profile.json"), "utf8")));
    }
  }
  return results;
}
