import type { Construct } from "constructs";
import { LINUX, namedPods } from "../../scheduling/known-pods.js";
import type { AddonChartProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition } from "../definition.js";
import { ARGO_REPOSITORY } from "./shared.js";

export type ArgoWorkflowsProps = AddonChartProps;

const PART = { replicasValue: "replicas", nodeSelector: LINUX };

const DEFINITION: AddonDefinition<ArgoWorkflowsProps> = {
  chart: "argo-workflows",
  repository: ARGO_REPOSITORY,
  version: "1.0.18",
  namespace: "argo-workflows",
  description: "A Helm chart for Argo Workflows",
  pods: [
    namedPods("argo-workflows-workflow-controller", { ...PART, valuesPath: "controller" }),
    namedPods("argo-workflows-server", { ...PART, valuesPath: "server", enabledValue: "server.enabled" }),
    namedPods("argo-workflows-crd-install", { valuesPath: "crds.upgradeJob", enabledValue: "crds.install" }),
  ],
  imageRegistry: "quay.io",
  apiGroups: ["argoproj.io"],
};

/** Argo Workflows, which runs jobs of many steps. */
export class ArgoWorkflows extends Addon<ArgoWorkflowsProps> {
  constructor(scope: Construct, id: string, props: ArgoWorkflowsProps) {
    super(scope, id, props, DEFINITION);
  }
}
