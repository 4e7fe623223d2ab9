import { TerraformStack, type TerraformResource } from "cdktf";
import type { IConstruct } from "constructs";
import type { ICluster } from "../eks/cluster/interface.js";
import { partsOf, runsOnFargate, workloadDependencies } from "../eks/cluster/parts.js";
import { addressOf } from "../terraform/address.js";
import { Dependents, waitsFor } from "../terraform/synth/dependents.js";
import { warning, type Problems } from "../terraform/problem.js";
import { atSynth, checkAtSynth } from "../terraform/synth/synth.js";

/** What the things inside a cluster tell each other. */
interface Workloads {
  /** Releases and objects, each with the namespace of its pods if it has any. */
  readonly all: Map<TerraformResource, string | undefined>;
  /** The aws-auth ConfigMap. */
  readonly nodeAccess: TerraformResource[];
  /** What makes nodes on demand, such as Karpenter's NodePools. Pods with nowhere else to run wait for these. */
  readonly nodeSources: TerraformResource[];
  /** Releases whose webhook refuses every new Service until it runs. */
  readonly webhooks: TerraformResource[];
}

const registry = new WeakMap<ICluster, Workloads>();

export function workloadsOf(cluster: ICluster): Workloads {
  const found = registry.get(cluster) ?? { all: new Map(), nodeAccess: [], nodeSources: [], webhooks: [] };
  registry.set(cluster, found);
  return found;
}

/** Orders a release or an object after all that it needs of the cluster, whenever the program adds that. */
export function orderWorkload(cluster: ICluster, resource: TerraformResource, podNamespace?: string): void {
  const { all } = workloadsOf(cluster);
  const scope = resource.node.scope ?? resource;
  if (all.size === 0) atSynth(scope, () => orderAll(cluster));
  all.set(resource, podNamespace);
  checkAtSynth(scope, () => checkAccess(cluster));
}

/**
 * Adds an order that the user did not ask for, except where the opposite holds already.
 * True if the resource now waits for all of the dependencies.
 */
export function orderWherePossible(
  cluster: ICluster,
  resource: TerraformResource,
  dependencies: readonly TerraformResource[],
  dependents = new Dependents(),
): boolean {
  const later = dependents.of(resource);
  const possible = dependencies.filter((each) => !later.has(each) && canWaitFor(cluster, resource, each));
  dependents.orderAfter(resource, possible);
  return possible.length === dependencies.length;
}

/** False when the dependency's stack waits for this one, as every other stack waits for the cluster's. */
export function canWaitFor(cluster: ICluster, construct: IConstruct, dependency: IConstruct): boolean {
  const [stack, home] = [TerraformStack.of(construct), TerraformStack.of(dependency)];
  const isFirst = partsOf(cluster).created && stack === TerraformStack.of(cluster);
  return home === stack || (!isFirst && !home.dependsOn(stack));
}

/** Whether pods of this namespace, with no tolerations, can run before any node is made on demand. */
function hasStandingCompute(cluster: ICluster, namespace: string): boolean {
  const { autoMode, hybrid, compute } = partsOf(cluster);
  const takesPods = compute.some(
    ({ kind, os, desiredSize, taints = [] }) =>
      kind !== "fargate" &&
      os === "linux" &&
      desiredSize !== 0 &&
      taints.every(({ effect }) => /prefer/i.test(effect)),
  );
  return autoMode || hybrid || takesPods || runsOnFargate(cluster, namespace, {});
}

function* checkAccess(cluster: ICluster): Problems {
  if (partsOf(cluster).hasAdministrator) return;
  const cause = "has no access entry with rights, so Terraform will be refused when it installs this.";
  const fix =
    "Add the role that deploys to the cluster's accessEntries, or set enableClusterCreatorAdminPermissions.";
  yield warning("deployer-access", "cluster", cause, fix);
}

/** The passes go from the firmest need to the weakest, since an order that would close a cycle is left out. */
function orderAll(cluster: ICluster): void {
  const { all, nodeSources, webhooks } = workloadsOf(cluster);
  const dependents = new Dependents();
  orderAfterBasics(cluster, dependents);
  for (const [resource, namespace] of all) {
    if (namespace !== undefined && nodeSources.length > 0 && !hasStandingCompute(cluster, namespace))
      orderWherePossible(cluster, resource, nodeSources, dependents);
  }
  if (webhooks.length === 0) return;
  for (const resource of [...all.keys()].filter(meetsWebhooks))
    orderWherePossible(cluster, resource, webhooks, dependents);
}

/** An object that waits for a release gets the basics through it. Or else each NodePool would name each node group. */
function orderAfterBasics(cluster: ICluster, dependents: Dependents): void {
  const { all, nodeAccess } = workloadsOf(cluster);
  const basics = [...workloadDependencies(cluster), ...nodeAccess];
  const ordered = new Set<string>();
  for (const [resource, podNamespace] of all) {
    const stack = TerraformStack.of(resource).node.path;
    const isCovered = waitsFor(resource).some((address) => ordered.has(`${stack} ${address}`));
    if (isCovered && podNamespace === undefined) continue;
    if (orderWherePossible(cluster, resource, basics, dependents))
      ordered.add(`${stack} ${addressOf(resource)}`);
  }
}

/** A namespace or a Secret of the kubernetes provider does not wait: the webhook's own release may refer to it. */
function meetsWebhooks({ terraformResourceType }: TerraformResource): boolean {
  return !/^kubernetes_(?!(service|ingress|manifest)(_v1)?$)/.test(terraformResourceType);
}
