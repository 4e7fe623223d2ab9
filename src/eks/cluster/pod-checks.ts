// Whether the pods of EKS add-ons, of add-ons and of Karpenter can be scheduled, and can be reached once they run.
import { hasOwnSecurityGroupRules } from "../../aws/declared.js";
import { isIsolated, missingEndpoints, type KnownSubnet } from "../../aws/known-subnets.js";
import { countOf, undescribedNodes, type Nodes } from "../../scheduling/nodes.js";
import { nodesFor } from "../../scheduling/placement.js";
import type { Pod } from "../../scheduling/pods.js";
import { shortageOfSlots } from "../../scheduling/slots.js";
import { warning, type Problems } from "../../terraform/problem.js";
import { podSlotsOf } from "../nodes/instance-rules.js";
import { securityGroupsOf, subnetsOf } from "../nodes/selections.js";
import { allows } from "./open-ports.js";
import type { ClusterState } from "./state.js";
import { allNodes, hasChart, launchSpecOf } from "./whole.js";

const KUBELET_PORT = 10250;
const MAX_REASONS = 3;

/** The nodes that are there for a pod when Terraform waits for it. EKS add-ons come before all charts. */
function nodesAvailableTo(state: ClusterState, pod: Pod, isEksAddon: boolean): readonly Nodes[] {
  const all = allNodes(state);
  const isKarpenters = ({ kind, labels }: Nodes): boolean =>
    kind === "node-pool" && !labels["eks.amazonaws.com/compute-type"]?.length;
  // Karpenter cannot launch a node for CoreDNS while it needs CoreDNS to find AWS.
  if (isEksAddon)
    return pod.name === "coredns" && state.karpenter?.needsDns()
      ? all.filter((each) => !isKarpenters(each))
      : all;
  const launches = state.autoMode?.nodePools.length === 0 || hasChart(state, "karpenter");
  const hasUnseenPools = launches && !all.some(({ kind }) => kind === "node-pool");
  const sized =
    hasChart(state, "cluster-autoscaler") && !pod.isDaemonSet && pod.name !== "aws-cluster-autoscaler"
      ? all.map((nodes) => ({ ...nodes, count: undefined }))
      : all;
  return hasUnseenPools ? [...sized, undescribedNodes("pools from outside this program")] : sized;
}

function candidatesFor(pod: Pod, nodes: readonly Nodes[]): Nodes[] {
  const { nodes: certain, undecided } = nodesFor(pod, nodes);
  return [...certain, ...undecided];
}

/** `prop` holds the pods' tolerations and selectors. From Kubernetes' scheduler, and containers-roadmap#1930. */
export function* checkPodsCanBeScheduled(
  state: ClusterState,
  prop: string,
  pods: readonly Pod[],
  isEksAddon: boolean,
): Problems {
  const result = isEksAddon
    ? "so the add-on stays degraded until the apply times out"
    : "so the release times out";
  // A driver's privileged DaemonSet mounts its volumes. The EKS guide, "AWS Fargate considerations".
  const driver = pods.find(({ isDaemonSet, privileged }) => isDaemonSet && privileged);
  const forDriver = driver ? nodesAvailableTo(state, driver, false) : [];
  if (driver && forDriver.length > 0 && forDriver.every(({ kind }) => kind === "fargate")) {
    const cause = `has no node for the DaemonSet ${driver.name}, since the cluster has only Fargate, so no pod can mount its volumes.`;
    yield warning(
      "pods-nowhere-to-run",
      "",
      cause,
      "Add nodes, or remove it. Fargate mounts existing EFS volumes with no driver.",
    );
  }
  for (const pod of pods.filter(({ isDaemonSet, replicas }) => !isDaemonSet && replicas !== 0)) {
    const available = nodesAvailableTo(state, pod, isEksAddon);
    const { answer, refusals } = nodesFor(pod, available);
    const nodeCount = countOf(candidatesFor(pod, available));
    if (answer === "none") {
      const reasons = [...refusals].slice(0, MAX_REASONS).map(([{ name }, reason]) => `${name} ${reason}`);
      if (isEksAddon && available.length < allNodes(state).length)
        reasons.push("Karpenter needs CoreDNS before it can launch a node");
      const cause = `has no node for the pods ${pod.name}, ${result}: ${reasons.join("; ") || "the cluster has no nodes"}.`;
      return yield warning(
        "pods-nowhere-to-run",
        "",
        cause,
        `Change the tolerations or the nodeSelector in ${prop}, or add nodes or a Fargate profile that take the pods.`,
      );
    }
    if (pod.onePerNode && pod.replicas !== undefined && nodeCount < pod.replicas) {
      const cause = `asks for ${pod.replicas} pods ${pod.name} on a node each, and the node groups have ${nodeCount} that fit, ${result}.`;
      yield warning(
        "pods-nowhere-to-run",
        prop,
        cause,
        "Raise a group's desiredSize, or ask for fewer replicas.",
      );
    }
  }
}

/** eksctl#3840. */
export function* checkPodSlots(state: ClusterState): Problems {
  const early = [...state.addons.values()].flatMap(({ pods, isDescribed }) => (isDescribed ? pods : []));
  const late = state.chartPods.flatMap((pods) => pods());
  const demands = [
    ...early.map((pod) => ({ pod, candidates: candidatesFor(pod, nodesAvailableTo(state, pod, true)) })),
    ...late.map((pod) => ({ pod, candidates: candidatesFor(pod, nodesAvailableTo(state, pod, false)) })),
  ];
  const shortage = shortageOfSlots(demands, (nodes) => {
    const launch = launchSpecOf(state, nodes);
    return launch && podSlotsOf(launch, state);
  });
  if (!shortage) return;
  const { nodes, slots, needed, pods } = shortage;
  const cause = `need ${needed} pod slots (${pods.join(", ")}), and the nodes of ${nodes.map(({ name }) => name).join(" and ")} have ${slots}, so some pods stay pending.`;
  yield warning(
    "too-few-pod-slots",
    "addons",
    `and the charts ${cause}`,
    "Raise a group's desiredSize, or give it larger instanceTypes.",
  );
}

/** Whether the control plane reaches the pods' webhooks, and the pods the kubelets. */
export function* checkPorts(
  state: ClusterState,
  prop: string,
  pods: readonly Pod[],
  isEksAddon: boolean,
): Problems {
  for (const pod of pods) {
    const { port, portValue, callsKubelets, hostNetwork } = pod;
    if (port === undefined && !callsKubelets) continue;
    const { nodes } = nodesFor(pod, nodesAvailableTo(state, pod, isEksAddon));
    const source = portValue ? `${prop}.${portValue}` : "";
    // The EKS guide, "View resource usage with the Kubernetes Metrics Server".
    if (port === KUBELET_PORT && nodes.some(({ kind }) => hostNetwork || kind === "fargate")) {
      const cause = `has the pods ${pod.name} listen on ${port}, which the kubelet has ${hostNetwork ? "on the host's network" : "on Fargate"}.`;
      yield warning(
        "webhook-port",
        source,
        cause,
        "Give 9443 or 10251, which the node security group admits.",
      );
    }
    const rules = state.nodeSecurityGroup?.rules;
    const isBehindRules = (each: Nodes): boolean => {
      const launch = launchSpecOf(state, each);
      const groups = launch && securityGroupsOf(state, launch);
      return groups?.isAll === true && groups.items.length === 1 && groups.items[0] === "node";
    };
    if (!rules || !nodes.some(isBehindRules) || hasOwnSecurityGroupRules(state.cluster)) continue;
    const fix = (from: string): string =>
      `Add a rule with ${from} to the cluster's nodeSecurityGroup.additionalRules.`;
    // terraform-aws-eks#3557.
    if (
      port !== undefined &&
      !allows(rules, { type: "ingress", protocol: "tcp", port, from: "control plane" })
    ) {
      const cause = `has the pods ${pod.name} listen on ${port}, which the node security group does not open to the control plane, so its calls to them time out.`;
      yield warning("webhook-port", source, cause, fix("sourceClusterSecurityGroup"));
    }
    // metrics-server#1024.
    if (
      callsKubelets &&
      !allows(rules, { type: "ingress", protocol: "tcp", port: KUBELET_PORT, from: "nodes" })
    ) {
      const cause = `has the pods ${pod.name} call each kubelet on ${KUBELET_PORT}, which the node security group does not open between nodes.`;
      yield warning("webhook-port", "", cause, fix("self"));
    }
  }
}

/** A subnet with no internet access, if the pods can run only in such subnets. */
export function isolatedSubnetOf(
  state: ClusterState,
  pods: readonly Pod[],
  isEksAddon = false,
): KnownSubnet | undefined {
  const [pod] = pods.filter(({ isDaemonSet }) => !isDaemonSet);
  const subnets = (pod ? candidatesFor(pod, nodesAvailableTo(state, pod, isEksAddon)) : []).flatMap(
    (nodes): readonly (KnownSubnet | undefined)[] => {
      const launch = launchSpecOf(state, nodes);
      const selected = launch && subnetsOf(state, launch);
      return selected?.isAll ? selected.items : [undefined];
    },
  );
  return subnets.every((subnet) => subnet && isIsolated(state.cluster, subnet)) ? subnets[0] : undefined;
}

/** What pods call outside the cluster. */
interface Calls {
  /** The short names of AWS's services, as their endpoints have them. */
  readonly services: readonly string[];
  /** The public registry of the images, unless the values name another. */
  readonly registry?: string;
}

/** The EKS guide, "Deploy private clusters with limited internet access". */
export function* checkCalls(
  state: ClusterState,
  subnet: KnownSubnet | undefined,
  { services, registry }: Calls,
): Problems {
  if (!subnet) return;
  const where = `has its pods in subnets of ${subnet.vpc.path} with no internet access`;
  const missing = missingEndpoints(state.cluster, subnet, services);
  if (missing.length > 0)
    yield warning(
      "missing-endpoint",
      "",
      `${where} and no endpoint for ${missing.join(" or ")}, so their calls time out.`,
      "Add it to the Vpc's endpoints.additionalServices.",
    );
  // Without endpoints nothing works, which the VPC itself reports.
  if (registry && subnet.vpc.endpoints) {
    const fix = "Copy the images to ECR, or add a pull-through cache, and name that repository in values.";
    yield warning(
      "image-unreachable",
      "",
      `${where}, so they cannot pull their images from ${registry}.`,
      fix,
    );
  }
}
