import { setTimeout } from "node:timers/promises";
import { whyUnschedulable } from "../../src/sandbox/server/kubernetes/objects.js";
import { NODE_POOL } from "../../src/scheduling/nodes.js";
import { nodesFor, type Placement } from "../../src/scheduling/placement.js";
import { NODES, PODS, REPLICA_SETS, SweptCluster, WORKLOADS } from "./cluster.js";
import { programOf } from "./programs.js";
import { synthesize, type Synthesized } from "./stack.js";

/** How long a pod of which `nodesFor` says that it lands gets to do so. */
const PATIENCE_MS = Number(process.env.PATIENCE_SECONDS ?? 180) * 1000;
/** The stand-in for Karpenter waits one turn for more pods, and launches in the next. */
const CALM_TURNS = 2;

export interface Verdict {
  readonly pod: string;
  readonly answer: Placement["answer"];
  /** "lands", the scheduler's reason, or nothing while the scheduler has not decided. */
  readonly outcome?: string;
  readonly agrees: boolean;
}

/** Deploys the program of each seed in a running sandbox, and compares where its pods land. */
export async function* sweep(
  { url, directory }: { url: string; directory: string },
  seeds: readonly number[],
): AsyncGenerator<{ seed: number; verdicts: Verdict[] }> {
  const cluster = new SweptCluster(url, directory);
  await cluster.create();
  for (const seed of seeds) {
    const program = programOf(seed);
    const synthesized = synthesize(program, cluster.subnets);
    await cluster.deploy(program, synthesized.json);
    yield { seed, verdicts: await finalVerdicts(cluster, synthesized) };
    await cluster.clear();
  }
}

async function finalVerdicts(cluster: SweptCluster, synthesized: Synthesized): Promise<Verdict[]> {
  const deadline = Date.now() + PATIENCE_MS;
  const canLaunch = synthesized.nodes.some(({ kind }) => kind === "node-pool" || kind === "auto-mode");
  for (let last = "", calm = 0; ; await setTimeout(calm > 0 ? 0 : 500)) {
    // Nodes last, so that the node of each pod is among them.
    const [pods = [], ...workloads] = await Promise.all(
      [PODS, ...WORKLOADS, REPLICA_SETS].map((path) => cluster.list(path)),
    );
    const nodes = await cluster.list(NODES);
    const verdicts = verdictsOf(synthesized, { pods, nodes, workloads: workloads.flat() });
    const isWaiting = verdicts.some(
      ({ answer, outcome }) => !outcome || (answer === "nodes" && outcome !== "lands"),
    );
    const now = JSON.stringify([verdicts, nodes.length]);
    [last, calm] = [now, now === last && !isWaiting ? calm + 1 : 0];
    const isFinal = !isWaiting && (calm >= CALM_TURNS || !canLaunch);
    if (isFinal || Date.now() > deadline) return verdicts;
    if (!isWaiting) await cluster.reconcile();
  }
}

function verdictsOf(
  synthesized: Synthesized,
  { pods, nodes, workloads }: Record<"pods" | "nodes" | "workloads", any[]>,
): Verdict[] {
  const launched = nodes
    .filter(({ metadata }) => metadata.labels[NODE_POOL])
    .map(({ metadata }) => metadata.name);

  const outcomeOf = (name: string): string | undefined => {
    const workload =
      workloads.find(({ metadata }) => metadata.name === name) ??
      workloads.find(
        ({ metadata }) => !metadata.ownerReferences && metadata.labels?.["app.kubernetes.io/name"] === name,
      );
    if (!workload) return "There is no such workload.";
    // A Job's pod goes with the node that was launched for it.
    if (workload.status.succeeded) return "lands";
    const owners = [workload, ...ownedBy([workload], workloads)];
    const own = ownedBy(owners, pods);
    if ("desiredNumberScheduled" in workload.status) {
      if (own.some(({ spec }) => spec.nodeName && !launched.includes(spec.nodeName))) return "lands";
      if (own.some((pod) => !pod.spec.nodeName && !whyUnschedulable(pod))) return undefined;
      return workload.status.observedGeneration && "The DaemonSet has a pod on no node of a group.";
    }
    return own.some(({ spec }) => spec.nodeName) ? "lands" : own.map(whyUnschedulable).find(Boolean);
  };

  return synthesized.pods.map((pod) => {
    // No node is launched for a DaemonSet's pod, and none by a Karpenter that does not run.
    const idle = pod.isDaemonSet
      ? ["node-pool", "auto-mode"]
      : outcomeOf("karpenter") === "lands"
        ? []
        : ["node-pool"];
    const { answer } = nodesFor(
      pod,
      synthesized.nodes.filter(({ kind }) => !idle.includes(kind)),
    );
    const outcome = outcomeOf(pod.name);
    const isJudged = outcome !== undefined && !outcome.startsWith("There is no such");
    const agrees = isJudged && (answer === "unknown" || (answer === "nodes") === (outcome === "lands"));
    return { pod: pod.name, answer, outcome, agrees };
  });
}

function ownedBy(owners: any[], objects: any[]): any[] {
  const uids = owners.map(({ metadata }) => metadata.uid);
  return objects.filter(({ metadata }) => uids.includes(metadata.ownerReferences?.[0]?.uid));
}
