import { describe, expect, it } from "vitest";
import type { ICluster } from "../../../src/eks/cluster/interface.js";
import { clusterState } from "../../../src/eks/cluster/registry.js";
import { problemsOf, variable, warningsOf } from "../../support/synth.js";
import { TEMPLATE_FILE } from "./every-prop.js";
import { ADD, plainCluster, program, type Kind } from "./support.js";

/** Options, the prop that the one message has to name, and words that it has to hold. */
type Row = [options: object, prop: string, words: string, cluster?: Partial<ICluster>];

const ROLE = "arn:aws:iam::123456789012:role/nodes";
const PROFILE = "arn:aws:iam::123456789012:instance-profile/nodes";
const AL2 = { amiType: "AL2_x86_64" };
const BOTTLEROCKET = { amiType: "BOTTLEROCKET_x86_64" };
const NEEDS = { memoryMib: { min: 1 }, vcpuCount: { min: 1 } };
const disk = (ebs: object) => ({ blockDeviceMappings: { root: { deviceName: "/dev/xvda", ebs } } });
const rule = (web: object) => ({ securityGroup: { ingressRules: { web } } });
const statement = (fields: object) => ({
  iamRole: { policyStatements: [{ actions: ["s3:Get*"], resources: ["*"], ...fields }] },
});
const many = (count: number, value: (i: number) => unknown) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`k${i}`, value(i)]));
const override = (choice: object) => ({ mixedInstancesPolicy: { launchTemplate: { override: [choice] } } });
const spread = (instancesDistribution: object, choices?: object[]) => ({
  mixedInstancesPolicy: { instancesDistribution, launchTemplate: { override: choices } },
});
const SPREAD = "mixedInstancesPolicy.instancesDistribution";
const OVERRIDES = "mixedInstancesPolicy.launchTemplate.override";
const LARGE = { instanceType: "m5.large" };
const refresh = (preferences: object) => ({ instanceRefresh: { preferences } });
const healthy = (minHealthyPercentage: number, maxHealthyPercentage: number) => ({
  minHealthyPercentage,
  maxHealthyPercentage,
});
const hook = { name: "a", lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING" };

const EITHER_KIND: Row[] = [
  [{ minSize: 2 }, "minSize", "above desiredSize (1 by default)"],
  [{ minSize: 4, desiredSize: 4 }, "minSize", "above maxSize (3 by default)"],
  [{ desiredSize: 5, maxSize: 4 }, "desiredSize", "above maxSize (4)"],
  [{ min_size: 1 }, "min_size", "Did you mean minSize?"],
  [{ cluster_version: "1.32" }, "cluster_version", "Did you mean kubernetesVersion?"],
  [{ kubernetesVersion: "1.33" }, "kubernetesVersion", "ahead of the control plane"],
  [{ kubernetesVersion: "1.28" }, "kubernetesVersion", "4 minors behind"],
  [{ kubernetesVersion: "v1.32.1" }, "kubernetesVersion", "minor version"],
  [AL2, "amiType", "ends at Kubernetes 1.32", { kubernetesVersion: "1.33" }],
  [{ amiType: "AL2023_x86_64" }, "amiType", "not an AMI type"],
  [{ amiId: "my-image", userData: "x" }, "amiId", "ami-"],
  [{ amiId: "ami-1", userData: "x", kubernetesVersion: "1.32" }, "kubernetesVersion", "image of your own"],
  [{ preBootstrapUserData: "x" }, "preBootstrapUserData", "cloudinitPreNodeadm"],
  [{ bootstrapExtraArgs: "x" }, "bootstrapExtraArgs", "no effect on AL2023"],
  [{ ...BOTTLEROCKET, postBootstrapUserData: "x" }, "postBootstrapUserData", "TOML"],
  [{ ...BOTTLEROCKET, bootstrapExtraArgs: "--max-pods=1 x" }, "bootstrapExtraArgs", "is not TOML"],
  [{ ...AL2, cloudinitPreNodeadm: [] }, "cloudinitPreNodeadm", "preBootstrapUserData"],
  [
    { cloudinitPreNodeadm: [{ contentType: "application/node.eks.aws", content: "a: [" }] },
    "cloudinitPreNodeadm[0].content",
    "is not YAML",
  ],
  [
    { cloudinitPreNodeadm: [{ content: "x", filename: "a\nb" }] },
    "cloudinitPreNodeadm[0].filename",
    "one line",
  ],
  [{ cloudinitPreNodeadm: [{ content: "é".repeat(8200) }] }, "cloudinitPreNodeadm", "16384 bytes"],
  [{ userData: "x".repeat(16_385) }, "userData", "16384 bytes"],
  [{ userData: "x", cloudinitPreNodeadm: [] }, "cloudinitPreNodeadm", "beside userData"],
  [{ userDataTemplatePath: "no/such.tpl" }, "userDataTemplatePath", "not a file"],
  [{ launchTemplate: { existing: "lt-1" }, keyName: "k" }, "keyName", "existing launch template"],
  [{ launchTemplate: { existing: "lt-1", name: "x" } }, "launchTemplate.name", "beside existing"],
  [
    { launchTemplate: { defaultVersion: 1 }, updateLaunchTemplateDefaultVersion: true },
    "updateLaunchTemplateDefaultVersion",
    "contradicts",
  ],
  [{ launchTemplate: { name: "a b" } }, "launchTemplate.name", "launch template's name"],
  [{ efaIndices: [0] }, "efaIndices", "enableEfaSupport"],
  [{ createPlacementGroup: true, placement: { groupName: "g" } }, "placement.groupName", "of its own"],
  [{ metadataOptions: { httpEndpoint: "disabled" } }, "metadataOptions.httpEndpoint", "credentials"],
  [disk({ volumeType: "gp2", throughput: 125 }), "blockDeviceMappings.root.ebs.throughput", "gp3"],
  [
    {
      capacityReservationSpecification: {
        capacityReservationPreference: "none",
        capacityReservationTarget: { capacityReservationId: "cr-1" },
      },
    },
    "capacityReservationSpecification.capacityReservationPreference",
    "contradicts",
  ],
  [disk({ volumeType: "gp3", throughput: 751 }), "blockDeviceMappings.root.ebs.throughput", "3004 IOPS"],
  [rule({ ipProtocol: "http", self: true }), "securityGroup.ingressRules.web.ipProtocol", '"tcp"'],
  [
    statement({ condition: [{ test: "Equals", variable: "a", values: ["b"] }] }),
    "iamRole.policyStatements[0].condition[0].test",
    "StringEquals",
  ],
  [{ iamRole: { permissionsBoundary: ROLE } }, "iamRole.permissionsBoundary", "not an IAM policy"],
  [{ iamRole: { additionalPolicies: { a: ROLE } } }, "iamRole.additionalPolicies.a", "not an IAM policy"],
  [{ iamRole: { existing: PROFILE } }, "iamRole.existing", "not an IAM role"],
  [disk({ kmsKeyId: ROLE }), "blockDeviceMappings.root.ebs.kmsKeyId", "not a KMS key"],
  [disk({ volumeType: "io2" }), "blockDeviceMappings.root.ebs.iops", "is required"],
  [statement({ actions: ["GetObject"] }), "iamRole.policyStatements[0].actions[0]", "s3:GetObject"],
  [statement({ resources: ["bucket"] }), "iamRole.policyStatements[0].resources[0]", "Give an ARN"],
  [disk({ volumeType: "gp2", iops: 3000 }), "blockDeviceMappings.root.ebs.iops", "gp3"],
  [disk({ encrypted: false, kmsKeyId: "k" }), "blockDeviceMappings.root.ebs.kmsKeyId", "encrypted"],
  [disk({ encrypted: "true" }), "blockDeviceMappings.root.ebs.encrypted", "true or false"],
  [
    { blockDeviceMappings: many(2, () => ({ deviceName: "/dev/xvda" })) },
    "blockDeviceMappings.k1.deviceName",
    "another disk",
  ],
  [{ securityGroup: { name: "x" } }, "securityGroup", "without a rule"],
  [rule({ fromPort: 1 }), "securityGroup.ingressRules.web", "no other end"],
  [
    rule({ fromPort: 1, self: true, prefixListId: "pl-1" }),
    "securityGroup.ingressRules.web",
    "more than one",
  ],
  [rule({ self: true }), "securityGroup.ingressRules.web.fromPort", "required for tcp"],
  [
    rule({ self: true, fromPort: 2, toPort: 1 }),
    "securityGroup.ingressRules.web.fromPort",
    "between 0 and toPort",
  ],
  [
    rule({ self: true, ipProtocol: "-1", fromPort: 80 }),
    "securityGroup.ingressRules.web.fromPort",
    "every port",
  ],
  [rule({ fromPort: 1, cidrIpv4: "10.0.0.1/8" }), "securityGroup.ingressRules.web.cidrIpv4", "host bits"],
  [{ amiType: "WINDOWS_CORE_2022_x86_64" }, "amiType", "IPv6", { ipFamily: "ipv6" }],
  [{ subnetIds: [] }, "subnetIds", "is empty"],
];

const MISTAKES: Record<Kind, Row[]> = {
  managed: [
    ...EITHER_KIND,
    [{ diskSize: 50 }, "diskSize", "blockDeviceMappings"],
    [{ remoteAccess: { ec2SshKey: "k" } }, "remoteAccess", "keyName"],
    [{ launchTemplate: false, enableMonitoring: true }, "enableMonitoring", "launchTemplate is false"],
    [{ launchTemplate: false, enableBootstrapUserData: true }, "enableBootstrapUserData", "launch template"],
    [{ minSize: 0, desiredSize: 0, maxSize: 0 }, "maxSize", "at least 1"],
    [{ instanceTypes: ["m6i.large", "m7g.large"] }, "instanceTypes[1]", "arm64"],
    [{ instanceTypes: ["M6I large"] }, "instanceTypes[0]", "m6i.large"],
    [{ amiType: "AL2023_ARM_64_STANDARD" }, "instanceTypes", "t3.medium"],
    [{ enableEfaSupport: true }, "instanceTypes", "EFA"],
    [
      { enableEfaSupport: true, instanceTypes: ["p5.48xlarge"], networkInterfaces: [] },
      "networkInterfaces",
      "enableEfaSupport",
    ],
    [
      { capacityType: "CAPACITY_BLOCK", instanceTypes: ["p5.48xlarge", "p4d.24xlarge"] },
      "instanceTypes",
      "has one",
    ],
    [{ capacityType: "spot" }, "capacityType", '"SPOT"'],
    [{ instanceMarketOptions: { spotOptions: {} } }, "instanceMarketOptions", "capacityType"],
    [
      { amiReleaseVersion: "1.32.0-1", useLatestAmiReleaseVersion: true },
      "useLatestAmiReleaseVersion",
      "contradicts",
    ],
    [{ amiReleaseVersion: "1.31.0-20250101" }, "amiReleaseVersion", "for Kubernetes 1.31"],
    [{ amiType: "CUSTOM" }, "amiType", "no image"],
    [
      { amiType: "CUSTOM", amiId: "ami-1", enableBootstrapUserData: true },
      "enableBootstrapUserData",
      "family",
    ],
    [{ ...AL2, enableBootstrapUserData: true }, "enableBootstrapUserData", "amiId"],
    [{ ...AL2, bootstrapExtraArgs: "--x" }, "bootstrapExtraArgs", "enableBootstrapUserData"],
    [{ cloudinitPostNodeadm: [] }, "cloudinitPostNodeadm", "enableBootstrapUserData"],
    [
      { cloudinitPreNodeadm: [{ content: "x" }], userDataTemplatePath: TEMPLATE_FILE },
      "userDataTemplatePath",
      "EKS joins",
    ],
    [{ labels: { "a b": "c" } }, 'labels["a b"]', "Give a key"],
    [{ labels: { a: "b/c" } }, "labels.a", "Give a value"],
    [
      { labels: { "node-role.kubernetes.io/worker": "a" } },
      'labels["node-role.kubernetes.io/worker"]',
      "prefix",
    ],
    [
      { labels: { [`example.com/${"a".repeat(52)}`]: "a" } },
      `labels["example.com/${"a".repeat(52)}"]`,
      "EKS allows 63",
    ],
    [{ labels: { a: "" } }, "labels.a", "is empty"],
    [{ taints: many(51, (i) => ({ key: `k${i}`, effect: "NO_EXECUTE" })) }, "taints", "EKS allows 50"],
    [{ updateConfig: { maxUnavailable: 4 } }, "updateConfig.maxUnavailable", "above maxSize (3)"],
    [{ instanceTypes: Array(41).fill("m5.large") }, "instanceTypes", "from 1 to 40"],
    [{ taints: { t: { key: "a", effect: "NoSchedule" } } }, "taints.t.effect", "NO_SCHEDULE"],
    [
      { taints: { t: { key: `example.com/${"k".repeat(60)}`, effect: "NO_EXECUTE" } } },
      "taints.t.key",
      "72 characters",
    ],
    [{ taints: many(2, () => ({ key: "a", effect: "NO_EXECUTE" })) }, "taints.k1", "earlier taint"],
    [{ updateConfig: {} }, "updateConfig", "exactly one"],
    [
      { nodeRepairConfig: { enabled: false, maxParallelNodesRepairedCount: 1 } },
      "nodeRepairConfig.maxParallelNodesRepairedCount",
      "enabled is false",
    ],
    [
      { nodeRepairConfig: { maxUnhealthyNodeThresholdCount: 1, maxUnhealthyNodeThresholdPercentage: 1 } },
      "nodeRepairConfig.maxUnhealthyNodeThresholdPercentage",
      "beside",
    ],
    [{ timeouts: { create: "1 hour" } }, "timeouts.create", "duration"],
    [{ name: "a".repeat(23) }, "name", "Shorten it to 22 characters, or set iamRole.name"],
    [
      { name: "a".repeat(37), iamRole: { name: "r" } },
      "name",
      "Shorten it to 36 characters, or set useNamePrefix to false",
    ],
  ],
  self: [
    ...EITHER_KIND,
    [{ instanceType: "c7gn.large" }, "instanceType", "arm64"],
    [{ amiType: "BOTTLEROCKET_ARM_64" }, "instanceType", '"m6i.large"'],
    [
      override({ instanceType: "t4g.large" }),
      "mixedInstancesPolicy.launchTemplate.override[0].instanceType",
      "arm64",
    ],
    [
      override({ instanceType: "t3.large", instanceRequirements: NEEDS }),
      "mixedInstancesPolicy.launchTemplate.override[0].instanceType",
      "beside",
    ],
    [
      { instanceType: "m6i.large", instanceRequirements: NEEDS },
      "instanceType",
      "beside instanceRequirements",
    ],
    [
      { instanceRequirements: { ...NEEDS, vcpuCount: { min: 4, max: 2 } } },
      "instanceRequirements.vcpuCount.min",
      "above max",
    ],
    [{ useMixedInstancesPolicy: false, mixedInstancesPolicy: {} }, "mixedInstancesPolicy", "is false"],
    [
      { mixedInstancesPolicy: {}, instanceMarketOptions: { marketType: "spot" } },
      "instanceMarketOptions",
      "instancesDistribution",
    ],
    [{ enableEfaSupport: true }, "instanceType", "no EFA"],
    [{ labels: {} }, "labels", "not a known prop"],
    [{ amiType: "CUSTOM", amiId: "ami-1" }, "amiType", "no user data"],
    [{ additionalClusterDnsIps: ["10.0.0.2"] }, "additionalClusterDnsIps", "Bottlerocket"],
    [{ ...BOTTLEROCKET, additionalClusterDnsIps: ["dns"] }, "additionalClusterDnsIps[0]", "IP address"],
    [
      { ...BOTTLEROCKET, bootstrapExtraArgs: "[settings.kubernetes]\nmax-pods = 1" },
      "bootstrapExtraArgs",
      "with no header",
    ],
    [{ ...AL2, bootstrapExtraArgs: "--a\n--b" }, "bootstrapExtraArgs", "line break"],
    [{ ...AL2, preBootstrapUserData: "#".repeat(15_000) }, "preBootstrapUserData", "16384 bytes"],
    [{ instanceProfile: { existing: PROFILE } }, "iamRole", "createAccessEntry"],
    [
      { instanceProfile: { existing: PROFILE }, iamRole: { name: "x" } },
      "iamRole",
      "existing instance profile",
    ],
    [{ createAccessEntry: true }, "createAccessEntry", "aws-auth", { authenticationMode: "CONFIG_MAP" }],
    [{ createAutoscalingGroup: false, maxSize: 2 }, "maxSize", "createAutoscalingGroup"],
    [{ availabilityZones: ["a"], subnetIds: ["b"] }, "subnetIds", "availabilityZones"],
    [{ createPlacementGroup: true, placementGroup: "g" }, "placementGroup", "createPlacementGroup"],
    [{ suspendedProcesses: ["Rebalance"] }, "suspendedProcesses[0]", "AZRebalance"],
    [{ terminationPolicies: ["Oldest"] }, "terminationPolicies[0]", "OldestInstance"],
    [{ healthCheckType: "ec2" }, "healthCheckType", "Give EC2"],
    [{ metricsGranularity: "5Minute" }, "metricsGranularity", "1Minute"],
    [{ enabledMetrics: ["CPUUtilization"] }, "enabledMetrics[0]", "GroupMinSize"],
    [{ desiredSizeType: "vcpu" }, "desiredSizeType", "instanceRequirements"],
    [
      { initialLifecycleHooks: [{ ...hook, roleArn: ROLE }] },
      "initialLifecycleHooks[0].roleArn",
      "without a target",
    ],
    [
      { initialLifecycleHooks: [{ ...hook, notificationTargetArn: "arn:aws:sqs:eu-west-1:123456789012:a" }] },
      "initialLifecycleHooks[0].roleArn",
      "is required",
    ],
    [
      { instanceMaintenancePolicy: healthy(50, 151) },
      "instanceMaintenancePolicy.maxHealthyPercentage",
      "over 100 above",
    ],
    [refresh(healthy(0, 110)), "instanceRefresh.preferences.maxHealthyPercentage", "over 100 above"],
    [refresh({ checkpointDelay: 60 }), "instanceRefresh.preferences.checkpointDelay", "without checkpoints"],
    [
      refresh({ checkpointPercentages: [50, 50] }),
      "instanceRefresh.preferences.checkpointPercentages",
      "does not rise",
    ],
    [
      spread({ spotAllocationStrategy: "cheapest" }),
      `${SPREAD}.spotAllocationStrategy`,
      "price-capacity-optimized",
    ],
    [
      spread({ onDemandAllocationStrategy: "prioritized" }, [{ instanceRequirements: NEEDS }]),
      `${SPREAD}.onDemandAllocationStrategy`,
      "no order",
    ],
    [
      spread({ onDemandPercentageAboveBaseCapacity: 101 }),
      `${SPREAD}.onDemandPercentageAboveBaseCapacity`,
      "0 to 100",
    ],
    [spread({ spotInstancePools: 21 }), `${SPREAD}.spotInstancePools`, "1 to 20"],
    [
      spread({ spotInstancePools: 2, spotAllocationStrategy: "capacity-optimized" }),
      `${SPREAD}.spotInstancePools`,
      "no effect",
    ],
    [spread({}, [LARGE, LARGE]), `${OVERRIDES}[1].instanceType`, "repeats"],
    [
      spread({}, [LARGE, { instanceType: "m5.xlarge", weightedCapacity: "2" }]),
      `${OVERRIDES}[0].weightedCapacity`,
      "is required",
    ],
    [spread({}, [{ ...LARGE, weightedCapacity: "0" }]), `${OVERRIDES}[0].weightedCapacity`, "1 to 999"],
    [spread({}, Array(5).fill({ instanceRequirements: NEEDS })), OVERRIDES, "4 sets"],
    [{ maxInstanceLifetime: 3600 }, "maxInstanceLifetime", "86400"],
    [{ initialLifecycleHooks: [hook, hook] }, "initialLifecycleHooks[1].name", "repeats"],
    [{ autoscalingGroupTags: many(48, String) }, "autoscalingGroupTags", "more than 50"],
  ],
  fargate: [
    [{}, "selectors", "is required"],
    [{ selectors: [] }, "selectors", "is empty"],
    [{ selectors: Array(6).fill({ namespace: "a" }) }, "selectors", "from 1 to 5"],
    [{ selectors: [{}] }, "selectors[0].namespace", "is required"],
    [{ selectors: [{ namespace: "Kube_System" }] }, "selectors[0].namespace", "lower-case"],
    [{ selectors: [{ namespace: "a", labels: { a: "b c" } }] }, "selectors[0].labels.a", "Give a value"],
    [{ selectors: [{ namespace: "a" }], name: "a.b" }, "name", "Fargate profile's name"],
    [{ selectors: [{ namespace: "a" }], name: "eks-jobs" }, "name", 'no "eks-"'],
  ],
};

const WARNINGS: [Kind, options: object, id: string, cluster?: Partial<ICluster>][] = [
  ["managed", {}, "cni-ipv6-policy", { ipFamily: "ipv6" }],
  ["managed", { amiId: "ami-1" }, "custom-ami-bootstrap"],
  ["managed", { amiType: "BOTTLEROCKET_x86_64_NVIDIA_FIPS" }, "unknown-ami-type"],
  ["managed", { launchTemplate: false, remoteAccess: { ec2SshKey: "k" } }, "open-ssh"],
  ["managed", { createPlacementGroup: true }, "placement-group-zones"],
  ["self", { metadataOptions: { instanceMetadataTags: "enabled" } }, "imds-tags"],
  ["self", { subnetIds: ["10.0.1.0/24"] }, "not-an-id"],
  ["managed", { vpcSecurityGroupIds: ["web"] }, "not-an-id"],
  ["managed", { tags: { Env: "a", env: "b" } }, "tag-case"],
  ["self", { metadataOptions: { httpTokens: "optional" } }, "imds-v1"],
  ["self", { launchTemplate: { existing: "lt-1" } }, "template-instance-profile"],
  ["fargate", { selectors: [{ namespace: "a", labels: many(6, String) }] }, "fargate-selector-labels"],
];

describe.each(Object.keys(MISTAKES) as Kind[])("%s", (kind) => {
  it.each(MISTAKES[kind].map(([options, prop, words, cluster]) => ({ options, prop, words, cluster })))(
    "refuses $prop: $words",
    ({ options, prop, words, cluster }) => {
      const problems = problemsOf(program(kind, options, cluster));
      expect(problems).toEqual([expect.stringContaining(`test/eks: groups.web.${prop} `)]);
      expect(problems[0]).toContain(words);
    },
  );
});

it.each(WARNINGS)("warns of %s %j as %s", (kind, options, id, cluster = {}) => {
  expect(warningsOf(program(kind, options, cluster))).toEqual([
    expect.stringContaining(`[warning id: ${id}]`),
  ]);
});

it.each<[Kind, object]>([
  ["managed", { name: "a".repeat(22) }],
  ["managed", { userData: "x".repeat(16_384) }],
  ["managed", { kubernetesVersion: "1.29", labels: { "node.kubernetes.io/lifecycle": "spot" } }],
  ["managed", { labels: many(51, String), updateConfig: { maxUnavailable: 3 } }],
  [
    "managed",
    {
      amiType: "BOTTLEROCKET_ARM_64_NVIDIA",
      amiReleaseVersion: "1.52.0-b7ac6e1a",
      instanceTypes: ["g5g.xlarge"],
    },
  ],
  ["self", { instanceMaintenancePolicy: healthy(50, 150), healthCheckType: "ELB,EBS" }],
  [
    "self",
    spread({ spotInstancePools: 0, spotAllocationStrategy: "capacity-optimized-prioritized" }, [LARGE]),
  ],
  ["self", disk({ volumeType: "gp3", throughput: 750 })],
  [
    "self",
    statement({ condition: [{ test: "ForAllValues:StringNotLikeIfExists", variable: "a", values: ["b"] }] }),
  ],
  ["self", { minSize: 0, desiredSize: 0, maxSize: 0 }],
  ["self", { ...AL2, bootstrapExtraArgs: "--a 'x\ny' \\\n --b" }],
  ["fargate", { selectors: Array(5).fill({ namespace: "prod-*", labels: { "a?": "*" } }) }],
])("accepts %s at the edge of a rule, case %#", (kind, options) => {
  expect(warningsOf(program(kind, options))).toEqual([]);
});

it("reports a long key as the key that was written", () => {
  const key = "a".repeat(30);
  expect(problemsOf(program("managed", {}, {}, key))).toEqual([
    `test/eks: groups.${key} has 30 characters, which takes the IAM role's name prefix past its limit of 38. ` +
      "Shorten it to 22 characters, or set iamRole.name, or set iamRole.useNamePrefix to false.",
  ]);
});

it("refuses a token for the AMI type, which decides the form of the user data", () => {
  const problems = problemsOf((stack) =>
    program("managed", { amiType: variable(stack, "ami", "x").stringValue })(stack),
  );
  expect(problems).toEqual([expect.stringContaining("groups.web.amiType is a token")]);
});

it("refuses a second access entry for one role", () => {
  const problems = problemsOf((stack) => {
    const cluster = plainCluster(stack);
    for (const key of ["one", "two"]) ADD.self(cluster, key, { iamRole: { existing: ROLE } }, "groups");
  });
  expect(problems).toEqual([expect.stringMatching(/groups.two.iamRole.existing .*one access entry/)]);
});

it("refuses what a local cluster on Outposts cannot have", () => {
  const problems = problemsOf((stack) => {
    const cluster = plainCluster(stack);
    clusterState(cluster).outpost = true;
    ADD.managed(cluster, "one", {});
    ADD.self(cluster, "two", {});
    ADD.fargate(cluster, "three", { selectors: [{ namespace: "a" }] });
  });
  expect(problems).toEqual([
    expect.stringMatching(/one: .*Outposts/),
    expect.stringMatching(/three: .*Outposts/),
  ]);
});

it.each<[Kind, object]>([
  ["managed", { useNamePrefix: false }],
  ["self", { useNamePrefix: false }],
  ["fargate", { selectors: [{ namespace: "a" }] }],
])("refuses one name for two of the kind %s", (kind, options) => {
  const problems = problemsOf((stack) => {
    const cluster = plainCluster(stack);
    for (const key of ["one", "two"]) ADD[kind](cluster, key, { ...options, name: "same" } as any, "groups");
  });
  expect(problems).toEqual([expect.stringMatching(/groups.two.name gives a second .* the name "same"/)]);
});
