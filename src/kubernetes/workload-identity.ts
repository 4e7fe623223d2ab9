import type { EksPodIdentityAssociation } from "@cdktf/provider-aws/lib/eks-pod-identity-association/index.js";
import type { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import { Construct } from "constructs";
import { checkNamespace, checkObjectName } from "../aws/kubernetes-syntax.js";
import { ROLE_NAME, shortenedName } from "../aws/names.js";
import { isExisting, optionsOf, type Existing } from "../aws/options.js";
import { createRole, type RoleOptions } from "../aws/role.js";
import { AwsSite, type AwsProps } from "../aws/site.js";
import type { ICluster } from "../eks/cluster/interface.js";
import { runsOnFargate } from "../eks/cluster/registry.js";
import { withoutEffect } from "../terraform/problem.js";
import { readProps } from "../terraform/props/props.js";
import { Identity, type IdentityKind } from "./identity.js";
import { createNamespaceEarly } from "./early-namespace.js";
import { createManifest } from "./manifest.js";
import { SHAPES } from "./shapes.generated.js";
import type { TerraformResource } from "cdktf";
import type { Values } from "./chart-options.js";

/** @checked */
export interface WorkloadIdentityProps extends AwsProps {
  /** The cluster of the service account. */
  readonly cluster: ICluster;
  /** The service account's namespace. */
  readonly namespace: string;
  /** The service account's name. */
  readonly serviceAccount: string;
  /**
   * How the pods get the role's credentials.
   * @default "irsa" if one of the cluster's Fargate profiles selects the namespace, or else "pod-identity"
   * @literal
   */
  readonly identity?: IdentityKind;
  /**
   * The role. Give it permissions with `policyStatements` and `additionalPolicies`.
   * @default a role named after the service account, with no permissions
   */
  readonly iamRole?: RoleOptions | Existing;
  /**
   * Whether to create the service account too. Its namespace has to exist, or come from a manifest or a chart.
   * @default false
   */
  readonly createServiceAccount?: boolean;
}

/** Gives a service account an IAM role, by Pod Identity or IRSA. */
export class WorkloadIdentity extends Construct {
  readonly iamRoleArn: string;
  readonly iamRoleName: string;
  readonly resources: {
    readonly iamRole?: IamRole;
    readonly podIdentityAssociation?: EksPodIdentityAssociation;
    readonly serviceAccount?: TerraformResource;
  };
  private readonly binding: Identity;
  private hasBeenRead = false;

  constructor(scope: Construct, id: string, input: WorkloadIdentityProps) {
    super(scope, id);
    const props = readProps(this, SHAPES, "WorkloadIdentityProps", input);
    const { cluster, namespace, serviceAccount: name, createServiceAccount } = props;
    const site = new AwsSite(this, props, cluster);
    site.check(checkNamespace("namespace", namespace), checkObjectName("serviceAccount", name));
    const identity = new Identity(site, cluster, {
      identity: props.identity,
      namespace,
      serviceAccounts: [{ name, id: [] }],
      // A service account that is made elsewhere has no annotation, so it keeps Pod Identity while that may work.
      canChange: () => createServiceAccount || (!this.hasBeenRead && runsOnFargate(cluster, namespace, {})),
    });
    if (identity.kind === "irsa" && isExisting(props.iamRole))
      site.check(withoutEffect(props, ["tags"], "with IRSA and an existing role", "Remove it."));
    const role = createRole(site, {
      id: [],
      prop: "iamRole",
      options: props.iamRole,
      defaultName: shortenedName(ROLE_NAME, "serviceAccount", name, optionsOf(props.iamRole)),
      trust: identity.trust,
    });
    identity.bind(role);
    const serviceAccount = createServiceAccount ? createAccount(site, props, identity) : undefined;
    if (serviceAccount) identity.serve(serviceAccount);
    identity.serve(undefined, serviceAccount);
    site.guard(role.resource ?? serviceAccount ?? identity.associations[0]);
    this.binding = identity;
    this.iamRoleArn = role.arn;
    this.iamRoleName = role.name;
    this.resources = {
      iamRole: role.resource,
      get podIdentityAssociation() {
        return identity.associations[0];
      },
      serviceAccount,
    };
  }

  /** How the pods get the role. Once it has been read, a Fargate profile that is declared later cannot change it. */
  get identity(): IdentityKind {
    this.hasBeenRead = true;
    return this.binding.kind;
  }

  /** The annotations that the service account needs. There are none with Pod Identity. */
  get serviceAccountAnnotations(): Record<string, string> {
    this.hasBeenRead = true;
    return this.binding.annotations ?? {};
  }
}

function createAccount(site: AwsSite, props: WorkloadIdentityProps, identity: Identity): TerraformResource {
  const { cluster, namespace, serviceAccount: name } = props;
  const manifest = (): Values => ({
    apiVersion: "v1",
    kind: "ServiceAccount",
    metadata: { name, namespace, annotations: identity.annotations },
  });
  const account = createManifest(site, cluster, [], manifest());
  identity.whenChanged(() => {
    site.discard("local", "manifest");
    site.local("manifest", manifest());
  });
  createNamespaceEarly(site, cluster, namespace);
  return account;
}
