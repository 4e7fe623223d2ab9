import { countOf, type Nodes } from "./nodes.js";
import type { Pod } from "./pods.js";

/** Pods, and all nodes that may take them. */
interface Demand {
  readonly pod: Pod;
  readonly candidates: readonly Nodes[];
}

interface Shortage {
  readonly nodes: readonly Nodes[];
  readonly slots: number;
  readonly needed: number;
  /** The names of the pods that were counted. */
  readonly pods: readonly string[];
}

/** Finds nodes that have fewer pod slots than the pods which can run nowhere else. `slotsOf` gives those of one node. */
export function shortageOfSlots(
  demands: readonly Demand[],
  slotsOf: (nodes: Nodes) => number | undefined,
): Shortage | undefined {
  const seen = new Set<string>();
  for (const { pod, candidates } of demands) {
    const key = candidates.map(({ name }) => name).join();
    if (pod.isDaemonSet || candidates.length === 0 || seen.has(key)) continue;
    seen.add(key);
    const slots = candidates.reduce(
      (sum, nodes) =>
        sum + (nodes.count === undefined ? Infinity : nodes.count * (slotsOf(nodes) ?? Infinity)),
      0,
    );
    if (slots === Infinity) continue;
    const here = new Set(candidates);
    const counts = demands.map(({ pod: other, candidates: its }) => {
      const shared = its.filter((nodes) => here.has(nodes));
      if (other.isDaemonSet) return { name: other.name, count: countOf(shared) };
      return {
        name: other.name,
        count: its.length > 0 && shared.length === its.length ? (other.replicas ?? 0) : 0,
      };
    });
    const needed = counts.reduce((sum, { count }) => sum + count, 0);
    if (needed > slots)
      return {
        nodes: candidates,
        slots,
        needed,
        pods: counts.filter(({ count }) => count > 0).map(({ name }) => name),
      };
  }
  return undefined;
}
