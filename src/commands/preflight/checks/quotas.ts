import { error, type Finding, warning } from "../../findings/finding.js";
import { isLost } from "../../review/changes.js";
import { groupedBy } from "../../review/inventory.js";
import { textOf } from "../../state/json.js";
import type { PlannedChange } from "../../state/plan.js";
import { Unanswered } from "../aws/account.js";
import { filtered } from "../aws/tags.js";
import { type Instances, nodeGroups } from "../plan/nodes.js";
import { isCreated } from "../plan/values.js";
import type { Check, Target } from "../target.js";
import { instanceType } from "./instances.js";
import {
  CLUSTERS,
  ELASTIC_IPS,
  INTERNET_GATEWAYS,
  type Market,
  NAT_GATEWAYS,
  type Quota,
  vcpuQuota,
  VPCS,
} from "./quota-codes.js";
import { allSubnets, zonesOf } from "./subnets.js";

/** How much of a quota one resource holds, before and after the apply. */
interface Share {
  readonly change: PlannedChange;
  readonly before: number;
  readonly after: number;
}

const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);

export function quotas(target: Target): Check[] {
  const { aws } = target;
  const counted = (
    quota: Quota,
    changes: PlannedChange[],
    inUse: () => Promise<readonly unknown[]>,
  ): Check[] =>
    checkOf(quota, changes.find(isCreated), async () =>
      compare(quota, (await inUse()).length, changes.map(asOne), target),
    );
  // Addresses from a pool of one's own, and those that a service holds for itself, do not count.
  const isAmazons = (pool: unknown): boolean => (textOf(pool) ?? "amazon") === "amazon";
  const addresses = target
    .ofType("aws_eip")
    .filter(({ before, after }) =>
      [before, after].every((each) => isAmazons(each.public_ipv4_pool) && !each.ipam_pool_id),
    );
  const gateways = target
    .ofType("aws_nat_gateway")
    .filter(({ after }) => after.availability_mode !== "regional");
  return [
    ...counted(VPCS, target.ofType("aws_vpc"), () => ownVpcs(target)),
    ...counted(INTERNET_GATEWAYS, target.ofType("aws_internet_gateway"), async () =>
      (await aws.get("ec2:DescribeInternetGateways", {})).filter(({ OwnerId }) => isOwn(OwnerId, target)),
    ),
    ...counted(ELASTIC_IPS, addresses, async () =>
      (await aws.get("ec2:DescribeAddresses", {})).filter(
        (each) => isAmazons(each.PublicIpv4Pool) && !each.ServiceManaged,
      ),
    ),
    ...counted(CLUSTERS, target.ofType("aws_eks_cluster"), () => aws.get("eks:ListClusters", {})),
    ...checkOf(NAT_GATEWAYS, gateways.find(isCreated), () => natGateways(gateways, target)),
    ...vcpus("onDemand", target),
    ...vcpus("spot", target),
  ];
}

function checkOf(quota: Quota, at: PlannedChange | undefined, run: Check["run"]): Check[] {
  return at ? [{ at, subject: `The quota of ${quota.what}`, run }] : [];
}

function asOne(change: PlannedChange): Share {
  return { change, before: Number(change.action !== "create"), after: Number(change.action !== "destroy") };
}

/** What another account shares counts against its owner's quota. */
function isOwn(owner: string | undefined, { aws }: Target): boolean {
  return (owner ?? aws.id) === aws.id;
}

async function ownVpcs(target: Target): Promise<unknown[]> {
  return (await target.aws.get("ec2:DescribeVpcs", {})).filter(({ OwnerId }) => isOwn(OwnerId, target));
}

async function compare(
  quota: Quota,
  inUse: number,
  shares: readonly Share[],
  { aws }: Target,
  place = aws.region,
): Promise<Finding | undefined> {
  // A replacement that is created first needs room for both.
  const growth = ({ change, before, after }: Share): number =>
    change.action === "replace" && change.destroysOld !== "first" ? after : Math.max(0, after - before);
  const growing = shares.filter((share) => growth(share) > 0);
  const last = growing.at(-1)?.change;
  if (!last) return undefined;
  const added = sum(growing.map(growth));
  const freed = sum(
    shares
      .filter(({ change }) => change.destroysOld !== "last" && change.destroysOld !== "never")
      .map(({ before, after }) => Math.max(0, before - after)),
  );
  const input = { ServiceCode: quota.service, QuotaCode: quota.code };
  const limit =
    (await aws.find("servicequotas:GetServiceQuota", input)) ??
    (await aws.get("servicequotas:GetAWSDefaultServiceQuota", input));
  if (inUse + added <= limit) return undefined;
  const fitsLater = inUse + added - freed <= limit;
  const message =
    `The account may have ${limit} ${quota.what} in ${place}. It has ${inUse}, and the plan adds ${added}. ` +
    (fitsLater
      ? "That fits only if Terraform first removes what the plan frees, so a second apply may be needed. "
      : "") +
    "Free some, or ask for more.";
  const options = [
    "--service-code",
    quota.service,
    "--quota-code",
    quota.code,
    "--desired-value",
    String(inUse + added),
  ];
  return {
    ...(fitsLater ? warning : error)("quota-exceeded", last, message),
    commands: [aws.command("service-quotas", "request-service-quota-increase", ...options)],
  };
}

/** This quota is for each zone. */
async function natGateways(
  gateways: readonly PlannedChange[],
  target: Target,
): Promise<(Finding | undefined)[]> {
  const [all, subnets] = await Promise.all([
    target.aws.get("ec2:DescribeNatGateways", {}),
    allSubnets(target),
  ]);
  const zoneOfSubnet = new Map<unknown, string | undefined>(
    subnets.map((each) => [each.SubnetId, each.AvailabilityZone]),
  );
  const inUse = all
    .filter(({ State }) => State !== "deleted" && State !== "failed")
    .map(({ SubnetId }) => zoneOfSubnet.get(SubnetId));
  const placed = await Promise.all(
    gateways
      .filter((each) => isCreated(each) || isLost(each))
      .map(async (change, index) => {
        if (!isCreated(change)) return { change, zone: zoneOfSubnet.get(change.before.subnet_id) };
        // A module spreads its gateways over its subnets in turn.
        const { names } = await zonesOf(change, target);
        if (names.length === 0) throw new Unanswered("the plan does not show the gateways' zones");
        return { change, zone: names[index % names.length] };
      }),
  );
  return Promise.all(
    [...groupedBy(placed, ({ zone }) => zone)].map(([zone, here]) =>
      compare(
        NAT_GATEWAYS,
        inUse.filter((each) => each === zone).length,
        here.map(({ change }) => asOne(change)),
        target,
        zone,
      ),
    ),
  );
}

/** A group counts with its smallest type, and only if all its types share a quota, so that an error is certain. */
function vcpus(market: Market, target: Target): Check[] {
  const quotaOf = ({ types }: Instances): Quota | undefined => {
    const [first, ...others] = types.map((type) => vcpuQuota(type, market));
    return others.every((quota) => quota?.code === first?.code) ? first : undefined;
  };
  const coresOf = async (types: readonly string[]): Promise<number> =>
    Math.min(
      ...(await Promise.all(
        types.map(async (type) => (await instanceType(type, target))?.VCpuInfo?.DefaultVCpus ?? 0),
      )),
    );
  const groups = nodeGroups(target).filter(
    ({ change }) => change.action !== "keep" && change.action !== "forget",
  );
  const growing = groups.filter(
    ({ change, before, after }) =>
      after[market] > 0 &&
      (isCreated(change) || after[market] > before[market] || after.types.join() !== before.types.join()),
  );
  return [...groupedBy(growing, ({ after }) => quotaOf(after)?.code).values()].flatMap(([first]) => {
    const quota = first && quotaOf(first.after);
    if (!quota) return [];
    const held = async (instances: Instances): Promise<number> =>
      quotaOf(instances)?.code === quota.code ? instances[market] * (await coresOf(instances.types)) : 0;
    return checkOf(quota, first.change, async () => {
      const shares = await Promise.all(
        groups.map(async ({ change, before, after }) => ({
          change,
          before: await held(before),
          after: await held(after),
        })),
      );
      const running = await target.aws.get(
        "ec2:DescribeInstances",
        filtered("instance-state-name", "pending", "running"),
      );
      const counting = running.filter(
        ({ InstanceType = "", InstanceLifecycle, Placement }) =>
          InstanceLifecycle === (market === "spot" ? "spot" : undefined) &&
          Placement?.Tenancy !== "host" &&
          vcpuQuota(InstanceType, market)?.code === quota.code,
      );
      const inUse = sum(await Promise.all(counting.map(({ InstanceType = "" }) => coresOf([InstanceType]))));
      return compare(quota, inUse, shares, target);
    });
  });
}
