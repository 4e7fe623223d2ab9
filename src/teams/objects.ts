// The Kubernetes objects of a team, as plain data.
import type { Values } from "../kubernetes/chart-options.js";
import { BUILT_IN_NAMESPACES } from "../kubernetes/workloads.js";
import type { TeamNamespace, TeamNetworkPolicy, TeamProps } from "./props.js";

const RBAC = "rbac.authorization.k8s.io";
const POD_SECURITY = "pod-security.kubernetes.io";

/** Where pods reach the Pod Identity agent. */
const POD_IDENTITY_AGENT = ["169.254.170.23/32", "fd00:ec2::23/128"];

/** The team's group in Kubernetes, and the name of its objects. */
export function groupOf({ name }: TeamProps): string {
  return `team-${name}`;
}

export function namespacesOf({ name, namespaces, enableAdmin }: TeamProps): [string, TeamNamespace][] {
  return Object.entries(namespaces ?? (enableAdmin ? {} : { [name]: {} }));
}

export function isCreated(name: string, { create }: TeamNamespace): boolean {
  return create ?? !BUILT_IN_NAMESPACES.includes(name);
}

/** What the team has in one namespace, by each object's name in addresses. */
export function namespaceObjects(team: TeamProps, name: string, own: TeamNamespace): Record<string, Values> {
  const { access = "edit", resourceQuota, limitRange, networkPolicy } = { ...team, ...own };
  const metadata = metadataOf(team, name);
  const limits = (limitRange || undefined)?.limits.map((item) => ({ type: "Container", ...item }));
  return {
    ...(isCreated(name, own) && { namespace: namespaceObject(team, name, own) }),
    // A binding's role cannot change, so each level has a binding of its own.
    [access]: binding(team, "RoleBinding", { ...metadata, name: `${groupOf(team)}-${access}` }, access),
    ...(resourceQuota && {
      quota: { apiVersion: "v1", kind: "ResourceQuota", metadata, spec: resourceQuota },
    }),
    ...(limits && { limits: { apiVersion: "v1", kind: "LimitRange", metadata, spec: { limits } } }),
    ...(networkPolicy && {
      "network-policy": {
        apiVersion: "networking.k8s.io/v1",
        kind: "NetworkPolicy",
        metadata,
        spec: networkPolicySpec(team, networkPolicy),
      },
    }),
  };
}

/** Lets the team list namespaces and nodes, as dashboards and most tools do. */
export function clusterObjects(team: TeamProps): Record<string, Values> {
  if (!(team.createClusterRole ?? !team.enableAdmin)) return {};
  const metadata = metadataOf(team);
  const rules = [{ apiGroups: [""], resources: ["namespaces", "nodes"], verbs: ["get", "list", "watch"] }];
  return {
    "cluster-role": { apiVersion: `${RBAC}/v1`, kind: "ClusterRole", metadata, rules },
    "cluster-role-binding": binding(team, "ClusterRoleBinding", metadata, groupOf(team)),
  };
}

function metadataOf(team: TeamProps, namespace?: string): Values {
  return { name: groupOf(team), namespace, labels: team.labels, annotations: team.annotations };
}

function namespaceObject(team: TeamProps, name: string, own: TeamNamespace): Values {
  const level = own.podSecurity ?? team.podSecurity ?? "baseline";
  // Only pods are refused, so without the warning a Deployment would fail in silence.
  const security = level && { [`${POD_SECURITY}/enforce`]: level, [`${POD_SECURITY}/warn`]: level };
  const labels = { ...security, ...team.labels, ...own.labels };
  const annotations = (team.annotations ?? own.annotations) && { ...team.annotations, ...own.annotations };
  return { apiVersion: "v1", kind: "Namespace", metadata: { name, labels, annotations } };
}

function binding(team: TeamProps, kind: string, metadata: Values, role: string): Values {
  const groups = new Set([groupOf(team), ...(team.groups ?? [])]);
  return {
    apiVersion: `${RBAC}/v1`,
    kind,
    metadata,
    roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: role },
    subjects: [...groups].map((name) => ({ apiGroup: RBAC, kind: "Group", name })),
  };
}

function networkPolicySpec(team: TeamProps, policy: TeamNetworkPolicy): Values {
  const { fromNamespaces = [], fromCidrs = [], ingress = [], egress, podSelector = {} } = policy;
  const own = namespacesOf(team).map(([name]) => name);
  const from = [inNamespaces([...own, ...fromNamespaces]), ...fromCidrs.map(inBlock)];
  const essentials = [
    { to: [inNamespaces(own)] },
    // To any address, since Auto Mode and node-local caches answer DNS on the node.
    { ports: ["UDP", "TCP"].map((protocol) => ({ protocol, port: 53 })) },
    { to: POD_IDENTITY_AGENT.map(inBlock), ports: [{ protocol: "TCP", port: 80 }] },
  ];
  return {
    podSelector,
    policyTypes: egress ? ["Ingress", "Egress"] : ["Ingress"],
    ingress: [{ from }, ...ingress],
    egress: egress && [...essentials, ...egress],
  };
}

/** By the one label that the API server sets, and that nobody can change. */
function inNamespaces(names: readonly string[]): Values {
  const values = [...new Set(names)].sort();
  return {
    namespaceSelector: { matchExpressions: [{ key: "kubernetes.io/metadata.name", operator: "In", values }] },
  };
}

function inBlock(cidr: string): Values {
  return { ipBlock: { cidr } };
}
