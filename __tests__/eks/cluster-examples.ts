// Props that together use every input of EksCluster, HybridNodeRole and EksCapability.
import type { Construct } from "constructs";
import { EksCluster, type EksClusterProps, type HybridNodeRoleProps } from "../../src/index.js";

export const CLUSTER: EksClusterProps = {
  name: "prod",
  kubernetesVersion: "1.35",
  vpcId: "vpc-1",
  subnetIds: ["subnet-1", "subnet-2"],
  enableClusterCreatorAdminPermissions: true,
};

export function cluster(scope: Construct, props: object = {}, id = "eks"): EksCluster {
  return new EksCluster(scope, id, { ...CLUSTER, ...props });
}

export const iam = (resource: string): string => `arn:aws:iam::111122223333:${resource}`;

const KEY = "arn:aws:kms:eu-west-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab";
const VIEW = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy";
const statements = [
  { sid: "Mine", actions: ["s3:GetObject"], resources: ["arn:aws:s3:::b/${aws:username}"] },
];
const document = (Sid: string) =>
  JSON.stringify({
    Version: "2012-10-17",
    Statement: [{ Sid, Effect: "Allow", Action: "sts:AssumeRole", Principal: { AWS: iam("root") } }],
  });

const named = (name: string) => ({
  name,
  useNamePrefix: false,
  description: `About ${name}`,
  tags: { of: name },
});
const policy = (name: string) => ({ ...named(name), path: "/policies/", statements });
const role = (name: string) => ({
  ...named(name),
  path: "/roles/",
  permissionsBoundary: iam("policy/boundary"),
  maxSessionDuration: 7200,
  additionalPolicies: { more: iam("policy/more") },
  policyStatements: statements,
  sourceAssumePolicyDocuments: [document("Source")],
  overrideAssumePolicyDocuments: [document("Override")],
});
const timeouts = (minutes: number) => ({
  create: `${minutes}m`,
  update: `${minutes + 1}m`,
  delete: `${minutes + 2}m`,
});
const rules = (other: object) => ({
  blocks: {
    type: "egress",
    protocol: "udp",
    fromPort: 5000,
    toPort: 5001,
    description: "Blocks",
    cidrBlocks: ["10.9.0.0/16"],
    ipv6CidrBlocks: ["fd00::/64"],
    prefixListIds: ["pl-12345678"],
  },
  own: { fromPort: 5002, toPort: 5002, self: true },
  peer: { fromPort: 5003, toPort: 5003, sourceSecurityGroupId: "sg-peer" },
  other: { fromPort: 5004, toPort: 5004, ...other },
});

export const CLUSTERS: Record<string, any> = {
  full: {
    ...CLUSTER,
    name: "full",
    region: "us-west-2",
    tags: { team: "platform" },
    clusterTags: { only: "cluster" },
    createPrimarySecurityGroupTags: false,
    forceUpdateVersion: true,
    upgradeGuard: false,
    upgradePolicy: { supportType: "STANDARD" },
    deletionProtection: true,
    controlPlaneScalingConfig: { tier: "tier-xl" },
    zonalShiftConfig: { enabled: true },
    timeouts: timeouts(40),
    controlPlaneSubnetIds: ["subnet-3", "subnet-4"],
    endpointPrivateAccess: false,
    endpointPublicAccess: true,
    endpointPublicAccessCidrs: ["203.0.113.0/24"],
    serviceIpv4Cidr: "172.21.0.0/16",
    securityGroup: { ...named("control"), additionalRules: rules({ sourceNodeSecurityGroup: true }) },
    nodeSecurityGroup: {
      ...named("nodes"),
      enableRecommendedRules: false,
      additionalRules: rules({ sourceClusterSecurityGroup: true }),
    },
    additionalSecurityGroupIds: ["sg-more"],
    iamRole: role("control"),
    kmsKey: {
      description: "Secrets",
      deletionWindowInDays: 9,
      rotationPeriodInDays: 100,
      enableDefaultPolicy: false,
      owners: [iam("role/owner")],
      administrators: [iam("role/admin")],
      users: [iam("role/user")],
      serviceUsers: [iam("role/service")],
      sourcePolicyDocuments: [document("KeySource")],
      overridePolicyDocuments: [document("KeyOverride")],
      aliases: ["team/secrets"],
    },
    encryptionPolicy: policy("encryption"),
    enabledLogTypes: ["scheduler"],
    cloudwatchLogGroup: {
      retentionInDays: 14,
      kmsKeyId: KEY.replace("eu-west-1", "us-west-2"),
      class: "INFREQUENT_ACCESS",
      tags: { of: "logs" },
    },
    authenticationMode: "API",
    accessEntries: {
      viewer: {
        principalArn: iam("role/viewer"),
        kubernetesGroups: ["viewers"],
        userName: "viewer:{{SessionName}}",
        tags: { of: "viewer" },
        policyAssociations: {
          view: { policyArn: VIEW, accessScope: { type: "namespace", namespaces: ["apps"] } },
        },
      },
      nodes: { principalArn: iam("role/nodes"), type: "EC2_LINUX" },
    },
    identityProviders: {
      sso: {
        issuerUrl: "https://sso.example.com",
        clientId: "kube",
        identityProviderConfigName: "company",
        groupsClaim: "groups",
        groupsPrefix: "sso:",
        usernameClaim: "email",
        usernamePrefix: "user:",
        requiredClaims: { "hd.domain": "example.com" },
        tags: { of: "sso" },
      },
    },
    openidConnectAudiences: ["vault"],
    includeOidcRootCaThumbprint: false,
    customOidcThumbprints: ["9e99a48a9960b14926bb7f3b02e22da2b0ab7280"],
    addonsTimeouts: timeouts(10),
    addons: {
      cni: {
        name: "vpc-cni",
        mostRecent: false,
        configurationValues: { env: { ENABLE_PREFIX_DELEGATION: "true" } },
        podIdentityAssociation: [{ roleArn: iam("role/cni"), serviceAccount: "aws-node" }],
        preserve: false,
        resolveConflictsOnCreate: "OVERWRITE",
        resolveConflictsOnUpdate: "PRESERVE",
        timeouts: timeouts(20),
        tags: { of: "cni" },
      },
      "kube-proxy": {
        addonVersion: "v1.35.0-eksbuild.2",
        beforeCompute: true,
        serviceAccountRoleArn: iam("role/proxy"),
      },
    },
    eksManagedNodeGroups: { managed: {} },
    selfManagedNodeGroups: { own: {} },
    fargateProfiles: { pods: { selectors: [{ namespace: "pods" }] } },
  },
  auto: {
    ...CLUSTER,
    name: "auto",
    prefixSeparator: "_",
    enableKmsKeyRotation: false,
    computeConfig: { enabled: true, nodePools: ["system"] },
    enableAutoModeCustomTags: false,
    nodeIamRole: role("auto-node"),
    encryptionPolicy: { existing: iam("policy/encryption") },
    remoteNetworkConfig: {
      remoteNodeNetworks: { cidrs: ["172.16.0.0/18"] },
      remotePodNetworks: { cidrs: ["172.16.64.0/18"] },
    },
  },
  existing: {
    ...CLUSTER,
    name: "existing",
    ipFamily: "ipv6",
    createCniIpv6IamPolicy: true,
    enableIrsa: false,
    createAutoModeIamResources: true,
    iamRole: { existing: iam("role/control") },
    nodeIamRole: { existing: iam("role/auto") },
    kmsKey: { existing: KEY },
    encryptionConfig: { resources: ["secrets"] },
    securityGroup: { existing: "sg-control" },
    nodeSecurityGroup: { existing: "sg-nodes" },
    cloudwatchLogGroup: false,
    eksManagedNodeGroups: { six: {} },
  },
  outpost: {
    ...CLUSTER,
    name: "outpost",
    subnetIds: ["subnet-1"],
    securityGroup: false,
    outpostConfig: {
      controlPlaneInstanceType: "m5.large",
      controlPlanePlacement: { groupName: "racks" },
      outpostArns: ["arn:aws:outposts:eu-west-1:111122223333:outpost/op-1"],
    },
  },
};

const { policyStatements: _inline, ...flatRole } = role("hybrid");

export const HYBRID_ROLES: Record<string, HybridNodeRoleProps> = {
  ssm: {
    ...flatRole,
    clusterArns: ["arn:aws:eks:eu-west-1:111122223333:cluster/prod"],
    enablePodIdentity: false,
    policyName: "hybrid-policy",
    policyUseNamePrefix: false,
    policyPath: "/hybrid/",
    policyDescription: "Nodes",
    policyStatements: statements,
  },
  certificate: {
    enableIra: true,
    trustAnchorArns: ["arn:aws:rolesanywhere:eu-west-1:111122223333:trust-anchor/1"],
    iraProfileName: "profile",
    iraProfileDurationSeconds: 1800,
    iraProfileManagedPolicyArns: [iam("policy/limit")],
    iraProfileRequireInstanceProperties: true,
    iraProfileSessionPolicy: document("Session"),
    iraTrustAnchorName: "anchor",
    iraTrustAnchorNotificationSettings: [
      { channel: "ALL", enabled: true, event: "CA_CERTIFICATE_EXPIRY", threshold: 30 },
    ],
    iraTrustAnchorX509CertificateData: "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n",
    intermediateRoleName: "first",
    intermediateRoleUseNamePrefix: false,
    intermediateRolePath: "/first/",
    intermediateRoleDescription: "First",
    intermediateRolePolicies: { more: iam("policy/first") },
    intermediatePolicyName: "first-policy",
    intermediatePolicyUseNamePrefix: false,
    intermediatePolicyStatements: statements,
  },
  authority: {
    enableIra: true,
    iraTrustAnchorSourceType: "AWS_ACM_PCA",
    iraTrustAnchorAcmPcaArn: "arn:aws:acm-pca:eu-west-1:111122223333:certificate-authority/1",
  },
};

export const CAPABILITIES: Record<string, any> = {
  argo: {
    type: "ARGOCD",
    name: "gitops",
    region: "us-west-2",
    tags: { tool: "argo" },
    timeouts: timeouts(30),
    waitDuration: "1s",
    iamRole: role("argo"),
    iamPolicy: policy("argo-policy"),
    configuration: {
      argoCd: {
        awsIdc: { idcInstanceArn: "arn:aws:sso:::instance/ssoins-1", idcRegion: "us-east-1" },
        namespace: "gitops",
        networkAccess: { vpceIds: ["vpce-1"] },
        rbacRoleMapping: [{ role: "ADMIN", identity: [{ id: "group-1", type: "SSO_GROUP" }] }],
      },
    },
  },
  kro: { type: "KRO", iamRole: { existing: iam("role/kro") } },
};
