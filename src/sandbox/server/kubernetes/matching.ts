// For the stand-ins that choose a node before it exists. Kubernetes' own scheduler then judges their choice.
import type { Labels, PodSpec, Quantities, Requirement, Taint } from "./objects.js";

const UNITS: Readonly<Record<string, number>> = {
  ...{ m: 1e-3, k: 1e3, M: 1e6, G: 1e9, T: 1e12, P: 1e15 },
  ...{ Ki: 2 ** 10, Mi: 2 ** 20, Gi: 2 ** 30, Ti: 2 ** 40, Pi: 2 ** 50 },
};

export function amountOf(quantity: string | number = 0): number {
  if (typeof quantity === "number") return quantity;
  return parseFloat(quantity) * (UNITS[/[a-z]*$/i.exec(quantity)?.[0] ?? ""] ?? 1);
}

export function sum(all: readonly Quantities[]): Record<string, number> {
  const total: Record<string, number> = {};
  for (const [name, quantity] of all.flatMap((quantities) => Object.entries(quantities)))
    total[name] = (total[name] ?? 0) + amountOf(quantity);
  return total;
}

export function requestsOf({ containers }: PodSpec): Record<string, number> {
  return sum([{ pods: 1 }, ...containers.map(({ resources }) => resources?.requests ?? {})]);
}

export function meets(labels: Labels, { key, operator, values = [] }: Requirement): boolean {
  const value = labels[key];
  if (value === undefined) return operator === "NotIn" || operator === "DoesNotExist";
  const [number, bound] = [Number(value), Number(values[0])];
  const answers: Record<string, boolean> = {
    In: values.includes(value),
    NotIn: !values.includes(value),
    Exists: true,
    Gt: number > bound,
    Gte: number >= bound,
    Lt: number < bound,
    Lte: number <= bound,
  };
  return answers[operator] ?? false;
}

export const requirementsOf = (labels: Labels = {}): Requirement[] =>
  Object.entries(labels).map(([key, value]) => ({ key, operator: "In", values: [value] }));

/** A node must meet all the requirements of one of these. */
export function nodeTermsOf({ nodeSelector, affinity }: PodSpec): Requirement[][] {
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [
    {},
  ];
  return terms.map(({ matchExpressions = [] }) => [...requirementsOf(nodeSelector), ...matchExpressions]);
}

export function selects(pod: PodSpec, labels: Labels): boolean {
  return nodeTermsOf(pod).some((term) => term.every((requirement) => meets(labels, requirement)));
}

export function tolerates({ tolerations = [] }: PodSpec, taints: readonly Taint[]): boolean {
  return taints.every(
    (taint) =>
      taint.effect === "PreferNoSchedule" ||
      tolerations.some(
        ({ key, effect, operator, value }) =>
          (!key || key === taint.key) &&
          (!effect || effect === taint.effect) &&
          (operator === "Exists" || (value ?? "") === (taint.value ?? "")),
      ),
  );
}

/** EKS's patterns, with `*` and `?`. */
export function matchesWildcards(pattern: string, text: string): boolean {
  const source = pattern.replace(/[^\w]/g, (sign) => ({ "*": ".*", "?": "." })[sign] ?? `\\${sign}`);
  return new RegExp(`^${source}$`).test(text);
}
