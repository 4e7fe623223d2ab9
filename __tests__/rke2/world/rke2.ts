// The stand-in for RKE2 v1.35.7+rke2r1. Each refusal names the source that makes it: "rke2" is rancher/rke2 at that
// tag, and "k3s" is k3s-io/k3s, which RKE2 embeds.
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { Cluster, type Bootstrap } from "./cluster.js";
import type { Machine } from "./machine.js";
import { CRITICAL, isFlag, labelsOf, Refusal } from "./rke2-config.js";
import type { World } from "./world.js";

const DATA = "/var/lib/rancher/rke2/server";
const PASSWD = `${DATA}/cred/passwd`;
const NODE_PASSWORD = "/etc/rancher/node/password";

type Config = Record<string, any>;

/** RKE2 and its systemd unit on one machine. */
export class Rke2 {
  /** What RKE2 logged when it refused to go on. */
  journal = "";
  version = "v1.35.7+rke2r1";
  isEnabled = false;
  isUp = false;
  /** Whether it has left etcd, and has stopped its static pods. */
  hasLeft = false;
  cluster?: Cluster;
  /** Its name in etcd. */
  member?: string;
  private isWanted = false;
  private authority?: string;

  constructor(
    private readonly machine: Machine,
    private readonly world: World,
  ) {}

  get nodeName(): string {
    return this.machine.config()["node-name"] ?? this.machine.hostname;
  }

  async start(): Promise<void> {
    this.isWanted = true;
    await this.poll();
  }

  /** The unit has Restart=always, so RKE2 tries again whenever somebody looks. */
  async poll(): Promise<boolean> {
    if (this.isWanted && !this.isUp) await this.attempt(() => this.run());
    return this.isUp && !this.hasLeft && (this.cluster?.etcd.hasQuorum() ?? true);
  }

  stop(): void {
    this.isWanted = this.isUp = false;
    if (this.member) this.cluster!.etcd.stop(this.member);
  }

  /** `rke2 server` from a script. True if it succeeded. */
  command(args: string[], tokenVariable?: string): Promise<boolean> {
    return this.attempt(async () => {
      const flags = args.map((arg) => /^--([^=]+)(?:=(.*))?$/.exec(arg)!.slice(1));
      const unknown = flags.find(([name]) => !isFlag("server", name));
      if (unknown) throw new Refusal(`flag provided but not defined: -${unknown[0]}`);
      const given = Object.fromEntries(flags.map(([name, value = "true"]) => [name, value]));
      await this.restore({ token: tokenVariable, ...this.config(), ...given });
    });
  }

  private attempt(action: () => Promise<void>): Promise<boolean> {
    return this.world.inTurn(action).then(
      () => true,
      (cause) => {
        this.journal += `${cause instanceof Refusal ? cause.message : cause.stack}\n`;
        return false;
      },
    );
  }

  private config(): Config {
    const config = this.machine.config();
    // k3s: pkg/configfilearg/parser.go skips a key that is no flag, so the setting would be lost without a word.
    for (const key of Object.keys(config).filter((name) => !isFlag(this.machine.role, name))) {
      this.world.violations.push(`${this.machine.id} has the unknown key ${key}`);
    }
    return config;
  }

  private async run(): Promise<void> {
    if (this.isUp || this.machine.terminated) return;
    this.runStartPre();
    const config = this.config();
    const labels = labelsOf(config);
    if (config.server !== undefined && !this.cluster) await this.world.noteJoin(this.machine);
    if (config.server !== undefined && this.world.hasOutsideCluster) this.machine.outcome = "joined";
    else {
      await (this.machine.role === "server" ? this.runServer(config) : this.runAgent(config));
      if (this.member) await this.world.beforeRegistration(this.machine);
      if (this.machine.terminated) return this.stop();
      await this.cluster!.register(this.machine, labels, config);
    }
    this.isUp = true;
  }

  private runStartPre(): void {
    const folder = `/etc/systemd/system/rke2-${this.machine.role}.service.d`;
    const { root } = this.machine;
    for (const name of existsSync(root + folder) ? readdirSync(root + folder) : []) {
      const path = /^\[Service\]\nExecStartPre=\/bin\/rm -f "(\/.+)"\n$/.exec(
        this.machine.read(`${folder}/${name}`)!,
      );
      if (!path) throw new Error(`The stand-in cannot run ${name}.`);
      rmSync(join(root, path[1]), { force: true });
    }
  }

  private async runServer(config: Config): Promise<void> {
    const token = this.secret(config, "token")!;
    if (this.member) this.cluster!.etcd.resume(this.member);
    else if (config.server === undefined) await this.found(config);
    else await this.join(config, token);
    const bootstrap = await this.decrypt(token);
    // k3s: ReconcileBootstrapData in pkg/cluster/bootstrap.go. It recreates a file that is missing.
    if ((this.machine.read(PASSWD) ?? bootstrap.passwd) !== bootstrap.passwd) {
      throw new Refusal(`${PASSWD} newer than datastore and could cause a cluster outage`);
    }
    this.writeCredentials(config);
  }

  private async found(config: Config, snapshot?: Buffer): Promise<void> {
    this.world.noteFounding(this.machine);
    const cluster = new Cluster(this.world);
    const member = this.newMemberName();
    await cluster.etcd.found(member, snapshot).catch((cause) => {
      throw new Refusal(`failed to restore the snapshot: ${cause.message}`);
    });
    if (!snapshot) {
      const bootstrap = {
        token: this.secret(config, "token"),
        passwd: this.passwd(config),
        authority: randomUUID(),
      };
      await cluster.etcd.put("bootstrap", bootstrap);
    }
    this.becomeMember(cluster, member, "founded");
  }

  private async join(config: Config, token: string): Promise<void> {
    const peer = this.reachServer(config);
    const cluster = peer.rke2.cluster!;
    if (!peer.read(PASSWD)!.includes(`${token},server,`)) throw new Refusal("not authorized");
    // k3s: compareConfig in pkg/cluster/bootstrap.go.
    const differing = CRITICAL.filter(
      (key) => String(config[key] ?? false) !== String(peer.config()[key] ?? false),
    );
    if (differing.length > 0) throw new Refusal(`critical configuration value mismatch: ${differing.join()}`);
    // The kubeconfig is signed with the CA that a server has fetched by now.
    this.writeKubeconfig();
    // k3s: join in pkg/etcd/etcd.go.
    if (cluster.etcd.members.some((name) => name.slice(0, -9) === this.nodeName)) {
      throw new Refusal("duplicate node name found, please use a unique name for this node");
    }
    const member = this.newMemberName();
    await cluster.etcd.join(member).catch((cause) => {
      throw new Refusal(`Waiting for other members to finish joining etcd cluster: ${cause.message}`);
    });
    this.becomeMember(cluster, member, "joined");
  }

  private async runAgent(config: Config): Promise<void> {
    const server = this.reachServer(config);
    const cluster = server.rke2.cluster!;
    if (!server.read(PASSWD)!.includes(`${this.secret(config, "token")},`))
      throw new Refusal("not authorized");
    const { authority } = (await cluster.etcd.list("bootstrap"))[0];
    if ((this.authority ??= authority) !== authority)
      throw new Refusal("certificate signed by unknown authority");
    // rke2-docs: "How Agent Node Registration Works" in advanced.md.
    if (!this.machine.read(NODE_PASSWORD)) this.machine.write(NODE_PASSWORD, randomUUID());
    const [password] = await cluster.etcd.list(`passwords/${this.nodeName}/`);
    if (password && password !== this.machine.read(NODE_PASSWORD)) {
      throw new Refusal("Node password rejected, duplicate hostname");
    }
    await cluster.etcd.put(`passwords/${this.nodeName}/`, this.machine.read(NODE_PASSWORD));
    // Kubernetes' version skew policy.
    const minor = ({ version }: Rke2): number => Number(version.split(".")[1]);
    if (cluster.servers().some(({ rke2 }) => minor(rke2) < minor(this))) {
      this.world.violations.push(`${this.machine.id} is ahead of a server`);
    }
    this.cluster = cluster;
    this.machine.outcome = "joined";
  }

  /** k3s: the ClusterReset branch of pkg/cli/server/server.go, then Reset in pkg/etcd/etcd.go. */
  private async restore(config: Config): Promise<void> {
    const path: string = config["cluster-reset-restore-path"];
    if (!config["cluster-reset"] || !path)
      throw new Error("The stand-in runs only a restore in the foreground.");
    if (config.server) throw new Refusal("cannot perform cluster-reset while server URL is set");
    if (!config.token && !this.machine.read(`${DATA}/token`)) {
      throw new Refusal(`${DATA}/token does not exist, please pass --token to complete the restoration`);
    }
    if (String(config["etcd-s3"]) === "true") throw new Refusal("failed to download snapshot from S3");
    // RKE2 changes to its data folder before it looks.
    if (!isAbsolute(path) || !existsSync(path))
      throw new Refusal(`etcd: snapshot path does not exist: ${path}`);
    // k3s-io/k3s#14526.
    if (path.endsWith(".zip"))
      throw new Refusal(`open ${DATA}/db/snapshots${path}: no such file or directory`);
    this.stop();
    this.machine.outcome = undefined;
    await this.found(config, readFileSync(path));
    try {
      await this.decrypt(this.secret(config, "token")!);
      this.writeCredentials(config);
    } finally {
      this.stop();
    }
  }

  private reachServer(config: Config): Machine {
    const host = /^https:\/\/(.+):9345$/.exec(config.server)?.[1];
    const [server] = host === this.world.serverHost ? this.world.targets() : [];
    if (!server) throw new Refusal(`failed to get CA certs from ${config.server}`);
    // rke2-docs: tls-san-security in reference/server_config.md.
    if (!server.config()["tls-san"].includes(host)) throw new Refusal(`certificate is not valid for ${host}`);
    return server;
  }

  /** k3s: getBootstrapKeyFromStorage in pkg/cluster/storage.go. */
  private async decrypt(token: string): Promise<Bootstrap> {
    const [bootstrap] = await this.cluster!.etcd.list("bootstrap");
    if (bootstrap.token === token) return bootstrap;
    throw new Refusal("bootstrap data already found and encrypted with different token");
  }

  /** k3s: genUsers in pkg/daemons/control/deps/deps.go, which changes the file and leaves the datastore as it is. */
  private writeCredentials(config: Config): void {
    this.machine.write(PASSWD, this.passwd(config));
    this.machine.write(`${DATA}/token`, this.secret(config, "token")!);
    this.writeKubeconfig();
  }

  private writeKubeconfig(): void {
    this.machine.write(
      "/etc/rancher/rke2/rke2.yaml",
      `server: https://127.0.0.1:6443\nmade-by: ${this.machine.id}\n`,
    );
  }

  private passwd(config: Config): string {
    const token = this.secret(config, "token");
    return `${this.secret(config, "agent-token") ?? token},node,\n${token},server,\n`;
  }

  private secret(config: Config, name: string): string | undefined {
    const file = config[`${name}-file`];
    const text = file === undefined ? config[name] : this.machine.read(file);
    if (file !== undefined && text === undefined)
      throw new Refusal(`Waiting for file "${file}" to be created`);
    return text?.trim();
  }

  private newMemberName(): string {
    return `${this.nodeName}-${randomUUID().slice(0, 8)}`;
  }

  private becomeMember(cluster: Cluster, member: string, outcome: "founded" | "joined"): void {
    [this.cluster, this.member, this.machine.outcome] = [cluster, member, outcome];
    if (this.machine.terminated) this.stop();
  }
}
