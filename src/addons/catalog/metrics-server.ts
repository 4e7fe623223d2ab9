import type { Construct } from "constructs";
import { warning } from "../../terraform/problem.js";
import { isAtLeast, parseVersion } from "../../versions/version.js";
import type { AddonChartProps } from "../addon-props.js";
import type { AddonDefinition } from "../definition.js";
import { Addon } from "../addon.js";
import { METRICS_SERVER, namedPods } from "../../scheduling/known-pods.js";

export type MetricsServerProps = AddonChartProps;

const DEFINITION: AddonDefinition<MetricsServerProps> = {
  chart: "metrics-server",
  repository: "https://kubernetes-sigs.github.io/metrics-server/",
  version: "3.13.1",
  namespace: "kube-system",
  description: "A Helm chart to install the Metrics Server",
  // On Fargate the kubelet shares the pod's address, and has 10250.
  fargateValues: { containerPort: 10251 },
  pods: [namedPods("metrics-server", METRICS_SERVER)],
  imageRegistry: "registry.k8s.io",
  apiGroups: [],
  *check({ cluster: { kubernetesVersion = "" }, version }) {
    if (!parseVersion(kubernetesVersion) || !parseVersion(version)) return;
    if (isAtLeast(kubernetesVersion, "1.31") || !isAtLeast(version, "3.13")) return;
    const cause = `is ${version}, which needs Kubernetes 1.31, and the cluster has ${kubernetesVersion}.`;
    yield warning("addon-version", "version", cause, 'Set it to "3.12.2".');
  },
};

/** Resource metrics for `kubectl top` and the pod autoscalers. It needs no IAM role. */
export class MetricsServer extends Addon<MetricsServerProps> {
  constructor(scope: Construct, id: string, props: MetricsServerProps) {
    super(scope, id, props, DEFINITION);
  }
}
