import {
  AutoscalingGroup,
  type AutoscalingGroupConfig,
} from "@cdktf/provider-aws/lib/autoscaling-group/index.js";
import type { AutoscalingLifecycleHook } from "@cdktf/provider-aws/lib/autoscaling-lifecycle-hook/index.js";
import type { IamInstanceProfile } from "@cdktf/provider-aws/lib/iam-instance-profile/index.js";
import type { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import {
  LaunchTemplate,
  type LaunchTemplateBlockDeviceMappings,
} from "@cdktf/provider-aws/lib/launch-template/index.js";
import { SecurityGroup } from "@cdktf/provider-aws/lib/security-group/index.js";
import { checkOneVpc, checkInternetAccess } from "../aws/known-subnets.js";
import type { AwsSite } from "../aws/site.js";
import type { Tags } from "../aws/tags.js";
import { joinLists } from "../terraform/expressions/expression.js";
import type { PartConfig } from "../terraform/site.js";
import { checkAtSynth } from "../terraform/synth/synth.js";
import { findImage } from "./image.js";
import { checkLaunch } from "./launch-checks.js";
import { createLeaveHook } from "./lifecycle.js";
import { fullName, nodeNames, type NodeNames, type Stem } from "./names.js";
import type { Rke2NodeNames, Rke2NodeProps, Rke2Volume } from "./node-props.js";
import type { NodeRole } from "./node-role.js";
import { createUserData, type UserData } from "./user-data.js";

/** The resources of the servers, or of an agent pool. */
export interface Rke2NodeResources {
  readonly autoscalingGroup: AutoscalingGroup;
  readonly launchTemplate: LaunchTemplate;
  /** Holds an instance that Auto Scaling is about to terminate, until it has left the cluster. */
  readonly lifecycleHook?: AutoscalingLifecycleHook;
  /** The group's own security group. It has no rules until you or the cloud controller add some. */
  readonly securityGroup: SecurityGroup;
  /** Not there with `iamInstanceProfile`. */
  readonly role?: IamRole;
  /** Not there with `iamInstanceProfile`. */
  readonly instanceProfile?: IamInstanceProfile;
}

interface NodeGroupRequest {
  readonly stem: Stem;
  readonly names: NodeNames;
  readonly role: NodeRole;
  readonly defaultInstanceType: string;
  readonly securityGroupIds: readonly string[];
  readonly userData: UserData;
  /** Tags that an instance gets together with its user data, which a group's tags do not promise. */
  readonly launchTags?: Readonly<Record<string, string>>;
  /** Tags for the Auto Scaling group and its instances. */
  readonly groupTags?: Tags;
  readonly group: PartConfig<AutoscalingGroupConfig>;
  readonly ignoresSize?: boolean;
}

export const DEFAULT_TAGS = { ClusterType: "rke2" };

/** Terraform's suffix and its hyphen take 27 of a role name's 64 characters. */
export function namesOf(stem: Stem, props: Rke2NodeProps & { readonly names?: Rke2NodeNames }): NodeNames {
  return nodeNames(stem, props.names, props.iamRole?.useNamePrefix ? 37 : 64);
}

export function createNodeGroup(
  site: AwsSite,
  props: Rke2NodeProps,
  request: NodeGroupRequest,
): Rke2NodeResources {
  const { stem, names, role } = request;
  site.check(
    checkOneVpc(site.scope, "subnets", props.subnets, props.vpcId),
    checkInternetAccess(site.scope, "subnets", props.subnets, props.associatePublicIpAddress),
  );
  checkAtSynth(site.scope, () => checkLaunch(site.scope, props, request.securityGroupIds.length + 1));
  const kind = stem.pool === undefined ? "server" : "agent";
  const defaultTags = {
    Role: kind,
    [`kubernetes.io/cluster/${fullName({ ...stem, pool: undefined })}`]: "owned",
  };
  const tags = site.tagsOver(defaultTags);
  const securityGroup = site.resource(SecurityGroup, "nodepool", {
    name: names.nodepoolSecurityGroup,
    description: names.description,
    vpcId: props.vpcId,
    tags,
  });
  const launchTemplate = createLaunchTemplate(site, props, request, securityGroup.id, tags);
  const groupTags = site.tagsOver({ Name: names.nodepool, ...defaultTags, ...request.groupTags }) ?? {};
  const autoscalingGroup = site.resource(AutoscalingGroup, "nodepool", {
    ...request.group,
    ...purchase(launchTemplate, props.spot),
    name: names.nodepool,
    vpcZoneIdentifier: props.subnets,
    healthCheckType: "EC2",
    waitForCapacityTimeout: props.waitForCapacityTimeout ?? "10m",
    tag: Object.entries(groupTags).map(([key, value]) => ({ key, value, propagateAtLaunch: true })),
    // Users attach load balancers of their own with aws_autoscaling_attachment.
    lifecycle: {
      ignoreChanges: [
        "load_balancers",
        "target_group_arns",
        ...(request.ignoresSize ? ["desired_capacity"] : []),
      ],
    },
    dependsOn: [...role.grants, ...(request.group.dependsOn ?? [])],
  });
  site.guard(autoscalingGroup);
  return {
    autoscalingGroup,
    launchTemplate,
    lifecycleHook: createLeaveHook(site, autoscalingGroup, kind),
    securityGroup,
    role: role.role,
    instanceProfile: role.instanceProfile,
  };
}

function createLaunchTemplate(
  site: AwsSite,
  props: Rke2NodeProps,
  request: NodeGroupRequest,
  ownSecurityGroupId: string,
  tags: Record<string, string> | undefined,
): LaunchTemplate {
  const instanceType = props.instanceType ?? request.defaultInstanceType;
  const image = findImage(site, props, instanceType);
  const volumes = [
    { ...props.blockDeviceMappings, deviceName: image.rootDevice },
    ...(props.extraBlockDeviceMappings ?? []),
  ];
  return site.resource(LaunchTemplate, "nodepool", {
    name: request.names.nodepool,
    imageId: image.id,
    instanceType,
    userData: createUserData(site, request.userData),
    iamInstanceProfile: { name: request.role.profileName },
    blockDeviceMappings: volumes.map(blockDevice),
    metadataOptions: {
      httpEndpoint: "enabled",
      httpTokens: "required",
      httpPutResponseHopLimit: 1,
      instanceMetadataTags: "disabled",
      ...props.metadataOptions,
    },
    networkInterfaces: [
      {
        associatePublicIpAddress: props.associatePublicIpAddress?.toString(),
        deleteOnTermination: "true",
        securityGroups: joinLists(request.securityGroupIds, props.extraSecurityGroupIds, [
          ownSecurityGroupId,
        ]),
      },
    ],
    tagSpecifications: request.launchTags && [{ resourceType: "instance", tags: request.launchTags }],
    tags,
  });
}

function blockDevice(volume: Rke2Volume): LaunchTemplateBlockDeviceMappings {
  const ebs = {
    volumeType: volume.type,
    volumeSize: volume.size ?? 30,
    iops: volume.iops,
    encrypted: String(volume.encrypted ?? true),
    kmsKeyId: volume.kmsKeyId,
    deleteOnTermination: volume.deleteOnTermination?.toString(),
  };
  return { deviceName: volume.deviceName, ebs };
}

function purchase(
  { id }: LaunchTemplate,
  spot = false,
): Pick<AutoscalingGroupConfig, "launchTemplate" | "mixedInstancesPolicy"> {
  const version = "$Latest";
  if (!spot) return { launchTemplate: { id, version } };
  return {
    mixedInstancesPolicy: {
      instancesDistribution: { onDemandBaseCapacity: 0, onDemandPercentageAboveBaseCapacity: 0 },
      launchTemplate: { launchTemplateSpecification: { launchTemplateId: id, version } },
    },
  };
}
