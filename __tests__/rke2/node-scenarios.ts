import { describe, expect, test } from "vitest";
import { SNAPSHOT } from "./air-gapped.js";
import { useWorlds, type Deployment } from "./deployment.js";
import { Operator } from "./operator.js";
import type { Machine } from "./world/machine.js";
import { snapshotWith } from "./world/snapshots.js";
import type { World } from "./world/world.js";

const IMPATIENT = { settings: { TIMEOUT_SECONDS: 0 } };
const shutdownOf = ({ commands }: Machine): string | undefined =>
  commands.findLast((line) => /^shutdown/.test(line));

export function describeNodes(deployment: Deployment): void {
  const newWorld = useWorlds(deployment);
  const founded = async (world: World): Promise<Machine> => {
    const server = await world.launch();
    expect(await server.boot()).toBe(true);
    return server;
  };

  describe("a first apply that failed", () => {
    test("is founded again by a new group, but never once it was applied, has a snapshot, or kept its group", async () => {
      const world = await newWorld();
      const [marker, snapshot] = [
        `${world.bucket}/applied`,
        `${world.snapshotBucket}/${world.snapshotFolder}/one`,
      ];
      const text = (await world.account.get(marker))!;
      const boots = async (): Promise<boolean> => (await world.launch(IMPATIENT)).boot();
      const first = await founded(world);
      await world.terminate(first);
      const later = new Date(Date.now() + 60_000);
      try {
        world.autoScaling.createdAt = later;
        expect(await boots()).toBe(false);
        await world.account.delete(marker);
        await world.account.put(snapshot, "data");
        expect(await boots()).toBe(false);
        await world.account.delete(snapshot);
        world.autoScaling.createdAt = new Date(0);
        expect(await boots()).toBe(false);
        world.autoScaling.createdAt = later;
        expect(await boots()).toBe(true);
      } finally {
        await world.account.put(marker, text, { "x-amz-server-side-encryption": "aws:kms" });
      }
      expect([await world.record(), world.violations]).toMatchObject([{ state: "ready", epoch: 2 }, []]);
    });
  });

  describe("a node that fails", () => {
    test("tries a download for an hour, and then stops so that it is replaced", async () => {
      const world = await newWorld();
      world.failingDownloads = Infinity;
      const machine = await world.launch({ awsVersion: "2.30.0", settings: { TIMEOUT_SECONDS: 100 } });
      expect(await machine.boot()).toBe(false);
      expect([world.downloads.length, shutdownOf(machine)]).toEqual([11, "shutdown -P +1"]);
      expect(machine.read("/etc/rke2-bootstrap/settings")).toContain("TIMEOUT_SECONDS=3600");
    });

    test("waits out the hour after a fault that no retry mends", async () => {
      const machine = await (await newWorld()).launch({ settings: { TIMEOUT_SECONDS: 3600 } });
      machine.write("/etc/rke2-bootstrap/preUserdata", "exit 3");
      await machine.boot();
      expect(shutdownOf(machine)).toBe("shutdown -P +61");
    });

    test("stays if it may be a member of etcd, or if only postUserdata failed", async () => {
      const world = await newWorld();
      await founded(world);
      const [server, agent] = [
        await world.launch(IMPATIENT),
        await world.launch({}, deployment.quickstart.agents),
      ];
      server.write("/etc/rancher/rke2/config.yaml", "cluster-cidr: 10.99.0.0/16");
      agent.write("/etc/rke2-bootstrap/postUserdata", "exit 3");
      expect([await server.boot(), await agent.boot()]).toEqual([false, false]);
      expect(server.rke2.journal).toContain("critical configuration value mismatch: cluster-cidr");
      expect([shutdownOf(server), shutdownOf(agent)]).toEqual([undefined, undefined]);
    });

    test("to restore with another token says which one it needs, and founds nothing", async () => {
      const world = await newWorld(deployment.airGapped);
      const snapshot = (await world.account.get(SNAPSHOT))!;
      await world.account.put(SNAPSHOT, snapshotWith("another-token", "agents"));
      const server = await world.launch();
      await server.boot().finally(() => world.account.put(SNAPSHOT, snapshot));
      expect(server.log).toContain("set serverToken to that cluster's token");
      expect([(await world.record()).state, shutdownOf(server)]).toEqual(["initializing", "shutdown -P +6"]);
    });
  });

  describe("agents", () => {
    test("are drained before they end, and leave neither a Node nor a password", async () => {
      const world = await newWorld();
      const operator = new Operator(world, deployment.quickstart);
      await operator.resize("servers", 1);
      await operator.settle();
      const [agent] = operator.agents;
      const { cluster } = operator;
      expect((await cluster.get("nodes", agent.hostname)).spec.providerID).toBe(
        `aws:///eu-west-1a/${agent.id}`,
      );
      const pod = (labels: object) => ({
        metadata: { name: "web", namespace: "default", labels },
        spec: { nodeName: agent.hostname },
      });

      await cluster.save("pods", pod({ pinned: "true" }));
      await operator.resize("agents", 0);
      await operator.fireTimers();
      expect([agent.terminated, (await cluster.get("nodes", agent.hostname)).spec.unschedulable]).toEqual([
        false,
        true,
      ]);
      await cluster.save("pods", pod({}));
      await operator.fireTimers();
      expect([agent.terminated, await cluster.list("pods")]).toEqual([true, []]);

      const twin = await world.launch({ hostname: agent.hostname }, deployment.quickstart.agents);
      const booted = twin.boot();
      await world.letOthersPoll();
      expect(twin.rke2.journal).toContain("Node password rejected");
      await operator.fireTimers();
      await world.letOthersPoll();
      expect(await booted).toBe(true);
    });

    test("from an image that is newer than a server wait for it", async () => {
      const world = await newWorld();
      await (await founded(world)).runTimer();
      const baked = { programs: ["aws", "rke2"], settings: { DOWNLOAD: "false", ...IMPATIENT.settings } };
      const agent = await world.launch(baked, deployment.quickstart.agents);
      agent.rke2.version = "v1.36.0+rke2r1";
      expect([await agent.boot(), agent.outcome]).toEqual([false, undefined]);
      expect(agent.log).toContain("This agent has v1.36, and a server still runs v1.35.7+rke2r1");
    });
  });

  test("with an instance profile of release 079fc68, a server founds, and removes only terminated Nodes", async () => {
    const world = await newWorld();
    const statements = world.servers.statements.filter(
      ({ Sid }: any) => !/LoadScripts|ReleaseNodes/.test(Sid),
    );
    const server = await world.launch({}, { ...world.servers, statements });
    expect(await server.boot()).toBe(true);
    const [dead, deadWithoutLabel, unwell] = [
      await world.launch(),
      await world.launch(),
      await world.launch(),
    ];
    for (const machine of [dead, deadWithoutLabel]) await world.terminate(machine);
    const [cluster] = world.clusters;
    const add = (name: string, providerID?: string, id?: string): Promise<void> =>
      cluster.save("nodes", { metadata: { name, labels: { "rke2-instance-id": id } }, spec: { providerID } });
    await add("dead", "rke2://dead", dead.id);
    await add("forgotten", undefined, "i-0123");
    await add("of-the-module", `aws:///eu-west-1a/${deadWithoutLabel.id}`);
    await add("in-another-account", "aws:///eu-west-1a/i-0123");
    await add("unwell", "rke2://unwell", unwell.id);
    await add("unknown", "rke2://unknown");
    await server.runTimer();
    const names = (await cluster.list("nodes")).map(({ metadata }) => metadata.name);
    expect(names).toEqual([server.hostname, "in-another-account", "unwell", "unknown"]);
    expect(server.log).toMatch(/AWS denies s3:GetObject on \S+scripts\/lifecycle.sh/);
  });

  test("the host is prepared for SELinux, firewalld and Wicked only where it has them", async () => {
    const world = await newWorld();
    const settings = { START: "false", SNAPSHOT_BUCKET: "" };
    const hardened = await world.launch({
      settings,
      packages: ["rke2-selinux"],
      units: ["firewalld", "wicked"],
    });
    const plain = await world.launch({ settings });
    const prepared = async (machine: Machine): Promise<unknown[]> => [
      await machine.boot(),
      machine.read("/etc/default/rke2-server")?.trim(),
      machine.commands.includes("systemctl disable --now firewalld"),
      machine.read("/etc/sysctl.d/90-rke2.conf"),
    ];
    expect(await prepared(hardened)).toEqual([
      true,
      "RKE2_SELINUX=true",
      true,
      "net.ipv4.conf.all.forwarding=1\n",
    ]);
    expect(await prepared(plain)).toEqual([true, undefined, false, undefined]);
  });
}
