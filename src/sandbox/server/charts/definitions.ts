import { pluralOf } from "../kubernetes/api.js";
import type { KubernetesObject } from "../kubernetes/objects.js";

/** A CustomResourceDefinition with no schema, so that its objects take any field. The first version is stored. */
export function definitionOf(
  group: string,
  kind: string,
  scope: "Cluster" | "Namespaced",
  served: readonly string[],
): KubernetesObject & { spec: object } {
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const versions = served.map((name, index) => ({ name, served: true, storage: index === 0, schema }));
  const plural = pluralOf(kind);
  // The API server guards Kubernetes' own domains.
  const approval = /\.(k8s|kubernetes)\.io$/.test(group) && { "api-approved.kubernetes.io": "unapproved" };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}`, annotations: { ...approval } },
    spec: { group, scope, names: { kind, plural, singular: kind.toLowerCase() }, versions },
  };
}
