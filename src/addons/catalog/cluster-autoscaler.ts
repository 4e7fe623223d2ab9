import type { Construct } from "constructs";
import { actions, AUTOSCALER_READS } from "../../aws/actions.js";
import { allow } from "../../aws/statements.js";
import type { ICluster } from "../../eks/cluster/interface.js";
import { namedPods } from "../../scheduling/known-pods.js";
import { tf } from "../../terraform/expressions/expression.js";
import { warning } from "../../terraform/problem.js";
import { known } from "../../terraform/expressions/tokens.js";
import type { AddonProps } from "../addon-props.js";
import type { AddonDefinition } from "../definition.js";
import { Addon } from "../addon.js";

export type ClusterAutoscalerProps = AddonProps;

/** The autoscaler's newest patch for each Kubernetes minor, as of August 2026. Others get their first. */
const PATCHES: Record<string, number> = {
  "1.29": 5,
  "1.30": 7,
  "1.31": 5,
  "1.32": 7,
  "1.33": 6,
  "1.34": 5,
  "1.35": 2,
  "1.36": 1,
};

/** The autoscaler simulates the scheduler, so its minor has to be the cluster's. */
function imageTag({ kubernetesVersion, clusterVersion }: ICluster): string {
  const minor = known(kubernetesVersion);
  if (minor !== undefined) return `v${minor}.${PATCHES[minor] ?? 0}`;
  return `v${clusterVersion}.${tf`lookup(${PATCHES}, ${clusterVersion}, 0)`.asString}`;
}

const DEFINITION: AddonDefinition = {
  chart: "cluster-autoscaler",
  repository: "https://kubernetes.github.io/autoscaler",
  version: "9.59.0",
  namespace: "kube-system",
  description: "A Helm chart to deploy cluster-autoscaler",
  serviceAccounts: { "rbac.serviceAccount": "cluster-autoscaler-sa" },
  roleDescription: "IRSA for cluster-autoscaler operator",
  policyDescription: "IAM Policy for cluster-autoscaler operator",
  values: ({ cluster, region }) => ({
    awsRegion: region,
    autoDiscovery: { clusterName: cluster.clusterName },
    image: { tag: imageTag(cluster) },
  }),
  statements: ({ cluster }) => [
    allow("Read", AUTOSCALER_READS, "*"),
    allow(
      "ScaleOwnGroups",
      actions("autoscaling", "SetDesiredCapacity TerminateInstanceInAutoScalingGroup"),
      "*",
      {
        StringEquals: { [`autoscaling:ResourceTag/kubernetes.io/cluster/${cluster.name}`]: "owned" },
      },
    ),
  ],
  pods: [namedPods("aws-cluster-autoscaler")],
  awsServices: ["autoscaling", "ec2"],
  imageRegistry: "registry.k8s.io",
  apiGroups: [],
  *check({ nodes }) {
    if (nodes.some(({ kind }) => ["managed", "self-managed", "other"].includes(kind))) return;
    yield warning(
      "nothing-to-scale",
      "cluster",
      "has no node group for the autoscaler to scale.",
      "Add one.",
    );
  },
};

/** Scales node groups to fit the pending pods. */
export class ClusterAutoscaler extends Addon {
  constructor(scope: Construct, id: string, props: ClusterAutoscalerProps) {
    super(scope, id, props, DEFINITION);
  }
}
