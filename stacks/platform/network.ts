import { Vpc } from "cdktf-aws-clusters";
import type { Construct } from "constructs";
import type { Environment } from "./settings.js";
import { EnvironmentStack } from "./stack.js";

/** Three zones with public, private and database subnets, and a flow log. */
export class NetworkStack extends EnvironmentStack {
  readonly vpc: Vpc;

  constructor(scope: Construct, env: Environment) {
    super(scope, env, "network");
    this.vpc = new Vpc(this, "vpc", {
      name: env.name,
      cidr: env.cidr,
      oneNatGatewayPerAz: env.isProduction,
      databaseSubnets: true,
      createDatabaseSubnetRouteTable: true,
      enableFlowLog: true,
      flowLogCloudwatchLogGroupRetentionInDays: env.logRetentionDays,
    });
  }
}
