import type { Construct } from "constructs";
import type { ChartPods } from "../../scheduling/chart-pods.js";
import { dataAt } from "../../scheduling/data.js";
import { namedPods } from "../../scheduling/known-pods.js";
import type { AddonChartProps } from "../addon-props.js";
import { isAtLeast, parseVersion } from "../../versions/version.js";
import { Addon } from "../addon.js";
import type { AddonDefinition } from "../definition.js";

export type VpaProps = AddonChartProps;

const part = (name: string, valuesPath: string, more: Partial<ChartPods> = {}): ChartPods => ({
  ...namedPods("vpa", { valuesPath, enabledValue: `${valuesPath}.enabled`, ...more }),
  name: `vpa-${name}`,
});

const DEFINITION: AddonDefinition<VpaProps> = {
  chart: "vpa",
  repository: "https://charts.fairwinds.com/stable",
  version: "5.0.0",
  namespace: "vpa",
  description: "A Helm chart to install the Vertical Pod Autoscaler",
  // The node security group does not open the chart's 8000 to the control plane. Charts before 4.4 cannot change it.
  values: ({ version, props }) => {
    const httpPort = dataAt(props.values, "admissionController.httpPort") ?? 8443;
    const isFixed = parseVersion(version) && !isAtLeast(version, "4.4");
    return {
      admissionController: { enabled: true, ...(!isFixed && { httpPort, extraArgs: { port: httpPort } }) },
    };
  },
  pods: [
    part("recommender", "recommender"),
    part("updater", "updater"),
    part("admission-controller", "admissionController", { port: 8000, portValue: "httpPort" }),
    part("admission-certgen", "admissionController.certGen", { enabledValue: "admissionController.enabled" }),
  ],
  imageRegistry: "registry.k8s.io",
  apiGroups: ["autoscaling.k8s.io"],
};

/** The Vertical Pod Autoscaler, which sets pods' requests by what they use. It reads the metrics of `MetricsServer`. */
export class Vpa extends Addon<VpaProps> {
  constructor(scope: Construct, id: string, props: VpaProps) {
    super(scope, id, props, DEFINITION);
  }
}
