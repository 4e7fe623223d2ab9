import { listOf, objectOf, textOf } from "../../state/json.js";
import { type Props, withheld } from "../findings.js";
import { itemsOf, partAt } from "../../../evaluation/values.js";
import { fingerprint } from "../values.js";
import {
  type Advice,
  asProp,
  block,
  camelCase,
  type Difference,
  field,
  keyedBy,
  launchTags,
  name,
  ofSubnets,
  option,
  startOf,
  tag,
  verbatim,
} from "./advice-forms.js";
import { isPartOf } from "./constructs.js";
import { VPC_ADVICE } from "./vpc-advice.js";

/** The props that make the stack ask for what the old resource has. No secret is among their values. */
export function propsToKeep(difference: Difference): Props {
  const { comparison, target, old, path } = difference;
  const [attribute = ""] = path;
  if (target.part === undefined || old.sensitive.includes(attribute)) return {};
  const table = isPartOf(comparison, target, "rke2") ? RKE2 : GENERAL;
  for (const length of [2, 1]) {
    const start = path.slice(0, length);
    const keys = [target.part, target.type, "*"].map((owner) => `${owner} ${start.join(".")}`);
    const advice = keys.map((key) => table[key]).find(Boolean);
    const value = partAt(old.attributes, start);
    if (typeof advice === "string")
      return value === undefined || value === null ? {} : { [advice]: asProp(value) };
    if (advice) return advice(difference, value);
  }
  return {};
}

/** By a part's id, its type or `*`, and then the attribute's path. */
type Table = Readonly<Record<string, Advice>>;

const all = (type: string, attributes: string, advice: Advice): Table =>
  Object.fromEntries(attributes.split(/\s+/).map((attribute) => [`${type} ${attribute}`, advice]));

const ROLE: Table = {
  "* tags": tag,
  ...all("aws_iam_role", "name name_prefix", name),
  ...all("aws_iam_role", "path description permissions_boundary max_session_duration", option),
};

const GENERAL: Table = {
  ...ROLE,
  ...all("*", "name name_prefix node_group_name node_group_name_prefix", name),
  ...all("aws_iam_policy", "path description", option),
  "aws_iam_instance_profile path": option,
  "aws_security_group description": option,
  "aws_security_group vpc_id": "vpcId",
  ...all("aws_cloudwatch_log_group", "retention_in_days kms_key_id", option),
  "aws_cloudwatch_log_group log_group_class": "cloudwatchLogGroup.class",
  ...all("aws_cloudwatch_log_group", "name name_prefix", () => ({})),
  ...all("aws_kms_key", "description deletion_window_in_days rotation_period_in_days", option),
  "aws_eks_cluster deletion_protection": "deletionProtection",
  "aws_kms_key enable_key_rotation": "enableKmsKeyRotation",
  ...VPC_ADVICE,
  "aws_vpc cidr_block": "cidr",
  "aws_vpc assign_generated_ipv6_cidr_block": "enableIpv6",
  "aws_subnet cidr_block": ofSubnets((tier) => `${tier}Subnets`, "cidr_block"),
  ...all(
    "aws_subnet",
    "availability_zone availability_zone_id",
    ofSubnets(() => "azs", "availability_zone"),
  ),
  "aws_subnet map_public_ip_on_launch": "mapPublicIpOnLaunch",
  "aws_route_table_association route_table_id": ({ comparison, old }) => ({
    singleNatGateway:
      comparison.oldInModule(old.module).filter(({ type }) => type === "aws_nat_gateway").length === 1,
  }),
  ...all("aws_default_security_group", "ingress egress", () => ({ manageDefaultSecurityGroup: false })),
  ...all("aws_default_network_acl", "ingress egress", () => ({ manageDefaultNetworkAcl: false })),
  "aws_eks_cluster name": "name",
  "aws_eks_cluster version": "kubernetesVersion",
  "aws_eks_cluster role_arn": "iamRole.existing",
  "aws_eks_cluster enabled_cluster_log_types": "enabledLogTypes",
  "aws_eks_cluster encryption_config": (_, value) => ({
    kmsKey: itemsOf(value).length > 0 && { existing: partAt(value, ["provider", "key_arn"]) },
  }),
  "aws_eks_cluster access_config.authentication_mode": "authenticationMode",
  "aws_eks_cluster kubernetes_network_config.ip_family": "ipFamily",
  "aws_eks_cluster kubernetes_network_config.service_ipv4_cidr": "serviceIpv4Cidr",
  "aws_eks_cluster vpc_config.endpoint_public_access": "endpointPublicAccess",
  "aws_eks_cluster vpc_config.endpoint_private_access": "endpointPrivateAccess",
  "aws_eks_cluster vpc_config.public_access_cidrs": "endpointPublicAccessCidrs",
  "aws_eks_cluster vpc_config.subnet_ids": "controlPlaneSubnetIds",
  ...all(
    "aws_eks_addon",
    "addon_version service_account_role_arn pod_identity_association",
    ({ old, path }, value) => ({
      [`addons[${JSON.stringify(old.attributes.addon_name)}].${camelCase(path[0] ?? "")}`]: asProp(value),
    }),
  ),
  "aws_eks_pod_identity_association namespace": "namespace",
  "aws_eks_pod_identity_association service_account": "serviceAccount",
  "aws_eks_node_group ami_type": (_, value) => ({ amiType: textOf(value) ?? false }),
  "aws_eks_node_group release_version": ({ target }, value) =>
    String(target.config.release_version).includes("data.aws_ssm_parameter.")
      ? { useLatestAmiReleaseVersion: false }
      : { amiReleaseVersion: value },
  "aws_eks_node_group version": "kubernetesVersion",
  "aws_eks_node_group node_role_arn": "iamRole.existing",
  "aws_eks_node_group labels": verbatim("labels"),
  "aws_eks_node_group taint": keyedBy("taints", "key"),
  "aws_eks_node_group launch_template": (_, value) => ({
    launchTemplate: itemsOf(value).length > 0 && { existing: partAt(value, ["id"]) },
  }),
  "aws_eks_node_group launch_template.version": "launchTemplate.version",
  "aws_eks_node_group scaling_config": ({ path, old }) => ({
    [camelCase(path[1] ?? "")]: partAt(old.attributes, path),
  }),
  ...all(
    "aws_eks_node_group",
    "capacity_type instance_types disk_size subnet_ids remote_access update_config",
    block,
  ),
  "aws_eks_fargate_profile fargate_profile_name": "name",
  "aws_eks_fargate_profile pod_execution_role_arn": "iamRole.existing",
  "aws_eks_fargate_profile subnet_ids": "subnetIds",
  "aws_eks_fargate_profile selector": (_, value) => ({
    selectors: listOf(value)
      .map(objectOf)
      .map(({ namespace, labels }) => ({ namespace, ...(fingerprint(labels) && { labels }) })),
  }),
  "aws_autoscaling_group vpc_zone_identifier": "subnetIds",
  "aws_autoscaling_group desired_capacity": "desiredSize",
  ...all("aws_autoscaling_group", "min_size max_size suspended_processes termination_policies", block),
  "aws_launch_template description": option,
  "aws_launch_template image_id": "amiId",
  "aws_launch_template metadata_options": field,
  "aws_launch_template monitoring": (_, value) => ({ enableMonitoring: partAt(value, ["enabled"]) === true }),
  "aws_launch_template ebs_optimized": (_, value) => ({ ebsOptimized: value === "true" }),
  "aws_launch_template tag_specifications": launchTags,
  "aws_launch_template block_device_mappings": keyedBy("blockDeviceMappings", "device_name"),
  "aws_launch_template network_interfaces": "networkInterfaces",
  "aws_launch_template user_data": () => ({
    userData: withheld("the old launch template's user_data, decoded"),
  }),
  "aws_launch_template vpc_security_group_ids": (_, value) => ({
    vpcSecurityGroupIds: value,
    attachNodeSecurityGroup: false,
  }),
  ...all(
    "aws_launch_template",
    `instance_type key_name kernel_id ram_disk_id disable_api_termination placement cpu_options credit_specification
      enclave_options maintenance_options instance_market_options private_dns_name_options capacity_reservation_specification`,
    block,
  ),
  "aws_sqs_queue name": option,
  "aws_sqs_queue kms_master_key_id": option,
  "aws_cloudwatch_event_rule name_prefix": startOf(
    "ruleNamePrefix",
    /(HealthEvent|SpotInterrupt|InstanceRebalance|InstanceStateChange|CRInterruption)-$/,
  ),
  "aws_cloudwatch_event_rule description": startOf("ruleDescriptionPrefix", /(AWS health|EC2) .*/),
  "kubectl_manifest api_version": "manifest.apiVersion",
  "aws_cloudwatch_event_target target_id": "ruleTargetId",
  ...all("helm_release", "name namespace version repository description", block),
};

const RKE2: Table = {
  ...ROLE,
  "aws_s3_bucket bucket": "names.stateBucket",
  "aws_s3_object content": () => ({ serverToken: withheld("the running cluster's token, or leave it out") }),
  "aws_s3_bucket_ownership_controls rule": (_, value) => ({
    createAcl: partAt(value, ["object_ownership"]) !== "BucketOwnerEnforced",
  }),
  "aws_lb name": "names.loadBalancer",
  "aws_lb internal": "controlplaneInternal",
  "aws_lb subnets": "lbSubnets",
  "aws_lb_target_group.api name": "names.apiTargetGroup",
  "aws_lb_target_group.supervisor name": "names.supervisorTargetGroup",
  "aws_security_group.controlplane name": "names.loadBalancerSecurityGroup",
  "aws_security_group.cluster name": "names.clusterSecurityGroup",
  "aws_security_group.server name": "names.serverSecurityGroup",
  "aws_security_group.nodepool name": "names.nodepoolSecurityGroup",
  "aws_security_group.cluster description": (_, value) => ({
    clusterName: /^Shared (.*?)(-\w{3})? cluster/.exec(String(value))?.[1],
  }),
  "aws_security_group_rule cidr_blocks": "controlplaneAllowedCidrs",
  "aws_iam_instance_profile name": "names.instanceProfile",
  "aws_autoscaling_group name": "names.nodepool",
  "aws_autoscaling_group vpc_zone_identifier": "subnets",
  "aws_autoscaling_group desired_capacity": "servers",
  "aws_launch_template name": "names.nodepool",
  "aws_launch_template image_id": "ami",
  "aws_launch_template instance_type": block,
  "aws_launch_template metadata_options": field,
};
