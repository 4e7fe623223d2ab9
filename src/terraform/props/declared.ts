import type { IConstruct } from "constructs";
import { existingState, stateOf } from "../synth/app-state.js";

/** The prop that a value was given for. A key of a map or of a document is the user's text, and never such a name. */
export interface Declaration {
  /** Empty for a prop that a user's add-on declares, since our rules for that name say nothing of it. */
  readonly name: string;
  /** The prop that holds this one, and the construct's own prop that holds them both. */
  readonly parent: string;
  readonly root: string;
}

/** A string, a number or a set of AWS tags in a construct's props. */
export interface DeclaredValue extends Declaration {
  readonly value: string | number | Readonly<Record<string, string | null>>;
  /** The whole path, for messages. */
  readonly prop: string;
  /** Whether it stands under a key of the user's own. */
  readonly inMap: boolean;
}

const STATE = "declared values";

export function declareValues(scope: IConstruct, values: readonly DeclaredValue[]): void {
  const all = stateOf<DeclaredValue[]>(scope, STATE, () => []);
  for (const value of values) all.push(value);
}

/** What `readProps` has found for this construct since the last call. */
export function takeDeclaredValues(scope: IConstruct): DeclaredValue[] {
  return existingState<DeclaredValue[]>(scope, STATE)?.splice(0) ?? [];
}
