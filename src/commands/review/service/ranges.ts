import { isValidCIDR, parseCIDR } from "ipaddr.js";
import { textOf } from "../../state/json.js";
import type { Inventory } from "../inventory.js";

/** Either may also be the id of a security group or a prefix list, which only the whole internet holds. */
export function holdsRange(outer: string, inner: string): boolean {
  if (outer === inner) return true;
  if (!isValidCIDR(outer) || !isValidCIDR(inner)) return outer === "0.0.0.0/0" && !inner.includes(":");
  const [[network, bits], [address, innerBits]] = [parseCIDR(outer), parseCIDR(inner)];
  return network.kind() === address.kind() && bits <= innerBits && address.match(network, bits);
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
