import { renameSync, writeFileSync } from "node:fs";
import type { Cluster } from "../aws/eks-cluster.js";
import type { ControlPlanes } from "./control-plane.js";
import type { EksRuntime, SharedServices } from "./eks-runtime.js";
import { Endpoint } from "./endpoint.js";

/**
 * Gives each EKS cluster a control plane of its own. The first runs from the start and outlives its cluster,
 * so that kubectl always has a server to ask.
 */
export class Endpoints {
  readonly first: Endpoint;
  private readonly byCluster = new Map<Cluster, Endpoint>();

  constructor(
    private readonly controlPlanes: ControlPlanes,
    private readonly services: SharedServices,
    private readonly kubeconfigFile: string,
    /** Without control planes, all clusters have one endpoint, which accepts no connection. */
    readonly areRunning: boolean,
  ) {
    this.first = new Endpoint(controlPlanes, services);
  }

  async start(): Promise<void> {
    await (this.areRunning ? this.first.start() : this.first.stayDown());
    this.writeKubeconfig();
  }

  /** `create` is told the new cluster's endpoint and certificate. */
  async add(create: (endpoint: string, certificate: string) => Promise<Cluster>): Promise<Cluster> {
    const certificate = this.controlPlanes.authority.certificate.toString("base64");
    if (!this.areRunning) return create(this.first.url, certificate);
    const endpoint = this.first.isTaken ? new Endpoint(this.controlPlanes, this.services) : this.first;
    endpoint.isTaken = true;
    try {
      await endpoint.start();
      const cluster = await create(endpoint.url, certificate);
      await endpoint.attach(cluster);
      this.byCluster.set(cluster, endpoint);
      this.writeKubeconfig();
      return cluster;
    } catch (error) {
      await this.release(endpoint);
      throw error;
    }
  }

  async remove(cluster: Cluster): Promise<void> {
    const endpoint = this.byCluster.get(cluster);
    this.byCluster.delete(cluster);
    if (endpoint) await this.release(endpoint);
    this.writeKubeconfig();
  }

  runtimeOf(cluster: Cluster): EksRuntime | undefined {
    return this.byCluster.get(cluster)?.runtime;
  }

  async syncAll(): Promise<void> {
    for (const { runtime } of this.byCluster.values()) await runtime?.sync();
  }

  /** By the name of its context in the kubeconfig. With no name, the newest cluster's. */
  find(name?: string): Endpoint {
    const contexts = this.contexts();
    const endpoint = name === undefined ? [...contexts.values()].at(-1) : contexts.get(name);
    if (!endpoint)
      throw new Error(`No cluster is called ${name}. There are: ${[...contexts.keys()].join(", ")}.`);
    return endpoint;
  }

  hasPort(port: number): boolean {
    return [this.first, ...this.byCluster.values()].some((endpoint) => endpoint.port === port);
  }

  private async release(endpoint: Endpoint): Promise<void> {
    await endpoint.detach();
    if (endpoint !== this.first) endpoint.stop();
  }

  /** A context has its cluster's name, or its ARN if that name is taken. */
  private contexts(): Map<string, Endpoint> {
    const contexts = new Map<string, Endpoint>();
    for (const [{ description }, endpoint] of this.byCluster)
      contexts.set(contexts.has(description.name) ? description.arn : description.name, endpoint);
    return contexts.size > 0 ? contexts : contexts.set("sandbox", this.first);
  }

  private writeKubeconfig(): void {
    const servers = [...this.contexts()].map(([name, { url }]) => [name, url] as const);
    const text = this.controlPlanes.kubeconfig(Object.fromEntries(servers));
    writeFileSync(`${this.kubeconfigFile}.new`, text, { mode: 0o600 });
    renameSync(`${this.kubeconfigFile}.new`, this.kubeconfigFile);
  }
}
