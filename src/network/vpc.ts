import type { CloudwatchLogGroup } from "@cdktf/provider-aws/lib/cloudwatch-log-group/index.js";
import type { DbSubnetGroup } from "@cdktf/provider-aws/lib/db-subnet-group/index.js";
import type { EgressOnlyInternetGateway } from "@cdktf/provider-aws/lib/egress-only-internet-gateway/index.js";
import type { ElasticacheSubnetGroup } from "@cdktf/provider-aws/lib/elasticache-subnet-group/index.js";
import type { FlowLog } from "@cdktf/provider-aws/lib/flow-log/index.js";
import type { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import type { InternetGateway } from "@cdktf/provider-aws/lib/internet-gateway/index.js";
import type { NatGateway } from "@cdktf/provider-aws/lib/nat-gateway/index.js";
import type { RouteTable } from "@cdktf/provider-aws/lib/route-table/index.js";
import type { Subnet } from "@cdktf/provider-aws/lib/subnet/index.js";
import type { VpcEndpoint } from "@cdktf/provider-aws/lib/vpc-endpoint/index.js";
import { VpcIpv4CidrBlockAssociation } from "@cdktf/provider-aws/lib/vpc-ipv4-cidr-block-association/index.js";
import { Vpc as VpcResource } from "@cdktf/provider-aws/lib/vpc/index.js";
import { Construct } from "constructs";
import { AwsSite } from "../aws/site.js";
import { tf } from "../terraform/expressions/expression.js";
import { readProps } from "../terraform/props/props.js";
import { createDatabaseRoutes, createSubnetGroups } from "./data-subnets.js";
import { adoptDefaults } from "./default-resources.js";
import { createEndpoints } from "./endpoints.js";
import { createFlowLog } from "./flow-log.js";
import { blockSettings, givenCidr } from "./ipam.js";
import { byKind, layoutOf, type SubnetKind } from "./layout.js";
import { cniConfiguration, type VpcCniConfiguration } from "./pod-subnets.js";
import {
  associate,
  createEgressOnlyGateway,
  createInternetGateway,
  createNatGateways,
  createTables,
  type Table,
} from "./routing.js";
import { SHAPES } from "./shapes.generated.js";
import { createSubnets, recordSubnets, zoneChooser, type Network } from "./subnets.js";
import { checkVpc, checkZones } from "./vpc-checks.js";
import type { VpcProps } from "./vpc-props.js";

/** The resources of a `Vpc`, for `addOverride` and `dependsOn`. */
export interface VpcResources {
  readonly vpc: VpcResource;
  readonly subnets: Readonly<
    Record<"public" | "private" | "intra" | "database" | "elasticache" | "pod", readonly Subnet[]>
  >;
  /** Subnets that share the private route tables have none here. */
  readonly routeTables: Readonly<
    Record<"public" | "private" | "intra" | "database" | "elasticache", readonly RouteTable[]>
  >;
  readonly internetGateway?: InternetGateway;
  readonly egressOnlyInternetGateway?: EgressOnlyInternetGateway;
  readonly natGateways: readonly NatGateway[];
  readonly endpoints: Readonly<Record<string, VpcEndpoint>>;
  readonly databaseSubnetGroup?: DbSubnetGroup;
  readonly elasticacheSubnetGroup?: ElasticacheSubnetGroup;
  readonly flowLog?: FlowLog;
  readonly flowLogGroup?: CloudwatchLogGroup;
  readonly flowLogRole?: IamRole;
}

/** A VPC for clusters, with the resources of terraform-aws-vpc. */
export class Vpc extends Construct {
  /** The VPC's id. */
  readonly vpcId: string;
  /** The VPC's ARN. */
  readonly vpcArn: string;
  /** Its first IPv4 block. */
  readonly vpcCidrBlock: string;
  /** Its IPv6 block, with `enableIpv6`. */
  readonly vpcIpv6CidrBlock?: string;
  /** The zones, in the order of the subnets. */
  readonly azs: string[];
  /** The public subnets' ids. Whatever uses one waits for its routes. */
  readonly publicSubnets: string[];
  /** The private subnets' ids. Whatever uses one waits for its NAT route and the endpoints. */
  readonly privateSubnets: string[];
  /** The intra subnets' ids. */
  readonly intraSubnets: string[];
  /** The public subnets' IPv4 blocks. */
  readonly publicSubnetsCidrBlocks: string[];
  /** The private subnets' IPv4 blocks. */
  readonly privateSubnetsCidrBlocks: string[];
  /** The intra subnets' IPv4 blocks. */
  readonly intraSubnetsCidrBlocks: string[];
  /** The id of the public route table, if there is one. */
  readonly publicRouteTableIds: string[];
  /** The ids of the private route tables. */
  readonly privateRouteTableIds: string[];
  /** The id of the intra route table, if there is one. */
  readonly intraRouteTableIds: string[];
  /** The database subnets' ids. */
  readonly databaseSubnets: string[];
  /** Their IPv4 blocks. */
  readonly databaseSubnetsCidrBlocks: string[];
  /** The ids of the route tables that they use. */
  readonly databaseRouteTableIds: string[];
  /** The name of their subnet group, if there is one. */
  readonly databaseSubnetGroupName?: string;
  /** The ElastiCache subnets' ids. */
  readonly elasticacheSubnets: string[];
  /** Their IPv4 blocks. */
  readonly elasticacheSubnetsCidrBlocks: string[];
  /** The ids of the route tables that they use. */
  readonly elasticacheRouteTableIds: string[];
  /** The name of their subnet group, if there is one. */
  readonly elasticacheSubnetGroupName?: string;
  /** The pod subnets' ids. */
  readonly podSubnets: string[];
  /** Their IPv4 blocks. */
  readonly podSubnetsCidrBlocks: string[];
  /** With pod subnets: the `configurationValues` with which the cluster's vpc-cni add-on puts pods there. */
  readonly vpcCniConfiguration?: VpcCniConfiguration;
  /** The flow log's id. */
  readonly vpcFlowLogId?: string;
  /** The ARN of the flow log's destination. */
  readonly vpcFlowLogDestinationArn?: string;
  /** The ARN of the role that delivers the flow log. */
  readonly vpcFlowLogCloudwatchIamRoleArn?: string;
  /** The NAT gateways' ids. */
  readonly natgwIds: string[];
  /** The addresses that private subnets have on the internet. */
  readonly natPublicIps: string[];
  /** The underlying resources. */
  readonly resources: VpcResources;

  constructor(scope: Construct, id: string, input: VpcProps) {
    super(scope, id);
    const props = readProps(this, SHAPES, "VpcProps", input);
    const site = new AwsSite(this, props);
    const [vpc, network] = createNetwork(site, props);
    const { layout } = network;
    site.check(checkVpc(props, layout), checkZones(props, site.knownRegion));
    site.guard(vpc);
    adoptDefaults(network, vpc);
    const subnets = byKind((tier) => createSubnets(network, tier));
    const tables = byKind((tier) => createTables(network, tier));
    const internetGateway = tables.public[0] && createInternetGateway(network, tables.public[0]);
    const routedPublic = associate(network, "public", subnets.public, tables.public);
    this.publicSubnets = routedPublic.map(({ id }) => id);

    const nat =
      layout.hasNat && internetGateway
        ? createNatGateways(network, tables.private, this.publicSubnets, internetGateway)
        : [];
    const natGateways = nat.map(({ gateway }) => gateway);
    const egressOnlyInternetGateway = props.enableIpv6
      ? createEgressOnlyGateway(network, tables.private)
      : undefined;
    const gateways = { internet: internetGateway, egressOnly: egressOnlyInternetGateway, nat: natGateways };
    createDatabaseRoutes(network, tables.database, gateways);
    const tablesOf = (kind: SubnetKind): Table[] =>
      tables[kind].length > 0 || subnets[kind].length === 0 ? tables[kind] : tables.private;
    const inner = subnets.private.length > 0 ? subnets.private : subnets.intra;
    const endpointOptions = props.endpoints === true ? {} : props.endpoints;
    const endpoints = endpointOptions
      ? createEndpoints(network, endpointOptions, inner, [...tables.private, ...tables.intra])
      : {};
    const routed = byKind((tier) =>
      tier === "public"
        ? routedPublic
        : associate(network, tier, subnets[tier], tablesOf(tier), Object.values(endpoints)),
    );
    this.privateSubnets = routed.private.map(({ id }) => id);
    this.intraSubnets = routed.intra.map(({ id }) => id);
    this.databaseSubnets = routed.database.map(({ id }) => id);
    this.elasticacheSubnets = routed.elasticache.map(({ id }) => id);
    this.podSubnets = routed.pod.map(({ id }) => id);
    this.vpcCniConfiguration = cniConfiguration(network, routed.pod);
    const groups = createSubnetGroups(network, {
      database: this.databaseSubnets,
      elasticache: this.elasticacheSubnets,
    });
    const logging = createFlowLog(network, vpc.id);
    this.vpcId = vpc.id;
    recordSubnets(network, this.vpcId, routed, Object.keys(endpoints));

    const routeTables = byKind((tier) => tables[tier].map(({ resource }) => resource));
    this.resources = {
      vpc,
      subnets,
      routeTables,
      internetGateway,
      egressOnlyInternetGateway,
      natGateways,
      endpoints,
      ...groups,
      ...logging,
    };
    this.vpcArn = vpc.arn;
    this.vpcCidrBlock = layout.cidr;
    this.vpcIpv6CidrBlock = props.enableIpv6 ? vpc.ipv6CidrBlock : undefined;
    this.azs = Array.from({ length: layout.zones }, (_, index) => network.zone(index));
    this.publicSubnetsCidrBlocks = [...layout.blocks.public];
    this.privateSubnetsCidrBlocks = [...layout.blocks.private];
    this.intraSubnetsCidrBlocks = [...layout.blocks.intra];
    this.publicRouteTableIds = routeTables.public.map((table) => table.id);
    this.privateRouteTableIds = routeTables.private.map((table) => table.id);
    this.intraRouteTableIds = routeTables.intra.map((table) => table.id);
    this.databaseSubnetsCidrBlocks = [...layout.blocks.database];
    this.elasticacheSubnetsCidrBlocks = [...layout.blocks.elasticache];
    this.podSubnetsCidrBlocks = [...layout.blocks.pod];
    this.databaseRouteTableIds = tablesOf("database").map(({ resource }) => resource.id);
    this.elasticacheRouteTableIds = tablesOf("elasticache").map(({ resource }) => resource.id);
    this.databaseSubnetGroupName = groups.databaseSubnetGroup?.name;
    this.elasticacheSubnetGroupName = groups.elasticacheSubnetGroup?.name;
    this.vpcFlowLogId = logging.flowLog?.id;
    this.vpcFlowLogDestinationArn = logging.flowLog?.logDestination;
    this.vpcFlowLogCloudwatchIamRoleArn = props.flowLogCloudwatchIamRoleArn ?? logging.flowLogRole?.arn;
    this.natgwIds = natGateways.map((gateway) => gateway.id);
    this.natPublicIps = nat.map(({ publicIp }) => publicIp);
  }
}

function createNetwork(site: AwsSite, props: VpcProps): [VpcResource, Network] {
  const vpc = site.resource(VpcResource, [], {
    ...blockSettings(props),
    enableDnsHostnames: true,
    enableDnsSupport: true,
    tags: site.tagsOver({ Name: props.name }, props.vpcTags),
  });
  const layout = layoutOf(props, givenCidr(props) ?? vpc.cidrBlock);
  const blocks = (props.secondaryCidrBlocks ?? []).map((cidrBlock, index) =>
    site.resource(VpcIpv4CidrBlockAssociation, String(index), { vpcId: vpc.id, cidrBlock }),
  );
  // A subnet may lie in any of the blocks, so the id that it gets refers to them all.
  const vpcId = blocks.length > 0 ? tf`${blocks.map((block) => block.vpcId)}[0]`.asString : vpc.id;
  return [
    vpc,
    { site, props, layout, vpcId, ipv6CidrBlock: vpc.ipv6CidrBlock, zone: zoneChooser(site, props) },
  ];
}
