// The fields of Kubernetes objects that the sandbox reads.

export type Labels = Record<string, string>;
export type Quantities = Record<string, string | number>;

export interface Owner {
  apiVersion: string;
  kind: string;
  name: string;
  uid?: string;
  blockOwnerDeletion?: boolean;
}

export interface Metadata {
  name: string;
  namespace?: string;
  uid?: string;
  generation?: number;
  resourceVersion?: string;
  deletionTimestamp?: string;
  labels?: Labels;
  annotations?: Labels;
  finalizers?: string[];
  ownerReferences?: Owner[];
}

export interface KubernetesObject {
  apiVersion?: string;
  kind?: string;
  metadata: Metadata;
}

export interface Taint {
  key: string;
  value?: string;
  effect: string;
}

export interface Requirement {
  key: string;
  operator: string;
  values?: string[];
}

export interface PodSpec {
  nodeName?: string;
  schedulerName?: string;
  restartPolicy?: string;
  hostNetwork?: boolean;
  nodeSelector?: Labels;
  tolerations?: (Partial<Taint> & { operator?: string })[];
  topologySpreadConstraints?: { whenUnsatisfiable: string }[];
  affinity?: {
    nodeAffinity?: {
      requiredDuringSchedulingIgnoredDuringExecution?: {
        nodeSelectorTerms: { matchExpressions?: Requirement[] }[];
      };
    };
    podAntiAffinity?: { requiredDuringSchedulingIgnoredDuringExecution?: object[] };
  };
  containers: {
    name: string;
    image?: string;
    resources?: { requests?: Quantities };
    ports?: { hostPort?: number }[];
    securityContext?: { privileged?: boolean };
  }[];
}

export interface Pod extends KubernetesObject {
  spec: PodSpec;
  status: { phase: string; conditions?: { type: string; status: string; message?: string }[] };
}

export interface Node extends KubernetesObject {
  spec: { taints?: Taint[] };
  status: { capacity: Quantities; allocatable: Quantities };
}

/** A Deployment, DaemonSet, StatefulSet or Job. */
export interface Workload extends KubernetesObject {
  spec: {
    replicas?: number;
    selector: { matchLabels?: Labels; matchExpressions?: Requirement[] };
    template: { spec: PodSpec };
    strategy?: Strategy;
    updateStrategy?: Strategy;
  };
  status: {
    observedGeneration?: number;
    replicas?: number;
    updatedReplicas?: number;
    readyReplicas?: number;
    desiredNumberScheduled?: number;
    numberReady?: number;
    conditions?: { type: string; status: string; reason?: string }[];
  };
}

interface Strategy {
  rollingUpdate?: { maxUnavailable?: number | string };
}

/** The pods and nodes of a cluster at one moment. */
export interface Snapshot {
  readonly pods: Pod[];
  readonly nodes: Node[];
}

export const podPath = ({ metadata }: Pod): string =>
  `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}`;

export const nodePath = (name: string): string => `/api/v1/nodes/${name}`;

export const isOwnedBy = ({ metadata }: KubernetesObject, kind: string): boolean =>
  metadata.ownerReferences?.some((owner) => owner.kind === kind) ?? false;

/** The scheduler's reason, if it has found no node for the pod. */
export function whyUnschedulable({ metadata, spec, status }: Pod): string | undefined {
  if (spec.nodeName || metadata.deletionTimestamp) return undefined;
  return status.conditions?.find(({ type, status }) => type === "PodScheduled" && status === "False")
    ?.message;
}
