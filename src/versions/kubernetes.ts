import { isAtLeast, minorOf } from "./version.js";

/** The day on which the tables in this folder were last checked against their sources. */
export const TABLES_DATE = "2026-12-25";

interface KubernetesRelease {
  readonly minor: string;
  /** The first Karpenter that runs on it, from Karpenter's compatibility matrix. */
  readonly minKarpenter: string;
  /** From this day EKS charges for extended support. */
  readonly standardEnds: string;
  /** From this day EKS creates no such cluster, and upgrades those that remain. */
  readonly extendedEnds: string;
}

/** Oldest first, with no gaps. */
export const KUBERNETES_RELEASES: readonly KubernetesRelease[] = [
  { minor: "1.25", minKarpenter: "0.25.0", standardEnds: "2024-05-01", extendedEnds: "2025-05-01" },
  { minor: "1.26", minKarpenter: "0.28.0", standardEnds: "2024-06-11", extendedEnds: "2025-06-11" },
  { minor: "1.27", minKarpenter: "0.28.0", standardEnds: "2024-07-24", extendedEnds: "2025-07-24" },
  { minor: "1.28", minKarpenter: "0.31.0", standardEnds: "2024-11-26", extendedEnds: "2025-11-26" },
  { minor: "1.29", minKarpenter: "0.34.0", standardEnds: "2025-03-23", extendedEnds: "2026-03-23" },
  { minor: "1.30", minKarpenter: "0.37.0", standardEnds: "2025-07-23", extendedEnds: "2026-07-23" },
  { minor: "1.31", minKarpenter: "1.0.5", standardEnds: "2025-11-26", extendedEnds: "2026-11-26" },
  { minor: "1.32", minKarpenter: "1.2.0", standardEnds: "2026-03-23", extendedEnds: "2027-03-23" },
  { minor: "1.33", minKarpenter: "1.5.0", standardEnds: "2026-07-29", extendedEnds: "2027-07-29" },
  { minor: "1.34", minKarpenter: "1.6.0", standardEnds: "2026-12-02", extendedEnds: "2027-12-02" },
  { minor: "1.35", minKarpenter: "1.9.0", standardEnds: "2027-03-27", extendedEnds: "2028-03-27" },
  { minor: "1.36", minKarpenter: "1.13.0", standardEnds: "2027-08-02", extendedEnds: "2028-08-02" },
];

export const OLDEST_KUBERNETES = KUBERNETES_RELEASES[0]?.minor ?? "";
export const NEWEST_KUBERNETES = KUBERNETES_RELEASES.at(-1)?.minor ?? "";

/** The last Kubernetes with Amazon Linux 2 images. */
export const LAST_KUBERNETES_WITH_AL2 = "1.32";

/** How many minors a kubelet may be behind the control plane. It may never be ahead. */
export const MAX_KUBELET_SKEW = 3;

/** Undefined for a version outside the table. */
export function kubernetesRelease(version: string): KubernetesRelease | undefined {
  const minor = minorOf(version);
  return KUBERNETES_RELEASES.find((release) => release.minor === minor);
}

/**
 * Where a version stands on a day (`YYYY-MM-DD`).
 * The default is the tables' own date, so that synth does not depend on the clock.
 */
export function kubernetesSupport(
  version: string,
  day: string = TABLES_DATE,
): "standard" | "extended" | "ended" | "unknown" {
  const release = kubernetesRelease(version);
  if (!release) return isAtLeast(version, OLDEST_KUBERNETES) ? "unknown" : "ended";
  if (day >= release.extendedEnds) return "ended";
  return day >= release.standardEnds ? "extended" : "standard";
}

export function hasAl2Images(kubernetes: string): boolean {
  return isAtLeast(LAST_KUBERNETES_WITH_AL2, minorOf(kubernetes));
}
