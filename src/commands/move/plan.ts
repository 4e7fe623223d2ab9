import { partAt } from "../../evaluation/values.js";
import { withoutKeys } from "../../migration/addresses.js";
import { groupBy } from "../migrate/groups.js";
import type { Stack } from "../migrate/stack/stack.js";
import type { StateResource } from "../state/state.js";

/** A synthesized stack and the managed resources of its state. */
interface Side {
  readonly stack: Stack;
  readonly state: readonly StateResource[];
}

/** Whole resources and modules, by their addresses in the state that they leave. */
export interface MovePlan {
  /** What the first stack no longer declares, and the second does. */
  readonly moving: readonly string[];
  /** What an interrupted run has copied already, and is still in the first state too. */
  readonly copied: readonly string[];
  /** What neither stack declares, so that the next deploy of the first destroys it. */
  readonly abandoned: readonly string[];
  /** What the second state has another resource for. Nothing moves while there is one. */
  readonly conflicts: readonly string[];
}

/** The block at the root that declares a resource: its own, or its module's. */
function blockOf({ address }: StateResource): string {
  return withoutKeys(address).split(".").slice(0, 2).join(".");
}

function byBlock(state: readonly StateResource[]): Map<string, StateResource[]> {
  return groupBy(state, (resource) => (resource.mode === "managed" ? blockOf(resource) : undefined));
}

/** Each address that a stack takes over, with the block that it ends up in once the stack's moves are applied. */
function claims({ resources, modules, moves }: Stack): Map<string, string> {
  const declared = [...resources.keys(), ...Object.keys(modules).map((name) => `module.${name}`)];
  const claimed = new Map(declared.map((address) => [address, address]));
  const sources = groupBy(moves, ({ to }) => withoutKeys(to));
  for (const [address, block] of claimed)
    for (const { from } of sources.get(address) ?? [])
      if (!claimed.has(withoutKeys(from))) claimed.set(withoutKeys(from), block);
  return claimed;
}

/** Resources are matched by address alone, as Terraform does. A construct with a new path needs `movedFrom`. */
export function planMove(from: Side, to: Side): MovePlan {
  const [staying, wanted] = [claims(from.stack), claims(to.stack)];
  const forgotten = new Set(from.stack.removals);
  const present = new Map(
    [...byBlock(to.state)].map(([block, resources]) => [wanted.get(block) ?? block, resources]),
  );
  const ids = (resources: readonly StateResource[]): string =>
    JSON.stringify(
      resources.map(({ attributes }) => [
        attributes.id,
        attributes.uid,
        attributes.namespace,
        attributes.result,
      ]),
    );
  const outcomes = groupBy(byBlock(from.state), ([block, resources]): keyof MovePlan | undefined => {
    const isOrdering = resources.every(
      ({ type, attributes }) =>
        type === "terraform_data" && !attributes.input && !attributes.triggers_replace,
    );
    if (isOrdering || staying.has(block)) return undefined;
    const target = wanted.get(block);
    if (target === undefined) {
      // The library's record that a stack has manifests goes with the last of them.
      const isKept = ({ address, attributes }: StateResource): boolean =>
        partAt(attributes, ["input", "value", "first_value"]) !== undefined ||
        [block, withoutKeys(address)].some((each) => staying.has(each) || forgotten.has(each));
      return resources.every(isKept) ? undefined : "abandoned";
    }
    const there = present.get(target);
    return !there ? "moving" : ids(there) === ids(resources) ? "copied" : "conflicts";
  });
  const blocks = (outcome: keyof MovePlan): string[] =>
    (outcomes.get(outcome) ?? []).map(([block]) => block).sort();
  return {
    moving: blocks("moving"),
    copied: blocks("copied"),
    abandoned: blocks("abandoned"),
    conflicts: blocks("conflicts"),
  };
}
