import { fileLabel, readJsonFile } from "./json-file.js";
import { isObject, type JsonObject, listOf, objectOf, textOf } from "./json.js";
import { hclLiteral } from "./syntax.js";

/** One instance of a resource or a data source. */
export interface StateResource {
  /** As Terraform prints it: `module.eks.aws_eks_addon.this["coredns"]`. */
  readonly address: string;
  /** The address of its module, or `""` at the root. */
  readonly module: string;
  readonly mode: "managed" | "data";
  readonly type: string;
  readonly name: string;
  /** Its `count` index or `for_each` key. */
  readonly key?: string | number;
  /** The provider's source, such as `registry.terraform.io/hashicorp/aws`. */
  readonly provider: string;
  /** The provider's block, if it is not the default one at the root: its alias, and its module. */
  readonly providerBlock?: { readonly alias?: string; readonly module?: string };
  /** Set if the next apply replaces it, whatever the configuration says. */
  readonly tainted?: true;
  /** Every attribute, secrets included. */
  readonly attributes: JsonObject;
  /** The top-level attributes that are sensitive or hold something that is. */
  readonly sensitive: readonly string[];
  /** The addresses that it depended on at its last apply, without instance keys. */
  readonly dependencies: readonly string[];
}

const HOW_TO_MAKE = "Write it with: terraform state pull > FILE";

/**
 * The current objects of a state file, or of `terraform show -json` (for a plan, the state that it starts from).
 * `path` is `-` for standard input. Throws a plain `Error` that names the file and the cause.
 */
export function readState(path: string): StateResource[] {
  const document = readJsonFile(path, HOW_TO_MAKE);
  const cause = whyNotState(document);
  if (cause) throw new Error(`${fileLabel(path)} ${cause}. ${HOW_TO_MAKE}`);
  if ("format_version" in document) return shownResources(document.prior_state ?? document);
  return listOf(document.resources).map(objectOf).flatMap(storedInstances);
}

function whyNotState(document: JsonObject): string | undefined {
  if ("encrypted_data" in document) return "is an encrypted state, which tofu state pull decrypts";
  if ("backend" in document) return "holds a backend's settings, not its state";
  if ("format_version" in document) {
    if (!isShowOutput(document)) return "is not a state in a format that this command knows";
    return whyNotShownState(document.prior_state ?? document);
  }
  if (typeof document.version !== "number") return "is not a Terraform state";
  if (document.version !== 4) return `is a state of version ${document.version}, and only version 4 is read`;
  if (!Array.isArray(document.resources)) return 'is not a Terraform state: it has no "resources" list';
  const damaged = document.resources.findIndex((resource) => !isStoredResource(resource));
  return damaged < 0 ? undefined : damagedAt(`resources[${damaged}]`, document.resources[damaged]);
}

/** A damaged part must not pass for an empty one. */
export function whyNotShownState(state: unknown): string | undefined {
  const { values = {} } = objectOf(state);
  const modules = [isObject(values) ? (values.root_module ?? {}) : values];
  for (const module of modules) {
    const { resources = [], child_modules: children = [] } = objectOf(module);
    const isWhole = isObject(module) && Array.isArray(resources) && Array.isArray(children);
    if (!isWhole || !resources.every((each) => isObject(each) && isObject(each.values ?? {})))
      return damagedAt("values.root_module", module);
    for (const child of children) modules.push(child);
  }
  return undefined;
}

/** Past its `-Depth`, PowerShell's ConvertTo-Json writes an object as text. */
export function damagedAt(place: string, part: unknown): string {
  const isFlattened = /"(@\{|System\.(Object\[\]|Collections|Management))/.test(JSON.stringify(part));
  return `is damaged at ${place}${isFlattened ? ": ConvertTo-Json cut it off at its -Depth, so leave that step out" : ""}`;
}

/** `terraform show -json` prints nothing but its format for an empty state. */
function isShowOutput(document: JsonObject): boolean {
  const hasContent = "values" in document || "planned_values" in document;
  return (
    /^[01]\./.test(String(document.format_version)) && (hasContent || Object.keys(document).length === 1)
  );
}

function isStoredResource(resource: unknown): boolean {
  const { type, name, instances } = objectOf(resource);
  const isInstance = (instance: unknown): boolean =>
    isObject(instance) && isObject(instance.attributes ?? {});
  return Boolean(textOf(type) && textOf(name)) && Array.isArray(instances) && instances.every(isInstance);
}

function storedInstances(resource: JsonObject): StateResource[] {
  const [, module, provider = "", alias] =
    /^(?:(.+)\.)?provider\["([^"]+)"\](?:\.(.+))?$/.exec(String(resource.provider)) ?? [];
  return currentObjects(resource.instances).map((instance) => ({
    ...identity(resource, textOf(resource.module) ?? "", instance.index_key),
    provider,
    ...((alias ?? module) && { providerBlock: { alias, module } }),
    ...(instance.status === "tainted" && { tainted: true as const }),
    attributes: objectOf(instance.attributes),
    sensitive: listOf(instance.sensitive_attributes).map((path) => String(objectOf(listOf(path)[0]).value)),
    dependencies: listOf(instance.dependencies).map(String),
  }));
}

/** The resources of a state in the form that `terraform show -json` prints. */
export function shownResources(state: unknown): StateResource[] {
  const resources: StateResource[] = [];
  const modules = [objectOf(objectOf(objectOf(state).values).root_module)];
  for (const module of modules) {
    for (const child of listOf(module.child_modules)) modules.push(objectOf(child));
    for (const resource of currentObjects(module.resources)) {
      resources.push({
        ...identity(resource, textOf(module.address) ?? "", resource.index),
        provider: textOf(resource.provider_name) ?? "",
        ...(resource.tainted === true && { tainted: true as const }),
        attributes: objectOf(resource.values),
        sensitive: markedNames(resource.sensitive_values),
        dependencies: listOf(resource.depends_on).map(String),
      });
    }
  }
  return resources;
}

/** The top-level names in one of Terraform's masks (of sensitive or unknown values) that hold a `true`. */
export function markedNames(mask: unknown): string[] {
  return Object.entries(objectOf(mask)).flatMap(([name, value]) => (holdsTrue(value) ? [name] : []));
}

/** Whether a mask marks its value, or any part of it. */
export function holdsTrue(mask: unknown): boolean {
  const parts = [mask];
  for (const part of parts) {
    if (part === true) return true;
    if (typeof part === "object" && part !== null) Object.values(part).forEach((inner) => parts.push(inner));
  }
  return false;
}

/** A deposed object is the leftover of a replacement, which the next apply deletes. */
function currentObjects(objects: unknown): JsonObject[] {
  return listOf(objects)
    .map(objectOf)
    .filter((object) => !object.deposed && !object.deposed_key);
}

type Identity = Pick<StateResource, "address" | "module" | "mode" | "type" | "name" | "key">;

function identity(resource: JsonObject, module: string, index: unknown): Identity {
  const mode = resource.mode === "data" ? "data" : "managed";
  const type = String(resource.type);
  const name = String(resource.name);
  const key = typeof index === "string" || typeof index === "number" ? index : undefined;
  const path = [module, mode === "data" ? "data" : "", type, name].filter(Boolean).join(".");
  if (key === undefined) return { address: path, module, mode, type, name };
  return { address: keyedAddress(path, key), module, mode, type, name, key };
}

/** The address of one instance of a resource. */
export function keyedAddress(resource: string, key: string | number): string {
  return `${resource}[${hclLiteral(key)}]`;
}
