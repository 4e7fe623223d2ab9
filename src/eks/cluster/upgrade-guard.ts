import type { AwsSite } from "../../aws/site.js";
import { type Expression, tf } from "../../terraform/expressions/expression.js";
import { PlanWarning } from "../../terraform/plan-warning.js";
import { atPlan, type Problems } from "../../terraform/problem.js";
import { KUBERNETES_RELEASES, NEWEST_KUBERNETES } from "../../versions/kubernetes.js";
import { deployedKarpenter, deployedKubernetes, isRecordedBefore } from "./deployed-versions.js";

interface GuardedCluster {
  readonly name: string;
  readonly kubernetesVersion?: string;
  readonly upgradeGuard?: boolean;
}

const MIN_KARPENTER = Object.fromEntries(KUBERNETES_RELEASES.map((row) => [row.minor, row.minKarpenter]));

/** The checks that fail the plan for an unsafe move. They go on the cluster, so that `-target` cannot skip them. */
export function guardControlPlane(site: AwsSite, cluster: GuardedCluster): Problems {
  const { name, kubernetesVersion: target } = cluster;
  if (cluster.upgradeGuard === false || target === undefined) return [];
  const deployed = deployedKubernetes(site, name);
  const karpenter = deployedKarpenter(site, name);
  const minorOf = (version: Expression | string): Expression => tf`split(".", ${version})[1]`;
  const minors = site.local("upgrade-minors", tf`try(${minorOf(target)} - ${minorOf(deployed)}, 0)`);
  const next = site.local("next-kubernetes", tf`try(format("1.%d", ${minorOf(deployed)} + 1), "")`);
  // A minor that is newer than the tables needs at least what their last one does.
  const needed = site.local(
    "needed-karpenter",
    tf`lookup(${MIN_KARPENTER}, ${next}, ${MIN_KARPENTER[NEWEST_KUBERNETES]})`,
  );

  new PlanWarning(
    site.scope,
    "karpenter-record",
    tf`${minors} < 1 || ${karpenter} != ""`,
    `[${site.scope.node.path}] No Karpenter version is recorded for this cluster, so none was checked. If Karpenter runs in it, Kubernetes ${next} needs Karpenter ${needed} or later.`,
  );
  return unsafeMoves({ target, deployed, karpenter, minors, next, needed });
}

interface Move {
  readonly target: string;
  readonly deployed: Expression;
  readonly karpenter: Expression;
  /** How many minors the target is ahead. Zero for a new cluster. */
  readonly minors: Expression;
  /** The minor after the deployed one, and the oldest Karpenter that supports it. */
  readonly next: Expression;
  readonly needed: Expression;
}

function* unsafeMoves({ target, deployed, karpenter, minors, next, needed }: Move): Problems {
  const isTooOld = isRecordedBefore(karpenter, needed);
  const karpenterFirst = `keep kubernetesVersion at ${deployed}, and deploy Karpenter ${needed} or later on its own`;
  const withKarpenter = tf`${karpenter} == "" ? "" : ${` --karpenter ${karpenter}`}`;
  const allSteps = `All steps: npx cdktf-aws-clusters upgrade --kubernetes ${deployed}:${target}${withKarpenter}`;
  const move = `is ${target} and the cluster runs ${deployed}`;

  yield atPlan(
    tf`${minors} >= 0`,
    "kubernetesVersion",
    `${move}, so this is a downgrade.`,
    `If EKS or someone else upgraded the cluster, set it to ${deployed}.`,
  );
  yield atPlan(
    tf`${minors} <= 1`,
    "kubernetesVersion",
    `${move}, but EKS moves one minor at a time.`,
    `Next safe step: ${tf`${isTooOld} ? ${karpenterFirst} : ${`deploy ${next}`}`}. ${allSteps}`,
  );
  yield atPlan(
    tf`${minors} != 1 || !${isTooOld}`,
    "kubernetesVersion",
    `is ${target}, which the deployed Karpenter ${karpenter} does not support, and Terraform would upgrade the control plane first.`,
    `Next safe step: ${karpenterFirst}. ${allSteps}`,
  );
}
