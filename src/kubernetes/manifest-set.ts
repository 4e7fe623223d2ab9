// Several objects from text, lists and files, each with a name that does not depend on its place among them.
import type { Construct } from "constructs";
import { dataAt } from "../scheduling/data.js";
import { isPlainObject, isToken, replaceTokens } from "../terraform/expressions/tokens.js";
import { error, propPath, within } from "../terraform/problem.js";
import { report } from "../terraform/synth/report.js";
import type { Values } from "./chart-options.js";
import { checkManifest, CLUSTER_WIDE } from "./manifest-checks.js";
import { mapsInFiles, mapsInText, oneOrMore, type SourcedMap } from "./yaml-input.js";

/** YAML text with any number of documents, one object, or a list of texts and objects. */
export type Manifests = string | Values | readonly (string | Values)[];

export interface NamedObject extends SourcedMap {
  /** Its name in addresses: its group, kind, namespace and name. */
  readonly id: readonly string[];
}

export function objectsIn(scope: Construct, name: string, given: Manifests | undefined): SourcedMap[] {
  return oneOrMore<string | Values>(name, given)
    .flatMap(([prop, item]) =>
      typeof item === "string" ? mapsInText(scope, prop, item) : [{ data: item, prop }],
    )
    .flatMap(unpacked);
}

export function objectsInFiles(
  scope: Construct,
  name: string,
  paths?: string | readonly string[],
): SourcedMap[] {
  return mapsInFiles(scope, name, paths).flatMap(unpacked);
}

/** Checks the objects and names them. Those without a namespace get `namespace`, as with `kubectl -n`. */
export function nameObjects(
  scope: Construct,
  objects: readonly SourcedMap[],
  namespace?: string,
): NamedObject[] {
  const ownKinds = objects.filter(({ data }) => dataAt(data, "spec.scope") === "Cluster");
  const clusterKinds = new Set(ownKinds.map(({ data }) => dataAt(data, "spec.names.kind")));
  const firsts = new Map<string, string>();
  return objects.flatMap(({ data: given, prop }) => {
    const problems = [...within(prop, checkManifest(given))];
    report(scope, problems);
    if (problems.some(({ warningId, condition }) => !warningId && !condition)) return [];
    const isClusterWide = CLUSTER_WIDE.test(String(given.kind)) || clusterKinds.has(given.kind);
    const data = isClusterWide ? given : inNamespace(given, namespace);
    const id = idOf(data, isClusterWide);
    const first = firsts.get(id.join("/"));
    if (first === undefined) {
      firsts.set(id.join("/"), prop);
      return [{ data, prop, id }];
    }
    const fix = id.join().includes("*")
      ? "Tokens do not tell objects apart, so give one of them a KubernetesManifest."
      : "Remove one of them.";
    report(scope, [error(prop, `is the object ${id.join("/")}, as ${first} is.`, fix)]);
    return [];
  });
}

/** As in kubectl, the items of a typed list such as a ConfigMapList may leave out their kind. */
function unpacked({ data, prop }: SourcedMap): SourcedMap[] {
  const { apiVersion, kind, items } = data;
  if (typeof kind !== "string" || !kind.endsWith("List")) return [{ data, prop }];
  if (!Array.isArray(items) || isToken(items)) return kind === "List" && !items ? [] : [{ data, prop }];
  const type = kind === "List" ? {} : { apiVersion, kind: kind.slice(0, -"List".length) };
  return items.flatMap((item: unknown, index) =>
    unpacked({ data: { ...type, ...(isPlainObject(item) && item) }, prop: propPath(prop, "items", index) }),
  );
}

function inNamespace(object: Values, namespace: string | undefined): Values {
  const { metadata } = object;
  if (namespace === undefined || !isPlainObject(metadata) || metadata.namespace) return object;
  return { ...object, metadata: { ...metadata, namespace } };
}

/** The version is left out, and so is the namespace "default": neither makes another object. */
function idOf(object: Values, isClusterWide: boolean): string[] {
  const [apiVersion = "", kind = "", namespace = "", name = ""] = [
    "apiVersion",
    "kind",
    "metadata.namespace",
    "metadata.name",
  ].map((path) => withoutTokens(dataAt(object, path) ?? ""));
  const place = isClusterWide || namespace === "default" ? "" : namespace;
  return [apiVersion.replace(/\/?[^/]*$/, ""), kind, place, name].filter(Boolean);
}

/** A token is spelt by the order of declaration, so it cannot be part of an address. */
function withoutTokens(value: unknown): string {
  if (typeof value !== "string") return "*";
  const text = replaceTokens(value, "*");
  return isToken(text) ? "*" : text;
}
