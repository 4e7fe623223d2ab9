// The Karpenter submodule, with the releases that install the controller.
import { SHAPES } from "../../../karpenter/shapes.generated.js";
import { addressOf, type Block, stringOf } from "../hcl/syntax.js";
import type { Declaration } from "../program/declaration.js";
import { Refusal, SWITCHED_OFF } from "../refusal.js";
import {
  isEmpty,
  list,
  map,
  scalar,
  stringIn,
  text,
  type Value,
  valueAt,
  withValueAt,
} from "../values/value.js";
import { type Converter, type Instance, moduleSource } from "./converter.js";
import { addPolicy } from "./eks.js";
import { type Inputs, knownData, knownItems } from "./inputs.js";
import { declareObjects } from "./karpenter-objects.js";
import { EKS_MAJORS, takeCluster } from "./node-groups.js";
import { rewriteRelease } from "./releases.js";

const VERSION_19_OUTPUTS = [
  [/^irsa_(arn|name|unique_id)$/, "iamRole"],
  [/^role_(arn|name|unique_id)$/, "nodeIamRole"],
] as const;

export const KARPENTER: Converter = {
  name: "terraform-aws-eks's karpenter",
  source: moduleSource("terraform-aws-modules", "eks", "karpenter"),
  majors: EKS_MAJORS,
  convert(instance) {
    const { inputs, major, id } = instance;
    if (!inputs.takeFlag("create", true)) throw new Refusal(SWITCHED_OFF);
    const release = releaseOf(instance, "karpenter");
    const clusterName = takeCluster(instance).name;
    if (major === 19) rewriteVersion19(instance, clusterName);
    if (major < 21) rewriteVersion20(instance);
    const takesRelease =
      !instance.chartObstacle && instance.forResource(release, () => takeReleases(instance, release));
    if (!takesRelease) {
      const version = instance.valueOf(release, "version");
      if (!version)
        throw new Refusal(
          `${addressOf(release)} has no version, and the controller's permissions depend on it.`,
        );
      inputs.set(
        "version",
        scalar(String(knownData(`The version of ${addressOf(release)}`, version)).replace(/^v/, "")),
      );
      inputs.set("git_ops", scalar(true));
      inputs.set("crds", scalar(false));
      instance.note(
        `It has gitOps, since ${addressOf(release)} stays HCL.${instance.chartObstacle ? ` ${instance.chartObstacle}` : ""}`,
      );
    }
    return [declareKarpenter(instance, inputs, id), ...(takesRelease ? declareObjects(instance, id) : [])];
  },
  keepsFieldNames: (major) => major > 19,
  output([name], id, major) {
    const [pattern, start] =
      VERSION_19_OUTPUTS.find(([each]) => major === 19 && each.test(String(name))) ?? [];
    const ending = { arn: "Arn", name: "Name", unique_id: "UniqueId" }[
      pattern?.exec(String(name))?.[1] as "arn"
    ];
    return start && { member: { construct: id, path: [start + ending] }, used: 1 };
  },
};

export function declareKarpenter(instance: Instance, inputs: Inputs, id: string): Declaration {
  instance.note("The controller gets the permissions that its version needs, in three policies.");
  return instance.declare("Karpenter", inputs, { shapes: SHAPES, id });
}

function releasesOf({ configuration }: Instance, chart: string): Block[] {
  const isChart = (block: Block): boolean => stringOf(block, "chart")?.split("/").at(-1) === chart;
  return [...configuration.declared.values()].filter(
    (block) => addressOf(block).startsWith("helm_release.") && isChart(block),
  );
}

/** The release that uses this call's outputs, or else the only one if no other call could be meant. */
function releaseOf(instance: Instance, chart: string): Block {
  const all = releasesOf(instance, chart);
  const refersTo = (release: Block, start: string): boolean =>
    release.attributes.some(({ value }) => instance.mentions(value, start));
  const own = all.filter((release) => refersTo(release, `${instance.address}.`));
  const [release, second] = own.length > 0 ? own : instance.isOnlyOfItsKind ? all : [];
  if (!release || second)
    throw new Refusal(
      "No single helm_release here installs its controller, and the controller's permissions depend on that version.",
    );
  return release;
}

function takeReleases(instance: Instance, resource: Block): boolean {
  const { inputs, id } = instance;
  const release = instance.inputsOf(resource);
  if (!release) return false;
  const crdResources = releasesOf(instance, "karpenter-crd");
  const [crdResource] = crdResources.length === 1 && instance.isOnlyOfItsKind ? crdResources : [];
  instance.takeOver(resource, { construct: id, path: ["resources", "release"] });
  const chart = stringIn(release.take("chart")) ?? "";
  if (chart.includes("/")) release.set("repository", scalar(chart.replace(/\/karpenter$/, "")));
  if (!release.has("version")) throw new Refusal("It has no version.");
  release.set(
    "version",
    scalar(String(knownData("version", release.get("version") ?? scalar(""))).replace(/^v/, "")),
  );
  release.setDefault("namespace", "default");
  rewriteRelease(release, instance);
  if (stringIn(release.get("repository")) === "oci://public.ecr.aws/karpenter") release.drop("repository");
  if (stringIn(release.get("name")) === "karpenter") release.drop("name");
  const account = valueAt(release.get("values"), "serviceAccount", "name");
  if (account) release.set("service_account", account);
  release.set("values", withoutOwnValues(release.get("values")));
  for (const key of release.keys) inputs.set(key, release.get(key));
  const crds = crdResource && instance.forResource(crdResource, () => takeCrds(instance, crdResource));
  inputs.set("crds", crds ?? scalar(false));
  if (!crds) inputs.setDefault("skip_crds", false);
  const dependencies = [resource, ...(crds && crdResource ? [crdResource] : [])].flatMap((each) =>
    instance.dependenciesOf(each),
  );
  if (dependencies.length > 0) inputs.set("depends_on", list(dependencies));
  return true;
}

function takeCrds(instance: Instance, resource: Block): Value | undefined {
  const release = instance.inputsOf(resource);
  if (!release) return undefined;
  instance.takeOver(resource, { construct: instance.id, path: ["resources", "crdRelease"] });
  rewriteRelease(release, instance);
  for (const key of ["version", "namespace"]) {
    const [own, controllers] = [release, instance.inputs].map((each) =>
      String(knownData(key, each.get(key) ?? scalar("default"))).replace(/^v/, ""),
    );
    if (own !== controllers) throw new Refusal(`Its ${key} is not the controller's.`);
  }
  return map(release.value.entries.filter(({ key }) => key === "name" || key === "values"));
}

/** What the construct writes by itself, from the same cluster, queue and role. */
function withoutOwnValues(values: Value | undefined): Value | undefined {
  const own = [
    ["settings", "clusterName"],
    ["settings", "clusterEndpoint"],
    ["settings", "interruptionQueue"],
    ["serviceAccount", "annotations", "eks.amazonaws.com/role-arn"],
    ["serviceAccount", "name"],
  ];
  let rest = values;
  for (const path of own) {
    const value = valueAt(rest, ...path);
    if (path.at(-1) !== "name" && (value?.kind !== "opaque" || !value.member)) continue;
    for (
      let length = path.length;
      length === path.length || (length > 0 && isEmpty(valueAt(rest, ...path.slice(0, length))));
      length--
    )
      if (valueAt(rest, ...path.slice(0, length))) rest = withValueAt(rest, path.slice(0, length), undefined);
  }
  return rest;
}

function rewriteVersion20(instance: Instance): void {
  const { inputs } = instance;
  const [hasIrsa, hasAssociation] = [
    inputs.takeFlag("enable_irsa", false),
    inputs.takeFlag("create_pod_identity_association", false),
  ];
  const label = "irsa_namespace_service_accounts";
  const accounts = knownItems(label, inputs.take(label)).map((each) => String(knownData(label, each)));
  inputs.requireDefaults({ irsa_assume_role_condition_test: "StringEquals" });
  inputs.drop("enable_pod_identity", "enable_v1_permissions", "irsa_oidc_provider_arn");
  if (hasIrsa && !hasAssociation) {
    const [namespace = "karpenter", name = "karpenter"] = accounts[0]?.split(":") ?? [];
    if (accounts.length > 1)
      throw new Refusal(`${label} names several, and the controller's role trusts one.`);
    inputs.set("identity", scalar("irsa"));
    inputs.set("namespace", scalar(namespace));
    if (name !== "karpenter") inputs.set("service_account", scalar(name));
  } else if (!hasAssociation) inputs.setDefault("create_pod_identity_association", false);
  if (inputs.flag("create_node_iam_role", true))
    addPolicy(instance, inputs, "node_iam_role_additional_policies", "AmazonEC2ContainerRegistryReadOnly");
}

/** In version 19, `irsa_*` was the controller's role and `iam_role_*` the nodes'. */
function rewriteVersion19({ inputs }: Instance, clusterName: Value): void {
  inputs.requireDefaults({ create_irsa: true, irsa_subnet_account_id: "" });
  inputs.drop("irsa_tag_key", "irsa_tag_values", "enable_karpenter_instance_profile_creation");
  const name = inputs.take("irsa_name") ?? text([scalar("KarpenterIRSA-"), clusterName]);
  const description = inputs.take("irsa_description") ?? scalar("Karpenter IAM role for service account");
  const [policyName, path] = [inputs.take("irsa_policy_name") ?? name, inputs.get("irsa_path")];
  const renamed: Readonly<Record<string, string>> = {
    policies: "iam_role_policies",
    irsa_ssm_parameter_arns: "ami_id_ssm_parameter_arns",
  };
  inputs.rename(
    (key) =>
      renamed[key] ??
      key
        .replace(/^(create_)?iam_role/, "$1node_iam_role")
        .replace(/^irsa_(?=use_|path|max_|permissions_|tags)/, "iam_role_"),
  );
  const added = {
    iam_role_name: name,
    iam_role_description: description,
    iam_policy_name: policyName,
    iam_policy_description: description,
    iam_policy_path: path,
  };
  for (const [key, value] of Object.entries(added)) inputs.set(key, value);
  inputs.setDefault("enable_irsa", true);
  inputs.setDefault("create_instance_profile", true);
  inputs.setDefault("create_access_entry", false);
}
