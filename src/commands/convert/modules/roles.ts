// The modules that give one service account a role.
import { SHAPES } from "../../../kubernetes/shapes.generated.js";
import type { Declaration } from "../program/declaration.js";
import { Refusal, SWITCHED_OFF } from "../refusal.js";
import { list, map, scalar, stringIn, text, type Value } from "../values/value.js";
import { type Converter, type Instance, moduleSource } from "./converter.js";
import { Inputs, knownItems, unknownValue } from "./inputs.js";

const AUDIENCE = "sts.amazonaws.com";

function theOnly(label: string, value: Value | undefined): Value {
  const [first, second] = knownItems(label, value);
  if (!first || second)
    throw new Refusal(
      `${label} does not name exactly one, and a WorkloadIdentity is for one service account.`,
    );
  return first;
}

/** The modules' own policies have no counterpart here, where each add-on brings its own. */
function refuseOwnPolicies(inputs: Inputs): void {
  if (![inputs.takeFlag("create", true), inputs.takeFlag("create_role", true)].every(Boolean))
    throw new Refusal(SWITCHED_OFF);
  for (const key of inputs.keys.filter((each) => each.startsWith("attach_")))
    if (inputs.takeFlag(key, false))
      throw new Refusal(`${key} attaches a policy that the module writes, which no prop gives.`);
  inputs.requireDefaults({
    assume_role_condition_test: "StringEquals",
    trust_condition_test: "StringEquals",
    allow_self_assume_role: false,
  });
  inputs.drop("force_detach_policies", "number_of_role_policy_arns");
}

function declareIdentity(
  instance: Instance,
  identity: string,
  cluster: Value,
  account: readonly Value[],
): Declaration[] {
  const { inputs } = instance;
  const prefix = inputs.take("role_name_prefix");
  if (prefix) {
    const parts = prefix.kind === "text" ? prefix.parts : [prefix];
    instance.fix(parts.at(-1));
    const ending = stringIn(parts.at(-1));
    if (!ending?.endsWith("-"))
      throw new Refusal('role_name_prefix does not end in "-", which a role\'s prefix does here.');
    inputs.set("name", joined([...parts.slice(0, -1), scalar(ending.slice(0, -1))]));
  }
  if (inputs.has("role_name")) inputs.setDefault("use_name_prefix", false);
  if (!inputs.has("role_name") && !inputs.has("name"))
    throw new Refusal("Its role has no name, so Terraform chose one that no prop gives.");
  const policies = ["role_policy_arns", "additional_policy_arns", "policies"];
  inputs.rename((key) =>
    /^(tags|region)$/.test(key)
      ? key
      : policies.includes(key)
        ? "iam_role_policies"
        : `iam_role_${key.replace(/^role_/, "")}`,
  );
  const [namespace = scalar(""), name = scalar("")] = account;
  for (const [key, value] of Object.entries({
    identity: scalar(identity),
    service_account: name,
    namespace,
    cluster,
  }))
    inputs.prepend(key, value);
  return [instance.declare("WorkloadIdentity", inputs, { shapes: SHAPES })];
}

/** The namespace and the name in `START` + `namespace:name`, either of which only Terraform may know. */
function accountIn(label: string, value: Value, start = ""): Value[] {
  const flat = (part: Value): Value[] => (part.kind === "text" ? part.parts.flatMap(flat) : [part]);
  const fields: Value[][] = [[]];
  for (const part of flat(value)) {
    const [first = part, ...others] = stringIn(part)?.includes(":")
      ? String(stringIn(part)).split(":").map(scalar)
      : [part];
    fields.at(-1)?.push(first);
    fields.push(...others.map((other) => [other]));
  }
  const [name, namespace, ...before] = fields.map(joined).reverse();
  const prefix = before
    .reverse()
    .map((field) => `${stringIn(field)}:`)
    .join("");
  if (!name || !namespace || prefix !== start) throw unknownValue(label, value);
  if ([name, namespace].some((field) => stringIn(field)?.includes("*")))
    throw new Refusal(`${label} does not name exactly one service account.`);
  return [namespace, name];
}

function joined(parts: readonly Value[]): Value {
  const [only, second] = parts.filter((part) => stringIn(part) !== "");
  return only && !second ? only : text(parts);
}

const output: Converter["output"] = ([name], id) => {
  const field = /^(?:this_)?(?:iam_role_)?(arn|name|path|unique_id)$/.exec(String(name))?.[1];
  const paths = {
    arn: ["iamRoleArn"],
    name: ["iamRoleName"],
    path: ["resources", "iamRole", "path"],
    unique_id: ["resources", "iamRole", "uniqueId"],
  };
  return field === undefined
    ? undefined
    : { member: { construct: id, path: paths[field as "arn"] }, used: 1 };
};

export const IRSA: Converter = {
  name: "terraform-aws-iam's role for service accounts",
  source: moduleSource("terraform-aws-modules", "iam", "iam-role-for-service-accounts(-eks)?"),
  majors: [4, 5, 6],
  convert(instance) {
    const { inputs } = instance;
    refuseOwnPolicies(inputs);
    const provider = new Inputs("oidc_providers.", theOnly("oidc_providers", inputs.take("oidc_providers")));
    const label = "namespace_service_accounts";
    const account = accountIn(label, theOnly(label, provider.get(label)));
    return declareIdentity(
      instance,
      "irsa",
      instance.clusterOf("provider_arn", provider.get("provider_arn") ?? list([])).value,
      account,
    );
  },
  output,
};

export const ROLE_WITH_OIDC: Converter = {
  name: "terraform-aws-iam's role with OIDC",
  source: moduleSource("terraform-aws-modules", "iam", "iam-assumable-role-with-oidc"),
  majors: [4, 5],
  convert(instance) {
    const { inputs } = instance;
    inputs.setDefault("create_role", false);
    refuseOwnPolicies(inputs);
    const cluster = instance.clusterOf(
      "provider_url",
      inputs.take("provider_url") ?? theOnly("provider_urls", inputs.take("provider_urls")),
    );
    const label = "oidc_fully_qualified_subjects";
    const account = accountIn(label, theOnly(label, inputs.take(label)), "system:serviceaccount:");
    if (!inputs.has("oidc_fully_qualified_audiences"))
      instance.note(
        `The role now trusts only tokens for ${AUDIENCE}, which are those that EKS gives to pods.`,
      );
    inputs.requireDefaults({ oidc_fully_qualified_audiences: [AUDIENCE] });
    const arns = knownItems("role_policy_arns", inputs.get("role_policy_arns"));
    const entries = arns.map((value, index) => ({
      key: stringIn(value)?.split("/").at(-1) ?? `policy-${index + 1}`,
      value,
    }));
    inputs.set("role_policy_arns", map(entries));
    return declareIdentity(instance, "irsa", cluster.value, account);
  },
  output,
};

export const POD_IDENTITY: Converter = {
  name: "terraform-aws-eks-pod-identity",
  source: moduleSource("terraform-aws-modules", "eks-pod-identity"),
  majors: [1, 2],
  convert(instance) {
    const { inputs } = instance;
    refuseOwnPolicies(inputs);
    inputs.eachOf("associations", () => true, inputs.take("association_defaults"));
    const association = new Inputs("associations.", theOnly("associations", inputs.take("associations")));
    const cluster = instance.clusterOf("cluster_name", association.take("cluster_name") ?? list([]));
    const account = ["namespace", "service_account"].map((key) => association.take(key) ?? scalar(""));
    const [other] = association.keys;
    if (other) throw new Refusal(`associations.${other} has no prop.`);
    return declareIdentity(instance, "pod-identity", cluster.value, account);
  },
  output,
};
