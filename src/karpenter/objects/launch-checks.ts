import { optionsOf } from "../../aws/options.js";
import type { Role } from "../../aws/role.js";
import type { Values } from "../../kubernetes/chart-options.js";
import { tf } from "../../terraform/expressions/expression.js";
import { quoted } from "../../terraform/props/limits.js";
import { atPlan, error, warning, type Problems } from "../../terraform/problem.js";
import { holdsToken, isToken, known } from "../../terraform/expressions/tokens.js";
import { hasAl2Images } from "../../versions/kubernetes.js";
import { isAtLeast, parseVersion } from "../../versions/version.js";
import { valueAt } from "../controller/chart-values.js";
import { familyOf } from "./node-class-checks.js";
import type { Ec2NodeClassSpec } from "./node-class-spec.js";
import type { KarpenterProps } from "../props.js";
import { byRule, checkEach, ruleError } from "./spec-rules.js";

/** Holds a node class to the cluster and to the controller's permissions, which the API server knows nothing of. */
export function* checkLaunch(spec: Ec2NodeClassSpec, props: KarpenterProps, nodeRole: Role): Problems {
  const { cluster, version } = props;
  const kubernetes = cluster.kubernetesVersion ?? "";
  const family = familyOf(spec);
  const hasAlias = spec.amiSelectorTerms[0]?.alias !== undefined;
  if (hasAlias && family === "al2" && parseVersion(kubernetes) && !hasAl2Images(kubernetes)) {
    const cause = `selects AL2, which has no images for Kubernetes ${kubernetes}.`;
    yield ruleError("al2", "amiSelectorTerms[0].alias", cause, "Use al2023 or bottlerocket.");
  }
  if (family?.startsWith("windows") && spec.role === undefined && props.createAccessEntry !== false) {
    if ((known(props.accessEntryType ?? "EC2_LINUX") ?? "") === "EC2_LINUX") {
      const cause = "selects Windows, whose kube-proxy is refused with an access entry for Linux nodes.";
      yield warning(
        "karpenter-windows-access",
        "amiSelectorTerms",
        cause,
        'Set accessEntryType to "EC2_WINDOWS".',
      );
    }
  }
  if (spec.capacityReservationSelectorTerms?.length && isAtLeast(version, "1.3")) {
    yield* checkGate(
      "capacityReservationSelectorTerms",
      props.values,
      "reservedCapacity",
      isAtLeast(version, "1.6"),
    );
  }
  if (spec.subnetSelectorTerms === undefined && cluster.subnetIds.length === 0) {
    yield error(
      "subnetSelectorTerms",
      "is required, since the cluster has no subnets for nodes.",
      "Give it.",
    );
  }
  yield* checkRole(spec.role, props, nodeRole);
  yield* checkParameters(spec, props);
}

/** Adding them here would make every node of the class drift, so that is left to the user. */
export function* checkInstanceTags({ tags = {} }: Ec2NodeClassSpec, props: KarpenterProps): Problems {
  const missing = Object.entries(props.tags ?? {}).flatMap(([key, value]) =>
    value === null || Object.hasOwn(tags, key) ? [] : key,
  );
  if (missing.length === 0 || holdsToken(Object.keys(tags)) || isToken(tags)) return;
  const cause = `lacks ${missing.join(", ")} of Karpenter's own tags, which do not reach the instances and their volumes.`;
  yield warning(
    "karpenter-instance-tags",
    "tags",
    cause,
    "Add them here. On a live class that replaces its nodes.",
  );
}

/** Karpenter accepts a field whose feature gate is off, and ignores it. */
export function* checkGate(
  prop: string,
  values: Values | undefined,
  gate: string,
  byDefault: boolean,
): Problems {
  const isOn = valueAt(values, "settings", "featureGates", gate) ?? byDefault;
  if (isOn !== false && isOn !== "false") return;
  const fix = `Set values.settings.featureGates.${gate} to true on the Karpenter construct.`;
  yield ruleError("feature-gate", prop, `has no effect while the feature gate ${gate} is off.`, fix);
}

/** Without `iam:PassRole` on a class's role an apply passes, and only the controller's log shows why no node comes. */
export function* checkRole(given: string | undefined, props: KarpenterProps, nodeRole: Role): Problems {
  // Karpenter strips a path before it adds the role to an instance profile (instanceprofile.go).
  const role = given?.startsWith("arn:") ? given : given?.replace(/^.*\//, "");
  if (role === undefined || role === nodeRole.name) return;
  if (role.startsWith("arn:")) {
    yield ruleError(
      "pass-role",
      "role",
      `is ${quoted(role)}, which is not a role's name.`,
      "Give the name alone, or leave it out.",
    );
    return;
  }
  if (mayBeGranted(props, "iam:PassRole", role)) return;
  const cause = "is not the node role, which is the only one that the controller may pass to EC2.";
  const fix =
    "Leave it out, or allow iam:PassRole on that role in iamPolicy.statements and give it an access entry.";
  const { nameInput, namePrefixInput } = nodeRole.resource ?? { nameInput: nodeRole.name };
  const name = nameInput ?? namePrefixInput ?? "";
  if (role === nameInput) return;
  // A role that was moved here has its suffix already, which only the plan knows.
  const isUndecided =
    isToken(role) || isToken(name) || (namePrefixInput !== undefined && role.startsWith(name));
  yield* byRule("pass-role", [
    isUndecided ? atPlan(tf`${role} == ${nodeRole.name}`, "role", cause, fix) : error("role", cause, fix),
  ]);
}

function* checkParameters({ amiSelectorTerms }: Ec2NodeClassSpec, props: KarpenterProps): Problems {
  const allowed = props.amiIdSsmParameterArns?.length
    ? props.amiIdSsmParameterArns
    : ["parameter/aws/service/*"];
  yield* checkEach("amiSelectorTerms", amiSelectorTerms, function* ({ alias, ssmParameter }, at) {
    const path = (alias === undefined ? ssmParameter : "aws/service/")?.replace(
      /^arn:.*?:parameter\/|^\//,
      "",
    );
    if (path === undefined || isToken(path) || mayBeGranted(props, "ssm:GetParameter", path)) return;
    if (allowed.some((arn) => mayCover(arn, path) || (alias !== undefined && arn.includes(path)))) return;
    const fix =
      "List its ARN in amiIdSsmParameterArns, beside AWS's parameter/aws/service/* if you use aliases.";
    const cause = "needs an SSM parameter that the controller may not read.";
    yield warning("karpenter-ssm-parameter", at(alias === undefined ? "ssmParameter" : "alias"), cause, fix);
  });
}

/** Whether permissions beyond ours may allow the action on the resource of this name. What synth cannot read may. */
function mayBeGranted(props: KarpenterProps, action: string, name: string): boolean {
  const role = optionsOf(props.iamRole);
  const policy = optionsOf(props.iamPolicy);
  if (!role || !policy || Object.keys(role.additionalPolicies ?? {}).length > 0) return true;
  return [...(role.policyStatements ?? []), ...(policy.statements ?? [])].some(
    ({ effect, actions = ["*"], resources = ["*"] }) =>
      effect !== "Deny" &&
      (holdsToken(actions) || actions.some((each) => mayCover(each.toLowerCase(), action.toLowerCase()))) &&
      resources.some((resource) => mayCover(resource, name)),
  );
}

/** Compares what follows an ARN's last "/", or the text before its first wildcard there. */
function mayCover(pattern: string, name: string): boolean {
  const tail = pattern.replace(/^.*:?parameter\/|^.*:role\/(.*\/)?/, "");
  if (isToken(tail) || isToken(name)) return true;
  const [start = ""] = tail.split(/[*?]/);
  return start === tail ? tail === name : name.startsWith(start) || start.startsWith("arn:");
}
