// What each program asks of AWS with its default features. The comments name the source that the calls are from.
import { arn, calls, creating, ec2, type Owner, type Software, tagged, tagging } from "./calls.js";
import { ACCOUNT, type Call, REGION } from "./simulator.js";

const ELB = "elasticloadbalancing";
const EFS = "elasticfilesystem";
const balancing = (...paths: string[]): string[] => paths.map((path) => arn(ELB, path));
const [BALANCER, TARGET_GROUP, LISTENER, RULE] = balancing(
  "loadbalancer/app/web/1",
  "targetgroup/web/1",
  "listener/app/web/1/2",
  "listener-rule/app/web/1/2/3",
) as [string, string, string, string];

const firstLoadBalancer = calls(
  "iam",
  "CreateServiceLinkedRole",
  `arn:aws:iam::${ACCOUNT}:role/aws-service-role/${ELB}.amazonaws.com/AWSServiceRoleForElasticLoadBalancing`,
  { "iam:AWSServiceName": `${ELB}.amazonaws.com` },
);

/** aws/karpenter-provider-aws: pkg/providers, pkg/controllers and pkg/batcher; the tags from pkg/utils. */
export const karpenter: Software = {
  open: [
    ...calls(
      "ec2",
      `DescribeCapacityReservations DescribeImages DescribeInstanceStatus DescribeInstanceTypeOfferings
      DescribeInstanceTypes DescribeInstances DescribeLaunchTemplates DescribePlacementGroups DescribeSecurityGroups
      DescribeSpotPriceHistory DescribeSubnets`,
    ),
    ...calls("ec2", "CreateFleet", ["image", "subnet", "placement-group"].map(ec2)),
    ...calls(
      "ec2",
      "RunInstances",
      ["image", "snapshot", "subnet", "security-group", "capacity-reservation"].map(ec2),
    ),
    ...calls(
      "ssm",
      "GetParameter",
      `arn:aws:ssm:${REGION}::parameter/aws/service/bottlerocket/aws-k8s-1.35/x86_64/latest/image_id`,
    ),
    ...calls("pricing", "GetProducts", "*", { "aws:RequestedRegion": "eu-central-1" }),
    ...calls("iam", "ListInstanceProfiles"),
    ...calls("iam", "GetInstanceProfile", `arn:aws:iam::${ACCOUNT}:instance-profile/any`),
  ],
  own({ cluster, queueArn, nodeRoleArn }) {
    const ofCluster = {
      [`kubernetes.io/cluster/${cluster}`]: "owned",
      "eks:eks-cluster-name": cluster,
      "karpenter.k8s.aws/ec2nodeclass": "default",
    };
    const tags = { ...ofCluster, "karpenter.sh/nodepool": "default" };
    const later = { Name: "node", "karpenter.sh/nodeclaim": "default-1", "eks:eks-cluster-name": cluster };
    const profile = `arn:aws:iam::${ACCOUNT}:instance-profile/karpenter/${REGION}/${cluster}/1/${cluster}_1`;
    const profileTags = { ...ofCluster, "topology.kubernetes.io/region": REGION };
    const clusterArn = arn("eks", `cluster/${cluster}`);
    return [
      ...creating("CreateLaunchTemplate", ["launch-template"], tags),
      ...creating("CreateFleet", ["fleet", "instance", "volume"], tags),
      ...creating(
        "RunInstances",
        ["instance", "volume", "network-interface", "spot-instances-request"],
        tags,
      ),
      ...calls("ec2", "CreateFleet RunInstances DeleteLaunchTemplate", ec2("launch-template"), tagged(tags)),
      ...calls("ec2", "CreateTags", ec2("instance"), { ...tagged(tags), ...tagging(later) }),
      ...calls("ec2", "TerminateInstances", ec2("instance"), tagged(tags)),
      ...calls("iam", "PassRole", nodeRoleArn, { "iam:PassedToService": "ec2.amazonaws.com" }),
      ...calls("iam", "CreateInstanceProfile TagInstanceProfile", profile, {
        ...tagging(profileTags),
        ...tagged(profileTags),
      }),
      ...calls(
        "iam",
        "AddRoleToInstanceProfile RemoveRoleFromInstanceProfile DeleteInstanceProfile",
        profile,
        tagged(profileTags),
      ),
      ...calls("sqs", "GetQueueUrl ReceiveMessage DeleteMessage", queueArn),
      ...calls("eks", "DescribeCluster", clusterArn),
      ...calls("arc-zonal-shift", "GetManagedResource", "*", {
        "arc-zonal-shift:ResourceIdentifier": clusterArn,
      }),
    ];
  },
};

const BALANCER_TAGS = { "elbv2.k8s.aws/cluster": "any", "ingress.k8s.aws/stack": "default/web" };
const changesToBalancers = (tags: Record<string, string>): Call[] => [
  ...calls(
    ELB,
    `DeleteLoadBalancer ModifyCapacityReservation ModifyIpPools ModifyLoadBalancerAttributes SetIpAddressType
    SetSecurityGroups SetSubnets`,
    BALANCER,
    tagged(tags),
  ),
  ...calls(
    ELB,
    "DeleteTargetGroup ModifyTargetGroup ModifyTargetGroupAttributes",
    TARGET_GROUP,
    tagged(tags),
  ),
  ...calls(ELB, "ModifyListenerAttributes", LISTENER, tagged(tags)),
  ...calls(ELB, "AddTags RemoveTags", BALANCER, { ...tagged(tags), ...tagging({ team: "a" }) }),
  ...calls("ec2", "DeleteSecurityGroup CreateTags DeleteTags", ec2("security-group"), {
    ...tagged(tags),
    ...tagging({ team: "a" }),
  }),
];

/**
 * kubernetes-sigs/aws-load-balancer-controller: pkg/aws/services. Its policy takes any cluster's tag.
 * It also tags target groups, listeners and rules, for which the simulator's data lacks AddTags and RemoveTags.
 */
export const loadBalancerController: Software = {
  open: [
    ...firstLoadBalancer,
    ...calls(
      "ec2",
      `DescribeAvailabilityZones DescribeInstances DescribeNetworkInterfaces DescribeRouteTables
      DescribeSecurityGroups DescribeSubnets DescribeVpcs`,
    ),
    ...calls(
      ELB,
      `DescribeCapacityReservation DescribeListenerAttributes DescribeListenerCertificates DescribeListeners
      DescribeLoadBalancerAttributes DescribeLoadBalancers DescribeRules DescribeTags DescribeTargetGroupAttributes
      DescribeTargetGroups DescribeTargetHealth DescribeTrustStores`,
    ),
    ...calls("acm", "ListCertificates"),
    ...calls("acm", "DescribeCertificate", arn("acm", "certificate/1")),
    ...calls("shield", "GetSubscriptionState CreateProtection"),
    ...calls("shield", "DescribeProtection DeleteProtection", `arn:aws:shield::${ACCOUNT}:protection/1`),
    ...calls("wafv2", "AssociateWebACL GetWebACLForResource", arn("wafv2", "regional/webacl/web/1")),
    ...calls("wafv2", "DisassociateWebACL", BALANCER),
    ...creating("CreateSecurityGroup", ["security-group"], BALANCER_TAGS),
    ...calls("ec2", "CreateSecurityGroup", ec2("vpc")),
    ...calls("ec2", "AuthorizeSecurityGroupIngress RevokeSecurityGroupIngress", ec2("security-group")),
    ...calls(ELB, "CreateLoadBalancer AddTags", BALANCER, {
      ...tagging(BALANCER_TAGS),
      [`${ELB}:CreateAction`]: "CreateLoadBalancer",
    }),
    ...calls(ELB, "CreateTargetGroup", TARGET_GROUP, tagging(BALANCER_TAGS)),
    ...calls(ELB, "CreateListener", BALANCER, tagging(BALANCER_TAGS)),
    ...calls(
      ELB,
      "AddListenerCertificates RemoveListenerCertificates ModifyListener DeleteListener CreateRule",
      LISTENER,
    ),
    ...calls(ELB, "ModifyRule DeleteRule SetRulePriorities", RULE),
    ...calls(ELB, "RegisterTargets DeregisterTargets", TARGET_GROUP),
    ...changesToBalancers(BALANCER_TAGS),
  ],
  foreign: changesToBalancers({}),
};

const VOLUME_TAGS = { "ebs.csi.aws.com/cluster": "true", CSIVolumeName: "pvc-1" };
const changesToVolumes = (tags: Record<string, string>): Call[] => [
  ...calls(
    "ec2",
    "AttachVolume DetachVolume ModifyVolume DeleteVolume CreateSnapshot CopyVolumes",
    ec2("volume"),
    tagged(tags),
  ),
  ...calls(
    "ec2",
    "CreateVolume DeleteSnapshot EnableFastSnapshotRestores LockSnapshot",
    ec2("snapshot"),
    tagged(tags),
  ),
  ...calls("ec2", "CreateTags DeleteTags", ec2("volume"), { ...tagged(tags), ...tagging({ team: "a" }) }),
];

/** kubernetes-sigs/aws-ebs-csi-driver: pkg/cloud. Its tag names no cluster. */
export const ebsDriver: Software = {
  open: [
    ...calls(
      "ec2",
      `DescribeAvailabilityZones DescribeInstanceTypes DescribeInstances DescribeSnapshots DescribeVolumeStatus
      DescribeVolumes DescribeVolumesModifications`,
    ),
    ...creating("CreateVolume", ["volume"], VOLUME_TAGS),
    ...creating("CopyVolumes", ["volume"], VOLUME_TAGS),
    ...creating("CreateSnapshot", ["snapshot"], VOLUME_TAGS),
    ...calls("ec2", "AttachVolume DetachVolume", ec2("instance")),
    ...changesToVolumes(VOLUME_TAGS),
  ],
  foreign: changesToVolumes({}),
};

const ACCESS_POINT = arn(EFS, "access-point/fsap-1");
const ACCESS_POINT_TAGS = { "efs.csi.aws.com/cluster": "true" };

/** kubernetes-sigs/aws-efs-csi-driver: pkg/cloud, and the mount helper. */
export const efsDriver: Software = {
  open: [
    ...calls("ec2", "DescribeAvailabilityZones"),
    ...calls(EFS, "DescribeAccessPoints DeleteAccessPoint", ACCESS_POINT, tagged(ACCESS_POINT_TAGS)),
  ],
  own: ({ fileSystemArn }) => [
    ...calls(EFS, "DescribeAccessPoints DescribeFileSystems DescribeMountTargets", fileSystemArn),
    ...calls(EFS, "CreateAccessPoint TagResource", fileSystemArn, tagging(ACCESS_POINT_TAGS)),
    ...calls(EFS, "ClientMount ClientWrite ClientRootAccess", fileSystemArn, {
      [`${EFS}:AccessedViaMountTarget`]: "true",
    }),
  ],
  foreign: calls(EFS, "DeleteAccessPoint", ACCESS_POINT),
};

/** kubernetes/autoscaler: cluster-autoscaler/cloudprovider/aws. */
export const clusterAutoscaler: Software = {
  open: [
    ...calls(
      "autoscaling",
      "DescribeAutoScalingGroups DescribeLaunchConfigurations DescribeScalingActivities",
    ),
    ...calls(
      "ec2",
      "DescribeImages DescribeInstanceTypes DescribeLaunchTemplateVersions GetInstanceTypesFromInstanceRequirements",
    ),
    ...calls("eks", "DescribeNodegroup", arn("eks", "nodegroup/any/system/1")),
  ],
  own: ({ cluster, groupTags }: Owner) =>
    calls(
      "autoscaling",
      "SetDesiredCapacity TerminateInstanceInAutoScalingGroup",
      arn("autoscaling", `autoScalingGroup:1:autoScalingGroupName/${cluster}-nodes`),
      tagged(groupTags),
    ),
};

const records = (type: string) => ({ "route53:ChangeResourceRecordSetsRecordTypes": [type] });

/** kubernetes-sigs/external-dns: provider/aws. */
export const externalDns: Software = {
  open: [
    ...calls("route53", "ListHostedZones"),
    ...calls("route53", "ListResourceRecordSets", "arn:aws:route53:::hostedzone/ANY"),
  ],
  own: ({ zoneArn }) =>
    calls("route53", "ChangeResourceRecordSets ListTagsForResources", zoneArn, records("A")),
};

/** cert-manager/cert-manager: pkg/issuer/acme/dns/route53. */
export const certManager: Software = {
  open: [
    ...calls("route53", "ListHostedZonesByName"),
    ...calls("route53", "GetChange", "arn:aws:route53:::change/C1"),
  ],
  own: ({ zoneArn }) => calls("route53", "ChangeResourceRecordSets", zoneArn, records("TXT")),
  foreign: calls("route53", "ChangeResourceRecordSets", "arn:aws:route53:::hostedzone/Z1", records("A")),
};

const SECRET = arn("secretsmanager", "secret:app-1");
const KEY = arn("kms", "key/1");

/** external-secrets/external-secrets: providers/v1/aws, without PushSecret. By default it reads every secret. */
export const externalSecrets: Software = {
  open: [
    ...calls("secretsmanager", "ListSecrets BatchGetSecretValue"),
    ...calls("secretsmanager", "DescribeSecret GetSecretValue", SECRET),
    ...calls("ssm", "DescribeParameters"),
    ...calls("ssm", "GetParameter GetParametersByPath", arn("ssm", "parameter/app/a")),
    ...["secretsmanager", "ssm"].flatMap((service) =>
      calls("kms", "Decrypt", KEY, { "kms:ViaService": `${service}.${REGION}.amazonaws.com` }),
    ),
  ],
  foreign: [
    ...calls("secretsmanager", "PutSecretValue DeleteSecret", SECRET),
    ...calls("kms", "Decrypt", KEY),
  ],
};

/** kubernetes/cloud-provider-aws: pkg/providers/v1, for nodes and Services. */
export const cloudController: Software = {
  open: [
    ...firstLoadBalancer,
    ...calls(
      "ec2",
      `DescribeAvailabilityZones DescribeInstanceTopology DescribeInstances DescribeRouteTables
      DescribeSecurityGroups DescribeSubnets DescribeVpcs`,
    ),
    ...creating("CreateSecurityGroup", ["security-group"], { KubernetesCluster: "any" }),
    ...calls(
      "ec2",
      "AuthorizeSecurityGroupIngress RevokeSecurityGroupIngress DeleteSecurityGroup",
      ec2("security-group"),
    ),
    ...calls(
      ELB,
      `DescribeListeners DescribeLoadBalancerAttributes DescribeLoadBalancerPolicies DescribeLoadBalancers
      DescribeTargetGroupAttributes DescribeTargetGroups DescribeTargetHealth`,
    ),
    ...calls(
      ELB,
      `AddTags ApplySecurityGroupsToLoadBalancer AttachLoadBalancerToSubnets ConfigureHealthCheck CreateLoadBalancer
      CreateLoadBalancerListeners CreateLoadBalancerPolicy DeleteLoadBalancer DeleteLoadBalancerListeners
      DeregisterInstancesFromLoadBalancer DetachLoadBalancerFromSubnets ModifyLoadBalancerAttributes
      RegisterInstancesWithLoadBalancer SetLoadBalancerPoliciesForBackendServer SetLoadBalancerPoliciesOfListener`,
      balancing("loadbalancer/classic"),
    ),
    ...calls(ELB, "CreateListener", balancing("loadbalancer/net/web/1")),
    ...calls(ELB, "ModifyListener DeleteListener", balancing("listener/net/web/1/2")),
    ...calls(
      ELB,
      "CreateTargetGroup DeleteTargetGroup ModifyTargetGroup ModifyTargetGroupAttributes RegisterTargets DeregisterTargets",
      TARGET_GROUP,
    ),
  ],
};

/** The kubelet's credential provider for ECR, and containerd's pull. */
export const imagePulls: Software = {
  open: [
    ...calls("ecr", "GetAuthorizationToken"),
    ...calls("ecr", "BatchGetImage GetDownloadUrlForLayer", arn("ecr", "repository/app")),
  ],
};

/** nodeadm, the Pod Identity agent, and aws/amazon-vpc-cni-k8s: pkg/awsutils. AWS's own policies serve them. */
export const eksNode: Software = {
  open: [
    ...imagePulls.open,
    ...calls("ec2", "DescribeInstances DescribeInstanceTypes DescribeNetworkInterfaces DescribeSubnets"),
    ...calls("eks", "DescribeCluster", arn("eks", "cluster/any")),
    ...calls("eks-auth", "AssumeRoleForPodIdentity", arn("eks", "cluster/any")),
    ...calls(
      "ec2",
      `AssignPrivateIpAddresses AttachNetworkInterface CreateNetworkInterface CreateTags DeleteNetworkInterface
      DetachNetworkInterface ModifyNetworkInterfaceAttribute UnassignPrivateIpAddresses`,
      ec2("network-interface"),
    ),
  ],
};

/** EKS runs the cloud controller under the cluster's role, and encrypts Secrets with the cluster's key. */
export const eksControlPlane: Software = {
  open: cloudController.open,
  own: ({ keyArn }) => calls("kms", "Encrypt Decrypt", keyArn),
};
