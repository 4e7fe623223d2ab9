import { KUBERNETES_RELEASES, kubernetesRelease, NEWEST_KUBERNETES } from "./kubernetes.js";
import { compareVersions, isAtLeast, minorOf, plainVersion, versionOf } from "./version.js";

interface KarpenterRelease {
  /** The newest patch of this minor. */
  readonly latest: string;
  /** Only for a long-term release: the month in which its support ends. */
  readonly ltsUntil?: string;
  /** The first patch that can read v1 objects, and so can be returned to from 1.0. */
  readonly convertsV1From?: string;
}

/** One row for each minor, oldest first. What each changes is in `karpenter-changes.ts`. */
export const KARPENTER_RELEASES: readonly KarpenterRelease[] = [
  { latest: "0.31.5" },
  { latest: "0.32.10" },
  { latest: "0.33.12", convertsV1From: "0.33.12" },
  { latest: "0.34.13", convertsV1From: "0.34.13" },
  { latest: "0.35.12", convertsV1From: "0.35.12" },
  { latest: "0.36.9", convertsV1From: "0.36.9" },
  { latest: "0.37.8", convertsV1From: "0.37.7" },
  { latest: "1.0.14" },
  { latest: "1.1.10" },
  { latest: "1.2.8" },
  { latest: "1.3.8" },
  { latest: "1.4.4" },
  { latest: "1.5.8" },
  { latest: "1.6.8" },
  { latest: "1.7.6" },
  { latest: "1.8.8" },
  { latest: "1.9.2", ltsUntil: "2027-02" },
  { latest: "1.10.2" },
  { latest: "1.11.3" },
  { latest: "1.12.2" },
  { latest: "1.13.1" },
  { latest: "1.14.1", ltsUntil: "2027-07" },
];

export const OLDEST_KARPENTER = minorOf(KARPENTER_RELEASES[0]?.latest ?? "");
export const NEWEST_KARPENTER = KARPENTER_RELEASES.at(-1)?.latest ?? "";

interface KarpenterStop {
  /** A move to this version or a later one... */
  readonly before: string;
  /** ...must start from this version or a later one. */
  readonly from: string;
  /** The version to stop at. */
  readonly at: string;
  readonly reason: string;
}

/** The releases that an upgrade cannot skip, oldest first. */
export const KARPENTER_STOPS: readonly KarpenterStop[] = [
  {
    before: "0.33.0",
    from: "0.32.0",
    at: "0.32.10",
    reason: "only 0.32 serves both the alpha and v1beta1 APIs",
  },
  { before: "1.0.0", from: "0.33.0", at: "0.37.8", reason: "the move to v1 starts from one of 0.33 to 0.37" },
  { before: "1.1.0", from: "1.0.0", at: "1.0.14", reason: "only 1.0 converts stored v1beta1 objects to v1" },
];

interface KarpenterBug {
  /** `refuse`: Karpenter's own guide says not to install it. `avoid`: users reported a bug. */
  readonly verdict: "refuse" | "avoid";
  readonly reason: string;
}

const KNOWN_BUGS: Readonly<Record<string, KarpenterBug>> = {
  "1.7.0": { verdict: "avoid", reason: "it has been reported to fail at start-up" },
  "1.8.4": { verdict: "refuse", reason: "it fails to schedule some pods with topology spread constraints" },
  "1.11.0": { verdict: "avoid", reason: "it has a CPU regression, fixed in 1.11.1" },
};

/** From each Karpenter on, the oldest Kubernetes that it runs on. Newest first. */
const KUBERNETES_FLOORS = [
  { karpenter: "1.5.0", kubernetes: "1.26" },
  { karpenter: "1.0.0", kubernetes: "1.25" },
];

/** Undefined for a minor outside the table. */
export function karpenterRelease(version: string): KarpenterRelease | undefined {
  const minor = minorOf(version);
  return KARPENTER_RELEASES.find((release) => release.latest.startsWith(`${minor}.`));
}

/** The newest known patch of the version's minor. */
export function latestKarpenterPatch(version: string): string | undefined {
  return karpenterRelease(version)?.latest;
}

/** Whether the minor came out after the tables were written. */
export function isNewerThanKnownKarpenter(version: string): boolean {
  return compareVersions(minorOf(version), minorOf(NEWEST_KARPENTER)) > 0;
}

/** What is wrong with this very release, with the patch to use instead. */
export function knownKarpenterBug(version: string): (KarpenterBug & { instead: string }) | undefined {
  const bug = KNOWN_BUGS[plainVersion(version)];
  return bug && { ...bug, instead: latestKarpenterPatch(version) ?? NEWEST_KARPENTER };
}

/** The charts' tags have a `v` only below 0.35. */
export function karpenterChartVersion(version: string): string {
  const bare = version.trim().replace(/^v/i, "");
  return isAtLeast(version, "0.35.0") ? bare : `v${bare}`;
}

/** The first Karpenter that runs on this Kubernetes. Undefined outside the table. */
export function minKarpenterFor(kubernetes: string): string | undefined {
  return kubernetesRelease(kubernetes)?.minKarpenter;
}

/** The newest known Kubernetes that this Karpenter runs on. */
export function maxKubernetesFor(karpenter: string): string | undefined {
  return KUBERNETES_RELEASES.findLast((release) => isAtLeast(karpenter, release.minKarpenter))?.minor;
}

/**
 * Why this Karpenter does not run on this Kubernetes, as a sentence without its full stop.
 * Undefined when it does, and for a Kubernetes newer than the tables unless an older one already rules it out.
 */
export function karpenterMismatch(karpenter: string, kubernetes: string): string | undefined {
  const minor = minorOf(kubernetes);
  const subject = `Karpenter ${plainVersion(karpenter)} does not support Kubernetes ${minor}`;
  const floor = KUBERNETES_FLOORS.find((entry) => isAtLeast(karpenter, entry.karpenter))?.kubernetes;
  if (floor && !isAtLeast(minor, floor)) return `${subject}: it needs Kubernetes ${floor} or later`;
  const needed = minKarpenterFor(isAtLeast(minor, NEWEST_KUBERNETES) ? NEWEST_KUBERNETES : minor);
  if (needed && !isAtLeast(karpenter, needed)) return `${subject}, which needs Karpenter ${needed} or later`;
  return undefined;
}

/** The first stop that a move between these versions would skip. */
export function skippedKarpenterStop(from: string, to: string): KarpenterStop | undefined {
  return KARPENTER_STOPS.find((stop) => isAtLeast(to, stop.before) && !isAtLeast(from, stop.from));
}

/** A version with no patch, such as `0.37`, stands for its newest known patch. */
export function withKarpenterPatch(version: string): string {
  if (versionOf(version).patch !== undefined) return plainVersion(version);
  return latestKarpenterPatch(version) ?? `${minorOf(version)}.0`;
}
