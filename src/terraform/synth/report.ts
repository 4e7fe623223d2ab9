import type { TerraformResource } from "cdktf";
import type { Construct } from "constructs";
import { literal } from "../expressions/literal.js";
import type { Problems } from "../problem.js";
import { atSynth, describe, locate, record } from "./synth.js";

interface Precondition {
  readonly condition: string;
  readonly errorMessage: string;
}

const waiting = new WeakMap<Construct, Precondition[]>();
const newestResource = new WeakMap<Construct, TerraformResource>();

/** Keeps errors and warnings for synth. A plan check goes on the next resource that the construct creates. */
export function report(scope: Construct, problems: Problems): void {
  for (const problem of problems) {
    if (!problem.condition) {
      record(scope, problem);
      continue;
    }
    const located = locate(scope, problem);
    const errorMessage = literal(`[${located.scope.node.path}] ${describe(located.problem)}`);
    waitingList(scope).push({ condition: problem.condition.asString, errorMessage });
  }
}

/** Puts the plan checks that wait in this construct on one of its resources. */
export function attachPlanChecks(scope: Construct, resource: TerraformResource): void {
  newestResource.set(scope, resource);
  const checks = waiting.get(scope)?.splice(0) ?? [];
  if (checks.length === 0) return;
  const precondition = [...(resource.lifecycle?.precondition ?? []), ...checks];
  resource.lifecycle = { ...resource.lifecycle, precondition };
}

function waitingList(scope: Construct): Precondition[] {
  let list = waiting.get(scope);
  if (!list) {
    waiting.set(scope, (list = []));
    atSynth(scope, () => {
      const last = newestResource.get(scope);
      if (last) attachPlanChecks(scope, last);
    });
  }
  return list;
}
