import { error, type Finding, warning } from "../../findings/finding.js";
import type { PlannedChange } from "../../state/plan.js";
import { type ResultOf, Unanswered } from "../aws/account.js";
import { filtered } from "../aws/tags.js";
import { karpenterObjects } from "../plan/karpenter.js";
import { type NodeGroup, nodeGroups, SUBNET_PATHS } from "../plan/nodes.js";
import { isCreated, isWritten, listed, newTexts, textsAt } from "../plan/values.js";
import type { Check, Target } from "../target.js";
import { zonesOf } from "./subnets.js";

const TYPE_RULE = "instance-type-not-offered";
const IMAGE_RULE = "image-unusable";

/** Undefined if the region has no such type. */
export async function instanceType(
  name: string,
  { aws }: Target,
): Promise<ResultOf<"ec2:DescribeInstanceTypes">[number] | undefined> {
  // The SDK's list of types is older than the region's.
  return (await aws.find("ec2:DescribeInstanceTypes", { InstanceTypes: [name as never] }))?.[0];
}

export function instanceTypes(target: Target): Check[] {
  return nodeGroups(target)
    .filter(({ change }) => change.action !== "destroy" && change.action !== "forget")
    .filter(
      ({ change, before, after }) =>
        isCreated(change) ||
        after.types.some((type) => !before.types.includes(type)) ||
        newTexts(change, SUBNET_PATHS[change.type] ?? "").length > 0,
    )
    .map((group) => ({
      at: group.change,
      subject: "Whether its zones offer its instance types",
      run: () => offered(group, target),
    }));
}

async function offered(
  { change, after: { types } }: NodeGroup,
  target: Target,
): Promise<Finding | undefined> {
  if (types.length === 0) throw new Unanswered("the plan does not show the types");
  const input = { LocationType: "availability-zone" as const, ...filtered("instance-type", ...types) };
  const offerings = await target.aws.get("ec2:DescribeInstanceTypeOfferings", input);
  const zonesWith = (type: string): string[] =>
    offerings
      .filter(({ InstanceType }) => InstanceType === type)
      .flatMap(({ Location }) => Location ?? [])
      .sort();
  const nowhere = types.filter((type) => zonesWith(type).length === 0);
  if (nowhere.length > 0)
    return error(
      TYPE_RULE,
      change,
      `${target.aws.region} does not offer ${listed(nowhere)}. Choose another type.`,
    );

  const { names, isExact } = await zonesOf(change, target);
  if (names.length === 0) throw new Unanswered("the plan does not show the zones");
  const gaps = types.flatMap((type) => {
    const lacking = names.filter((zone) => !zonesWith(type).includes(zone));
    return lacking.length > 0
      ? `${type} is not offered in ${listed(lacking)}, only in ${listed(zonesWith(type))}.`
      : [];
  });
  if (gaps.length === 0) return undefined;
  const empty = names.filter((zone) => !types.some((type) => zonesWith(type).includes(zone)));
  const isCertain = isExact ? empty.length > 0 : empty.length === names.length;
  return (isCertain ? error : warning)(
    TYPE_RULE,
    change,
    `${gaps.join(" ")} Choose other types or other subnets.`,
  );
}

export function images(target: Target): Check[] {
  const groups = nodeGroups(target);
  const check = (change: PlannedChange, id: string): Check => {
    const types = groups
      .filter((group) => [group.template, group.change].includes(change))
      .flatMap(({ after }) => after.types);
    return { at: change, subject: `The image ${id}`, run: () => image(change, id, types, target) };
  };
  const ofEc2 = target
    .ofType("aws_launch_template", "aws_instance")
    .filter(isWritten)
    // Any change of a template makes a new version, with the same image.
    .flatMap((change) =>
      (change.type === "aws_instance" ? newTexts(change, "ami") : textsAt(change.after, "image_id")).map(
        (id) => [change, id] as const,
      ),
    );
  const ofKarpenter = karpenterObjects(target, "EC2NodeClass").flatMap(({ change, spec }) =>
    textsAt(spec, "amiSelectorTerms.id").map((id) => [change, id] as const),
  );
  return [...ofEc2, ...ofKarpenter]
    .filter(([, id]) => id.startsWith("ami-"))
    .map(([change, id]) => check(change, id));
}

async function image(
  change: PlannedChange,
  id: string,
  types: readonly string[],
  target: Target,
): Promise<Finding | undefined> {
  const { aws, inventory } = target;
  const [found] = (await aws.find("ec2:DescribeImages", { ImageIds: [id] })) ?? [];
  if (!found) {
    const causes = "It may be of another region, deregistered, or not shared with the account";
    return error(IMAGE_RULE, change, `The account sees no image ${id} in ${aws.region}. ${causes}.`);
  }
  if (found.State !== "available")
    return error(IMAGE_RULE, change, `The image ${id} is ${found.State}, so nothing can launch from it.`);
  // The path of a public parameter names its architecture, which synth has compared with the types.
  const isLookedUp = inventory
    .lookups("aws_ssm_parameter")
    .some(({ attributes }) => [attributes.value, attributes.insecure_value].includes(id));
  const described = await Promise.all(isLookedUp ? [] : types.map((type) => instanceType(type, target)));
  const unfit = described.flatMap((type) =>
    found.Architecture && type?.ProcessorInfo?.SupportedArchitectures?.includes(found.Architecture) === false
      ? String(type.InstanceType)
      : [],
  );
  return unfit.length > 0
    ? error(
        IMAGE_RULE,
        change,
        `The image ${id} is for ${found.Architecture}, which ${listed(unfit)} cannot run.`,
      )
    : undefined;
}
