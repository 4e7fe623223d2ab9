// What the kubelet of any node refuses to start with.
import { isToken } from "../terraform/expressions/tokens.js";
import { warning, type Problem, type Problems } from "../terraform/problem.js";

/** The kubelet may give its node only these of Kubernetes' own labels (well_known_labels.go). */
const RESERVED_LABEL = /^([^/]*\.)?(kubernetes|k8s)\.io\//;
const KUBELET_LABEL =
  /^([^/]*\.)?(node|kubelet)\.kubernetes\.io\/|^(kubernetes\.io\/(hostname|os|arch)|beta\.kubernetes\.io\/(instance-type|os|arch)|(topology|failure-domain\.beta)\.kubernetes\.io\/(zone|region))$/;
const TAINT_EFFECT = /:(NoSchedule|NoExecute|PreferNoSchedule)$/;

/** Each label is a key, or `key=value`. */
export function* checkKubeletLabels(prop: string, labels: readonly string[]): Problems {
  for (const key of labels.map((label) => label.replace(/=.*/, ""))) {
    if (!RESERVED_LABEL.test(key) || KUBELET_LABEL.test(key)) continue;
    yield kubeletRefuses(
      prop,
      `the label ${key}, which a node may not give itself`,
      'Use your own domain, or "node.kubernetes.io/".',
    );
  }
}

export function* checkKubeletTaints(prop: string, taints: readonly string[]): Problems {
  for (const taint of taints.filter((each) => !TAINT_EFFECT.test(each) && !isToken(each)))
    yield kubeletRefuses(
      prop,
      `the taint ${taint}, which has no valid effect`,
      "End it with :NoSchedule, :NoExecute or :PreferNoSchedule.",
    );
}

export function kubeletRefuses(prop: string, what: string, fix: string): Problem {
  return warning(
    "kubelet-refuses",
    prop,
    `gives the kubelet ${what}, so it does not start and the node never joins.`,
    fix,
  );
}
