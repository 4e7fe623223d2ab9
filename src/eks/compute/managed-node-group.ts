import { EksNodeGroup, type EksNodeGroupConfig } from "@cdktf/provider-aws/lib/eks-node-group/index.js";
import type { IResolvable, Postcondition } from "cdktf";
import type { Construct } from "constructs";
import { resourceName, type NameRule } from "../../aws/names.js";
import type { Role } from "../../aws/role.js";
import { AwsSite } from "../../aws/site.js";
import { tf } from "../../terraform/expressions/expression.js";
import { readProps } from "../../terraform/props/props.js";
import { isToken } from "../../terraform/expressions/tokens.js";
import { parentName, clusterState } from "../cluster/registry.js";
import { SHAPES } from "../shapes.generated.js";
import { amiFamily, DEFAULT_AMI_TYPE, type AmiFamily } from "./ami.js";
import { claimName, identify, withSuffix, type Identity } from "./identity.js";
import { nodeTemplate, type NodeTemplate } from "./launch-template.js";
import { latestAmi } from "./lookups.js";
import { checkManagedNodeGroup } from "./managed-node-group-checks.js";
import type { EksManagedNodeGroupProps as Props } from "./managed-node-group-options.js";
import {
  NodeGroupBase,
  SHARED_OUTPUTS,
  sharedResources,
  type NodeGroupResources,
} from "./node-group-base.js";
import { createNodeRole, nodeVersion, sizesOf } from "./node-group.js";
import { outputsOf } from "./outputs.js";
import { buildUserData } from "./user-data/build.js";
import { managedNodes } from "./describe-nodes.js";
import { managedLaunchSpec } from "./describe-launch.js";
import { registerLaunchSpec } from "../nodes/register.js";
import { describeRole } from "../nodes/roles.js";

export interface EksManagedNodeGroupResources extends NodeGroupResources {
  readonly nodeGroup: EksNodeGroup;
}

const NODE_GROUP_NAME: NameRule = {
  kind: "node group",
  maxLength: 63,
  pattern: /^[A-Za-z0-9][\w-]*$/,
  characters: "letters, digits, - and _, with a letter or digit first",
};

/** Nodes that EKS starts, joins, drains and updates, with their role and launch template. */
export class EksManagedNodeGroup extends NodeGroupBase {
  readonly resources: EksManagedNodeGroupResources;
  readonly iamRoleName: string;
  readonly iamRoleArn: string;
  readonly nodeGroupArn: string;
  /** The cluster's name and the group's, with a colon between. */
  readonly nodeGroupId: string;
  readonly nodeGroupStatus: string;
  /** What EKS made for the group, as a Terraform list of objects. */
  readonly nodeGroupResources: IResolvable;
  readonly nodeGroupAutoscalingGroupNames: string[];
  /** A Terraform map. */
  readonly nodeGroupLabels: IResolvable;
  /** A Terraform set of objects. */
  readonly nodeGroupTaints: IResolvable;

  constructor(scope: Construct, id: string, input: Props) {
    super(scope, id);
    const props = readProps(this, SHAPES, "EksManagedNodeGroupProps", input);
    const site = new AwsSite(this, props, props.cluster);
    const identity = identify(id, input, props.name);
    site.check(checkManagedNodeGroup(props));

    const role = createNodeRole(site, props.cluster, props.iamRole, {
      name: withSuffix(identity.name, "-eks-node-group"),
      description: "EKS managed node group IAM role",
    });
    const template = createTemplate(site, props, identity);
    const nodeGroup = createNodeGroup(site, props, identity, role, template);
    const nodes = managedNodes(this.node.path, props);
    const nodeRole = describeRole(role, "iamRole", props.iamRole, { accessProp: "", isAdmitted: true });
    registerLaunchSpec(
      props.cluster,
      managedLaunchSpec(props, { scope: this, nodes, role: nodeRole, template }),
    );
    clusterState(props.cluster).compute.push({
      construct: this,
      nodes,
      resource: nodeGroup,
      roleArn: role.arn,
      hasAccessEntry: props.cluster.authenticationMode !== "CONFIG_MAP",
    });

    this.resources = { ...sharedResources(role, template), nodeGroup };
    this.iamRoleName = role.name;
    this.iamRoleArn = role.arn;
    this.nodeGroupArn = nodeGroup.arn;
    this.nodeGroupId = nodeGroup.id;
    this.nodeGroupStatus = nodeGroup.status;
    this.nodeGroupResources = nodeGroup.interpolationForAttribute("resources");
    this.nodeGroupAutoscalingGroupNames =
      tf`flatten(${this.nodeGroupResources}[*].autoscaling_groups[*].name)`.asList;
    this.nodeGroupLabels = nodeGroup.interpolationForAttribute("labels");
    this.nodeGroupTaints = nodeGroup.interpolationForAttribute("taint");
  }

  /** Every output under the Terraform module's name for it, for a `TerraformOutput`. */
  get outputs(): Record<string, unknown> {
    return outputsOf<EksManagedNodeGroup>(this, [
      ...SHARED_OUTPUTS,
      "nodeGroupArn",
      "nodeGroupId",
      "nodeGroupStatus",
      "nodeGroupResources",
      "nodeGroupAutoscalingGroupNames",
      "nodeGroupLabels",
      "nodeGroupTaints",
    ]);
  }
}

/** Where EKS chooses the image, a script goes in as for AL2, which AL2023 runs too. */
function familyOf({ amiType = DEFAULT_AMI_TYPE }: Props): AmiFamily | undefined {
  return amiType === false ? "al2" : amiFamily(amiType);
}

function createTemplate(site: AwsSite, props: Props, identity: Identity): NodeTemplate | undefined {
  const { cluster, launchTemplate, instanceTypes, enableBootstrapUserData: joins = false } = props;
  if (launchTemplate === false) return undefined;
  const instanceType = isToken(instanceTypes) ? tf`tolist(${instanceTypes})[0]`.asString : instanceTypes?.[0];
  const family = familyOf(props);
  return nodeTemplate(site, {
    kind: "managed",
    cluster,
    identity,
    props,
    launchTemplate,
    instanceType,
    ownSettings: () => ({
      imageId: props.amiId,
      instanceType: forCapacityBlock(props, instanceType, undefined),
      userData: family && buildUserData(site, { cluster, family, options: props, joins }),
    }),
  });
}

function createNodeGroup(
  site: AwsSite,
  props: Props,
  identity: Identity,
  role: Role,
  template?: NodeTemplate,
): EksNodeGroup {
  const { cluster, nodeRepairConfig, taints } = props;
  const name = resourceName({
    rule: NODE_GROUP_NAME,
    prop: "",
    options: props,
    fallback: identity.name,
  });
  if (props.useNamePrefix === false) site.check(claimName(cluster, NODE_GROUP_NAME.kind, identity.name));
  const nodeGroup = site.resource(EksNodeGroup, [], {
    clusterName: parentName(cluster),
    nodeGroupName: name.config.name,
    nodeGroupNamePrefix: name.config.namePrefix,
    checks: name.config.checks,
    nodeRoleArn: role.arn,
    subnetIds: props.subnetIds ?? cluster.subnetIds,
    scalingConfig: sizesOf(props),
    ...image(site, props),
    capacityType: props.capacityType ?? "ON_DEMAND",
    instanceTypes: forCapacityBlock(props, undefined, props.instanceTypes),
    launchTemplate: template && { id: template.id, version: template.version },
    diskSize: props.diskSize,
    remoteAccess: props.remoteAccess,
    forceUpdateVersion: props.forceUpdateVersion,
    labels: props.labels,
    taint: taints && Object.values(taints),
    updateConfig: props.updateConfig ?? { maxUnavailablePercentage: 33 },
    nodeRepairConfig: nodeRepairConfig && { enabled: true, ...nodeRepairConfig },
    timeouts: props.timeouts,
    tags: site.tags({ Name: identity.name.value }),
    lifecycle: {
      createBeforeDestroy: true,
      ...(props.ignoreDesiredSizeChanges !== false && {
        ignoreChanges: ["scaling_config[0].desired_size"],
        postcondition: [presentSizeFits(site)],
      }),
    },
    dependsOn: [...role.grants, ...(template?.securityGroupRules ?? [])],
  });
  return site.guard(nodeGroup);
}

/** The provider sends the ignored desired size along with new limits, and EKS refuses one outside them. */
function presentSizeFits({ scope }: AwsSite): Postcondition {
  const [min, max] = [tf`self.scaling_config[0].min_size`, tf`self.scaling_config[0].max_size`];
  const present = tf`self.scaling_config[0].desired_size`;
  const nearest = tf`min(max(${present}, ${min}), ${max})`;
  const group = `--cluster-name ${tf`self.cluster_name`} --nodegroup-name ${tf`self.node_group_name`}`;
  return {
    condition: tf`${present} >= ${min} && ${present} <= ${max}`.asString,
    errorMessage:
      `[${scope.node.path}] minSize and maxSize leave out the group's present size of ${present}, which Terraform ignores, so EKS would refuse them. ` +
      `Deploy once with ignoreDesiredSizeChanges: false, or first run: aws eks update-nodegroup-config ${group} --scaling-config minSize=${min},maxSize=${max},desiredSize=${nearest}`,
  };
}

/** A Capacity Block has its instance type in the template. Any other group names its types itself. */
function forCapacityBlock<Value>({ capacityType }: Props, ifSo: Value, ifNot: Value): Value {
  if (!isToken(capacityType)) return capacityType === "CAPACITY_BLOCK" ? ifSo : ifNot;
  if (ifSo === undefined && ifNot === undefined) return ifSo;
  const choice = tf`${capacityType} == "CAPACITY_BLOCK" ? ${ifSo} : ${ifNot}`;
  return (Array.isArray(ifSo ?? ifNot) ? choice.asList : choice.asString) as Value;
}

/** With an image of the user's own, EKS refuses a version and a release. */
function image(
  site: AwsSite,
  props: Props,
): Pick<EksNodeGroupConfig, "amiType" | "releaseVersion" | "version"> {
  const { amiType = DEFAULT_AMI_TYPE, useLatestAmiReleaseVersion = true } = props;
  if (props.amiId !== undefined) return {};
  if (amiType === "CUSTOM") return { amiType };
  const version = nodeVersion(props.cluster, props);
  if (amiType === false) return { version, releaseVersion: props.amiReleaseVersion };
  const latest = (): string | undefined =>
    useLatestAmiReleaseVersion ? latestAmi(site, amiType, version, "release") : undefined;
  return { amiType, version, releaseVersion: props.amiReleaseVersion ?? latest() };
}
