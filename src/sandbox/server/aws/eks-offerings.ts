// What EKS says that it offers, and what it says of an upgrade.
import { KUBERNETES_RELEASES, kubernetesSupport, MAX_KUBELET_SKEW } from "../../../versions/kubernetes.js";
import type { Request } from "../http.js";
import { unsupported } from "./call.js";
import { type Cluster, DEFAULT_VERSION, minorOf } from "./eks-cluster.js";

export function clusterVersions(query: URLSearchParams): object {
  const wanted = query.get("defaultOnly") === "true" ? [DEFAULT_VERSION] : query.getAll("clusterVersions");
  const offered = KUBERNETES_RELEASES.map(({ minor }) => minor)
    .filter(
      (minor) => kubernetesSupport(minor) !== "ended" && (wanted.length === 0 || wanted.includes(minor)),
    )
    .map((minor) => ({
      clusterVersion: minor,
      defaultVersion: minor === DEFAULT_VERSION,
      versionStatus: `${kubernetesSupport(minor).toUpperCase()}_SUPPORT`,
    }));
  return { clusterVersions: offered.reverse() };
}

/** The top level of CoreDNS's schema. The sandbox has no other add-on's. */
const COREDNS_TYPES = {
  affinity: ["object", "null"],
  annotationTopologyMode: "string",
  autoScaling: "object",
  computeType: "string",
  corefile: "string",
  nodeSelector: "object",
  podAnnotations: "object",
  podDisruptionBudget: "object",
  podLabels: "object",
  replicaCount: "integer",
  resources: "object",
  tolerations: "array",
  topologySpreadConstraints: "array",
};

export function addonConfiguration(request: Request): object {
  const { addonName, addonVersion } = Object.fromEntries(request.url.searchParams);
  if (addonName !== "coredns") throw unsupported(request);
  const properties = Object.fromEntries(Object.entries(COREDNS_TYPES).map(([key, type]) => [key, { type }]));
  const schema = {
    $schema: "http://json-schema.org/draft-06/schema#",
    $ref: "#/definitions/Coredns",
    definitions: { Coredns: { type: "object", additionalProperties: false, properties } },
  };
  return { addonName, addonVersion, configurationSchema: JSON.stringify(schema) };
}

/** Of EKS's upgrade insights the sandbox has one, which follows from the managed groups' versions. */
export function insights(cluster: Cluster, id?: string): object {
  const next = minorOf(cluster.description.version) + 1;
  const groups = [...cluster.children("node-groups").values()];
  const skew = Math.max(1, ...groups.map(({ version }) => (version ? next - minorOf(version) : 1)));
  const insight = {
    id: "kubelet-version-skew",
    name: "Kubelet version skew",
    category: "UPGRADE_READINESS",
    kubernetesVersion: `1.${next}`,
    insightStatus: {
      status: skew > MAX_KUBELET_SKEW ? "ERROR" : skew > 1 ? "WARNING" : "PASSING",
      reason: `After an upgrade the oldest kubelet would be ${skew} behind the control plane's minor version.`,
    },
  };
  return id === undefined ? { insights: [insight] } : { insight };
}
