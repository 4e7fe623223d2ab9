import { expect } from "vitest";
import type { Deployed } from "./deployment.js";
import type { Cluster } from "./world/cluster.js";
import type { Machine, MachineOptions } from "./world/machine.js";
import type { Pool } from "./world/pool.js";
import { zipOf } from "./world/snapshots.js";
import type { World } from "./world/world.js";

const MAX_ROUNDS = 60;

/** Does what the runbooks of docs/rke2.md tell a person to do, and lets Auto Scaling and the timers do the rest. */
export class Operator {
  /** Laid over the settings of each node that is launched from now on. */
  settings: MachineOptions["settings"] = {};
  /** Chooses the servers whose timers fire together in a round. @default each in turn */
  timers = (servers: Machine[]): Machine[] => [servers[this.rounds % servers.length]];
  private deployed!: Deployed;
  private rounds = 0;
  private readonly written: string[] = [];

  constructor(
    readonly world: World,
    deployed: Deployed,
  ) {
    world.isClockStopped = true;
    this.apply(deployed);
  }

  get servers(): Machine[] {
    return this.world.autoScaling.inService(this.deployed.servers);
  }

  get agents(): Machine[] {
    return this.world.autoScaling.inService(this.deployed.agents);
  }

  get cluster(): Cluster {
    return this.world.clusters.at(-1)!;
  }

  /** Takes over what Terraform has changed. */
  apply(deployed: Deployed): void {
    this.deployed = deployed;
    for (const pool of [deployed.servers, deployed.agents]) {
      this.world.autoScaling.desired.set(pool.group, pool.desired);
      if (pool.hook) this.world.hooks.set(pool.group, pool.hook);
      for (const machine of this.world.machines) {
        if (machine.pool.group === pool.group) machine.statements = pool.statements;
      }
    }
  }

  async resize(role: keyof Deployed, size: number): Promise<void> {
    const { autoScaling } = this.world;
    autoScaling.desired.set(this.deployed[role].group, size);
    // The default termination policy takes the oldest first.
    await autoScaling.terminate(...this[role].reverse().slice(size));
  }

  /** Stands for an apply that raises `generation` and sets `restoreSnapshot`. */
  raiseGeneration(snapshot: string): void {
    const generation = String(Number(this.settings?.GENERATION ?? 0) + 1);
    const folder = this.world.snapshotFolder.replace(/\d+$/, generation);
    this.settings = {
      ...this.settings,
      GENERATION: generation,
      SNAPSHOT_FOLDER: folder,
      RESTORE_SNAPSHOT: snapshot,
    };
    const { servers, agents } = this.deployed;
    const instanceTags = { ...servers.instanceTags, "rke2-generation": generation };
    this.deployed = { agents, servers: { ...servers, instanceTags } };
  }

  async loseAllServers(): Promise<void> {
    for (const server of this.servers) await this.world.terminate(server);
  }

  /** Uploads a snapshot as RKE2 does, and gives its address. */
  async snapshot(name: string): Promise<string> {
    const config = this.servers[0].config();
    const path = `${config["etcd-s3-bucket"]}/${config["etcd-s3-folder"]}/${name}`;
    const data = await this.cluster.etcd.snapshot();
    await this.world.account.put(path, name.endsWith(".zip") ? zipOf(name.slice(0, -4), data) : data);
    return `s3://${path}`;
  }

  /** Writes a key, does the operation, waits for its end, and reads every key that was written so. */
  async keepsData(operation: () => unknown): Promise<void> {
    this.written.push(`key-${this.written.length}`);
    await this.cluster.etcd.put(`data/${this.written.at(-1)}`, this.written.at(-1));
    await operation();
    await this.settle();
    expect((await this.cluster.etcd.list("data/")).sort()).toEqual([...this.written].sort());
  }

  /** Runs rounds until the instances in service, the Nodes and the members are the same, and nothing waits. */
  async settle(): Promise<void> {
    for (let round = 0; !(await this.isSettled()); round++) {
      if (round === MAX_ROUNDS) throw new Error(`The cluster has not settled after ${MAX_ROUNDS} rounds.`);
      await this.round();
    }
    expect(this.world.violations).toEqual([]);
  }

  /** Auto Scaling fills the groups, waiting scripts look around once, and timers fire. */
  async round(): Promise<void> {
    await this.fill(this.deployed.servers);
    await this.fill(this.deployed.agents);
    await this.world.letOthersPoll();
    if (!(await this.isSettled())) await this.fireTimers();
    expect(this.world.violations).toEqual([]);
  }

  async fireTimers(): Promise<void> {
    const servers = this.world.machines.filter(({ hasTimer, terminated }) => hasTimer && !terminated);
    this.rounds++;
    if (servers.length > 0) await Promise.all(this.timers(servers).map((server) => server.runTimer()));
  }

  private async fill(pool: Pool): Promise<void> {
    const { autoScaling } = this.world;
    while (autoScaling.inService(pool).length < autoScaling.desired.get(pool.group)!) {
      const settings = { TIMEOUT_SECONDS: 3600, ...this.settings };
      void (await this.world.launch({ settings }, pool)).boot();
    }
  }

  private async isSettled(): Promise<boolean> {
    const { desired, waiting } = this.world.autoScaling;
    const machines = [...this.servers, ...this.agents];
    const size = desired.get(this.deployed.servers.group)! + desired.get(this.deployed.agents.group)!;
    const isDone = ({ running, rke2 }: Machine): boolean => !running && rke2.isUp;
    if (waiting.size > 0 || machines.length !== size || !machines.every(isDone)) return false;
    const nodes = (await this.cluster.list("nodes")).map(({ metadata }) => metadata.uid);
    const hasOwnNodes = nodes.length === size && machines.every(({ id }) => nodes.includes(id));
    return hasOwnNodes && this.cluster.etcd.members.length === this.servers.length;
  }
}
