import { ARM_INSTANCE_TYPE } from "../../aws/instance-types.js";
import { quoted } from "../../terraform/props/limits.js";
import type { Problems } from "../../terraform/problem.js";
import { nearest } from "../../terraform/props/suggestion.js";
import { holdsToken } from "../../terraform/expressions/tokens.js";
import { holds } from "../../scheduling/placement.js";
import { groupBy } from "../../terraform/group-by.js";
import type { NodeRequirement } from "./node-pool-spec.js";
import { ruleError } from "./spec-rules.js";
import { CLOSED_LABELS } from "../../eks/nodes/objects.js";

/** A requirement, or a label or an image family that acts as one, with where it came from. */
export interface Constraint extends NodeRequirement {
  readonly prop: string;
}

const AWS = "karpenter.k8s.aws/";
const INSTANCE_TYPE = "node.kubernetes.io/instance-type";

/** Karpenter reads these old labels as the current ones. */
const RENAMED = new Map([
  ["beta.kubernetes.io/arch", "kubernetes.io/arch"],
  ["beta.kubernetes.io/os", "kubernetes.io/os"],
  ["beta.kubernetes.io/instance-type", INSTANCE_TYPE],
  ["failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"],
  ["failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"],
]);

/** Finds constraints that no node can meet together. One with a token takes no part. */
export function* checkSatisfiable(constraints: readonly Constraint[]): Problems {
  const known = constraints.filter((each) => !holdsToken({ ...each }));
  const byKey = groupBy(known, ({ key }) => RENAMED.get(key) ?? key);
  const problems = [...byKey].flatMap(([key, group]) => [...checkKey(key, group)]);
  yield* problems.length > 0 ? problems : checkInstanceTypes(byKey);
}

function* checkKey(key: string, group: readonly Constraint[]): Problems {
  const last = group.at(-1);
  const wanted = Math.max(1, ...group.map(({ minValues = 1 }) => minValues));
  const left = countValues(key, group);
  if (last === undefined || left >= wanted) return;
  const others = group.slice(0, -1).map(({ prop }) => prop);
  const together = others.length > 0 ? `, together with ${others.join(" and ")},` : "";
  const result = left === 0 ? "no value" : `fewer than the ${wanted} values that minValues asks`;
  const choices = CLOSED_LABELS.get(key) ?? [];
  const meant = last.values
    ?.filter((value) => !choices.includes(value))
    .map((value) => nearest(value, choices))[0];
  const hint =
    choices.length > 0
      ? `Its values are ${choices.join(", ")}.`
      : "A node has to meet all of them: widen or remove one.";
  const cause = `leaves${together} ${result} for ${quoted(key)}, so no node could launch.`;
  yield ruleError("contradiction", last.prop, cause, meant === undefined ? hint : `Did you mean "${meant}"?`);
}

/** How many values of a label meet all of its constraints. A missing label counts as one. */
function countValues(key: string, group: readonly Constraint[]): number {
  const listed = listedValues(key, group);
  if (listed) return listed.length;
  if (group.some(({ operator }) => operator === "DoesNotExist")) {
    return Number(group.every(({ operator }) => operator === "DoesNotExist" || operator === "NotIn"));
  }
  const bounds = (inclusive: string, exclusive: string, step: number): number[] =>
    group
      .filter(({ operator }) => operator === inclusive || operator === exclusive)
      .map(({ operator, values = [] }) => Number(values[0]) + (operator === exclusive ? step : 0));
  const low = Math.max(0, ...bounds("Gte", "Gt", 1));
  const high = Math.min(...bounds("Lte", "Lt", -1));
  const excluded = group.flatMap(({ operator, values = [] }) =>
    operator === "NotIn" ? values.map(Number) : [],
  );
  return Math.max(
    0,
    high - low + 1 - new Set(excluded.filter((value) => value >= low && value <= high)).size,
  );
}

/** The values that are left, where the label or an `In` limits them to a list. */
function listedValues(key: string, group: readonly Constraint[] = []): string[] | undefined {
  const candidates = CLOSED_LABELS.get(key) ?? group.find(({ operator }) => operator === "In")?.values;
  return candidates && [...new Set(candidates)].filter((value) => group.every((each) => holds(each, value)));
}

/** A listed instance type or family decides other labels, whose constraints may rule out the whole list. */
function* checkInstanceTypes(byKey: ReadonlyMap<string, readonly Constraint[]>): Problems {
  for (const key of [INSTANCE_TYPE, `${AWS}instance-family`]) {
    const source = byKey.get(key)?.find(({ operator }) => operator === "In");
    const conflicts = listedValues(key, byKey.get(key))?.map((name) =>
      labelsOf(name).flatMap(
        ([label, value]) => byKey.get(label)?.filter((each) => !holds(each, value)) ?? [],
      ),
    );
    if (source === undefined || !conflicts?.every((each) => each.length > 0)) continue;
    const props = [...new Set(conflicts.flat().map(({ prop }) => prop))].join(" and ");
    const cause = `lists only instances that are ruled out by ${props}, so no node could launch.`;
    yield ruleError("contradiction", source.prop, cause, "Widen or remove one of them.");
  }
}

/** What a name such as `m7g.large` or `m7g` says. Names of any other form, such as `u-6tb1`, say nothing. */
function labelsOf(name: string): [label: string, value: string][] {
  const [, family, category = "", generation = "", size] =
    /^(([a-z]+)(\d+)[a-z-]*)(?:\.([\w-]+))?$/.exec(name) ?? [];
  if (family === undefined || category === "mac") return [];
  const labels: [string, string][] = [
    [`${AWS}instance-family`, family],
    [`${AWS}instance-category`, category],
    [`${AWS}instance-generation`, generation],
    ["kubernetes.io/arch", ARM_INSTANCE_TYPE.test(`${family}.`) ? "arm64" : "amd64"],
  ];
  return size === undefined ? labels : [...labels, [`${AWS}instance-size`, size]];
}
