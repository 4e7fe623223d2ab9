// Whether an EKS add-on has what it needs, by the table of add-ons.
import { TerraformStack } from "cdktf";
import { isToken } from "../../terraform/expressions/tokens.js";
import { propPath, warning, type Problems } from "../../terraform/problem.js";
import { nearest } from "../../terraform/props/suggestion.js";
import { EKS_ADDONS } from "../../versions/eks-addons.js";
import { MAX_KUBELET_SKEW } from "../../versions/kubernetes.js";
import { isAtLeast, minorOf, minorsBetween, parseVersion } from "../../versions/version.js";
import { mayHavePolicy } from "../nodes/role-rules.js";
import { hasAddon } from "./addon-checks.js";
import { cniOf } from "./cni.js";
import type { ClusterState, InstalledAddon } from "./state.js";
import { allNodes, hasChart, hasObject, hasOwnRole, releaseOf } from "./whole.js";
import { dataAt } from "../../scheduling/data.js";

export function* checkNeeds(name: string, addon: InstalledAddon, state: ClusterState): Problems {
  yield* checkName(name);
  yield* checkVersion(name, addon, state);
  yield* checkServiceAccounts(name, addon);
  yield* checkPermissions(name, state);
  yield* checkPrerequisite(name, addon, state);
  if (name === "vpc-cni") yield* checkCustomNetworking(state);
}

/** A name that is like none in the table may be of a newer add-on. A vendor's has an underscore. */
function* checkName(name: string): Problems {
  if (EKS_ADDONS.has(name) || name.includes("_")) return;
  const names = [...EKS_ADDONS.keys()];
  const meant =
    nearest(name, names) ??
    names.find(
      (each) =>
        name.length > 5 && (each.includes(name) || name === `aws-${each}` || name === `amazon-${each}`),
    );
  if (meant)
    yield warning(
      "unknown-addon",
      "",
      `names ${name}, which is not an add-on that AWS publishes, so EKS refuses it.`,
      `Did you mean ${meant}?`,
    );
  else if (
    ["aws-load-balancer-controller", "karpenter", "cluster-autoscaler", "external-secrets"].includes(name)
  )
    yield warning(
      "unknown-addon",
      "",
      `names ${name}, which is a Helm chart and not an add-on of EKS.`,
      "Use this library's construct for it.",
    );
}

function* checkVersion(
  name: string,
  { options: { addonVersion = "" } }: InstalledAddon,
  { cluster }: ClusterState,
): Problems {
  const { kubernetesVersion: kubernetes = "" } = cluster;
  if (!parseVersion(addonVersion) || !parseVersion(kubernetes)) return;
  // Kubernetes' skew policy holds kube-proxy to the control plane, as it does the kubelet.
  const behind = name === "kube-proxy" ? minorsBetween(addonVersion, kubernetes) : 0;
  const first = EKS_ADDONS.get(name)?.firstKubernetes?.[minorOf(addonVersion)];
  if (behind >= 0 && behind <= MAX_KUBELET_SKEW && (!first || isAtLeast(kubernetes, first))) return;
  const cause = `is ${addonVersion}, which EKS does not have for the cluster's kubernetesVersion, ${kubernetes}.`;
  yield warning(
    "addon-version",
    "addonVersion",
    cause,
    `Remove it, or find one with \`aws eks describe-addon-versions --kubernetes-version ${kubernetes}\`.`,
  );
}

/** terraform-aws-eks#3520 and containers-roadmap#2712. */
function* checkServiceAccounts(name: string, { options }: InstalledAddon): Problems {
  const accounts = EKS_ADDONS.get(name)?.serviceAccounts;
  for (const [index, { serviceAccount }] of (options.podIdentityAssociation ?? []).entries()) {
    if (!accounts || accounts.includes(serviceAccount) || isToken(serviceAccount)) continue;
    const fix =
      accounts.length > 0
        ? `Give ${accounts.join(" or ")}.`
        : "It takes none here: use a WorkloadIdentity, or remove this.";
    const cause = `is ${serviceAccount}, for which EKS refuses an association on the add-on ${name}.`;
    yield warning(
      "addon-service-account",
      propPath("podIdentityAssociation", index, "serviceAccount"),
      cause,
      fix,
    );
  }
}

/** terraform-aws-eks#3451. */
function* checkPermissions(name: string, state: ClusterState): Problems {
  const { permissions, serviceAccounts: [account] = [] } = EKS_ADDONS.get(name) ?? {};
  if (!permissions || hasOwnRole(state, name) || allNodes(state).some(({ kind }) => kind === "other")) return;
  const { policy, when, symptom, usesNodeRole } = permissions;
  if (when && String(dataAt(state.addons.get(name)?.values, when)) !== "true") return;
  const withPolicy = state.launchSpecs.filter(
    (each) => each.role && each.kind !== "auto-mode" && mayHavePolicy(each, new RegExp(policy)),
  );
  const reaches = (kind: string): boolean =>
    state.launchSpecs.some((each) => each.kind === kind && each.sharesRoleWithPods);
  if (
    withPolicy.some(
      (each) => usesNodeRole || each.sharesRoleWithPods || (each.kind === "node-class" && reaches(each.kind)),
    )
  )
    return;
  const why =
    withPolicy.length > 0
      ? "the nodes' hop limit of 1 keeps its pods from their role"
      : `the nodes' role lacks ${policy}`;
  const cause = `has neither a podIdentityAssociation nor a serviceAccountRoleArn, and ${why}, so ${symptom}.`;
  yield warning(
    "addon-without-role",
    "",
    cause,
    `Give ${account ? `the service account ${account}` : "it"} a role with ${policy.endsWith("Policy") ? policy : "its permissions"}.`,
  );
}

/** eksctl#6171. */
function* checkPrerequisite(name: string, { resource }: InstalledAddon, state: ClusterState): Problems {
  const needed = EKS_ADDONS.get(name)?.needs;
  if (!needed || !state.created || hasAddon(state, needed)) return;
  const [release, clusterStack] = [releaseOf(state, needed)?.resource, TerraformStack.of(state.cluster)];
  const isLater =
    release && TerraformStack.of(resource) === clusterStack && TerraformStack.of(release) !== clusterStack;
  if (hasChart(state, needed) && !isLater) return;
  const cause = `needs ${needed} to run first, which ${isLater ? "is in a later stack" : "the cluster lacks"}, so EKS refuses it.`;
  yield warning(
    "addon-prerequisite",
    "",
    cause,
    isLater ? "Declare it in that stack, with EksAddon." : `Add a CertManager, or the add-on "${needed}".`,
  );
}

/** terraform-aws-eks#3445. */
function* checkCustomNetworking(state: ClusterState): Problems {
  const { isOn, valueAt } = cniOf(state);
  if (!isOn("AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG") || !state.created || valueAt("eniConfig.create")) return;
  if (hasObject(state, "ENIConfig") || state.workloads.some((each) => each.beforeCompute)) return;
  const cause = "is on, and the cluster has no ENIConfig, so no node becomes ready and the apply hangs.";
  const fix =
    "Give eniConfig in the same configurationValues, or add a KubernetesManifest of that kind for each zone.";
  yield warning("no-eni-config", "configurationValues.env.AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG", cause, fix);
}
