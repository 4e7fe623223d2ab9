import { type AwsCall, type Scope, xmlValues } from "./call.js";
import type { Moto } from "./moto.js";

/** Gives the names of the objects of one kind. */
type Lister = (moto: Moto, service: string, scope: Scope) => Promise<string[]>;

function query(Action: string, tag: string, parameters: Record<string, string> = {}): Lister {
  return async (moto, service, scope) =>
    xmlValues(await moto.query(service, scope, { Action, ...parameters }), tag);
}

const filter = (name: string, value: string): Record<string, string> => ({
  "Filter.1.Name": name,
  "Filter.1.Value.1": value,
});

async function rpc<Result>(
  moto: Moto,
  service: string,
  scope: Scope,
  target: string,
  body = {},
): Promise<Result> {
  const headers = { "x-amz-target": target, "content-type": "application/x-amz-json-1.1" };
  return JSON.parse(
    await moto.call(service, scope, { headers, body: Buffer.from(JSON.stringify(body)) }),
  ) as Result;
}

function jsonList(target: string, list: string, field?: string): Lister {
  return async (...where) => {
    const reply = await rpc<Record<string, (string | Record<string, string>)[]>>(...where, target);
    return (reply[list] ?? []).map((item) => (typeof item === "string" ? item : (item[field ?? ""] ?? "")));
  };
}

const securityGroups: Lister = async (...where) =>
  (await query("DescribeSecurityGroups", "groupName")(...where)).filter((name) => name !== "default");

/** A key cannot be deleted at once, so one that waits for its deletion is not left over. */
const enabledKeys: Lister = async (...where) => {
  const ids = await jsonList("TrentService.ListKeys", "Keys", "KeyId")(...where);
  const keys = await Promise.all(
    ids.map((KeyId) =>
      rpc<{ KeyMetadata: { KeyId: string; KeyState: string } }>(...where, "TrentService.DescribeKey", {
        KeyId,
      }),
    ),
  );
  return keys
    .filter(({ KeyMetadata }) => KeyMetadata.KeyState !== "PendingDeletion")
    .map(({ KeyMetadata }) => KeyMetadata.KeyId);
};

const buckets: Lister = async (moto, service, scope) =>
  xmlValues(await moto.call(service, scope, { method: "GET" }), "Name");

const fileSystems: Lister = async (moto, service, scope) => {
  const reply = await moto.call(service, scope, { method: "GET", target: "/2015-02-01/file-systems" });
  return JSON.parse(reply).FileSystems.map((fileSystem: { FileSystemId: string }) => fileSystem.FileSystemId);
};

/** By service, then by kind. What only exists inside one of these (a route, a role's policy) needs no row. */
const LISTERS: Record<string, Record<string, Lister>> = {
  ec2: {
    vpc: query("DescribeVpcs", "vpcId", filter("is-default", "false")),
    "security-group": securityGroups,
    address: query("DescribeAddresses", "allocationId"),
    "internet-gateway": query("DescribeInternetGateways", "internetGatewayId"),
    "nat-gateway": query("DescribeNatGateways", "natGatewayId", filter("state", "available")),
    "launch-template": query("DescribeLaunchTemplates", "launchTemplateName"),
    instance: query("DescribeInstances", "instanceId", filter("instance-state-name", "running")),
  },
  iam: {
    role: query("ListRoles", "RoleName"),
    policy: query("ListPolicies", "PolicyName", { Scope: "Local" }),
    "instance-profile": query("ListInstanceProfiles", "InstanceProfileName"),
    "oidc-provider": query("ListOpenIDConnectProviders", "Arn"),
  },
  autoscaling: { "auto-scaling-group": query("DescribeAutoScalingGroups", "AutoScalingGroupARN") },
  cloudformation: { stack: query("DescribeStacks", "StackName") },
  elasticloadbalancing: {
    "load-balancer": query("DescribeLoadBalancers", "LoadBalancerName", { Version: "2015-12-01" }),
    "target-group": query("DescribeTargetGroups", "TargetGroupName", { Version: "2015-12-01" }),
  },
  elasticfilesystem: { "file-system": fileSystems },
  events: { rule: jsonList("AWSEvents.ListRules", "Rules", "Name") },
  kms: { key: enabledKeys },
  logs: { "log-group": jsonList("Logs_20140328.DescribeLogGroups", "logGroups", "logGroupName") },
  s3: { bucket: buckets },
  sqs: { queue: jsonList("AmazonSQS.ListQueues", "QueueUrls") },
  ssm: { parameter: jsonList("AmazonSSM.DescribeParameters", "Parameters", "Name") },
};

/** What moto holds for the services, accounts and regions of these calls. */
export async function motoLeftovers(moto: Moto, calls: AwsCall[]): Promise<string[]> {
  const places = new Map(calls.map((call) => [`${call.account} ${call.region} ${call.service}`, call]));
  const leftovers = new Set<string>();
  for (const call of places.values()) {
    const where = ["iam", "s3"].includes(call.service) ? "global" : call.region;
    for (const [kind, list] of Object.entries(LISTERS[call.service] ?? {})) {
      for (const name of await list(moto, call.service, call)) leftovers.add(`${where} ${kind} ${name}`);
    }
  }
  return [...leftovers];
}
