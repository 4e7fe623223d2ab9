/** What a change of each attribute of a type does. Any other attribute changes in place. Paths have spaces between. */
interface Effects {
  /** The provider replaces the resource, or AWS refuses the change. */
  readonly replace?: string;
  /** The nodes are replaced. */
  readonly roll?: string;
  /** Something that runs loses its access. */
  readonly "cut-off"?: string;
  /** Attributes that are taken away when the stack leaves them out. The provider keeps the others. */
  readonly cleared?: string;
}

const NAME = "name name_prefix";
const IAM = `${NAME} path`;
const BUCKET: Effects = { replace: "bucket" };
const RULE_SOURCES = "cidr_blocks ipv6_cidr_blocks prefix_list_ids self";
const RANDOM: Effects = {
  replace: "length special upper lower numeric keepers override_special",
  cleared: "keepers",
};

/** Each of these makes a new version of a launch template. */
const TEMPLATE_DATA = `block_device_mappings capacity_reservation_specification cpu_options credit_specification
  description disable_api_stop disable_api_termination ebs_optimized enclave_options hibernation_options
  iam_instance_profile image_id instance_initiated_shutdown_behavior instance_market_options instance_requirements
  instance_type kernel_id key_name license_specification maintenance_options monitoring network_interfaces placement
  private_dns_name_options ram_disk_id tag_specifications user_data vpc_security_group_ids`;

const EFFECTS: Readonly<Record<string, Effects>> = {
  aws_vpc: {
    replace: "cidr_block instance_tenancy ipv4_ipam_pool_id ipv4_netmask_length",
    "cut-off": "assign_generated_ipv6_cidr_block ipv6_ipam_pool_id ipv6_cidr_block",
    cleared: "assign_generated_ipv6_cidr_block ipv4_ipam_pool_id ipv4_netmask_length ipv6_ipam_pool_id",
  },
  aws_subnet: {
    replace: "vpc_id cidr_block availability_zone availability_zone_id ipv6_cidr_block",
    cleared: "ipv6_cidr_block map_public_ip_on_launch assign_ipv6_address_on_creation enable_dns64",
  },
  aws_route_table: { replace: "vpc_id" },
  aws_route_table_association: { replace: "subnet_id", "cut-off": "route_table_id" },
  aws_route: { replace: "route_table_id destination_cidr_block destination_ipv6_cidr_block" },
  aws_nat_gateway: { replace: "subnet_id allocation_id" },
  aws_default_security_group: { "cut-off": "ingress egress", cleared: "ingress egress" },
  aws_default_network_acl: { "cut-off": "ingress egress" },
  aws_vpc_endpoint: { replace: "vpc_id service_name vpc_endpoint_type" },
  aws_db_subnet_group: { replace: NAME },
  aws_elasticache_subnet_group: { replace: "name" },
  aws_flow_log: {
    replace: `vpc_id traffic_type log_destination log_destination_type log_format max_aggregation_interval
      iam_role_arn deliver_cross_account_role destination_options`,
    cleared: "iam_role_arn deliver_cross_account_role",
  },
  aws_eks_cluster: {
    replace: `name role_arn encryption_config outpost_config kubernetes_network_config.ip_family
      kubernetes_network_config.service_ipv4_cidr compute_config.node_role_arn`,
    "cut-off": "vpc_config.endpoint_public_access vpc_config.endpoint_private_access",
    cleared:
      "encryption_config outpost_config enabled_cluster_log_types remote_network_config zonal_shift_config vpc_config.security_group_ids",
  },
  aws_cloudwatch_log_group: {
    replace: `${NAME} log_group_class`,
    cleared: "kms_key_id retention_in_days skip_destroy",
  },
  aws_kms_alias: { replace: "name" },
  aws_kms_key: { replace: "key_usage", cleared: "enable_key_rotation deletion_window_in_days" },
  aws_iam_openid_connect_provider: { replace: "url" },
  aws_iam_role: { replace: IAM, cleared: "path description permissions_boundary max_session_duration" },
  aws_iam_policy: { replace: `${IAM} description`, cleared: "path description" },
  aws_iam_instance_profile: { replace: IAM, "cut-off": "role", cleared: "path" },
  aws_iam_role_policy: { replace: `${NAME} role` },
  aws_iam_role_policy_attachment: { replace: "role policy_arn" },
  aws_security_group: { replace: `${NAME} description vpc_id`, cleared: "description" },
  aws_security_group_rule: {
    replace: `security_group_id type protocol from_port to_port source_security_group_id ${RULE_SOURCES}`,
    cleared: `description ${RULE_SOURCES}`,
  },
  aws_ec2_tag: { replace: "resource_id key" },
  aws_eks_addon: {
    replace: "cluster_name addon_name",
    "cut-off": "service_account_role_arn pod_identity_association",
    cleared: "service_account_role_arn pod_identity_association preserve",
  },
  aws_eks_access_entry: { replace: "cluster_name principal_arn type" },
  aws_eks_access_policy_association: { replace: "cluster_name principal_arn policy_arn access_scope" },
  aws_eks_identity_provider_config: { replace: "cluster_name oidc" },
  aws_eks_capability: { replace: "cluster_name capability_name type" },
  aws_eks_pod_identity_association: {
    replace: "cluster_name namespace service_account",
    "cut-off": "role_arn target_role_arn",
    cleared: "target_role_arn",
  },
  aws_eks_node_group: {
    replace: `cluster_name node_group_name node_group_name_prefix node_role_arn subnet_ids ami_type capacity_type
      instance_types disk_size remote_access launch_template`,
    roll: "version release_version launch_template.version",
    cleared: "labels taint remote_access launch_template",
  },
  aws_eks_fargate_profile: {
    replace: "cluster_name fargate_profile_name pod_execution_role_arn subnet_ids selector",
  },
  aws_autoscaling_group: {
    replace: `${NAME} initial_lifecycle_hook`,
    roll: "vpc_zone_identifier desired_capacity",
    cleared:
      "suspended_processes termination_policies instance_refresh mixed_instances_policy protect_from_scale_in",
  },
  aws_autoscaling_lifecycle_hook: { replace: "autoscaling_group_name name" },
  aws_launch_template: { replace: NAME, roll: `${TEMPLATE_DATA} metadata_options`, cleared: TEMPLATE_DATA },
  aws_placement_group: { replace: "name strategy" },
  aws_sqs_queue: { replace: NAME, cleared: "kms_master_key_id message_retention_seconds" },
  aws_sqs_queue_policy: { replace: "queue_url" },
  aws_cloudwatch_event_rule: { replace: NAME },
  aws_cloudwatch_event_target: { replace: "rule target_id" },
  aws_lb: {
    replace: "name internal load_balancer_type subnets security_groups",
    cleared: "enable_deletion_protection access_logs.enabled",
  },
  aws_lb_listener: { replace: "load_balancer_arn" },
  aws_lb_target_group: { replace: "name port protocol vpc_id" },
  aws_s3_bucket: BUCKET,
  aws_s3_bucket_acl: BUCKET,
  aws_s3_bucket_ownership_controls: BUCKET,
  aws_s3_bucket_policy: BUCKET,
  aws_s3_bucket_public_access_block: BUCKET,
  aws_s3_bucket_server_side_encryption_configuration: BUCKET,
  aws_s3_object: { replace: "bucket key", "cut-off": "content" },
  terraform_data: { replace: "triggers_replace" },
  random_string: RANDOM,
  random_password: RANDOM,
  helm_release: { replace: "name namespace" },
  kubectl_manifest: { replace: "api_version kind name namespace" },
};

/** What the provider takes for an attribute that is left out. */
export const PROVIDER_DEFAULTS: Readonly<Record<string, unknown>> = {
  "aws_iam_role.path": "/",
  "aws_iam_role.max_session_duration": 3600,
  "aws_iam_policy.path": "/",
  "aws_kms_key.deletion_window_in_days": 30,
  "aws_sqs_queue.message_retention_seconds": 345600,
  "aws_iam_instance_profile.path": "/",
  "aws_security_group.description": "Managed by Terraform",
};

/** Changes in place that alter nothing about what runs, or who can reach it. `*` is any type. */
const COSMETIC: Readonly<Record<string, string>> = {
  "*": "tags tag description",
  aws_eks_addon: "resolve_conflicts_on_create resolve_conflicts_on_update",
  aws_iam_role: "force_detach_policies",
  aws_launch_template: "tag_specifications update_default_version",
  aws_autoscaling_group: "wait_for_capacity_timeout",
  helm_release:
    "skip_crds wait wait_for_jobs timeout create_namespace max_history replace take_ownership set_wo_revision",
  kubectl_manifest: "wait wait_for_rollout apply_only",
};

export type Effect = "replace" | "roll" | "cut-off";

const words = (text = ""): string[] => text.split(/\s+/).filter(Boolean);

const BY_PATH = new Map<string, Effect>(
  Object.entries(EFFECTS).flatMap(([type, effects]) =>
    (["replace", "roll", "cut-off"] as const).flatMap((effect) =>
      words(effects[effect]).map((path) => [`${type}.${path}`, effect] as const),
    ),
  ),
);

export function effectOf(type: string, path: readonly string[]): Effect | undefined {
  return BY_PATH.get([type, ...path.slice(0, 2)].join(".")) ?? BY_PATH.get(`${type}.${path[0]}`);
}

export function isCosmetic(type: string, [attribute = ""]: readonly string[]): boolean {
  return words(`${COSMETIC["*"]} ${COSMETIC[type] ?? ""}`).includes(attribute);
}

export function clearedAttributes(type: string): string[] {
  return ["tags", ...words(EFFECTS[type]?.cleared)];
}

/** Whether it is known here which changes replace a resource of this type. */
export function hasKnownEffects(type: string): boolean {
  return (
    Object.hasOwn(EFFECTS, type) ||
    /^aws_(eip|(egress_only_)?internet_gateway|default_route_table)$/.test(type)
  );
}
