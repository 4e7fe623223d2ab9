import { checkCidr, checkCidrs, contains, overlaps, parseCidr, type Cidr } from "../aws/cidr.js";
import { checkPattern, checkRange, quoted } from "../terraform/props/limits.js";
import {
  DECIDES_RESOURCES,
  error,
  propPath,
  warning,
  withoutEffect,
  type Problems,
} from "../terraform/problem.js";
import { isToken, known, knownItems } from "../terraform/expressions/tokens.js";
import { ZONE_NAME } from "../aws/known-subnets.js";
import { checkDataSubnets } from "./data-subnets.js";
import { checkIpam, givenCidr, ipv6Bits } from "./ipam.js";
import { ipv6Prefix, isSmall, KINDS, TIERS, type Layout, type Tier } from "./layout.js";
import { checkPodSubnets } from "./pod-subnets.js";
import type { VpcProps } from "./vpc-props.js";

const BLOCK = { family: "ipv4", bits: [16, 28] } as const;

export function* checkVpc(props: VpcProps, layout: Layout): Problems {
  yield* checkBlock(props, layout);
  yield* checkCidrs("secondaryCidrBlocks", props.secondaryCidrBlocks, BLOCK);
  yield* checkSubnetBlocks(props, layout);
  yield* checkDataSubnets(props, layout);
  yield* checkPodSubnets(props, layout);
  for (const tier of TIERS) yield* checkTier(props, tier, layout.blocks[tier].length);
  if (props.enableIpv6) yield* checkIpv6Prefixes(props, layout);
  yield* checkNat(props, layout);
  yield* checkEndpoints(props, layout);
  if (layout.blocks.public.length === 0) {
    yield* withoutEffect(
      props,
      ["mapPublicIpOnLaunch"],
      "without public subnets",
      "Remove it, or give publicSubnets.",
    );
    if (!props.enableIpv6)
      yield* withoutEffect(props, ["igwTags"], "without a gateway", "Remove it, or give publicSubnets.");
  }
}

export function* checkZones({ azs }: VpcProps, region: string | undefined): Problems {
  for (const [index, zone] of knownItems(azs)) {
    if (region === undefined || !ZONE_NAME.test(zone) || (zone.startsWith(region) && zone !== region))
      continue;
    yield error(
      propPath("azs", index),
      `is ${quoted(zone)}, which is no zone of ${region}.`,
      `Give one such as "${region}a".`,
    );
  }
}

function* checkBlock(props: VpcProps, { cidr, bits, computedKinds, zones }: Layout): Problems {
  const isComputed = computedKinds.some((kind) => kind !== "pod");
  const rule = isComputed && isToken(cidr) ? ({ bits: [16, 20] } as const) : BLOCK;
  const problems = [...checkCidr("cidr", givenCidr(props), rule), ...checkIpam(props, isComputed)];
  yield* problems;
  if (!isComputed || problems.length > 0) return;
  const fix = "Give a larger cidr, or your own publicSubnets and privateSubnets.";
  const dataTier = computedKinds.find((kind) => kind === "database" || kind === "elasticache");
  if (bits > 22) yield error("cidr", "is too small to cut into subnets, which takes a /22.", fix);
  else if (bits > 21 && dataTier)
    yield error(`${dataTier}Subnets`, "is true, which takes a /21 or larger.", "Give the subnets' blocks.");
  const most = isSmall(bits) ? 3 : 8;
  if (zones > most) yield error("azs", `has ${zones} zones, and this cidr is cut for at most ${most}.`, fix);
}

function* checkSubnetBlocks(props: VpcProps, layout: Layout): Problems {
  const ranges = [layout.cidr, ...(props.secondaryCidrBlocks ?? [])].map(parseCidr);
  const seen = layout.computedKinds.flatMap((kind) =>
    layout.blocks[kind].flatMap((block): [name: string, cidr: Cidr][] => {
      const cidr = parseCidr(block);
      return cidr ? [[`the ${kind} subnet ${block}`, cidr]] : [];
    }),
  );
  for (const tier of KINDS.filter((kind) => !layout.computedKinds.includes(kind))) {
    yield* checkCidrs(`${tier}Subnets`, layout.blocks[tier], BLOCK);
    for (const [index, block] of knownItems(layout.blocks[tier])) {
      const prop = propPath(`${tier}Subnets`, index);
      const cidr = parseCidr(block);
      if (cidr?.family !== "ipv4") continue;
      if (ranges.every((range) => range && !contains(range, cidr))) {
        yield error(
          prop,
          `is ${block}, which is outside the VPC's ${layout.cidr}.`,
          "Change it, or add to secondaryCidrBlocks.",
        );
      }
      const [other] = seen.find(([, earlier]) => overlaps(earlier, cidr)) ?? [];
      if (other)
        yield error(prop, `is ${block}, which overlaps ${other}.`, "Give each subnet addresses of its own.");
      seen.push([prop, cidr]);
    }
  }
}

function* checkTier(props: VpcProps, tier: Tier, count: number): Problems {
  const ipv6 = [
    `${tier}SubnetIpv6Prefixes`,
    `${tier}SubnetAssignIpv6AddressOnCreation`,
    `${tier}SubnetEnableDns64`,
  ] as const;
  const naming = [
    `${tier}SubnetNames`,
    `${tier}SubnetSuffix`,
    `${tier}SubnetTags`,
    `${tier}RouteTableTags`,
  ] as const;
  if (count === 0) {
    yield* withoutEffect(
      props,
      [...naming, ...ipv6],
      `without ${tier} subnets`,
      `Remove it, or give ${tier}Subnets.`,
    );
    return;
  }
  if (!props.enableIpv6)
    yield* withoutEffect(props, ipv6, "without enableIpv6", "Remove it, or set enableIpv6.");
  for (const name of [`${tier}SubnetNames`, `${tier}SubnetIpv6Prefixes`] as const) {
    const given = props[name]?.length ?? count;
    if (given !== count)
      yield error(name, `has ${given} items for ${count} subnets.`, "Give one for each subnet.");
  }
}

function* checkIpv6Prefixes(props: VpcProps, layout: Layout): Problems {
  const used = new Set<number>();
  for (const tier of TIERS) {
    for (const index of layout.blocks[tier].keys()) {
      const prop = propPath(`${tier}SubnetIpv6Prefixes`, index);
      const prefix = ipv6Prefix(props, tier, index);
      yield* checkRange(prop, prefix, 0, 2 ** (64 - ipv6Bits(props)) - 1);
      if (used.has(prefix))
        yield error(prop, `is ${prefix}, which another subnet has.`, "Give each subnet its own.");
      used.add(prefix);
    }
  }
}

function* checkNat(props: VpcProps, { blocks, hasNat, privateTableCount, zones }: Layout): Problems {
  if (props.singleNatGateway && props.oneNatGatewayPerAz) {
    yield error("oneNatGatewayPerAz", "contradicts singleNatGateway.", "Set only one of them.");
  }
  if (!hasNat) {
    const natProps = ["oneNatGatewayPerAz", "externalNatIpIds", "natGatewayTags", "natEipTags"] as const;
    const given = { ...props, oneNatGatewayPerAz: props.oneNatGatewayPerAz || undefined };
    yield* withoutEffect(given, natProps, "without NAT", "Remove it, or set enableNatGateway.");
    if (blocks.private.length > 0 && !props.endpoints) {
      const cause = "is off, so nodes in the private subnets can reach neither EC2 nor a registry.";
      yield warning(
        "no-egress",
        "enableNatGateway",
        cause,
        "Turn it on, set endpoints, or add a route of your own.",
      );
    }
    return;
  }
  if (blocks.public.length === 0)
    yield error("enableNatGateway", "needs a public subnet.", "Give publicSubnets.");
  else if (blocks.private.length === 0)
    yield error("enableNatGateway", "has no effect without private subnets.", "Give privateSubnets.");
  else if (props.oneNatGatewayPerAz && blocks.public.length < zones) {
    yield error(
      "oneNatGatewayPerAz",
      `needs a public subnet in each of the ${zones} zones.`,
      "Add to publicSubnets.",
    );
  }
  const addresses = known(props.externalNatIpIds)?.length ?? privateTableCount;
  if (addresses !== privateTableCount)
    yield error(
      "externalNatIpIds",
      `has ${addresses} items for ${privateTableCount} gateways.`,
      "Give one for each.",
    );
  if (props.externalNatIpIds)
    yield* withoutEffect(props, ["natEipTags"], "beside externalNatIpIds", "Tag those addresses yourself.");
}

function* checkEndpoints({ endpoints }: VpcProps, { blocks }: Layout): Problems {
  if (!endpoints) return;
  if (blocks.private.length + blocks.intra.length === 0) {
    yield error("endpoints", "needs private or intra subnets.", "Give privateSubnets.");
  }
  if (endpoints === true) return;
  for (const name of ["services", "additionalServices"] as const) {
    for (const [index, service] of (endpoints[name] ?? []).entries()) {
      const prop = propPath("endpoints", name, index);
      if (isToken(service)) yield error(prop, DECIDES_RESOURCES, "Give a short name.");
      else yield* checkPattern(prop, service, /^[a-z0-9.-]+$/, 'Give a service\'s name, such as "ecr.api".');
    }
  }
}
