import { objectOf } from "../../state/json.js";
import type { PlannedChange } from "../../state/plan.js";
import { objectsLostWithCrds } from "../crds.js";
import { parseDocument } from "../documents.js";
import type { Inventory } from "../inventory.js";
import { kubernetesObject } from "../objects.js";
import { chartName, isServerGroup } from "../recognise.js";
import { isLeaveHook, isRke2Bucket, isRke2Token } from "./rke2.js";

/** What stops working when a resource goes. */
interface Consequence {
  readonly rule: string;
  /** The resource, as the subject of a sentence. */
  readonly what: string;
  readonly effect: string;
}

type Row = readonly [types: string, what: string, effect: string];

/** By rule: every type that this library, its ready stacks or the modules that it replaces write. */
const WRITTEN_TYPES: Readonly<Record<string, readonly Row[]>> = {
  "cluster-lost": [["aws_eks_cluster", "The EKS cluster", "Everything that runs in it goes with it."]],
  "key-lost": [
    [
      "aws_kms_key aws_kms_external_key aws_kms_replica_key aws_kms_replica_external_key",
      "The KMS key",
      "What it encrypted, such as a cluster's secrets, can no longer be read.",
    ],
    ["aws_kms_alias", "The key's alias", "Whatever names the key by it can no longer use the key."],
    ["aws_kms_grant", "The key's grant", "Its grantee can no longer use the key."],
  ],
  "data-lost": [
    ["aws_s3_bucket", "The bucket", "Its objects go with it."],
    ["aws_s3_object aws_s3_bucket_object", "The object", "What reads it, such as a new node, fails."],
    ["aws_efs_file_system", "The file system", "Its files go with it."],
    ["aws_cloudwatch_log_group", "The log group", "Its logs go with it."],
    ["aws_ssm_parameter", "The parameter", "Its value and its history go with it."],
    ["aws_cloudformation_stack", "The CloudFormation stack", "The resources in it go with it."],
    [
      "random_password random_string random_bytes",
      "The generated value",
      "What was named or secured with it no longer matches.",
    ],
  ],
  "nodes-lost": [
    [
      "aws_eks_node_group",
      "The node group",
      "Its nodes are terminated, with no new group ready for their pods.",
    ],
    [
      "aws_autoscaling_group",
      "The Auto Scaling group",
      "Its instances are terminated, and nothing drains their pods.",
    ],
    [
      "aws_eks_fargate_profile",
      "The Fargate profile",
      "EKS stops its pods, and they stay pending until a profile selects them.",
    ],
    [
      "aws_launch_template aws_placement_group",
      "What nodes are launched from",
      "The groups that use it can launch no node.",
    ],
    [
      "aws_autoscaling_group_tag",
      "The group's tag",
      "What finds the group or its nodes by this tag no longer does.",
    ],
  ],
  "interruption-handling-lost": [
    [
      "aws_sqs_queue",
      "The queue",
      "Its messages go with it, and nodes that rely on it are not drained before EC2 takes them.",
    ],
    [
      "aws_sqs_queue_policy aws_cloudwatch_event_rule aws_cloudwatch_event_target aws_autoscaling_lifecycle_hook",
      "A part of the event delivery",
      "The events no longer arrive, so nodes that rely on them are not drained before EC2 takes them.",
    ],
  ],
  "addon-lost": [
    [
      "aws_eks_addon",
      "The EKS add-on",
      "What it provides, such as DNS, pod networking or pods' credentials, stops. With preserve its pods stay, without updates or the identity that EKS gave them.",
    ],
    ["aws_eks_capability", "The EKS capability", "Its controllers stop."],
  ],
  "release-lost": [
    [
      "helm_release",
      "The Helm release",
      "Helm uninstalls it, so its pods stop, and with them whatever needs its controller.",
    ],
  ],
  "object-lost": [
    [
      "kubectl_manifest kubernetes_config_map kubernetes_config_map_v1 kubernetes_config_map_v1_data kubernetes_service_account_v1 kubernetes_service_v1 kubernetes_cluster_role_binding_v1 kubernetes_cluster_role_v1 kubernetes_role_binding_v1 kubernetes_resource_quota_v1 kubernetes_limit_range_v1 kubernetes_network_policy_v1",
      "The Kubernetes object",
      "It is deleted with all that it owns, and what uses it stops working.",
    ],
  ],
  "access-lost": [
    [
      "aws_eks_access_entry",
      "The access entry",
      "Its principal can no longer reach the API. Nodes with that role leave the cluster.",
    ],
    [
      "aws_eks_access_policy_association",
      "The access policy",
      "Its principal loses those permissions in the cluster.",
    ],
    [
      "aws_eks_identity_provider_config",
      "The identity provider",
      "Those who sign in through it are locked out.",
    ],
    [
      "aws_rolesanywhere_profile aws_rolesanywhere_trust_anchor",
      "What gives hybrid nodes their credentials",
      "They leave the cluster when those expire.",
    ],
  ],
  "permissions-lost": [
    [
      "aws_iam_role aws_iam_service_linked_role",
      "The IAM role",
      "The cluster, nodes or pods that run as it lose all access to AWS.",
    ],
    [
      "aws_iam_instance_profile",
      "The instance profile",
      "The running nodes that have it lose their credentials.",
    ],
    [
      "aws_iam_policy aws_iam_role_policy aws_iam_role_policy_attachment",
      "The role's policy",
      "What runs as that role is denied the calls that it allowed.",
    ],
    [
      "aws_iam_openid_connect_provider",
      "The OIDC provider",
      "Every pod that uses IRSA loses its credentials.",
    ],
    [
      "aws_eks_pod_identity_association",
      "The Pod Identity association",
      "The service account's pods lose their credentials.",
    ],
  ],
  "api-access-lost": [
    [
      "aws_lb aws_elb",
      "The load balancer",
      "Its address goes, so its clients, such as RKE2's nodes and kubeconfigs, can no longer connect.",
    ],
    [
      "aws_lb_listener aws_lb_target_group",
      "A part of the load balancer",
      "Its port, such as that of RKE2's API, stops answering.",
    ],
  ],
  "network-lost": [
    [
      "aws_vpc aws_default_vpc",
      "The VPC",
      "Nothing that runs in it can stay, and what another stack has in it makes the apply fail halfway.",
    ],
    [
      "aws_subnet aws_vpc_ipv4_cidr_block_association",
      "The address range",
      "The nodes, pods and load balancers in it cannot stay.",
    ],
    [
      "aws_internet_gateway aws_egress_only_internet_gateway aws_nat_gateway",
      "The gateway",
      "Its connections drop, and the subnets behind it cannot reach the internet, AWS's APIs or image registries.",
    ],
    [
      "aws_eip",
      "The Elastic IP",
      "The address cannot be had again, and allow-lists that name it stop working.",
    ],
    [
      "aws_route aws_route_table aws_route_table_association",
      "The route",
      "The subnets that use it can no longer reach its destinations.",
    ],
    [
      "aws_vpc_endpoint",
      "The VPC endpoint",
      "Subnets with no internet access can no longer reach its service.",
    ],
    [
      "aws_security_group",
      "The security group",
      "What it admitted is dropped, and running nodes that still have it make the apply fail.",
    ],
    [
      "aws_security_group_rule aws_vpc_security_group_ingress_rule aws_vpc_security_group_egress_rule",
      "The security group rule",
      "The traffic that it allowed is dropped.",
    ],
    [
      "aws_network_acl aws_network_acl_rule aws_vpc_block_public_access_exclusion",
      "The subnets' traffic filter",
      "Which traffic passes changes at once.",
    ],
    [
      "aws_vpc_dhcp_options aws_vpc_dhcp_options_association",
      "The DHCP option set",
      "Nodes get other DNS servers and host names.",
    ],
    [
      "aws_customer_gateway aws_vpn_gateway aws_vpn_gateway_attachment aws_vpn_gateway_route_propagation",
      "A part of the VPN",
      "The network at its other end is cut off.",
    ],
    [
      "aws_db_subnet_group aws_elasticache_subnet_group aws_redshift_subnet_group",
      "The subnet group",
      "The databases in it cannot stay.",
    ],
    ["aws_efs_mount_target", "The mount target", "Pods in its zone lose the file system."],
    [
      "aws_default_network_acl aws_default_route_table aws_default_security_group",
      "The VPC's default",
      "Its rules or routes are written anew.",
    ],
  ],
  "discovery-tag-lost": [["aws_ec2_tag", "The tag", "What finds the resource by this tag no longer does."]],
  "protection-lost": [
    [
      "aws_s3_bucket_policy aws_s3_bucket_acl aws_s3_bucket_ownership_controls aws_s3_bucket_public_access_block aws_s3_bucket_server_side_encryption_configuration",
      "The bucket's setting",
      "The bucket loses the protection or the access that it gave.",
    ],
    ["aws_flow_log", "The flow log", "Traffic is no longer recorded."],
    [
      "aws_vpc_block_public_access_options",
      "The block on public access",
      "The region's VPCs can reach the internet again.",
    ],
  ],
};

const BY_TYPE = new Map(
  Object.entries(WRITTEN_TYPES).flatMap(([rule, rows]) =>
    rows.flatMap(([types, what, effect]) =>
      types.split(" ").map((type) => [type, { rule, what, effect }] as const),
    ),
  ),
);

/** Types of any provider that hold data: by how the name ends, and then AWS's by their service. */
const HOLDS_DATA = [
  /_(bucket|database|database_instance|volume|disk|file_system|snapshot|vault|storage_account)$/,
  /^aws_(db_instance|(rds|docdb|docdbelastic|neptune|redshift|elasticache|memorydb|msk|msk_serverless|dax|dsql|cloudhsm_v2|rds_global)_cluster)$/,
  /^aws_(dynamodb(_global)?|timestreamwrite|keyspaces|s3tables|glue_catalog)_table$/,
  /^aws_(elasticache_(replication_group|serverless_cache)|(opensearch|elasticsearch|codeartifact)_domain|opensearchserverless_collection)$/,
  /^aws_((ecr|ecrpublic|codecommit|codeartifact)_repository|kinesis_stream|mq_broker|prometheus_workspace|redshiftserverless_namespace)$/,
  /^aws_(secretsmanager_secret|route53_zone|cognito_user_pool|qldb_ledger|timestreaminfluxdb_db_instance|fsx_ontap_storage_virtual_machine)$/,
];

const DATA: Consequence = { rule: "data-lost", what: "The store", effect: "The data in it goes with it." };
const VOLUME: Consequence = {
  ...DATA,
  what: "The volume",
  effect: "Its data goes with it, unless its reclaim policy is Retain.",
};
const KARPENTER_OBJECT = {
  rule: "nodes-lost",
  effect: "Karpenter terminates the nodes that it launched from it.",
};

const BY_KIND = new Map<string, Consequence>([
  [
    "namespace",
    {
      rule: "namespace-lost",
      what: "The namespace",
      effect: "Kubernetes deletes everything in it, its volume claims too.",
    },
  ],
  [
    "customresourcedefinition",
    { rule: "crds-lost", what: "The CRD", effect: "Kubernetes deletes every object of its kind." },
  ],
  [
    "secret",
    { ...DATA, what: "The Secret", effect: "Its values go with it, and pods that mount it cannot start." },
  ],
  ["persistentvolume", VOLUME],
  ["persistentvolumeclaim", VOLUME],
  [
    "statefulset",
    {
      ...DATA,
      what: "The StatefulSet",
      effect: "Its pods stop, and its retention policy may delete their volumes.",
    },
  ],
  ["nodepool", { ...KARPENTER_OBJECT, what: "The NodePool" }],
  ["provisioner", { ...KARPENTER_OBJECT, what: "The Provisioner" }],
  [
    "ec2nodeclass",
    { ...KARPENTER_OBJECT, what: "The EC2NodeClass", effect: "Its pools can launch no node." },
  ],
  ["nodeclass", { ...KARPENTER_OBJECT, what: "The NodeClass", effect: "Its pools can launch no node." }],
]);

const AWS_AUTH: Consequence = {
  rule: "access-lost",
  what: "The content of aws-auth",
  effect: "The nodes and people that it lets in are locked out.",
};
const KARPENTER_CRDS: Consequence = {
  rule: "karpenter-crds-removed",
  what: "Karpenter's CRDs",
  effect: "That deletes every NodePool and NodeClaim, and so terminates all of Karpenter's nodes.",
};
const RKE2_SERVERS: Consequence = {
  rule: "cluster-lost",
  what: "The group of RKE2 servers",
  effect: "The cluster's etcd data is on them.",
};
const RKE2_BUCKET: Consequence = {
  rule: "rke2-bucket-lost",
  what: "The RKE2 bucket",
  effect: "It holds the join token and the kubeconfig.",
};
const RKE2_HOOK: Consequence = {
  rule: "interruption-handling-lost",
  what: "RKE2's lifecycle hook",
  effect: "Auto Scaling then terminates nodes undrained, and servers while they are members of etcd.",
};
export const RKE2_TOKEN: Consequence = {
  rule: "rke2-token-lost",
  what: "The RKE2 join token",
  effect: "New nodes could not join, and etcd snapshots could not be restored.",
};

/** Undefined for a type that nothing here writes, and that holds no data. */
export function consequenceOf(change: PlannedChange, inventory: Inventory): Consequence | undefined {
  if (isServerGroup(change)) return RKE2_SERVERS;
  if (isRke2Bucket(change, inventory)) return RKE2_BUCKET;
  if (isRke2Token(change, inventory)) return RKE2_TOKEN;
  if (isLeaveHook(change)) return RKE2_HOOK;
  const holdsData = HOLDS_DATA.some((pattern) => pattern.test(change.type));
  return inCluster(change) ?? BY_TYPE.get(change.type) ?? (holdsData ? DATA : undefined);
}

function inCluster({ type, before }: PlannedChange): Consequence | undefined {
  if (type === "helm_release") {
    const objects = objectsLostWithCrds(before);
    if (objects === undefined) return undefined;
    if (chartName(before) === "karpenter-crd") return KARPENTER_CRDS;
    return {
      rule: "crds-lost",
      what: "The Helm release",
      effect: `Its chart owns its CRDs, so Helm deletes ${objects}.`,
    };
  }
  const { kind = "", name = "" } = kubernetesObject(type, before) ?? {};
  if (kind === "customresourcedefinition" && /\.karpenter\.(sh|k8s\.aws)$/.test(name)) return KARPENTER_CRDS;
  return kind === "configmap" && name === "aws-auth" ? AWS_AUTH : BY_KIND.get(kind);
}

const STATE_ONLY = [
  "terraform_data",
  "null_resource",
  "time_sleep",
  "time_static",
  "time_rotating",
  "time_offset",
];

/** It stands for nothing in AWS or in the cluster. */
export function isBookkeeping(change: PlannedChange): boolean {
  const { type, before } = change;
  if (STATE_ONLY.includes(type) || type === "local_file" || type === "local_sensitive_file") return true;
  // eks-blueprints-addons reports its use with an empty CloudFormation stack, named by two random bytes.
  if (type === "random_bytes") return before.length === 2;
  return everyTemplateResource(change, ({ Type }) => Type === "AWS::CloudFormation::WaitConditionHandle");
}

export function everyTemplateResource(
  { type, before }: PlannedChange,
  test: (resource: Readonly<Record<string, unknown>>) => boolean,
): boolean {
  if (type !== "aws_cloudformation_stack") return false;
  const resources = Object.values(objectOf(objectOf(parseDocument(before.template_body)).Resources));
  return resources.length > 0 && resources.map(objectOf).every(test);
}
