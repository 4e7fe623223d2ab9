import { tf } from "../../terraform/expressions/expression.js";
import { snakeCase } from "../../terraform/props/suggestion.js";

/** `TerraformOutput` throws on a plain null. */
const NULL = tf`null`;

/** These fields under the names that the Terraform modules give their outputs. A missing one is null. */
export function outputsOf<Source>(
  source: Source,
  fields: readonly (keyof Source & string)[],
): Record<string, unknown> {
  return Object.fromEntries(fields.map((field) => [snakeCase(field), source[field] ?? NULL]));
}
