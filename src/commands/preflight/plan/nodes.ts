import { blockOf, type JsonObject, numberOf, valueAt } from "../../state/json.js";
import type { PlannedChange } from "../../state/plan.js";
import type { Target } from "../target.js";
import { EKS_DEFAULT_TYPE } from "../../../versions/eks.js";
import { allAt, isCreated, textsAt } from "./values.js";

/** The instances of a managed node group, an Auto Scaling group or an `aws_instance`. */
export interface Instances {
  /** Any of them may be launched. Empty if the plan does not show them. */
  readonly types: readonly string[];
  readonly onDemand: number;
  readonly spot: number;
}

export interface NodeGroup {
  readonly change: PlannedChange;
  /** Its launch template, if that is in the plan. */
  readonly template?: PlannedChange;
  readonly before: Instances;
  readonly after: Instances;
}

/** Where each type of resource names its subnets. */
export const SUBNET_PATHS: Readonly<Record<string, string>> = {
  aws_eks_cluster: "vpc_config.subnet_ids",
  aws_eks_node_group: "subnet_ids",
  aws_eks_fargate_profile: "subnet_ids",
  aws_autoscaling_group: "vpc_zone_identifier",
  aws_instance: "subnet_id",
  aws_lb: "subnets",
  aws_elb: "subnets",
  aws_nat_gateway: "subnet_id",
  aws_vpc_endpoint: "subnet_ids",
  aws_efs_mount_target: "subnet_id",
};

const MIXED = "mixed_instances_policy.launch_template";
const NONE: Instances = { types: [], onDemand: 0, spot: 0 };

export function nodeGroups(target: Target): NodeGroup[] {
  return target.ofType("aws_eks_node_group", "aws_autoscaling_group", "aws_instance").map((change) => {
    const isMixed = allAt(change.after, MIXED).length > 0;
    const path = isMixed ? `${MIXED}.launch_template_specification.launch_template_id` : "launch_template.id";
    const hasTemplate = isMixed || allAt(change.after, "launch_template").length > 0;
    const template = hasTemplate ? target.source(change, path, "aws_launch_template") : undefined;
    const isDefault = change.type === "aws_eks_node_group" && isCreated(change) && !hasTemplate;
    const after = instancesOf(
      change.after,
      template?.after ?? (isDefault ? { instance_type: EKS_DEFAULT_TYPE } : {}),
    );
    return {
      change,
      template,
      before: change.action === "create" ? NONE : instancesOf(change.before, template?.before ?? {}),
      after: change.action === "destroy" ? NONE : after,
    };
  });
}

function instancesOf(group: JsonObject, template: JsonObject): Instances {
  const overrides = allAt(group, `${MIXED}.override`);
  const types = [
    textsAt(group, "instance_types"),
    textsAt(group, "instance_type"),
    overrides.flatMap((override) => textsAt(override, "instance_type")),
    overrides.length > 0 ? [] : textsAt(template, "instance_type"),
  ].find((names) => names.length > 0);
  const sizes = ["scaling_config.desired_size", "desired_capacity", "min_size"].flatMap(
    (path) => numberOf(valueAt(group, path)) ?? [],
  );
  const weights = overrides.flatMap((override) => textsAt(override, "weighted_capacity")).map(Number);
  const count = "instance_type" in group ? 1 : Math.ceil(Math.max(0, ...sizes) / Math.max(1, ...weights));

  const distribution = blockOf(valueAt(group, "mixed_instances_policy.instances_distribution"));
  const isSpot =
    group.capacity_type === "SPOT" ||
    [group, template].some((each) => valueAt(each, "instance_market_options.market_type") === "spot");
  const base = Math.min(count, numberOf(distribution.on_demand_base_capacity) ?? 0);
  const share = numberOf(distribution.on_demand_percentage_above_base_capacity) ?? (isSpot ? 0 : 100);
  const onDemand = base + Math.ceil(((count - base) * share) / 100);
  // A Capacity Block has a quota of its own.
  const isReserved = group.capacity_type === "CAPACITY_BLOCK";
  return { types: types ?? [], onDemand: isReserved ? 0 : onDemand, spot: count - onDemand };
}
