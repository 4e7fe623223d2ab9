import type { TerraformResource } from "cdktf";
import type { IConstruct } from "constructs";
import type { AwsSite } from "../../aws/site.js";
import {
  ANY_LABEL,
  autoModeNodes,
  fargateNodes,
  NO_LABEL,
  undescribedNodes,
} from "../../scheduling/nodes.js";
import type { FargateSelector, Nodes } from "../../scheduling/nodes.js";
import { selects } from "../../scheduling/placement.js";
import type { Pod } from "../../scheduling/pods.js";
import { holdsToken } from "../../terraform/expressions/tokens.js";
import type { Waiter } from "../../terraform/synth/creation-order.js";
import type { AccessEntryOptions } from "../access/options.js";
import type { EksAddonOptions } from "./addon-options.js";
import type { ICluster } from "./interface.js";
import type { SecurityGroup } from "@cdktf/provider-aws/lib/security-group/index.js";
import type { Launcher } from "../../aws/disk-rules.js";
import type { LaunchSpec } from "../nodes/launch-spec.js";
import type { NodeRule } from "./open-ports.js";

/** A node group or a Fargate profile, in any stack. */
export interface Compute {
  readonly construct: IConstruct;
  readonly nodes: Nodes;
  /** The group or profile itself. A self-managed group may have none. */
  readonly resource?: TerraformResource;
  /** The access entry that a self-managed group makes for itself. */
  readonly accessEntry?: TerraformResource;
  /** The role of its nodes or pods. */
  readonly roleArn?: string;
  /** False for nodes that only the aws-auth ConfigMap can let in. */
  readonly hasAccessEntry: boolean;
}

interface Access {
  readonly options: AccessEntryOptions;
  /** The entry and its policy associations. */
  readonly resources: readonly TerraformResource[];
  /** Its groups are known to have permissions only in a team's namespaces. */
  readonly isNamespaced?: boolean;
  /** It certainly can change nothing in the cluster. */
  readonly isReadOnly: boolean;
}

export interface InstalledAddon {
  readonly options: EksAddonOptions;
  readonly resource: TerraformResource;
  readonly beforeCompute: boolean;
  readonly pods: readonly Pod[];
  /** Whether those are its real pods, and not a stand-in for an add-on that the tables lack. */
  readonly isDescribed: boolean;
  /** Its configuration as data, with a symbol for whatever synth does not know. */
  readonly values: unknown;
}

/** A Helm release or a Kubernetes object. */
export interface Workload {
  readonly resource: TerraformResource;
  /** The namespace that has to exist for it. */
  readonly namespace?: string;
  /** Of an object. Its group is "" for the core API. */
  readonly object?: {
    readonly group: string;
    readonly version?: string;
    readonly kind: string;
    readonly name: string;
  };
  /** Of a release. */
  readonly chart?: { readonly name: string; readonly version?: string };
  /** The pods that it runs. Ask at synth, since its values may change until then. */
  readonly pods?: () => readonly Pod[];
  /** The service accounts of those pods. Undefined for a chart whose accounts are not known. */
  readonly serviceAccounts?: readonly string[];
  readonly createsNamespace?: string;
  /** Of a Namespace that is only there because the program declares none. */
  readonly isStandIn?: boolean;
  /** The API groups of the CRDs that it brings. Undefined for a chart whose CRDs are not known. */
  readonly apiGroups?: readonly string[];
  /** The API groups of other charts that it uses. */
  readonly usedApiGroups?: readonly string[];
  /** Whether it may claim volumes. Ask at synth. */
  readonly claimsVolumes?: () => boolean;
  /** Of a NodePool: the nodes that it launches, and the name of their class. */
  readonly pool?: { readonly nodes: Nodes; readonly className?: string };
  /** Nodes wait for it, and not the other way round. */
  readonly beforeCompute?: boolean;
  /** Its webhook refuses other objects until its pods run. */
  readonly hasBlockingWebhook?: boolean;
}

/** A service account with an IAM role. */
interface ServiceAccountRole {
  readonly namespace: string;
  readonly serviceAccount: string;
  /** What has to exist before a pod starts, or else it gets no credentials. Ask at synth. */
  readonly resources: () => readonly (TerraformResource | undefined)[];
  /** The one release whose pods use it. Without it, any in the namespace may. */
  readonly usedBy?: TerraformResource;
}

/** What the app that creates a cluster knows of it. */
export interface CreatedCluster {
  readonly controlPlane: TerraformResource;
  /** The name as the cluster's id: unknown until the cluster exists. */
  readonly nameOnceCreated: string;
  readonly vpcId: string;
  /** Where lookups of what is deployed go. Undefined if a plan is to make none. */
  readonly guardSite?: AwsSite;
  /** The route table associations of its subnets, behind which are the NAT gateway and the endpoints. */
  readonly routes: readonly TerraformResource[];
  /** The values that other stacks may come to need. */
  readonly attributes: unknown;
}

/** The cluster's parts that the program declares without this library. */
interface ForeignParts {
  readonly compute: IConstruct[];
  readonly access: IConstruct[];
  readonly addons: Map<string, IConstruct>;
}

/** All that the constructs of a cluster register, in any stack. Ask about the whole only at synth. */
export interface ClusterState {
  /** Any other `ICluster` that refers to this one has the same state. */
  readonly cluster: ICluster;
  /** Undefined for a cluster that exists, of which what is not listed here may still be there. */
  created?: CreatedCluster;
  /** The built-in pools of Auto Mode, which also brings networking, DNS and the Pod Identity agent. */
  autoMode?: { readonly nodePools: readonly string[] };
  /** Its region, if synth knows it. */
  region?: string;
  /** Nodes outside AWS may join. */
  hybrid?: boolean;
  /** A local cluster on Outposts has no add-ons, managed node groups or Fargate. */
  outpost?: boolean;
  /** The IPv6 CNI policy, if this app creates it. */
  cniIpv6PolicyArn?: string;
  /** What reads and writes the aws-auth ConfigMap. */
  awsAuth?: { readonly configMap: TerraformResource; readonly read: Waiter };
  /** Found anew at each synth. */
  foreign: ForeignParts;
  /** The node security group, if this app creates it. */
  nodeSecurityGroup?: { readonly resource: SecurityGroup; readonly rules: readonly NodeRule[] };
  /** Who can reach the API server. `publicOnly` is the allow-list of a cluster with no private endpoint. */
  apiAccess?: { readonly publicOnly?: readonly string[]; readonly admitsOnlyOwnGroups: boolean };
  karpenter?: { readonly needsDns: () => boolean; readonly launcher?: Launcher };
  /** Nodes of every kind, as they are launched. */
  readonly launchSpecs: LaunchSpec[];
  /** The pods of the add-ons' charts and of Karpenter's. Ask at synth. */
  readonly chartPods: (() => readonly Pod[])[];
  /** The names of the charts that are only listed, for GitOps. */
  readonly gitOpsCharts: Set<string>;
  /** The principals of the access entries. */
  readonly principals: Set<string>;
  readonly needs: Set<Need>;
  /** Rules and permissions that nodes need, and that the control plane cannot wait for. */
  readonly nodeRules: TerraformResource[];
  readonly access: Access[];
  /** EKS add-ons, by name. */
  readonly addons: Map<string, InstalledAddon>;
  readonly compute: Compute[];
  /** The selectors of the Fargate profiles among those. */
  readonly fargateSelectors: FargateSelector[];
  readonly workloads: Workload[];
  readonly serviceAccountRoles: ServiceAccountRole[];
  /** What to call when something of a topic is registered. */
  readonly followers: Map<string, (() => void)[]>;
}

export function newClusterState(cluster: ICluster): ClusterState {
  const lists = {
    nodeRules: [],
    launchSpecs: [],
    chartPods: [],
    access: [],
    compute: [],
    fargateSelectors: [],
    workloads: [],
    serviceAccountRoles: [],
  };
  const sets = { gitOpsCharts: new Set<string>(), principals: new Set<string>(), needs: new Set<Need>() };
  return { cluster, ...lists, ...sets, foreign: noForeignParts(), addons: new Map(), followers: new Map() };
}

export function noForeignParts(): ForeignParts {
  return { compute: [], access: [], addons: new Map() };
}

type Topic = "Fargate profiles" | "needs" | `namespace ${string}`;

/**
 * Calls `update` whenever something of the topic is declared later. That is how a construct whose resources
 * depend on it ends up the same in any order, since nothing may be created at synth.
 */
export function follow({ followers }: ClusterState, topic: Topic, update: () => void): void {
  const all = followers.get(topic) ?? [];
  all.push(update);
  followers.set(topic, all);
}

export function announce({ followers }: ClusterState, topic: Topic): void {
  for (const update of followers.get(topic) ?? []) update();
}

/** What some construct asks of the cluster: for the security group that its nodes have alone, or to leave a part to it. */
type Need =
  | "node security group"
  | "primary group"
  | "primary group for Fargate"
  | "no rules between the groups"
  | "no rules for Fargate"
  | "own entry for Auto Mode"
  | "VPC resource controller";

export function need(state: ClusterState, what: Need): void {
  state.needs.add(what);
  announce(state, "needs");
}

/** All nodes of the cluster. Where there may be more than the program shows, one entry stands for those. */
export function nodesOf(state: ClusterState): Nodes[] {
  const { cluster, created, autoMode, hybrid, compute, workloads, foreign } = state;
  const existing = cluster.fargateSelectors.filter((each) => !state.fargateSelectors.includes(each));
  const hasOthers = !created || hybrid || foreign.compute.length > 0 || holdsToken(autoMode?.nodePools);
  return [
    ...compute.map(({ nodes }) => nodes),
    ...workloads.flatMap(({ pool }) => pool?.nodes ?? []),
    ...(holdsToken(autoMode?.nodePools) ? [] : (autoMode?.nodePools.map(autoModeNodes) ?? [])),
    ...(existing.length > 0
      ? [fargateNodes("a Fargate profile", holdsToken(existing) ? undefined : existing)]
      : []),
    ...(hasOthers ? [undescribedNodes("nodes from outside this library")] : []),
  ];
}

/** Whether one of the selectors takes pods of this namespace. Without labels, a selector with labels counts too. */
export function isSelected(
  selectors: readonly FargateSelector[],
  namespace: string,
  labels?: Readonly<Record<string, string>>,
): boolean {
  const pod = { namespace, labels: labels ?? {}, unknownLabels: labels ? NO_LABEL : ANY_LABEL };
  return selectors.some((selector) => selects(selector, pod) !== false);
}
