import { createHash, randomUUID } from "node:crypto";
import type { Charts } from "./charts.js";
import { json, type Reply, type Request } from "../http.js";

export interface Pull {
  /** Such as "public.ecr.aws/karpenter/karpenter:1.14.1". */
  readonly chart: string;
  readonly withPassword: boolean;
}

export const PRIVATE_ECR_HOST = /^\d{12}\.dkr\.ecr\.[a-z0-9-]+\.amazonaws\.com(\.cn)?$/;
const MANIFEST_TYPE = "application/vnd.oci.image.manifest.v1+json";
const ANONYMOUS = "anonymous";

const digestOf = (content: Buffer): string => `sha256:${createHash("sha256").update(content).digest("hex")}`;
const refusal = (status: number, code: string, message: string, headers = {}): Reply =>
  json({ errors: [{ code, message }] }, status, headers);
const NOT_FOUND = refusal(404, "NOT_FOUND", "not found");

/**
 * An OCI registry in memory. Like ECR it refuses an expired password, even where it would serve a pull with none.
 * A chart that nobody pushed or published is a stand-in, made when it is asked for.
 */
export class Registry {
  password = randomUUID();
  readonly pulls: Pull[] = [];
  private readonly blobs = new Map<string, Buffer>();
  private readonly pushedTags = new Map<string, string>();

  constructor(private readonly charts: Charts) {}

  rotatePassword(): void {
    this.password = randomUUID();
  }

  /** What ECR's GetAuthorizationToken gives. */
  get authorizationToken(): string {
    return btoa(`AWS:${this.password}`);
  }

  answer(request: Request): Reply {
    const { method, url, headers } = request;
    if (url.pathname === "/v2/token") return this.issueToken(request);
    const withPassword = headers.authorization === `Bearer ${this.password}`;
    const isRead = method === "GET" || method === "HEAD";
    const isPublic = isRead && !PRIVATE_ECR_HOST.test(url.hostname);
    if (!withPassword && !(isPublic && headers.authorization === `Bearer ${ANONYMOUS}`)) {
      const challenge = `Bearer realm="https://${url.host}/v2/token",service="${url.host}"`;
      return refusal(401, "UNAUTHORIZED", "Not Authorized", { "www-authenticate": challenge });
    }
    const [, name, kind, reference = ""] =
      /^\/v2\/(.+)\/(manifests|blobs|tags)\/(.*)$/.exec(url.pathname) ?? [];
    if (!name) return json({});
    const repository = `${url.hostname}/${name}`;
    if (!isRead) return this.push(request, repository, kind === "manifests" ? reference : undefined);
    if (kind === "tags") return json({ name, tags: this.tagsOf(repository) });
    if (kind === "blobs") return this.serve(reference, "application/octet-stream");
    if (reference.startsWith("sha256:")) return this.serve(reference, MANIFEST_TYPE);
    const chart = `${repository}:${reference}`;
    this.pulls.push({ chart, withPassword });
    return this.serve(this.pushedTags.get(chart) ?? this.manifestOf(repository, reference), MANIFEST_TYPE);
  }

  private issueToken({ method, headers, body }: Request): Reply {
    const given =
      method === "POST"
        ? new URLSearchParams(body.toString()).get("password")
        : headers.authorization && atob(headers.authorization.replace("Basic ", "")).replace(/^AWS:/, "");
    if (given && given !== this.password) {
      return refusal(403, "DENIED", "Your authorization token has expired. Reauthenticate and try again.");
    }
    return json({ token: given || ANONYMOUS, access_token: given || ANONYMOUS });
  }

  private push({ method, url, body }: Request, repository: string, tag?: string): Reply {
    if (method === "POST") return { status: 202, headers: { location: `${url.pathname}${randomUUID()}` } };
    if (method !== "PUT") return refusal(405, "UNSUPPORTED", "The sandbox takes a blob in one piece.");
    const { digest } = this.store(body);
    if (tag) this.pushedTags.set(`${repository}:${tag}`, digest);
    return { status: 201, headers: { "docker-content-digest": digest } };
  }

  private serve(digest: string, type: string): Reply {
    const body = this.blobs.get(digest);
    if (!body) return NOT_FOUND;
    const headers = { "content-type": type, "content-length": body.length, "docker-content-digest": digest };
    return { status: 200, headers, body };
  }

  private tagsOf(repository: string): string[] {
    const [location, name] = splitRepository(repository);
    const pushed = [...this.pushedTags.keys()].filter((chart) => chart.startsWith(`${repository}:`));
    const known = this.charts.in(location).filter((chart) => chart.name === name);
    return [
      ...pushed.map((chart) => chart.slice(repository.length + 1)),
      ...known.map(({ version }) => version),
    ];
  }

  private manifestOf(repository: string, version: string): string {
    const [location, name] = splitRepository(repository);
    const archive = this.charts.archive({ repository: location, name, version });
    const config = Buffer.from(JSON.stringify({ apiVersion: "v2", name, version }));
    const manifest = {
      schemaVersion: 2,
      config: { mediaType: "application/vnd.cncf.helm.config.v1+json", ...this.store(config) },
      layers: [{ mediaType: "application/vnd.cncf.helm.chart.content.v1.tar+gzip", ...this.store(archive) }],
    };
    return this.store(Buffer.from(JSON.stringify(manifest))).digest;
  }

  private store(content: Buffer): { digest: string; size: number } {
    const digest = digestOf(content);
    this.blobs.set(digest, content);
    return { digest, size: content.length };
  }
}

function splitRepository(repository: string): [location: string, name: string] {
  const slash = repository.lastIndexOf("/");
  return [repository.slice(0, slash), repository.slice(slash + 1)];
}
