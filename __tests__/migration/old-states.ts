// Small states in the shape that the Terraform modules write, and programs that take them over.
import type { TerraformStack } from "cdktf";
import { EksCluster, Karpenter, Rke2Cluster, Vpc } from "../../src/index.js";

const ACCOUNT = "123456789012";
const SUFFIX = "20260101000000000000000001";
export const PASSWORD = "expired-ecr-password";
export const TOKEN = "rke2-join-token";

const ADDRESS = /^(?:(module\..*?)\.)?(data\.)?(?!module\.)(\w+)\.([\w-]+)(?:\[(\d+|"[^"]*")\])?$/;

/** Attributes by address. `provider` and `status` go where a state has them. */
export type Resources = Record<string, Record<string, any>>;

export function stateOf(...parts: Resources[]): any {
  const resources = new Map<string, any>();
  for (const [address, { provider, status, ...attributes }] of Object.entries<any>(
    Object.assign({}, ...parts),
  )) {
    const [, module, data, type = "", name, key] = ADDRESS.exec(address) ?? [];
    if (!type) throw new Error(`Not an address: ${address}`);
    const source = type.startsWith("kubectl") ? "alekc/kubectl" : `hashicorp/${type.split("_")[0]}`;
    const block = provider ?? `provider["registry.terraform.io/${source}"]`;
    const id = [module, data, type, name].join();
    if (!resources.has(id))
      resources.set(id, {
        module,
        mode: data ? "data" : "managed",
        type,
        name,
        provider: block,
        instances: [],
      });
    resources.get(id).instances.push({ index_key: key && JSON.parse(key), status, attributes });
  }
  return { version: 4, serial: 1, lineage: "test", resources: [...resources.values()] };
}

export function under(module: string, resources: Resources): Resources {
  return Object.fromEntries(
    Object.entries(resources).map(([address, each]) => [`${module}.${address}`, each]),
  );
}

export const policy = (...Statement: object[]): string =>
  JSON.stringify({
    Version: "2012-10-17",
    Statement: Statement.map((each) => ({ Effect: "Allow", ...each })),
  });
const roleArn = (prefix: string): string => `arn:aws:iam::${ACCOUNT}:role/${prefix}${SUFFIX}`;
export const managedArn = (name: string): string => `arn:aws:iam::aws:policy/${name}`;
const NODE_POLICIES = ["AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy"];

/** A role with its attachments. `unique` tells apart two roles of one prefix. */
function role(name: string, prefix: string, service: string, policies: string[], unique = ""): Resources {
  const id = prefix + unique + SUFFIX;
  const trust = policy({ Action: "sts:AssumeRole", Principal: { Service: service } });
  return {
    [`aws_iam_role.${name}[0]`]: {
      id,
      name: id,
      name_prefix: prefix,
      arn: roleArn(prefix + unique),
      path: "/",
      assume_role_policy: trust,
    },
    ...Object.fromEntries(
      policies.map((each) => [
        `aws_iam_role_policy_attachment.${name}["${each}"]`,
        { role: id, policy_arn: managedArn(each) },
      ]),
    ),
  };
}

export function oldVpc(): Resources {
  const tier = (name: string, blocks: string[]): Resources[] =>
    blocks.map((cidr_block, index) => {
      const [id, availability_zone] = [`subnet-${name}${index}`, `eu-west-1${"ab"[index]}`];
      return {
        [`aws_subnet.${name}[${index}]`]: {
          id,
          vpc_id: "vpc-1",
          cidr_block,
          availability_zone,
          tags: { Name: `net-${name}-${availability_zone}` },
        },
        [`aws_route_table_association.${name}[${index}]`]: { subnet_id: id, route_table_id: "rtb-1" },
      };
    });
  return Object.assign(
    {
      "aws_vpc.this[0]": {
        id: "vpc-1",
        arn: `arn:aws:ec2:eu-west-1:${ACCOUNT}:vpc/vpc-1`,
        cidr_block: "10.0.0.0/16",
        tags: { Name: "net" },
      },
      "aws_route_table.intra[0]": { id: "rtb-1", vpc_id: "vpc-1" },
    },
    ...tier("intra", ["10.0.1.0/24", "10.0.2.0/24"]),
    ...tier("database", ["10.0.8.0/24", "10.0.9.0/24"]),
  );
}

export function oldNodeGroup(cluster: string, key: string): Resources {
  const template = `lt-${cluster}-${key}`;
  return under(`module.eks_managed_node_group["${key}"]`, {
    ...role(
      "this",
      `${key}-eks-node-group-`,
      "ec2.amazonaws.com",
      [...NODE_POLICIES, "AmazonEC2ContainerRegistryReadOnly"],
      cluster,
    ),
    "aws_launch_template.this[0]": {
      id: template,
      name: `${key}-${cluster}${SUFFIX}`,
      name_prefix: `${key}-`,
      description: `Custom launch template for ${key} EKS managed node group`,
      default_version: 3,
      metadata_options: [
        { http_endpoint: "enabled", http_tokens: "required", http_put_response_hop_limit: 1 },
      ],
      tag_specifications: ["instance", "network-interface", "volume"].map((resource_type) => ({
        resource_type,
        tags: { Name: key },
      })),
      user_data: "",
    },
    "aws_eks_node_group.this[0]": {
      cluster_name: cluster,
      node_group_name: `${key}-${SUFFIX}`,
      node_group_name_prefix: `${key}-`,
      node_role_arn: roleArn(`${key}-eks-node-group-${cluster}`),
      subnet_ids: ["subnet-intra1", "subnet-intra0"],
      ami_type: "AL2023_x86_64_STANDARD",
      capacity_type: "ON_DEMAND",
      version: "1.35",
      release_version: "1.35.0-20260101",
      launch_template: [{ id: template, version: "3" }],
    },
    "module.user_data.null_resource.validate_cluster_service_cidr": { id: "1" },
  });
}

export function oldCluster(name: string): Resources {
  return {
    ...role("this", `${name}-cluster-`, "eks.amazonaws.com", ["AmazonEKSClusterPolicy"]),
    "aws_eks_cluster.this[0]": {
      id: name,
      name,
      version: "1.35",
      endpoint: `https://${name}.eks.test`,
      role_arn: roleArn(`${name}-cluster-`),
      vpc_config: [
        {
          subnet_ids: ["subnet-intra0", "subnet-intra1"],
          endpoint_private_access: true,
          endpoint_public_access: true,
        },
      ],
      kubernetes_network_config: [{ ip_family: "ipv4", service_ipv4_cidr: "172.20.0.0/16" }],
    },
    'aws_eks_addon.before_compute["eks-pod-identity-agent"]': {
      cluster_name: name,
      addon_name: "eks-pod-identity-agent",
      addon_version: "v1.0.0-eksbuild.1",
    },
    "time_sleep.this[0]": { id: "then" },
    ...oldNodeGroup(name, "system"),
  };
}

export function oldKarpenter(cluster: string): Resources {
  const [controller, arn] = [
    `KarpenterController-${cluster}`,
    `arn:aws:iam::${ACCOUNT}:policy/KarpenterController-${cluster}`,
  ];
  return {
    ...role("controller", "KarpenterController-", "pods.eks.amazonaws.com", [], cluster),
    ...role("node", `Karpenter-${cluster}-`, "ec2.amazonaws.com", [
      ...NODE_POLICIES,
      "AmazonEC2ContainerRegistryPullOnly",
    ]),
    "aws_iam_policy.controller[0]": {
      arn,
      name: controller + SUFFIX,
      name_prefix: "KarpenterController-",
      description: "Karpenter controller IAM policy",
      policy: policy({
        Action: ["ec2:RunInstances", "ec2:DescribeAvailabilityZones", "pricing:GetProducts"],
        Resource: "*",
      }),
    },
    "aws_iam_role_policy_attachment.controller[0]": { role: controller + SUFFIX, policy_arn: arn },
    "aws_eks_pod_identity_association.karpenter[0]": {
      cluster_name: cluster,
      namespace: "kube-system",
      service_account: "karpenter",
      role_arn: roleArn(controller),
    },
    "aws_eks_access_entry.node[0]": {
      cluster_name: cluster,
      principal_arn: roleArn(`Karpenter-${cluster}-`),
      type: "EC2_LINUX",
    },
  };
}

export const oldRelease = (more: object = {}): Record<string, any> => ({
  name: "karpenter",
  namespace: "kube-system",
  chart: "karpenter",
  version: "1.14.1",
  repository: "oci://public.ecr.aws/karpenter",
  repository_password: PASSWORD,
  ...more,
});

/** The three modules, with the release at the root. */
export function oldEks(): Resources {
  return {
    ...under("module.vpc", oldVpc()),
    ...under("module.eks", oldCluster("prod")),
    ...under("module.karpenter", oldKarpenter("prod")),
    "helm_release.karpenter": oldRelease(),
  };
}

export const DATABASE = ["aws_subnet", "aws_route_table_association"].flatMap((type) => [
  "--forget",
  `module.vpc.${type}.database`,
]);

/** More props for each construct, by its path in the stack. */
export type Extra = Record<string, Record<string, any>>;

export function addVpc(stack: TerraformStack, extra: Extra = {}): Vpc {
  return new Vpc(stack, "vpc", {
    name: "net",
    azs: ["eu-west-1a", "eu-west-1b"],
    intraSubnets: ["10.0.1.0/24", "10.0.2.0/24"],
    manageDefaultNetworkAcl: false,
    manageDefaultRouteTable: false,
    manageDefaultSecurityGroup: false,
    ...extra.vpc,
  });
}

export function addCluster(
  stack: TerraformStack,
  id: string,
  name: string,
  subnetIds: string[],
  extra: Extra = {},
): EksCluster {
  return new EksCluster(stack, id, {
    name,
    kubernetesVersion: "1.35",
    subnetIds,
    endpointPublicAccess: true,
    securityGroup: false,
    nodeSecurityGroup: false,
    kmsKey: false,
    cloudwatchLogGroup: false,
    enabledLogTypes: [],
    enableIrsa: false,
    addons: { "eks-pod-identity-agent": { addonVersion: "v1.0.0-eksbuild.1" } },
    eksManagedNodeGroups: {
      system: { useLatestAmiReleaseVersion: false, ...extra[`${id}/node-group/system`] },
    },
    ...extra[id],
  });
}

export function addKarpenter(
  stack: TerraformStack,
  id: string,
  cluster: EksCluster,
  extra: Extra = {},
): Karpenter {
  return new Karpenter(stack, id, { cluster, version: "1.14.1", enableSpotTermination: false, ...extra[id] });
}

export function eksProgram(stack: TerraformStack, extra: Extra = {}): EksCluster {
  const cluster = addCluster(stack, "eks", "prod", addVpc(stack, extra).intraSubnets, extra);
  addKarpenter(stack, "karpenter", cluster, extra);
  return cluster;
}

/** The parts of rke2-aws-tf that hold a cluster's identity. Its servers have an existing instance profile. */
export function oldRke2(cluster: string, suffix: string): Resources {
  const name = `${cluster}-${suffix}`;
  const bucket = `${name}-rke2`;
  const random = { special: false, numeric: true, lower: true };
  return {
    "random_string.uid": { id: suffix, result: suffix, length: 3, upper: false, ...random },
    "random_password.token": { id: "none", result: TOKEN + suffix, length: 40, upper: true, ...random },
    "aws_security_group.cluster": {
      id: `sg-${suffix}`,
      vpc_id: "vpc-1",
      name: `${name}-rke2-cluster`,
      description: `Shared ${name} cluster security group`,
    },
    "aws_iam_role_policy.get_token": { name: `${name}-rke2-server-get-token`, role: "mine" },
    "module.statestore.aws_s3_bucket.bucket": { id: bucket, bucket, arn: `arn:aws:s3:::${bucket}` },
    "module.statestore.aws_s3_bucket_acl.acl[0]": { bucket },
    "module.statestore.aws_s3_object.token": { bucket, key: "token", content: TOKEN + suffix },
    "module.cp_lb.aws_security_group.controlplane": {
      id: `sg-lb-${suffix}`,
      vpc_id: "vpc-1",
      name: `${name.slice(0, 18)}-rke2-cp`,
      description: `${name.slice(0, 18)}-rke2-cp sg`,
    },
    ...Object.fromEntries(
      Object.entries({ apiserver: 6443, supervisor: 9345 }).map(([rule, port]) => [
        `module.cp_lb.aws_security_group_rule.${rule}`,
        {
          security_group_id: `sg-lb-${suffix}`,
          type: "ingress",
          protocol: "tcp",
          from_port: port,
          to_port: port,
          cidr_blocks: ["0.0.0.0/0"],
        },
      ]),
    ),
    "module.cp_lb.aws_lb.controlplane": {
      name: `${name.slice(0, 18)}-rke2-cp`,
      internal: true,
      load_balancer_type: "network",
      subnets: ["subnet-1"],
      security_groups: [`sg-lb-${suffix}`],
    },
  };
}

export function addRke2(
  stack: TerraformStack,
  id: string,
  clusterName: string,
  extra: Extra = {},
): Rke2Cluster {
  const base = {
    vpcId: "vpc-1",
    subnets: ["subnet-1"],
    rke2Version: "v1.35.7+rke2r1",
    iamInstanceProfile: "mine",
  };
  return new Rke2Cluster(stack, id, { ...base, clusterName, ...extra[id] });
}
