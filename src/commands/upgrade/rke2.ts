import { addMinors, compareVersions, minorOf, minorsBetween } from "../../versions/version.js";
import { MAX_KUBELET_SKEW } from "../../versions/kubernetes.js";
import { UpgradeError, type UpgradePlan, type UpgradeStep } from "./types.js";

/** Each is a release, such as "v1.35.7+rke2r1", or a minor. */
interface Rke2UpgradeRequest {
  readonly from: string;
  readonly to: string;
  /** The oldest pool's. @default the servers' */
  readonly agents?: string;
}

/** No Kubernetes release is this far from another that is still in use. */
const MAX_MINORS = 20;
const REPLACE =
  "aws autoscaling terminate-instance-in-auto-scaling-group --instance-id ID --no-should-decrement-desired-capacity";

/** Servers go up one minor at a time. Agents follow at the end, and earlier only where they would fall too far behind. */
export function planRke2Upgrade({ from, to, agents = from }: Rke2UpgradeRequest): UpgradePlan {
  const minors = minorsBetween(from, to);
  if (minors < 0) {
    throw new UpgradeError(
      `RKE2 ${from} to ${to} is a downgrade. Restore a snapshot that ${minorOf(to)} made instead.`,
    );
  }
  if (minors > MAX_MINORS)
    throw new UpgradeError(`RKE2 ${to} is ${minors} minors after ${from}. Check the number.`);
  const stops = Array.from({ length: Math.max(minors - 1, 0) }, (_, index) =>
    addMinors(minorOf(from), index + 1),
  );
  const steps: UpgradeStep[] = [];
  let servers = from;
  for (const next of isSame(from, to) ? [] : [...stops, to]) {
    if (minorsBetween(agents, next) > MAX_KUBELET_SKEW) {
      steps.push(agentsStep(agents, servers));
      agents = servers;
    }
    steps.push(serversStep(servers, next));
    servers = next;
  }
  if (!isSame(agents, servers)) steps.push(agentsStep(agents, servers));
  const warning = "A state shows what new nodes get. Compare it with what the nodes run: kubectl get nodes";
  return { steps, warnings: [warning] };
}

/** A minor as the target is met by any of its releases. */
function isSame(present: string, target: string): boolean {
  const revision = (release: string): string | undefined => /rke2r\d+/.exec(release)?.[0];
  if (!/\d\.\d+\.\d/.test(target)) return minorsBetween(present, target) === 0;
  return (
    compareVersions(present, target) === 0 && (revision(target) ?? revision(present)) === revision(present)
  );
}

function release(version: string): string {
  return version.includes("+rke2r") ? `"v${version.replace(/^v/, "")}"` : `a release of ${version}`;
}

function serversStep(from: string, to: string): UpgradeStep {
  const notes = [
    "By hand: First make sure that every server is Ready, and take a snapshot with rke2 etcd-snapshot save. With one server, raise servers to 3.",
    `Change: Set Rke2Cluster's rke2Version to ${release(to)} and deploy. If review reports node-skew, give each pool its present rke2Version until its own step.`,
    "Effect: No running node changes. An agent that boots installs the release of the oldest server.",
    `By hand: Replace the servers one at a time, and wait until the old Node is gone before the next: ${REPLACE}`,
    "Check: kubectl get nodes -l node-role.kubernetes.io/etcd=true -L rke2-instance-id",
    "Way back: Until the first server is replaced, set rke2Version back. After that, also restore the snapshot.",
  ];
  return { component: "control-plane", from, to, notes };
}

function agentsStep(from: string, to: string): UpgradeStep {
  const notes = [
    `Change: Remove rke2Version from each pool that has its own, or set it to ${release(to)}, and deploy.`,
    `By hand: Replace the agents, as many at a time as the workloads can spare. Each is drained first: ${REPLACE}`,
    "Check: kubectl get nodes -L rke2-instance-id",
    "Way back: Give the pool its former rke2Version, deploy, and replace its agents again.",
  ];
  return { component: "nodes", from, to, notes };
}
