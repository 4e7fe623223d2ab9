import type { Subnet } from "@cdktf/provider-aws/lib/subnet/index.js";
import { VpcEndpoint } from "@cdktf/provider-aws/lib/vpc-endpoint/index.js";
import { derivedName } from "../aws/names.js";
import { createRule, createSecurityGroup } from "../aws/security-group.js";
import { tf } from "../terraform/expressions/expression.js";
import type { Table } from "./routing.js";
import type { Network } from "./subnets.js";
import type { VpcEndpointOptions } from "./vpc-props.js";

/** What nodes, Karpenter, IRSA, Pod Identity and the usual controllers call. */
const NODE_SERVICES = [
  "autoscaling",
  "ec2",
  "ecr.api",
  "ecr.dkr",
  "eks",
  "eks-auth",
  "elasticloadbalancing",
  "logs",
  "sqs",
  "ssm",
  "sts",
];

/** In China the names of these services start with "cn.", and those of the others above do not. */
const CN_PREFIXED = [
  "autoscaling",
  "ec2",
  "ecr.api",
  "ecr.dkr",
  "eks",
  "eks-auth",
  "elasticfilesystem",
  "sqs",
  "sts",
];

/** The endpoints by their services: a gateway for S3, which holds ECR's layers, and interfaces for the rest. */
export function createEndpoints(
  network: Network,
  options: VpcEndpointOptions,
  subnets: Subnet[],
  tables: Table[],
): Record<string, VpcEndpoint> {
  const { site, props, layout, vpcId } = network;
  const services = new Set([...(options.services ?? NODE_SERVICES), ...(options.additionalServices ?? [])]);
  services.delete("s3");
  const common = (
    service: string,
  ): { vpcId: string; serviceName: string; tags?: Record<string, string> } => ({
    vpcId,
    serviceName: serviceName(network, service),
    tags: site.tagsOver({ Name: `${props.name}-${service}` }, options.tags),
  });
  const routeTableIds = tables.map(({ resource }) => resource.id);
  const s3 = site.resource(VpcEndpoint, "s3", { ...common("s3"), vpcEndpointType: "Gateway", routeTableIds });
  if (services.size === 0) return { s3 };

  const group = createSecurityGroup(site, {
    id: ["endpoints"],
    prop: "endpoints",
    options: { description: "VPC endpoints", tags: options.tags },
    defaultName: derivedName("name", props.name, "-endpoints"),
    vpcId,
  });
  const cidrBlocks = [layout.cidr, ...(props.secondaryCidrBlocks ?? [])];
  const rule = createRule(site, ["endpoints"], group.id, {
    description: "HTTPS from the VPC",
    fromPort: 443,
    toPort: 443,
    cidrBlocks,
  });
  const interfaces = [...services].map((service) => [
    service,
    site.resource(VpcEndpoint, service, {
      ...common(service),
      vpcEndpointType: "Interface",
      privateDnsEnabled: true,
      // An endpoint takes one subnet in each zone.
      subnetIds: subnets.slice(0, layout.zones).map(({ id }) => id),
      securityGroupIds: [group.id],
      dependsOn: [rule],
    }),
  ]);
  return { s3, ...Object.fromEntries(interfaces) };
}

function serviceName({ site }: Network, service: string): string {
  if (service.includes("com.amazonaws.")) return service;
  const prefix = CN_PREFIXED.includes(service) ? tf`${site.partition} == "aws-cn" ? "cn." : ""`.asString : "";
  return `${prefix}com.amazonaws.${site.regionName}.${service}`;
}
