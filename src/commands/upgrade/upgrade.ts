import { type KarpenterMove, karpenterMoves } from "../../versions/karpenter-path.js";
import { karpenterMismatch, maxKubernetesFor, minKarpenterFor } from "../../versions/karpenter.js";
import { karpenterNotices, kubernetesNotice } from "../../versions/support-notices.js";
import { resolveRequest, type Span } from "./request.js";
import { addonsStep, controlPlaneStep, karpenterNodesStep, karpenterStep, nodesStep } from "./steps.js";
import { UpgradeError, type UpgradePlan, type UpgradeRequest, type UpgradeStep } from "./types.js";
import { addMinors, isAtLeast, minorOf } from "../../versions/version.js";

/**
 * The fewest safe steps from one pair of Kubernetes and Karpenter versions to another.
 * Throws an `UpgradeError` with the reason when there are none, and a plain `Error` for text that is no version.
 */
export function planUpgrade(request: UpgradeRequest): UpgradePlan {
  const { kubernetes, karpenter } = resolveRequest(request);
  const moves = karpenter ? karpenterMoves(karpenter.from, karpenter.to, kubernetes?.from) : [];
  const today = request.today ?? new Date().toISOString().slice(0, 10);
  return {
    steps: kubernetes ? clusterSteps(kubernetes, moves, request) : moves.map(karpenterStep),
    warnings: [
      fitWarning(kubernetes, karpenter),
      kubernetes && kubernetesNotice(kubernetes.to, today),
      ...(karpenter ? karpenterNotices(karpenter.to, today) : []),
    ].filter((warning) => warning !== undefined),
  };
}

/** Karpenter goes first, as far as it runs on the present minor, so that it is ready for the next. */
function clusterSteps(
  kubernetes: Span,
  moves: readonly KarpenterMove[],
  request: UpgradeRequest,
): UpgradeStep[] {
  const steps: UpgradeStep[] = [];
  const nodes = minorOf(request.nodesVersion ?? kubernetes.from);
  if (!isAtLeast(nodes, kubernetes.from)) steps.push(nodesStep(nodes, kubernetes.from));

  let pending = moves;
  for (let minor = kubernetes.from; ; minor = addMinors(minor, 1)) {
    const blocked = pending.findIndex((move) => karpenterMismatch(move.to, minor));
    const ready = blocked < 0 ? pending : pending.slice(0, blocked);
    steps.push(...ready.map(karpenterStep));
    pending = pending.slice(ready.length);
    refuseDeadEnd(pending, minor);
    if (minor === kubernetes.to) return steps;

    const next = addMinors(minor, 1);
    steps.push(controlPlaneStep(minor, next, request), nodesStep(minor, next), addonsStep(minor, next));
    if (request.karpenter) steps.push(karpenterNodesStep(minor, next));
  }
}

/** A stop that is too new for the cluster can wait for it. One that is too old never will fit. */
function refuseDeadEnd(pending: readonly KarpenterMove[], kubernetes: string): void {
  const [stop] = pending;
  if (!stop || isAtLeast(stop.to, minKarpenterFor(kubernetes) ?? stop.to)) return;
  const path = pending.map((move) => move.to).join(", then ");
  throw new UpgradeError(
    `There is no safe path. Karpenter ${stop.from} must stop at ${stop.to}, but ${karpenterMismatch(stop.to, kubernetes)}. ` +
      `The least risk is to deploy ${path}, with no pause and with disruption budgets at zero. ` +
      `For those steps, plan Karpenter's upgrade alone.`,
  );
}

function fitWarning(kubernetes: Span | undefined, karpenter: Span | undefined): string | undefined {
  if (kubernetes && karpenter) {
    const mismatch = karpenterMismatch(karpenter.from, kubernetes.from);
    return mismatch && `The start is not supported: ${mismatch}. Do not delay the steps.`;
  }
  if (kubernetes) {
    return `These steps are for a cluster with no Karpenter. If it has one, give its version: Kubernetes ${kubernetes.to} needs Karpenter ${minKarpenterFor(kubernetes.to)} or later.`;
  }
  return (
    karpenter &&
    `No Kubernetes version was given, so none was checked. Karpenter ${karpenter.to} supports it up to ${maxKubernetesFor(karpenter.to)}.`
  );
}
