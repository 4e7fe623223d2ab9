import { createServer } from "node:net";
import type { Cluster } from "../aws/eks-cluster.js";
import { json, jsonBody, listen, type Reply, type Request } from "../http.js";
import { type AccessRequest, userWithoutCluster } from "./access.js";
import type { Api } from "./api.js";
import type { ControlPlanes } from "./control-plane.js";
import { EksRuntime, type SharedServices } from "./eks-runtime.js";
import { gateway } from "./gateway.js";
import type { Pod } from "./objects.js";

interface Review {
  readonly apiVersion: string;
  readonly kind: string;
  readonly spec: AccessRequest & { token: string };
  readonly request: { uid: string; namespace: string; object: Pod };
}

/** The address of a cluster, and the control plane behind it. */
export class Endpoint {
  port = 0;
  /** Set while an EKS cluster owns the endpoint, or is being created on it. */
  isTaken = false;
  runtime?: EksRuntime;
  private controlPlane?: { api: Api; stop(): void };
  private wasUsed = false;

  constructor(
    private readonly controlPlanes: ControlPlanes,
    private readonly services: SharedServices,
  ) {}

  get url(): string {
    return `https://127.0.0.1:${this.port}`;
  }

  get api(): Api | undefined {
    return this.controlPlane?.api;
  }

  /** Holds a port that drops every connection. */
  async stayDown(): Promise<void> {
    this.port = await listen(createServer((socket) => socket.destroy()));
  }

  /** Makes sure that a control plane runs here that no cluster has had. */
  async start(): Promise<void> {
    this.port ||= await listen(gateway(this.controlPlanes.authority, this.services.activity, this));
    if (this.wasUsed) this.stop();
    this.controlPlane ??= await this.controlPlanes.start(`${this.url}/_sandbox/review`);
  }

  async attach(cluster: Cluster): Promise<void> {
    if (!this.api) return;
    this.wasUsed = true;
    const caBundle = this.controlPlanes.authority.certificate.toString("base64");
    const webhook = { url: `${this.url}/_sandbox/review`, caBundle };
    this.runtime = new EksRuntime(cluster, this.api, webhook, this.services);
    await this.runtime.start();
  }

  async detach(): Promise<void> {
    await this.runtime?.stop();
    this.runtime = undefined;
    this.isTaken = false;
  }

  stop(): void {
    this.controlPlane?.stop();
    this.controlPlane = undefined;
    this.wasUsed = false;
  }

  wake(): void {
    this.runtime?.wake();
  }

  async webhook(call: Request): Promise<Reply> {
    const { apiVersion, kind, spec, request } = jsonBody<Review>(call);
    const { access, fargate } = this.runtime ?? {};
    if (kind === "TokenReview") {
      const user = access ? await access.userOf(spec.token) : userWithoutCluster(spec.token);
      return json({ apiVersion, kind, status: { authenticated: Boolean(user), user } });
    }
    if (kind === "SubjectAccessReview")
      return json({ apiVersion, kind, status: { allowed: (await access?.allows(spec)) ?? false } });
    const patch = Buffer.from(JSON.stringify(fargate?.admit(request.namespace, request.object) ?? []));
    const response = {
      uid: request.uid,
      allowed: true,
      patchType: "JSONPatch",
      patch: patch.toString("base64"),
    };
    return json({ apiVersion, kind, response });
  }
}
