// Two right props that do not fit together. Each has its nearest right program, which stays silent.
import { IamRolePolicyAttachment } from "@cdktf/provider-aws/lib/iam-role-policy-attachment/index.js";
import { Route } from "@cdktf/provider-aws/lib/route/index.js";
import { describe, expect, test } from "vitest";
import * as lib from "../../src/index.js";
import { AGENT, BOTTLEROCKET, cni, DISCOVERY, disk, expectCaught, ISOLATED, messagesOf } from "./program.js";
import { oneOf, ROLE, tainted, WINDOWS, type Change, type Mistake } from "./program.js";

type AddonClass = new (scope: any, id: string, props: any) => unknown;

const adding =
  (type: AddonClass, props: object = {}): Change["more"] =>
  ({ stack, cluster }) =>
    new type(stack, "added", { cluster, ...props });
const manifest = (data: object): Change["more"] => adding(lib.KubernetesManifest, { manifest: data });
const chart = (props: object): Change => ({
  more: adding(lib.HelmChart, {
    chart: "app",
    repository: "https://charts.example.com",
    version: "1.2.3",
    ...props,
  }),
});
const onFargate = (...namespaces: string[]): lib.EksClusterProps["fargateProfiles"] => ({
  some: { selectors: namespaces.map((namespace) => ({ namespace })) },
});
const onlyFargate = (namespace: string): Change => ({
  karpenter: false,
  cluster: { eksManagedNodeGroups: {}, fargateProfiles: onFargate(namespace) },
});
const entry = (principalArn: string, policy: string): Change["cluster"] => ({
  enableClusterCreatorAdminPermissions: false,
  accessEntries: {
    only: {
      principalArn,
      policyAssociations: {
        one: {
          policyArn: `arn:aws:eks::aws:cluster-access-policy/${policy}`,
          accessScope: { type: "cluster" },
        },
      },
    },
  },
});
const nodeConfig = (version: string, contentType?: string): Change => ({
  system: {
    cloudinitPreNodeadm: [
      { contentType, content: `apiVersion: node.eks.aws/${version}\nkind: NodeConfig\nspec: {}\n` },
    ],
  },
});
const secretStore = (version: string, chartVersion?: string): Change => ({
  more: adding(lib.ExternalSecrets, {
    version: chartVersion,
    manifests: {
      store: {
        apiVersion: `external-secrets.io/${version}`,
        kind: "ClusterSecretStore",
        metadata: { name: "aws" },
      },
    },
  }),
});
const rawPool = (requirement: object, group = "karpenter.k8s.aws"): Change["more"] =>
  manifest({
    apiVersion: "karpenter.sh/v1",
    kind: "NodePool",
    metadata: { name: "raw" },
    spec: { template: { spec: { nodeClassRef: { group, name: "default" }, requirements: [requirement] } } },
  });

const ADMIN = "AmazonEKSClusterAdminPolicy";
const NODE_CONFIG = "application/node.eks.aws";
const CRITICAL = "CriticalAddonsOnly";
const ALL_TAINTED: Change = {
  system: tainted(CRITICAL),
  poolTaints: [{ key: "batch", effect: "NoSchedule" }],
};
const TOLERANT = { tolerations: [{ key: CRITICAL, operator: "Exists" }] };
const ONE_NODE = { minSize: 1, desiredSize: 1 };
const IPAM = cni({ enableWindowsIpam: "true" });
const WITH_WINDOWS: Change["more"] = ({ cluster }) =>
  cluster.addManagedNodeGroup("windows", { amiType: WINDOWS });
const CUSTOM = { env: { AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG: "true" } };
const ENI_CONFIG = {
  apiVersion: "crd.k8s.amazonaws.com/v1alpha1",
  kind: "ENIConfig",
  metadata: { name: "eu-west-1a" },
};
const STRICT = { enableRecommendedRules: false };
const EGRESS = {
  all: { type: "egress", protocol: "-1", fromPort: 0, toPort: 0, cidrBlocks: ["0.0.0.0/0"] },
} as const;
const AUTO_MODE: Change = {
  karpenter: false,
  cluster: { computeConfig: { enabled: true, nodePools: ["system"] } },
};
const TAGS = { Team: "platform" };
const SSO = "AWSReservedSSO_Admin_1f9ff11932198c00";
const MIRROR = { image: { repository: "111122223333.dkr.ecr.eu-west-1.amazonaws.com/mirror" } };
const EBS_POLICY = { ebs: "arn:aws:iam::aws:policy/service-role/AmazonEBSCSIDriverPolicy" };

describe("does each node launch and join?", () => {
  test.each<Mistake>([
    [
      "a GPU type with the standard image",
      { system: { instanceTypes: ["g5.xlarge"] } },
      /instanceTypes has g5\.xlarge.*amiType.*no-accelerator-driver/,
      { system: { instanceTypes: ["g5.xlarge"], amiType: "AL2023_x86_64_NVIDIA" } },
    ],
    [
      "a Neuron type with the NVIDIA image",
      { system: { instanceTypes: ["inf2.xlarge"], amiType: "AL2023_x86_64_NVIDIA" } },
      /NEURON variant/,
      { system: { instanceTypes: ["inf2.xlarge"], amiType: "BOTTLEROCKET_x86_64" } },
    ],
    [
      "EFA on a type with none",
      { system: { instanceTypes: ["c5n.large"], enableEfaSupport: true, createPlacementGroup: false } },
      /c5n\.large.*enableEfaSupport/,
      { system: { instanceTypes: ["c5n.18xlarge"], enableEfaSupport: true, createPlacementGroup: false } },
    ],
    [
      "Bottlerocket with only its system disk enlarged",
      { system: { amiType: "BOTTLEROCKET_x86_64", ...disk("/dev/xvda", { volumeSize: 100 }) } },
      /\/dev\/xvdb.*disk-not-used/,
      { system: { amiType: "BOTTLEROCKET_x86_64", ...disk("/dev/xvdb", { volumeSize: 100 }) } },
    ],
    [
      "a root volume smaller than its image",
      { system: disk("/dev/xvda", { volumeSize: 10 }) },
      /volumeSize is 10 GiB.*root-volume/,
      { system: disk("/dev/xvda", { volumeSize: 20 }) },
    ],
    [
      "a diskSize smaller than its image",
      { system: { launchTemplate: false, diskSize: 10 } },
      /diskSize is 10 GiB/,
      { system: { launchTemplate: false, diskSize: 10, amiType: "BOTTLEROCKET_x86_64" } },
    ],
    [
      "a root volume that cannot boot",
      { system: disk("/dev/xvda", { volumeType: "st1" }) },
      /volumeType is "st1".*root-volume/,
      { system: disk("/dev/xvdc", { volumeType: "st1", volumeSize: 500 }) },
    ],
    [
      "IOPS on a class's gp2 volume",
      {
        nodeClass: {
          blockDeviceMappings: [
            { deviceName: "/dev/xvda", ebs: { volumeSize: "50Gi", volumeType: "gp2", iops: 3000 } },
          ],
        },
      },
      /iops has no effect.*volume-settings/,
      {
        nodeClass: {
          blockDeviceMappings: [
            { deviceName: "/dev/xvda", ebs: { volumeSize: "50Gi", volumeType: "gp3", iops: 3000 } },
          ],
        },
      },
    ],
    [
      "six security groups",
      { system: { vpcSecurityGroupIds: ["sg-1", "sg-2", "sg-3", "sg-4", "sg-5"] } },
      /6 security groups.*too-many-security-groups/,
      { system: { vpcSecurityGroupIds: ["sg-1", "sg-2", "sg-3", "sg-4"] } },
    ],
    [
      "a zone without EKS",
      { vpc: { azs: ["use1-az1", "use1-az2", "use1-az3"] } },
      /subnetIds has a subnet in use1-az3.*azs.*\[error]/,
      {
        vpc: { azs: ["use1-az1", "use1-az2", "use1-az3"] },
        cluster: (vpc) => ({ controlPlaneSubnetIds: vpc.privateSubnets.slice(0, 2) }),
      },
    ],
    [
      "the capacity type ondemand alone",
      { requirements: [oneOf("karpenter.sh/capacity-type", "ondemand")] },
      /Did you mean "on-demand".*\[error]/,
      { requirements: [oneOf("karpenter.sh/capacity-type", "on-demand")] },
    ],
    [
      "the capacity type ondemand beside spot",
      { requirements: [oneOf("karpenter.sh/capacity-type", "spot", "ondemand")] },
      /"ondemand".*unknown-label-value/,
      { requirements: [oneOf("karpenter.sh/capacity-type", "spot", "on-demand")] },
    ],
    [
      "the same in a plain manifest",
      { more: rawPool(oneOf("karpenter.sh/capacity-type", "ondemand")) },
      /manifest\.spec\.template\.spec\.requirements\[0] has "ondemand"/,
      { more: rawPool(oneOf("karpenter.sh/capacity-type", "on-demand")) },
    ],
    [
      "a zone of another region",
      { requirements: [oneOf("topology.kubernetes.io/zone", "us-west-2a")] },
      /region is eu-west-1.*no-subnet-in-zone/,
      { requirements: [oneOf("topology.kubernetes.io/zone", "eu-west-1a")] },
    ],
    [
      "memory in GiB",
      { requirements: [oneOf("karpenter.k8s.aws/instance-memory", "16", "32")] },
      /MiB.*no-instance-type/,
      { requirements: [oneOf("karpenter.k8s.aws/instance-memory", "16384")] },
    ],
    [
      "a GPU among general-purpose types",
      {
        requirements: [
          oneOf("karpenter.k8s.aws/instance-category", "m"),
          oneOf("karpenter.k8s.aws/instance-gpu-manufacturer", "nvidia"),
        ],
      },
      /no-instance-type/,
      {
        requirements: [
          oneOf("karpenter.k8s.aws/instance-family", "m99"),
          oneOf("karpenter.k8s.aws/instance-gpu-manufacturer", "nvidia"),
        ],
      },
    ],
    [
      "Karpenter's labels in a pool of Auto Mode",
      { ...AUTO_MODE, more: rawPool(oneOf("karpenter.k8s.aws/instance-category", "m"), "eks.amazonaws.com") },
      /Write eks\.amazonaws\.com\/instance-category/,
      { ...AUTO_MODE, more: rawPool(oneOf("eks.amazonaws.com/instance-category", "m"), "eks.amazonaws.com") },
    ],
    [
      "types that are too small for Auto Mode",
      { ...AUTO_MODE, more: rawPool(oneOf("eks.amazonaws.com/instance-size", "small"), "eks.amazonaws.com") },
      /too small.*no-instance-type/,
      {
        ...AUTO_MODE,
        more: rawPool(oneOf("eks.amazonaws.com/instance-size", "small", "large"), "eks.amazonaws.com"),
      },
    ],
    [
      "a disk with the cluster's key",
      {
        more: ({ cluster }) =>
          cluster.addManagedNodeGroup("keyed", disk("/dev/xvda", { kmsKeyId: cluster.kmsKeyArn })),
      },
      /kmsKeyId.*AWSServiceRoleForAutoScaling.*kmsKey\.users.*disk-key/,
      {
        cluster: {
          kmsKey: Object.fromEntries(
            ["users", "serviceUsers"].map((list) => [
              list,
              [
                "arn:aws:iam::111122223333:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling",
              ],
            ]),
          ),
        },
        more: ({ cluster }) =>
          cluster.addManagedNodeGroup("keyed", disk("/dev/xvda", { kmsKeyId: cluster.kmsKeyArn })),
      },
    ],
    [
      "a NodeConfig of the version v1alpha",
      nodeConfig("v1alpha", NODE_CONFIG),
      /apiVersion node\.eks\.aws\/v1alpha,.*user-data-format/,
      nodeConfig("v1alpha1", NODE_CONFIG),
    ],
    [
      "a NodeConfig with no contentType",
      nodeConfig("v1alpha1"),
      /ignores.*contentType.*user-data-format/,
      nodeConfig("v1alpha1", NODE_CONFIG),
    ],
    [
      "a shell script for a Bottlerocket class",
      { nodeClass: { ...BOTTLEROCKET, userData: "#!/bin/bash\necho hi\n" } },
      /userData is a shell script.*user-data-format/,
      { nodeClass: { ...BOTTLEROCKET, userData: '[settings.kernel]\nlockdown = "integrity"\n' } },
    ],
    [
      "bootstrap.sh in a MIME document on AL2023",
      {
        nodeClass: {
          userData:
            'MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="B"\n\n--B\nContent-Type: text/x-shellscript\n\n#!/bin/bash\n/etc/eks/bootstrap.sh prod\n--B--\n',
        },
      },
      /bootstrap\.sh.*user-data-format/,
      {
        nodeClass: {
          userData:
            "#!/bin/bash\n# /etc/eks/bootstrap.sh is gone\ncat <<EOF >/tmp/x\nkind: NodeConfig\nEOF\n",
        },
      },
    ],
    [
      "a plain script as a managed group's user data",
      { system: { userData: "#!/bin/bash\ntrue\n" } },
      /only a MIME multipart/,
      {
        system: {
          userData:
            'MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="B"\n\n--B\nContent-Type: text/x-shellscript\n\n#!/bin/bash\ntrue\n--B--\n',
        },
      },
    ],
    [
      "another family's image",
      {
        nodeClass: {
          amiFamily: "Bottlerocket",
          amiSelectorTerms: [{ name: "amazon-eks-node-al2023-x86_64-standard-1.35-*" }],
        },
      },
      /amiFamily is "Bottlerocket".*al2023/,
      {
        nodeClass: {
          amiFamily: "AL2023",
          amiSelectorTerms: [{ name: "amazon-eks-node-al2023-x86_64-standard-1.35-*" }],
        },
      },
    ],
    [
      "a class with no metadata service",
      { nodeClass: { metadataOptions: { httpEndpoint: "disabled" } } },
      /imds-disabled/,
      { nodeClass: { metadataOptions: { httpPutResponseHopLimit: 1 } } },
    ],
    [
      "no CNI policy, and no role for the CNI",
      { system: { iamRole: { attachCniPolicy: false } } },
      /attachCniPolicy.*vpc-cni.*cni-without-permissions/,
      {
        system: { iamRole: { attachCniPolicy: false } },
        addons: { "vpc-cni": { serviceAccountRoleArn: ROLE } },
      },
    ],
    [
      "a discovery tag on every subnet",
      { vpc: { tags: DISCOVERY }, nodeClass: { subnetSelectorTerms: [{ tags: DISCOVERY }] } },
      /subnetSelectorTerms has a public subnet.*nodes-cut-off/,
      {
        vpc: { privateSubnetTags: DISCOVERY },
        nodeClass: (cluster) => ({
          subnetSelectorTerms: [{ tags: { "karpenter.sh/discovery": cluster.clusterName } }],
        }),
      },
    ],
    [
      "an SSO role without its path",
      { cluster: entry(`arn:aws:iam::111122223333:role/${SSO}`, ADMIN) },
      /principalArn.*aws-reserved.*\[error]/,
      { cluster: entry(`arn:aws:iam::111122223333:role/aws-reserved/sso.amazonaws.com/${SSO}`, ADMIN) },
    ],
    [
      "an access policy without its last word",
      { cluster: entry(ROLE, "AmazonEKSClusterAdmin") },
      /Did you mean AmazonEKSClusterAdminPolicy.*\[error]/,
      { cluster: entry(ROLE, "AmazonEKSSomethingNewPolicy") },
    ],
    [
      "only view-only entries, and a chart",
      { cluster: entry(ROLE, "AmazonEKSViewPolicy") },
      /deployer-access/,
      { cluster: entry(ROLE, ADMIN) },
    ],
    [
      "Karpenter's tags, which its instances lack",
      { karpenter: { tags: TAGS } },
      /tags lacks Team.*karpenter-instance-tags/,
      { karpenter: { tags: TAGS }, nodeClass: { tags: TAGS } },
    ],
  ])("%s", expectCaught);
});

describe("does each pod land?", () => {
  const critical = { tolerations: [{ key: "dedicated", operator: "Exists" as const }] };
  test.each<Mistake>([
    [
      "a taint that CoreDNS does not tolerate",
      { karpenter: false, system: tainted("dedicated") },
      /addons\.coredns.*taint dedicated.*pods-nowhere-to-run/,
      { karpenter: false, system: tainted(CRITICAL) },
    ],
    [
      "CoreDNS and Karpenter that wait for each other",
      { system: tainted("dedicated"), karpenter: critical },
      /Karpenter needs CoreDNS.*pods-nowhere-to-run/,
      { system: tainted("dedicated"), karpenter: { ...critical, values: { dnsPolicy: "Default" } } },
    ],
    [
      "a Fargate profile for another namespace",
      onlyFargate("apps"),
      /coredns.*does not select.*pods-nowhere-to-run/,
      onlyFargate("kube-system"),
    ],
    [
      "only Windows nodes",
      { karpenter: false, addons: IPAM, system: { amiType: WINDOWS } },
      /coredns.*os=windows/,
      { addons: IPAM, more: WITH_WINDOWS },
    ],
    ...[
      lib.AwsLoadBalancerController,
      lib.CertManager,
      lib.ClusterAutoscaler,
      lib.ExternalSecrets,
      lib.MetricsServer,
    ].map((type): Mistake => [
      `${type.name}, and only tainted nodes`,
      { ...ALL_TAINTED, more: adding(type) },
      /added: has no node.*taint batch.*pods-nowhere-to-run/,
      { ...ALL_TAINTED, more: adding(type, TOLERANT) },
    ]),
    [
      "a toleration that is spelt as EKS spells a taint",
      { more: adding(lib.MetricsServer, { values: { tolerations: [{ key: "a", effect: "NO_SCHEDULE" }] } }) },
      /values\.tolerations\[0]\.effect.*invalid-toleration/,
      { more: adding(lib.MetricsServer, { values: TOLERANT }) },
    ],
    [
      "one t3.micro",
      { karpenter: false, system: { ...ONE_NODE, instanceTypes: ["t3.micro"] } },
      /need 5 pod slots.*have 4.*instanceTypes.*too-few-pod-slots/,
      { karpenter: false, system: { ...ONE_NODE, instanceTypes: ["t3.small"] } },
    ],
    [
      "two t3.micro, which also have to hold Karpenter",
      { system: { instanceTypes: ["t3.micro"] } },
      /need 10 pod slots.*have 8/,
      { system: { instanceTypes: ["t3.micro"] }, addons: cni({ env: { ENABLE_PREFIX_DELEGATION: "true" } }) },
    ],
    [
      "more nodes than a subnet has addresses for",
      {
        vpc: {
          privateSubnets: ["10.0.0.0/28", "10.0.0.16/28"],
          publicSubnets: ["10.0.1.0/24"],
          enableNatGateway: true,
          singleNatGateway: true,
        },
        system: { desiredSize: 3, instanceTypes: ["m5.xlarge"] },
        addons: cni({ env: { ENABLE_PREFIX_DELEGATION: "true" } }),
      },
      /subnetIds.*too-few-addresses/,
      {
        vpc: {
          privateSubnets: ["10.0.0.0/24", "10.0.2.0/24"],
          publicSubnets: ["10.0.1.0/24"],
          enableNatGateway: true,
          singleNatGateway: true,
        },
        addons: cni({ env: { ENABLE_PREFIX_DELEGATION: "true" } }),
      },
    ],
    [
      "the EFS driver on Fargate",
      { cluster: { fargateProfiles: onFargate("kube-system") }, more: adding(lib.AwsEfsCsiDriver) },
      /efs-csi-controller.*privileged.*pods-nowhere-to-run/,
      {
        cluster: { fargateProfiles: onFargate("kube-system") },
        more: adding(lib.AwsEfsCsiDriver, {
          values: { controller: { containerSecurityContext: { privileged: false } } },
        }),
      },
    ],
    [
      "Pod Identity for an EKS add-on on Fargate",
      {
        cluster: { fargateProfiles: onFargate("kube-system") },
        addons: {
          "aws-ebs-csi-driver": {
            podIdentityAssociation: [{ roleArn: ROLE, serviceAccount: "ebs-csi-controller-sa" }],
          },
        },
      },
      /pod-identity-on-fargate/,
      {
        cluster: { fargateProfiles: onFargate("kube-system") },
        addons: { "aws-ebs-csi-driver": { serviceAccountRoleArn: ROLE } },
      },
    ],
    [
      "the EBS driver with only Fargate",
      { ...onlyFargate("kube-system"), more: adding(lib.AwsEbsCsiDriver) },
      /ebs-csi-node.*only Fargate/,
      { cluster: { fargateProfiles: onFargate("kube-system") }, more: adding(lib.AwsEbsCsiDriver) },
    ],
    [
      "Windows nodes with the CNI's defaults",
      { more: WITH_WINDOWS },
      /enableWindowsIpam.*windows-without-addresses/,
      { addons: IPAM, more: WITH_WINDOWS },
    ],
    [
      "custom networking with no ENIConfig",
      { karpenter: false, addons: cni(CUSTOM) },
      /CUSTOM_NETWORK_CFG.*no-eni-config/,
      { karpenter: false, addons: cni(CUSTOM), more: manifest(ENI_CONFIG) },
    ],
  ])("%s", expectCaught);
});

describe("can each connection be made?", () => {
  const strict = (additionalRules: object): Change["cluster"] => ({
    nodeSecurityGroup: { ...STRICT, additionalRules: { ...EGRESS, ...additionalRules } },
  });
  const open = (port: number, from = "sourceClusterSecurityGroup"): object => ({
    [port]: { fromPort: port, toPort: port, [from]: true },
  });
  const byTag = { securityGroupSelectorTerms: [{ tags: DISCOVERY }] };
  test.each<Mistake>([
    [
      "the primary group beside the node group",
      { system: { attachClusterPrimarySecurityGroup: true } },
      /attachClusterPrimarySecurityGroup.*nodeSecurityGroup\.tags.*two-cluster-security-groups/,
      {
        system: { attachClusterPrimarySecurityGroup: true },
        cluster: { nodeSecurityGroup: { tags: { "kubernetes.io/cluster/prod": null } } },
      },
    ],
    [
      "the discovery tag in the cluster's tags",
      { cluster: { tags: DISCOVERY }, nodeClass: byTag },
      /securityGroupSelectorTerms.*two-cluster-security-groups/,
      { cluster: { nodeSecurityGroup: { tags: DISCOVERY } }, nodeClass: byTag },
    ],
    [
      "no recommended rules, and no egress rule",
      { cluster: { nodeSecurityGroup: STRICT } },
      /enableRecommendedRules.*no-node-egress/,
      { cluster: strict({}) },
    ],
    [
      "no kube-proxy",
      { addons: { "kube-proxy": undefined } },
      /no-kube-proxy/,
      { ...chart({ chart: "cilium" }), addons: { "kube-proxy": undefined } },
    ],
    [
      "no CoreDNS",
      { addons: { coredns: undefined } },
      /no-dns/,
      { ...chart({ chart: "coredns" }), addons: { coredns: undefined } },
    ],
    [
      "a node group beside Auto Mode, with no CNI",
      { ...AUTO_MODE, addons: { "vpc-cni": undefined } },
      /no-cni/,
      AUTO_MODE,
    ],
    [
      "a webhook's port that is closed",
      { cluster: strict({}), more: adding(lib.AwsLoadBalancerController) },
      /9443.*additionalRules.*webhook-port/,
      { cluster: strict(open(9443)), more: adding(lib.AwsLoadBalancerController) },
    ],
    [
      "a webhook on a port of the user's",
      { more: adding(lib.CertManager, { values: { webhook: { securePort: 10260 } } }) },
      /values\.webhook\.securePort.*10260.*webhook-port/,
      { more: adding(lib.CertManager, { values: { webhook: { securePort: 9443 } } }) },
    ],
    [
      "a webhook on the kubelet's port",
      { more: adding(lib.MetricsServer, { values: { hostNetwork: { enabled: true } } }) },
      /10250, which the kubelet has/,
      {
        more: adding(lib.MetricsServer, { values: { hostNetwork: { enabled: true }, containerPort: 4443 } }),
      },
    ],
    [
      "Istio's webhook",
      chart({ chart: "istiod" }),
      /15017.*webhook-port/,
      {
        ...chart({ chart: "istiod" }),
        cluster: { nodeSecurityGroup: { additionalRules: open(15017) as never } },
      },
    ],
    [
      "kubelets that the metrics server cannot reach",
      { cluster: strict({}), more: adding(lib.MetricsServer) },
      /call each kubelet/,
      { cluster: strict(open(10250, "self")), more: adding(lib.MetricsServer) },
    ],
    [
      "a class's role with no path to IAM",
      { ...ISOLATED, karpenter: { values: ISOLATED.karpenter.values } },
      /instanceProfile.*karpenter-needs-iam/,
      ISOLATED,
    ],
    [
      "Karpenter's image with no internet access",
      { ...ISOLATED, karpenter: { instanceProfile: {} } },
      /public\.ecr\.aws.*image-unreachable/,
      { vpc: ISOLATED.vpc, more: ({ stack }) => new Route(stack, "transit", { routeTableId: "rtb-1" }) },
    ],
    [
      "an add-on's service with no endpoint",
      { ...ISOLATED, more: adding(lib.ExternalSecrets, { values: MIRROR }) },
      /secretsmanager.*missing-endpoint/,
      { ...ISOLATED, more: adding(lib.ExternalSecrets, { values: MIRROR, secretsManagerArns: [] }) },
    ],
    [
      "Shield with no internet access",
      { ...ISOLATED, more: adding(lib.AwsLoadBalancerController, { values: MIRROR }) },
      /enableShield.*missing-endpoint/,
      {
        ...ISOLATED,
        more: adding(lib.AwsLoadBalancerController, {
          values: { ...MIRROR, enableShield: false, enableWaf: false, enableWafv2: false },
        }),
      },
    ],
    [
      "IPv6 with no NAT",
      { vpc: { enableIpv6: true, enableNatGateway: false } },
      /no-egress/,
      { vpc: { enableIpv6: true } },
    ],
  ])("%s", expectCaught);
});

describe("has each add-on what it needs?", () => {
  const ebs = { "aws-ebs-csi-driver": {} };
  const lending = { iamRole: { additionalPolicies: EBS_POLICY } };
  test.each<Mistake>([
    ...["aws-ebs-csi-driver", "aws-efs-csi-driver", "amazon-cloudwatch-observability"].map(
      (name): Mistake => [
        `${name} with no role`,
        { addons: { [name]: {} } },
        /podIdentityAssociation.*serviceAccountRoleArn.*addon-without-role/,
        { addons: { [name]: { serviceAccountRoleArn: ROLE } } },
      ],
    ),
    [
      "the EBS policy on a node role that pods cannot reach",
      { addons: ebs, system: lending },
      /hop limit of 1/,
      { addons: ebs, system: { ...lending, metadataOptions: { httpPutResponseHopLimit: 2 } } },
    ],
    [
      "a role from a WorkloadIdentity",
      { addons: ebs },
      /addon-without-role/,
      {
        addons: ebs,
        more: adding(lib.WorkloadIdentity, {
          namespace: "kube-system",
          serviceAccount: "ebs-csi-controller-sa",
        }),
      },
    ],
    [
      "a policy that the user attaches",
      { addons: { "amazon-cloudwatch-observability": {} } },
      /addon-without-role/,
      {
        addons: { "amazon-cloudwatch-observability": {} },
        more: ({ stack, cluster }) =>
          new IamRolePolicyAttachment(stack, "own", {
            role: cluster.eksManagedNodeGroups.system!.iamRoleName,
            policyArn: "arn",
          }),
      },
    ],
    [
      "a boolean where the schema has a string",
      { addons: cni({ enableNetworkPolicy: true }) },
      /enableNetworkPolicy is not a string.*Give "true"/,
      { addons: cni({ enableNetworkPolicy: "true" }) },
    ],
    [
      "a setting that calls for permissions",
      { addons: cni({ nodeAgent: { enableCloudWatchLogs: "true" } }) },
      /enableCloudWatchLogs.*addon-without-role/,
      { addons: cni({ nodeAgent: { enableCloudWatchLogs: "false" } }) },
    ],
    [
      "an unknown key",
      { addons: cni({ ENABLE_PREFIX_DELEGATION: "true" }) },
      /under env.*addon-configuration/,
      { addons: cni({ env: { ENABLE_PREFIX_DELEGATION: "true" } }) },
    ],
    [
      "a misspelt variable, in text",
      { addons: { "vpc-cni": { configurationValues: "env: { WARM_IP_TARGETS: '2' }" } } },
      /Did you mean WARM_IP_TARGET\?/,
      { addons: { "vpc-cni": { configurationValues: "env: { WARM_IP_TARGET: '2' }" } } },
    ],
    [
      "a number of CPUs",
      { addons: { [AGENT]: { configurationValues: { resources: { limits: { cpu: 1 } } } } } },
      /limits\.cpu is not a string/,
      { addons: { [AGENT]: { configurationValues: { resources: { limits: { cpu: "1" } } } } } },
    ],
    [
      "a name that is cut short",
      { addons: { "aws-ebs-csi": {} } },
      /Did you mean aws-ebs-csi-driver.*unknown-addon/,
      { addons: { "aws-something-new": {}, vendor_agent: {} } },
    ],
    [
      "a kube-proxy ahead of the cluster",
      { addons: { "kube-proxy": { addonVersion: "v1.36.0-eksbuild.1" } } },
      /addonVersion.*kubernetesVersion.*addon-version/,
      { addons: { "kube-proxy": { addonVersion: "v1.34.0-eksbuild.1" } } },
    ],
    [
      "adot with no cert-manager",
      { addons: { adot: {} } },
      /cert-manager.*addon-prerequisite/,
      { addons: { adot: {} }, more: adding(lib.CertManager) },
    ],
    [
      "the chart's name in Karpenter's repository",
      { karpenter: { repository: "oci://public.ecr.aws/karpenter/karpenter" } },
      /repository ends in the chart's name.*\[error]/,
      { karpenter: { repository: "oci://public.ecr.aws/karpenter" } },
    ],
    [
      "the chart's name in any repository",
      chart({ repository: "oci://ghcr.io/some/charts/app" }),
      /chart-repository/,
      chart({ repository: "oci://ghcr.io/app" }),
    ],
    [
      "a range as a chart's version",
      chart({ version: "~1.6.0" }),
      /a range.*\[error]/,
      { more: adding(lib.MetricsServer, { version: "~3.13.0", gitOps: true }) },
    ],
    [
      "an API version that the chart dropped",
      secretStore("v1beta1"),
      /v1beta1.*2\.9\.0.*api-version-not-served/,
      secretStore("v1beta1", "0.16.2"),
    ],
    [
      "an API version that the chart lacks yet",
      secretStore("v1", "0.15.0"),
      /Write external-secrets\.io\/v1beta1/,
      secretStore("v1"),
    ],
  ])("%s", expectCaught);
});

test("the README's program is silent", () => expect(messagesOf({})).toEqual([]));
