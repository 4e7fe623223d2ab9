import { CloudwatchEventRule } from "@cdktf/provider-aws/lib/cloudwatch-event-rule/index.js";
import { CloudwatchEventTarget } from "@cdktf/provider-aws/lib/cloudwatch-event-target/index.js";
import { SqsQueuePolicy } from "@cdktf/provider-aws/lib/sqs-queue-policy/index.js";
import { SqsQueue } from "@cdktf/provider-aws/lib/sqs-queue/index.js";
import { checkArn } from "../../aws/formats.js";
import { checkName, derivedName, type NameRule } from "../../aws/names.js";
import { isExisting } from "../../aws/options.js";
import { policyJson } from "../../aws/policy.js";
import type { AwsSite } from "../../aws/site.js";
import { checkStatements, toIamStatement, type IamStatement } from "../../aws/statements.js";
import { tf } from "../../terraform/expressions/expression.js";
import { checkPattern } from "../../terraform/props/limits.js";
import { error, propPath, warning, within, withoutEffect, type Problems } from "../../terraform/problem.js";
import { isToken } from "../../terraform/expressions/tokens.js";
import { isAtLeast } from "../../versions/version.js";
import type { KarpenterProps, KarpenterQueueOptions } from "../props.js";

/** The queue that tells the controller of instances about to go, and the rules that feed it. */
export interface Interruption {
  readonly arn?: string;
  readonly name?: string;
  readonly queue?: SqsQueue;
  readonly policy?: SqsQueuePolicy;
  readonly rules: Record<string, CloudwatchEventRule>;
  readonly targets: Record<string, CloudwatchEventTarget>;
}

/** The keys, names and descriptions are the Terraform module's. */
const EVENTS = [
  {
    key: "health_event",
    name: "HealthEvent",
    type: "AWS Health Event",
    description: "AWS health event",
    source: "aws.health",
  },
  {
    key: "spot_interrupt",
    name: "SpotInterrupt",
    type: "EC2 Spot Instance Interruption Warning",
    description: "EC2 spot instance interruption warning",
  },
  {
    key: "instance_rebalance",
    name: "InstanceRebalance",
    type: "EC2 Instance Rebalance Recommendation",
    description: "EC2 instance rebalance recommendation",
  },
  {
    key: "instance_state_change",
    name: "InstanceStateChange",
    type: "EC2 Instance State-change Notification",
    description: "EC2 instance state-change notification",
  },
  {
    key: "capacity_reservation_interruption",
    name: "CRInterruption",
    type: "EC2 Capacity Reservation Instance Interruption Warning",
    description: "EC2 capacity reservation instance interruption warning",
    since: "1.10",
  },
];

const QUEUE_NAME: NameRule = {
  kind: "queue",
  maxLength: 80,
  pattern: /^[\w-]*$/,
  characters: "letters, digits, - and _",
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
  if (isExisting(options)) {
    const arn = options.existing;
    const name = isToken(arn) ? tf`regex("[^:]*$", ${arn})`.asString : arn.slice(arn.lastIndexOf(":") + 1);
    site.check(checkArn("queue.existing", arn));
    return { ...none, arn, name };
  }
  const { queue, policy } = createQueue(site, props, options);
  return { arn: queue.arn, name: queue.name, queue, policy, ...createRules(site, props, version, queue) };
}

function createQueue(
  site: AwsSite,
  { cluster }: KarpenterProps,
  options: KarpenterQueueOptions,
): { queue: SqsQueue; policy: SqsQueuePolicy } {
  const isDerived = options.name === undefined;
  const name = isDerived
    ? derivedName("cluster.name", cluster.name, "", "Karpenter-")
    : derivedName("queue.name", options.name);
  site.check(
    checkName(QUEUE_NAME, name, false, isDerived ? ["set queue.name"] : []),
    within("queue", checkQueue(options)),
  );
  const queue = site.resource(SqsQueue, "interruption", {
    name: name.value,
    messageRetentionSeconds: 300,
    // The provider refuses this setting beside a key, even when it is false.
    sqsManagedSseEnabled:
      options.kmsMasterKeyId === undefined ? (options.managedSseEnabled ?? true) : undefined,
    kmsMasterKeyId: options.kmsMasterKeyId,
    kmsDataKeyReusePeriodSeconds: options.kmsDataKeyReusePeriodSeconds,
    tags: site.tags(options.tags),
  });
  const policy = site.resource(SqsQueuePolicy, "interruption", {
    queueUrl: queue.url,
    policy: policyJson(site, ["interruption"], queueStatements(queue.arn, options)),
  });
  return { queue, policy };
}

function queueStatements(Resource: string, { policyStatements = {} }: KarpenterQueueOptions): IamStatement[] {
  const Service = ["events.amazonaws.com", "sqs.amazonaws.com"];
  const Condition = { Bool: { "aws:SecureTransport": "false" } };
  const extra = Object.entries(policyStatements).map(([sid, statement]) =>
    toIamStatement({ sid, resources: statement.notResources ? undefined : [Resource], ...statement }),
  );
  return [
    { Sid: "SqsWrite", Effect: "Allow", Action: "sqs:SendMessage", Resource, Principal: { Service } },
    { Sid: "DenyHTTP", Effect: "Deny", Action: "sqs:*", Resource, Principal: "*", Condition },
    ...extra,
  ];
}

function createRules(
  site: AwsSite,
  props: KarpenterProps,
  version: string,
  queue: SqsQueue,
): Pick<Interruption, "rules" | "targets"> {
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
  const rules: Interruption["rules"] = {};
  const targets: Interruption["targets"] = {};
  for (const { key, name, type, description, source = "aws.ec2", since = "0.0" } of EVENTS) {
    if (!isAtLeast(version, since)) continue;
    const rule = site.resource(CloudwatchEventRule, ["interruption", key], {
      namePrefix: `${ruleNamePrefix}${name}-`,
      description: ruleDescriptionPrefix + description,
      eventPattern: JSON.stringify({ "detail-type": [type], source: [source] }),
      tags: site.tagsOver({ ClusterName: props.cluster.name }),
    });
    rules[key] = rule;
    targets[key] = site.resource(CloudwatchEventTarget, ["interruption", key], {
      rule: rule.name,
      targetId: ruleTargetId ?? "KarpenterInterruptionQueueTarget",
      arn: queue.arn,
    });
  }
  return { rules, targets };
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

function* checkQueue(options: KarpenterQueueOptions): Problems {
  const { kmsMasterKeyId, managedSseEnabled } = options;
  if (kmsMasterKeyId === undefined) {
    yield* withoutEffect(
      options,
      ["kmsDataKeyReusePeriodSeconds"],
      "without kmsMasterKeyId",
      "Remove it, or give a key.",
    );
    if (managedSseEnabled === false) {
      yield warning(
        "karpenter-queue-encryption",
        "managedSseEnabled",
        "leaves the queue unencrypted.",
        "Remove it, or give kmsMasterKeyId.",
      );
    }
  } else if (managedSseEnabled) {
    yield error("managedSseEnabled", "cannot be true beside kmsMasterKeyId.", "Remove one of them.");
  }
  if (kmsMasterKeyId?.endsWith("alias/aws/sqs")) {
    const fix = "Give a key of your own whose policy lets events.amazonaws.com use it, or no key.";
    yield error("kmsMasterKeyId", "is the key that AWS manages, which EventBridge cannot use.", fix);
  }
  const sids = new Set(["SqsWrite", "DenyHTTP"]);
  for (const [key, statement] of Object.entries(options.policyStatements ?? {})) {
    const prop = propPath("policyStatements", key);
    const { sid = key } = statement;
    if (sids.has(sid))
      yield error(prop, `has the id ${sid}, which the policy has already.`, "Give it another sid.");
    sids.add(sid);
    if (!statement.principals?.length && !statement.notPrincipals?.length) {
      yield error(`${prop}.principals`, "is missing or empty.", "Say whom the statement covers.");
    }
    for (const problem of checkStatements("", [statement], "resource")) {
      yield { ...problem, prop: problem.prop.replace("[0]", prop) };
    }
  }
}
