import { checkPattern } from "../terraform/props/limits.js";
import { error, propPath, type Problems } from "../terraform/problem.js";
import { known } from "../terraform/expressions/tokens.js";

/** A taint, with its effect in any spelling. */
interface TaintLike {
  readonly key: string;
  readonly value?: string;
  readonly effect: string;
}

const NAME = "[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?";
const DNS_LABEL = "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?";
const SUBDOMAIN = "[a-z0-9]([a-z0-9-]*[a-z0-9])?(\\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*";
const NAME_RULE = "up to 63 letters, digits and . _ -, with a letter or digit at each end";

const LABEL_KEY = new RegExp(`^(${SUBDOMAIN}/)?${NAME}$`);
const LABEL_VALUE = new RegExp(`^(${NAME})?$`);
const NAMESPACE = new RegExp(`^${DNS_LABEL}$`);
const OBJECT_NAME = new RegExp(`^${SUBDOMAIN}$`);

/** Checks the key of a label, an annotation or a taint. */
export function* checkLabelKey(prop: string, key: string | undefined): Problems {
  const rule = `Give a key of ${NAME_RULE}, after an optional DNS name and "/".`;
  yield* checkPattern(prop, key, LABEL_KEY, rule);
  if ((known(key)?.indexOf("/") ?? 0) > 253)
    yield error(prop, "has a prefix of more than 253 characters.", "Shorten it.");
}

/** Checks the value of a label or a taint. It may be empty. */
export function checkLabelValue(prop: string, value: string | undefined): Problems {
  return checkPattern(prop, value, LABEL_VALUE, `Give a value of ${NAME_RULE}.`);
}

export function* checkLabels(prop: string, labels: Readonly<Record<string, string>> | undefined): Problems {
  for (const [key, value] of Object.entries(labels ?? {})) {
    const path = propPath(prop, known(key) ?? "<token>");
    yield* checkLabelKey(path, key);
    yield* checkLabelValue(path, value);
  }
}

/** Checks a list or a map of taints: their syntax, and that no key and effect stand twice. */
export function* checkTaints(
  prop: string,
  taints: readonly TaintLike[] | Readonly<Record<string, TaintLike>> | undefined,
): Problems {
  const seen = new Set<string>();
  for (const [place, { key, value, effect }] of Object.entries(taints ?? {})) {
    const path = propPath(prop, Array.isArray(taints) ? Number(place) : place);
    yield* checkLabelKey(propPath(path, "key"), key);
    yield* checkLabelValue(propPath(path, "value"), value);
    if (known(key) !== undefined && seen.has(`${key} ${effect}`))
      yield error(path, "has the key and effect of an earlier taint.", "Remove one of them.");
    seen.add(`${key} ${effect}`);
  }
}

/** Checks a namespace's name, or any other that has to be one DNS label, such as a Service's. */
export function checkNamespace(prop: string, name: string | undefined): Problems {
  const rule = "Use up to 63 lower-case letters, digits and -, with a letter or digit at each end.";
  return checkPattern(prop, name, NAMESPACE, rule);
}

/** Checks the name of most kinds of object, a service account for one. */
export function* checkObjectName(prop: string, name: string | undefined, maxLength = 253): Problems {
  const rule = "Use lower-case letters, digits, - and ., with a letter or digit at each end.";
  yield* checkPattern(prop, name, OBJECT_NAME, rule);
  const length = known(name)?.length ?? 0;
  if (length > maxLength) yield error(prop, `has ${length} characters.`, `Shorten it to ${maxLength}.`);
}
