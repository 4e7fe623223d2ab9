import type { Construct } from "constructs";
import { namedPods } from "../../scheduling/known-pods.js";
import type { AddonChartProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition } from "../definition.js";
import { ARGO_REPOSITORY } from "./shared.js";

export type ArgoRolloutsProps = AddonChartProps;

const DEFINITION: AddonDefinition<ArgoRolloutsProps> = {
  chart: "argo-rollouts",
  repository: ARGO_REPOSITORY,
  version: "2.41.0",
  namespace: "argo-rollouts",
  description: "A Helm chart for Argo Rollouts",
  pods: [namedPods("argo-rollouts", { valuesPath: "controller", replicas: 2, replicasValue: "replicas" })],
  imageRegistry: "quay.io",
  apiGroups: ["argoproj.io"],
  templatedCrds: { deleteValues: { keepCRDs: false } },
};

/** Argo Rollouts, for canary and blue-green deployments. */
export class ArgoRollouts extends Addon<ArgoRolloutsProps> {
  constructor(scope: Construct, id: string, props: ArgoRolloutsProps) {
    super(scope, id, props, DEFINITION);
  }
}
