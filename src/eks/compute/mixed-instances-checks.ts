import { checkInstanceType } from "../../aws/instance-types.js";
import { isExisting } from "../../aws/options.js";
import { checkOneOf, checkPattern, checkRange } from "../../terraform/props/limits.js";
import { error, propPath, within, withoutEffect, type Problems } from "../../terraform/problem.js";
import { known } from "../../terraform/expressions/tokens.js";
import { isMixed } from "./autoscaling-group.js";
import type {
  InstanceOverride,
  InstanceRequirements,
  MixedInstancesPolicy,
  SelfManagedNodeGroupProps as Props,
} from "./self-managed-node-group-options.js";

type Distribution = NonNullable<MixedInstancesPolicy["instancesDistribution"]>;

const MAX_TYPES = 40;
const MAX_REQUIREMENTS = 4;
const STRATEGIES = [
  ["onDemandAllocationStrategy", ["lowest-price", "prioritized"]],
  [
    "spotAllocationStrategy",
    ["price-capacity-optimized", "capacity-optimized", "capacity-optimized-prioritized", "lowest-price"],
  ],
] as const;

const ONE_OF_THEM = "Remove one of them.";

export function* checkMixedInstances(props: Props): Problems {
  const overrides = props.mixedInstancesPolicy?.launchTemplate?.override ?? [];
  const byAttributes = [props, ...overrides].some((each) => each.instanceRequirements);
  const unit = known(props.desiredSizeType) ?? "units";
  if (unit !== "units" && !byAttributes && !isExisting(props.launchTemplate))
    yield error(
      "desiredSizeType",
      `is ${unit}, which needs instance requirements.`,
      "Give instanceRequirements.",
    );
  if (!isMixed(props))
    return yield* withoutEffect(
      props,
      ["mixedInstancesPolicy"],
      "while useMixedInstancesPolicy is false",
      ONE_OF_THEM,
    );
  if (props.instanceMarketOptions?.marketType === "spot") {
    const cause = "asks for Spot, which Auto Scaling refuses beside a mixed instances policy.";
    yield error("instanceMarketOptions", cause, "Use the policy's instancesDistribution.");
  }
  yield* within(
    "mixedInstancesPolicy.instancesDistribution",
    checkDistribution(props.mixedInstancesPolicy?.instancesDistribution ?? {}, overrides),
  );
  yield* checkTypes(overrides);
  for (const [index, override] of overrides.entries()) {
    yield* checkInstanceType(overridePath(index, "instanceType"), override.instanceType);
    if (!override.instanceRequirements) continue;
    yield* within(
      overridePath(index),
      withoutEffect(override, ["instanceType"], "beside instanceRequirements", ONE_OF_THEM),
    );
    yield* within(
      overridePath(index, "instanceRequirements"),
      checkRequirements(override.instanceRequirements),
    );
  }
}

function* checkDistribution(distribution: Distribution, overrides: readonly InstanceOverride[]): Problems {
  for (const [name, choices] of STRATEGIES) {
    const strategy = known(distribution[name]);
    yield* checkOneOf(name, strategy, choices);
    if (strategy?.endsWith("prioritized") && overrides.some((each) => each.instanceRequirements))
      yield error(
        name,
        `is ${strategy}, but instance requirements have no order.`,
        "Choose another strategy.",
      );
  }
  const { onDemandPercentageAboveBaseCapacity: share, spotInstancePools: pools = 0 } = distribution;
  if (share !== undefined) yield* checkRange("onDemandPercentageAboveBaseCapacity", share, 0, 100);
  // The provider takes 0 for "not set".
  if (!known(pools)) return;
  yield* checkRange("spotInstancePools", pools, 1, 20);
  if ((known(distribution.spotAllocationStrategy) ?? "lowest-price") !== "lowest-price")
    yield error("spotInstancePools", 'has no effect unless the strategy is "lowest-price".', "Remove it.");
}

function* checkTypes(overrides: readonly InstanceOverride[]): Problems {
  const typed = [...overrides.entries()].filter(([, each]) => each.instanceType !== undefined);
  const sets = overrides.filter((each) => each.instanceRequirements).length;
  if (typed.length > MAX_TYPES || sets > MAX_REQUIREMENTS) {
    const cause = `has more than ${MAX_TYPES} instance types or ${MAX_REQUIREMENTS} sets of requirements.`;
    yield error("mixedInstancesPolicy.launchTemplate.override", cause, "Remove some.");
  }
  const isWeighted = typed.some(([, each]) => each.weightedCapacity !== undefined);
  const seen = new Set<string | undefined>();
  for (const [index, { instanceType, weightedCapacity, launchTemplateSpecification }] of typed) {
    if (!launchTemplateSpecification && known(instanceType)) {
      if (seen.has(instanceType))
        yield error(overridePath(index, "instanceType"), "repeats an earlier one.", "Remove it.");
      seen.add(instanceType);
    }
    const weight = overridePath(index, "weightedCapacity");
    if (isWeighted && weightedCapacity === undefined)
      yield error(weight, "is required, since another type has a weight.", "Give one to all, or to none.");
    yield* checkPattern(weight, known(weightedCapacity), /^[1-9]\d{0,2}$/, "Give a number from 1 to 999.");
  }
}

export function* checkRequirements(requirements: InstanceRequirements): Problems {
  if (requirements.allowedInstanceTypes)
    yield* withoutEffect(requirements, ["excludedInstanceTypes"], "beside allowedInstanceTypes", ONE_OF_THEM);
  if (requirements.maxSpotPriceAsPercentageOfOptimalOnDemandPrice !== undefined)
    yield* withoutEffect(
      requirements,
      ["spotMaxPricePercentageOverLowestPrice"],
      "beside the other Spot limit",
      ONE_OF_THEM,
    );
  for (const [name, range] of Object.entries(requirements) as [string, { min?: number; max?: number }][]) {
    if ((known(range.min) ?? -Infinity) > (known(range.max) ?? Infinity))
      yield error(
        propPath(name, "min"),
        `is ${range.min}, which is above max (${range.max}).`,
        "Correct the range.",
      );
  }
}

export function overridePath(index: number, ...fields: string[]): string {
  return propPath("mixedInstancesPolicy.launchTemplate.override", index, ...fields);
}
