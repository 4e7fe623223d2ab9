import type { Construct } from "constructs";
import type { ChartPods } from "../../scheduling/chart-pods.js";
import { LINUX, namedPods } from "../../scheduling/known-pods.js";
import type { AddonChartProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition } from "../definition.js";
import { ARGO_REPOSITORY } from "./shared.js";

export type ArgoCdProps = AddonChartProps;

const part = (name: string, valuesPath: string, enabledValue?: string): ChartPods =>
  namedPods(`argocd-${name}`, {
    valuesPath,
    enabledValue,
    sharedValuesPath: "global",
    replicasValue: "replicas",
    nodeSelector: LINUX,
  });

const DEFINITION: AddonDefinition<ArgoCdProps> = {
  chart: "argo-cd",
  repository: ARGO_REPOSITORY,
  version: "10.1.1",
  namespace: "argocd",
  description: "A Helm chart to install the ArgoCD",
  pods: [
    part("application-controller", "controller"),
    part("server", "server"),
    part("repo-server", "repoServer"),
    part("applicationset-controller", "applicationSet"),
    part("notifications-controller", "notifications", "notifications.enabled"),
    part("dex-server", "dex", "dex.enabled"),
    part("redis", "redis", "redis.enabled"),
    part("redis-secret-init", "redisSecretInit", "redisSecretInit.enabled"),
  ],
  imageRegistry: "quay.io",
  apiGroups: ["argoproj.io"],
  templatedCrds: { deleteValues: { crds: { keep: false } } },
};

/** Argo CD, which keeps the cluster in step with Git. */
export class ArgoCd extends Addon<ArgoCdProps> {
  constructor(scope: Construct, id: string, props: ArgoCdProps) {
    super(scope, id, props, DEFINITION);
  }
}
