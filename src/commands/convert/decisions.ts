import type { Member } from "./values/value.js";

/** What the attempts so far have taught. Each attempt converts from the start, under these decisions. */
export class Decisions {
  /** The calls and resources that stay HCL, each with the reason. */
  readonly kept = new Map<string, string>();
  /** The variables whose values go into the code. */
  readonly fixed = new Set<string>();
  /** The resources that the code takes over. */
  readonly takenOver = new Map<string, Member>();
  /** The calls whose own names would give a resource an address that the HCL has. */
  readonly renamed = new Set<string>();
  /** The manifests that the typed methods have refused, and the calls whose rows `AwsAuth` has. */
  readonly raw = new Set<string>();
  /** By construct and then by prop: those that have no effect, each with the library's words. */
  readonly dropped = new Map<string, Map<string, string>>();
  /** By construct and then by prop: the values that keep what the state has. */
  readonly fromState = new Map<string, Map<string, unknown>>();
  /** The constructs that have refused those values. */
  readonly unadvised = new Set<string>();

  /** What only this call needed is forgotten, and the next attempt finds the rest again. */
  keep(address: string, reason: string): void {
    if (this.kept.has(address)) throw new Error(`${address} cannot be converted. ${reason}`);
    this.kept.set(address, reason);
    this.fixed.clear();
    this.takenOver.clear();
  }
}

export function propsOf<T>(decided: Map<string, Map<string, T>>, construct: string): Map<string, T> {
  const props = decided.get(construct) ?? new Map<string, T>();
  decided.set(construct, props);
  return props;
}

/** The keys of a prop's path, such as `a.b["x/y"][0]`. */
export function keysOf(prop: string): (string | number)[] {
  return [...prop.matchAll(/\[("(?:[^"\\]|\\.)*"|\d+)\]|[^.[]+/g)].map(([name, key]) =>
    key === undefined ? name : (JSON.parse(key) as string | number),
  );
}
