// Small configurations in the manner of the Terraform modules, for real Terraform to write a state from.
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { managedArn, policy } from "./old-states.js";

/** Writes a module, and gives its source. */
function moduleOf(json: object): string {
  const folder = mkdtempSync(join(tmpdir(), "module-"));
  writeFileSync(join(folder, "main.tf.json"), JSON.stringify(json));
  return folder;
}

const trusting = (Service: string) => policy({ Action: "sts:AssumeRole", Principal: { Service } });
const attaching = (role: string, names: string[]) => ({
  for_each: Object.fromEntries(names.map((name) => [name, managedArn(name)])),
  role: `\${aws_iam_role.${role}.name}`,
  policy_arn: "${each.value}",
});
const NODE_POLICIES = ["AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy"];
const aws = { region: "eu-west-1" };

function vpcModule(): string {
  const subnets = (third: number) => ({
    count: 2,
    vpc_id: "${aws_vpc.this.id}",
    cidr_block: `10.0.\${count.index + ${third}}.0/24`,
    availability_zone: '${["eu-west-1a", "eu-west-1b"][count.index]}',
  });
  return moduleOf({
    resource: {
      aws_vpc: { this: { cidr_block: "10.0.0.0/16", tags: { Name: "net" } } },
      aws_subnet: { intra: subnets(1), database: subnets(8) },
      aws_route_table: { intra: { vpc_id: "${aws_vpc.this.id}" } },
      aws_route_table_association: {
        intra: {
          count: 2,
          subnet_id: "${aws_subnet.intra[count.index].id}",
          route_table_id: "${aws_route_table.intra.id}",
        },
      },
    },
    output: { subnets: { value: "${aws_subnet.intra[*].id}" } },
  });
}

function nodeGroupModule(): string {
  const template = {
    name_prefix: "system-",
    description: "Custom launch template for system EKS managed node group",
    metadata_options: { http_endpoint: "enabled", http_tokens: "required", http_put_response_hop_limit: 2 },
    monitoring: { enabled: true },
    tag_specifications: ["instance", "network-interface", "volume"].map((resource_type) => ({
      resource_type,
      tags: { Name: "system" },
    })),
  };
  const group = {
    cluster_name: "${var.cluster}",
    node_group_name_prefix: "system-",
    node_role_arn: "${aws_iam_role.this.arn}",
    subnet_ids: "${var.subnets}",
    ami_type: "AL2023_x86_64_STANDARD",
    capacity_type: "ON_DEMAND",
    version: "1.35",
    scaling_config: { min_size: 1, max_size: 3, desired_size: 1 },
    launch_template: {
      id: "${aws_launch_template.this.id}",
      version: "${aws_launch_template.this.default_version}",
    },
  };
  return moduleOf({
    variable: { cluster: {}, subnets: {} },
    resource: {
      aws_iam_role: {
        this: { name_prefix: "system-eks-node-group-", assume_role_policy: trusting("ec2.amazonaws.com") },
      },
      aws_iam_role_policy_attachment: {
        this: attaching("this", [...NODE_POLICIES, "AmazonEC2ContainerRegistryReadOnly"]),
      },
      aws_launch_template: { this: template },
      aws_eks_node_group: { this: group },
      null_resource: { validate: {} },
    },
  });
}

function eksModule(): string {
  const cluster = {
    name: "prod",
    version: "1.35",
    role_arn: "${aws_iam_role.this.arn}",
    access_config: {
      authentication_mode: "API_AND_CONFIG_MAP",
      bootstrap_cluster_creator_admin_permissions: true,
    },
    vpc_config: { subnet_ids: "${var.subnets}", endpoint_private_access: true },
  };
  const name = "${aws_eks_cluster.this.name}";
  return moduleOf({
    variable: { subnets: {} },
    resource: {
      aws_iam_role: {
        this: { name_prefix: "prod-cluster-", assume_role_policy: trusting("eks.amazonaws.com") },
      },
      aws_iam_role_policy_attachment: { this: attaching("this", ["AmazonEKSClusterPolicy"]) },
      aws_eks_cluster: { this: cluster },
      time_sleep: { this: { create_duration: "1ms" } },
    },
    module: {
      groups: {
        for_each: { system: 1 },
        source: nodeGroupModule(),
        cluster: name,
        subnets: "${var.subnets}",
      },
    },
    output: { cluster: { value: "${aws_eks_cluster.this}" } },
  });
}

function karpenterModule(): string {
  const permissions = policy({ Action: ["ec2:RunInstances", "pricing:GetProducts"], Resource: "*" });
  const role = "${aws_iam_role.controller.arn}";
  return moduleOf({
    variable: { cluster: {} },
    resource: {
      aws_iam_role: {
        controller: {
          name_prefix: "KarpenterController-",
          assume_role_policy: trusting("pods.eks.amazonaws.com"),
        },
        node: { name_prefix: "Karpenter-prod-", assume_role_policy: trusting("ec2.amazonaws.com") },
      },
      aws_iam_policy: {
        controller: {
          name_prefix: "KarpenterController-",
          description: "Karpenter controller IAM policy",
          policy: permissions,
        },
      },
      aws_iam_role_policy_attachment: {
        controller: {
          role: "${aws_iam_role.controller.name}",
          policy_arn: "${aws_iam_policy.controller.arn}",
        },
        node: attaching("node", [...NODE_POLICIES, "AmazonEC2ContainerRegistryPullOnly"]),
      },
      aws_eks_pod_identity_association: {
        karpenter: {
          cluster_name: "${var.cluster}",
          namespace: "kube-system",
          service_account: "karpenter",
          role_arn: role,
        },
      },
    },
  });
}

export const configMap = (name: string) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, namespace: "default" },
});

/** A cluster with Karpenter, whose release holds the ECR Public password and has a provider alias of its own. */
export function oldEksConfiguration(): object {
  const cluster = "module.main[0].cluster";
  const login = {
    host: `\${${cluster}.endpoint}`,
    cluster_ca_certificate: `\${base64decode(${cluster}.certificate_authority[0].data)}`,
    token: "${data.aws_eks_cluster_auth.login.token}",
  };
  const release = {
    provider: "helm.main",
    name: "karpenter",
    namespace: "kube-system",
    repository: "oci://public.ecr.aws/karpenter",
    chart: "karpenter",
    version: "1.14.1",
    repository_username: "${data.aws_ecrpublic_authorization_token.token.user_name}",
    repository_password: "${data.aws_ecrpublic_authorization_token.token.password}",
  };
  const manifests = Object.fromEntries(
    ["kept", "left"].map((name) => [name, JSON.stringify(configMap(name))]),
  );
  return {
    terraform: { required_providers: { kubectl: { source: "alekc/kubectl" } } },
    provider: {
      aws: [aws, { alias: "virginia", region: "us-east-1" }],
      helm: { alias: "main", kubernetes: login },
      kubectl: { ...login, load_config_file: false },
    },
    data: {
      aws_eks_cluster_auth: { login: { name: `\${${cluster}.id}` } },
      aws_ecrpublic_authorization_token: { token: { provider: "aws.virginia" } },
    },
    module: {
      network: { source: vpcModule() },
      main: { count: 1, source: eksModule(), subnets: "${module.network.subnets}" },
      scaler: { source: karpenterModule(), cluster: `\${${cluster}.name}` },
    },
    resource: {
      helm_release: { karpenter: release },
      kubectl_manifest: { all: { for_each: manifests, yaml_body: "${each.value}" } },
    },
  };
}

/** What holds the identity of an RKE2 cluster, but for its load balancer, which takes a minute. */
export function oldRke2Configuration(): object {
  const name = "edge-${random_string.uid.result}";
  const bucket = "${aws_s3_bucket.bucket.id}";
  const resource = {
    random_string: { uid: { length: 3, special: false, upper: false } },
    random_password: { token: { length: 40, special: false } },
    aws_iam_role: {
      this: { name: `${name}-rke2-server`, assume_role_policy: trusting("ec2.amazonaws.com") },
    },
    aws_s3_bucket: { bucket: { bucket: `${name}-rke2`, force_destroy: true } },
    aws_s3_bucket_acl: { acl: { count: 1, bucket, acl: "private" } },
    aws_s3_object: { token: { bucket, key: "token", content: "${random_password.token.result}" } },
  };
  return { provider: { aws }, module: { servers: { source: moduleOf({ resource }) } } };
}
