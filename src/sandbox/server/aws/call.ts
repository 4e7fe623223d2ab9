import { callerOf } from "../../environment.js";
import { json, type Reply, type Request } from "../http.js";

/** An account in a region. */
export interface Scope {
  readonly account: string;
  readonly region: string;
}

export interface AwsCall extends Scope {
  /** The name that the call was signed for, such as "ec2" or "ecr-public". */
  readonly service: string;
  /** Such as "DescribeVpcs". For a REST service (EKS, S3) it is the method and the path. */
  readonly action: string;
  /** The caller's role, or "" for the default user. */
  readonly role: string;
}

export function parseCall(request: Request): AwsCall {
  const { headers, method, url } = request;
  const credential =
    /Credential=([^,]+)/.exec(headers.authorization ?? "")?.[1] ?? url.searchParams.get("X-Amz-Credential");
  const [accessKey = "", , region = "us-east-1", service = "s3"] = credential?.split("/") ?? [];
  const target = headers["x-amz-target"]?.toString().replace(/.*\./, "");
  const action = target ?? (service !== "s3" && form(request).get("Action")) ?? "";
  return { ...callerOf(accessKey), region, service, action: action || `${method} ${url.pathname}` };
}

/** The parameters of a call to one of the older services, such as EC2, IAM and STS. */
export function form({ body }: Request): URLSearchParams {
  return new URLSearchParams(body.toString());
}

/** A reply of one of those services. */
export function queryReply(action: string, result: string): Reply {
  const body = `<${action}Response><${action}Result>${result}</${action}Result></${action}Response>`;
  return { status: 200, headers: { "content-type": "text/xml" }, body };
}

export function arn(service: string, { account, region }: Scope, resource: string): string {
  const partition = region.startsWith("cn-") ? "aws-cn" : region.startsWith("us-gov-") ? "aws-us-gov" : "aws";
  const isGlobal = service === "iam" || service === "sts";
  return `arn:${partition}:${service}:${isGlobal ? "" : region}:${account}:${resource}`;
}

/** Thrown to answer as one of AWS's JSON services refuses a call. */
export class AwsError extends Error {
  constructor(
    private readonly type: string,
    message: string,
    private readonly status = 400,
  ) {
    super(message);
  }

  get reply(): Reply {
    return json({ __type: this.type, message: this.message }, this.status, { "x-amzn-errortype": this.type });
  }
}

export function found<T>(value: T | undefined, description: string): T {
  if (value === undefined) throw new AwsError("ResourceNotFoundException", `No ${description} found.`, 404);
  return value;
}

export function invalid(message: string): AwsError {
  return new AwsError("InvalidParameterException", message);
}

export function inUse(message: string): AwsError {
  return new AwsError("ResourceInUseException", message, 409);
}

export function unsupported({ method, url }: Request): AwsError {
  return new AwsError("UnsupportedOperationException", `The sandbox lacks ${method} ${url.pathname}.`);
}

/** The text of each `<tag>` in an XML reply. */
export function xmlValues(xml: string, tag: string): string[] {
  return [...xml.matchAll(new RegExp(`<${tag}>([^<]+)</${tag}>`, "g"))].map((match) => match[1] ?? "");
}
