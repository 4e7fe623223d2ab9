import type { Plan, PlannedChange } from "../state/plan.js";
import { plannedClusters } from "./clusters.js";
import { changedAttributes, error, type Finding, warning } from "./finding.js";
import { losses } from "./losses.js";
import { nodeReplacement } from "./node-replacement.js";
import { versionSteps } from "./version-steps.js";

export interface Review {
  /** No finding is an error. */
  readonly safe: boolean;
  readonly summary: Readonly<Record<"create" | "update" | "replace" | "destroy", number>>;
  /** Errors first. */
  readonly findings: readonly Finding[];
}

/** What the Helm provider recomputes whenever it updates a release. */
const RECOMPUTED = ["id", "metadata", "status", "manifest", "resources"];

export function reviewPlan(plan: Plan): Review {
  const clusters = plannedClusters(plan);
  const findings = [
    ...incomplete(plan),
    ...losses(plan),
    ...clusters.flatMap(versionSteps),
    ...nodeReplacement(plan, clusters),
    ...plan.changes.flatMap(passwordChurn),
  ].sort((a, b) => a.severity.localeCompare(b.severity));
  const count = (action: string): number => plan.changes.filter((change) => change.action === action).length;
  return {
    safe: findings.every((finding) => finding.severity !== "error"),
    summary: {
      create: count("create"),
      update: count("update"),
      replace: count("replace"),
      destroy: count("destroy"),
    },
    findings,
  };
}

function incomplete(plan: Plan): Finding[] {
  if (!plan.errored) return [];
  const message =
    "Terraform stopped at an error, so this plan is incomplete. See the output of terraform plan.";
  return [error("plan-errored", { address: "" }, message)];
}

function passwordChurn(change: PlannedChange): Finding[] {
  if (change.type !== "helm_release") return [];
  const changed = changedAttributes(change).filter((name) => !RECOMPUTED.includes(name));
  if (changed.join() !== "repository_password") return [];
  const message =
    "Only repository_password changes, so every plan upgrades this release for nothing. " +
    "Take the password off the release and give it to the registries of an aliased helm provider, which the release names. " +
    "Do not just add ignore_changes: the stored token expires after 12 hours, and then plan and destroy fail.";
  return [warning("repository-password-only", change, message)];
}
