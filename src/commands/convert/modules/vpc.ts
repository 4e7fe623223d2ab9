import { SHAPES } from "../../../network/shapes.generated.js";
import { Refusal } from "../refusal.js";
import { asHcl, partsOf, scalar, text } from "../values/value.js";
import { type Converter, type Instance, moduleSource } from "./converter.js";
import type { Inputs } from "./inputs.js";

const TIERS = ["public", "private", "intra", "database", "elasticache"];
const BALANCER_TAGS = { public: "kubernetes.io/role/elb", private: "kubernetes.io/role/internal-elb" };

/** Inputs with no prop, at the values that `Vpc` behaves by. */
const FIXED = {
  create_vpc: true,
  putin_khuylo: true,
  instance_tenancy: "default",
  enable_dns_hostnames: true,
  enable_dns_support: true,
  enable_dhcp_options: false,
  enable_vpn_gateway: false,
  enable_network_address_usage_metrics: false,
  manage_default_vpc: false,
  create_igw: true,
  create_egress_only_igw: true,
  create_private_nat_gateway_route: true,
  create_multiple_public_route_tables: false,
  create_multiple_intra_route_tables: false,
  nat_gateway_destination_cidr_block: "0.0.0.0/0",
  ...Object.fromEntries(
    TIERS.flatMap((tier) => [
      [`${tier}_dedicated_network_acl`, false],
      [`${tier}_subnet_ipv6_native`, false],
      [`${tier}_subnet_enable_resource_name_dns_a_record_on_launch`, false],
      [`${tier}_subnet_enable_resource_name_dns_aaaa_record_on_launch`, true],
    ]),
  ),
};

const OUTPUTS: Readonly<Record<string, readonly string[]>> = {
  database_subnet_group: ["databaseSubnetGroupName"],
  elasticache_subnet_group: ["elasticacheSubnetGroupName"],
  igw_id: ["resources", "internetGateway", "id"],
  igw_arn: ["resources", "internetGateway", "arn"],
  vpc_instance_tenancy: ["resources", "vpc", "instanceTenancy"],
  vpc_owner_id: ["resources", "vpc", "ownerId"],
  vpc_main_route_table_id: ["resources", "vpc", "mainRouteTableId"],
  default_security_group_id: ["resources", "vpc", "defaultSecurityGroupId"],
  default_network_acl_id: ["resources", "vpc", "defaultNetworkAclId"],
  default_route_table_id: ["resources", "vpc", "defaultRouteTableId"],
  ...Object.fromEntries(TIERS.map((tier) => [`${tier}_subnet_objects`, ["resources", "subnets", tier]])),
};

export const VPC: Converter = {
  name: "terraform-aws-vpc",
  source: moduleSource("terraform-aws-modules", "vpc"),
  majors: [4, 5, 6],
  convert(instance) {
    const { inputs } = instance;
    inputs.requireDefaults(FIXED);
    if (!TIERS.some((tier) => inputs.has(`${tier}_subnets`)))
      throw new Refusal("It has no subnets, and a Vpc would cut its own.");
    const hasNat = inputs.flag("enable_nat_gateway", false);
    inputs.setDefault("enable_nat_gateway", false);
    inputs.setDefault("single_nat_gateway", false);
    if (!inputs.takeFlag("reuse_nat_ips", false)) inputs.drop("external_nat_ip_ids");
    if (!inputs.takeFlag("use_ipam_pool", false)) inputs.drop("ipv4_ipam_pool_id", "ipv4_netmask_length");
    for (const [tier, tag] of Object.entries(BALANCER_TAGS))
      if (inputs.has(`${tier}_subnets`) && !inputs.open("tags").has(tag))
        inputs.addDefaults(`${tier}_subnet_tags`, { [tag]: null });
    rewriteIpv6(inputs, hasNat);
    rewriteFlowLog(inputs);
    dropDefaultNames(instance);
    return [instance.declare("Vpc", inputs, { shapes: SHAPES })];
  },
  outputAsHcl(name, address) {
    const [, tier, attribute] = /^(\w+?)_subnets?_(arn|ipv6_cidr_block)s$/.exec(name) ?? [];
    return tier && `compact(${address}.${tier}_subnet_objects[*].${attribute})`;
  },
  keepsFieldNames: () => true,
  output([name], id) {
    const path = Object.hasOwn(OUTPUTS, String(name)) ? OUTPUTS[String(name)] : undefined;
    return path && { member: { construct: id, path }, used: 1 };
  },
};

function rewriteIpv6(inputs: Inputs, hasNat: boolean): void {
  if (!inputs.flag("enable_ipv6", false)) return;
  for (const tier of TIERS.filter((each) => inputs.has(`${each}_subnets`))) {
    if (!inputs.has(`${tier}_subnet_ipv6_prefixes`))
      throw new Refusal(
        `The ${tier} subnets have no IPv6 prefixes, and a Vpc with IPv6 gives one to every subnet.`,
      );
    inputs.setDefault(`${tier}_subnet_assign_ipv6_address_on_creation`, false);
    if (!hasNat || tier !== "private") inputs.setDefault(`${tier}_subnet_enable_dns64`, true);
  }
}

/** A `Vpc` creates the log group and the role unless it is given one. */
function rewriteFlowLog(inputs: Inputs): void {
  if (!inputs.flag("enable_flow_log", false))
    return inputs.drop(...inputs.keys.filter((key) => key.includes("flow_log")));
  if (inputs.takeFlag("create_flow_log_cloudwatch_log_group", false)) inputs.drop("flow_log_destination_arn");
  if (inputs.takeFlag("create_flow_log_cloudwatch_iam_role", false))
    inputs.drop("flow_log_cloudwatch_iam_role_arn");
}

/** Many calls tag the default resources with the name that they have anyway. */
function dropDefaultNames({ inputs }: Instance): void {
  const flat = (value: Parameters<typeof asHcl>[0]): string =>
    value.kind === "text"
      ? partsOf(value).map(flat).join("")
      : value.kind === "scalar"
        ? String(value.value)
        : asHcl(value);
  const name = flat(text([inputs.get("name") ?? scalar(""), scalar("-default")]));
  for (const resource of ["network_acl", "route_table", "security_group"]) {
    const tags = inputs.open(`default_${resource}_tags`);
    if (tags.keys.length === 1 && flat(tags.get("Name") ?? scalar("")) === name)
      inputs.drop(`default_${resource}_tags`);
  }
}
