// What the API server refuses in a quota and a limit range (ValidateResourceQuotaSpec and ValidateLimitRange).
import { isToken } from "../terraform/expressions/tokens.js";
import { error, propPath, within, withoutEffect, type Problems } from "../terraform/problem.js";
import { quoted } from "../terraform/props/limits.js";
import { nearest } from "../terraform/props/suggestion.js";
import type { LimitRangeItem, Quantities, TeamLimitRange, TeamResourceQuota } from "./props.js";

const COMPUTE = ["cpu", "memory", "ephemeral-storage"];
const COUNTS =
  "pods services services.nodeports services.loadbalancers secrets configmaps persistentvolumeclaims replicationcontrollers resourcequotas";
const QUOTA_NAMES = [
  ...COMPUTE.flatMap((name) => [name, `requests.${name}`, `limits.${name}`]),
  "requests.storage",
  ...COUNTS.split(" "),
];
const OPEN_NAMES = /\/|^(requests\.)?hugepages-/;

const QUANTITY = /^\+?(\d+\.?\d*|\.\d+)(?:([eE][+-]?\d+)|([KMGTPE])i|([numkMGTPE]))?$/;

/** From the smallest to the largest. */
const BOUNDS = ["min", "defaultRequest", "default", "max"] as const;

/** Undefined for a token, and for what is not a quantity. */
function amountOf(quantity: string | number | undefined): number | undefined {
  const [, digits, exponent = "", binary, decimal = "_"] = QUANTITY.exec(String(quantity)) ?? [];
  if (digits === undefined || isToken(quantity)) return undefined;
  const factor = binary ? 1024 ** "_KMGTPE".indexOf(binary) : 1000 ** ("num_kMGTPE".indexOf(decimal) - 3);
  return Number((Number(digits + exponent) * factor).toPrecision(12));
}

function* checkQuantities(prop: string, quantities: Quantities = {}, names: readonly string[]): Problems {
  for (const [name, quantity] of Object.entries(quantities)) {
    const path = propPath(prop, name);
    if (!names.includes(name) && !OPEN_NAMES.test(name) && !isToken(name)) {
      const meant = nearest(name, [...names]);
      const fix = meant ? `Did you mean "${meant}"?` : `Give one of ${names.join(", ")}, or a name with "/".`;
      yield error(path, "is not a resource that Kubernetes knows here.", fix);
    }
    if (!isToken(quantity) && amountOf(quantity) === undefined) {
      const fix = 'Give an amount of zero or more, such as 2, "500m" or "4Gi".';
      yield error(path, `is ${quoted(String(quantity))}, which is not a quantity.`, fix);
    }
  }
}

export function checkQuota({ hard }: TeamResourceQuota): Problems {
  return checkQuantities("hard", hard, QUOTA_NAMES);
}

export function* checkLimitRange({ limits }: TeamLimitRange): Problems {
  const types = limits.map(({ type = "Container" }) => type);
  for (const [index, item] of limits.entries()) {
    const prop = propPath("limits", index);
    if (types.findIndex((type) => type === types[index]) < index)
      yield error(prop, `is the second of the type ${types[index]}.`, "Merge the two.");
    yield* within(prop, checkItem(item));
  }
}

function* checkItem(item: LimitRangeItem): Problems {
  const isClaim = item.type === "PersistentVolumeClaim";
  for (const bound of [...BOUNDS, "maxLimitRequestRatio"] as const)
    yield* checkQuantities(bound, item[bound], isClaim ? ["storage"] : COMPUTE);
  if (item.type === "Pod")
    yield* withoutEffect(
      item,
      ["default", "defaultRequest"],
      "for a Pod",
      'Set it for the type "Container".',
    );
  if (isClaim && (item.min?.storage ?? item.max?.storage) === undefined)
    yield error("", "has neither min.storage nor max.storage.", "Give one of them.");
  for (const [place, lower] of BOUNDS.entries()) {
    for (const [name, quantity] of Object.entries(item[lower] ?? {})) {
      const upper = BOUNDS.slice(place + 1).find(
        (bound) => (amountOf(quantity) ?? 0) > (amountOf(item[bound]?.[name]) ?? Infinity),
      );
      if (upper) yield error(propPath(lower, name), `is more than ${propPath(upper, name)}.`, "Lower it.");
    }
  }
}
