import { checkPattern, quoted } from "../../terraform/props/limits.js";
import { error, propPath, within, type Problems } from "../../terraform/problem.js";
import { nearest } from "../../terraform/props/suggestion.js";
import { holdsToken, isToken, known } from "../../terraform/expressions/tokens.js";
import { isAtLeast } from "../../versions/version.js";
import type {
  Ec2NodeClassSpec,
  KarpenterKubelet,
  NodeClassNetworkInterface,
  NodeClassVolume,
} from "./node-class-spec.js";
import { checkSelectors } from "./selector-checks.js";
import {
  byRule,
  checkAdditions,
  checkEach,
  checkValues,
  QUANTITY,
  repeats,
  ruleError,
  tooNew,
  type Addition,
} from "./spec-rules.js";

const ADDITIONS: readonly Addition[] = [
  ["capacityReservationSelectorTerms", "1.3"],
  ["amiSelectorTerms.*.ssmParameter", "1.4"],
  ["blockDeviceMappings.*.ebs.volumeInitializationRate", "1.5"],
  ["capacityReservationSelectorTerms.*.instanceMatchCriteria", "1.8"],
  ["ipPrefixCount", "1.8"],
  ["amiFamily", "1.9", "Windows2025"],
  ["networkInterfaces", "1.11"],
  ["placementGroupSelector", "1.11"],
  ["connectionTracking", "1.13"],
  ["cpuOptions", "1.13"],
];

const FAMILIES = ["AL2", "AL2023", "Bottlerocket", "Windows2019", "Windows2022", "Windows2025"];
const RESERVED_TAG =
  /^(kubernetes\.io\/cluster|(eks:eks-cluster-name|karpenter\.sh\/node(pool|claim)|karpenter\.k8s\.aws\/ec2nodeclass)$)/;
const MAX_USER_DATA = 16_384;
/** The CRD's own pattern, gaps included: it refuses "18Ti" and "19Ti", say. */
const VOLUME_SIZE =
  /^(([1-9]\d{0,3}|[1-4]\d{4}|5[0-8]\d{3}|59000)Gi|([1-9]\d{0,3}|[1-5]\d{4}|6[0-3]\d{3}|64000)G|([1-9]|[1-5][0-7]|58)?Ti|([1-9]|[1-5]\d|6[0-4])?T)$/;

/** What the API server would refuse in a node class beyond its types, and what could launch no node. */
export function* checkNodeClass(spec: Ec2NodeClassSpec, version: string): Problems {
  yield* checkAdditions(spec, version, ADDITIONS);
  yield* checkSelectors(spec);
  yield* checkFamily(spec, version);
  yield* checkDisks(spec);
  yield* checkInterfaces(spec.networkInterfaces ?? []);
  yield* within("kubelet", checkKubelet(spec.kubelet ?? {}));
  yield* checkTags(spec.tags ?? {});
  if (spec.role !== undefined && spec.instanceProfile !== undefined) {
    yield error("instanceProfile", "cannot stand beside role.", "Remove one of them.");
  }
  if (spec.connectionTracking && Object.keys(spec.connectionTracking).length === 0) {
    yield error("connectionTracking", "is empty.", "Give a timeout, or remove it.");
  }
  if (Buffer.byteLength(known(spec.userData) ?? "") > MAX_USER_DATA) {
    const cause = `is longer than the ${MAX_USER_DATA} bytes that EC2 allows.`;
    yield ruleError("user-data", "userData", cause, "Let a short script fetch the rest.");
  }
}

/** The family that the alias names, or else `amiFamily`, in lower case. Undefined if synth does not know it. */
export function familyOf({ amiSelectorTerms, amiFamily }: Ec2NodeClassSpec): string | undefined {
  return known(amiSelectorTerms[0]?.alias?.split("@")[0] ?? amiFamily)?.toLowerCase();
}

function* checkFamily({ amiSelectorTerms, amiFamily }: Ec2NodeClassSpec, version: string): Problems {
  const hasAlias = amiSelectorTerms.some(({ alias }) => alias !== undefined);
  if (!hasAlias && amiFamily === undefined && amiSelectorTerms.length > 0) {
    const fix = 'Name the family of the images, or use an alias such as "al2023@latest".';
    yield error("amiFamily", "is required when no term of amiSelectorTerms has an alias.", fix);
  }
  yield* checkEach("amiSelectorTerms", amiSelectorTerms, function* ({ alias }, at) {
    if (alias === undefined) return;
    if (amiSelectorTerms.length > 1)
      yield error(at("alias"), "has to be the only term.", "Remove the others.");
    const [name = "", release = ""] = alias.split("@");
    if (isToken(name)) return;
    const family = FAMILIES.find((each) => each.toLowerCase() === name);
    if (family === undefined || !/^\w+@.+$/.test(alias)) {
      const meant = (nearest(name, FAMILIES) ?? "AL2023").toLowerCase();
      const fix = `Give one of ${FAMILIES.join(", ").toLowerCase()}, then "@" and a version, as in "${meant}@latest".`;
      yield error(at("alias"), `is ${quoted(alias)}, which is not valid.`, fix);
      return;
    }
    if (family === "Windows2025" && !isAtLeast(version, "1.9"))
      yield tooNew(at("alias"), alias, "1.9", version);
    if (family.startsWith("Windows") && (known(release) ?? "latest") !== "latest") {
      yield error(
        at("alias"),
        "pins a Windows image, which an alias cannot.",
        `Give "${name}@latest", or select by id.`,
      );
    }
    if (![undefined, "Custom", family].includes(known(amiFamily))) {
      yield error(
        "amiFamily",
        `is "${amiFamily}", and the alias selects ${family} images.`,
        "Remove amiFamily.",
      );
    }
  });
}

function* checkDisks({ blockDeviceMappings = [] }: Ec2NodeClassSpec): Problems {
  if (blockDeviceMappings.filter(({ rootVolume }) => rootVolume).length > 1) {
    yield error("blockDeviceMappings", "has more than one rootVolume.", "Keep it on one.");
  }
  yield* checkEach("blockDeviceMappings", blockDeviceMappings, ({ ebs }, at) =>
    within(at("ebs"), ebs ? checkVolume(ebs) : []),
  );
}

function* checkVolume({ volumeSize, snapshotID, volumeInitializationRate }: NodeClassVolume): Problems {
  if (volumeSize === undefined && snapshotID === undefined) {
    yield error("volumeSize", "is required without a snapshotID.", 'Give a size such as "100Gi".');
  }
  yield* checkPattern(
    "volumeSize",
    volumeSize,
    VOLUME_SIZE,
    'Give a whole number of Gi up to 59000, such as "100Gi", or of G, Ti or T.',
  );
  if (volumeInitializationRate !== undefined && !snapshotID) {
    yield error("volumeInitializationRate", "needs a snapshotID.", "Give one, or remove the rate.");
  }
}

function* checkInterfaces(interfaces: readonly NodeClassNetworkInterface[]): Problems {
  if (interfaces.length === 0 || holdsToken(interfaces)) return;
  const place = (each: NodeClassNetworkInterface): string => `${each.networkCardIndex}/${each.deviceIndex}`;
  if (!interfaces.some((each) => place(each) === "0/0" && each.interfaceType === "interface")) {
    yield error(
      "networkInterfaces",
      "has no primary interface.",
      'Add one of the type "interface" with both indexes 0.',
    );
  }
  for (const index of repeats(interfaces, place)) {
    yield error(
      propPath("networkInterfaces", index),
      "has the card and device of an earlier one.",
      "Change an index.",
    );
  }
  for (const index of repeats(interfaces, (each) =>
    each.interfaceType === "efa-only" ? each.networkCardIndex : {},
  )) {
    yield error(
      propPath("networkInterfaces", index),
      "is a second EFA on its card.",
      "Give each card at most one.",
    );
  }
}

function* checkKubelet(kubelet: KarpenterKubelet): Problems {
  const { evictionSoft = {}, evictionSoftGracePeriod = {} } = kubelet;
  for (const name of ["kubeReserved", "systemReserved"] as const) {
    yield* checkValues(
      name,
      kubelet[name],
      new RegExp(`^\\+?${QUANTITY}$`),
      'Give a quantity such as "100m" or "1Gi".',
    );
  }
  const threshold = new RegExp(String.raw`^((\d{1,2}(\.\d{1,2})?|100(\.0{1,2})?)%|[+-]?${QUANTITY})?$`);
  for (const name of ["evictionHard", "evictionSoft"] as const) {
    yield* checkValues(
      name,
      kubelet[name],
      threshold,
      'Give a percentage such as "5%", or a quantity such as "500Mi".',
    );
  }
  const duration = /^(0|(\d+(\.\d+)?(ns|us|ms|s|m|h))+)$/;
  yield* byRule(
    "duration",
    checkValues(
      "evictionSoftGracePeriod",
      evictionSoftGracePeriod,
      duration,
      'Give a duration such as "1m30s".',
    ),
  );
  for (const signal of Object.keys({ ...evictionSoft, ...evictionSoftGracePeriod })) {
    if (signal in evictionSoft && signal in evictionSoftGracePeriod) continue;
    const missing = signal in evictionSoft ? "evictionSoftGracePeriod" : "evictionSoft";
    yield error(
      propPath(missing, signal),
      "is required.",
      "Give each soft signal both a threshold and a grace period.",
    );
  }
  const high = known(kubelet.imageGCHighThresholdPercent);
  const low = known(kubelet.imageGCLowThresholdPercent);
  if (high !== undefined && low !== undefined && high <= low) {
    yield error(
      "imageGCHighThresholdPercent",
      `is ${high}, which is not above imageGCLowThresholdPercent (${low}).`,
      "Raise it.",
    );
  }
}

function* checkTags(tags: Readonly<Record<string, string>>): Problems {
  for (const key of Object.keys(tags)) {
    if (key === "") yield error("tags", "has an empty key.", "Remove it.");
    if (RESERVED_TAG.test(key))
      yield error(propPath("tags", key), "is a tag that Karpenter sets itself.", "Remove it.");
  }
}
