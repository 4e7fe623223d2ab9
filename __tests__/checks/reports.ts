// Public reports, each as the README's program with the reporter's setting. None was reproduced on AWS.
import { AwsAuth, AwsEbsCsiDriver } from "../../src/index.js";
import { BOTTLEROCKET, cni, DISCOVERY, disk, IPV6, ISOLATED, oneOf } from "./program.js";
import { ROLE, tainted, WINDOWS, type Change, type Mistake } from "./program.js";

const windows = (deviceName: string): Change => ({
  addons: cni({ enableWindowsIpam: "true" }),
  more: ({ cluster }) =>
    cluster.addSelfManagedNodeGroup("windows", {
      amiType: WINDOWS,
      ...disk(deviceName, { volumeSize: 150 }),
    }),
});
const bottlerocketRoot = (root: string): Change => ({
  nodeClass: {
    ...BOTTLEROCKET,
    blockDeviceMappings: Object.entries({ "/dev/xvda": "4Gi", "/dev/xvdb": "100Gi" }).map(
      ([deviceName, volumeSize]) => ({ deviceName, ebs: { volumeSize }, rootVolume: deviceName === root }),
    ),
  },
});
const cloudwatch = (serviceAccount: string): Change => ({
  addons: {
    "amazon-cloudwatch-observability": { podIdentityAssociation: [{ roleArn: ROLE, serviceAccount }] },
  },
});
const nodeEntry = (type: string): Change => ({
  karpenter: { createAccessEntry: false },
  more: ({ cluster, karpenter }) =>
    cluster.addAccessEntry("nodes", { principalArn: karpenter.nodeIamRoleArn!, type }),
});
const autoModeEntry = (nodePools: string[]): Change => ({
  karpenter: false,
  cluster: { computeConfig: { enabled: true, nodePools } },
  more: ({ cluster }) =>
    cluster.addAccessEntry("nodes", { principalArn: cluster.nodeIamRoleArn!, type: "EC2" }),
});
const endpoints = (...more: string[]): Change => ({
  ...ISOLATED,
  vpc: {
    enableNatGateway: false,
    endpoints: { services: ["ec2", "ecr.api", "ecr.dkr", "eks-auth", "sqs", "ssm", ...more] },
  },
});
const dnsToleration = (toleration: object): Change => ({
  addons: { coredns: { configurationValues: { tolerations: [{ key: "dedicated", ...toleration }] } } },
});

const ALLOW_LIST = { endpointPublicAccessCidrs: ["203.0.113.7/32"] };
const BY_TAG = [{ tags: DISCOVERY }];
const POD_ENI = cni({ env: { ENABLE_POD_ENI: "true" } });
const CUSTOM_NETWORK = cni({
  env: { AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG: "true" },
  eniConfig: { create: true },
});
const MAX_PODS: Change = {
  nodeClass: { kubelet: { maxPods: 110 } },
  requirements: [oneOf("node.kubernetes.io/instance-type", "m5.large")],
};
const CONFIG_MAP: Change = {
  karpenter: false,
  cluster: { authenticationMode: "CONFIG_MAP", selfManagedNodeGroups: { own: {} } },
};
const DEDICATED: Change = {
  karpenter: false,
  system: tainted("dedicated"),
  addons: dnsToleration({ operator: "Exists" }).addons,
};
const EBS_CHART: Change = { more: ({ stack, cluster }) => new AwsEbsCsiDriver(stack, "ebs", { cluster }) };

export const MISTAKES: Mistake[] = [
  [
    "eksctl#4980: an IPv6 cluster with a type that is not Nitro",
    { ...IPV6, system: { instanceTypes: ["t2.medium"] } },
    /instanceTypes.*t2\.medium.*ipFamily.*needs-nitro/,
    { ...IPV6, system: { instanceTypes: ["t3.medium"] } },
  ],
  [
    "eksctl#4806: a class selects subnets by a tag that none has",
    { nodeClass: { subnetSelectorTerms: BY_TAG } },
    /subnetSelectorTerms.*privateSubnetTags.*selector-matches-nothing/,
    { nodeClass: { subnetSelectorTerms: BY_TAG }, vpc: { privateSubnetTags: DISCOVERY } },
  ],
  [
    "eksctl#4238: a GPU type with Bottlerocket's standard image",
    { system: { amiType: "BOTTLEROCKET_x86_64", instanceTypes: ["g4dn.xlarge"] } },
    /g4dn\.xlarge.*amiType.*no-accelerator-driver/,
    { system: { amiType: "BOTTLEROCKET_x86_64_NVIDIA", instanceTypes: ["g4dn.xlarge"] } },
  ],
  [
    "eksctl#4973: an arm64 GPU type with an x86 image",
    { system: { amiType: "AL2023_x86_64_NVIDIA", instanceTypes: ["g5g.xlarge"] } },
    /g5g\.xlarge.*arm64.*\[error]/,
    { system: { amiType: "AL2023_ARM_64_NVIDIA", instanceTypes: ["g5g.xlarge"] } },
  ],
  [
    "eksctl#3588: self-managed nodes that aws-auth lacks",
    CONFIG_MAP,
    /AwsAuth.*nodes-without-access/,
    { ...CONFIG_MAP, more: ({ stack, cluster }) => new AwsAuth(stack, "auth", { cluster }) },
  ],
  [
    "terraform-aws-eks#1867: an allow-list on the only endpoint",
    { cluster: { ...ALLOW_LIST, endpointPrivateAccess: false } },
    /endpointPublicAccessCidrs.*endpointPrivateAccess.*api-unreachable/,
    { cluster: ALLOW_LIST },
  ],
  [
    "terraform-aws-eks#1195: Linux's root device on Windows",
    windows("/dev/xvda"),
    /deviceName.*\/dev\/sda1.*disk-not-used/,
    windows("/dev/sda1"),
  ],
  [
    "terraform-aws-eks#3520: a service account that the add-on lacks",
    cloudwatch("amazon-cloudwatch"),
    /serviceAccount.*cloudwatch-agent.*addon-service-account/,
    cloudwatch("cloudwatch-agent"),
  ],
  [
    "terraform-aws-eks#2474: private subnets with no NAT",
    { vpc: { enableNatGateway: false } },
    /enableNatGateway.*no-egress/,
    ISOLATED,
  ],
  [
    "terraform-aws-eks#3420: AL2's user data on AL2023",
    { system: { preBootstrapUserData: "export USE_MAX_PODS=false\n" } },
    /preBootstrapUserData has no effect on AL2023/,
    {
      system: { cloudinitPreNodeadm: [{ contentType: "text/x-shellscript", content: "#!/bin/sh\ntrue\n" }] },
    },
  ],
  [
    "terraform-aws-eks#3241: an entry for Auto Mode's role, beside a built-in pool",
    autoModeEntry(["system"]),
    /principalArn.*computeConfig\.nodePools.*duplicate-access-entry/,
    autoModeEntry([]),
  ],
  [
    "terraform-aws-eks#1989: the EBS driver as an add-on and as a chart",
    { ...EBS_CHART, addons: { "aws-ebs-csi-driver": { serviceAccountRoleArn: ROLE } } },
    /installs the same objects/,
    EBS_CHART,
  ],
  [
    "karpenter-provider-aws#6650: a class selects security groups by a tag that none has",
    { nodeClass: { securityGroupSelectorTerms: BY_TAG } },
    /securityGroupSelectorTerms.*nodeSecurityGroup\.tags.*selector-matches-nothing/,
    {
      nodeClass: { securityGroupSelectorTerms: BY_TAG },
      cluster: { nodeSecurityGroup: { tags: DISCOVERY } },
    },
  ],
  [
    "karpenter-provider-aws#8535: rootVolume on Bottlerocket's system disk",
    bottlerocketRoot("/dev/xvda"),
    /rootVolume.*\/dev\/xvdb.*disk-not-used/,
    bottlerocketRoot("/dev/xvdb"),
  ],
  [
    "karpenter-provider-aws#2273: custom networking, which takes an interface from each node",
    { addons: CUSTOM_NETWORK },
    /reservedENIs.*CUSTOM_NETWORK_CFG.*more-pods-than-addresses/,
    { addons: CUSTOM_NETWORK, karpenter: { values: { settings: { reservedENIs: "1" } } } },
  ],
  [
    "karpenter-provider-aws#6380: maxPods above a type's addresses",
    MAX_PODS,
    /m5\.large.*29.*maxPods.*more-pods-than-addresses/,
    { ...MAX_PODS, addons: cni({ env: { ENABLE_PREFIX_DELEGATION: "true" } }) },
  ],
  [
    "karpenter-provider-aws#7558: a standard access entry for the nodes' role",
    nodeEntry("STANDARD"),
    /STANDARD.*EC2_LINUX.*nodes-without-access/,
    nodeEntry("EC2_LINUX"),
  ],
  [
    "karpenter-provider-aws#5740: no endpoint for EKS",
    endpoints(),
    /eks.*endpoints\.additionalServices.*missing-endpoint/,
    endpoints("eks"),
  ],
  [
    "containers-roadmap#1554: security groups for pods on a burstable type",
    { addons: POD_ENI, system: { instanceTypes: ["t3.large"] } },
    /t3\.large.*ENABLE_POD_ENI.*no-pod-interfaces/,
    { addons: POD_ENI },
  ],
  [
    "containers-roadmap#2712: Pod Identity on the cert-manager add-on",
    {
      addons: {
        "cert-manager": { podIdentityAssociation: [{ roleArn: ROLE, serviceAccount: "cert-manager" }] },
      },
    },
    /podIdentityAssociation.*addon-service-account/,
    { addons: { "cert-manager": {} } },
  ],
  [
    "containers-roadmap#2311: the snapshot controller, and only tainted nodes",
    { ...DEDICATED, addons: { ...DEDICATED.addons, "snapshot-controller": {} } },
    /snapshot-controller.*taint dedicated.*pods-nowhere-to-run/,
    DEDICATED,
  ],
  [
    "containers-roadmap#2167: a toleration with an effect as its operator",
    dnsToleration({ operator: "NoSchedule" }),
    /tolerations\[0]\.operator.*addon-configuration/,
    dnsToleration({ effect: "NoSchedule" }),
  ],
];

/** Reports whose fix is something in the output: the program, and text that its JSON has to hold. */
export const SUPPLIED: [title: string, change: Change, holds: string][] = [
  [
    "terraform-aws-eks#1031: security groups for pods need a policy on the cluster's role",
    { addons: POD_ENI },
    "policy/AmazonEKSVPCResourceController",
  ],
  [
    "terraform-aws-eks#3557: the metrics-server add-on listens on 10251",
    { addons: { "metrics-server": {} } },
    '"from_port":10251',
  ],
];
