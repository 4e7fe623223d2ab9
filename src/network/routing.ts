import { EgressOnlyInternetGateway } from "@cdktf/provider-aws/lib/egress-only-internet-gateway/index.js";
import { Eip } from "@cdktf/provider-aws/lib/eip/index.js";
import { InternetGateway } from "@cdktf/provider-aws/lib/internet-gateway/index.js";
import { NatGateway } from "@cdktf/provider-aws/lib/nat-gateway/index.js";
import { RouteTableAssociation } from "@cdktf/provider-aws/lib/route-table-association/index.js";
import { RouteTable } from "@cdktf/provider-aws/lib/route-table/index.js";
import { Route } from "@cdktf/provider-aws/lib/route/index.js";
import type { Subnet } from "@cdktf/provider-aws/lib/subnet/index.js";
import type { TerraformResource } from "cdktf";
import { tf } from "../terraform/expressions/expression.js";
import { isToken } from "../terraform/expressions/tokens.js";
import { hasOwnTables, type SubnetKind } from "./layout.js";
import { tierName, type Network, type RoutedSubnet } from "./subnets.js";

/** A route table, with the routes that a subnet should have before anything is put in it. */
export interface Table {
  readonly resource: RouteTable;
  readonly routes: Route[];
}

export const ANYWHERE = { destinationCidrBlock: "0.0.0.0/0", timeouts: { create: "5m" } };

export function createTables({ site, props, layout, vpcId, zone }: Network, tier: SubnetKind): Table[] {
  const subnets = layout.blocks[tier].length;
  if (tier === "pod" || subnets === 0 || !hasOwnTables(props, layout, tier)) return [];
  const followsNat = tier === "private" || (tier === "database" && !props.createDatabaseInternetGatewayRoute);
  const perZone = followsNat && !layout.singleNat;
  const length = !perZone ? 1 : tier === "private" ? layout.privateTableCount : subnets;
  return Array.from({ length }, (_, index) => {
    const Name = tierName(props, tier) + (perZone ? `-${zone(index)}` : "");
    const tags = site.tagsOver({ Name }, props[`${tier}RouteTableTags`]);
    return { resource: site.resource(RouteTable, [tier, String(index)], { vpcId, tags }), routes: [] };
  });
}

export function createInternetGateway({ site, props, vpcId }: Network, table: Table): InternetGateway {
  const gateway = site.resource(InternetGateway, [], {
    vpcId,
    tags: site.tagsOver({ Name: props.name }, props.igwTags),
  });
  const target = { routeTableId: table.resource.id, gatewayId: gateway.id };
  table.routes.push(site.resource(Route, "internet", { ...target, ...ANYWHERE }));
  if (props.enableIpv6)
    table.routes.push(site.resource(Route, "internet-ipv6", { ...target, destinationIpv6CidrBlock: "::/0" }));
  return gateway;
}

export function createEgressOnlyGateway(
  { site, props, vpcId }: Network,
  tables: Table[],
): EgressOnlyInternetGateway {
  const tags = site.tagsOver({ Name: props.name }, props.igwTags);
  const gateway = site.resource(EgressOnlyInternetGateway, [], { vpcId, tags });
  for (const [index, { resource, routes }] of tables.entries()) {
    const config = {
      routeTableId: resource.id,
      destinationIpv6CidrBlock: "::/0",
      egressOnlyGatewayId: gateway.id,
    };
    routes.push(site.resource(Route, ["egress-ipv6", String(index)], config));
  }
  return gateway;
}

/** One gateway for each private table. */
export function createNatGateways(
  network: Network,
  tables: Table[],
  publicSubnets: string[],
  internet: InternetGateway,
): { gateway: NatGateway; publicIp: string }[] {
  const { site, props } = network;
  return tables.map((table, index) => {
    const id = ["nat", String(index)];
    const name = { Name: `${props.name}-${network.zone(index)}` };
    const own = props.externalNatIpIds;
    const address = own
      ? undefined
      : site.resource(Eip, id, {
          domain: "vpc",
          tags: site.tagsOver(name, props.natEipTags),
          dependsOn: [internet],
        });
    const allocationId =
      address?.id ?? (isToken(own) ? tf`element(${own}, ${index})`.asString : own?.[index]);
    const subnetId = publicSubnets[index % publicSubnets.length] ?? "";
    const gateway = site.resource(NatGateway, id, {
      allocationId,
      subnetId,
      tags: site.tagsOver(name, props.natGatewayTags),
    });
    routeThroughNat(network, "nat", index, table, gateway);
    return { gateway, publicIp: (address ?? gateway).publicIp };
  });
}

export function routeThroughNat(
  { site, props }: Network,
  name: string,
  index: number,
  { resource, routes }: Table,
  gateway: { readonly id: string },
): void {
  const target = { routeTableId: resource.id, natGatewayId: gateway.id };
  routes.push(site.resource(Route, [name, String(index)], { ...target, ...ANYWHERE }));
  if (props.enableIpv6 && (props.privateSubnetEnableDns64 ?? true)) {
    const config = { ...target, destinationIpv6CidrBlock: "64:ff9b::/96", timeouts: ANYWHERE.timeouts };
    routes.push(site.resource(Route, [`${name}64`, String(index)], config));
  }
}

/**
 * An association waits for its table's routes, so whatever uses the subnet's id as the association has it has
 * internet access from its creation to its deletion.
 */
export function associate(
  { site }: Network,
  tier: SubnetKind,
  subnets: Subnet[],
  tables: Table[],
  endpoints: TerraformResource[] = [],
): RoutedSubnet[] {
  return subnets.map((subnet, index) => {
    const table = tables[index % tables.length];
    const association = site.resource(RouteTableAssociation, [tier, String(index)], {
      subnetId: subnet.id,
      routeTableId: table?.resource.id ?? "",
      dependsOn: [...(table?.routes ?? []), ...endpoints],
    });
    return { id: association.subnetId, resource: subnet, association };
  });
}
