import { dataAt, isData, listOf, stringMap, textOf } from "./data.js";
import {
  ANY_LABEL,
  AUTOMATIC_LABELS,
  COMPUTE_TYPE,
  fixedLabels,
  NODE_POOL,
  OS,
  type Nodes,
  type Taint,
} from "./nodes.js";
import { readRequirement } from "./pods.js";

/** Karpenter chooses these for each node, within what the pool allows. */
const CHOSEN_LABELS = new RegExp(`${AUTOMATIC_LABELS.source}|^karpenter\\.sh/`);

/** The nodes that a NodePool of Karpenter or of Auto Mode can launch. `os` is that of its class, if known. */
export function nodesOfPool(name: string, manifest: unknown, os?: string): Nodes {
  const spec = dataAt(manifest, "spec.template.spec");
  const fixed = stringMap(dataAt(manifest, "spec.template.metadata.labels"));
  const requirements = listOf(dataAt(spec, "requirements"), readRequirement);
  const isAutoMode = dataAt(spec, "nodeClassRef.group") === "eks.amazonaws.com";
  const labels = new Map(
    Object.entries({
      [COMPUTE_TYPE]: isAutoMode ? ["auto"] : [],
      ...fixedLabels({
        [OS]: isAutoMode ? "linux" : os,
        [NODE_POOL]: textOf(dataAt(manifest, "metadata.name")),
        ...fixed,
      }),
    }),
  );
  const listed = requirements?.filter(({ operator }) => operator === "In") ?? [];
  for (const { key, values = [] } of listed)
    labels.set(
      key,
      values.filter((value) => labels.get(key)?.includes(value) ?? true),
    );
  const others = requirements?.filter(({ operator }) => operator !== "In") ?? [];
  for (const { key, operator, values = [] } of others.filter((each) => labels.has(each.key))) {
    if (operator === "NotIn")
      labels.set(
        key,
        (labels.get(key) ?? []).filter((value) => !values.includes(value)),
      );
  }
  const hasOpenLabel = others.some(({ key }) => !labels.has(key) && !CHOSEN_LABELS.test(key));
  const replicas = dataAt(manifest, "spec.replicas");
  return {
    kind: "node-pool",
    name,
    labels: Object.fromEntries(labels),
    unknownLabels: fixed && requirements && !hasOpenLabel ? CHOSEN_LABELS : ANY_LABEL,
    // Pods need not tolerate startupTaints: something removes them once the node is up.
    taints: listOf(dataAt(spec, "taints"), (item) =>
      isData(item) ? (stringMap(item) as Taint | undefined) : undefined,
    ),
    count: typeof replicas === "number" ? replicas : undefined,
  };
}
