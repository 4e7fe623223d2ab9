import { type ChildProcess, execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { freePort } from "../../../src/sandbox/server/daemons.js";
import { tool } from "../../sandbox/index.js";

/** One cluster's datastore. A call that etcd refuses, or cannot answer, throws. */
export interface Etcd {
  /** The members' names. */
  readonly members: readonly string[];
  found(name: string, snapshot?: Buffer): Promise<void>;
  join(name: string): Promise<void>;
  remove(name: string): Promise<void>;
  stop(name: string): void;
  resume(name: string): void;
  hasQuorum(): boolean;
  put(key: string, value: unknown): Promise<void>;
  delete(key: string): Promise<void>;
  /** The values of all keys that start so. */
  list(prefix: string): Promise<any[]>;
  snapshot(): Promise<Buffer>;
  end(): void;
}

/** For the tests of the election, which are not about members. It always has its quorum. */
export class MemoryEtcd implements Etcd {
  members: string[] = [];
  private values = new Map<string, unknown>();

  async found(name: string, snapshot?: Buffer): Promise<void> {
    if (snapshot) this.values = new Map(JSON.parse(snapshot.toString()));
    this.members = [name];
  }
  join = async (name: string) => void this.members.push(name);
  remove = async (name: string) => void (this.members = this.members.filter((each) => each !== name));
  stop = () => undefined;
  resume = () => undefined;
  hasQuorum = () => true;
  put = async (key: string, value: unknown) => void this.values.set(key, structuredClone(value));
  delete = async (key: string) => void this.values.delete(key);
  list = async (prefix: string) =>
    [...this.values].filter(([key]) => key.startsWith(prefix)).map(([, value]) => structuredClone(value));
  snapshot = async () => Buffer.from(JSON.stringify([...this.values]));
  end = () => undefined;
}

interface Member {
  readonly client: string;
  readonly peer: string;
  readonly data: string;
  process?: ChildProcess;
}

const base64 = (text: string): string => Buffer.from(text).toString("base64");

/** A real etcd process for each member, on loopback. */
export class RealEtcd implements Etcd {
  private readonly listed = new Map<string, Member>();
  private readonly token = randomUUID();
  private readonly folder: string;

  constructor(parent: string) {
    this.folder = mkdtempSync(join(parent, "etcd-"));
    process.once("exit", this.end);
  }

  get members(): string[] {
    return [...this.listed.keys()];
  }

  async found(name: string, snapshot?: Buffer): Promise<void> {
    const member = await this.newMember(name);
    this.listed.set(name, member);
    if (snapshot) {
      writeFileSync(join(this.folder, "restore.db"), snapshot);
      await this.etcdctl("snapshot", "restore", "restore.db", ...this.identity(name, member));
    }
    this.resume(name, "new");
    await this.list("any");
  }

  /** As k3s does it: first a learner, then a voter. */
  async join(name: string): Promise<void> {
    const member = await this.newMember(name);
    // etcd refuses for five seconds after any member has connected, and for as long as one is down.
    const isWhole = this.running().length === this.listed.size;
    await this.call(
      "cluster/member/add",
      { peerURLs: [member.peer], isLearner: true },
      isWhole,
      /URLs already exists/,
    );
    this.listed.set(name, member);
    this.resume(name);
    await this.call(
      "cluster/member/promote",
      { ID: await this.idOf(member) },
      true,
      /only promote a learner member$/,
      name,
    );
  }

  async remove(name: string): Promise<void> {
    const member = this.listed.get(name)!;
    const staysWhole = this.running().filter((each) => each !== member).length * 2 > this.listed.size - 1;
    await this.call(
      "cluster/member/remove",
      { ID: await this.idOf(member) },
      staysWhole,
      /member not found/,
      name,
    );
    this.stop(name);
    this.listed.delete(name);
  }

  stop(name: string): void {
    const member = this.listed.get(name);
    member?.process?.kill("SIGKILL");
    delete member?.process;
  }

  resume(name: string, state = "existing"): void {
    const member = this.listed.get(name);
    if (!member || member.process) return;
    const urls = [`--listen-client-urls=${member.client}`, `--advertise-client-urls=${member.client}`];
    const args = [...this.identity(name, member), ...urls, `--listen-peer-urls=${member.peer}`];
    member.process = spawn(tool("etcd"), [...args, `--initial-cluster-state=${state}`, "--pre-vote"], {
      stdio: "ignore",
    });
    // A member that starts while its predecessor still holds the port ends, and the kubelet would start it again.
    member.process.once("exit", (status) => {
      if (!status || !member.process) return;
      delete member.process;
      this.resume(name, state);
    });
  }

  hasQuorum(): boolean {
    return this.running().length * 2 > this.listed.size;
  }

  async put(key: string, value: unknown): Promise<void> {
    await this.call("kv/put", { key: base64(key), value: base64(JSON.stringify(value)) });
  }

  async delete(key: string): Promise<void> {
    await this.call("kv/deleterange", { key: base64(key) });
  }

  async list(prefix: string): Promise<any[]> {
    const { kvs = [] } = await this.call("kv/range", {
      key: base64(prefix),
      range_end: base64(`${prefix}~`),
    });
    return kvs.map(({ value }: any) => JSON.parse(Buffer.from(value, "base64").toString()));
  }

  async snapshot(): Promise<Buffer> {
    // A snapshot holds what its member has committed to disk, which it does every 100 ms.
    await this.list("any");
    await setTimeout(200);
    await this.etcdctl("snapshot", "save", "saved.db", `--endpoints=${this.running()[0].client}`);
    return readFileSync(join(this.folder, "saved.db"));
  }

  end = (): void => {
    for (const name of this.members) this.stop(name);
    process.off("exit", this.end);
  };

  private running(): Member[] {
    return [...this.listed.values()].filter((member) => member.process);
  }

  private async newMember(name: string): Promise<Member> {
    const [client, peer] = [await freePort(), await freePort()].map((port) => `http://127.0.0.1:${port}`);
    return { client, peer, data: join(this.folder, name) };
  }

  private identity(name: string, { data, peer }: Member): string[] {
    const cluster = [...this.listed].map(([each, member]) => `${each}=${member.peer}`);
    const peers = [`--initial-advertise-peer-urls=${peer}`, `--initial-cluster=${cluster.join()}`];
    return [`--name=${name}`, `--data-dir=${data}`, ...peers, `--initial-cluster-token=${this.token}`];
  }

  private async idOf({ peer }: Member): Promise<string> {
    await this.list("any");
    const { members } = await this.call("cluster/member/list", {});
    return members.find(({ peerURLs }: any) => peerURLs.includes(peer)).ID;
  }

  private async etcdctl(...args: string[]): Promise<void> {
    const program = join(dirname(realpathSync(tool("etcd"))), "etcdctl");
    await promisify(execFile)(program, args, { cwd: this.folder, env: {} });
  }

  /** etcd gives the answer. `patient` only says whether a refusal is worth waiting out, as during an election. */
  private async call(
    path: string,
    body: object,
    patient = true,
    done?: RegExp,
    notVia?: string,
  ): Promise<any> {
    const deadline = Date.now() + 120_000;
    for (;;) {
      const member = this.running().find((each) => each !== this.listed.get(notVia ?? ""));
      if (!member) throw new Error("no etcd member runs");
      const request = { method: "POST", body: JSON.stringify(body), signal: AbortSignal.timeout(3000) };
      const reply: any = await fetch(`${member.client}/v3/${path}`, request)
        .then((response) => response.json())
        .catch((cause) => ({ error: String(cause) }));
      if (!reply.error || done?.test(reply.error)) return reply;
      if (!patient || !this.hasQuorum() || Date.now() > deadline) throw new Error(`${path}: ${reply.error}`);
      await setTimeout(200);
    }
  }
}
