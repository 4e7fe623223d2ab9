import type { AutoscalingGroup } from "@cdktf/provider-aws/lib/autoscaling-group/index.js";
import { EksAccessEntry } from "@cdktf/provider-aws/lib/eks-access-entry/index.js";
import { IamInstanceProfile } from "@cdktf/provider-aws/lib/iam-instance-profile/index.js";
import type { Construct } from "constructs";
import { checkArn } from "../../aws/formats.js";
import { INSTANCE_PROFILE_NAME, resourceName, type DerivedName } from "../../aws/names.js";
import { isExisting, optionsOf } from "../../aws/options.js";
import type { Role } from "../../aws/role.js";
import { AwsSite } from "../../aws/site.js";
import { readProps } from "../../terraform/props/props.js";
import { parentName, clusterState } from "../cluster/registry.js";
import { SHAPES } from "../shapes.generated.js";
import { amiFamily, DEFAULT_AMI_TYPE } from "./ami.js";
import { createAutoscalingGroup } from "./autoscaling-group.js";
import { identify, withSuffix, type Identity } from "./identity.js";
import { nodeTemplate, type NodeTemplate } from "./launch-template.js";
import { latestAmi } from "./lookups.js";
import {
  NodeGroupBase,
  SHARED_OUTPUTS,
  sharedResources,
  type NodeGroupResources,
} from "./node-group-base.js";
import { createNodeRole, nodeVersion } from "./node-group.js";
import { outputsOf } from "./outputs.js";
import {
  checkSelfManagedNodeGroup,
  DEFAULT_INSTANCE_TYPE,
  wantsAccessEntry,
} from "./self-managed-node-group-checks.js";
import type { SelfManagedNodeGroupProps as Props } from "./self-managed-node-group-options.js";
import { buildUserData } from "./user-data/build.js";
import { selfManagedNodes } from "./describe-nodes.js";
import { selfManagedLaunchSpec } from "./describe-launch.js";
import { registerLaunchSpec } from "../nodes/register.js";
import { describeRole } from "../nodes/roles.js";

export interface SelfManagedNodeGroupResources extends NodeGroupResources {
  readonly autoscalingGroup?: AutoscalingGroup;
  readonly instanceProfile?: IamInstanceProfile;
  readonly accessEntry?: EksAccessEntry;
}

/**
 * Nodes in an Auto Scaling group, with their role, launch template and access entry.
 * An output is undefined where the group does not create its resource.
 */
export class SelfManagedNodeGroup extends NodeGroupBase {
  readonly resources: SelfManagedNodeGroupResources;
  readonly iamRoleName?: string;
  readonly iamRoleArn?: string;
  readonly iamInstanceProfileArn?: string;
  readonly iamInstanceProfileId?: string;
  readonly iamInstanceProfileUnique?: string;
  readonly accessEntryArn?: string;
  readonly imageId?: string;
  /** In base64. */
  readonly userData?: string;
  readonly autoscalingGroupArn?: string;
  readonly autoscalingGroupId?: string;
  readonly autoscalingGroupName?: string;
  readonly autoscalingGroupMinSize?: number;
  readonly autoscalingGroupMaxSize?: number;
  readonly autoscalingGroupDesiredCapacity?: number;
  readonly autoscalingGroupDefaultCooldown?: number;
  readonly autoscalingGroupHealthCheckGracePeriod?: number;
  readonly autoscalingGroupHealthCheckType?: string;
  readonly autoscalingGroupAvailabilityZones?: string[];
  readonly autoscalingGroupVpcZoneIdentifier?: string[];

  constructor(scope: Construct, id: string, input: Props) {
    super(scope, id);
    const props = readProps(this, SHAPES, "SelfManagedNodeGroupProps", input);
    const site = new AwsSite(this, props, props.cluster);
    const identity = identify(id, input, props.name);
    site.check(
      checkSelfManagedNodeGroup(props),
      checkArn("instanceProfile.existing", props.instanceProfile?.existing),
    );

    const roleName = withSuffix(identity.name, "-node-group");
    const role = createRoleIfNeeded(site, props, roleName);
    const instanceProfile = role && createInstanceProfile(site, props, role, roleName);
    const profileArn = instanceProfile?.arn ?? props.instanceProfile?.existing;
    const accessEntry = role && createAccessEntry(site, props, role);
    const template = createTemplate(site, props, identity, profileArn);
    const group =
      props.createAutoscalingGroup === false
        ? undefined
        : createAutoscalingGroup(site, props, identity.name, template, [
            ...(role?.grants ?? []),
            accessEntry,
          ]);
    this.resources = {
      ...sharedResources(role, template),
      autoscalingGroup: group,
      instanceProfile,
      accessEntry,
    };

    this.iamRoleName = role?.name;
    this.iamRoleArn = role?.arn;
    this.iamInstanceProfileArn = profileArn;
    this.iamInstanceProfileId = instanceProfile?.id;
    this.iamInstanceProfileUnique = instanceProfile?.uniqueId;
    this.accessEntryArn = accessEntry?.accessEntryArn;
    this.imageId = template.resource?.imageId;
    this.userData = template.resource?.userData;
    this.autoscalingGroupArn = group?.arn;
    this.autoscalingGroupId = group?.id;
    this.autoscalingGroupName = group?.name;
    this.autoscalingGroupMinSize = group?.minSize;
    this.autoscalingGroupMaxSize = group?.maxSize;
    this.autoscalingGroupDesiredCapacity = group?.desiredCapacity;
    this.autoscalingGroupDefaultCooldown = group?.defaultCooldown;
    this.autoscalingGroupHealthCheckGracePeriod = group?.healthCheckGracePeriod;
    this.autoscalingGroupHealthCheckType = group?.healthCheckType;
    this.autoscalingGroupAvailabilityZones = group?.availabilityZones;
    this.autoscalingGroupVpcZoneIdentifier = group?.vpcZoneIdentifier;
    site.guard(group ?? template.resource);
    const nodes = selfManagedNodes(this.node.path, props);
    const access = { accessProp: "createAccessEntry", isAdmitted: accessEntry !== undefined };
    const nodeRole = role && describeRole(role, "iamRole", props.iamRole, access);
    registerLaunchSpec(
      props.cluster,
      selfManagedLaunchSpec(props, { scope: this, nodes, role: nodeRole, template }),
    );
    clusterState(props.cluster).compute.push({
      construct: this,
      nodes,
      resource: group,
      accessEntry,
      roleArn: role?.arn,
      hasAccessEntry: accessEntry !== undefined,
    });
  }

  /** Every output under the Terraform module's name for it, for a `TerraformOutput`. */
  get outputs(): Record<string, unknown> {
    return outputsOf<SelfManagedNodeGroup>(this, [
      ...SHARED_OUTPUTS,
      "iamInstanceProfileArn",
      "iamInstanceProfileId",
      "iamInstanceProfileUnique",
      "accessEntryArn",
      "imageId",
      "userData",
      "autoscalingGroupArn",
      "autoscalingGroupId",
      "autoscalingGroupName",
      "autoscalingGroupMinSize",
      "autoscalingGroupMaxSize",
      "autoscalingGroupDesiredCapacity",
      "autoscalingGroupDefaultCooldown",
      "autoscalingGroupHealthCheckGracePeriod",
      "autoscalingGroupHealthCheckType",
      "autoscalingGroupAvailabilityZones",
      "autoscalingGroupVpcZoneIdentifier",
    ]);
  }
}

/** An existing instance profile has its role already, which the props may not name. */
function createRoleIfNeeded(site: AwsSite, props: Props, name: DerivedName): Role | undefined {
  if (props.instanceProfile && !isExisting(props.iamRole)) return undefined;
  return createNodeRole(site, props.cluster, props.iamRole, {
    name,
    description: "Self managed node group IAM role",
  });
}

function createInstanceProfile(
  site: AwsSite,
  props: Props,
  role: Role,
  fallback: DerivedName,
): IamInstanceProfile | undefined {
  if (props.instanceProfile) return undefined;
  const options = optionsOf(props.iamRole) ?? {};
  return site.resource(IamInstanceProfile, [], {
    ...resourceName({ rule: INSTANCE_PROFILE_NAME, prop: "iamRole", options, fallback }).config,
    role: role.name,
    path: options.path,
    tags: site.tags(options.tags),
    lifecycle: { createBeforeDestroy: true },
  });
}

function createAccessEntry(site: AwsSite, props: Props, role: Role): EksAccessEntry | undefined {
  if (!wantsAccessEntry(props)) return undefined;
  return site.resource(EksAccessEntry, [], {
    clusterName: parentName(props.cluster),
    principalArn: role.arn,
    type: amiFamily(props.amiType ?? DEFAULT_AMI_TYPE) === "windows" ? "EC2_WINDOWS" : "EC2_LINUX",
    tags: site.tags(),
  });
}

function createTemplate(
  site: AwsSite,
  props: Props,
  identity: Identity,
  profileArn: string | undefined,
): NodeTemplate {
  const { cluster, launchTemplate, instanceRequirements, amiType = DEFAULT_AMI_TYPE } = props;
  const instanceType = instanceRequirements ? undefined : (props.instanceType ?? DEFAULT_INSTANCE_TYPE);
  const family = amiFamily(amiType);
  return nodeTemplate(site, {
    kind: "self-managed",
    cluster,
    identity,
    props,
    launchTemplate,
    instanceType,
    ownSettings: () => ({
      iamInstanceProfile: { arn: profileArn },
      imageId: props.amiId ?? latestAmi(site, amiType, nodeVersion(cluster, props), "image"),
      instanceInitiatedShutdownBehavior: props.instanceInitiatedShutdownBehavior,
      instanceRequirements,
      instanceType,
      userData: family && buildUserData(site, { cluster, family, options: props, joins: true }),
    }),
  });
}
