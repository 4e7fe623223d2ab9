// How constructs find the state of the cluster that they are given.
import { TerraformResource, TerraformStack } from "cdktf";
import type { IConstruct } from "constructs";
import { addressOf } from "../../terraform/address.js";
import { isToken } from "../../terraform/expressions/tokens.js";
import { isLibraryPart } from "../../terraform/site.js";
import { stateOf } from "../../terraform/synth/app-state.js";
import { dependables } from "../../terraform/synth/ordering.js";
import { addressIn, referencesIn } from "../../terraform/synth/references.js";
import { atSynth, orderAtSynth } from "../../terraform/synth/synth.js";
import { exportAttributes } from "./exports.js";
import type { ICluster } from "./interface.js";
import { waitsOf } from "./order.js";
import {
  isSelected,
  newClusterState,
  noForeignParts,
  type ClusterState,
  type CreatedCluster,
} from "./state.js";

interface Clusters {
  readonly all: ClusterState[];
  /** The clusters that the app creates, by the key of their control plane. */
  readonly created: Map<string, ClusterState>;
}

/** The fields of the provider's resources that live in a cluster. */
interface ClusterPart extends TerraformResource {
  readonly clusterNameInput?: string;
  readonly addonNameInput?: string;
}

const FOREIGN_PARTS = /^aws_eks_(node_group|fargate_profile|addon|access_entry|access_policy_association)$/;

/** The state of a cluster. An `ICluster` that only passes on the values of another gets that one's state. */
export function clusterState(cluster: ICluster): ClusterState {
  return stateOf(cluster, "cluster", () => {
    const { all, created } = clustersOf(cluster);
    // A getter may create a lookup, so the endpoint is read only where it is a plain field.
    const endpoint: unknown = Object.getOwnPropertyDescriptor(cluster, "clusterEndpoint")?.value;
    const original = keysOf([cluster.clusterName, endpoint], cluster).find((key) => created.has(key));
    if (original !== undefined) return created.get(original) as ClusterState;
    const state = newClusterState(cluster);
    all.push(state);
    orderAtSynth(hookScope(cluster), (graph) => {
      exportAttributes(state, graph);
      return waitsOf(state);
    });
    return state;
  });
}

export function registerCreatedCluster(cluster: ICluster, created: CreatedCluster): void {
  const state = Object.assign(clusterState(cluster), { created });
  for (const key of keysOf(created.nameOnceCreated, cluster)) clustersOf(cluster).created.set(key, state);
}

/** The `cluster_name` for something that lives in the cluster, so that a replaced cluster gets a new one. */
export function parentName(cluster: ICluster): string {
  return clusterState(cluster).created?.nameOnceCreated ?? cluster.clusterName;
}

/** Whether a Fargate profile so far takes pods of this namespace. Without labels, a selector with labels counts too. */
export function runsOnFargate(
  cluster: ICluster,
  namespace: string,
  labels?: Readonly<Record<string, string>>,
): boolean {
  return isSelected(
    [...cluster.fargateSelectors, ...clusterState(cluster).fargateSelectors],
    namespace,
    labels,
  );
}

function clustersOf(cluster: ICluster): Clusters {
  const { root } = cluster.node;
  return stateOf(root, "clusters", () => {
    const clusters: Clusters = { all: [], created: new Map() };
    atSynth(hookScope(cluster), () => findForeignParts(root, clusters.all));
    return clusters;
  });
}

/** A user's `ICluster` may be a plain object around a construct's node. */
function hookScope(cluster: ICluster): IConstruct {
  return cluster.node.scopes.at(-1) ?? cluster;
}

/** The resources, modules or variables that a value comes from, each by its stack and address. */
function keysOf(value: unknown, scope: IConstruct): string[] {
  return referencesIn(value, scope).map(
    ({ stack, identifier }) => `${stack.node.path} ${addressIn(identifier)}`,
  );
}

/** A name that is written out says which cluster is meant only within a stack. */
function keysOfName(name: string | undefined, scope: IConstruct): string[] {
  return isToken(name) ? keysOf(name, scope) : [`${TerraformStack.of(scope).node.path} "${name}"`];
}

/** Finds the node groups, add-ons and access entries that the program declares with the provider's own resources. */
function findForeignParts(root: IConstruct, all: readonly ClusterState[]): void {
  const byKey = new Map<string, ClusterState>();
  for (const state of all) {
    const { cluster, created } = state;
    state.foreign = noForeignParts();
    for (const name of [cluster.name, cluster.clusterName])
      for (const key of keysOfName(name, cluster)) byKey.set(key, state);
    if (!created) state.foreign.compute.push(...partsBehind(cluster));
  }
  for (const part of root.node.findAll().filter(isForeignPart)) {
    const [state] = keysOfName(part.clusterNameInput, part).flatMap((key) => byKey.get(key) ?? []);
    const type = part.terraformResourceType;
    if (type === "aws_eks_addon") state?.foreign.addons.set(part.addonNameInput ?? "", part);
    else state?.foreign[type.includes("access") ? "access" : "compute"].push(part);
  }
}

function isForeignPart(construct: IConstruct): construct is ClusterPart {
  if (!TerraformResource.isTerraformResource(construct)) return false;
  return FOREIGN_PARTS.test(construct.terraformResourceType) && !isLibraryPart(construct);
}

/** What makes a user's own `ICluster` work: all that it holds, and the module that its name comes from. */
function partsBehind(cluster: ICluster): IConstruct[] {
  const modules = referencesIn(cluster.clusterName, cluster).flatMap(({ stack, identifier }) =>
    identifier.startsWith("module.")
      ? stack.node.findAll().filter((each) => addressOf(each) === addressIn(identifier))
      : [],
  );
  const held = dependables(cluster).filter(
    (part) => !/^(helm|kubectl|kubernetes)_/.test(addressOf(part) ?? ""),
  );
  return [...held, ...modules];
}
