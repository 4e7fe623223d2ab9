import type { SqsQueue } from "@cdktf/provider-aws/lib/sqs-queue/index.js";
import { AwsSite } from "../aws/site.js";
import { derivedName } from "../aws/names.js";
import { createEventRules, eventQueue } from "../aws/event-queue.js";
import type { AddonContext, AddonQueue } from "./definition.js";
import type { AddonQueueProps } from "./addon-props.js";

/** An existing queue is expected to have its rules. */
export function createQueue(
  site: AwsSite,
  { props, cluster }: AddonContext,
  { name, rules, targetId }: AddonQueue,
): NonNullable<AddonContext["queue"]> & { resource?: SqsQueue } {
  const { queue: options = {} } = props as AddonQueueProps;
  const defaultName = derivedName("cluster.name", name);
  const made = eventQueue(site, {
    id: "events",
    options,
    defaultName,
    encryptionWarning: "queue-encryption",
  });
  if (made.queue)
    createEventRules(site, "events", made.queue, { rules, targetId, clusterName: cluster.name });
  const url =
    made.queue?.url ?? `https://sqs.${site.regionName}.${site.dnsSuffix}/${site.accountId}/${made.name}`;
  return { arn: made.arn, url, resource: made.queue };
}
