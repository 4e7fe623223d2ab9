// Questions about all that a cluster has, in any stack. Ask them at synth.
import { declaredByUser } from "../../aws/declared.js";
import type { Nodes } from "../../scheduling/nodes.js";
import { isToken } from "../../terraform/expressions/tokens.js";
import { oncePerSynth } from "../../terraform/synth/once.js";
import { EKS_ADDONS } from "../../versions/eks-addons.js";
import type { LaunchSpec } from "../nodes/launch-spec.js";
import { nodesOf, type ClusterState, type Workload } from "./state.js";

function once<Fact>({ cluster }: ClusterState, name: string, find: () => Fact): Fact {
  return oncePerSynth(cluster.node.scopes.at(-1) ?? cluster, cluster, name, find);
}

export function allNodes(state: ClusterState): readonly Nodes[] {
  return once(state, "all nodes", () => nodesOf(state));
}

/** The release of the chart with this name. */
export function releaseOf(state: ClusterState, chart: string): Workload | undefined {
  const releases = (): [string, Workload][] =>
    state.workloads.flatMap((each) => (each.chart ? [[each.chart.name, each]] : []));
  return once(state, "releases", () => new Map(releases())).get(chart);
}

export function hasChart(state: ClusterState, chart: string): boolean {
  const own = declaredByUser<{ chartInput?: string }>(state.cluster, "helm_release");
  return (
    releaseOf(state, chart) !== undefined ||
    state.gitOpsCharts.has(chart) ||
    own.some(({ chartInput = "" }) => chartInput.endsWith(chart))
  );
}

/** Without a name, any object of the kind counts. */
export function hasObject(state: ClusterState, kind: string, name = ""): boolean {
  const keys = (): string[] =>
    state.workloads.flatMap(({ object }) =>
      object ? [`${object.kind}/`, `${object.kind}/${object.name}`] : [],
    );
  return once(state, "objects", () => new Set(keys())).has(`${kind}/${name}`);
}

export function nodeClassNamed(
  state: ClusterState,
  name: string | undefined,
  isAutoMode: boolean,
): LaunchSpec | undefined {
  const classes = (): [string, LaunchSpec][] =>
    state.launchSpecs.flatMap((each) => (each.className ? [[`${each.kind} ${each.className}`, each]] : []));
  return once(state, "node classes", () => new Map(classes())).get(
    `${isAutoMode ? "auto-mode" : "node-class"} ${name}`,
  );
}

/** What these nodes are launched as. Undefined if the program does not say. */
export function launchSpecOf(state: ClusterState, nodes: Nodes): LaunchSpec | undefined {
  const all = once(state, "launch specs", () => {
    const found = new Map<string | undefined, LaunchSpec | undefined>();
    for (const each of state.launchSpecs)
      found.set(each.kind === "auto-mode" && !each.className ? "built in" : each.nodes?.name, each);
    for (const { pool } of state.workloads)
      if (pool)
        found.set(
          pool.nodes.name,
          nodeClassNamed(state, pool.className, false) ?? nodeClassNamed(state, pool.className, true),
        );
    return found;
  });
  return all.get(nodes.kind === "auto-mode" ? "built in" : nodes.name);
}

/** Whether an EKS add-on's pods may have a role of their own, from its options or from anywhere else. */
export function hasOwnRole(state: ClusterState, name: string): boolean {
  const { options } = state.addons.get(name) ?? {};
  if (options?.serviceAccountRoleArn !== undefined || options?.podIdentityAssociation?.length) return true;
  if (
    isToken(options?.configurationValues) ||
    /role-arn/.test(JSON.stringify(options?.configurationValues ?? ""))
  )
    return true;
  const accounts = [
    ...state.serviceAccountRoles.map(({ serviceAccount }) => serviceAccount),
    ...declaredByUser<{ serviceAccountInput?: string }>(
      state.cluster,
      "aws_eks_pod_identity_association",
    ).map((each) => each.serviceAccountInput ?? ""),
  ];
  return accounts.some(
    (account) => isToken(account) || EKS_ADDONS.get(name)?.serviceAccounts?.includes(account),
  );
}
