import { Annotations, TerraformElement, TerraformStack } from "cdktf";
import type { Construct, IConstruct } from "constructs";
import { addressOf } from "../address.js";
import { error, within, type Problem, type Problems } from "../problem.js";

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
}

export function describe({ prop, cause, fix }: Problem, separator = " "): string {
  return `${prop === "" ? "" : `${prop} `}${cause}${separator}${fix}`;
}

interface Finding {
  readonly scope: IConstruct;
  readonly problem: Problem;
}

/** All that one app has to do and to check at synth. */
interface Agenda {
  readonly findings: Finding[];
  readonly steps: (() => void)[];
  readonly checks: { scope: IConstruct; check: () => Problems }[];
  readonly stacks: Set<TerraformStack>;
  readonly acknowledged: { scope: IConstruct; id: string }[];
  readonly warned: Set<string>;
}

const agendas = new WeakMap<IConstruct, Agenda>();
const origins = new WeakMap<IConstruct, Map<string, { owner: IConstruct; prop: string }>>();

/**
 * Runs the agenda before its stack is rendered. A validation would come too late: CDKTF resolves every
 * token first, and `Testing.synth` skips validations.
 */
class SynthHook extends TerraformElement {
  private hasJustRun = false;

  /** A stack that is rendered asks every element for this first. One that is prepared does not. */
  override toMetadata(): object {
    failOnErrors(this);
    this.hasJustRun = true;
    return {};
  }

  override toTerraform(): object {
    if (!this.hasJustRun) failOnErrors(this);
    this.hasJustRun = false;
    return {};
  }
}

function agendaOf(scope: IConstruct): Agenda {
  const root = scope.node.root;
  let agenda = agendas.get(root);
  if (!agenda) {
    agenda = { findings: [], steps: [], checks: [], stacks: new Set(), acknowledged: [], warned: new Set() };
    agendas.set(root, agenda);
  }
  return agenda;
}

/** Makes the stack of this construct run the app's steps and checks when it is synthesized. */
export function watchStack(scope: Construct): void {
  const { stacks, checks } = agendaOf(scope);
  const stack = TerraformStack.of(scope);
  if (stacks.has(stack)) return;
  stacks.add(stack);
  new SynthHook(scope, "aws-clusters-checks");
  checks.push({ scope: stack, check: () => repeatedAddresses(stack) });
}

/** Says that the child with this id was made from a prop of the owner, whose path its problems then get. */
export function setOrigin(parent: IConstruct, id: string, owner: IConstruct, prop: string): void {
  origins.set(parent, (origins.get(parent) ?? new Map()).set(id, { owner, prop }));
}

/** Moves a problem to the construct whose props the user wrote. */
export function locate(scope: IConstruct, problem: Problem): Finding {
  const origin = scope.node.scope && origins.get(scope.node.scope)?.get(scope.node.id);
  if (!origin) return { scope, problem };
  const [nested = problem] = within(origin.prop, [problem]);
  return locate(origin.owner, nested);
}

export function record(scope: Construct, problem: Problem): void {
  watchStack(scope);
  agendaOf(scope).findings.push({ scope, problem });
}

/** Runs a step when the whole app is known. It runs more than once, and must create no construct. */
export function atSynth(scope: Construct, step: () => void): void {
  watchStack(scope);
  agendaOf(scope).steps.push(step);
}

/** Runs a check across constructs when the whole app is known. It gives errors and warnings only. */
export function checkAtSynth(scope: Construct, check: () => Problems): void {
  watchStack(scope);
  agendaOf(scope).checks.push({ scope, check });
}

/** Silences the warning with this id for a construct, a stack or an app, and all that is in it. */
export function acknowledgeWarning(scope: IConstruct, id: string): void {
  agendaOf(scope).acknowledged.push({ scope, id });
}

/** Stops a constructor that cannot go on, with the problems found so far. */
export function failNow(scope: IConstruct): never {
  throw new InvalidPropsError(errorsOf(agendaOf(scope).findings));
}

function failOnErrors(scope: IConstruct): void {
  const agenda = agendaOf(scope);
  for (const step of agenda.steps) step();
  const late = agenda.checks.flatMap(({ scope, check }) =>
    [...check()].map((problem) => ({ scope, problem })),
  );
  const findings = [...agenda.findings, ...late];
  for (const finding of findings) warn(agenda, finding);
  const errors = errorsOf(findings);
  if (errors.length > 0) throw new InvalidPropsError(errors);
}

function errorsOf(findings: readonly Finding[]): ReportedProblem[] {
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

function warn(agenda: Agenda, finding: Finding): void {
  const id = finding.problem.warningId;
  if (id === undefined) return;
  const scopes = finding.scope.node.scopes;
  if (agenda.acknowledged.some((entry) => entry.id === id && scopes.includes(entry.scope))) return;
  const { scope, problem } = locate(finding.scope, finding.problem);
  const message = `${describe(problem)} [warning id: ${id}]`;
  if (agenda.warned.has(scope.node.path + message)) return;
  agenda.warned.add(scope.node.path + message);
  Annotations.of(scope).addWarning(message);
}

/** CDKTF merges two resources of one address into one, in silence. */
function* repeatedAddresses(stack: TerraformStack): Problems {
  const owners = new Map<string, string>();
  for (const construct of stack.node.findAll()) {
    const address = addressOf(construct);
    if (address === undefined || TerraformStack.of(construct) !== stack) continue;
    const first = owners.get(address);
    if (first === undefined) owners.set(address, construct.node.path);
    else {
      const cause = `${first} and ${construct.node.path} both have the address ${address}.`;
      yield error("", cause, "Give one of them another id or key.");
    }
  }
}
