import ipaddr from "ipaddr.js";
import { tf } from "../terraform/expressions/expression.js";
import { quoted } from "../terraform/props/limits.js";
import { atPlan, error, propPath, type Problems } from "../terraform/problem.js";
import { isToken, knownItems } from "../terraform/expressions/tokens.js";

/** A range of addresses. */
export interface Cidr {
  readonly family: "ipv4" | "ipv6";
  readonly first: bigint;
  readonly last: bigint;
  readonly bits: number;
  /** Its spelling with no host bits set. */
  readonly network: string;
}

/** Undefined for a token, and for text that is not a CIDR block. */
export function parseCidr(text: string | undefined): Cidr | undefined {
  if (text === undefined) return undefined;
  const kind = text.includes(":") ? ipaddr.IPv6 : ipaddr.IPv4;
  const isPlain = kind === ipaddr.IPv6 || ipaddr.IPv4.isValidFourPartDecimal(text.split("/")[0] ?? "");
  if (!isPlain || !kind.isValidCIDR(text)) return undefined;
  const bits = kind.parseCIDR(text)[1];
  const network = kind.networkAddressFromCIDR(text);
  const bytes = network.toByteArray();
  const first = bytes.reduce((sum, byte) => sum * 256n + BigInt(byte), 0n);
  const last = first + 2n ** BigInt(bytes.length * 8 - bits) - 1n;
  return { family: network.kind(), first, last, bits, network: `${network.toString()}/${bits}` };
}

export function overlaps(a: Cidr, b: Cidr): boolean {
  return a.family === b.family && a.first <= b.last && b.first <= a.last;
}

export function contains(outer: Cidr, inner: Cidr): boolean {
  return outer.family === inner.family && outer.first <= inner.first && inner.last <= outer.last;
}

/** Terraform's `cidrsubnet` for IPv4, computed here when the block is known. */
export function subnetOf(block: string, newBits: number, index: number): string {
  const cidr = parseCidr(block);
  if (cidr?.family !== "ipv4" || cidr.bits + newBits > 32)
    return tf`cidrsubnet(${block}, ${newBits}, ${index})`.asString;
  const first = cidr.first + BigInt(index) * 2n ** BigInt(32 - cidr.bits - newBits);
  return `${[24n, 16n, 8n, 0n].map((shift) => (first >> shift) & 255n).join(".")}/${cidr.bits + newBits}`;
}

interface CidrRule {
  readonly family?: Cidr["family"];
  /** The shortest and the longest prefix allowed. */
  readonly bits?: readonly [number, number];
}

export function* checkCidr(
  prop: string,
  text: string | undefined,
  { family, bits }: CidrRule = {},
): Problems {
  if (text === undefined) return;
  const size = bits ? `, from /${bits[0]} to /${bits[1]}` : "";
  const fix = `Give a block such as ${family === "ipv6" ? "fd00::/64" : "10.0.0.0/16"}${size}.`;
  if (isToken(text)) {
    const prefix = tf`tonumber(split("/", ${text})[1])`;
    const fits =
      bits && tf`${text} == null || try(${prefix} >= ${bits[0]} && ${prefix} <= ${bits[1]}, false)`;
    if (fits) yield atPlan(fits, prop, "is not a CIDR block of a size that AWS allows.", fix);
    return;
  }
  const cidr = parseCidr(text);
  const is = `is ${quoted(text)}, which`;
  if (!cidr) yield error(prop, `${is} is not a CIDR block.`, fix);
  else if (family && cidr.family !== family)
    yield error(prop, `${is} is not ${family.replace("ip", "IP")}.`, fix);
  else if (bits && (cidr.bits < bits[0] || cidr.bits > bits[1]))
    yield error(prop, `${is} is of the wrong size.`, fix);
  else if (cidr.family === "ipv4" && cidr.network !== text) {
    yield error(prop, `${is} has host bits set.`, `Did you mean "${cidr.network}"?`);
  }
}

export function* checkCidrs(prop: string, list: readonly string[] | undefined, rule?: CidrRule): Problems {
  for (const [index, text] of knownItems(list)) yield* checkCidr(propPath(prop, index), text, rule);
}
