import { blockOf, type JsonObject, listOf, objectOf, textOf } from "../state/json.js";
import type { StateResource } from "../state/state.js";
import { parseVersion, plainVersion } from "../../versions/version.js";

// Resources are known by what they hold, never by their address, so that any module's are found.

export function versionIn(value: unknown): string | undefined {
  const text = textOf(value);
  return text !== undefined && parseVersion(text) ? plainVersion(text) : undefined;
}

/** The name of a Helm release's chart, also when it is given as a URL or a path. */
export function chartName(release: JsonObject): string | undefined {
  const chart = textOf(blockOf(release.metadata).chart) ?? textOf(release.chart);
  return /([^/]+?)(?:-v?\d+\.\d+\.\d+[^/]*\.tgz)?\/?$/.exec(chart ?? "")?.[1];
}

/** `version` may be a range or absent, and then only the metadata tells what was installed. */
export function chartVersion(release: JsonObject): string | undefined {
  return versionIn(release.version) ?? versionIn(blockOf(release.metadata).version);
}

/** The cluster that a release of Karpenter's controller names in its values. */
export function servedCluster(release: JsonObject): string | undefined {
  const setting = listOf(release.set)
    .map(objectOf)
    .find((entry) => /(^|\.)clusterName$/.test(String(entry.name)));
  const values = listOf(release.values).join("\n");
  return textOf(setting?.value) ?? /\bclusterName["']?: *["']?([\w-]+)/.exec(values)?.[1];
}

/** For each resource that depends on just one cluster, by address, that cluster's name. */
export function clustersByDependency(state: readonly StateResource[]): Map<string, string> {
  const clusters = state
    .filter(({ mode, type }) => mode === "managed" && type === "aws_eks_cluster")
    // Dependencies are recorded without instance keys.
    .map(({ address, attributes }) => ({
      block: address.replace(/\[.*?\]/g, ""),
      name: String(attributes.name),
    }));
  const owners = new Map<string, string>();
  for (const { address, dependencies } of state) {
    const [first, second] = clusters.filter(({ block }) => dependencies.includes(block));
    if (first && !second) owners.set(address, first.name);
  }
  return owners;
}

interface Manifest {
  readonly kind?: string;
  readonly name?: string;
  /** As YAML or JSON. It may hold secrets. */
  readonly body: string;
}

/** The Kubernetes object of a `kubectl_manifest` or a `kubernetes_manifest`. */
export function manifestOf(type: string, attributes: JsonObject): Manifest | undefined {
  if (type === "kubectl_manifest") {
    const { kind, name, yaml_body } = attributes;
    return { kind: textOf(kind), name: textOf(name), body: textOf(yaml_body) ?? "" };
  }
  if (type !== "kubernetes_manifest") return undefined;
  // A state file wraps a value of no fixed type; `terraform show` does not.
  const manifest = objectOf(objectOf(attributes.manifest).value ?? attributes.manifest);
  const name = textOf(objectOf(manifest.metadata).name);
  return { kind: textOf(manifest.kind), name, body: JSON.stringify(manifest) };
}

/** Whether this is a managed node group or an EC2NodeClass on Amazon Linux 2. */
export function runsAl2(type: string, attributes: JsonObject): boolean {
  if (type === "aws_eks_node_group") return String(attributes.ami_type).startsWith("AL2_");
  const body = manifestOf(type, attributes)?.body ?? "";
  return (
    body.includes("EC2NodeClass") && /^[^#\n]*\b(amiFamily"?: *["']?AL2\b|alias"?: *["']?al2@)/m.test(body)
  );
}
