import type { StateResource } from "../../state/state.js";
import { only } from "../groups.js";
import { argumentsOf, type Comparison } from "../comparison.js";
import type { Target } from "../stack/targets.js";
import { contentOf, PLACEHOLDER, partAt, Unknown } from "../../../evaluation/values.js";

/**
 * What tells the resources of a type apart. A key is a list of attribute paths with spaces between, where
 * `?` marks one that may be unset. Keys are tried in order, and a key pairs only one resource with only one.
 */
interface Identity {
  /** Keys that name one object in AWS or Kubernetes. */
  readonly exact?: readonly string[];
  /** Keys that are tried when neither an exact key nor a paired resource's reference pairs anything more. */
  readonly likely?: readonly string[];
  /** Whether the last one left in a construct is the last one left in the module that it takes over from. */
  readonly byPlace?: boolean;
}

const NAMED: Identity = { exact: ["name"], likely: ["name_prefix"], byPlace: true };
const ONE_PER_VPC: Identity = { exact: ["vpc_id"] };
const ONE_PER_BUCKET: Identity = { exact: ["bucket"] };
const RULE = "security_group_id type protocol from_port? to_port?";
const VPC_RULE = "security_group_id ip_protocol from_port? to_port?";
const VPC_RULE_IDENTITY: Identity = {
  exact: [`${VPC_RULE} cidr_ipv4? cidr_ipv6? prefix_list_id? referenced_security_group_id?`],
};

/** In the order in which they refer to each other, so that one pass pairs most. */
export const IDENTITIES: ReadonlyMap<string, Identity> = new Map(
  Object.entries<Identity>({
    random_string: { exact: ["rke2_cluster"], likely: ["rke2_suffix"], byPlace: true },
    random_password: { byPlace: true },
    aws_vpc: { exact: ["cidr_block tags.Name"], likely: ["cidr_block", "tags.Name", "alone"] },
    aws_vpc_ipv4_cidr_block_association: { exact: ["vpc_id cidr_block"] },
    aws_default_network_acl: { exact: ["default_network_acl_id"] },
    aws_default_route_table: { exact: ["default_route_table_id"] },
    aws_default_security_group: ONE_PER_VPC,
    aws_internet_gateway: ONE_PER_VPC,
    aws_egress_only_internet_gateway: ONE_PER_VPC,
    aws_subnet: { exact: ["vpc_id cidr_block"], likely: ["vpc_id subnet_place", "vpc_id tags.Name"] },
    aws_route_table_association: { exact: ["subnet_id"] },
    aws_route_table: { likely: ["vpc_id tags.Name"] },
    aws_nat_gateway: { exact: ["subnet_id"] },
    aws_eip: { likely: ["tags.Name"] },
    aws_route: {
      exact: [
        "route_table_id destination_cidr_block? destination_ipv6_cidr_block? destination_prefix_list_id?",
      ],
    },
    aws_vpc_endpoint: { exact: ["vpc_id service_name"] },
    aws_db_subnet_group: NAMED,
    aws_elasticache_subnet_group: NAMED,
    aws_flow_log: {
      likely: ["vpc_id log_destination traffic_type", "vpc_id log_destination_type", "vpc_id"],
    },
    aws_eks_cluster: { exact: ["name"], likely: ["vpc_config.subnet_ids", "alone"] },
    aws_cloudwatch_log_group: NAMED,
    aws_kms_alias: { exact: ["name"] },
    aws_kms_key: { likely: ["description"], byPlace: true },
    aws_iam_openid_connect_provider: { exact: ["url"] },
    aws_iam_service_linked_role: { exact: ["aws_service_name custom_suffix?"] },
    aws_iam_role: NAMED,
    aws_iam_instance_profile: { ...NAMED, likely: ["role", "name_prefix"] },
    aws_iam_policy: {
      exact: ["name"],
      likely: ["attached_role name_prefix", "attached_role description", "name_prefix", "attached_role"],
    },
    aws_iam_role_policy: { exact: ["role name", "role name_prefix"], likely: ["role policy"] },
    aws_iam_role_policy_attachment: { exact: ["role policy_arn"] },
    aws_security_group: {
      exact: ["vpc_id name"],
      likely: ["vpc_id name_prefix", "vpc_id description"],
      byPlace: true,
    },
    aws_security_group_rule: {
      exact: [`${RULE} cidr_blocks? ipv6_cidr_blocks? prefix_list_ids? self? source_security_group_id?`],
      likely: [`${RULE} description?`],
    },
    aws_vpc_security_group_ingress_rule: VPC_RULE_IDENTITY,
    aws_vpc_security_group_egress_rule: VPC_RULE_IDENTITY,
    aws_ec2_tag: { exact: ["resource_id key"] },
    aws_eks_addon: { exact: ["cluster_name addon_name"] },
    aws_eks_access_entry: { exact: ["cluster_name principal_arn"] },
    aws_eks_access_policy_association: { exact: ["cluster_name principal_arn policy_arn"] },
    aws_eks_identity_provider_config: { exact: ["cluster_name oidc.identity_provider_config_name"] },
    aws_eks_capability: { exact: ["cluster_name type"] },
    aws_eks_pod_identity_association: {
      exact: ["cluster_name namespace service_account"],
      likely: ["cluster_name role_arn"],
    },
    aws_eks_node_group: {
      exact: ["cluster_name node_group_name", "cluster_name node_group_name_prefix"],
      likely: ["cluster_name map_key", "cluster_name"],
    },
    aws_eks_fargate_profile: {
      exact: ["cluster_name fargate_profile_name"],
      likely: ["cluster_name map_key", "cluster_name selector"],
    },
    aws_autoscaling_group: { ...NAMED, likely: ["name_prefix", "map_key"] },
    aws_autoscaling_lifecycle_hook: { exact: ["autoscaling_group_name name"] },
    aws_launch_template: NAMED,
    aws_placement_group: NAMED,
    aws_sqs_queue: NAMED,
    aws_sqs_queue_policy: { exact: ["queue_url"] },
    aws_cloudwatch_event_rule: {
      exact: ["name", "name_prefix event_queue"],
      likely: ["event_queue event_pattern", "name_prefix", "event_pattern"],
    },
    aws_cloudwatch_event_target: { exact: ["rule target_id"], likely: ["rule"] },
    aws_lb: { exact: ["name"], likely: ["security_groups", "load_balancer_type subnets"] },
    aws_lb_listener: { exact: ["load_balancer_arn port"] },
    aws_lb_target_group: NAMED,
    aws_s3_bucket: { exact: ["bucket"], byPlace: true },
    aws_s3_bucket_acl: ONE_PER_BUCKET,
    aws_s3_bucket_ownership_controls: ONE_PER_BUCKET,
    aws_s3_bucket_policy: ONE_PER_BUCKET,
    aws_s3_bucket_public_access_block: ONE_PER_BUCKET,
    aws_s3_bucket_server_side_encryption_configuration: ONE_PER_BUCKET,
    aws_s3_object: { exact: ["bucket key"] },
    helm_release: { exact: ["namespace name"], likely: ["name chart", "chart"] },
    kubectl_manifest: { exact: ["kind namespace? name"] },
  }),
);

export const NAMES = [
  "name",
  "bucket",
  "identifier",
  "domain_name",
  "function_name",
  "filename",
  "metadata.name",
];
const SCOPES = ["type", "zone_id", "vpc_id", "cluster_name", "role", "metadata.namespace"];

/** For a type that is not in the table: its name where it has one, and else all its settings. */
export function identityOf(target: Target): Identity {
  const listed = IDENTITIES.get(target.type);
  if (listed) return listed;
  const isSet = (path: string): boolean => partAt(target.config, path.split(".")) !== undefined;
  if (NAMES.some(isSet)) return { exact: [[...NAMES, ...SCOPES].filter(isSet).join(" ")] };
  const settings = argumentsOf(target.config).filter((name) => typeof target.config[name] !== "object");
  return { likely: settings.length > 0 ? [settings.map((name) => `${name}?`).join(" ")] : [] };
}

/** Whether nothing at all is known of a resource's name. */
export function hasUnknownName(comparison: Comparison, target: Target): boolean {
  return NAMES.some((path) => {
    const name = wantedValue(comparison, target, path);
    return name instanceof Unknown && !name.isNew && !knownEnds(name);
  });
}

/** The text that an unknown value starts and ends with, if there is any. */
export function knownEnds({ partialText = PLACEHOLDER }: Unknown): [start: string, end: string] | undefined {
  const parts = partialText.split(PLACEHOLDER);
  const [start = "", end = ""] = [parts[0], parts.at(-1)];
  return start + end === "" ? undefined : [start, end];
}

/** A part of a key that is no attribute. */
interface Trait {
  ofOld(old: StateResource, comparison: Comparison): unknown;
  ofTarget(target: Target, comparison: Comparison): unknown;
}

/** The same part of the same construct, under another type. */
function siblingValue(target: Target, type: string, attribute: string, comparison: Comparison): unknown {
  const other = comparison.sibling(target, (target.part ?? "").replace(target.type, type));
  return other && comparison.wanted(other, attribute);
}

const sharedGroup = (name: string): string => `Shared ${name} cluster security group`;

const TRAITS = new Map<string, Trait>(
  Object.entries<Trait>({
    alone: { ofOld: () => true, ofTarget: () => true },
    attached_role: {
      ofOld: ({ attributes }, comparison) =>
        only(comparison.oldWithValue("aws_iam_role_policy_attachment", "policy_arn", attributes.arn))
          ?.attributes.role,
      ofTarget: (target, comparison) =>
        siblingValue(target, "aws_iam_role_policy_attachment", "role", comparison),
    },
    event_queue: {
      ofOld: ({ attributes }, comparison) =>
        only(comparison.oldWithValue("aws_cloudwatch_event_target", "rule", attributes.name))?.attributes.arn,
      ofTarget: (target, comparison) =>
        siblingValue(target, "aws_cloudwatch_event_target", "arn", comparison),
    },
    map_key: {
      ofOld: ({ module }) => /\["([^"]*)"\]$/.exec(module)?.[1],
      ofTarget: ({ construct }) => construct.split("/").at(-1),
    },
    subnet_place: {
      ofOld: ({ name, key }) => `aws_subnet.${name}.${key}`,
      ofTarget: ({ part }) => part,
    },
    rke2_suffix: {
      ofOld: ({ name }) => name === "uid",
      ofTarget: ({ part }) => part === "random_string.suffix",
    },
    // Every name of an RKE2 cluster holds its random suffix, so the suffix is known by the rest of one.
    rke2_cluster: {
      ofOld: (old, comparison) => {
        if (old.name !== "uid") return undefined;
        const groups = comparison.oldInModule(old.module).filter(({ type }) => type === "aws_security_group");
        const text = String(groups.find(({ name }) => name === "cluster")?.attributes.description);
        const name = new RegExp(`^${sharedGroup("(.*)-(\\w+)")}$`).exec(text);
        return name && name[2] === old.attributes.result
          ? sharedGroup(`${name[1]}-${PLACEHOLDER}`)
          : undefined;
      },
      ofTarget: (target, comparison) => {
        const group = comparison.sibling(target, "aws_security_group.cluster");
        const description = group && comparison.wanted(group, "description");
        return description instanceof Unknown ? description.partialText : undefined;
      },
    },
  }),
);

export function stateValue(comparison: Comparison, old: StateResource, path: string): unknown {
  const trait = TRAITS.get(path);
  return trait
    ? trait.ofOld(old, comparison)
    : asCompared(old.type, path, partAt(old.attributes, path.split(".")));
}

export function wantedValue(comparison: Comparison, target: Target, path: string): unknown {
  const trait = TRAITS.get(path);
  if (trait) return trait.ofTarget(target, comparison);
  const [attribute = "", ...rest] = path.split(".");
  return asCompared(target.type, path, partAt(comparison.wanted(target, attribute), rest));
}

const PROTOCOLS = new Map([
  ["all", "-1"],
  ["1", "icmp"],
  ["6", "tcp"],
  ["17", "udp"],
]);

/** Takes out the differences in spelling that the providers pass over. */
function asCompared(type: string, path: string, value: unknown): unknown {
  if (type === "helm_release" && path === "namespace") return value ?? "default";
  if (typeof value !== "string") return value;
  if (path === "event_pattern") return contentOf(value);
  if (type === "aws_iam_openid_connect_provider" && path === "url") return value.replace("https://", "");
  if (type === "aws_security_group_rule" && path === "protocol")
    return PROTOCOLS.get(value) ?? value.toLowerCase();
  return value;
}
