import { listOf, objectOf } from "../state/json.js";
import type { Plan, PlannedChange } from "../state/plan.js";
import { changedAttributes, error, fate, type Finding, isLost } from "./finding.js";
import { chartName, manifestOf } from "./recognise.js";

interface Irreplaceable {
  readonly rule: string;
  readonly what: string;
  readonly consequence: string;
  matches(change: PlannedChange, rke2: Rke2Store): boolean;
}

/** The buckets and join tokens of the RKE2 clusters that run now. */
interface Rke2Store {
  readonly buckets: ReadonlySet<unknown>;
  readonly tokens: ReadonlySet<unknown>;
}

const IRREPLACEABLE: readonly Irreplaceable[] = [
  {
    rule: "cluster-lost",
    what: "The EKS cluster",
    consequence: "Everything that runs in it goes with it.",
    matches: ({ type }) => type === "aws_eks_cluster",
  },
  {
    rule: "cluster-lost",
    what: "The group of RKE2 servers",
    consequence: "The cluster's etcd data is on them.",
    matches: isServerGroup,
  },
  {
    rule: "key-lost",
    what: "The KMS key",
    consequence: "What it encrypted, such as a cluster's secrets, can no longer be read.",
    matches: ({ type }) => type === "aws_kms_key",
  },
  {
    rule: "rke2-bucket-lost",
    what: "The RKE2 bucket",
    consequence: "It holds the join token and the kubeconfig.",
    matches: ({ type, before }, rke2) => type === "aws_s3_bucket" && rke2.buckets.has(before.bucket),
  },
  {
    rule: "rke2-token-lost",
    what: "The RKE2 join token",
    consequence: "New nodes could not join, and etcd snapshots could not be restored.",
    matches: (change, rke2) =>
      isTokenObject(change, rke2.buckets) ||
      (change.type === "random_password" && rke2.tokens.has(change.before.result)),
  },
  {
    rule: "karpenter-crds-removed",
    what: "Karpenter's CRDs",
    consequence: "That deletes every NodePool and NodeClaim, and so terminates all of Karpenter's nodes.",
    matches: holdsKarpenterCrds,
  },
];

/** Resources that an apply would destroy and that nothing can bring back. */
export function losses(plan: Plan): Finding[] {
  const rke2 = rke2Store(plan);
  return plan.changes.flatMap((change) => {
    const overwritten = isTokenObject(change, rke2.buckets) && changedAttributes(change).includes("content");
    const kind =
      (isLost(change) || overwritten) && IRREPLACEABLE.find((entry) => entry.matches(change, rke2));
    if (!kind) return [];
    const cure =
      change.action === "destroy"
        ? "If only its address changed, add a moved block."
        : "Undo the change that causes this.";
    const outcome = overwritten ? "overwritten" : fate(change);
    return error(kind.rule, change, `${kind.what} would be ${outcome}. ${kind.consequence} ${cure}`);
  });
}

function rke2Store(plan: Plan): Rke2Store {
  // A plan made with -target lists only some changes, but its prior state is whole.
  const existing = [
    ...plan.changes,
    ...plan.prior.map(({ type, attributes }) => ({ type, before: attributes })),
  ];
  const buckets = new Set(
    existing
      .filter(({ type }) => type === "aws_s3_bucket")
      .filter(
        ({ before }) => objectOf(before.tags).ClusterType === "rke2" || /-rke2$/.test(String(before.bucket)),
      )
      .map(({ before }) => before.bucket),
  );
  const tokens = existing.filter((item) => isTokenObject(item, buckets)).map(({ before }) => before.content);
  return { buckets, tokens: new Set(tokens) };
}

function isTokenObject(
  { type, before }: Pick<PlannedChange, "type" | "before">,
  buckets: ReadonlySet<unknown>,
): boolean {
  const isToken = before.key === "token" || before.key === "agent-token";
  return /^aws_s3_(bucket_)?object$/.test(type) && isToken && buckets.has(before.bucket);
}

/** By its tags or its name, since a user can override either. */
function isServerGroup({ type, before }: PlannedChange): boolean {
  if (type !== "aws_autoscaling_group") return false;
  const tags = listOf(before.tag).map(objectOf);
  const isTagged =
    tags.some(({ key, value }) => key === "Role" && value === "server") &&
    tags.some(({ key }) => String(key).startsWith("kubernetes.io/cluster/"));
  return isTagged || String(before.name).endsWith("-server-rke2-nodepool");
}

function holdsKarpenterCrds({ type, before }: PlannedChange): boolean {
  if (type === "helm_release") return chartName(before) === "karpenter-crd";
  const manifest = manifestOf(type, before);
  return (
    manifest?.kind === "CustomResourceDefinition" && /\.karpenter\.(sh|k8s\.aws)$/.test(manifest.name ?? "")
  );
}
