import {
  KARPENTER_RELEASES,
  knownKarpenterBug,
  karpenterMismatch,
  karpenterRelease,
  latestKarpenterPatch,
  skippedKarpenterStop,
} from "./karpenter.js";
import { compareVersions, isAtLeast } from "./version.js";

/** One deploy of Karpenter. */
export interface KarpenterMove {
  readonly from: string;
  readonly to: string;
  /** Why the upgrade stops here on its way. Absent for the target. */
  readonly stopReason?: string;
}

const FIRST_WITH_STORAGE_MIGRATION = "1.0.6";

/** The fewest moves that skip no required release, and can each be rolled back. */
export function karpenterMoves(from: string, to: string, kubernetes: string | undefined): KarpenterMove[] {
  if (isAtLeast(from, to)) return [];
  const stop = preparingPatch(from, to, kubernetes) ?? skippedKarpenterStop(from, to);
  if (!stop) return [{ from, to }];
  return [{ from, to: stop.at, stopReason: stop.reason }, ...karpenterMoves(stop.at, to, kubernetes)];
}

/** Whether 1.0 could be rolled back to this release. */
export function canReturnFromV1(version: string): boolean {
  const first = karpenterRelease(version)?.convertsV1From;
  return first !== undefined && isAtLeast(version, first);
}

/** Some clusters can do without these patches, so the planner takes them but the guard does not insist. */
function preparingPatch(
  from: string,
  to: string,
  kubernetes: string | undefined,
): { at: string; reason: string } | undefined {
  const latest = latestKarpenterPatch(from) ?? from;
  const isWithin = (first: string, next: string): boolean => isAtLeast(from, first) && !isAtLeast(from, next);
  if (isWithin("0.33", "1.0") && isAtLeast(to, "1.0") && !canReturnFromV1(from)) {
    const runsHere = kubernetes === undefined || !karpenterMismatch(latest, kubernetes);
    return {
      at: runsHere ? latest : (latestKarpenterPatch("0.37") ?? latest),
      reason:
        "1.0 can be rolled back only to a patch with the conversion webhooks, so turn them on here (webhook.enabled=true)",
    };
  }
  if (isWithin("1.0", FIRST_WITH_STORAGE_MIGRATION) && isAtLeast(to, "1.1")) {
    return {
      at: latest,
      reason: `only ${FIRST_WITH_STORAGE_MIGRATION} and later patches store old objects again as v1`,
    };
  }
  return undefined;
}

/**
 * A target for a user who named none. The present version stays when it is sound and either is a long-term
 * release or need not move for a Kubernetes upgrade. For such an upgrade the fewest moves win; after that a
 * long-term release wins, then the newest.
 */
export function pickKarpenter(from: string, kubernetes: { from: string; to: string } | undefined): string {
  const runs = (version: string): boolean => !kubernetes || !karpenterMismatch(version, kubernetes.to);
  const isLts = (version: string): boolean => karpenterRelease(version)?.ltsUntil !== undefined;
  const kubernetesMoves = kubernetes !== undefined && kubernetes.from !== kubernetes.to;
  if (runs(from) && !knownKarpenterBug(from) && (kubernetesMoves || isLts(from))) return from;

  const cost = (version: string): number =>
    kubernetesMoves ? karpenterMoves(from, version, kubernetes.from).length : 0;
  const [best = from] = KARPENTER_RELEASES.map((release) => release.latest)
    .filter((version) => isAtLeast(version, from) && runs(version))
    .sort((a, b) => cost(a) - cost(b) || Number(isLts(b)) - Number(isLts(a)) || compareVersions(b, a));
  return best;
}
