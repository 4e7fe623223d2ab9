import { known } from "../terraform/expressions/tokens.js";
import { error, propPath, type Problems } from "../terraform/problem.js";
import { checkArn } from "./formats.js";

const RETENTION_DAYS = [
  0, 1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653,
];

/** Checks the options of a log group. */
export function* checkLogGroup(
  prop: string,
  options: { retentionInDays?: number; kmsKeyId?: string },
): Problems {
  yield* checkRetention(propPath(prop, "retentionInDays"), options.retentionInDays);
  yield* checkArn(propPath(prop, "kmsKeyId"), options.kmsKeyId);
}

function* checkRetention(prop: string, days: number | undefined): Problems {
  if (!RETENTION_DAYS.includes(known(days) ?? 0))
    yield error(prop, `is ${days}, which CloudWatch refuses.`, `Give one of ${RETENTION_DAYS.join(", ")}.`);
}
