// Pods that come both as an EKS add-on and as a chart, or that other pods depend on. From their charts' defaults.
import type { ChartPods } from "./chart-pods.js";
import { COMPUTE_TYPE, OS } from "./nodes.js";
import type { Toleration } from "./pods.js";

export const CRITICAL_ADDONS: Toleration = { key: "CriticalAddonsOnly", operator: "Exists" };
export const LINUX = { [OS]: "linux" };

/** Pods that have their name as the label that Helm charts usually give. */
export function namedPods(name: string, more: Partial<ChartPods> = {}): ChartPods {
  return { name, labels: { "app.kubernetes.io/name": name }, ...more };
}

/** A DaemonSet for all EC2 nodes that the user runs. */
function onEveryNode(name: string, more: Partial<ChartPods> = {}): ChartPods {
  const nodeAffinity = [{ key: COMPUTE_TYPE, operator: "NotIn", values: ["fargate", "auto", "hybrid"] }];
  return {
    name,
    isDaemonSet: true,
    nodeSelector: LINUX,
    nodeAffinity,
    tolerations: [{ operator: "Exists" }],
    ...more,
  };
}

export const EBS_CSI_PODS: readonly ChartPods[] = [
  {
    name: "ebs-csi-controller",
    valuesPath: "controller",
    replicas: 2,
    labels: { app: "ebs-csi-controller" },
    nodeSelector: LINUX,
    tolerations: [CRITICAL_ADDONS, { effect: "NoExecute", operator: "Exists", tolerationSeconds: 300 }],
  },
  onEveryNode("ebs-csi-node", { valuesPath: "node", privileged: true }),
];

export const EFS_CSI_PODS: readonly ChartPods[] = [
  {
    name: "efs-csi-controller",
    valuesPath: "controller",
    enabledValue: "controller.create",
    replicas: 2,
    labels: { app: "efs-csi-controller" },
    nodeSelector: LINUX,
    tolerations: [CRITICAL_ADDONS, { key: "efs.csi.aws.com/agent-not-ready", operator: "Exists" }],
    privileged: true,
    privilegedValue: "containerSecurityContext.privileged",
  },
  onEveryNode("efs-csi-node", { valuesPath: "node", privileged: true }),
];

export const METRICS_SERVER: Partial<ChartPods> = {
  replicasValue: "replicas",
  hostNetworkValue: "hostNetwork.enabled",
  port: 10250,
  portValue: "containerPort",
  callsKubelets: true,
};

/** The pods of EKS add-ons, by the add-on's name. Their `configurationValues` stand for a chart's values. */
export const EKS_ADDON_PODS: ReadonlyMap<string, readonly ChartPods[]> = new Map([
  [
    "coredns",
    [
      {
        name: "coredns",
        replicas: 2,
        labels: { "k8s-app": "kube-dns", "eks.amazonaws.com/component": "coredns" },
        nodeAffinity: [{ key: OS, operator: "In", values: ["linux"] }],
        tolerations: [
          CRITICAL_ADDONS,
          { key: "node-role.kubernetes.io/control-plane", effect: "NoSchedule" },
        ],
      },
    ],
  ],
  ["vpc-cni", [onEveryNode("aws-node", { hostNetwork: true })]],
  ["kube-proxy", [onEveryNode("kube-proxy", { hostNetwork: true })]],
  ["eks-pod-identity-agent", [onEveryNode("eks-pod-identity-agent", { hostNetwork: true })]],
  ["aws-ebs-csi-driver", EBS_CSI_PODS],
  ["aws-efs-csi-driver", EFS_CSI_PODS],
  ["snapshot-controller", [{ name: "snapshot-controller", replicas: 2, tolerations: [CRITICAL_ADDONS] }]],
  [
    "metrics-server",
    [
      namedPods("metrics-server", {
        ...METRICS_SERVER,
        replicas: 2,
        tolerations: [CRITICAL_ADDONS],
        port: 10251,
      }),
    ],
  ],
]);
