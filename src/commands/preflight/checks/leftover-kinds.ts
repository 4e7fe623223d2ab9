import type { Account } from "../aws/account.js";
import { filtered, type Tags, tagsOf } from "../aws/tags.js";

/** Something in the account that a controller may have made. */
export interface Leftover {
  readonly id: string;
  readonly tags: Tags;
  /** The security groups, subnets and VPC that cannot be deleted while it exists. */
  readonly uses: readonly unknown[];
  readonly fix?: string;
  readonly commands: readonly string[];
}

/** The most that one call of DescribeTags takes. */
const TAGS_BATCH = 20;

const BY_CONTROLLER = "Delete its Service or Ingress while the controller runs, or else delete it.";

function inBatches(names: readonly string[]): string[][] {
  return Array.from({ length: Math.ceil(names.length / TAGS_BATCH) }, (_, index) =>
    names.slice(index * TAGS_BATCH, (index + 1) * TAGS_BATCH),
  );
}

async function tagsByArn(aws: Account, arns: readonly string[]): Promise<Map<unknown, Tags>> {
  const replies = await Promise.all(
    inBatches(arns).map((ResourceArns) => aws.get("elasticloadbalancing:DescribeTags", { ResourceArns })),
  );
  return new Map(replies.flat().map((each) => [each.ResourceArn, tagsOf(each.Tags)]));
}

/** In the order in which they can be deleted. */
export const LEFTOVER_KINDS: Readonly<Record<string, (aws: Account) => Promise<Leftover[]>>> = {
  async "load balancer"(aws) {
    const all = await aws.get("elasticloadbalancing:DescribeLoadBalancers", {});
    const tags = await tagsByArn(
      aws,
      all.flatMap((each) => each.LoadBalancerArn ?? []),
    );
    return all.map(({ LoadBalancerArn: id = "", SecurityGroups = [], AvailabilityZones = [], VpcId }) => ({
      id,
      tags: tags.get(id) ?? {},
      uses: [...AvailabilityZones.map((zone) => zone.SubnetId), ...SecurityGroups, VpcId],
      fix: BY_CONTROLLER,
      commands: [aws.command("elbv2", "delete-load-balancer", "--load-balancer-arn", id)],
    }));
  },

  async "classic load balancer"(aws) {
    const all = await aws.get("elasticloadbalancing:DescribeLoadBalancers classic", {});
    const batches = inBatches(all.flatMap((each) => each.LoadBalancerName ?? []));
    const replies = await Promise.all(
      batches.map((LoadBalancerNames) =>
        aws.get("elasticloadbalancing:DescribeTags classic", { LoadBalancerNames }),
      ),
    );
    const tags = new Map(replies.flat().map((each) => [each.LoadBalancerName, tagsOf(each.Tags)]));
    return all.map(({ LoadBalancerName: id = "", SecurityGroups = [], Subnets = [], VPCId }) => ({
      id,
      tags: tags.get(id) ?? {},
      uses: [...Subnets, ...SecurityGroups, VPCId],
      fix: BY_CONTROLLER,
      commands: [aws.command("elb", "delete-load-balancer", "--load-balancer-name", id)],
    }));
  },

  async "target group"(aws) {
    const arns = (await aws.get("elasticloadbalancing:DescribeTargetGroups", {})).flatMap(
      (each) => each.TargetGroupArn ?? [],
    );
    const tags = await tagsByArn(aws, arns);
    return arns.map((id) => ({
      id,
      tags: tags.get(id) ?? {},
      uses: [],
      fix: BY_CONTROLLER,
      commands: [aws.command("elbv2", "delete-target-group", "--target-group-arn", id)],
    }));
  },

  async instance(aws) {
    const all = await aws.get(
      "ec2:DescribeInstances",
      filtered("instance-state-name", "pending", "running", "stopping", "stopped"),
    );
    // EKS ends the instances of Auto Mode with their cluster.
    return all
      .filter(({ Operator }) => !Operator?.Managed)
      .map(({ InstanceId: id = "", Tags, SecurityGroups = [], SubnetId, VpcId }) => ({
        id,
        tags: tagsOf(Tags),
        uses: [...SecurityGroups.map((group) => group.GroupId), SubnetId, VpcId],
        fix: "Delete its NodePool or its group, so that no other takes its place, or else terminate it.",
        commands: [aws.command("ec2", "terminate-instances", "--instance-ids", id)],
      }));
  },

  // One that is attached goes with its instance, its load balancer or its cluster.
  async "network interface"(aws) {
    const all = await aws.get("ec2:DescribeNetworkInterfaces", filtered("status", "available"));
    return all.map(({ NetworkInterfaceId: id = "", TagSet, Groups = [], SubnetId, VpcId }) => ({
      id,
      tags: tagsOf(TagSet),
      uses: [...Groups.map((group) => group.GroupId), SubnetId, VpcId],
      commands: [aws.command("ec2", "delete-network-interface", "--network-interface-id", id)],
    }));
  },

  async "security group"(aws) {
    const all = await aws.get("ec2:DescribeSecurityGroups", {});
    return all
      .filter(({ GroupName }) => GroupName !== "default")
      .map(({ GroupId: id = "", Tags, VpcId }) => ({
        id,
        tags: tagsOf(Tags),
        uses: [VpcId],
        commands: [aws.command("ec2", "delete-security-group", "--group-id", id)],
      }));
  },

  async volume(aws) {
    const all = await aws.get("ec2:DescribeVolumes", {});
    return all
      .filter(
        ({ State, Attachments }) =>
          !/^delet/.test(String(State)) && !Attachments?.some((each) => each.DeleteOnTermination),
      )
      .map(({ VolumeId: id = "", Tags }) => ({
        id,
        tags: tagsOf(Tags),
        uses: [],
        fix: "If its data is not needed, delete its claim while the driver runs, or else delete it.",
        commands: [aws.command("ec2", "delete-volume", "--volume-id", id)],
      }));
  },
};
