import type { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import { RolesanywhereProfile } from "@cdktf/provider-aws/lib/rolesanywhere-profile/index.js";
import { RolesanywhereTrustAnchor } from "@cdktf/provider-aws/lib/rolesanywhere-trust-anchor/index.js";
import { Construct } from "constructs";
import { checkArn, checkArns } from "../../aws/formats.js";
import { derivedName } from "../../aws/names.js";
import { createPolicy } from "../../aws/policy.js";
import { attachPolicy, createRole, type Role } from "../../aws/role.js";
import { AwsSite } from "../../aws/site.js";
import { allow, trustServices, type IamStatement } from "../../aws/statements.js";
import { joinLists } from "../../terraform/expressions/expression.js";
import { error, withoutEffect, type Problems } from "../../terraform/problem.js";
import { readProps } from "../../terraform/props/props.js";
import { known } from "../../terraform/expressions/tokens.js";
import type { HybridNodeRoleProps } from "./hybrid-node-role-props.js";
import { SHAPES } from "../shapes.generated.js";

/** The resources of a `HybridNodeRole`. All but the first are there with `enableIra`. */
export interface HybridNodeRoleResources {
  readonly iamRole?: IamRole;
  readonly intermediateRole?: IamRole;
  readonly trustAnchor?: RolesanywhereTrustAnchor;
  readonly profile?: RolesanywhereProfile;
}

const NAME = "EKSHybridNode";
const ROLES_ANYWHERE = "rolesanywhere.amazonaws.com";
const PULL_IMAGES = "AmazonEC2ContainerRegistryPullOnly";
const POLICY_DESCRIPTION = "EKS Hybrid Node IAM role policy";

/** The role of nodes outside AWS. Give its `arn` an access entry of the type "HYBRID_LINUX". */
export class HybridNodeRole extends Construct {
  /** The role's name. */
  readonly name: string;
  /** The role's ARN. */
  readonly arn: string;
  /** The role's unique id. */
  readonly uniqueId?: string;
  /** The name of the role that a certificate gives. */
  readonly intermediateRoleName?: string;
  /** That role's ARN. */
  readonly intermediateRoleArn?: string;
  /** That role's unique id. */
  readonly intermediateRoleUniqueId?: string;
  /** The underlying resources. */
  readonly resources: HybridNodeRoleResources;

  constructor(scope: Construct, id: string, input: HybridNodeRoleProps = {}) {
    super(scope, id);
    const props = readProps(this, SHAPES, "HybridNodeRoleProps", input);
    const site = new AwsSite(this, props);
    site.check(checkHybridNodeRole(props));

    const trustAnchor = props.enableIra ? createTrustAnchor(site, props) : undefined;
    const intermediate = trustAnchor && createIntermediateRole(site, props, trustAnchor.arn);
    const certificates =
      trustAnchor &&
      intermediate &&
      trustCertificates(intermediate.arn, joinLists(props.trustAnchorArns, [trustAnchor.arn]));
    const role = createNodeRole(site, props, certificates);
    const profile = intermediate && createProfile(site, props, [intermediate.arn, role.arn]);

    site.guard(role.resource);
    this.resources = {
      iamRole: role.resource,
      intermediateRole: intermediate?.resource,
      trustAnchor,
      profile,
    };
    this.name = role.name;
    this.arn = role.arn;
    this.uniqueId = role.resource?.uniqueId;
    this.intermediateRoleName = intermediate?.name;
    this.intermediateRoleArn = intermediate?.arn;
    this.intermediateRoleUniqueId = intermediate?.resource?.uniqueId;
  }
}

function createNodeRole(
  site: AwsSite,
  props: HybridNodeRoleProps,
  certificates: IamStatement[] | undefined,
): Role {
  const role = createRole(site, {
    id: [],
    prop: "",
    options: { ...props, policyStatements: undefined },
    defaultName: derivedName("name", NAME),
    defaults: { description: "EKS Hybrid Node IAM role" },
    trust: certificates ?? [
      trustServices(undefined, "ssm.amazonaws.com", ["sts:AssumeRole", "sts:TagSession"]),
    ],
    policies: site.managedPolicies(["AmazonSSMManagedInstanceCore", PULL_IMAGES]),
  });
  const policy = createPolicy(site, {
    id: [],
    prop: "policy*",
    options: {
      name: props.policyName,
      useNamePrefix: props.policyUseNamePrefix,
      path: props.policyPath,
      description: props.policyDescription ?? POLICY_DESCRIPTION,
      statements: props.policyStatements,
    },
    defaultName: derivedName("policyName", NAME),
    statements: [
      ...(certificates ? [] : ssmStatements(site)),
      allow("DescribeEKSCluster", ["eks:DescribeCluster", "eks:ListAccessEntries"], props.clusterArns ?? "*"),
      ...(props.enablePodIdentity === false
        ? []
        : [allow(undefined, "eks-auth:AssumeRoleForPodIdentity", "*")]),
    ],
  });
  attachPolicy(site, role, [], policy.arn);
  return role;
}

function ssmStatements({ partition }: AwsSite): IamStatement[] {
  const instances = `arn:${partition}:ssm:*:*:managed-instance/*`;
  const fromInstance = { ArnLike: { "ssm:SourceInstanceARN": instances } };
  return [
    allow("AllowDeregisterOwnInstance", "ssm:DeregisterManagedInstance", instances, fromInstance),
    allow("AllowDescribeInstances", "ssm:DescribeInstanceInformation", "*", fromInstance),
  ];
}

/**
 * A node's name is its session's, so it has to be the name in its certificate. nodeadm asks Roles Anywhere for
 * this role itself (its aws_config.tpl), and the intermediate role serves nodes that are set up to go through it.
 */
function trustCertificates(intermediateArn: string, anchorArns: string[]): IamStatement[] {
  const Principal = { AWS: intermediateArn };
  const fromAnchor = { ArnEquals: { "aws:SourceArn": anchorArns } };
  const ownName = { StringEquals: { "sts:RoleSessionName": "${aws:PrincipalTag/x509Subject/CN}" } };
  return [
    { Effect: "Allow", Principal, Action: ["sts:TagSession", "sts:SetSourceIdentity"] },
    { Effect: "Allow", Principal, Action: ["sts:AssumeRole", "sts:TagSession"], Condition: ownName },
    {
      ...trustServices(undefined, ROLES_ANYWHERE, ["sts:TagSession", "sts:SetSourceIdentity"]),
      Condition: fromAnchor,
    },
    {
      ...trustServices(undefined, ROLES_ANYWHERE, ["sts:AssumeRole"]),
      Condition: { ...ownName, ...fromAnchor },
    },
  ];
}

function createTrustAnchor(site: AwsSite, props: HybridNodeRoleProps): RolesanywhereTrustAnchor {
  return site.resource(RolesanywhereTrustAnchor, [], {
    name: props.iraTrustAnchorName ?? props.name ?? NAME,
    // A disabled anchor or profile lets no node in, so this is not left to a default.
    enabled: true,
    notificationSettings: props.iraTrustAnchorNotificationSettings,
    source: {
      sourceType: props.iraTrustAnchorSourceType ?? sourceTypeOf(props),
      sourceData: {
        acmPcaArn: props.iraTrustAnchorAcmPcaArn,
        x509CertificateData: props.iraTrustAnchorX509CertificateData,
      },
    },
    tags: site.tags(),
  });
}

function createIntermediateRole(site: AwsSite, props: HybridNodeRoleProps, anchorArn: string): Role {
  const id = ["intermediate"];
  const trust = trustServices(undefined, ROLES_ANYWHERE, [
    "sts:AssumeRole",
    "sts:TagSession",
    "sts:SetSourceIdentity",
  ]);
  const role = createRole(site, {
    id,
    prop: "intermediateRole*",
    options: {
      name: props.intermediateRoleName,
      useNamePrefix: props.intermediateRoleUseNamePrefix,
      path: props.intermediateRolePath,
      description:
        props.intermediateRoleDescription ?? "EKS Hybrid Node IAM Roles Anywhere intermediate IAM role",
    },
    defaults: {
      maxSessionDuration: props.maxSessionDuration,
      permissionsBoundary: props.permissionsBoundary,
    },
    defaultName: derivedName("name", props.name ?? NAME, "-inter"),
    trust: [
      {
        ...trust,
        Condition: { ArnEquals: { "aws:SourceArn": joinLists(props.trustAnchorArns, [anchorArn]) } },
      },
    ],
    policies: site.managedPolicies([PULL_IMAGES]),
  });
  for (const [key, arn] of Object.entries(props.intermediateRolePolicies ?? {})) {
    site.check(checkArn(`intermediateRolePolicies.${key}`, arn));
    attachPolicy(site, role, [...id, "additional", key], arn);
  }
  const policy = createPolicy(site, {
    id,
    prop: "intermediatePolicy*",
    options: {
      name: props.intermediatePolicyName,
      useNamePrefix: props.intermediatePolicyUseNamePrefix,
      path: props.policyPath,
      description: props.policyDescription ?? POLICY_DESCRIPTION,
      statements: props.intermediatePolicyStatements,
    },
    defaultName: derivedName("policyName", props.policyName ?? NAME),
    statements: [allow(undefined, "eks:DescribeCluster", props.clusterArns ?? "*")],
  });
  attachPolicy(site, role, id, policy.arn);
  return role;
}

function createProfile(site: AwsSite, props: HybridNodeRoleProps, roleArns: string[]): RolesanywhereProfile {
  return site.resource(RolesanywhereProfile, [], {
    name: props.iraProfileName ?? props.name ?? NAME,
    enabled: true,
    roleArns,
    // nodeadm gives the node's name as that of the session.
    acceptRoleSessionName: true,
    durationSeconds: props.iraProfileDurationSeconds,
    managedPolicyArns: props.iraProfileManagedPolicyArns,
    requireInstanceProperties: props.iraProfileRequireInstanceProperties,
    sessionPolicy: props.iraProfileSessionPolicy,
    tags: site.tags(),
  });
}

function sourceTypeOf(props: HybridNodeRoleProps): string {
  return props.iraTrustAnchorAcmPcaArn === undefined ? "CERTIFICATE_BUNDLE" : "AWS_ACM_PCA";
}

function* checkHybridNodeRole(props: HybridNodeRoleProps): Problems {
  if (!props.enableIra) {
    const names = (Object.keys(props) as (keyof HybridNodeRoleProps)[]).filter((name) =>
      /^(ira|intermediate|trustAnchor)/.test(name),
    );
    yield* withoutEffect(props, names, "without enableIra", "Remove it, or set enableIra.");
    return;
  }
  yield* checkArns("trustAnchorArns", props.trustAnchorArns);
  yield* checkArns("iraProfileManagedPolicyArns", props.iraProfileManagedPolicyArns);
  yield* checkArn("iraTrustAnchorAcmPcaArn", props.iraTrustAnchorAcmPcaArn);
  if (
    (props.iraTrustAnchorAcmPcaArn === undefined) ===
    (props.iraTrustAnchorX509CertificateData === undefined)
  ) {
    yield error(
      "enableIra",
      "needs one source of trust.",
      "Give either iraTrustAnchorX509CertificateData or iraTrustAnchorAcmPcaArn.",
    );
  } else if ((known(props.iraTrustAnchorSourceType) ?? sourceTypeOf(props)) !== sourceTypeOf(props)) {
    yield error("iraTrustAnchorSourceType", "does not fit the source that is given.", "Remove it.");
  }
  const samePolicyName =
    (props.intermediatePolicyName ?? props.policyName ?? NAME) === (props.policyName ?? NAME);
  if (
    samePolicyName &&
    props.policyUseNamePrefix === false &&
    props.intermediatePolicyUseNamePrefix === false
  ) {
    yield error("intermediatePolicyName", "is the name of the main policy too.", "Give it another.");
  }
}
