import { json, type Reply, type Request } from "../../../src/sandbox/server/http.js";
import type { Cluster } from "./cluster.js";

const KINDS: Record<string, string> = { nodes: "Node", namespaces: "Namespace", pods: "Pod" };
const verbs = ["create", "delete", "get", "list", "patch"];

const DISCOVERY: Record<string, object> = {
  "/api": { kind: "APIVersions", versions: ["v1"] },
  "/apis": { kind: "APIGroupList", groups: [] },
  "/api/v1": {
    kind: "APIResourceList",
    groupVersion: "v1",
    resources: [
      ...Object.entries(KINDS).map(([name, kind]) => {
        return { name, singularName: kind.toLowerCase(), kind, namespaced: name === "pods", verbs };
      }),
      { name: "pods/eviction", kind: "Eviction", group: "policy", version: "v1", namespaced: true, verbs },
    ],
  },
};

function status(code: number, reason: string): Reply {
  return json(
    {
      kind: "Status",
      apiVersion: "v1",
      status: code < 300 ? "Success" : "Failure",
      code,
      reason,
      message: reason,
    },
    code,
  );
}

function merge(target: any, patch: any): any {
  if (typeof patch !== "object" || patch === null || Array.isArray(patch)) return patch;
  const fields = Object.entries(patch).map(([key, value]) => [key, merge(target?.[key], value)]);
  return { ...target, ...Object.fromEntries(fields) };
}

/** As much of the Kubernetes API as the real kubectl needs for the scripts' commands. */
export async function answerKubectl(
  cluster: Cluster,
  path: string,
  { method, url, body }: Request,
): Promise<Reply> {
  if (DISCOVERY[path]) return json(DISCOVERY[path]);
  const [, kind, name, subresource] =
    /^\/api\/v1(?:\/namespaces\/[^/]+(?=\/pods))?\/(\w+)\/?([^/]*)\/?(.*)$/.exec(path) ?? [];
  if (!KINDS[kind]) return status(404, "NotFound");
  const typed = (object: object): object => ({ apiVersion: "v1", kind: KINDS[kind], ...object });
  if (!name && method === "GET") {
    const [label, value] = url.searchParams.get("labelSelector")?.split("=") ?? [];
    const node = url.searchParams.get("fieldSelector")?.replace("spec.nodeName=", "");
    const items = (await cluster.list(kind)).filter(
      ({ metadata, spec }) =>
        (!label || metadata.labels?.[label] === value) && (!node || spec.nodeName === node),
    );
    return json({ apiVersion: "v1", kind: `${KINDS[kind]}List`, metadata: {}, items: items.map(typed) });
  }
  const given = method === "DELETE" || method === "GET" ? {} : JSON.parse(body.toString());
  const stored = await cluster.get(kind, name || given.metadata.name);
  if (!name) {
    if (stored) return status(409, "AlreadyExists");
    await cluster.save(kind, given);
    return json(given, 201);
  }
  if (!stored) return status(404, "NotFound");
  if (method === "GET") return json(typed(stored));
  if (method === "PATCH") {
    const patched = merge(stored, given);
    if (patched.metadata.resourceVersion !== stored.metadata.resourceVersion) return status(409, "Conflict");
    await cluster.save(kind, patched);
    return json(typed(patched));
  }
  // The API server's answer for a pod under two disruption budgets, which kubectl does not wait out.
  if (subresource === "eviction" && stored.metadata.labels?.pinned) return status(500, "InternalError");
  await cluster.delete(kind, stored);
  return status(200, "");
}
