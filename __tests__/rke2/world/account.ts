import type { Sandbox } from "../../sandbox/index.js";
import type { Pool } from "./pool.js";

/** The test's own calls to the sandbox's S3 and EC2, over plain HTTP, since the CLI takes a second a call. */
export class Account {
  constructor(
    readonly sandbox: Sandbox,
    private readonly region: string,
  ) {}

  async get(path: string): Promise<string | undefined> {
    const reply = await this.request("s3", "GET", path);
    return reply.ok ? reply.text() : undefined;
  }

  async put(path: string, body: string | Buffer, headers: Record<string, string> = {}): Promise<void> {
    const reply = await this.request("s3", "PUT", path, body, { "content-type": "text/plain", ...headers });
    if (!reply.ok) throw new Error(await reply.text());
  }

  async delete(path: string): Promise<void> {
    await this.request("s3", "DELETE", path);
  }

  async keys(bucket: string): Promise<string[]> {
    const listing = (await this.get(`${bucket}?list-type=2`)) ?? "";
    return [...listing.matchAll(/<Key>(.+?)<\/Key>/g)].map(([, key]) => key);
  }

  /** Launches an instance with the tags that the pool's group and launch template give it. */
  async launch(pool: Pool): Promise<{ id: string; address: string }> {
    const tags = Object.entries({ ...pool.instanceTags, "aws:autoscaling:groupName": pool.group });
    const reply = await this.ec2({
      Action: "RunInstances",
      ImageId: "ami-12c6146b",
      MinCount: "1",
      MaxCount: "1",
      "TagSpecification.1.ResourceType": "instance",
      ...Object.fromEntries(
        tags.flatMap(([key, value], index) => [
          [`TagSpecification.1.Tag.${index + 1}.Key`, key],
          [`TagSpecification.1.Tag.${index + 1}.Value`, value],
        ]),
      ),
    });
    return { id: /<instanceId>(.+?)</.exec(reply)![1], address: /<privateIpAddress>(.+?)</.exec(reply)![1] };
  }

  /** The sandbox launches instances for each group, on which nothing runs. This takes them out of the scripts' sight. */
  async hideInstancesOf(group: string): Promise<void> {
    const key = "aws:autoscaling:groupName";
    const listing = await this.ec2({
      Action: "DescribeInstances",
      "Filter.1.Name": `tag:${key}`,
      "Filter.1.Value.1": group,
    });
    for (const [, id] of listing.matchAll(/<instanceId>(.+?)</g)) {
      await this.ec2({ Action: "DeleteTags", "ResourceId.1": id, "Tag.1.Key": key });
    }
  }

  async terminate(id: string): Promise<void> {
    await this.ec2({ Action: "TerminateInstances", "InstanceId.1": id });
  }

  private async ec2(query: Record<string, string>): Promise<string> {
    const body = new URLSearchParams({ Version: "2016-11-15", ...query });
    const reply = await this.request("ec2", "POST", "", body);
    if (!reply.ok) throw new Error(await reply.text());
    return reply.text();
  }

  private request(
    service: string,
    method: string,
    path: string,
    body?: string | Buffer | URLSearchParams,
    headers = {},
  ): Promise<Response> {
    const authorization = `AWS4-HMAC-SHA256 Credential=test/20260101/${this.region}/${service}/aws4_request, SignedHeaders=host, Signature=0`;
    return fetch(`${this.sandbox.url}/${path}`, {
      method,
      body: body as BodyInit,
      headers: { authorization, ...headers },
    });
  }
}
