import { DataAwsEc2InstanceType } from "@cdktf/provider-aws/lib/data-aws-ec2-instance-type/index.js";
import { DataAwsSsmParameter } from "@cdktf/provider-aws/lib/data-aws-ssm-parameter/index.js";
import { TerraformStack } from "cdktf";
import type { AwsSite } from "../../aws/site.js";
import { tf } from "../../terraform/expressions/expression.js";
import { sharedScope, Site } from "../../terraform/site.js";
import { isToken } from "../../terraform/expressions/tokens.js";
import { amiFamily, amiParameter } from "./ami.js";
import { stateOf } from "../../terraform/synth/app-state.js";

/** The id or the release of the newest image of this type. */
export function latestAmi(
  site: AwsSite,
  amiType: string,
  version: string,
  field: "image" | "release",
): string {
  const name = amiParameter(amiType, version, field);
  const parameter = shared(
    site,
    ["ami", amiType, version.replace(/^1\.(?=\d+$)/, "1-"), field],
    (owner, id) =>
      owner.data(DataAwsSsmParameter, id, { name, provider: site.provider, region: site.region }),
  );
  const value = tf`nonsensitive(${parameter.value})`;
  const isJson = field === "release" && amiFamily(amiType) === "windows";
  return (isJson ? tf`jsondecode(${value}).release_version` : value).asString;
}

export function networkCardsOf(site: AwsSite, instanceType: string): number {
  return shared(site, ["instance-type", instanceType], (owner, id) =>
    owner.data(DataAwsEc2InstanceType, id, { instanceType, provider: site.provider, region: site.region }),
  ).maximumNetworkCards;
}

/** One data source for each query, provider and region of a stack, however many groups ask. */
function shared<Source>(
  site: AwsSite,
  query: string[],
  create: (owner: Site, id: string[]) => Source,
): Source {
  const stack = TerraformStack.of(site.scope);
  const location = [site.provider?.alias && `via-${site.provider.alias}`, site.region];
  const id = [...query, ...location.filter((part) => part !== undefined)];
  return stateOf(stack, `lookup ${JSON.stringify(id)}`, () =>
    // A token has no stable spelling, so such a lookup is named after the first group that asks.
    id.some(isToken) ? create(site, query.slice(0, 1)) : create(new Site(sharedScope(stack)), id),
  );
}
