// What synth knows of the subnets that a `Vpc` of the app creates. Any other subnet's id passes every check here.
import type { IConstruct } from "constructs";
import { error, warning, type Problems } from "../terraform/problem.js";
import { known } from "../terraform/expressions/tokens.js";

/** A VPC, as its subnets refer to it. */
interface KnownVpc {
  /** Its construct's path, for messages. */
  readonly path: string;
  readonly id: string;
  readonly blocks: readonly string[];
  readonly hasIpv6: boolean;
}

interface KnownSubnet {
  readonly vpc: KnownVpc;
  readonly tier: "public" | "private" | "intra";
  /** Equal for the subnets of one zone in one VPC, whether or not synth knows that zone's name. */
  readonly zone: string | number;
  /** Whether a node with no address of its own choosing is cut off from AWS's APIs. */
  readonly isCutOff: boolean;
}

const apps = new WeakMap<IConstruct, Map<string, KnownSubnet>>();

export function recordSubnet(scope: IConstruct, id: string, subnet: KnownSubnet): void {
  const { root } = scope.node;
  apps.set(root, (apps.get(root) ?? new Map()).set(id, subnet));
}

/** Those of the subnets that the app creates. */
export function knownSubnets(scope: IConstruct, ids: readonly string[] = []): KnownSubnet[] {
  const subnets = apps.get(scope.node.root);
  return ids.flatMap((id) => subnets?.get(id) ?? []);
}

/** One value for each subnet, equal for those that certainly share a zone. Empty for a list that is a token. */
export function zonesOf(scope: IConstruct, ids: readonly string[]): string[] {
  return (known(ids) ?? []).map((id) => {
    const [subnet] = knownSubnets(scope, [id]);
    return subnet ? `${subnet.vpc.path} ${subnet.zone}` : id;
  });
}

export function* checkOneVpc(
  scope: IConstruct,
  prop: string,
  ids: readonly string[] | undefined,
  vpcId: string | undefined,
): Problems {
  const vpcs = knownSubnets(scope, ids).map(({ vpc }) => vpc);
  if (vpcs.length === 0) return;
  const all = [...(apps.get(scope.node.root)?.values() ?? [])];
  const home = all.find(({ vpc }) => vpc.id === vpcId)?.vpc ?? vpcs[0];
  const stranger = vpcs.find((vpc) => vpc !== home);
  if (stranger) {
    const cause = `has a subnet of ${stranger.path}, but the cluster's VPC is ${home?.path}.`;
    yield error(prop, cause, "Give subnets of one VPC, and that VPC's id.");
  }
}

/** A warning, since the program may add a route or an endpoint of its own. */
export function* checkWayOut(
  scope: IConstruct,
  prop: string,
  ids: readonly string[],
  hasPublicAddress: boolean | undefined,
): Problems {
  const subnet = knownSubnets(scope, ids).find(({ tier, isCutOff }) =>
    tier === "public" && hasPublicAddress !== undefined ? !hasPublicAddress : isCutOff,
  );
  if (!subnet) return;
  const [lack, cure] =
    subnet.tier === "public"
      ? ["in which the nodes get no public address", "set the VPC's mapPublicIpOnLaunch"]
      : ["which has no way out", "set the VPC's endpoints"];
  const cause = `has ${subnet.tier === "intra" ? "an" : "a"} ${subnet.tier} subnet of ${subnet.vpc.path}, ${lack}, so they cannot join.`;
  yield warning("nodes-cut-off", prop, cause, `Give its privateSubnets, or ${cure}.`);
}
