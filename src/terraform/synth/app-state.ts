import type { IConstruct } from "constructs";

/**
 * Another copy of the library in the same program finds the state under this key. Raise the number with any
 * change to what is stored, so that copies which would misread each other refuse instead.
 */
const KEY_START = "cdktf-aws-clusters/app-state/";
const KEY = Symbol.for(`${KEY_START}1`);

/** All that the library knows of one app, by the construct that it belongs to and then by name. */
type AppState = Map<object, Map<string, unknown>>;

export const TWO_RELEASES =
  "This program loads two releases of cdktf-aws-clusters, which cannot order each other's resources.";
export const KEEP_ONE_RELEASE = 'Keep one of them. "npm ls cdktf-aws-clusters" shows what brings each.';

/** The state of this name that belongs to a construct, made on first use. */
export function stateOf<State>(owner: IConstruct, name: string, create: () => State): State {
  const app = appState(owner.node.root);
  const states = app.get(owner) ?? new Map<string, unknown>();
  app.set(owner, states);
  if (!states.has(name)) states.set(name, create());
  return states.get(name) as State;
}

/** The state of this name, if the construct has it. */
export function existingState<State>(owner: IConstruct, name: string): State | undefined {
  return appState(owner.node.root).get(owner)?.get(name) as State | undefined;
}

function appState(root: IConstruct & { [KEY]?: AppState }): AppState {
  const found = root[KEY];
  if (found) return found;
  if (Object.getOwnPropertySymbols(root).some(({ description }) => description?.startsWith(KEY_START)))
    throw new Error(`${TWO_RELEASES} ${KEEP_ONE_RELEASE}`);
  const value: AppState = new Map();
  Object.defineProperty(root, KEY, { value });
  return value;
}
