import { EksPodIdentityAssociation } from "@cdktf/provider-aws/lib/eks-pod-identity-association/index.js";
import type { TerraformResource } from "cdktf";
import type { Role } from "../aws/role.js";
import type { AwsSite } from "../aws/site.js";
import { trustServices, type IamStatement } from "../aws/statements.js";
import { mayHaveAgent } from "../eks/cluster/addon-checks.js";
import type { ICluster } from "../eks/cluster/interface.js";
import { clusterState, parentName, runsOnFargate } from "../eks/cluster/registry.js";
import { follow } from "../eks/cluster/state.js";
import { known } from "../terraform/expressions/tokens.js";
import { error, warning, type Problems } from "../terraform/problem.js";
import { claim } from "../terraform/synth/claims.js";
import { checkAtSynth } from "../terraform/synth/synth.js";

/** How pods get a role's credentials: from the Pod Identity agent, or by IAM roles for service accounts. */
export type IdentityKind = "pod-identity" | "irsa";

interface ServiceAccount {
  readonly name: string;
  /** Its association's name in addresses. Without one, it gets no association. */
  readonly id?: readonly string[];
}

interface IdentityRequest {
  /** The user's `identity` prop. */
  readonly identity?: IdentityKind;
  readonly namespace: string;
  readonly serviceAccounts: readonly ServiceAccount[];
  /** All labels of the pods, if they are known. */
  readonly podLabels?: Readonly<Record<string, string>>;
  /** False once the choice has gone somewhere that cannot follow a change. */
  readonly canChange?: () => boolean;
}

export const ROLE_ANNOTATION = "eks.amazonaws.com/role-arn";

/**
 * Ties service accounts to a role. Fargate has no Pod Identity, so a profile that selects the pods makes the
 * default IRSA, whenever it is declared.
 */
export class Identity {
  kind: IdentityKind;
  /** There are none with IRSA. */
  readonly associations: EksPodIdentityAssociation[] = [];
  private readonly onChange: (() => void)[] = [];
  private role?: Role;
  private hasChanged = false;

  constructor(
    private readonly site: AwsSite,
    private readonly cluster: ICluster,
    private readonly request: IdentityRequest,
  ) {
    this.kind = request.identity ?? this.defaultKind();
    checkAtSynth(site.scope, () => (this.kind === "irsa" ? this.checkIrsa() : this.checkPodIdentity()));
    if (request.identity === undefined)
      follow(clusterState(cluster), "Fargate profiles", () => this.reconsider());
  }

  /** The statements of a trust policy that let the pods in, with the ids that the Terraform modules have. */
  get trust(): IamStatement[] {
    if (this.kind === "pod-identity")
      return [trustServices("PodIdentity", "pods.eks.amazonaws.com", ["sts:AssumeRole", "sts:TagSession"])];
    const { oidcProvider: issuer = "", oidcProviderArn = "" } = this.cluster;
    return this.request.serviceAccounts.map(({ name }) => ({
      Effect: "Allow",
      Action: "sts:AssumeRoleWithWebIdentity",
      Principal: { Federated: oidcProviderArn },
      Condition: {
        StringEquals: {
          [`${issuer}:aud`]: "sts.amazonaws.com",
          [`${issuer}:sub`]: `system:serviceaccount:${this.request.namespace}:${name}`,
        },
      },
    }));
  }

  /** What the service accounts have to carry. Pod Identity needs nothing. */
  get annotations(): Record<string, string> | undefined {
    return this.kind === "irsa" && this.role ? { [ROLE_ANNOTATION]: this.role.arn } : undefined;
  }

  /** Gives the pods this role, which was created with `trust` or exists. */
  bind(role: Role): void {
    this.role = role;
    if (this.kind === "irsa") return;
    const { namespace, serviceAccounts } = this.request;
    for (const { name, id } of serviceAccounts) {
      if (!id) continue;
      this.claimAccount(`${namespace}/${name}`);
      const config = {
        clusterName: parentName(this.cluster),
        namespace,
        serviceAccount: name,
        roleArn: role.arn,
      };
      this.associations.push(
        this.site.resource(EksPodIdentityAssociation, id, { ...config, tags: this.site.tags() }),
      );
    }
  }

  /** Makes pods wait for the role: those of this release, or without one any that may use the service accounts. */
  serve(usedBy?: TerraformResource, serviceAccountObject?: TerraformResource): void {
    const { namespace, serviceAccounts } = this.request;
    const resources = (): (TerraformResource | undefined)[] => [
      this.role?.resource,
      ...(this.role?.grants ?? []),
      ...this.associations,
      serviceAccountObject,
    ];
    const serviceAccount = serviceAccounts[0]?.name ?? "";
    clusterState(this.cluster).serviceAccountRoles.push({ namespace, serviceAccount, resources, usedBy });
  }

  whenChanged(update: () => void): void {
    this.onChange.push(update);
  }

  private defaultKind(): IdentityKind {
    const { namespace, podLabels } = this.request;
    return runsOnFargate(this.cluster, namespace, podLabels) ? "irsa" : "pod-identity";
  }

  private reconsider(): void {
    if (this.kind === this.defaultKind() || this.request.canChange?.() === false) return;
    // Pods that a profile only may select are better off with Pod Identity than with no identity at all.
    if (!this.isCertainlyOnFargate() && !this.hasOidcProvider()) return;
    this.kind = "irsa";
    this.hasChanged = true;
    this.associations.length = 0;
    for (const { id } of this.request.serviceAccounts)
      if (id) this.site.discard(EksPodIdentityAssociation.tfResourceType, id);
    this.role?.setTrust?.(this.trust);
    for (const update of this.onChange) update();
  }

  private isCertainlyOnFargate(): boolean {
    return runsOnFargate(this.cluster, this.request.namespace, this.request.podLabels ?? {});
  }

  private hasOidcProvider(): boolean {
    return this.cluster.oidcProvider !== undefined && this.cluster.oidcProviderArn !== undefined;
  }

  private claimAccount(key: string): void {
    const owner = claim(clusterState(this.cluster).cluster, "Pod Identity association", key, this.site.scope);
    if (owner === undefined || !known(key)) return;
    const cause = `is ${key}, which has a role from ${owner} already. EKS allows one.`;
    const fix = "Give that role the permissions of both, or use another service account.";
    checkAtSynth(this.site.scope, () => (this.kind === "irsa" ? [] : [error("serviceAccount", cause, fix)]));
  }

  private *checkIrsa(): Problems {
    const { identity, namespace } = this.request;
    if (!this.hasOidcProvider()) {
      const cause = `is "irsa"${identity ? "" : " for pods on Fargate"}, but the cluster has no OIDC provider.`;
      const fix = "Turn on the cluster's enableIrsa, or give an imported cluster its oidcProviderArn.";
      yield error("identity", cause, fix);
    } else if (this.hasChanged && !this.isCertainlyOnFargate()) {
      const cause = `is "irsa", since a Fargate profile that is declared later selects some pods of ${namespace} by label.`;
      const fix =
        'If these pods already run with Pod Identity, set it to "pod-identity". Otherwise set it to "irsa".';
      yield warning("pod-identity-on-fargate", "identity", cause, fix);
    }
  }

  private *checkPodIdentity(): Problems {
    const { identity, namespace, podLabels } = this.request;
    const state = clusterState(this.cluster);
    const chosen = identity
      ? 'is "pod-identity"'
      : 'became "pod-identity" before a Fargate profile was added';
    if (this.isCertainlyOnFargate()) {
      const cause = `${chosen}, but a profile selects the namespace ${namespace}, and Fargate has no Pod Identity.`;
      yield error("identity", cause, 'Set it to "irsa".');
    } else if (runsOnFargate(this.cluster, namespace, podLabels)) {
      const cause = `${chosen}, but a profile selects some pods of ${namespace} by label, and Fargate has no Pod Identity.`;
      const fix = 'Set it to "irsa", unless these pods lack those labels.';
      yield warning("pod-identity-on-fargate", "identity", cause, fix);
    } else if (!state.outpost && !mayHaveAgent(state)) {
      const cause =
        'is "pod-identity", but the cluster has no Pod Identity agent, so the pods would get no credentials.';
      const fix = 'Add "eks-pod-identity-agent" to the cluster\'s addons, or set it to "irsa".';
      yield warning("no-pod-identity-agent", "identity", cause, fix);
    }
  }
}
