import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { control, startServer } from "../../src/sandbox/client.js";
import { sandboxEnvironment } from "../../src/sandbox/environment.js";
import { ClusterClient } from "./cluster-client.js";
import { type RunOptions, runProgram, type RunResult } from "./run.js";
import type { AwsCall } from "../../src/sandbox/server/aws/call.js";
import type { Chart } from "../../src/sandbox/server/charts/charts.js";
import type { Controls, ServerAddress } from "../../src/sandbox/server/main.js";
import { PROJECT_ROOT, tool } from "./tools.js";
import { type Configuration, Workspace, type WorkspaceOptions } from "./workspace.js";

export interface SandboxOptions {
  /**
   * Gives each EKS cluster a real control plane, nodes and pods. Without it a cluster's endpoint accepts no connection.
   * @default false
   */
  readonly kubernetes?: boolean;
  /** How long nothing must happen before a wait for pods that cannot land fails. @default 15 */
  readonly quietSeconds?: number;
}

/** Starts a sandbox of its own for a test file. Call `stop()` in `afterAll`. */
export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const directory = mkdtempSync(join(tmpdir(), "sandbox-"));
  return new Sandbox(directory, await startServer({ directory, ...options }));
}

/** Stand-ins for AWS, a cluster and chart repositories, on loopback ports of their own. */
export class Sandbox {
  /** The AWS endpoint, which is also the proxy. */
  readonly url: string;
  /** The endpoint of the first cluster. It answers before there is one, and then takes any EKS token. */
  readonly clusterEndpoint: string;
  /** An administrator's kubeconfig file. It is not in `env`, so that a stack has to log in by itself. */
  readonly kubeconfig: string;
  /** All the variables that a program needs to run in the sandbox. */
  readonly env: Record<string, string>;

  /**
   * Any chart that a stack names is served as a stand-in, with no set-up: it renders the ConfigMap
   * `<release>-values` (see `releaseValues`), and the well-known ones bring pods and CRDs.
   */
  readonly charts = {
    /** Serves a chart with content of your own, or one whose name or version is not plain text in the stack. */
    publish: (chart: Chart): Promise<void> => this.control("publish", chart),
    /** Every chart that has been pulled from an OCI registry, and whether with a password. */
    pulls: () => this.control("pulls"),
  };

  constructor(
    readonly directory: string,
    address: ServerAddress,
  ) {
    this.url = address.url;
    this.clusterEndpoint = address.clusterEndpoint;
    this.kubeconfig = join(directory, "kubeconfig");
    const env = sandboxEnvironment({
      directory,
      url: address.url,
      project: PROJECT_ROOT,
      skipChecksums: true,
    });
    const programs = join(directory, "token-cache");
    cpSync(join(__dirname, "token-cache.sh"), join(programs, "aws"));
    this.env = { ...env, PATH: programs + delimiter + env.PATH, REAL_AWS: tool("aws") };
  }

  /** A Terraform folder with its own state, against this sandbox. */
  workspace(configuration: Configuration, options?: WorkspaceOptions): Workspace {
    return new Workspace(
      { directory: this.directory, environment: async () => this.env },
      configuration,
      options,
    );
  }

  /** Runs a program (`aws`, `helm`, `cdktf`, `bash`, ...) in the sandbox. Throws if it fails, unless `allowFailure`. */
  async run(command: string, args: string[] = [], options: RunOptions = {}): Promise<RunResult> {
    const cwd = resolve(options.cwd ?? this.directory);
    await this.control("serveChartsOf", cwd);
    return runProgram(command, args, { ...options, cwd, env: { ...this.env, ...options.env } });
  }

  /** Runs kubectl as an administrator, and gives what it prints. For standard input, use `run` with `kubeconfig`. */
  async kubectl(...args: string[]): Promise<string> {
    return (await this.run("kubectl", ["--kubeconfig", this.kubeconfig, ...args])).stdout;
  }

  /** One request to the newest cluster's API server as an administrator. Far cheaper than kubectl. */
  kubernetesApi(method: string, path: string, body?: unknown): Promise<{ status: number; body: any }> {
    return this.cluster().kubernetesApi(method, path, body);
  }

  /** The values that a release in the newest cluster was given. */
  releaseValues(namespace: string, release: string): Promise<any> {
    return this.cluster().releaseValues(namespace, release);
  }

  /** One of several clusters. For kubectl, its name is a `--context`. */
  cluster(name?: string): ClusterClient {
    return new ClusterClient((...request) => this.control("kubernetesApi", name ?? null, ...request));
  }

  /** Expires the password of ECR Public and of private ECR, as twelve hours do. */
  rotateToken(): Promise<void> {
    return this.control("rotateToken");
  }

  /** What AWS still holds, in every account and region that was called, such as "eu-west-1 vpc vpc-12ab". */
  leftovers(): Promise<string[]> {
    return this.control("leftovers");
  }

  /** Every AWS call so far, in order. */
  awsCalls(): Promise<AwsCall[]> {
    return this.control("awsCalls");
  }

  /** The hosts that the proxy has refused. */
  refusedHosts(): Promise<string[]> {
    return this.control("refusedHosts");
  }

  /** Ends the servers and deletes the sandbox's files. */
  async stop(): Promise<void> {
    await this.control("stop");
    rmSync(this.directory, { recursive: true, force: true, maxRetries: 3 });
  }

  /** Calls the server by name. The methods above are the usual way. */
  control<Name extends keyof Controls>(
    name: Name,
    ...args: Parameters<Controls[Name]>
  ): Promise<Awaited<ReturnType<Controls[Name]>>> {
    return control(this.url, name, ...args);
  }
}
