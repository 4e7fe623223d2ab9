import { checkPattern } from "../terraform/limits.js";
import type { Problems } from "../terraform/problem.js";

export function checkNamespace(prop: string, name: string): Problems {
  const rule = "Use up to 63 lower-case letters, digits and dashes, with a letter or digit at each end.";
  return checkPattern(prop, name, /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/, rule);
}
