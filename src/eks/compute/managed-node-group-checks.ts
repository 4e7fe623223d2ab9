import { checkInstanceType } from "../../aws/instance-types.js";
import { checkTimeouts } from "../../aws/formats.js";
import { checkLabels, checkTaints } from "../../aws/kubernetes-syntax.js";
import { isExisting, optionsOf } from "../../aws/options.js";
import { tf } from "../../terraform/expressions/expression.js";
import { checkRange } from "../../terraform/props/limits.js";
import {
  atPlan,
  error,
  propPath,
  warning,
  within,
  withoutEffect,
  type Problems,
} from "../../terraform/problem.js";
import { isToken, known, knownItems } from "../../terraform/expressions/tokens.js";
import { minorOf, parseVersion } from "../../versions/version.js";
import { clusterState } from "../cluster/registry.js";
import {
  amiArchitecture,
  amiFamily,
  checkAmiExists,
  checkAmiType,
  checkArchitecture,
  checkIpFamily,
  DEFAULT_AMI_TYPE,
} from "./ami.js";
import { checkNoTemplateProps } from "./launch-template-checks.js";
import type { EksManagedNodeGroupProps as Props, NodeRepairConfig } from "./managed-node-group-options.js";
import { checkNodeVersion, checkSizes, checkSubnets, nodeVersion, sizesOf } from "./node-group.js";
import { USER_DATA_PROPS } from "./user-data/checks.js";

const MAX_TAINTS = 50;
const MAX_LABEL_KEY = 63;

/** EKS refuses these prefixes, and the kubelet refuses to start with most other names under kubernetes.io. */
const RESERVED_LABEL = /^(eks\.amazonaws\.com|(.*\.)?(kubernetes|k8s)\.io)\//;
const KUBELET_LABEL = /^(.*\.)?(node|kubelet|topology|beta)\.kubernetes\.io\//;

export function* checkManagedNodeGroup(props: Props): Problems {
  if (clusterState(props.cluster).outpost)
    yield error(
      "",
      "is a managed node group, which a local cluster on Outposts cannot have.",
      "Use a self-managed one.",
    );
  yield* checkSizes(props);
  if (known(props.maxSize) === 0) yield* checkRange("maxSize", 0, 1);
  yield* checkTemplateChoice(props);
  yield* props.amiId !== undefined || props.amiType === "CUSTOM"
    ? checkOwnImage(props)
    : checkEksImage(props);
  if (props.amiType) yield* checkIpFamily(props.amiType, props.cluster.ipFamily);
  yield* checkInstances(props);
  yield* checkSubnets(props);
  yield* checkLabelsAndTaints(props);
  yield* checkUpdates(props);
  yield* within("nodeRepairConfig", checkRepair(props.nodeRepairConfig ?? {}));
  yield* checkTimeouts("timeouts", props.timeouts);
}

function* checkUpdates(props: Props): Problems {
  const { updateConfig } = props;
  if (!updateConfig) return;
  if (Object.keys(updateConfig).length !== 1)
    yield error(
      "updateConfig",
      "needs exactly one limit.",
      "Give maxUnavailable or maxUnavailablePercentage.",
    );
  const { maxUnavailable } = updateConfig;
  const { maxSize } = sizesOf(props);
  if (maxUnavailable === undefined) return;
  const [prop, fix] = ["updateConfig.maxUnavailable", "Lower it, or give maxUnavailablePercentage."];
  if (isToken(maxUnavailable) || isToken(maxSize))
    yield atPlan(tf`coalesce(${maxUnavailable}, 0) <= ${maxSize}`, prop, "is above maxSize.", fix);
  else if (maxUnavailable > maxSize)
    yield error(prop, `is ${maxUnavailable}, which is above maxSize (${maxSize}).`, fix);
}

function* checkTemplateChoice(props: Props): Problems {
  const { launchTemplate, remoteAccess } = props;
  if (!optionsOf(launchTemplate))
    yield* withoutEffect(
      props,
      ["enableBootstrapUserData"],
      "unless the group creates its launch template",
      "Remove it.",
    );
  if (launchTemplate !== false) {
    const context = "with a launch template";
    const size =
      "The Terraform module ignored it too, so remove it to keep nodes that run. For another size, which replaces them, set ebs.volumeSize in blockDeviceMappings.";
    yield* withoutEffect(props, ["diskSize"], context, size);
    yield* withoutEffect(
      props,
      ["remoteAccess"],
      context,
      "Remove it to keep nodes that run. For SSH, which replaces them, set keyName.",
    );
    return;
  }
  yield* checkNoTemplateProps(props, "while launchTemplate is false", "Remove one of them.");
  if (remoteAccess && !remoteAccess.sourceSecurityGroupIds?.length) {
    const cause = "makes EKS open the nodes' SSH port to the whole internet.";
    yield warning("open-ssh", "remoteAccess", cause, "Give sourceSecurityGroupIds.");
  }
}

function* checkOwnImage(props: Props): Problems {
  if (props.amiType) yield* checkAmiType(props.amiType);
  const unused = { ...props, useLatestAmiReleaseVersion: props.useLatestAmiReleaseVersion || undefined };
  const names = ["amiReleaseVersion", "useLatestAmiReleaseVersion", "kubernetesVersion"] as const;
  yield* withoutEffect(unused, names, "with an image of your own", "Remove it.");
  if (props.amiId === undefined) {
    if (!isExisting(props.launchTemplate))
      yield error(
        "amiType",
        'is "CUSTOM", but no image is given.',
        "Give amiId, or an existing launch template.",
      );
  } else if (!props.enableBootstrapUserData && USER_DATA_PROPS.every((name) => props[name] === undefined)) {
    const cause = "stops EKS from joining the nodes to the cluster, and there is no user data that does.";
    yield warning("custom-ami-bootstrap", "amiId", cause, "Set enableBootstrapUserData.");
  }
  if (props.enableBootstrapUserData && props.userDataTemplatePath === undefined) {
    if (props.amiType === "CUSTOM" || props.userData !== undefined) {
      const cause = `has no effect ${props.userData === undefined ? 'with the AMI type "CUSTOM"' : "beside userData"}.`;
      yield error(
        "enableBootstrapUserData",
        cause,
        "Remove it, or name the image's family in amiType and give no userData.",
      );
    }
  }
}

function* checkEksImage(props: Props): Problems {
  const { cluster, amiType = DEFAULT_AMI_TYPE, amiReleaseVersion: release } = props;
  const version = nodeVersion(cluster, props);
  yield* checkNodeVersion(cluster, props.kubernetesVersion);
  if (props.useLatestAmiReleaseVersion && (release !== undefined || amiType === false)) {
    const other = amiType === false ? "amiType: false" : "amiReleaseVersion";
    yield error("useLatestAmiReleaseVersion", `contradicts ${other}.`, "Remove one of them.");
  }
  const family = amiType === false ? "al2" : amiFamily(amiType);
  if (props.enableBootstrapUserData && (family === "al2" || props.userData !== undefined)) {
    const cause =
      "needs amiId here: with its own image, EKS takes only user data that it can add its joining step to.";
    yield error("enableBootstrapUserData", cause, "Remove it, or give amiId.");
  }
  if (amiType === false) return;
  yield* checkAmiType(amiType);
  yield* checkAmiExists(amiType, version);
  // Bottlerocket numbers its releases on its own.
  const releaseMinor = family !== "bottlerocket" && known(release)?.match(/^1\.\d+(?=[.-])/)?.[0];
  if (releaseMinor && parseVersion(version) && releaseMinor !== minorOf(version)) {
    const cause = `is a release for Kubernetes ${releaseMinor}, but the nodes would run ${version}.`;
    yield error(
      "amiReleaseVersion",
      cause,
      `Give a release for ${version}, or set kubernetesVersion to "${releaseMinor}".`,
    );
  }
}

function* checkInstances(props: Props): Problems {
  const { amiType = DEFAULT_AMI_TYPE, instanceTypes, capacityType } = props;
  const types = knownItems(instanceTypes).map(
    ([index, type]) => [propPath("instanceTypes", index), type] as const,
  );
  for (const [prop, type] of types) yield* checkInstanceType(prop, type);
  const isEksImage = props.amiId === undefined && amiType !== "CUSTOM";
  if (isEksImage && amiType) yield* checkArchitecture(amiType, types);
  if (instanceTypes === undefined && !isExisting(props.launchTemplate)) {
    const needs = [
      isEksImage && amiType && amiArchitecture(amiType) === "arm64" && "an arm64 image",
      props.enableEfaSupport && "EFA",
      capacityType === "CAPACITY_BLOCK" && "a Capacity Block",
    ].find(Boolean);
    if (needs)
      yield error(
        "instanceTypes",
        `is required: EKS's default, t3.medium, does not suit ${needs}.`,
        "Give a type.",
      );
  }
  if (capacityType === "CAPACITY_BLOCK") yield* checkCapacityBlock(props);
  const market = props.instanceMarketOptions;
  if (market?.marketType === "spot" || market?.spotOptions)
    yield error(
      "instanceMarketOptions",
      "asks for Spot, which EKS refuses in a template.",
      'Set capacityType to "SPOT".',
    );
}

function* checkCapacityBlock(props: Props): Problems {
  if (props.launchTemplate === false)
    yield error("launchTemplate", "is false, but a Capacity Block needs a template.", "Remove it.");
  if (isExisting(props.launchTemplate))
    yield* withoutEffect(
      props,
      ["instanceTypes"],
      "with a Capacity Block's own template",
      "Set the type there.",
    );
  else if ((known(props.instanceTypes)?.length ?? 1) > 1)
    yield error("instanceTypes", "has several types, but a Capacity Block has one.", "Give that one.");
}

function* checkLabelsAndTaints({ labels = {}, taints = {} }: Props): Problems {
  yield* checkLabels("labels", labels);
  yield* checkTaints("taints", taints);
  const count = Object.keys(taints).length;
  if (count > MAX_TAINTS)
    yield error("taints", `has ${count} entries, and EKS allows ${MAX_TAINTS}.`, "Remove some.");
  for (const [, key] of knownItems(Object.keys(labels))) {
    const prop = propPath("labels", key);
    if (labels[key] === "")
      yield error(
        prop,
        "is empty, which Kubernetes allows and EKS does not.",
        'Give a value, such as "true".',
      );
    // Kubernetes allows a prefix on top of 63 characters, and EKS does not.
    if (key.length > MAX_LABEL_KEY && key.includes("/"))
      yield error(
        prop,
        `has a key of ${key.length} characters, and EKS allows ${MAX_LABEL_KEY}.`,
        "Shorten it.",
      );
    if (RESERVED_LABEL.test(key) && !KUBELET_LABEL.test(key))
      yield error(
        prop,
        "has a prefix that a node may not give itself.",
        'Use your own domain, or "node.kubernetes.io/".',
      );
  }
}

function* checkRepair({ enabled, ...limits }: NodeRepairConfig): Problems {
  if (enabled === false) {
    const names = Object.keys(limits) as (keyof typeof limits)[];
    return yield* withoutEffect(limits, names, "while enabled is false", "Remove one of them.");
  }
  for (const limit of ["maxParallelNodesRepaired", "maxUnhealthyNodeThreshold"] as const) {
    if (limits[`${limit}Count`] !== undefined)
      yield* withoutEffect(limits, [`${limit}Percentage`], `beside ${limit}Count`, "Remove one of them.");
  }
}
