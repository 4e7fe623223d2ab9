import { setTimeout } from "node:timers/promises";
import { gunzipSync } from "node:zlib";

type Call = (method: string, path: string, body?: unknown) => Promise<{ status: number; body: any }>;

/** Asks one cluster's API server, as an administrator. */
export class ClusterClient {
  constructor(readonly kubernetesApi: Call) {}

  /** The items at a path such as "/api/v1/nodes". */
  async list(path: string): Promise<any[]> {
    return (await this.kubernetesApi("GET", path)).body.items ?? [];
  }

  /** A change that a test relies on, so a refusal throws. */
  async write(method: "POST" | "PUT" | "PATCH" | "DELETE", path: string, object?: unknown): Promise<void> {
    const { status, body } = await this.kubernetesApi(method, path, object);
    if (status >= 300) throw new Error(`${method} ${path} gave ${status}: ${body.message ?? body}`);
  }

  /** The API server answers 404 for the kind of a new CRD, until it has established it. */
  async untilServed(path: string): Promise<void> {
    const deadline = Date.now() + 30_000;
    for (;;) {
      const { status } = await this.kubernetesApi("GET", path);
      if (status === 200) return;
      if (Date.now() > deadline) throw new Error(`${path} is not served: GET gave ${status}.`);
      await setTimeout(100);
    }
  }

  /** The values that a release was given, without its chart's defaults. They are read from Helm's own record. */
  async releaseValues(namespace: string, release: string): Promise<any> {
    const records = await this.list(
      `/api/v1/namespaces/${namespace}/secrets?labelSelector=owner=helm,name=${release}`,
    );
    const [newest] = records.sort((a, b) => b.metadata.labels.version - a.metadata.labels.version);
    if (!newest) throw new Error(`No release ${release} in ${namespace}.`);
    return JSON.parse(gunzipSync(Buffer.from(atob(newest.data.release), "base64")).toString()).config ?? {};
  }
}
