import { checkArn } from "../../aws/formats.js";
import { known, knownItems } from "../../terraform/expressions/tokens.js";
import { error, propPath, warning, within, withoutEffect, type Problems } from "../../terraform/problem.js";
import { checkOneOf, checkPattern } from "../../terraform/props/limits.js";
import type { AccessEntryOptions, AccessPolicyOptions } from "./options.js";
import { nearest } from "../../terraform/props/suggestion.js";
import { ACCESS_POLICIES } from "../../versions/eks-addons.js";

const RESERVED_PREFIX = /^(system|eks|aws|amazon|iam):/;
const NODE_TYPES = ["EC2_LINUX", "EC2_WINDOWS", "FARGATE_LINUX", "HYBRID_LINUX", "HYPERPOD_LINUX"];

export function* checkEntry(entry: AccessEntryOptions): Problems {
  const { type = "STANDARD" } = entry;
  yield* checkArn("principalArn", entry.principalArn);
  if (/:assumed-role\/|:role\/aws-service-role\//.test(entry.principalArn)) {
    yield error(
      "principalArn",
      "is a session or a service-linked role, which EKS refuses.",
      "Give the ARN of an IAM role or user.",
    );
  }
  // terraform-aws-eks#2969.
  if (/:role\/AWSReservedSSO_/.test(entry.principalArn)) {
    const fix =
      "Give the ARN as IAM shows it, with /aws-reserved/sso.amazonaws.com/ and any region. Only aws-auth wants it without.";
    yield error(
      "principalArn",
      "is a role of IAM Identity Center without its path, which EKS refuses as an invalid principal.",
      fix,
    );
  }
  yield* checkOneOf("type", known(type), ["STANDARD", "EC2", ...NODE_TYPES]);
  if (type === "EC2" || NODE_TYPES.includes(type)) {
    if (/:(user\/|root$)/.test(entry.principalArn)) {
      yield error(
        "principalArn",
        `is not a role, which an entry of type ${type} needs.`,
        "Give the nodes' role.",
      );
    }
    const names = [
      "kubernetesGroups",
      "userName",
      ...(type === "EC2" ? [] : ["policyAssociations" as const]),
    ] as const;
    yield* withoutEffect(
      entry,
      names,
      `in an entry of type ${type}`,
      "Remove it: EKS gives nodes their permissions.",
    );
  }
  if (RESERVED_PREFIX.test(entry.userName ?? "")) {
    yield error("userName", "starts with a prefix that EKS keeps for itself.", "Choose another.");
  }
  for (const [index, group] of knownItems(entry.kubernetesGroups)) {
    if (!group.startsWith("system:")) continue;
    yield error(
      propPath("kubernetesGroups", index),
      'starts with "system:", which EKS refuses.',
      "Use policyAssociations, such as AmazonEKSClusterAdminPolicy.",
    );
  }
  for (const [key, policy] of Object.entries(entry.policyAssociations ?? {})) {
    yield* within(propPath("policyAssociations", key), checkPolicy(policy));
  }
}

/** "Admin" for the ARN of AmazonEKSAdminPolicy. */
export function accessPolicyName(policyArn: string): string {
  return /\/AmazonEKS(\w+)Policy$/.exec(policyArn)?.[1] ?? "";
}

/** EKS keeps adding policies, so only a name that is near a known one is taken for a mistake. */
function* checkPolicyName(policyArn: string): Problems {
  const [, name] = /:cluster-access-policy\/(\w+)$/.exec(policyArn) ?? [];
  if (name === undefined || ACCESS_POLICIES.has(accessPolicyName(policyArn))) return;
  const core = name.replace(/^(Amazon)?(EKS)?/i, "").replace(/Policy$/i, "");
  const meant = nearest(core, [...ACCESS_POLICIES.keys()]);
  if (!meant) return;
  const [cause, fix] = [
    `names ${name}, which is not an access policy of EKS.`,
    `Did you mean AmazonEKS${meant}Policy?`,
  ];
  yield core === meant
    ? error("policyArn", cause, fix)
    : warning("unknown-access-policy", "policyArn", cause, fix);
}

function* checkPolicy({ policyArn, accessScope }: AccessPolicyOptions): Problems {
  const rule =
    "Give an EKS access policy, such as arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy, not an IAM policy.";
  yield* checkPattern(
    "policyArn",
    known(policyArn),
    /^arn:aws[a-z-]*:eks::aws:cluster-access-policy\/\w+$/,
    rule,
  );
  yield* checkPolicyName(policyArn);
  const hasNamespaces = Boolean(accessScope.namespaces?.length);
  if (accessScope.type === "cluster" && hasNamespaces) {
    yield error(
      "accessScope.namespaces",
      'has no effect with the type "cluster".',
      'Set the type to "namespace".',
    );
  }
  if (accessScope.type === "namespace" && !hasNamespaces) {
    yield error("accessScope.namespaces", 'is required with the type "namespace".', "Name at least one.");
  }
}
