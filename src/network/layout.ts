import { parseCidr, subnetOf } from "../aws/cidr.js";
import { known } from "../terraform/expressions/tokens.js";
import type { VpcProps } from "./vpc-props.js";

export const TIERS = ["public", "private", "intra"] as const;
export type Tier = (typeof TIERS)[number];

/** A zone's name starts like a region's ("eu-"), and its id does not ("euw1-"). */
export const ZONE_NAME = /^[a-z]+-/;

/** Which subnets and gateways a VPC has, once the defaults are in. */
export interface Layout {
  readonly cidr: string;
  /** True when the subnets were cut here. */
  readonly isCut: boolean;
  readonly zones: number;
  readonly blocks: Readonly<Record<Tier, readonly string[]>>;
  readonly hasNat: boolean;
  readonly singleNat: boolean;
  /** The number of private route tables, and of NAT gateways if there are any. */
  readonly natSlots: number;
}

export function layoutOf(props: VpcProps): Layout {
  const cidr = props.cidr ?? "10.0.0.0/16";
  const isCut = TIERS.every((tier) => props[`${tier}Subnets`] === undefined);
  const zones = known(props.azs)?.length ?? 3;
  const blocksOf = (tier: Tier): readonly string[] =>
    isCut
      ? Array.from({ length: zones }, (_, zone) => cut(cidr, tier, zone))
      : (props[`${tier}Subnets`] ?? []);
  const blocks = { public: blocksOf("public"), private: blocksOf("private"), intra: blocksOf("intra") };
  const singleNat = props.singleNatGateway ?? (isCut && !props.oneNatGatewayPerAz);
  const perSubnet = Math.max(blocks.public.length, blocks.private.length);
  const natSlots = singleNat ? 1 : props.oneNatGatewayPerAz ? zones : perSubnet;
  return { cidr, isCut, zones, blocks, hasNat: props.enableNatGateway ?? isCut, singleNat, natSlots };
}

/** Small VPCs get larger shares, since a load balancer needs a /27. */
export function isSmall(cidr: string): boolean {
  return (parseCidr(cidr)?.bits ?? 16) >= 20;
}

/** These blocks are in users' states. Adding a zone moves none of them. */
function cut(cidr: string, tier: Tier, zone: number): string {
  if (isSmall(cidr))
    return tier === "private"
      ? subnetOf(cidr, 2, zone)
      : subnetOf(cidr, 5, (tier === "public" ? 24 : 28) + zone);
  // The fourth sixteenth holds the small subnets.
  if (tier === "private") return subnetOf(cidr, 4, zone < 3 ? zone : zone + 1);
  return subnetOf(cidr, 8, (tier === "public" ? 48 : 52) + (zone < 4 ? zone : zone + 4));
}

export function ipv6Prefix(props: VpcProps, tier: Tier, index: number): number {
  const place = TIERS.indexOf(tier);
  return (
    props[`${tier}SubnetIpv6Prefixes`]?.[index] ?? (index < 3 ? place * 3 + index : (place + 1) * 64 + index)
  );
}
