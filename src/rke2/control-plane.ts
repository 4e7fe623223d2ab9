import { LbListener } from "@cdktf/provider-aws/lib/lb-listener/index.js";
import { LbTargetGroup } from "@cdktf/provider-aws/lib/lb-target-group/index.js";
import { Lb } from "@cdktf/provider-aws/lib/lb/index.js";
import { SecurityGroup } from "@cdktf/provider-aws/lib/security-group/index.js";
import type { TerraformResource } from "cdktf";
import { createRule } from "../aws/security-group.js";
import type { AwsSite } from "../aws/site.js";
import type { Tags } from "../aws/tags.js";
import { tf } from "../terraform/expressions/expression.js";
import { isToken } from "../terraform/expressions/tokens.js";
import type { ClusterNames } from "./names.js";
import type { Rke2ClusterProps } from "./props.js";

/** The load balancer, and the security groups around it. */
export interface Rke2NetworkResources {
  readonly loadBalancer: Lb;
  readonly loadBalancerSecurityGroup: SecurityGroup;
  readonly apiTargetGroup: LbTargetGroup;
  readonly supervisorTargetGroup: LbTargetGroup;
  /** On every node. It lets nodes reach each other, and anything outside. */
  readonly clusterSecurityGroup: SecurityGroup;
  /** On the servers. It lets the load balancer in. */
  readonly serverSecurityGroup: SecurityGroup;
}

export interface ControlPlane {
  readonly resources: Rke2NetworkResources;
  /** The rules and listeners, which nothing refers to but every node needs. */
  readonly paths: readonly TerraformResource[];
}

const PORTS = { api: 6443, supervisor: 9345 };
const EVERYTHING = { protocol: "-1", fromPort: 0, toPort: 0 };
const OUTBOUND = { ...EVERYTHING, type: "egress", cidrBlocks: ["0.0.0.0/0"] } as const;

export function createControlPlane(
  site: AwsSite,
  props: Rke2ClusterProps,
  clusterName: string,
  names: ClusterNames,
): ControlPlane {
  const group = (id: string, name: string, description: string, tags?: Tags): SecurityGroup =>
    site.resource(SecurityGroup, id, { name, description, vpcId: props.vpcId, tags: site.tagsOver(tags) });
  const shared = `Shared ${clusterName} cluster security group`;
  const cluster = group("cluster", names.clusterSecurityGroup, shared, { shared: "true" });
  const server = group("server", names.serverSecurityGroup, `${clusterName} rke2 server node pool`);
  const front = group(
    "controlplane",
    names.loadBalancerSecurityGroup,
    `${names.loadBalancerSecurityGroup} sg`,
  );
  const loadBalancer = createLoadBalancer(site, props, names.loadBalancer, front);
  const paths: TerraformResource[] = [
    createRule(site, ["cluster", "shared"], cluster.id, {
      ...EVERYTHING,
      self: true,
      description: `Allow all inbound traffic between ${clusterName} cluster nodes`,
    }),
    createRule(site, ["cluster", "egress"], cluster.id, {
      ...OUTBOUND,
      description: "Allow all outbound traffic",
    }),
    createRule(site, ["controlplane", "egress"], front.id, OUTBOUND),
  ];

  const serve = (key: keyof typeof PORTS, name: string): LbTargetGroup => {
    const port = PORTS[key];
    const range = { fromPort: port, toPort: port };
    const targetGroup = createTargetGroup(site, props, key, name);
    const { controlplaneAllowedCidrs: cidrBlocks = ["0.0.0.0/0"] } = props;
    if (cidrBlocks.length > 0)
      paths.push(createRule(site, ["controlplane", key], front.id, { ...range, cidrBlocks }));
    paths.push(
      createRule(site, ["controlplane", key, "nodes"], front.id, {
        ...range,
        sourceSecurityGroupId: cluster.id,
      }),
      createRule(site, ["server", key], server.id, { ...range, sourceSecurityGroupId: front.id }),
      site.resource(LbListener, key, {
        loadBalancerArn: loadBalancer.arn,
        port,
        protocol: "TCP",
        defaultAction: [{ type: "forward", targetGroupArn: targetGroup.arn }],
        tags: site.tags(),
      }),
    );
    return targetGroup;
  };

  const resources = {
    loadBalancer,
    loadBalancerSecurityGroup: front,
    apiTargetGroup: serve("api", names.apiTargetGroup),
    supervisorTargetGroup: serve("supervisor", names.supervisorTargetGroup),
    clusterSecurityGroup: cluster,
    serverSecurityGroup: server,
  };
  return { resources, paths };
}

function createLoadBalancer(site: AwsSite, props: Rke2ClusterProps, name: string, group: SecurityGroup): Lb {
  const { controlplaneAccessLogsBucket: bucket = "disabled" } = props;
  const enabled = isToken(bucket) ? tf`${bucket} != "disabled"` : true;
  return site.resource(Lb, "controlplane", {
    name,
    loadBalancerType: "network",
    internal: props.controlplaneInternal ?? true,
    subnets: props.lbSubnets ?? props.subnets,
    securityGroups: [group.id],
    enableCrossZoneLoadBalancing: props.controlplaneEnableCrossZoneLoadBalancing ?? true,
    accessLogs: bucket === "disabled" ? undefined : { bucket, enabled },
    tags: site.tags(),
  });
}

function createTargetGroup(
  site: AwsSite,
  { vpcId }: Rke2ClusterProps,
  key: keyof typeof PORTS,
  name: string,
): LbTargetGroup {
  return site.resource(LbTargetGroup, key, {
    name,
    port: PORTS[key],
    protocol: "TCP",
    vpcId,
    // With the client's address kept, a server that reaches itself through the load balancer hangs.
    preserveClientIp: "false",
    // The supervisor listens before its server has joined, so it says nothing of health.
    healthCheck: {
      protocol: "TCP",
      port: String(PORTS.api),
      interval: 10,
      healthyThreshold: 2,
      unhealthyThreshold: 2,
    },
    tags: site.tags(),
  });
}
