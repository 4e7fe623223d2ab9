import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { Rke2AgentPool, Rke2Cluster, rke2NodePolicies } from "cdktf-aws-clusters";
import { describe, expect, test } from "vitest";
import { documentOf, newStack, onlyResource, resourcesOf, synthJson } from "../support/synth.js";
import { CLUSTER, NODES, withPool } from "./programs.js";

const REFERENCE = join(__dirname, "../../../shared/reference/rke2.tfstate");

function synth(cluster: object = {}, pool?: object): any {
  const stack = newStack();
  if (pool) withPool(cluster, pool)(stack);
  else new Rke2Cluster(stack, "rke2", { ...CLUSTER, ...cluster });
  return synthJson(stack);
}

const agentsOf = (json: any): any => json.resource.aws_autoscaling_group.pool__nodepool;
const tagKeys = (group: any): string[] => group.tag.map(({ key }: any) => key);

describe("Rke2Cluster", () => {
  test("servers wait for their permissions, rules, listeners and snapshot bucket", () => {
    const json = synth();
    const group = onlyResource(json, "aws_autoscaling_group");
    for (const type of [
      "aws_iam_role_policy",
      "aws_security_group_rule",
      "aws_lb_listener",
      "aws_cloudformation_stack",
    ]) {
      const addresses = Object.keys(resourcesOf(json, type)).map((name) => `${type}.${name}`);
      expect(addresses).not.toEqual([]);
      expect(group.depends_on).toEqual(expect.arrayContaining(addresses));
    }
    expect(group).toMatchObject({ desired_capacity: 3, suspended_processes: ["AZRebalance"] });
  });

  test("nodes reach the load balancer whatever the allowed CIDRs, and a server can reach itself", () => {
    const json = synth({ controlplaneAllowedCidrs: [] });
    const ingress = Object.values(resourcesOf(json, "aws_security_group_rule")).filter(
      (rule) => rule.type === "ingress" && rule.security_group_id.includes("controlplane"),
    );
    const nodes = "${aws_security_group.rke2__cluster.id}";
    expect(ingress).toMatchObject(
      [6443, 9345].map((port) => ({ from_port: port, source_security_group_id: nodes })),
    );
    const targets = { preserve_client_ip: "false", health_check: { port: "6443" } };
    expect(Object.values(resourcesOf(json, "aws_lb_target_group"))).toMatchObject([targets, targets]);
  });

  test("by default pods cannot reach the metadata service, and the real root device is encrypted", () => {
    expect(onlyResource(synth(), "aws_launch_template")).toMatchObject({
      metadata_options: { http_tokens: "required", http_put_response_hop_limit: 1 },
      block_device_mappings: [{ device_name: "/dev/xvda", ebs: { encrypted: "true", volume_size: 30 } }],
    });
    const [root] = onlyResource(synth({ ami: "ami-1" }), "aws_launch_template").block_device_mappings;
    expect(root.device_name).toBe("${data.aws_ami.rke2__ami.root_device_name}");
  });

  test.each([
    ["m7g.large", "arm64"],
    ["a1.large", "arm64"],
    ["im4gn.large", "arm64"],
    ["g5g.xlarge", "arm64"],
    ["g5.xlarge", "x86_64"],
    ["m7i-flex.large", "x86_64"],
  ])("the default image for %s is %s", (instanceType, architecture) => {
    expect(synth({ instanceType }).data.aws_ssm_parameter.rke2__ami.name).toMatch(
      new RegExp(`-${architecture}$`),
    );
  });

  test("each name has an override", () => {
    const keys = `stateBucket loadBalancer loadBalancerSecurityGroup apiTargetGroup supervisorTargetGroup
      clusterSecurityGroup serverSecurityGroup nodepool nodepoolSecurityGroup instanceProfile policyPrefix`;
    const names = Object.fromEntries(keys.split(/\s+/).map((key) => [key, `own-${key.toLowerCase()}`]));
    const json = synth({
      names,
      iamRole: { name: "own-role" },
      snapshotBucket: { existing: "own-snapshots" },
    });
    const given = Object.values<any>(json.resource)
      .flatMap((resources) => Object.values<any>(resources))
      .flatMap((resource) => resource.name ?? (resource.force_destroy ? resource.bucket : []));
    expect(given.length).toBeGreaterThan(12);
    // A hook's name counts only within its group.
    expect(given.filter((name) => !name.startsWith("own-"))).toEqual(["rke2-leave"]);
  });

  test("the snapshot bucket is retained, or left out", () => {
    const json = synth();
    const { Resources } = documentOf(json, onlyResource(json, "aws_cloudformation_stack").template_body);
    expect(Object.values(Resources)).toMatchObject([
      { DeletionPolicy: "Retain" },
      { DeletionPolicy: "Retain" },
    ]);
    expect(JSON.stringify(synth({ snapshotBucket: false }))).not.toMatch(
      /cloudformation|etcd-s3-bucket|-snapshots/,
    );
  });

  test("agents wait until the servers' group has been created, which does not wait for servers that do not start", () => {
    const json = synth({}, {});
    expect(json.resource.aws_s3_object.rke2__applied.depends_on).toContain(
      "aws_autoscaling_group.rke2__nodepool",
    );
    expect(agentsOf(json).depends_on).toContain("aws_s3_object.rke2__applied");
    expect(json.resource.aws_autoscaling_group.rke2__nodepool.min_elb_capacity).toBe(1);
    expect(
      onlyResource(synth({ rke2Start: false }), "aws_autoscaling_group").min_elb_capacity,
    ).toBeUndefined();
  });

  test("the cloud controller may touch no volume, and routes only where it may be set up to manage them", () => {
    const actionsOf = (props: object): string[] => {
      const json = synth({ enableCcm: true, ...props });
      const { policy } = json.resource.aws_iam_role_policy["rke2__node__aws-ccm"];
      return documentOf(json, policy).Statement.flatMap(({ Action }: any) => Action);
    };
    const risky = (props: object): string[] =>
      actionsOf(props).filter((action) => /Volume|Route$|ModifyInstance/.test(action));
    const routes = ["ec2:CreateRoute", "ec2:DeleteRoute", "ec2:ModifyInstanceAttribute"];
    expect(risky({})).toEqual([]);
    expect(risky({ ccmExternal: true })).toEqual(routes);
    expect(risky({ cloudController: { values: { args: ["--configure-cloud-routes"] } } })).toEqual(routes);
  });

  test("ccmExternal leaves the controller to the user", () => {
    const hasChart = (props: object): boolean => JSON.stringify(synth(props)).includes("helm.cattle.io");
    expect([hasChart({ enableCcm: true }), hasChart({ enableCcm: true, ccmExternal: true })]).toEqual([
      true,
      false,
    ]);
  });

  test("two clusters fit in one stack, and each pool follows its cluster's provider", () => {
    const stack = newStack();
    const provider = new AwsProvider(stack, "east", { region: "us-east-2", alias: "east" });
    new Rke2Cluster(stack, "west", CLUSTER);
    const { clusterData } = new Rke2Cluster(stack, "east-cluster", { ...CLUSTER, provider });
    new Rke2AgentPool(stack, "east-pool", { ...NODES, name: "a", clusterData });
    const json = synthJson(stack);
    const parts = [json.resource, json.data]
      .flatMap((kinds) => Object.entries<any>(kinds))
      .filter(([type]) => type.startsWith("aws_"))
      .flatMap(([, resources]) => Object.entries<any>(resources));
    for (const [name, { provider }] of parts)
      expect(provider, name).toBe(/east/.test(name) ? "aws.east" : undefined);
  });

  test.skipIf(!existsSync(REFERENCE))(
    "every name and description of the Terraform module's state is kept",
    () => {
      const features = { enableCcm: true, enableAutoscaler: true };
      const json = synth({ clusterName: "cloud-enabled", ...features }, { name: "generic", ...features });
      const ours = JSON.parse(
        JSON.stringify(json.resource).replaceAll("${random_string.rke2__suffix.result}", "bqc"),
      );
      const theirs = JSON.parse(readFileSync(REFERENCE, "utf8")).resources.filter(
        ({ mode, module }: any) => mode === "managed" && !module.startsWith("module.vpc"),
      );
      const identity = ({ name, description, key, from_port, port, length }: any): string =>
        JSON.stringify([name, description, key, from_port, port, length].map((value) => value || null));
      for (const { type, instances } of theirs.filter(({ type }: any) => type !== "aws_s3_bucket_acl")) {
        expect(Object.values(ours[type]).map(identity), type).toContain(identity(instances[0].attributes));
      }
    },
  );
});

describe("Rke2AgentPool", () => {
  test("only with enableAutoscaler is it discoverable, and its size left alone", () => {
    const [fixed, scaled] = [{}, { enableAutoscaler: true }].map((pool) =>
      agentsOf(synth({ uniqueSuffix: false }, pool)),
    );
    expect(tagKeys(fixed).join()).not.toContain("autoscaler");
    expect(fixed.lifecycle.ignore_changes).not.toContain("desired_capacity");
    expect(tagKeys(scaled)).toEqual(
      expect.arrayContaining(["k8s.io/cluster-autoscaler/enabled", "k8s.io/cluster-autoscaler/prod"]),
    );
    expect(scaled.lifecycle.ignore_changes).toContain("desired_capacity");
  });

  test("inherits the version, unless it has a channel of its own", () => {
    const userData = (pool: object): string =>
      synth({}, pool).resource.aws_launch_template.pool__nodepool.user_data;
    expect(userData({})).toContain("RKE2_VERSION=v1.35.7+rke2r1");
    expect(userData({ rke2Channel: "v1.34" })).toMatch(/RKE2_VERSION=\\nRKE2_CHANNEL=v1.34/);
  });

  test("gets the servers' token only when the cluster has no other", () => {
    const json = synth({ separateAgentToken: false }, {});
    expect(Object.keys(json.resource.random_password)).toEqual(["rke2__token"]);
    const policy = documentOf(json, json.resource.aws_iam_role_policy["pool__node__aws-get-token"].policy);
    expect(policy.Statement[0].Resource[0]).toContain("aws_s3_object.rke2__token.key");
  });
});

describe("rke2NodePolicies", () => {
  test("before the first apply, it matches any suffix, in the given partition", () => {
    const { server, agent } = rke2NodePolicies({
      clusterName: "Prod",
      partition: "aws-us-gov",
      enableAutoscaler: true,
    });
    const arns = [...server.Statement, ...agent.Statement].flatMap(({ Resource }) => Resource ?? []);
    expect(arns).toContain("arn:aws-us-gov:s3:::prod-???-rke2/election.json");
    expect(arns.filter((arn) => arn !== "*" && !/^arn:aws-us-gov:.*prod-\?\?\?-/.test(arn))).toEqual([]);
    expect(agent.Statement.flatMap(({ Resource }) => Resource)).not.toContain(
      "arn:aws-us-gov:s3:::prod-???-rke2/token",
    );
  });

  test("the autoscaler may resize this cluster's pools only", () => {
    const { agent } = rke2NodePolicies({ clusterName: "prod", uniqueSuffix: false, enableAutoscaler: true });
    expect(
      agent.Statement.find(({ Action }) => Action?.includes("autoscaling:SetDesiredCapacity")),
    ).toMatchObject({
      Condition: { StringEquals: { "aws:ResourceTag/k8s.io/cluster-autoscaler/prod": "true" } },
    });
  });

  test("it asks for the cluster's name", () => {
    expect(() => rke2NodePolicies({} as any)).toThrow(/needs clusterName/);
  });

  test("docs/rke2.md lists each permission that a plain cluster needs", () => {
    const page = readFileSync(join(__dirname, "../../docs/rke2.md"), "utf8");
    const { server, agent } = rke2NodePolicies({ clusterName: "prod" });
    const actions = [...server.Statement, ...agent.Statement].flatMap(({ Action }) => Action ?? []);
    expect(actions.filter((action) => !page.includes(`\`${action}\``))).toEqual([]);
  });
});
