// More charts for catalog.ts, from the same sources: those that a platform adds to a cluster.
import {
  CRITICAL,
  EVERY_TAINT,
  type Definitions,
  type StandInChart,
  type StandInWorkload,
} from "./stand-in-chart.js";

const LINUX = { nodeSelector: { "kubernetes.io/os": "linux" } };

/** `more` may hold `replicas` or `replicaCount`, whichever the chart reads. */
function deployment(
  name: string,
  at: string | undefined,
  more: object = {},
  shared?: string,
): StandInWorkload {
  const fallbacks = ["nodeSelector", "tolerations"].map((key) => [
    key,
    `$own.${key} | default ${shared}.${key}`,
  ]);
  const replicas = 'hasKey $own "replicas" | ternary $own.replicas ($own.replicaCount | default 1)';
  return {
    name,
    app: name.replace(/^\*-?/, "") || undefined,
    at,
    defaults: more,
    expressions: { replicas, ...(shared && Object.fromEntries(fallbacks)) },
  };
}

const daemonSet = (
  name: string,
  at?: string,
  defaults: object = {},
  isPrivileged = false,
): StandInWorkload => ({ name, kind: "DaemonSet", at, defaults, isPrivileged });

const kinds = (group: string, version: string, namespaced: string, clusterWide?: string): Definitions => ({
  group,
  versions: [version],
  namespaced,
  clusterWide,
});

function argo(namespaced: string, clusterWide?: string, keep = ".Values.crds.keep"): StandInChart {
  return {
    values: { crds: { keep: true }, keepCRDs: true },
    definitions: () => [kinds("argoproj.io", "v1alpha1", namespaced, clusterWide)],
    definitionsIf: "true",
    annotations: `${keep} | ternary (dict "helm.sh/resource-policy" "keep") dict`,
  };
}

const ARGO_CD_PARTS = {
  "application-controller": "controller",
  server: "server",
  "repo-server": "repoServer",
  "applicationset-controller": "applicationSet",
  "notifications-controller": "notifications",
  "dex-server": "dex",
  redis: "redis",
};
const GPU_LABELS = ["feature.node.kubernetes.io/pci-10de.present", "nvidia.com/gpu.present"];
const nodeSelectorTerms = GPU_LABELS.map((key) => ({
  matchExpressions: [{ key, operator: "In", values: ["true"] }],
}));

export const PLATFORM_CHARTS: Readonly<Record<string, StandInChart>> = {
  "argo-cd": {
    ...argo("Application ApplicationSet AppProject"),
    values: { crds: { keep: true }, global: LINUX },
    workloads: Object.entries(ARGO_CD_PARTS).map(([name, at]) =>
      deployment(`argocd-${name}`, at, {}, "$global"),
    ),
  },
  "argo-events": {
    ...argo("EventBus EventSource Sensor"),
    workloads: [deployment("*-controller-manager", "controller")],
  },
  "argo-rollouts": {
    ...argo("AnalysisRun AnalysisTemplate Experiment Rollout", "ClusterAnalysisTemplate", ".Values.keepCRDs"),
    workloads: [deployment("*", "controller", { replicas: 2 })],
  },
  "argo-workflows": {
    ...argo("CronWorkflow Workflow WorkflowTemplate", "ClusterWorkflowTemplate"),
    workloads: [
      deployment("*-workflow-controller", "controller", LINUX),
      deployment("*-server", "server", LINUX),
    ],
  },
  "aws-cloudwatch-metrics": { workloads: [daemonSet("*")] },
  "aws-for-fluent-bit": { workloads: [daemonSet("*")] },
  "aws-fsx-csi-driver": {
    workloads: [
      deployment("fsx-csi-controller", "controller", { ...LINUX, replicaCount: 2, tolerations: [CRITICAL] }),
      daemonSet("fsx-csi-node", "node", { ...LINUX, tolerations: EVERY_TAINT }, true),
    ],
  },
  "aws-gateway-controller-chart": {
    workloads: [deployment("*", "deployment", { ...LINUX, replicas: 2 })],
    definitions: () => [
      kinds(
        "application-networking.k8s.aws",
        "v1alpha1",
        "AccessLogPolicy IAMAuthPolicy ServiceExport ServiceImport TargetGroupPolicy VpcAssociationPolicy",
        "ServiceNetwork",
      ),
    ],
  },
  "aws-node-termination-handler": { workloads: [deployment("*", undefined, LINUX)] },
  "aws-privateca-issuer": {
    workloads: [deployment("*", undefined, { replicaCount: 2 })],
    definitions: () => [kinds("awspca.cert-manager.io", "v1beta1", "AWSPCAIssuer", "AWSPCAClusterIssuer")],
  },
  "bottlerocket-shadow": {
    definitions: () => [kinds("brupop.bottlerocket.aws", "v2", "BottlerocketShadow")],
    definitionsIf: "true",
  },
  "bottlerocket-update-operator": {
    workloads: [
      deployment("brupop-apiserver", "placement.apiserver", { replicas: 3 }),
      deployment("brupop-controller-deployment", "placement.controller"),
    ],
  },
  "cluster-proportional-autoscaler": { workloads: [deployment("*", undefined)] },
  gatekeeper: {
    workloads: [
      deployment("gatekeeper-controller-manager", "controllerManager", { ...LINUX, replicas: 3 }),
      deployment("gatekeeper-audit", "audit", LINUX),
    ],
    definitions: () => [
      kinds("templates.gatekeeper.sh", "v1", "", "ConstraintTemplate"),
      kinds("mutations.gatekeeper.sh", "v1", "", "Assign AssignMetadata ModifySet"),
      kinds("config.gatekeeper.sh", "v1alpha1", "Config"),
    ],
  },
  "ingress-nginx": { workloads: [{ ...deployment("*-controller", "controller", LINUX), app: undefined }] },
  keda: {
    workloads: [
      deployment("keda-operator", "operator", {}, ".Values"),
      deployment("keda-operator-metrics-apiserver", "metricsServer", {}, ".Values"),
      deployment("keda-admission-webhooks", "webhooks", {}, ".Values"),
    ],
    definitions: () => [
      kinds(
        "keda.sh",
        "v1alpha1",
        "ScaledJob ScaledObject TriggerAuthentication",
        "ClusterTriggerAuthentication",
      ),
    ],
    definitionsIf: "true",
    annotations: "(.Values.crds).additionalAnnotations",
  },
  // Prometheus and Alertmanager stand here as the Deployments that the operator's StatefulSets would be to the scheduler.
  "kube-prometheus-stack": {
    workloads: [
      deployment("*-operator", "prometheusOperator"),
      deployment("*-prometheus", "prometheus.prometheusSpec"),
      deployment("*-alertmanager", "alertmanager.alertmanagerSpec"),
      deployment("*-grafana", "grafana"),
      deployment("*-kube-state-metrics", "kube-state-metrics"),
      daemonSet("*-prometheus-node-exporter", "prometheus-node-exporter", {
        ...LINUX,
        hostNetwork: true,
        tolerations: [{ effect: "NoSchedule", operator: "Exists" }],
      }),
    ],
    definitions: () => [
      kinds(
        "monitoring.coreos.com",
        "v1",
        "Alertmanager PodMonitor Probe Prometheus PrometheusRule ServiceMonitor ThanosRuler",
      ),
      kinds("monitoring.coreos.com", "v1alpha1", "AlertmanagerConfig PrometheusAgent ScrapeConfig"),
    ],
  },
  "nvidia-device-plugin": {
    workloads: [
      daemonSet("*", undefined, {
        tolerations: [CRITICAL, { key: "nvidia.com/gpu", operator: "Exists", effect: "NoSchedule" }],
        affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
      }),
    ],
  },
  "secrets-store-csi-driver": {
    workloads: [daemonSet("*", "linux", { ...LINUX, tolerations: EVERY_TAINT }, true)],
    definitions: () => [kinds("secrets-store.csi.x-k8s.io", "v1", "SecretProviderClass")],
  },
  "secrets-store-csi-driver-provider-aws": { workloads: [daemonSet("*", undefined, LINUX)] },
  velero: {
    workloads: [deployment("*", undefined)],
    definitions: () => [
      kinds("velero.io", "v1", "Backup BackupStorageLocation Restore Schedule VolumeSnapshotLocation"),
    ],
  },
  vpa: {
    workloads: [
      deployment("*-recommender", "recommender"),
      deployment("*-updater", "updater"),
      deployment("*-admission-controller", "admissionController"),
    ],
    definitions: () => [
      kinds("autoscaling.k8s.io", "v1", "VerticalPodAutoscaler VerticalPodAutoscalerCheckpoint"),
    ],
  },
};
