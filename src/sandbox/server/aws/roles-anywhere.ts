import { randomUUID } from "node:crypto";
import { json, jsonBody, type Reply, type Request } from "../http.js";
import { arn, found, type Scope, unsupported } from "./call.js";

const KINDS: Record<string, { field: string; resource: string; defaults: object }> = {
  trustanchor: { field: "trustAnchor", resource: "trust-anchor", defaults: {} },
  profile: { field: "profile", resource: "profile", defaults: { durationSeconds: 3600 } },
};

interface Stored {
  enabled: boolean;
  tags?: { key: string }[];
}

interface TagChange {
  readonly resourceArn?: string;
  readonly tags?: { key: string }[];
  readonly tagKeys?: string[];
}

/** IAM Roles Anywhere, which moto lacks: trust anchors and profiles, stored as they are given. */
export class RolesAnywhere {
  /** By ARN. */
  readonly objects = new Map<string, Stored>();

  answer(scope: Scope, request: Request): Reply {
    const { method, url } = request;
    const body = jsonBody<TagChange>(request);
    const [, root = "", id, verb] = url.pathname.split("/");
    if (/Resource$/.test(root))
      return this.tags(body.resourceArn ?? url.searchParams.get("resourceArn") ?? "", body);
    const kind = KINDS[root.replace(/s$/, "")];
    if (!kind || (!id && method !== "POST")) throw unsupported(request);
    const key = id ?? randomUUID();
    const objectArn = arn("rolesanywhere", scope, `${kind.resource}/${key}`);
    const identifiers = { [`${kind.field}Id`]: key, [`${kind.field}Arn`]: objectArn };
    if (!id) this.objects.set(objectArn, { enabled: false, ...kind.defaults, ...identifiers });
    const object = Object.assign(found(this.objects.get(objectArn), kind.resource), body);
    if (verb) object.enabled = verb === "enable";
    if (method === "DELETE") this.objects.delete(objectArn);
    return json({ [kind.field]: object });
  }

  private tags(objectArn: string, { tags = [], tagKeys = [] }: TagChange): Reply {
    const object = found(this.objects.get(objectArn), objectArn);
    const replaced = [...tagKeys, ...tags.map(({ key }) => key)];
    object.tags = [
      ...(object.tags ?? []).filter(({ key }: { key: string }) => !replaced.includes(key)),
      ...tags,
    ];
    return json({ tags: object.tags });
  }
}
