import { textOf } from "../../state/json.js";
import type { PlannedChange } from "../../state/plan.js";
import type { ResultOf } from "../aws/account.js";
import { SUBNET_PATHS } from "../plan/nodes.js";
import { isCreated, textsAt } from "../plan/values.js";
import type { Target } from "../target.js";

export type Subnet = ResultOf<"ec2:DescribeSubnets">[number];
type Zone = ResultOf<"ec2:DescribeAvailabilityZones">[number];

/** The ids of a resource's subnets that are known at plan. */
export function subnetIds({ type, after }: PlannedChange): string[] {
  return textsAt(after, SUBNET_PATHS[type] ?? "");
}

/** One list serves every check. */
export function allSubnets({ aws }: Target): Promise<Subnet[]> {
  return aws.get("ec2:DescribeSubnets", {});
}

/** Those of a resource's subnets that exist. */
export async function subnetsOf(change: PlannedChange, target: Target): Promise<Subnet[]> {
  const ids = subnetIds(change);
  return ids.length === 0
    ? []
    : (await allSubnets(target)).filter(({ SubnetId = "" }) => ids.includes(SubnetId));
}

/** The ids of a resource's subnets that this plan does not manage. */
export function outsideSubnetIds(change: PlannedChange, target: Target): string[] {
  const own = new Set(target.ofType("aws_subnet").map(({ before }) => before.id));
  return subnetIds(change).filter((id) => !own.has(id));
}

/** The zones that the account may use. */
export function allZones({ aws }: Target): Promise<Zone[]> {
  return aws.get("ec2:DescribeAvailabilityZones", {});
}

/** The zones of a resource's subnets, old and new. If not `isExact`, it may lie in only some of them. */
export async function zonesOf(
  change: PlannedChange,
  target: Target,
): Promise<{ names: string[]; isExact: boolean }> {
  const { changes, isExact } = target.sources(change, SUBNET_PATHS[change.type] ?? "", "aws_subnet");
  const planned = await Promise.all(
    changes.filter(isCreated).map(async ({ after }) => {
      const id = textOf(after.availability_zone_id);
      return (
        textOf(after.availability_zone) ??
        (id && (await allZones(target)).find(({ ZoneId }) => ZoneId === id)?.ZoneName)
      );
    }),
  );
  const kept = changes
    .filter((subnet) => !isCreated(subnet))
    .map(({ after }) => textOf(after.availability_zone));
  const existing = await subnetsOf(change, target);
  const names = [...planned, ...kept, ...existing.map(({ AvailabilityZone }) => AvailabilityZone)];
  const isWhole = names.every(Boolean) && existing.length === subnetIds(change).length;
  return { names: [...new Set(names.flatMap((name) => name ?? []))].sort(), isExact: isExact && isWhole };
}
