// Node groups and Fargate profiles, inside the EKS module's maps and as its submodules.
import { SHAPES } from "../../../eks/shapes.generated.js";
import { Refusal, SWITCHED_OFF } from "../refusal.js";
import { fromPlain, embedded, plainOf, scalar } from "../values/value.js";
import { type ConvertedCluster, type Converter, type Instance, moduleSource } from "./converter.js";
import { type Inputs, knownData } from "./inputs.js";
import { projectPath } from "./releases.js";

export const EKS_MAJORS = [19, 20, 21];

const PLATFORM_IMAGES: Readonly<Record<string, string>> = {
  linux: "AL2_x86_64",
  al2023: "AL2023_x86_64_STANDARD",
  bottlerocket: "BOTTLEROCKET_x86_64",
  windows: "WINDOWS_CORE_2019_x86_64",
};

/** False for a group that is switched off. */
export function rewriteProfile(group: Inputs): boolean {
  if (!group.takeFlag("create_iam_role_policy", true)) group.drop("iam_role_policy_statements");
  return group.takeFlag("create", true);
}

function rewriteGroup(group: Inputs, instance: Instance, hasTemplate: boolean): void {
  const { major, note, fix, fileAt } = instance;
  fitDesiredSize(group, instance);
  const template = group.has("user_data_template_path") ? group.get("user_data_template_path") : undefined;
  if (template) {
    fix(template);
    const file = fileAt(template);
    if (file === undefined)
      throw new Refusal(
        `${group.label}user_data_template_path leads to no file in the configuration's folder.`,
      );
    group.set("user_data_template_path", projectPath(file));
  }
  if (major === 21) return;
  if (!group.takeFlag("create_schedule", true)) group.drop("schedules");
  group.requireDefaults({ placement_group_strategy: "cluster" });
  if (group.flag("enable_efa_support", false)) {
    group.setDefault("enable_efa_only", false);
    // The rules for EFA were in the cluster's node security group.
    group.setDefault("create_security_group", false);
  }
  if (!hasTemplate || !group.flag("create_launch_template", true)) return;
  group.setDefault("enable_monitoring", true);
  const options = group.open("metadata_options");
  if (
    options.keys.length > 0 &&
    !["http_endpoint", "http_tokens", "http_put_response_hop_limit"].every((key) => options.has(key))
  )
    note(
      `${group.label}metadata_options leaves some options to EC2, and here each has a value. That replaces the group's nodes once.`,
    );
  group.addDefaults("metadata_options", { http_put_response_hop_limit: 2 });
}

/** The module ignores `desired_size` once the group exists, so it is often left behind when the limits change. */
function fitDesiredSize(group: Inputs, { note }: Instance): void {
  const sizeOf = (key: string, otherwise: number): number =>
    group.has(key) ? Number(plainOf(group.get(key))) : otherwise;
  const [min, max, desired] = [sizeOf("min_size", 0), sizeOf("max_size", 3), sizeOf("desired_size", 1)];
  const fitting = desired < min ? min : desired > max ? max : undefined;
  if (fitting === undefined) return;
  group.set("desired_size", scalar(fitting));
  note(
    `${group.label}desired_size was outside the group's limits, and is now ${fitting}. It counts only when the group is created.`,
  );
}

/** Up to version 20, `platform` chose the form of the user data. */
function takePlatformImage(group: Inputs): string | undefined {
  const platform = group.take("platform");
  const name = platform && String(knownData(`${group.label}platform`, platform));
  return name === undefined ? undefined : PLATFORM_IMAGES[name];
}

export function rewriteManagedGroup(group: Inputs, instance: Instance): boolean {
  if (!rewriteProfile(group)) return false;
  const hasTemplate = group.flag("use_custom_launch_template", true);
  if (!hasTemplate) group.drop("create_launch_template", "launch_template_id", "launch_template_version");
  if (hasTemplate && !group.flag("create_launch_template", true)) group.drop("use_custom_launch_template");
  rewriteGroup(group, instance, hasTemplate);
  const image = takePlatformImage(group);
  const isOld = instance.major < 21;
  if (group.has("ami_release_version") && group.flag("use_latest_ami_release_version", !isOld)) {
    group.drop("ami_release_version");
    instance.note(
      `${group.label}ami_release_version is left out: the module ignores it while use_latest_ami_release_version is on.`,
    );
  }
  if (!isOld) return true;
  const hasOwnImage = group.has("ami_id");
  if (hasOwnImage || (image && image !== PLATFORM_IMAGES.linux))
    group.setDefault("ami_type", image ?? PLATFORM_IMAGES.linux);
  if (!hasOwnImage && group.has("ami_type")) group.setDefault("use_latest_ami_release_version", false);
  // Without a type, the module writes user data for Amazon Linux 2.
  group.setDefault("ami_type", group.has("pre_bootstrap_user_data") ? PLATFORM_IMAGES.linux : false);
  if (!hasOwnImage && group.has("pre_bootstrap_user_data"))
    group.setDefault("use_latest_ami_release_version", false);
  return true;
}

export function rewriteSelfManagedGroup(group: Inputs, instance: Instance): boolean {
  if (!rewriteProfile(group)) return false;
  rewriteGroup(group, instance, true);
  if (!group.flag("use_mixed_instances_policy", false))
    group.drop("mixed_instances_policy", "use_mixed_instances_policy");
  if (instance.major === 21) return true;
  group.setDefault("ami_type", takePlatformImage(group) ?? PLATFORM_IMAGES.linux);
  group.setDefault("min_size", 0);
  const timeout = group.take("delete_timeout");
  if (group.has("timeouts"))
    instance.note(`${group.label}timeouts is left out, since the module reads only delete_timeout.`);
  group.set("timeouts", timeout && fromPlain({ delete: embedded(timeout) }));
  const policy = group.open("mixed_instances_policy");
  const override = policy.take("override");
  if (override) {
    policy.set("launch_template", fromPlain({ override: embedded(override) }));
    group.set("mixed_instances_policy", policy.value);
  }
  return true;
}

/** What the submodules are told about their cluster, which a construct asks the cluster for. */
export function takeCluster(instance: Instance): ConvertedCluster {
  const { inputs } = instance;
  const cluster = instance.clusterOf("cluster_name", inputs.take("cluster_name") ?? scalar(""));
  inputs.drop("cluster_endpoint", "cluster_auth_base64", "cluster_service_cidr", "cluster_service_ipv4_cidr");
  inputs.drop("cluster_ip_family", "account_id", "partition");
  inputs.prepend("cluster", cluster.value);
  return cluster;
}

function groupModule(
  submodule: string,
  className: string,
  rewrite: (group: Inputs, instance: Instance) => boolean,
): Converter {
  return {
    name: `terraform-aws-eks's ${submodule}`,
    source: moduleSource("terraform-aws-modules", "eks", submodule),
    majors: EKS_MAJORS,
    convert(instance) {
      const { inputs, major } = instance;
      if (!rewrite(inputs, instance)) throw new Refusal(SWITCHED_OFF);
      takeCluster(instance);
      if (
        className !== "FargateProfile" &&
        inputs.flag("use_custom_launch_template", true) &&
        inputs.flag("create_launch_template", true)
      ) {
        const hasPrimary = inputs.has("cluster_primary_security_group_id");
        inputs.drop("cluster_primary_security_group_id");
        if (hasPrimary) inputs.set("attach_cluster_primary_security_group", scalar(true));
        inputs.setDefault("attach_node_security_group", false);
      }
      inputs.drop("cluster_primary_security_group_id");
      if (className !== "FargateProfile" && major < 21) inputs.setDefault("min_size", 0);
      if (
        className === "EksManagedNodeGroup" &&
        !["cluster_version", "kubernetes_version", "ami_id"].some((key) => inputs.has(key))
      )
        instance.note("The group had no Kubernetes version, and now follows the cluster's.");
      return [instance.declare(className, inputs, { shapes: SHAPES })];
    },
  };
}

export const NODE_GROUP_MODULES = [
  groupModule("eks-managed-node-group", "EksManagedNodeGroup", rewriteManagedGroup),
  groupModule("self-managed-node-group", "SelfManagedNodeGroup", rewriteSelfManagedGroup),
  groupModule("fargate-profile", "FargateProfile", rewriteProfile),
];
