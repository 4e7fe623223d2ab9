import { TerraformElement, TerraformStack } from "cdktf";
import type { IConstruct } from "constructs";
import { addressOf } from "../address.js";
import { error, type Problem, type Problems } from "../problem.js";
import { KEEP_ONE_RELEASE, stateOf, TWO_RELEASES } from "./app-state.js";
import { CreationOrder, type Wait } from "./creation-order.js";
import { errorsOf, InvalidPropsError, warn, type Finding, type ReportedProblem } from "./findings.js";
import { DependencyGraph } from "./graph.js";

/** What an app has to do at synth, in this order, and what came of it the last time. */
interface SynthTasks {
  readonly findings: Finding[];
  readonly steps: (() => void)[];
  readonly checks: { scope: IConstruct; check: () => Problems }[];
  readonly waits: ((graph: DependencyGraph) => Iterable<Wait>)[];
  readonly hooks: Map<TerraformStack, IConstruct>;
  order?: CreationOrder;
  /** Undefined until the tasks have run, and again once there are new ones. */
  outcome?: Outcome;
}

interface Outcome {
  readonly errors: readonly ReportedProblem[];
  /** How many addresses each stack had. An Aspect or a test may add more. */
  readonly sizes: ReadonlyMap<TerraformStack, number>;
  readonly rendered: Set<TerraformStack>;
}

const HOOK_ID = "aws-clusters-checks";

/**
 * Runs the app's tasks before its stack is rendered. A validation would come too late: CDKTF resolves every
 * token first, and `Testing.synth` skips validations.
 */
class SynthHook extends TerraformElement {
  private hasJustRun = false;

  /** A stack that is rendered asks every element for this first. One that is prepared does not. */
  override toMetadata(): object {
    failOnErrors(this.cdktfStack, true);
    this.hasJustRun = true;
    return {};
  }

  override toTerraform(): object {
    if (!this.hasJustRun) failOnErrors(this.cdktfStack, false);
    this.hasJustRun = false;
    return { locals: tasksOf(this).order?.locals.get(this.cdktfStack) };
  }
}

function tasksOf(scope: IConstruct): SynthTasks {
  return stateOf<SynthTasks>(scope.node.root, "synth tasks", () => ({
    findings: [],
    steps: [],
    checks: [],
    waits: [],
    hooks: new Map(),
  }));
}

/** Makes the stack of this construct run the app's tasks when it is synthesized, and gives them to add to. */
export function watchStack(scope: IConstruct): SynthTasks {
  const tasks = tasksOf(scope);
  const stack = TerraformStack.of(scope);
  tasks.outcome = undefined;
  if (!tasks.hooks.has(stack)) {
    tasks.hooks.set(stack, new SynthHook(scope, HOOK_ID));
    tasks.checks.push({ scope: stack, check: () => checkStack(stack, tasks) });
  }
  return tasks;
}

export function record(scope: IConstruct, problem: Problem): void {
  watchStack(scope).findings.push({ scope, problem });
}

/** Runs a step when the whole app is known. It may run more than once, and must create no construct. */
export function atSynth(scope: IConstruct, step: () => void): void {
  watchStack(scope).steps.push(step);
}

/** Runs a check across constructs when the whole app is known. It gives errors and warnings only. */
export function checkAtSynth(scope: IConstruct, check: () => Problems): void {
  watchStack(scope).checks.push({ scope, check });
}

/** Asks what should wait for what when the whole app is known. */
export function orderAtSynth(scope: IConstruct, waits: (graph: DependencyGraph) => Iterable<Wait>): void {
  watchStack(scope).waits.push(waits);
}

/** Stops a constructor that cannot go on, with the problems found so far. */
export function failNow(scope: IConstruct): never {
  throw new InvalidPropsError(errorsOf(tasksOf(scope).findings));
}

/** The tasks run once for all stacks, and again only if the program may have changed since. */
function failOnErrors(stack: TerraformStack, isRendering: boolean): void {
  const tasks = tasksOf(stack);
  const last = tasks.outcome;
  const isCurrent = last?.sizes.get(stack) === sizeOf(stack) && !(isRendering && last.rendered.has(stack));
  const outcome = isCurrent ? last : run(tasks);
  tasks.outcome = outcome;
  if (isRendering) outcome.rendered.add(stack);
  if (outcome.errors.length > 0) throw new InvalidPropsError(outcome.errors);
}

function run(tasks: SynthTasks): Outcome {
  tasks.order?.undo();
  for (const step of tasks.steps) step();
  const late = tasks.checks.flatMap(({ scope, check }) =>
    [...check()].map((problem) => ({ scope, problem })),
  );
  const findings = [...tasks.findings, ...late];
  findings.forEach(warn);
  const errors = errorsOf(findings);
  const graph = new DependencyGraph();
  const waits = errors.length > 0 ? [] : tasks.waits.flatMap((ask) => [...ask(graph)]);
  tasks.order = new CreationOrder(graph, waits);
  const sizes = new Map([...tasks.hooks.keys()].map((stack) => [stack, sizeOf(stack)]));
  return { errors, sizes, rendered: new Set() };
}

/** CDKTF adds a remote state for each stack that this one reads, which changes nothing here. */
function sizeOf(stack: TerraformStack): number {
  const addresses = stack.node.findAll().map(addressOf);
  return addresses.filter((address) => address && !address.startsWith("data.terraform_remote_state.")).length;
}

function* checkStack(stack: TerraformStack, { hooks }: SynthTasks): Problems {
  const owners = new Map<string, string>();
  for (const construct of stack.node.findAll()) {
    // The first release kept its state to itself, and left only this.
    if (construct.node.id === HOOK_ID && hooks.get(TerraformStack.of(construct)) !== construct)
      yield error("", TWO_RELEASES, KEEP_ONE_RELEASE);
    const address = addressOf(construct);
    if (address === undefined || TerraformStack.of(construct) !== stack) continue;
    const first = owners.get(address);
    if (first === undefined) owners.set(address, construct.node.path);
    else {
      // CDKTF would merge the two into one, in silence.
      const cause = `${first} and ${construct.node.path} both have the address ${address}.`;
      yield error("", cause, "Give one of them another id or key.");
    }
  }
}
