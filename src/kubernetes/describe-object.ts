import type { TerraformResource } from "cdktf";
import type { Workload } from "../eks/cluster/state.js";
import { dataAt, textOf } from "../scheduling/data.js";
import { nodesOfPool } from "../scheduling/node-pool.js";
import { podOfManifest, podTemplateOf } from "../scheduling/pods.js";
import { known, withTokensHidden } from "../terraform/expressions/tokens.js";
import { yamlData } from "../terraform/expressions/yaml.js";
import { podsOfChart, UNDESCRIBED_PODS } from "../scheduling/chart-pods.js";
import { mentionsVolumeClaim } from "./volume-claims.js";

/** What the order of creation has to know of an object. `path` names it in messages, and `os` is a NodePool's. */
export function describeObject(manifest: unknown, path: string, os?: string): Omit<Workload, "resource"> {
  const textAt = (key: string, from = manifest): string | undefined => textOf(dataAt(from, key));
  const [, group = "", version] = /^(.*)\/(.*)/.exec(textAt("apiVersion") ?? "") ?? [];
  const [kind = "", name = ""] = [textAt("kind"), textAt("metadata.name")];
  const template = podTemplateOf(manifest);
  const isPool = group === "karpenter.sh" && kind === "NodePool";
  const data = template !== undefined || isPool ? withTokensHidden(manifest) : undefined;
  const pod = podOfManifest(data);
  const nodes = isPool ? nodesOfPool(path, data, os) : undefined;
  return {
    object: { group, version, kind, name },
    // With custom networking, no node becomes ready without one.
    beforeCompute: kind === "ENIConfig" || undefined,
    namespace: textAt("metadata.namespace") ?? (pod && "default"),
    createsNamespace: group === "" && kind === "Namespace" ? name : undefined,
    apiGroups: kind === "CustomResourceDefinition" ? [textAt("spec.group") ?? ""] : [],
    claimsVolumes: () => mentionsVolumeClaim(dataAt(manifest, "spec")),
    pods: pod && (() => [pod]),
    serviceAccounts: [textAt("spec.serviceAccountName", template) ?? "default"],
    pool: nodes && { nodes, className: textAt("spec.template.spec.nodeClassRef.name") },
  };
}

/** The inputs of the helm, kubectl and kubernetes providers' resources that say where they stand. */
interface ProviderResource extends TerraformResource {
  readonly yamlBodyInput?: string;
  readonly manifestInput?: unknown;
  readonly namespaceInput?: string;
  readonly createNamespaceInput?: unknown;
  readonly metadataInput?: { readonly name?: string; readonly namespace?: string };
}

/** The same for a resource of the user's own, as far as its inputs show it. */
export function describeResource(resource: ProviderResource): Omit<Workload, "resource"> {
  const {
    terraformResourceType: type,
    namespaceInput: namespace = "default",
    metadataInput: metadata,
  } = resource;
  if (type === "helm_release") {
    const createsNamespace = resource.createNamespaceInput === true ? namespace : undefined;
    return {
      namespace,
      createsNamespace,
      claimsVolumes: () => true,
      pods: () => podsOfChart(UNDESCRIBED_PODS, known(namespace), {}),
    };
  }
  const text = known(resource.yamlBodyInput);
  const kind = /^kubernetes_namespace(_v1)?$/.test(type) ? "Namespace" : undefined;
  const manifest = text === undefined ? (resource.manifestInput ?? { kind, metadata }) : yamlData(text);
  return describeObject(manifest, resource.node.path);
}
