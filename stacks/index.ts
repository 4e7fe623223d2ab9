import type { TerraformStack } from "cdktf";
import type { Construct } from "constructs";

/** The ready stacks, by name. */
export const STACKS: Record<string, new (scope: Construct, id: string) => TerraformStack> = {};
