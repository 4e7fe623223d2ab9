import { request } from "node:http";
import { readBody, type Reply, type Request } from "../../../src/sandbox/server/http.js";
import type { RecordedCall } from "../../permissions/script-calls.js";
import type { AutoScaling } from "./auto-scaling.js";
import type { Machine } from "./machine.js";
import { allows } from "./pool.js";

export interface AwsCall {
  readonly machine: Machine;
  /** Such as "s3:PutObject". */
  readonly action: string;
  readonly bucket: string;
  readonly key: string;
  readonly body: string;
  readonly conditional: boolean;
  /** Makes the call take effect now, whatever the caller is then told. */
  deliver(): Promise<Reply>;
}

/** "fail" is a 500 with no effect. "lose" takes effect, and the connection then breaks. */
type Fault = "fail" | "lose" | "deny" | undefined;

function error(call: AwsCall, status: number, code: string): Reply {
  const detail = `<Error><Code>${call.bucket ? code : code.replace("AccessDenied", "UnauthorizedOperation")}</Code><Message>${code}</Message></Error>`;
  if (call.action.startsWith("autoscaling:")) {
    return { status, body: `<ErrorResponse><Error><Code>${code}</Code></Error></ErrorResponse>` };
  }
  return { status, body: call.bucket ? detail : `<Response><Errors>${detail}</Errors></Response>` };
}

/** Stands between the machines and the sandbox: one request at a time, with IAM and with faults. */
export class AwsProxy {
  readonly calls: AwsCall[] = [];
  /** For the IAM simulator to judge afterwards. */
  readonly decisions: RecordedCall[] = [];
  /** Sees each call before it takes effect, and may hold it back or spoil it. */
  intercept: (call: AwsCall) => Fault | Promise<Fault> = () => undefined;
  /** Sees each call after it took effect, before the caller hears of it. */
  afterwards: (call: AwsCall) => void | Promise<void> = () => undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly sandboxUrl: string,
    private readonly autoScaling: AutoScaling,
  ) {}

  /** Gives no reply when the connection is to break. */
  async answer(machine: Machine, received: Request): Promise<Reply | undefined> {
    const call = this.describe(machine, received);
    this.calls.push(call);
    const fault = await this.intercept(call);
    if (machine.terminated) return undefined;
    if (fault === "fail") return error(call, 500, "InternalError");
    const bucketArn = `arn:aws:s3:::${call.bucket}`;
    const group = call.bucket ? null : new URLSearchParams(call.body).get("AutoScalingGroupName");
    const groupArn =
      group && `arn:aws:autoscaling:eu-west-1:1:autoScalingGroup:1:autoScalingGroupName/${group}`;
    const resource = groupArn ?? (call.key ? `${bucketArn}/${call.key}` : bucketArn);
    const tags = this.autoScaling.tagsOf(group ?? "");
    const may = (action: string, arn: string): boolean => {
      const isAllowed = allows(machine.statements, action, arn, tags);
      this.decisions.push({ statements: machine.statements, action, resource: arn, tags, isAllowed });
      return isAllowed;
    };
    const readsEtag = received.headers["if-match"] !== undefined;
    if (fault === "deny" || !may(call.action, resource) || (readsEtag && !may("s3:GetObject", resource))) {
      return error(call, 403, "AccessDenied");
    }
    const reply = await call.deliver();
    await this.afterwards(call);
    if (reply.status === 404 && !may("s3:ListBucket", bucketArn)) return error(call, 403, "AccessDenied");
    return fault === "lose" ? undefined : reply;
  }

  private describe(machine: Machine, received: Request): AwsCall {
    const [, bucket = "", ...key] = received.url.pathname.split("/").map(decodeURIComponent);
    const body = received.body.toString();
    const s3Action = received.method === "PUT" ? "PutObject" : key.length > 0 ? "GetObject" : "ListBucket";
    const service = /(\w+)\/aws4_request/.exec(String(received.headers.authorization))![1];
    return {
      machine,
      action: `${service}:${bucket ? s3Action : new URLSearchParams(body).get("Action")}`,
      bucket,
      key: key.join("/"),
      body,
      conditional: "if-match" in received.headers || "if-none-match" in received.headers,
      deliver: () => {
        if (service === "autoscaling") return this.autoScaling.answer(new URLSearchParams(body));
        // moto checks a condition and writes in two steps, where S3 does both at once.
        const reply = this.queue.then(() => this.forward(received));
        this.queue = reply.catch(() => undefined);
        return reply;
      },
    };
  }

  private forward({ method, target, headers, body }: Request): Promise<Reply> {
    const { expect, host, ...kept } = headers;
    return new Promise((done, fail) => {
      request(this.sandboxUrl + target, { method, headers: kept, agent: false }, async (reply) => {
        done({ status: reply.statusCode!, headers: reply.headers, body: await readBody(reply) });
      })
        .on("error", fail)
        .end(body);
    });
  }
}
