// The recipe of docs/security.md: one role plans and another applies, in two accounts, with states in S3.
import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { S3Backend, TerraformStack } from "cdktf";
import { afterAll, beforeAll, expect, it } from "vitest";
import { Karpenter, PermissionsBoundary, Vpc } from "../../src/index.js";
import { cluster } from "../eks/cluster-examples.js";
import { asCaller, startSandbox, type Sandbox } from "../sandbox/index.js";
import { newApp } from "../support/synth.js";

let sandbox: Sandbox;
beforeAll(async () => void (sandbox = await startSandbox({ kubernetes: true })));
afterAll(() => sandbox.stop());

const ACCOUNTS = { dev: "111111111111", prod: "222222222222" };
type Stage = keyof typeof ACCOUNTS;

function namedAdministrators(account: string): object {
  const entry = (role: string, policy: string) => ({
    principalArn: `arn:aws:iam::${account}:role/${role}`,
    policyAssociations: {
      all: {
        policyArn: `arn:aws:eks::aws:cluster-access-policy/${policy}`,
        accessScope: { type: "cluster" },
      },
    },
  });
  const accessEntries = {
    apply: entry("apply", "AmazonEKSClusterAdminPolicy"),
    plan: entry("plan", "AmazonEKSAdminViewPolicy"),
  };
  return {
    enableClusterCreatorAdminPermissions: false,
    accessEntries,
    kmsKey: { administrators: [accessEntries.apply.principalArn] },
  };
}

/** Dev has Karpenter. Prod has a second cluster in another region. */
function program(stage: Stage, access = namedAdministrators(ACCOUNTS[stage])): TerraformStack {
  const stack = new TerraformStack(newApp(), stage);
  const allowedAccountIds = [ACCOUNTS[stage]];
  new AwsProvider(stack, "aws", { region: "eu-west-1", allowedAccountIds });
  new S3Backend(stack, {
    bucket: `state-${stage}`,
    key: "eks.tfstate",
    region: "eu-west-1",
    usePathStyle: true,
  });
  new PermissionsBoundary(stack, "boundary", { policyArn: "arn:aws:iam::aws:policy/PowerUserAccess" });
  const addCluster = (name: string, provider?: AwsProvider) => {
    const vpc = new Vpc(stack, `${name}-vpc`, {
      name,
      provider,
      intraSubnets: ["10.0.0.0/24", "10.0.1.0/24"],
    });
    const network = { vpcId: vpc.vpcId, subnetIds: vpc.intraSubnets, nodeSecurityGroup: false };
    return cluster(
      stack,
      { name, provider, ...network, addons: { "vpc-cni": {}, "eks-pod-identity-agent": {} }, ...access },
      name,
    );
  };
  const main = addCluster(stage);
  if (stage === "prod")
    addCluster(
      "standby",
      new AwsProvider(stack, "us", { region: "us-west-2", alias: "us", allowedAccountIds }),
    );
  else {
    main.addManagedNodeGroup("system", { minSize: 2, desiredSize: 2 });
    new Karpenter(stack, "karpenter", { cluster: main, version: "1.14.1", enableSpotTermination: false });
  }
  return stack;
}

it("gives the role that plans an empty plan from reads alone, unless the caller is made administrator", async () => {
  const deploy = async (stage: Stage) => {
    const [apply, plan] = ["apply", "plan"].map((role) => asCaller({ account: ACCOUNTS[stage], role }));
    await sandbox.run("aws", ["s3", "mb", `s3://state-${stage}`], { env: apply });
    const terraform = sandbox.workspace(program(stage), { env: apply });
    await terraform.apply();
    expect(await terraform.diff({ env: plan, args: ["-lock=false"] })).toBe("");
    const roles = (await terraform.state()).resources.filter(({ type }: any) => type === "aws_iam_role");
    for (const { instances } of roles) {
      expect(instances[0].attributes).toMatchObject({
        arn: expect.stringContaining(ACCOUNTS[stage]),
        permissions_boundary: expect.stringContaining("PowerUser"),
      });
    }
    return { terraform, plan };
  };
  const [, prod] = await Promise.all([deploy("dev"), deploy("prod")]);

  const planned = (await sandbox.awsCalls()).filter(({ role }) => role === "plan");
  expect(planned.map(({ service }) => service)).toEqual(expect.arrayContaining(["s3", "eks", "ecr-public"]));
  expect(planned.filter(({ action }) => !/^(Describe|Get|List|GET |HEAD )/.test(action))).toEqual([]);

  const byCaller = await prod.terraform
    .update(program("prod", {}))
    .diff({ env: prod.plan, args: ["-lock=false", "-refresh=false"] });
  expect(byCaller).toContain(`${ACCOUNTS.prod}:role/plan`);
});
