import { randomBytes } from "node:crypto";
import type { Activity } from "../activity.js";
import type { Cluster } from "../aws/eks-cluster.js";
import type { Access } from "../kubernetes/access.js";
import type { Api } from "../kubernetes/api.js";
import {
  isOwnedBy,
  type KubernetesObject,
  type Node,
  nodePath,
  type Owner,
  type Pod,
  podPath,
  type Snapshot,
  whyUnschedulable,
  type Workload,
} from "../kubernetes/objects.js";
import { tolerates } from "../kubernetes/matching.js";
import { AUTO_MODE_GROUP } from "./auto-mode.js";
import type { Compute } from "./compute.js";
import { hostNameOf, instanceIdOf, readyNode } from "./node.js";
import {
  isAutoMode,
  type NodeClass,
  type NodePool,
  nodesOfPool,
  type Offering,
  offeringsOf,
  pack,
  POOL,
} from "./offerings.js";

const VERSION = "karpenter.sh/v1";
const POOLS = `/apis/${VERSION}/nodepools`;
const CLAIMS = `/apis/${VERSION}/nodeclaims`;
const CLASSES = "/apis/karpenter.k8s.aws/v1/ec2nodeclasses";
const FINALIZER = "karpenter.sh/termination";
const CLASS_FINALIZER = "karpenter.k8s.aws/termination";
const DISRUPTED = { key: "karpenter.sh/disrupted", effect: "NoSchedule" };
/** How long the scheduler gets to put a pod on the node that was launched for it. */
const NOMINATION_MS = 8000;
const LAUNCHES_PER_POD = 2;
const SECONDS: Readonly<Record<string, number>> = { h: 3600, m: 60, s: 1 };

interface NodeClaim extends KubernetesObject {
  spec: NodePool["spec"]["template"]["spec"];
}

/**
 * A stand-in for Karpenter's controller. While a pod of that controller runs, it launches nodes for pending pods,
 * and drains and removes the nodes that are deleted, are empty or have lost their pool.
 */
export class KarpenterStandIn {
  /** By pod. */
  private readonly nominations = new Map<string | undefined, { until: number; launches: number }>();
  /** By node. */
  private readonly lastBusy = new Map<string, number>();
  /** By pool. */
  private readonly lastUnsatisfied = new Map<string, string>();
  private lastPending = "";

  constructor(
    private readonly cluster: Cluster,
    private readonly api: Api,
    private readonly access: Access,
    private readonly compute: Compute,
    private readonly activity: Activity,
  ) {}

  /** True if it has more to do at once. */
  async reconcile(snapshot: Snapshot): Promise<boolean> {
    const isRunning = snapshot.pods.some(
      ({ metadata, status }) =>
        metadata.labels?.["app.kubernetes.io/name"] === "karpenter" && status.phase === "Running",
    );
    if (!isRunning && !this.cluster.description.computeConfig?.enabled) return false;
    const pools = (await this.api.list<NodePool>(POOLS)).filter(
      (pool) =>
        !pool.metadata.deletionTimestamp && pool.spec?.template?.spec && (isRunning || isAutoMode(pool)),
    );
    const claims = await this.api.list<NodeClaim>(CLAIMS);
    const classes = isRunning ? await this.api.list<NodeClass>(CLASSES) : [];
    for (const nodeClass of classes) {
      const { name, deletionTimestamp } = nodeClass.metadata;
      if (deletionTimestamp && claims.some(({ spec }) => spec.nodeClassRef?.name === name)) continue;
      await this.api.setFinalizer(`${CLASSES}/${name}`, nodeClass, CLASS_FINALIZER, !deletionTimestamp);
    }
    let isRetiring = false;
    for (const claim of claims) isRetiring = (await this.retire(claim, pools, snapshot)) || isRetiring;
    return (await this.provision(pools, classes, snapshot)) || isRetiring;
  }

  private async provision(pools: NodePool[], classes: NodeClass[], snapshot: Snapshot): Promise<boolean> {
    const pending = snapshot.pods.filter((pod) => {
      const { until = 0, launches = 0 } = this.nominations.get(pod.metadata.uid) ?? {};
      const isOurs = pod.spec.schedulerName === "default-scheduler" && !isOwnedBy(pod, "DaemonSet");
      return isOurs && whyUnschedulable(pod) && until < Date.now() && launches < LAUNCHES_PER_POD;
    });
    // Pods that come together are packed together, so it waits until no more come.
    const batch = pending.map(({ metadata }) => metadata.uid).join();
    const isGrowing = batch !== this.lastPending;
    this.lastPending = batch;
    if (isGrowing) return true;

    for (const pool of pools.sort((a, b) => (b.spec.weight ?? 0) - (a.spec.weight ?? 0))) {
      const { replicas } = pool.spec;
      const isWanted =
        replicas === undefined ? pending.length > 0 : nodesOfPool(pool, snapshot.nodes).length < replicas;
      const nodeClass = isWanted ? await this.usableClassOf(pool, classes) : undefined;
      if (!nodeClass) continue;
      // Going through every instance type is costly, and pods that fit none stay pending.
      const versions = [pool, nodeClass, ...snapshot.nodes].map(({ metadata }) => metadata.resourceVersion);
      const request = `${versions} ${batch}`;
      if (this.lastUnsatisfied.get(pool.metadata.name) === request) continue;
      const subnets = nodeClass.spec?.subnetSelectorTerms?.flatMap(({ id }) => id ?? []);
      const zones = await this.compute.zonesOf(this.cluster, subnets);
      const offerings = offeringsOf(this.cluster, pool, nodeClass, zones, snapshot);
      const daemons = (await this.api.list<Workload>("/apis/apps/v1/daemonsets")).map(
        ({ spec }) => spec.template.spec,
      );
      for (const pods of replicas === undefined ? pending.map((_, index) => pending.slice(index)) : [[]]) {
        const choice = pack(pool, offerings, pods, daemons);
        if (!choice) continue;
        await this.launch(pool, choice.offering, choice.pods);
        return true;
      }
      this.lastUnsatisfied.set(pool.metadata.name, request);
    }
    return false;
  }

  /** None while the pool's class is missing, or the cluster would not let its nodes in. */
  private async usableClassOf(pool: NodePool, classes: NodeClass[]): Promise<NodeClass | undefined> {
    const name = pool.spec.template.spec.nodeClassRef?.name;
    if (isAutoMode(pool)) return this.api.get(`/apis/${AUTO_MODE_GROUP}/v1/nodeclasses/${name}`);
    const nodeClass = classes.find(({ metadata }) => metadata.name === name && !metadata.deletionTimestamp);
    const { instanceProfile, role: named } = nodeClass?.spec ?? {};
    const role = instanceProfile ? await this.compute.roleOf(this.cluster.scope, instanceProfile) : named;
    return !role || (await this.access.admitsNodesOf(role)) ? nodeClass : undefined;
  }

  private async launch(pool: NodePool, { labels, resources }: Offering, pods: Pod[]): Promise<void> {
    const ownedBy = (kind: string, { metadata: { name, uid } }: KubernetesObject): Owner[] => [
      { apiVersion: VERSION, kind, name, uid, blockOwnerDeletion: true },
    ];
    const { spec } = pool.spec.template;
    const name = `${pool.metadata.name}-${randomBytes(3).toString("hex")}`;
    const shared = { labels, finalizers: [FINALIZER] };
    const claim = await this.api.expect<NodeClaim>("POST", CLAIMS, {
      apiVersion: VERSION,
      kind: "NodeClaim",
      metadata: { ...shared, name, ownerReferences: ownedBy("NodePool", pool) },
      spec,
    });
    if (!claim) return;
    const nodeName = hostNameOf(name, this.cluster);
    const metadata = { ...shared, name: nodeName, ownerReferences: ownedBy("NodeClaim", claim) };
    const node = readyNode(metadata, spec.taints ?? [], resources, this.cluster.description.version);
    if (!isAutoMode(pool)) this.compute.launched.add(this.leftoverOf(nodeName));
    for (const { metadata: pod } of pods) {
      const launches = (this.nominations.get(pod.uid)?.launches ?? 0) + 1;
      this.nominations.set(pod.uid, { until: Date.now() + NOMINATION_MS, launches });
    }
    this.lastBusy.set(nodeName, Date.now() + NOMINATION_MS);
    this.activity.record();
    await this.api.expect("POST", "/api/v1/nodes", node);
  }

  /** Takes one step towards the end of a claim that is no longer wanted. True if the next step can follow at once. */
  private async retire(claim: NodeClaim, pools: NodePool[], { nodes, pods }: Snapshot): Promise<boolean> {
    const path = `${CLAIMS}/${claim.metadata.name}`;
    const nodeName = hostNameOf(claim.metadata.name, this.cluster);
    const node = nodes.find(({ metadata }) => metadata.name === nodeName);
    const pool = pools.find(({ metadata }) => metadata.name === claim.metadata.labels?.[POOL]);
    const workloads = pods.filter(
      (pod) =>
        pod.spec.nodeName === nodeName && !isOwnedBy(pod, "DaemonSet") && pod.status.phase !== "Succeeded",
    );
    if (workloads.length > 0) this.lastBusy.set(nodeName, Date.now());
    if (!claim.metadata.deletionTimestamp) {
      const isInUse = pool && Date.now() - (this.lastBusy.get(nodeName) ?? 0) < idleMsOf(pool);
      if (isInUse && node && !node.metadata.deletionTimestamp) return false;
      await this.api.expect("DELETE", path);
      return true;
    }
    if (node) return this.drain(node, workloads);
    this.compute.launched.delete(this.leftoverOf(nodeName));
    await this.api.setFinalizer(path, claim, FINALIZER, false);
    return claim.metadata.finalizers?.includes(FINALIZER) ?? false;
  }

  /** An eviction obeys the pods' disruption budgets, which can hold a node for ever. */
  private async drain(node: Node, workloads: Pod[]): Promise<boolean> {
    const path = nodePath(node.metadata.name);
    const { taints = [] } = node.spec;
    if (!taints.some(({ key }) => key === DISRUPTED.key)) {
      await this.api.expect("PATCH", path, { spec: { taints: [...taints, DISRUPTED] } });
      await this.api.expect("DELETE", path);
      return true;
    }
    // A pod that tolerates the taint would come straight back.
    const evictable = workloads.filter(({ spec }) => !tolerates(spec, [DISRUPTED]));
    for (const pod of evictable.filter(
      ({ metadata }) => metadata.annotations?.["karpenter.sh/do-not-disrupt"] !== "true",
    )) {
      const eviction = { apiVersion: "policy/v1", kind: "Eviction", metadata: { name: pod.metadata.name } };
      await this.api.expect("POST", `${podPath(pod)}/eviction`, eviction);
    }
    if (evictable.length === 0) await this.api.setFinalizer(path, node, FINALIZER, false);
    return evictable.length === 0;
  }

  private leftoverOf(nodeName: string): string {
    return `${this.cluster.scope.region} instance ${instanceIdOf(nodeName)} (the Karpenter node ${nodeName})`;
  }
}

/** How long a node of the pool may stay empty. */
function idleMsOf({ spec }: NodePool): number {
  const after = spec.disruption?.consolidateAfter ?? "0s";
  if (after === "Never" || spec.replicas !== undefined) return Infinity;
  const parts = [...after.matchAll(/(\d+)([hms])/g)];
  return (
    1000 *
    Math.max(
      parts.reduce((total, [, count, unit = ""]) => total + Number(count) * (SECONDS[unit] ?? 0), 0),
      1,
    )
  );
}
