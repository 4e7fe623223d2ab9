import { describe, expect, it } from "vitest";
import { contains, overlaps, parseCidr } from "../../src/aws/cidr.js";
import { Vpc, type VpcProps } from "../../src/index.js";
import { newCluster } from "../kubernetes/fixtures.js";
import {
  documentOf,
  newApp,
  newStack,
  onlyResource,
  problemsOf,
  synthJson,
  warningsOf,
} from "../support/synth.js";

type Props = Partial<VpcProps>;

const PODS = { secondaryCidrBlocks: ["100.64.0.0/16"], podSubnets: true };
const DATA = { databaseSubnets: true, elasticacheSubnets: true };
const zones = (count: number) => [..."abcdefgh"].slice(0, count).map((letter) => `eu-west-1${letter}`);

function jsonOf(props: Props): any {
  const stack = newStack();
  new Vpc(stack, "vpc", { name: "Prod", ...props });
  return synthJson(stack);
}

it.each([
  ["10.0.0.0/16", 8],
  ["10.0.0.0/19", 8],
  ["10.0.0.0/20", 3],
  ["10.0.0.0/21", 3],
])("cuts data subnets from %s for %i zones, and changes no other resource", (cidr, count) => {
  const base = { cidr, azs: zones(count), enableIpv6: true };
  const { resource } = jsonOf({ ...base, ...DATA });
  expect(resource).toMatchObject(jsonOf(base).resource);
  const blocks = Object.values<any>(resource.aws_subnet).map(({ cidr_block }) => parseCidr(cidr_block)!);
  expect(blocks).toHaveLength(5 * count);
  for (const block of blocks) {
    expect(contains(parseCidr(cidr)!, block) && block.bits <= 28).toBe(true);
    expect(blocks.filter((other) => overlaps(block, other))).toHaveLength(1);
  }
});

it("routes data and pod subnets through their zone's private table, unless they have their own", () => {
  const { resource } = jsonOf({
    ...DATA,
    ...PODS,
    oneNatGatewayPerAz: true,
    createElasticacheSubnetRouteTable: true,
  });
  const tableOf = (name: string) => resource.aws_route_table_association[`vpc__${name}__2`].route_table_id;
  expect(["database", "pod", "elasticache"].map(tableOf)).toEqual(
    ["private__2", "private__2", "elasticache__0"].map((name) => `\${aws_route_table.vpc__${name}.id}`),
  );
  expect(resource.aws_db_subnet_group.vpc).toMatchObject({
    name: "prod",
    description: "Database subnet group for Prod",
  });
});

it("gives a cluster in another stack an ENIConfig for each zone, with no warning", () => {
  const app = newApp();
  const vpc = new Vpc(newStack({ app, id: "network" }), "vpc", { name: "prod", ...PODS });
  const stack = newStack({ app });
  const addons = {
    coredns: {},
    "kube-proxy": {},
    "vpc-cni": { configurationValues: vpc.vpcCniConfiguration },
  };
  expect(
    warningsOf(() => newCluster(stack, { vpcId: vpc.vpcId, subnetIds: vpc.privateSubnets, addons }), stack),
  ).toEqual([]);
  const json = synthJson(stack);
  const { eniConfig } = documentOf(json, json.resource.aws_eks_addon["eks__vpc-cni"].configuration_values);
  expect(Object.entries(eniConfig.subnets)).toEqual(
    [0, 1, 2].map((zone) => [
      expect.stringMatching(`remote_state.*pod__${zone}availability_zone`),
      { id: expect.stringMatching(`remote_state.*pod__${zone}subnet_id`) },
    ]),
  );
  expect(vpc.podSubnetsCidrBlocks).toEqual(["100.64.0.0/18", "100.64.64.0/18", "100.64.128.0/18"]);
});

it("cuts subnets from the block that a pool chooses, by the layout of its size", () => {
  const json = jsonOf({ ipv4IpamPoolId: "ipam-pool-1", ipv4NetmaskLength: 20 });
  expect(onlyResource(json, "aws_vpc")).not.toHaveProperty("cidr_block");
  expect(onlyResource(json, "aws_vpc")).not.toHaveProperty("lifecycle");
  expect(json.resource.aws_subnet.vpc__private__1.cidr_block).toBe(
    "${cidrsubnet(aws_vpc.vpc.cidr_block, 2, 1)}",
  );
});

describe("refuses", () => {
  const flows = { enableFlowLog: true };
  const s3 = { ...flows, flowLogDestinationType: "s3", flowLogDestinationArn: "arn:aws:s3:::logs" } as const;
  it.each<[Props, string]>([
    [{ databaseSubnets: ["10.0.1.0/24", "10.0.200.0/24"] }, "overlaps the private subnet 10.0.0.0/20"],
    [{ databaseSubnets: ["10.0.200.0/24"] }, "RDS needs two"],
    [{ cidr: "10.0.0.0/22", databaseSubnets: true }, "takes a /21 or larger"],
    [{ name: "prod_eu", elasticacheSubnets: true }, 'elasticacheSubnetGroupName is "prod_eu"'],
    [{ databaseSubnetGroupName: "db" }, "has no effect without database subnets"],
    [{ ...DATA, databaseRouteTableTags: {} }, "has no effect without createDatabaseSubnetRouteTable"],
    [{ ...DATA, createDatabaseNatGatewayRoute: true }, "has no effect without a database route table"],
    [{ podSubnets: true }, "no secondary block to cut"],
    [{ ...PODS, azs: zones(5) }, "up to four zones"],
    [{ ...PODS, podSubnets: ["100.64.0.0/18"] }, "has 1 blocks for 3 zones"],
    [{ flowLogTrafficType: "ALL" }, "has no effect without enableFlowLog"],
    [{ ...flows, flowLogDestinationType: "s3" }, "flowLogDestinationArn is required"],
    [{ ...flows, flowLogDestinationArn: "arn:aws:s3:::logs" }, "or set flowLogDestinationType"],
    [{ ...flows, flowLogFileFormat: "parquet" }, "flowLogFileFormat has no effect"],
    [{ ...s3, vpcFlowLogIamRoleName: "a" }, "vpcFlowLogIamRoleName has no effect"],
    [{ ...flows, flowLogMaxAggregationInterval: 300 }, "is neither 60 nor 600"],
    [{ ...flows, flowLogLogFormat: "$${srcaddr}" }, "Terraform's escape"],
    [{ ...flows, flowLogCloudwatchLogGroupRetentionInDays: 10 }, "which CloudWatch refuses"],
    [{ ...flows, vpcFlowLogIamRoleName: "a b" }, 'vpcFlowLogIamRoleName is "a b"'],
    [{ ipv4IpamPoolId: "ipam-pool-1" }, "ipv4NetmaskLength has to be 22 or less"],
    [{ ipv4NetmaskLength: 16 }, "has no effect without ipv4IpamPoolId"],
    [{ enableIpv6: true, ipv6IpamPoolId: "ipam-pool-1", ipv6NetmaskLength: 50 }, "a size that AWS refuses"],
  ])("%j", (props, message) => {
    const problems = problemsOf((stack) => new Vpc(stack, "vpc", { name: "prod", ...props }));
    expect(problems).toEqual([expect.stringContaining(message)]);
  });
});
