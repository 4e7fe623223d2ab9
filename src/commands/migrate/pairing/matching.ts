import type { StateResource } from "../../state/state.js";
import { groupBy } from "../groups.js";
import type { Comparison } from "../comparison.js";
import type { Target } from "../stack/targets.js";
import { PLACEHOLDER, Unknown, unknownIn } from "../../../evaluation/values.js";
import { fingerprint } from "../values.js";
import { knownEnds, stateValue, wantedValue } from "./identities.js";

/** Resources of the stack and of the old state that some evidence cannot tell apart. One of each is a pair. */
export interface Match {
  readonly targets: readonly Target[];
  readonly oldResources: readonly StateResource[];
}

/** A target, and the key by which it looks for its old resource. */
interface Search {
  readonly target: Target;
  readonly key: string;
}

/**
 * Matches by hash. A target waits while a part of its key comes from a resource that is not paired yet.
 * With `isTolerant`, the parts that only a plan can tell are left out of its key, but for their known ends.
 */
export function matchByKey(
  comparison: Comparison,
  searches: readonly Search[],
  oldResources: readonly StateResource[],
  isTolerant: boolean,
): Match[] {
  const queries = searches.flatMap((search) => queryOf(comparison, search, isTolerant) ?? []);
  return [...groupBy(queries, ({ parts }) => JSON.stringify(parts)).values()].flatMap((alike) => {
    const [{ parts }] = alike as [Query];
    const index = groupBy(oldResources, (old) =>
      parts.map((part) => fingerprint(partOf(stateValue(comparison, old, part.path), part))).join(),
    );
    return [...groupBy(alike, ({ hash }) => hash)].flatMap(([hash, found]) => {
      const candidates = index.get(hash);
      return candidates ? [{ targets: found.map(({ target }) => target), oldResources: candidates }] : [];
    });
  });
}

interface KeyPart {
  readonly path: string;
  /** For a text that is unknown in the middle, how many characters are known at its start and its end. */
  readonly ends?: readonly [number, number];
}

interface Query {
  readonly target: Target;
  readonly parts: readonly KeyPart[];
  readonly hash: string;
}

function partOf(value: unknown, { ends }: KeyPart): unknown {
  if (!ends || typeof value !== "string") return value;
  return value.slice(0, ends[0]) + PLACEHOLDER + value.slice(value.length - ends[1]);
}

function queryOf(comparison: Comparison, { target, key }: Search, isTolerant: boolean): Query | undefined {
  const parts: KeyPart[] = [];
  const prints: string[] = [];
  for (const part of key.split(" ")) {
    const path = part.replace("?", "");
    const value = wantedValue(comparison, target, path);
    const unknown = unknownIn(value);
    if (unknown && (unknown.isNew || !isTolerant)) return undefined;
    const ends = value instanceof Unknown ? knownEnds(value) : undefined;
    if (unknown && !ends) continue;
    const print = fingerprint(ends?.join(PLACEHOLDER) ?? value);
    if (print === "" && path === part) return undefined;
    parts.push({ path, ends: ends && [ends[0].length, ends[1].length] });
    prints.push(print);
  }
  return parts.length > 0 ? { target, parts, hash: prints.join() } : undefined;
}

/** Splits matches into pairs and ambiguities. A resource that two matches give different partners is in ambiguity. */
export function decide(matches: readonly Match[]): {
  pairs: [Target, StateResource][];
  ambiguities: Match[];
} {
  const partners = new Map<Target | StateResource, Set<unknown>>();
  const note = (own: readonly (Target | StateResource)[], others: readonly unknown[]): void => {
    for (const item of own)
      partners.set(item, (partners.get(item) ?? new Set()).add(others[0]).add(others.at(-1)));
  };
  for (const { targets, oldResources } of matches) {
    note(targets, oldResources);
    note(oldResources, targets);
  }
  const pairs = new Map<Target, StateResource>();
  const ambiguities: Match[] = [];
  for (const match of matches) {
    const [[target], [old]] = [match.targets, match.oldResources];
    if (!target || !old) continue;
    if (partners.get(target)?.size === 1 && partners.get(old)?.size === 1) pairs.set(target, old);
    else ambiguities.push(match);
  }
  return { pairs: [...pairs], ambiguities };
}
