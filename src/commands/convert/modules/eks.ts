import { SHAPES } from "../../../eks/shapes.generated.js";
import { Refusal, SWITCHED_OFF } from "../refusal.js";
import { isEmpty, isNull, partsOf, scalar, stringIn, valueAt } from "../values/value.js";
import { configMapYaml, declareAwsAuth, takeAwsAuth } from "./aws-auth.js";
import { type Converter, type Instance, managedPolicy, moduleSource } from "./converter.js";
import type { Inputs } from "./inputs.js";
import {
  EKS_MAJORS,
  rewriteManagedGroup,
  rewriteProfile,
  rewriteSelfManagedGroup,
  takeCluster,
} from "./node-groups.js";

/** What EKS installs by itself for the older modules, each with the warning that the library gives of its lack. */
const CORE_ADDONS = Object.entries({ "vpc-cni": "no-cni", "kube-proxy": "no-kube-proxy", coredns: "no-dns" });

export const EKS: Converter = {
  name: "terraform-aws-eks",
  source: moduleSource("terraform-aws-modules", "eks"),
  majors: EKS_MAJORS,
  guessMajor: (inputs) =>
    !inputs.includes("cluster_name") ? 21 : inputs.some((input) => input.includes("aws_auth")) ? 19 : 20,
  isCluster: true,
  outputAsHcl: (name, address) => (name === "aws_auth_configmap_yaml" ? configMapYaml(address) : undefined),
  convert(instance) {
    const { inputs, major, id } = instance;
    if (![inputs.takeFlag("create", true), inputs.takeFlag("putin_khuylo", true)].every(Boolean))
      throw new Refusal(SWITCHED_OFF);
    if (major < 21)
      inputs.rename((key) =>
        /^cluster_(tags|version)$/.test(key) ? key : key.replace(/^(create_|attach_)?cluster_/, "$1"),
      );
    const rows = takeAwsAuth(inputs, false);
    // Nodes wait for the add-ons that they need, and for no timer.
    inputs.drop("dataplane_wait_duration");
    const isAutoMode = rewriteAutoMode(inputs);
    rewriteEncryption(instance);
    inputs.eachOf("addons", (addon) => rewriteAddon(addon, major));
    inputs.eachOf(
      "eks_managed_node_groups",
      (group) => rewriteManagedGroup(group, instance),
      inputs.take("eks_managed_node_group_defaults"),
    );
    inputs.eachOf(
      "self_managed_node_groups",
      (group) => rewriteSelfManagedGroup(group, instance),
      inputs.take("self_managed_node_group_defaults"),
    );
    inputs.eachOf("fargate_profiles", rewriteProfile, inputs.take("fargate_profile_defaults"));
    const bootstraps = inputs.takeFlag("bootstrap_self_managed_addons", major < 21 && !isAutoMode);
    if (major < 21) writeOldDefaults(instance, isAutoMode);
    else if (!isAutoMode && !inputs.flag("create_auto_mode_iam_resources", false))
      inputs.drop("enable_auto_mode_custom_tags");

    const unlisted = bootstraps ? CORE_ADDONS.filter(([name]) => !valueAt(inputs.get("addons"), name)) : [];
    const overrides =
      unlisted.length > 0
        ? [
            {
              part: ["resources", "cluster"],
              attribute: "bootstrap_self_managed_addons",
              value: scalar(true),
            },
          ]
        : [];
    const cluster = {
      ...instance.declare("EksCluster", inputs, { shapes: SHAPES }),
      overrides,
      acknowledged: unlisted.map(([, warning]) => warning),
    };
    return [cluster, ...(rows ? declareAwsAuth(instance, rows, id) : [])];
  },
};

function rewriteAutoMode(inputs: Inputs): boolean {
  const config = inputs.open("compute_config");
  const role = config.take("node_role_arn");
  inputs.set("compute_config", config.value);
  if (role) {
    inputs.set("node_iam_role_arn", role);
    inputs.set("create_node_iam_role", scalar(false));
  }
  return config.flag("enabled", false);
}

/** Up to version 20 an empty object turns encryption off, and from 21 null does. */
function rewriteEncryption({ inputs, major }: Instance): void {
  const given = inputs.given(major < 21 ? "cluster_encryption_config" : "encryption_config");
  const config = inputs.open("encryption_config");
  inputs.drop("encryption_config");
  if (given && (major < 21 ? isEmpty(given) : isNull(given))) inputs.set("create_kms_key", scalar(false));
  else inputs.set("kms_key_arn", config.get("provider_key_arn"));
}

function rewriteAddon(addon: Inputs, major: number): void {
  if (major === 21) return;
  const both = major === 19 ? addon.take("resolve_conflicts") : undefined;
  if (both) addon.set("resolve_conflicts_on_update", both);
  addon.setDefault("resolve_conflicts_on_create", stringIn(both) === "NONE" ? "NONE" : "OVERWRITE");
  if (addon.has("addon_version")) addon.drop("most_recent");
  else addon.setDefault("most_recent", false);
  if (major === 19) addon.setDefault("preserve", false);
}

function writeOldDefaults(instance: Instance, isAutoMode: boolean): void {
  const { inputs, major } = instance;
  inputs.requireDefaults({ iam_role_dns_suffix: "amazonaws.com" });
  if (inputs.takeFlag("enable_efa_support", false)) {
    const rule = { description: "Node to node EFA", protocol: "-1", from_port: 0, to_port: 0, self: true };
    inputs.addDefaults("node_security_group_additional_rules", {
      ingress_all_self_efa: { ...rule, type: "ingress" },
      egress_all_self_efa: { ...rule, type: "egress" },
    });
  }
  const hasController =
    inputs.takeFlag("enable_security_groups_for_pods", true) && !isAutoMode && !inputs.has("outpost_config");
  if (hasController && inputs.flag("create_iam_role", true))
    addPolicy(instance, inputs, "iam_role_additional_policies", "AmazonEKSVPCResourceController");
  // From 20.31, the module creates Auto Mode's policy for tags on every cluster.
  const hasTagPolicy =
    instance.stateHas("aws_iam_policy.custom[0]") ?? (major === 20 && instance.allows(">=20.31"));
  if (hasTagPolicy && !isAutoMode && inputs.flag("create_iam_role", true))
    inputs.setDefault("enable_auto_mode_custom_tags", true);
  if (major === 20) return;
  inputs.setDefault("authentication_mode", "CONFIG_MAP");
  if (inputs.flag("create_kms_key", true)) inputs.setDefault("kms_key_enable_default_policy", false);
}

/** A managed policy that the module attached by itself. */
export function addPolicy(instance: Instance, inputs: Inputs, key: string, name: string): void {
  const own = inputs.get(key);
  if (own && partsOf(own).some((arn) => stringIn(arn)?.endsWith(`/${name}`))) return;
  inputs.addDefaults(key, { [name]: managedPolicy(instance, name) });
}

function plainModule(
  submodule: string,
  className: string,
  majors: number[],
  prepare?: (instance: Instance) => void,
): Converter {
  return {
    name: `terraform-aws-eks's ${submodule}`,
    source: moduleSource("terraform-aws-modules", "eks", submodule),
    majors,
    convert(instance) {
      if (!instance.inputs.takeFlag("create", true)) throw new Refusal(SWITCHED_OFF);
      prepare?.(instance);
      return [instance.declare(className, instance.inputs, { shapes: SHAPES })];
    },
  };
}

export const HYBRID_NODE_ROLE = plainModule("hybrid-node-role", "HybridNodeRole", [20, 21]);
export const CAPABILITY = plainModule("capability", "EksCapability", [21], takeCluster);
