import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { CertificateAuthority } from "./certificates.js";
import { type Daemons, freePort } from "./daemons.js";
import { json, jsonBody, listen, readBody, type Reply, type Request } from "./http.js";

const CONTROLLERS =
  "namespace,garbagecollector,serviceaccount,pvc-protection,pv-protection,clusterrole-aggregation";

interface Deployment {
  metadata: { name: string; namespace: string; uid: string; generation: number };
  spec: { replicas: number; selector: object; template: { metadata: { labels: object } } };
  status: { observedGeneration?: number };
}

/** A real control plane with no nodes. */
export class Kubernetes {
  port = 0;
  private readonly adminToken = randomUUID();
  private readonly agent: Agent;

  constructor(
    private readonly directory: string,
    private readonly authority: CertificateAuthority,
  ) {
    this.agent = new Agent({ ca: authority.certificate, keepAlive: true });
  }

  get endpoint(): string {
    return `https://127.0.0.1:${this.port}`;
  }

  /** Holds a port that drops every connection, for a sandbox with no cluster. */
  async stayDown(): Promise<void> {
    this.port = await listen(createServer((socket) => socket.destroy()));
  }

  async start(daemons: Daemons, tokenReviewUrl: string): Promise<void> {
    const etcd = `http://127.0.0.1:${await freePort()}`;
    const peer = `http://127.0.0.1:${await freePort()}`;
    await daemons.start(
      "etcd",
      flags({
        "data-dir": "etcd",
        "listen-client-urls": etcd,
        "advertise-client-urls": etcd,
        "listen-peer-urls": peer,
        "initial-advertise-peer-urls": peer,
        "initial-cluster": `default=${peer}`,
        "unsafe-no-fsync": true,
      }),
      async () => (await fetch(`${etcd}/health`)).ok,
    );

    this.port = await freePort();
    const ca = this.authority.certificate.toString("base64");
    this.writeKubeconfig("kubeconfig", { server: this.endpoint, "certificate-authority-data": ca });
    this.writeKubeconfig("token-review", { server: tokenReviewUrl });
    writeFileSync(join(this.directory, "tokens.csv"), `${this.adminToken},admin,1,"system:masters"\n`);
    const { cert, key } = this.authority.issue("127.0.0.1", "localhost", "kubernetes", "kubernetes.default");
    await daemons.start(
      "kube-apiserver",
      flags({
        "etcd-servers": etcd,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "secure-port": this.port,
        "endpoint-reconciler-type": "none",
        "cert-dir": "pki",
        "tls-cert-file": cert,
        "tls-private-key-file": key,
        "token-auth-file": "tokens.csv",
        "authentication-token-webhook-config-file": "token-review",
        "authentication-token-webhook-version": "v1",
        "authorization-mode": "RBAC",
        "allow-privileged": true,
        "enable-priority-and-fairness": false,
        "service-account-key-file": cert,
        "service-account-signing-key-file": key,
        "service-account-issuer": "https://localhost",
        "service-cluster-ip-range": "172.20.0.0/16",
      }),
      async () => (await this.call("GET", "/readyz")).status === 200,
      { GOGC: "300" },
    );
    await daemons.start(
      "kube-controller-manager",
      flags({ kubeconfig: "kubeconfig", "secure-port": 0, "leader-elect": false, controllers: CONTROLLERS }),
    );
    void this.keepFinishingRollouts();
  }

  /** One request as an administrator. A PATCH is a merge patch. */
  call<Body>(method: string, path: string, body?: unknown): Promise<{ status: number; body: Body }> {
    const type = method === "PATCH" ? "application/merge-patch+json" : "application/json";
    const headers = { authorization: `Bearer ${this.adminToken}`, "content-type": type };
    return new Promise((done, fail) => {
      request(`${this.endpoint}${path}`, { method, headers, agent: this.agent }, (response) => {
        const parse = response.headers["content-type"]?.includes("json") ? JSON.parse : String;
        readBody(response)
          .then((raw) => done({ status: response.statusCode ?? 0, body: parse(raw.toString()) }))
          .catch(fail);
      })
        .on("error", fail)
        .end(body ? JSON.stringify(body) : undefined);
    });
  }

  private writeKubeconfig(name: string, cluster: object): void {
    const config = {
      apiVersion: "v1",
      kind: "Config",
      "current-context": "sandbox",
      contexts: [{ name: "sandbox", context: { cluster: "sandbox", user: "admin" } }],
      clusters: [{ name: "sandbox", cluster }],
      users: [{ name: "admin", user: { token: this.adminToken } }],
    };
    writeFileSync(join(this.directory, name), JSON.stringify(config), { mode: 0o600 });
  }

  /** No pod ever runs, so this reports each Deployment as rolled out, which ends the providers' waits. */
  private async keepFinishingRollouts(): Promise<void> {
    for (;;) await Promise.all([this.finishRollouts().catch(console.error), setTimeout(1000)]);
  }

  private async finishRollouts(): Promise<void> {
    const { body } = await this.call<{ items: Deployment[] }>("GET", "/apis/apps/v1/deployments");
    for (const { metadata, spec, status } of body.items) {
      if (status.observedGeneration === metadata.generation) continue;
      const { replicas } = spec;
      await this.addReadyReplicaSet(metadata, spec);
      await this.call(
        "PATCH",
        `/apis/apps/v1/namespaces/${metadata.namespace}/deployments/${metadata.name}/status`,
        {
          status: {
            observedGeneration: metadata.generation,
            replicas,
            updatedReplicas: replicas,
            readyReplicas: replicas,
            availableReplicas: replicas,
            conditions: [{ type: "Progressing", status: "True", reason: "NewReplicaSetAvailable" }],
          },
        },
      );
    }
  }

  /** Helm waits for a Deployment's ReplicaSet, not for the Deployment. */
  private async addReadyReplicaSet(
    owner: Deployment["metadata"],
    { replicas, selector, template }: Deployment["spec"],
  ): Promise<void> {
    const path = `/apis/apps/v1/namespaces/${owner.namespace}/replicasets`;
    const name = `${owner.name}-${owner.generation}`;
    const reference = { apiVersion: "apps/v1", kind: "Deployment", name: owner.name, uid: owner.uid };
    const metadata = {
      name,
      labels: template.metadata.labels,
      ownerReferences: [{ ...reference, controller: true }],
    };
    await this.call("POST", path, { metadata, spec: { replicas, selector, template } });
    const status = { observedGeneration: 1, replicas, readyReplicas: replicas };
    await this.call("PATCH", `${path}/${name}/status`, { status });
  }
}

/** Any token in the form that EKS takes is an administrator's. */
export function reviewToken(request: Request): Reply {
  const authenticated = jsonBody<{ spec: { token: string } }>(request).spec.token.startsWith("k8s-aws-v1.");
  const status = { authenticated, user: { username: "iam", groups: ["system:masters"] } };
  return json({ apiVersion: "authentication.k8s.io/v1", kind: "TokenReview", status });
}

function flags(values: Record<string, string | number | boolean>): string[] {
  return Object.entries(values).map(([name, value]) => `--${name}=${value}`);
}
