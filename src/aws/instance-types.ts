import { checkPattern } from "../terraform/props/limits.js";
import type { Problems } from "../terraform/problem.js";
import { known } from "../terraform/expressions/tokens.js";

/** Graviton types have a "g" after their generation; Grace ones have "-gb". Terraform reads this pattern too. */
export const ARM_INSTANCE_TYPE = /^(a1\.|[a-z]+\d+g|.*-gb\d)/;

export function checkInstanceType(prop: string, type: string | undefined): Problems {
  return checkPattern(prop, known(type), /^[a-z][a-z0-9-]*\.[a-z0-9-]+$/, 'Give a type such as "m6i.large".');
}
