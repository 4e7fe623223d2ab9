import type { Postcondition } from "cdktf";
import { type Expression, tf } from "./expressions/expression.js";
import type { Site } from "./site.js";
import { TerraformData } from "./terraform-data.js";

/**
 * Keeps a value in the state as it was when first deployed, so that a plan can compare it with the present one.
 * The commands know such a resource, which stands for nothing outside the state, by the key `first_value`.
 */
export function firstValue(
  site: Site,
  name: string | readonly string[],
  value: unknown,
  checks?: (first: Expression) => Postcondition[],
): { resource: TerraformData; value: Expression } {
  const resource = site.resource(TerraformData, name, {
    input: { first_value: value },
    lifecycle: { ignoreChanges: ["input"], postcondition: checks?.(tf`self.input.first_value`) },
  });
  // Unlike `output`, `input` is known while the resource is only planned.
  return { resource, value: tf`${resource.fqn}.input.first_value` };
}
