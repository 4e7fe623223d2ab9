// Terraform's functions, beyond those of src/evaluation. Any that neither has stays an expression in HCL.
import { posix } from "node:path";
import { callFunction } from "../../../evaluation/functions.js";
import { unknownIn } from "../../../evaluation/values.js";
import {
  asJson,
  embedded,
  type Entry,
  entryFor,
  fromPlain,
  hasUnknownKeys,
  isEmpty,
  isNull,
  list,
  map,
  type MapValue,
  plainOf,
  scalar,
  text,
  type Value,
  valueAt,
} from "./value.js";

/** An error that Terraform would give too, and that `try` and `can` catch. */
export class Failure extends Error {}

function fail(cause: string): never {
  throw new Failure(cause);
}

/** The keys and values that a loop visits, in Terraform's order. */
export function elementsOf(value: Value | undefined): [key: Value, value: Value][] | undefined {
  if (value?.kind === "list")
    return value.items.map((item, index) => [value.isSet ? item : scalar(index), item]);
  if (value?.kind === "scalar") fail("goes through what is no list or map");
  if (value?.kind === "opaque" && value.length !== undefined) {
    const whole = /^[\w.-]+$/.test(value.source) ? value.source : `(${value.source})`;
    return Array.from({ length: value.length }, (_, index) => [
      scalar(index),
      { kind: "opaque", source: `${whole}[${index}]`, blockers: value.blockers },
    ]);
  }
  if (value?.kind !== "map" || hasUnknownKeys(value)) return undefined;
  return value.entries
    .toSorted((a, b) => (a.key < b.key ? -1 : 1))
    .map((entry) => [scalar(entry.key), entry.value]);
}

const itemsOf = (value: Value | undefined): Value[] | undefined => elementsOf(value)?.map(([, item]) => item);
const listOf = (items: readonly Value[] | undefined): Value | undefined => items && list(items);
const numberOf = (value: Value | undefined): number => Number(plainOf(value) ?? NaN);
const isUnknown = (value: Value): boolean => value.kind === "opaque";
const unlessUnknown = (value: Value): Value | undefined => (isUnknown(value) ? undefined : value);

function flattened(value: Value): Value[] | undefined {
  // A field of a construct or an id is no list, but any other unknown may be one.
  if (value.kind === "opaque") return /[._](id|arn|name)$/.test(value.source) ? [value] : undefined;
  const inner = value.kind === "list" ? value.items.map(flattened) : [[value]];
  return inner.every((each) => each !== undefined) ? inner.flat() : undefined;
}

export function merged(maps: readonly MapValue[]): MapValue {
  const bases = maps.flatMap((each) => (each.constant ? [each] : (each.bases ?? [])));
  return { ...map(maps.flatMap(({ entries }) => entries)), bases };
}

/** These need only the outline of their arguments, so parts may be unknown. Undefined means that too much is. */
const STRUCTURAL: Readonly<Record<string, (...args: Value[]) => Value | undefined>> = {
  "()": (value) => value,
  tomap: unlessUnknown,
  nonsensitive: unlessUnknown,
  tolist: (value) =>
    value.kind === "list" ? { ...value, isSet: false, constant: undefined } : unlessUnknown(value),
  jsonencode: (content) => ({ kind: "encoded", format: "json", content }),
  yamlencode: (content) => ({ kind: "encoded", format: "yaml", content }),
  merge(...args) {
    const maps = args.filter((each) => !isNull(each));
    return maps.every((each) => each.kind === "map") ? merged(maps) : undefined;
  },
  concat(...args) {
    const lists = args.map(itemsOf);
    return lists.every((each) => each !== undefined) ? list(lists.flat()) : undefined;
  },
  flatten: (value) => listOf(flattened(value)),
  keys: (value) => listOf(elementsOf(value)?.map(([key]) => key)),
  values: (value) => listOf(itemsOf(value)),
  reverse: (value) => listOf(itemsOf(value)?.reverse()),
  length(value) {
    const length = typeof plainOf(value) === "string" ? undefined : itemsOf(value)?.length;
    return length === undefined ? undefined : scalar(length);
  },
  element(value, index) {
    const items = itemsOf(value);
    if (!items || plainOf(index) === undefined) return undefined;
    return items.at(numberOf(index) % items.length) ?? fail("takes an element of an empty list");
  },
  one: (value) =>
    value.kind === "list" && value.items.length <= 1 ? (value.items[0] ?? scalar(null)) : undefined,
  slice(value, from, to) {
    const [start, end] = [numberOf(from), numberOf(to)];
    return value.kind === "list" && start <= end ? list(value.items.slice(start, end)) : undefined;
  },
  lookup(value, key, fallback) {
    if (value.kind !== "map" || hasUnknownKeys(value) || plainOf(key) === undefined) return undefined;
    return valueAt(value, String(plainOf(key))) ?? fallback ?? fail("looks up a key that is not there");
  },
  zipmap(keys, values) {
    const [names, items] = [itemsOf(keys), itemsOf(values)];
    if (!names || names.length !== items?.length || names.some(isUnknown)) return undefined;
    return map(names.map((name, index): Entry => entryFor(name, items[index] ?? name)));
  },
  coalesce(...args) {
    const first = args.findIndex((each) => !isNull(each) && plainOf(each) !== "");
    const value = args[first] ?? fail("has only empty arguments");
    return isUnknown(value) && first < args.length - 1 ? undefined : value;
  },
  coalescelist(...args) {
    const value = args.find((each) => !isEmpty(each)) ?? fail("has only empty arguments");
    return isUnknown(value) && value !== args.at(-1) ? undefined : value;
  },
  format(pattern, ...args) {
    const pieces =
      typeof plainOf(pattern) === "string" ? String(plainOf(pattern)).split(/(%\d{0,2}.)/) : ["", "%?"];
    const parts = pieces.map((piece, place) => {
      if (place % 2 === 0 || piece === "%%") return scalar(piece === "%%" ? "%" : piece);
      const arg = /^%([sdv]|0\d+d)$/.test(piece) ? args.shift() : undefined;
      if (piece.length > 2)
        return numberOf(arg) >= 0
          ? scalar(String(numberOf(arg)).padStart(parseInt(piece.slice(1)), "0"))
          : undefined;
      return arg?.kind === "list" || arg?.kind === "map" ? undefined : arg;
    });
    return parts.every((part) => part !== undefined) ? text(parts) : undefined;
  },
  join(separator, value, ...more) {
    if (value?.kind !== "list" || more.length > 0) return undefined;
    return text(value.items.flatMap((item, index) => (index === 0 ? [item] : [separator, item])));
  },
  formatlist(pattern, ...args) {
    const length = args.flatMap((arg) => (arg.kind === "list" ? [arg.items.length] : []))[0];
    if (length === undefined || args.some(isUnknown)) return undefined;
    const at = (index: number): Value[] =>
      args.map((arg) => (arg.kind === "list" ? (arg.items[index] ?? fail("has lists of two lengths")) : arg));
    const items = Array.from({ length }, (_, index) => applyFunction("format", [pattern, ...at(index)]));
    return items.every((item) => item !== undefined) ? list(items) : undefined;
  },
  toset(value) {
    const items = plainOf(value);
    return Array.isArray(items) ? sortedSet(items) : undefined;
  },
};

const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : fail("is given no list"));
const asNumber = (value: unknown): number =>
  Number.isNaN(Number(value ?? NaN)) ? fail("is given no number") : Number(value);
const isTrue = (value: unknown): boolean => value === true || value === "true";
const MAX_RANGE = 1024;

function sortedSet(items: readonly unknown[]): Value | undefined {
  if (items.some((item) => typeof item !== "string")) return undefined;
  return embedded({ ...list([...new Set(items as string[])].sort().map(scalar)), isSet: true });
}

const ON_DATA: Readonly<Record<string, (...args: unknown[]) => unknown>> = {
  "==": (a, b) => asJson(a) === asJson(b),
  "!=": (a, b) => asJson(a) !== asJson(b),
  "!x": (value) => !isTrue(value),
  "&&": (a, b) => isTrue(a) && isTrue(b),
  "||": (a, b) => isTrue(a) || isTrue(b),
  "-x": (value) => -asNumber(value),
  "/": (a, b) => (asNumber(b) === 0 ? undefined : asNumber(a) / asNumber(b)),
  "%": (a, b) => (asNumber(b) === 0 ? undefined : asNumber(a) % asNumber(b)),
  abs: (value) => Math.abs(asNumber(value)),
  alltrue: (values) => asList(values).every(isTrue),
  anytrue: (values) => asList(values).some(isTrue),
  basename: (path) => posix.basename(String(path)),
  ceil: (value) => Math.ceil(asNumber(value)),
  chomp: (value) => String(value).replace(/[\r\n]+$/, ""),
  cidrsubnets(block, ...newBits) {
    let next = 0;
    return newBits.map((bits) => {
      const index = Math.ceil(next * 2 ** asNumber(bits));
      next = (index + 1) / 2 ** asNumber(bits);
      return next > 1 ? fail("does not fit its block") : callFunction("cidrsubnet", [block, bits, index]);
    });
  },
  contains: (values, item) => asList(values).map(asJson).includes(asJson(item)),
  distinct: (values) => [...new Map(asList(values).map((item) => [asJson(item), item])).values()],
  floor: (value) => Math.floor(asNumber(value)),
  indent: (width, value) =>
    String(value).replaceAll("\n", `\n${" ".repeat(Math.min(asNumber(width), MAX_RANGE))}`),
  index: (values, item) => (asList(values).includes(item) ? asList(values).indexOf(item) : undefined),
  max: (...values) => Math.max(...values.map(asNumber)),
  min: (...values) => Math.min(...values.map(asNumber)),
  range(...args) {
    const [start = 0, end = 0, step = start <= end ? 1 : -1] = (args.length === 1 ? [0, ...args] : args).map(
      asNumber,
    );
    const length = Math.max(0, Math.ceil((end - start) / step));
    return length <= MAX_RANGE
      ? Array.from({ length }, (_, index) => start + index * step)
      : fail("is too long");
  },
  setunion: (...sets) => sortedSet(sets.flatMap(asList)),
  setsubtract: (values, others) => sortedSet(asList(values).filter((item) => !asList(others).includes(item))),
  setintersection: (values, ...others) =>
    sortedSet(asList(values).filter((item) => others.every((other) => asList(other).includes(item)))),
  setproduct: (...lists) =>
    lists.reduce<number>((size, each) => size * asList(each).length, 1) > MAX_RANGE
      ? undefined
      : lists.reduce<unknown[][]>(
          (rows, each) => rows.flatMap((row) => asList(each).map((item) => [...row, item])),
          [[]],
        ),
  chunklist: (values, size) =>
    asNumber(size) < 1
      ? undefined
      : asList(values).flatMap((_, index) =>
          index % asNumber(size) === 0 ? [asList(values).slice(index, index + asNumber(size))] : [],
        ),
  sort: (values) => asList(values).map(String).sort(),
  startswith: (value, start) => String(value).startsWith(String(start)),
  strcontains: (value, part) => String(value).includes(String(part)),
  substr: (value, offset, length) =>
    [...String(value)]
      .slice(asNumber(offset))
      .slice(0, asNumber(length) < 0 ? undefined : asNumber(length))
      .join(""),
  sum: (values) => asList(values).reduce<number>((total, item) => total + asNumber(item), 0),
  tobool: (value) => (value === null ? null : isTrue(value)),
  tonumber: (value) => (value === null ? null : asNumber(value)),
  trimspace: (value) => String(value).trim(),
  trimsuffix: (value, end) =>
    end && String(value).endsWith(String(end)) ? String(value).slice(0, -String(end).length) : value,
  upper: (value) => String(value).toUpperCase(),
};

/** `sensitive` has to stay, so that its argument stays out of the code. */
const LEFT_TO_TERRAFORM = ["sensitive", "toset", "flatten", "merge", "lookup", "slice", "join", "element"];
const TAKES_NULL = /^(==|!=|to\w+|contains)$/;

/** A function's or an operator's result, or undefined if only Terraform can tell. */
export function applyFunction(name: string, args: readonly Value[]): Value | undefined {
  const structural =
    Object.hasOwn(STRUCTURAL, name) && args.length > 0 ? STRUCTURAL[name]?.(...args) : undefined;
  if (structural || LEFT_TO_TERRAFORM.includes(name)) return structural;
  if (/^[=!]=$/.test(name) && args.some(isNull) && !args.some(isUnknown))
    return scalar(args.every(isNull) === (name === "=="));
  const data = args.map(plainOf);
  if (data.includes(undefined)) return undefined;
  if (data.includes(null) && !TAKES_NULL.test(name)) fail(`gives null to ${name}`);
  const result = Object.hasOwn(ON_DATA, name) ? ON_DATA[name]?.(...data) : callFunction(name, data);
  return result === undefined || unknownIn(result) ? undefined : fromPlain(result);
}
