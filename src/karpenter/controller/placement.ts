import type { ICluster } from "../../eks/cluster/interface.js";
import { clusterState } from "../../eks/cluster/registry.js";
import { nodesOf } from "../../eks/cluster/state.js";
import { countOf } from "../../scheduling/nodes.js";
import { nodesFor } from "../../scheduling/placement.js";
import type { Pod } from "../../scheduling/pods.js";
import { warning, type Problems } from "../../terraform/problem.js";

/** The controller cannot run on its own nodes. These are warnings, since nodes may come from outside the library. */
export function* checkPlacement(cluster: ICluster, pod: Pod): Problems {
  const state = clusterState(cluster);
  if (state.autoMode) return;
  const all = nodesOf(state);
  const staticNodes = all.filter(({ kind }) => kind !== "node-pool");
  const { answer, nodes, undecided } = nodesFor(pod, staticNodes);
  const nodeCount = countOf([...nodes, ...undecided]);
  const [dns] = state.addons.get("coredns")?.pods ?? [];
  if (answer === "none") {
    const why = staticNodes.some(({ kind }) => kind !== "fargate")
      ? "no node group has Linux nodes that fit its nodeSelector and tolerations"
      : "it has no node group";
    const cause = `gives the controller nowhere to run: ${why}, and no Fargate profile selects ${pod.namespace}.`;
    const fix = "Add one or the other: Karpenter cannot run on its own nodes.";
    yield warning("karpenter-nowhere-to-run", "cluster", cause, fix);
  } else if (pod.onePerNode && pod.replicas !== undefined && nodeCount < pod.replicas) {
    const cause = `is ${pod.replicas}, each replica needs a node of its own, and the node groups have ${nodeCount} that fit.`;
    yield warning(
      "karpenter-replicas",
      "values.replicas",
      cause,
      "Raise a group's desiredSize, or lower it.",
    );
  } else if (nodes.some(({ kind }) => kind === "fargate") && dns && nodesFor(dns, all).answer === "none") {
    const cause =
      "has CoreDNS as an add-on with nowhere to run, and Karpenter is installed only after the add-ons.";
    yield warning(
      "karpenter-before-dns",
      "cluster",
      cause,
      "Give kube-system a Fargate profile, or add a NodePool.",
    );
  }
}
