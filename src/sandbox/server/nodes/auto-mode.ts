import { setTimeout } from "node:timers/promises";
import type { Cluster } from "../aws/eks-cluster.js";
import { definitionOf } from "../charts/definitions.js";
import type { Api } from "../kubernetes/api.js";
import type { KubernetesObject } from "../kubernetes/objects.js";

export const AUTO_MODE_GROUP = "eks.amazonaws.com";

const DEFINITIONS = [
  definitionOf("karpenter.sh", "NodePool", "Cluster", ["v1"]),
  definitionOf("karpenter.sh", "NodeClaim", "Cluster", ["v1"]),
  definitionOf(AUTO_MODE_GROUP, "NodeClass", "Cluster", ["v1"]),
];

/** Gives an Auto Mode cluster its kinds and its built-in pools, which the stand-in for Karpenter then serves. */
export async function enableAutoMode({ description }: Cluster, api: Api): Promise<void> {
  const { enabled, nodePools = [] } = description.computeConfig ?? {};
  if (!enabled) return;
  for (const definition of DEFINITIONS)
    await api.expect("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definition);
  const nodeClass = {
    apiVersion: `${AUTO_MODE_GROUP}/v1`,
    kind: "NodeClass",
    metadata: { name: "default" },
    spec: {},
  };
  for (const object of nodePools.length > 0 ? [nodeClass, ...nodePools.map(builtInPool)] : []) {
    // A new kind is served after a moment.
    while (!(await api.apply(object))) await setTimeout(200);
  }
}

function builtInPool(name: string): KubernetesObject & { spec: object } {
  const isSystem = name === "system";
  const spec = {
    nodeClassRef: { group: AUTO_MODE_GROUP, kind: "NodeClass", name: "default" },
    taints: isSystem ? [{ key: "CriticalAddonsOnly", effect: "NoSchedule" }] : [],
    requirements: [
      { key: "karpenter.sh/capacity-type", operator: "In", values: ["on-demand"] },
      { key: `${AUTO_MODE_GROUP}/instance-category`, operator: "In", values: ["c", "m", "r"] },
      { key: `${AUTO_MODE_GROUP}/instance-generation`, operator: "Gt", values: ["4"] },
      { key: "kubernetes.io/arch", operator: "In", values: isSystem ? ["amd64", "arm64"] : ["amd64"] },
    ],
  };
  return {
    apiVersion: "karpenter.sh/v1",
    kind: "NodePool",
    metadata: { name },
    spec: { template: { spec } },
  };
}
