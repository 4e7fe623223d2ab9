import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { CertificateAuthority } from "../certificates.js";
import { type Daemons, freePort } from "../daemons.js";
import { Api } from "./api.js";

/** Without the node lifecycle controller, a node needs no heartbeat. */
const CONTROLLERS =
  "namespace,garbagecollector,serviceaccount,pvc-protection,pv-protection,clusterrole-aggregation," +
  "deployment,replicaset,daemonset,statefulset,job,disruption,taint-eviction-controller";

/** Starts real control planes. They share one etcd. */
export class ControlPlanes {
  private readonly adminToken = randomUUID();
  private etcd?: Promise<string>;
  private count = 0;

  constructor(
    private readonly directory: string,
    readonly authority: CertificateAuthority,
    private readonly daemons: Daemons,
  ) {}

  /** An empty cluster. Its API server asks `reviewer` who a token stands for, and what that caller may do. */
  async start(reviewer: string): Promise<{ api: Api; stop(): void }> {
    const name = `cluster-${++this.count}`;
    const folder = join(this.directory, name);
    mkdirSync(folder);
    const write = (file: string, text: string): string => {
      writeFileSync(join(folder, file), text, { mode: 0o600 });
      return join(folder, file);
    };
    const etcd = await (this.etcd ??= this.startEtcd());
    const port = await freePort();
    const api = new Api(`https://127.0.0.1:${port}`, this.authority.certificate, this.adminToken);
    const { cert, key } = this.authority.issue("127.0.0.1");
    const webhook = write("reviewer", this.kubeconfig({ reviewer }));
    const apiServer = await this.daemons.start(
      "kube-apiserver",
      flags({
        "etcd-servers": etcd,
        "etcd-prefix": `/${name}`,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "secure-port": port,
        "endpoint-reconciler-type": "none",
        "cert-dir": folder,
        "tls-cert-file": cert,
        "tls-private-key-file": key,
        "token-auth-file": write("tokens.csv", `${this.adminToken},admin,1,"system:masters"\n`),
        "authentication-token-webhook-config-file": webhook,
        "authentication-token-webhook-version": "v1",
        "authentication-token-webhook-cache-ttl": "1ms",
        "authorization-mode": "RBAC,Webhook",
        "authorization-webhook-config-file": webhook,
        "authorization-webhook-version": "v1",
        "authorization-webhook-cache-authorized-ttl": "1ms",
        "authorization-webhook-cache-unauthorized-ttl": "1ms",
        "disable-admission-plugins": "TaintNodesByCondition",
        // Few clients watch, and the caches cost more than they save.
        "watch-cache": false,
        "feature-gates": "SizeBasedListCostEstimate=false",
        "allow-privileged": true,
        "enable-priority-and-fairness": false,
        "service-account-key-file": cert,
        "service-account-signing-key-file": key,
        "service-account-issuer": "https://localhost",
        "service-cluster-ip-range": "172.20.0.0/16",
      }),
      {
        folder,
        isReady: async () => (await api.call("GET", "/readyz")).status === 200,
        env: { GOGC: "300", GOMEMLIMIT: "700MiB" },
      },
    );
    const kubeconfig = write("kubeconfig", this.kubeconfig({ [name]: api.url }));
    const config = write("scheduler.json", JSON.stringify(schedulerConfig(kubeconfig)));
    const scheduler = await this.daemons.start("kube-scheduler", flags({ config, "secure-port": 0 }), {
      folder,
    });
    const controllerManager = await this.daemons.start(
      "kube-controller-manager",
      flags({
        kubeconfig,
        "secure-port": 0,
        "leader-elect": false,
        "kube-api-qps": 500,
        "kube-api-burst": 500,
        controllers: CONTROLLERS,
      }),
      {
        folder,
        isReady: async () => Boolean(await api.get("/api/v1/namespaces/kube-system/serviceaccounts/default")),
      },
    );
    return {
      api,
      stop: () => [scheduler, controllerManager, apiServer].forEach((child) => child.kill("SIGKILL")),
    };
  }

  /** An administrator's kubeconfig, with a context for each server. The last is current. */
  kubeconfig(servers: Record<string, string>): string {
    const trust = { "certificate-authority-data": this.authority.certificate.toString("base64") };
    const entries = Object.entries(servers);
    return JSON.stringify({
      apiVersion: "v1",
      kind: "Config",
      "current-context": entries.at(-1)?.[0],
      contexts: entries.map(([name]) => ({ name, context: { cluster: name, user: "admin" } })),
      clusters: entries.map(([name, server]) => ({ name, cluster: { server, ...trust } })),
      users: [{ name: "admin", user: { token: this.adminToken } }],
    });
  }

  private async startEtcd(): Promise<string> {
    const url = `http://127.0.0.1:${await freePort()}`;
    const peer = `http://127.0.0.1:${await freePort()}`;
    await this.daemons.start(
      "etcd",
      flags({
        "data-dir": "etcd",
        "listen-client-urls": url,
        "advertise-client-urls": url,
        "listen-peer-urls": peer,
        "initial-advertise-peer-urls": peer,
        "initial-cluster": `default=${peer}`,
        "unsafe-no-fsync": true,
      }),
      {
        isReady: async () => (await fetch(`${url}/health`)).ok,
        env: process.arch === "arm64" ? { ETCD_UNSUPPORTED_ARCH: "arm64" } : {},
      },
    );
    return url;
  }
}

function schedulerConfig(kubeconfig: string): object {
  return {
    apiVersion: "kubescheduler.config.k8s.io/v1",
    kind: "KubeSchedulerConfiguration",
    clientConnection: { kubeconfig, qps: 500, burst: 500 },
    leaderElection: { leaderElect: false },
    podMaxBackoffSeconds: 1,
  };
}

function flags(values: Record<string, string | number | boolean>): string[] {
  return Object.entries(values).map(([name, value]) => `--${name}=${value}`);
}
