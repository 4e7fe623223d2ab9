// What synth knows of the subnets that a `Vpc` of the app creates. Any other subnet's id passes every check here.
import { TerraformStack, type TerraformResource } from "cdktf";
import type { IConstruct } from "constructs";
import { error, warning, type Problems } from "../terraform/problem.js";
import { known } from "../terraform/expressions/tokens.js";
import { stateOf } from "../terraform/synth/app-state.js";
import { declaredByUser } from "./declared.js";

/** A VPC, as its subnets refer to it. */
interface KnownVpc {
  /** Its construct's path, for messages. */
  readonly path: string;
  readonly id: string;
  readonly blocks: readonly string[];
  readonly hasIpv6: boolean;
  /** The services that it has endpoints for. Undefined if it has none at all. */
  readonly endpoints?: readonly string[];
  /** Whether its NAT gateways have addresses that are unknown until the apply. */
  readonly allocatesNatAddresses: boolean;
}

export interface KnownSubnet {
  readonly id: string;
  /** Its IPv4 block. */
  readonly block?: string;
  readonly vpc: KnownVpc;
  readonly tier: "public" | "private" | "intra" | "database" | "elasticache" | "pod";
  /** Equal for the subnets of one zone in one VPC, whether or not synth knows that zone's name. */
  readonly zone: string | number;
  /** True if a node without a public IP cannot reach AWS APIs from this subnet. */
  readonly cannotReachAws: boolean;
  readonly hasInternetRoute: boolean;
  /** The subnet itself. Its id waits for no route. */
  readonly resource: TerraformResource & { readonly id: string };
  /** Its route table association, which waits for the routes and endpoints. */
  readonly association: TerraformResource;
}

/** A zone's name starts like a region's ("eu-"), and its id does not ("euw1-"). */
export const ZONE_NAME = /^[a-z]+-/;

function subnetsOf(scope: IConstruct): Map<string, KnownSubnet> {
  return stateOf(scope.node.root, "subnets", () => new Map<string, KnownSubnet>());
}

export function recordSubnet(scope: IConstruct, subnet: KnownSubnet): void {
  subnetsOf(scope).set(subnet.id, subnet);
}

/** Those of the subnets that the app creates. */
export function knownSubnets(scope: IConstruct, ids: readonly string[] = []): KnownSubnet[] {
  return ids.flatMap((id) => subnetsOf(scope).get(id) ?? []);
}

export function allKnownSubnets(scope: IConstruct): KnownSubnet[] {
  return [...subnetsOf(scope).values()];
}

/** True if the subnet has no internet access, and the program adds no route that could give it any. Ask at synth. */
export function isIsolated(scope: IConstruct, subnet: KnownSubnet): boolean {
  return !subnet.hasInternetRoute && declaredByUser(scope, "aws_route").length === 0;
}

/** Those of the services that a VPC with endpoints has none for. A VPC with no endpoints gives its own warning. Ask at synth. */
export function missingEndpoints(
  scope: IConstruct,
  subnet: KnownSubnet | undefined,
  services: readonly string[],
): string[] {
  const { endpoints } = subnet?.vpc ?? {};
  if (!endpoints || declaredByUser(scope, "aws_vpc_endpoint").length > 0) return [];
  return [...new Set(services)].filter(
    (service) => !endpoints.some((each) => each === service || each.endsWith(`.${service}`)),
  );
}

/**
 * The same ids, for something that needs no route and so need not wait for a NAT gateway. An id from another
 * stack stays as it is: that stack is applied first anyway, and has an output for it already.
 */
export function withoutRoutes(scope: IConstruct, ids: readonly string[]): readonly string[] {
  const ownId = (id: string): string => {
    const subnet = subnetsOf(scope).get(id)?.resource;
    return subnet && TerraformStack.of(subnet) === TerraformStack.of(scope) ? subnet.id : id;
  };
  return known(ids)?.map(ownId) ?? ids;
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
  const all = [...subnetsOf(scope).values()];
  const own = all.find(({ vpc }) => vpc.id === vpcId)?.vpc ?? vpcs[0];
  const other = vpcs.find((vpc) => vpc !== own);
  if (other) {
    const cause = `has a subnet of ${other.path}, but the cluster's VPC is ${own?.path}.`;
    yield error(prop, cause, "Give subnets of one VPC, and that VPC's id.");
  }
}

/** A warning, since the program may add a route or an endpoint of its own. */
export function* checkInternetAccess(
  scope: IConstruct,
  prop: string,
  ids: readonly string[],
  hasPublicAddress: boolean | undefined,
): Problems {
  const subnet = knownSubnets(scope, ids).find(({ tier, cannotReachAws }) =>
    tier === "public" && hasPublicAddress !== undefined ? !hasPublicAddress : cannotReachAws,
  );
  if (!subnet) return;
  const [reason, fix] =
    subnet.tier === "public"
      ? ["in which the nodes get no public address", "set the VPC's mapPublicIpOnLaunch"]
      : ["which has no internet access", "set the VPC's endpoints"];
  const cause = `has ${/^[ie]/.test(subnet.tier) ? "an" : "a"} ${subnet.tier} subnet of ${subnet.vpc.path}, ${reason}, so they cannot join.`;
  yield warning("nodes-cut-off", prop, cause, `Give its privateSubnets, or ${fix}.`);
}
