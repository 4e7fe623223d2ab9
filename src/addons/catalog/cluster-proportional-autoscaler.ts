import type { Construct } from "constructs";
import { dataAt } from "../../scheduling/data.js";
import { namedPods } from "../../scheduling/known-pods.js";
import type { AddonChartProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition } from "../definition.js";

export type ClusterProportionalAutoscalerProps = AddonChartProps;

const LINEAR = { coresPerReplica: 256, nodesPerReplica: 16, min: 2, preventSinglePointFailure: true };

const DEFINITION: AddonDefinition<ClusterProportionalAutoscalerProps> = {
  chart: "cluster-proportional-autoscaler",
  repository: "https://kubernetes-sigs.github.io/cluster-proportional-autoscaler",
  version: "1.1.0",
  namespace: "kube-system",
  description: "A Helm chart to install the Cluster Proportional Autoscaler",
  // The chart has no default for either, and refuses two modes at once.
  values: ({ props: { values } }) => ({
    options: dataAt(values, "options.target")
      ? undefined
      : { target: "deployment/coredns", namespace: "kube-system" },
    config: values?.config ? undefined : { linear: LINEAR },
  }),
  pods: [namedPods("cluster-proportional-autoscaler")],
  imageRegistry: "registry.k8s.io",
  apiGroups: [],
};

/** Scales a workload with the size of the cluster: CoreDNS, unless the value `options.target` names another. */
export class ClusterProportionalAutoscaler extends Addon<ClusterProportionalAutoscalerProps> {
  constructor(scope: Construct, id: string, props: ClusterProportionalAutoscalerProps) {
    super(scope, id, props, DEFINITION);
  }
}
