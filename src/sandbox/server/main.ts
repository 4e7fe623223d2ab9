// The sandbox's process. One port serves as the AWS endpoint, as the proxy, and for the harness's controls.
import { createServer } from "node:http";
import { join } from "node:path";
import { Activity } from "./activity.js";
import { AwsFront } from "./aws/front.js";
import { Moto } from "./aws/moto.js";
import { CertificateAuthority } from "./certificates.js";
import { type Chart, Charts } from "./charts/charts.js";
import { Daemons } from "./daemons.js";
import { json, jsonBody, listen, listener, type Reply, type Request } from "./http.js";
import { ControlPlanes } from "./kubernetes/control-plane.js";
import { Endpoints } from "./kubernetes/endpoints.js";
import { Compute } from "./nodes/compute.js";
import { Proxy } from "./proxy.js";
import { Registry, type Pull } from "./charts/registry.js";
import type { ApiReply } from "./kubernetes/api.js";

export interface ServerAddress {
  readonly url: string;
  readonly clusterEndpoint: string;
}

export interface ServerOptions {
  readonly directory: string;
  /** Runs real control planes. Without them, a cluster's endpoint accepts no connection. */
  readonly kubernetes?: boolean;
  /** Outlives the process that starts it. */
  readonly background?: boolean;
  /** How long nothing must happen before a wait for pods that cannot be scheduled fails. @default 15 */
  readonly quietSeconds?: number;
}

const options = JSON.parse(process.argv[2] ?? "") as ServerOptions;
const daemons = new Daemons(options.directory);
const authority = new CertificateAuthority(options.directory);
const activity = new Activity(options.quietSeconds ?? 15);
const charts = new Charts(options.directory);
const registry = new Registry(charts);
const moto = new Moto(daemons);
const compute = new Compute(moto);
const endpoints = new Endpoints(
  new ControlPlanes(options.directory, authority, daemons),
  { activity, charts, compute },
  join(options.directory, "kubeconfig"),
  options.kubernetes ?? false,
);
const proxy = new Proxy(authority, charts, registry, endpoints);
const aws = new AwsFront(moto, registry, endpoints, { activity, compute });

const controls = {
  directory: () => options.directory,
  publish: (chart: Chart) => charts.publish(chart),
  useChartFolder: (folder: string) => charts.useFolder(folder),
  serveChartsOf: (project: string) => charts.serveChartsOf(project),
  pulls: (): Pull[] => registry.pulls,
  rotateToken: () => registry.rotatePassword(),
  refusedHosts: () => [...proxy.refusedHosts],
  awsCalls: () => aws.calls,
  leftovers: () => aws.leftovers(),
  kubernetesApi: async (
    cluster: string | null,
    method: string,
    path: string,
    body?: unknown,
  ): Promise<ApiReply<unknown>> => {
    const endpoint = endpoints.find(cluster ?? undefined);
    if (!endpoint.api) throw new Error("It has no cluster. Use startSandbox({ kubernetes: true }).");
    const reply = await endpoint.api.call(method, path, body);
    if (method !== "GET") endpoint.wake();
    return reply;
  },
  reconcile: () => endpoints.syncAll(),
  stop: () => {
    daemons.kill();
    setTimeout(() => process.exit(), 100);
  },
};
export type Controls = typeof controls;

async function answer(request: Request): Promise<Reply> {
  if (request.url.hostname !== "127.0.0.1" || Number(request.url.port) !== port) {
    proxy.refusedHosts.add(request.url.host);
    return { status: 403, body: `The sandbox does not lead to ${request.url.host}.` };
  }
  const control = /^\/_sandbox\/(.+)$/.exec(request.url.pathname)?.[1];
  if (!control) return aws.answer(request);
  const act = controls[control as keyof Controls] as (...args: unknown[]) => unknown;
  return json({ result: await act(...jsonBody<unknown[]>(request)) });
}

let port: number;

async function main(): Promise<void> {
  process.on("exit", () => daemons.kill());
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit());
  if (!options.background) process.on("disconnect", () => process.exit());

  // The client closes an idle connection, so that no request meets one that is just closing.
  const server = createServer({ keepAliveTimeout: 0 }, listener(answer));
  server.on("connect", (request, socket) => {
    activity.record();
    proxy.tunnel(request.url ?? "", socket);
  });
  port = await listen(server);
  const url = `http://127.0.0.1:${port}`;
  await endpoints.start();
  process.send?.({ url, clusterEndpoint: endpoints.first.url } satisfies ServerAddress);
}

void main();
