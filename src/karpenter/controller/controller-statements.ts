import { allow, type IamStatement } from "../../aws/statements.js";
import { isAtLeast } from "../../versions/version.js";

/** What the controller's permissions are scoped to. */
interface ControllerScope {
  readonly version: string;
  readonly partition: string;
  readonly region: string;
  readonly accountId: string;
  readonly clusterName: string;
  readonly nodeRoleArn: string;
  readonly queueArn?: string;
  readonly ssmParameterArns?: readonly string[];
  readonly hasSpotRole?: boolean;
}

/** The permissions in three groups, each of which fits a managed policy. The keys are parts of addresses. */
export type ControllerStatements = Record<"nodes" | "instance-profiles" | "discovery", IamStatement[]>;

/** The version that first needs each of these. Anything else is needed by every version. */
const SINCE: Readonly<Record<string, string>> = {
  AllowScopedEC2LaunchTemplateAccessActions: "0.34",
  "eks:eks-cluster-name": "1.0",
  "capacity-reservation": "1.3",
  "ec2:DescribeCapacityReservations": "1.3",
  AllowUnscopedInstanceProfileListAction: "1.7",
  "placement-group": "1.11",
  "ec2:DescribePlacementGroups": "1.11",
  "ec2:DescribeInstanceStatus": "1.12",
  AllowZonalShiftStatusReadOnly: "1.12",
};

/** The version that no longer needs each of these. */
const UNTIL: Readonly<Record<string, string>> = { "ec2:DescribeAvailabilityZones": "1.1" };

const LAUNCH = ["ec2:RunInstances", "ec2:CreateFleet"];
const CREATED = [
  "fleet",
  "instance",
  "volume",
  "network-interface",
  "launch-template",
  "spot-instances-request",
];
const DESCRIBE = [
  "ec2:DescribeAvailabilityZones",
  "ec2:DescribeCapacityReservations",
  "ec2:DescribeImages",
  "ec2:DescribeInstances",
  "ec2:DescribeInstanceStatus",
  "ec2:DescribeInstanceTypeOfferings",
  "ec2:DescribeInstanceTypes",
  "ec2:DescribeLaunchTemplates",
  "ec2:DescribePlacementGroups",
  "ec2:DescribeSecurityGroups",
  "ec2:DescribeSpotPriceHistory",
  "ec2:DescribeSubnets",
];

export function controllerStatements(scope: ControllerScope): ControllerStatements {
  const needed = (statements: IamStatement[]): IamStatement[] =>
    statements.filter(({ Sid = "" }) => needs(scope, Sid));
  return {
    nodes: needed(nodeStatements(scope)),
    "instance-profiles": needed(instanceProfileStatements(scope)),
    discovery: needed(discoveryStatements(scope)),
  };
}

function nodeStatements(scope: ControllerScope): IamStatement[] {
  const arns = (...kinds: string[]): string[] =>
    only(scope, kinds).map((kind) => {
      const account = kind === "image" || kind === "snapshot" ? "" : "*";
      return `arn:${scope.partition}:ec2:${scope.region}:${account}:${kind}/*`;
    });
  const ofPool = { StringEquals: owned(scope), StringLike: { "aws:ResourceTag/karpenter.sh/nodepool": "*" } };
  const forPool = {
    StringEquals: requested(scope),
    StringLike: { "aws:RequestTag/karpenter.sh/nodepool": "*" },
  };
  const used = ["image", "snapshot", "security-group", "subnet", "capacity-reservation", "placement-group"];
  // The first versions launch from a template before they have tagged it.
  if (!needs(scope, "AllowScopedEC2LaunchTemplateAccessActions")) used.push("launch-template");
  const createActions = { "ec2:CreateAction": ["RunInstances", "CreateFleet", "CreateLaunchTemplate"] };
  return [
    allow("AllowScopedEC2InstanceAccessActions", LAUNCH, arns(...used)),
    allow("AllowScopedEC2LaunchTemplateAccessActions", LAUNCH, arns("launch-template"), ofPool),
    allow(
      "AllowScopedEC2InstanceActionsWithTags",
      [...LAUNCH, "ec2:CreateLaunchTemplate"],
      arns(...CREATED),
      forPool,
    ),
    allow("AllowScopedResourceCreationTagging", "ec2:CreateTags", arns(...CREATED), {
      ...forPool,
      StringEquals: { ...forPool.StringEquals, ...createActions },
    }),
    allow("AllowScopedResourceTagging", "ec2:CreateTags", arns("instance"), {
      ...ofPool,
      ...(needs(scope, "eks:eks-cluster-name") && { StringEqualsIfExists: clusterNameTag(scope) }),
      "ForAllValues:StringEquals": {
        "aws:TagKeys": only(scope, ["eks:eks-cluster-name", "karpenter.sh/nodeclaim", "Name"]),
      },
    }),
    allow(
      "AllowScopedDeletion",
      ["ec2:TerminateInstances", "ec2:DeleteLaunchTemplate"],
      arns("instance", "launch-template"),
      ofPool,
    ),
  ];
}

function instanceProfileStatements(scope: ControllerScope): IamStatement[] {
  const profiles = `arn:${scope.partition}:iam::${scope.accountId}:instance-profile/*`;
  const forClass = {
    StringEquals: { ...requested(scope), "aws:RequestTag/topology.kubernetes.io/region": scope.region },
    StringLike: { "aws:RequestTag/karpenter.k8s.aws/ec2nodeclass": "*" },
  };
  const ofClass = {
    StringEquals: { ...owned(scope), "aws:ResourceTag/topology.kubernetes.io/region": scope.region },
    StringLike: { "aws:ResourceTag/karpenter.k8s.aws/ec2nodeclass": "*" },
  };
  // EC2 creates this role at an account's first Spot request, if the caller may. Without it no Spot node launches.
  const spotRole = `arn:${scope.partition}:iam::${scope.accountId}:role/aws-service-role/spot.amazonaws.com/*`;
  const createSpotRole = allow("AllowSpotServiceLinkedRole", "iam:CreateServiceLinkedRole", spotRole, {
    StringEquals: { "iam:AWSServiceName": "spot.amazonaws.com" },
  });
  const changes = [
    "iam:AddRoleToInstanceProfile",
    "iam:RemoveRoleFromInstanceProfile",
    "iam:DeleteInstanceProfile",
  ];
  return [
    allow("AllowPassingInstanceRole", "iam:PassRole", scope.nodeRoleArn, {
      StringEquals: { "iam:PassedToService": ["ec2.amazonaws.com", "ec2.amazonaws.com.cn"] },
    }),
    allow("AllowScopedInstanceProfileCreationActions", "iam:CreateInstanceProfile", profiles, forClass),
    allow("AllowScopedInstanceProfileTagActions", "iam:TagInstanceProfile", profiles, {
      StringEquals: { ...ofClass.StringEquals, ...forClass.StringEquals },
      StringLike: { ...ofClass.StringLike, ...forClass.StringLike },
    }),
    allow("AllowScopedInstanceProfileActions", changes, profiles, ofClass),
    allow("AllowInstanceProfileReadActions", "iam:GetInstanceProfile", profiles),
    allow("AllowUnscopedInstanceProfileListAction", "iam:ListInstanceProfiles", "*"),
    ...(scope.hasSpotRole ? [] : [createSpotRole]),
  ];
}

function discoveryStatements(scope: ControllerScope): IamStatement[] {
  const { partition, region, queueArn, ssmParameterArns } = scope;
  const clusterArn = `arn:${partition}:eks:${region}:${scope.accountId}:cluster/${scope.clusterName}`;
  const publicParameters = `arn:${partition}:ssm:${region}::parameter/aws/service/*`;
  const queueActions = ["sqs:DeleteMessage", "sqs:GetQueueUrl", "sqs:ReceiveMessage"];
  return [
    allow("AllowRegionalReadActions", only(scope, DESCRIBE), "*", {
      StringEquals: { "aws:RequestedRegion": region },
    }),
    allow(
      "AllowSSMReadActions",
      "ssm:GetParameter",
      ssmParameterArns?.length ? ssmParameterArns : publicParameters,
    ),
    allow("AllowPricingReadActions", "pricing:GetProducts", "*"),
    allow("AllowAPIServerEndpointDiscovery", "eks:DescribeCluster", clusterArn),
    // The action has no resource type, so only this condition can scope it.
    allow("AllowZonalShiftStatusReadOnly", "arc-zonal-shift:GetManagedResource", "*", {
      StringEquals: { "arc-zonal-shift:ResourceIdentifier": clusterArn },
    }),
    ...(queueArn === undefined ? [] : [allow("AllowInterruptionQueueActions", queueActions, queueArn)]),
  ];
}

function owned({ clusterName }: ControllerScope): Record<string, string> {
  return { [`aws:ResourceTag/kubernetes.io/cluster/${clusterName}`]: "owned" };
}

function requested(scope: ControllerScope): Record<string, string> {
  return { [`aws:RequestTag/kubernetes.io/cluster/${scope.clusterName}`]: "owned", ...clusterNameTag(scope) };
}

function clusterNameTag(scope: ControllerScope): Record<string, string> {
  return needs(scope, "eks:eks-cluster-name")
    ? { "aws:RequestTag/eks:eks-cluster-name": scope.clusterName }
    : {};
}

function only(scope: ControllerScope, names: readonly string[]): string[] {
  return names.filter((name) => needs(scope, name));
}

function needs({ version }: ControllerScope, name: string): boolean {
  const until = UNTIL[name];
  return isAtLeast(version, SINCE[name] ?? "0.0") && (until === undefined || !isAtLeast(version, until));
}
