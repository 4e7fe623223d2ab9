import { parseCidr, subnetOf } from "../aws/cidr.js";
import { known } from "../terraform/expressions/tokens.js";
import type { VpcProps } from "./vpc-props.js";

/** The tiers whose blocks are computed unless the props give any of them. */
const BASIC_TIERS = ["public", "private", "intra"] as const;

/** The tiers of terraform-aws-vpc, which have the same props. */
export const TIERS = [...BASIC_TIERS, "database", "elasticache"] as const;
export type Tier = (typeof TIERS)[number];

/** As the middle of a prop's name spells them. */
export const DATA_TIERS = { database: "Database", elasticache: "Elasticache" } as const;
export type DataTier = keyof typeof DATA_TIERS;

export const KINDS = [...TIERS, "pod"] as const;
export type SubnetKind = (typeof KINDS)[number];

/** Which subnets and gateways a VPC has, once the defaults are in. */
export interface Layout {
  readonly cidr: string;
  /** Its prefix length, or 16 if synth does not know it. */
  readonly bits: number;
  /** The kinds of subnet whose blocks are computed. */
  readonly computedKinds: readonly SubnetKind[];
  readonly zones: number;
  readonly blocks: Readonly<Record<SubnetKind, readonly string[]>>;
  readonly hasNat: boolean;
  readonly singleNat: boolean;
  /** The number of private route tables, and of NAT gateways if there are any. */
  readonly privateTableCount: number;
}

/** `cidr` is a token where an IPAM pool chooses it. */
export function layoutOf(props: VpcProps, cidr: string): Layout {
  const isComputed = BASIC_TIERS.every((tier) => props[`${tier}Subnets`] === undefined);
  const zones = known(props.azs)?.length ?? 3;
  const bits = parseCidr(cidr)?.bits ?? props.ipv4NetmaskLength ?? 16;
  const computedKinds = KINDS.filter(
    (kind) => props[`${kind}Subnets`] === true || (isComputed && BASIC_TIERS.some((tier) => tier === kind)),
  );
  const blocks = byKind((kind): readonly string[] => {
    const given = props[`${kind}Subnets`];
    if (!computedKinds.includes(kind)) return typeof given === "object" ? given : [];
    const source = kind === "pod" ? props.secondaryCidrBlocks?.[0] : cidr;
    return source === undefined
      ? []
      : Array.from({ length: zones }, (_, zone) => subnetOf(source, ...share(kind, zone, bits)));
  });
  const singleNat = props.singleNatGateway ?? (isComputed && !props.oneNatGatewayPerAz);
  const perSubnet = Math.max(...TIERS.map((tier) => (tier === "intra" ? 0 : blocks[tier].length)));
  const privateTableCount = singleNat ? 1 : props.oneNatGatewayPerAz ? zones : perSubnet;
  return {
    cidr,
    bits,
    computedKinds,
    zones,
    blocks,
    hasNat: props.enableNatGateway ?? isComputed,
    singleNat,
    privateTableCount,
  };
}

export function byKind<T>(create: (kind: SubnetKind) => T): Record<SubnetKind, T> {
  return Object.fromEntries(KINDS.map((kind) => [kind, create(kind)])) as Record<SubnetKind, T>;
}

/** Subnets without route tables of their own use those of the private subnets. */
export function hasOwnTables(props: VpcProps, { blocks }: Layout, kind: SubnetKind): boolean {
  if (kind !== "database" && kind !== "elasticache") return kind !== "pod";
  return props[`create${DATA_TIERS[kind]}SubnetRouteTable`] === true || blocks.private.length === 0;
}

/** Small VPCs get larger shares, since a load balancer needs a /27. */
export function isSmall(bits: number): boolean {
  return bits >= 20;
}

/** Which part of its block a subnet gets. These are in users' states. Adding a zone or a kind moves none of them. */
function share(kind: SubnetKind, zone: number, bits: number): [newBits: number, index: number] {
  if (kind === "pod") return [2, zone];
  if (isSmall(bits)) {
    if (kind === "private") return [2, zone];
    if (kind === "public" || kind === "intra") return [5, (kind === "public" ? 24 : 28) + zone];
    // The places of a fourth zone's public and intra subnets, which a small VPC cannot have.
    return [7, (kind === "database" ? 108 : 124) + zone];
  }
  // The fourth sixteenth holds the small subnets, and the last one those for data.
  if (kind === "private") return [4, zone < 3 ? zone : zone + 1];
  if (kind === "public" || kind === "intra")
    return [8, (kind === "public" ? 48 : 52) + (zone < 4 ? zone : zone + 4)];
  return [8, (kind === "database" ? 240 : 248) + zone];
}

export function ipv6Prefix(props: VpcProps, tier: Tier, index: number): number {
  const place = TIERS.indexOf(tier);
  const later = place < BASIC_TIERS.length ? (place + 1) * 64 : (place - 2) * 16;
  return props[`${tier}SubnetIpv6Prefixes`]?.[index] ?? (index < 3 ? place * 3 : later) + index;
}
