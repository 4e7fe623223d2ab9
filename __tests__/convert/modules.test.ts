import { describe, expect, test } from "vitest";
import {
  BLUEPRINTS,
  GROUPS,
  KARPENTER,
  METRICS_VALUES,
  NODE_CLASS,
  RKE2,
  ROLES,
  VPC,
} from "./configurations.js";
import { converted, eks } from "./support.js";

const policiesOf = (attachments: any[]): string => attachments.map((each) => each.policy_arn).join();

describe("terraform-aws-eks", () => {
  const GROUP = 'eks_managed_node_groups = { web = { ami_type = "AL2023_x86_64_STANDARD" } }';

  test.each([
    [19, 2, true, "CONFIG_MAP"],
    [20, 2, true, "API_AND_CONFIG_MAP"],
    [21, 1, false, "API_AND_CONFIG_MAP"],
  ])("version %i keeps its own defaults", async (major, hopLimit, isOld, mode) => {
    const { all } = await converted(eks(GROUP, major));
    const [[cluster], [template], [group]] = [
      all("aws_eks_cluster"),
      all("aws_launch_template"),
      all("aws_eks_node_group"),
    ];
    expect(cluster).toMatchObject({
      access_config: { authentication_mode: mode },
      bootstrap_self_managed_addons: isOld,
    });
    expect(template.metadata_options.http_put_response_hop_limit).toBe(hopLimit);
    expect(template.monitoring?.enabled === true).toBe(isOld);
    expect(group.release_version === undefined).toBe(isOld);
    expect(policiesOf(all("aws_iam_role_policy_attachment")).includes("VPCResourceController")).toBe(isOld);
    expect(policiesOf(all("aws_iam_role_policy_attachment")).includes("custom-tags")).toBe(major === 20);
  });

  test("old inputs are translated, and a group's own settings win over the defaults", async () => {
    const { all, differences } = await converted(
      eks(
        `cluster_enabled_log_types = []
        cluster_encryption_config = {}
        create_cluster_security_group = false
        cluster_security_group_id = "sg-0123456789abcdef0"
        eks_managed_node_group_defaults = { min_size = 4, max_size = "9", instance_types = ["m6i.large"] }
        eks_managed_node_groups = {
          web = { instance_types = ["c6i.large"], disk_size = 80, colour = "red", taints = [{ key = "web", effect = "NO_SCHEDULE" }] }
          off = { create = false }
        }
        self_managed_node_groups = { own = { platform = "bottlerocket" } }`,
        20,
      ),
    );
    expect(all("aws_eks_cluster")).toMatchObject([
      { enabled_cluster_log_types: [], vpc_config: { security_group_ids: ["sg-0123456789abcdef0"] } },
    ]);
    expect(all("aws_kms_key")).toEqual([]);
    expect(all("aws_eks_node_group")).toMatchObject([
      {
        instance_types: ["c6i.large"],
        scaling_config: { max_size: 9, desired_size: 4 },
        taint: [{ key: "web" }],
      },
    ]);
    expect(all("aws_autoscaling_group")).toMatchObject([{ min_size: 0 }]);
    expect(differences).toMatch(/web\.diskSize is left out, since it has no effect/);
    expect(differences).toMatch(/web\.colour is left out/);
  });

  test("a user data template comes along, and EFA keeps its rules in the node security group", async () => {
    const group = `enable_efa_support = true, instance_types = ["p4d.24xlarge"], ami_id = "ami-0123456789abcdef0", user_data_template_path = "\${path.module}/boot/a.tpl"`;
    const main = eks(`enable_efa_support = true\neks_managed_node_groups = { gpu = { ${group} } }`, 20);
    const { code, all, read } = await converted({ "main.tf": main, "boot/a.tpl": "echo ${cluster_name}" });
    expect(code).toContain('userDataTemplatePath: "hcl/boot/a.tpl"');
    expect(read("hcl/boot/a.tpl")).toBe("echo ${cluster_name}");
    expect(all("aws_security_group")).toHaveLength(2);
    expect(
      all("aws_security_group_rule").filter((rule) => rule.description === "Node to node EFA"),
    ).toHaveLength(2);
  });

  test("version 19's aws-auth rows become an AwsAuth, or a resource if only Terraform knows them", async () => {
    const withRows = (rows: string) =>
      converted(eks(`manage_aws_auth_configmap = true\naws_auth_roles = ${rows}`, 19));
    const known = await withRows(
      '[{ rolearn = "arn:aws:iam::111122223333:role/ops", username = "ops", groups = ["ops"] }]',
    );
    expect(JSON.stringify(known.json.locals)).toContain('"rolearn":"arn:aws:iam::111122223333:role/ops"');
    const refused = await withRows('[{ rolearn = "typo", username = "ops" }]');
    expect([refused.all("aws_eks_cluster").length, refused.hcl]).toEqual([
      1,
      expect.stringContaining('rolearn = "typo"'),
    ]);
    const unknown = await withRows("data.terraform_remote_state.teams.outputs.rows");
    expect(unknown.code).not.toContain("AwsAuth");
    expect(unknown.hcl).toMatch(
      /"kubernetes_config_map_v1_data"[^]*data\.terraform_remote_state\.teams\.outputs\.rows/,
    );
  });

  test("its submodules follow count, for_each and depends_on", async () => {
    const { all, json, report, hcl } = await converted(eks() + GROUPS);
    expect(report.stayed).toEqual([]);
    expect(all("aws_eks_node_group").map((group) => group.node_group_name_prefix)).toEqual([
      "spot-a-",
      "spot-b-",
    ]);
    const marker = "hcl__after-terraform_data-cni";
    expect(json.resource.terraform_data[marker].depends_on).toEqual(["terraform_data.cni"]);
    expect(all("aws_eks_node_group")[0].depends_on).toContain(`terraform_data.${marker}`);
    expect(Object.keys(json.locals.spot)).toEqual(["a", "b"]);
    expect(hcl).toContain("[for group in local.spot : group.iam_role_arn]");
    expect(json.locals.jobs_0_iam_role_arn).toBe("${aws_iam_role.jobs.arn}");
  });
});

test("terraform-aws-vpc gets the subnets that the loops give, and no NAT gateway or tag that it did not have", async () => {
  const { all, json } = await converted(VPC);
  const subnets = all("aws_subnet");
  expect(subnets.map((subnet) => subnet.cidr_block).sort()).toEqual([
    "10.8.0.0/20",
    "10.8.100.0/24",
    "10.8.101.0/24",
    "10.8.16.0/20",
  ]);
  expect(JSON.stringify(subnets)).not.toContain("kubernetes.io/role");
  expect(subnets[0].availability_zone).toContain("local.zones");
  expect(all("aws_nat_gateway")).toEqual([]);
  expect(json.locals.network_vpc_owner_id).toBe("${aws_vpc.network.owner_id}");
});

describe("Karpenter", () => {
  test("takes over its release and its manifests", async () => {
    const { all, code, hcl, json } = await converted({ "main.tf": eks() + KARPENTER, ...NODE_CLASS });
    expect(code).toContain('values: { replicas: 1, podAnnotations: { "prometheus.io/port": "8080" } }');
    expect(code).toMatch(
      /const classValue = karpenter\.addNodeClass\("linux", [^]*karpenter\.addNodePool\("general", classValue, /,
    );
    expect(code).toContain("// Pinned, so that no node drifts.");
    expect(all("helm_release")).toMatchObject([{ version: "1.8.3", namespace: "kube-system" }]);
    expect(all("helm_release")[0].repository_password).toBeUndefined();
    expect(hcl).not.toMatch(/resource "(helm|kubectl)/);
    expect(hcl).toContain("depends_on = [local.kubectl_manifest_pool, local.karpenter_resources]");
    expect(json.locals.karpenter_resources).toContain("${helm_release.karpenter__controller}");
  });

  test("of version 19 keeps its two roles apart, its IRSA and its instance profile", async () => {
    const old = KARPENTER.replace(
      '"~> 21.0"',
      '"19.21.0"\niam_role_name = "nodes"\nirsa_namespace_service_accounts = ["kube-system:karpenter"]',
    );
    const { all, json } = await converted({
      "main.tf": `${eks("", 19)}${old}output "role" { value = module.karpenter.irsa_arn }`,
      ...NODE_CLASS,
    });
    expect(json.resource.aws_iam_role.karpenter__node.name_prefix).toBe("nodes-");
    expect(json.resource.aws_iam_role.karpenter__controller.name_prefix).toBe("KarpenterIRSA-prod-");
    expect(json.locals.karpenter_irsa_arn).toBe("${aws_iam_role.karpenter__controller.arn}");
    expect([all("aws_iam_instance_profile").length, all("aws_eks_pod_identity_association").length]).toEqual([
      1, 0,
    ]);
  });

  test("leaves the manifests in HCL if there are two clusters, each with its provider", async () => {
    const second = eks("providers = { aws = aws.west }").replace('"eks"', '"west"');
    const provider = 'provider "aws" {\n  alias  = "west"\n  region = "us-west-2"\n}\n';
    const { all, hcl, json } = await converted({
      "main.tf": provider + eks() + second + KARPENTER,
      ...NODE_CLASS,
    });
    expect(all("aws_eks_cluster").map((cluster) => cluster.provider)).toEqual([undefined, "aws.west"]);
    expect(json.provider.aws).toContainEqual({ alias: "west", region: "us-west-2" });
    expect([all("helm_release").length, all("kubectl_manifest").length]).toEqual([1, 0]);
    expect(hcl).toContain("depends_on = [local.helm_release_autoscaler]");
  });

  test("leaves its release in HCL beside a module that may need the Helm provider 2", async () => {
    const other = 'module "mesh" { source = "example/mesh/helm" }\n';
    const { all, hcl, differences } = await converted({
      "main.tf": eks() + KARPENTER + other,
      ...NODE_CLASS,
    });
    expect([all("helm_release").length, all("aws_sqs_queue").length]).toEqual([0, 1]);
    expect(hcl).toMatch(/helm = \{\s*source\s*= "hashicorp\/helm"\s*version = "~> 2\.17"/);
    expect(hcl).toContain("interruptionQueue: ${local.karpenter_queue_name}");
    expect(differences).toContain("module.mesh, which stays, may need version 2");
  });

  test("leaves its release in HCL if that waits for something that waits for the module", async () => {
    const between = 'resource "terraform_data" "between" { input = module.karpenter.queue_name }\n';
    const main =
      eks() + KARPENTER.replace("  set {", "  depends_on = [terraform_data.between]\n  set {") + between;
    const { all, whyStayed } = await converted({ "main.tf": main, ...NODE_CLASS });
    expect(whyStayed("helm_release.autoscaler")).toMatch(/cycle: .*terraform_data\.between/);
    expect(all("aws_sqs_queue")).toHaveLength(1);
  });
});

test("eks-blueprints-addons keeps its versions, IRSA and values", async () => {
  const { json, code, all } = await converted({ "main.tf": eks() + BLUEPRINTS, ...METRICS_VALUES });
  expect(
    all("helm_release")
      .map(({ name, version }) => `${name} ${version}`)
      .sort(),
  ).toEqual(["external-dns 1.14.3", "metrics-server 3.12.2", "web 1.0.0"]);
  expect(code).toContain('valuesFile: ["hcl/metrics.yaml"]');
  expect(code).toMatch(/txtOwnerId: "default",\s+sources: \["ingress"\],\s+triggerLoopOnEvent: true/);
  expect(json.resource.aws_iam_role["external-dns"]).toMatchObject({ name_prefix: "dns-" });
  expect(all("aws_eks_pod_identity_association")).toEqual([]);
  expect(all("aws_eks_addon")).toMatchObject([{ addon_name: "snapshot-controller" }]);
  expect(json.locals.addons_external_dns_iam_role_arn).toBe("${aws_iam_role.external-dns.arn}");
});

test("the IRSA and pod-identity modules keep their roles' names and policies", async () => {
  const { json, all } = await converted(eks() + ROLES);
  expect(json.resource.aws_iam_role).toMatchObject({
    reader: { name: "reader" },
    storage: { name: "storage" },
    writer: { name_prefix: "writer-" },
  });
  expect(JSON.stringify(json)).toContain("system:serviceaccount:web:reader");
  expect(policiesOf(all("aws_iam_role_policy_attachment"))).toMatch(
    /AmazonS3ReadOnlyAccess.*AmazonEBSCSIDriverPolicy/,
  );
  expect(all("aws_eks_pod_identity_association")).toMatchObject([
    { namespace: "web", service_account: "writer" },
  ]);
});

test("rke2-aws-tf keeps one token, its hop limits and its own cloud controller", async () => {
  const { all, json, code } = await converted(RKE2);
  expect(all("aws_launch_template").map((each) => each.metadata_options.http_put_response_hop_limit)).toEqual(
    [3, 2],
  );
  expect(all("aws_launch_template")[0].block_device_mappings).toMatchObject([
    { device_name: "/dev/sda1", ebs: { volume_size: 50, encrypted: "true" } },
  ]);
  expect(Object.keys(json.resource.aws_s3_object).join()).not.toContain("agent-token");
  expect(code).toContain("ccmExternal: true");
});

describe("a call stays as it is, with the reason", () => {
  const vpc = (input: string): string => VPC.replace("enable_dns_support = true", input);

  test.each([
    [
      "an input with no prop",
      "module.network",
      vpc("enable_vpn_gateway = true"),
      /enable_vpn_gateway has no prop/,
    ],
    [
      "an output with no field",
      "module.network",
      `${VPC}output "x" { value = module.network.vgw_id }`,
      /reads vgw_id/,
    ],
    [
      "a value that the library refuses",
      "module.network",
      vpc('intra_subnets = ["192.168.0.0/24"]'),
      /Vpc refuses it: intraSubnets/,
    ],
    [
      "a switch that only Terraform knows",
      "module.network",
      vpc("enable_ipv6 = data.external.x.result.on"),
      /enable_ipv6 has to be known at synth/,
    ],
    [
      "a switch with no value",
      "module.network",
      `variable "v6" {}\n${vpc("enable_ipv6 = var.v6")}`,
      /var\.v6: give a default, or --var-file/,
    ],
    ["a count of zero", "module.network", vpc("count = 0"), /switched off/],
    [
      "data that only its own pools can read",
      "module.servers",
      `${RKE2}output "x" { value = module.servers.cluster_data.token }`,
      /reads its cluster_data/,
    ],
    ["an old version", "module.eks", eks("", 18), /19, 20, 21/],
    [
      "a retired input",
      "module.eks",
      eks("eks_managed_node_groups = { a = { schedules = { night = {} } } }", 20),
      /a\.schedules has no prop\. By hand: Declare/,
    ],
    [
      "a policy of the module's own",
      "module.reader",
      eks() + ROLES.replace("role_name ", "attach_ebs_csi_policy = true\nrole_name "),
      /attach_ebs_csi_policy/,
    ],
  ])("for %s", async (_, address, main, reason) => {
    const { whyStayed, hcl } = await converted(main);
    expect(whyStayed(address)).toMatch(reason);
    expect(hcl).toContain(`module "${address.split(".")[1]}" {`);
  });

  test("but is commented out if it is off and would only stop the library's AWS provider", async () => {
    const { hcl, all } = await converted(eks("", 20) + eks("create = false", 20).replace('"eks"', '"spare"'));
    expect(all("aws_eks_cluster")).toHaveLength(1);
    expect(hcl).toMatch(/^# module "spare"/m);
  });

  test("and so do all others, if it cannot run on the library's AWS provider", async () => {
    const { report, whyStayed, read, json } = await converted(eks("", 18) + VPC);
    expect(report.converted).toEqual([]);
    expect(whyStayed("module.network")).toMatch(/module\.eks stays, and cannot run on the AWS provider 6/);
    expect(read("hcl/main.tf")).toBe(eks("", 18) + VPC);
    expect(json.terraform.required_providers).toBeUndefined();
  });
});
