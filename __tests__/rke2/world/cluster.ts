import { randomUUID } from "node:crypto";
import type { Etcd } from "./etcd.js";
import type { Machine } from "./machine.js";
import type { World } from "./world.js";

/** What RKE2 keeps in etcd under its token. */
export interface Bootstrap {
  readonly token: string;
  readonly passwd: string;
  readonly authority: string;
}

const ETCD_ROLE = "node-role.kubernetes.io/etcd";
const annotation = (name: string): string => `etcd.rke2.cattle.io/${name}`;

/** One cluster's objects in etcd, and the controllers that watch them. */
export class Cluster {
  readonly etcd: Etcd;

  constructor(private readonly world: World) {
    this.etcd = world.newEtcd();
    world.clusters.push(this);
  }

  /** The machines that run one of its members. */
  servers(): Machine[] {
    return this.world.machines.filter(
      ({ rke2, terminated }) => !terminated && !rke2.hasLeft && this.etcd.members.includes(rke2.member!),
    );
  }

  /** The answer of the supervisor's /db/info. */
  memberList(): string {
    const members = this.etcd.members.map((name, index) => {
      const { address } = this.machineOf(name)!;
      return {
        ID: index + 1,
        name,
        peerURLs: [`https://${address}:2380`],
        clientURLs: [`https://${address}:2379`],
      };
    });
    return JSON.stringify({ members });
  }

  async register(
    machine: Machine,
    labels: Record<string, string>,
    config: Record<string, any>,
  ): Promise<void> {
    const { nodeName: name, member, version } = machine.rke2;
    const given = [config["kubelet-arg"] ?? []].flat().findLast((arg) => /^provider-id=/.test(arg));
    if (!(await this.get("namespaces", "kube-system")))
      await this.save("namespaces", { metadata: { name: "kube-system" } });
    if ((await this.get("nodes", name))?.metadata.uid === machine.id) return;
    await this.save("nodes", {
      metadata: {
        name,
        uid: machine.id,
        labels: { ...labels, ...(member && { [ETCD_ROLE]: "true" }) },
        annotations: member && {
          [annotation("node-name")]: member,
          [annotation("node-address")]: machine.address,
        },
      },
      // k3s: InstanceMetadata in pkg/cloudprovider/instances.go keeps the kubelet's id, and else makes one up.
      spec: { providerID: given?.split("=")[1] ?? `rke2://${name}` },
      status: {
        addresses: [{ type: "InternalIP", address: machine.address }],
        nodeInfo: { kubeletVersion: version },
      },
    });
  }

  async list(kind: string, name?: string): Promise<any[]> {
    const objects = await this.etcd.list(name ? `${kind}/${name}/` : `${kind}/`);
    return kind === "nodes" ? objects.map((node) => this.withConditions(node)) : objects;
  }

  async get(kind: string, name: string): Promise<any> {
    return (await this.list(kind, name))[0];
  }

  /** k3s: sync in pkg/etcd/member_controller.go. */
  async save(kind: string, object: any): Promise<void> {
    const { name, annotations = {} } = object.metadata;
    if (annotations[annotation("remove")] === "true" && !annotations[annotation("removed-node-name")]) {
      const member = annotations[annotation("node-name")];
      if (await this.removeMember(object)) {
        annotations[annotation("removed-node-name")] = member;
        delete annotations[annotation("node-name")];
        delete annotations[annotation("node-address")];
      }
    }
    object.metadata.resourceVersion = randomUUID();
    await this.etcd.put(`${kind}/${name}/`, object);
  }

  /** k3s: onRemove in the same file. A Node's password goes with it. */
  async delete(kind: string, object: any): Promise<void> {
    if (kind === "nodes" && !(await this.removeMember(object))) return;
    await this.etcd.delete(`${kind}/${object.metadata.name}/`);
    await this.etcd.delete(`passwords/${object.metadata.name}/`);
  }

  /** k3s: RemovePeer in pkg/etcd/etcd.go needs both the name and the address to match. */
  private async removeMember({ metadata: { labels = {}, annotations = {} } }: any): Promise<boolean> {
    const member = annotations[annotation("node-name")];
    const machine = this.machineOf(member);
    if (!labels[ETCD_ROLE] || !machine || machine.address !== annotations[annotation("node-address")])
      return true;
    const isRemoved = await this.etcd.remove(member).then(
      () => true,
      () => false,
    );
    // rke2: pkg/rke2/spc.go stops the server's etcd, whether or not the member could be removed.
    machine.rke2.hasLeft = true;
    this.etcd.stop(member);
    if (!this.etcd.hasQuorum()) this.world.violations.push(`removing ${machine.id} costs the quorum`);
    return isRemoved;
  }

  private machineOf(member: string): Machine | undefined {
    return this.etcd.members.includes(member)
      ? this.world.machines.find(({ rke2 }) => rke2.member === member)
      : undefined;
  }

  /** k3s: setEtcdStatusCondition in pkg/etcd/etcd.go. Here a condition follows its cause at once. */
  private withConditions(node: any): any {
    const machine = this.world.machines.find(({ id }) => id === node.metadata.uid);
    const isUp = machine?.rke2.isUp && !machine.terminated;
    const conditions = [{ type: "Ready", status: isUp ? "True" : "Unknown" }];
    if (node.metadata.labels?.[ETCD_ROLE]) {
      conditions.push({
        type: "EtcdIsVoter",
        status: isUp && this.servers().includes(machine) ? "True" : "False",
      });
    }
    return { ...node, status: { ...node.status, conditions } };
  }
}
