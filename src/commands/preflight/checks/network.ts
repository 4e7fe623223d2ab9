import { error, type Finding, warning } from "../../findings/finding.js";
import { groupedBy } from "../../review/inventory.js";
import type { PlannedChange } from "../../state/plan.js";
import { filtered } from "../aws/tags.js";
import { nodeGroups, SUBNET_PATHS } from "../plan/nodes.js";
import { isCreated, listed, newTexts, textsAt } from "../plan/values.js";
import type { Check, Target } from "../target.js";
import { LAUNCH_TEMPLATE_PATHS } from "../../review/recognise.js";
import { outsideSubnetIds, subnetIds, subnetsOf } from "./subnets.js";

const MISSING = "not-found";
const UNUSABLE = "subnet-unusable";

/** The free addresses that each subnet needs, from the user guides of EKS and of load balancers. */
const MIN_ADDRESSES: Readonly<Record<string, number>> = { aws_eks_cluster: 6, aws_lb: 8, aws_elb: 8 };
/** What EKS recommends. */
const FEW_ADDRESSES = 16;

const GROUP_PATHS = [
  "vpc_config.security_group_ids",
  "vpc_security_group_ids",
  "network_interfaces.security_groups",
  "security_groups",
  "security_group_id",
  "security_group_ids",
];

/** The subnets, VPCs, security groups and launch templates that the plan names and does not make. */
export function outsideNetwork(target: Target): Check[] {
  const { aws } = target;
  const groups = new Map(nodeGroups(target).map((group) => [group.change, group]));
  const subnets = target.ofType(...Object.keys(SUBNET_PATHS)).flatMap((change) => {
    const { before, after } = groups.get(change) ?? {};
    const nodes =
      after && before
        ? after.onDemand + after.spot - (isCreated(change) ? 0 : before.onDemand + before.spot)
        : 0;
    const isPlaced = newTexts(change, SUBNET_PATHS[change.type] ?? "").length > 0;
    if (!isPlaced && (nodes <= 0 || subnetIds(change).length === 0)) return [];
    return {
      at: change,
      subject: "Whether its subnets exist and have free addresses",
      run: () => usableSubnets(change, nodes, target),
    };
  });
  const dns = target
    .ofType("aws_eks_cluster", "aws_eks_node_group", "aws_autoscaling_group")
    .filter((change) => isCreated(change) && outsideSubnetIds(change, target).length > 0);
  // One finding for each set of subnets is enough, and none for nodes if their cluster has it.
  const hasCluster = dns.some(({ type }) => type === "aws_eks_cluster");
  const bySubnets = groupedBy(
    dns.filter(({ type }) => !hasCluster || type === "aws_eks_cluster"),
    (each) => subnetIds(each).join(),
  );

  const own = new Set(target.changes.map(({ before }) => before.id));
  const exist = (
    what: string,
    prefix: string,
    paths: string[],
    ask: (id: string) => Promise<unknown[] | undefined>,
  ): Check[] => {
    const uses = target.changes.flatMap((change) =>
      paths
        .flatMap((path) => newTexts(change, path))
        .filter((id) => id.startsWith(prefix) && !own.has(id))
        .map((id) => ({ change, id })),
    );
    return [...groupedBy(uses, ({ id }) => id)].flatMap(([id, [first]]) => {
      if (!first) return [];
      const missing = error(MISSING, first.change, `The account has no ${what} ${id} in ${aws.region}.`);
      return {
        at: first.change,
        subject: `The ${what} ${id}`,
        run: async () => ((await ask(id))?.length ? undefined : missing),
      };
    });
  };
  return [
    ...subnets,
    ...[...bySubnets.values()].flatMap(([change]) =>
      change ? { at: change, subject: "The VPC's DNS", run: () => vpcDns(change, target) } : [],
    ),
    ...exist("VPC", "vpc-", ["vpc_id"], async (id) =>
      (await aws.get("ec2:DescribeVpcs", {})).filter(({ VpcId }) => VpcId === id),
    ),
    ...exist("security group", "sg-", GROUP_PATHS, (id) =>
      aws.get("ec2:DescribeSecurityGroups", filtered("group-id", id)),
    ),
    ...exist("launch template", "lt-", LAUNCH_TEMPLATE_PATHS, (id) =>
      aws.find("ec2:DescribeLaunchTemplates", { LaunchTemplateIds: [id] }),
    ),
  ];
}

/** `nodes` is the number of instances that the apply launches into them. */
async function usableSubnets(
  change: PlannedChange,
  nodes: number,
  target: Target,
): Promise<Finding | undefined> {
  const subnets = await subnetsOf(change, target);
  const missing = subnetIds(change).filter((id) => !subnets.some(({ SubnetId }) => SubnetId === id));
  if (missing.length > 0)
    return error(MISSING, change, `The account has no subnet ${listed(missing)} in ${target.aws.region}.`);

  const groups = target.sources(change, "vpc_config.security_group_ids", "aws_security_group");
  const vpcs = new Set([
    ...subnets.flatMap(({ VpcId }) => VpcId ?? []),
    ...(groups.isExact ? groups.changes.flatMap(({ after }) => textsAt(after, "vpc_id")) : []),
  ]);
  if (vpcs.size > 1)
    return error(
      UNUSABLE,
      change,
      `Its subnets and security groups must be in one VPC, and are in ${listed(vpcs)}.`,
    );

  const free = subnets
    .filter(({ Ipv6Native }) => !Ipv6Native)
    .map((each) => ({ id: each.SubnetId, count: each.AvailableIpAddressCount ?? Infinity }));
  const below = (least: number): string =>
    listed(free.filter(({ count }) => count < least).map(({ id, count }) => `${id} has ${count}`));
  const least = MIN_ADDRESSES[change.type] ?? 0;
  if (below(least))
    return error(
      "subnet-full",
      change,
      `It needs ${least} free addresses in each subnet, and ${below(least)}.`,
    );
  const total = free.reduce((all, { count }) => all + count, 0);
  if (
    free.length === subnetIds(change).length &&
    !change.unknown.includes(SUBNET_PATHS[change.type] ?? "") &&
    total < nodes
  )
    return error(
      "subnet-full",
      change,
      `It launches ${nodes} instances, and its subnets have ${total} free addresses.`,
    );
  const runsPods = nodes > 0 || change.type === "aws_eks_fargate_profile";
  return runsPods && below(FEW_ADDRESSES)
    ? warning(
        "subnet-full",
        change,
        `Few addresses are left for nodes and their pods: ${below(FEW_ADDRESSES)}.`,
      )
    : undefined;
}

/** EKS's nodes cannot register without both attributes, says "VPC requirements" in its user guide. */
async function vpcDns(change: PlannedChange, target: Target): Promise<Finding | undefined> {
  const { aws } = target;
  const VpcId = (await subnetsOf(change, target))[0]?.VpcId;
  if (VpcId === undefined) return undefined;
  const own = target.remaining("aws_vpc", "aws_default_vpc").find(({ after }) => after.id === VpcId);
  const attributes = [
    ["enableDnsSupport", "enable_dns_support"],
    ["enableDnsHostnames", "enable_dns_hostnames"],
  ] as const;
  const states = await Promise.all(
    attributes.map(
      ([Attribute, key]) => own?.after[key] ?? aws.get("ec2:DescribeVpcAttribute", { VpcId, Attribute }),
    ),
  );
  const off = attributes.filter((_attribute, index) => !states[index]);
  if (off.length === 0) return undefined;
  const message = `The VPC ${VpcId} has ${listed(off.map(([name]) => name))} off, which nodes need in order to join.`;
  return {
    ...(change.type === "aws_autoscaling_group" && states[0] ? warning : error)(
      "vpc-dns-off",
      change,
      message,
    ),
    commands: off.map(([, key]) =>
      aws.command("ec2", "modify-vpc-attribute", "--vpc-id", VpcId, `--${key.replaceAll("_", "-")}`),
    ),
  };
}
