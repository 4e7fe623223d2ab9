import { error, propPath, type Problems } from "../terraform/problem.js";
import { isPlainObject, isToken } from "../terraform/tokens.js";

/** Undefined for the isolated and sovereign partitions, whose regions' names have a further part. */
export function partitionOf(region: string): "aws" | "aws-cn" | "aws-us-gov" | undefined {
  if (region.startsWith("cn-")) return "aws-cn";
  if (region.startsWith("us-gov-")) return "aws-us-gov";
  return /^[a-z]{2}-[a-z]+-\d+$/.test(region) ? "aws" : undefined;
}

/** Props in which an ARN is only text, and the maps of constructs that check themselves. */
const NOT_READ =
  /^(values|configurationValues|rke2Config|registries|manifests?|labels|setSensitive|condition|description|tags|.*(Tags|NodeGroups|Profiles|Claims))$/;

/** The props that name a key for a regional resource. */
const OWN_KEY = /(^|\.)(kmsKey\.existing|kmsKeyId|kmsMasterKeyId)$/;

/** Holds each ARN in a construct's props to the partition of its region, and a key's to the region itself. */
export function* checkArnsFit(region: string, value: unknown, prop = ""): Problems {
  if (typeof value === "string") {
    if (value.startsWith("arn:")) yield* checkArnFits(region, value, prop);
  } else if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* checkArnsFit(region, item, propPath(prop, index));
  } else if (isPlainObject(value)) {
    for (const [key, item] of Object.entries(value)) {
      if (!NOT_READ.test(key)) yield* checkArnsFit(region, item, propPath(prop, key));
    }
  }
}

function* checkArnFits(region: string, arn: string, prop: string): Problems {
  const [, partition = "", , arnRegion = ""] = arn.split(":");
  const home = partitionOf(region);
  if (home && /^aws[a-z-]*$/.test(partition) && partition !== home) {
    const cause = `is an ARN of the partition ${partition}, but ${region} is in ${home}.`;
    yield error(prop, cause, `Start it with "arn:${home}:".`);
  } else if (OWN_KEY.test(prop) && arnRegion !== "" && !isToken(arnRegion) && arnRegion !== region) {
    yield error(prop, `is a key in ${arnRegion}, which ${region} cannot use.`, `Give a key in ${region}.`);
  }
}
