import type { EksPodIdentityAssociation } from "@cdktf/provider-aws/lib/eks-pod-identity-association/index.js";
import type { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import { Construct } from "constructs";
import { checkNamespace, checkObjectName } from "../aws/kubernetes-syntax.js";
import { derivedName } from "../aws/names.js";
import { isExisting, type Existing } from "../aws/options.js";
import { createRole, type RoleOptions } from "../aws/role.js";
import { AwsSite, type AwsProps } from "../aws/site.js";
import type { ICluster } from "../eks/cluster/interface.js";
import { withoutEffect } from "../terraform/problem.js";
import { readProps } from "../terraform/props/props.js";
import {
  associateRole,
  chooseIdentity,
  identityAnnotations,
  trustStatement,
  type IdentityKind,
} from "./identity.js";
import { createManifest } from "./manifest.js";
import { SHAPES } from "./shapes.generated.js";
import type { TerraformResource } from "cdktf";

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
   * @default "irsa" if one of the cluster's Fargate profiles so far selects the namespace, or else "pod-identity"
   * @literal
   */
  readonly identity?: IdentityKind;
  /**
   * The role. Give it rights with `policyStatements` and `additionalPolicies`.
   * @default a role named after the service account, with no rights
   */
  readonly iamRole?: RoleOptions | Existing;
  /**
   * Whether to create the service account too. Its namespace has to exist.
   * @default false
   */
  readonly createServiceAccount?: boolean;
}

/** Gives a service account an IAM role, by Pod Identity or IRSA. */
export class WorkloadIdentity extends Construct {
  /** The way that was chosen. */
  readonly identity: IdentityKind;
  readonly iamRoleArn: string;
  readonly iamRoleName: string;
  /** The annotations that the service account needs. There are none with Pod Identity. */
  readonly serviceAccountAnnotations: Record<string, string>;
  readonly resources: {
    readonly iamRole?: IamRole;
    readonly podIdentityAssociation?: EksPodIdentityAssociation;
    readonly serviceAccount?: TerraformResource;
  };

  constructor(scope: Construct, id: string, input: WorkloadIdentityProps) {
    super(scope, id);
    const props = readProps(this, SHAPES, "WorkloadIdentityProps", input);
    const { cluster, namespace, serviceAccount: name } = props;
    const site = new AwsSite(this, props, cluster);
    site.check(checkNamespace("namespace", namespace), checkObjectName("serviceAccount", name));
    const identity = chooseIdentity(site, cluster, props);
    if (identity.kind === "irsa" && isExisting(props.iamRole))
      site.check(withoutEffect(props, ["tags"], "with IRSA and an existing role", "Remove it."));
    const role = createRole(site, {
      id: [],
      prop: "iamRole",
      options: props.iamRole,
      defaultName: derivedName("serviceAccount", name),
      trust: [trustStatement(identity)],
    });
    const podIdentityAssociation = associateRole(site, [], identity, role);
    const annotations = identityAnnotations(identity, role);
    const metadata = { name, namespace, annotations: identity.kind === "irsa" ? annotations : undefined };
    const dependsOn = [...role.grants, ...(podIdentityAssociation ? [podIdentityAssociation] : [])];
    const serviceAccount = props.createServiceAccount
      ? createManifest(
          site,
          cluster,
          [],
          { apiVersion: "v1", kind: "ServiceAccount", metadata },
          { dependsOn },
        )
      : undefined;
    this.identity = identity.kind;
    this.iamRoleArn = role.arn;
    this.iamRoleName = role.name;
    this.serviceAccountAnnotations = annotations;
    this.resources = { iamRole: role.resource, podIdentityAssociation, serviceAccount };
  }
}
