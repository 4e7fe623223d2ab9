import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { parse } from "yaml";
import { tool } from "../../sandbox/index.js";
import type { Pool } from "./pool.js";
import { Rke2 } from "./rke2.js";
import { filesOf } from "./user-data.js";
import type { World } from "./world.js";

/** The only real programs on a machine's PATH. None of them reaches outside the paths that it is given. */
const REAL =
  "bash sh cat chmod env grep gzip head install ln mkdir mv od rm sed sha256sum sort timeout touch tr date";
const STAND_INS =
  "curl shutdown sleep systemctl kubectl uname useradd sysctl update-ca-certificates update-ca-trust";
const PACKAGE_MANAGERS = "yum apt-get zypper rpm";
export const RESUME = "/var/lib/cloud/scripts/per-boot/rke2-bootstrap.sh";
const SCRIPTS = "/var/lib/cloud/instance/scripts";

export interface MachineOptions {
  /** The lines of /etc/os-release. @default Amazon Linux 2023 */
  readonly system?: string;
  /** @default "x86_64" */
  readonly architecture?: string;
  /** What the image holds. "aws" is the real CLI, and the rest are stand-ins. @default aws and iptables */
  readonly programs?: string[];
  /** Makes `aws` a stand-in that has this version. */
  readonly awsVersion?: string;
  /** Starts the AWS CLI afresh for each call, as a node does. @default one loaded process serves all */
  readonly coldCli?: boolean;
  /** The units that are active, beside RKE2's. */
  readonly units?: string[];
  /** The RPMs that `rpm -q` finds. */
  readonly packages?: string[];
  /** @default one from its address */
  readonly hostname?: string;
  /** Laid over the rendered settings. */
  readonly settings?: Record<string, string | number>;
  /** Changes each file before it is written. */
  readonly edit?: (content: string) => string;
  /** Leaves out the scripts after this one. */
  readonly lastScript?: string;
}

function onPath(name: string): string {
  const candidates = process.env.PATH!.split(delimiter).map((folder) => join(folder, name));
  const found = candidates.find((file) => fs.existsSync(file));
  if (!found) throw new Error(`The node script tests need ${name}.`);
  return found;
}

/** An instance: a temporary root, in which real bash runs the rendered user data. */
export class Machine {
  log = "";
  /** Each call of a stand-in, such as "systemctl enable rke2-server". */
  readonly commands: string[] = [];
  /** How RKE2 was started here. */
  outcome?: "founded" | "joined";
  terminated = false;
  running = false;
  hasTimer = false;
  /** Its role's permissions, which an apply changes for running machines too. */
  statements: Pool["statements"];
  readonly id: string;
  readonly address: string;
  readonly hostname: string;
  readonly role: string;
  readonly rke2: Rke2;
  private readonly children = new Map<"boot" | "timer", ChildProcess>();
  private interrupted = false;

  constructor(
    instance: { id: string; address: string },
    readonly root: string,
    readonly pool: Pool,
    readonly options: MachineOptions,
    private readonly urls: { world: string; warmCli: string },
    world: World,
  ) {
    ({ id: this.id, address: this.address } = instance);
    this.hostname = options.hostname ?? `ip-${this.address.replaceAll(".", "-")}`;
    this.role = pool.groupTags.Role;
    this.statements = pool.statements;
    this.rke2 = new Rke2(this, world);
    for (const { path, content, mode } of filesOf(pool.userData)) {
      this.write(path, options.edit?.(content) ?? content, mode);
    }
    const settings = Object.entries(options.settings ?? {}).map(([name, value]) => `${name}=${value}\n`);
    fs.appendFileSync(join(root, "etc/rke2-bootstrap/settings"), settings.join(""));
    this.write("/etc/os-release", options.system ?? 'ID="amzn"\nID_LIKE="fedora"\nVERSION_ID="2023"\n');
    fs.mkdirSync(join(root, "bin"));
    for (const name of REAL.split(" ")) fs.symlinkSync(onPath(name), join(root, "bin", name));
    const programs = options.programs ?? ["aws", "iptables"];
    for (const name of [...`${STAND_INS} ${PACKAGE_MANAGERS}`.split(" "), ...programs]) this.install(name);
  }

  install(name: string): void {
    const real = name === "aws" && !this.options.awsVersion;
    const cli = this.options.coldCli ? tool("aws") : join(__dirname, "warm-aws.sh");
    fs.rmSync(join(this.root, "bin", name), { force: true });
    fs.symlinkSync(real ? cli : join(__dirname, "stand-in.sh"), join(this.root, "bin", name));
  }

  write(path: string, content: string, mode = 0o644): void {
    fs.mkdirSync(dirname(join(this.root, path)), { recursive: true });
    fs.writeFileSync(join(this.root, path), content, { mode });
  }

  read(path: string): string | undefined {
    const file = join(this.root, path);
    return fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined;
  }

  /** RKE2's configuration, merged by RKE2's rule: the last value wins, and `key+` appends. */
  config(): Record<string, any> {
    const dropIns = fs.readdirSync(join(this.root, "etc/rancher/rke2/config.yaml.d")).sort();
    const merged: Record<string, any> = {};
    for (const file of ["config.yaml", ...dropIns.map((name) => `config.yaml.d/${name}`)]) {
      for (const [key, value] of Object.entries(parse(this.read(`/etc/rancher/rke2/${file}`) ?? "") ?? {})) {
        const name = key.replace(/\+$/, "");
        merged[name] = name === key ? value : [merged[name] ?? [], value].flat();
      }
    }
    return merged;
  }

  /** Runs the scripts as cloud-init does: in order, whatever the last one's status. True if all passed. */
  boot(): Promise<boolean> {
    const { lastScript = "99_post.sh" } = this.options;
    const names = fs.readdirSync(join(this.root, SCRIPTS)).filter((name) => name <= lastScript);
    return this.run(...names.sort().map((name) => `${SCRIPTS}/${name}`));
  }

  async run(...scripts: string[]): Promise<boolean> {
    let passed = true;
    this.running = true;
    this.interrupted = false;
    for (const script of scripts) {
      if (this.interrupted) break;
      if (!(await this.spawn("boot", script))) passed = false;
    }
    this.running = false;
    return passed;
  }

  /** One run of the unit that the timer starts, beside whatever else runs. */
  runTimer(): Promise<boolean> {
    const unit = this.read("/etc/systemd/system/rke2-remove-terminated.service")!;
    return this.spawn("timer", /^ExecStart=\/bin\/bash (.*)$/m.exec(unit)![1]);
  }

  /** Ends a script and its children at once. */
  kill(kind: "boot" | "timer"): void {
    const child = this.children.get(kind);
    if (child?.exitCode === null && child.signalCode === null) process.kill(-child.pid!, "SIGKILL");
  }

  cutPower(): void {
    this.interrupted = true;
    this.kill("boot");
    this.kill("timer");
    this.rke2.stop();
  }

  /** Returns when the boot scripts have ended. */
  async stopped(): Promise<void> {
    while (this.running) await new Promise((done) => setTimeout(done, 5));
  }

  /** What follows a power cut. False if the boot script resumed, and failed. */
  async powerOn(): Promise<boolean> {
    const started = this.rke2.isEnabled && this.rke2.start();
    const resumed = this.read(RESUME) === undefined || this.run(RESUME);
    await started;
    return resumed;
  }

  private async spawn(kind: "boot" | "timer", script: string): Promise<boolean> {
    const child = spawn(join(this.root, script), { cwd: this.root, env: this.environment(), detached: true });
    this.children.set(kind, child);
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (this.log += text));
    return (await once(child, "close"))[0] === 0;
  }

  private environment(): Record<string, string> {
    const world = `${this.urls.world}/${this.id}`;
    return {
      PATH: join(this.root, "bin"),
      HOME: this.root,
      RKE2_BOOTSTRAP_ROOT: this.root,
      REAL_CURL: onPath("curl"),
      REAL_KUBECTL: tool("kubectl"),
      WORLD: world,
      WARM_CLI: this.urls.warmCli,
      AWS_EC2_METADATA_SERVICE_ENDPOINT: `${world}/metadata/`,
      AWS_ENDPOINT_URL: `${world}/aws`,
      AWS_ACCESS_KEY_ID: "test",
      AWS_SECRET_ACCESS_KEY: "test",
    };
  }
}
