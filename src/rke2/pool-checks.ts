import { checkScaling } from "../aws/autoscaling.js";
import { tf } from "../terraform/expressions/expression.js";
import { checkPattern } from "../terraform/props/limits.js";
import { atPlan, error, within, type Problems } from "../terraform/problem.js";
import { isToken, known } from "../terraform/expressions/tokens.js";
import { MAX_KUBELET_SKEW } from "../versions/kubernetes.js";
import { checkRke2Config, CLOUD_KEYS, type OwnedKeys } from "./config-checks.js";
import { checkNodes } from "./node-checks.js";
import type { Rke2InstallOptions } from "./node-props.js";
import type { Rke2AgentPoolProps } from "./props.js";

const SERVER_KEYS: OwnedKeys = [
  [
    /^(tls-san|cni|disable|cluster-(cidr|dns|domain)|service-cidr|etcd-(s3|snapshot).*|kube-(apiserver|scheduler|controller-manager)-arg)$/,
    "Move it to the cluster's rke2Config: an agent skips it.",
  ],
];

export function poolSize({ asg = {} }: Rke2AgentPoolProps): { min: number; desired: number; max: number } {
  const { min = 1, max = 10, desired = min } = asg;
  return { min, desired, max };
}

export function* checkPool(
  own: Rke2AgentPoolProps,
  effective: Rke2AgentPoolProps,
  region?: string,
): Problems {
  const cluster = own.clusterData;
  const isExternal = cluster.enableCcm || cluster.ccmExternal;
  yield* checkPattern("name", own.name, /^[A-Za-z0-9][\w.-]*$/, "Use letters, digits and . _ -");
  yield* checkNodes(own, effective, 2);
  yield* checkRke2Config(effective, [...SERVER_KEYS, ...(isExternal ? CLOUD_KEYS : [])]);
  yield* within("asg", checkScaling(own.asg ?? {}));
  yield* checkSize(own);
  yield* checkSkew(own, cluster.install);
  if (own.enableCcm && !isExternal) {
    yield error("enableCcm", "is set, but the cluster has no cloud controller.", "Set it on the cluster.");
  }
  if (own.ccmExternal !== undefined && own.ccmExternal !== cluster.ccmExternal) {
    yield error(
      "ccmExternal",
      "differs from the cluster's, which holds for all nodes.",
      "Set it on the cluster.",
    );
  }
  if (region !== undefined && region !== (known(cluster.region) ?? region)) {
    yield error(
      "region",
      `is ${region}, and the cluster is in ${cluster.region}.`,
      "Put the pool in that region.",
    );
  }
}

function* checkSize(props: Rke2AgentPoolProps): Problems {
  const { min, desired, max } = poolSize(props);
  const fix = "Keep min <= desired <= max. By default min is 1 and max is 10.";
  if ([min, desired, max].some(isToken)) {
    yield atPlan(tf`${min} <= ${desired} && ${desired} <= ${max}`, "asg", "has its sizes out of order.", fix);
  } else if (min > desired || desired > max) {
    yield error("asg", `has min ${min}, desired ${desired} and max ${max}.`, fix);
  }
}

function* checkSkew(pool: Rke2InstallOptions, cluster: Rke2InstallOptions): Problems {
  const [ours, theirs] = [minorOf(pool), minorOf(cluster)];
  if (ours === undefined || theirs === undefined || (ours <= theirs && ours >= theirs - MAX_KUBELET_SKEW))
    return;
  yield error(
    pool.rke2Version === undefined ? "rke2Channel" : "rke2Version",
    `gives agents Kubernetes 1.${ours} under servers with 1.${theirs}.`,
    `Remove it to inherit the servers' version. Agents may be up to ${MAX_KUBELET_SKEW} minors older, and never newer.`,
  );
}

function minorOf({ rke2Version, rke2Channel }: Rke2InstallOptions): number | undefined {
  const minor = /^v1\.(\d+)/.exec(rke2Version ?? rke2Channel ?? "")?.[1];
  return minor === undefined ? undefined : Number(minor);
}
