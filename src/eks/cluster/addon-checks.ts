import { TerraformStack } from "cdktf";
import { checkArn, checkTimeouts } from "../../aws/formats.js";
import { checkPattern } from "../../terraform/props/limits.js";
import { error, propPath, warning, type Problems } from "../../terraform/problem.js";
import { isToken, known } from "../../terraform/expressions/tokens.js";
import { yamlError } from "../../terraform/expressions/yaml.js";
import type { EksAddonOptions } from "./addon-options.js";
import type { ClusterState, InstalledAddon } from "./state.js";
import { nodesFor } from "../../scheduling/placement.js";
import { checkCalls, checkPodsCanBeScheduled, checkPorts, isolatedSubnetOf } from "./pod-checks.js";
import { allNodes, hasChart } from "./whole.js";

export const AGENT = "eks-pod-identity-agent";
const COMMON = [AGENT, "vpc-cni", "coredns", "kube-proxy", "aws-ebs-csi-driver", "aws-efs-csi-driver"];

export function* checkAddon(
  options: EksAddonOptions & { readonly name: string },
  state: ClusterState,
): Problems {
  const { name } = options;
  if (state.addons.has(name)) yield error("", `installs ${name} a second time.`, "Keep one.");
  yield* checkPattern("", name, /^[a-z0-9][a-z0-9_.-]*$/, 'Give an add-on\'s name, such as "vpc-cni".');
  yield* checkOptions(options);
  yield* checkSyntax(options.configurationValues);
  yield* checkSpelling(name);
}

function* checkOptions(options: EksAddonOptions): Problems {
  const version = /^v\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$/;
  yield* checkPattern(
    "addonVersion",
    known(options.addonVersion),
    version,
    'Give a version such as "v1.19.2-eksbuild.1".',
  );
  if (/^v[\d.]+$/.test(options.addonVersion ?? "")) {
    const fix = "Find the whole version with `aws eks describe-addon-versions`.";
    yield warning(
      "addon-without-build",
      "addonVersion",
      'lacks the "-eksbuild.N" that EKS\'s versions end with.',
      fix,
    );
  }
  if (known(options.addonVersion) && options.mostRecent)
    yield error("mostRecent", "has no effect beside addonVersion.", "Remove one of them.");
  yield* checkTimeouts("timeouts", options.timeouts);
  yield* checkArn("serviceAccountRoleArn", options.serviceAccountRoleArn);
  for (const [index, { roleArn }] of (options.podIdentityAssociation ?? []).entries()) {
    yield* checkArn(propPath("podIdentityAssociation", index, "roleArn"), roleArn);
  }
}

function* checkSpelling(name: string): Problems {
  const lettersOf = (text: string): string => text.replace(/[_.-]/g, "");
  const meant = COMMON.find((each) => each !== name && lettersOf(each) === lettersOf(name));
  if (meant) yield error("", `names ${name}, which EKS does not have.`, `Did you mean ${meant}?`);
}

function* checkSyntax(values: EksAddonOptions["configurationValues"]): Problems {
  if (typeof values === "string" && !isToken(values) && yamlError(values))
    yield error("configurationValues", "is neither JSON nor YAML.", "Correct it, or give an object.");
}

/** Whether the cluster has this EKS add-on, in any stack. Ask at synth. */
export function hasAddon({ addons, foreign }: ClusterState, name: string): boolean {
  return addons.has(name) || [...foreign.addons.keys()].some((each) => each === name || isToken(each));
}

/** True unless the cluster certainly has no Pod Identity agent. Ask at synth. */
export function mayHaveAgent(state: ClusterState): boolean {
  return !state.created || state.autoMode !== undefined || hasAddon(state, AGENT);
}

export function* checkAgainstCluster(name: string, addon: InstalledAddon, state: ClusterState): Problems {
  const { options, resource, beforeCompute } = addon;
  const { cluster, created, compute, foreign } = state;
  if (options.podIdentityAssociation?.length && !mayHaveAgent(state)) {
    const fix = `Add "${AGENT}" to addons.`;
    yield warning("no-pod-identity-agent", "podIdentityAssociation", "needs the Pod Identity agent.", fix);
  }
  if (options.serviceAccountRoleArn && created && cluster.oidcProviderArn === undefined)
    yield warning(
      "no-oidc-provider",
      "serviceAccountRoleArn",
      "needs an OIDC provider.",
      "Turn enableIrsa on.",
    );
  // CoreDNS in a cluster with no compute at all has a warning of its own, below.
  const hasNoCompute = name === "coredns" && compute.length === 0 && !state.autoMode;
  if (addon.isDescribed && !hasNoCompute && !state.outpost) yield* checkPods(addon, state);
  if (!created || state.autoMode || state.outpost) return;
  const clusterStack = TerraformStack.of(cluster);
  const isInClusterStack = TerraformStack.of(resource) === clusterStack;
  const computeInClusterStack = compute.filter(
    ({ construct }) => TerraformStack.of(construct) === clusterStack,
  );
  if (name === "vpc-cni" && computeInClusterStack.some(({ nodes }) => nodes.kind === "managed")) {
    const cause = "so the CNI would wait for nodes that wait for the CNI.";
    if (!isInClusterStack)
      yield error("", `is in a later stack than the node groups, ${cause}`, "Move it to their stack.");
    else if (!beforeCompute) yield error("beforeCompute", `is false, ${cause}`, "Remove it.");
  }
  if (name !== "coredns") return;
  const result = "so it stays degraded until the apply times out.";
  if (beforeCompute) {
    yield warning(
      "addon-without-compute",
      "beforeCompute",
      `puts CoreDNS before any node, ${result}`,
      "Remove it.",
    );
  } else if ((isInClusterStack ? computeInClusterStack : compute).length + foreign.compute.length === 0) {
    const fix =
      "Add a node group or a Fargate profile to this stack, or add CoreDNS once the cluster has nodes.";
    yield warning("addon-without-compute", "", `has no compute in this stack, ${result}`, fix);
  }
}

function* checkPods({ options, pods }: InstalledAddon, state: ClusterState): Problems {
  yield* checkPodsCanBeScheduled(state, "configurationValues", pods, true);
  yield* checkPorts(state, "configurationValues", pods, true);
  const hasAssociation = Boolean(options.podIdentityAssociation?.length);
  const onFargate = pods.find((pod) =>
    nodesFor(pod, allNodes(state)).nodes.some(({ kind }) => kind === "fargate"),
  );
  if (hasAssociation && onFargate) {
    const cause = `has no effect on the pods ${onFargate.name}, which a Fargate profile selects: Fargate has no Pod Identity.`;
    yield warning("pod-identity-on-fargate", "podIdentityAssociation", cause, "Use serviceAccountRoleArn.");
  }
  const services = [
    ...(hasAssociation ? ["eks-auth"] : []),
    ...(options.serviceAccountRoleArn ? ["sts"] : []),
  ];
  yield* checkCalls(state, isolatedSubnetOf(state, pods, true), { services });
}

/** A new cluster has no CNI, kube-proxy or DNS but those that the program adds. Auto Mode's serve only its own nodes. */
export function* checkNetworkAddons(state: ClusterState): Problems {
  const hasInstances = state.launchSpecs.some(
    ({ kind, nodes, className }) => (nodes ?? className) && kind !== "fargate" && kind !== "auto-mode",
  );
  if (state.outpost || !hasInstances) return;
  if (!hasAddon(state, "vpc-cni")) {
    const cause = "has no vpc-cni, and a new cluster has no other CNI, so its nodes will not become ready.";
    return yield warning(
      "no-cni",
      "addons",
      cause,
      'Add "vpc-cni": {}, or acknowledge this if you install a CNI yourself.',
    );
  }
  // Cilium can do the work of kube-proxy.
  if (!hasAddon(state, "kube-proxy") && !hasChart(state, "cilium")) {
    const cause = "has no kube-proxy, so no Service works on the nodes, not even the API server's or DNS.";
    yield warning(
      "no-kube-proxy",
      "addons",
      cause,
      'Add "kube-proxy": {}, or acknowledge this if the cluster has it otherwise.',
    );
  }
  if (!hasAddon(state, "coredns") && !hasChart(state, "coredns")) {
    const cause = "has no coredns, so pods on the nodes can resolve no name.";
    yield warning(
      "no-dns",
      "addons",
      cause,
      "Add coredns: {}, or acknowledge this if the cluster has DNS otherwise.",
    );
  }
}
