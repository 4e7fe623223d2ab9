import { fileLabel, readJsonFile } from "./json-file.js";
import { type JsonObject, listOf, objectOf, textOf } from "./json.js";
import { markedNames, shownResources, type StateResource } from "./state.js";

type PlanAction = "keep" | "create" | "update" | "replace" | "destroy" | "forget";

/** What a plan does to one instance of a managed resource. */
export interface PlannedChange {
  readonly address: string;
  /** The address of its module, or `""` at the root. */
  readonly module: string;
  readonly type: string;
  readonly name: string;
  readonly action: PlanAction;
  /** Every attribute, secrets included. Empty for a new resource. */
  readonly before: JsonObject;
  /** The attributes that are known at plan, secrets included. Empty for a resource that goes. */
  readonly after: JsonObject;
  /** The top-level attributes that are sensitive, in whole or in part, before or after. */
  readonly sensitive: readonly string[];
  /** The top-level attributes that only the apply will settle, in whole or in part. */
  readonly unknown: readonly string[];
  /** The top-level attributes that force a replacement. */
  readonly replacedBy: readonly string[];
}

export interface Plan {
  /** Planning stopped at an error, so the changes are incomplete. */
  readonly errored: boolean;
  readonly changes: readonly PlannedChange[];
  /** The refreshed state, with the data sources that were read. */
  readonly prior: readonly StateResource[];
}

const HOW_TO_MAKE = "Write it with: terraform plan -out=tfplan && terraform show -json tfplan > FILE";

const ACTIONS = new Map<string, PlanAction>([
  ["no-op", "keep"],
  ["create", "create"],
  ["update", "update"],
  ["delete", "destroy"],
  ["forget", "forget"],
  ["create delete", "replace"],
  ["create forget", "replace"],
]);

/** Reads `terraform show -json` of a saved plan, from standard input for `-`. */
export function readPlan(path: string): Plan {
  const refuse = (cause: string): Error => new Error(`${fileLabel(path)} ${cause}. ${HOW_TO_MAKE}`);
  const document = readJsonFile(path, HOW_TO_MAKE);
  if ("lineage" in document || "values" in document) throw refuse("is a state, not a plan");
  if (!("planned_values" in document || "resource_changes" in document))
    throw refuse("is not a Terraform plan");
  if (!/^[01]\./.test(String(document.format_version))) throw refuse("is not a plan of format 1");
  if (!Array.isArray(document.resource_changes ?? [])) throw refuse("is damaged at resource_changes");

  const changes = listOf(document.resource_changes).flatMap((item, index) => {
    const entry = objectOf(item);
    if (entry.mode === "data" || entry.deposed) return [];
    const change = plannedChange(entry);
    // Passing over an entry could pass over a destroyed cluster.
    if (!change) throw refuse(`has a change that this command cannot read, at resource_changes[${index}]`);
    return [change];
  });
  return { errored: document.errored === true, changes, prior: shownResources(document.prior_state) };
}

function plannedChange(entry: JsonObject): PlannedChange | undefined {
  const change = objectOf(entry.change);
  const action = ACTIONS.get(listOf(change.actions).map(String).sort().join(" "));
  const address = textOf(entry.address);
  const type = textOf(entry.type);
  if (!action || !address || !type) return undefined;
  const before = objectOf(change.before);
  const after = objectOf(change.after);
  const allSensitive = change.before_sensitive === true || change.after_sensitive === true;
  return {
    address,
    module: textOf(entry.module_address) ?? "",
    type,
    name: textOf(entry.name) ?? "",
    action,
    before,
    after,
    sensitive: allSensitive
      ? Object.keys({ ...before, ...after })
      : [...markedNames(change.before_sensitive), ...markedNames(change.after_sensitive)],
    unknown: markedNames(change.after_unknown),
    replacedBy: [...new Set(listOf(change.replace_paths).map((path) => String(listOf(path)[0])))],
  };
}
