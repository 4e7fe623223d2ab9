// The real provider judges the front: what it creates and changes must read back the same.
import { afterAll, beforeAll, expect, it } from "vitest";
import { type Sandbox, startSandbox } from "./index.js";

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
});
afterAll(() => sandbox.stop());

function configuration(step: 1 | 2): object {
  const role_arn = `arn:aws:iam::123456789012:role/step-${step}`;
  const fixedRole = "arn:aws:iam::123456789012:role/fixed";
  const tags = { [`step-${step}`]: "yes" };
  const child = { cluster_name: "${aws_eks_cluster.a.name}", tags };
  // Nothing waits for the subnet, whose IPv6 settings take the provider half a minute.
  const subnet_ids = ["subnet-1"];
  const resources = {
    aws_vpc: { cidr_block: "10.0.0.0/16", assign_generated_ipv6_cidr_block: true },
    aws_subnet: {
      vpc_id: "${aws_vpc.a.id}",
      cidr_block: "10.0.0.0/24",
      ipv6_cidr_block: "${cidrsubnet(aws_vpc.a.ipv6_cidr_block, 8, 0)}",
      enable_dns64: true,
      enable_resource_name_dns_aaaa_record_on_launch: true,
    },
    aws_placement_group: { name: "a", strategy: "cluster", tags: { team: "<&>" } },
    aws_security_group: { vpc_id: "${aws_vpc.a.id}" },
    aws_vpc_security_group_ingress_rule: {
      security_group_id: "${aws_security_group.a.id}",
      referenced_security_group_id: "${aws_security_group.a.id}",
      ip_protocol: "-1",
      description: "From itself",
    },
    aws_launch_template: { image_id: "ami-12c6146b", tags },
    aws_autoscaling_group: {
      min_size: 2,
      max_size: 2,
      availability_zones: ["eu-west-1a"],
      mixed_instances_policy: {
        instances_distribution: { on_demand_percentage_above_base_capacity: 10 * step },
        launch_template: {
          launch_template_specification: { launch_template_id: "${aws_launch_template.a.id}", version: "1" },
          override: { instance_type: "m5.large" },
        },
      },
      instance_refresh: { strategy: "Rolling" },
    },
    aws_eks_cluster: {
      name: "a",
      version: `1.3${step}`,
      role_arn: fixedRole,
      tags,
      enabled_cluster_log_types: step === 1 ? ["api"] : ["audit"],
      access_config: { authentication_mode: "API" },
      kubernetes_network_config: { ip_family: "ipv6" },
      vpc_config: { subnet_ids, endpoint_private_access: step === 2 },
    },
    aws_eks_node_group: {
      ...child,
      node_role_arn: fixedRole,
      subnet_ids,
      version: "${aws_eks_cluster.a.version}",
      labels: tags,
      taint: { key: `step-${step}`, effect: "NO_SCHEDULE" },
      scaling_config: { min_size: 1, desired_size: 1, max_size: step },
    },
    aws_eks_addon: {
      ...child,
      addon_name: "vpc-cni",
      configuration_values: JSON.stringify({ step }),
      pod_identity_association: { role_arn, service_account: "aws-node" },
    },
    aws_eks_access_entry: { ...child, principal_arn: fixedRole, kubernetes_groups: [`step-${step}`] },
    aws_eks_pod_identity_association: { ...child, namespace: "a", service_account: "a", role_arn },
    aws_eks_identity_provider_config: {
      ...child,
      oidc: { client_id: "a", identity_provider_config_name: "a", issuer_url: "https://issuer.test" },
    },
    aws_eks_capability: {
      ...child,
      capability_name: "a",
      type: "ACK",
      role_arn,
      delete_propagation_policy: "RETAIN",
    },
    aws_rolesanywhere_profile: { name: "a", role_arns: [role_arn], tags },
  };
  return {
    provider: { aws: { region: "eu-west-1" } },
    resource: Object.fromEntries(Object.entries(resources).map(([type, a]) => [type, { a }])),
  };
}

it("creates, updates and deletes what moto lacks, with an empty plan after each apply", async () => {
  const terraform = sandbox.workspace(configuration(1));
  for (const step of [1, 2] as const) {
    await terraform.update(configuration(step)).apply();
    expect(await terraform.diff()).toBe("");
  }
  expect(await sandbox.leftovers()).toContain("arn:aws:ec2:eu-west-1:123456789012:placement-group/a");
  await terraform.destroy();
  expect(await sandbox.leftovers()).toEqual([]);
});
