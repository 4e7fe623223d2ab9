import { setTimeout } from "node:timers/promises";
import type { Cluster } from "../aws/eks-cluster.js";
import type { Api } from "../kubernetes/api.js";
import { matchesWildcards, requestsOf, selects } from "../kubernetes/matching.js";
import {
  isOwnedBy,
  type Labels,
  nodePath,
  type Pod,
  podPath,
  type Snapshot,
  whyUnschedulable,
} from "../kubernetes/objects.js";
import type { Compute } from "./compute.js";
import { hostNameOf, readyNode, ZONE } from "./node.js";

const SCHEDULER = "fargate-scheduler";
const PROFILE = "eks.amazonaws.com/fargate-profile";
const COMPUTE_TYPE = "eks.amazonaws.com/compute-type";

/** As on EKS, a webhook hands a new pod that matches a profile to a scheduler that gives it a node of its own. */
export class Fargate {
  private isCalled = false;
  private launches = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly api: Api,
    private readonly compute: Compute,
    /** How the API server reaches `admit`. */
    private readonly clientConfig: object,
  ) {}

  /** With the first profile, registers the webhook and waits until the API server calls it. */
  async sync(): Promise<void> {
    if (this.isCalled || this.cluster.children("fargate-profiles").size === 0) return;
    const name = "0500-amazon-eks-fargate-mutation.amazonaws.com";
    const rules = [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] }];
    const { clientConfig } = this;
    await this.api.expect("POST", "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations", {
      metadata: { name },
      webhooks: [{ name, rules, clientConfig, sideEffects: "None", admissionReviewVersions: ["v1"] }],
    });
    const probe = { metadata: { name: "probe" }, spec: { containers: [{ name: "probe", image: "probe" }] } };
    for (; !this.isCalled; await setTimeout(100))
      await this.api.expect("POST", "/api/v1/namespaces/kube-system/pods?dryRun=All", probe);
  }

  /** The JSON patch for a new pod. */
  admit(namespace: string, pod: Pod): object[] {
    this.isCalled = true;
    const { labels = {}, annotations = {} } = pod.metadata;
    if (isOwnedBy(pod, "DaemonSet") || annotations[COMPUTE_TYPE] === "ec2") return [];
    const hasLabels = (wanted: Labels = {}): boolean =>
      Object.entries(wanted).every(([key, value]) =>
        Object.entries(labels).some(
          (own) => matchesWildcards(key, own[0]) && matchesWildcards(value, own[1]),
        ),
      );
    const [profile] = [...this.cluster.children("fargate-profiles").values()]
      .filter(({ selectors = [] }) =>
        selectors.some(
          (selector) => matchesWildcards(selector.namespace, namespace) && hasLabels(selector.labels),
        ),
      )
      .map(({ fargateProfileName }) => fargateProfileName)
      .sort();
    if (!profile) return [];
    const changes = {
      "/metadata/labels": { ...labels, [PROFILE]: profile },
      "/spec/schedulerName": SCHEDULER,
      "/spec/priorityClassName": "system-node-critical",
      "/spec/priority": 2_000_001_000,
    };
    return Object.entries(changes).map(([path, value]) => ({ op: "add", path, value }));
  }

  async reconcile({ pods, nodes }: Snapshot): Promise<void> {
    const inUse = new Set<string>();
    for (const pod of pods.filter(({ spec }) => spec.schedulerName === SCHEDULER)) {
      const { metadata, spec, status } = pod;
      const profile = this.cluster.children("fargate-profiles").get(metadata.labels?.[PROFILE] ?? "");
      if (!profile) await this.api.expect("DELETE", podPath(pod));
      else if (spec.nodeName && status.phase !== "Succeeded") inUse.add(spec.nodeName);
      else if (!spec.nodeName && !whyUnschedulable(pod)) await this.schedule(pod, profile.subnets);
    }
    for (const { metadata } of nodes) {
      if (metadata.name.startsWith("fargate-") && !inUse.has(metadata.name))
        await this.api.expect("DELETE", nodePath(metadata.name));
    }
  }

  private async schedule(pod: Pod, subnets?: string[]): Promise<void> {
    const zones = await this.compute.zonesOf(this.cluster, subnets);
    const first = this.launches++ % zones.length;
    const labels = [...zones.slice(first), ...zones]
      .map((zone) => ({
        [COMPUTE_TYPE]: "fargate",
        "kubernetes.io/os": "linux",
        "kubernetes.io/arch": "amd64",
        "topology.kubernetes.io/region": this.cluster.scope.region,
        [ZONE]: zone,
      }))
      .find((candidate) => selects(pod.spec, candidate));
    const message = labels
      ? whyUnsupported(pod)
      : "Fargate cannot satisfy the pod's node selector or affinity.";
    if (message) {
      const conditions = [{ type: "PodScheduled", status: "False", reason: "Unschedulable", message }];
      return void (await this.api.expect("PATCH", `${podPath(pod)}/status`, { status: { conditions } }));
    }
    const name = `fargate-${hostNameOf(pod.metadata.uid ?? "", this.cluster)}`;
    const taints = [{ key: COMPUTE_TYPE, value: "fargate", effect: "NoSchedule" }];
    const { cpu = 0, memory = 0 } = requestsOf(pod.spec);
    const capacity = { pods: 1, cpu: Math.max(Math.ceil(cpu), 2), memory: Math.max(memory, 2 ** 32) };
    const node = readyNode(
      { name, labels },
      taints,
      { capacity, allocatable: capacity },
      this.cluster.description.version,
    );
    // The pod is bound first, so that no other pod takes its node's only slot.
    const binding = { metadata: { name: pod.metadata.name }, target: { kind: "Node", name } };
    await this.api.expect("POST", `${podPath(pod)}/binding`, binding);
    await this.api.expect("POST", "/api/v1/nodes", node);
  }
}

function whyUnsupported({ spec }: Pod): string | undefined {
  const fields = Object.entries({
    HostNetwork: spec.hostNetwork,
    HostPort: spec.containers.some(({ ports }) => ports?.some(({ hostPort }) => hostPort)),
    Privileged: spec.containers.some(({ securityContext }) => securityContext?.privileged),
  }).flatMap(([name, isUsed]) => (isUsed ? [name] : []));
  return fields.length > 0
    ? `Pod not supported on Fargate: fields not supported: ${fields.join(", ")}`
    : undefined;
}
