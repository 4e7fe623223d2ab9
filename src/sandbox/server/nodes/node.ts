import { createHash } from "node:crypto";
import type { InstanceType } from "../../../versions/instance-types.js";
import type { Cluster } from "../aws/eks-cluster.js";
import type { Labels, Metadata, Node, Taint } from "../kubernetes/objects.js";

export const ZONE = "topology.kubernetes.io/zone";

const digestOf = (seed: string): Buffer => createHash("sha256").update(seed).digest();

/** A private address. The same seed gives the same one. */
export const addressOf = (seed: string): string => `10.${digestOf(seed).subarray(0, 3).join(".")}`;

export const instanceIdOf = (seed: string): string => `i-0${digestOf(seed).toString("hex", 0, 8)}`;

export function hostNameOf(seed: string, { scope }: Cluster): string {
  const domain = scope.region === "us-east-1" ? "ec2.internal" : `${scope.region}.compute.internal`;
  return `ip-${addressOf(seed).replaceAll(".", "-")}.${domain}`;
}

/** What the kubelet and AWS's cloud controller put on the node of any instance. */
export function instanceLabels({ scope }: Cluster, type: InstanceType, zone: string, os: string): Labels {
  return {
    "kubernetes.io/os": os,
    "kubernetes.io/arch": type.architecture,
    "node.kubernetes.io/instance-type": type.name,
    "topology.kubernetes.io/region": scope.region,
    [ZONE]: zone,
  };
}

/** A node as its kubelet registers it, ready at once. */
export function readyNode(
  metadata: Metadata,
  taints: Taint[],
  resources: Node["status"],
  version: string,
): object {
  const { name, labels = {} } = metadata;
  return {
    metadata: { ...metadata, labels: { ...labels, "kubernetes.io/hostname": name } },
    spec: { taints, providerID: `aws:///${labels[ZONE]}/${instanceIdOf(name)}` },
    status: {
      ...resources,
      conditions: [{ type: "Ready", status: "True", reason: "KubeletReady" }],
      nodeInfo: { kubeletVersion: `v${version}.0-sandbox` },
    },
  };
}
