import { checkOneOf, checkPattern, checkRange, checkSize } from "../terraform/props/limits.js";
import { error, type Problems } from "../terraform/problem.js";
import { isToken } from "../terraform/expressions/tokens.js";
import { checkArn } from "./formats.js";
import type { DeclaredValue } from "../terraform/props/declared.js";

type Rule = (prop: string, value: never) => Problems;

const oneOf =
  (choices: string): Rule =>
  (prop, value: string) =>
    checkOneOf(prop, value, choices.split(" "));
const range =
  (min: number, max?: number): Rule =>
  (prop, value: number) =>
    checkRange(prop, value, min, max);
const size =
  (max: number): Rule =>
  (prop, value: string) =>
    checkSize(prop, value, 1, max);
const form =
  (pattern: RegExp, rule: string): Rule =>
  (prop, value: string) =>
    checkPattern(prop, value, pattern, rule);
const each = (names: string, rule: Rule): Record<string, Rule> =>
  Object.fromEntries(names.split(" ").map((name) => [name, rule]));
const bounds = (names: string): string => names.replace(/\w+/g, "$&.min $&.max");

const AWS_REGION = form(/^[a-z]{2,4}(-[a-z]+)+-\d{1,2}$/, 'Give a region such as "eu-west-1".');

/**
 * What the AWS provider refuses in props whose types cannot say it: those that reuse its own types, and sets
 * that grow with it. A key is a prop's declared name, after its parent's where that matters.
 */
const RULES: Readonly<Record<string, Rule>> = {
  ...each("region awsIdc.idcRegion", AWS_REGION),
  "controlPlaneScalingConfig.tier": oneOf("standard tier-xl tier-2xl tier-4xl"),
  deletePropagationPolicy: oneOf("RETAIN"),
  openidConnectAudiences: size(255),
  "iraTrustAnchorNotificationSettings.channel": oneOf("ALL"),
  "iraTrustAnchorNotificationSettings.event": oneOf("CA_CERTIFICATE_EXPIRY END_ENTITY_CERTIFICATE_EXPIRY"),

  "launchTemplate.existing": form(/^lt-\w{1,252}$/, "Give an id such as lt-0123456789abcdef0."),
  "ebs.volumeInitializationRate": range(100, 300),
  capacityReservationPreference: oneOf("capacity-reservations-only open none"),
  ...each("capacityReservationResourceGroupArn hostResourceGroupArn", checkArn),
  "cpuOptions.amdSevSnp": oneOf("enabled disabled"),
  "instanceMarketOptions.marketType": oneOf("spot capacity-block interruptible-capacity-reservation"),
  "spotOptions.instanceInterruptionBehavior": oneOf("hibernate stop terminate"),
  "spotOptions.spotInstanceType": oneOf("one-time persistent"),
  "spotOptions.validUntil": form(
    /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/,
    "Give a time such as 2030-01-31T00:00:00Z.",
  ),
  "spotOptions.blockDurationMinutes": (prop, minutes: number) =>
    isToken(minutes) || minutes % 60 === 0 ? [] : [error(prop, `is ${minutes}.`, "Give a multiple of 60.")],
  "placement.tenancy": oneOf("default dedicated host"),
  "networkInterfaces.interfaceType": oneOf("efa efa-only interface"),
  tagSpecifications: oneOf("instance volume network-interface spot-instances-request elastic-gpu"),

  "nodeRepairConfigOverrides.minRepairWaitTimeMins": range(1),
  "nodeRepairConfigOverrides.repairAction": oneOf("Replace Reboot NoAction"),
  "initialLifecycleHooks.name": form(/^[\w/-]{1,255}$/, "Use up to 255 letters, digits and - _ /."),
  ...each("initialLifecycleHooks.roleArn notificationTargetArn", checkArn),
  "instanceMaintenancePolicy.minHealthyPercentage": range(-1, 100),
  // -1 clears the policy.
  "instanceMaintenancePolicy.maxHealthyPercentage": (prop, value: number) =>
    value === -1 ? [] : checkRange(prop, value, 100, 200),
  "instanceRefresh.strategy": oneOf("Rolling ReplaceRootVolume"),
  "instanceRefresh.triggers": form(
    /^[a-z]+(_[a-z]+)*$/,
    'Give an argument of aws_autoscaling_group, such as "tag".',
  ),
  "preferences.scaleInProtectedInstances": oneOf("Refresh Ignore Wait"),
  "preferences.standbyInstances": oneOf("Terminate Ignore Wait"),

  acceleratorManufacturers: oneOf("amazon-web-services amd nvidia xilinx habana"),
  acceleratorNames: form(/^[a-z][a-z0-9-]+$/, 'Give a name such as "a10g".'),
  acceleratorTypes: oneOf("gpu fpga inference media"),
  ...each("bareMetal burstablePerformance localStorage", oneOf("included required excluded")),
  cpuManufacturers: oneOf("intel amd amazon-web-services apple"),
  instanceGenerations: oneOf("current previous"),
  localStorageTypes: oneOf("hdd ssd"),
  // A maximum of no accelerators leaves their instance types out.
  "acceleratorCount.min": range(1),
  "acceleratorCount.max": range(0),
  ...each(
    bounds("acceleratorTotalMemoryMib baselineEbsBandwidthMbps memoryMib networkInterfaceCount vcpuCount"),
    range(1),
  ),
  ...each(bounds("memoryGibPerVcpu networkBandwidthGbps totalLocalStorageGb"), range(0.001)),
  ...each(
    "maxSpotPriceAsPercentageOfOptimalOnDemandPrice onDemandMaxPricePercentageOverLowestPrice spotMaxPricePercentageOverLowestPrice",
    range(1),
  ),
};

export function checkProviderRule({ value, prop, name, parent }: DeclaredValue): Problems {
  const key = [`${parent}.${name}`, name].find((candidate) => Object.hasOwn(RULES, candidate));
  // The provider checks a token itself, at plan.
  return key === undefined || isToken(value) ? [] : (RULES[key]?.(prop, value as never) ?? []);
}
