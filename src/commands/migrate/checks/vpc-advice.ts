// The props of `Vpc` that keep terraform-aws-vpc's data subnets, flow log and IPAM pools as they are.
import { listOf, objectOf } from "../../state/json.js";
import type { StateResource } from "../../state/state.js";
import type { Comparison } from "../comparison.js";
import type { Props } from "../findings.js";
import { type Advice, camelCase, field, name } from "./advice-forms.js";

const GROUP = "aws_cloudwatch_log_group.flow-log";
const ROLE = "aws_iam_role.flow-log";

/** By a part's id or its type, and then the attribute. */
export const VPC_ADVICE: Readonly<Record<string, Advice>> = {
  "aws_vpc ipv4_ipam_pool_id": ({ old: { attributes } }, pool) => ({
    ipv4IpamPoolId: pool,
    ...(attributes.ipv4_netmask_length ? {} : { cidr: attributes.cidr_block }),
  }),
  "aws_vpc ipv4_netmask_length": field,
  "aws_vpc ipv6_ipam_pool_id": (_, pool) => ({ enableIpv6: true, ipv6IpamPoolId: pool }),
  "aws_db_subnet_group name": name,
  "aws_elasticache_subnet_group name": name,
  "aws_flow_log traffic_type": "flowLogTrafficType",
  "aws_flow_log log_destination": "flowLogDestinationArn",
  "aws_flow_log log_destination_type": ({ old }) => destinationOf(old),
  "aws_flow_log log_format": "flowLogLogFormat",
  "aws_flow_log max_aggregation_interval": "flowLogMaxAggregationInterval",
  "aws_flow_log iam_role_arn": "flowLogCloudwatchIamRoleArn",
  "aws_flow_log deliver_cross_account_role": "flowLogDeliverCrossAccountRole",
  "aws_flow_log destination_options": (_, value) =>
    Object.fromEntries(
      Object.entries(objectOf(listOf(value)[0])).map(([key, item]) => [camelCase(`flow_log_${key}`), item]),
    ),
  [`${GROUP} name`]: (_, value) => {
    const [, prefix, suffix] = /^(.*\/|)(.*)$/.exec(String(value)) ?? [];
    return { flowLogCloudwatchLogGroupNamePrefix: prefix, flowLogCloudwatchLogGroupNameSuffix: suffix };
  },
  [`${GROUP} log_group_class`]: "flowLogCloudwatchLogGroupClass",
  [`${GROUP} skip_destroy`]: "flowLogCloudwatchLogGroupSkipDestroy",
  [`${ROLE} permissions_boundary`]: "vpcFlowLogPermissionsBoundary",
};

/** The props with which a `Vpc` has a resource of the old module that nothing has taken over. */
export function propsForVpcPart(comparison: Comparison, old: StateResource): Props {
  const [tier = ""] = old.name.split("_");
  const isData = tier === "database" || tier === "elasticache";
  if (/flow_log/.test(old.address)) {
    const parts = comparison.oldInModule(old.module);
    const flowLog = parts.find(({ type }) => type === "aws_flow_log");
    const hasGroup = parts.some(({ type }) => type === "aws_cloudwatch_log_group");
    return { enableFlowLog: true, ...(flowLog && !hasGroup && destinationOf(flowLog)) };
  }
  if (old.type === "aws_subnet" && (isData || ["public", "private", "intra"].includes(old.name)))
    return {
      [`${tier}Subnets`]: comparison.oldInstances(old).map(({ attributes }) => attributes.cidr_block),
    };
  if (old.type === "aws_route_table" && isData)
    return { [camelCase(`create_${tier}_subnet_route_table`)]: true };
  if (old.type === "aws_route" && /^database_(nat|internet)_gateway$/.test(old.name))
    return { [camelCase(`create_${old.name}_route`)]: true };
  return {};
}

function destinationOf({ attributes }: StateResource): Props {
  return {
    flowLogDestinationType: attributes.log_destination_type,
    flowLogDestinationArn: attributes.log_destination,
  };
}
