import type { ICluster } from "../../eks/cluster/interface.js";
import { partsOf, runsOnFargate, type Compute } from "../../eks/cluster/parts.js";
import type { Values } from "../../kubernetes/chart-options.js";
import { warning, type Problems } from "../../terraform/problem.js";
import { holdsToken, isToken } from "../../terraform/expressions/tokens.js";
import { stringsAt, valueAt } from "./chart-values.js";

/** The controller's pods, as the scheduler sees them. */
interface ControllerPods {
  readonly namespace: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly values: Values;
}

/** Labels that the kubelet or EKS adds, which a node group's own labels do not show. */
const AUTOMATIC_LABEL = /(^|\.)(kubernetes\.io|k8s\.io|eks\.amazonaws\.com|k8s\.aws)\//;

/** The default of both the controller's chart and CoreDNS. */
const CRITICAL_ADDONS = [{ key: "CriticalAddonsOnly", operator: "Exists" }];

/** The controller cannot run on its own nodes. These are warnings, since nodes may come from outside the library. */
export function* checkPlacement(cluster: ICluster, pods: ControllerPods): Problems {
  const { created, autoMode, hybrid, compute, addons } = partsOf(cluster);
  if (!created || autoMode || hybrid || isToken(pods.namespace)) return;
  if (!runsOnFargate(cluster, pods.namespace, pods.labels)) yield* checkNodeGroups(compute, pods);
  else if (
    addons.has("coredns") &&
    !runsOnFargate(cluster, "kube-system") &&
    !compute.some((group) => takes(group, {}))
  ) {
    const cause =
      "has CoreDNS as an add-on with nowhere to run, and Karpenter is installed only after the add-ons.";
    yield warning("karpenter-before-dns", "cluster", cause, "Give kube-system a Fargate profile.");
  }
}

function* checkNodeGroups(compute: readonly Compute[], { namespace, values }: ControllerPods): Problems {
  const groups = compute.filter((group) => takes(group, values));
  const nodes = groups.reduce(
    (sum, { desiredSize = Infinity }) => sum + (isToken(desiredSize) ? Infinity : desiredSize),
    0,
  );
  const { replicas = 2, affinity } = values;
  if (nodes === 0) {
    const hasGroups = compute.some((group) => group.kind !== "fargate");
    const why = hasGroups
      ? "no node group has Linux nodes that fit its nodeSelector and tolerations"
      : "it has no node group";
    const cause = `gives the controller nowhere to run: ${why}, and no Fargate profile selects ${namespace}.`;
    yield warning(
      "karpenter-nowhere-to-run",
      "cluster",
      cause,
      "Add one or the other: Karpenter cannot run on its own nodes.",
    );
  } else if (
    affinity === undefined &&
    typeof replicas === "number" &&
    !isToken(replicas) &&
    nodes < replicas
  ) {
    const cause = `is ${replicas}, each replica needs a node of its own, and the node groups have ${nodes} that fit.`;
    yield warning(
      "karpenter-replicas",
      "values.replicas",
      cause,
      "Raise a group's desiredSize, or lower it.",
    );
  }
}

/** Whether the group's nodes may take the pods. What synth does not know counts as yes. */
function takes({ kind, os, labels, taints = [], desiredSize }: Compute, values: Values): boolean {
  if (kind === "fargate" || os !== "linux" || desiredSize === 0) return false;
  const { tolerations = CRITICAL_ADDONS, nodeSelector } = values;
  if (holdsToken([labels, taints, tolerations, nodeSelector])) return true;
  const hasLabels = Object.entries(stringsAt(values, "nodeSelector")).every(
    ([key, value]) =>
      labels === undefined || labels[key] === value || (!(key in labels) && AUTOMATIC_LABEL.test(key)),
  );
  const list: unknown[] = Array.isArray(tolerations) ? tolerations : [];
  return (
    hasLabels &&
    taints.every(
      (taint) => taint.effect === "PreferNoSchedule" || list.some((each) => tolerates(each, taint)),
    )
  );
}

function tolerates(toleration: unknown, taint: NonNullable<Compute["taints"]>[number]): boolean {
  const [key, operator, value, effect] = ["key", "operator", "value", "effect"].map((name) =>
    String(valueAt(toleration, name) ?? ""),
  );
  const sameEffect = !effect || effect === taint.effect;
  return (
    sameEffect &&
    (operator === "Exists" ? !key || key === taint.key : key === taint.key && value === (taint.value ?? ""))
  );
}
