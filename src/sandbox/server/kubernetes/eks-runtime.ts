import { setTimeout } from "node:timers/promises";
import type { Activity } from "../activity.js";
import type { Cluster } from "../aws/eks-cluster.js";
import type { Charts } from "../charts/charts.js";
import { enableAutoMode } from "../nodes/auto-mode.js";
import type { Compute } from "../nodes/compute.js";
import { Fargate } from "../nodes/fargate.js";
import { type Group, reconcileGroups } from "../nodes/groups.js";
import { KarpenterStandIn } from "../nodes/karpenter.js";
import { runPods } from "../nodes/kubelet.js";
import { Access, POLICY_BINDINGS } from "./access.js";
import { Addons } from "./addons.js";
import type { Api } from "./api.js";
import type { Node, Pod, Snapshot } from "./objects.js";

const TICK_MS = 200;
/** With nothing to wake it, it still looks this often. */
const IDLE_TICKS = 15;

export interface SharedServices {
  readonly activity: Activity;
  readonly charts: Charts;
  readonly compute: Compute;
}

/** What AWS runs for one cluster beside its control plane: access, add-ons, nodes and the kubelets on them. */
export class EksRuntime {
  readonly access: Access;
  readonly addons: Addons;
  readonly fargate: Fargate;
  private readonly karpenter: KarpenterStandIn;
  private groups: Group[] = [];
  private queue: Promise<unknown> = Promise.resolve();
  private isAwake = true;
  private isStopped = false;

  constructor(
    readonly cluster: Cluster,
    private readonly api: Api,
    webhook: object,
    private readonly services: SharedServices,
  ) {
    const { activity, charts, compute } = services;
    this.access = new Access(cluster, api);
    this.addons = new Addons(cluster, api, charts, activity);
    this.fargate = new Fargate(cluster, api, compute, webhook);
    this.karpenter = new KarpenterStandIn(cluster, api, this.access, compute, activity);
  }

  async start(): Promise<void> {
    for (const binding of POLICY_BINDINGS) await this.api.apply(binding);
    await this.addons.bootstrap();
    await this.sync();
    void this.keepWatching();
    void this.keepReconciling();
  }

  /** Takes in what has changed in AWS. When it resolves, the node groups have their nodes. */
  sync(): Promise<void> {
    return this.inTurn(async () => {
      this.groups = await this.services.compute.groupsOf(this.cluster);
      await enableAutoMode(this.cluster, this.api);
      await this.fargate.sync();
      await this.reconcile();
      await this.addons.sync();
    });
  }

  wake(): void {
    this.isAwake = true;
  }

  /** Removes the nodes that go with the cluster. The instances that Karpenter launched stay in AWS. */
  async stop(): Promise<void> {
    this.groups = [];
    await this.inTurn(() => this.reconcile());
    this.isStopped = true;
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    const done = this.queue.then(() => (this.isStopped ? undefined : step()));
    this.queue = done.catch(() => {});
    return done;
  }

  /** One pass. What fails in it is logged, and tried again in the next. */
  private async reconcile(): Promise<void> {
    this.isAwake = false;
    try {
      // Pods first: the node of any pod in the list is then in the other list, unless it has really gone.
      const pods = await this.api.list<Pod>("/api/v1/pods");
      const snapshot: Snapshot = { pods, nodes: await this.api.list<Node>("/api/v1/nodes") };
      if (await reconcileGroups(this.api, this.access, this.groups, snapshot)) return this.wake();
      await runPods(this.api, snapshot);
      await this.fargate.reconcile(snapshot);
      if (await this.karpenter.reconcile(snapshot)) this.wake();
    } catch (error) {
      console.error(error);
    }
  }

  private async keepReconciling(): Promise<void> {
    for (let idle = 0; !this.isStopped; await setTimeout(TICK_MS)) {
      if (!this.isAwake && ++idle < IDLE_TICKS) continue;
      idle = 0;
      const hasNews = this.isAwake;
      const pass = this.inTurn(() => this.reconcile());
      await (hasNews ? this.services.activity.during(pass) : pass);
    }
  }

  private async keepWatching(): Promise<void> {
    const onChange = (): void => {
      this.services.activity.record();
      this.wake();
    };
    for (; !this.isStopped; await setTimeout(1000))
      await this.api.watch("/api/v1/pods", onChange).catch(() => {});
  }
}
