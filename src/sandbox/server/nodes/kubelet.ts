import type { Api } from "../kubernetes/api.js";
import { type Pod, podPath, type Snapshot } from "../kubernetes/objects.js";
import { addressOf } from "./node.js";

/** Plays the kubelets. No container runs: a pod with a node is ready at once, and a Job's pod succeeds. */
export async function runPods(api: Api, { pods, nodes }: Snapshot): Promise<void> {
  const names = new Set(nodes.map(({ metadata }) => metadata.name));
  const run = async (pod: Pod): Promise<void> => {
    const { metadata, spec, status } = pod;
    if (!spec.nodeName) return;
    if (metadata.deletionTimestamp || !names.has(spec.nodeName))
      await api.expect("DELETE", podPath(pod), {
        gracePeriodSeconds: 0,
        preconditions: { uid: metadata.uid },
      });
    else if (status.phase === "Pending")
      await api.expect("PATCH", `${podPath(pod)}/status`, { status: startedStatus(pod) });
  };
  await Promise.all(pods.map(run));
}

function startedStatus({ metadata, spec }: Pod): object {
  if (spec.restartPolicy !== "Always") return { phase: "Succeeded" };
  const now = new Date().toISOString();
  const conditions = ["PodScheduled", "Initialized", "ContainersReady", "Ready"];
  const running = { imageID: "", restartCount: 0, ready: true, state: { running: { startedAt: now } } };
  return {
    phase: "Running",
    startTime: now,
    podIP: addressOf(metadata.uid ?? ""),
    conditions: conditions.map((type) => ({ type, status: "True", lastTransitionTime: now })),
    containerStatuses: spec.containers.map(({ name, image }) => ({ name, image, ...running })),
  };
}
