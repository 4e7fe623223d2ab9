import { checkInstanceType } from "../../aws/instance-types.js";
import { isExisting } from "../../aws/options.js";
import { checkPattern } from "../../terraform/props/limits.js";
import { error, propPath, warning, within, withoutEffect, type Problems } from "../../terraform/problem.js";
import { knownItems } from "../../terraform/expressions/tokens.js";
import { clusterState } from "../cluster/registry.js";
import {
  amiFamily,
  checkAmiExists,
  checkAmiType,
  checkArchitecture,
  checkIpFamily,
  DEFAULT_AMI_TYPE,
} from "./ami.js";
import { checkAutoscalingGroup } from "./autoscaling-group-checks.js";
import { PLAIN_GROUP_PROPS } from "./autoscaling-group.js";
import { checkMixedInstances, checkRequirements, overridePath } from "./mixed-instances-checks.js";
import { checkNodeVersion, nodeVersion } from "./node-group.js";
import type { SelfManagedNodeGroupProps as Props } from "./self-managed-node-group-options.js";

export const DEFAULT_INSTANCE_TYPE = "m6i.large";

const GROUP_PROPS = [
  ...PLAIN_GROUP_PROPS,
  "autoscalingGroupTags",
  "desiredSize",
  "desiredSizeType",
  "ignoreDesiredSizeChanges",
  "initialLifecycleHooks",
  "instanceRefresh",
  "maxSize",
  "minSize",
  "mixedInstancesPolicy",
  "subnetIds",
  "useMixedInstancesPolicy",
  "useNamePrefix",
] as const;

const TEMPLATE_PROPS = [
  "additionalClusterDnsIps",
  "instanceInitiatedShutdownBehavior",
  "instanceRequirements",
  "instanceType",
  "kubernetesVersion",
] as const;

export function wantsAccessEntry({ cluster, createAccessEntry }: Props): boolean {
  return createAccessEntry ?? cluster.authenticationMode !== "CONFIG_MAP";
}

export function* checkSelfManagedNodeGroup(props: Props): Problems {
  yield* checkAmiType(props.amiType ?? DEFAULT_AMI_TYPE);
  if (props.amiType) yield* checkIpFamily(props.amiType, props.cluster.ipFamily);
  yield* checkIdentity(props);
  if (isExisting(props.launchTemplate)) {
    yield* withoutEffect(
      props,
      TEMPLATE_PROPS,
      "with an existing launch template",
      "Set it in that template.",
    );
  } else {
    yield* checkImage(props);
    yield* checkInstances(props);
  }
  if (props.createAutoscalingGroup === false) {
    yield* withoutEffect(props, GROUP_PROPS, "while createAutoscalingGroup is false", "Remove one of them.");
  } else {
    yield* checkAutoscalingGroup(props);
    yield* checkMixedInstances(props);
  }
}

function* checkIdentity(props: Props): Problems {
  if (props.createAccessEntry && props.cluster.authenticationMode === "CONFIG_MAP") {
    const cause = "is true, but a cluster in the CONFIG_MAP mode has no access entries.";
    yield error(
      "createAccessEntry",
      cause,
      "Remove it, and let the nodes in through the aws-auth ConfigMap.",
    );
  }
  if (isExisting(props.iamRole) && wantsAccessEntry(props)) {
    const { existing } = props.iamRole;
    const other = clusterState(props.cluster).compute.find(
      (group) => group.hasAccessEntry && group.roleArn === existing,
    );
    const cause = `is also the role of ${other?.construct.node.path}, and a role can have only one access entry.`;
    if (other) yield error("iamRole.existing", cause, "Set createAccessEntry to false here.");
  }
  if (isExisting(props.launchTemplate) && !props.instanceProfile) {
    const cause = "decides the nodes' instance profile, so they do not get the one that is created here.";
    const fix = "Give the template's profile in instanceProfile.existing, and its role in iamRole.existing.";
    yield warning("template-instance-profile", "launchTemplate.existing", cause, fix);
  }
  if (!props.instanceProfile || isExisting(props.iamRole)) return;
  const fix = "Give the profile's role as iamRole: { existing: arn }";
  if (props.iamRole) yield error("iamRole", "has no effect beside an existing instance profile.", `${fix}.`);
  else if (wantsAccessEntry(props))
    yield error(
      "iamRole",
      "is required for the access entry of the nodes.",
      `${fix}, or set createAccessEntry to false.`,
    );
}

function* checkImage(props: Props): Problems {
  const { cluster, amiType = DEFAULT_AMI_TYPE, additionalClusterDnsIps: dnsIps } = props;
  if (props.amiId !== undefined) {
    yield* withoutEffect(props, ["kubernetesVersion"], "with an image of your own", "Remove it.");
  } else {
    if (amiType === "CUSTOM") yield error("amiType", 'is "CUSTOM", but no image is given.', "Give amiId.");
    yield* checkNodeVersion(cluster, props.kubernetesVersion);
    yield* checkAmiExists(amiType, nodeVersion(cluster, props));
  }
  if (amiType === "CUSTOM" && props.userData === undefined && props.userDataTemplatePath === undefined) {
    const fix = "Name the image's family, or give userData or userDataTemplatePath.";
    yield error("amiType", 'is "CUSTOM", so no user data joins the nodes to the cluster.', fix);
  }
  const readsDnsIps = amiFamily(amiType) === "bottlerocket" || props.userDataTemplatePath !== undefined;
  if (!readsDnsIps || props.userData !== undefined)
    yield* withoutEffect(
      props,
      ["additionalClusterDnsIps"],
      "outside Bottlerocket's own user data",
      "Set the kubelet's clusterDNS.",
    );
  for (const [index, address] of knownItems(dnsIps)) {
    const pattern = /^(\d{1,3}(\.\d{1,3}){3}|[\da-fA-F]*:[\da-fA-F:.]+)$/;
    yield* checkPattern(propPath("additionalClusterDnsIps", index), address, pattern, "Give an IP address.");
  }
}

function* checkInstances(props: Props): Problems {
  const overrides = props.mixedInstancesPolicy?.launchTemplate?.override ?? [];
  const types = overrides.flatMap(
    ({ instanceType, launchTemplateSpecification }, index): [string, string][] =>
      instanceType && !launchTemplateSpecification
        ? [[overridePath(index, "instanceType"), instanceType]]
        : [],
  );
  if (props.instanceRequirements) {
    yield* withoutEffect(
      props,
      ["instanceType", "enableEfaSupport"],
      "beside instanceRequirements",
      "Remove one of them.",
    );
    yield* within("instanceRequirements", checkRequirements(props.instanceRequirements));
  } else if (overrides.length === 0)
    types.push(["instanceType", props.instanceType ?? DEFAULT_INSTANCE_TYPE]);
  yield* checkInstanceType("instanceType", props.instanceType);
  if (props.amiId === undefined && props.amiType !== "CUSTOM")
    yield* checkArchitecture(props.amiType ?? DEFAULT_AMI_TYPE, types);
  if (props.enableEfaSupport && props.instanceType === undefined && !props.instanceRequirements)
    yield error(
      "instanceType",
      `is required: the default, ${DEFAULT_INSTANCE_TYPE}, has no EFA.`,
      "Give a type.",
    );
}
