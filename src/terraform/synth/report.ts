import type { TerraformResource } from "cdktf";
import type { IConstruct } from "constructs";
import { literal } from "../expressions/literal.js";
import type { Problems } from "../problem.js";
import { stateOf } from "./app-state.js";
import { describe, locate } from "./findings.js";
import { record } from "./synth.js";

interface Precondition {
  readonly condition: string;
  readonly errorMessage: string;
}

/** The checks of a construct's props that only a plan can make, and the resource that they guard. */
interface PlanChecks {
  readonly waiting: Precondition[];
  resource?: TerraformResource;
}

/**
 * Keeps errors and warnings for synth. A check that only a plan can make becomes a precondition of `guarded`,
 * or else of the resource that the construct names by `guard`.
 */
export function report(scope: IConstruct, problems: Problems, guarded?: TerraformResource): void {
  for (const problem of problems) {
    if (!problem.condition) {
      record(scope, problem);
      continue;
    }
    const located = locate(scope, problem);
    const errorMessage = literal(`[${located.scope.node.path}] ${describe(located.problem)}`);
    const precondition = { condition: problem.condition.asString, errorMessage };
    const resource = guarded ?? planChecksOf(scope).resource;
    if (resource) addPreconditions(resource, [precondition]);
    else planChecksOf(scope).waiting.push(precondition);
  }
}

/** Names the resource that the plan checks of a construct's props guard. With none there is nothing to check. */
export function guard(scope: IConstruct, resource: TerraformResource | undefined): void {
  const checks = Object.assign(planChecksOf(scope), { resource });
  if (resource) addPreconditions(resource, checks.waiting.splice(0));
}

function planChecksOf(scope: IConstruct): PlanChecks {
  return stateOf<PlanChecks>(scope, "plan checks", () => ({ waiting: [] }));
}

function addPreconditions(resource: TerraformResource, checks: readonly Precondition[]): void {
  if (checks.length === 0) return;
  const precondition = [...(resource.lifecycle?.precondition ?? []), ...checks];
  resource.lifecycle = { ...resource.lifecycle, precondition };
}
