import type { Construct } from "constructs";
import { namedPods } from "../../scheduling/known-pods.js";
import type { AddonChartProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition } from "../definition.js";
import { ARGO_REPOSITORY } from "./shared.js";

export type ArgoEventsProps = AddonChartProps;

const DEFINITION: AddonDefinition<ArgoEventsProps> = {
  chart: "argo-events",
  repository: ARGO_REPOSITORY,
  version: "2.4.22",
  namespace: "argo-events",
  description: "A Helm chart to install the Argo Events",
  pods: [
    namedPods("argo-events-controller-manager", { valuesPath: "controller", replicasValue: "replicas" }),
  ],
  imageRegistry: "quay.io",
  apiGroups: ["argoproj.io"],
  templatedCrds: { deleteValues: { crds: { keep: false } } },
};

/** Argo Events, which starts work when something happens. */
export class ArgoEvents extends Addon<ArgoEventsProps> {
  constructor(scope: Construct, id: string, props: ArgoEventsProps) {
    super(scope, id, props, DEFINITION);
  }
}
