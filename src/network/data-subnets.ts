// What database and ElastiCache subnets have that others do not: a group, and a choice of routes.
import { DbSubnetGroup } from "@cdktf/provider-aws/lib/db-subnet-group/index.js";
import { ElasticacheSubnetGroup } from "@cdktf/provider-aws/lib/elasticache-subnet-group/index.js";
import { Route } from "@cdktf/provider-aws/lib/route/index.js";
import { tf } from "../terraform/expressions/expression.js";
import { isToken, known } from "../terraform/expressions/tokens.js";
import { error, withoutEffect, type Problems } from "../terraform/problem.js";
import { quoted } from "../terraform/props/limits.js";
import { DATA_TIERS, hasOwnTables, type DataTier, type Layout } from "./layout.js";
import { ANYWHERE, routeThroughNat, type Table } from "./routing.js";
import type { Network } from "./subnets.js";
import type { VpcProps } from "./vpc-props.js";

/** The names that the AWS provider accepts (validSubnetGroupName for RDS), and ElastiCache's API. */
const GROUP_NAMES = {
  database: [/^(?!default$)[a-z0-9 ._-]{1,255}$/, 'letters, digits, spaces and . _ -, and not "default"'],
  elasticache: [/^[a-z0-9-]{1,255}$/, "letters, digits and hyphens"],
} as const;

interface Gateways {
  readonly internet?: { readonly id: string };
  readonly egressOnly?: { readonly id: string };
  readonly nat: readonly { readonly id: string }[];
}

export function createDatabaseRoutes(network: Network, tables: Table[], gateways: Gateways): void {
  const { site, props } = network;
  for (const [index, table] of tables.entries()) {
    const routeTableId = table.resource.id;
    const nat = gateways.nat[index % gateways.nat.length];
    if (props.createDatabaseNatGatewayRoute && nat)
      routeThroughNat(network, "database-nat", index, table, nat);
    if (!props.createDatabaseInternetGatewayRoute) continue;
    const gatewayId = gateways.internet?.id;
    table.routes.push(site.resource(Route, "database-internet", { routeTableId, gatewayId, ...ANYWHERE }));
    if (!gateways.egressOnly) continue;
    const config = {
      routeTableId,
      destinationIpv6CidrBlock: "::/0",
      egressOnlyGatewayId: gateways.egressOnly.id,
    };
    table.routes.push(site.resource(Route, "database-egress-ipv6", config));
  }
}

export function createSubnetGroups(
  { site, props, layout }: Network,
  subnetIds: Record<DataTier, string[]>,
): { databaseSubnetGroup?: DbSubnetGroup; elasticacheSubnetGroup?: ElasticacheSubnetGroup } {
  const config = (tier: DataTier, service: string): GroupConfig => {
    const name = groupName(props, tier);
    const tags = site.tagsOver({ Name: name }, props[`${tier}SubnetGroupTags`]);
    return {
      name,
      description: `${service} subnet group for ${props.name}`,
      subnetIds: subnetIds[tier],
      tags,
    };
  };
  return {
    databaseSubnetGroup: hasGroup(props, layout, "database")
      ? site.resource(DbSubnetGroup, [], config("database", "Database"))
      : undefined,
    elasticacheSubnetGroup: hasGroup(props, layout, "elasticache")
      ? site.resource(ElasticacheSubnetGroup, [], config("elasticache", "ElastiCache"))
      : undefined,
  };
}

interface GroupConfig {
  readonly name: string;
  readonly description: string;
  readonly subnetIds: string[];
  readonly tags?: Record<string, string>;
}

function hasGroup(props: VpcProps, { blocks }: Layout, tier: DataTier): boolean {
  return blocks[tier].length > 0 && props[`create${DATA_TIERS[tier]}SubnetGroup`] !== false;
}

/** Both services keep the name in lower case. */
function groupName(props: VpcProps, tier: DataTier): string {
  const name = props[`${tier}SubnetGroupName`] ?? props.name;
  return isToken(name) ? tf`lower(${name})`.asString : name.toLowerCase();
}

export function* checkDataSubnets(props: VpcProps, layout: Layout): Problems {
  for (const tier of ["database", "elasticache"] as const) yield* checkTier(props, layout, tier);
  const { createDatabaseInternetGatewayRoute: isPublic, createDatabaseNatGatewayRoute: hasNatRoute } = props;
  if (!isPublic && !hasNatRoute) return;
  const prop = isPublic ? "createDatabaseInternetGatewayRoute" : "createDatabaseNatGatewayRoute";
  if (!hasOwnTables(props, layout, "database") || layout.blocks.database.length === 0) {
    const fix = "Give databaseSubnets, and set createDatabaseSubnetRouteTable.";
    yield error(prop, "has no effect without a database route table.", fix);
  } else if (isPublic && hasNatRoute)
    yield error(prop, "contradicts createDatabaseNatGatewayRoute.", "Set only one of them.");
  else if (isPublic && layout.blocks.public.length === 0)
    yield error(prop, "needs the internet gateway, which comes with public subnets.", "Give publicSubnets.");
  else if (hasNatRoute && !layout.hasNat) yield error(prop, "needs NAT.", "Set enableNatGateway.");
}

function* checkTier(props: VpcProps, layout: Layout, tier: DataTier): Problems {
  const count = layout.blocks[tier].length;
  const [createGroup, createTable] = [
    `create${DATA_TIERS[tier]}SubnetGroup`,
    `create${DATA_TIERS[tier]}SubnetRouteTable`,
  ] as const;
  const groupProps = [`${tier}SubnetGroupName`, `${tier}SubnetGroupTags`] as const;
  if (count === 0) {
    const switches = [createGroup, createTable].filter((name) => props[name]);
    yield* withoutEffect(
      props,
      [...switches, ...groupProps],
      `without ${tier} subnets`,
      `Remove it, or give ${tier}Subnets.`,
    );
    return;
  }
  if (!hasOwnTables(props, layout, tier))
    yield* withoutEffect(
      props,
      [`${tier}RouteTableTags`],
      `without ${createTable}`,
      "Remove it, or set that.",
    );
  if (!hasGroup(props, layout, tier)) {
    yield* withoutEffect(props, groupProps, `while ${createGroup} is false`, "Remove one of them.");
    return;
  }
  const [pattern, characters] = GROUP_NAMES[tier];
  const name = known(groupName(props, tier));
  if (name !== undefined && !pattern.test(name))
    yield error(groupProps[0], `is ${quoted(name)}, which AWS refuses.`, `Give a name of ${characters}.`);
  // RDS answers DBSubnetGroupDoesNotCoverEnoughAZs, except in a Local Zone.
  const isLocalZone = /\d-[a-z]/.test(known(props.azs)?.[0]?.replace(/-az\d+$/, "") ?? "");
  if (tier === "database" && Math.min(count, layout.zones) < 2 && !isLocalZone) {
    const cause = "covers one zone, and RDS needs two in a subnet group.";
    yield error("databaseSubnets", cause, `Add a subnet in another zone, or set ${createGroup} to false.`);
  }
}
