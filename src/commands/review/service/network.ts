import { type JsonObject, listOf, objectOf, textOf, textsOf, valueAt } from "../../state/json.js";
import type { PlannedChange } from "../../state/plan.js";
import { error, type Finding, warning } from "../../findings/finding.js";
import { attributesOn, isUnknown, isUpdate, type Side } from "../changes.js";
import type { Inventory } from "../inventory.js";
import { holdsRange, isOutsideRange } from "./ranges.js";

const EVERYWHERE = ["0.0.0.0/0", "::/0"];

/** Updates that take away access to the API, or a subnet's internet access. */
export function networkPaths(inventory: Inventory): Finding[] {
  const updated = (...types: string[]): PlannedChange[] => inventory.ofType(...types).filter(isUpdate);
  return [
    ...updated("aws_eks_cluster").flatMap((cluster) => allowList(cluster, inventory)),
    ...updated("aws_route_table", "aws_default_route_table").flatMap(inlineRoutes),
    ...updated("aws_route_table_association").flatMap((association) => newRouteTable(association, inventory)),
    ...updated("aws_network_acl", "aws_default_network_acl").flatMap(inlineAclRules),
  ];
}

function allowList(cluster: PlannedChange, inventory: Inventory): Finding[] {
  const path = "vpc_config.public_access_cidrs";
  const isPublic = (side: JsonObject): boolean => valueAt(side, "vpc_config.endpoint_public_access") === true;
  if (!isPublic(cluster.before) || !isPublic(cluster.after)) return [];
  const [before = [], after = []] = [cluster.before, cluster.after].map((side) =>
    textsOf(valueAt(side, path)),
  );
  if (isUnknown(cluster, path) && !before.includes("0.0.0.0/0")) {
    return [
      warning("not-checked", cluster, "The public endpoint's new allow-list is not known until apply."),
    ];
  }
  // EKS reads an empty list as the whole internet.
  if (after.length === 0 && !isUnknown(cluster, path)) return [];
  const dropped = before.filter((range) => !after.some((other) => holdsRange(other, range)));
  if (dropped.length === 0) return [];
  const message =
    "The public endpoint would stop admitting addresses that it admits today. Whoever comes from them, be it CI, people or nodes, loses the API.";
  const isOneOfSeveral =
    dropped.length < before.length && dropped.every((range) => isOutsideRange(range, inventory));
  return [(isOneOfSeveral ? warning : error)("api-access-lost", cluster, message)];
}

function destinations(table: JsonObject): string[] {
  return listOf(table.route)
    .map(objectOf)
    .flatMap((route) => textOf(route.cidr_block) ?? textOf(route.ipv6_cidr_block) ?? []);
}

function inlineRoutes(table: PlannedChange): Finding[] {
  if (table.unknownMask?.route === true) return [];
  const kept = new Set(destinations(table.after));
  if (destinations(table.before).every((destination) => kept.has(destination))) return [];
  return [
    error(
      "network-lost",
      table,
      "The route table would lose a route, so its subnets could no longer reach that destination.",
    ),
  ];
}

/** The ids of the known route tables, each with whether it has a default route after the apply. */
function defaultRoutes(inventory: Inventory): Map<unknown, boolean> {
  const tables = inventory.ofType("aws_route_table", "aws_default_route_table");
  const routes = new Map<unknown, boolean>(
    tables.map(({ before, after }) => [
      before.id,
      destinations(after).some((each) => EVERYWHERE.includes(each)),
    ]),
  );
  for (const { after } of inventory.ofType("aws_route")) {
    if (after.destination_cidr_block === "0.0.0.0/0") routes.set(after.route_table_id, true);
  }
  routes.delete(undefined);
  return routes;
}

function newRouteTable(association: PlannedChange, inventory: Inventory): Finding[] {
  const [had, has] = [association.before, association.after].map((side) =>
    inventory.once(defaultRoutes).get(side.route_table_id),
  );
  if (had !== true || has !== false) return [];
  return [
    error(
      "network-lost",
      association,
      "The subnet would move to a route table with no default route, and lose its internet access.",
    ),
  ];
}

function inlineAclRules(acl: PlannedChange): Finding[] {
  const allowsAll = (side: JsonObject, direction: string): boolean =>
    listOf(side[direction])
      .map(objectOf)
      .some(
        (rule) =>
          rule.action === "allow" &&
          rule.cidr_block === "0.0.0.0/0" &&
          /^(-1|all)$/.test(String(rule.protocol)),
      );
  const closes = (direction: string): boolean =>
    !isUnknown(acl, direction) && allowsAll(acl.before, direction) && !allowsAll(acl.after, direction);
  if (!closes("ingress") && !closes("egress")) return [];
  return [
    error(
      "network-lost",
      acl,
      "The network ACL would stop allowing all traffic. It is stateless, so replies to the nodes are dropped too unless a rule allows them.",
    ),
  ];
}

/** The tags by which controllers find subnets and security groups, with what stops without them. */
const DISCOVERY_TAGS = new Map([
  ["karpenter.sh/discovery", "Karpenter can launch no node"],
  ["kubernetes.io/role/elb", "no public load balancer can be placed"],
  ["kubernetes.io/role/internal-elb", "no internal load balancer can be placed"],
]);
const TAGGED_TYPES = ["aws_subnet", "aws_security_group", "aws_ec2_tag"];

/** Each as `[kind of resource, key, value]` in JSON, with its key. */
function discoveryTagsOn(side: Side, resource: PlannedChange): [tag: string, key: string][] {
  const hasUnknownTags = side === "after" && resource.unknown.includes("tags");
  const attributes = attributesOn(hasUnknownTags ? "before" : side, resource) ?? {};
  const isSingle = resource.type === "aws_ec2_tag";
  const isSubnet = isSingle
    ? String(attributes.resource_id).startsWith("subnet-")
    : resource.type === "aws_subnet";
  const tags = isSingle
    ? { [String(attributes.key)]: attributes.value }
    : { ...objectOf(attributes.tags_all), ...objectOf(attributes.tags) };
  return [...DISCOVERY_TAGS.keys()]
    .filter((key) => key in tags && (isSubnet || key.startsWith("karpenter")))
    .map((key) => [JSON.stringify([isSubnet, key, key.startsWith("karpenter") && tags[key]]), key]);
}

function remainingTags(inventory: Inventory): Set<string> {
  return new Set(
    inventory
      .ofType(...TAGGED_TYPES)
      .flatMap((resource) => discoveryTagsOn("after", resource).map(([tag]) => tag)),
  );
}

function lastTagLost(resource: PlannedChange, inventory: Inventory): string | undefined {
  return discoveryTagsOn("before", resource).find(([tag]) => !inventory.once(remainingTags).has(tag))?.[1];
}

export function isLastDiscoveryTag(resource: PlannedChange, inventory: Inventory): boolean {
  return lastTagLost(resource, inventory) !== undefined;
}

export function discoveryTags(inventory: Inventory): Finding[] {
  return inventory
    .ofType(...TAGGED_TYPES)
    .filter(isUpdate)
    .flatMap((resource) => {
      const key = lastTagLost(resource, inventory);
      if (key === undefined) return [];
      const message = `It would lose its tag ${key}, and nothing of its kind keeps it. Where that tag is selected on, ${DISCOVERY_TAGS.get(key)}.`;
      return error("discovery-tag-lost", resource, message);
    });
}
