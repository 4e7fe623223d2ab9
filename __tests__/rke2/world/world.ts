import { mkdtempSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { join } from "node:path";
import { listen, readBody, type Reply, type Request } from "../../sandbox/server/http.js";
import type { Account } from "./account.js";
import { AwsProxy } from "./aws-proxy.js";
import { Machine, type MachineOptions } from "./machine.js";
import type { Pool } from "./pool.js";
import { fileOf } from "./user-data.js";

type Result = [status: number, output?: string];

const RKE2_INSTALLER =
  'systemctl installed rke2 "$INSTALL_RKE2_TYPE" "$INSTALL_RKE2_METHOD" "$INSTALL_RKE2_VERSION" "$INSTALL_RKE2_ARTIFACT_URL"';

/** Everything around the machines of one test, on one loopback port: AWS, metadata, downloads, RKE2 and time. */
export class World {
  readonly machines: Machine[] = [];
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
  /** Sees each stand-in's call after its effect, and may answer in its place. */
  onCommand: (machine: Machine, command: string) => Result | undefined | Promise<Result | undefined> = () =>
    undefined;
  private readonly sleepers = new Map<Machine, () => void>();
  private readonly server = createServer((message, response) => void this.serve(message, response));
  private readonly url = listen(this.server).then((port) => `http://127.0.0.1:${port}`);
  // Time passes only when every running machine sleeps, so that no test waits and none polls in vain.
  private readonly clock = setInterval(() => {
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
    this.aws = new AwsProxy(account.sandbox.url);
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
    const id = await this.account.launch(pool);
    const machine = new Machine(
      id,
      root,
      pool,
      { ...options, settings },
      { world: await this.url, warmCli: this.warmCli },
    );
    this.machines.push(machine);
    return machine;
  }

  async terminate(machine: Machine): Promise<void> {
    machine.terminated = true;
    machine.cutPower();
    await this.account.terminate(machine.id);
  }

  async record(): Promise<any> {
    return JSON.parse((await this.account.get(`${this.bucket}/election.json`)) ?? "null");
  }

  /** Lets every other running machine look around once more, and returns when they all sleep again. */
  async letOthersPoll(busy: Machine): Promise<void> {
    const settle = async (): Promise<void> => {
      while (this.machines.some((each) => each !== busy && each.running && !this.sleepers.has(each))) {
        await new Promise((done) => setTimeout(done, 20));
      }
    };
    await settle();
    this.wake();
    await settle();
  }

  /** How RKE2 started on each machine that is still there, sorted. */
  outcomes(): (string | undefined)[] {
    const alive = this.machines.filter(({ terminated }) => !terminated);
    return alive.map(({ outcome }) => outcome).sort();
  }

  logs(): string {
    return this.machines.map(({ id, log }) => `--- ${id}\n${log}`).join("\n");
  }

  async end(): Promise<void> {
    clearInterval(this.clock);
    for (const machine of this.machines) await this.terminate(machine);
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
    if (kind === "web") return this.web(request.target.slice(1));
    const command = request.body.toString().split("\0").slice(0, -1).join(" ");
    machine.commands.push(command);
    const usual = await this.command(machine, command);
    const [status, output = ""] = (await this.onCommand(machine, command)) ?? usual;
    return { status: 200, body: `${status}${output}` };
  }

  private web(address: string): Reply {
    if (address === `${this.serverHost}:9345/ping`) {
      const serving = this.machines.some(
        (each) => each.pool.group === this.servers.group && each.outcome && !each.terminated,
      );
      return { status: this.loadBalancerIsUp && (serving || this.hasOutsideCluster) ? 200 : 503 };
    }
    this.downloads.push(address);
    return this.failingDownloads-- > 0 ? { status: 503 } : { status: 200, body: RKE2_INSTALLER };
  }

  private async command(machine: Machine, command: string): Promise<Result> {
    const [program, ...words] = command.split(" ");
    if (program === "sleep") await new Promise<void>((wake) => this.sleepers.set(machine, wake));
    if (program === "uname")
      return [0, words[0] === "-m" ? (machine.options.architecture ?? "x86_64") : "6.12"];
    if (command === "aws --version") return [0, `aws-cli/${machine.options.awsVersion} Python/3.12`];
    if (command === "rke2 --version") return [0, "rke2 version v1.35.7+rke2r1 (6ce1a80)"];
    if (/^(yum|apt-get|zypper) .*install/.test(command)) machine.install(words.at(-1)!);
    if (command.startsWith("rpm -U")) machine.install("unzip");
    if (program === "unzip") {
      machine.write("/opt/rke2-download/aws/install", '#!/bin/bash\nsystemctl installed aws "$@"', 0o755);
    }
    if (command.startsWith("systemctl installed")) machine.install(words[1]);
    if (command.startsWith("systemctl installed rke2")) {
      machine.write("/usr/local/share/rke2/rke2-cis-sysctl.conf", "kernel.panic=10\n");
    }
    if (command.startsWith("systemctl start")) await this.startRke2(machine);
    if (/^systemctl is-.* rke2-|\/readyz$/.test(command)) return [machine.outcome ? 0 : 1];
    return [command.startsWith("systemctl is-") ? 1 : 0];
  }

  /** As RKE2 does, a server with no `server` in its configuration founds a cluster. */
  private async startRke2(machine: Machine): Promise<void> {
    if (machine.outcome) return;
    const { server } = machine.config();
    if (server !== undefined) {
      if (server !== `https://${this.serverHost}:9345`) this.violations.push(`${machine.id} joins ${server}`);
      const record = await this.record();
      if (record ? record.state !== "ready" : !this.hasOutsideCluster) {
        this.violations.push(`${machine.id} joins before the cluster is ready`);
      }
    } else if (this.hasOutsideCluster || this.machines.some((each) => each.outcome && !each.terminated)) {
      this.violations.push(`${machine.id} founds a second cluster`);
    }
    machine.outcome = server === undefined ? "founded" : "joined";
    machine.write("/etc/rancher/rke2/rke2.yaml", `server: https://127.0.0.1:6443\nmade-by: ${machine.id}\n`);
  }
}

/** IMDSv2 only. */
function metadata(machine: Machine, { method, target, headers }: Request): Reply {
  if (method === "PUT" && target === "/latest/api/token") return { status: 200, body: "session" };
  if (headers["x-aws-ec2-metadata-token"] !== "session") return { status: 401 };
  const body = {
    "/latest/meta-data/instance-id": machine.id,
    "/latest/meta-data/placement/availability-zone": "eu-west-1a",
    "/latest/meta-data/local-hostname": "ip-10-0-0-1.eu-west-1.compute.internal example.com",
  }[target];
  return { status: body ? 200 : 404, body };
}
