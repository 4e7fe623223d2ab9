import type { Api } from "./api.js";
import { meets, requirementsOf } from "./matching.js";
import { type Pod, whyUnschedulable, type Workload } from "./objects.js";

const wantedOf = ({ spec, status }: Workload): number => status.desiredNumberScheduled ?? spec.replicas ?? 1;

/** Whether every pod is ready and up to date, or a Job has ended. */
export function isRolledOut(workload: Workload): boolean {
  const { kind, metadata, status } = workload;
  if (kind === "Job")
    return status.conditions?.some(({ type }) => ["Complete", "Failed"].includes(type)) ?? false;
  if (status.observedGeneration !== metadata.generation) return false;
  if (kind === "DaemonSet") return status.numberReady === wantedOf(workload);
  const counts = [status.replicas, status.updatedReplicas, status.readyReplicas];
  return counts.every((count = 0) => count === wantedOf(workload));
}

/** How many pods Helm 3 does not wait for: those that a rolling update may take down. */
export function podsHelmExcuses(workload: Workload): number {
  const { strategy, updateStrategy } = workload.spec;
  const limit = (strategy ?? updateStrategy)?.rollingUpdate?.maxUnavailable ?? 0;
  if (typeof limit === "number") return limit;
  const round = workload.kind === "DaemonSet" ? Math.ceil : Math.floor;
  return round((parseFloat(limit) / 100) * wantedOf(workload));
}

/** The scheduler's reason, if more than `excused` of the workload's pods are missing because no node takes them. */
export async function whyStuck(api: Api, workload: Workload, excused = 0): Promise<string | undefined> {
  const { kind, metadata, spec, status } = workload;
  const selector = [...requirementsOf(spec.selector.matchLabels), ...(spec.selector.matchExpressions ?? [])];
  const pods = await api.list<Pod>(`/api/v1/namespaces/${metadata.namespace}/pods`);
  const reasons = pods
    .filter((pod) => selector.every((requirement) => meets(pod.metadata.labels ?? {}, requirement)))
    .flatMap((pod) => whyUnschedulable(pod) ?? []);
  // A rolling update that is stuck has not created all its pods.
  const notCreated = kind === "Deployment" ? wantedOf(workload) - (status.updatedReplicas ?? 0) : 0;
  if (reasons.length === 0 || reasons.length + notCreated <= excused) return undefined;
  const reason = reasons[0]?.replace(/ (no new claims|preemption:).*/s, "");
  return `No node takes the pods of the ${kind} ${metadata.namespace}/${metadata.name}: ${reason}`;
}
