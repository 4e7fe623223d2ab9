import type { FargateSelector, Nodes, Taint } from "./nodes.js";
import type { LabelRequirement, Pod, Toleration } from "./pods.js";

/** Where pods can run. */
export interface Placement {
  /** "unknown" means that no nodes certainly fit, and that some may. */
  readonly answer: "nodes" | "none" | "unknown";
  /** The nodes that certainly fit. */
  readonly nodes: readonly Nodes[];
  /** The nodes of which synth cannot tell. */
  readonly undecided: readonly Nodes[];
  /** Why each of the rest does not fit. A reason reads on from the nodes' name. */
  readonly refusals: ReadonlyMap<Nodes, string>;
}

/** True if it fits, undefined if synth cannot tell, or else the reason why not. */
type Fit = true | undefined | string;

/** Which of a cluster's nodes the scheduler can put these pods on, by their labels and taints. */
export function nodesFor(pod: Pod, cluster: readonly Nodes[]): Placement {
  // EKS gives a pod that a profile selects to Fargate's scheduler, so no other node can get it.
  const profile = cluster.find((each) => each.kind === "fargate" && profileSelects(each, pod) === true);
  const nodes: Nodes[] = [];
  const undecided: Nodes[] = [];
  const refusals = new Map<Nodes, string>();
  for (const each of cluster) {
    const fit =
      profile && each.kind !== "fargate"
        ? `is passed over, since ${profile.name} selects the pods`
        : fitOn(each, pod);
    if (typeof fit === "string") refusals.set(each, fit);
    else (fit ? nodes : undecided).push(each);
  }
  return {
    answer: nodes.length > 0 ? "nodes" : undecided.length > 0 ? "unknown" : "none",
    nodes,
    undecided,
    refusals,
  };
}

function fitOn(nodes: Nodes, pod: Pod): Fit {
  if (nodes.count === 0) return "starts with no nodes";
  const selector =
    pod.nodeSelector &&
    Object.entries(pod.nodeSelector).map(([key, value]) => ({ key, operator: "In", values: [value] }));
  const terms = pod.affinity?.length === 0 ? [[]] : pod.affinity;
  return all([
    nodes.kind === "fargate" ? fitOnFargate(nodes, pod) : true,
    selector && terms && any(terms.map((term) => meets(nodes, [...selector, ...term]))),
    ...(nodes.taints?.map((taint) => isTolerated(taint, pod)) ?? [toleratesAll(pod) || undefined]),
  ]);
}

function fitOnFargate(nodes: Nodes, pod: Pod): Fit {
  return all([
    profileSelects(nodes, pod),
    !pod.privileged || "is on Fargate, which refuses privileged pods",
    !pod.hostNetwork || "is on Fargate, which refuses pods on the host's network",
  ]);
}

function profileSelects({ selectors }: Nodes, pod: Pod): Fit {
  if (pod.isDaemonSet) return "is on Fargate, which runs no DaemonSet";
  const fits = selectors?.map((selector) => selects(selector, pod)) ?? [undefined];
  return any(fits.map((fit) => (fit === false ? "does not select the pods" : fit)));
}

/** Whether a Fargate selector takes a pod. Undefined if synth cannot tell. */
export function selects(
  selector: FargateSelector,
  { namespace, labels, unknownLabels }: Pick<Pod, "namespace" | "labels" | "unknownLabels">,
): boolean | undefined {
  const fits = [
    namespace === undefined
      ? selector.namespace === "*" || undefined
      : matches(selector.namespace, namespace),
    ...Object.entries(selector.labels ?? {}).map(([key, value]) => {
      if (Object.entries(labels).some((label) => matches(key, label[0]) && matches(value, label[1])))
        return true;
      return !Object.hasOwn(labels, key) && unknownLabels.test(key) ? undefined : false;
    }),
  ];
  return fits.includes(false) ? false : !fits.includes(undefined) || undefined;
}

/** Whether text fits a pattern with `*` and `?`. */
export function matches(wildcards: string, text: string): boolean {
  const source = wildcards.replace(/\W/g, (sign) => (sign === "*" ? ".*" : sign === "?" ? "." : `\\${sign}`));
  return new RegExp(`^${source}$`).test(text);
}

/** One value of a label has to meet all requirements on that label. */
function meets({ labels, unknownLabels }: Nodes, requirements: readonly LabelRequirement[]): Fit {
  return all(
    requirements.map((requirement) => {
      const { key } = requirement;
      const values = Object.hasOwn(labels, key) ? labels[key] : unknownLabels.test(key) ? undefined : [];
      if (!values) return undefined;
      const onKey = requirements.filter((each) => each.key === key);
      const fits = (values.length > 0 ? values : [undefined]).some((value) =>
        onKey.every((each) => holds(each, value)),
      );
      return (
        fits || (values.length > 0 ? `has the label ${key}=${values.join(" or ")}` : `lacks the label ${key}`)
      );
    }),
  );
}

export function holds({ operator, values = [] }: LabelRequirement, value: string | undefined): boolean {
  if (value === undefined) return operator === "NotIn" || operator === "DoesNotExist";
  if (operator === "In" || operator === "NotIn") return values.includes(value) === (operator === "In");
  // Only Karpenter has Gte and Lte.
  const difference = /^-?\d+$/.test(value) ? Number(value) - Number(values[0]) : NaN;
  if (operator.startsWith("Gt")) return difference > 0 || (operator === "Gte" && difference === 0);
  if (operator.startsWith("Lt")) return difference < 0 || (operator === "Lte" && difference === 0);
  return operator === "Exists";
}

function isTolerated(taint: Taint, { tolerations }: Pod): Fit {
  if (taint.effect === "PreferNoSchedule") return true;
  const reason = `has the taint ${taint.key}${taint.value ? `=${taint.value}` : ""}:${taint.effect}`;
  return tolerations && (tolerations.some((each) => tolerates(each, taint)) || reason);
}

function tolerates({ key, operator, value = "", effect }: Toleration, taint: Taint): boolean {
  if (effect && effect !== taint.effect) return false;
  return operator === "Exists"
    ? !key || key === taint.key
    : key === taint.key && value === (taint.value ?? "");
}

function toleratesAll({ tolerations = [] }: Pod): boolean {
  return tolerations.some(({ key, operator, effect }) => operator === "Exists" && !key && !effect);
}

function all(fits: readonly Fit[]): Fit {
  return fits.find((fit) => typeof fit === "string") ?? (fits.includes(undefined) ? undefined : true);
}

function any(fits: readonly Fit[]): Fit {
  return fits.includes(true)
    ? true
    : fits.includes(undefined)
      ? undefined
      : (fits[0] ?? "does not select the pods");
}
