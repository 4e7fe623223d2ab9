import type { PolicyCondition } from "../aws/statements.js";
import type { Tags } from "../aws/tags.js";

/** A record of the VPC's traffic, in CloudWatch Logs, S3 or Data Firehose. */
export interface VpcFlowLogOptions {
  /** Whether to record the VPC's traffic. @default false */
  readonly enableFlowLog?: boolean;
  /** Where the records go. @default "cloud-watch-logs" @literal */
  readonly flowLogDestinationType?: "cloud-watch-logs" | "s3" | "kinesis-data-firehose";
  /**
   * The ARN of the log group, the delivery stream, or the bucket with an optional folder.
   * @default a log group is created
   * @upstream create_flow_log_cloudwatch_log_group
   */
  readonly flowLogDestinationArn?: string;
  /** Which traffic to record. @default "ALL" */
  readonly flowLogTrafficType?: "ACCEPT" | "REJECT" | "ALL";
  /** The fields of a record, as AWS spells them: "${srcaddr} ${dstaddr}". @default AWS's version 2 fields */
  readonly flowLogLogFormat?: string;
  /** How many seconds of a flow make one record: 60 or 600. @default 600 */
  readonly flowLogMaxAggregationInterval?: number;
  /** The ARN of the role in another account that delivers to its Data Firehose. @default none */
  readonly flowLogDeliverCrossAccountRole?: string;
  /** The format of the files in S3. @default "plain-text" */
  readonly flowLogFileFormat?: "plain-text" | "parquet";
  /** Whether the files in S3 have Hive's prefixes. @default false */
  readonly flowLogHiveCompatiblePartitions?: boolean;
  /** Whether S3 gets a folder for each hour. @default false */
  readonly flowLogPerHourPartition?: boolean;
  /** Tags for the flow log, its log group, its role and its policy. @default none */
  readonly vpcFlowLogTags?: Tags;
  /** The start of the created log group's name. @default "/aws/vpc-flow-log/" */
  readonly flowLogCloudwatchLogGroupNamePrefix?: string;
  /** The end of that name. @default the VPC's id */
  readonly flowLogCloudwatchLogGroupNameSuffix?: string;
  /** How long the group keeps records. @default for ever */
  readonly flowLogCloudwatchLogGroupRetentionInDays?: number;
  /** The ARN of a key for the group. @default CloudWatch's own */
  readonly flowLogCloudwatchLogGroupKmsKeyId?: string;
  /** Whether the group stays when the VPC is destroyed. @default false */
  readonly flowLogCloudwatchLogGroupSkipDestroy?: boolean;
  /** The group's log class. @default "STANDARD" */
  readonly flowLogCloudwatchLogGroupClass?: "STANDARD" | "INFREQUENT_ACCESS";
  /**
   * The ARN of a role of yours that delivers the records.
   * @default one is created for CloudWatch Logs
   * @upstream create_flow_log_cloudwatch_iam_role
   */
  readonly flowLogCloudwatchIamRoleArn?: string;
  /** Conditions for the created role's trust policy. @default none */
  readonly flowLogCloudwatchIamRoleConditions?: readonly PolicyCondition[];
  /** That role's name, or its prefix. @default "vpc-flow-log-role" */
  readonly vpcFlowLogIamRoleName?: string;
  /** Whether Terraform adds a unique suffix to it. @default true */
  readonly vpcFlowLogIamRoleUseNamePrefix?: boolean;
  /** The role's path. @default "/" */
  readonly vpcFlowLogIamRolePath?: string;
  /** The ARN of the role's permissions boundary. @default the stack's `PermissionsBoundary`, if it has one */
  readonly vpcFlowLogPermissionsBoundary?: string;
  /** The name of the role's policy, or its prefix. @default "vpc-flow-log-to-cloudwatch" */
  readonly vpcFlowLogIamPolicyName?: string;
  /** Whether Terraform adds a unique suffix to it. @default true */
  readonly vpcFlowLogIamPolicyUseNamePrefix?: boolean;
}
