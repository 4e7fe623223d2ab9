// How the stand-in for Karpenter chooses an instance for pending pods.
import { allInstanceTypes, type InstanceType } from "../../../versions/instance-types.js";
import type { Cluster } from "../aws/eks-cluster.js";
import { amountOf, meets, nodeTermsOf, requestsOf, selects, sum, tolerates } from "../kubernetes/matching.js";
import type {
  KubernetesObject,
  Labels,
  Node,
  Pod,
  PodSpec,
  Quantities,
  Requirement,
  Snapshot,
  Taint,
} from "../kubernetes/objects.js";
import { AUTO_MODE_GROUP } from "./auto-mode.js";
import { describingLabels, resourcesOf } from "./instance-types.js";
import { instanceLabels, ZONE } from "./node.js";

export const POOL = "karpenter.sh/nodepool";
const CAPACITY_TYPE = "karpenter.sh/capacity-type";
const AWS_LABEL =
  /^(karpenter\.k8s\.aws|karpenter\.sh|eks\.amazonaws\.com|topology\.k8s\.aws|(node\.|topology\.)?kubernetes\.io)\//;

export interface NodePool extends KubernetesObject {
  spec: {
    weight?: number;
    /** Makes the pool static. */
    replicas?: number;
    limits?: Quantities;
    disruption?: { consolidateAfter?: string };
    template: {
      metadata?: { labels?: Labels };
      spec: {
        nodeClassRef?: { group?: string; name: string };
        requirements?: Requirement[];
        taints?: Taint[];
      };
    };
  };
}

export interface NodeClass extends KubernetesObject {
  spec?: {
    role?: string;
    instanceProfile?: string;
    amiFamily?: string;
    amiSelectorTerms?: { alias?: string }[];
    subnetSelectorTerms?: { id?: string }[];
    kubelet?: { maxPods?: number };
  };
}

export interface Offering {
  readonly labels: Labels;
  readonly resources: Node["status"];
}

export const isAutoMode = (pool: NodePool): boolean =>
  pool.spec.template.spec.nodeClassRef?.group === AUTO_MODE_GROUP;

export const nodesOfPool = ({ metadata }: NodePool, nodes: Node[]): Node[] =>
  nodes.filter((node) => node.metadata.labels?.[POOL] === metadata.name);

/** Every instance that the pool may launch within its limits: the smallest first, in the emptiest zone. */
export function offeringsOf(
  cluster: Cluster,
  pool: NodePool,
  { spec }: NodeClass,
  zones: string[],
  { nodes }: Snapshot,
): Offering[] {
  const { template, limits = {} } = pool.spec;
  const { requirements = [] } = template.spec;
  const allowed = (key: string, values: string[]): string[] =>
    values.filter((value) => requirements.every((each) => each.key !== key || meets({ [key]: value }, each)));
  const population = (zone: string): number =>
    nodes.filter(({ metadata }) => metadata.labels?.[ZONE] === zone).length;
  const places = allowed(ZONE, zones)
    .sort((a, b) => population(a) - population(b))
    .flatMap((zone) =>
      allowed(CAPACITY_TYPE, ["spot", "on-demand"]).map((type) => ({ [ZONE]: zone, [CAPACITY_TYPE]: type })),
    );
  const os = /windows/i.test(`${spec?.amiFamily} ${spec?.amiSelectorTerms?.[0]?.alias}`)
    ? "windows"
    : "linux";
  const own = {
    ...template.metadata?.labels,
    [POOL]: pool.metadata.name,
    ...(isAutoMode(pool) && { "eks.amazonaws.com/compute-type": "auto" }),
  };
  const used = sum(nodesOfPool(pool, nodes).map(({ status }) => ({ ...status.capacity, nodes: 1 })));
  return allInstanceTypes()
    .sort((a, b) => priceOf(a) - priceOf(b))
    .map((type): Offering => ({
      labels: {
        ...instanceLabels(cluster, type, "", os),
        ...describingLabels(type, isAutoMode(pool) ? AUTO_MODE_GROUP : "karpenter.k8s.aws"),
        ...places[0],
        ...own,
      },
      resources: resourcesOf(type, spec?.kubelet?.maxPods),
    }))
    .filter(({ labels }) => requirements.every((each) => meets(labels, each) || isUnknown(each.key, labels)))
    .filter(({ resources }) => {
      const after = sum([used, resources.capacity, { nodes: 1 }]);
      return Object.entries(limits).every(([name, limit]) => (after[name] ?? 0) <= amountOf(limit));
    })
    .flatMap(({ labels, resources }) =>
      places.map((place) => ({ labels: { ...labels, ...place }, resources })),
    );
}

/** A rough order of cost. */
function priceOf({ vcpus, memoryMiB, accelerator }: InstanceType): number {
  return vcpus * 8 + memoryMiB / 1024 + (accelerator ? 100 : 0);
}

/** A requirement on a label that the stand-in does not know, such as a bandwidth, excludes no type. */
const isUnknown = (key: string, labels: Labels): boolean =>
  !(key in labels) && !/\/instance-(gpu|accelerator|local)/.test(key);

/** The pool's requirements on labels of the user's own. The node gets a value that the pod asks for, or the first. */
function customLabels({ spec }: NodePool, pod?: PodSpec): Labels {
  const { requirements = [] } = spec.template.spec;
  const asked = pod ? nodeTermsOf(pod).flat() : [];
  const entries = requirements
    .filter(({ key }) => !AWS_LABEL.test(key))
    .flatMap(({ key }) => {
      const all = [...asked, ...requirements].filter((each) => each.key === key);
      const values = [...all.flatMap((each) => each.values ?? []), "any"];
      const fitting = (rules: Requirement[]): string | undefined =>
        values.find((value) => rules.every((each) => each.key !== key || meets({ [key]: value }, each)));
      const value = fitting(all) ?? fitting(requirements);
      return value === undefined ? [] : [[key, value]];
    });
  return Object.fromEntries(entries);
}

/** The smallest offering for the first pod and as many of the others as can share its node. */
export function pack(
  pool: NodePool,
  offerings: Offering[],
  pods: Pod[],
  daemons: PodSpec[],
): { offering: Offering; pods: Pod[] } | undefined {
  const { taints = [] } = pool.spec.template.spec;
  const custom = customLabels(pool, pods[0]?.spec);
  const sample = { ...custom, ...offerings[0]?.labels };
  let candidates = offerings;
  let requests = sum(daemons.filter((pod) => tolerates(pod, taints) && selects(pod, sample)).map(requestsOf));
  const packed: Pod[] = [];
  for (const pod of pods) {
    const needed = sum([requests, requestsOf(pod.spec)]);
    const isAllowed = tolerates(pod.spec, taints) && !packed.some((other) => mustStayApart(pod, other));
    const terms = nodeTermsOf(pod.spec);
    const amounts = Object.entries(needed);
    const fitting = (isAllowed ? candidates : []).filter(
      ({ labels, resources }) =>
        terms.some((term) => term.every((each) => meets(each.key in labels ? labels : custom, each))) &&
        amounts.every(([name, amount]) => amount <= amountOf(resources.allocatable[name])),
    );
    if (fitting.length === 0 && packed.length === 0) return undefined;
    if (fitting.length === 0) continue;
    [candidates, requests] = [fitting, needed];
    packed.push(pod);
  }
  const [best] = candidates;
  return best && { offering: { ...best, labels: { ...custom, ...best.labels } }, pods: packed };
}

/** Replicas with any hard rule about their spread get a node each. */
function mustStayApart({ metadata, spec }: Pod, other: Pod): boolean {
  const hasRule =
    spec.affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.length ||
    spec.topologySpreadConstraints?.some(({ whenUnsatisfiable }) => whenUnsatisfiable === "DoNotSchedule");
  return Boolean(hasRule) && metadata.ownerReferences?.[0]?.uid === other.metadata.ownerReferences?.[0]?.uid;
}
