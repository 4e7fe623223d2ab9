// The `migrate` command loads this file, so it imports no provider.
import { actions, AUTOSCALER_READS } from "../aws/actions.js";
import { allow, policyDocument, type IamPolicyDocument, type IamStatement } from "../aws/statements.js";
import { tf } from "../terraform/expressions/expression.js";
import { isToken } from "../terraform/expressions/tokens.js";
import { fullName, snapshotBucketName, stateBucketName, SUFFIX_LENGTH } from "./names.js";

/** The objects of the state bucket. The node scripts name the first two as well. */
export const KEYS = {
  record: "election.json",
  kubeconfig: "rke2.yaml",
  serverToken: "token",
  agentToken: "agent-token",
  registries: "registries.yaml",
} as const;

/** The settings of a cluster that its nodes' rights depend on. Those with a prop's name mean the same. */
export interface Rke2NodePolicyOptions {
  /** The cluster's name. */
  readonly clusterName: string;
  /** If true, the policies match any suffix. For a deployed cluster, give its whole name and false. @default true */
  readonly uniqueSuffix?: boolean;
  /** "aws-us-gov" in GovCloud, "aws-cn" in China. @default "aws" */
  readonly partition?: string;
  /** The state bucket's name. @default the derived one */
  readonly stateBucket?: string;
  /** The snapshot bucket's name, or false for none. @default the derived one */
  readonly snapshotBucket?: string | false;
  /** The snapshot to restore. @default none */
  readonly restoreSnapshot?: string;
  /** Whether agents have a token of their own. @default true */
  readonly separateAgentToken?: boolean;
  /** Whether to add the cloud controller's rights. @default false */
  readonly enableCcm?: boolean;
  /** Whether to add Cluster Autoscaler's rights. @default false */
  readonly enableAutoscaler?: boolean;
}

/** The rights of each kind of node. */
export interface Rke2NodePolicies {
  /** For the servers' role. */
  readonly server: IamPolicyDocument;
  /** For an agent pool's role. */
  readonly agent: IamPolicyDocument;
}

interface PolicyFacts extends Omit<Rke2NodePolicyOptions, "uniqueSuffix" | "separateAgentToken"> {
  readonly partition: string;
  readonly stateBucket: string;
  readonly agentTokenKey: string;
}

/** Statements by the end of their inline policy's name, which is the Terraform module's where it has one. */
export type NamedPolicies = Readonly<Record<string, readonly IamStatement[]>>;

/** The policies for existing instance profiles. It needs no stack and no AWS account. */
export function rke2NodePolicies(options: Rke2NodePolicyOptions): Rke2NodePolicies {
  if (typeof options?.clusterName !== "string" || options.clusterName === "") {
    throw new Error("rke2NodePolicies needs clusterName. Give the name that Rke2Cluster gets.");
  }
  const suffix = (options.uniqueSuffix ?? true) ? "?".repeat(SUFFIX_LENGTH) : undefined;
  const stem = { cluster: options.clusterName.toLowerCase(), suffix };
  const facts = {
    ...options,
    clusterName: fullName(stem),
    partition: options.partition ?? "aws",
    stateBucket: options.stateBucket ?? stateBucketName(stem),
    snapshotBucket: options.snapshotBucket ?? snapshotBucketName(stem),
    agentTokenKey: options.separateAgentToken === false ? KEYS.serverToken : KEYS.agentToken,
  };
  return {
    server: policyDocument(Object.values(serverPolicies(facts)).flat()),
    agent: policyDocument(Object.values(agentPolicies(facts)).flat()),
  };
}

export function serverPolicies(facts: PolicyFacts): NamedPolicies {
  const writable = [KEYS.record, KEYS.kubeconfig].map((key) => s3Arn(facts, `${facts.stateBucket}/${key}`));
  const snapshots = snapshotStatements(facts);
  return {
    // Servers that the Terraform module launched ask Auto Scaling for their peers.
    "aws-introspect": [allow("FindServers", ["ec2:DescribeInstances", ...DESCRIBE_GROUPS], "*")],
    "get-token": readStore(facts, [KEYS.serverToken, KEYS.agentToken]),
    // A conditional write needs the right to read as well.
    "put-kubeconfig": [allow("HoldElection", ["s3:GetObject", "s3:PutObject"], writable)],
    ...(snapshots.length > 0 && { snapshots }),
    ...(facts.enableCcm && { "aws-ccm": CLOUD_CONTROLLER }),
    ...(facts.enableAutoscaler && { "aws-autoscaler": autoscalerStatements(facts) }),
  };
}

export function agentPolicies(facts: PolicyFacts): NamedPolicies {
  return {
    "aws-get-token": readStore(facts, [facts.agentTokenKey, KEYS.record]),
    ...(facts.enableCcm && { "aws-ccm": CLOUD_NODE }),
    ...(facts.enableAutoscaler && { "aws-autoscaler": autoscalerStatements(facts) }),
  };
}

function s3Arn({ partition }: PolicyFacts, path: string): string {
  return `arn:${partition}:s3:::${path}`;
}

function readStore(facts: PolicyFacts, keys: readonly string[]): IamStatement[] {
  const objects = [...keys, KEYS.registries].map((key) => s3Arn(facts, `${facts.stateBucket}/${key}`));
  return [
    allow("ReadState", "s3:GetObject", objects),
    // Without it, S3 answers "denied" for a key that is absent.
    allow("TellAbsentFromDenied", "s3:ListBucket", s3Arn(facts, facts.stateBucket)),
  ];
}

function snapshotStatements(facts: PolicyFacts): IamStatement[] {
  const { snapshotBucket, restoreSnapshot, clusterName } = facts;
  const statements = [];
  if (snapshotBucket) {
    const keeping = ["s3:GetObject", "s3:PutObject", "s3:DeleteObject", "s3:AbortMultipartUpload"];
    statements.push(
      allow("ListSnapshots", ["s3:ListBucket", "s3:GetBucketLocation"], s3Arn(facts, snapshotBucket)),
      allow("KeepSnapshots", keeping, s3Arn(facts, `${snapshotBucket}/${clusterName}/*`)),
    );
  }
  if (restoreSnapshot) {
    const path = isToken(restoreSnapshot)
      ? tf`trimprefix(${restoreSnapshot}, "s3://")`.asString
      : restoreSnapshot.replace("s3://", "");
    statements.push(allow("Restore", "s3:GetObject", s3Arn(facts, path)));
  }
  return statements;
}

function autoscalerStatements({ clusterName, partition }: PolicyFacts): IamStatement[] {
  const tag = "aws:ResourceTag/k8s.io/cluster-autoscaler";
  // A condition's key takes no wildcard, so with an unknown suffix the group's name sets the scope.
  const isPattern = clusterName.endsWith("?");
  const groups = `arn:${partition}:autoscaling:*:*:autoScalingGroup:*:autoScalingGroupName/`;
  return [
    allow("DiscoverPools", AUTOSCALER_READS, "*"),
    allow(
      "ScalePools",
      actions("autoscaling", "SetDesiredCapacity TerminateInstanceInAutoScalingGroup"),
      isPattern ? `${groups}${clusterName}-*` : `${groups}*`,
      {
        StringEquals: {
          [`${tag}/enabled`]: "true",
          ...(!isPattern && { [`${tag}/${clusterName}`]: "true" }),
        },
      },
    ),
  ];
}

const DESCRIBE_GROUPS = actions("autoscaling", "DescribeAutoScalingGroups DescribeAutoScalingInstances");

/** What the prerequisites of kubernetes/cloud-provider-aws ask for. */
const CLOUD_CONTROLLER = [
  allow(
    "CloudController",
    [
      ...actions("autoscaling", "DescribeAutoScalingGroups DescribeLaunchConfigurations DescribeTags"),
      ...actions(
        "ec2",
        `AttachVolume AuthorizeSecurityGroupIngress CreateRoute CreateSecurityGroup CreateTags CreateVolume
        DeleteRoute DeleteSecurityGroup DeleteVolume DescribeAvailabilityZones DescribeInstanceTopology
        DescribeInstances DescribeRegions DescribeRouteTables DescribeSecurityGroups DescribeSubnets
        DescribeVolumes DescribeVpcs DetachVolume ModifyInstanceAttribute ModifyVolume RevokeSecurityGroupIngress`,
      ),
      ...actions(
        "elasticloadbalancing",
        `AddTags ApplySecurityGroupsToLoadBalancer AttachLoadBalancerToSubnets ConfigureHealthCheck CreateListener
        CreateLoadBalancer CreateLoadBalancerListeners CreateLoadBalancerPolicy CreateTargetGroup DeleteListener
        DeleteLoadBalancer DeleteLoadBalancerListeners DeleteTargetGroup DeregisterInstancesFromLoadBalancer
        DeregisterTargets DescribeListeners DescribeLoadBalancerAttributes DescribeLoadBalancerPolicies
        DescribeLoadBalancers DescribeTargetGroupAttributes DescribeTargetGroups DescribeTargetHealth
        DetachLoadBalancerFromSubnets ModifyListener ModifyLoadBalancerAttributes ModifyTargetGroup
        ModifyTargetGroupAttributes RegisterInstancesWithLoadBalancer RegisterTargets
        SetLoadBalancerPoliciesForBackendServer SetLoadBalancerPoliciesOfListener SetSecurityGroups`,
      ),
      "iam:CreateServiceLinkedRole",
      "kms:DescribeKey",
    ],
    "*",
  ),
];

const CLOUD_NODE = [
  allow(
    "CloudNode",
    [
      ...actions("ec2", "DescribeInstances DescribeRegions"),
      ...actions(
        "ecr",
        `BatchCheckLayerAvailability BatchGetImage DescribeRepositories GetAuthorizationToken
        GetDownloadUrlForLayer GetRepositoryPolicy ListImages`,
      ),
    ],
    "*",
  ),
];
