import { expect, it } from "vitest";
import { Vpc } from "../../src/index.js";
import { stateOf, under } from "./old-states.js";
import { jsonOf, migrate } from "./support.js";

const azs = ["eu-west-1a", "eu-west-1b"];
const subnets = (tier: string, start: number) =>
  Object.fromEntries(
    azs.map((availability_zone, index) => [
      `aws_subnet.${tier}[${index}]`,
      {
        id: `subnet-${start + index}`,
        vpc_id: "vpc-1",
        cidr_block: `10.0.${start + index}.0/24`,
        availability_zone,
      },
    ]),
  );

const STATE = stateOf(
  under("module.vpc", {
    "aws_vpc.this[0]": {
      id: "vpc-1",
      cidr_block: "10.0.0.0/16",
      ipv4_ipam_pool_id: "ipam-pool-1",
      tags: { Name: "prod" },
    },
    ...subnets("database", 10),
    ...subnets("elasticache", 20),
    "aws_db_subnet_group.database[0]": { id: "data", name: "data" },
    "aws_elasticache_subnet_group.elasticache[0]": { id: "prod", name: "prod" },
    "aws_flow_log.this[0]": {
      id: "fl-1",
      vpc_id: "vpc-1",
      traffic_type: "REJECT",
      log_destination_type: "s3",
      log_destination: "arn:aws:s3:::flows",
      max_aggregation_interval: 600,
      destination_options: [
        { file_format: "parquet", hive_compatible_partitions: false, per_hour_partition: true },
      ],
    },
  }),
);

it("its advice leads from a bare Vpc to one that keeps data subnets, a flow log and an IPAM pool", async () => {
  const props = { name: "prod", azs, publicSubnets: [] };
  const run = () =>
    migrate(
      STATE,
      jsonOf((stack) => new Vpc(stack, "vpc", props)),
    );
  // The first round brings the resources, and the second their settings.
  for (let round = 0; round < 2; round++) {
    const { exitCode, report } = await run();
    expect(exitCode).toBe(1);
    for (const { fix } of report.findings) Object.assign(props, fix?.props);
  }
  expect(props).toMatchObject({
    ipv4IpamPoolId: "ipam-pool-1",
    databaseSubnets: ["10.0.10.0/24", "10.0.11.0/24"],
    databaseSubnetGroupName: "data",
    flowLogTrafficType: "REJECT",
    flowLogFileFormat: "parquet",
  });
  const { exitCode, report } = await run();
  expect({ exitCode, paired: report.paired.length }).toEqual({ exitCode: 0, paired: 8 });
});
