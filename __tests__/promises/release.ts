// What `npm run record-release` kept of the first release.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { newApp } from "../support/synth.js";
import { STACKS } from "./fixtures/079fc68/stacks/index.js";

export const RELEASE = join(__dirname, "fixtures/079fc68");
export const STACK_NAMES = Object.keys(STACKS);

/** The release's source, on today's library. */
export const releasedStack = (name: string) => new STACKS[name]!(newApp(), name);

export const releasedState = (name: string): any =>
  JSON.parse(readFileSync(join(RELEASE, "states", `${name}.json`), "utf8"));
