import { statSync } from "node:fs";
import { join } from "node:path";
import { readJsonFile } from "../../state/json-file.js";
import { type JsonObject, objectOf, textOf } from "../../state/json.js";
import { STAND_IN } from "../../../migration/file.js";
import { itemsOf, partAt } from "../../../evaluation/values.js";

/** A synthesized stack. */
export interface Stack {
  /** Each resource's block, by its address. */
  readonly resources: ReadonlyMap<string, JsonObject>;
  /** Each data source's block, by its address without `data.`. */
  readonly sources: ReadonlyMap<string, JsonObject>;
  /** Each provider's block, by `aws` or `aws.alias`. */
  readonly providers: ReadonlyMap<string, JsonObject>;
  readonly requiredProviders: JsonObject;
  readonly locals: JsonObject;
  readonly variables: JsonObject;
  readonly modules: JsonObject;
  readonly moves: readonly { readonly from: string; readonly to: string }[];
  /** What its `removed` blocks name. */
  readonly removals: readonly string[];
  /** Its backend's settings, as text to compare. */
  readonly backend?: string;
}

const HOW_TO_MAKE = "Run cdktf synth, and give the folder cdktf.out/stacks/NAME.";

/** The file of a stack that is given by its folder or by that file. */
export function stackFile(path: string): string {
  const isFolder = path !== "-" && statSync(path, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? join(path, "cdk.tf.json") : path;
}

export function readStack(path: string, { mayBeEmpty = false } = {}): Stack {
  const file = stackFile(path);
  if (file !== "-" && !statSync(file, { throwIfNoEntry: false }))
    throw new Error(`${file} does not exist. ${HOW_TO_MAKE}`);
  const stack = stackOf(readJsonFile(file, HOW_TO_MAKE));
  if (stack.resources.size === 0 && !(mayBeEmpty && stack.providers.size > 0))
    throw new Error(`${file} is not a stack with resources. ${HOW_TO_MAKE}`);
  return stack;
}

/** What an earlier migration file added is left out, so that it cannot change the next one. */
export function stackOf(json: JsonObject): Stack {
  const providers = Object.entries(objectOf(json.provider)).flatMap(([name, blocks]) =>
    itemsOf(blocks)
      .map(objectOf)
      .filter((block) => block["//"] !== STAND_IN)
      .map((block) => [providerReference(name, textOf(block.alias)), block] as const),
  );
  return {
    resources: byAddress(json.resource),
    sources: byAddress(json.data),
    providers: new Map(providers),
    requiredProviders: objectOf(partAt(json, ["terraform", "required_providers"])),
    locals: objectOf(json.locals),
    variables: objectOf(json.variable),
    modules: objectOf(json.module),
    moves: itemsOf(json.moved)
      .map(objectOf)
      .map(({ from, to }) => ({ from: String(from), to: String(to) })),
    removals: itemsOf(json.removed).map((block) => String(objectOf(block).from)),
    backend: JSON.stringify(partAt(json, ["terraform", "backend"]) ?? partAt(json, ["terraform", "cloud"])),
  };
}

export function providerReference(name: string, alias: string | undefined): string {
  return alias === undefined ? name : `${name}.${alias}`;
}

function byAddress(section: unknown): Map<string, JsonObject> {
  return new Map(
    Object.entries(objectOf(section)).flatMap(([type, blocks]) =>
      Object.entries(objectOf(blocks)).map(([name, block]) => [`${type}.${name}`, objectOf(block)] as const),
    ),
  );
}
