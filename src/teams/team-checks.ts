import type { IConstruct } from "constructs";
import { checkCidrs } from "../aws/cidr.js";
import { checkLabelKey, checkLabels, checkNamespace } from "../aws/kubernetes-syntax.js";
import { isExisting } from "../aws/options.js";
import { clusterState } from "../eks/cluster/registry.js";
import { dataAt } from "../scheduling/data.js";
import { holdsToken, known, knownItems } from "../terraform/expressions/tokens.js";
import { yamlData } from "../terraform/expressions/yaml.js";
import { error, propPath, warning, within, withoutEffect, type Problems } from "../terraform/problem.js";
import { checkPattern } from "../terraform/props/limits.js";
import { claim } from "../terraform/synth/claims.js";
import { groupOf, isCreated, namespacesOf } from "./objects.js";
import type { TeamNamespace, TeamProps } from "./props.js";
import { checkLimitRange, checkQuota } from "./quantity-checks.js";

const RULES = ["access", "podSecurity", "resourceQuota", "limitRange", "networkPolicy"] as const;
const PRINCIPAL = /^\d{12}$|^arn:aws[a-z-]*:(iam::\d{12}:(root$|user\/|role\/)|sts::\d{12}:)[^*]*$/;

export function* checkTeam(scope: IConstruct, team: TeamProps): Problems {
  const { cluster } = clusterState(team.cluster);
  yield* checkNamespace("name", team.name);
  const duplicate = claim(cluster, "team", team.name, scope);
  if (duplicate !== undefined)
    yield error("name", `is also that of ${duplicate}.`, "Give each team its own.");
  yield* checkPeople(team);
  yield* checkRules(team);
  const namespaces = namespacesOf(team);
  if (namespaces.length === 0) yield* withoutEffect(team, RULES, "without namespaces", "Give namespaces.");
  for (const [name, namespace] of namespaces) {
    const prop = team.namespaces ? propPath("namespaces", name) : "name";
    if (team.namespaces) yield* checkNamespace(prop, name);
    yield* within(prop, checkRules(namespace));
    if (!isCreated(name, namespace)) {
      const unused = ["labels", "annotations", "podSecurity", "retain"] as const;
      const context = "on a namespace that the team does not create";
      yield* within(
        prop,
        withoutEffect(namespace, unused, context, "Set it where the namespace is created."),
      );
      continue;
    }
    const creator = claim(cluster, "team namespace", name, scope);
    if (creator !== undefined && duplicate === undefined)
      yield error(
        prop,
        `is a namespace that ${creator} creates too.`,
        "To share it, set create to false in one.",
      );
  }
}

function* checkPeople(team: TeamProps): Problems {
  if (isExisting(team.iamRole)) {
    yield* withoutEffect(
      team,
      ["users", "principalArns"],
      "with an existing role",
      "Put it in that role's trust.",
    );
  } else if (team.users === undefined) {
    const given = { ...team, enableAdmin: team.enableAdmin || undefined };
    const fix = "Give users, or an existing role as iamRole.existing.";
    yield* withoutEffect(given, ["iamRole", "principalArns", "enableAdmin"], "without users", fix);
  }
  const rule =
    "Give the ARN of a user, a role or an account's root. For a pattern, give the root here and the pattern in principalArns.";
  for (const [index, user] of knownItems(team.users))
    yield* checkPattern(propPath("users", index), user, PRINCIPAL, rule);
  if (team.enableAdmin && team.cluster.authenticationMode === "CONFIG_MAP") {
    const fix = 'Set the cluster\'s authenticationMode to "API_AND_CONFIG_MAP".';
    yield error("enableAdmin", "needs an access entry, which CONFIG_MAP mode does not have.", fix);
  }
}

function* checkRules(rules: Omit<TeamNamespace, "create">): Problems {
  const { labels, annotations = {}, resourceQuota, limitRange, networkPolicy } = rules;
  yield* checkLabels("labels", labels);
  for (const key of Object.keys(annotations))
    yield* checkLabelKey(propPath("annotations", key), known(key)?.toLowerCase());
  if (resourceQuota) yield* within("resourceQuota", checkQuota(resourceQuota));
  if (limitRange) yield* within("limitRange", checkLimitRange(limitRange));
  if (!networkPolicy) return;
  yield* checkCidrs("networkPolicy.fromCidrs", networkPolicy.fromCidrs);
  for (const [index, name] of knownItems(networkPolicy.fromNamespaces))
    yield* checkNamespace(propPath("networkPolicy.fromNamespaces", index), name);
}

/** Without access entries, only aws-auth can let the team's role in. Ask at synth. */
export function* checkAwsAuth(team: TeamProps): Problems {
  if (team.cluster.authenticationMode !== "CONFIG_MAP" || clusterState(team.cluster).awsAuth) return;
  const cause = "is in CONFIG_MAP mode, so the team's role gets no access entry.";
  const fix = `Map its iamRoleArn to the group ${groupOf(team)} in an AwsAuth.`;
  yield warning("team-not-mapped", "cluster", cause, fix);
}

/** The VPC CNI ignores network policies unless it is told otherwise (amazon-vpc-cni-k8s, "Network Policies"). Ask at synth. */
export function* checkEnforcement(team: TeamProps): Problems {
  if (!namespacesOf(team).some(([, own]) => own.networkPolicy ?? team.networkPolicy)) return;
  const { addons, workloads } = clusterState(team.cluster);
  const cni = addons.get("vpc-cni");
  const given = cni?.options.configurationValues;
  if (!cni || (typeof given === "string" && holdsToken(given))) return;
  const setting = dataAt(typeof given === "string" ? yamlData(given) : given, "enableNetworkPolicy");
  if (String(setting ?? false) !== "false") return;
  const hasEngine = workloads.some(({ resource }) =>
    /calico|tigera|cilium|antrea/.test("chartInput" in resource ? String(resource.chartInput) : ""),
  );
  if (hasEngine) return;
  const cause = "is not enforced, because the vpc-cni add-on ignores network policies by default.";
  const fix = 'Give that add-on configurationValues: { enableNetworkPolicy: "true" }.';
  yield warning("network-policy-not-enforced", "networkPolicy", cause, fix);
}
