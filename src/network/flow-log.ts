import { CloudwatchLogGroup } from "@cdktf/provider-aws/lib/cloudwatch-log-group/index.js";
import { FlowLog } from "@cdktf/provider-aws/lib/flow-log/index.js";
import type { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import { checkLogGroup } from "../aws/logs.js";
import { derivedName } from "../aws/names.js";
import { createPolicy } from "../aws/policy.js";
import { attachPolicy, createRole, type Role } from "../aws/role.js";
import { allow, toIamStatement } from "../aws/statements.js";
import { tf } from "../terraform/expressions/expression.js";
import { known } from "../terraform/expressions/tokens.js";
import { error, withoutEffect, type Problems } from "../terraform/problem.js";
import { checkPattern } from "../terraform/props/limits.js";
import type { VpcFlowLogOptions } from "./flow-log-props.js";
import type { Network } from "./subnets.js";

const ID = ["flow-log"];

/** What the destination's ARN names, by its type. */
const SERVICES = { "cloud-watch-logs": "logs", s3: "s3", "kinesis-data-firehose": "firehose" };

interface FlowLogResources {
  readonly flowLog?: FlowLog;
  readonly flowLogGroup?: CloudwatchLogGroup;
  readonly flowLogRole?: IamRole;
}

export function createFlowLog(network: Network, vpcId: string): FlowLogResources {
  const { site, props } = network;
  site.check(checkFlowLog(props));
  if (!props.enableFlowLog) return {};
  const { flowLogDestinationType: type = "cloud-watch-logs", flowLogCloudwatchIamRoleArn: ownRole } = props;
  const tags = site.tags(props.vpcFlowLogTags);
  const prefix = props.flowLogCloudwatchLogGroupNamePrefix ?? "/aws/vpc-flow-log/";
  const group =
    props.flowLogDestinationArn === undefined
      ? site.resource(CloudwatchLogGroup, ID, {
          name: prefix + (props.flowLogCloudwatchLogGroupNameSuffix ?? vpcId),
          retentionInDays: props.flowLogCloudwatchLogGroupRetentionInDays,
          kmsKeyId: props.flowLogCloudwatchLogGroupKmsKeyId,
          skipDestroy: props.flowLogCloudwatchLogGroupSkipDestroy,
          logGroupClass: props.flowLogCloudwatchLogGroupClass,
          tags,
        })
      : undefined;
  const destination = props.flowLogDestinationArn ?? group?.arn ?? "";
  const role = type === "cloud-watch-logs" && !ownRole ? createDeliveryRole(network, destination) : undefined;
  const files = {
    fileFormat: props.flowLogFileFormat,
    hiveCompatiblePartitions: props.flowLogHiveCompatiblePartitions ?? false,
    perHourPartition: props.flowLogPerHourPartition ?? false,
  };
  const flowLog = site.resource(FlowLog, [], {
    vpcId,
    logDestinationType: type,
    logDestination: destination,
    logFormat: props.flowLogLogFormat,
    trafficType: props.flowLogTrafficType ?? "ALL",
    maxAggregationInterval: props.flowLogMaxAggregationInterval ?? 600,
    iamRoleArn: ownRole ?? role?.arn,
    deliverCrossAccountRole: props.flowLogDeliverCrossAccountRole,
    destinationOptions: type === "s3" ? files : undefined,
    tags,
    dependsOn: role?.grants,
  });
  return { flowLog, flowLogGroup: group, flowLogRole: role?.resource };
}

/** It may not create a log group, so late records cannot bring back one that was destroyed. */
function createDeliveryRole({ site, props }: Network, groupArn: string): Role {
  const tags = props.vpcFlowLogTags;
  const trust = toIamStatement({
    sid: "AWSVPCFlowLogsAssumeRole",
    actions: ["sts:AssumeRole"],
    principals: [{ type: "Service", identifiers: ["vpc-flow-logs.amazonaws.com"] }],
    condition: props.flowLogCloudwatchIamRoleConditions,
  });
  const role = createRole(site, {
    id: ID,
    prop: "vpcFlowLogIamRole*",
    options: {
      name: props.vpcFlowLogIamRoleName,
      useNamePrefix: props.vpcFlowLogIamRoleUseNamePrefix,
      path: props.vpcFlowLogIamRolePath,
      permissionsBoundary: props.vpcFlowLogPermissionsBoundary,
      tags,
    },
    defaultName: derivedName("vpcFlowLogIamRoleName", "vpc-flow-log-role"),
    trust: [trust],
  });
  const actions = ["CreateLogStream", "PutLogEvents", "DescribeLogGroups", "DescribeLogStreams"];
  // CloudWatch gives out a group's ARN both with and without this end.
  const streams = `${tf`trimsuffix(${groupArn}, ":*")`.asString}:*`;
  const policy = createPolicy(site, {
    id: ID,
    prop: "vpcFlowLogIamPolicy*",
    options: {
      name: props.vpcFlowLogIamPolicyName,
      useNamePrefix: props.vpcFlowLogIamPolicyUseNamePrefix,
      tags,
    },
    defaultName: derivedName("vpcFlowLogIamPolicyName", "vpc-flow-log-to-cloudwatch"),
    statements: [
      allow(
        "AWSVPCFlowLogsPushToCloudWatch",
        actions.map((name) => `logs:${name}`),
        [streams],
      ),
    ],
  });
  attachPolicy(site, role, ID, policy.arn);
  return role;
}

/** The rules of EC2's CreateFlowLogs. */
function* checkFlowLog(props: VpcFlowLogOptions): Problems {
  const unused = (names: RegExp, context: string, fix = "Remove it."): Problems => {
    const given = (Object.keys(props) as (keyof VpcFlowLogOptions)[]).filter((name) => props[name] !== false);
    return withoutEffect(
      props,
      given.filter((name) => names.test(name)),
      context,
      fix,
    );
  };
  if (!props.enableFlowLog) {
    yield* unused(/^(vpcF|f)lowLog/, "without enableFlowLog", "Remove it, or set enableFlowLog.");
    return;
  }
  const { flowLogDestinationType: type = "cloud-watch-logs", flowLogDestinationArn: arn } = props;
  const context = `with the destination type "${type}"`;
  if (arn !== undefined) {
    const fix = `Give an ARN of the service ${SERVICES[type]}, or set flowLogDestinationType.`;
    yield* checkPattern(
      "flowLogDestinationArn",
      known(arn),
      new RegExp(`^arn:[a-z-]+:${SERVICES[type]}:`),
      fix,
    );
    yield* unused(/LogGroup/, "beside flowLogDestinationArn");
  } else if (type !== "cloud-watch-logs")
    yield error(
      "flowLogDestinationArn",
      `is required ${context}.`,
      "Give the ARN of the bucket or the stream.",
    );
  if (type !== "s3") yield* unused(/FileFormat|Partitions?$/, context);
  if (type !== "kinesis-data-firehose") yield* unused(/CrossAccount/, context);
  const roleProps = /^vpcFlowLog(Iam|Permissions)|RoleConditions/;
  if (type === "s3") yield* unused(/IamRoleArn/, context);
  if (type !== "cloud-watch-logs") yield* unused(roleProps, context);
  else if (props.flowLogCloudwatchIamRoleArn) yield* unused(roleProps, "beside flowLogCloudwatchIamRoleArn");
  if (![60, 600].includes(known(props.flowLogMaxAggregationInterval) ?? 600))
    yield error("flowLogMaxAggregationInterval", "is neither 60 nor 600.", "Give one of them.");
  if (known(props.flowLogLogFormat)?.includes("$${"))
    yield error("flowLogLogFormat", 'has "$${", which is Terraform\'s escape and no field.', 'Write "${".');
  yield* checkLogGroup("flowLogCloudwatchLogGroup*", {
    retentionInDays: props.flowLogCloudwatchLogGroupRetentionInDays,
    kmsKeyId: props.flowLogCloudwatchLogGroupKmsKeyId,
  });
}
