import { error, type Finding, warning } from "../../findings/finding.js";
import { groupedBy } from "../../review/inventory.js";
import type { PlannedChange } from "../../state/plan.js";
import { type ResultOf, Unanswered } from "../aws/account.js";
import { filtered } from "../aws/tags.js";
import { nodeGroups, SUBNET_PATHS } from "../plan/nodes.js";
import { allAt, isWritten, listed, newTexts, textsAt } from "../plan/values.js";
import type { Check, Target } from "../target.js";
import { outsideSubnetIds, type Subnet, subnetsOf } from "./subnets.js";

const RULE = "no-internet-access";

/** From "Deploy private clusters with limited internet access" in the EKS user guide. */
const NODE_ENDPOINTS = ["ec2", "ecr.api", "ecr.dkr", "s3"];

type Route = NonNullable<ResultOf<"ec2:DescribeRouteTables">[number]["Routes"]>[number];

interface Nodes {
  readonly change: PlannedChange;
  readonly template?: PlannedChange;
}

export function internetAccess(target: Target): Check[] {
  const all: Nodes[] = [
    ...nodeGroups(target).filter(({ change }) => change.type !== "aws_instance"),
    ...target.ofType("aws_eks_fargate_profile").map((change) => ({ change })),
    // Auto Mode launches its nodes into the cluster's own subnets.
    ...target
      .ofType("aws_eks_cluster")
      .filter(({ after }) => textsAt(after, "compute_config.node_pools").length > 0)
      .map((change) => ({ change })),
  ];
  return all
    .filter(
      ({ change }) =>
        newTexts(change, SUBNET_PATHS[change.type] ?? "").length > 0 &&
        outsideSubnetIds(change, target).length > 0,
    )
    .map((nodes) => ({
      at: nodes.change,
      subject: "Whether its nodes can reach AWS",
      run: () => reachesAws(nodes, target),
    }));
}

async function reachesAws(nodes: Nodes, target: Target): Promise<Finding[]> {
  const outside = outsideSubnetIds(nodes.change, target);
  const subnets = (await subnetsOf(nodes.change, target)).filter(({ SubnetId = "" }) =>
    outside.includes(SubnetId),
  );
  const findings = await Promise.all(
    subnets.map(async (subnet) => ({
      id: String(subnet.SubnetId),
      finding: await checkSubnet(subnet, nodes, target),
    })),
  );
  return [...groupedBy(findings, ({ finding }) => finding?.message).values()].flatMap((same) => {
    const finding = same[0]?.finding;
    return finding
      ? { ...finding, message: `In ${listed(same.map(({ id }) => id))}, ${finding.message}` }
      : [];
  });
}

async function checkSubnet(
  subnet: Subnet,
  { change, template }: Nodes,
  target: Target,
): Promise<Finding | undefined> {
  const routes = await routesOf(subnet, target);
  if (!routes) return undefined;
  const defaultRoute = routes.find(
    (route) =>
      route.DestinationCidrBlock === "0.0.0.0/0" ||
      (subnet.Ipv6Native && route.DestinationIpv6CidrBlock === "::/0"),
  );
  const isPublic = defaultRoute?.GatewayId?.startsWith("igw-") && !subnet.Ipv6Native;
  if (defaultRoute && !isPublic) return undefined;
  if (isPublic && change.type === "aws_eks_fargate_profile")
    return error(
      RULE,
      change,
      "the default route leads to an internet gateway, and Fargate takes only private subnets.",
    );
  const [asked] = allAt(template?.after, "network_interfaces.associate_public_ip_address").filter(
    (each) => each !== "",
  );
  if (isPublic && (asked === undefined ? subnet.MapPublicIpOnLaunch : String(asked) === "true"))
    return undefined;
  const cause = isPublic
    ? "the default route leads to an internet gateway, and nodes get no public address"
    : "there is no working default route";
  // EKS refuses such a managed group with Ec2SubnetInvalidConfiguration, whatever endpoints there are.
  if (isPublic && asked === undefined && change.type === "aws_eks_node_group")
    return error(RULE, change, `${cause}. Choose private subnets, or turn on MapPublicIpOnLaunch.`);

  const lacking = await missingEndpoints(subnet, change, target);
  if (lacking.length === 0) return undefined;
  // Another network may hold a proxy or shared endpoints.
  const hasOtherRoute = routes.some(
    (route) =>
      route.TransitGatewayId ??
      route.VpcPeeringConnectionId ??
      route.CoreNetworkArn ??
      route.GatewayId?.startsWith("vgw-"),
  );
  const message = `${cause}, and the VPC has no endpoint for ${listed(lacking)}. Unless they use a proxy, nodes cannot join. Add a route to a NAT gateway, or the endpoints.`;
  // AWS gives a default VPC a default route, and the stand-ins for AWS do not.
  return (hasOtherRoute || subnet.DefaultForAz ? warning : error)(RULE, change, message);
}

/** The subnet's routes that work. Undefined if the plan itself changes them. */
async function routesOf({ SubnetId, VpcId = "" }: Subnet, target: Target): Promise<Route[] | undefined> {
  const tables = await target.aws.get("ec2:DescribeRouteTables", filtered("vpc-id", VpcId));
  const table =
    tables.find(({ Associations }) => Associations?.some((each) => each.SubnetId === SubnetId)) ??
    tables.find(({ Associations }) => Associations?.some((each) => each.Main));
  if (!table) throw new Unanswered(`the account cannot see the route table of ${SubnetId}`);
  const isChanged = target
    .ofType("aws_route", "aws_route_table", "aws_default_route_table", "aws_route_table_association")
    .filter(isWritten)
    .some(
      ({ after }) =>
        after.subnet_id === SubnetId ||
        [after.route_table_id, after.default_route_table_id, after.id].includes(table.RouteTableId),
    );
  return isChanged ? undefined : (table.Routes ?? []).filter(({ State }) => State !== "blackhole");
}

async function missingEndpoints(
  { VpcId = "" }: Subnet,
  change: PlannedChange,
  target: Target,
): Promise<string[]> {
  const existing = await target.aws.get("ec2:DescribeVpcEndpoints", filtered("vpc-id", VpcId));
  const services = [
    ...existing
      .filter(({ State }) => /^(available|pending)$/i.test(String(State)))
      .map(({ ServiceName }) => ServiceName),
    ...target
      .remaining("aws_vpc_endpoint")
      .filter(({ after }) => after.vpc_id === VpcId)
      .map(({ after }) => after.service_name),
  ];
  return NODE_ENDPOINTS.filter((name) => name !== "ec2" || change.type !== "aws_eks_fargate_profile").filter(
    (name) => !services.some((service) => String(service).replace(/\.cn$/, "").endsWith(`.${name}`)),
  );
}
