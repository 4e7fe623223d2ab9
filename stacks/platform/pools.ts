import { Karpenter, type ICluster, type NodeRequirement } from "cdktf-aws-clusters";
import type { Construct } from "constructs";
import { ON_SYSTEM_NODES } from "./cluster.js";
import type { Environment } from "./settings.js";

/** Pods run on Spot, unless there is none or they select karpenter.sh/capacity-type: on-demand. */
export function addPools(scope: Construct, env: Environment, cluster: ICluster): void {
  const karpenter = new Karpenter(scope, "karpenter", {
    cluster,
    version: env.karpenterVersion,
    ...ON_SYSTEM_NODES,
  });
  const nodeClass = karpenter.addNodeClass("default", {
    amiSelectorTerms: [{ alias: env.nodeImage }],
    blockDeviceMappings: [
      { deviceName: "/dev/xvda", ebs: { volumeSize: "100Gi", volumeType: "gp3", encrypted: true } },
    ],
    tags: { Environment: env.name },
  });
  const instances = (capacityType: string, categories: string[]): NodeRequirement[] => [
    { key: "karpenter.sh/capacity-type", operator: "In", values: [capacityType] },
    { key: "karpenter.k8s.aws/instance-category", operator: "In", values: categories },
    { key: "karpenter.k8s.aws/instance-generation", operator: "Gt", values: ["4"] },
    { key: "kubernetes.io/arch", operator: "In", values: ["amd64"] },
  ];

  for (const [capacityType, weight] of Object.entries({ spot: 20, "on-demand": 10 })) {
    karpenter.addNodePool(capacityType, nodeClass, {
      weight,
      limits: { cpu: env.limits.cpus },
      template: { spec: { requirements: instances(capacityType, ["c", "m", "r"]) } },
    });
  }
  karpenter.addNodePool("gpu", nodeClass, {
    limits: { "nvidia.com/gpu": env.limits.gpus },
    disruption: { consolidationPolicy: "WhenEmpty", consolidateAfter: "5m" },
    template: {
      metadata: { labels: { "nvidia.com/gpu.present": "true" } },
      spec: {
        requirements: instances("on-demand", ["g"]),
        taints: [{ key: "nvidia.com/gpu", effect: "NoSchedule" }],
      },
    },
  });
}
