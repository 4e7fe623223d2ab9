import { karpenterChanges } from "../../versions/karpenter-changes.js";
import { canReturnFromV1 } from "../../versions/karpenter-path.js";
import {
  isNewerThanKnownKarpenter,
  knownKarpenterBug,
  karpenterMismatch,
  minKarpenterFor,
  skippedKarpenterStop,
} from "../../versions/karpenter.js";
import {
  hasAl2Images,
  LAST_KUBERNETES_WITH_AL2,
  MAX_KUBELET_SKEW,
  NEWEST_KUBERNETES,
  TABLES_DATE,
} from "../../versions/kubernetes.js";
import { addMinors, isAtLeast, minorOf, minorsBetween } from "../../versions/version.js";
import { isMoving, moveOf, type PlannedCluster } from "./clusters.js";
import { error, type Finding, warning } from "../findings/finding.js";
import { runsAl2 } from "./recognise.js";

/** Unsafe version steps, and steps in an unsafe order, in one cluster. */
export function versionSteps(cluster: PlannedCluster): Finding[] {
  const findings = [
    controlPlaneStep,
    karpenterStep,
    karpenterFit,
    crdsFirst,
    nodeSkew,
    al2,
    unchecked,
  ].flatMap((check) => check(cluster));
  const { controlPlane, karpenter, karpenterCrds, nodeGroups } = cluster;
  const moves = [controlPlane, karpenter, karpenterCrds, ...nodeGroups.map((group) => moveOf([group]))];
  if (!moves.some((move) => move?.isSensitive)) return findings;
  // Even the tables' own numbers would give a sensitive version away.
  return findings.map((finding) => ({
    ...finding,
    message: finding.message.replace(/\d+(\.\d+)+/g, "(sensitive)"),
  }));
}

function controlPlaneStep({ controlPlane }: PlannedCluster): Finding[] {
  if (!isMoving(controlPlane) || controlPlane.from === undefined) return [];
  const { from, to } = controlPlane;
  const minors = minorsBetween(from, to);
  const step = `The control plane would go from ${from} to ${to}`;
  if (minors < 0) {
    const fix = `If EKS or someone else upgraded it, set the version to ${from}.`;
    return [error("kubernetes-downgrade", controlPlane, `${step}, a downgrade. ${fix}`)];
  }
  if (minors <= 1) return [];
  const fix = `Go to ${addMinors(from, 1)} first.`;
  return [
    error("kubernetes-skips-minor", controlPlane, `${step}, but EKS moves one minor at a time. ${fix}`),
  ];
}

function karpenterStep({ karpenter }: PlannedCluster): Finding[] {
  if (!isMoving(karpenter)) return [];
  const { from = karpenter.to, to } = karpenter;
  const step = `Karpenter would go from ${from} to ${to}`;
  const findings: Finding[] = [];

  const bug = knownKarpenterBug(to);
  if (bug) {
    const report = bug.verdict === "refuse" ? error : warning;
    const message = `Avoid Karpenter ${to}: ${bug.reason}. Use ${bug.instead}.`;
    findings.push(report("karpenter-faulty-release", karpenter, message));
  }
  const stop = skippedKarpenterStop(from, to) ?? skippedKarpenterStop(to, from);
  const isUpgrade = isAtLeast(to, from);
  const [older, newer] = isUpgrade ? [from, to] : [to, from];
  const hasNoWayBack = isAtLeast(newer, "1.0") && !isAtLeast(older, "1.0") && !canReturnFromV1(older);
  if (stop) {
    const fix = isUpgrade ? `Deploy ${stop.at} first.` : "Go back one stop at a time.";
    findings.push(
      error("karpenter-skips-stop", karpenter, `${step} and skip a stop: ${stop.reason}. ${fix}`),
    );
  } else if (hasNoWayBack) {
    const message = `${step}, but ${older} cannot read v1 objects, so there is no way back to it. Use its minor's newest patch, with the conversion webhooks on.`;
    findings.push((isUpgrade ? warning : error)("karpenter-no-way-back", karpenter, message));
  } else if (!isUpgrade) {
    findings.push(warning("karpenter-downgrade", karpenter, `${step}, a downgrade.`));
  }
  for (const work of stop ? [] : karpenterChanges(from, to).flatMap((change) => change.byHand ?? [])) {
    findings.push(warning("karpenter-manual-work", karpenter, work));
  }
  return findings;
}

/** Terraform upgrades the control plane before the charts in it, so the old Karpenter must fit the new minor. */
function karpenterFit({ controlPlane, karpenter }: PlannedCluster): Finding[] {
  const kubernetes = controlPlane?.to;
  if (!controlPlane || !karpenter || kubernetes === undefined) return [];
  const isUpgrading = controlPlane.from !== undefined && controlPlane.from !== kubernetes;
  const before = karpenter.from && karpenterMismatch(karpenter.from, kubernetes);
  const after = karpenter.to && karpenterMismatch(karpenter.to, kubernetes);
  if (isUpgrading && before) {
    const order = isMoving(karpenter) ? " Terraform would upgrade the control plane before Karpenter." : "";
    const message = `The deployed ${before}.${order} Upgrade Karpenter first, in an apply of its own.`;
    return [error("karpenter-too-old", controlPlane, message)];
  }
  if (!after) return [];
  // A cluster that is unsupported already must be able to take other changes, and the stops that lead out.
  const isNoWorse = before && karpenter.from && karpenter.to && isAtLeast(karpenter.to, karpenter.from);
  return [(isNoWorse ? warning : error)("karpenter-unsupported", karpenter, `${after}.`)];
}

function crdsFirst({ karpenter, karpenterCrds }: PlannedCluster): Finding[] {
  if (!isMoving(karpenter) || karpenter.from === undefined) return [];
  const { from, to } = karpenter;
  if (minorsBetween(from, to) <= 0) return [];
  if (!karpenterCrds) {
    const message = `Karpenter ${to} needs its own CRDs, and the main chart never upgrades them. No karpenter-crd release was found for it: upgrade the CRDs first.`;
    return [warning("karpenter-crds-behind", karpenter, message)];
  }
  if (karpenterCrds.to === undefined || isAtLeast(karpenterCrds.to, minorOf(to))) return [];
  const message = `The CRDs would be at ${karpenterCrds.to}, behind the controller at ${to}. Raise them with it.`;
  return [error("karpenter-crds-behind", karpenterCrds, message)];
}

function nodeSkew({ controlPlane, nodeGroups }: PlannedCluster): Finding[] {
  const kubernetes = controlPlane?.to;
  if (kubernetes === undefined) return [];
  return nodeGroups.flatMap((group) => {
    const nodes = moveOf([group]);
    if (nodes?.to === undefined || !(isMoving(nodes) || isMoving(controlPlane))) return [];
    if (minorsBetween(kubernetes, nodes.to) > 0) {
      const message = `The nodes would run ${nodes.to}, ahead of the control plane at ${kubernetes}. Upgrade the control plane first.`;
      return error("node-skew", group, message);
    }
    // The control plane moves first, so it meets the nodes at their old version.
    const oldest = (isMoving(controlPlane) && nodes.from) || nodes.to;
    const lag = minorsBetween(oldest, kubernetes);
    if (lag <= 1) return [];
    const message = `Nodes at ${oldest} would be ${lag} minors behind the control plane, and ${MAX_KUBELET_SKEW} is the limit. Bring them to the control plane's version before it moves.`;
    return (lag > MAX_KUBELET_SKEW ? error : warning)("node-skew", group, message);
  });
}

function al2({ controlPlane, nodeGroups, manifests }: PlannedCluster): Finding[] {
  return [...nodeGroups, ...manifests].flatMap((change) => {
    const own = change.type === "aws_eks_node_group" ? moveOf([change]) : undefined;
    const move = own?.to === undefined ? controlPlane : own;
    if (!isMoving(move) || hasAl2Images(move.to) || !runsAl2(change.type, change.after)) return [];
    const message = `Amazon Linux 2 has no images after Kubernetes ${LAST_KUBERNETES_WITH_AL2}, and these nodes would need ${move.to}. Move them to AL2023 or Bottlerocket first.`;
    return error("al2-ended", change, message);
  });
}

/** What the plan or the tables cannot tell is said, not passed in silence. */
function unchecked({ controlPlane, karpenter }: PlannedCluster): Finding[] {
  const findings: Finding[] = [];
  const note = (at: { address: string }, message: string): number =>
    findings.push(warning("not-checked", at, message));
  for (const move of [controlPlane, karpenter]) {
    if (move?.isUnknown && move.from)
      note(move, "Its version is not known until apply, so it was not checked.");
    if (move?.isInexact) note(move, "Its version is not an exact one, so it was not checked. Pin it.");
  }
  const tooNew = `is newer than the tables of ${TABLES_DATE}. Update cdktf-aws-clusters.`;
  if (isMoving(karpenter) && isNewerThanKnownKarpenter(karpenter.to)) {
    note(karpenter, `Karpenter ${karpenter.to} ${tooNew}`);
  }
  if (!isMoving(controlPlane)) return findings;
  if (minorsBetween(NEWEST_KUBERNETES, controlPlane.to) > 0) {
    note(controlPlane, `Kubernetes ${controlPlane.to} ${tooNew}`);
  } else if (controlPlane.from && !karpenter) {
    const needed = minKarpenterFor(controlPlane.to);
    const fix = "If it is in another stack, give that stack's state with --state.";
    if (needed)
      note(
        controlPlane,
        `This plan shows no Karpenter. If one runs here, it must be ${needed} or later. ${fix}`,
      );
  }
  return findings;
}
