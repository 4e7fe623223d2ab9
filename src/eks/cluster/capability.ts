import {
  EksCapability as CapabilityResource,
  type EksCapabilityConfiguration,
} from "@cdktf/provider-aws/lib/eks-capability/index.js";
import type { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import { Construct } from "constructs";
import { checkArn, checkTimeouts } from "../../aws/formats.js";
import { checkNamespace } from "../../aws/kubernetes-syntax.js";
import { derivedName } from "../../aws/names.js";
import { isExisting, type Existing, type Timeouts } from "../../aws/options.js";
import { createPolicy, type PolicyOptions } from "../../aws/policy.js";
import { attachPolicy, createRole, type Role, type RoleOptions } from "../../aws/role.js";
import { AwsSite, type AwsProps } from "../../aws/site.js";
import { trustServices } from "../../aws/statements.js";
import { checkPattern } from "../../terraform/props/limits.js";
import { Pause } from "../../terraform/pause.js";
import { error, withoutEffect, type Problems } from "../../terraform/problem.js";
import { readProps } from "../../terraform/props/props.js";
import type { PartConfig } from "../../terraform/site.js";
import { known } from "../../terraform/expressions/tokens.js";
import type { ICluster } from "./interface.js";
import { parentName } from "./registry.js";
import { SHAPES } from "../shapes.generated.js";

/** The settings of the Argo CD capability. */
export interface ArgoCdConfiguration {
  /** The IAM Identity Center through which users log in. */
  readonly awsIdc: {
    /** The instance. */
    readonly idcInstanceArn: string;
    /** Its region. @default the cluster's */
    readonly idcRegion?: string;
  };
  /** Where Argo CD's objects live. @default "argocd" */
  readonly namespace?: string;
  /** Keeps the server private. @default public */
  readonly networkAccess?: {
    /** The VPC endpoints that reach it. @default none */
    readonly vpceIds?: readonly string[];
  };
  /** Who has which role in Argo CD. @default nobody */
  readonly rbacRoleMapping?: readonly {
    /** The role. */
    readonly role: "ADMIN" | "EDITOR" | "VIEWER";
    /** Who has it. @minItems 1 */
    readonly identity: readonly {
      /** The id in Identity Center. */
      readonly id: string;
      /** What the id names. */
      readonly type: "SSO_USER" | "SSO_GROUP";
    }[];
  }[];
}

/** @checked */
export interface EksCapabilityProps extends AwsProps {
  /** The cluster that gets it. @upstream cluster_name */
  readonly cluster: ICluster;
  /** "ACK", "ARGOCD" or "KRO". @literal */
  readonly type: string;
  /** Its name. @default the type in lower case @minLength 1 @maxLength 100 */
  readonly name?: string;
  /** Its settings, which only Argo CD has. @default none */
  readonly configuration?: {
    /** Required for that type. @default none */
    readonly argoCd?: ArgoCdConfiguration;
  };
  /** What happens to its objects when it is deleted. @default "RETAIN" */
  readonly deletePropagationPolicy?: string;
  /** How long to wait for it. @default the provider's */
  readonly timeouts?: Timeouts;
  /** How long IAM gets to spread a new role, since the provider does not try again. @default "20s" */
  readonly waitDuration?: string;
  /** The role that it acts as. @default created */
  readonly iamRole?: RoleOptions | Existing;
  /** A policy for the created role, made of `statements`. @default none */
  readonly iamPolicy?: PolicyOptions;
}

/** A tool that EKS runs for a cluster: AWS Controllers for Kubernetes, Argo CD or kro. */
export class EksCapability extends Construct {
  /** The capability's ARN. */
  readonly arn: string;
  /** The tool's version. */
  readonly version: string;
  /** The URL of Argo CD's server. */
  readonly argocdServerUrl?: string;
  /** The ARN of its role. */
  readonly iamRoleArn: string;
  /** That role's name. */
  readonly iamRoleName: string;
  /** That role's unique id, if it was created. */
  readonly iamRoleUniqueId?: string;
  /** The underlying resources. */
  readonly resources: { readonly capability: CapabilityResource; readonly iamRole?: IamRole };

  constructor(scope: Construct, id: string, input: EksCapabilityProps) {
    super(scope, id);
    const props = readProps(this, SHAPES, "EksCapabilityProps", input);
    const site = new AwsSite(this, props, props.cluster);
    site.check(checkCapability(props));

    const name = props.name ?? (known(props.type) ?? "capability").toLowerCase();
    const argoCd = props.configuration?.argoCd;
    const role = createCapabilityRole(site, props, name);
    const capability = site.resource(CapabilityResource, [], {
      capabilityName: name,
      clusterName: parentName(props.cluster),
      type: props.type,
      roleArn: role.arn,
      configuration: argoCd && [configurationOf(argoCd)],
      deletePropagationPolicy: props.deletePropagationPolicy ?? "RETAIN",
      timeouts: props.timeouts,
      tags: site.tags(),
      dependsOn: [...role.grants, waitForRole(site, props, role)],
    });

    site.guard(capability);
    this.resources = { capability, iamRole: role.resource };
    this.arn = capability.arn;
    this.version = capability.version;
    this.argocdServerUrl = argoCd && capability.configuration.get(0).argoCd.get(0).serverUrl;
    this.iamRoleArn = role.arn;
    this.iamRoleName = role.name;
    this.iamRoleUniqueId = role.resource?.uniqueId;
  }
}

function createCapabilityRole(site: AwsSite, props: EksCapabilityProps, name: string): Role {
  const where = `${props.type} capability in cluster ${props.cluster.name}`;
  const role = createRole(site, {
    id: [],
    prop: "iamRole",
    options: props.iamRole,
    defaultName: derivedName("name", name),
    defaults: { description: `EKS Capability IAM role for ${where}` },
    trust: [
      trustServices("EKSCapabilitiesAssumeRole", "capabilities.eks.amazonaws.com", [
        "sts:AssumeRole",
        "sts:TagSession",
      ]),
    ],
  });
  if (role.baseName && props.iamPolicy) {
    const options = { description: `IAM policy for EKS Capability ${where}`, ...props.iamPolicy };
    const policy = createPolicy(site, {
      id: [],
      prop: "iamPolicy",
      options,
      defaultName: role.baseName,
      statements: [],
    });
    attachPolicy(site, role, [], policy.arn);
  }
  return role;
}

function waitForRole(site: AwsSite, { waitDuration = "20s" }: EksCapabilityProps, role: Role): Pause {
  site.check(
    checkPattern(
      "waitDuration",
      known(waitDuration),
      /^\d+(\.\d+)?(ms|s|m|h)$/,
      'Give a duration such as "20s".',
    ),
  );
  return site.resource(Pause, [], { createDuration: waitDuration, triggers: { iam_role_arn: role.arn } });
}

function configurationOf({
  awsIdc,
  networkAccess,
  ...rest
}: ArgoCdConfiguration): PartConfig<EksCapabilityConfiguration> {
  return { argoCd: [{ ...rest, awsIdc: [awsIdc], networkAccess: networkAccess && [networkAccess] }] };
}

function* checkCapability(props: EksCapabilityProps): Problems {
  const argoCd = props.configuration?.argoCd;
  yield* checkPattern("type", known(props.type), /^[A-Z_]+$/, 'Give "ACK", "ARGOCD" or "KRO".');
  yield* checkPattern("name", props.name || undefined, /^[\w-]+$/, "Use letters, digits, - and _.");
  yield* checkTimeouts("timeouts", props.timeouts);
  yield* checkArn("configuration.argoCd.awsIdc.idcInstanceArn", argoCd?.awsIdc.idcInstanceArn);
  yield* checkNamespace("configuration.argoCd.namespace", argoCd?.namespace);
  if (props.type !== "ARGOCD")
    yield* withoutEffect(props, ["configuration"], 'unless the type is "ARGOCD"', "Remove it.");
  else if (!argoCd)
    yield error("configuration.argoCd", "is required for Argo CD.", "Give at least its awsIdc.");
  if (isExisting(props.iamRole))
    yield* withoutEffect(props, ["iamPolicy"], "with an existing role", "Attach a policy yourself.");
  else if (props.iamPolicy && !props.iamPolicy.statements?.length) {
    yield error("iamPolicy.statements", "is missing or empty.", "Give some, or remove iamPolicy.");
  }
  if (props.cluster.authenticationMode === "CONFIG_MAP") {
    yield error(
      "cluster",
      "is in CONFIG_MAP mode, and a capability needs an access entry.",
      "Change its authenticationMode.",
    );
  }
}
