// Configurations that together set every prop, each to something other than its default.
import path from "node:path";
import type {
  EksManagedNodeGroupOptions,
  FargateProfileOptions,
  SelfManagedNodeGroupOptions,
} from "../../../src/eks/compute/index.js";

export const TEMPLATE_FILE = path.join(__dirname, "user-data.tftpl");

const arn = (service: string, resource: string): string =>
  `arn:aws:${service}:${service === "iam" ? "" : "eu-west-1"}:123456789012:${resource}`;
const trust = (Sid: string): string =>
  JSON.stringify({
    Version: "2012-10-17",
    Statement: [
      { Sid, Effect: "Allow", Action: "sts:AssumeRole", Principal: { Service: "ssm.amazonaws.com" } },
    ],
  });

const iamRole = {
  name: "own-role",
  useNamePrefix: false,
  path: "/nodes/",
  description: "Our nodes",
  tags: { Role: "tag" },
  permissionsBoundary: arn("iam", "policy/boundary"),
  maxSessionDuration: 7200,
  attachCniPolicy: false,
  additionalPolicies: { extra: arn("iam", "policy/extra") },
  policyStatements: [{ actions: ["s3:GetObject"], resources: ["*"] }],
  sourceAssumePolicyDocuments: [trust("Source")],
  overrideAssumePolicyDocuments: [trust("Override")],
};

const rules = {
  web: {
    name: "web-rule",
    description: "Web",
    ipProtocol: "udp",
    fromPort: 80,
    toPort: 81,
    cidrIpv4: "10.1.0.0/16",
    tags: { Rule: "tag" },
  },
  six: { fromPort: 443, cidrIpv6: "fd00::/64" },
  list: { fromPort: 444, prefixListId: "pl-1" },
  peer: { toPort: 445, referencedSecurityGroupId: "sg-peer" },
  own: { fromPort: 446, self: true },
};

const part = {
  content: "#!/bin/sh\ntrue\n",
  contentType: "text/x-shellscript",
  filename: "a.sh",
  mergeType: "list(append)",
};

const shared = {
  name: "own-name",
  useNamePrefix: false,
  region: "us-east-1",
  tags: { Team: "web" },
  subnetIds: ["subnet-c"],
  minSize: 0,
  maxSize: 7,
  desiredSize: 2,
  ignoreDesiredSizeChanges: false,
  kubernetesVersion: "1.31",
  vpcSecurityGroupIds: ["sg-more"],
  attachNodeSecurityGroup: false,
  attachClusterPrimarySecurityGroup: true,
  securityGroup: {
    name: "own-sg",
    useNamePrefix: false,
    description: "Ours",
    tags: { Group: "tag" },
    ingressRules: rules,
    egressRules: rules,
  },
  iamRole,
  launchTemplate: {
    name: "own-template",
    useNamePrefix: false,
    description: "Our template",
    tags: { Template: "tag" },
    version: "4",
    defaultVersion: 3,
  },
  blockDeviceMappings: {
    root: {
      deviceName: "/dev/xvda",
      ebs: {
        deleteOnTermination: true,
        iops: 4000,
        kmsKeyId: "alias/disk",
        snapshotId: "snap-1",
        throughput: 150,
        volumeInitializationRate: 200,
        volumeSize: 75,
        volumeType: "gp3",
      },
    },
    data: { deviceName: "/dev/xvdd", ebs: { encrypted: true, volumeSize: 10 } },
    scratch: { deviceName: "/dev/xvdc", noDevice: "true", virtualName: "ephemeral0" },
  },
  capacityReservationSpecification: { capacityReservationPreference: "none" },
  cpuOptions: { amdSevSnp: "enabled", coreCount: 2, threadsPerCore: 1 },
  creditSpecification: { cpuCredits: "unlimited" },
  disableApiTermination: true,
  ebsOptimized: true,
  enclaveOptions: { enabled: true },
  enableMonitoring: true,
  kernelId: "aki-1",
  keyName: "ssh-key",
  licenseSpecifications: [{ licenseConfigurationArn: arn("license-manager", "license-configuration:lic-1") }],
  maintenanceOptions: { autoRecovery: "disabled" },
  metadataOptions: {
    httpProtocolIpv6: "enabled",
    httpPutResponseHopLimit: 2,
    httpTokens: "optional",
    instanceMetadataTags: "enabled",
    httpEndpoint: "enabled",
  },
  networkInterfaces: [
    {
      associateCarrierIpAddress: false,
      associatePublicIpAddress: true,
      connectionTrackingSpecification: { tcpEstablishedTimeout: 600, udpStreamTimeout: 90, udpTimeout: 45 },
      deleteOnTermination: true,
      description: "First card",
      deviceIndex: 0,
      enaSrdSpecification: { enaSrdEnabled: true, enaSrdUdpSpecification: { enaSrdUdpEnabled: true } },
      interfaceType: "interface",
      ipv4AddressCount: 2,
      ipv4PrefixCount: 3,
      ipv6AddressCount: 4,
      ipv6PrefixCount: 5,
      networkCardIndex: 0,
      primaryIpv6: true,
      securityGroups: ["sg-card"],
    },
    {
      deviceIndex: 1,
      ipv4Addresses: ["10.0.0.9"],
      ipv4Prefixes: ["10.0.1.0/28"],
      ipv6Addresses: ["fd00::9"],
      ipv6Prefixes: ["fd00:1::/80"],
      networkInterfaceId: "eni-1",
      privateIpAddress: "10.0.0.8",
    },
  ],
  placement: {
    affinity: "host",
    availabilityZone: "us-east-1a",
    groupName: "their-group",
    hostId: "h-1",
    partitionNumber: 2,
    spreadDomain: "rack",
    tenancy: "host",
  },
  privateDnsNameOptions: {
    enableResourceNameDnsARecord: true,
    enableResourceNameDnsAaaaRecord: true,
    hostnameType: "resource-name",
  },
  ramDiskId: "ari-1",
  tagSpecifications: ["instance"],
  cloudinitPreNodeadm: [part],
} as const;

const efa = {
  enableEfaSupport: true,
  efaIndices: [0, 2],
  subnetIds: ["subnet-c"],
  updateLaunchTemplateDefaultVersion: false,
  capacityReservationSpecification: { capacityReservationTarget: { capacityReservationId: "cr-1" } },
  instanceMarketOptions: { marketType: "capacity-block" },
};

const scripts = {
  amiType: "AL2_x86_64",
  amiId: "ami-1",
  preBootstrapUserData: "echo before\n",
  postBootstrapUserData: "echo after\n",
  bootstrapExtraArgs: "--use-max-pods false",
  createPlacementGroup: true,
  placement: { hostResourceGroupArn: arn("resource-groups", "group/hosts") },
  capacityReservationSpecification: {
    capacityReservationTarget: {
      capacityReservationResourceGroupArn: arn("resource-groups", "group/reserved"),
    },
  },
};

const existing = {
  iamRole: { existing: arn("iam", "role/theirs") },
  launchTemplate: { existing: "lt-1", version: "9" },
};

const managed: Record<string, EksManagedNodeGroupOptions> = {
  full: {
    ...shared,
    amiReleaseVersion: "1.31.0-20250101",
    capacityType: "SPOT",
    instanceTypes: ["m6a.large", "m6i.large"],
    forceUpdateVersion: true,
    labels: { "example.com/Tier": "web" },
    taints: { only: { key: "dedicated", value: "web", effect: "NO_SCHEDULE" } },
    updateConfig: { maxUnavailable: 2 },
    nodeRepairConfig: {
      maxParallelNodesRepairedCount: 2,
      maxUnhealthyNodeThresholdCount: 3,
      nodeRepairConfigOverrides: [
        {
          minRepairWaitTimeMins: 30,
          nodeMonitoringCondition: "AcceleratedHardwareReady",
          nodeUnhealthyReason: "NvidiaXID13Error",
          repairAction: "Replace",
        },
      ],
    },
    timeouts: { create: "10m", update: "11m", delete: "12m" },
  },
  efa: {
    ...efa,
    capacityType: "CAPACITY_BLOCK",
    instanceTypes: ["p5.48xlarge"],
    amiType: "AL2023_x86_64_NVIDIA",
  },
  "plain-efa": {
    enableEfaSupport: true,
    enableEfaOnly: false,
    securityGroup: false,
    instanceTypes: ["p4d.24xlarge"],
  },
  scripts: { ...scripts, enableBootstrapUserData: true, nodeRepairConfig: { enabled: false } },
  nodeadm: { amiId: "ami-2", enableBootstrapUserData: true, cloudinitPostNodeadm: [part] },
  template: { amiId: "ami-3", amiType: "CUSTOM", userDataTemplatePath: TEMPLATE_FILE },
  whole: { amiType: "BOTTLEROCKET_x86_64", userData: "[settings]\nmotd = 'hello'\n" },
  existing: {
    ...existing,
    useLatestAmiReleaseVersion: false,
    updateConfig: { maxUnavailablePercentage: 50 },
  },
  bare: {
    launchTemplate: false,
    amiType: "WINDOWS_CORE_2022_x86_64",
    diskSize: 50,
    remoteAccess: { ec2SshKey: "ssh-key", sourceSecurityGroupIds: ["sg-bastion"] },
    nodeRepairConfig: { maxParallelNodesRepairedPercentage: 20, maxUnhealthyNodeThresholdPercentage: 30 },
  },
};

const range = (min: number): { min: number; max: number } => ({ min, max: min * 2 });
const needs = { memoryMib: range(2048), vcpuCount: range(2) };
const instanceRequirements = {
  ...needs,
  acceleratorCount: range(1),
  acceleratorManufacturers: ["nvidia"],
  acceleratorNames: ["t4"],
  acceleratorTotalMemoryMib: range(1000),
  acceleratorTypes: ["gpu"],
  allowedInstanceTypes: ["g4dn.*"],
  bareMetal: "excluded",
  baselineEbsBandwidthMbps: range(100),
  burstablePerformance: "excluded",
  cpuManufacturers: ["intel"],
  instanceGenerations: ["current"],
  localStorage: "required",
  localStorageTypes: ["ssd"],
  maxSpotPriceAsPercentageOfOptimalOnDemandPrice: 70,
  memoryGibPerVcpu: range(1.5),
  networkBandwidthGbps: range(5),
  networkInterfaceCount: range(3),
  onDemandMaxPricePercentageOverLowestPrice: 30,
  requireHibernateSupport: true,
  totalLocalStorageGb: range(50),
};
const otherRequirements = {
  ...needs,
  excludedInstanceTypes: ["t2.*"],
  spotMaxPricePercentageOverLowestPrice: 40,
};

const self: Record<string, SelfManagedNodeGroupOptions> = {
  full: {
    ...shared,
    instanceType: "m6a.large",
    instanceInitiatedShutdownBehavior: "terminate",
    instanceMarketOptions: {
      marketType: "spot",
      spotOptions: {
        blockDurationMinutes: 60,
        instanceInterruptionBehavior: "terminate",
        maxPrice: "0.5",
        spotInstanceType: "one-time",
        validUntil: "2030-01-01T00:00:00Z",
      },
    },
    cloudinitPostNodeadm: [part],
    autoscalingGroupTags: { Scaler: "on" },
    capacityRebalance: true,
    context: "reserved",
    defaultInstanceWarmup: 120,
    enabledMetrics: ["GroupMinSize"],
    metricsGranularity: "1Minute",
    forceDelete: true,
    healthCheckGracePeriod: 90,
    healthCheckType: "ELB",
    ignoreFailedScalingActivities: true,
    initialLifecycleHooks: [
      {
        name: "drain",
        lifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING",
        defaultResult: "CONTINUE",
        heartbeatTimeout: 60,
        notificationMetadata: '{"a":"b"}',
        notificationTargetArn: arn("sqs", "hooks"),
        roleArn: arn("iam", "role/hooks"),
      },
    ],
    instanceMaintenancePolicy: { minHealthyPercentage: 90, maxHealthyPercentage: 120 },
    instanceRefresh: {
      strategy: "ReplaceRootVolume",
      triggers: ["tag"],
      preferences: {
        alarmSpecification: { alarms: ["errors"] },
        autoRollback: true,
        checkpointDelay: 600,
        checkpointPercentages: [50, 100],
        instanceWarmup: 300,
        maxHealthyPercentage: 150,
        minHealthyPercentage: 80,
        scaleInProtectedInstances: "Refresh",
        skipMatching: true,
        standbyInstances: "Terminate",
      },
    },
    maxInstanceLifetime: 604800,
    placementGroup: "their-group",
    protectFromScaleIn: true,
    suspendedProcesses: ["AZRebalance"],
    terminationPolicies: ["OldestInstance"],
    timeouts: { delete: "12m" },
  },
  efa: { ...efa, instanceType: "p5.48xlarge" },
  "plain-efa": { enableEfaSupport: true, enableEfaOnly: false, instanceType: "p4d.24xlarge" },
  scripts,
  template: {
    amiType: "WINDOWS_FULL_2019_x86_64",
    userDataTemplatePath: TEMPLATE_FILE,
    instanceRefresh: false,
  },
  whole: { amiType: "CUSTOM", amiId: "ami-3", userData: "#!/bin/sh\njoin\n", createAutoscalingGroup: false },
  bottlerocket: {
    amiType: "BOTTLEROCKET_x86_64",
    additionalClusterDnsIps: ["169.254.20.10"],
    availabilityZones: ["eu-west-1a"],
  },
  profile: {
    iamRole: { existing: arn("iam", "role/in-profile") },
    instanceProfile: { existing: arn("iam", "instance-profile/theirs") },
  },
  existing: { ...existing, createAccessEntry: false },
  attributes: { instanceRequirements, useMixedInstancesPolicy: true, desiredSizeType: "vcpu" },
  mixed: {
    instanceRequirements: otherRequirements,
    mixedInstancesPolicy: {
      instancesDistribution: {
        onDemandAllocationStrategy: "lowest-price",
        onDemandBaseCapacity: 1,
        onDemandPercentageAboveBaseCapacity: 20,
        spotAllocationStrategy: "lowest-price",
        spotInstancePools: 3,
        spotMaxPrice: "0.4",
      },
      launchTemplate: {
        override: [
          {
            instanceType: "m7g.large",
            weightedCapacity: "2",
            launchTemplateSpecification: { launchTemplateId: "lt-2", version: "5" },
          },
          { instanceRequirements, launchTemplateSpecification: { launchTemplateName: "other" } },
          { instanceRequirements: otherRequirements },
        ],
      },
    },
  },
};

const fargate: Record<string, FargateProfileOptions> = {
  full: {
    name: "own-name",
    region: "us-east-1",
    tags: { Team: "web" },
    selectors: [{ namespace: "prod-*", labels: { "example.com/Tier": "web" } }],
    subnetIds: ["subnet-c"],
    iamRole,
    timeouts: { create: "20m", delete: "21m" },
  },
  existing: { selectors: [{ namespace: "default" }], iamRole: existing.iamRole },
};

export const EVERY_PROP = { managed, self, fargate };
