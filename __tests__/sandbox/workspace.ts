import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { TerraformStack } from "cdktf";
import { synthStack } from "../../src/testing/synth.js";
import { Graph } from "./graph.js";
import { type Environment, failure, type RunOptions, runProgram, type RunResult } from "./run.js";
import { link, tool } from "./tools.js";

/** A stack, which is synthesized with its validations, or Terraform JSON as text or as an object. */
export type Configuration = TerraformStack | string | object;

export interface WorkspaceOptions {
  /** @default "terraform" */
  readonly engine?: "terraform" | "tofu";
  /** A state to start from, as text or as an object. */
  readonly state?: string | object;
  /** Variables for every command, such as `asCaller(...)`. */
  readonly env?: Environment;
}

export interface PlanOptions {
  /** Terraform's input variables. */
  readonly variables?: Record<string, unknown>;
  /** More arguments, such as `-refresh=false`, `-destroy` or `-target=...`. */
  readonly args?: string[];
  readonly env?: Environment;
}

export interface ResourceChange {
  readonly address: string;
  readonly previous_address?: string;
  readonly mode: "managed" | "data";
  readonly type: string;
  readonly name: string;
  readonly change: { actions: string[]; before: any; after: any; after_unknown: any; [key: string]: any };
}

/** The output of `terraform show -json` for a saved plan. */
export interface Plan {
  readonly resource_changes: ResourceChange[];
  readonly [key: string]: any;
}

/** Where a workspace keeps its files, and how its commands find their surroundings. */
export interface WorkspaceHost {
  readonly directory: string;
  environment(): Promise<Environment>;
}

const PLAN_FILE = "saved.tfplan";
// Most of an apply is the provider waiting, and waits overlap.
const PLAN_FLAGS = ["-input=false", "-no-color", "-compact-warnings", "-parallelism=40"];

/**
 * A folder with one configuration and its state, worked on by real Terraform or OpenTofu.
 * Every method throws with Terraform's output when Terraform fails. None needs `init()` first.
 * Stacks of one host read each other's state, so cross-stack references work: apply the producer first.
 */
export class Workspace {
  readonly directory: string;
  private readonly stateFile: string;
  private stateName?: string;
  private needsInit = false;

  constructor(
    private readonly host: WorkspaceHost,
    configuration: Configuration,
    private readonly options: WorkspaceOptions = {},
  ) {
    mkdirSync(join(host.directory, "workspaces"), { recursive: true });
    this.directory = mkdtempSync(join(host.directory, "workspaces/w-"));
    this.stateFile = join(this.directory, "terraform.tfstate");
    const { state } = options;
    if (state) writeFileSync(this.stateFile, typeof state === "string" ? state : JSON.stringify(state));
    this.update(configuration);
  }

  /** Replaces the configuration and keeps the state. */
  update(configuration: Configuration): this {
    const json = toJson(configuration);
    const localBackend = json.terraform?.backend?.local;
    if (localBackend) {
      // Its path is in the checkout, and any backend block would need an `init`.
      this.stateName = basename(localBackend.path ?? this.stateFile);
      delete json.terraform.backend;
    }
    for (const remote of Object.values<any>(json.data?.terraform_remote_state ?? {})) {
      if (remote.backend === "local") remote.config.path = this.sharedState(basename(remote.config.path));
    }
    this.needsInit = Boolean(json.terraform?.backend ?? json.module);
    writeFileSync(join(this.directory, "cdk.tf.json"), JSON.stringify(json, null, 2));
    return this;
  }

  /** Runs any Terraform command here. */
  async run(args: string[], options: RunOptions = {}): Promise<RunResult> {
    if (this.needsInit && args[0] !== "init") await this.init();
    const env = {
      ...(await this.host.environment()),
      // Keeps registry logins apart. The Helm provider ignores HELM_REGISTRY_CONFIG for them.
      HELM_CONFIG_HOME: join(this.directory, "helm"),
      TF_DISABLE_PLUGIN_TLS: "1",
      ...this.options.env,
      ...options.env,
    };
    return runProgram(tool(this.options.engine ?? "terraform"), args, {
      ...options,
      cwd: this.directory,
      env,
    });
  }

  /** Runs by itself when the configuration has a module or a remote backend. */
  async init(): Promise<void> {
    await this.run(["init", "-input=false", "-no-color"]);
    this.needsInit = false;
  }

  /** `plan()` validates too, so do not pay for both. */
  async validate(): Promise<void> {
    await this.run(["validate", "-no-color"]);
  }

  /** Saves a plan, which `applySavedPlan()` applies, and gives its JSON form. */
  async plan(options: PlanOptions = {}): Promise<Plan> {
    await this.runPlanning(["plan", `-out=${PLAN_FILE}`], options);
    const { stdout } = await this.run(["show", "-json", PLAN_FILE], { env: options.env });
    return { resource_changes: [], ...JSON.parse(stdout) };
  }

  /** The plan as people read it, or "" if it is empty. Cheaper than `plan()`: `expect(await diff()).toBe("")`. */
  async diff(options: PlanOptions = {}): Promise<string> {
    const result = await this.runPlanning(["plan", "-detailed-exitcode"], options, true);
    if (result.code === 0) return "";
    if (result.code !== 2) throw failure(["plan"], result);
    return result.stdout.replace(/^.*: (Refreshing state|Reading|Read complete|Still reading).*\n/gm, "");
  }

  /** The errors of a plan that must fail, on one line since Terraform wraps them. Throws if it passes. */
  async planError(options: PlanOptions = {}): Promise<string> {
    const { code, stdout, stderr } = await this.runPlanning(["plan"], options, true);
    if (code === 0) throw new Error(`The plan was expected to fail, and passed:\n${stdout.slice(-2000)}`);
    return stderr.replace(/\s+/g, " ").trim();
  }

  /** Applies, and gives the outputs. */
  async apply(options: PlanOptions = {}): Promise<Record<string, any>> {
    this.shareState();
    await this.runPlanning(["apply", "-auto-approve"], options);
    return this.outputs();
  }

  async applySavedPlan(options: Pick<PlanOptions, "env"> = {}): Promise<Record<string, any>> {
    this.shareState();
    await this.run(["apply", ...PLAN_FLAGS, PLAN_FILE], options);
    return this.outputs();
  }

  async destroy(options: PlanOptions = {}): Promise<void> {
    await this.runPlanning(["destroy", "-auto-approve"], options);
  }

  /** The state file's content. */
  async state(): Promise<any> {
    if (existsSync(this.stateFile)) return JSON.parse(readFileSync(this.stateFile, "utf8"));
    return JSON.parse((await this.run(["state", "pull"])).stdout);
  }

  /** Each output's value by its name, sensitive ones included. */
  async outputs(): Promise<Record<string, any>> {
    const outputs = Object.entries<{ value: unknown }>((await this.state()).outputs ?? {});
    return Object.fromEntries(outputs.map(([name, { value }]) => [name, value]));
  }

  async graph(): Promise<Graph> {
    return new Graph((await this.run(["graph"])).stdout);
  }

  private runPlanning(command: string[], options: PlanOptions, allowFailure = false): Promise<RunResult> {
    writeFileSync(join(this.directory, "terraform.tfvars.json"), JSON.stringify(options.variables ?? {}));
    return this.run([...command, ...PLAN_FLAGS, ...(options.args ?? [])], { env: options.env, allowFailure });
  }

  private sharedState(name: string): string {
    return join(this.host.directory, "states", name);
  }

  private shareState(): void {
    if (this.stateName) link(this.stateFile, this.sharedState(this.stateName));
  }
}

function toJson(configuration: Configuration): any {
  if (typeof configuration === "string") return JSON.parse(configuration);
  if ("toTerraform" in configuration) return JSON.parse(synthStack(configuration as TerraformStack));
  return structuredClone(configuration);
}
