import { EksAccessEntry } from "@cdktf/provider-aws/lib/eks-access-entry/index.js";
import { EksAccessPolicyAssociation } from "@cdktf/provider-aws/lib/eks-access-policy-association/index.js";
import { checkArn } from "../../aws/formats.js";
import type { AwsSite } from "../../aws/site.js";
import type { Tags } from "../../aws/tags.js";
import { checkOneOf, checkPattern } from "../../terraform/props/limits.js";
import { error, propPath, warning, within, withoutEffect, type Problems } from "../../terraform/problem.js";
import { known, knownItems } from "../../terraform/expressions/tokens.js";
import type { EksClusterProps } from "../cluster/props.js";

/** Lets an IAM role or user into the cluster. */
export interface AccessEntryOptions {
  /** The role or user. */
  readonly principalArn: string;
  /** "STANDARD", or for nodes "EC2", "EC2_LINUX", "EC2_WINDOWS", "FARGATE_LINUX", "HYBRID_LINUX" or "HYPERPOD_LINUX". @default "STANDARD" */
  readonly type?: string;
  /** Its groups in Kubernetes, for your own RBAC. @default none */
  readonly kubernetesGroups?: readonly string[];
  /** Its user name in Kubernetes. @default chosen by EKS */
  readonly userName?: string;
  /** Its rights, under keys of your choice. @default none @literal */
  readonly policyAssociations?: Readonly<Record<string, AccessPolicyOptions>>;
  /** Tags, over the cluster's. @default none */
  readonly tags?: Tags;
}

export interface AccessPolicyOptions {
  /** One of EKS's access policies: `arn:aws:eks::aws:cluster-access-policy/…`. */
  readonly policyArn: string;
  /** Where it holds. */
  readonly accessScope: {
    /** In the whole cluster, or in some namespaces. */
    readonly type: "cluster" | "namespace";
    /** Those namespaces. @default none */
    readonly namespaces?: readonly string[];
  };
}

interface Access {
  readonly entries: Record<string, EksAccessEntry>;
  /** By "<entry key>_<policy key>". */
  readonly associations: Record<string, EksAccessPolicyAssociation>;
  readonly all: (EksAccessEntry | EksAccessPolicyAssociation)[];
}

const CREATOR = "cluster_creator";
const RESERVED_PREFIX = /^(system|eks|aws|amazon|iam):/;
const NODE_TYPES = ["EC2_LINUX", "EC2_WINDOWS", "FARGATE_LINUX", "HYBRID_LINUX", "HYPERPOD_LINUX"];

/** Whether anyone can do anything in the cluster. A group may get its rights from RBAC. */
export function hasAdministrator(props: EksClusterProps): boolean {
  if (props.enableClusterCreatorAdminPermissions || props.authenticationMode === "CONFIG_MAP") return true;
  return Object.values(props.accessEntries ?? {}).some(
    (entry) => Object.keys(entry.policyAssociations ?? {}).length > 0 || entry.kubernetesGroups?.length,
  );
}

export function createAccess(site: AwsSite, props: EksClusterProps, clusterName: string): Access {
  site.check(checkAccess(props));
  const access: Access = { entries: {}, associations: {}, all: [] };
  for (const [key, options] of Object.entries({ ...creatorEntry(site, props), ...props.accessEntries })) {
    const { policyAssociations = {}, tags, type = "STANDARD", ...rest } = options;
    const entry = site.resource(EksAccessEntry, key, { ...rest, clusterName, type, tags: site.tags(tags) });
    access.all.push((access.entries[key] = entry));
    for (const [policyKey, policy] of Object.entries(policyAssociations)) {
      const config = { ...policy, clusterName, principalArn: options.principalArn, dependsOn: [entry] };
      const association = site.resource(EksAccessPolicyAssociation, [key, policyKey], config);
      access.all.push((access.associations[`${key}_${policyKey}`] = association));
    }
  }
  return access;
}

function creatorEntry(site: AwsSite, props: EksClusterProps): Record<string, AccessEntryOptions> {
  if (!props.enableClusterCreatorAdminPermissions || props.authenticationMode === "CONFIG_MAP") return {};
  const policyArn = `arn:${site.partition}:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy`;
  const admin = { policyArn, accessScope: { type: "cluster" } } as const;
  return { [CREATOR]: { principalArn: site.callerArn, policyAssociations: { admin } } };
}

function* checkAccess(props: EksClusterProps): Problems {
  const entries = Object.entries(props.accessEntries ?? {});
  if (props.authenticationMode === "CONFIG_MAP") {
    const fix = 'Set authenticationMode to "API_AND_CONFIG_MAP".';
    if (entries.length > 0) yield error("accessEntries", "has no effect in CONFIG_MAP mode.", fix);
    if (props.enableClusterCreatorAdminPermissions === false) {
      yield error(
        "enableClusterCreatorAdminPermissions",
        "cannot be off in CONFIG_MAP mode, where EKS always lets the creator in.",
        fix,
      );
    }
  }
  if (!hasAdministrator(props)) {
    const fix = "Add an entry with AmazonEKSClusterAdminPolicy, or set enableClusterCreatorAdminPermissions.";
    yield warning(
      "no-administrator",
      "accessEntries",
      "gives nobody any rights, so nobody can administer the cluster.",
      fix,
    );
  }
  if (props.enableClusterCreatorAdminPermissions && props.accessEntries?.[CREATOR]) {
    yield error(
      propPath("accessEntries", CREATOR),
      "has the key that enableClusterCreatorAdminPermissions uses.",
      "Choose another key.",
    );
  }
  const keysByPrincipal = new Map<string, string>();
  for (const [key, entry] of entries) {
    const twin = keysByPrincipal.get(entry.principalArn);
    keysByPrincipal.set(entry.principalArn, key);
    if (twin !== undefined && known(entry.principalArn)) {
      yield error(
        propPath("accessEntries", key, "principalArn"),
        `is also that of the entry ${twin}.`,
        "Merge the two: EKS takes one for each.",
      );
    }
    yield* within(propPath("accessEntries", key), checkEntry(entry));
  }
}

function* checkEntry(entry: AccessEntryOptions): Problems {
  const { type = "STANDARD" } = entry;
  yield* checkArn("principalArn", entry.principalArn);
  if (/:assumed-role\/|:role\/aws-service-role\//.test(entry.principalArn)) {
    yield error(
      "principalArn",
      "is a session or a service-linked role, which EKS refuses.",
      "Give the ARN of an IAM role or user.",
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
      "Remove it: EKS gives nodes their rights.",
    );
  }
  if (RESERVED_PREFIX.test(entry.userName ?? "")) {
    yield error("userName", "starts with a prefix that EKS keeps for itself.", "Choose another.");
  }
  for (const [index, group] of knownItems(entry.kubernetesGroups)) {
    const prefix = RESERVED_PREFIX.exec(group)?.[0];
    if (!prefix) continue;
    yield error(
      propPath("kubernetesGroups", index),
      `starts with "${prefix}", which EKS refuses.`,
      "Use policyAssociations, such as AmazonEKSClusterAdminPolicy.",
    );
  }
  for (const [key, policy] of Object.entries(entry.policyAssociations ?? {})) {
    yield* within(propPath("policyAssociations", key), checkPolicy(policy));
  }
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
