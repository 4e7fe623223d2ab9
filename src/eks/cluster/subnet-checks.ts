// Whether a cluster fits the subnets that it is given.
import type { IConstruct } from "constructs";
import { overlaps, parseCidr } from "../../aws/cidr.js";
import { checkOneVpc, knownSubnets, zonesOf } from "../../aws/known-subnets.js";
import { error, type Problems } from "../../terraform/problem.js";
import { ZONES_WITHOUT_EKS } from "../../versions/eks.js";
import { remoteBlocks } from "./checks.js";
import type { EksClusterProps } from "./props.js";

export function* checkClusterSubnets(scope: IConstruct, props: EksClusterProps): Problems {
  for (const prop of ["subnetIds", "controlPlaneSubnetIds"] as const)
    yield* checkOneVpc(scope, prop, props[prop], props.vpcId);
  const prop = props.controlPlaneSubnetIds ? "controlPlaneSubnetIds" : "subnetIds";
  const zones = zonesOf(scope, props[prop] ?? []);
  if (!props.outpostConfig && zones.length > 1 && new Set(zones).size === 1)
    yield error(prop, "has subnets of only one zone.", "The control plane needs subnets in two zones.");

  // The EKS guide, "Subnet requirements for clusters".
  const unsupported = knownSubnets(scope, props[prop]).find(({ zone }) =>
    ZONES_WITHOUT_EKS.includes(String(zone)),
  );
  if (unsupported && !props.outpostConfig) {
    const cause = `has a subnet in ${unsupported.zone}, from the azs of ${unsupported.vpc.path}, where EKS refuses a control plane.`;
    yield error(prop, cause, "Choose another zone, or leave that subnet out of controlPlaneSubnetIds.");
  }

  const vpc = knownSubnets(scope, props[prop])[0]?.vpc;
  if (!vpc) return;
  if (props.ipFamily === "ipv6" && !vpc.hasIpv6)
    yield error("ipFamily", `is ipv6, which ${vpc.path} lacks.`, "Set the VPC's enableIpv6.");
  for (const [path, block] of [["serviceIpv4Cidr", props.serviceIpv4Cidr] as const, ...remoteBlocks(props)]) {
    const own = parseCidr(block);
    const clash = vpc.blocks.map(parseCidr).find((other) => own && other && overlaps(own, other));
    if (!clash) continue;
    const cause = `is ${block}, which overlaps ${clash.network} of ${vpc.path}.`;
    yield error(path, cause, "Give a block outside the VPC.");
  }
}
