import { quoted } from "../terraform/props/limits.js";
import { error, propPath, type Problems } from "../terraform/problem.js";
import { knownItems } from "../terraform/expressions/tokens.js";

const PROCESSES =
  "Launch Terminate AddToLoadBalancer AlarmNotification AZRebalance HealthCheck InstanceRefresh ReplaceUnhealthy ScheduledActions";
const TERMINATION_POLICIES =
  "Default AllocationStrategy OldestLaunchTemplate OldestLaunchConfiguration ClosestToNextInstanceHour NewestInstance OldestInstance";

/** The provider passes these lists on unchecked. */
export function* checkScaling(options: {
  readonly suspendedProcesses?: readonly string[];
  readonly terminationPolicies?: readonly string[];
}): Problems {
  const lists = [
    ["suspendedProcesses", PROCESSES],
    ["terminationPolicies", TERMINATION_POLICIES],
  ] as const;
  for (const [name, words] of lists) {
    const choices = words.split(" ");
    for (const [index, item] of knownItems(options[name])) {
      const isFunction = name === "terminationPolicies" && item.startsWith("arn:");
      if (choices.includes(item) || isFunction) continue;
      const cause = `is ${quoted(item)}, which Auto Scaling does not know.`;
      yield error(propPath(name, index), cause, `Use ${choices.join(", ")}.`);
    }
  }
}
