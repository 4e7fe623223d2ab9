// Whether nodes can reach the API server, a registry and each other.
import { hasOwnSecurityGroupRules } from "../../aws/declared.js";
import { checkInternetAccess, isIsolated, missingEndpoints, ZONE_NAME } from "../../aws/known-subnets.js";
import { checkGroupCount } from "../../aws/security-group.js";
import { holdsToken, isToken } from "../../terraform/expressions/tokens.js";
import { warning, type Problems } from "../../terraform/problem.js";
import { allows } from "../cluster/open-ports.js";
import type { ClusterState } from "../cluster/state.js";
import type { LaunchSpec } from "./launch-spec.js";
import { securityGroupsOf, subnetsOf } from "./selections.js";
import { cniOf } from "../cluster/cni.js";

/** The EKS guide, "Deploy private clusters with limited internet access". */
const REGISTRY = ["ecr.api", "ecr.dkr"];

/** karpenter-provider-aws#1558 and #6650. */
export function* checkSelectors(launch: LaunchSpec, state: ClusterState): Problems {
  const selections = [
    [launch.subnets, subnetsOf, "subnet", "the Vpc's privateSubnetTags"],
    [launch.securityGroups, securityGroupsOf, "security group", "the cluster's nodeSecurityGroup.tags"],
  ] as const;
  for (const [selection, select, what, where] of selections) {
    if (!selection?.tags.length) continue;
    const { items, isAll } = select(state, launch);
    if (items.length > 0 || !isAll) continue;
    const cause = `selects by tags that no ${what} of the VPC has, so no node launches.`;
    yield warning(
      "selector-matches-nothing",
      selection.prop,
      cause,
      `Add the tags to ${where}, or select by id.`,
    );
  }
}

export function* checkRoutes(launch: LaunchSpec, state: ClusterState): Problems {
  const { scope, kind, subnets: selection, hasPublicAddress } = launch;
  if (!selection) return;
  const { items: subnets } = subnetsOf(state, launch);
  yield* checkInternetAccess(
    scope,
    selection.prop,
    subnets.map(({ id }) => id),
    hasPublicAddress,
  );
  const isolated = subnets.find((subnet) => isIsolated(scope, subnet));
  const missing = missingEndpoints(
    scope,
    isolated,
    kind === "fargate" || kind === "auto-mode" ? REGISTRY : ["ec2", ...REGISTRY],
  );
  if (missing.length > 0) {
    const cause = `has a subnet with no internet access, and ${isolated?.vpc.path} has no endpoint for ${missing.join(" or ")}, so the nodes never become ready.`;
    yield warning(
      "missing-endpoint",
      selection.prop,
      cause,
      "Add it to the Vpc's endpoints.additionalServices.",
    );
  }
  const allowList = state.apiAccess?.publicOnly;
  if (!allowList) return;
  // terraform-aws-eks#1867. The addresses that a Vpc allocates are tokens, so a list without any lacks them.
  const isNotAllowed =
    !holdsToken(allowList) &&
    !allowList.includes("0.0.0.0/0") &&
    subnets.some(({ vpc }) => vpc.allocatesNatAddresses);
  if (!isolated && !isNotAllowed) return;
  const why = isolated
    ? "with no internet access"
    : "whose public address is not in the cluster's endpointPublicAccessCidrs";
  const cause = `has a subnet ${why}, and endpointPrivateAccess is off, so the nodes cannot reach the API server.`;
  yield warning("api-unreachable", selection.prop, cause, "Turn the cluster's endpointPrivateAccess on.");
}

/** AWS keeps five addresses of each subnet, so its first and last /28 can never be a prefix. */
const RESERVED = { addresses: 5, prefixes: 2 };
const PREFIX_SIZE = 16;
/** A node's own address, and the two that the CNI takes for pods on even the smallest type. */
const FEWEST_PER_NODE = 3;

/** The CNI's README, "ENABLE_PREFIX_DELEGATION", and EC2's InsufficientFreeAddressesInSubnet. */
export function* checkSubnetSizes(launch: LaunchSpec, state: ClusterState): Problems {
  const { kind, nodes, subnets: selection } = launch;
  const cni = cniOf(state);
  if (
    !selection ||
    kind === "fargate" ||
    kind === "auto-mode" ||
    !cni.addon ||
    state.cluster.ipFamily !== "ipv4"
  )
    return;
  const { items, isAll } = subnetsOf(state, launch);
  if (!isAll || items.length === 0 || cni.valueAt("env.AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG") !== undefined)
    return;
  const hasPrefixes = cni.isOn("ENABLE_PREFIX_DELEGATION");
  const capacityOf = (size: number): number =>
    hasPrefixes
      ? Math.max(0, size / PREFIX_SIZE - RESERVED.prefixes)
      : Math.floor((size - RESERVED.addresses) / FEWEST_PER_NODE);
  const capacity = items.reduce(
    (sum, { block = "" }) => sum + capacityOf(2 ** (32 - Number(block.split("/")[1]))),
    0,
  );
  const count = nodes?.count ?? 1;
  // The size of a block that is a token is no number.
  if (!(capacity < count)) return;
  const need = hasPrefixes
    ? "the /28 that vpc-cni's ENABLE_PREFIX_DELEGATION gives each"
    : "a few addresses for each";
  const cause = `has subnets with room for ${capacity} nodes, counting ${need}, and ${count} have to fit, so pods get no address.`;
  yield warning("too-few-addresses", selection.prop, cause, "Give the Vpc larger subnets.");
}

export function* checkZones(launch: LaunchSpec, state: ClusterState): Problems {
  const { zones, subnets: selection } = launch;
  if (!zones?.value.length || holdsToken(zones.value)) return;
  const { region } = state;
  if (region && zones.value.every((zone) => !zone.startsWith(region))) {
    const cause = `asks for ${zones.value.join(" or ")}, and the cluster's region is ${region}, so no node launches.`;
    return yield warning("no-subnet-in-zone", zones.prop, cause, `Give a zone such as "${region}a".`);
  }
  const { items, isAll } = subnetsOf(state, launch);
  const theirs = items.map(({ zone }) => zone);
  // A zone's id says nothing of its name.
  const isName = (zone: unknown): boolean =>
    typeof zone === "string" && ZONE_NAME.test(zone) && !isToken(zone);
  if (
    !isAll ||
    theirs.length === 0 ||
    !theirs.every(isName) ||
    zones.value.some((zone) => theirs.includes(zone))
  )
    return;
  const cause = `asks for ${zones.value.join(" or ")}, and the subnets of ${selection?.prop} are in ${[...new Set(theirs)].join(", ")}, so no node launches.`;
  yield warning("no-subnet-in-zone", zones.prop, cause, "Give one of those zones, or add a subnet.");
}

export function* checkSecurityGroups(launch: LaunchSpec, state: ClusterState): Problems {
  const { scope, securityGroups: selection } = launch;
  const { cluster, nodeSecurityGroup: shared, apiAccess } = state;
  if (!selection) return;
  const { items, isAll } = securityGroupsOf(state, launch);
  yield* checkGroupCount(selection.prop, Math.max(items.length, new Set(selection.ids).size));
  const clusterTag = `kubernetes.io/cluster/${cluster.name}`;
  // terraform-aws-eks#1986 and #3096.
  if (
    items.includes("primary") &&
    items.includes("node") &&
    shared?.resource.tagsInput?.[clusterTag] !== undefined
  ) {
    const cause = `gives the nodes both the primary and the node security group, which both have the tag ${clusterTag}, so load balancers get no targets.`;
    const fix = `Give the nodes one of them, or set that tag to null in the cluster's nodeSecurityGroup.tags. The cluster's tags go on both groups.`;
    yield warning("two-cluster-security-groups", selection.prop, cause, fix);
  }
  if (!isAll || items.length === 0 || items.includes("primary") || hasOwnSecurityGroupRules(scope)) return;
  if (!items.includes("node")) {
    if (!apiAccess?.admitsOnlyOwnGroups) return;
    const cause =
      "gives the nodes neither the node security group nor the primary one, and the control plane's admits no other, so they cannot join.";
    yield warning(
      "api-unreachable",
      selection.prop,
      cause,
      "Give them one of the two, or add a rule to the cluster's securityGroup.additionalRules.",
    );
  } else if (items.length === 1 && shared) {
    const needs = [
      ["tcp", 443, "cannot reach the API server or a registry, and never become ready"],
      ["udp", 53, "cannot reach CoreDNS on another node"],
    ] as const;
    const closed = needs.find(
      ([protocol, port]) => !allows(shared.rules, { type: "egress", protocol, port }),
    );
    if (!closed) return;
    const cause = `get only the node security group, which has no egress rule for ${closed[0]} port ${closed[1]}, so they ${closed[2]}.`;
    const fix =
      "Turn on the cluster's nodeSecurityGroup.enableRecommendedRules, or add egress rules to its additionalRules.";
    yield warning("no-node-egress", "", `has nodes that ${cause}`, fix);
  }
}
