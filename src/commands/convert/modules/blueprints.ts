// eks-blueprints-addons: each switch that is on becomes its add-on.
// eslint-disable-next-line imports/layers -- The converted code imports this very entry.
import * as library from "../../../index.js";
import { SHAPES as ADDON_SHAPES } from "../../../addons/shapes.generated.js";
import { SHAPES as EKS_SHAPES } from "../../../eks/shapes.generated.js";
import { SHAPES as CHART_SHAPES } from "../../../kubernetes/shapes.generated.js";
import type { Field, Shapes } from "../../../terraform/props/shape.js";
import { camelCase } from "../../../terraform/props/suggestion.js";
import type { Declaration } from "../program/declaration.js";
import { Refusal } from "../refusal.js";
import { fromPlain, list, map, scalar, text, type Value } from "../values/value.js";
import { type Converter, type Instance, moduleSource } from "./converter.js";
import { addPolicy } from "./eks.js";
import { Inputs, knownData } from "./inputs.js";
import { declareObjects } from "./karpenter-objects.js";
import { declareKarpenter } from "./karpenter.js";
import { mergedDeeply, rewriteRelease } from "./releases.js";

/** The module's chart versions, from its release 1.21. With a state, the versions that run take their place. */
const CHART_VERSIONS: Readonly<Record<string, string>> = {
  argo_events: "2.4.3",
  argo_rollouts: "2.34.3",
  argo_workflows: "0.40.14",
  argocd: "5.55.0",
  aws_cloudwatch_metrics: "0.0.10",
  aws_efs_csi_driver: "2.5.6",
  aws_for_fluentbit: "0.1.32",
  aws_fsx_csi_driver: "1.9.0",
  aws_gateway_api_controller: "v0.0.18",
  aws_load_balancer_controller: "1.7.1",
  aws_node_termination_handler: "0.21.0",
  aws_privateca_issuer: "v1.2.7",
  bottlerocket_update_operator: "1.3.0",
  cert_manager: "v1.14.3",
  cluster_autoscaler: "9.35.0",
  cluster_proportional_autoscaler: "1.1.0",
  external_dns: "1.14.3",
  external_secrets: "0.9.13",
  gatekeeper: "3.15.0",
  ingress_nginx: "4.12.1",
  karpenter: "0.37.0",
  kube_prometheus_stack: "48.2.3",
  metrics_server: "3.12.0",
  secrets_store_csi_driver: "1.4.1",
  secrets_store_csi_driver_provider_aws: "0.3.6",
  velero: "3.2.0",
  vpa: "1.7.5",
};
const NAMES = [...Object.keys(CHART_VERSIONS), "fargate_fluentbit"];

const OUTPUTS: Readonly<Record<string, readonly string[]>> = {
  "sqs.queue_name": ["resources", "queue", "name"],
  "sqs.queue_arn": ["resources", "queue", "arn"],
  "iam_policy.0.arn": ["iamPolicyArn"],
  node_instance_profile_name: ["instanceProfileName"],
  name: ["resources", "release", "name"],
  version: ["resources", "release", "version"],
};

const idOf = (call: string, name: string): string =>
  [call, name.replaceAll("_", "-")].filter(Boolean).join("-");

export const BLUEPRINTS: Converter = {
  name: "eks-blueprints-addons",
  source: moduleSource("aws-ia", "eks-blueprints-addons"),
  majors: [1],
  ownIds: new RegExp(`^(${NAMES.map((name) => idOf("", name)).join("|")}|(addon|chart)-.*)$`),
  convert(instance) {
    const { inputs } = instance;
    const cluster = instance.clusterOf("cluster_name", inputs.take("cluster_name") ?? list([]));
    const shared = { cluster: cluster.value, tags: inputs.take("tags") };
    // The library orders add-ons by itself, and sends no telemetry.
    inputs.drop("cluster_endpoint", "cluster_version", "oidc_provider_arn", "enable_eks_fargate");
    inputs.drop("create_delay_duration", "create_delay_dependencies", "observability_tag");
    const isGitOps = !inputs.takeFlag("create_kubernetes_resources", true);
    const enabled = NAMES.filter((name) => inputs.takeFlag(`enable_${name}`, false));
    if (
      instance.chartObstacle &&
      (inputs.has("helm_releases") || enabled.some((name) => name !== "fargate_fluentbit"))
    )
      throw new Refusal(instance.chartObstacle);
    const share = (own: Inputs, hasTags = true): Inputs => {
      own.prepend("cluster", shared.cluster);
      if (hasTags && shared.tags) own.set("tags", shared.tags);
      return own;
    };
    const settings = new Map(NAMES.map((name) => [name, takeSettings(inputs, name, enabled.includes(name))]));
    const declarations = [
      ...declareEksAddons(instance, share),
      ...enabled.flatMap((name) => {
        const own = share(settings.get(name) ?? inputs);
        if (isGitOps) own.set("git_ops", scalar(true));
        if (name === "fargate_fluentbit") return declareFargateLogs(instance, own);
        rewriteChart(instance, own, name, isGitOps);
        return name === "karpenter"
          ? declareController(instance, own, cluster.name, isGitOps)
          : declareAddon(instance, own, name);
      }),
      ...declareCharts(instance, share),
    ];
    const other = inputs.keys.find(
      (key) => inputs.has(key) && !(key.startsWith("enable_") && !inputs.flag(key, false)),
    );
    if (other) throw new Refusal(`${other} has no prop.`);
    if (declarations.length === 0) throw new Refusal("It installs nothing.");
    return declarations;
  },
  output([name, ...steps], id) {
    if (!NAMES.includes(String(name)) || steps.length === 0) return undefined;
    const known = Object.keys(OUTPUTS).find((key) => `${steps.join(".")}.`.startsWith(`${key}.`));
    const path = (known && OUTPUTS[known]) || [camelCase(String(steps[0]))];
    return { member: { construct: idOf(id, String(name)), path }, used: 1 + (known?.split(".").length ?? 1) };
  },
};

/** An add-on's own object, with the inputs beside it that begin with its name. */
function takeSettings(inputs: Inputs, name: string, isEnabled: boolean): Inputs {
  const isOwn = (key: string): boolean => key.startsWith(`${name}_`) && !NAMES.includes(key);
  const own = isEnabled ? inputs.open(name) : new Inputs("", undefined);
  inputs.drop(name);
  for (const key of inputs.keys.filter(isOwn)) own.set(key.slice(name.length + 1), inputs.take(key));
  return own;
}

function rewriteChart(instance: Instance, own: Inputs, name: string, isGitOps: boolean): void {
  if (name !== "bottlerocket_update_operator" && own.take("version"))
    instance.note(`${name}.version is left out, since the module reads only chart_version.`);
  if (!own.has("chart_version") && !own.has("version")) {
    own.setDefault("chart_version", CHART_VERSIONS[name]);
    if (instance.stateHas("helm_release.this[0]") === undefined)
      instance.note(
        `${name} had no chart_version, and gets the module's default. Check that ${CHART_VERSIONS[name]} is what runs, or give --state.`,
      );
  }
  if (!isGitOps) own.setDefault("wait", false);
  own.setDefault("identity", "irsa");
  own.rename((key) =>
    key
      .replace(/^(role|policy)_name_use_prefix$/, "$1_use_name_prefix")
      .replace(/^create_role$/, "create_iam_role")
      .replace(/^(?=role_|policy_)/, "iam_")
      .replace(/^(controller_)?service_account_name$/, "service_account"),
  );
  const provider = own.has("values") ? undefined : "aws";
  rewriteRelease(own, instance);
  if (name === "external_dns")
    own.set(
      "values",
      mergedDeeply(fromPlain({ provider, txtOwnerId: "default" }), own.get("values") ?? map([])),
    );
}

/** `retention` and `kms_key_arn` are the module's words for a log group's options. */
function rewriteLogGroup(own: Inputs): void {
  const group = own.open("cw_log_group");
  own.drop("cw_log_group");
  group.requireDefaults({ create: true });
  group.rename((key) => ({ retention: "retention_in_days", kms_key_arn: "kms_key_id" })[key] ?? key);
  own.set("cloudwatch_log_group", group.value);
}

function declareFargateLogs(instance: Instance, own: Inputs): Declaration {
  rewriteLogGroup(own);
  own.rename((key) =>
    key.replace(/^policy_name_use_prefix$/, "policy_use_name_prefix").replace(/^policy_/, "iam_policy_"),
  );
  return instance.declare("FargateFluentBit", own, {
    shapes: ADDON_SHAPES,
    id: idOf(instance.id, "fargate_fluentbit"),
  });
}

function declareAddon(instance: Instance, own: Inputs, name: string): Declaration {
  const className =
    Object.keys(library).find((each) => each.toLowerCase() === name.replaceAll("_", "")) ?? name;
  rewriteLogGroup(own);
  const authority = own.take("acmca_arn");
  if (authority) own.set("acmca_arns", list([authority]));
  // An add-on's own props keep the module's names, and the add-on itself refuses any that it does not have.
  const ownFields = own.keys
    .filter((key) => /_(arns|location)$/.test(key))
    .map((key): [string, Field] => [
      camelCase(key),
      { shape: key.endsWith("s") ? { list: "string" } : "string" },
    ]);
  const fields = {
    ...Object.fromEntries(ownFields),
    ...ADDON_SHAPES.AddonLogProps?.fields,
    ...ADDON_SHAPES.AddonProps?.fields,
  };
  const shapes: Shapes = { ...ADDON_SHAPES, AddonProps: { fields } };
  return instance.declare(className, own, { shapes, propsName: "AddonProps", id: idOf(instance.id, name) });
}

function declareController(
  instance: Instance,
  own: Inputs,
  clusterName: Value,
  isGitOps: boolean,
): Declaration[] {
  const [node, queue] = [own.open("node"), own.open("sqs")];
  own.drop("node", "sqs", "enable_instance_profile_creation", "chart");
  const name = text([scalar("karpenter-"), clusterName]);
  own.set("chart_version", {
    ...own.get("chart_version"),
    ...scalar(
      String(knownData("karpenter.chart_version", own.get("chart_version") ?? name)).replace(/^v/, ""),
    ),
    constant: undefined,
  });
  own.set("create_instance_profile", scalar(node.takeFlag("create_instance_profile", true)));
  if (node.flag("create_iam_role", true)) {
    if (!node.has("iam_role_name")) node.set("iam_role_name", name);
    node.setDefault("iam_role_description", "Karpenter EC2 node IAM role");
    addPolicy(instance, node, "iam_role_additional_policies", "AmazonEC2ContainerRegistryReadOnly");
  }
  for (const key of node.keys) own.set(key.replace(/^(create_)?iam_role/, "$1node_iam_role"), node.get(key));
  if (own.flag("enable_spot_termination", true)) {
    own.set("queue_name", queue.take("queue_name") ?? name);
    for (const key of queue.keys) own.set(`queue_${key}`, queue.get(key));
    own.setDefault("rule_name_prefix", "Karpenter-");
    own.setDefault("rule_description_prefix", "");
    own.setDefault("rule_target_id", "KarpenterQueueTarget");
  }
  const defaults = {
    namespace: "karpenter",
    iam_role_name: "karpenter",
    iam_role_description: "IRSA for Karpenter",
    iam_policy_name: "karpenter",
    iam_policy_description: "IAM Policy for karpenter",
    create_access_entry: false,
    crds: false,
    ...(!isGitOps && { skip_crds: false, create_namespace: true }),
  };
  for (const [key, plain] of Object.entries(defaults)) own.setDefault(key, plain);
  const id = idOf(instance.id, "karpenter");
  return [
    declareKarpenter(instance, own, id),
    ...(isGitOps || !instance.isOnlyOfItsKind ? [] : declareObjects(instance, id)),
  ];
}

type Share = (own: Inputs, hasTags?: boolean) => Inputs;

function declareEksAddons(instance: Instance, share: Share): Declaration[] {
  const { inputs } = instance;
  const [all, timeouts] = [inputs.open("eks_addons"), inputs.take("eks_addons_timeouts")];
  inputs.drop("eks_addons");
  return all.keys.map((name) => {
    const addon = share(all.open(name));
    if (!addon.has("name")) addon.set("name", scalar(name));
    if (!addon.has("timeouts")) addon.set("timeouts", timeouts);
    // The module reads only resolve_conflicts, for both.
    addon.set("resolve_conflicts_on_update", addon.take("resolve_conflicts"));
    addon.set("resolve_conflicts_on_create", scalar("OVERWRITE"));
    addon.drop("before_compute");
    return instance.declare("EksAddon", addon, {
      shapes: EKS_SHAPES,
      id: idOf(instance.id, `addon-${name}`),
    });
  });
}

function declareCharts(instance: Instance, share: Share): Declaration[] {
  const all = instance.inputs.open("helm_releases");
  instance.inputs.drop("helm_releases");
  return all.keys.map((name) => {
    const release = share(all.open(name), false);
    if (!release.has("name")) release.set("name", scalar(name));
    release.setDefault("create_namespace", false);
    rewriteRelease(release, instance);
    return instance.declare("HelmChart", release, {
      shapes: CHART_SHAPES,
      id: idOf(instance.id, `chart-${name}`),
    });
  });
}
