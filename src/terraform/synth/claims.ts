import type { IConstruct } from "constructs";

const claims = new WeakMap<IConstruct, Map<string, string>>();

/**
 * Takes a name of some kind that has to be unique within a cluster or a stack.
 * Gives the path of the construct that took it first, or undefined if it was free.
 */
export function claim(
  among: IConstruct,
  kind: string,
  name: string,
  claimant: IConstruct,
): string | undefined {
  const owners = claims.get(among) ?? new Map<string, string>();
  const key = JSON.stringify([kind, name]);
  const first = owners.get(key);
  claims.set(among, owners.set(key, first ?? claimant.node.path));
  return first;
}
