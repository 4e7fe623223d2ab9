import { Annotations } from "cdktf";
import type { IConstruct } from "constructs";
import { within, type Problem } from "../problem.js";
import { existingState, stateOf } from "./app-state.js";

/** A problem, with the path of the construct that was given the prop. */
export interface ReportedProblem {
  readonly construct: string;
  readonly prop: string;
  readonly cause: string;
  readonly fix: string;
}

/** What synth throws, once, with every problem of every stack. */
export class InvalidPropsError extends Error {
  constructor(readonly problems: readonly ReportedProblem[]) {
    const count = problems.length === 1 ? "1 problem" : `${problems.length} problems`;
    const list = problems.map(
      (problem, i) => `${i + 1}. [${problem.construct}] ${describe(problem, "\n   ")}`,
    );
    super(`cdktf-aws-clusters found ${count}:\n\n${list.join("\n\n")}\n`);
    this.name = "InvalidPropsError";
    // The frames would all be inside this library and CDKTF.
    this.stack = `${this.name}: ${this.message}`;
  }

  /**
   * After `jest.resetModules()`, a part of the library that loads late brings its own copy of this class.
   * @internal
   */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return (value as Error | undefined)?.name === "InvalidPropsError";
  }
}

export interface Finding {
  readonly scope: IConstruct;
  readonly problem: Problem;
}

type Origins = Map<string, { owner: IConstruct; prop: string }>;

export function describe({ prop, cause, fix }: Problem, separator = " "): string {
  return `${prop === "" ? "" : `${prop} `}${cause}${separator}${fix}`;
}

/** Says that the child with this id was made from a prop of the owner, whose path its problems then get. */
export function setOrigin(parent: IConstruct, id: string, owner: IConstruct, prop: string): void {
  stateOf<Origins>(parent, "origins", () => new Map()).set(id, { owner, prop });
}

/** Moves a problem to the construct whose props the user wrote. */
export function locate(scope: IConstruct, problem: Problem): Finding {
  const origin = scope.node.scope && existingState<Origins>(scope.node.scope, "origins")?.get(scope.node.id);
  if (!origin) return { scope, problem };
  const [nested = problem] = within(origin.prop, [problem]);
  return locate(origin.owner, nested);
}

/** Silences the warning with this id for a construct, a stack or an app, and all that is in it. */
export function acknowledgeWarning(scope: IConstruct, id: string): void {
  stateOf(scope, "acknowledged warnings", () => new Set<string>()).add(id);
}

export function errorsOf(findings: readonly Finding[]): ReportedProblem[] {
  const errors = new Map<string, ReportedProblem>();
  for (const finding of findings.filter(({ problem }) => problem.warningId === undefined)) {
    const { scope, problem } = locate(finding.scope, finding.problem);
    const reported = {
      construct: scope.node.path,
      prop: problem.prop,
      cause: problem.cause,
      fix: problem.fix,
    };
    // One bad name goes into several derived ones.
    const key = JSON.stringify([reported.construct, reported.prop, reported.cause]);
    if (!errors.has(key)) errors.set(key, reported);
  }
  return [...errors.values()];
}

/** Gives a warning once, unless it is acknowledged. */
export function warn(finding: Finding): void {
  const id = finding.problem.warningId;
  if (id === undefined) return;
  const isAcknowledged = (scope: IConstruct): boolean | undefined =>
    existingState<Set<string>>(scope, "acknowledged warnings")?.has(id);
  if (finding.scope.node.scopes.some(isAcknowledged)) return;
  const { scope, problem } = locate(finding.scope, finding.problem);
  const message = `${describe(problem)} [warning id: ${id}]`;
  const given = stateOf(scope, "given warnings", () => new Set<string>());
  if (given.has(message)) return;
  given.add(message);
  Annotations.of(scope).addWarning(message);
  // The cdktf command, which sets this variable, prints annotations itself. Nothing else does.
  if (process.env.CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS === undefined)
    console.warn(`Warning: [${scope.node.path}] ${message}`);
}
