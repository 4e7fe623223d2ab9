import { join } from "node:path";
import {
  AwsEbsCsiDriver,
  AwsForFluentBit,
  AwsLoadBalancerController,
  ExternalDns,
  ExternalSecrets,
  KubePrometheusStack,
  MetricsServer,
  NvidiaDevicePlugin,
  type ICluster,
  type Vpc,
} from "cdktf-aws-clusters";
import type { Construct } from "constructs";
import { ON_SYSTEM_NODES } from "./cluster.js";
import { addPools } from "./pools.js";
import type { Environment } from "./settings.js";
import { EnvironmentStack } from "./stack.js";
import { addTeams } from "./teams.js";

/** All that runs in the cluster. The library works out what waits for what. */
export class AddonsStack extends EnvironmentStack {
  constructor(scope: Construct, env: Environment, vpc: Vpc, cluster: ICluster) {
    super(scope, env, "addons");
    const system = { cluster, ...ON_SYSTEM_NODES };

    addPools(this, env, cluster);
    new NvidiaDevicePlugin(this, "gpus", { cluster });

    new AwsLoadBalancerController(this, "ingress", system);
    new ExternalDns(this, "dns", {
      ...system,
      route53ZoneArns: [`arn:aws:route53:::hostedzone/${env.dns.zoneId}`],
      values: { domainFilters: [env.dns.domain], txtOwnerId: env.name },
    });
    // It has no role of its own: each team's store reads with that team's.
    new ExternalSecrets(this, "secrets", { ...system, iamRole: false });
    new AwsEbsCsiDriver(this, "storage", { cluster, storageClass: {} });

    new AwsForFluentBit(this, "logs", {
      cluster,
      cloudwatchLogGroup: { retentionInDays: env.logRetentionDays },
    });
    new MetricsServer(this, "metrics", system);
    const monitoring = new KubePrometheusStack(this, "monitoring", {
      cluster,
      valuesFile: join(__dirname, "monitoring.yaml"),
    });

    // Only Prometheus and the public load balancers reach a team's pods from outside.
    addTeams(this, env, cluster, {
      fromNamespaces: [monitoring.namespace],
      fromCidrs: vpc.publicSubnetsCidrBlocks,
    });
  }
}
