// Real Terraform makes these plans, and judges preflight's advice.
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { NAMED_TYPES } from "../../src/commands/preflight/checks/named-types.js";
import { editedStack } from "../../tools/review-sweep/program.js";
import { type Sandbox, startSandbox } from "../sandbox/index.js";
import { Endpoint, preflight } from "./endpoint.js";
import { POLICY } from "./policy.js";

let sandbox: Sandbox;
let endpoint: Endpoint;
beforeAll(async () => {
  sandbox = await startSandbox();
  endpoint = await Endpoint.before(sandbox);
});
afterAll(async () => {
  vi.unstubAllEnvs();
  await sandbox.stop();
  expect(POLICY).toEqual(expect.arrayContaining([...new Set(endpoint.actions)]));
});

test.each(["karpenter", "karpenter-fargate", "eks-app", "rke2-quickstart", "rke2-cloud-enabled"])(
  "%s passes in a clean account",
  async (name) => {
    const { exitCode, found, json } = await preflight(await sandbox.workspace(editedStack(name, [])).plan());
    expect(
      found.filter(
        (each) =>
          !/^warning (service-linked-role-missing|no-internet-access|not-checked aws_eks_addon)/.test(each),
      ),
    ).toEqual([]);
    expect(exitCode).toBe(0);
    expect(json.checks.passed).toBeGreaterThan(5);
  },
);

const provider = { aws: { region: "eu-west-1" } };
const trust = (Service: string): string =>
  JSON.stringify({
    Version: "2012-10-17",
    Statement: [{ Effect: "Allow", Action: ["sts:AssumeRole", "sts:TagSession"], Principal: { Service } }],
  });

test("a taken name stops the apply, and the import that preflight gives settles it", async () => {
  const ground = await sandbox
    .workspace({
      provider,
      data: { aws_subnets: { all: {} }, aws_vpc: { it: { default: true } } },
      resource: {
        aws_kms_key: { it: {} },
        aws_iam_role: Object.fromEntries(
          ["eks", "ec2", "pods.eks", "eks-fargate-pods"].map((name) => [
            name.replace(".", "_"),
            { name, assume_role_policy: trust(`${name}.amazonaws.com`) },
          ]),
        ),
        aws_eks_cluster: {
          it: {
            name: "shared",
            role_arn: "${aws_iam_role.eks.arn}",
            access_config: { authentication_mode: "API" },
            vpc_config: { subnet_ids: "${data.aws_subnets.all.ids}" },
          },
        },
      },
      output: {
        key: { value: "${aws_kms_key.it.id}" },
        subnets: { value: "${data.aws_subnets.all.ids}" },
        vpc: { value: "${data.aws_vpc.it.id}" },
      },
    })
    .apply();
  const role = (name: string): string => `arn:aws:iam::123456789012:role/${name}`;
  const name = "taken";
  const cluster_name = "shared";
  const policy = JSON.stringify({
    Version: "2012-10-17",
    Statement: [{ Effect: "Allow", Action: "s3:GetObject", Resource: "*" }],
  });
  const resources: Record<string, object> = {
    aws_eks_cluster: {
      name,
      bootstrap_self_managed_addons: false,
      role_arn: role("eks"),
      vpc_config: { subnet_ids: ground.subnets },
    },
    aws_cloudwatch_log_group: { name },
    aws_kms_alias: { name: "alias/taken", target_key_id: ground.key },
    aws_iam_role: { name, assume_role_policy: trust("ec2.amazonaws.com") },
    aws_iam_policy: { name, path: "/team/", policy },
    aws_iam_instance_profile: { name },
    aws_iam_openid_connect_provider: {
      url: "https://oidc.eks.test/id/TAKEN",
      client_id_list: ["sts.amazonaws.com"],
      thumbprint_list: ["a".repeat(40)],
    },
    aws_iam_service_linked_role: { aws_service_name: "autoscaling.amazonaws.com" },
    aws_sqs_queue: { name },
    aws_cloudwatch_event_rule: { name, schedule_expression: "rate(1 hour)" },
    aws_launch_template: { name, image_id: "ami-12c6146b", instance_type: "m5.large" },
    aws_autoscaling_group: {
      name,
      min_size: 0,
      max_size: 1,
      vpc_zone_identifier: ground.subnets,
      launch_template: { id: "${aws_launch_template.it.id}" },
      force_delete: true,
    },
    aws_security_group: { name, vpc_id: ground.vpc },
    aws_s3_bucket: { bucket: name },
    aws_lb: { name, load_balancer_type: "network", subnets: ground.subnets },
    aws_lb_target_group: { name, port: 443, protocol: "TCP", vpc_id: ground.vpc },
    aws_ssm_parameter: { name: "/taken", type: "String", value: "a" },
    aws_eks_access_entry: { cluster_name, principal_arn: role("pods.eks") },
    aws_eks_addon: { cluster_name, addon_name: "kube-proxy" },
    aws_eks_node_group: {
      cluster_name,
      node_group_name: name,
      node_role_arn: role("ec2"),
      subnet_ids: ground.subnets,
      scaling_config: { min_size: 1, max_size: 1, desired_size: 1 },
    },
    aws_eks_fargate_profile: {
      cluster_name,
      fargate_profile_name: name,
      pod_execution_role_arn: role("eks-fargate-pods"),
      subnet_ids: ground.subnets,
      selector: { namespace: "a" },
    },
    aws_eks_pod_identity_association: {
      cluster_name,
      namespace: "a",
      service_account: name,
      role_arn: role("pods.eks"),
    },
  };
  expect(Object.keys(NAMED_TYPES).filter((type) => !(type in resources))).toEqual([
    "aws_alb",
    "aws_alb_target_group",
    "aws_elb",
  ]);
  const configuration = {
    provider,
    resource: Object.fromEntries(Object.entries(resources).map(([type, it]) => [type, { it }])),
  };
  const takenIn = async (plan: object) =>
    (await preflight(plan)).findings.filter(({ rule }) => rule === "name-taken");

  const earlier = sandbox.workspace(configuration);
  const plan = await earlier.plan();
  expect(await takenIn(plan)).toEqual([]);
  await earlier.applySavedPlan();
  const taken = await takenIn(plan);
  expect(taken.map(({ address }) => address).sort()).toEqual(
    Object.keys(resources)
      .map((type) => `${type}.it`)
      .sort(),
  );

  // AWS's calls that create a queue or an event rule take over one that is the same.
  const failing = [
    "aws_eks_cluster",
    "aws_cloudwatch_log_group",
    "aws_kms_alias",
    "aws_iam_role",
    "aws_iam_policy",
    "aws_iam_instance_profile",
    "aws_iam_openid_connect_provider",
    "aws_launch_template",
    "aws_security_group",
    "aws_s3_bucket",
    "aws_lb",
    "aws_lb_target_group",
    "aws_ssm_parameter",
    "aws_eks_access_entry",
    "aws_eks_addon",
    "aws_eks_node_group",
    "aws_eks_fargate_profile",
  ];
  const later = sandbox.workspace(configuration);
  const targets = failing.map((type) => `-target=${type}.it`);
  const { stderr } = await later.run(["apply", "-auto-approve", "-no-color", ...targets], {
    allowFailure: true,
  });
  expect(failing.filter((type) => !stderr.includes(`with ${type}.it,`))).toEqual([]);

  await sandbox.run("bash", ["-ec", taken.flatMap(({ commands }) => commands!).join("\n")], {
    cwd: later.directory,
  });
  const settled = await later.plan();
  expect(await takenIn(settled)).toEqual([]);
  expect(settled.resource_changes.filter(({ change }) => change.actions.includes("create"))).toEqual([]);
  await later.applySavedPlan();
});
