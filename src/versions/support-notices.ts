import { KARPENTER_RELEASES, knownKarpenterBug, karpenterRelease, NEWEST_KARPENTER } from "./karpenter.js";
import { kubernetesRelease, kubernetesSupport, TABLES_DATE } from "./kubernetes.js";
import { compareVersions, minorOf } from "./version.js";

/** Where a Kubernetes version's support stands on a day. Undefined outside the table. */
export function kubernetesNotice(version: string, day: string): string | undefined {
  const release = kubernetesRelease(version);
  if (!release) return undefined;
  const { minor, standardEnds, extendedEnds } = release;
  switch (kubernetesSupport(version, day)) {
    case "ended":
      return `EKS support for Kubernetes ${minor} ended on ${extendedEnds}, and EKS upgrades such clusters by itself. Go on to a later version.`;
    case "extended":
      return `Kubernetes ${minor} has been in extended support, which costs extra, since ${standardEnds}. That ends on ${extendedEnds}.`;
    default:
      return `Kubernetes ${minor} has standard support until ${standardEnds}, and extended support until ${extendedEnds}.`;
  }
}

/** What to know before settling on a Karpenter release. */
export function karpenterNotices(version: string, day: string): string[] {
  const release = karpenterRelease(version);
  if (!release) return [];
  const minor = minorOf(version);
  const longTerm = KARPENTER_RELEASES.findLast((other) => other.ltsUntil)?.latest ?? NEWEST_KARPENTER;
  const support =
    release.ltsUntil && day.slice(0, 7) <= release.ltsUntil
      ? `Karpenter ${minor} is a long-term release, supported until ${release.ltsUntil}.`
      : `Karpenter ${minor} gets no more fixes. The newest long-term release known here is ${longTerm}.`;

  const bug = knownKarpenterBug(version);
  const lead = compareVersions(version, release.latest);
  if (bug) return [`Avoid Karpenter ${version}: ${bug.reason}. Use ${bug.instead}.`, support];
  if (lead < 0) return [`The newest patch of Karpenter ${minor} is ${release.latest}.`, support];
  if (lead > 0) return [`Karpenter ${version} was not out on ${TABLES_DATE}: check that it exists.`, support];
  return [support];
}
