import type { Construct } from "constructs";
import type { ChartPods } from "../../scheduling/chart-pods.js";
import type { AddonChartProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition } from "../definition.js";
import { CERT_MANAGER, ON_LINUX } from "./shared.js";

export type BottlerocketUpdateOperatorProps = AddonChartProps;

const COMPONENT = "brupop.bottlerocket.aws/component";
const UPDATABLE = { key: "bottlerocket.aws/updater-interface-version", operator: "In", values: ["2.0.0"] };

const part = (name: string, more: Partial<ChartPods>): ChartPods => ({
  name: `brupop-${name}`,
  valuesPath: `placement.${name}`,
  labels: { [COMPONENT]: name },
  nodeAffinity: ON_LINUX,
  ...more,
});

const DEFINITION: AddonDefinition<BottlerocketUpdateOperatorProps> = {
  chart: "bottlerocket-update-operator",
  releaseName: "brupop-operator",
  repository: "https://bottlerocket-os.github.io/bottlerocket-update-operator/",
  version: "1.4.0",
  namespace: "brupop-bottlerocket-aws",
  description: "A Helm chart for Bottlerocket Update Operator",
  crdChart: {
    chart: "bottlerocket-shadow",
    version: "1.0.0",
    releaseName: "brupop-crds",
    namespace: "default",
    description: "CRDs for Bottlerocket Update Operator",
    namespaceValue: "namespace",
  },
  // The templates take their namespace from this value, and not from the release.
  values: ({ props }) => ({ namespace: props.namespace }),
  pods: [
    part("agent", { isDaemonSet: true, takesNodeSelector: false, nodeAffinity: [...ON_LINUX, UPDATABLE] }),
    part("apiserver", { replicas: 3, port: 8443 }),
    part("controller", { labels: { [COMPONENT]: "brupop-controller" } }),
  ],
  imageRegistry: "public.ecr.aws",
  apiGroups: ["brupop.bottlerocket.aws"],
  needs: [CERT_MANAGER],
};

/** Updates Bottlerocket in place on the nodes with the label `bottlerocket.aws/updater-interface-version=2.0.0`. */
export class BottlerocketUpdateOperator extends Addon<BottlerocketUpdateOperatorProps> {
  constructor(scope: Construct, id: string, props: BottlerocketUpdateOperatorProps) {
    super(scope, id, props, DEFINITION);
  }
}
