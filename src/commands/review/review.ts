import { type Allowance, applyAllowances, type Verdict } from "../findings/allowances.js";
import type { Plan, PlannedChange } from "../state/plan.js";
import type { StateResource } from "../state/state.js";
import { plannedClusters } from "./clusters.js";
import { drift } from "./drift.js";
import { error, type Finding, warning } from "../findings/finding.js";
import { Inventory } from "./inventory.js";
import { karpenterLeftBehind } from "./losses/karpenter.js";
import { forgotten, type Harmless, harmlessLosses, losses, OTHER_TYPE } from "./losses/losses.js";
import { nodeReplacement } from "./node-replacement.js";
import { rke2Steps } from "./rke2.js";
import { administrators, nodeAccess } from "./service/access.js";
import { capacity } from "./service/capacity.js";
import { keyPolicies } from "./service/keys.js";
import { discoveryTags, networkPaths } from "./service/network.js";
import { permissions } from "./service/permissions.js";
import { securityGroupUpdates } from "./service/security-groups.js";
import { settings } from "./service/settings.js";
import { passwordChurn, strandedReleases, workloadUpdates } from "./service/workloads.js";
import { versionSteps } from "./version-steps.js";

/** Each looks at the whole inventory. To add a rule, add its function here. */
const CHECKS: readonly ((inventory: Inventory) => Finding[])[] = [
  incomplete,
  losses,
  karpenterLeftBehind,
  drift,
  (inventory) => inventory.once(plannedClusters).flatMap(versionSteps),
  rke2Steps,
  capacity,
  administrators,
  nodeAccess,
  networkPaths,
  securityGroupUpdates,
  discoveryTags,
  keyPolicies,
  permissions,
  settings,
  workloadUpdates,
  strandedReleases,
  nodeReplacement,
  forgotten,
  passwordChurn,
];

interface ReviewOptions {
  readonly allowances?: readonly Allowance[];
  /** The loss of a resource of a type that the review does not know is an error. */
  readonly strict?: boolean;
  /** The states of the cluster's other stacks. */
  readonly otherStacks?: readonly (readonly StateResource[])[];
}

export interface Review extends Verdict {
  /** Each change is counted once. */
  readonly summary: Readonly<Record<"create" | "update" | "replace" | "destroy", number>>;
  /** As Terraform counts: a replacement is in both `add` and `destroy`. */
  readonly counts: Readonly<Record<"add" | "change" | "destroy" | "import" | "move" | "forget", number>>;
  /** What is destroyed or replaced and does no harm, with the reason. */
  readonly harmless: readonly Harmless[];
}

export function reviewPlan(plan: Plan, { allowances = [], strict, otherStacks }: ReviewOptions = {}): Review {
  const inventory = new Inventory(plan, otherStacks);
  const all = CHECKS.flatMap((check) => check(inventory)).map((finding) =>
    strict && finding.rule === OTHER_TYPE ? { ...finding, severity: "error" as const } : finding,
  );
  const refused = new Set(all.filter(({ severity }) => severity === "error").map(({ address }) => address));
  const { safe, findings, allowed } = applyAllowances(all, allowances);
  const harmless = harmlessLosses(inventory).filter(({ address }) => !refused.has(address));
  return { safe, ...totals(plan), findings, allowed, harmless };
}

function totals({ changes }: Plan): Pick<Review, "summary" | "counts"> {
  const count = (test: (change: PlannedChange) => unknown): number => changes.filter(test).length;
  const of = (wanted: PlannedChange["action"]): number => count(({ action }) => action === wanted);
  const summary = {
    create: of("create"),
    update: of("update"),
    replace: of("replace"),
    destroy: of("destroy"),
  };
  const leftRunning = count(({ destroysOld }) => destroysOld === "never");
  const counts = {
    add: summary.create + summary.replace,
    change: summary.update,
    destroy: summary.destroy + summary.replace - leftRunning,
    import: count(({ isImported }) => isImported),
    move: count(({ movedFrom }) => movedFrom),
    forget: of("forget") + leftRunning,
  };
  return { summary, counts };
}

export function incomplete({ plan }: Inventory): Finding[] {
  const wholePlan = { address: "" };
  const stopped =
    "Terraform stopped at an error, so this plan is incomplete. See the output of terraform plan.";
  const deferred = "Terraform put off some changes, which were not checked. Review the next plan too.";
  return [
    ...(plan.errored ? [error("plan-errored", wholePlan, stopped)] : []),
    ...(plan.hasDeferredChanges ? [warning("not-checked", wholePlan, deferred)] : []),
  ];
}
