import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { S3Backend, TerraformStack, TerraformVariable } from "cdktf";
import type { Construct } from "constructs";
import { stateBucket, type Environment } from "./settings.js";

export const APPLY_ROLE = "platform-apply";
export const PLAN_ROLE = "platform-plan";

export function roleArn({ account }: Environment, name: string): string {
  return `arn:aws:iam::${account}:role/${name}`;
}

/** One layer of one environment. It has a state of its own, and works in that environment's account whoever runs it. */
export class EnvironmentStack extends TerraformStack {
  constructor(scope: Construct, env: Environment, layer: string) {
    super(scope, `${env.name}-${layer}`);
    // A pull request's plan sets TF_VAR_role to the role that can only read.
    const role = new TerraformVariable(this, "role", { type: "string", default: APPLY_ROLE });
    new AwsProvider(this, "aws", {
      region: env.region,
      assumeRole: [{ roleArn: roleArn(env, role.stringValue) }],
      defaultTags: [{ tags: { Environment: env.name } }],
    });
    if (stateBucket) {
      const key = `platform/${this.node.id}.tfstate`;
      new S3Backend(this, { ...stateBucket, key, encrypt: true }).addOverride("use_lockfile", true);
    }
  }
}
