import { fileLabel, readJsonFile } from "./json-file.js";
import { isObject, type JsonObject, listOf, objectOf, textOf } from "./json.js";
import { damagedAt, markedNames, shownResources, type StateResource, whyNotShownState } from "./state.js";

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
  /** Has the shape of `after`, with `true` for each value that is sensitive. */
  readonly sensitiveMask?: unknown;
  /** The top-level attributes that only the apply will settle, in whole or in part. */
  readonly unknown: readonly string[];
  /** Has the shape of `after`, with `true` for each value that only the apply will settle. */
  readonly unknownMask?: JsonObject;
  /** The top-level attributes that force a replacement. */
  readonly replacedBy: readonly string[];
  /** For a replacement: when the old object is destroyed. `never` leaves it running and unmanaged. */
  readonly destroysOld?: "first" | "last" | "never";
  /** The object is the leftover of an interrupted replacement. Its address also has a current object. */
  readonly isDeposed?: boolean;
  /** It is replaced because its creation failed, or because someone tainted it. */
  readonly isTainted?: boolean;
  readonly isImported?: boolean;
  /** Its address before a `moved` block. */
  readonly movedFrom?: string;
}

export interface Plan {
  /** Planning stopped at an error, so the changes are incomplete. */
  readonly errored: boolean;
  /** Terraform put off some changes until a later plan. */
  readonly hasDeferredChanges: boolean;
  readonly changes: readonly PlannedChange[];
  /** What the refresh found changed or gone since the last apply. */
  readonly drift: readonly PlannedChange[];
  /** The refreshed state, with the data sources that were read. */
  readonly prior: readonly StateResource[];
  /** The blocks of providers, resources and modules, with what their expressions refer to. It has no locals. */
  readonly configuration: JsonObject;
  /** The root module's input variables, secrets included, each as `{ value }`. */
  readonly variables: JsonObject;
}

const HOW_TO_MAKE = "Write it with: terraform plan -out=tfplan && terraform show -json tfplan > FILE";

const ACTIONS = new Map<string, Pick<PlannedChange, "action" | "destroysOld">>([
  ["no-op", { action: "keep" }],
  ["create", { action: "create" }],
  ["update", { action: "update" }],
  ["delete", { action: "destroy" }],
  ["forget", { action: "forget" }],
  ["delete create", { action: "replace", destroysOld: "first" }],
  ["create delete", { action: "replace", destroysOld: "last" }],
  ["create forget", { action: "replace", destroysOld: "never" }],
  ["forget create", { action: "replace", destroysOld: "never" }],
]);

/** Reads `terraform show -json` of a saved plan, from standard input for `-`. */
export function readPlan(path: string): Plan {
  const refuse = (cause: string): Error => new Error(`${fileLabel(path)} ${cause}. ${HOW_TO_MAKE}`);
  const document = readJsonFile(path, HOW_TO_MAKE);
  const reason = whyNotPlan(document);
  if (reason) throw refuse(reason);

  const changesAt = (key: string): PlannedChange[] => {
    if (!Array.isArray(document[key] ?? [])) throw refuse(damagedAt(key, document[key]));
    return listOf(document[key]).flatMap((item, index) => {
      const entry = objectOf(item);
      if (entry.mode === "data") return [];
      // Passing over an entry could pass over a destroyed cluster.
      if (!isWhole(entry.change)) throw refuse(damagedAt(`${key}[${index}]`, item));
      const change = plannedChange(entry);
      if (!change) throw refuse(`has a change that this command cannot read, at ${key}[${index}]`);
      return [change];
    });
  };
  return {
    errored: document.errored === true,
    hasDeferredChanges: listOf(document.deferred_changes).length > 0,
    changes: changesAt("resource_changes"),
    drift: changesAt("resource_drift"),
    prior: shownResources(document.prior_state),
    configuration: objectOf(document.configuration),
    variables: objectOf(document.variables),
  };
}

function whyNotPlan(document: JsonObject): string | undefined {
  if ("encrypted_data" in document) return "is encrypted by OpenTofu, and tofu show -json decrypts it";
  if ("lineage" in document || "values" in document) return "is a state, not a plan";
  if ("resource" in document) return "is a synthesized stack, not its plan";
  if (!("planned_values" in document || "resource_changes" in document)) return "is not a Terraform plan";
  if (!/^[01]\./.test(String(document.format_version))) return "is not a plan of format 1";
  return whyNotShownState(document.prior_state);
}

function isWhole(change: unknown): boolean {
  return isObject(change) && isObject(change.before ?? {}) && isObject(change.after ?? {});
}

function plannedChange(entry: JsonObject): PlannedChange | undefined {
  const change = objectOf(entry.change);
  const action = ACTIONS.get(listOf(change.actions).join(" "));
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
    ...action,
    before,
    after,
    sensitive: allSensitive
      ? Object.keys({ ...before, ...after })
      : [...markedNames(change.before_sensitive), ...markedNames(change.after_sensitive)],
    sensitiveMask: change.after_sensitive,
    unknown: markedNames(change.after_unknown),
    unknownMask: objectOf(change.after_unknown),
    replacedBy: [...new Set(listOf(change.replace_paths).flatMap((path) => textOf(listOf(path)[0]) ?? []))],
    isDeposed: Boolean(entry.deposed),
    isTainted: entry.action_reason === "replace_because_tainted",
    isImported: isObject(change.importing),
    movedFrom: textOf(entry.previous_address),
  };
}
