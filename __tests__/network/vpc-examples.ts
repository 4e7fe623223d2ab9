// Props that together use every input of Vpc.
const tier = (name: string, block: number) => ({
  [`${name}Subnets`]: [`10.1.${block}.0/24`, `10.1.${block + 1}.0/24`],
  [`${name}SubnetNames`]: [`${name}-one`, `${name}-two`],
  [`${name}SubnetSuffix`]: `${name}-net`,
  [`${name}SubnetTags`]: { of: name },
  [`${name}SubnetIpv6Prefixes`]: [block + 20, block + 21],
  [`${name}SubnetAssignIpv6AddressOnCreation`]: true,
  [`${name}SubnetEnableDns64`]: false,
  [`${name}RouteTableTags`]: { table: name },
});

export const VPCS: Record<string, any> = {
  full: {
    name: "full",
    cidr: "10.1.0.0/16",
    secondaryCidrBlocks: ["100.64.0.0/16"],
    azs: ["eu-west-1b", "euw1-az3"],
    tags: { team: "platform" },
    ...tier("public", 0),
    ...tier("private", 2),
    ...tier("intra", 4),
    enableNatGateway: true,
    singleNatGateway: true,
    enableIpv6: true,
    mapPublicIpOnLaunch: true,
    endpoints: { services: ["sts"], additionalServices: ["kms"], tags: { of: "endpoints" } },
    manageDefaultSecurityGroup: false,
    manageDefaultNetworkAcl: false,
    manageDefaultRouteTable: false,
    vpcTags: { of: "vpc" },
    igwTags: { of: "gateway" },
    natGatewayTags: { of: "nat" },
    natEipTags: { of: "address" },
  },
  zonal: { name: "zonal", region: "us-west-2", oneNatGatewayPerAz: true },
  addresses: { name: "addresses", externalNatIpIds: ["eipalloc-1"] },
};
