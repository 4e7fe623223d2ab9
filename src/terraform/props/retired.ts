// Inputs of terraform-aws-eks v19 to v21 that have no prop, with what to write instead. To remove one unread would
// drop a setting, and the nearest name is often another thing's.

type Advice = readonly (readonly [input: RegExp, fix: string])[];

const override = (resource: string): string =>
  `To keep the setting, give it to resources.${resource} with addOverride.`;
const spreadInto = (map: string): string =>
  `Put its settings in a constant, and spread that into each entry of ${map}: { ...defaults, name: "a" }.`;

const CLUSTER: Advice = [
  [/^eksManagedNodeGroupDefaults$/, spreadInto("eksManagedNodeGroups")],
  [/^selfManagedNodeGroupDefaults$/, spreadInto("selfManagedNodeGroups")],
  [/^fargateProfileDefaults$/, spreadInto("fargateProfiles")],
  [
    /^(manage|create)AwsAuthConfig[mM]ap$/,
    'If it was true, write new AwsAuth(scope, "aws-auth", { cluster, roles, users, accounts }), or give each role an entry in accessEntries.',
  ],
  [/^awsAuthRoles$/, "Give them to an AwsAuth as roles, or give each an entry in accessEntries."],
  [/^awsAuthUsers$/, "Give them to an AwsAuth as users, or give each an entry in accessEntries."],
  [/^awsAuthAccounts$/, "Give them to an AwsAuth as accounts."],
  [/^awsAuthNodeIamRoleArnsNonWindows$/, "Give them to an AwsAuth as nodeRoleArns."],
  [
    /^awsAuth(NodeIamRoleArnsWindows|FargateProfilePodExecutionRoleArns)$/,
    "An AwsAuth maps the roles of this program's groups and profiles by itself. Give it any others as roles.",
  ],
  [/^createClusterSecurityGroup$/, "For false, write securityGroup: { existing: id }, or false for none."],
  [
    /^bootstrapSelfManagedAddons$/,
    "It counts only at creation, so remove it for a cluster that exists. For a new one, list vpc-cni, kube-proxy and coredns in addons.",
  ],
  [/^enableEfaSupport$/, "Set enableEfaSupport on each node group that uses EFA."],
  [
    /^enableSecurityGroupsForPods$/,
    "Unless it was false, add the policy AmazonEKSVPCResourceController to iamRole.additionalPolicies.",
  ],
  [
    /^(cluster)?[sS]erviceIpv6Cidr$/,
    'EKS chooses that range itself. Set ipFamily to "ipv6", and remove this.',
  ],
  [
    /^dataplaneWaitDuration$/,
    "Remove it. Nodes wait for each add-on that has beforeCompute, and for no timer.",
  ],
];

const NODE_GROUP: Advice = [
  [
    /^(schedules|createSchedule)$/,
    "Declare an AutoscalingSchedule of the AWS provider for each schedule, on the group's Auto Scaling group.",
  ],
  [/^placementGroupAz$/, "Give the group only that zone's subnets, in subnetIds."],
  [
    /^placementGroupStrategy$/,
    "Declare a PlacementGroup of the AWS provider, and name it in placement.groupName.",
  ],
  [/^elastic(GpuSpecifications|InferenceAccelerator)$/, "Remove it: AWS has ended that service."],
];

const SELF_MANAGED_GROUP: Advice = [
  ...NODE_GROUP,
  [/^deleteTimeout$/, "Write timeouts: { delete }."],
  [/^hibernationOptions$/, override("launchTemplate")],
  [
    /^(minElbCapacity|waitFor(ElbCapacity|CapacityTimeout)|defaultCooldown|targetGroupArns|(forceDeleteW|w)armPool|serviceLinkedRoleArn)$/,
    override("autoscalingGroup"),
  ],
];

/** In version 19, `irsa_*` was the controller's role and `iam_role_*` the nodes'. */
const KARPENTER: Advice = [
  [/^createIrsa$/, 'Write identity: "irsa". For false, give the role as iamRole: { existing: arn }.'],
  [
    /^irsa(Name|UseNamePrefix|Path|Description|MaxSessionDuration|PermissionsBoundaryArn|Tags)$/,
    "Set it in iamRole, which is the controller's role: name, useNamePrefix, path, description, maxSessionDuration, permissionsBoundary or tags.",
  ],
  [/^policies$/, "Write iamRole: { additionalPolicies }."],
  [/^irsaOidcProviderArn$/, 'Write identity: "irsa". The provider is the cluster\'s.'],
  [/^irsaNamespaceServiceAccounts$/, "Set namespace and serviceAccount."],
  [
    /^irsaAssumeRoleConditionTest$/,
    "The role trusts one service account exactly. Add others with iamRole.sourceAssumePolicyDocuments.",
  ],
  [
    /^(irsa(Tag(Key|Values)|SubnetAccountId)|enable(V1Permissions|KarpenterInstanceProfileCreation))$/,
    "The controller gets the permissions that its version needs. Remove it, and add any others with iamPolicy.statements.",
  ],
  [
    /^iamRole(Arn|AdditionalPolicies|PermissionsBoundary)$/,
    "In version 19 of the module that was the nodes' role: set it in nodeIamRole. The controller's role is iamRole.",
  ],
];

/** By a prop that only that construct has. */
const ADVICE: Readonly<Record<string, Advice>> = {
  eksManagedNodeGroups: CLUSTER,
  amiReleaseVersion: NODE_GROUP,
  createAutoscalingGroup: SELF_MANAGED_GROUP,
  enableSpotTermination: KARPENTER,
};

/** What to write for an input, in camelCase, among these props. */
export function adviceFor(input: string, props: readonly string[]): string | undefined {
  const [, advice = []] = Object.entries(ADVICE).find(([prop]) => props.includes(prop)) ?? [];
  return advice.find(([inputs]) => inputs.test(input))?.[1];
}
