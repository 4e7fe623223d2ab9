import { checkPattern } from "../../terraform/props/limits.js";
import { error, propPath, type Problem, type Problems } from "../../terraform/problem.js";
import { isPlainObject } from "../../terraform/expressions/tokens.js";
import { isAtLeast } from "../../versions/version.js";

/** Our own rules, which refuse some specs that the API server accepts. docs/karpenter.md lists them. */
type OwnRule =
  | "al2"
  | "contradiction"
  | "duration"
  | "feature-gate"
  | "label"
  | "node-class"
  | "pass-role"
  | "repeat"
  | "schedule"
  | "selector"
  | "unused-values"
  | "user-data";

/** Names the rule in each message, so that a reader knows that it is ours and not Karpenter's. */
export function* byRule(rule: OwnRule, problems: Problems): Problems {
  for (const problem of problems) yield { ...problem, fix: `${problem.fix} [rule: ${rule}]` };
}

export function ruleError(rule: OwnRule, prop: string, cause: string, fix: string): Problem {
  return error(prop, cause, `${fix} [rule: ${rule}]`);
}

/** The source of a pattern for a Kubernetes quantity. */
export const QUANTITY = String.raw`(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?(\d+(\.\d*)?|\.\d+))?`;

/** A field, or one value of it, and the first version that has it. `*` in a path is each item of a list. */
export type Addition = readonly [path: string, since: string, value?: string];

export function* checkAdditions(spec: object, version: string, additions: readonly Addition[]): Problems {
  for (const [path, since, newValue] of additions) {
    if (isAtLeast(version, since)) continue;
    for (const [prop, value] of valuesAt(spec, path.split("."), "")) {
      if (newValue === undefined || value === newValue) yield tooNew(prop, newValue, since, version);
    }
  }
}

export function tooNew(prop: string, value: string | undefined, since: string, version: string): Problem {
  const subject = value === undefined ? "" : `is "${value}", which `;
  const cause = `${subject}came with Karpenter ${since}, and version is ${version}.`;
  return error(prop, cause, "Remove it, or upgrade Karpenter.");
}

function* valuesAt(value: unknown, [key, ...rest]: string[], prop: string): Iterable<[string, unknown]> {
  if (value === undefined) return;
  if (key === undefined) yield [prop, value];
  else if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* valuesAt(item, rest, propPath(prop, index));
  } else if (isPlainObject(value)) yield* valuesAt(value[key], rest, propPath(prop, key));
}

/** Checks each item of a list under its own path. */
export function* checkEach<Item>(
  prop: string,
  items: readonly Item[] | undefined,
  check: (item: Item, at: (...keys: (string | number)[]) => string) => Problems,
): Problems {
  for (const [index, item] of (items ?? []).entries())
    yield* check(item, (...keys) => propPath(prop, index, ...keys));
}

export function* checkValues(prop: string, map: object | undefined, pattern: RegExp, rule: string): Problems {
  for (const [key, value] of Object.entries(map ?? {})) {
    if (typeof value === "string") yield* checkPattern(propPath(prop, key), value, pattern, rule);
  }
}

/** The indexes of the items whose key an earlier item has too. */
export function repeats<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): number[] {
  const keys = items.map(keyOf);
  return [...keys.keys()].filter((index) => keys.indexOf(keys[index]) < index);
}
