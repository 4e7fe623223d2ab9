// Where a VPC's own blocks come from: the program, Amazon, or a pool of VPC IP Address Manager.
import type { VpcConfig } from "@cdktf/provider-aws/lib/vpc/index.js";
import { checkCidr, parseCidr } from "../aws/cidr.js";
import { error, withoutEffect, type Problems } from "../terraform/problem.js";

/** A VPC's blocks from IPAM pools. */
export interface VpcIpamOptions {
  /**
   * The pool of the IPv4 block. It gives `cidr` if that is set, and otherwise chooses a block.
   * @default none
   * @upstream use_ipam_pool
   */
  readonly ipv4IpamPoolId?: string;
  /**
   * The prefix length of the block that the pool chooses.
   * @default the pool's. It is required where subnets are cut for you
   * @minimum 16
   * @maximum 28
   * @literal
   */
  readonly ipv4NetmaskLength?: number;
  /** The pool of the IPv6 block, with `enableIpv6`. @default Amazon provides the block */
  readonly ipv6IpamPoolId?: string;
  /** The block to take from that pool. @default the pool chooses @literal */
  readonly ipv6Cidr?: string;
  /**
   * The prefix length of the block that it chooses: 44, 48, 52, 56 or 60.
   * @default 56
   * @literal
   */
  readonly ipv6NetmaskLength?: number;
}

type Props = VpcIpamOptions & { readonly cidr?: string; readonly enableIpv6?: boolean };

/** Undefined where a pool chooses the block. */
export function givenCidr({ cidr, ipv4IpamPoolId }: Props): string | undefined {
  return cidr ?? (ipv4IpamPoolId === undefined ? "10.0.0.0/16" : undefined);
}

export function ipv6Bits({ ipv6Cidr, ipv6NetmaskLength }: Props): number {
  return parseCidr(ipv6Cidr)?.bits ?? ipv6NetmaskLength ?? 56;
}

export function blockSettings(props: Props): Omit<VpcConfig, "dependsOn"> {
  const { ipv4IpamPoolId, ipv4NetmaskLength, ipv6IpamPoolId, ipv6Cidr } = props;
  const ipv6 =
    ipv6IpamPoolId === undefined
      ? { assignGeneratedIpv6CidrBlock: props.enableIpv6 || undefined }
      : {
          ipv6IpamPoolId,
          ipv6CidrBlock: ipv6Cidr,
          ipv6NetmaskLength: ipv6Cidr ? undefined : ipv6Bits(props),
        };
  return { cidrBlock: givenCidr(props), ipv4IpamPoolId, ipv4NetmaskLength, ...ipv6 };
}

/** `computesSubnets` is true if the block of any subnet is computed from the IPv4 block. */
export function* checkIpam(props: Props, computesSubnets: boolean): Problems {
  if (givenCidr(props) !== undefined) {
    const context = props.ipv4IpamPoolId === undefined ? "without ipv4IpamPoolId" : "beside cidr";
    yield* withoutEffect(props, ["ipv4NetmaskLength"], context, "Give a pool and no cidr, or remove it.");
  } else if (computesSubnets && (props.ipv4NetmaskLength ?? Infinity) > 22) {
    const cause = "has to be 22 or less for subnets to be cut from the pool's block.";
    yield error(
      "ipv4NetmaskLength",
      cause,
      "Give such a length, or your own publicSubnets and privateSubnets.",
    );
  }
  const size = ["ipv6Cidr", "ipv6NetmaskLength"] as const;
  if (!props.enableIpv6)
    yield* withoutEffect(props, ["ipv6IpamPoolId", ...size], "without enableIpv6", "Remove it, or set that.");
  else if (props.ipv6IpamPoolId === undefined)
    yield* withoutEffect(props, size, "without ipv6IpamPoolId", "Remove it, or give a pool.");
  else {
    yield* checkCidr("ipv6Cidr", props.ipv6Cidr, { family: "ipv6" });
    if (props.ipv6Cidr)
      yield* withoutEffect(props, ["ipv6NetmaskLength"], "beside ipv6Cidr", "Remove one of them.");
    if (![44, 48, 52, 56, 60].includes(ipv6Bits(props)))
      yield error(
        size[props.ipv6Cidr ? 0 : 1],
        "is of a size that AWS refuses.",
        "Give a /44, /48, /52, /56 or /60.",
      );
  }
}
