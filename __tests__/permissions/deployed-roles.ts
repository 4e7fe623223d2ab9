import type { TerraformStack } from "cdktf";
import { synthStack } from "../../src/testing/index.js";
import type { Sandbox } from "../sandbox/index.js";

export interface Role {
  /** Its name in Terraform. */
  readonly id: string;
  readonly arn: string;
  readonly trust: any;
  /** Inline, attached and AWS's own. */
  readonly policies: any[];
}

export interface Deployment {
  readonly roles: Role[];
  /** The attributes of each resource of a type. */
  of(type: string): any[];
  /** The tags of each Auto Scaling group. */
  readonly groupTags: Record<string, string>[];
}

const ROOTS = /^aws_(iam_(role|policy|role_policy|role_policy_attachment)|eks_pod_identity_association)$/;

/** Deploys a stack's roles and what their policies refer to, and nothing else. */
export async function deployRoles(sandbox: Sandbox, stack: TerraformStack): Promise<Deployment> {
  const terraform = sandbox.workspace(onlyRoles(JSON.parse(synthStack(stack))));
  const { groupTags } = await terraform.apply();
  const resources = (await terraform.state()).resources.filter(({ mode }: any) => mode === "managed");
  const of = (type: string): any[] =>
    resources
      .filter((resource: any) => resource.type === type)
      .flatMap(({ name, instances }: any) =>
        instances.map(({ attributes }: any) => ({ ...attributes, terraformName: name })),
      );
  const documentOf = async (arn: string) =>
    of("aws_iam_policy").find((policy) => policy.arn === arn)?.policy ??
    (await awsManagedPolicy(sandbox, arn));
  const roles = of("aws_iam_role").map(async ({ terraformName, name, arn, assume_role_policy }) => {
    const ofRole = (type: string) => of(type).filter(({ role }) => role === name);
    const attached = await Promise.all(
      ofRole("aws_iam_role_policy_attachment").map(({ policy_arn }) => documentOf(policy_arn)),
    );
    const documents = [...ofRole("aws_iam_role_policy").map(({ policy }) => policy), ...attached];
    return {
      id: terraformName,
      arn,
      trust: JSON.parse(assume_role_policy),
      policies: documents.map((text) => JSON.parse(text)),
    };
  });
  return {
    roles: await Promise.all(roles),
    of,
    groupTags: groupTags.map((tags: any[]) => Object.fromEntries(tags.map(({ key, value }) => [key, value]))),
  };
}

function onlyRoles(json: any): object {
  const groupTags = Object.values<any>(json.resource.aws_autoscaling_group ?? {}).map(({ tag }) => tag ?? []);
  const kept: any = { resource: {}, data: {}, locals: {} };
  const follow = (value: unknown): void => {
    for (const [, data, type, name] of JSON.stringify(value).matchAll(/(data\.)?\b(\w+)\.([\w-]+)/g)) {
      if (type !== "local") keep(data ? "data" : "resource", type!, name!);
      else if (name! in json.locals && !(name! in kept.locals))
        follow((kept.locals[name!] = json.locals[name!]));
    }
  };
  const keep = (mode: string, type: string, name: string): void => {
    if (!json[mode]?.[type]?.[name] || kept[mode][type]?.[name]) return;
    const { depends_on, lifecycle, "//": _metadata, ...block } = json[mode][type][name];
    follow(((kept[mode][type] ??= {})[name] = block));
  };
  for (const type of Object.keys(json.resource).filter((each) => ROOTS.test(each)))
    for (const name of Object.keys(json.resource[type])) keep("resource", type, name);
  follow(groupTags);
  const provider = { aws: json.provider.aws.filter(({ alias }: any) => !alias), tls: json.provider.tls };
  const blocks = Object.entries<object>({ ...kept, variable: json.variable ?? {} }).filter(
    ([, all]) => Object.keys(all).length > 0,
  );
  return { ...Object.fromEntries(blocks), provider, output: { groupTags: { value: groupTags } } };
}

/** moto has a copy of each. */
async function awsManagedPolicy(sandbox: Sandbox, PolicyArn: string): Promise<string> {
  const iam = async (parameters: Record<string, string>, field: string): Promise<string> => {
    const headers = {
      authorization: "AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/iam/aws4_request, Signature=0",
    };
    const reply = await fetch(sandbox.url, {
      method: "POST",
      headers,
      body: new URLSearchParams({ PolicyArn, ...parameters }),
    });
    return new RegExp(`<${field}>(.*?)</${field}>`, "s").exec(await reply.text())![1]!;
  };
  const VersionId = await iam({ Action: "GetPolicy" }, "DefaultVersionId");
  const document = await iam({ Action: "GetPolicyVersion", VersionId }, "Document");
  return decodeURIComponent(document).replace(/&#34;|&quot;/g, '"');
}
