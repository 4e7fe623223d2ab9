import { CloudwatchLogGroup } from "@cdktf/provider-aws/lib/cloudwatch-log-group/index.js";
import { derivedName, resourceName, type NameRule } from "../aws/names.js";
import { isExisting } from "../aws/options.js";
import type { AwsSite } from "../aws/site.js";
import { checkLogGroup } from "../aws/logs.js";
import type { AddonLogProps } from "./addon-props.js";
import type { AddonContext } from "./definition.js";

const LOG_GROUP_NAME: NameRule = {
  kind: "log group",
  maxLength: 512,
  pattern: /^[\w./#-]*$/,
  characters: "letters, digits and . / # _ -",
};

/** `defaultPrefix` gets no separator, since the Terraform module gives one of its groups none. */
export function createLogGroup(
  site: AwsSite,
  { cloudwatchLogGroup: options = {} }: AddonLogProps,
  defaultPrefix: string,
): (NonNullable<AddonContext["logGroup"]> & { resource?: CloudwatchLogGroup }) | undefined {
  if (options === false) return undefined;
  if (isExisting(options)) {
    const name = options.existing;
    return { name, arn: `arn:${site.partition}:logs:${site.regionName}:${site.accountId}:log-group:${name}` };
  }
  site.check(checkLogGroup("cloudwatchLogGroup", options));
  const isNamed = options.name !== undefined || options.useNamePrefix === false;
  const fallback = derivedName("cluster.name", isNamed ? defaultPrefix.replace(/-$/, "") : defaultPrefix);
  const separator = isNamed ? "-" : "";
  const resource = site.resource(CloudwatchLogGroup, [], {
    ...resourceName({ rule: LOG_GROUP_NAME, prop: "cloudwatchLogGroup", options, fallback, separator })
      .config,
    retentionInDays: options.retentionInDays ?? 90,
    kmsKeyId: options.kmsKeyId,
    logGroupClass: options.class,
    skipDestroy: options.skipDestroy,
    tags: site.tags(options.tags),
  });
  return { name: resource.name, arn: resource.arn, resource };
}
