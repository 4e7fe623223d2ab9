import { describe, expect, it } from "vitest";
import { contains, overlaps, parseCidr } from "../../src/aws/cidr.js";
import { Vpc } from "../../src/index.js";
import { SHAPES } from "../../src/network/shapes.generated.js";
import { testEveryProp } from "../support/every-prop.js";
import { newStack, problemsOf, resourcesOf, synthJson, warningsOf } from "../support/synth.js";
import { VPCS } from "./vpc-examples.js";

function build(props: object = {}) {
  const stack = newStack();
  const vpc = new Vpc(stack, "vpc", { name: "prod", ...props });
  const json = synthJson(stack);
  return { vpc, json, count: (type: string) => Object.keys(resourcesOf(json, type)).length };
}

const zones = (count: number) => [..."abcdefghi"].slice(0, count).map((letter) => `eu-west-1${letter}`);
const blocksOf = (vpc: Vpc) => [
  vpc.privateSubnetsCidrBlocks,
  vpc.publicSubnetsCidrBlocks,
  vpc.intraSubnetsCidrBlocks,
];

describe("Vpc", () => {
  const render = (props: object) => JSON.stringify(build({ name: undefined, ...props }).json);
  testEveryProp({
    shapes: SHAPES,
    type: "VpcProps",
    examples: VPCS,
    render,
    elsewhere: /^(provider|dependsOn)$/,
  });

  it("cuts subnets for three zones, with one NAT gateway and the load balancers' tags", () => {
    const { vpc, json, count } = build({ cidr: "10.0.0.0/16" });
    expect(blocksOf(vpc)).toEqual([
      ["10.0.0.0/20", "10.0.16.0/20", "10.0.32.0/20"],
      ["10.0.48.0/24", "10.0.49.0/24", "10.0.50.0/24"],
      ["10.0.52.0/24", "10.0.53.0/24", "10.0.54.0/24"],
    ]);
    expect([count("aws_nat_gateway"), count("aws_route_table")]).toEqual([1, 3]);
    const subnets = resourcesOf(json, "aws_subnet");
    expect(subnets.vpc__public__0.tags["kubernetes.io/role/elb"]).toBe("1");
    expect(subnets.vpc__private__2.tags["kubernetes.io/role/internal-elb"]).toBe("1");
  });

  it("cuts a small block into subnets that a load balancer fits in", () => {
    expect(blocksOf(build({ cidr: "10.0.0.0/22" }).vpc).map(([first]) => first)).toEqual([
      "10.0.0.0/24",
      "10.0.3.0/27",
      "10.0.3.128/27",
    ]);
  });

  it.each([16, 17, 18, 19, 20, 21, 22])(
    "cuts a /%i so that nothing overlaps, and a new zone moves nothing",
    (bits) => {
      const cidr = `10.8.0.0/${bits}`;
      const most = bits < 20 ? 8 : 3;
      const all = blocksOf(build({ cidr, azs: zones(most), enableIpv6: true }).vpc);
      expect(blocksOf(build({ cidr, azs: zones(2) }).vpc)).toEqual(all.map((blocks) => blocks.slice(0, 2)));
      const ranges = all.flat().map((block) => parseCidr(block)!);
      expect(ranges.filter((range) => contains(parseCidr(cidr)!, range) && range.bits <= 27)).toHaveLength(
        most * 3,
      );
      for (const range of ranges) expect(ranges.filter((other) => overlaps(range, other))).toEqual([range]);
    },
  );

  it.each<[object, number, number]>([
    [{ oneNatGatewayPerAz: true }, 3, 5],
    [{ enableNatGateway: false, endpoints: true }, 0, 3],
    [{ publicSubnets: ["10.0.0.0/24"], privateSubnets: ["10.0.1.0/24", "10.0.2.0/24"] }, 0, 3],
  ])("with %j has %i NAT gateways and %i route tables", (props, gateways, tables) => {
    const { count } = build(props);
    expect([count("aws_nat_gateway"), count("aws_route_table")]).toEqual([gateways, tables]);
  });

  it("gives out subnets only through associations that wait for internet access", () => {
    const { json } = build({ enableIpv6: true, endpoints: { services: ["sts"] } });
    expect(resourcesOf(json, "aws_route_table_association").vpc__private__1.depends_on).toEqual([
      "aws_route.vpc__egress-ipv6__0",
      "aws_route.vpc__nat64__0",
      "aws_route.vpc__nat__0",
      "aws_vpc_endpoint.vpc__s3",
      "aws_vpc_endpoint.vpc__sts",
    ]);
    expect(resourcesOf(json, "aws_nat_gateway").vpc__nat__0.subnet_id).toBe(
      "${aws_route_table_association.vpc__public__0.subnet_id}",
    );
  });

  it.each<[object, string]>([
    [{ cidr: "10.0.0.0/8" }, "from /16 to /28"],
    [{ cidr: "10.0.0.0" }, "is not a CIDR block"],
    [{ cidr: "010.0.0.0/16" }, "is not a CIDR block"],
    [{ cidr: "10.0.0.0/24" }, "too small to cut"],
    [{ azs: zones(9) }, "azs has 9 zones"],
    [{ intraSubnets: ["10.1.0.0/24"] }, "intraSubnets[0] is 10.1.0.0/24, which is outside"],
    [{ publicSubnets: ["10.0.0.0/20"], intraSubnets: ["10.0.1.0/24"] }, "overlaps publicSubnets[0]"],
    [
      { intraSubnets: ["10.0.0.0/24"], publicSubnetTags: {} },
      "publicSubnetTags has no effect without public subnets",
    ],
    [{ publicSubnetNames: ["a"] }, "has 1 items for 3 subnets"],
    [{ privateSubnetIpv6Prefixes: [1, 2, 3] }, "has no effect without enableIpv6"],
    [{ enableIpv6: true, privateSubnetIpv6Prefixes: [2, 10, 11] }, "is 2, which another subnet has"],
    [{ privateSubnets: ["10.0.0.0/24"], enableNatGateway: true }, "needs a public subnet"],
    [{ singleNatGateway: true, oneNatGatewayPerAz: true }, "contradicts"],
    [{ enableNatGateway: false, natEipTags: {} }, "natEipTags has no effect without NAT"],
    [{ externalNatIpIds: ["a", "b"] }, "has 2 items for 1 gateways"],
    [{ publicSubnets: ["10.0.0.0/24"], endpoints: true }, "endpoints needs private or intra subnets"],
  ])("refuses: $1", (props, message) => {
    expect(problemsOf((stack) => new Vpc(stack, "vpc", { name: "v", ...props }))).toEqual([
      expect.stringContaining(message),
    ]);
  });

  it("warns of private subnets with no internet access", () => {
    expect(warningsOf((stack) => new Vpc(stack, "vpc", { name: "v", enableNatGateway: false }))).toEqual([
      expect.stringContaining("no-egress"),
    ]);
  });
});
