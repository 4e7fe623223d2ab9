import type { Construct } from "constructs";
import { KEEP_ANNOTATION } from "../../kubernetes/kept-crds.js";
import type { ChartPods } from "../../scheduling/chart-pods.js";
import { LINUX, namedPods } from "../../scheduling/known-pods.js";
import type { AddonProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition } from "../definition.js";

export type KedaProps = AddonProps;

const part = (name: string, valuesPath: string, more: Partial<ChartPods> = {}): ChartPods =>
  namedPods(name, { valuesPath, sharedValuesPath: "", nodeSelector: LINUX, ...more });

const DEFINITION: AddonDefinition<KedaProps> = {
  chart: "keda",
  repository: "https://kedacore.github.io/charts",
  version: "2.20.2",
  namespace: "keda",
  serviceAccounts: { "serviceAccount.operator": "keda-operator" },
  roleDescription: "Role of KEDA's operator",
  pods: [
    part("keda-operator", "operator"),
    part("keda-operator-metrics-apiserver", "metricsServer", {
      port: 6443,
      enabledValue: "metricsServer.enabled",
    }),
    part("keda-admission-webhooks", "webhooks", {
      port: 9443,
      portValue: "port",
      enabledValue: "webhooks.enabled",
    }),
  ],
  imageRegistry: "ghcr.io",
  apiGroups: ["keda.sh", "eventing.keda.sh"],
  templatedCrds: { keepValues: { crds: { additionalAnnotations: KEEP_ANNOTATION } }, since: "2.13" },
};

/** KEDA, which scales workloads by queues, metrics and schedules. For AWS's scalers, give `iamPolicy.statements`. */
export class Keda extends Addon<KedaProps> {
  constructor(scope: Construct, id: string, props: KedaProps) {
    super(scope, id, props, DEFINITION);
  }
}
