import type { Construct } from "constructs";
import { LINUX } from "../../scheduling/known-pods.js";
import type { AddonChartProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition } from "../definition.js";
import { ON_EVERY_NODE, nodeAgent } from "./shared.js";

export type SecretsStoreCsiDriverProps = AddonChartProps;

const DEFINITION: AddonDefinition<SecretsStoreCsiDriverProps> = {
  chart: "secrets-store-csi-driver",
  repository: "https://kubernetes-sigs.github.io/secrets-store-csi-driver/charts",
  version: "1.6.0",
  namespace: "kube-system",
  description: "A Helm chart to install the Secrets Store CSI Driver",
  // AWS's provider gets a pod's credentials from these tokens: one for IRSA, and one for Pod Identity.
  values: () => ({
    linux: ON_EVERY_NODE,
    tokenRequests: [{ audience: "sts.amazonaws.com" }, { audience: "pods.eks.amazonaws.com" }],
  }),
  pods: [
    nodeAgent("secrets-store-csi-driver", { valuesPath: "linux", nodeSelector: LINUX, privileged: true }),
  ],
  imageRegistry: "registry.k8s.io",
  apiGroups: ["secrets-store.csi.x-k8s.io"],
};

/** Mounts secrets from outside the cluster as files. For AWS's stores, add `SecretsStoreCsiDriverProviderAws`. */
export class SecretsStoreCsiDriver extends Addon<SecretsStoreCsiDriverProps> {
  constructor(scope: Construct, id: string, props: SecretsStoreCsiDriverProps) {
    super(scope, id, props, DEFINITION);
  }
}
