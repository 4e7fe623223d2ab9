// Whether the ARNs and ids in a construct's props can stand for what their props ask for.
import { quoted } from "../terraform/props/limits.js";
import { error, warning, type Problems } from "../terraform/problem.js";
import { isToken } from "../terraform/expressions/tokens.js";
import { partitionOf } from "./partition.js";
import type { DeclaredValue } from "../terraform/props/declared.js";

const KEY = /(^|\.)(kmsKey\.existing|kmsKeyId|kmsMasterKeyId)$/;

/** By a prop's declared name, after its parent's: what its ARN has to be, and the service and resource that say so. */
const ARN_KINDS: readonly [prop: RegExp, kind: string, arn: RegExp][] = [
  [/(permissionsBoundary|additionalPolicies|Policy\.existing)$/, "an IAM policy", /^iam:.*:policy\//],
  [/([iI]amRole\.existing|[rR]oleArn)$/, "an IAM role", /^iam:.*:role\//],
  [KEY, "a KMS key", /^kms:/],
];

const ID_STARTS: readonly [prop: RegExp, start: string][] = [
  [/(^|\.)vpcId$/, "vpc-"],
  [/(^|\.)(subnetIds|controlPlaneSubnetIds|subnets|lbSubnets)$/, "subnet-"],
  [/([sS]ecurityGroupIds?|[sS]ecurityGroup\.existing)$/, "sg-"],
];

/** `region` is the construct's, if synth knows it. */
export function checkReference(
  region: string | undefined,
  { value, prop, name, parent, inMap }: DeclaredValue,
): Problems {
  const declared = `${parent}.${name}`;
  const isFreeText = inMap ? name !== "additionalPolicies" : name === "description" || parent === "condition";
  if (typeof value !== "string" || isFreeText) return [];
  return value.startsWith("arn:")
    ? checkArnFits(region, value, prop, declared)
    : checkId(value, prop, declared);
}

function* checkArnFits(region: string | undefined, arn: string, prop: string, declared: string): Problems {
  const [, partition = "", ...rest] = arn.split(":");
  const [, kind, form] = ARN_KINDS.find(([path]) => path.test(declared)) ?? [];
  const regionPartition = region && partitionOf(region);
  const keyRegion = KEY.test(declared) ? rest[1] : undefined;
  if (regionPartition && /^aws[a-z-]*$/.test(partition) && partition !== regionPartition) {
    const cause = `is an ARN of the partition ${partition}, but ${region} is in ${regionPartition}.`;
    yield error(prop, cause, `Start it with "arn:${regionPartition}:".`);
  } else if (form && rest.length >= 4 && !isToken(arn) && !form.test(rest.join(":"))) {
    yield error(prop, `is ${quoted(arn)}, which is not ${kind}.`, `Give the ARN of ${kind}.`);
  } else if (region && keyRegion && !isToken(keyRegion) && keyRegion !== region) {
    yield error(prop, `is a key in ${keyRegion}, which ${region} cannot use.`, `Give a key in ${region}.`);
  }
}

/** A warning, so that a stack's tests can give any text for an id. */
function* checkId(id: string, prop: string, declared: string): Problems {
  const [, start] = ID_STARTS.find(([path]) => path.test(declared)) ?? [];
  if (start === undefined || id === "" || id.startsWith(start) || isToken(id)) return;
  yield warning(
    "not-an-id",
    prop,
    `is ${quoted(id)}, which is not an id.`,
    `Give one that starts with "${start}".`,
  );
}
