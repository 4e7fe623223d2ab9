import type { ICluster } from "../../eks/cluster/interface.js";
import { tf } from "../../terraform/expressions/expression.js";
import { quoted } from "../../terraform/props/limits.js";
import { atPlan, error, warning, type Problems } from "../../terraform/problem.js";
import { isToken } from "../../terraform/expressions/tokens.js";
import {
  isNewerThanKnownKarpenter,
  knownKarpenterBug,
  karpenterMismatch,
  latestKarpenterPatch,
  maxKubernetesFor,
  NEWEST_KARPENTER,
} from "../../versions/karpenter.js";
import { NEWEST_KUBERNETES } from "../../versions/kubernetes.js";
import { isAtLeast, parseVersion, versionOf } from "../../versions/version.js";

const OLDEST_SUPPORTED = "0.33";

/** The version whose rules apply. A wrong one fails synth, and the newest stands in so that the rest is checked. */
export function usableVersion(version: string): string {
  return parseVersion(version) && isAtLeast(version, OLDEST_SUPPORTED) ? version : NEWEST_KARPENTER;
}

export function* checkVersion(version: string, cluster: ICluster): Problems {
  if (isToken(version)) return;
  const parsed = parseVersion(version);
  if (parsed?.patch === undefined) {
    const example = (parsed && latestKarpenterPatch(version)) ?? NEWEST_KARPENTER;
    yield error(
      "version",
      `is ${quoted(version)}, which names no one release.`,
      `Give all three numbers, such as "${example}".`,
    );
    return;
  }
  if (usableVersion(version) !== version) {
    const fix = `Upgrade to ${latestKarpenterPatch(OLDEST_SUPPORTED)} first, with the tool that installed it.`;
    yield error("version", `is ${version}, and this library starts at Karpenter ${OLDEST_SUPPORTED}.`, fix);
    return;
  }
  const bug = knownKarpenterBug(version);
  if (bug) {
    const problem = error("version", `is ${version}, and ${bug.reason}.`, `Use ${bug.instead}.`);
    yield bug.verdict === "refuse" ? problem : { ...problem, warningId: "karpenter-faulty-release" };
  }
  if (isNewerThanKnownKarpenter(version)) {
    const cause = `is ${version}, which is newer than this library's tables. It gets the rules of ${NEWEST_KARPENTER}.`;
    const fix = "Read Karpenter's upgrade guide, and add any new permissions with iamPolicy.statements.";
    yield warning("karpenter-unknown-version", "version", cause, fix);
  }
  yield* checkKubernetes(version, cluster.kubernetesVersion ?? cluster.clusterVersion);
}

function* checkKubernetes(version: string, kubernetes: string): Problems {
  const fix = "Upgrade Karpenter before Kubernetes.";
  if (parseVersion(kubernetes)) {
    const mismatch = karpenterMismatch(version, kubernetes);
    if (mismatch) yield error("version", `does not fit the cluster: ${mismatch}.`, fix);
    return;
  }
  const newest = maxKubernetesFor(version);
  if (!isToken(kubernetes) || newest === undefined || newest === NEWEST_KUBERNETES) return;
  const fits = tf`try(tonumber(split(".", ${kubernetes})[1]), 0) <= ${versionOf(newest).minor}`;
  yield atPlan(fits, "version", `is ${version}, which supports Kubernetes only up to ${newest}.`, fix);
}
