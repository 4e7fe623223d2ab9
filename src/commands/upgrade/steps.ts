import { karpenterChanges } from "../../versions/karpenter-changes.js";
import { canReturnFromV1, type KarpenterMove } from "../../versions/karpenter-path.js";
import { karpenterChartVersion } from "../../versions/karpenter.js";
import { hasAl2Images, LAST_KUBERNETES_WITH_AL2 } from "../../versions/kubernetes.js";
import type { UpgradeRequest, UpgradeStep } from "./types.js";
import { isAtLeast, minorOf } from "../../versions/version.js";

const LIST_NODES = "kubectl get nodes -L eks.amazonaws.com/nodegroup,karpenter.sh/nodepool";
const HOLD_NODES =
  'By hand: Karpenter starts to replace its nodes as soon as this is done. To hold them until their step, first give each NodePool the disruption budget { nodes: "0" }.';

/** The first patches that understand the hashes which 0.36 puts on nodes. */
const RETURNS_WITHOUT_DRIFT = ["0.32.9", "0.33.4", "0.34.5", "0.35.4"];

export function karpenterStep({ from, to, stopReason }: KarpenterMove): UpgradeStep {
  const changes = karpenterChanges(from, to);
  const permissions = changes.flatMap((change) => change.permissions ?? []);
  const drift = changes.flatMap((change) => change.drift ?? []);
  const notes = [
    ...(stopReason ? [`Why: This is a stop on the way: ${stopReason}.`] : []),
    isAtLeast(to, "0.33")
      ? `Change: Set Karpenter's version to "${to}" and deploy that alone.`
      : `Change: Upgrade to ${to} with the tool that installed Karpenter: this library starts at 0.33.`,
    `Effect: The CRDs are upgraded first (chart karpenter-crd ${karpenterChartVersion(to)}), then the controller. Outside this library, do that yourself: the main chart never upgrades CRDs.`,
    permissions.length > 0
      ? `Effect: Before the controller starts, its IAM policy and queue gain: ${permissions.join("; ")}.`
      : "Effect: The controller needs no new IAM permissions.",
    drift.length > 0
      ? `Effect: Karpenter's nodes may be replaced, within each NodePool's disruption budgets: ${drift.join("; ")}.`
      : "Effect: No node is replaced.",
    ...changes.flatMap((change) => change.byHand ?? []).map((work) => `By hand: ${work}`),
    "Check: kubectl get deployments -A -l app.kubernetes.io/name=karpenter -o wide && kubectl get nodepools,ec2nodeclasses",
    `Way back: ${karpenterWayBack(from, to)}`,
  ];
  return { component: "karpenter", from, to, notes };
}

function karpenterWayBack(from: string, to: string): string {
  const crosses = (version: string): boolean => !isAtLeast(from, version) && isAtLeast(to, version);
  const revert = `Set version back to "${from}" and deploy.`;
  if (crosses("0.32")) return "Only to 0.31.4 or later, and only while the alpha objects remain.";
  if (crosses("1.0") && canReturnFromV1(from)) {
    return `Restore the v1beta1 manifests and keep the conversion webhooks on, as the Downgrading section of Karpenter's v1 migration guide says. ${revert}`;
  }
  const safePatch = RETURNS_WITHOUT_DRIFT.find((patch) => minorOf(patch) === minorOf(from));
  if (crosses("0.36") && safePatch && !isAtLeast(from, safePatch)) {
    return `Set version to "${safePatch}" or a later patch, and deploy. Going back to ${from} itself would replace every node.`;
  }
  return revert;
}

export function controlPlaneStep(
  from: string,
  to: string,
  { al2Nodes, karpenter }: UpgradeRequest,
): UpgradeStep {
  const notes = [
    `Change: Set EksCluster's kubernetesVersion to "${to}" and deploy.`,
    "Effect: EKS upgrades the control plane in place. It moves one minor at a time, cannot be paused, and needs up to 5 free addresses in the cluster's subnets.",
    ...(hasAl2Images(from) && !hasAl2Images(to) ? al2Work(al2Nodes) : []),
    `By hand: First make sure that every node runs ${from}, and that nothing uses an API that ${to} removes: aws eks list-insights --cluster-name CLUSTER`,
    ...(karpenter ? [HOLD_NODES] : []),
    "Check: aws eks describe-cluster --name CLUSTER --query 'cluster.[version,status]'",
    `Way back: None through Terraform. EKS itself can roll back to ${from} for 7 days, and nodes and add-ons must be reverted separately.`,
  ];
  return { component: "control-plane", from, to, notes };
}

function al2Work(al2Nodes: readonly string[] | undefined): string[] {
  if (al2Nodes?.length === 0) return [];
  const which = al2Nodes?.join(", ") ?? "every node group and EC2NodeClass that still uses it";
  return [
    `By hand: Amazon Linux 2 (AL2) has no images after ${LAST_KUBERNETES_WITH_AL2}. First, in a deploy of its own, move ${which} to AL2023 or Bottlerocket (amiType, amiSelectorTerms), and rewrite their user data. This replaces their nodes.`,
  ];
}

export function nodesStep(from: string, to: string): UpgradeStep {
  const notes = [
    `Change: Nothing for a node group that follows the cluster: it moves in the control plane's deploy. Where a group has its own kubernetesVersion, amiReleaseVersion or amiId, set it to one for ${to} and deploy.`,
    "Effect: Managed node groups, where Karpenter's controller runs, get the new AMI. EKS drains and replaces their nodes, and respects PodDisruptionBudgets.",
    "By hand: Restart Fargate pods (kubectl rollout restart), and replace the instances of self-managed groups that have no instance refresh. Do not edit a managed group's Auto Scaling group or launch template in the console.",
    `Check: ${LIST_NODES}`,
    `Way back: Add a second group with kubernetesVersion "${from}", and drain the new nodes onto it.`,
  ];
  return { component: "nodes", from, to, notes };
}

export function addonsStep(from: string, to: string): UpgradeStep {
  const notes = [
    `Change: Nothing for an add-on with no addonVersion: it moves in the control plane's deploy. Raise each pinned addonVersion, and each chart that does not support ${to}, and deploy.`,
    "Effect: The pods of vpc-cni, coredns, kube-proxy and the other add-ons restart. No node is replaced.",
    `By hand: Find the versions with: aws eks describe-addon-versions --kubernetes-version ${to} --addon-name NAME`,
    "Check: aws eks describe-addon --cluster-name CLUSTER --addon-name NAME --query 'addon.[addonVersion,status]'",
    "Way back: Pin addonVersion, or the chart's version, to what it was, and deploy.",
  ];
  return { component: "addons", from, to, notes };
}

export function karpenterNodesStep(from: string, to: string): UpgradeStep {
  const notes = [
    `Change: Nothing for a node class with an alias or only an amiFamily. Where amiSelectorTerms has ids, names or tags, select images for ${to} and deploy.`,
    "Effect: Karpenter marks its nodes as drifted and replaces them, within each NodePool's disruption budgets. With an alias, even a pinned one, that starts as soon as the control plane has moved.",
    "By hand: If you held the nodes with a zero budget, lift it. There is no need to terminate instances.",
    `Check: kubectl get nodeclaims -o wide && ${LIST_NODES}`,
    `Way back: Select the ${from} image by its id in amiSelectorTerms, and deploy.`,
  ];
  return { component: "karpenter-nodes", from, to, notes };
}
