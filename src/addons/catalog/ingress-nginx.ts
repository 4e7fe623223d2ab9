import type { Construct } from "constructs";
import { LINUX, namedPods } from "../../scheduling/known-pods.js";
import type { AddonChartProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition } from "../definition.js";
import { LOAD_BALANCERS } from "./shared.js";

export type IngressNginxProps = AddonChartProps;

const DEFINITION: AddonDefinition<IngressNginxProps> = {
  chart: "ingress-nginx",
  repository: "https://kubernetes.github.io/ingress-nginx",
  version: "4.15.1",
  namespace: "ingress-nginx",
  description: "A Helm chart to install the Ingress Nginx",
  retired: {
    since: "March 2026",
    fix: "Move its Ingresses to AwsLoadBalancerController, or to the Gateway API.",
  },
  hasBlockingWebhook: true,
  pods: [
    namedPods("ingress-nginx", {
      valuesPath: "controller",
      nodeSelector: LINUX,
      port: 8443,
      portValue: "admissionWebhooks.port",
    }),
    namedPods("ingress-nginx", {
      name: "ingress-nginx-admission",
      valuesPath: "controller.admissionWebhooks.patch",
      enabledValue: "controller.admissionWebhooks.enabled",
      nodeSelector: LINUX,
    }),
  ],
  imageRegistry: "registry.k8s.io",
  apiGroups: [],
  needs: [LOAD_BALANCERS],
};

/** The NGINX ingress controller, which its makers have retired. It is here for clusters that run it. */
export class IngressNginx extends Addon<IngressNginxProps> {
  constructor(scope: Construct, id: string, props: IngressNginxProps) {
    super(scope, id, props, DEFINITION);
  }
}
