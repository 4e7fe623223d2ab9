import { checkArn } from "../../aws/formats.js";
import { checkIops } from "../../aws/volumes.js";
import { checkPattern, checkRange } from "../../terraform/props/limits.js";
import { error, propPath, warning, within, withoutEffect, type Problems } from "../../terraform/problem.js";
import { isToken, known, knownItems } from "../../terraform/expressions/tokens.js";
import type { EbsVolume, InstanceOptions, LaunchTemplateOptions } from "./launch-template-options.js";
import type { NodeGroupOptions } from "./node-group-options.js";
import { USER_DATA_PROPS } from "./user-data/checks.js";

/** The props that reach nodes only through a template that the group creates. */
const TEMPLATE_PROPS = [
  ...USER_DATA_PROPS,
  "amiId",
  "attachClusterPrimarySecurityGroup",
  "blockDeviceMappings",
  "capacityReservationSpecification",
  "cpuOptions",
  "createPlacementGroup",
  "creditSpecification",
  "disableApiTermination",
  "ebsOptimized",
  "efaIndices",
  "enableEfaOnly",
  "enableEfaSupport",
  "enableMonitoring",
  "enclaveOptions",
  "instanceMarketOptions",
  "kernelId",
  "keyName",
  "licenseSpecifications",
  "maintenanceOptions",
  "metadataOptions",
  "networkInterfaces",
  "placement",
  "privateDnsNameOptions",
  "ramDiskId",
  "securityGroup",
  "tagSpecifications",
  "updateLaunchTemplateDefaultVersion",
  "vpcSecurityGroupIds",
  "attachNodeSecurityGroup",
] as const satisfies (keyof NodeGroupOptions)[];

export function checkNoTemplateProps(props: NodeGroupOptions, context: string, fix: string): Problems {
  return withoutEffect(props, TEMPLATE_PROPS, context, fix);
}

export function* checkLaunchTemplate(props: InstanceOptions, options: LaunchTemplateOptions): Problems {
  if (options.defaultVersion !== undefined && props.updateLaunchTemplateDefaultVersion)
    yield error(
      "updateLaunchTemplateDefaultVersion",
      "contradicts launchTemplate.defaultVersion.",
      "Remove one of them.",
    );
  yield* checkPattern(
    "amiId",
    known(props.amiId),
    /^(ami-|resolve:ssm:)/,
    "Give an id such as ami-0123456789abcdef0.",
  );
  yield* checkDisks(props.blockDeviceMappings ?? {});
  yield* checkEfa(props);
  if ((props.createPlacementGroup ?? props.enableEfaSupport) && props.placement?.groupName !== undefined) {
    const cause = "has no effect, since the node group creates a placement group of its own.";
    yield error("placement.groupName", cause, "Remove it, or set createPlacementGroup to false.");
  }
  const target = props.capacityReservationSpecification?.capacityReservationTarget;
  if (target?.capacityReservationId && target.capacityReservationResourceGroupArn) {
    const prop = "capacityReservationSpecification.capacityReservationTarget";
    yield error(prop, "names a reservation and a resource group.", "Give one of them.");
  }
  if (target && props.capacityReservationSpecification?.capacityReservationPreference === "none") {
    const prop = "capacityReservationSpecification.capacityReservationPreference";
    yield error(prop, 'is "none", which contradicts the target.', "Remove one of them.");
  }
  for (const [index, { licenseConfigurationArn }] of (props.licenseSpecifications ?? []).entries())
    yield* checkArn(
      propPath("licenseSpecifications", index, "licenseConfigurationArn"),
      licenseConfigurationArn,
    );
  yield* checkMetadata(props);
}

function* checkMetadata({ metadataOptions: options = {} }: InstanceOptions): Problems {
  const { httpEndpoint, httpTokens, instanceMetadataTags } = options;
  if (instanceMetadataTags === "enabled") {
    const cause = `makes EC2 refuse instances with a "/" in a tag's key, as Kubernetes's tags have.`;
    yield warning("imds-tags", "metadataOptions.instanceMetadataTags", cause, "Remove it.");
  }
  if (httpEndpoint === "disabled") {
    const cause = 'is "disabled", so a node can read neither its user data nor its credentials.';
    yield error(
      "metadataOptions.httpEndpoint",
      cause,
      "Remove it. The default hop limit of 1 keeps pods out.",
    );
  }
  if (httpTokens === "optional") {
    const cause = "allows IMDSv1, through which any pod can take the node's role.";
    yield warning("imds-v1", "metadataOptions.httpTokens", cause, 'Use "required".');
  }
}

function* checkDisks(disks: NonNullable<InstanceOptions["blockDeviceMappings"]>): Problems {
  const devices = new Set<string>();
  for (const [key, { deviceName, ebs }] of Object.entries(disks)) {
    const prop = propPath("blockDeviceMappings", key);
    if (known(deviceName) && devices.has(deviceName))
      yield error(propPath(prop, "deviceName"), "is that of another disk.", "Give each disk its own.");
    devices.add(deviceName);
    if (ebs) yield* within(propPath(prop, "ebs"), checkVolume(ebs));
  }
}

const GP3_IOPS = 3000;
const IOPS_PER_MIB = 4;

function* checkVolume(volume: EbsVolume): Problems {
  const type = known(volume.volumeType);
  if (volume.kmsKeyId !== undefined && volume.encrypted === false)
    yield error("kmsKeyId", "has no effect on a volume that is not encrypted.", "Set encrypted to true.");
  if (type !== undefined && type !== "gp3")
    yield* withoutEffect(volume, ["throughput"], `on a ${type} volume`, 'Remove it, or use "gp3".');
  yield* checkIops(volume, type, 'Remove it, or use "gp3".');
  if (volume.throughput === undefined) return;
  const { throughput, iops = GP3_IOPS } = volume;
  yield* checkRange("throughput", throughput, 125, 2000);
  if (!isToken(iops) && throughput <= 2000 && throughput * IOPS_PER_MIB > iops)
    yield error(
      "throughput",
      `needs ${throughput * IOPS_PER_MIB} IOPS, and the volume has ${iops}.`,
      "Raise iops.",
    );
}

function* checkEfa(props: InstanceOptions): Problems {
  if (!props.enableEfaSupport)
    return yield* withoutEffect(
      props,
      ["enableEfaOnly", "efaIndices"],
      "without EFA",
      "Set enableEfaSupport.",
    );
  yield* withoutEffect(
    props,
    ["networkInterfaces"],
    "beside enableEfaSupport, which sets them",
    "Remove one of them.",
  );
  if (props.enableEfaOnly === false)
    yield* withoutEffect(props, ["efaIndices"], "while enableEfaOnly is false", "Remove one of them.");
  for (const [index, card] of knownItems(props.efaIndices))
    yield* checkRange(propPath("efaIndices", index), card, 0);
}
