import { rke2Clusters, type Rke2Node } from "../commands/state/rke2-nodes.js";
import { readState } from "../commands/state/state.js";
import { planRke2Upgrade } from "../commands/upgrade/rke2.js";
import type { UpgradePlan } from "../commands/upgrade/types.js";
import { compareVersions, minorsBetween } from "../versions/version.js";
import { statePaths } from "./arguments.js";
import type { Arguments } from "./command.js";

const RELEASE = /^v?1\.\d{1,3}(\.\d{1,3}(-[a-z0-9]+)?(\+rke2r\d+)?)?$/;

/** The steps for `upgrade --rke2`, if that flag is given. */
export function rke2Upgrade(args: Arguments): UpgradePlan | undefined {
  const typed = args.value("rke2");
  if (typed === undefined) return undefined;
  const other = ["kubernetes", "karpenter"].find((flag) => args.value(flag) !== undefined);
  if (other) throw new Error(`--${other} is for EKS, and cannot be given with --rke2.`);
  const versions = typed.split(":");
  if (versions.length > 2 || !versions.every((version) => RELEASE.test(version))) {
    throw new Error(
      `--rke2 ${JSON.stringify(typed)} is not a release, or FROM:TO as in 1.34:v1.35.7+rke2r1.`,
    );
  }
  const [to = "", start] = versions.reverse();
  const nodes = deployedNodes(args);
  const versionsOf = (role: Rke2Node["role"]): string[] =>
    nodes.flatMap((node) => (node.role === role && node.version) || []).sort(compareVersions);
  const [present] = versionsOf("server");
  if (present && start && minorsBetween(start, present) !== 0) {
    throw new Error(`The state has RKE2 ${present}, not ${start}. With --state, give only the target.`);
  }
  const from = present ?? start;
  if (!from) throw new Error(`No state shows the servers' version. Give --rke2 FROM:${to}.`);
  return planRke2Upgrade({ from, to, agents: versionsOf("agent")[0] });
}

function deployedNodes(args: Arguments): Rke2Node[] {
  const paths = statePaths(args);
  const name = args.value("cluster");
  const all = [...rke2Clusters(paths.map(readState)).values()];
  const names = all.map((nodes) => nameOf(nodes));
  const chosen = all.filter((_, index) => name === undefined || names[index] === name);
  if (chosen.length > 1 || (name !== undefined && chosen.length === 0)) {
    throw new Error(
      `Give --cluster with one of the states' RKE2 clusters: ${names.join(", ") || "they have none"}.`,
    );
  }
  return chosen[0] ?? [];
}

/** The snapshots' folder starts with the cluster's name. */
function nameOf(nodes: readonly Rke2Node[]): string | undefined {
  return (
    nodes.find(({ role }) => role === "server")?.settings.SNAPSHOT_FOLDER?.split("/")[0] ?? nodes[0]?.bucket
  );
}
