import { DataAwsAvailabilityZones } from "@cdktf/provider-aws/lib/data-aws-availability-zones/index.js";
import { Subnet } from "@cdktf/provider-aws/lib/subnet/index.js";
import type { TerraformResource } from "cdktf";
import { recordSubnet, ZONE_NAME } from "../aws/known-subnets.js";
import type { AwsSite } from "../aws/site.js";
import type { Tags } from "../aws/tags.js";
import { tf } from "../terraform/expressions/expression.js";
import { isToken, known } from "../terraform/expressions/tokens.js";
import { ZONES_WITHOUT_EKS } from "../versions/eks.js";
import { ipv6Bits } from "./ipam.js";
import {
  byKind,
  hasOwnTables,
  ipv6Prefix,
  KINDS,
  type Layout,
  type SubnetKind,
  type Tier,
} from "./layout.js";
import type { VpcProps } from "./vpc-props.js";

/** What each part of a VPC is made from. */
export interface Network {
  readonly site: AwsSite;
  readonly props: VpcProps;
  readonly layout: Layout;
  readonly vpcId: string;
  readonly ipv6CidrBlock: string;
  /** The zone of the subnet or gateway with this index. */
  zone(index: number): string;
}

/** A subnet with its route table association, and its id as that has it. */
export interface RoutedSubnet {
  readonly id: string;
  readonly resource: Subnet;
  readonly association: TerraformResource;
}

const LOAD_BALANCER_TAGS: Partial<Record<SubnetKind, Tags>> = {
  public: { "kubernetes.io/role/elb": "1" },
  private: { "kubernetes.io/role/internal-elb": "1" },
};

export function zoneChooser(site: AwsSite, props: VpcProps): Network["zone"] {
  const zones =
    props.azs ??
    site.data(DataAwsAvailabilityZones, [], {
      excludeZoneIds: ZONES_WITHOUT_EKS,
      filter: [{ name: "opt-in-status", values: ["opt-in-not-required"] }],
    }).names;
  return (index) =>
    isToken(zones) ? tf`element(${zones}, ${index})`.asString : (zones[index % zones.length] ?? "");
}

export function tierName({ name, ...props }: VpcProps, tier: SubnetKind): string {
  return `${name}-${props[`${tier}SubnetSuffix`] ?? (tier === "database" ? "db" : tier)}`;
}

export function createSubnets(network: Network, tier: SubnetKind): Subnet[] {
  const { site, props, layout } = network;
  return layout.blocks[tier].map((cidrBlock, index) => {
    const zone = network.zone(index);
    const Name = props[`${tier}SubnetNames`]?.[index] ?? `${tierName(props, tier)}-${zone}`;
    return site.resource(Subnet, [tier, String(index)], {
      vpcId: network.vpcId,
      cidrBlock,
      ...placement(zone, props.azs !== undefined),
      ...(props.enableIpv6 && tier !== "pod" && ipv6Settings(network, tier, index)),
      mapPublicIpOnLaunch: tier === "public" ? props.mapPublicIpOnLaunch : undefined,
      tags: site.tagsOver({ Name, ...LOAD_BALANCER_TAGS[tier] }, props[`${tier}SubnetTags`]),
    });
  });
}

/** Tells the checks of clusters and nodes what these ids stand for. */
export function recordSubnets(
  network: Network,
  id: string,
  subnets: Record<SubnetKind, readonly RoutedSubnet[]>,
  endpoints: readonly string[],
): void {
  const { site, props, layout } = network;
  const blocks = [layout.cidr, ...(props.secondaryCidrBlocks ?? [])];
  const vpc = {
    path: site.scope.node.path,
    id,
    blocks,
    hasIpv6: props.enableIpv6 ?? false,
    endpoints: endpoints.length > 0 ? endpoints : undefined,
    allocatesNatAddresses: layout.hasNat && !props.externalNatIpIds,
  };
  const hasRoute = byKind(
    (kind) => kind === "public" || (layout.hasNat && !hasNoInternetRoute(network, kind)),
  );
  // The VPC itself warns of private subnets with no internet access.
  const cannotReachAws = byKind((kind) =>
    kind === "public" ? !props.mapPublicIpOnLaunch : hasNoInternetRoute(network, kind) && !props.endpoints,
  );
  const zones = known(props.azs);
  for (const tier of KINDS) {
    for (const [index, subnet] of subnets[tier].entries()) {
      const zone = zones?.[index % zones.length] ?? index;
      recordSubnet(site.scope, {
        vpc,
        tier,
        zone,
        block: layout.blocks[tier][index],
        cannotReachAws: cannotReachAws[tier],
        hasInternetRoute: hasRoute[tier],
        ...subnet,
      });
    }
  }
}

/** True for subnets whose route tables are meant to have no route to the internet. */
function hasNoInternetRoute({ props, layout }: Network, kind: SubnetKind): boolean {
  if (
    kind === "database" &&
    (props.createDatabaseNatGatewayRoute || props.createDatabaseInternetGatewayRoute)
  )
    return false;
  return kind !== "public" && kind !== "private" && hasOwnTables(props, layout, kind);
}

function placement(
  zone: string,
  mayBeId: boolean,
): { availabilityZone?: string; availabilityZoneId?: string } {
  if (!mayBeId || ZONE_NAME.test(zone)) return { availabilityZone: zone };
  if (!isToken(zone)) return { availabilityZoneId: zone };
  const isName = tf`can(regex(${ZONE_NAME.source}, ${zone}))`;
  return {
    availabilityZone: tf`${isName} ? ${zone} : null`.asString,
    availabilityZoneId: tf`${isName} ? null : ${zone}`.asString,
  };
}

function ipv6Settings({ props, layout, ipv6CidrBlock }: Network, tier: Tier, index: number): object {
  const chosenHere = props[`${tier}SubnetIpv6Prefixes`] === undefined;
  return {
    ipv6CidrBlock:
      tf`cidrsubnet(${ipv6CidrBlock}, ${64 - ipv6Bits(props)}, ${ipv6Prefix(props, tier, index)})`.asString,
    assignIpv6AddressOnCreation: props[`${tier}SubnetAssignIpv6AddressOnCreation`] ?? chosenHere,
    // The addresses that DNS64 makes up lead nowhere without a NAT gateway.
    enableDns64: props[`${tier}SubnetEnableDns64`] ?? layout.hasNat,
    enableResourceNameDnsAaaaRecordOnLaunch: true,
  };
}
