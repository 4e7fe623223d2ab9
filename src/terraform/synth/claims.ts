import type { IConstruct } from "constructs";
import { stateOf } from "./app-state.js";

/**
 * Takes a name of some kind that has to be unique within a cluster or a stack.
 * Gives the key, or the path of the construct, that took it first, or undefined if it was free.
 */
export function claim(
  among: IConstruct,
  kind: string,
  name: string,
  claimant: IConstruct | string,
): string | undefined {
  const owners = stateOf(among, `claims of ${kind}`, () => new Map<string, string>());
  const first = owners.get(name);
  owners.set(name, first ?? (typeof claimant === "string" ? claimant : claimant.node.path));
  return first;
}
