// What in a cluster waits for what. A destroy runs the same order backwards.
import { TerraformStack } from "cdktf";
import type { IConstruct } from "constructs";
import type { Nodes } from "../../scheduling/nodes.js";
import { nodesFor } from "../../scheduling/placement.js";
import type { Pod } from "../../scheduling/pods.js";
import { addressSegment, qualifiedId } from "../../terraform/address.js";
import { isToken } from "../../terraform/expressions/tokens.js";
import { isLibraryPart } from "../../terraform/site.js";
import { DEPENDS_ON_RANK, type Wait, type Waiter } from "../../terraform/synth/creation-order.js";
import { groupBy, groupByEach } from "../../terraform/group-by.js";
import { nodesOf, type ClusterState, type Workload } from "./state.js";
import { EKS_ADDONS } from "../../versions/eks-addons.js";

/** The resources that wait, what they wait for, and a name that is unique within its rule. */
type Ordering = readonly [name: string, waiters: readonly Waiter[], prerequisites: readonly IConstruct[]];

type Rule = (state: ClusterState) => Iterable<Ordering>;

/** These hold even against a `dependsOn` that names a whole construct. */
const STRICT_RULES: Readonly<Record<string, Rule>> = { networking, "node-class": nodeClasses };

/** From the most important rule to the least, since a wait that would close a cycle is left out. */
const RULES: Readonly<Record<string, Rule>> = {
  namespace: declaredNamespaces,
  crd: knownCrds,
  identity: identities,
  "chart-namespace": chartNamespaces,
  access,
  "add-ons": addonsAfterNodes,
  "add-on-needs": addonPrerequisites,
  "add-on-nodes": addonsAfterPools,
  cluster: workloadsAfterCluster,
  nodes: podsAfterNodes,
  webhooks,
  "namespace-policies": namespacePolicies,
  "manifest-set": manifestSets,
  storage: storageClasses,
  "other-crds": unknownCrds,
};

/** The API groups that a cluster serves with no CRD. */
const BUILT_IN_GROUP =
  /^[^.]*$|^(admissionregistration|apiextensions|apiregistration|certificates|coordination|discovery|events|flowcontrol\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage)\.k8s\.io$/;

export function* waitsOf(state: ClusterState): Iterable<Wait> {
  const rules = [...Object.entries(STRICT_RULES), undefined, ...Object.entries(RULES)];
  for (const [place, [topic, rule] = []] of rules.entries()) {
    const rank = DEPENDS_ON_RANK + place - rules.indexOf(undefined);
    for (const [key, waiters, prerequisites] of rule?.(state) ?? []) {
      const name = [qualifiedId(state.cluster), topic, ...(key ? [addressSegment(key)] : [])].join("__");
      yield { name, rank, waiters, prerequisites };
    }
  }
}

/** A node is not ready without its CNI and its security group rules. */
function* networking(state: ClusterState): Iterable<Ordering> {
  yield ["", state.compute.flatMap(({ resource }) => resource ?? []), beforeCompute(state)];
}

/** A class goes only after the pools that use it, whose nodes hold its finalizer. */
function* nodeClasses({ workloads }: ClusterState): Iterable<Ordering> {
  const classes = workloads.filter(({ object }) => /^(EC2)?NodeClass$/.test(object?.kind ?? ""));
  const byName = groupBy(classes, ({ object }) => object?.name);
  for (const [name, pools] of groupBy(workloads, ({ pool }) => pool?.className))
    yield [keyOf(name, pools), resourcesOf(pools), resourcesOf(isToken(name) ? classes : byName.get(name))];
}

function declaredNamespaces(state: ClusterState): Iterable<Ordering> {
  return namespaces(state, (creators) => creators.filter(({ object }) => object), state.workloads);
}

/** A release that only installs CRDs is the best to wait for, since no pod of it can need the object. */
function chartNamespaces(state: ClusterState): Iterable<Ordering> {
  const choose = (creators: Workload[]): Workload[] => {
    const withoutPods = creators.filter(({ pods }) => !pods);
    return creators.some(({ object }) => object) ? [] : withoutPods.length > 0 ? withoutPods : creators;
  };
  return namespaces(
    state,
    choose,
    state.workloads.filter((each) => each.createsNamespace === undefined),
  );
}

function* namespaces(
  { workloads }: ClusterState,
  choose: (creators: Workload[]) => Workload[],
  waiters: readonly Workload[],
): Iterable<Ordering> {
  const inside = groupBy(waiters, ({ namespace }) => namespace);
  for (const [name, creators] of groupBy(workloads, ({ createsNamespace }) => createsNamespace))
    yield [keyOf(name, creators), resourcesOf(inside.get(name)), resourcesOf(choose(creators))];
}

/** A pod gets its default requests when it is created, so one that comes before its limit range has none. */
function* namespacePolicies({ workloads }: ClusterState): Iterable<Ordering> {
  const policies = workloads.filter(({ object }) => /^(LimitRange|ResourceQuota)$/.test(object?.kind ?? ""));
  const users = groupByEach(workloads, ({ pods, namespace }) => (pods ? [namespace] : []));
  for (const [name, here] of groupBy(policies, ({ namespace }) => namespace))
    yield [keyOf(name, here), resourcesOf(users.get(name)), resourcesOf(here)];
}

function* knownCrds({ workloads }: ClusterState): Iterable<Ordering> {
  const objects = groupByEach(workloads, ({ object, usedApiGroups = [] }) => [
    object?.group,
    ...usedApiGroups,
  ]);
  for (const [group, sources] of groupByEach(workloads, ({ apiGroups }) => apiGroups ?? []))
    yield [keyOf(group, sources), resourcesOf(objects.get(group)), resourcesOf(sources)];
  // Any chart may hold objects of a kind that a manifest defines.
  const definitions = workloads.filter(({ object }) => object?.kind === "CustomResourceDefinition");
  yield ["", resourcesOf(workloads.filter(({ apiGroups }) => !apiGroups)), resourcesOf(definitions)];
}

/**
 * Among the objects of one construct, pods and webhooks follow what they may need, or their rollouts could take all of
 * Terraform's slots and wait for ever. Objects of the construct's own CRDs follow the pods, which may serve their webhook.
 */
function* manifestSets({ workloads }: ClusterState): Iterable<Ordering> {
  const ours = workloads.filter(({ object, resource }) => object && isLibraryPart(resource));
  for (const [scope, objects] of groupBy(ours, ({ resource }) => resource.node.scope)) {
    const ownGroups = new Set(objects.flatMap(({ apiGroups }) => apiGroups ?? []));
    const steps = groupByEach(objects, ({ object, pods }) => [
      pods || /WebhookConfiguration$/.test(object?.kind ?? "")
        ? "pods"
        : ownGroups.has(object?.group ?? "")
          ? "custom"
          : "rest",
    ]);
    yield [`${scope.node.path}/pods`, resourcesOf(steps.get("pods")), resourcesOf(steps.get("rest"))];
    yield [`${scope.node.path}/custom`, resourcesOf(steps.get("custom")), resourcesOf(steps.get("pods"))];
  }
}

/** An object whose CRD nothing is known to bring waits for every chart that may bring it. */
function* unknownCrds({ workloads }: ClusterState): Iterable<Ordering> {
  const known = new Set(workloads.flatMap(({ apiGroups }) => apiGroups ?? []));
  const withoutCrd = workloads.filter(
    ({ object }) => object && !BUILT_IN_GROUP.test(object.group) && !known.has(object.group),
  );
  yield ["", resourcesOf(withoutCrd), resourcesOf(workloads.filter(({ apiGroups }) => !apiGroups))];
}

/** A pod that starts before its role's association gets no credentials until it is restarted. */
function* identities({ workloads, serviceAccountRoles }: ClusterState): Iterable<Ordering> {
  const resources = (roles: typeof serviceAccountRoles): IConstruct[] =>
    roles.flatMap((role) => role.resources()).filter((each) => each !== undefined);
  for (const role of serviceAccountRoles)
    if (role.usedBy) yield [role.usedBy.node.path, [role.usedBy], resources([role])];
  // "*" stands for all accounts of a namespace, any of which a chart may use.
  const roles = groupByEach(serviceAccountRoles, ({ namespace, serviceAccount, usedBy }) =>
    usedBy ? [] : [`${namespace}/${serviceAccount}`, `${namespace}/*`],
  );
  const users = groupByEach(workloads, ({ pods, namespace, serviceAccounts = ["*"] }) =>
    pods ? serviceAccounts.map((name) => `${namespace}/${isToken(name) ? "*" : name}`) : [],
  );
  for (const [account, waiters] of users)
    yield [keyOf(account, waiters), resourcesOf(waiters), resources(roles.get(account) ?? [])];
}

/**
 * Any entry that can write may be the deployer's. The others are left out, since a plan lists all that each object waits
 * for. An entry beside another stack's workloads is no reason to wait for that stack.
 */
function* access({
  cluster,
  access: entries,
  foreign,
  workloads,
  awsAuth,
  created,
}: ClusterState): Iterable<Ordering> {
  const waiters = [...resourcesOf(workloads), ...(awsAuth ? [awsAuth.configMap, awsAuth.read] : [])];
  const waitersByStack = groupBy(waiters, (each) => TerraformStack.of(each));
  const all = [
    ...entries.flatMap(({ resources, isReadOnly }) => (isReadOnly ? [] : resources)),
    ...foreign.access,
  ];
  const isLocal = (stack: TerraformStack): boolean =>
    stack !== TerraformStack.of(cluster) && waitersByStack.has(stack);
  const byStack = [...groupBy(all, (each) => TerraformStack.of(each))];
  yield ["", waiters, byStack.flatMap(([stack, here]) => (isLocal(stack) ? [] : here))];
  for (const [stack, here] of byStack.filter(([each]) => isLocal(each)))
    yield [`in-${stack.node.path}`, waitersByStack.get(stack) ?? [], here];
  if (awsAuth && created) yield ["control-plane", [awsAuth.configMap, awsAuth.read], [created.controlPlane]];
}

/** Nodes, for which EKS writes rows of aws-auth, then that ConfigMap, then the add-ons that need nodes. */
function* addonsAfterNodes(state: ClusterState): Iterable<Ordering> {
  const { awsAuth } = state;
  const addons = [...state.addons.values()].flatMap((addon) => (addon.beforeCompute ? [] : addon.resource));
  yield ["", [...addons, ...(awsAuth ? [awsAuth.configMap, awsAuth.read] : [])], computeOf(state)];
  if (awsAuth) yield ["aws-auth", addons, [awsAuth.configMap]];
}

/** EKS refuses an add-on such as adot until cert-manager runs, and an ENIConfig needs the CNI's CRD. */
function* addonPrerequisites({ addons, workloads }: ClusterState): Iterable<Ordering> {
  for (const [name, { resource }] of addons) {
    const { needs, apiGroups } = EKS_ADDONS.get(name) ?? {};
    if (apiGroups)
      yield [
        `${name}-objects`,
        resourcesOf(workloads.filter(({ object }) => apiGroups.includes(object?.group ?? ""))),
        [resource],
      ];
    if (!needs) continue;
    const addon = addons.get(needs);
    yield [
      name,
      [resource],
      resourcesOf(addon ? [addon] : workloads.filter(({ chart }) => chart?.name === needs)),
    ];
  }
}

/** An add-on that only a NodePool can take would stay degraded until the apply times out. */
function* addonsAfterPools(state: ClusterState): Iterable<Ordering> {
  const pools = poolsOf(state);
  if (pools.size === 0) return;
  const staticNodes = nodesOf(state).filter(({ kind }) => kind !== "node-pool");
  for (const [name, { resource, pods }] of state.addons) {
    const unschedulable = pods.filter(
      (pod) => !pod.isDaemonSet && nodesFor(pod, staticNodes).answer === "none",
    );
    yield [name, [resource], unschedulable.flatMap((pod) => candidates(pod, pools, staticNodes))];
  }
}

function* workloadsAfterCluster(state: ClusterState): Iterable<Ordering> {
  const { workloads, addons, foreign, awsAuth, nodeRules } = state;
  const waiters = resourcesOf(workloads.filter((each) => !each.beforeCompute));
  // An add-on that waits for a chart cannot come before the charts, and before the pools that the chart may need.
  const early = [...addons].flatMap(([name, addon]) => {
    const needed = EKS_ADDONS.get(name)?.needs;
    return needed && workloads.some(({ chart }) => chart?.name === needed) ? [] : addon;
  });
  yield ["nodes", waiters, computeOf(state)];
  yield ["add-ons", waiters, [...resourcesOf(early), ...foreign.addons.values()]];
  yield [
    "networking",
    waiters,
    [...nodeRules, ...beforeCompute(state), ...(awsAuth ? [awsAuth.configMap] : [])],
  ];
  // Karpenter's nodes may be the first in their subnets.
  yield ["routes", resourcesOf(workloads.filter(({ pool }) => pool)), state.created?.routes ?? []];
}

/**
 * Pods wait for all nodes that may take them, unless a group or a profile certainly does. They look no further
 * than their own stack and the cluster's, if nodes there certainly take them.
 */
function* podsAfterNodes(state: ClusterState): Iterable<Ordering> {
  const clusterStack = TerraformStack.of(state.cluster);
  const sources = new Map([
    ...poolsOf(state),
    ...state.compute.flatMap(({ nodes, resource }) =>
      resource && TerraformStack.of(resource) !== clusterStack ? [[nodes, resource] as const] : [],
    ),
  ]);
  if (sources.size === 0) return;
  const base = nodesOf(state).filter((nodes) => nodes.kind !== "node-pool" && !sources.has(nodes));
  const byStack = groupBy([...sources], ([, resource]) => TerraformStack.of(resource));
  const needsOf = (pod: Pod, stack: TerraformStack): IConstruct[] => {
    const near = new Map([...(byStack.get(clusterStack) ?? []), ...(byStack.get(stack) ?? [])]);
    const { nodes } = nodesFor(pod, [...base, ...near.keys()]);
    if (nodes.some(({ kind }) => kind !== "node-pool")) return [];
    return candidates(pod, nodes.length > 0 ? near : sources, base);
  };
  const needs = state.workloads.flatMap(({ resource, pods, beforeCompute: isEarly }) => {
    const waiting = isEarly ? [] : (pods?.() ?? []).filter(({ isDaemonSet }) => !isDaemonSet);
    const prerequisites = [...new Set(waiting.flatMap((pod) => needsOf(pod, TerraformStack.of(resource))))];
    return prerequisites.length > 0 ? [{ resource, prerequisites }] : [];
  });
  const alike = groupByEach(needs, ({ prerequisites }) => [
    prerequisites
      .map(({ node }) => node.path)
      .sort()
      .join(),
  ]);
  for (const group of alike.values())
    yield [firstPath(group), resourcesOf(group), group[0]?.prerequisites ?? []];
}

/** A namespace or a Secret of the kubernetes provider meets no webhook that could refuse it. */
function* webhooks({ workloads }: ClusterState): Iterable<Ordering> {
  const admitted = workloads.filter(
    ({ resource, beforeCompute: isEarly }) =>
      !isEarly && !/^kubernetes_(?!(service|ingress|manifest)(_v1)?$)/.test(resource.terraformResourceType),
  );
  yield [
    "",
    resourcesOf(admitted),
    resourcesOf(workloads.filter(({ hasBlockingWebhook }) => hasBlockingWebhook)),
  ];
}

/** A claim that is made before its class stays pending, and its volume outlives a driver that is destroyed first. */
function* storageClasses({ workloads }: ClusterState): Iterable<Ordering> {
  const classes = workloads.filter(({ object }) => object?.kind === "StorageClass");
  if (classes.length === 0) return;
  const volumeUsers = workloads.filter((each) => !each.beforeCompute && each.claimsVolumes?.());
  yield ["", resourcesOf(volumeUsers), resourcesOf(classes)];
}

/** The sources of all nodes that may take the pod. */
function candidates(
  pod: Pod,
  sources: ReadonlyMap<Nodes, IConstruct>,
  others: readonly Nodes[],
): IConstruct[] {
  const { nodes, undecided } = nodesFor(pod, [...others, ...sources.keys()]);
  return [...nodes, ...undecided].flatMap((each) => sources.get(each) ?? []);
}

function beforeCompute({ nodeRules, addons, workloads }: ClusterState): IConstruct[] {
  return [
    ...nodeRules,
    ...resourcesOf([...addons.values(), ...workloads].filter((each) => each.beforeCompute)),
  ];
}

function computeOf({ compute, foreign }: ClusterState): IConstruct[] {
  const ours = compute.flatMap(({ resource, accessEntry }) => [resource ?? [], accessEntry ?? []].flat());
  return [...ours, ...foreign.compute];
}

function poolsOf({ workloads }: ClusterState): Map<Nodes, IConstruct> {
  return new Map(workloads.flatMap(({ pool, resource }) => (pool ? [[pool.nodes, resource] as const] : [])));
}

function resourcesOf(parts: readonly { resource: Waiter }[] = []): Waiter[] {
  return parts.map(({ resource }) => resource);
}

/** A token is spelt by the order of declaration, so it cannot name a wait. */
function keyOf(name: string, parts: readonly { resource: Waiter }[]): string {
  return isToken(name) ? firstPath(parts) : name;
}

function firstPath(parts: readonly { resource: Waiter }[]): string {
  return parts.map(({ resource }) => resource.node.path).sort()[0] ?? "";
}
