import type { IamPolicy } from "@cdktf/provider-aws/lib/iam-policy/index.js";
import { derivedName } from "../../aws/names.js";
import { isExisting, optionsOf } from "../../aws/options.js";
import { createPolicy } from "../../aws/policy.js";
import { attachPolicy, createRole, type Role } from "../../aws/role.js";
import type { AwsSite } from "../../aws/site.js";
import { allow, trustServices, type IamStatement } from "../../aws/statements.js";
import type { EksClusterProps } from "./props.js";
import { CNI_IPV6_POLICY } from "../compute/node-role.js";

const ASSUME_AND_TAG = ["sts:AssumeRole", "sts:TagSession"];

const AUTO_MODE_POLICIES = [
  "AmazonEKSComputePolicy",
  "AmazonEKSBlockStoragePolicy",
  "AmazonEKSLoadBalancingPolicy",
  "AmazonEKSNetworkingPolicy",
];

function hasAutoModePermissions(props: EksClusterProps): boolean {
  return Boolean(props.computeConfig?.enabled || props.createAutoModeIamResources);
}

export function createClusterRole(site: AwsSite, props: EksClusterProps): Role {
  const { outpostConfig } = props;
  const services = outpostConfig ? ["eks.amazonaws.com", "ec2.amazonaws.com"] : "eks.amazonaws.com";
  const role = createRole(site, {
    id: ["cluster"],
    prop: "iamRole",
    options: props.iamRole,
    defaultName: derivedName("name", props.name, "-cluster"),
    separator: props.prefixSeparator,
    trust: [trustServices("EKSClusterAssumeRole", services, ASSUME_AND_TAG)],
    policies: isExisting(props.iamRole)
      ? {}
      : {
          AmazonEKSClusterPolicy: site.managedPolicy(
            outpostConfig ? "AmazonEKSLocalOutpostClusterPolicy" : "AmazonEKSClusterPolicy",
          ),
          ...(hasAutoModePermissions(props) && site.managedPolicies(AUTO_MODE_POLICIES)),
        },
  });
  if (role.baseName && (props.enableAutoModeCustomTags ?? hasAutoModePermissions(props))) {
    const { useNamePrefix, path, description, tags } = optionsOf(props.iamRole) ?? {};
    const id = ["cluster", "custom-tags"];
    const options = { useNamePrefix, path, description, tags };
    const policy = createPolicy(site, {
      id,
      prop: "iamRole",
      options,
      defaultName: role.baseName,
      statements: customTagStatements(site),
    });
    attachPolicy(site, role, id, policy.arn);
  }
  return role;
}

/** Lets a created role use the key that encrypts secrets. */
export function grantKey(
  site: AwsSite,
  { encryptionPolicy }: EksClusterProps,
  role: Role,
  keyArn: string,
): void {
  const { baseName } = role;
  if (!baseName || encryptionPolicy === false) return;
  const id = ["cluster", "encryption"];
  if (isExisting(encryptionPolicy)) return attachPolicy(site, role, id, encryptionPolicy.existing);
  const policy = createPolicy(site, {
    id,
    prop: "encryptionPolicy",
    options: {
      description: "Cluster encryption policy to allow cluster role to utilize CMK provided",
      ...encryptionPolicy,
    },
    defaultName: { ...baseName, value: `${baseName.value}-ClusterEncryption` },
    separator: "",
    statements: [
      allow(undefined, ["kms:Encrypt", "kms:Decrypt", "kms:ListGrants", "kms:DescribeKey"], keyArn),
    ],
  });
  attachPolicy(site, role, id, policy.arn);
}

export function createAutoModeNodeRole(site: AwsSite, props: EksClusterProps): Role | undefined {
  if (!hasAutoModePermissions(props) || props.nodeIamRole === false) return undefined;
  return createRole(site, {
    id: ["auto-mode"],
    prop: "nodeIamRole",
    options: props.nodeIamRole,
    defaultName: derivedName("name", props.name, "-eks-auto"),
    trust: [trustServices("EKSAutoNodeAssumeRole", "ec2.amazonaws.com", ASSUME_AND_TAG)],
    policies: site.managedPolicies([
      "AmazonEKSWorkerNodeMinimalPolicy",
      "AmazonEC2ContainerRegistryPullOnly",
    ]),
  });
}

export function createCniIpv6Policy(site: AwsSite): IamPolicy {
  const describe = [
    "Instances",
    "Tags",
    "NetworkInterfaces",
    "InstanceTypes",
    "Subnets",
    "SecurityGroups",
  ].map((what) => `ec2:Describe${what}`);
  return createPolicy(site, {
    id: ["cni-ipv6"],
    prop: "createCniIpv6IamPolicy",
    options: { useNamePrefix: false, description: "IAM policy for EKS CNI to assign IPV6 addresses" },
    defaultName: derivedName("createCniIpv6IamPolicy", CNI_IPV6_POLICY),
    statements: [
      allow("AssignDescribe", ["ec2:AssignIpv6Addresses", ...describe], "*"),
      allow("CreateTags", "ec2:CreateTags", `arn:${site.partition}:ec2:*:*:network-interface/*`),
    ],
  });
}

/** AWS's policies for Auto Mode allow only its own tag keys. These allow any, on this cluster's resources. */
function customTagStatements({ partition }: AwsSite): IamStatement[] {
  const ownCluster = { "aws:RequestTag/eks:eks-cluster-name": "${aws:PrincipalTag/eks:eks-cluster-name}" };
  const owned = { StringEquals: ownCluster };
  const anyValue = (...keys: string[]): Record<string, string> =>
    Object.fromEntries(keys.map((key) => [`aws:RequestTag/eks:kubernetes-${key}-name`, "*"]));
  const balancing = ["LoadBalancer", "TargetGroup", "Listener", "Rule"].map(
    (what) => `elasticloadbalancing:Create${what}`,
  );
  const disks = ["volume", "snapshot"].map((kind) => `arn:${partition}:ec2:*:*:${kind}/*`);
  return [
    allow("Compute", ["ec2:CreateFleet", "ec2:RunInstances", "ec2:CreateLaunchTemplate"], "*", {
      ...owned,
      StringLike: anyValue("node-class", "node-pool"),
    }),
    allow("Storage", ["ec2:CreateVolume", "ec2:CreateSnapshot"], disks, owned),
    allow("Networking", "ec2:CreateNetworkInterface", "*", { ...owned, StringLike: anyValue("cni-node") }),
    allow("LoadBalancer", [...balancing, "ec2:CreateSecurityGroup"], "*", owned),
    allow("ShieldProtection", "shield:CreateProtection", "*", owned),
    allow("ShieldTagResource", "shield:TagResource", `arn:${partition}:shield::*:protection/*`, owned),
  ];
}
