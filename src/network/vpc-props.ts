import type { AwsProps } from "../aws/site.js";
import type { Tags } from "../aws/tags.js";
import type { VpcDataSubnetOptions } from "./data-subnet-props.js";
import type { VpcFlowLogOptions } from "./flow-log-props.js";
import type { VpcIpamOptions } from "./ipam.js";

/** The endpoints through which nodes reach AWS without a NAT gateway. */
export interface VpcEndpointOptions {
  /**
   * The interface endpoints, by short name ("ecr.api") or whole service name. S3 always gets a gateway endpoint.
   * @default autoscaling, ec2, ecr.api, ecr.dkr, eks, eks-auth, elasticloadbalancing, logs, sqs, ssm and sts
   * @literal
   */
  readonly services?: readonly string[];
  /**
   * Interface endpoints on top of those.
   * @default none
   * @literal
   */
  readonly additionalServices?: readonly string[];
  /** Tags for the endpoints and their security group. @default none */
  readonly tags?: Tags;
}

/** @checked */
export interface VpcProps extends AwsProps, VpcDataSubnetOptions, VpcFlowLogOptions, VpcIpamOptions {
  /**
   * The VPC's name, and the start of its parts' names.
   * @minLength 1
   * @maxLength 200
   */
  readonly name: string;
  /** The VPC's IPv4 block, from /16 to /28. Subnets are cut from /22 and larger. @default "10.0.0.0/16", or the choice of an IPAM pool */
  readonly cidr?: string;
  /**
   * More IPv4 blocks.
   * @default none
   * @literal
   */
  readonly secondaryCidrBlocks?: readonly string[];
  /**
   * The zones, by name or id. Subnets are cut for each of them, or for three if the list is a token.
   * @default the region's first three in which EKS can run
   * @minItems 1
   */
  readonly azs?: readonly string[];
  /**
   * The IPv4 blocks of the public subnets, which route to the internet gateway. They go to the zones in turn.
   * @default cut from `cidr`, unless public, private or intra subnets are given
   * @literal
   */
  readonly publicSubnets?: readonly string[];
  /**
   * Their `Name` tags, in order.
   * @default "<name>-<suffix>-<zone>"
   * @literal
   */
  readonly publicSubnetNames?: readonly string[];
  /** The suffix in their default names. @default "public" */
  readonly publicSubnetSuffix?: string;
  /** Their tags. @default "kubernetes.io/role/elb": "1", for public load balancers */
  readonly publicSubnetTags?: Tags;
  /**
   * For each of them, which /64 of the VPC's IPv6 block it gets, from 0 to 255.
   * @default chosen for you, with `enableIpv6`
   * @literal
   */
  readonly publicSubnetIpv6Prefixes?: readonly number[];
  /** Whether their interfaces get an IPv6 address, as EKS needs. @default true where the prefixes are chosen for you */
  readonly publicSubnetAssignIpv6AddressOnCreation?: boolean;
  /** Whether their DNS answers with IPv6 addresses for IPv4 hosts. @default true, with `enableIpv6` and NAT */
  readonly publicSubnetEnableDns64?: boolean;
  /** Tags for their route tables. @default none */
  readonly publicRouteTableTags?: Tags;
  /**
   * The IPv4 blocks of the private subnets, which route to the NAT gateways. They go to the zones in turn.
   * @default cut from `cidr`, unless public, private or intra subnets are given
   * @literal
   */
  readonly privateSubnets?: readonly string[];
  /**
   * Their `Name` tags, in order.
   * @default "<name>-<suffix>-<zone>"
   * @literal
   */
  readonly privateSubnetNames?: readonly string[];
  /** The suffix in their default names. @default "private" */
  readonly privateSubnetSuffix?: string;
  /** Their tags. @default "kubernetes.io/role/internal-elb": "1", for internal load balancers */
  readonly privateSubnetTags?: Tags;
  /**
   * For each of them, which /64 of the VPC's IPv6 block it gets, from 0 to 255.
   * @default chosen for you, with `enableIpv6`
   * @literal
   */
  readonly privateSubnetIpv6Prefixes?: readonly number[];
  /** Whether their interfaces get an IPv6 address, as EKS needs. @default true where the prefixes are chosen for you */
  readonly privateSubnetAssignIpv6AddressOnCreation?: boolean;
  /** Whether their DNS answers with IPv6 addresses for IPv4 hosts. @default true, with `enableIpv6` and NAT */
  readonly privateSubnetEnableDns64?: boolean;
  /** Tags for their route tables. @default none */
  readonly privateRouteTableTags?: Tags;
  /**
   * The IPv4 blocks of the intra subnets, which have no route out. They go to the zones in turn.
   * @default cut from `cidr`, unless public, private or intra subnets are given
   * @literal
   */
  readonly intraSubnets?: readonly string[];
  /**
   * Their `Name` tags, in order.
   * @default "<name>-<suffix>-<zone>"
   * @literal
   */
  readonly intraSubnetNames?: readonly string[];
  /** The suffix in their default names. @default "intra" */
  readonly intraSubnetSuffix?: string;
  /** Their tags. @default none */
  readonly intraSubnetTags?: Tags;
  /**
   * For each of them, which /64 of the VPC's IPv6 block it gets, from 0 to 255.
   * @default chosen for you, with `enableIpv6`
   * @literal
   */
  readonly intraSubnetIpv6Prefixes?: readonly number[];
  /** Whether their interfaces get an IPv6 address, as EKS needs. @default true where the prefixes are chosen for you */
  readonly intraSubnetAssignIpv6AddressOnCreation?: boolean;
  /** Whether their DNS answers with IPv6 addresses for IPv4 hosts. @default true, with `enableIpv6` and NAT */
  readonly intraSubnetEnableDns64?: boolean;
  /** Tags for their route tables. @default none */
  readonly intraRouteTableTags?: Tags;
  /**
   * The IPv4 blocks of subnets for pods alone, one for each zone. True gives each zone a quarter of the first secondary
   * block. They route as the private subnets do. Give `vpcCniConfiguration` to the cluster's vpc-cni add-on.
   * @default none
   * @literal
   */
  readonly podSubnets?: readonly string[] | boolean;
  /**
   * Their `Name` tags, in order.
   * @default "<name>-<suffix>-<zone>"
   * @literal
   */
  readonly podSubnetNames?: readonly string[];
  /** The suffix in their default names. @default "pod" */
  readonly podSubnetSuffix?: string;
  /** Their tags. @default none */
  readonly podSubnetTags?: Tags;
  /** Whether private subnets reach the internet through NAT. @default true where subnets are cut for you, or else false */
  readonly enableNatGateway?: boolean;
  /** Whether all private subnets share one route table and NAT gateway. @default true where subnets are cut for you, or else false */
  readonly singleNatGateway?: boolean;
  /** Whether each zone gets a NAT gateway. With neither this nor `singleNatGateway`, each subnet does. @default false */
  readonly oneNatGatewayPerAz?: boolean;
  /**
   * Elastic IPs of yours for the NAT gateways, by allocation id.
   * @default one is created for each gateway
   * @upstream reuse_nat_ips
   */
  readonly externalNatIpIds?: readonly string[];
  /** Whether the VPC gets an IPv6 block, and its private subnets an egress-only gateway. @default false */
  readonly enableIpv6?: boolean;
  /** Whether instances in public subnets get a public address. @default false */
  readonly mapPublicIpOnLaunch?: boolean;
  /** Creates the endpoints that nodes and Karpenter need without NAT. Each interface endpoint costs by the hour. @default false */
  readonly endpoints?: boolean | VpcEndpointOptions;
  /** Whether to empty the default security group. @default true */
  readonly manageDefaultSecurityGroup?: boolean;
  /** Whether to manage the default network ACL, which allows everything. @default true */
  readonly manageDefaultNetworkAcl?: boolean;
  /** Whether to empty the default route table. @default true */
  readonly manageDefaultRouteTable?: boolean;
  /** Tags for the VPC alone. @default none */
  readonly vpcTags?: Tags;
  /** Tags for the internet gateways. @default none */
  readonly igwTags?: Tags;
  /** Tags for the NAT gateways. @default none */
  readonly natGatewayTags?: Tags;
  /** Tags for their Elastic IPs. @default none */
  readonly natEipTags?: Tags;
}
