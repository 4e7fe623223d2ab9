import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { parse } from "yaml";
import { tool } from "../../sandbox/index.js";
import type { Pool } from "./pool.js";
import { filesOf } from "./user-data.js";

/** The only real programs on a machine's PATH. None of them reaches outside the paths that it is given. */
const REAL = "bash sh cat chmod env grep head install ln mkdir mv od rm sed sha256sum sort touch tr date";
const STAND_INS = "curl sleep systemctl kubectl uname useradd sysctl update-ca-certificates update-ca-trust";
const PACKAGE_MANAGERS = "yum apt-get zypper rpm";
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
  private child?: ChildProcess;
  private interrupted = false;

  constructor(
    readonly id: string,
    readonly root: string,
    readonly pool: Pool,
    readonly options: MachineOptions,
    private readonly urls: { world: string; warmCli: string },
  ) {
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
      this.child = spawn(join(this.root, script), {
        cwd: this.root,
        env: this.environment(),
        detached: true,
      });
      for (const stream of [this.child.stdout!, this.child.stderr!]) {
        stream.on("data", (text) => (this.log += text));
      }
      const [status] = await once(this.child, "close");
      this.child = undefined;
      passed &&= status === 0;
    }
    this.running = false;
    return passed;
  }

  /** Ends the running script and its children at once, as a power cut does. */
  cutPower(): void {
    this.interrupted = true;
    if (this.child?.exitCode === null) process.kill(-this.child.pid!, "SIGKILL");
  }

  private environment(): Record<string, string> {
    const world = `${this.urls.world}/${this.id}`;
    return {
      PATH: join(this.root, "bin"),
      HOME: this.root,
      RKE2_BOOTSTRAP_ROOT: this.root,
      REAL_CURL: onPath("curl"),
      WORLD: world,
      WARM_CLI: this.urls.warmCli,
      AWS_EC2_METADATA_SERVICE_ENDPOINT: `${world}/metadata/`,
      AWS_ENDPOINT_URL: `${world}/aws`,
      AWS_ACCESS_KEY_ID: "test",
      AWS_SECRET_ACCESS_KEY: "test",
    };
  }
}
