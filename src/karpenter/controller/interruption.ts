import type { SqsQueue } from "@cdktf/provider-aws/lib/sqs-queue/index.js";
import {
  createEventRules,
  eventQueue,
  instanceEventRules,
  type EventQueue,
  type EventRules,
} from "../../aws/event-queue.js";
import { checkName, derivedName, type NameRule } from "../../aws/names.js";
import { isExisting } from "../../aws/options.js";
import type { AwsSite } from "../../aws/site.js";
import { checkPattern } from "../../terraform/props/limits.js";
import { error, withoutEffect, type Problems } from "../../terraform/problem.js";
import { isAtLeast } from "../../versions/version.js";
import type { KarpenterProps } from "../props.js";

/** The queue that tells the controller of instances about to go, and the rules that feed it. */
export type Interruption = Partial<EventQueue> & EventRules;

const RESERVATION_EVENT = {
  key: "capacity_reservation_interruption",
  name: "CRInterruption",
  type: "EC2 Capacity Reservation Instance Interruption Warning",
  description: "EC2 capacity reservation instance interruption warning",
};

const RULE_NAME: NameRule = {
  kind: "event rule",
  maxLength: 64,
  pattern: /^[\w.-]*$/,
  characters: "letters, digits and . _ -",
};
const RULE_PROPS = ["ruleNamePrefix", "ruleDescriptionPrefix", "ruleTargetId"] as const;

export function createInterruption(site: AwsSite, props: KarpenterProps, version: string): Interruption {
  const { queue: options = {}, enableSpotTermination } = props;
  const none = { rules: {}, targets: {} };
  site.check(checkSwitches(props));
  if (options === false || enableSpotTermination === false) return none;
  const defaultName = derivedName("cluster.name", props.cluster.name, "", "Karpenter-");
  const queue = eventQueue(site, {
    id: "interruption",
    options,
    defaultName,
    encryptionWarning: "karpenter-queue-encryption",
  });
  return { ...queue, ...(queue.queue ? createRules(site, props, version, queue.queue) : none) };
}

function createRules(site: AwsSite, props: KarpenterProps, version: string, queue: SqsQueue): EventRules {
  const {
    ruleNamePrefix = "Karpenter",
    ruleDescriptionPrefix = "Karpenter interrupt - ",
    ruleTargetId,
  } = props;
  const longest = derivedName("ruleNamePrefix", ruleNamePrefix, "InstanceStateChange-");
  site.check(
    checkName(RULE_NAME, longest, true, []),
    checkPattern("ruleTargetId", ruleTargetId, RULE_NAME.pattern, `Use ${RULE_NAME.characters}`),
  );
  const rules = instanceEventRules(
    ruleNamePrefix,
    ruleDescriptionPrefix,
    isAtLeast(version, "1.10") ? [RESERVATION_EVENT] : [],
  );
  const targetId = ruleTargetId ?? "KarpenterInterruptionQueueTarget";
  return createEventRules(site, "interruption", queue, { rules, targetId, clusterName: props.cluster.name });
}

function* checkSwitches(props: KarpenterProps): Problems {
  const { queue, enableSpotTermination } = props;
  if (enableSpotTermination === false) {
    const unused = queue === false ? RULE_PROPS : (["queue", ...RULE_PROPS] as const);
    yield* withoutEffect(props, unused, "when enableSpotTermination is false", "Remove one of them.");
  } else if (queue === false || isExisting(queue)) {
    yield* withoutEffect(props, RULE_PROPS, "unless the queue is created here", "Remove it.");
  }
  if (queue === false && enableSpotTermination) {
    yield error("enableSpotTermination", "needs a queue, and queue is false.", "Remove one of them.");
  }
}
