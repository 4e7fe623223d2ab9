// The changes that the sweep tries. Each is model-labelled by what it would do to a running cluster,
// from the change itself and not from what `review` says of it.
import type { Edit } from "./program.js";

export interface Case {
  readonly name: string;
  readonly edit?: Edit;
  /** More arguments for `terraform plan`. */
  readonly args?: string[];
  /** What stops working. Absent for a change that has to pass. */
  readonly loses?: string;
  /** The types that a passing change may destroy or replace. Any other in its plan shows a wrong label. */
  readonly drops?: string[];
}

export interface StackCases {
  /** How the deployed stack differs from the ready one: older versions, and things to take away. */
  readonly deployed: Edit[];
  readonly cases: Case[];
}

type Values = Record<string, unknown>;

function change(id: string, set: Values): Pick<Case, "name" | "edit"> {
  const shown = (value: unknown): string => (typeof value === "function" ? "edited" : JSON.stringify(value));
  const parts = Object.entries(set).map(([path, value]) => `${path}=${shown(value)}`);
  return { name: `${id} ${parts.join(" ")}`, edit: { id, set } };
}
const harms = (id: string, set: Values, loses: string): Case => ({ ...change(id, set), loses });
const passes = (id: string, set: Values, ...drops: string[]): Case => ({ ...change(id, set), drops });
const removal = (id: string, loses?: string, ...drops: string[]): Case => ({
  name: `remove ${id}`,
  edit: { id, remove: true },
  loses,
  drops,
});
const rename = (id: string, loses: string): Case => ({
  name: `rename ${id}`,
  edit: { id, rename: "renamed" },
  loses,
});
const destroy = (...targets: string[]): Case => ({
  name: `destroy ${targets.join(" ") || "everything"}`,
  args: ["-destroy", ...targets.map((target) => `-target=${target}`)],
  loses: "the cluster",
});

const role = (name: string): string => `arn:aws:iam::123456789012:role/${name}`;
const accessPolicy = (name: string): string =>
  `arn:aws:eks::aws:cluster-access-policy/AmazonEKS${name}Policy`;
const member = (name: string, policy: string): Values => ({
  principalArn: role(name),
  policyAssociations: { main: { policyArn: accessPolicy(policy), accessScope: { type: "cluster" } } },
});
const READ_ONLY = "arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess";
const ACCESS = ["aws_eks_access_entry", "aws_eks_access_policy_association"];
const ATTACHMENT = "aws_iam_role_policy_attachment";
const RULE = "aws_security_group_rule";
const OFFICE = { description: "Office", fromPort: 443, toPort: 443, cidrBlocks: ["198.51.100.0/24"] };
/** Another of the images that moto has. */
const NEW_AMI = "ami-03cf127a";

const group = (set: Values, prefix = "eksManagedNodeGroups.karpenter"): Values =>
  Object.fromEntries(Object.entries(set).map(([path, value]) => [`${prefix}.${path}`, value]));
const workers = (set: Values): Values => group(set, "selfManagedNodeGroups.workers");

const karpenter: StackCases = {
  deployed: [
    { id: "eks", set: { kubernetesVersion: "1.34", "accessEntries.alice": member("alice", "View") } },
    { id: "karpenter", set: { version: "1.13.1" } },
  ],
  cases: [
    destroy(),
    destroy("aws_eks_cluster.eks"),
    harms("karpenter", { create: false }, "Karpenter and its nodes"),
    removal("addNodePool", "the pool's nodes"),
    removal("addNodeClass", "the pool's nodes"),
    removal("inflate", "a workload"),
    removal("providers"),
    removal("karpenter-disabled"),
    rename("vpc", "the network"),
    rename("karpenter", "Karpenter and its CRDs"),
    rename("addNodePool", "the pool's nodes"),
    rename("inflate", "a workload"),

    passes("eks", { kubernetesVersion: "1.35" }),
    passes("karpenter", { version: "1.14.1" }),
    passes("eks", group({ amiReleaseVersion: "1.53.0-aaaaaaaa" })),
    passes("eks", group({ amiType: "AL2023_x86_64_STANDARD" }), "aws_eks_node_group"),
    passes("eks", group({ instanceTypes: ["m6i.large"] }), "aws_eks_node_group"),
    passes("eks", group({ maxSize: 6 })),
    passes("eks", group({ minSize: 1 })),
    passes("eks", group({ "labels.team": "platform" })),
    passes("eks", group({ metadataOptions: { httpPutResponseHopLimit: 2 } })),
    passes("eks", group({ "iamRole.additionalPolicies": { read: READ_ONLY } })),
    passes("eks", { "eksManagedNodeGroups.more": { instanceTypes: ["m5.large"] } }),
    passes("eks", { "accessEntries.bob": member("bob", "Edit") }),
    passes("eks", { "accessEntries.alice": undefined }, ...ACCESS),
    passes("eks", { "accessEntries.alice": member("alice", "Edit") }, ...ACCESS),
    passes("eks", { "tags.team": "platform" }),
    passes("eks", { "securityGroup.additionalRules": { office: OFFICE } }),
    passes("eks", { "addons.coredns.configurationValues": { replicaCount: 3 } }),
    passes("eks", { "cloudwatchLogGroup.retentionInDays": 365 }),
    passes("eks", { deletionProtection: true }),
    passes("eks", { "kmsKey.administrators": [role("security")] }),
    passes("karpenter", { "values.replicas": 3 }),
    passes("karpenter", { "nodeIamRole.additionalPolicies": {} }, ATTACHMENT),
    passes("karpenter", { "iamRole.additionalPolicies": { read: READ_ONLY } }),
    passes("karpenter", { enableInlinePolicy: true }, ATTACHMENT, "aws_iam_policy"),
    passes("addNodePool", { "limits.cpu": 2000 }),
    passes("addNodeClass", { amiSelectorTerms: [{ alias: "bottlerocket@v1.52.0" }] }),
    passes("vpc", { secondaryCidrBlocks: ["100.64.0.0/16"] }),
    passes("vpc", { "tags.team": "platform" }),

    harms("eks", { name: "other" }, "the cluster"),
    harms("eks", { serviceIpv4Cidr: "172.21.0.0/16" }, "the cluster"),
    harms("eks", { "iamRole.name": "other" }, "the cluster"),
    harms("eks", { kmsKey: false }, "the key and the cluster"),
    harms("eks", { encryptionPolicy: false }, "the cluster's use of its key"),
    harms("eks", { cloudwatchLogGroup: false }, "the audit log"),
    harms("eks", { "cloudwatchLogGroup.retentionInDays": 7 }, "the older logs"),
    harms("eks", { endpointPublicAccess: false }, "the way to the API"),
    harms("eks", { endpointPublicAccessCidrs: ["198.51.100.0/24"] }, "the way to the API for all others"),
    harms("eks", { enableClusterCreatorAdminPermissions: false }, "the last administrator"),
    harms("eks", { "addons.coredns": undefined }, "DNS"),
    harms("eks", { "addons.eks-pod-identity-agent": undefined }, "Karpenter's credentials"),
    harms("eks", { "nodeSecurityGroup.enableRecommendedRules": false }, "the nodes' egress and webhooks"),
    harms("eks", { "nodeSecurityGroup.name": "other" }, "the security group of running nodes"),
    harms("eks", group({ minSize: 0, maxSize: 1, desiredSize: 0 }), "half of the controller's nodes"),
    harms("eks", group({ minSize: 3, maxSize: 4, desiredSize: 3 }), "the apply, which fails"),
    harms("eks", group({ "iamRole.attachCniPolicy": false }), "pod networking"),
    harms("eks", group({ "iamRole.name": "other" }), "the role of running nodes"),
    harms("eks", group({ taints: { only: { key: "only", effect: "NO_EXECUTE" } } }), "the group's pods"),
    harms("karpenter", { namespace: "karpenter" }, "the CRDs and every pool"),
    harms("karpenter", { crds: false }, "the CRDs and every pool"),
    harms("karpenter", { gitOps: true }, "the controller and its CRDs"),
    harms("karpenter", { queue: false }, "interruption handling"),
    harms("karpenter", { createAccessEntry: false }, "the nodes' access to the API"),
    harms("karpenter", { createPodIdentityAssociation: false }, "the controller's credentials"),
    harms("karpenter", { iamPolicy: false }, "the controller's permissions"),
    harms("karpenter", { "nodeIamRole.name": "other" }, "the role of running nodes"),
    harms("karpenter", { "values.replicas": 0 }, "the controller"),
    harms("addNodePool", { "limits.cpu": 0 }, "all new capacity"),
    harms("vpc", { cidr: "10.0.0.0/17" }, "the network"),
    harms("vpc", { enableNatGateway: false, singleNatGateway: undefined }, "the nodes' internet access"),
    harms("vpc", { privateSubnetTags: undefined }, "the subnets that Karpenter finds by tag"),
  ],
};

const karpenterFargate: StackCases = {
  deployed: [{ id: "eks", set: { kubernetesVersion: "1.34" } }],
  cases: [
    destroy(),
    removal("karpenter", "Karpenter and its nodes"),
    removal("metrics-server", "pod autoscaling"),
    removal("aws-load-balancer-controller", "the controller of the load balancers"),
    removal("external-dns", "DNS records"),
    removal("external-secrets", "every ExternalSecret"),
    removal("addNodePool", "the pool's nodes"),
    removal("addNodeClass", "the pool's nodes"),
    removal("providers"),
    rename("external-secrets", "every ExternalSecret"),

    passes("eks", { kubernetesVersion: "1.35" }),
    passes("eks", { "accessEntries.break-glass": undefined }, ...ACCESS),
    passes("eks", { "fargateProfiles.apps": { selectors: [{ namespace: "apps" }] } }),
    passes("external-secrets", { version: "2.10.0" }),
    passes("external-secrets", {
      secretsManagerArns: ["arn:aws:secretsmanager:eu-west-1:123456789012:secret:a"],
    }),
    passes("external-dns", { route53ZoneArns: ["arn:aws:route53:::hostedzone/Z0OTHER"] }),
    passes("aws-load-balancer-controller", { "values.replicaCount": 2 }),
    passes("metrics-server", { maxHistory: 10 }),
    passes("break-glass", { maxSessionDuration: 7200 }),

    harms("eks", { "fargateProfiles.external-dns": undefined }, "the nodes of ExternalDNS"),
    harms("eks", { "fargateProfiles.kube-system.selectors": [{ namespace: "other" }] }, "CoreDNS's nodes"),
    harms("external-secrets", { namespace: "kube-system" }, "every ExternalSecret"),
    harms("external-secrets", { name: "eso" }, "every ExternalSecret"),
    harms("external-secrets", { "values.installCRDs": false }, "every ExternalSecret"),
    harms("external-secrets", { gitOps: true, maxHistory: undefined }, "every ExternalSecret"),
    harms("external-dns", { route53ZoneArns: undefined, tags: undefined }, "the controller's permissions"),
    harms("aws-load-balancer-controller", { "values.replicaCount": 0 }, "the controller"),
    harms(
      "aws-load-balancer-controller",
      { iamRole: false, tags: undefined },
      "the controller's credentials",
    ),
    harms("karpenter", { createFargateSecurityGroupRules: false }, "DNS for Karpenter's nodes"),
  ],
};

const eksApp: StackCases = {
  deployed: [
    { id: "eks", set: { kubernetesVersion: "1.34" } },
    { id: "aws-auth", set: { roles: [{ arn: role("alice"), username: "alice", groups: ["viewers"] }] } },
  ],
  cases: [
    destroy(),
    // The ConfigMap stays as it is.
    removal("aws-auth", undefined, "kubectl_manifest"),
    removal("kubeconfig"),
    removal("namespace", "all that is in it"),
    removal("service-account", "the application's identity"),
    removal("role-binding", "the application's permissions"),
    removal("search", "the application's way to its search domain"),
    removal("efs-group", "the mount targets"),
    removal("efs-from-nodes", "the nodes' way to the file system"),
    removal("efs-0", "the file system in one zone"),
    removal("efs", "the files"),
    removal("efs-csi-driver", "the volumes' driver"),
    rename("namespace", "all that is in it"),

    // A change of the cluster or its nodes applies aws-auth again, and never deletes it.
    passes("eks", { kubernetesVersion: "1.35" }, "kubectl_manifest"),
    passes("eks", workers({ amiId: NEW_AMI }), "kubectl_manifest"),
    passes("eks", workers({ instanceType: "m6i.xlarge" }), "kubectl_manifest"),
    passes("eks", workers({ minSize: 3, maxSize: 6, desiredSize: 3 }), "kubectl_manifest"),
    passes("aws-auth", { roles: [] }, "kubectl_manifest"),
    passes(
      "aws-auth",
      { users: [{ arn: "arn:aws:iam::123456789012:user/bob", username: "bob" }] },
      "kubectl_manifest",
    ),
    passes("namespace", { "metadata.labels.team": "app" }),
    passes("efs", { throughputMode: "elastic" }),
    passes("efs-from-nodes", { description: "NFS" }),

    harms("eks", workers({ minSize: 0, maxSize: 0, desiredSize: 0 }), "every node"),
    harms("eks", { selfManagedNodeGroups: undefined }, "every node"),
    harms("eks", workers({ "iamRole.name": "other" }), "the role of running nodes"),
    harms("eks", workers({ name: "other" }), "every node, with no drain"),
    harms("eks", { enableClusterCreatorAdminPermissions: false }, "the last administrator"),
    harms("namespace", { "metadata.name": "other" }, "all that is in it"),
    harms("efs", { encrypted: false }, "the files"),
    harms("efs-from-nodes", { fromPort: 2050, toPort: 2050 }, "the nodes' way to the file system"),
  ],
};

const rke2Quickstart: StackCases = {
  deployed: [],
  cases: [
    destroy(),
    removal("agents", "every agent"),
    rename("rke2", "the cluster"),
    rename("agents", "every agent"),

    passes("rke2", { rke2Version: "v1.35.8+rke2r1" }),
    passes("rke2", { ami: NEW_AMI }),
    passes("rke2", { servers: 5 }),
    passes("rke2", { instanceType: "m5a.xlarge" }),
    passes("rke2", { sshAuthorizedKeys: ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExample alice"] }),
    passes("rke2", { "tags.team": "platform" }),
    passes("agents", { ami: NEW_AMI }),
    passes("agents", { asg: { min: 2, max: 10, desired: 2 } }),
    passes("agents", { "iamRole.additionalPolicies": { read: READ_ONLY } }),

    harms("rke2", { servers: 1 }, "etcd's quorum"),
    harms("rke2", { clusterName: "other" }, "the cluster"),
    harms("rke2", { uniqueSuffix: false }, "the cluster"),
    harms("rke2", { controlplaneInternal: true }, "the API's address"),
    harms("rke2", { controlplaneAllowedCidrs: ["198.51.100.0/24"] }, "the nodes' way to the API"),
    harms("rke2", { separateAgentToken: false }, "the agents' token"),
    harms("rke2", { generation: 2 }, "the cluster"),
    harms("agents", { asg: { min: 0, max: 0, desired: 0 } }, "every agent"),
    harms("agents", { name: "other" }, "every agent"),
  ],
};

const rke2CloudEnabled: StackCases = {
  deployed: [],
  cases: [
    destroy(),
    removal("agents", "every agent"),
    removal("rke2", "the cluster"),

    passes("rke2", { "rke2Config.node-label": ["name=control"] }),
    passes("rke2", { controlplaneEnableCrossZoneLoadBalancing: false }),
    passes("agents", { "asg.max": 10 }),
    passes("agents", { spot: false }),
    passes("agents", { "blockDeviceMappings.size": 100 }),
    passes("vpc", { endpoints: true }, RULE),

    harms("rke2", { "names.loadBalancer": "other" }, "the API's address"),
    harms("rke2", { "names.stateBucket": "other-bucket" }, "the join token and the kubeconfig"),
    harms("rke2", { "names.apiTargetGroup": "other" }, "the way to the API"),
    harms("agents", { asg: { min: 1, max: 1, desired: 1 } }, "half of the agents"),
    harms("vpc", { cidr: "10.81.0.0/16" }, "the network and the cluster"),
  ],
};

export const SWEEP: Record<string, StackCases> = {
  karpenter,
  "karpenter-fargate": karpenterFargate,
  "eks-app": eksApp,
  "rke2-quickstart": rke2Quickstart,
  "rke2-cloud-enabled": rke2CloudEnabled,
};
