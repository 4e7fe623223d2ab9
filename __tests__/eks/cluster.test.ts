import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { SnsTopic } from "@cdktf/provider-aws/lib/sns-topic/index.js";
import type { TerraformStack } from "cdktf";
import { describe, expect, it } from "vitest";
import { EksCluster, EksManagedNodeGroup } from "../../src/index.js";
import {
  documentOf,
  newStack,
  onlyResource,
  problemsOf,
  resourcesOf,
  synthJson,
  variable,
  warningsOf,
} from "../support/synth.js";
import { cluster, CLUSTERS, iam } from "./cluster-examples.js";

function jsonOf(props: object = {}): any {
  const stack = newStack();
  cluster(stack, props);
  return synthJson(stack);
}

const partsOf = (section: object) =>
  Object.entries(section).flatMap(([type, byName]) =>
    Object.values<any>(byName).map((part) => ({ ...part, type })),
  );
const addresses = (json: any) =>
  Object.entries<object>(json.resource).flatMap(([type, byName]) =>
    Object.keys(byName).map((name) => `${type}.${name}`),
  );
const ADDONS = { coredns: {}, "kube-proxy": {}, "vpc-cni": {}, "eks-pod-identity-agent": {} };

describe("EksCluster", () => {
  it("has a private endpoint, encrypted secrets, logs and no hidden administrator by default", () => {
    const json = jsonOf();
    expect(onlyResource(json, "aws_eks_cluster")).toMatchObject({
      vpc_config: { endpoint_public_access: false, endpoint_private_access: true },
      encryption_config: { provider: { key_arn: "${aws_kms_key.eks.arn}" }, resources: ["secrets"] },
      enabled_cluster_log_types: ["audit", "api", "authenticator"],
      access_config: {
        authentication_mode: "API_AND_CONFIG_MAP",
        bootstrap_cluster_creator_admin_permissions: false,
      },
      depends_on: expect.arrayContaining([
        "aws_cloudwatch_log_group.eks",
        "aws_iam_role_policy_attachment.eks__cluster__encryption",
        "aws_security_group_rule.eks__node__egress_all",
      ]),
    });
    expect(onlyResource(json, "aws_kms_key").enable_key_rotation).toBe(true);
  });

  it("puts the CNI and the Pod Identity agent before nodes, and the rest after, with no sleep", () => {
    const stack = newStack();
    cluster(stack, { addons: ADDONS, eksManagedNodeGroups: { a: {} } }).addManagedNodeGroup("b");
    const json = synthJson(stack);
    const groups = ["aws_eks_node_group.eks__node-group__a", "aws_eks_node_group.eks__node-group__b"];
    const addons = resourcesOf(json, "aws_eks_addon");
    for (const group of Object.values(resourcesOf(json, "aws_eks_node_group"))) {
      expect(group.depends_on).toEqual(
        expect.arrayContaining(["aws_eks_addon.eks__vpc-cni", "aws_eks_addon.eks__eks-pod-identity-agent"]),
      );
    }
    expect(addons["eks__vpc-cni"].depends_on).toBeUndefined();
    expect(addons.eks__coredns.depends_on).toEqual(groups);
    expect(json.resource.time_sleep).toBeUndefined();
  });

  it("makes no cycle with a node group that was told to wait for the whole cluster", () => {
    const stack = newStack();
    const eks = cluster(stack, { addons: ADDONS });
    new EksManagedNodeGroup(stack, "late", { cluster: eks, dependsOn: [eks] });
    expect(resourcesOf(synthJson(stack), "aws_eks_addon").eks__coredns.depends_on).toBeUndefined();
  });

  it("lets the control plane reach nodes from its primary group when it has no other", () => {
    const json = jsonOf({ securityGroup: false, eksManagedNodeGroups: { a: {} } });
    const rule = "aws_security_group_rule.eks__node__ingress_cluster_kubelet";
    expect(
      resourcesOf(json, "aws_security_group_rule").eks__node__ingress_cluster_kubelet
        .source_security_group_id,
    ).toContain("cluster_security_group_id");
    expect(onlyResource(json, "aws_eks_cluster").depends_on).not.toContain(rule);
    expect(onlyResource(json, "aws_eks_node_group").depends_on).toContain(rule);
  });

  it("removes an inherited tag that is set to null", () => {
    const json = jsonOf({
      tags: { a: "1", "terraform-aws-modules": null },
      nodeSecurityGroup: { tags: { a: null, "kubernetes.io/cluster/prod": null } },
    });
    expect(resourcesOf(json, "aws_security_group").eks__node.tags).toEqual({ Name: "prod-node" });
    expect(onlyResource(json, "aws_eks_cluster").tags).toEqual({ a: "1" });
  });

  it("lets the creator in by EKS's own switch in CONFIG_MAP mode", () => {
    const json = jsonOf({ authenticationMode: "CONFIG_MAP" });
    expect(
      onlyResource(json, "aws_eks_cluster").access_config.bootstrap_cluster_creator_admin_permissions,
    ).toBe(true);
    expect(json.resource.aws_eks_access_entry).toBeUndefined();
  });

  it("trusts eks.amazonaws.com in every partition", () => {
    const json = jsonOf({ region: "cn-north-1" });
    const [statement] = documentOf(json, onlyResource(json, "aws_iam_role").assume_role_policy).Statement;
    expect(statement.Principal).toEqual({ Service: "eks.amazonaws.com" });
    expect(JSON.stringify(json)).not.toContain("arn:aws:");
  });

  it("attaches the account's own IPv6 policy, after creating it or with a warning", () => {
    const ipv6 = { ipFamily: "ipv6", addons: ADDONS, eksManagedNodeGroups: { a: {} } };
    const attached = (props: object) =>
      resourcesOf(jsonOf(props), "aws_iam_role_policy_attachment")[
        "eks__node-group__a__AmazonEKS_CNI_IPv6_Policy"
      ].policy_arn;
    expect(attached({ ...ipv6, createCniIpv6IamPolicy: true })).toBe("${aws_iam_policy.eks__cni-ipv6.arn}");
    expect(attached(ipv6)).toMatch(/iam::\$\{data.aws_caller_identity.*:policy\/AmazonEKS_CNI_IPv6_Policy$/);
    expect(warningsOf((stack) => cluster(stack, ipv6))).toEqual([
      expect.stringContaining("createCniIpv6IamPolicy"),
    ]);
  });

  it("gives its provider to every AWS part, and dependsOn to managed resources only", () => {
    const stack = newStack();
    const provider = new AwsProvider(stack, "other", { region: "us-west-2", alias: "other" });
    const topic = new SnsTopic(stack, "first", { provider });
    cluster(stack, {
      ...CLUSTERS.full,
      includeOidcRootCaThumbprint: true,
      upgradeGuard: true,
      provider,
      dependsOn: [topic],
    });
    const { resource, data, provider: providers } = synthJson(stack);
    const aws = [...partsOf(resource), ...partsOf(data)].filter(({ type }) => type.startsWith("aws_"));
    expect(new Set(aws.map((part) => part.provider))).toEqual(new Set(["aws.other"]));
    for (const part of partsOf({ ...resource, aws_sns_topic: {} }))
      expect(part.depends_on).toContain("aws_sns_topic.first");
    expect(partsOf(data).filter((part) => part.depends_on)).toEqual([]);
    expect(providers.tls).toEqual([{ alias: "aws-clusters" }]);
  });

  it("looks up the partition and the caller once, however many constructs ask", () => {
    const stack = newStack();
    for (const name of ["one", "two"]) cluster(stack, { name, eksManagedNodeGroups: { a: {}, b: {} } }, name);
    const { data } = synthJson(stack);
    expect(
      [data.aws_partition, data.aws_caller_identity].map((byName) => Object.keys(byName).length),
    ).toEqual([1, 1]);
  });

  it("moves no address when a group or a rule is added or reordered", () => {
    const rule = (port: number) => ({ fromPort: port, toPort: port, self: true });
    const before = jsonOf({
      eksManagedNodeGroups: { "a-b": {}, a_b: {} },
      nodeSecurityGroup: { additionalRules: { x: rule(1) } },
    });
    const after = jsonOf({
      eksManagedNodeGroups: { "A-b": {}, a_b: {}, "a-b": {} },
      nodeSecurityGroup: { additionalRules: { w: rule(2), x: rule(1) } },
    });
    expect(addresses(after)).toEqual(expect.arrayContaining(addresses(before)));
    expect(Object.keys(after.resource.aws_eks_node_group)).toHaveLength(3);
  });

  it("gives the same stack from a map prop as from addX", () => {
    const stack = newStack();
    const eks = cluster(stack, { tags: { a: "b" } });
    const selectors = [{ namespace: "pods" }];
    eks.addFargateProfile("pods", { selectors });
    eks.addManagedNodeGroup("managed");
    eks.addSelfManagedNodeGroup("own");
    const { eksManagedNodeGroups, selfManagedNodeGroups, fargateProfiles } = CLUSTERS.full;
    expect(synthJson(stack)).toEqual(
      jsonOf({ tags: { a: "b" }, eksManagedNodeGroups, selfManagedNodeGroups, fargateProfiles }),
    );
    expect(eks.fargateSelectors).toEqual(selectors);
  });

  it("takes a name of 29 characters, and at 30 names the input, the limit and the fixes", () => {
    const named = (length: number, props = {}) =>
      problemsOf((stack) => cluster(stack, { name: "n".repeat(length), ...props }));
    expect(named(29)).toEqual([]);
    expect(named(30)).toEqual([
      "test/eks: name has 30 characters, which takes the IAM role's name prefix past its limit of 38. Shorten it to 29 characters, or set iamRole.name, or set iamRole.useNamePrefix to false.",
    ]);
    expect([
      named(30, { iamRole: { useNamePrefix: false } }),
      named(100, { iamRole: { name: "short" } }),
    ]).toEqual([[], []]);
  });
});

describe("an imported cluster", () => {
  it("is looked up only for what is needed and not given", () => {
    const stack = newStack();
    const given = EksCluster.fromAttributes(stack, "given", {
      name: "a",
      kubernetesVersion: "1.35",
      subnetIds: ["subnet-1"],
    });
    new EksManagedNodeGroup(stack, "a", { cluster: given, launchTemplate: false });
    new EksManagedNodeGroup(stack, "b", { cluster: EksCluster.fromName(stack, "named", "b") });
    expect(Object.keys(synthJson(stack).data.aws_eks_cluster)).toEqual(["named"]);
  });
});

const entry = (more: object) => ({ accessEntries: { a: { principalArn: iam("role/a"), ...more } } });
const view = (
  accessScope: object,
  policyArn = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy",
) => entry({ policyAssociations: { p: { policyArn, accessScope } } });
const nodeRule = (rule: object) => ({
  nodeSecurityGroup: { additionalRules: { r: { fromPort: 80, toPort: 80, ...rule } } },
});
const remote = (...cidrs: string[]) => ({ remoteNetworkConfig: { remoteNodeNetworks: { cidrs } } });
const sso = { issuerUrl: "https://sso.example.com", clientId: "a" };

describe("mistakes", () => {
  it.each<[object, string]>([
    [{ name: "_prod" }, 'name is "_prod", which is not valid.'],
    [{ kubernetesVersion: "v1.35" }, "Give a minor version"],
    [{ timeouts: { create: "30" } }, "timeouts.create"],
    [{ vpcId: undefined }, "vpcId is required"],
    [{ subnetIds: ["subnet-1"] }, "subnetIds has 1 item. The control plane needs subnets in two zones."],
    [{ endpointPrivateAccess: false }, "endpointPrivateAccess is off, and so is endpointPublicAccess."],
    [{ endpointPublicAccessCidrs: ["203.0.113.0/24"] }, "endpointPublicAccessCidrs has no effect"],
    [{ endpointPublicAccess: true, endpointPublicAccessCidrs: ["10.0.0.0/8"] }, "a private range"],
    [{ endpointPublicAccess: true, endpointPublicAccessCidrs: ["203.0.113.7"] }, "is not a CIDR block"],
    [{ serviceIpv4Cidr: "172.20.0.0/26" }, "from /12 to /24"],
    [{ serviceIpv4Cidr: "8.8.0.0/16" }, "is not private"],
    [{ ipFamily: "ipv6", serviceIpv4Cidr: "172.20.0.0/16" }, "has no effect in an IPv6 cluster"],
    [{ kmsKey: false, enableKmsKeyRotation: true }, "enableKmsKeyRotation has no effect without a key"],
    [{ kmsKey: { existing: "my-key" } }, "kmsKey.existing"],
    [{ kmsKey: { aliases: ["alias/x"] } }, "kmsKey.aliases[0]"],
    [
      { kmsKey: { rotationPeriodInDays: 90 }, enableKmsKeyRotation: false },
      "kmsKey.rotationPeriodInDays has no effect",
    ],
    [
      { iamRole: { existing: iam("role/a") }, encryptionPolicy: {} },
      "encryptionPolicy has no effect with an existing role",
    ],
    [{ cloudwatchLogGroup: { retentionInDays: 10 } }, "retentionInDays is 10"],
    [{ enableIrsa: false, openidConnectAudiences: ["a"] }, "openidConnectAudiences has no effect"],
    [{ customOidcThumbprints: ["abc"] }, "customOidcThumbprints[0]"],
    [{ nodeIamRole: {} }, "nodeIamRole has no effect without Auto Mode"],
    [{ computeConfig: { nodePools: ["system"] } }, "computeConfig.nodePools has no effect"],
    [{ computeConfig: { enabled: true, nodePools: ["gpu"] } }, "computeConfig.nodePools[0]"],
    [{ computeConfig: { enabled: true, nodePools: ["system"] }, nodeIamRole: false }, "nodeIamRole is false"],
    [
      { computeConfig: { enabled: true }, authenticationMode: "CONFIG_MAP" },
      "computeConfig needs access entries",
    ],
    [remote("172.16.0.0/16", "172.16.1.0/24"), "cidrs[1] is 172.16.1.0/24, which overlaps"],
    [{ ...remote("172.16.0.0/16"), ipFamily: "ipv6" }, "needs an IPv4 cluster"],
    [{ ...CLUSTERS.outpost, addons: { coredns: {} } }, "addons has no effect in a local cluster on Outposts"],
    [{ ...entry({}), authenticationMode: "CONFIG_MAP" }, "accessEntries has no effect in CONFIG_MAP mode"],
    [
      { accessEntries: { a: { principalArn: iam("role/a") }, b: { principalArn: iam("role/a") } } },
      "is also that of the entry a",
    ],
    [entry({ principalArn: "arn:aws:sts::111122223333:assumed-role/a/me" }), "is a session"],
    [entry({ type: "EC2_LINUX", userName: "node" }), "accessEntries.a.userName has no effect"],
    [entry({ type: "HYPERPOD_LINUX", principalArn: iam("user/a") }), "principalArn is not a role"],
    [entry({ kubernetesGroups: ["system:masters"] }), "kubernetesGroups[0]"],
    [{ addons: { "core-dns": {} } }, "Did you mean coredns?"],
    [{ addons: { coredns: { configurationValues: "{a" } } }, "configurationValues is neither JSON nor YAML"],
    [
      {
        securityGroup: {
          additionalRules: { a: { protocol: "https", fromPort: 443, toPort: 443, self: true } },
        },
      },
      "a.protocol",
    ],
    [entry({ kubernetesGroups: ["ops", "system:ops"] }), 'kubernetesGroups[1] starts with "system:"'],
    [view({ type: "namespace" }), "accessScope.namespaces is required"],
    [view({ type: "cluster", namespaces: ["a"] }), "accessScope.namespaces has no effect"],
    [view({ type: "cluster" }, "arn:aws:iam::aws:policy/AdministratorAccess"), "not an IAM policy"],
    [{ identityProviders: { a: sso, b: sso } }, "EKS takes one"],
    [nodeRule({}), "additionalRules.r has no other end"],
    [nodeRule({ self: true, cidrBlocks: ["10.0.0.0/8"] }), "mixes CIDR blocks"],
    [nodeRule({ self: true, toPort: 79 }), "r.fromPort is 80"],
    [nodeRule({ self: true, protocol: "-1" }), "opens every port"],
    [nodeRule({ self: true, description: "it's" }), "r.description"],
    [
      nodeRule({ fromPort: 9443, toPort: 9443, sourceClusterSecurityGroup: true }),
      "repeats the rule ingress_cluster_9443_webhook",
    ],
    [{ addons: { a: { name: "coredns" }, coredns: {} } }, "installs coredns a second time"],
    [{ addons: { coredns: { addonVersion: "1.11.1" } } }, "addons.coredns.addonVersion"],
    [
      { addons: { "vpc-cni": { beforeCompute: false } }, eksManagedNodeGroups: { a: {} } },
      "addons.vpc-cni.beforeCompute is false",
    ],
    [{ tags: Object.fromEntries(Array.from({ length: 50 }, (_, i) => [`t${i}`, ""])) }, "more than 50 tags"],
    [{ clusterTags: { long: "v".repeat(257) } }, "clusterTags.long has 257 characters"],
  ])("$1", (props, message) => {
    expect(problemsOf((stack) => cluster(stack, props))).toEqual([expect.stringContaining(message)]);
  });

  it.each<[object, string]>([
    [{ kubernetesVersion: "1.29" }, "kubernetes-ended"],
    [{ eksManagedNodeGroups: { a: {} } }, "no-cni"],
    [{ addons: { coredns: {} } }, "addon-without-compute"],
    [
      { addons: { a: { podIdentityAssociation: [{ roleArn: iam("role/a"), serviceAccount: "a" }] } } },
      "no-pod-identity-agent",
    ],
    [{ addons: { a: { serviceAccountRoleArn: iam("role/a") } }, enableIrsa: false }, "no-oidc-provider"],
    [{ ...remote("172.16.0.0/16"), endpointPublicAccess: true }, "hybrid-endpoint"],
    [{ addons: { "vpc-cni": { addonVersion: "v1.19.2" } } }, "addon-without-build"],
    [{ addons: { "vpc-cni": { configurationValues: { env: { WARM_IP_TARGET: 1 } } } } }, "cni-env-text"],
    [{ tags: { owner: "a, b" } }, "tag-characters"],
  ])("warns of $1", (props, id) => {
    expect(warningsOf((stack) => cluster(stack, props))).toEqual([
      expect.stringContaining(`[warning id: ${id}]`),
    ]);
  });

  it.each([
    ["addManagedNodeGroup", {}],
    ["addSelfManagedNodeGroup", {}],
    ["addFargateProfile", { selectors: [{ namespace: "jobs" }] }],
  ] as const)("warns of a token as the key of %s, since the address would not last", (method, options) => {
    const warnings = (keyOf: (stack: TerraformStack) => string) =>
      warningsOf((stack) =>
        cluster(stack, {})[method](keyOf(stack), { name: "a", ...options } as any),
      ).filter((text) => text.includes("token-as-key"));
    expect(warnings((stack) => variable(stack, "key", "a").stringValue)).toHaveLength(1);
    expect(warnings(() => "a")).toEqual([]);
  });
});
