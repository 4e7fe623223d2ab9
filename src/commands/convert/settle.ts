// Converts again and again, until the library, the HCL that stays and the old state all accept the result.
import { type Finding, isError } from "../migrate/findings.js";
import { stackOf } from "../migrate/stack/stack.js";
import { Attempt } from "./attempt.js";
import type { Task } from "./context.js";
import { findCycle } from "./cycles.js";
import { Decisions, keysOf, propsOf } from "./decisions.js";
import { ownerOf } from "./hcl/syntax.js";
import { migrationFor, type PlannedMigration } from "./migration.js";
import { isLocal, type ModuleCall } from "./modules/calls.js";
import { type Declaration, rankOf, valuesOf } from "./program/declaration.js";
import { lowered } from "./program/lowering.js";
import { StackFile } from "./program/stack-file.js";
import { Trial, type TrialProblem } from "./program/trial.js";
import { Restart } from "./refusal.js";
import { Remainder } from "./remainder/remainder.js";
import { blockersOf, holesIn, type Value, valueAt } from "./values/value.js";

export interface Conversion {
  readonly attempt: Attempt;
  readonly declarations: readonly Declaration[];
  readonly trial: Trial;
  readonly stackFile: StackFile;
  readonly remainder: Remainder;
  readonly migration?: PlannedMigration;
}

/** Each restart adds a decision that is never taken back for the same calls, so this ends. */
export function settle(task: Task): Conversion {
  const decisions = new Decisions();
  for (const call of task.calls) {
    const reason = whyNotConvertible(call, task);
    if (reason) decisions.keep(call.address, reason);
  }
  for (;;) {
    try {
      return convertOnce(new Attempt(task, decisions));
    } catch (error) {
      if (!(error instanceof Restart)) throw error;
    }
  }
}

function whyNotConvertible(
  { address, source, converter, major }: ModuleCall,
  { configuration }: Task,
): string | undefined {
  if (isLocal(source)) return "It is a local module. To convert the calls in it, run convert on its folder.";
  if (!converter) return "The library has no construct for this module.";
  if (major === undefined)
    return `Only these versions of ${converter.name} are converted: ${converter.majors.join(", ")}.`;
  if (configuration.overridden.has(address)) return "An override file changes it.";
  const reader = configuration.jsonFiles.find(({ text }) => text.includes(address));
  return reader && `${reader.name} refers to it, and JSON is not rewritten.`;
}

function convertOnce(attempt: Attempt): Conversion {
  const { state } = attempt.task;
  const declarations = lowered(attempt.declarations, attempt.bridge);
  const trial = new Trial(declarations, attempt.task);
  if (trial.problems.length > 0) answerProblems(attempt, trial.problems);
  avoidTakenAddresses(attempt, trial);
  const holes = declarations.flatMap(valuesOf).flatMap(holesIn);
  const stackFile = new StackFile(declarations);
  const remainder = new Remainder(
    attempt,
    holes.filter(({ member }) => !member).map(({ source }) => source),
    stackFile.definitions,
  );
  const read = [
    ...remainder.provisions.values(),
    ...holes.flatMap(
      ({ member, source }) =>
        (member && attempt.bridge.provisions.get(source.replace(/^local\.([\w-]+).*/, "$1"))) || [],
    ),
  ];
  for (const provision of read) {
    if ("code" in provision || !("output" in provision)) continue;
    // An add-on that is switched off has outputs too, which are null.
    const isThere =
      provision.kind === "member" &&
      (trial.has(provision.member) ||
        (!trial.constructs.has(provision.member.construct) && provision.output.includes(".")));
    if (!isThere)
      attempt.keep(
        provision.owner,
        `The configuration reads ${provision.output}, for which the construct has no field.`,
      );
  }
  // Its fields are not the module's, so only a construct can take it.
  for (const provision of remainder.provisions.values())
    if ("member" in provision && provision.member.path[0] === "clusterData")
      attempt.keep(provision.owner, "HCL that stays reads its cluster_data.");
  breakCycle(attempt, trial, findCycle(trial, declarations, remainder));
  const migration = state && declarations.length > 0 ? migrationFor(attempt, declarations, state) : undefined;
  if (migration) answerFindings(attempt, migration);
  return { attempt, declarations, trial, stackFile, remainder, migration };
}

/** A construct names its resources after its id, as a user may have done: `aws_kms_key.eks`. */
function avoidTakenAddresses(attempt: Attempt, trial: Trial): void {
  const { decisions, task } = attempt;
  const { resources, sources } = stackOf(trial.json);
  for (const [address, json] of [
    ...resources,
    ...[...sources].map(([name, each]) => [`data.${name}`, each] as const),
  ]) {
    const owner = task.configuration.declared.has(address) ? trial.ownerOf(json)?.owner : undefined;
    if (owner === undefined) continue;
    if (decisions.renamed.has(owner)) attempt.keep(owner, `As code, it would have a second ${address}.`);
    decisions.renamed.add(owner);
    decisions.takenOver.clear();
    throw new Restart();
  }
}

/** What is nearest to a prop's path, which may lead into what is not set. */
function nearestValue(props: Value, prop: string): Value {
  const keys = keysOf(prop);
  return (
    keys
      .map((_, place) => valueAt(props, ...keys.slice(0, place + 1)))
      .findLast((each) => each !== undefined) ?? props
  );
}

function answerProblems(attempt: Attempt, problems: readonly TrialProblem[]): never {
  const { decisions, variables } = attempt;
  const droppable = problems.filter(({ declaration: { id, method, props }, prop, cause }) => {
    const value = valueAt(props, ...keysOf(prop));
    const isOurs = decisions.fromState.get(id)?.has(prop);
    return (
      !method &&
      prop !== "" &&
      value &&
      !decisions.dropped.get(id)?.has(prop) &&
      (isOurs || cause.startsWith("has no effect"))
    );
  });
  for (const { declaration, prop, cause } of droppable)
    propsOf(decisions.dropped, declaration.id).set(prop, cause);
  if (droppable.length > 0) throw new Restart();
  variables.fix(
    problems
      .filter(({ cause }) => cause.includes("token"))
      .flatMap(({ declaration, prop }) => blockersOf(nearestValue(declaration.props, prop))),
  );
  // A later construct may be the cause of an earlier one's problem, and never the other way round.
  const { declaration, prop, cause, fix } = problems.toSorted(
    (a, b) => rankOf(b.declaration) - rankOf(a.declaration),
  )[0] as TrialProblem;
  const hasRawForm =
    declaration.className === "AwsAuth" || (declaration.method && declaration.method.name !== "addManifest");
  if (hasRawForm && !decisions.raw.has(declaration.owner)) {
    decisions.raw.add(declaration.owner);
    throw new Restart();
  }
  if (decisions.fromState.delete(declaration.id)) {
    decisions.unadvised.add(declaration.id);
    throw new Restart();
  }
  const reason = `${declaration.className} refuses it: ${[prop, cause, fix].filter(Boolean).join(" ")}`;
  const release = [...decisions.takenOver].find(
    ([, { construct, path }]) => construct === declaration.id && path[1] === "release",
  )?.[0];
  return attempt.keep(release ?? declaration.owner, reason);
}

/** What came last goes back to HCL: a manifest or a release, and a cluster only if nothing else is on the cycle. */
function breakCycle(attempt: Attempt, trial: Trial, cycle: readonly string[] | undefined): void {
  if (!cycle) return;
  const { resources } = stackOf(trial.json);
  const onCycle = cycle.flatMap((address) => trial.ownerOf(resources.get(address)) ?? []);
  const [last] = onCycle.toSorted((a, b) => rankOf(b) - rankOf(a));
  if (!last) return;
  const release = [...attempt.decisions.takenOver].find(([, { construct }]) => construct === last.id)?.[0];
  attempt.keep(release ?? last.owner, `As code, it would be on a cycle: ${cycle.join(", ")}.`);
}

/** Sets the props that `migrate` asks for. A call that would still lose something stays, unless it is a cluster. */
function answerFindings(attempt: Attempt, { report, trial }: PlannedMigration): void {
  const { decisions } = attempt;
  let isChanged = false;
  for (const item of [...report.findings, ...report.updates]) {
    for (const [name, value] of Object.entries(item.fix?.props ?? {})) {
      const found = trial.locate(item.fix?.construct ?? "", name);
      if (
        !found ||
        found.declaration.method ||
        decisions.unadvised.has(found.declaration.id) ||
        /"<[^"]*>"/.test(JSON.stringify(value))
      )
        continue;
      const present = valueAt(found.declaration.props, ...keysOf(found.prop));
      const settings = propsOf(decisions.fromState, found.declaration.id);
      // What the user wrote stays, even where the state differs.
      const isWanted = present ? present.isDefault : "kind" in item && isError(item as Finding);
      if (!isWanted || settings.has(found.prop)) continue;
      settings.set(found.prop, value);
      isChanged = true;
    }
  }
  if (isChanged) throw new Restart();
  for (const { kind, address, message } of report.findings.filter(isError)) {
    const owner = ownerOf(address);
    const call = attempt.converted.find((each) => each.address === owner);
    const mustMove =
      call?.converter.isCluster || (call?.converter.name.endsWith("node-group") && call.major < 21);
    if (attempt.bridge.takeovers.has(owner) && !mustMove)
      attempt.keep(owner, `The move would not be safe (${kind}): ${address} ${message}`);
  }
}
