import type { Construct } from "constructs";
import type { ChartPods } from "../../scheduling/chart-pods.js";
import { LINUX, namedPods } from "../../scheduling/known-pods.js";
import type { AddonChartProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition } from "../definition.js";
import { LOAD_BALANCERS } from "./shared.js";

export type GatekeeperProps = AddonChartProps;

const GROUPS = "config connection constraints expansion externaldata mutations status syncset templates";

const part = (name: string, valuesPath: string, more: Partial<ChartPods> = {}): ChartPods => ({
  ...namedPods("gatekeeper", more),
  name,
  valuesPath,
  nodeSelector: LINUX,
});

const DEFINITION: AddonDefinition<GatekeeperProps> = {
  chart: "gatekeeper",
  repository: "https://open-policy-agent.github.io/gatekeeper/charts",
  version: "3.23.0",
  namespace: "gatekeeper-system",
  description: "A Helm chart to install Gatekeeper",
  hasBlockingWebhook: true,
  pods: [
    part("gatekeeper-controller-manager", "controllerManager", { port: 8443, portValue: "port" }),
    part("gatekeeper-audit", "audit"),
    part("gatekeeper-update-crds-hook", "crds", { enabledValue: "upgradeCRDs.enabled" }),
    part("gatekeeper-update-namespace-label", "postInstall", {
      enabledValue: "postInstall.labelNamespace.enabled",
    }),
  ],
  imageRegistry: "docker.io",
  apiGroups: GROUPS.split(" ").map((name) => `${name}.gatekeeper.sh`),
  needs: [LOAD_BALANCERS],
};

/** Policies of the Open Policy Agent. Other charts wait for it, since its webhook refuses namespaces until it runs. */
export class Gatekeeper extends Addon<GatekeeperProps> {
  constructor(scope: Construct, id: string, props: GatekeeperProps) {
    super(scope, id, props, DEFINITION);
  }
}
