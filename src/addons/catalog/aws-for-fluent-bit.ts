import type { Construct } from "constructs";
import { actions } from "../../aws/actions.js";
import { allow } from "../../aws/statements.js";
import type { AddonProps, AddonLogProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition } from "../definition.js";
import { ON_EVERY_NODE, nodeAgent, EKS_CHARTS, s3Statements } from "./shared.js";

export interface AwsForFluentBitProps extends AddonProps, AddonLogProps {
  /**
   * The ARNs of buckets, and of their objects, that an S3 output in `values` writes to.
   * @default none
   */
  readonly s3BucketArns?: readonly string[];
}

const WRITE = "CreateLogGroup CreateLogStream DescribeLogStreams PutLogEvents PutRetentionPolicy";

const DEFINITION: AddonDefinition<AwsForFluentBitProps> = {
  chart: "aws-for-fluent-bit",
  repository: EKS_CHARTS,
  version: "0.2.0",
  namespace: "kube-system",
  description: "A Helm chart to install the Fluent-bit Driver",
  serviceAccounts: { serviceAccount: "aws-for-fluent-bit-sa" },
  roleDescription: "IRSA for aws-for-fluent-bit",
  policyDescription: "IAM Policy for AWS Fluentbit",
  logGroup: ({ cluster }) => `/aws/eks/${cluster.name}/aws-fluentbit-logs-`,
  values: ({ props, region, logGroup }) => ({
    ...ON_EVERY_NODE,
    // The older output, which is off unless the user turns it on.
    cloudWatch: props.values?.cloudWatch ? { region } : undefined,
    cloudWatchLogs: logGroup
      ? { region, logGroupName: logGroup.name, logGroupTemplate: "", autoCreateGroup: false }
      : { region, enabled: false },
  }),
  statements: ({ props, logGroup }) => [
    ...(logGroup ? [allow("WriteLogs", actions("logs", WRITE), `${logGroup.arn}:*`)] : []),
    ...s3Statements(props.s3BucketArns),
  ],
  pods: [nodeAgent("aws-for-fluent-bit")],
  awsServices: ["logs", "s3"],
  imageRegistry: "public.ecr.aws",
  apiGroups: [],
  props: { s3BucketArns: { type: "resources" } },
};

/** Sends the logs of the pods on EC2 nodes to CloudWatch. For pods on Fargate, see `FargateFluentBit`. */
export class AwsForFluentBit extends Addon<AwsForFluentBitProps> {
  constructor(scope: Construct, id: string, props: AwsForFluentBitProps) {
    super(scope, id, props, DEFINITION);
  }
}
