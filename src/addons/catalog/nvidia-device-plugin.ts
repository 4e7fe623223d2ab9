import type { Construct } from "constructs";
import { namedPods, CRITICAL_ADDONS } from "../../scheduling/known-pods.js";
import { warning } from "../../terraform/problem.js";
import { isAtLeast, parseVersion } from "../../versions/version.js";
import type { AddonChartProps } from "../addon-props.js";
import { Addon } from "../addon.js";
import type { AddonDefinition } from "../definition.js";

export type NvidiaDevicePluginProps = AddonChartProps;

const LABEL = "nvidia.com/gpu.present";

const PLUGIN = namedPods("nvidia-device-plugin", {
  isDaemonSet: true,
  nodeAffinity: [{ key: LABEL, operator: "In", values: ["true"] }],
  tolerations: [CRITICAL_ADDONS, { key: "nvidia.com/gpu", operator: "Exists", effect: "NoSchedule" }],
});

const DEFINITION: AddonDefinition<NvidiaDevicePluginProps> = {
  chart: "nvidia-device-plugin",
  repository: "https://nvidia.github.io/k8s-device-plugin",
  version: "0.20.0",
  namespace: "nvidia-device-plugin",
  // The chart's affinity asks for labels of its own, which a selector of the user's stands in for.
  values: ({ props }) => (props.nodeSelector ? { affinity: null } : {}),
  pods: [
    PLUGIN,
    {
      ...PLUGIN,
      name: "mps-control-daemon",
      nodeSelector: { "nvidia.com/mps.capable": "true" },
      privileged: true,
    },
  ],
  imageRegistry: "nvcr.io",
  apiGroups: [],
  // nodeadm sets the label from 1.35 on (amazon-eks-ami, nodeadm/doc/api-concepts.md).
  *check({ cluster: { kubernetesVersion = "" }, values, nodes }) {
    if (!parseVersion(kubernetesVersion) || isAtLeast(kubernetesVersion, "1.35")) return;
    const findsNodes = ["affinity", "nfd", "gfd"].some((key) => values[key] !== undefined);
    if (findsNodes || nodes.some(({ kind, labels }) => kind === "other" || LABEL in labels)) return;
    const cause = `has no node with the label ${LABEL}, so the plugin runs nowhere and pods that ask for a GPU stay pending.`;
    yield warning(
      "gpu-nodes-unlabelled",
      "cluster",
      cause,
      `Give the GPU nodes ${LABEL}=true, or set nodeSelector.`,
    );
  },
};

/** Offers the GPUs of nodes with EKS's NVIDIA image to pods, as `nvidia.com/gpu`. Bottlerocket and Auto Mode have it built in. */
export class NvidiaDevicePlugin extends Addon<NvidiaDevicePluginProps> {
  constructor(scope: Construct, id: string, props: NvidiaDevicePluginProps) {
    super(scope, id, props, DEFINITION);
  }
}
