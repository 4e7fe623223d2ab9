import { ARM_INSTANCE_TYPE } from "../../aws/instance-types.js";
import { tf } from "../../terraform/expressions/expression.js";
import { quoted } from "../../terraform/props/limits.js";
import { atPlan, error, warning, type Problems } from "../../terraform/problem.js";
import { nearest } from "../../terraform/props/suggestion.js";
import { isToken, known } from "../../terraform/expressions/tokens.js";
import { hasAl2Images, LAST_KUBERNETES_WITH_AL2 } from "../../versions/kubernetes.js";
import { parseVersion, versionOf } from "../../versions/version.js";
import type { IpFamily } from "../cluster/interface.js";

const AMI_TYPES = [
  "AL2023_x86_64_STANDARD",
  "AL2023_ARM_64_STANDARD",
  "AL2023_x86_64_NEURON",
  "AL2023_x86_64_NVIDIA",
  "AL2023_ARM_64_NVIDIA",
  "AL2_x86_64",
  "AL2_x86_64_GPU",
  "AL2_ARM_64",
  "BOTTLEROCKET_x86_64",
  "BOTTLEROCKET_ARM_64",
  "BOTTLEROCKET_x86_64_FIPS",
  "BOTTLEROCKET_ARM_64_FIPS",
  "BOTTLEROCKET_x86_64_NVIDIA",
  "BOTTLEROCKET_ARM_64_NVIDIA",
  "WINDOWS_CORE_2019_x86_64",
  "WINDOWS_FULL_2019_x86_64",
  "WINDOWS_CORE_2022_x86_64",
  "WINDOWS_FULL_2022_x86_64",
  "CUSTOM",
] as const;

/** A kind of image, by EKS's name for it. A newer variant of these families works too. */
export type AmiType = (typeof AMI_TYPES)[number] | (string & {});

export const DEFAULT_AMI_TYPE = "AL2023_x86_64_STANDARD";

/** What decides the form of the user data. */
export type AmiFamily = "al2" | "al2023" | "bottlerocket" | "windows" | "custom";

type Architecture = "x86_64" | "arm64";

const FAMILIES: readonly [AmiFamily, RegExp][] = [
  ["al2", /^AL2_(x86_64|x86_64_GPU|ARM_64)$/],
  ["al2023", /^AL2023_(x86|ARM)_64(_[A-Z]+)+$/],
  ["bottlerocket", /^BOTTLEROCKET_(x86|ARM)_64(_[A-Z]+)*$/],
  ["windows", /^WINDOWS_(CORE|FULL)_\d{4}_x86_64$/],
  ["custom", /^CUSTOM$/],
];

/** Undefined for text that names no AMI type. */
export function amiFamily(amiType: string): AmiFamily | undefined {
  return FAMILIES.find(([, pattern]) => pattern.test(amiType))?.[0];
}

export function amiArchitecture(amiType: string): Architecture {
  return amiType.includes("_ARM_64") ? "arm64" : "x86_64";
}

/** Undefined for a token. */
function instanceArchitecture(instanceType: string): Architecture | undefined {
  if (known(instanceType) === undefined) return undefined;
  return ARM_INSTANCE_TYPE.test(instanceType) ? "arm64" : "x86_64";
}

/**
 * The public SSM parameter with the newest image's id or release. Windows has no parameter for the
 * release alone, so that one holds JSON.
 */
export function amiParameter(amiType: string, version: string, field: "image" | "release"): string {
  const architecture = amiArchitecture(amiType);
  const variant = amiType
    .replace(/^.*_64/, "")
    .replaceAll("_", "-")
    .toLowerCase();
  const family = amiFamily(amiType);
  if (family === "bottlerocket") {
    const leaf = field === "image" ? "image_id" : "image_version";
    return `/aws/service/bottlerocket/aws-k8s-${version}${variant}/${architecture}/latest/${leaf}`;
  }
  if (family === "windows") {
    const [, edition, year] = amiType.split("_");
    const image = `Windows_Server-${year}-English-${edition === "CORE" ? "Core" : "Full"}-EKS_Optimized`;
    return `/aws/service/ami-windows-latest/${image}-${version}${field === "image" ? "/image_id" : ""}`;
  }
  const image =
    family === "al2"
      ? `amazon-linux-2${architecture === "arm64" ? "-arm64" : variant}`
      : `amazon-linux-2023/${architecture}/${variant.slice(1)}`;
  const leaf = field === "image" ? "image_id" : "release_version";
  return `/aws/service/eks/optimized-ami/${version}/${image}/recommended/${leaf}`;
}

export function* checkAmiType(amiType: string): Problems {
  if (AMI_TYPES.some((type) => type === amiType)) return;
  const meant = nearest(amiType, AMI_TYPES);
  const fix = meant ? `Did you mean "${meant}"?` : `Give one such as "${DEFAULT_AMI_TYPE}".`;
  if (amiFamily(amiType) === undefined)
    yield error("amiType", `is ${quoted(amiType)}, which is not an AMI type of EKS.`, fix);
  else yield warning("unknown-ami-type", "amiType", "is newer than this library, or misspelt.", fix);
}

/** Checks that AWS publishes this type of image for the version. */
export function* checkAmiExists(amiType: string, version: string): Problems {
  if (amiFamily(amiType) !== "al2") return;
  const cause = `is Amazon Linux 2, which ends at Kubernetes ${LAST_KUBERNETES_WITH_AL2}`;
  const fix = "Use an AL2023 or Bottlerocket type.";
  if (isToken(version)) {
    const exists = tf`try(split(".", ${version})[1] <= ${versionOf(LAST_KUBERNETES_WITH_AL2).minor}, true)`;
    yield atPlan(exists, "amiType", `${cause}.`, fix);
  } else if (parseVersion(version) && !hasAl2Images(version))
    yield error("amiType", `${cause}, and the nodes would run ${version}.`, fix);
}

export function* checkIpFamily(amiType: string, ipFamily: IpFamily): Problems {
  if (amiFamily(amiType) === "windows" && ipFamily === "ipv6")
    yield error(
      "amiType",
      "is Windows, which EKS does not support in an IPv6 cluster.",
      "Use Linux, or an IPv4 cluster.",
    );
}

/** `instanceTypes` holds each type with the path of its prop. */
export function* checkArchitecture(
  amiType: string,
  instanceTypes: readonly (readonly [prop: string, type: string])[],
): Problems {
  if (amiFamily(amiType) === undefined) return;
  const wanted = amiArchitecture(amiType);
  for (const [prop, type] of instanceTypes) {
    const actual = instanceArchitecture(type);
    if (actual === undefined || actual === wanted) continue;
    const cause = `is ${quoted(type)}, an ${actual} type, but the AMI type ${amiType} is for ${wanted}.`;
    yield error(prop, cause, "Give amiType and the instance types one architecture.");
  }
}
