import { AutoscalingLifecycleHook } from "@cdktf/provider-aws/lib/autoscaling-lifecycle-hook/index.js";
import type { Construct } from "constructs";
import { actions } from "../../aws/actions.js";
import { instanceEventRules, type EventRule } from "../../aws/event-queue.js";
import { AwsSite } from "../../aws/site.js";
import { allow } from "../../aws/statements.js";
import { LINUX, namedPods } from "../../scheduling/known-pods.js";
import { tf } from "../../terraform/expressions/expression.js";
import type { AddonProps, AddonQueueProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition } from "../definition.js";

export interface AwsNodeTerminationHandlerProps extends AddonProps, AddonQueueProps {
  /** The ARNs of the Auto Scaling groups whose nodes it drains. Each gets a lifecycle hook. */
  readonly asgArns: readonly string[];
}

const groupName = (arn: string): string => tf`regex("[^/]*$", ${arn})`.asString;

/** The name is spelt as in the rules that exist. */
const terminationRule = (arns: readonly string[]): EventRule => ({
  namePrefix: "NTH-ASGTerminiate-",
  description: "Auto scaling instance terminate event",
  pattern: {
    source: ["aws.autoscaling"],
    "detail-type": ["EC2 Instance-terminate Lifecycle Action"],
    detail: { AutoScalingGroupName: arns.map(groupName) },
  },
});

const DEFINITION: AddonDefinition<AwsNodeTerminationHandlerProps> = {
  chart: "aws-node-termination-handler",
  repository: "oci://public.ecr.aws/aws-ec2/helm",
  version: "0.27.6",
  namespace: "aws-node-termination-handler",
  description: "A Helm chart to deploy AWS Node Termination Handler",
  serviceAccounts: { serviceAccount: "aws-node-termination-handler-sa" },
  roleDescription: "IRSA for AWS Node Termination Handler project",
  policyDescription: "IAM Policy for AWS Node Termination Handler",
  queue: ({ cluster, props }) => ({
    name: `aws-nth-${cluster.name}`,
    targetId: "AWSNodeTerminationHandlerQueueTarget",
    rules: { ...instanceEventRules("NTH-"), autoscaling_terminate: terminationRule(props.asgArns) },
  }),
  // Every node has the cluster's tag. A tag of its own would be a change to each group, which may roll its nodes.
  values: ({ cluster, region, queue }) => ({
    enableSqsTerminationDraining: true,
    queueURL: queue?.url,
    awsRegion: region,
    managedTag: `kubernetes.io/cluster/${cluster.name}`,
  }),
  statements: ({ props, queue }) => [
    allow(
      "Read",
      [
        ...actions("autoscaling", "DescribeAutoScalingInstances DescribeLifecycleHooks DescribeTags"),
        "ec2:DescribeInstances",
      ],
      "*",
    ),
    allow(
      "Hooks",
      actions("autoscaling", "CompleteLifecycleAction RecordLifecycleActionHeartbeat"),
      props.asgArns,
    ),
    allow("Queue", actions("sqs", "DeleteMessage ReceiveMessage"), queue?.arn),
  ],
  pods: [namedPods("aws-node-termination-handler", { replicasValue: "replicas", nodeSelector: LINUX })],
  awsServices: ["autoscaling", "ec2", "sqs"],
  imageRegistry: "public.ecr.aws",
  apiGroups: [],
  props: {
    asgArns: {
      type: "arns",
      required: true,
      minItems: 1,
      literal: true,
      formerNames: ["aws_node_termination_handler_asg_arns"],
    },
  },
};

/** Drains the nodes of self-managed groups before EC2 ends them. Managed groups and Karpenter do that themselves. */
export class AwsNodeTerminationHandler extends Addon<AwsNodeTerminationHandlerProps> {
  constructor(scope: Construct, id: string, props: AwsNodeTerminationHandlerProps) {
    super(scope, id, props, DEFINITION);
    const { cluster, provider, region, dependsOn, asgArns } = this.checkedProps;
    const site = new AwsSite(this, { provider, region, dependsOn }, cluster);
    for (const [index, arn] of asgArns.entries()) {
      site.resource(AutoscalingLifecycleHook, String(index), {
        name: "aws_node_termination_handler",
        autoscalingGroupName: groupName(arn),
        lifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING",
        defaultResult: "CONTINUE",
        heartbeatTimeout: 300,
      });
    }
  }
}
