import type { StateResource } from "../state/state.js";
import type { Bridge } from "./bridge.js";
import type { Decisions } from "./decisions.js";
import type { Configuration } from "./hcl/configuration.js";
import type { Block } from "./hcl/syntax.js";
import type { AwsProviders } from "./modules/aws-providers.js";
import type { ModuleCall } from "./modules/calls.js";
import type { Converter } from "./modules/converter.js";
import type { Declaration } from "./program/declaration.js";
import type { Evaluator, Scope } from "./values/evaluator.js";
import type { Variable, Variables } from "./values/variables.js";

export interface Note {
  readonly address: string;
  readonly message: string;
}

/** What every attempt starts from. */
export interface Task {
  readonly configuration: Configuration;
  readonly calls: readonly ModuleCall[];
  readonly variables: ReadonlyMap<string, Variable>;
  readonly stackName: string;
  /** Where Terraform will run. */
  readonly stackFolder: string;
  readonly state?: readonly StateResource[];
}

export type Convertible = ModuleCall & { readonly converter: Converter; readonly major: number };

/** One instance of a call, with its construct's id and its `count` or `each`. */
export interface Keyed {
  readonly id: string;
  readonly key?: string | number;
  readonly scope: Scope;
}

/** What the parts of one attempt share. */
export interface Context {
  readonly task: Task;
  readonly decisions: Decisions;
  readonly bridge: Bridge;
  readonly variables: Variables;
  readonly evaluator: Evaluator;
  readonly providers: AwsProviders;
  readonly converted: readonly Convertible[];
  readonly declarations: readonly Declaration[];
  readonly notes: Note[];
  /** New blocks for the HCL. */
  readonly addedHcl: string[];
  readonly chartObstacle?: string;
  instancesOf(call: Convertible): readonly Keyed[];
  guarded<T>(block: Block, step: () => T): T;
}
