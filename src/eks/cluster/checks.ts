import { TerraformStack } from "cdktf";
import { checkCidr, checkCidrs, contains, overlaps, parseCidr, type Cidr } from "../../aws/cidr.js";
import { checkArn, checkArns, checkTimeouts } from "../../aws/formats.js";
import { checkLogGroup } from "../../aws/logs.js";
import { isExisting, optionsOf } from "../../aws/options.js";
import type { AwsSite } from "../../aws/site.js";
import { claim } from "../../terraform/synth/claims.js";
import { checkPattern, checkSize } from "../../terraform/props/limits.js";
import { error, propPath, warning, withoutEffect, type Problems } from "../../terraform/problem.js";
import { known, knownItems } from "../../terraform/expressions/tokens.js";
import { kubernetesSupport } from "../../versions/kubernetes.js";
import { parseVersion } from "../../versions/version.js";
import type { EksClusterProps } from "./props.js";

const PRIVATE_RANGES = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10"];

export function checkClusterName(name: string): Problems {
  const rule = "Use letters, digits, - and _, and start with a letter or digit.";
  return checkPattern("name", name || undefined, /^[0-9A-Za-z][\w-]*$/, rule);
}

/** Takes a name in a region. Another provider or stack may be another account. */
export function* claimClusterName(site: AwsSite, name: string): Problems {
  const key = JSON.stringify([site.provider?.alias, site.region ?? site.knownRegion, name]);
  const first = claim(TerraformStack.of(site.scope), "EKS cluster", key, site.scope);
  if (first && known(name))
    yield error("name", `is that of ${first}, in the same region.`, "Give each cluster its own.");
}

export function checkKubernetesVersion(version: string | undefined): Problems {
  return checkPattern(
    "kubernetesVersion",
    version,
    /^1\.\d{2,3}$/,
    'Give a minor version with no patch, such as "1.35".',
  );
}

export function* checkCluster(props: EksClusterProps): Problems {
  yield* checkClusterName(props.name);
  yield* checkKubernetesVersion(props.kubernetesVersion);
  yield* checkSupport(props.kubernetesVersion);
  yield* checkTimeouts("timeouts", props.timeouts);
  yield* checkEndpoint(props);
  yield* checkNetwork(props);
  yield* checkEncryption(props);
  yield* checkLogGroup("cloudwatchLogGroup", props.cloudwatchLogGroup || {});
  yield* checkAutoMode(props);
  if (props.remoteNetworkConfig) yield* checkHybrid(props);
  if (props.outpostConfig) yield* checkOutpost(props);
  if (props.enableIrsa === false) {
    const irsa = ["openidConnectAudiences", "includeOidcRootCaThumbprint", "customOidcThumbprints"] as const;
    yield* withoutEffect(props, irsa, "with enableIrsa off", "Remove one of them.");
  }
  if (![props.iamRole, props.securityGroup, props.nodeSecurityGroup].some(hasPrefix)) {
    yield* withoutEffect(
      props,
      ["prefixSeparator"],
      "where no role or security group has a name prefix",
      "Remove it.",
    );
  }
}

function hasPrefix(prop: EksClusterProps["iamRole" | "securityGroup"]): boolean {
  const options = optionsOf(prop);
  return options !== undefined && options.useNamePrefix !== false;
}

function* checkSupport(version: string | undefined): Problems {
  if (version !== undefined && parseVersion(version) && kubernetesSupport(version) === "ended") {
    const cause = `is ${version}, which EKS no longer supports: it creates no such cluster, and upgrades those that remain.`;
    yield warning(
      "kubernetes-ended",
      "kubernetesVersion",
      cause,
      "Plan the way up with `cdktf-aws-clusters upgrade`.",
    );
  }
}

function* checkEndpoint(props: EksClusterProps): Problems {
  if (props.endpointPublicAccess) {
    yield* checkCidrs("endpointPublicAccessCidrs", props.endpointPublicAccessCidrs);
    for (const [index, block] of knownItems(props.endpointPublicAccessCidrs)) {
      if (!isPrivate(parseCidr(block))) continue;
      const cause = `is ${block}, a private range, which EKS refuses for a public endpoint.`;
      yield error(propPath("endpointPublicAccessCidrs", index), cause, "Give public addresses.");
    }
    return;
  }
  yield* withoutEffect(
    props,
    ["endpointPublicAccessCidrs"],
    "without a public endpoint",
    "Set endpointPublicAccess, or remove it.",
  );
  if (props.endpointPrivateAccess === false) {
    yield error("endpointPrivateAccess", "is off, and so is endpointPublicAccess.", "Turn one of them on.");
  }
}

function* checkNetwork(props: EksClusterProps): Problems {
  const subnets = props.controlPlaneSubnetIds ? "controlPlaneSubnetIds" : "subnetIds";
  const ids = props[subnets] ?? [];
  if (!props.outpostConfig && (subnets !== "subnetIds" || ids.length > 0)) {
    for (const problem of checkSize(subnets, ids, 2))
      yield { ...problem, fix: "The control plane needs subnets in two zones." };
  }
  if (props.vpcId === undefined && (optionsOf(props.securityGroup) || optionsOf(props.nodeSecurityGroup))) {
    yield error("vpcId", "is required for the security groups.", "Give the id of the subnets' VPC.");
  }
  if (props.securityGroup !== false && (known(props.additionalSecurityGroupIds)?.length ?? 0) > 4) {
    yield error(
      "additionalSecurityGroupIds",
      "gives the control plane more than 5 groups with its own.",
      "Remove one.",
    );
  }
  if (props.ipFamily === "ipv6") {
    yield* withoutEffect(
      props,
      ["serviceIpv4Cidr"],
      "in an IPv6 cluster",
      "Remove it: EKS chooses the services' block.",
    );
    return;
  }
  yield* checkCidr("serviceIpv4Cidr", props.serviceIpv4Cidr, { family: "ipv4", bits: [12, 24] });
  yield* checkPrivate("serviceIpv4Cidr", props.serviceIpv4Cidr);
}

function* checkEncryption(props: EksClusterProps): Problems {
  const { kmsKey } = props;
  const given = { ...props, encryptionPolicy: props.encryptionPolicy || undefined };
  if (kmsKey === false) {
    yield* withoutEffect(
      given,
      ["encryptionConfig", "encryptionPolicy", "enableKmsKeyRotation"],
      "without a key",
      "Remove it, or kmsKey: false.",
    );
  } else if (isExisting(kmsKey)) {
    yield* checkArn("kmsKey.existing", kmsKey.existing);
    yield* withoutEffect(
      props,
      ["enableKmsKeyRotation"],
      "on an existing key",
      "Set the rotation where the key is managed.",
    );
  } else if (props.enableKmsKeyRotation === false && kmsKey?.rotationPeriodInDays !== undefined) {
    yield error(
      "kmsKey.rotationPeriodInDays",
      "has no effect with enableKmsKeyRotation off.",
      "Remove one of them.",
    );
  }
  if (isExisting(props.iamRole)) {
    yield* withoutEffect(
      given,
      ["encryptionPolicy"],
      "with an existing role",
      "Attach such a policy where the role is managed.",
    );
  }
  if (isExisting(props.encryptionPolicy))
    yield* checkArn("encryptionPolicy.existing", props.encryptionPolicy.existing);
}

function* checkAutoMode(props: EksClusterProps): Problems {
  const { enabled, nodePools } = props.computeConfig ?? {};
  if (enabled) yield* checkUsesAccessEntries(props, "computeConfig");
  else if (nodePools?.length)
    yield error(
      "computeConfig.nodePools",
      "has no effect while Auto Mode is off.",
      "Set computeConfig.enabled.",
    );
  if (nodePools?.length && props.nodeIamRole === false) {
    yield error(
      "nodeIamRole",
      "is false, but the built-in node pools need a role.",
      "Remove it, or give { existing: arn }.",
    );
  }
  for (const [index, pool] of knownItems(nodePools)) {
    const prop = propPath("computeConfig", "nodePools", index);
    yield* checkPattern(
      prop,
      pool,
      /^(general-purpose|system)$/,
      'The built-in pools are "general-purpose" and "system".',
    );
  }
  if (!enabled && !props.createAutoModeIamResources) {
    const enableAutoModeCustomTags =
      props.enableAutoModeCustomTags && !isExisting(props.iamRole)
        ? undefined
        : props.enableAutoModeCustomTags;
    const given = { nodeIamRole: props.nodeIamRole || undefined, enableAutoModeCustomTags };
    const fix = "Set computeConfig.enabled. A node group's role is its own iamRole.";
    yield* withoutEffect(given, ["nodeIamRole", "enableAutoModeCustomTags"], "without Auto Mode", fix);
  } else if (isExisting(props.iamRole)) {
    yield* withoutEffect(
      props,
      ["enableAutoModeCustomTags"],
      "with an existing role",
      "Give that role the permissions yourself.",
    );
  }
}

function* checkHybrid(props: EksClusterProps): Problems {
  yield* checkUsesAccessEntries(props, "remoteNetworkConfig");
  if (props.ipFamily === "ipv6")
    yield error("remoteNetworkConfig", "needs an IPv4 cluster.", "Remove it, or ipFamily.");
  if (props.endpointPublicAccess && props.endpointPrivateAccess !== false) {
    const cause =
      "is on beside the private endpoint, so hybrid nodes resolve the public one and may fail to join.";
    yield warning("hybrid-endpoint", "endpointPublicAccess", cause, "Keep only one of the two endpoints.");
  }
  const seen: [prop: string, cidr: Cidr | undefined][] = [
    ["serviceIpv4Cidr", parseCidr(props.serviceIpv4Cidr)],
  ];
  for (const [prop, block] of remoteBlocks(props)) {
    const cidr = parseCidr(block);
    yield* checkCidr(prop, block, { family: "ipv4" });
    yield* checkPrivate(prop, block);
    const [other] = seen.find(([, earlier]) => cidr && earlier && overlaps(earlier, cidr)) ?? [];
    if (other)
      yield error(prop, `is ${block}, which overlaps ${other}.`, "Give each network addresses of its own.");
    seen.push([prop, cidr]);
  }
}

/** The blocks of hybrid nodes and their pods that synth knows. */
export function* remoteBlocks({
  remoteNetworkConfig,
}: EksClusterProps): Iterable<[prop: string, block: string]> {
  for (const kind of ["remoteNodeNetworks", "remotePodNetworks"] as const) {
    for (const [index, block] of knownItems(remoteNetworkConfig?.[kind]?.cidrs))
      yield [propPath("remoteNetworkConfig", kind, "cidrs", index), block];
  }
}

function* checkOutpost(props: EksClusterProps): Problems {
  yield* checkArns("outpostConfig.outpostArns", props.outpostConfig?.outpostArns);
  const lacking = [
    "addons",
    "identityProviders",
    "remoteNetworkConfig",
    "computeConfig",
    "createAutoModeIamResources",
    "kmsKey",
    "encryptionConfig",
    "encryptionPolicy",
    "enableKmsKeyRotation",
    "enableIrsa",
    "openidConnectAudiences",
    "includeOidcRootCaThumbprint",
    "customOidcThumbprints",
    "serviceIpv4Cidr",
    "endpointPublicAccess",
  ] as const;
  const fix = "Remove it, or outpostConfig.";
  yield* withoutEffect(
    props,
    lacking.filter((name) => props[name]),
    "in a local cluster on Outposts",
    fix,
  );
  if (props.ipFamily === "ipv6")
    yield error("ipFamily", "is ipv6, which a local cluster on Outposts lacks.", fix);
}

function* checkUsesAccessEntries({ authenticationMode }: EksClusterProps, prop: string): Problems {
  if (authenticationMode === "CONFIG_MAP") {
    yield error(
      prop,
      "needs access entries, which CONFIG_MAP mode lacks.",
      'Set authenticationMode to "API" or "API_AND_CONFIG_MAP".',
    );
  }
}

function* checkPrivate(prop: string, block: string | undefined): Problems {
  const cidr = parseCidr(block);
  if (cidr?.family === "ipv4" && !isPrivate(cidr)) {
    yield error(
      prop,
      `is ${block}, which is not private.`,
      `Give a block inside ${PRIVATE_RANGES.join(", ")}.`,
    );
  }
}

function isPrivate(cidr: Cidr | undefined): boolean {
  return PRIVATE_RANGES.map(parseCidr).some((range) => range && cidr && contains(range, cidr));
}
