import type { Access } from "../kubernetes/access.js";
import type { Api } from "../kubernetes/api.js";
import {
  type Labels,
  type Metadata,
  type Node,
  nodePath,
  type Snapshot,
  type Taint,
} from "../kubernetes/objects.js";
import { readyNode } from "./node.js";

/** The labels and taints that a node has from its group, as JSON. */
const GIVEN = "sandbox/from-group";

/** A managed node group or an Auto Scaling group. */
export interface Group {
  readonly nodes: readonly { name: string; labels: Labels }[];
  readonly taints: Taint[];
  readonly resources: Node["status"];
  readonly version: string;
  /** The role that the cluster must let in, where EKS does not see to that. */
  readonly role?: string;
}

/**
 * Gives each group its nodes, changes their labels and taints in place, and removes the nodes of no group.
 * True if a node came or went.
 */
export async function reconcileGroups(
  api: Api,
  access: Access,
  groups: Group[],
  { nodes }: Snapshot,
): Promise<boolean> {
  const existing = new Map(
    nodes
      .filter(({ metadata }) => metadata.annotations?.[GIVEN])
      .map(({ metadata }) => [metadata.name, metadata]),
  );
  let hasChanged = false;
  for (const { taints, resources, version, role, ...group } of groups) {
    for (const { name, labels } of group.nodes) {
      const metadata = { name, labels, annotations: { [GIVEN]: JSON.stringify({ labels, taints }) } };
      const old = existing.get(name);
      existing.delete(name);
      if (old) await update(api, old, metadata, taints);
      if (old || (role && !(await access.admitsNodesOf(role)))) continue;
      // A kubelet with a malformed label or taint fails alone.
      const node = readyNode(metadata, taints, resources, version);
      if (await api.expect("POST", "/api/v1/nodes", node).catch(console.error)) hasChanged = true;
    }
  }
  const surplus = [...existing.values()].filter(({ deletionTimestamp }) => !deletionTimestamp);
  for (const { name } of surplus) await api.expect("DELETE", nodePath(name));
  return hasChanged || surplus.length > 0;
}

async function update(api: Api, old: Metadata, wanted: Metadata, taints: Taint[]): Promise<void> {
  const given = old.annotations?.[GIVEN] ?? "";
  if (given === wanted.annotations?.[GIVEN]) return;
  const dropped = Object.keys((JSON.parse(given) as { labels: Labels }).labels).map((key) => [key, null]);
  const labels = { ...Object.fromEntries(dropped), ...wanted.labels };
  await api.expect("PATCH", nodePath(old.name), { metadata: { ...wanted, labels }, spec: { taints } });
}
