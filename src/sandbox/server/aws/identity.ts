import { accessKeyOf } from "../../environment.js";
import type { Reply, Request } from "../http.js";
import { arn, type AwsCall, form, queryReply } from "./call.js";

export function callerIdentity(call: AwsCall): Reply {
  const caller = arn("sts", call, call.role ? `assumed-role/${call.role}/sandbox` : "user/moto");
  return queryReply(
    call.action,
    `<Arn>${caller}</Arn><UserId>SANDBOX</UserId><Account>${call.account}</Account>`,
  );
}

/** Anyone may assume any role, in any account. */
export function assumeRole(call: AwsCall, request: Request): Reply {
  const [, account, role] = /::(\d{12}):role\/(?:.*\/)?(.+)$/.exec(form(request).get("RoleArn") ?? "") ?? [];
  const session = arn("sts", { ...call, account: account ?? call.account }, `assumed-role/${role}/sandbox`);
  return queryReply(
    call.action,
    `<Credentials><AccessKeyId>${accessKeyOf({ account, role })}</AccessKeyId>` +
      "<SecretAccessKey>test</SecretAccessKey><SessionToken>test</SessionToken>" +
      `<Expiration>${new Date(Date.now() + 3_600_000).toISOString()}</Expiration></Credentials>` +
      `<AssumedRoleUser><Arn>${session}</Arn><AssumedRoleId>SANDBOX:sandbox</AssumedRoleId></AssumedRoleUser>`,
  );
}

/** The caller's own role exists though nobody made it: `aws_iam_session_context` looks it up. */
export function callersRole(call: AwsCall): Reply {
  const roleArn = arn("iam", call, `role/${call.role}`);
  return queryReply(
    call.action,
    `<Role><Path>/</Path><RoleName>${call.role}</RoleName><RoleId>AROASANDBOX</RoleId><Arn>${roleArn}</Arn></Role>`,
  );
}
