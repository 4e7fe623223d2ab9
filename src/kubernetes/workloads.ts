import { hasAdministrator } from "../eks/access/access-entries.js";
import type { ICluster } from "../eks/cluster/interface.js";
import { clusterState } from "../eks/cluster/registry.js";
import { announce, type Workload } from "../eks/cluster/state.js";
import { warning, type Problems } from "../terraform/problem.js";
import { checkAtSynth } from "../terraform/synth/synth.js";
import { checkApiVersion, checkWebhook } from "./chart-needs.js";

/** Every cluster has these from the start. */
export const BUILT_IN_NAMESPACES = ["default", "kube-system", "kube-public", "kube-node-lease"];

/** Gives a release or an object its place in the cluster's order of creation. */
export function registerWorkload(cluster: ICluster, workload: Workload): void {
  const state = clusterState(cluster);
  const { resource, createsNamespace: name } = workload;
  const createsNamespace = name !== undefined && !BUILT_IN_NAMESPACES.includes(name) ? name : undefined;
  state.workloads.push({ ...workload, createsNamespace });
  checkAtSynth(resource.node.scope ?? resource, () => [
    ...checkAccess(cluster),
    ...checkApiVersion(state, workload),
    ...checkWebhook(state, workload),
  ]);
  if (createsNamespace !== undefined) announce(state, `namespace ${createsNamespace}`);
}

function* checkAccess(cluster: ICluster): Problems {
  if (hasAdministrator(cluster)) return;
  const cause =
    "has no access entry with permissions to change anything, so Terraform will be refused when it installs this.";
  const fix =
    "Add the role that deploys to the cluster's accessEntries, or set enableClusterCreatorAdminPermissions.";
  yield warning("deployer-access", "cluster", cause, fix);
}
