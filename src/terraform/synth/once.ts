import type { IConstruct } from "constructs";
import { stateOf } from "./app-state.js";
import { atSynth } from "./synth.js";

/**
 * A fact about the whole program that many checks ask for, worked out once in each synth so that synth stays
 * linear. It belongs to `owner`. Call it from a check, with a `scope` in a stack that has checks.
 */
export function oncePerSynth<Fact>(
  scope: IConstruct,
  owner: IConstruct,
  name: string,
  find: () => Fact,
): Fact {
  const cell = stateOf(owner, name, () => {
    const made: { fact?: Fact } = {};
    atSynth(scope, () => delete made.fact);
    return made;
  });
  return (cell.fact ??= find());
}
