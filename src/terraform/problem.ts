import type { Expression } from "./expressions/expression.js";

/** Something wrong with a prop. */
export interface Problem {
  /** The prop's path, such as `iamRole.name` or `selectors[0].namespace`. */
  readonly prop: string;
  /** What is wrong. It reads on from the prop's name: "is 70 characters long, and IAM allows 64." */
  readonly cause: string;
  /** What to do, as a sentence. */
  readonly fix: string;
  /** Makes this a warning, which `acknowledgeWarning` silences by this id. */
  readonly warningId?: string;
  /** Makes this a Terraform precondition, for a value that synth does not know. True means fine. */
  readonly condition?: Expression;
}

export type Problems = Iterable<Problem>;

/** A certain failure. Synth stops. */
export function error(prop: string, cause: string, fix: string): Problem {
  return { prop, cause, fix };
}

/** A likely failure. Synth goes on. */
export function warning(warningId: string, prop: string, cause: string, fix: string): Problem {
  return { prop, cause, fix, warningId };
}

/** A check of a token. The plan stops unless the condition holds. */
export function atPlan(condition: Expression, prop: string, cause: string, fix: string): Problem {
  return { prop, cause, fix, condition };
}

/** Joins a prop's path and a key: `a.b`, `a[0]`, `a["x/y"]`. For flat props, `policy*` and `name` give `policyName`. */
export function propPath(parent: string, ...keys: (string | number)[]): string {
  return keys.reduce<string>((path, key) => {
    if (typeof key === "number" || !/^[\w-]+$/.test(key)) return `${path}[${JSON.stringify(key)}]`;
    if (path.endsWith("*")) return path.slice(0, -1) + key.charAt(0).toUpperCase() + key.slice(1);
    return path === "" ? key : `${path}.${key}`;
  }, parent);
}

/** Puts the problems of a nested object under its prop. */
export function* within(parent: string, problems: Problems): Problems {
  for (const problem of problems) {
    const dot = parent === "" || problem.prop === "" || problem.prop.startsWith("[") ? "" : ".";
    yield { ...problem, prop: parent + dot + problem.prop };
  }
}

/** An error for each of the named props that is set, in a context where it cannot take effect. */
export function* withoutEffect<T extends object>(
  props: T,
  names: readonly (keyof T & string)[],
  context: string,
  fix: string,
): Problems {
  for (const name of names) {
    if (props[name] !== undefined) yield error(name, `has no effect ${context}.`, fix);
  }
}

/** The cause for a token where synth has to know the value. */
export const DECIDES_RESOURCES = "is a token, but it decides which resources exist.";
