import { json, jsonBody, type Reply, type Request } from "../http.js";
import type { Endpoints } from "../kubernetes/endpoints.js";
import { arn, type AwsCall, found, inUse, type Scope, unsupported } from "./call.js";
import { AddonStatus, updateStatus } from "./eks-addon-status.js";
import { ADDON_VERSION, createChild, KINDS } from "./eks-children.js";
import { Cluster } from "./eks-cluster.js";
import { addonConfiguration, clusterVersions, insights } from "./eks-offerings.js";
import type { AccessEntry, AssociatedPolicy, ClusterRequest, EksObject } from "./eks-types.js";
import type { Moto } from "./moto.js";

/** Every change is complete at once, but for an add-on's. */
const UPDATED = { update: { id: "sandbox", status: "Successful" } };

/** The routes of the EKS API. */
export class Eks {
  /** By ARN, which holds the account and the region. */
  readonly clusters = new Map<string, Cluster>();
  private readonly addonStatus = new AddonStatus();

  constructor(
    private readonly moto: Moto,
    private readonly endpoints: Endpoints,
  ) {}

  async answer(scope: AwsCall, request: Request): Promise<Reply> {
    const [root, name, ...rest] = request.url.pathname.split("/").slice(1).map(decodeURIComponent);
    if (name === "configuration-schemas" && root === "addons") return json(addonConfiguration(request));
    if (root === "addons") return json(addonVersions(request.url.searchParams));
    if (root === "cluster-versions") return json(clusterVersions(request.url.searchParams));
    if (root === "tags" && name) return json(this.tags(name, request));
    if (root !== "clusters") throw unsupported(request);
    if (!name)
      return json(request.method === "GET" ? this.list(scope) : await this.create(scope, jsonBody(request)));
    const cluster = found(this.clusters.get(arn("eks", scope, `cluster/${name}`)), `cluster ${name}`);
    if (rest[0] === "insights") return json(insights(cluster, rest[1]));
    if (rest.length > 0) return json(await this.below(cluster, rest, request));
    if (request.method === "DELETE") {
      await cluster.delete(this.moto);
      this.clusters.delete(cluster.description.arn);
      await this.endpoints.remove(cluster);
    }
    return json({ cluster: cluster.description });
  }

  /** Changes what belongs to a cluster, and lets the running cluster follow. */
  private async below(cluster: Cluster, path: string[], request: Request): Promise<object> {
    const { method, url } = request;
    const [word, key = ""] = path;
    const reply = belowCluster(cluster, path, request);
    const runtime = this.endpoints.runtimeOf(cluster);
    if (!runtime) return reply;
    if (word === "addons" && method === "DELETE")
      await runtime.addons.remove(key, url.searchParams.get("preserve") === "true");
    if (method !== "GET") await runtime.sync();
    const isUpdate = word === "updates";
    const name = isUpdate ? url.searchParams.get("addonName") : word === "addons" && key;
    const addon = method === "GET" && name && cluster.children("addons").get(name);
    if (!addon) return reply;
    const health = await runtime.addons.healthOf(name);
    return isUpdate
      ? { update: updateStatus(health) }
      : { addon: this.addonStatus.describe(addon, health, request) };
  }

  private list(scope: Scope): object {
    const here = [...this.clusters].filter(([key]) => key.startsWith(arn("eks", scope, "")));
    return { clusters: here.map(([, { description }]) => description.name) };
  }

  private async create(scope: AwsCall, body: ClusterRequest): Promise<object> {
    const key = arn("eks", scope, `cluster/${body.name}`);
    if (this.clusters.has(key)) throw inUse(`Cluster already exists with name: ${body.name}`);
    const cluster = await this.endpoints.add((endpoint, certificate) =>
      Cluster.create(scope, body, { endpoint, certificate }, this.moto),
    );
    this.clusters.set(key, cluster);
    return { cluster: cluster.description };
  }

  private tags(objectArn: string, request: Request): object {
    const objects = [...this.clusters.values()].flatMap((cluster) => cluster.objects);
    const owner = found(
      objects.find((object) => Object.values(object).includes(objectArn)),
      objectArn,
    );
    owner.tags = { ...owner.tags, ...jsonBody<EksObject>(request).tags };
    for (const key of request.url.searchParams.getAll("tagKeys")) delete owner.tags[key];
    return { tags: owner.tags };
  }
}

function addonVersions(query: URLSearchParams): object {
  const compatibilities = [{ clusterVersion: query.get("kubernetesVersion"), defaultVersion: true }];
  const addonVersions = [{ addonVersion: ADDON_VERSION, compatibilities }];
  return { addons: [{ addonName: query.get("addonName"), addonVersions }] };
}

function belowCluster(cluster: Cluster, [word = "", key, ...rest]: string[], request: Request): object {
  const { method } = request;
  const body = jsonBody<EksObject>(request);
  if (["updates", "update-config", "encryption-config"].includes(word)) {
    if (word !== "updates") cluster.reconfigure(body);
    else if (method === "POST") cluster.upgrade(String(body.version));
    return UPDATED;
  }
  const kind = KINDS[word];
  if (!kind) throw unsupported(request);
  const children = cluster.children(word);
  if (!key && method === "GET")
    return { [kind.many]: [...children].map(([name, child]) => listed(word, name, child)) };
  if (!key) return { [kind.one]: createChild(cluster, word, body) };
  if (word === "identity-provider-configs") return identityProvider(cluster, word, key, body);

  const child = found(children.get(key), `${kind.resource} ${key}`);
  if (rest[0] === "access-policies")
    return accessPolicies(child as AccessEntry, method, rest[1] ?? String(body.policyArn), body);
  if (method === "POST")
    (kind.update ?? ((old, changes) => Object.assign(old, changes)))(child, body, cluster);
  if (method === "DELETE") {
    kind.delete?.(child, cluster);
    children.delete(key);
  }
  return { [kind.one]: child, ...UPDATED };
}

/** Most lists hold names, and some hold summaries. */
function listed(word: string, name: string, child: object): unknown {
  if (word === "identity-provider-configs") return { type: "oidc", name };
  return word === "pod-identity-associations" || word === "capabilities" ? child : name;
}

function identityProvider(cluster: Cluster, word: string, verb: string, body: EksObject): object {
  if (verb === "associate") return { tags: createChild(cluster, word, body).tags, ...UPDATED };
  const { name } = body.identityProviderConfig as { name: string };
  const oidc = found(cluster.children(word).get(name), `identity provider ${name}`);
  if (verb === "disassociate") cluster.children(word).delete(name);
  return { identityProviderConfig: { oidc }, ...UPDATED };
}

function accessPolicies(entry: AccessEntry, method: string, policyArn: string, body: EksObject): object {
  if (method === "POST")
    entry.policies[policyArn] = { ...(body as AssociatedPolicy), associatedAt: 1.7e9, modifiedAt: 1.7e9 };
  if (method === "DELETE") delete entry.policies[policyArn];
  return {
    associatedAccessPolicies: Object.values(entry.policies),
    associatedAccessPolicy: entry.policies[policyArn],
  };
}
