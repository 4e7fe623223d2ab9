import { error, type Finding, warning } from "../../findings/finding.js";
import { isUpdate } from "../../review/changes.js";
import type { PlannedChange } from "../../state/plan.js";
import { Unanswered } from "../aws/account.js";
import { listed, newTexts } from "../plan/values.js";
import type { Check, Target } from "../target.js";

export function kubernetesVersions(target: Target): Check[] {
  return target.ofType("aws_eks_cluster").flatMap((cluster) =>
    newTexts(cluster, "version").map((version) => ({
      at: cluster,
      subject: `Whether EKS offers Kubernetes ${version}`,
      run: () => offered(cluster, version, target),
    })),
  );
}

async function offered(
  cluster: PlannedChange,
  version: string,
  { aws }: Target,
): Promise<Finding | undefined> {
  const all = (await aws.get("eks:DescribeClusterVersions", {})).filter(
    ({ versionStatus }) => versionStatus !== "UNSUPPORTED",
  );
  if (all.some(({ clusterVersion }) => clusterVersion === version)) return undefined;
  const names = listed(all.flatMap(({ clusterVersion }) => clusterVersion ?? []).sort());
  return error(
    "version-not-offered",
    cluster,
    `EKS does not offer Kubernetes ${version} in ${aws.region}. It offers ${names}.`,
  );
}

export function upgradeInsights(target: Target): Check[] {
  return target
    .ofType("aws_eks_cluster")
    .filter(isUpdate)
    .flatMap((cluster) =>
      newTexts(cluster, "version").map((version) => ({
        at: cluster,
        subject: `EKS's upgrade insight for ${version}`,
        run: () => insights(cluster, version, target),
      })),
    );
}

async function insights(
  cluster: PlannedChange,
  version: string,
  { aws }: Target,
): Promise<(Finding | undefined)[]> {
  const clusterName = String(cluster.before.name);
  const all = await aws.get("eks:ListInsights", {
    clusterName,
    filter: { categories: ["UPGRADE_READINESS"] },
  });
  if (all.length === 0) throw new Unanswered("EKS has none for this cluster yet");
  // EKS also looks ahead to later versions.
  const due = all.filter(
    ({ kubernetesVersion = version }) =>
      kubernetesVersion.localeCompare(version, "en", { numeric: true }) <= 0,
  );
  return due.map(({ id = "", name, insightStatus: { status, reason = "" } = {} }) => {
    if (status === "PASSING") return undefined;
    if (status !== "ERROR" && status !== "WARNING")
      return warning(
        "not-checked",
        cluster,
        `EKS could not evaluate its upgrade insight "${name}". ${reason}`.trim(),
      );
    const blocks = status === "ERROR" && cluster.after.force_update_version !== true;
    return {
      ...(blocks ? error : warning)(
        "upgrade-insight",
        cluster,
        `EKS's upgrade insight "${name}" is at ${status}. ${reason} It says what to do.`,
      ),
      commands: [aws.command("eks", "describe-insight", "--cluster-name", clusterName, "--id", id)],
    };
  });
}
