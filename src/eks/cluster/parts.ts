import type { TerraformResource } from "cdktf";
import type { IConstruct } from "constructs";
import type { FargateSelector, ICluster } from "./interface.js";

/** Somewhere for pods to run: a node group or a Fargate profile, in any stack. */
export interface Compute {
  readonly kind: "managed" | "self-managed" | "fargate";
  readonly construct: IConstruct;
  /** What has to exist for its pods to run, such as the group and its access entry. */
  readonly resources: readonly TerraformResource[];
  /** The role of its nodes or pods. */
  readonly roleArn?: string;
  /** False for nodes that only the aws-auth ConfigMap can let in. */
  readonly hasAccessEntry: boolean;
  readonly os: "linux" | "windows";
  /** The nodes' labels and taints. Undefined where user data hides them. */
  readonly labels?: Readonly<Record<string, string>>;
  readonly taints?: readonly { readonly key: string; readonly value?: string; readonly effect: string }[];
  readonly desiredSize?: number;
  readonly selectors?: readonly FargateSelector[];
}

/** What the constructs around a cluster tell each other, for ordering and for checks at synth. */
interface ClusterParts {
  /** True when the app creates the cluster, so that what is not listed here is probably not there. */
  created: boolean;
  /** Auto Mode brings compute, networking, DNS and the Pod Identity agent. */
  autoMode: boolean;
  /** Nodes outside AWS may join. */
  hybrid: boolean;
  /** A local cluster on Outposts has no add-ons, managed node groups or Fargate. */
  outpost: boolean;
  /** False when no access entry gives anyone rights, so that no deployer can install anything. */
  hasAdministrator: boolean;
  /** The name as the id of a cluster that this app creates: unknown until that cluster exists. */
  nameOnceCreated?: string;
  /** The IPv6 CNI policy, if this app creates it. */
  cniIpv6PolicyArn?: string;
  /** What nodes wait for, and are destroyed before: early add-ons and security group rules. */
  readonly beforeCompute: TerraformResource[];
  /** Access entries and their policies, which let a deployer in. */
  readonly access: TerraformResource[];
  /** EKS add-ons, by name. */
  readonly addons: Map<string, TerraformResource>;
  readonly compute: Compute[];
}

const parts = new WeakMap<ICluster, ClusterParts>();

export function partsOf(cluster: ICluster): ClusterParts {
  let found = parts.get(cluster);
  if (!found) {
    const flags = { created: false, autoMode: false, hybrid: false, outpost: false, hasAdministrator: true };
    found = { ...flags, beforeCompute: [], access: [], addons: new Map(), compute: [] };
    parts.set(cluster, found);
  }
  return found;
}

/** The `cluster_name` for something that lives in the cluster, so that a replaced cluster gets a new one. */
export function parentName(cluster: ICluster): string {
  return partsOf(cluster).nameOnceCreated ?? cluster.clusterName;
}

/** All that a pod needs in order to run, and a deployer in order to reach it. Ask at synth: it grows. */
export function workloadDependencies(cluster: ICluster): TerraformResource[] {
  const { beforeCompute, access, addons, compute } = partsOf(cluster);
  return [...beforeCompute, ...access, ...addons.values(), ...compute.flatMap(({ resources }) => resources)];
}

/** Whether a Fargate profile takes pods of this namespace. Without labels, a selector with labels counts too. */
export function runsOnFargate(
  cluster: ICluster,
  namespace: string,
  labels?: Readonly<Record<string, string>>,
): boolean {
  return cluster.fargateSelectors.some((selector) => {
    const wanted = labels === undefined ? [] : Object.entries(selector.labels ?? {});
    const given = Object.entries(labels ?? {});
    const hasLabels = wanted.every(([key, value]) =>
      given.some(([k, v]) => matches(key, k) && matches(value, v)),
    );
    return matches(selector.namespace, namespace) && hasLabels;
  });
}

function matches(wildcards: string, text: string): boolean {
  const source = wildcards.replace(/\W/g, (sign) => (sign === "*" ? ".*" : sign === "?" ? "." : `\\${sign}`));
  return new RegExp(`^${source}$`).test(text);
}

export function fargateSelectorsOf(cluster: ICluster): FargateSelector[] {
  return partsOf(cluster).compute.flatMap(({ selectors }) => selectors ?? []);
}
