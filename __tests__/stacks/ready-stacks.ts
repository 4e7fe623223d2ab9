import type { TerraformStack } from "cdktf";
import { STACKS } from "../../stacks/index.js";
import { newApp } from "../support/synth.js";

export const STACK_NAMES = Object.keys(STACKS);

export function readyStack(name: string, region?: string): TerraformStack {
  return new (STACKS[name] as any)(newApp(), name, { region });
}
