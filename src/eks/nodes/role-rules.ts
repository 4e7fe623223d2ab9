// Whether the nodes' role is let into the cluster, and has what the CNI needs.
import { declaredByUser } from "../../aws/declared.js";
import { isToken } from "../../terraform/expressions/tokens.js";
import { warning, type Problems } from "../../terraform/problem.js";
import { cniOf } from "../cluster/cni.js";
import type { ClusterState } from "../cluster/state.js";
import { hasObject, hasOwnRole } from "../cluster/whole.js";
import type { LaunchSpec, NodeRole } from "./launch-spec.js";

/** eksctl#3588 and karpenter-provider-aws#7558. */
export function* checkAccess({ role, kind, image }: LaunchSpec, state: ClusterState): Problems {
  const { created, access, awsAuth, foreign, launchSpecs, cluster } = state;
  if (!role || role.isAdmitted || !created || foreign.access.length > 0) return;
  const wanted = kind === "auto-mode" ? "EC2" : image?.family === "windows" ? "EC2_WINDOWS" : "EC2_LINUX";
  const entry = access.find(({ options }) => isSame(role, options.principalArn))?.options;
  if (entry && (entry.type ?? "STANDARD") === "STANDARD") {
    const cause = `leaves the nodes' role with an access entry of the type STANDARD, with which no node joins.`;
    return yield warning(
      "nodes-without-access",
      role.accessProp,
      cause,
      `Give that entry the type "${wanted}".`,
    );
  }
  const mayBeIt = (arn: string): boolean => isToken(arn) || isToken(role.name);
  const mayBeAdmitted =
    entry !== undefined ||
    (kind !== "auto-mode" && (awsAuth !== undefined || hasObject(state, "ConfigMap", "aws-auth"))) ||
    declaredByUser(
      cluster,
      "kubernetes_config_map",
      "kubernetes_config_map_v1",
      "kubernetes_config_map_v1_data",
    ).length > 0 ||
    access.some(
      ({ options }) => (options.type ?? "STANDARD") !== "STANDARD" && mayBeIt(options.principalArn),
    ) ||
    launchSpecs.some(({ role: other }) => other?.isAdmitted && mayBeOne(role, other));
  if (mayBeAdmitted) return;
  const fix =
    cluster.authenticationMode === "CONFIG_MAP"
      ? "Add an AwsAuth, which lists self-managed groups by itself and takes other roles in nodeRoleArns."
      : `Add an entry of the type "${wanted}" to the cluster's accessEntries.`;
  yield warning(
    "nodes-without-access",
    role.accessProp,
    "leaves the nodes' role with no access entry and no aws-auth entry, so no node joins.",
    fix,
  );
}

/** A role that the program only names may be one that it also creates. Two that it creates are never one. */
function mayBeOne(role: NodeRole, other: NodeRole): boolean {
  if (role.name === other.name || role.arn === other.arn) return true;
  if (role.givenName !== undefined) return false;
  const { givenName = other.name } = other;
  return (
    isToken(role.name) ||
    isToken(givenName) ||
    (other.givenName !== undefined && role.name.startsWith(givenName))
  );
}

function isSame({ arn, name }: NodeRole, other: string): boolean {
  return other === arn || other.endsWith(`/${name}`);
}

export function* checkCniPermissions({ role, kind, scope }: LaunchSpec, state: ClusterState): Problems {
  if (!role?.withoutCniPolicy || kind === "fargate" || !cniOf(state).addon) return;
  if (hasOwnRole(state, "vpc-cni") || mayHavePolicy({ scope, role }, /CNI/)) return;
  const cause = "is false, and the add-on vpc-cni has no role of its own, so the nodes never become ready.";
  yield warning(
    "cni-without-permissions",
    role.withoutCniPolicy,
    cause,
    "Remove it, or give the add-on a podIdentityAssociation or a serviceAccountRoleArn.",
  );
}

/** Whether the role may have AWS's policy of such a name, or one of the user's that does the same. */
export function mayHavePolicy({ scope, role }: Pick<LaunchSpec, "scope" | "role">, name: RegExp): boolean {
  if (!role?.morePolicies) return true;
  const attached = declaredByUser<{ roleInput?: string }>(
    scope,
    "aws_iam_role_policy_attachment",
    "aws_iam_role_policy",
  );
  return (
    role.morePolicies.some(
      (arn) =>
        !arn.includes(":iam::aws:policy/") ||
        name.test(arn) ||
        /FullAccess|Administrator|PowerUser/.test(arn),
    ) || attached.some(({ roleInput }) => roleInput === role.name)
  );
}

/** containers-roadmap#2341, and the EKS guide, "Deploy Windows nodes". */
export function* checkWindows({ image }: LaunchSpec, state: ClusterState): Problems {
  const { addon, valueAt } = cniOf(state);
  if (image?.family !== "windows" || !addon || hasObject(state, "ConfigMap", "amazon-vpc-cni")) return;
  const ipam = valueAt("enableWindowsIpam");
  if (ipam !== undefined && ipam !== "false" && ipam !== false) return;
  const cause = `has ${image.name}, whose pods get no address while the add-on vpc-cni has enableWindowsIpam off.`;
  yield warning(
    "windows-without-addresses",
    "",
    cause,
    'Add enableWindowsIpam: "true" to its configurationValues.',
  );
}
