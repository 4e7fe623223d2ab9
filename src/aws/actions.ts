/** The IAM actions of one service, from their names with white space between. */
export function actions(service: string, names: string): string[] {
  return names
    .trim()
    .split(/\s+/)
    .map((name) => `${service}:${name}`);
}

/** What Cluster Autoscaler reads, on EKS and on RKE2 alike. */
export const AUTOSCALER_READS = [
  ...actions(
    "autoscaling",
    "DescribeAutoScalingGroups DescribeAutoScalingInstances DescribeLaunchConfigurations DescribeScalingActivities DescribeTags",
  ),
  ...actions(
    "ec2",
    "DescribeImages DescribeInstanceTypes DescribeLaunchTemplateVersions GetInstanceTypesFromInstanceRequirements",
  ),
  "eks:DescribeNodegroup",
];
