import { isValidCIDR, parseCIDR } from "ipaddr.js";

/** Whether the text fits a pattern with `*` and `?`, as IAM policies and EC2's filters have them. */
export function matchesWildcards(pattern: string, text: string): boolean {
  // A regular expression would take exponential time on a pattern with many stars.
  let [inPattern, inText, afterStar, starEnd] = [0, 0, -1, 0];
  while (inText < text.length) {
    const wanted = pattern[inPattern++];
    if (wanted === "*") [afterStar, starEnd] = [inPattern, inText];
    else if (wanted === "?" || wanted === text[inText]) inText++;
    else if (afterStar < 0) return false;
    else [inPattern, inText] = [afterStar, ++starEnd];
  }
  return /^\**$/.test(pattern.slice(inPattern));
}

/** Whether a CIDR block holds all of another. Text that is no block holds only itself. */
export function containsCidr(outer: string, inner: string): boolean {
  if (!isValidCIDR(outer) || !isValidCIDR(inner)) return outer === inner;
  const [[network, bits], [address, innerBits]] = [parseCIDR(outer), parseCIDR(inner)];
  return network.kind() === address.kind() && bits <= innerBits && address.match(network, bits);
}
