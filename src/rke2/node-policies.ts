// The `migrate` command loads this file, so it imports no provider.
import { actions, AUTOSCALER_READS } from "../aws/actions.js";
import { allow, policyDocument, type IamPolicyDocument, type IamStatement } from "../aws/statements.js";
import { tf } from "../terraform/expressions/expression.js";
import { isToken } from "../terraform/expressions/tokens.js";
import { fullName, snapshotBucketName, stateBucketName, SUFFIX_LENGTH } from "./names.js";

/** The objects of the state bucket. The node scripts name the first four as well. */
export const KEYS = {
  record: "election.json",
  kubeconfig: "rke2.yaml",
  applied: "applied",
  scripts: "scripts",
  serverToken: "token",
  agentToken: "agent-token",
  registries: "registries.yaml",
} as const;

/** The settings of a cluster that its nodes' permissions depend on. Those with a prop's name mean the same. */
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
  /** Whether to add the cloud controller's permissions. @default false */
  readonly enableCcm?: boolean;
  /** Whether the cloud controller may manage VPC routes, which the one of `enableCcm` does not. @default false */
  readonly cloudRoutes?: boolean;
  /** Whether to add Cluster Autoscaler's permissions. @default false */
  readonly enableAutoscaler?: boolean;
}

/** The permissions of each kind of node. */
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
    // A conditional write needs the permission to read as well.
    "put-kubeconfig": [allow("HoldElection", ["s3:GetObject", "s3:PutObject"], writable)],
    lifecycle: lifecycleStatements(facts),
    ...(snapshots.length > 0 && { snapshots }),
    ...(facts.enableCcm && { "aws-ccm": [...CLOUD_CONTROLLER, ...(facts.cloudRoutes ? CLOUD_ROUTES : [])] }),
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

function lifecycleStatements(facts: PolicyFacts): IamStatement[] {
  const answers = actions("autoscaling", "CompleteLifecycleAction RecordLifecycleActionHeartbeat");
  return [
    allow("LoadScripts", "s3:GetObject", s3Arn(facts, `${facts.stateBucket}/${KEYS.scripts}/*`)),
    allowOnGroups("ReleaseNodes", answers, facts, {
      [`kubernetes.io/cluster/${facts.clusterName}`]: "owned",
    }),
  ];
}

function autoscalerStatements(facts: PolicyFacts): IamStatement[] {
  const tag = "k8s.io/cluster-autoscaler";
  const scaling = actions("autoscaling", "SetDesiredCapacity TerminateInstanceInAutoScalingGroup");
  return [
    allow("DiscoverPools", AUTOSCALER_READS, "*"),
    allowOnGroups("ScalePools", scaling, facts, {
      [`${tag}/enabled`]: "true",
      [`${tag}/${facts.clusterName}`]: "true",
    }),
  ];
}

/** A condition's key takes no wildcard, so with an unknown suffix the group's name sets the scope. */
function allowOnGroups(
  sid: string,
  allowed: readonly string[],
  { clusterName, partition }: PolicyFacts,
  tags: Record<string, string>,
): IamStatement {
  const groups = `arn:${partition}:autoscaling:*:*:autoScalingGroup:*:autoScalingGroupName/`;
  const conditions = Object.entries(tags)
    .filter(([key]) => !key.endsWith("?"))
    .map(([key, value]) => [`aws:ResourceTag/${key}`, value] as const);
  return allow(
    sid,
    allowed,
    clusterName.endsWith("?") ? `${groups}${clusterName}-*` : `${groups}*`,
    conditions.length > 0 ? { StringEquals: Object.fromEntries(conditions) } : undefined,
  );
}

const DESCRIBE_GROUPS = actions("autoscaling", "DescribeAutoScalingGroups DescribeAutoScalingInstances");

/** The calls of kubernetes/cloud-provider-aws v1.35 for nodes and Services. Its prerequisites ask for more. */
const CLOUD_CONTROLLER = [
  allow(
    "CloudController",
    [
      ...actions(
        "ec2",
        `AuthorizeSecurityGroupIngress CreateSecurityGroup CreateTags DeleteSecurityGroup DescribeAvailabilityZones
        DescribeInstanceTopology DescribeInstances DescribeRegions DescribeRouteTables DescribeSecurityGroups
        DescribeSubnets DescribeVpcs RevokeSecurityGroupIngress`,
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
    ],
    "*",
  ),
  // An account's first load balancer creates this role.
  allow("LoadBalancerRole", "iam:CreateServiceLinkedRole", "*", {
    StringEquals: { "iam:AWSServiceName": "elasticloadbalancing.amazonaws.com" },
  }),
];

const CLOUD_ROUTES = [
  allow("CloudRoutes", actions("ec2", "CreateRoute DeleteRoute ModifyInstanceAttribute"), "*"),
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
