import { type JsonObject, listOf, objectOf, textOf } from "../../state/json.js";
import type { StateResource } from "../../state/state.js";
import type { Props } from "../findings.js";
import type { Comparison } from "../comparison.js";
import type { Target } from "../stack/targets.js";
import { isRecord, itemsOf, partAt } from "../../../evaluation/values.js";
import { fingerprint } from "../values.js";
import { isPartOf, optionPath } from "./constructs.js";

/** A pair that differs at a path. */
export interface Difference {
  readonly comparison: Comparison;
  readonly target: Target;
  readonly old: StateResource;
  readonly path: readonly string[];
}

/** A prop that takes the old value as it is, or a function for the others. */
export type Advice = string | ((difference: Difference, value: unknown) => Props);

export const camelCase = (name: string): string =>
  name.replace(/_(.)/g, (_, first: string) => first.toUpperCase());

/** A state's value as a prop has it: keys in camelCase, real booleans, and no unset fields. */
export function asProp(value: unknown, isBlock = false): unknown {
  if (Array.isArray(value)) {
    const items = value.map((item) => asProp(item));
    return isBlock && items.length === 1 && isRecord(items[0]) ? items[0] : items;
  }
  if (!isRecord(value)) return value ?? null;
  const fields = Object.entries(value).filter(([, item]) => fingerprint(item) !== "");
  const asField = (key: string, item: unknown): unknown =>
    key !== "value" && (item === "true" || item === "false") ? item === "true" : asProp(item, true);
  return Object.fromEntries(fields.map(([key, item]) => [camelCase(key), asField(key, item)]));
}

export const option: Advice = ({ comparison, target, path }, value) => ({
  [optionPath(comparison, target, camelCase(path[0] ?? ""))]: value ?? "",
});
export const block: Advice = ({ path }, value) => ({ [camelCase(path[0] ?? "")]: asProp(value, true) });
export const field: Advice = ({ path, old }) => ({
  [path.map(camelCase).join(".")]: asProp(partAt(old.attributes, path)),
});
export const verbatim =
  (prop: string): Advice =>
  (_, value) => ({ [prop]: value });
export const keyedBy =
  (prop: string, key: string): Advice =>
  (_, value) => ({
    [prop]: Object.fromEntries(listOf(value).map((item) => [objectOf(item)[key], asProp(item)])),
  });

/** A name with Terraform's suffix is kept by its prefix, so that the names derived from it stay too. */
export const name: Advice = ({ comparison, target, old, path }) => {
  const attribute = (path[0] ?? "").replace("_prefix", "");
  const prefix = textOf(old.attributes[`${attribute}_prefix`]);
  const separator = target.part === "aws_iam_policy.cluster.encryption" ? "" : "-";
  const byPrefix = prefix?.endsWith(separator) ?? false;
  const usesPrefix = target.config[`${attribute}_prefix`] !== undefined;
  const value = byPrefix ? prefix?.slice(0, prefix.length - separator.length) : old.attributes[attribute];
  return {
    [optionPath(comparison, target, "name")]: value,
    ...(byPrefix !== usesPrefix && { [optionPath(comparison, target, "useNamePrefix")]: byPrefix }),
  };
};

/** A tag that all of the construct's old resources have belongs in its `tags`. */
function tagProps({ comparison, target }: Difference, tags: JsonObject, ownProp: string): Props {
  const tagged = comparison.siblings(target).flatMap((sibling) => {
    const held = comparison.pairs.get(sibling)?.attributes.tags;
    return fingerprint(held) === "" ? [] : [objectOf(held)];
  });
  const entries = Object.entries(tags).flatMap(([key, value]) => {
    const isShared = tagged.every((held) => (held[key] ?? null) === value);
    if (!isShared && isPartOf(comparison, target, "rke2")) return [];
    return [[`${isShared ? "tags" : ownProp}[${JSON.stringify(key)}]`, value]];
  });
  return Object.fromEntries(entries);
}

const tierOf = ({ part = "" }: Target): string => part.split(".")[1] ?? "";

const OWN_TAGS: Readonly<Record<string, (tier: string) => string>> = {
  aws_vpc: () => "vpcTags",
  aws_subnet: (tier) => `${tier}SubnetTags`,
  aws_route_table: (tier) => `${tier}RouteTableTags`,
  aws_eks_cluster: () => "clusterTags",
};

export const tag: Advice = (difference) => {
  const { comparison, target, old, path } = difference;
  const [, key = ""] = path;
  const value = objectOf(old.attributes.tags)[key];
  const ownProp = /^aws_flow_log|\.flow-log$/.test(target.part ?? "")
    ? "vpcFlowLogTags"
    : (OWN_TAGS[target.type]?.(tierOf(target)) ?? optionPath(comparison, target, "tags"));
  return value === undefined || key === "Name" ? {} : tagProps(difference, { [key]: value }, ownProp);
};

export const launchTags: Advice = (difference, value) => {
  const wanted = itemsOf(difference.comparison.wanted(difference.target, "tag_specifications"));
  const [held = {}, asked = {}] = [itemsOf(value), wanted].map(([first]) => objectOf(objectOf(first).tags));
  const keys = Object.keys({ ...held, ...asked }).filter((key) => held[key] !== asked[key]);
  const [heldTypes, askedTypes] = [itemsOf(value), wanted].map((list) =>
    list.map((item) => objectOf(item).resource_type),
  );
  return {
    ...tagProps(
      difference,
      Object.fromEntries(keys.map((key) => [key, held[key] ?? null])),
      "launchTemplate.tags",
    ),
    ...(fingerprint(heldTypes) !== fingerprint(askedTypes) && { tagSpecifications: heldTypes }),
  };
};

/** One attribute of the old module's subnets of the same tier, in order. */
export const ofSubnets =
  (prop: (tier: string) => string, attribute: string): Advice =>
  ({ comparison, target, old }) => {
    const subnets = comparison.oldInstances(old);
    return { [prop(tierOf(target))]: subnets.map(({ attributes }) => attributes[attribute]) };
  };

/** What is left of an old value when the end that it shares with ours is taken off. */
export const startOf =
  (prop: string, ending: RegExp): Advice =>
  (_, value) => ({ [prop]: String(value ?? "").replace(ending, "") });
