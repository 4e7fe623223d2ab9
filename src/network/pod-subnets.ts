// Subnets for pods alone, which the VPC CNI calls custom networking.
import { parseCidr } from "../aws/cidr.js";
import { error, withoutEffect, type Problems } from "../terraform/problem.js";
import type { Layout } from "./layout.js";
import type { Network, RoutedSubnet } from "./subnets.js";
import type { VpcProps } from "./vpc-props.js";

/** The `configurationValues` of the EKS add-on vpc-cni, which are also the values of its chart. */
export type VpcCniConfiguration = {
  /** Turns custom networking on, and has each node take the ENIConfig of its zone. */
  readonly env: Readonly<Record<string, string>>;
  /** One ENIConfig for each zone. They name no security group, so pods get those of their node. */
  readonly eniConfig: Readonly<Record<string, unknown>>;
};

/** The add-on creates the ENIConfigs itself, so they are there before any node, and Terraform needs no access to the cluster. */
export function cniConfiguration(
  { site }: Network,
  subnets: readonly RoutedSubnet[],
): VpcCniConfiguration | undefined {
  if (subnets.length === 0) return undefined;
  // A node's label has the zone's name, even where the program gave its id.
  const byZone = subnets.map(({ id, resource }) => [resource.availabilityZone, { id }]);
  return {
    env: { AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG: "true", ENI_CONFIG_LABEL_DEF: "topology.kubernetes.io/zone" },
    eniConfig: { create: true, region: site.regionName, subnets: Object.fromEntries(byZone) },
  };
}

export function* checkPodSubnets(props: VpcProps, { blocks, zones }: Layout): Problems {
  const [first] = props.secondaryCidrBlocks ?? [];
  const ownBlocks = "Or give the subnets' blocks.";
  if (props.podSubnets === true && first === undefined) {
    const fix = `Give secondaryCidrBlocks, such as ["100.64.0.0/16"]. ${ownBlocks}`;
    yield error("podSubnets", "is true, but there is no secondary block to cut.", fix);
  } else if (blocks.pod.length === 0) {
    const names = ["podSubnetNames", "podSubnetSuffix", "podSubnetTags"] as const;
    yield* withoutEffect(props, names, "without pod subnets", "Remove it, or give podSubnets.");
  } else if (props.podSubnets === true && (zones > 4 || (parseCidr(first)?.bits ?? 16) > 26)) {
    const cause = "is true, which gives each of up to four zones a quarter of a /26 or larger.";
    yield error("podSubnets", cause, `Give a larger secondary block or fewer zones. ${ownBlocks}`);
  } else if (blocks.private.length === 0) {
    yield error("podSubnets", "needs the route tables of private subnets.", "Give privateSubnets.");
  } else if (blocks.pod.length !== Math.min(zones, blocks.private.length) && blocks.pod.length !== zones) {
    const cause = `has ${blocks.pod.length} blocks for ${zones} zones, and a node takes the one ENIConfig of its zone.`;
    yield error("podSubnets", cause, "Give one for each zone.");
  } else if ((props.podSubnetNames ?? blocks.pod).length !== blocks.pod.length) {
    yield error("podSubnetNames", "does not match the number of subnets.", "Give one for each subnet.");
  }
}
