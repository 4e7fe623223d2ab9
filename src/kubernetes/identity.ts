import { EksPodIdentityAssociation } from "@cdktf/provider-aws/lib/eks-pod-identity-association/index.js";
import type { Role } from "../aws/role.js";
import type { AwsSite } from "../aws/site.js";
import { trustServices, type IamStatement } from "../aws/statements.js";
import type { ICluster } from "../eks/cluster/interface.js";
import { parentName, partsOf, runsOnFargate } from "../eks/cluster/parts.js";
import { claim } from "../terraform/synth/claims.js";
import { error, warning, type Problems } from "../terraform/problem.js";
import { checkAtSynth } from "../terraform/synth/synth.js";
import { known } from "../terraform/expressions/tokens.js";

/** How pods get a role's credentials: from the Pod Identity agent, or by IAM roles for service accounts. */
export type IdentityKind = "pod-identity" | "irsa";

/** A service account, and how its pods get their role. */
export interface Identity {
  readonly cluster: ICluster;
  readonly kind: IdentityKind;
  readonly namespace: string;
  readonly serviceAccount: string;
}

interface IdentityRequest {
  /** The user's `identity` prop. */
  readonly identity?: IdentityKind;
  readonly namespace: string;
  readonly serviceAccount: string;
  /** All labels of the pods, if they are known. */
  readonly podLabels?: Readonly<Record<string, string>>;
}

export const ROLE_ANNOTATION = "eks.amazonaws.com/role-arn";

/** Chooses by the Fargate profiles so far, and checks the choice at synth, under the prop `identity`. */
export function chooseIdentity(site: AwsSite, cluster: ICluster, request: IdentityRequest): Identity {
  const { namespace, serviceAccount, podLabels } = request;
  const kind = request.identity ?? (runsOnFargate(cluster, namespace, podLabels) ? "irsa" : "pod-identity");
  checkAtSynth(site.scope, () =>
    kind === "irsa" ? checkIrsa(cluster, request) : checkPodIdentity(cluster, request),
  );
  return { cluster, kind, namespace, serviceAccount };
}

/** The statement of a trust policy that lets the pods in, with the ids that the Terraform modules have. */
export function trustStatement({ cluster, kind, namespace, serviceAccount }: Identity): IamStatement {
  if (kind === "pod-identity")
    return trustServices("PodIdentity", "pods.eks.amazonaws.com", ["sts:AssumeRole", "sts:TagSession"]);
  const issuer = cluster.oidcProvider ?? "";
  return {
    Effect: "Allow",
    Action: "sts:AssumeRoleWithWebIdentity",
    Principal: { Federated: cluster.oidcProviderArn ?? "" },
    Condition: {
      StringEquals: {
        [`${issuer}:aud`]: "sts.amazonaws.com",
        [`${issuer}:sub`]: `system:serviceaccount:${namespace}:${serviceAccount}`,
      },
    },
  };
}

/** What the service account has to carry. Pod Identity needs nothing. */
export function identityAnnotations({ kind }: Identity, role: Role): Record<string, string> {
  return kind === "irsa" ? { [ROLE_ANNOTATION]: role.arn } : {};
}

/** The association for Pod Identity, and nothing for IRSA. Pods must wait for it, and for the role's `grants`. */
export function associateRole(
  site: AwsSite,
  id: readonly string[],
  { cluster, kind, namespace, serviceAccount }: Identity,
  role: Role,
): EksPodIdentityAssociation | undefined {
  if (kind === "irsa") return undefined;
  const key = `${namespace}/${serviceAccount}`;
  const owner = claim(cluster, "Pod Identity association", key, site.scope);
  if (owner !== undefined && known(key)) {
    const cause = `is ${key}, which has a role from ${owner} already. EKS allows one.`;
    site.check([
      error("serviceAccount", cause, "Give that role the rights of both, or use another service account."),
    ]);
  }
  return site.resource(EksPodIdentityAssociation, id, {
    clusterName: parentName(cluster),
    namespace,
    serviceAccount,
    roleArn: role.arn,
    tags: site.tags(),
  });
}

function* checkIrsa(cluster: ICluster, { identity }: IdentityRequest): Problems {
  if (cluster.oidcProvider !== undefined && cluster.oidcProviderArn !== undefined) return;
  const cause = `is "irsa"${identity ? "" : " for pods on Fargate"}, but the cluster has no OIDC provider.`;
  yield error(
    "identity",
    cause,
    "Turn on the cluster's enableIrsa, or give an imported cluster its oidcProviderArn.",
  );
}

function* checkPodIdentity(cluster: ICluster, { identity, namespace, podLabels }: IdentityRequest): Problems {
  const chosen = identity ? 'is "pod-identity"' : 'became "pod-identity" before a Fargate profile was added';
  const { created, autoMode, outpost, addons } = partsOf(cluster);
  if (runsOnFargate(cluster, namespace, podLabels ?? {})) {
    const cause = `${chosen}, but a profile selects the namespace ${namespace}, and Fargate has no Pod Identity.`;
    yield error("identity", cause, 'Set it to "irsa".');
  } else if (runsOnFargate(cluster, namespace, podLabels)) {
    const cause = `${chosen}, but a profile selects some pods of ${namespace} by label, and Fargate has no Pod Identity.`;
    yield warning(
      "pod-identity-on-fargate",
      "identity",
      cause,
      'Set it to "irsa", unless these pods lack those labels.',
    );
  } else if (created && !autoMode && !outpost && !addons.has("eks-pod-identity-agent")) {
    const cause =
      'is "pod-identity", but the cluster has no Pod Identity agent, so the pods would get no credentials.';
    const fix = 'Add "eks-pod-identity-agent" to the cluster\'s addons, or set it to "irsa".';
    yield warning("no-pod-identity-agent", "identity", cause, fix);
  }
}
