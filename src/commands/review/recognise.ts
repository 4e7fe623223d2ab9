import { blockOf, type JsonObject, listOf, objectOf, textOf } from "../state/json.js";
import { withoutKeys } from "../state/syntax.js";
import type { StateResource } from "../state/state.js";
import { parseVersion, plainVersion } from "../../versions/version.js";
import { STORED_NAME } from "../../stored-name.js";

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
  const names = new Map<string, string | undefined>();
  for (const { mode, type, address, attributes } of state) {
    if (mode !== "managed" || type !== "aws_eks_cluster") continue;
    // Dependencies are recorded without instance keys, so they cannot tell a block's instances apart.
    const block = withoutKeys(address);
    names.set(block, names.has(block) ? undefined : textOf(attributes.name));
  }
  const owners = new Map<string, string>();
  for (const { address, dependencies } of state) {
    const [first = "", second] = dependencies.filter((block) => names.has(block));
    const name = names.get(first);
    if (name !== undefined && second === undefined) owners.set(address, name);
  }
  return owners;
}

/** The upgrade guard's record of the Karpenter that runs in a cluster. */
export interface KarpenterRecord {
  readonly address: string;
  readonly cluster: string;
  readonly version: string;
}

const RECORD_NAME = new RegExp(`^/${STORED_NAME}/([^/]+)/karpenter-version$`);

/** The records that a resource writes, or that a data source has read. */
export function karpenterRecords({
  address,
  type,
  attributes,
}: Pick<StateResource, "address" | "type" | "attributes">): KarpenterRecord[] {
  const { name, names, insecure_value, value, values } = attributes;
  const parameters =
    type === "aws_ssm_parameters_by_path"
      ? listOf(names).map((each, index) => [each, listOf(values)[index]])
      : type === "aws_ssm_parameter"
        ? [[name, textOf(insecure_value) ?? value]]
        : [];
  return parameters.flatMap(([path, text]) => {
    const cluster = RECORD_NAME.exec(String(path))?.[1];
    const version = versionIn(text);
    return cluster && version ? { address, cluster, version } : [];
  });
}

/** RKE2's group of servers, by its tags or its name, since a user can override either. */
export function isServerGroup({ type, before }: { type: string; before: JsonObject }): boolean {
  if (type !== "aws_autoscaling_group") return false;
  const tags = listOf(before.tag).map(objectOf);
  const isTagged =
    tags.some(({ key, value }) => key === "Role" && value === "server") &&
    tags.some(({ key }) => String(key).startsWith("kubernetes.io/cluster/"));
  return isTagged || String(before.name).endsWith("-server-rke2-nodepool");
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

/** Where a managed node group or an Auto Scaling group has the id of its launch template. */
export const LAUNCH_TEMPLATE_PATHS = [
  "launch_template.id",
  "mixed_instances_policy.launch_template.launch_template_specification.launch_template_id",
];
