import { checkLabelKey, checkLabelValue } from "../../aws/kubernetes-syntax.js";
import { checkPattern, quoted } from "../../terraform/props/limits.js";
import { error, propPath, within, type Problems } from "../../terraform/problem.js";
import { holdsToken, isToken, known, knownItems } from "../../terraform/expressions/tokens.js";
import { checkLabelDomain } from "./node-labels.js";
import type {
  DisruptionBudget,
  NodeClaimSpec,
  NodePoolSpec,
  NodePoolTaint,
  NodeRequirement,
} from "./node-pool-spec.js";
import { checkSatisfiable, type Constraint } from "./requirements.js";
import {
  byRule,
  checkAdditions,
  checkEach,
  checkValues,
  QUANTITY,
  repeats,
  ruleError,
  type Addition,
} from "./spec-rules.js";

const ADDITIONS: readonly Addition[] = [
  ["replicas", "1.8"],
  ["template.spec.requirements.*.operator", "1.9", "Gte"],
  ["template.spec.requirements.*.operator", "1.9", "Lte"],
  ["disruption.consolidationPolicy", "1.14", "Balanced"],
];

const LABELS = "template.metadata.labels";
const REQUIREMENTS = "template.spec.requirements";
const MAX_LABELS = 100;
const TIMESTAMP =
  /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]\d|2[0-3])(:[0-5]\d){2}(\.\d+)?(Z|[+-]\d\d:\d\d)$/;
const CRON = /^(@(annually|yearly|monthly|weekly|daily|midnight|hourly)|[\w*?/,-]+( +[\w*?/,-]+){4})$/;
const CRON_RANGES = [
  [0, 59],
  [0, 23],
  [1, 31],
  [1, 12],
  [0, 6],
] as const;

/**
 * What the API server would refuse in a pool beyond its types, and what could launch no node.
 * `inherited` is what the pool's node class decides about its nodes.
 */
export function* checkNodePool(
  spec: NodePoolSpec,
  version: string,
  inherited: readonly Constraint[],
): Problems {
  const { metadata: { labels = {} } = {}, spec: claim } = spec.template;
  const malformed = [
    ...checkEach(REQUIREMENTS, claim.requirements, (each, at) =>
      within(at(), checkRequirement(each, version)),
    ),
  ];
  yield* checkAdditions(spec, version, ADDITIONS);
  yield* malformed;
  yield* checkLabels(labels, version);
  yield* within("template.spec", checkClaim(claim));
  yield* checkDuration("disruption.consolidateAfter", spec.disruption?.consolidateAfter);
  yield* checkEach("disruption.budgets", spec.disruption?.budgets, (budget, at) =>
    within(at(), checkBudget(budget)),
  );
  yield* checkCapacity(spec);
  if (malformed.every(({ condition }) => condition)) {
    yield* checkSatisfiable([
      ...inherited,
      ...Object.entries(labels).map(([key, value]): Constraint => ({
        key,
        operator: "In",
        values: [value],
        prop: propPath(LABELS, key),
      })),
      ...claim.requirements.map((requirement, index) => ({
        ...requirement,
        prop: propPath(REQUIREMENTS, index),
      })),
    ]);
  }
}

function* checkRequirement(
  { key, operator, values = [], minValues }: NodeRequirement,
  version: string,
): Problems {
  yield* byRule("label", checkLabelKey("key", key));
  yield* checkLabelDomain("key", key, version);
  if (isToken(values) || isToken(operator)) return;
  if (/^[GL]te?$/.test(operator)) {
    if (values.length !== 1)
      yield error(
        "values",
        `has ${values.length} items, and ${operator} takes one.`,
        'Give one, such as ["2"].',
      );
    else
      yield* byRule(
        "label",
        checkPattern("values[0]", values[0], /^\d{1,18}$/, "Give a whole number from 0 up, in digits."),
      );
    return;
  }
  for (const [index, value] of knownItems(values))
    yield* byRule("label", checkLabelValue(propPath("values", index), value));
  if (operator === "In" && values.length < (known(minValues) ?? 1)) {
    const cause =
      values.length === 0
        ? "is missing or empty, and In needs values."
        : `has fewer items than minValues (${minValues}).`;
    yield error("values", cause, "Add values.");
  }
  if (operator.includes("Exist") && values.length > 0) {
    yield ruleError(
      "unused-values",
      "values",
      `has no effect with ${operator}.`,
      "Remove it, or use In or NotIn.",
    );
  }
}

function* checkLabels(labels: Readonly<Record<string, string>>, version: string): Problems {
  const entries = Object.entries(labels);
  if (entries.length > MAX_LABELS)
    yield error(LABELS, `has ${entries.length} labels.`, `Give at most ${MAX_LABELS}.`);
  for (const [key, value] of entries) {
    const prop = propPath(LABELS, key);
    yield* byRule("label", checkLabelKey(prop, key));
    yield* checkLabelDomain(prop, key, version);
    yield* checkLabelValue(prop, value);
  }
}

function* checkClaim(claim: NodeClaimSpec): Problems {
  const { taints = [], startupTaints = [] } = claim;
  yield* checkDuration("expireAfter", claim.expireAfter);
  yield* checkPattern(
    "terminationGracePeriod",
    claim.terminationGracePeriod,
    /^(\d+[smh])+$/,
    'Give hours, minutes or seconds, such as "48h".',
  );
  yield* checkEach("taints", taints, (taint, at) => within(at(), checkTaint(taint)));
  yield* checkEach("startupTaints", startupTaints, (taint, at) => within(at(), checkTaint(taint)));
  for (const index of repeats([...taints, ...startupTaints], ({ key, effect }) => `${key}:${effect}`)) {
    const prop =
      index < taints.length ? propPath("taints", index) : propPath("startupTaints", index - taints.length);
    yield ruleError("repeat", prop, "has the key and effect of an earlier taint.", "Remove one of them.");
  }
}

function* checkTaint({ key, value, timeAdded }: NodePoolTaint): Problems {
  yield* byRule("label", checkLabelKey("key", key));
  if (value === "") yield error("value", "is empty, which the API server refuses.", "Leave it out.");
  else if (value !== undefined) yield* byRule("label", checkLabelValue("value", value));
  const rule = 'Give a time such as "2026-01-31T12:00:00Z".';
  const day = known(timeAdded)?.slice(0, 10) ?? "2000-01-01";
  const problems = [...checkPattern("timeAdded", timeAdded, TIMESTAMP, rule)];
  yield* problems;
  if (problems.length === 0 && !new Date(day).toISOString().startsWith(day))
    yield error("timeAdded", "is on a day that does not exist.", rule);
}

function checkDuration(prop: string, duration: string | undefined): Problems {
  const rule = 'Give hours, minutes or seconds, such as "720h" or "1m30s", or "Never".';
  return byRule("duration", checkPattern(prop, duration, /^((\d+[smh])+|Never)$/, rule));
}

function* checkBudget({ nodes, reasons = [], schedule, duration }: DisruptionBudget): Problems {
  yield* checkPattern(
    "nodes",
    nodes,
    /^((100|\d{1,2})%|\d+)$/,
    'Give a whole number, or a percentage up to "100%".',
  );
  yield* checkPattern(
    "duration",
    duration,
    /^(\d+[hm]|\d+h\d+m)(0s)?$/,
    'Give hours and minutes, such as "8h" or "1h30m".',
  );
  if (schedule !== undefined) yield* byRule("schedule", checkSchedule(schedule));
  if ((schedule === undefined) !== (duration === undefined)) {
    yield error(
      schedule === undefined ? "schedule" : "duration",
      "is required.",
      "Give a budget both a schedule and a duration, or neither.",
    );
  }
  for (const index of holdsToken(reasons) ? [] : repeats(reasons, (reason) => reason)) {
    yield ruleError("repeat", propPath("reasons", index), "repeats an earlier reason.", "Remove it.");
  }
}

function* checkSchedule(schedule: string): Problems {
  const rule =
    'Give five cron fields in UTC, such as "0 9 * * mon-fri", or a word such as "@daily". Sunday is 0.';
  yield* checkPattern("schedule", schedule, CRON, rule);
  if (isToken(schedule) || !CRON.test(schedule)) return;
  const fields = schedule.replace(/\/\d+/g, "").split(/ +/);
  const isOutside = CRON_RANGES.some(([min, max], place) =>
    fields[place]?.match(/\d+/g)?.some((n) => +n < min || +n > max),
  );
  if (isOutside) yield error("schedule", `is ${quoted(schedule)}, which has a number out of range.`, rule);
}

function* checkCapacity({ limits = {}, replicas, weight }: NodePoolSpec): Problems {
  yield* checkValues(
    "limits",
    limits,
    new RegExp(`^[+-]?${QUANTITY}$`),
    'Give a quantity such as "1000" or "1000Gi".',
  );
  for (const [resource, limit] of Object.entries(limits)) {
    const prop = propPath("limits", resource);
    if (typeof limit === "number" && !isToken(limit) && !Number.isSafeInteger(limit)) {
      yield error(
        prop,
        `is ${limit}, and only a whole number may stand without quotes.`,
        "Put it in quotes.",
      );
    }
    if (replicas !== undefined && resource !== "nodes")
      yield error(prop, "cannot stand beside replicas.", 'Limit only "nodes".');
  }
  if (replicas !== undefined && weight !== undefined)
    yield error("weight", "cannot stand beside replicas.", "Remove one of them.");
}
