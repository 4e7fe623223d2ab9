import { isValidCIDR, parseCIDR } from "ipaddr.js";
import { textOf } from "../../state/json.js";
import type { Inventory } from "../inventory.js";
import { containsCidr } from "../../state/patterns.js";

/** Either may also be the id of a security group or a prefix list, which only the whole internet holds. */
export function holdsRange(outer: string, inner: string): boolean {
  return containsCidr(outer, inner) || (outer === "0.0.0.0/0" && !inner.includes(":"));
}

function natAddresses(inventory: Inventory): Set<string> {
  return new Set(
    inventory.ofType("aws_nat_gateway", "aws_eip").flatMap(({ before }) => textOf(before.public_ip) ?? []),
  );
}

/** An office or a home: neither the whole internet, nor a private network, nor where the nodes come from. */
export function isOutsideRange(range: string, inventory: Inventory): boolean {
  if (!isValidCIDR(range)) return false;
  const [address, bits] = parseCIDR(range);
  const isPrivate = ["private", "carrierGradeNat", "uniqueLocal"].includes(address.range());
  return bits >= 8 && !isPrivate && !inventory.once(natAddresses).has(address.toString());
}
