// The kubectl_manifest resources that hold Karpenter's node classes and pools.
import { attributeOf, addressOf, type Block } from "../hcl/syntax.js";
import { constructValue, type Declaration } from "../program/declaration.js";
import { Refusal } from "../refusal.js";
import {
  isEmpty,
  list,
  map,
  type MapValue,
  scalar,
  stringIn,
  type Value,
  valueAt,
  withValueAt,
} from "../values/value.js";
import { decodedYaml } from "../values/yaml.js";
import type { Instance } from "./converter.js";

const KARPENTER_API = /^karpenter\.(sh|k8s\.aws)\//;
const OPTIONS = {
  server_side_apply: "serverSideApply",
  force_conflicts: "forceConflicts",
  apply_only: "retain",
};

interface KarpenterManifest {
  readonly resource: Block;
  readonly kind: string;
  readonly name: string;
  readonly manifest: MapValue;
  readonly options: MapValue;
}

/** Takes over the objects of the configuration's only Karpenter, which has the id `karpenter`. */
export function declareObjects(instance: Instance, karpenter: string): Declaration[] {
  // With several clusters, only a manifest's provider knows whose it is.
  if (!instance.hasOneCluster) return [];
  const resources = [...instance.configuration.declared.values()].filter((block) =>
    addressOf(block).startsWith("kubectl_manifest."),
  );
  const objects = resources.flatMap(
    (resource) => instance.forResource(resource, () => read(instance, resource)) ?? [],
  );
  const isClass = ({ kind }: KarpenterManifest): boolean => kind === "EC2NodeClass";
  const idOf = ({ resource }: KarpenterManifest): string => `${karpenter}/${resource.labels[1]}`;
  return [...objects.filter(isClass), ...objects.filter((each) => !isClass(each))].map((object) => {
    const { resource, name, manifest } = object;
    const id = idOf(object);
    instance.takeOver(resource, { construct: id, path: ["resources", "manifest"] });
    const dependencies = instance.dependenciesOf(resource);
    const options =
      dependencies.length > 0
        ? map([...object.options.entries, { key: "dependsOn", value: list(dependencies) }])
        : object.options;
    const common = {
      id,
      owner: addressOf(resource),
      className: "KarpenterObject",
      comments: resource.comments,
    };
    const spec = forTypedMethod(valueAt(manifest, "spec") ?? list([]));
    const className = stringIn(valueAt(spec, "template", "spec", "nodeClassRef", "name"));
    if (
      spec.kind === "map" &&
      isEmpty(options) &&
      fitsMethod(object) &&
      !instance.isRaw(addressOf(resource))
    ) {
      if (isClass(object))
        return {
          ...common,
          method: { of: karpenter, name: "addNodeClass", args: [scalar(name)] },
          props: spec,
        };
      const nodeClass = objects.find((each) => isClass(each) && each.name === className);
      const args = [scalar(name), nodeClass ? constructValue(idOf(nodeClass)) : scalar(className ?? "")];
      const props = withValueAt(spec, ["template", "spec", "nodeClassRef"], undefined) as MapValue;
      return { ...common, method: { of: karpenter, name: "addNodePool", args }, props };
    }
    const [args, props] = isEmpty(options) ? [[], manifest] : [[manifest], options];
    return { ...common, method: { of: karpenter, name: "addManifest", args }, props };
  });
}

function read(instance: Instance, resource: Block): KarpenterManifest | undefined {
  if (attributeOf(resource, "count") ?? attributeOf(resource, "for_each")) return undefined;
  const body = attributeOf(resource, "yaml_body");
  const data = body && instance.mentions(body.value, "karpenter.") ? instance.inputsOf(resource) : undefined;
  const decoded = data && decodedYaml(data.take("yaml_body") ?? scalar(""));
  if (!data || decoded?.kind !== "map" || !KARPENTER_API.test(stringIn(valueAt(decoded, "apiVersion")) ?? ""))
    return undefined;
  instance.fix(valueAt(decoded, "metadata", "name"));
  const [kind, name] = [stringIn(valueAt(decoded, "kind")), stringIn(valueAt(decoded, "metadata", "name"))];
  if (kind === undefined || name === undefined)
    throw new Refusal("Only Terraform knows its kind or its name.");
  const options = Object.entries(OPTIONS).flatMap(([input, key]) =>
    data.takeFlag(input, false) ? [{ key, value: scalar(true) }] : [],
  );
  const other = data.keys.find((key) => key !== "wait");
  if (other) throw new Refusal(`${other} has no prop.`);
  return {
    resource,
    kind,
    name,
    manifest: instance.document(decoded, kind) as MapValue,
    options: map(options),
  };
}

/** The typed methods write only a name into the metadata, and give a class what it lacks. */
function fitsMethod({ kind, manifest }: KarpenterManifest): boolean {
  const at = (...path: string[]): Value | undefined => valueAt(manifest, ...path);
  const metadata = at("metadata");
  if (!stringIn(at("apiVersion"))?.endsWith("/v1") || metadata?.kind !== "map" || metadata.entries.length > 1)
    return false;
  if (kind === "NodePool")
    return stringIn(at("spec", "template", "spec", "nodeClassRef", "kind")) === "EC2NodeClass";
  return kind === "EC2NodeClass";
}

/** A hole is taken for a string, and no constant holds a part, since it would lose its narrow types. */
function forTypedMethod(value: Value): Value {
  if (value.kind === "opaque") return { ...value, type: "string" };
  if (value.kind === "list") return { ...list(value.items.map(forTypedMethod)), comments: value.comments };
  return value.kind === "map"
    ? map(value.entries.map((entry) => ({ ...entry, value: forTypedMethod(entry.value) })))
    : value;
}
