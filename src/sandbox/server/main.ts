// The sandbox's process. One port serves as the AWS endpoint, as the proxy, and for the harness's controls.
import { createServer } from "node:http";
import { AwsFront } from "./aws/front.js";
import { CertificateAuthority } from "./certificates.js";
import { type Chart, Charts } from "./charts.js";
import { Daemons } from "./daemons.js";
import { json, jsonBody, listen, listener, type Reply, type Request } from "./http.js";
import { Kubernetes, reviewToken } from "./kubernetes.js";
import { Proxy } from "./proxy.js";
import { Registry } from "./registry.js";

export interface ServerAddress {
  readonly url: string;
  readonly clusterEndpoint: string;
}

export interface ServerOptions {
  readonly directory: string;
  /** Runs a real control plane. Without one, a cluster's endpoint accepts no connection. */
  readonly kubernetes?: boolean;
  /** Outlives the process that starts it. */
  readonly background?: boolean;
}

const options = JSON.parse(process.argv[2] ?? "") as ServerOptions;
const daemons = new Daemons(options.directory);
const authority = new CertificateAuthority(options.directory);
const kubernetes = new Kubernetes(options.directory, authority);
const charts = new Charts(options.directory);
const registry = new Registry(charts);
const proxy = new Proxy(authority, charts, registry, kubernetes);
const aws = new AwsFront(daemons, registry, () => ({
  endpoint: kubernetes.endpoint,
  certificate: authority.certificate.toString("base64"),
}));

const controls = {
  directory: () => options.directory,
  publish: (chart: Chart) => charts.publish(chart),
  serveChartsOf: (project: string) => charts.serveChartsOf(project),
  pulls: () => registry.pulls,
  rotateToken: () => registry.rotatePassword(),
  refusedHosts: () => [...proxy.refusedHosts],
  awsCalls: () => aws.calls,
  leftovers: () => aws.leftovers(),
  kubernetesApi: (method: string, path: string, body?: unknown) => {
    if (!options.kubernetes) throw new Error("It has no cluster. Use startSandbox({ kubernetes: true }).");
    return kubernetes.call(method, path, body);
  },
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
  if (control === "token-review") return reviewToken(request);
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
  server.on("connect", (request, socket) => proxy.tunnel(request.url ?? "", socket));
  port = await listen(server);
  const url = `http://127.0.0.1:${port}`;
  await (options.kubernetes
    ? kubernetes.start(daemons, `${url}/_sandbox/token-review`)
    : kubernetes.stayDown());
  process.send?.({ url, clusterEndpoint: kubernetes.endpoint } satisfies ServerAddress);
}

void main();
