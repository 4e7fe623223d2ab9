import { mkdtempSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { join } from "node:path";
import { listen, readBody, type Reply, type Request } from "../../../src/sandbox/server/http.js";
import type { Account } from "./account.js";
import { AutoScaling } from "./auto-scaling.js";
import { AwsProxy } from "./aws-proxy.js";
import type { Cluster } from "./cluster.js";
import { type Etcd, MemoryEtcd } from "./etcd.js";
import { answerKubectl } from "./kube-api.js";
import { Machine, type MachineOptions } from "./machine.js";
import type { Pool } from "./pool.js";
import { fileOf } from "./user-data.js";

type Result = [status: number, output?: string];

const RKE2_INSTALLER =
  'systemctl installed rke2 "$INSTALL_RKE2_TYPE" "$INSTALL_RKE2_METHOD" "$INSTALL_RKE2_VERSION" "$INSTALL_RKE2_ARTIFACT_URL"';

/** Everything around the machines of one test, on one loopback port: AWS, metadata, downloads, RKE2 and time. */
export class World {
  readonly machines: Machine[] = [];
  /** Every cluster that was ever founded here. */
  readonly clusters: Cluster[] = [];
  readonly autoScaling = new AutoScaling(this);
  /** The name of each group's termination hook. */
  readonly hooks = new Map<string, string>();
  readonly aws: AwsProxy;
  readonly downloads: string[] = [];
  /** What a real cluster would not have survived, such as a join before `ready`. */
  readonly violations: string[] = [];
  readonly bucket: string;
  readonly snapshotBucket: string;
  readonly snapshotFolder: string;
  readonly serverHost: string;
  loadBalancerIsUp = true;
  /** A cluster that none of the machines runs. */
  hasOutsideCluster = false;
  failingDownloads = 0;
  /** Whether sleeps end only through `letOthersPoll`. */
  isClockStopped = false;
  newEtcd: () => Etcd = () => new MemoryEtcd();
  /** Sees a server that is a member of etcd, just before it registers its Node. */
  beforeRegistration: (machine: Machine) => void | Promise<void> = () => undefined;
  /** Sees each request of kubectl's after its effect. */
  afterKubectl: (machine: Machine, method: string, path: string) => void | Promise<void> = () => undefined;
  private turns: Promise<unknown> = Promise.resolve();
  /** Sees each stand-in's call after its effect, and may answer in its place. */
  onCommand: (machine: Machine, command: string) => Result | undefined | Promise<Result | undefined> = () =>
    undefined;
  private readonly sleepers = new Map<Machine, () => void>();
  private readonly server = createServer((message, response) => void this.serve(message, response));
  private readonly url = listen(this.server).then((port) => `http://127.0.0.1:${port}`);
  // Time passes only when every running machine sleeps, so that no test waits and none polls in vain.
  private readonly clock = setInterval(() => {
    if (this.isClockStopped) return;
    if (this.machines.every((machine) => !machine.running || this.sleepers.has(machine))) this.wake();
  }, 20);

  constructor(
    readonly account: Account,
    readonly servers: Pool,
    private readonly warmCli: string,
  ) {
    const settings = fileOf(servers.userData, "/etc/rke2-bootstrap/settings")!;
    const setting = (name: string): string => new RegExp(`^${name}=(.*)$`, "m").exec(settings)![1];
    this.bucket = setting("BUCKET");
    this.snapshotBucket = setting("SNAPSHOT_BUCKET");
    this.snapshotFolder = setting("SNAPSHOT_FOLDER");
    this.serverHost = setting("SERVER_HOST");
    this.aws = new AwsProxy(account.sandbox.url, this.autoScaling);
  }

  /** Forgets the cluster that an earlier test founded. */
  async clear(): Promise<this> {
    for (const key of ["election.json", "rke2.yaml"]) await this.account.delete(`${this.bucket}/${key}`);
    for (const key of await this.account.keys(this.snapshotBucket)) {
      await this.account.delete(`${this.snapshotBucket}/${key}`);
    }
    return this;
  }

  async launch(options: MachineOptions = {}, pool = this.servers): Promise<Machine> {
    const root = mkdtempSync(join(this.account.sandbox.directory, "root-"));
    // A low timeout ends a test that would otherwise wait for ever.
    const settings = { TIMEOUT_SECONDS: 300, ...options.settings };
    const instance = await this.account.launch(pool);
    const machine = new Machine(
      instance,
      root,
      pool,
      { ...options, settings },
      { world: await this.url, warmCli: this.warmCli },
      this,
    );
    this.machines.push(machine);
    return machine;
  }

  async terminate(machine: Machine): Promise<void> {
    machine.terminated = true;
    machine.cutPower();
    this.sleepers.delete(machine);
    await this.account.terminate(machine.id);
  }

  async record(): Promise<any> {
    return JSON.parse((await this.account.get(`${this.bucket}/election.json`)) ?? "null");
  }

  /** Lets every other running machine look around once more, and returns when they all sleep again. */
  async letOthersPoll(busy?: Machine): Promise<void> {
    const settle = async (): Promise<void> => {
      while (this.machines.some((each) => each !== busy && each.running && !this.sleepers.has(each))) {
        await new Promise((done) => setTimeout(done, 20));
      }
    };
    await settle();
    this.wake();
    await settle();
  }

  /** Runs what touches etcd one action at a time, which stands for the API server's and etcd's own ordering. */
  inTurn<Outcome>(action: () => Promise<Outcome>): Promise<Outcome> {
    const outcome = this.turns.then(action);
    this.turns = outcome.catch(() => undefined);
    return outcome;
  }

  /** The servers that the load balancer sends requests to. */
  targets(): Machine[] {
    const servers = this.loadBalancerIsUp ? this.autoScaling.inService(this.servers) : [];
    return servers.filter(({ rke2 }) => rke2.isUp && !rke2.hasLeft);
  }

  noteFounding(founder: Machine): void {
    const isServer = (each: Machine): boolean =>
      each !== founder && each.role === "server" && !each.terminated;
    if (this.hasOutsideCluster || this.machines.some((each) => isServer(each) && each.outcome)) {
      this.violations.push(`${founder.id} founds a second cluster`);
    }
  }

  async noteJoin({ id }: Machine): Promise<void> {
    const record = await this.record();
    if (record ? record.state !== "ready" : !this.hasOutsideCluster) {
      this.violations.push(`${id} joins before the cluster is ready`);
    }
  }

  /** How RKE2 started on each machine that is still there, sorted. */
  outcomes(): (string | undefined)[] {
    const alive = this.machines.filter(({ terminated }) => !terminated);
    return alive.map(({ outcome }) => outcome).sort();
  }

  logs(): string {
    return this.machines.map(({ id, log, rke2 }) => `--- ${id}\n${log}${rke2.journal}`).join("\n");
  }

  async end(): Promise<void> {
    clearInterval(this.clock);
    for (const machine of this.machines) if (!machine.terminated) await this.terminate(machine);
    await this.turns;
    for (const { etcd } of this.clusters) etcd.end();
    this.server.close().closeAllConnections();
  }

  private wake(): void {
    for (const wake of this.sleepers.values()) wake();
    this.sleepers.clear();
  }

  private async serve(message: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, id, kind, target] = /^\/([^/]+)\/([a-z]+)(.*)$/.exec(message.url!)!;
    const { method = "GET", headers } = message;
    const body = await readBody(message).catch(() => Buffer.of());
    const request = { method, headers, body, target: target || "/", url: new URL(target, "http://world") };
    const machine = this.machines.find((each) => each.id === id)!;
    const reply = await this.route(kind, machine, request);
    if (reply) response.writeHead(reply.status, reply.headers).end(reply.body);
    else response.destroy();
  }

  private async route(kind: string, machine: Machine, request: Request): Promise<Reply | undefined> {
    if (kind === "aws") return this.aws.answer(machine, request);
    if (kind === "metadata") return metadata(machine, request);
    if (kind === "web") return this.web(machine, request.target.slice(1));
    if (kind === "api") return this.api(machine, request);
    const command = request.body.toString().split("\0").slice(0, -1).join(" ");
    machine.commands.push(command);
    const usual = await this.command(machine, command, String(request.headers["rke2-token"] ?? ""));
    const [status, output = ""] = (await this.onCommand(machine, command)) ?? usual;
    return { status: 200, body: `${status}${output}` };
  }

  /** The cluster whose API answers this machine at that host. */
  private clusterAt({ rke2 }: Machine, host: string): Cluster | undefined {
    if (host === this.serverHost) return this.targets()[0]?.rke2.cluster;
    return host === "127.0.0.1" && rke2.isUp && !rke2.hasLeft ? rke2.cluster : undefined;
  }

  private async api(machine: Machine, request: Request): Promise<Reply | undefined> {
    const [, host, path] = /^\/([^/]+)(.*)$/.exec(request.url.pathname)!;
    const reply = await this.inTurn(async () => {
      const cluster = this.clusterAt(machine, host);
      return cluster && answerKubectl(cluster, path, request);
    }).catch(() => undefined);
    await this.afterKubectl(machine, request.method, path);
    return reply ?? { status: 503 };
  }

  private web(machine: Machine, address: string): Reply {
    if (address === `${this.serverHost}:9345/ping`) {
      const answers = this.targets().length > 0 || (this.loadBalancerIsUp && this.hasOutsideCluster);
      return { status: answers ? 200 : 503 };
    }
    // k3s: handler in pkg/etcd/etcd.go asks for no password on loopback.
    if (address === "127.0.0.1:9345/db/info") {
      const body = this.clusterAt(machine, "127.0.0.1")?.memberList();
      return { status: body ? 200 : 503, body };
    }
    this.downloads.push(address);
    return this.failingDownloads-- > 0 ? { status: 503 } : { status: 200, body: RKE2_INSTALLER };
  }

  private async command(machine: Machine, command: string, token: string): Promise<Result> {
    const { rke2, options } = machine;
    const [program, ...words] = command.split(" ");
    if (program === "sleep") await new Promise<void>((wake) => this.sleepers.set(machine, wake));
    if (program === "uname")
      return [0, words[0] === "-m" ? (machine.options.architecture ?? "x86_64") : "6.12"];
    if (command === "aws --version") return [0, `aws-cli/${machine.options.awsVersion} Python/3.12`];
    if (command === "rke2 --version") return [0, `rke2 version ${rke2.version} (6ce1a80)`];
    if (command.startsWith("rke2 server")) return [(await rke2.command(words.slice(1), token)) ? 0 : 1];
    if (command.startsWith("rpm -q")) return [options.packages?.includes(words[1]) ? 0 : 1];
    if (/^(yum|apt-get|zypper) .*install/.test(command)) machine.install(words.at(-1)!);
    if (command.startsWith("rpm -U")) machine.install("unzip");
    if (program === "unzip") {
      machine.write("/opt/rke2-download/aws/install", '#!/bin/bash\nsystemctl installed aws "$@"', 0o755);
    }
    if (command.startsWith("systemctl installed")) machine.install(words[1]);
    if (command.startsWith("systemctl installed rke2")) {
      rke2.version = words[4] || rke2.version;
      machine.write("/usr/local/share/rke2/rke2-cis-sysctl.conf", "kernel.panic=10\n");
    }
    if (command.startsWith("systemctl start")) await rke2.start();
    if (command.startsWith("systemctl stop")) rke2.stop();
    if (command === `systemctl enable rke2-${machine.role}`) rke2.isEnabled = true;
    if (command === "systemctl enable --now rke2-remove-terminated.timer") machine.hasTimer = true;
    if (/^systemctl is-.* rke2-|\/readyz$/.test(command)) return [(await rke2.poll()) ? 0 : 1];
    return [command.startsWith("systemctl is-") && !options.units?.includes(words.at(-1)!) ? 1 : 0];
  }
}

/** IMDSv2 only. */
function metadata(machine: Machine, { method, target, headers }: Request): Reply {
  if (method === "PUT" && target === "/latest/api/token") return { status: 200, body: "session" };
  if (headers["x-aws-ec2-metadata-token"] !== "session") return { status: 401 };
  const body = {
    "/latest/meta-data/instance-id": machine.id,
    "/latest/meta-data/placement/availability-zone": "eu-west-1a",
    "/latest/meta-data/local-hostname": `${machine.hostname}.eu-west-1.compute.internal example.com`,
  }[target];
  return { status: body ? 200 : 404, body };
}
