import { describe, expect, test } from "vitest";
import { useWorlds, type Deployment } from "./deployment.js";
import type { AwsCall } from "./world/aws-proxy.js";
import type { Machine, MachineOptions } from "./world/machine.js";
import type { World } from "./world/world.js";

/** Gives up at the first wait. */
const IMPATIENT = { settings: { TIMEOUT_SECONDS: 0 } };
/** Spares a call of the AWS CLI a node, where the test is not about snapshots. */
const QUICK = { settings: { SNAPSHOT_BUCKET: "" } };

const writes = (state: string) => (call: AwsCall) =>
  call.action === "s3:PutObject" && call.key === "election.json" && call.body.includes(`"${state}"`);
const isClaim = writes("initializing");
const isReady = writes("ready");

function recordOf(fields: object): string {
  const usual = { format: 1, generation: 0, state: "ready", owner: "i-0123", epoch: 1, nonce: "00" };
  return JSON.stringify({ ...usual, ...fields }, null, 2);
}

async function launchAll(world: World, count: number, options?: MachineOptions): Promise<Machine[]> {
  return Promise.all(Array.from({ length: count }, () => world.launch(options)));
}

function bootAll(machines: Machine[]): Promise<boolean[]> {
  return Promise.all(machines.map((machine) => machine.boot()));
}

async function expectOneCluster(world: World, size: number): Promise<void> {
  expect(world.violations).toEqual([]);
  expect(world.outcomes()).toEqual(["founded", ...Array(size - 1).fill("joined")]);
  const founder = world.machines.find(({ outcome, terminated }) => outcome === "founded" && !terminated)!;
  expect(founder.config().server).toBe(`https://${world.serverHost}:9345`);
  expect(await world.record()).toMatchObject({ format: 1, state: "ready", owner: founder.id });
  expect(await world.account.get(`${world.bucket}/rke2.yaml`)).toBe(
    `server: https://${world.serverHost}:6443\nmade-by: ${founder.id}\n`,
  );
}

async function expectRefusal(
  world: World,
  message: RegExp,
  options: MachineOptions = IMPATIENT,
): Promise<void> {
  const before = await world.record();
  const machine = await world.launch(options);
  expect(await machine.boot()).toBe(false);
  expect(machine.log).toMatch(message);
  expect(machine.outcome).toBeUndefined();
  expect(await world.record()).toEqual(before);
}

/**
 * The worst order: every server has seen no record before any claims, and each reads its claim back
 * before the next one lands. The founder then stalls before `ready`, with the load balancer answering.
 */
async function race(
  world: World,
  size: number,
  options: MachineOptions,
  bystanders: Machine[] = [],
): Promise<void> {
  const held: (() => void)[] = [];
  let claimant: Machine | undefined;
  let arrived = 0;
  world.aws.intercept = async (call) => {
    if (isClaim(call) && arrived < size) {
      await new Promise<void>((release) => {
        held.push(release);
        if (++arrived === size) held.shift()!();
      });
      claimant = call.machine;
    }
    if (isReady(call) && call.conditional) await world.letOthersPoll(call.machine);
    return undefined;
  };
  world.aws.afterwards = (call) => {
    if (call.machine !== claimant || call.action !== "s3:GetObject") return;
    claimant = undefined;
    held.shift()?.();
  };
  await bootAll([...(await launchAll(world, size, options)), ...bystanders]);
}

export function describeElection(deployment: Deployment): void {
  describe("the election", () => {
    const newWorld = useWorlds(deployment);

    test("3 servers race: one founds, and neither the others nor an agent join before it is ready", async () => {
      const world = await newWorld();
      const agent = await world.launch({ coldCli: true }, deployment.quickstart.agents);
      await race(world, 3, {}, [agent]);
      await expectOneCluster(world, 4);
      const [token, agentToken] = await Promise.all(
        ["token", "agent-token"].map((key) => world.account.get(`${world.bucket}/${key}`)),
      );
      expect(agentToken).not.toBe(token);
      expect(agent.read(agent.config()["token-file"])).toBe(agentToken);
      for (const server of world.machines.filter((machine) => machine !== agent)) {
        expect(server.read(server.config()["token-file"])).toBe(token);
        expect(server.read(server.config()["agent-token-file"])).toBe(agentToken);
        expect(server.log).toContain("Finished 99_post");
        expect(server.log).not.toContain(token);
      }
    });

    test.each([5, 7])("%i servers race: one founds", async (size) => {
      const world = await newWorld();
      await race(world, size, QUICK);
      await expectOneCluster(world, size);
    });

    test("without the conditional write, the same race splits the cluster", async () => {
      const world = await newWorld();
      await race(world, 2, { ...QUICK, edit: (script) => script.replace(' "${condition[@]}"', "") });
      expect(world.violations).toEqual([expect.stringContaining("founds a second cluster")]);
    });

    test("the owner dies at each step in turn, and the last two servers make one cluster", async () => {
      const world = await newWorld();
      let lateReady: AwsCall | undefined;
      const deaths: ((call: AwsCall, landed: boolean) => boolean)[] = [
        (call) => isClaim(call),
        (call, landed) => landed && isClaim(call),
        (call) => call.key === "rke2.yaml" && call.body.includes("made-by"),
        (call) => isReady(call) && Boolean((lateReady = call)),
      ];
      for (const diesAt of deaths) {
        const victim = await world.launch(QUICK);
        const watch = async (call: AwsCall, landed: boolean): Promise<undefined> => {
          if (diesAt(call, landed)) await world.terminate(victim);
        };
        world.aws.intercept = (call) => watch(call, false);
        world.aws.afterwards = (call) => watch(call, true);
        await victim.boot();
        expect(victim.terminated).toBe(true);
      }
      // The last victim's `ready` is still in flight, and arrives after the takeover.
      world.aws.intercept = () => undefined;
      world.aws.afterwards = async (call) => {
        if (isClaim(call)) expect((await lateReady!.deliver()).status).toBe(412);
      };
      await bootAll(await launchAll(world, 2, QUICK));
      await expectOneCluster(world, 2);
      expect((await world.record()).epoch).toBe(4);
    });

    test("a waiting server takes over when the owner dies while RKE2 starts, and not before", async () => {
      const world = await newWorld();
      const [owner, waiter] = await launchAll(world, 2, QUICK);
      let waiting: Promise<boolean> | undefined;
      world.onCommand = async (machine, command) => {
        if (machine !== owner || !command.startsWith("systemctl start")) return undefined;
        waiting = waiter.boot();
        await world.letOthersPoll(owner);
        expect(await world.record()).toMatchObject({ owner: owner.id });
        await world.terminate(owner);
      };
      await owner.boot();
      expect(await waiting).toBe(true);
      expect(waiter.log).toContain(`${owner.id} is founding the cluster`);
      await expectOneCluster(world, 1);
    });

    test("a claim whose owner EC2 has forgotten is taken over after five minutes", async () => {
      const world = await newWorld();
      await world.account.put(`${world.bucket}/election.json`, recordOf({ state: "initializing" }));
      // Each wait counts for 150 seconds here.
      const edit = (script: string): string => script.replace("WAITED + 10", "WAITED + 150");
      const server = await world.launch({ ...QUICK, edit });
      expect(await server.boot()).toBe(true);
      expect(server.log.match(/i-0123 is founding/g)).toHaveLength(2);
      await expectOneCluster(world, 1);
    });

    test("an owner that reboots carries on", async () => {
      const world = await newWorld();
      const owner = await world.launch(QUICK);
      world.aws.afterwards = (call) => void (isClaim(call) && owner.cutPower());
      expect(await owner.boot()).toBe(false);
      expect(await owner.run("/var/lib/cloud/scripts/per-boot/rke2-bootstrap.sh")).toBe(true);
      await expectOneCluster(world, 1);
      expect(owner.read("/var/lib/cloud/scripts/per-boot/rke2-bootstrap.sh")).toBeUndefined();
    });

    test("every call fails once and then loses its reply, and two servers still make one cluster", async () => {
      const world = await newWorld();
      const machines = await launchAll(world, 2);
      const attempts = (machine: Machine): number =>
        world.aws.calls.filter((call) => call.machine === machine).length;
      world.aws.intercept = ({ machine }) => ([undefined, "fail", "lose"] as const)[attempts(machine) % 3];
      expect(await bootAll(machines)).toEqual([true, true]);
      await expectOneCluster(world, 2);
    });

    test("a replacement waits out a load balancer that is down, and none founds once all are replaced", async () => {
      const world = await newWorld();
      await (await world.launch(QUICK)).boot();
      world.loadBalancerIsUp = false;
      world.onCommand = (_machine, command) => void (world.loadBalancerIsUp ||= command.startsWith("sleep"));
      const replacement = await world.launch(QUICK);
      await replacement.boot();
      expect(replacement.log).toContain("Waiting: The cluster was founded, but does not answer");
      await expectOneCluster(world, 2);

      for (const machine of world.machines) await world.terminate(machine);
      await expectRefusal(world, /Gave up .* raise generation/);
    });

    test("on a bucket that the Terraform module filled, a server never founds, and joins what answers", async () => {
      const world = await newWorld();
      await world.account.put(`${world.bucket}/rke2.yaml`, "the module's");
      await expectRefusal(world, /rke2.yaml shows that a cluster exists/);

      world.hasOutsideCluster = true;
      const [agent, server] = [await world.launch({}, deployment.quickstart.agents), await world.launch()];
      expect([await agent.boot(), await server.boot()]).toEqual([true, true]);
      expect([agent.outcome, server.outcome, world.violations]).toEqual(["joined", "joined", []]);
      expect(await world.record()).toMatchObject({ state: "ready" });
      expect(await world.account.get(`${world.bucket}/rke2.yaml`)).toBe("the module's");
      expect(server.log).toContain("separateAgentToken: false");
    });

    test("with no record, a snapshot or a server of the Terraform module is proof of a cluster", async () => {
      const world = await newWorld();
      const old = await world.launch({}, { ...world.servers, instanceTags: {} });
      await expectRefusal(world, new RegExp(`not terminated: ${old.id}`));
      await world.terminate(old);
      await world.account.put(`${world.snapshotBucket}/${world.snapshotFolder}/etcd-snapshot-1`, "data");
      await expectRefusal(world, /generation-0\/ shows that a cluster exists/);
    });

    test.each([
      [
        "a newer format",
        recordOf({ format: 2, state: "unheard-of" }),
        /has format 2.*Update cdktf-aws-clusters/,
      ],
      ["a later generation", recordOf({ generation: 3 }), /Set generation to 3/],
      ["a broken record", recordOf({ state: "" }), /has no valid "state"/],
      ["an owner that EC2 does not know", recordOf({ state: "initializing" }), /i-0123 is founding/],
    ])("%s is left alone", async (_name, record, message) => {
      const world = await newWorld();
      await world.account.put(`${world.bucket}/election.json`, record);
      await expectRefusal(world, message, { settings: { ...QUICK.settings, ...IMPATIENT.settings } });
    });

    test.each([
      ["s3:ListBucket", "", /lacks s3:GetObject on \S+election.json, or s3:ListBucket/],
      ["s3:PutObject", "rke2.yaml", /lacks s3:PutObject on \S+rke2.yaml/],
      ["ec2:DescribeInstances", "", /lacks ec2:DescribeInstances/],
    ])("a server without %s %s says so, and founds nothing", async (action, key, message) => {
      const world = await newWorld();
      const denied =
        action === "s3:ListBucket" ? { action: "s3:GetObject", key: "election.json" } : { action, key };
      world.aws.intercept = (call) =>
        call.action === denied.action && call.key === denied.key ? "deny" : undefined;
      await expectRefusal(world, message, QUICK);
    });

    test("with rke2Start false, starting RKE2 by hand can only join, and the next boot holds the election", async () => {
      const world = await newWorld();
      const server = await world.launch({ settings: { ...QUICK.settings, START: "false" } });
      expect(await server.boot()).toBe(true);
      expect([server.outcome, await world.record()]).toEqual([undefined, null]);
      expect(server.config().server).toBe(`https://${world.serverHost}:9345`);
      await server.run("/var/lib/cloud/scripts/per-boot/rke2-bootstrap.sh");
      await expectOneCluster(world, 1);
    });

    test("a raised generation waits for the old servers to go, and then one server restores", async () => {
      const world = await newWorld(deployment.airGapped);
      const options = { settings: { ...QUICK.settings, REGISTRIES_KEY: "" } };
      await world.account.put(`${world.bucket}/election.json`, recordOf({}));
      await world.account.put(`${world.bucket}/rke2.yaml`, "old", { "x-amz-meta-generation": "0" });
      world.hasOutsideCluster = true;
      await expectRefusal(world, /another generation answers/, {
        settings: { ...options.settings, ...IMPATIENT.settings },
      });
      await world.terminate(world.machines[0]);

      world.hasOutsideCluster = false;
      const machines = await launchAll(world, 2, options);
      await bootAll(machines);
      await expectOneCluster(world, 2);
      expect(await world.record()).toMatchObject({ generation: 1, epoch: 2 });
      const restored = machines.filter(({ commands }) =>
        commands.some((line) => line.includes("--cluster-reset")),
      );
      expect(restored.map(({ outcome }) => outcome)).toEqual(["founded"]);
      expect(await world.clusters[0].etcd.list("bootstrap")).toMatchObject([{ authority: "old" }]);
    });
  });
}
