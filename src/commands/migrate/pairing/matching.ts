import type { StateResource } from "../../state/state.js";
import { groupBy } from "../groups.js";
import type { Comparison } from "../comparison.js";
import type { Target } from "../stack/targets.js";
import { unknownIn } from "../../../evaluation/values.js";
import { fingerprint } from "../values.js";
import { stateValue, wantedValue } from "./identities.js";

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
 * With `isTolerant`, the parts that only a plan can tell are left out of its key.
 */
export function matchByKey(
  comparison: Comparison,
  searches: readonly Search[],
  oldResources: readonly StateResource[],
  isTolerant: boolean,
): Match[] {
  const queries = searches.flatMap((search) => queryOf(comparison, search, isTolerant) ?? []);
  return [...groupBy(queries, ({ paths }) => paths.join(" "))].flatMap(([signature, alike]) => {
    const paths = signature.split(" ").filter(Boolean);
    const index = groupBy(oldResources, (old) =>
      paths.map((path) => fingerprint(stateValue(comparison, old, path))).join(),
    );
    return [...groupBy(alike, ({ hash }) => hash)].flatMap(([hash, found]) => {
      const candidates = index.get(hash);
      return candidates ? [{ targets: found.map(({ target }) => target), oldResources: candidates }] : [];
    });
  });
}

interface Query {
  readonly target: Target;
  readonly paths: readonly string[];
  readonly hash: string;
}

function queryOf(comparison: Comparison, { target, key }: Search, isTolerant: boolean): Query | undefined {
  const paths: string[] = [];
  const prints: string[] = [];
  for (const part of key.split(" ")) {
    const path = part.replace("?", "");
    const value = wantedValue(comparison, target, path);
    const unknown = unknownIn(value);
    if (unknown && (unknown.isNew || !isTolerant)) return undefined;
    if (unknown) continue;
    const print = fingerprint(value);
    if (print === "" && path === part) return undefined;
    paths.push(path);
    prints.push(print);
  }
  return paths.length > 0 ? { target, paths, hash: prints.join() } : undefined;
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
