import type { Construct } from "constructs";
import type { AddonProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition } from "../definition.js";
import { ON_EVERY_NODE, nodeAgent, EKS_CHARTS } from "./shared.js";

export type AwsCloudwatchMetricsProps = AddonProps;

const DEFINITION: AddonDefinition<AwsCloudwatchMetricsProps> = {
  chart: "aws-cloudwatch-metrics",
  repository: EKS_CHARTS,
  version: "0.0.11",
  namespace: "amazon-cloudwatch",
  description: "A Helm chart to deploy aws-cloudwatch-metrics project",
  serviceAccounts: { serviceAccount: "aws-cloudwatch-metrics" },
  // The chart's agent is from the weeks in which Pod Identity came out, and is only known to work with IRSA.
  identity: "irsa",
  roleDescription: "IRSA for aws-cloudwatch-metrics project",
  managedPolicies: ["CloudWatchAgentServerPolicy"],
  // The agent asks the instance's metadata service, which answers only the host's network at a hop limit of 1.
  values: ({ cluster }) => ({ clusterName: cluster.clusterName, hostNetwork: true, ...ON_EVERY_NODE }),
  pods: [nodeAgent("aws-cloudwatch-metrics")],
  imageRegistry: "docker.io",
  apiGroups: [],
};

/** The CloudWatch agent on each node, for Container Insights. */
export class AwsCloudwatchMetrics extends Addon<AwsCloudwatchMetricsProps> {
  constructor(scope: Construct, id: string, props: AwsCloudwatchMetricsProps) {
    super(scope, id, props, DEFINITION);
  }
}
