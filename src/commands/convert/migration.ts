// Runs `migrate` on the part of the old state that the code takes over.
import type { MigrationBlocks } from "../../migration/file.js";
import { type MigrationReport, planMigration } from "../migrate/plan.js";
import { stackOf } from "../migrate/stack/stack.js";
import { objectOf } from "../state/json.js";
import type { StateResource } from "../state/state.js";
import type { Attempt } from "./attempt.js";
import { Bridge } from "./bridge.js";
import { ownerOf, type Path, stepsAsHcl } from "./hcl/syntax.js";
import { providerName } from "./modules/aws-providers.js";
import type { Declaration } from "./program/declaration.js";
import { Trial } from "./program/trial.js";
import { requirementsOf } from "./remainder/providers.js";
import { Evaluator } from "./values/evaluator.js";
import { Failure } from "./values/functions.js";
import { fromPlain, plainOf, type Value } from "./values/value.js";
import { Variables } from "./values/variables.js";

export interface PlannedMigration {
  readonly report: MigrationReport;
  readonly blocks: MigrationBlocks;
  readonly trial: Trial;
}

export function migrationFor(
  attempt: Attempt,
  declarations: readonly Declaration[],
  state: readonly StateResource[],
): PlannedMigration {
  const { configuration } = attempt.task;
  const valueOf = recordedValues(attempt, state);
  // `migrate` reads no HCL, so each reference into it becomes a variable, with the value that the state gives it.
  const variables: Record<string, object> = {};
  const names = new Map<string, string>();
  const trial = new Trial(declarations, attempt.task, (source) => {
    const name = names.get(source) ?? `hcl_${names.size}`;
    const value = valueOf(source);
    names.set(source, name);
    if (value !== undefined) variables[name] = { default: value };
    return `var.${name}`;
  });
  const own = stackOf(trial.json);
  const providers = configuration.blocks
    .filter(({ type }) => type === "provider")
    .map((block) => [providerName(block), {}] as const);
  const sources = [...requirementsOf(configuration)].flatMap(([name, { source }]) =>
    source ? [[name, { source }] as const] : [],
  );
  const stack = {
    ...own,
    variables,
    providers: new Map([...providers, ...own.providers]),
    requiredProviders: { ...own.requiredProviders, ...Object.fromEntries(sources) },
  };
  const moving = state.filter(
    ({ mode, address }) => mode === "data" || attempt.bridge.takeovers.has(ownerOf(address)),
  );
  return { ...planMigration(moving, stack), trial };
}

/** Works out a reference with every variable's value, and with the state's resources and data sources. */
function recordedValues(
  { task, bridge }: Attempt,
  state: readonly StateResource[],
): (source: string) => unknown {
  const { configuration } = task;
  const byAddress = new Map(state.filter(({ module }) => module === "").map((each) => [each.address, each]));
  const recorded = (path: Path): Value | undefined => {
    const resource = byAddress.get(
      path
        .slice(0, -1)
        .map((step, place) =>
          typeof step === "number" || place >= (path[0] === "data" ? 3 : 2)
            ? `[${JSON.stringify(step)}]`
            : stepsAsHcl([step]),
        )
        .join("")
        .slice(1),
    );
    const attribute = String(path.at(-1));
    const isOpen =
      resource && attribute in objectOf(resource.attributes) && !resource.sensitive.includes(attribute);
    return isOpen ? fromPlain(resource.attributes[attribute]) : undefined;
  };
  const variables = new Variables(task.variables, new Set(task.variables.keys()));
  const evaluator = new Evaluator(
    configuration,
    variables,
    new Bridge(configuration, task.stackFolder),
    recorded,
  );
  return (source) => {
    const expression = configuration.parser.expression(
      "stack.ts",
      bridge.expressions.get(source.replace(/^local\./, "")) ?? source,
    );
    try {
      return expression && plainOf(evaluator.evaluate(expression));
    } catch (error) {
      if (error instanceof Failure) return undefined;
      throw error;
    }
  };
}
