// Node groups as the rules about nodes see them.
import type { IConstruct } from "constructs";
import { AUTO_SCALING, type Disk } from "../../aws/disk-rules.js";
import { isExisting } from "../../aws/options.js";
import type { Nodes } from "../../scheduling/nodes.js";
import { isToken } from "../../terraform/expressions/tokens.js";
import { propPath } from "../../terraform/problem.js";
import { clusterState } from "../cluster/registry.js";
import { namedTypes } from "../nodes/instance-choice.js";
import type { Image, LaunchSpec, NodeRole, Selection, UserDataPart } from "../nodes/launch-spec.js";
import { podDeviceOf } from "../nodes/register.js";
import { byIds } from "../nodes/selections.js";
import { EKS_DEFAULT_TYPE } from "../../versions/eks.js";
import { amiArchitecture, amiFamily, DEFAULT_AMI_TYPE } from "./ami.js";
import type { NodeTemplate } from "./launch-template.js";
import type { EksManagedNodeGroupProps } from "./managed-node-group-options.js";
import { DEFAULT_INSTANCE_TYPE } from "./self-managed-node-group-checks.js";
import type { SelfManagedNodeGroupProps } from "./self-managed-node-group-options.js";

type Props = EksManagedNodeGroupProps | SelfManagedNodeGroupProps;

interface Group {
  readonly scope: IConstruct;
  readonly nodes: Nodes;
  readonly role?: NodeRole;
  readonly template?: NodeTemplate;
}

export function managedLaunchSpec(props: EksManagedNodeGroupProps, group: Group): LaunchSpec {
  const common = describe(props, group);
  const { instanceTypes = isExisting(props.launchTemplate) ? undefined : [EKS_DEFAULT_TYPE], diskSize } =
    props;
  const device = { prop: "diskSize", value: common.image && podDeviceOf(common.image.family) };
  return {
    ...common,
    kind: "managed",
    types: instanceTypes && namedTypes("instanceTypes", instanceTypes),
    getsBootstrapStep: props.amiId === undefined,
    ...(diskSize !== undefined && { disks: [{ device, sizeGiB: { prop: "diskSize", value: diskSize } }] }),
  };
}

export function selfManagedLaunchSpec(props: SelfManagedNodeGroupProps, group: Group): LaunchSpec {
  const overrides = props.mixedInstancesPolicy?.launchTemplate?.override ?? [];
  const isOwn = !isExisting(props.launchTemplate);
  const own =
    isOwn && !props.instanceRequirements ? (props.instanceType ?? DEFAULT_INSTANCE_TYPE) : undefined;
  const common = describe(props, group);
  return {
    ...common,
    kind: "self-managed",
    image: isOwn ? common.image : undefined,
    types:
      overrides.length > 0
        ? namedTypes(
            "mixedInstancesPolicy",
            overrides.map((each) => (each.launchTemplateSpecification ? undefined : each.instanceType)),
          )
        : namedTypes("instanceType", [own]),
  };
}

function describe(props: Props, { scope, nodes, role, template }: Group): Omit<LaunchSpec, "kind"> {
  const { cluster, networkInterfaces = [], placement, launchTemplate } = props;
  const isOwn = !isExisting(launchTemplate);
  return {
    scope,
    nodes,
    role,
    image: imageOf(props),
    efaProp: props.enableEfaSupport ? "enableEfaSupport" : undefined,
    zones: placement?.availabilityZone
      ? { prop: "placement.availabilityZone", value: [placement.availabilityZone] }
      : undefined,
    disks: disksOf(props),
    launcher: AUTO_SCALING,
    userData: isOwn && props.userDataTemplatePath === undefined ? userDataOf(props) : undefined,
    subnets:
      "createAutoscalingGroup" in props && props.createAutoscalingGroup === false
        ? undefined
        : byIds("subnetIds", props.subnetIds ?? cluster.subnetIds),
    hasPublicAddress: networkInterfaces
      .map((each) => each.associatePublicIpAddress)
      .find((each) => each !== undefined),
    securityGroups: isOwn ? securityGroupsOf(props, template) : undefined,
    sharesRoleWithPods:
      // With no template, EKS gives every image but AL2023 a hop limit of 2.
      (launchTemplate === false && imageOf(props)?.family !== "al2023") ||
      !isOwn ||
      (props.metadataOptions?.httpPutResponseHopLimit ?? 1) !== 1,
  };
}

function imageOf({ amiType = DEFAULT_AMI_TYPE, amiId }: Props): Image | undefined {
  const family = amiType === false ? undefined : amiFamily(amiType);
  if (amiType === false || family === undefined || family === "custom") return undefined;
  if (amiId !== undefined) return { name: `an image of the amiType ${amiType}`, family, isStock: false };
  // Bottlerocket's standard variant has the Neuron driver (eksctl#8111), and AL2's GPU image has both.
  const hasNeuron =
    /_(NEURON|GPU)/.test(amiType) || (family === "bottlerocket" && !amiType.includes("_NVIDIA"));
  return {
    name: `the image of the amiType ${amiType}`,
    family,
    isStock: true,
    architecture: amiArchitecture(amiType) === "arm64" ? "arm64" : "amd64",
    drivers: [...(/_(NVIDIA|GPU)/.test(amiType) ? ["nvidia"] : []), ...(hasNeuron ? ["aws"] : [])],
  };
}

function disksOf({ blockDeviceMappings = {} }: Props): Disk[] {
  return Object.entries(blockDeviceMappings).map(([key, { deviceName, ebs }]) => {
    const at = (...keys: string[]): string => propPath("blockDeviceMappings", key, ...keys);
    return {
      device: { prop: at("deviceName"), value: deviceName },
      sizeGiB: { prop: at("ebs", "volumeSize"), value: ebs?.volumeSize },
      type: { prop: at("ebs", "volumeType"), value: ebs?.volumeType },
      key: { prop: at("ebs", "kmsKeyId"), value: ebs?.kmsKeyId },
    };
  });
}

function userDataOf(props: Props): UserDataPart[] {
  const forms = {
    userData: "whole",
    bootstrapExtraArgs: "arguments",
    preBootstrapUserData: "script",
    postBootstrapUserData: "script",
  } as const;
  const texts = (Object.keys(forms) as (keyof typeof forms)[]).flatMap((prop) => {
    const content = props[prop];
    return content === undefined ? [] : [{ prop, content, form: forms[prop] }];
  });
  const parts = (["cloudinitPreNodeadm", "cloudinitPostNodeadm"] as const).flatMap((name) =>
    (props[name] ?? []).map(({ content, contentType }, index) => ({
      prop: propPath(name, index, "content"),
      content,
      contentType,
      form: "part" as const,
    })),
  );
  return [...texts, ...parts];
}

function securityGroupsOf(props: Props, template: NodeTemplate | undefined): Selection | undefined {
  const { cluster, vpcSecurityGroupIds: more, networkInterfaces = [] } = props;
  const prop = props.attachClusterPrimarySecurityGroup
    ? "attachClusterPrimarySecurityGroup"
    : "vpcSecurityGroupIds";
  const [joined = [], onCard = []] = [template?.securityGroupIds, networkInterfaces[0]?.securityGroups];
  // A list that is a token hides the groups that it is joined with.
  if (isToken(more) || isToken(onCard)) {
    const shared = props.attachNodeSecurityGroup === false ? undefined : cluster.nodeSecurityGroupId;
    const primary =
      props.attachClusterPrimarySecurityGroup &&
      clusterState(cluster).created &&
      cluster.clusterPrimarySecurityGroupId;
    return {
      ...byIds(
        prop,
        [shared, primary].filter((id) => typeof id === "string"),
      ),
      isComplete: false,
    };
  }
  const ids = [...joined, ...onCard];
  // EKS gives the primary group to nodes that have no other. Asking an imported cluster for it would add a lookup.
  return ids.length === 0 && clusterState(cluster).created
    ? byIds(prop, [cluster.clusterPrimarySecurityGroupId])
    : byIds(prop, ids);
}
