import ipaddr from "ipaddr.js";
import { contentOf, Document, isRecord, itemsOf, partAt, Unknown, UNKNOWN, unknownIn } from "./values.js";

type Functions = Readonly<Record<string, (...args: unknown[]) => unknown>>;

const same = (value: unknown): unknown => value;
const distinct = (list: unknown): unknown[] => [...new Set(itemsOf(list))];
const isSet = (value: unknown): boolean => value !== null && value !== "";

/** These only carry their arguments, so parts of those may be unknown. */
const CARRYING: Functions = {
  "[]": (...items) => items,
  "{}": (...parts) => {
    const keys = parts.filter((_, index) => index % 2 === 0);
    return unknownIn(keys) ?? Object.fromEntries(keys.map((key, index) => [key, parts[2 * index + 1]]));
  },
  "?": (condition, ifTrue, ifFalse) =>
    condition instanceof Unknown ? UNKNOWN : condition ? ifTrue : ifFalse,
  jsonencode: (value) => new Document(value),
  yamlencode: (value) => new Document(value),
  nonsensitive: same,
  sensitive: same,
  tolist: same,
  tomap: same,
};

const NEEDING_VALUES: Functions = {
  "!": (value) => !value,
  "||": (a, b) => a || b,
  "&&": (a, b) => a && b,
  "==": (a, b) => JSON.stringify(a) === JSON.stringify(b),
  "!=": (a, b) => JSON.stringify(a) !== JSON.stringify(b),
  "<": (a, b) => Number(a) < Number(b),
  "<=": (a, b) => Number(a) <= Number(b),
  ">": (a, b) => Number(a) > Number(b),
  ">=": (a, b) => Number(a) >= Number(b),
  "+": (a, b) => Number(a) + Number(b),
  "-": (a, b) => Number(a) - Number(b),
  "*": (a, b) => Number(a) * Number(b),
  base64decode: (text) => Buffer.from(String(text), "base64").toString(),
  base64encode: (text) => (typeof text === "string" ? Buffer.from(text).toString("base64") : UNKNOWN),
  cidrhost: (block, host) => offset(block, () => [BigInt(Number(host)), ""]),
  cidrsubnet: (block, newBits, index) =>
    offset(block, (bits, width) => {
      const length = bits + Number(newBits);
      return [BigInt(Number(index)) << BigInt(width - length), `/${length}`];
    }),
  coalesce: (...values) => values.find(isSet) ?? UNKNOWN,
  compact: (list) => itemsOf(list).filter(isSet),
  concat: (...lists) => lists.flat(),
  contains: (list, item) => itemsOf(list).includes(item),
  distinct,
  element: (list, index) => itemsOf(list)[Number(index) % itemsOf(list).length] ?? UNKNOWN,
  endswith: (text, end) => String(text).endsWith(String(end)),
  flatten: (list) => itemsOf(list).flat(Infinity),
  join: (separator, list) => itemsOf(list).join(String(separator)),
  jsondecode: (text) => contentOf(text) ?? UNKNOWN,
  length: (value) => (typeof value === "string" ? [...value] : Object.keys(value ?? {})).length,
  lookup: (map, key, fallback = UNKNOWN) => partAt(map, [String(key)]) ?? fallback,
  lower: (text) => String(text).toLowerCase(),
  merge: (...maps) => Object.assign({}, ...maps.filter(isRecord)),
  replace: (text, old, replacement) =>
    /^\/.+\/$/s.test(String(old)) ? UNKNOWN : String(text).split(String(old)).join(String(replacement)),
  slice: (list, from, to) => itemsOf(list).slice(Number(from), Number(to)),
  split: (separator, text) => String(text).split(String(separator)),
  toset: distinct,
  tostring: (value) => (value === null ? null : String(value)),
  trimprefix: (text, start) =>
    String(text).slice(String(text).startsWith(String(start)) ? String(start).length : 0),
};

/** The result of one of Terraform's functions or operators. Any that is not listed here is unknown. */
export function callFunction(name: string, args: readonly unknown[]): unknown {
  if (Object.hasOwn(CARRYING, name)) return CARRYING[name]?.(...args);
  if (name === "concat" && args.every(Array.isArray)) return args.flat();
  if (name === "try") return args[0] instanceof Unknown ? UNKNOWN : args[0];
  if (!Object.hasOwn(NEEDING_VALUES, name) || args.some((arg) => arg instanceof Document)) return UNKNOWN;
  return unknownIn(args) ?? NEEDING_VALUES[name]?.(...args);
}

/** The address at a distance from the start of a block, with a text after it. */
function offset(block: unknown, step: (bits: number, width: number) => [bigint, string]): unknown {
  try {
    const [address, bits] = ipaddr.parseCIDR(String(block));
    const bytes = Buffer.from(address.toByteArray());
    const [distance, ending] = step(bits, bytes.length * 8);
    if (distance < 0n) return UNKNOWN;
    const hostBits = BigInt(bytes.length * 8 - bits);
    const sum = ((BigInt(`0x${bytes.toString("hex")}`) >> hostBits) << hostBits) + distance;
    const result = Buffer.from(sum.toString(16).padStart(bytes.length * 2, "0"), "hex");
    return ipaddr.fromByteArray([...result]).toString() + ending;
  } catch {
    return UNKNOWN;
  }
}
