import type { Construct } from "constructs";
import type { ChartPods } from "../../scheduling/chart-pods.js";
import { LINUX, namedPods } from "../../scheduling/known-pods.js";
import type { AddonChartProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition } from "../definition.js";
import { nodeAgent } from "./shared.js";

export type KubePrometheusStackProps = AddonChartProps;

const OPERATOR = "kube-prometheus-stack-prometheus-operator";

const part = (
  name: string,
  valuesPath: string,
  switchPath: string,
  more: Partial<ChartPods> = {},
): ChartPods =>
  namedPods(name, { valuesPath, enabledValue: `${switchPath}.enabled`, replicasValue: "replicas", ...more });

const DEFINITION: AddonDefinition<KubePrometheusStackProps> = {
  chart: "kube-prometheus-stack",
  repository: "https://prometheus-community.github.io/helm-charts",
  version: "88.5.3",
  namespace: "kube-prometheus-stack",
  description: "A Helm chart to install the Kube Prometheus Stack",
  // EKS runs these outside the cluster, so each would have an alert that never ends.
  values: () => ({
    kubeControllerManager: { enabled: false },
    kubeEtcd: { enabled: false },
    kubeScheduler: { enabled: false },
  }),
  // On Fargate the kubelet shares the pod's address, and has 10250.
  fargateValues: { prometheusOperator: { tls: { internalPort: 10260 } } },
  pods: [
    part(OPERATOR, "prometheusOperator", "prometheusOperator", {
      port: 10250,
      portValue: "tls.internalPort",
    }),
    part(OPERATOR, "prometheusOperator.admissionWebhooks.patch", "prometheusOperator.admissionWebhooks", {
      name: "admission",
    }),
    part("prometheus", "prometheus.prometheusSpec", "prometheus", { callsKubelets: true }),
    part("alertmanager", "alertmanager.alertmanagerSpec", "alertmanager"),
    part("grafana", "grafana", "grafana"),
    part("kube-state-metrics", "kube-state-metrics", "kubeStateMetrics"),
    nodeAgent("prometheus-node-exporter", {
      valuesPath: "prometheus-node-exporter",
      enabledValue: "nodeExporter.enabled",
      nodeSelector: LINUX,
      tolerations: [{ effect: "NoSchedule", operator: "Exists" }],
      hostNetwork: true,
    }),
  ],
  imageRegistry: "quay.io",
  apiGroups: ["monitoring.coreos.com"],
};

/** Prometheus, Alertmanager and Grafana, with their operator and exporters. */
export class KubePrometheusStack extends Addon<KubePrometheusStackProps> {
  constructor(scope: Construct, id: string, props: KubePrometheusStackProps) {
    super(scope, id, props, DEFINITION);
  }
}
