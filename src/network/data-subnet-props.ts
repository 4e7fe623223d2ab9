import type { Tags } from "../aws/tags.js";

/** A VPC's subnets for RDS and ElastiCache. */
export interface VpcDataSubnetOptions {
  /**
   * The IPv4 blocks of the database subnets, which go to the zones in turn. True cuts them from `cidr`, and moves no other subnet.
   * @default none
   * @literal
   */
  readonly databaseSubnets?: readonly string[] | boolean;
  /**
   * Their `Name` tags, in order.
   * @default "<name>-<suffix>-<zone>"
   * @literal
   */
  readonly databaseSubnetNames?: readonly string[];
  /** The suffix in their default names. @default "db" */
  readonly databaseSubnetSuffix?: string;
  /** Their tags. @default none */
  readonly databaseSubnetTags?: Tags;
  /**
   * For each of them, which /64 of the VPC's IPv6 block it gets, from 0 to 255.
   * @default chosen for you, with `enableIpv6`
   * @literal
   */
  readonly databaseSubnetIpv6Prefixes?: readonly number[];
  /** Whether their interfaces get an IPv6 address. @default true where the prefixes are chosen for you */
  readonly databaseSubnetAssignIpv6AddressOnCreation?: boolean;
  /** Whether their DNS answers with IPv6 addresses for IPv4 hosts. @default true, with `enableIpv6` and NAT */
  readonly databaseSubnetEnableDns64?: boolean;
  /** Whether they get routing of their own, with no internet access. @default false: they share the private subnets' tables, if there are any */
  readonly createDatabaseSubnetRouteTable?: boolean;
  /** Tags for their own route tables. @default none */
  readonly databaseRouteTableTags?: Tags;
  /** Whether to create their subnet group. @default true */
  readonly createDatabaseSubnetGroup?: boolean;
  /** The group's name. @default the VPC's name, in lower case */
  readonly databaseSubnetGroupName?: string;
  /** Tags for the group. @default none */
  readonly databaseSubnetGroupTags?: Tags;
  /** Whether their own route table leads to the internet gateway, for a public database. @default false */
  readonly createDatabaseInternetGatewayRoute?: boolean;
  /** Whether their own route tables lead to the NAT gateways. @default false */
  readonly createDatabaseNatGatewayRoute?: boolean;
  /**
   * The IPv4 blocks of the ElastiCache subnets, which go to the zones in turn. True cuts them from `cidr`, and moves no other subnet.
   * @default none
   * @literal
   */
  readonly elasticacheSubnets?: readonly string[] | boolean;
  /**
   * Their `Name` tags, in order.
   * @default "<name>-<suffix>-<zone>"
   * @literal
   */
  readonly elasticacheSubnetNames?: readonly string[];
  /** The suffix in their default names. @default "elasticache" */
  readonly elasticacheSubnetSuffix?: string;
  /** Their tags. @default none */
  readonly elasticacheSubnetTags?: Tags;
  /**
   * For each of them, which /64 of the VPC's IPv6 block it gets, from 0 to 255.
   * @default chosen for you, with `enableIpv6`
   * @literal
   */
  readonly elasticacheSubnetIpv6Prefixes?: readonly number[];
  /** Whether their interfaces get an IPv6 address. @default true where the prefixes are chosen for you */
  readonly elasticacheSubnetAssignIpv6AddressOnCreation?: boolean;
  /** Whether their DNS answers with IPv6 addresses for IPv4 hosts. @default true, with `enableIpv6` and NAT */
  readonly elasticacheSubnetEnableDns64?: boolean;
  /** Whether they get routing of their own, with no internet access. @default false: they share the private subnets' tables, if there are any */
  readonly createElasticacheSubnetRouteTable?: boolean;
  /** Tags for their own route tables. @default none */
  readonly elasticacheRouteTableTags?: Tags;
  /** Whether to create their subnet group. @default true */
  readonly createElasticacheSubnetGroup?: boolean;
  /** The group's name. @default the VPC's name, in lower case */
  readonly elasticacheSubnetGroupName?: string;
  /** Tags for the group. @default none */
  readonly elasticacheSubnetGroupTags?: Tags;
}
