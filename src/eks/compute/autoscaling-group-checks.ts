import { checkScaling } from "../../aws/autoscaling.js";
import { checkTimeouts } from "../../aws/formats.js";
import { checkPattern } from "../../terraform/props/limits.js";
import { error, propPath, within, withoutEffect, type Problems } from "../../terraform/problem.js";
import { known, knownItems } from "../../terraform/expressions/tokens.js";
import { checkSizes, checkSubnets } from "./node-group.js";
import type {
  InstanceRefreshPreferences,
  LifecycleHook,
  SelfManagedNodeGroupProps as Props,
} from "./self-managed-node-group-options.js";

export function* checkAutoscalingGroup(props: Props): Problems {
  yield* checkSizes(props);
  yield* checkTimeouts("timeouts", props.timeouts);
  if (props.availabilityZones)
    yield* withoutEffect(props, ["subnetIds"], "beside availabilityZones", "Remove one of them.");
  else yield* checkSubnets(props);
  if (props.createPlacementGroup ?? props.enableEfaSupport)
    yield* withoutEffect(
      props,
      ["placementGroup"],
      "beside the group's own",
      "Set createPlacementGroup to false.",
    );
  const lifetime = known(props.maxInstanceLifetime) ?? 0;
  if (lifetime > 0 && lifetime < 86_400)
    yield error(
      "maxInstanceLifetime",
      `is ${lifetime} seconds, which is less than a day.`,
      "Give 0, or 86400 or more.",
    );
  yield* checkScaling(props);
  yield* checkMonitoring(props);
  yield* checkHooks(props.initialLifecycleHooks ?? []);
  yield* within("instanceMaintenancePolicy", checkHealthyRange(props.instanceMaintenancePolicy ?? {}));
  if (props.instanceRefresh)
    yield* within("instanceRefresh.preferences", checkRefresh(props.instanceRefresh.preferences ?? {}));
}

function* checkMonitoring({ healthCheckType, metricsGranularity, enabledMetrics }: Props): Problems {
  const types = /^(EC2|EBS|ELB|VPC_LATTICE)(, ?(EC2|EBS|ELB|VPC_LATTICE))*$/;
  yield* checkPattern(
    "healthCheckType",
    known(healthCheckType),
    types,
    "Give EC2, or any of EBS, ELB and VPC_LATTICE with commas between.",
  );
  yield* checkPattern("metricsGranularity", known(metricsGranularity), /^1Minute$/, 'Only "1Minute" exists.');
  for (const [index, metric] of knownItems(enabledMetrics))
    yield* checkPattern(
      propPath("enabledMetrics", index),
      metric,
      /^(Group|WarmPool)[A-Z]\w+$/,
      'Give a metric such as "GroupMinSize".',
    );
}

function* checkHooks(hooks: readonly LifecycleHook[]): Problems {
  const names = new Set<string>();
  for (const [index, { name, roleArn, notificationTargetArn: target }] of hooks.entries()) {
    const at = (field: string): string => propPath("initialLifecycleHooks", index, field);
    if (known(name) && names.has(name))
      yield error(at("name"), "repeats an earlier one.", "Give each hook its own.");
    names.add(name);
    if (roleArn !== undefined && target === undefined)
      yield error(
        at("roleArn"),
        "has no effect without a target.",
        "Remove it, or give notificationTargetArn.",
      );
    if (roleArn === undefined && /^arn:[^:]+:(sns|sqs):/.test(target ?? ""))
      yield error(at("roleArn"), "is required for a topic or a queue.", "Give a role that may write to it.");
  }
}

function* checkHealthyRange(range: {
  minHealthyPercentage?: number;
  maxHealthyPercentage?: number;
}): Problems {
  const [min = -1, max = -1] = [known(range.minHealthyPercentage), known(range.maxHealthyPercentage)];
  if (min >= 0 && max - min > 100)
    yield error(
      "maxHealthyPercentage",
      `is ${max}, over 100 above minHealthyPercentage.`,
      "Narrow the range.",
    );
}

function* checkRefresh(preferences: InstanceRefreshPreferences): Problems {
  yield* checkHealthyRange(preferences);
  if (preferences.checkpointPercentages === undefined)
    yield* withoutEffect(
      preferences,
      ["checkpointDelay"],
      "without checkpoints",
      "Give checkpointPercentages.",
    );
  const steps = knownItems(preferences.checkpointPercentages).map(([, step]) => step);
  if (steps.some((step, index) => step <= (steps[index - 1] ?? 0) || step > 100))
    yield error(
      "checkpointPercentages",
      "does not rise from 1 to at most 100.",
      "Give steps such as [50, 100].",
    );
}
