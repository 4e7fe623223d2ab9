import { actions } from "../../aws/actions.js";
import { allow, type IamStatement } from "../../aws/statements.js";

const ELB = "elasticloadbalancing";

/** The controller tags what it creates with this key, and may change only what has it. */
const REQUEST_TAG = "aws:RequestTag/elbv2.k8s.aws/cluster";
const RESOURCE_TAG = "aws:ResourceTag/elbv2.k8s.aws/cluster";
const TAGGED_ON_CREATION = { Null: { [REQUEST_TAG]: "false" } };
const OWNED = { Null: { [RESOURCE_TAG]: "false" } };
const OWNED_AND_STAYS_SO = { Null: { [REQUEST_TAG]: "true", [RESOURCE_TAG]: "false" } };

const READ = [
  ...actions(
    "ec2",
    `DescribeAccountAttributes DescribeAddresses DescribeAvailabilityZones DescribeCoipPools DescribeInstances
     DescribeInternetGateways DescribeIpamPools DescribeNetworkInterfaces DescribeRouteTables DescribeSecurityGroups
     DescribeSubnets DescribeTags DescribeVpcPeeringConnections DescribeVpcs GetCoipPoolUsage GetSecurityGroupsForVpc`,
  ),
  ...actions(
    ELB,
    `DescribeCapacityReservation DescribeListenerAttributes DescribeListenerCertificates DescribeListeners
     DescribeLoadBalancerAttributes DescribeLoadBalancers DescribeRules DescribeSSLPolicies DescribeTags
     DescribeTargetGroupAttributes DescribeTargetGroups DescribeTargetHealth DescribeTrustStores`,
  ),
  ...actions("acm", "DescribeCertificate ListCertificates"),
  ...actions("iam", "GetServerCertificate ListServerCertificates"),
  "cognito-idp:DescribeUserPoolClient",
];

const PROTECT = [
  ...["waf-regional", "wafv2"].flatMap((service) =>
    actions(service, "AssociateWebACL DisassociateWebACL GetWebACL GetWebACLForResource"),
  ),
  ...actions("shield", "CreateProtection DeleteProtection DescribeProtection GetSubscriptionState"),
  `${ELB}:SetWebAcl`,
];

const LISTENERS = actions(
  ELB,
  `AddListenerCertificates CreateListener CreateRule DeleteListener DeleteRule ModifyListener ModifyRule
   RemoveListenerCertificates SetRulePriorities`,
);

const CHANGE = actions(
  ELB,
  `DeleteLoadBalancer DeleteTargetGroup ModifyCapacityReservation ModifyIpPools ModifyListenerAttributes
   ModifyLoadBalancerAttributes ModifyTargetGroup ModifyTargetGroupAttributes SetIpAddressType SetSecurityGroups
   SetSubnets`,
);

/** The permissions of the controller's own `iam_policy.json`, at 3.5.0. */
export function loadBalancerStatements(partition: string): IamStatement[] {
  const arns = (...paths: string[]): string[] => paths.map((path) => `arn:${partition}:${ELB}:*:*:${path}`);
  const groups = `arn:${partition}:ec2:*:*:security-group/*`;
  const balancers = arns("targetgroup/*/*", "loadbalancer/net/*/*", "loadbalancer/app/*/*");
  const listeners = arns(
    "listener/net/*/*/*",
    "listener/app/*/*/*",
    "listener-rule/net/*/*/*",
    "listener-rule/app/*/*/*",
  );
  const tagging = actions(ELB, "AddTags RemoveTags");
  const groupRules = actions(
    "ec2",
    "AuthorizeSecurityGroupIngress CreateSecurityGroup RevokeSecurityGroupIngress",
  );
  return [
    allow("ServiceLinkedRole", "iam:CreateServiceLinkedRole", "*", {
      StringEquals: { "iam:AWSServiceName": `${ELB}.amazonaws.com` },
    }),
    allow("Read", READ, "*"),
    allow("Protect", PROTECT, "*"),
    allow("SecurityGroups", groupRules, "*"),
    allow("TagNewGroups", "ec2:CreateTags", groups, {
      StringEquals: { "ec2:CreateAction": "CreateSecurityGroup" },
      ...TAGGED_ON_CREATION,
    }),
    allow("TagOwnGroups", actions("ec2", "CreateTags DeleteTags"), groups, OWNED_AND_STAYS_SO),
    allow("Create", actions(ELB, "CreateLoadBalancer CreateTargetGroup"), "*", TAGGED_ON_CREATION),
    allow("TagNew", `${ELB}:AddTags`, balancers, {
      StringEquals: { [`${ELB}:CreateAction`]: ["CreateLoadBalancer", "CreateTargetGroup"] },
      ...TAGGED_ON_CREATION,
    }),
    allow("TagOwn", tagging, balancers, OWNED_AND_STAYS_SO),
    allow("ChangeOwn", [...CHANGE, "ec2:DeleteSecurityGroup"], "*", OWNED),
    allow("Listeners", LISTENERS, "*"),
    allow("TagListeners", tagging, listeners),
    allow("Targets", actions(ELB, "DeregisterTargets RegisterTargets"), arns("targetgroup/*/*")),
  ];
}
