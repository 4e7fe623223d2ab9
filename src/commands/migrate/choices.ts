import { closest } from "fastest-levenshtein";
import type { StateResource } from "../state/state.js";
import { enclosingAddresses, withQuotedKeys } from "../../migration/addresses.js";
import type { Comparison } from "./comparison.js";

/** What the user has decided. */
export interface Choices {
  /** Each is `OLD=NEW`. */
  readonly map?: readonly string[];
  /** Addresses of resources and modules to leave running and unmanaged. */
  readonly forget?: readonly string[];
}

/** The old resources that `--forget` names. */
export function chosenToForget(comparison: Comparison, { forget = [] }: Choices): Set<StateResource> {
  const chosen = new Set(forget.map(withQuotedKeys));
  const unused = new Set(chosen);
  const oldResources =
    chosen.size === 0
      ? []
      : comparison.oldResources.filter((old) => {
          const named = [...enclosingAddresses(old)].filter((address) => chosen.has(address));
          for (const address of named) unused.delete(address);
          return named.length > 0;
        });
  for (const address of unused) {
    const known = new Set(comparison.oldResources.flatMap((old) => [...enclosingAddresses(old)]));
    throw new Error(`--forget ${address} names nothing in the old state.${suggestion(address, known)}`);
  }
  return new Set(oldResources);
}

/** Pairs what `--map` names. */
export function applyMaps(
  comparison: Comparison,
  { map = [] }: Choices,
  forgotten: ReadonlySet<StateResource>,
): void {
  const oldResources = new Map(comparison.oldResources.map((old) => [old.address, old]));
  for (const text of new Set(map)) {
    const refuse = (cause: string): Error => new Error(`--map ${text} ${cause}`);
    // A key may hold an equals sign.
    const [, from, to] = /^((?:[^=[]|\[[^\]]*\])+)=(.+)$/.exec(text)?.map(withQuotedKeys) ?? [];
    if (!from || !to) throw refuse("is not of the form OLD=NEW.");
    const [old, target] = [oldResources.get(from), comparison.targets.get(to)];
    if (!old) throw refuse(`names no resource of the old state.${suggestion(from, oldResources.keys())}`);
    if (!target) throw refuse(`names no resource of the stack.${suggestion(to, comparison.targets.keys())}`);
    if (old.type !== target.type) throw refuse(`pairs two types, ${old.type} and ${target.type}.`);
    if (forgotten.has(old)) throw refuse("names a resource that --forget names too. Choose one.");
    if (comparison.targetOf(old) ?? comparison.pairs.get(target))
      throw refuse("names a resource that another --map names too.");
    comparison.pair(target, old);
  }
}

function suggestion(given: string, known: Iterable<string>): string {
  const options = [...known];
  return options.length > 0 ? ` Did you mean ${closest(given, options)}?` : "";
}
