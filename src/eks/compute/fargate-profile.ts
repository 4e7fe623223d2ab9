import { EksFargateProfile } from "@cdktf/provider-aws/lib/eks-fargate-profile/index.js";
import type { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import type { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { checkTimeouts } from "../../aws/formats.js";
import { checkLabels, checkNamespace } from "../../aws/kubernetes-syntax.js";
import { checkName, type DerivedName, type NameRule } from "../../aws/names.js";
import { optionsOf, type Existing, type Timeouts } from "../../aws/options.js";
import { createRole, type Role } from "../../aws/role.js";
import { AwsSite, type AwsProps } from "../../aws/site.js";
import { trustServices } from "../../aws/statements.js";
import { error, propPath, warning, type Problems } from "../../terraform/problem.js";
import { readProps } from "../../terraform/props/props.js";
import { holdsToken, isToken } from "../../terraform/expressions/tokens.js";
import type { ICluster } from "../cluster/interface.js";
import { parentName, clusterState } from "../cluster/registry.js";
import { cniPolicies, type NodeRoleOptions } from "./node-role.js";
import { SHAPES } from "../shapes.generated.js";
import { checkFargateSubnets } from "./subnet-checks.js";
import { claimName, identify } from "./identity.js";
import { outputsOf } from "./outputs.js";
import { fargateNodes, type FargateSelector } from "../../scheduling/nodes.js";
import { announce } from "../cluster/state.js";
import { registerLaunchSpec } from "../nodes/register.js";
import { byIds } from "../nodes/selections.js";

/** Which pods run on Fargate. EKS cannot change a profile, so a new name, selector or subnet replaces it. */
export interface FargateProfileOptions extends AwsProps {
  /**
   * The profile's name.
   * @default its key in the cluster, or else its construct id
   * @minLength 1
   */
  readonly name?: string;
  /**
   * A pod that fits any of these runs on Fargate.
   * @minItems 1
   * @maxItems 5
   */
  readonly selectors: readonly FargateSelector[];
  /**
   * The pods' subnets, which have to be private.
   * @default the cluster's
   * @minItems 1
   */
  readonly subnetIds?: readonly string[];
  /** The pod execution role, with which Fargate pulls images and joins the cluster. @default one is created */
  readonly iamRole?: NodeRoleOptions | Existing;
  /** How long Terraform waits for the profile. @default 10 minutes each */
  readonly timeouts?: Omit<Timeouts, "update">;
}

/** @checked */
export interface FargateProfileProps extends FargateProfileOptions {
  /**
   * The cluster of the pods.
   * @upstream cluster_name cluster_ip_family
   */
  readonly cluster: ICluster;
}

export interface FargateProfileResources {
  readonly fargateProfile: EksFargateProfile;
  readonly iamRole?: IamRole;
  /** The role's policy attachments and inline policy. */
  readonly iamRoleGrants: readonly TerraformResource[];
}

const PROFILE_NAME: NameRule = {
  kind: "Fargate profile",
  maxLength: 100,
  pattern: /^(?!eks-)[A-Za-z0-9][\w-]*$/,
  characters: 'letters, digits, - and _, with a letter or digit first and no "eks-" at the start',
};

/** A quota that AWS raises on request. */
const LABELS_PER_SELECTOR = 5;

/** A Fargate profile and its pod execution role. */
export class FargateProfile extends Construct {
  readonly resources: FargateProfileResources;
  readonly iamRoleName: string;
  readonly iamRoleArn: string;
  /** Undefined for an existing role. */
  readonly iamRoleUniqueId?: string;
  readonly fargateProfileArn: string;
  /** The cluster's name and the profile's, with a colon between. */
  readonly fargateProfileId: string;
  readonly fargateProfileStatus: string;
  readonly fargateProfilePodExecutionRoleArn: string;

  constructor(scope: Construct, id: string, input: FargateProfileProps) {
    super(scope, id);
    const props = readProps(this, SHAPES, "FargateProfileProps", input);
    const { cluster, selectors } = props;
    const site = new AwsSite(this, props, cluster);
    const { name } = identify(id, input, props.name);
    site.check(checkProfile(props, name), claimName(cluster, PROFILE_NAME.kind, name));

    const role = createExecutionRole(site, props, name);
    // EKS works on one profile of a cluster at a time. The provider holds a lock for that, so no order is needed.
    const fargateProfile = site.resource(EksFargateProfile, [], {
      clusterName: parentName(cluster),
      fargateProfileName: name.value,
      podExecutionRoleArn: role.arn,
      subnetIds: props.subnetIds ?? cluster.subnetIds,
      selector: selectors,
      timeouts: props.timeouts,
      tags: site.tags(),
      dependsOn: role.grants,
    });
    const state = clusterState(cluster);
    const nodes = fargateNodes(this.node.path, holdsToken(selectors) ? undefined : selectors);
    registerLaunchSpec(cluster, {
      kind: "fargate",
      scope: this,
      nodes,
      subnets: byIds("subnetIds", props.subnetIds ?? cluster.subnetIds),
      securityGroups: state.created && byIds("", [cluster.clusterPrimarySecurityGroupId]),
    });
    state.compute.push({
      construct: this,
      nodes,
      resource: site.guard(fargateProfile),
      roleArn: role.arn,
      hasAccessEntry: cluster.authenticationMode !== "CONFIG_MAP",
    });
    state.fargateSelectors.push(...selectors);

    this.resources = { fargateProfile, iamRole: role.resource, iamRoleGrants: role.grants };
    announce(state, "Fargate profiles");
    this.iamRoleName = role.name;
    this.iamRoleArn = role.arn;
    this.iamRoleUniqueId = role.resource?.uniqueId;
    this.fargateProfileArn = fargateProfile.arn;
    this.fargateProfileId = fargateProfile.id;
    this.fargateProfileStatus = fargateProfile.status;
    this.fargateProfilePodExecutionRoleArn = fargateProfile.podExecutionRoleArn;
  }

  /** Every output under the Terraform module's name for it, for a `TerraformOutput`. */
  get outputs(): Record<string, unknown> {
    return outputsOf<FargateProfile>(this, [
      "iamRoleName",
      "iamRoleArn",
      "iamRoleUniqueId",
      "fargateProfileArn",
      "fargateProfileId",
      "fargateProfileStatus",
      "fargateProfilePodExecutionRoleArn",
    ]);
  }
}

function createExecutionRole(
  site: AwsSite,
  { cluster, iamRole }: FargateProfileProps,
  name: DerivedName,
): Role {
  const request = { id: [], prop: "iamRole", options: iamRole, defaultName: name };
  const options = optionsOf(iamRole);
  if (!options) return createRole(site, { ...request, trust: [] });
  const profiles = `arn:${site.partition}:eks:${site.regionName}:${site.accountId}:fargateprofile/${cluster.name}/*`;
  return createRole(site, {
    ...request,
    defaults: { description: "Fargate profile IAM role" },
    trust: [
      {
        ...trustServices(undefined, "eks-fargate-pods.amazonaws.com"),
        Condition: { ArnLike: { "aws:SourceArn": profiles } },
      },
    ],
    policies: {
      ...site.managedPolicies(["AmazonEKSFargatePodExecutionRolePolicy"]),
      ...cniPolicies(site, cluster, options),
    },
  });
}

function* checkProfile(props: FargateProfileProps, name: DerivedName): Problems {
  if (clusterState(props.cluster).outpost)
    yield error(
      "",
      "is a Fargate profile, which a local cluster on Outposts cannot have.",
      "Use a self-managed node group.",
    );
  yield* checkName(PROFILE_NAME, name, false, name.prop === "name" ? [] : ["set name"]);
  yield* checkFargateSubnets(props);
  yield* checkTimeouts("timeouts", props.timeouts);
  for (const [index, { namespace, labels = {} }] of props.selectors.entries()) {
    const at = (field: string): string => propPath("selectors", index, field);
    const entries = Object.entries(labels);
    // A wildcard stands for any valid character, so only text without one is held to Kubernetes's rules.
    const isPlain = (text: string): boolean => !/[*?]/.test(text) && !isToken(text);
    if (isPlain(namespace)) yield* checkNamespace(at("namespace"), namespace);
    yield* checkLabels(at("labels"), Object.fromEntries(entries.filter((label) => label.every(isPlain))));
    if (entries.length > LABELS_PER_SELECTOR) {
      const cause = `has ${entries.length} labels, and an account's quota is ${LABELS_PER_SELECTOR} unless it was raised.`;
      yield warning("fargate-selector-labels", at("labels"), cause, "Remove some.");
    }
  }
}
