import type { Reply, Request } from "../http.js";

const DENIED =
  "<Error><Code>AccessDenied</Code><Message>is not authorized to perform: s3:TagResource; " +
  "is not authorized to perform: s3:ListTagsForResource</Message></Error>";

/** The parts of S3 in which moto differs from AWS. */
export class Buckets {
  /** Kept from moto, which enforces a Deny without reading its condition. */
  private readonly policies = new Map<string, Buffer>();

  answer({ method, url, body }: Request): Reply | undefined {
    // moto lacks S3 Control's tags and CreateBucket's. When they are denied, the provider uses S3's older calls.
    if (url.pathname.startsWith("/v20180820/tags/"))
      return { status: 403, body: `<ErrorResponse>${DENIED}</ErrorResponse>` };
    const bucket = /^\/([^/]+)\/?$/.exec(url.pathname)?.[1];
    if (!bucket) return undefined;
    if (/<CreateBucketConfiguration.*<Tags>/s.test(body.toString())) return { status: 403, body: DENIED };
    if (!url.searchParams.has("policy")) return undefined;
    if (method === "PUT") this.policies.set(bucket, body);
    if (method === "DELETE") this.policies.delete(bucket);
    if (method !== "GET") return { status: 204 };
    const policy = this.policies.get(bucket);
    return policy
      ? { status: 200, body: policy }
      : { status: 404, body: "<Error><Code>NoSuchBucketPolicy</Code></Error>" };
  }
}
