// A queue to which EventBridge sends the events that announce the end of an instance.
import { CloudwatchEventRule } from "@cdktf/provider-aws/lib/cloudwatch-event-rule/index.js";
import { CloudwatchEventTarget } from "@cdktf/provider-aws/lib/cloudwatch-event-target/index.js";
import { SqsQueuePolicy } from "@cdktf/provider-aws/lib/sqs-queue-policy/index.js";
import { SqsQueue } from "@cdktf/provider-aws/lib/sqs-queue/index.js";
import { tf } from "../terraform/expressions/expression.js";
import { isToken } from "../terraform/expressions/tokens.js";
import { error, propPath, warning, within, withoutEffect, type Problems } from "../terraform/problem.js";
import { checkArn } from "./formats.js";
import { checkName, derivedName, type DerivedName, type NameRule } from "./names.js";
import { isExisting, type Existing } from "./options.js";
import { policyJson } from "./policy.js";
import type { AwsSite } from "./site.js";
import { checkStatements, toIamStatement, type IamStatement, type PolicyStatement } from "./statements.js";
import type { Tags } from "./tags.js";

/** A queue that a construct creates. */
export interface QueueOptions {
  /**
   * The queue's name.
   * @default a prefix, such as "Karpenter-", and the cluster's name
   * @minLength 1
   */
  readonly name?: string;
  /**
   * Whether SQS encrypts the messages with a key of its own.
   * @default true, unless there is a `kmsMasterKeyId`
   */
  readonly managedSseEnabled?: boolean;
  /**
   * A KMS key for the messages. Its policy has to let EventBridge use it, and the controller decrypt.
   * @default none
   */
  readonly kmsMasterKeyId?: string;
  /**
   * How many seconds SQS reuses a data key of that key.
   * @default 300
   * @minimum 60
   * @maximum 86400
   */
  readonly kmsDataKeyReusePeriodSeconds?: number;
  /**
   * More statements for the queue's policy, by their ids. One without resources covers the queue.
   * @default none
   * @literal
   */
  readonly policyStatements?: Readonly<Record<string, PolicyStatement>>;
  /**
   * Tags for the queue, over the construct's.
   * @default none
   */
  readonly tags?: Tags;
}

/** An EventBridge rule that feeds a queue. */
export interface EventRule {
  readonly namePrefix: string;
  readonly description: string;
  readonly pattern: object;
}

/** The queue and its policy are there only if they are created. */
export interface EventQueue {
  readonly arn: string;
  readonly name: string;
  readonly queue?: SqsQueue;
  readonly policy?: SqsQueuePolicy;
}

export interface EventRules {
  readonly rules: Record<string, CloudwatchEventRule>;
  readonly targets: Record<string, CloudwatchEventTarget>;
}

interface QueueRequest {
  /** The part's name in addresses. */
  readonly id: string;
  /** The construct's prop `queue`. */
  readonly options: QueueOptions | Existing;
  readonly defaultName: DerivedName;
  /** The id of the warning for a queue that is not encrypted. */
  readonly encryptionWarning: string;
}

/** The keys, names and descriptions are the Terraform modules'. */
const INSTANCE_EVENTS = [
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
];

const QUEUE_NAME: NameRule = {
  kind: "queue",
  maxLength: 80,
  pattern: /^[\w-]*$/,
  characters: "letters, digits, - and _",
};

export function instanceEventRules(
  namePrefix: string,
  descriptionPrefix = "",
  more: typeof INSTANCE_EVENTS = [],
): Record<string, EventRule> {
  const rules = [...INSTANCE_EVENTS, ...more].map(({ key, name, type, description, source = "aws.ec2" }) => [
    key,
    {
      namePrefix: `${namePrefix}${name}-`,
      description: descriptionPrefix + description,
      pattern: { "detail-type": [type], source: [source] },
    },
  ]);
  return Object.fromEntries(rules);
}

export function createEventRules(
  site: AwsSite,
  id: string,
  queue: SqsQueue,
  request: { rules: Readonly<Record<string, EventRule>>; targetId?: string; clusterName: string },
): EventRules {
  const created: EventRules = { rules: {}, targets: {} };
  for (const [key, { namePrefix, description, pattern }] of Object.entries(request.rules)) {
    const rule = site.resource(CloudwatchEventRule, [id, key], {
      namePrefix,
      description,
      eventPattern: site.json([id, key], pattern),
      tags: site.tagsOver({ ClusterName: request.clusterName }),
    });
    created.rules[key] = rule;
    created.targets[key] = site.resource(CloudwatchEventTarget, [id, key], {
      rule: rule.name,
      targetId: request.targetId,
      arn: queue.arn,
    });
  }
  return created;
}

export function eventQueue(
  site: AwsSite,
  { id, options, defaultName, encryptionWarning }: QueueRequest,
): EventQueue {
  if (isExisting(options)) {
    const arn = options.existing;
    site.check(checkArn("queue.existing", arn));
    return {
      arn,
      name: isToken(arn) ? tf`regex("[^:]*$", ${arn})`.asString : arn.slice(arn.lastIndexOf(":") + 1),
    };
  }
  const isDerived = options.name === undefined;
  const name = isDerived ? defaultName : derivedName("queue.name", options.name);
  site.check(
    checkName(QUEUE_NAME, name, false, isDerived ? ["set queue.name"] : []),
    within("queue", checkQueue(options, encryptionWarning)),
  );
  const queue = site.resource(SqsQueue, id, {
    name: name.value,
    messageRetentionSeconds: 300,
    // The provider refuses this setting beside a key, even when it is false.
    sqsManagedSseEnabled:
      options.kmsMasterKeyId === undefined ? (options.managedSseEnabled ?? true) : undefined,
    kmsMasterKeyId: options.kmsMasterKeyId,
    kmsDataKeyReusePeriodSeconds: options.kmsDataKeyReusePeriodSeconds,
    tags: site.tags(options.tags),
  });
  const policy = site.resource(SqsQueuePolicy, id, {
    queueUrl: queue.url,
    policy: policyJson(site, [id], queueStatements(queue.arn, options)),
  });
  return { arn: queue.arn, name: queue.name, queue, policy };
}

function queueStatements(Resource: string, { policyStatements = {} }: QueueOptions): IamStatement[] {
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

function* checkQueue(options: QueueOptions, encryptionWarning: string): Problems {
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
        encryptionWarning,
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
