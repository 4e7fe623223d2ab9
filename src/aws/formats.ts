import { checkPattern } from "../terraform/props/limits.js";
import { propPath, type Problems } from "../terraform/problem.js";
import { known, knownItems } from "../terraform/expressions/tokens.js";
import type { Timeouts } from "./options.js";

/** As strict as the provider's own check. */
const ARN =
  /^arn:aws(-[a-z]+)*:[a-z0-9-]+:([a-z]{2,4}(-[a-z]+)+-\d{1,2})?:(aws|aws-managed|third-party|\d{12})?:.+$/;

/** Tokens are left to the provider, which checks ARNs at plan. */
export function checkArn(prop: string, arn: string | undefined): Problems {
  return checkPattern(
    prop,
    known(arn),
    ARN,
    "Give a whole ARN, such as arn:aws:iam::111122223333:role/name.",
  );
}

export function* checkArns(prop: string, arns: readonly string[] | undefined): Problems {
  for (const [index, arn] of knownItems(arns)) yield* checkArn(propPath(prop, index), arn);
}

/** What a policy's `Resource` may hold: "*", or an ARN with wildcards in any part. */
export function* checkArnPatterns(prop: string, patterns: readonly string[] | undefined): Problems {
  const rule = 'Give a whole ARN, which may have wildcards, or "*".';
  for (const [index, pattern] of knownItems(patterns))
    yield* checkPattern(propPath(prop, index), pattern, /^(\*|arn:([^:\s]*:){4}.+|arn:[^\s]*\*)$/, rule);
}

export function checkDuration(prop: string, duration: string | undefined): Problems {
  return checkPattern(
    prop,
    known(duration),
    /^(0|(\d+(\.\d+)?(ms|s|m|h))+)$/,
    'Give a duration such as "30m" or "1h30m".',
  );
}

export function* checkTimeouts(prop: string, timeouts: Timeouts | undefined): Problems {
  for (const [name, duration] of Object.entries(timeouts ?? {}) as [string, string][]) {
    yield* checkDuration(propPath(prop, name), duration);
  }
}
