import { expect, test } from "vitest";
import { synthJson } from "../support/synth.js";
import { releasedStack, releasedState, STACK_NAMES } from "./release.js";

test.each(STACK_NAMES)(
  "the released stack %s synthesizes, with every resource and output of its state",
  (name) => {
    const { resource, moved = [], output } = synthJson(releasedStack(name));
    const state = releasedState(name);
    const lost = state.resources
      .filter(({ type, name }: any) => !resource[type]?.[name])
      .map(({ type, name }: any) => `${type}.${name}`);
    expect(state.resources.length).toBeGreaterThan(40);
    expect(moved.map(({ from }: any) => from)).toEqual(expect.arrayContaining(lost));
    expect(Object.keys(output)).toEqual(expect.arrayContaining(Object.keys(state.outputs)));
  },
);
