import { pickKarpenter } from "../../versions/karpenter-path.js";
import {
  knownKarpenterBug,
  karpenterMismatch,
  karpenterRelease,
  NEWEST_KARPENTER,
  OLDEST_KARPENTER,
  withKarpenterPatch,
} from "../../versions/karpenter.js";
import {
  kubernetesRelease,
  NEWEST_KUBERNETES,
  OLDEST_KUBERNETES,
  TABLES_DATE,
} from "../../versions/kubernetes.js";
import { UpgradeError, type UpgradeRequest, type VersionChange } from "./types.js";
import { isAtLeast, minorOf, parseVersion, plainVersion } from "../../versions/version.js";

export type Span = Required<VersionChange>;

/** A request's versions in plain form, with the defaults filled in. Throws for an end that is impossible. */
export function resolveRequest(request: UpgradeRequest): { kubernetes?: Span; karpenter?: Span } {
  checkSpelling(request);
  const kubernetes = request.kubernetes && kubernetesSpan(request.kubernetes);
  const karpenter = request.karpenter && karpenterSpan(request.karpenter, kubernetes);
  const mismatch = kubernetes && karpenter && karpenterMismatch(karpenter.to, kubernetes.to);
  if (mismatch) throw new UpgradeError(`The target cannot work: ${mismatch}.`);
  return { kubernetes, karpenter };
}

function checkSpelling({ kubernetes, karpenter, nodesVersion }: UpgradeRequest): void {
  if (!kubernetes && !karpenter) throw new Error("Give the versions of kubernetes, karpenter or both.");
  const typed: [string, unknown][] = [
    ["The present Kubernetes version", kubernetes && (kubernetes.from ?? "")],
    ["The target Kubernetes version", kubernetes?.to],
    ["The present Karpenter version", karpenter && (karpenter.from ?? "")],
    ["The target Karpenter version", karpenter?.to],
    ["The nodes' version", nodesVersion],
  ];
  for (const [what, text] of typed) {
    if (text === undefined || (typeof text === "string" && parseVersion(text))) continue;
    throw new Error(`${what}, ${JSON.stringify(text)}, is not a version such as "1.35" or "v0.34.1".`);
  }
}

function kubernetesSpan(change: VersionChange): Span {
  const from = minorOf(change.from);
  const to = minorOf(change.to ?? from);
  for (const minor of [from, to]) {
    if (!kubernetesRelease(minor))
      throw outsideTables("Kubernetes", minor, OLDEST_KUBERNETES, NEWEST_KUBERNETES);
  }
  if (!isAtLeast(to, from)) {
    throw new UpgradeError(
      `Kubernetes ${from} to ${to} is a downgrade. EKS can only roll back one minor, within 7 days of its upgrade. Otherwise, build a new cluster.`,
    );
  }
  return { from, to };
}

function karpenterSpan(change: VersionChange, kubernetes: Span | undefined): Span {
  const from = knownKarpenter(change.from);
  if (change.to === undefined) return { from, to: pickKarpenter(from, kubernetes) };

  const typed = knownKarpenter(change.to);
  const stays = typed === from && !(kubernetes && karpenterMismatch(from, kubernetes.to));
  const newest = withKarpenterPatch(typed);
  // A start that is newer than the newest known patch already meets a target that names only its minor.
  const to = stays || (typed === minorOf(from) && isAtLeast(from, newest)) ? from : newest;
  if (!isAtLeast(to, from)) {
    throw new UpgradeError(
      `Karpenter ${from} to ${to} is a downgrade. To undo an upgrade, plan that upgrade and follow each step's way back, last step first.`,
    );
  }
  const bug = knownKarpenterBug(to);
  if (bug?.verdict === "refuse") {
    throw new UpgradeError(`Do not run Karpenter ${to}: ${bug.reason}. Use ${bug.instead}.`);
  }
  return { from, to };
}

function knownKarpenter(text: string): string {
  const version = plainVersion(text);
  if (!karpenterRelease(version))
    throw outsideTables("Karpenter", version, OLDEST_KARPENTER, NEWEST_KARPENTER);
  return version;
}

function outsideTables(product: string, version: string, oldest: string, newest: string): UpgradeError {
  const advice = isAtLeast(version, newest)
    ? "If it has come out since, update cdktf-aws-clusters."
    : `Check the number. From an older release, first reach ${oldest} by ${product}'s own upgrade guide.`;
  return new UpgradeError(
    `${product} ${version} is not a known release: the tables of ${TABLES_DATE} run from ${oldest} to ${newest}. ${advice}`,
  );
}
