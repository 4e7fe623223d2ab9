// The aws-auth ConfigMap, which version 19 of the EKS module managed and version 20 has a submodule for.
import { SHAPES } from "../../../kubernetes/shapes.generated.js";
import { constructValue, type Declaration } from "../program/declaration.js";
import { Refusal, SWITCHED_OFF } from "../refusal.js";
import { applyFunction } from "../values/functions.js";
import { asHcl, embedded, fromPlain, isEmpty, list, map, opaque, type Value } from "../values/value.js";
import { type Converter, type Instance, moduleSource } from "./converter.js";
import { Inputs, knownItems } from "./inputs.js";

const LISTS = ["aws_auth_roles", "aws_auth_users", "aws_auth_accounts"];
const NODE_ROLES = "aws_auth_node_iam_role_arns_non_windows";
const NODE_GROUPS = ["system:bootstrappers", "system:nodes"];
/** The rest of a row, for each input that lists more roles. */
const OTHER_ROLES = {
  aws_auth_node_iam_role_arns_windows: {
    username: "system:node:{{EC2PrivateDNSName}}",
    groups: ["eks:kube-proxy-windows", ...NODE_GROUPS],
  },
  aws_auth_fargate_profile_pod_execution_role_arns: {
    username: "system:node:{{SessionName}}",
    groups: [...NODE_GROUPS, "system:node-proxier"],
  },
};

/** Takes the ConfigMap's inputs out of a call, and gives them unless the call leaves the ConfigMap alone. */
export function takeAwsAuth(inputs: Inputs, isOnByDefault: boolean): Inputs | undefined {
  const switches = [
    inputs.takeFlag("manage_aws_auth_configmap", isOnByDefault),
    inputs.takeFlag("create_aws_auth_configmap", false),
  ];
  const own = new Inputs("", map([]));
  for (const key of [...LISTS, NODE_ROLES]) own.set(key, inputs.take(key));
  for (const [key, row] of Object.entries(OTHER_ROLES)) {
    const rows = knownItems(key, inputs.take(key)).map((arn) =>
      fromPlain({ rolearn: embedded(arn), ...row }),
    );
    const others = own.get("aws_auth_roles") ?? list([]);
    if (rows.length > 0)
      own.set(
        "aws_auth_roles",
        applyFunction("concat", [list(rows), others]) ??
          opaque(`concat(${asHcl(list(rows))}, ${asHcl(others)})`),
      );
  }
  return switches.includes(true) ? own : undefined;
}

export function declareAwsAuth(instance: Instance, rows: Inputs, cluster: string): Declaration[] {
  const isKnown = (value: Value | undefined): boolean =>
    value?.kind !== "opaque" && (value?.kind !== "list" || value.items.every(({ kind }) => kind === "map"));
  const lists = [rows.get("aws_auth_roles"), rows.get("aws_auth_users")];
  for (const value of lists.filter((each) => !isKnown(each))) instance.fix(value);
  if ((!lists.every(isKnown) || instance.isRaw(instance.address)) && cluster === instance.id) {
    writeConfigMap(instance, rows);
    return [];
  }
  rows.rename((key) => (key === NODE_ROLES ? "node_role_arns" : key));
  for (const key of rows.keys.filter((each) => !rows.has(each))) rows.drop(key);
  rows.prepend("cluster", constructValue(cluster));
  const id = cluster === instance.id ? `${instance.id}-aws-auth` : instance.id;
  return [instance.declare("AwsAuth", rows, { shapes: SHAPES, id })];
}

/** `AwsAuth` has to know each row. Rows that only Terraform knows go into a resource like the module's own. */
function writeConfigMap(instance: Instance, rows: Inputs): void {
  const given = (key: string): string => asHcl(rows.get(key) ?? list([]));
  const rolesOf = (output: string): string =>
    `[for each in ${instance.address}.${output} : each.iam_role_arn]`;
  const nodeRoles = [
    rolesOf("eks_managed_node_groups"),
    rolesOf("self_managed_node_groups"),
    ...(isEmpty(rows.get(NODE_ROLES)) ? [] : [given(NODE_ROLES)]),
  ];
  instance.addHcl(`# An AwsAuth cannot hold these rows.
resource "kubernetes_config_map_v1_data" "${instance.id}_aws_auth" {
${instance.providerOf("kubernetes") ? `  provider = ${instance.providerOf("kubernetes")}\n` : ""}  force = true

  metadata {
    name      = "aws-auth"
    namespace = "kube-system"
  }

  data = {
    mapRoles = yamlencode(concat(
      [for arn in distinct(concat(
        ${nodeRoles.join(",\n        ")},
      )) : { rolearn = arn, username = "system:node:{{EC2PrivateDNSName}}", groups = ["system:bootstrappers", "system:nodes"] }],
      [for arn in distinct(${rolesOf("fargate_profiles")}) :
      { rolearn = arn, username = "system:node:{{SessionName}}", groups = ["system:bootstrappers", "system:nodes", "system:node-proxier"] }],
      ${given("aws_auth_roles")},
    ))
    mapUsers    = yamlencode(${given("aws_auth_users")})
    mapAccounts = yamlencode(${given("aws_auth_accounts")})
  }
}
`);
  instance.note(
    "The aws-auth ConfigMap is written by a resource in hcl/converted.tf, since an AwsAuth refuses its rows or only Terraform knows them.",
  );
}

export const AWS_AUTH: Converter = {
  name: "terraform-aws-eks's aws-auth",
  source: moduleSource("terraform-aws-modules", "eks", "aws-auth"),
  majors: [20],
  convert(instance) {
    const { inputs } = instance;
    const rows = takeAwsAuth(inputs, true);
    if (!inputs.takeFlag("create", true) || !rows) throw new Refusal(SWITCHED_OFF);
    // It names no cluster, and writes wherever its provider leads.
    const { member } = instance.clusterOf("Its kubernetes provider", undefined).value;
    return declareAwsAuth(instance, rows, member?.construct ?? "");
  },
};

/** Version 19's output of the ConfigMap for the cluster's own nodes. It holds the same data, laid out by `yamlencode`. */
export function configMapYaml(address: string): string {
  const rows = (groups: string, row: object): string =>
    `[for each in ${groups} : merge({ rolearn = each.iam_role_arn }, ${asHcl(fromPlain(row))})]`;
  const node = { username: "system:node:{{EC2PrivateDNSName}}", groups: NODE_GROUPS };
  return `yamlencode({
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "aws-auth", namespace = "kube-system" }
    data = {
      mapRoles = yamlencode(concat(
        ${rows(`${address}.eks_managed_node_groups`, node)},
        ${rows(`${address}.self_managed_node_groups`, node)},
        ${rows(`${address}.fargate_profiles`, OTHER_ROLES.aws_auth_fargate_profile_pod_execution_role_arns)},
      ))
    }
  })`;
}
