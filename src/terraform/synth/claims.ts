import type { IConstruct } from "constructs";
import { stateOf } from "./app-state.js";

/**
 * Takes a name of some kind that has to be unique within a cluster or a stack.
 * Gives the key, or the path of the construct, that took it first, or undefined if it was free.
 */
export function claim(
  scope: IConstruct,
  kind: string,
  name: string,
  owner: IConstruct | string,
): string | undefined {
  const owners = stateOf(scope, `claims of ${kind}`, () => new Map<string, string>());
  const first = owners.get(name);
  owners.set(name, first ?? (typeof owner === "string" ? owner : owner.node.path));
  return first;
}
