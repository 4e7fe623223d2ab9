// What decides where the pods of well-known charts run, and which kinds the charts define. The facts are from each
// chart's own values and templates, never from this library's idea of them, since the sandbox judges that idea.
import type { Requirement } from "../kubernetes/objects.js";
import { PLATFORM_CHARTS } from "./catalog-platform.js";
import {
  CRITICAL,
  EVERY_TAINT,
  type Definitions,
  type StandInChart,
  type StandInWorkload,
} from "./stand-in-chart.js";

const LINUX = { "kubernetes.io/os": "linux" };
const CLUSTER_CRITICAL = { priorityClassName: "system-cluster-critical" };
const NODE_CRITICAL = { priorityClassName: "system-node-critical" };
const ONE_AT_A_TIME = { rollingUpdate: { maxUnavailable: 1 } };
const A_TENTH_AT_A_TIME = { updateStrategy: { rollingUpdate: { maxUnavailable: "10%" } } };
const LINUX_NODES: Requirement[] = [
  { key: "kubernetes.io/os", operator: "In", values: ["linux"] },
  { key: "kubernetes.io/arch", operator: "In", values: ["amd64", "arm64"] },
];
const ALWAYS_LINUX = {
  nodeSelector: 'merge (dict) ($own.nodeSelector | default dict) (dict "kubernetes.io/os" "linux")',
};

const notOn = (...values: string[]): Requirement => ({
  key: "eks.amazonaws.com/compute-type",
  operator: "NotIn",
  values,
});
const onNodes = (...matchExpressions: Requirement[]): object => ({
  nodeAffinity: {
    requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] },
  },
});
const requesting = (cpu: string, memory?: string): object => ({ resources: { requests: { cpu, memory } } });

/** A DaemonSet that every node needs, but for those of these compute types. */
function nodeAgent(name: string, computeTypes: string[], defaults: object = {}): StandInWorkload {
  const affinity = onNodes(...LINUX_NODES, notOn(...computeTypes));
  return {
    name,
    app: name,
    kind: "DaemonSet",
    labels: { "k8s-app": name },
    isPrivileged: true,
    defaults: {
      ...NODE_CRITICAL,
      ...A_TENTH_AT_A_TIME,
      hostNetwork: true,
      tolerations: EVERY_TAINT,
      affinity,
      ...defaults,
    },
  };
}

function karpenterDefinitions(isAtLeast: (version: string) => boolean): Definitions[] {
  const versions = ["v1", "v1beta1"];
  return [
    { group: "karpenter.sh", versions, clusterWide: "NodePool NodeClaim" },
    { group: "karpenter.k8s.aws", versions, clusterWide: "EC2NodeClass" },
    { group: "karpenter.sh", versions: ["v1alpha1"], clusterWide: isAtLeast("1.7.0") ? "NodeOverlay" : "" },
    {
      group: "autoscaling.x-k8s.io",
      versions: ["v1beta1"],
      namespaced: isAtLeast("1.14.0") ? "CapacityBuffer" : "",
    },
  ];
}

function certManagerPart(at?: string, kind?: "Job"): StandInWorkload {
  return {
    name: at ? `*-${at}` : "*",
    app: at,
    at,
    kind,
    defaults: { replicaCount: 1, nodeSelector: LINUX },
    // The global selector wins, as the first of Helm's `merge` does.
    expressions: {
      nodeSelector: "merge (dict) ($global.nodeSelector | default dict) ($own.nodeSelector | default dict)",
    },
  };
}

function externalSecretsPart(suffix: string, at?: string): StandInWorkload {
  const settings = ["nodeSelector", "tolerations", "affinity", "topologySpreadConstraints"];
  return {
    name: `*${suffix}`,
    app: `external-secrets${suffix}`,
    at,
    defaults: { replicaCount: 1 },
    expressions: Object.fromEntries(settings.map((key) => [key, `$own.${key} | default $global.${key}`])),
  };
}

export const CHARTS: Readonly<Record<string, StandInChart>> = {
  ...PLATFORM_CHARTS,
  "karpenter-crd": {
    definitions: karpenterDefinitions,
    definitionsIf: "true",
    annotations: ".Values.additionalAnnotations",
  },
  karpenter: {
    definitions: karpenterDefinitions,
    fillsSelectors: true,
    workloads: [
      {
        name: "*",
        expressions: { replicas: "$own.replicas", resources: "($own.controller).resources" },
        defaults: {
          ...CLUSTER_CRITICAL,
          replicas: 2,
          strategy: ONE_AT_A_TIME,
          podDisruptionBudget: { maxUnavailable: 1 },
          nodeSelector: LINUX,
          tolerations: [CRITICAL],
          affinity: {
            ...onNodes({ key: "karpenter.sh/nodepool", operator: "DoesNotExist" }),
            podAntiAffinity: {
              requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: "kubernetes.io/hostname" }],
            },
          },
          topologySpreadConstraints: [
            { maxSkew: 1, topologyKey: "topology.kubernetes.io/zone", whenUnsatisfiable: "DoNotSchedule" },
          ],
        },
      },
    ],
  },
  "cert-manager": {
    workloads: [
      certManagerPart(),
      certManagerPart("webhook"),
      certManagerPart("cainjector"),
      certManagerPart("startupapicheck", "Job"),
    ],
    definitionsIf: "or .Values.installCRDs (.Values.crds).enabled",
    values: { crds: { keep: true } },
    annotations: '.Values.crds.keep | ternary (dict "helm.sh/resource-policy" "keep") dict',
    definitions: () => [
      {
        group: "cert-manager.io",
        versions: ["v1"],
        namespaced: "Issuer Certificate CertificateRequest",
        clusterWide: "ClusterIssuer",
      },
      { group: "acme.cert-manager.io", versions: ["v1"], namespaced: "Challenge Order" },
    ],
  },
  "external-secrets": {
    workloads: [
      externalSecretsPart(""),
      externalSecretsPart("-webhook", "webhook"),
      externalSecretsPart("-cert-controller", "certController"),
    ],
    values: { installCRDs: true },
    fillsSelectors: true,
    definitionsIf: ".Values.installCRDs",
    annotations: "(.Values.crds).annotations",
    definitions: (isAtLeast) => [
      {
        group: "external-secrets.io",
        versions: [...(isAtLeast("0.16.0") ? ["v1"] : []), ...(isAtLeast("0.17.0") ? [] : ["v1beta1"])],
        namespaced: "SecretStore ExternalSecret",
        clusterWide: "ClusterSecretStore ClusterExternalSecret",
      },
      {
        group: "external-secrets.io",
        versions: ["v1alpha1"],
        namespaced: "PushSecret",
        clusterWide: "ClusterPushSecret",
      },
      {
        group: "generators.external-secrets.io",
        versions: ["v1alpha1"],
        namespaced: `ACRAccessToken BeyondtrustWorkloadCredentialsDynamicSecret CloudsmithAccessToken
          ECRAuthorizationToken Fake GCRAccessToken GeneratorState GithubAccessToken GitlabDeployToken Grafana MFA
          Password QuayAccessToken SSHKey STSSessionToken UUID VaultDynamicSecret Webhook`,
        clusterWide: "ClusterGenerator",
      },
    ],
  },
  "aws-load-balancer-controller": {
    workloads: [{ name: "*", defaults: { ...CLUSTER_CRITICAL, replicaCount: 2 } }],
    definitions: () => [
      {
        group: "elbv2.k8s.aws",
        versions: ["v1beta1"],
        namespaced: "TargetGroupBinding ALBTargetControlConfig",
        clusterWide: "IngressClassParams",
      },
      { group: "aga.k8s.aws", versions: ["v1beta1"], namespaced: "GlobalAccelerator" },
      {
        group: "gateway.k8s.aws",
        versions: ["v1", "v1beta1"],
        namespaced: "ListenerRuleConfiguration LoadBalancerConfiguration TargetGroupConfiguration",
      },
    ],
  },
  "external-dns": {
    workloads: [{ name: "*", defaults: { replicaCount: 1 } }],
    fillsSelectors: true,
    definitions: () => [
      { group: "externaldns.k8s.io", versions: ["v1alpha1"], namespaced: "DNSEndpoint DNSRecord" },
    ],
  },
  "metrics-server": {
    workloads: [
      {
        name: "*",
        expressions: { replicas: "$own.replicas", hostNetwork: "($own.hostNetwork).enabled" },
        defaults: { ...CLUSTER_CRITICAL, ...requesting("100m", "200Mi"), replicas: 1 },
      },
    ],
  },
  "cluster-autoscaler": {
    workloads: [
      {
        name: "*",
        app: "aws-cluster-autoscaler",
        defaults: { ...CLUSTER_CRITICAL, replicaCount: 1, podDisruptionBudget: { maxUnavailable: 1 } },
      },
    ],
  },
  "aws-ebs-csi-driver": {
    fillsSelectors: true,
    workloads: [
      {
        name: "ebs-csi-controller",
        at: "controller",
        labels: { app: "ebs-csi-controller" },
        expressions: ALWAYS_LINUX,
        defaults: {
          ...CLUSTER_CRITICAL,
          ...requesting("10m", "40Mi"),
          replicaCount: 2,
          updateStrategy: ONE_AT_A_TIME,
          podDisruptionBudget: { enabled: true, maxUnavailable: 1 },
          tolerations: [CRITICAL, { operator: "Exists", effect: "NoExecute", tolerationSeconds: 300 }],
        },
      },
      {
        name: "ebs-csi-node",
        kind: "DaemonSet",
        at: "node",
        labels: { app: "ebs-csi-node" },
        isPrivileged: true,
        expressions: {
          ...ALWAYS_LINUX,
          tolerations: '$own.tolerateAllTaints | ternary (list (dict "operator" "Exists")) $own.tolerations',
        },
        defaults: {
          ...NODE_CRITICAL,
          ...A_TENTH_AT_A_TIME,
          ...requesting("10m", "40Mi"),
          affinity: onNodes(notOn("fargate", "auto", "hybrid")),
          tolerateAllTaints: true,
          tolerations: [{ operator: "Exists", effect: "NoExecute", tolerationSeconds: 300 }],
        },
      },
    ],
  },
  "aws-efs-csi-driver": {
    fillsSelectors: true,
    workloads: [
      {
        name: "efs-csi-controller",
        at: "controller",
        labels: { app: "efs-csi-controller" },
        expressions: ALWAYS_LINUX,
        isPrivileged: true,
        defaults: {
          ...CLUSTER_CRITICAL,
          replicaCount: 2,
          tolerations: [CRITICAL, { key: "efs.csi.aws.com/agent-not-ready", operator: "Exists" }],
        },
      },
      {
        name: "efs-csi-node",
        kind: "DaemonSet",
        at: "node",
        labels: { app: "efs-csi-node" },
        expressions: ALWAYS_LINUX,
        isPrivileged: true,
        defaults: {
          ...NODE_CRITICAL,
          hostNetwork: true,
          tolerations: EVERY_TAINT,
          affinity: onNodes(notOn("fargate", "hybrid")),
        },
      },
    ],
  },
  "aws-vpc-cni": {
    workloads: [nodeAgent("aws-node", ["fargate", "hybrid", "auto"], requesting("25m"))],
    definitions: () => [{ group: "crd.k8s.amazonaws.com", versions: ["v1alpha1"], clusterWide: "ENIConfig" }],
  },
  "eks-pod-identity-agent": {
    workloads: [nodeAgent("eks-pod-identity-agent", ["fargate", "hybrid", "auto"])],
  },
  // AWS publishes no chart for these two. They follow the manifests that EKS installs.
  "eks-kube-proxy": { workloads: [nodeAgent("kube-proxy", ["fargate", "auto"], requesting("100m"))] },
  "eks-coredns": {
    workloads: [
      {
        name: "coredns",
        app: "coredns",
        labels: { "k8s-app": "kube-dns", "eks.amazonaws.com/component": "coredns" },
        expressions: { computeType: '$own.computeType | default "" | lower' },
        defaults: {
          ...CLUSTER_CRITICAL,
          ...requesting("100m", "70Mi"),
          replicaCount: 2,
          strategy: ONE_AT_A_TIME,
          podDisruptionBudget: { enabled: true, maxUnavailable: 1 },
          affinity: onNodes(...LINUX_NODES),
          tolerations: [CRITICAL, { key: "node-role.kubernetes.io/control-plane", effect: "NoSchedule" }],
        },
      },
    ],
  },
};

/** Each EKS add-on that has pods here, with the chart that stands in for it and the values that AWS sets. */
export const ADDONS: Readonly<Record<string, { chart: string; namespace: string; values?: object }>> = {
  coredns: { chart: "eks-coredns", namespace: "kube-system" },
  "kube-proxy": { chart: "eks-kube-proxy", namespace: "kube-system" },
  "vpc-cni": { chart: "aws-vpc-cni", namespace: "kube-system" },
  "eks-pod-identity-agent": { chart: "eks-pod-identity-agent", namespace: "kube-system" },
  "aws-ebs-csi-driver": { chart: "aws-ebs-csi-driver", namespace: "kube-system" },
  "aws-efs-csi-driver": { chart: "aws-efs-csi-driver", namespace: "kube-system" },
  "metrics-server": {
    chart: "metrics-server",
    namespace: "kube-system",
    values: { replicas: 2, tolerations: [CRITICAL] },
  },
  "cert-manager": { chart: "cert-manager", namespace: "cert-manager", values: { installCRDs: true } },
  "external-dns": { chart: "external-dns", namespace: "external-dns" },
};
