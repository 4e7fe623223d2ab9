import type { IncomingMessage } from "node:http";
import { Agent, request } from "node:https";
import { readBody } from "../http.js";
import type { KubernetesObject } from "./objects.js";

export interface ApiReply<Body> {
  readonly status: number;
  readonly body: Body;
}

const MERGE_PATCH = "application/merge-patch+json";
/** The object has gone or changed since it was read, or a disruption budget holds it. The next pass sees to it. */
const LOST_RACE = [404, 409, 429];

/** An administrator's client of one API server. */
export class Api {
  readonly agent: Agent;

  constructor(
    readonly url: string,
    certificate: Buffer,
    private readonly token: string,
  ) {
    // The API server closes a connection that is idle for 90 s, and no request may meet one that is just closing.
    this.agent = new Agent({ ca: certificate, keepAlive: true, timeout: 30_000 });
  }

  /** One request. A PATCH is a merge patch, unless `type` says otherwise. */
  async call<Body>(method: string, path: string, body?: unknown, type?: string): Promise<ApiReply<Body>> {
    const response = await this.send(method, path, body, type);
    const text = (await readBody(response)).toString();
    const isJson = response.headers["content-type"]?.includes("json");
    return { status: response.statusCode ?? 0, body: (isJson ? JSON.parse(text) : text) as Body };
  }

  async get<Body>(path: string): Promise<Body | undefined> {
    return this.expect<Body>("GET", path);
  }

  /** Empty if the cluster does not have the kind. */
  async list<Item>(path: string): Promise<Item[]> {
    const { status, body } = await this.call<{ items: Item[] }>("GET", path);
    if (status !== 200 && status !== 404) throw new Error(`GET ${path} gave ${status}.`);
    return status === 200 ? body.items : [];
  }

  /** Gives the reply, or nothing if it lost a race. Throws if the API server refuses for another reason. */
  async expect<Body>(method: string, path: string, body?: unknown, type?: string): Promise<Body | undefined> {
    const reply = await this.call<Body & { message?: string }>(method, path, body, type);
    if (LOST_RACE.includes(reply.status)) return undefined;
    if (reply.status >= 300) throw new Error(reply.body.message ?? `${method} ${path} gave ${reply.status}.`);
    return reply.body;
  }

  /** Server-side apply. */
  apply(object: KubernetesObject): Promise<KubernetesObject | undefined> {
    const path = `${pathOf(object)}?fieldManager=eks&force=true`;
    return this.expect("PATCH", path, object, "application/apply-patch+yaml");
  }

  /** Adds or removes one finalizer, unless the object has changed since it was read. */
  async setFinalizer(
    path: string,
    { metadata }: KubernetesObject,
    name: string,
    isSet: boolean,
  ): Promise<void> {
    const { finalizers = [], resourceVersion } = metadata;
    if (finalizers.includes(name) === isSet) return;
    const wanted = isSet ? [...finalizers, name] : finalizers.filter((other) => other !== name);
    await this.expect("PATCH", path, { metadata: { finalizers: wanted, resourceVersion } });
  }

  /** Calls back at each change, until the API server ends the watch. */
  async watch(path: string, onChange: () => void): Promise<void> {
    const response = await this.send("GET", `${path}?watch=true`);
    await new Promise((done) => response.on("data", onChange).on("error", done).on("close", done));
  }

  private send(method: string, path: string, body?: unknown, type?: string): Promise<IncomingMessage> {
    const text = body ? JSON.stringify(body) : "";
    const headers = {
      authorization: `Bearer ${this.token}`,
      "content-type": type ?? (method === "PATCH" ? MERGE_PATCH : "application/json"),
      "content-length": Buffer.byteLength(text),
    };
    return new Promise((done, fail) => {
      request(`${this.url}${path}`, { method, headers, agent: this.agent }, done).on("error", fail).end(text);
    });
  }
}

export function pluralOf(kind: string): string {
  return kind
    .toLowerCase()
    .replace(/ss$/, "sse")
    .replace(/([^aeiou])y$/, "$1ie")
    .replace(/s?$/, "s");
}

export function pathOf({ apiVersion = "", kind = "", metadata }: KubernetesObject): string {
  const namespace = metadata.namespace ? `/namespaces/${metadata.namespace}` : "";
  return `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}${namespace}/${pluralOf(kind)}/${metadata.name}`;
}
