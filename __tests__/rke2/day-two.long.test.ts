// One deployment goes from release 079fc68 through an update, a restore and a destroy. Members are real etcd processes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DataAwsSubnet } from "@cdktf/provider-aws/lib/data-aws-subnet/index.js";
import type { TerraformStack } from "cdktf";
import { Rke2AgentPool, Rke2Cluster, type Rke2ClusterProps } from "cdktf-aws-clusters";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { run } from "../../src/cli/run.js";
import { review } from "../review/plans.js";
import { startSandbox, type Plan, type Sandbox, type Workspace } from "../sandbox/index.js";
import { fileOf } from "../state/files.js";
import { newStack, variable } from "../support/synth.js";
import { deployedIn, useWorlds, type Deployed, type Deployment } from "./deployment.js";
import { runWithFaults } from "./fault-runs.js";
import { Operator } from "./operator.js";
import { Account } from "./world/account.js";
import { RealEtcd } from "./world/etcd.js";
import { startWarmCli } from "./world/warm-cli.js";

const RELEASED = JSON.parse(readFileSync(join(__dirname, "fixtures/quickstart-079fc68.tf.json"), "utf8"));
const [OLD, NEW] = ["v1.35.7+rke2r1", "v1.36.3+rke2r1"];
/** tools/rke2-faults.mjs sets these for a long sweep. */
const SEEDS = (process.env.RKE2_FAULT_SEEDS ?? "1").split(",").map(Number);
const OPERATIONS_PER_SEED = process.env.RKE2_FAULT_SEEDS ? Infinity : 2;

/** The released quickstart's program, with changes. */
function program(changes: (stack: TerraformStack) => Partial<Rke2ClusterProps> = () => ({})): TerraformStack {
  const stack = newStack();
  const subnet = new DataAwsSubnet(stack, "subnet", { availabilityZone: "eu-west-1a", defaultForAz: true });
  const nodes = { vpcId: subnet.vpcId, subnets: [subnet.id], tags: { env: "quickstart" } };
  const cluster = { clusterName: "quickstart", rke2Version: OLD, controlplaneInternal: false };
  const { clusterData } = new Rke2Cluster(stack, "rke2", { ...nodes, ...cluster, ...changes(stack) });
  new Rke2AgentPool(stack, "agents", { ...nodes, name: "generic", clusterData });
  return stack;
}

const deployment = {} as Deployment;
let sandbox: Sandbox;
let terraform: Workspace;
let [released, updated] = [] as Deployed[];
let update: Plan;
let earlyScaleIn: string;

async function deployed(): Promise<Deployed> {
  const pools = deployedIn(await terraform.state());
  await deployment.account.hideInstancesOf(pools.servers.group);
  return pools;
}

beforeAll(async () => {
  sandbox = await startSandbox();
  deployment.account = new Account(sandbox, "eu-west-1");
  terraform = sandbox.workspace(RELEASED);
  [deployment.warmCli] = await Promise.all([startWarmCli(sandbox), terraform.apply()]);
  earlyScaleIn = await terraform.update(program(() => ({ servers: 1 }))).planError();
  released = await deployed();
  update = await terraform.update(program()).plan();
  await terraform.applySavedPlan();
  updated = await deployed();
}, 900_000);

afterAll(async () => {
  deployment.warmCli?.stop();
  await sandbox?.stop();
});

const newWorld = useWorlds(deployment);

/** Three servers and an agent, up and running. */
async function running(pools = updated): Promise<Operator> {
  const world = await newWorld(pools);
  world.newEtcd = () => new RealEtcd(sandbox.directory);
  const operator = new Operator(world, pools);
  await operator.settle();
  return operator;
}

describe("a cluster of release 079fc68", () => {
  test("takes the update with nothing replaced, and may not shrink before a server has the new scripts", () => {
    const changed = (action: string): string[] =>
      update.resource_changes.filter(({ change }) => change.actions.includes(action)).map(({ type }) => type);
    expect(changed("delete")).toEqual([]);
    expect(changed("update")).toEqual(["aws_launch_template", "aws_launch_template"]);
    expect(earlyScaleIn).toContain("servers would cost etcd its quorum");
  });

  test("review passes that update, and upgrade reads the versions in its state", async () => {
    expect((await review(update)).found.filter((line) => line.startsWith("error"))).toEqual([]);
    for (const state of [update, await terraform.state()]) {
      const { stdout } = await run(["upgrade", "--state", fileOf(state), "--rke2", NEW]);
      expect(stdout.match(/^\d\. .*/gm)).toEqual([
        `1. control-plane: ${OLD} -> ${NEW}`,
        `2. nodes: ${OLD} -> ${NEW}`,
      ]);
    }
  });

  test("is upgraded by a rolling replacement, beside its old scripts, and no agent gets ahead", async () => {
    const operator = await running(released);
    const { world } = operator;
    operator.apply(updated);
    operator.settings = { RKE2_VERSION: NEW };
    for (const [index, server] of operator.servers.entries()) {
      await operator.keepsData(() => world.autoScaling.terminate(server));
      if (index > 0) continue;
      await operator.keepsData(() => operator.resize("agents", 2));
      expect(operator.agents.map(({ rke2 }) => rke2.version)).toEqual([OLD, OLD]);
    }
    expect(await world.record()).toMatchObject({ format: 1, state: "ready", epoch: 1, version: NEW });
    await operator.keepsData(() => world.autoScaling.terminate(...operator.agents));
    expect([...operator.servers, ...operator.agents].map(({ rke2 }) => rke2.version)).toEqual(
      Array(5).fill(NEW),
    );

    // The release's scripts still read the record that the new ones have written.
    const old = await world.launch({}, released.agents);
    expect([await old.boot(), world.clusters.length]).toEqual([true, 1]);
  });

  test("with its own scripts, it loses its quorum from three servers to one, and cannot restore", async () => {
    const operator = await running(released);
    operator.raiseGeneration(await operator.snapshot("etcd-snapshot-1"));
    await operator.resize("servers", 1);
    await expect(operator.cluster.etcd.put("key", 1)).rejects.toThrow();

    operator.world.violations.length = 0;
    await operator.loseAllServers();
    await operator.round();
    expect(operator.servers[0].rke2.journal).toContain("please pass --token to complete the restoration");
  });
});

describe("servers", () => {
  test("go from three to one and back, with every timer firing at once", async () => {
    const operator = await running();
    const { world } = operator;
    operator.timers = (servers) => servers;
    world.afterKubectl = async (_machine, method) => {
      if (method !== "PATCH") return;
      const nodes = await world.inTurn(() => operator.cluster.list("nodes"));
      const leaving = nodes.filter(({ metadata }) => metadata.annotations?.["etcd.rke2.cattle.io/remove"]);
      if (leaving.length > 1) world.violations.push("two servers leave at once");
    };
    await operator.keepsData(() => operator.resize("servers", 1));
    expect(operator.cluster.etcd.members).toHaveLength(1);
    await operator.keepsData(() => operator.resize("servers", 3));
    expect(operator.cluster.etcd.members).toHaveLength(3);
  });

  test("a dead one is removed by its successor, with or without a Node, and none leaves a weak cluster", async () => {
    const operator = await running();
    const { world } = operator;
    // Servers of the Terraform module have no timer.
    operator.timers = (servers) => servers.slice(-1);
    await operator.keepsData(() => world.terminate(operator.servers[0]));
    expect(operator.servers[2].log).toMatch(/Waiting: RKE2 is not up.*Removing ip-\S+ from the cluster/s);
    expect(operator.servers[2].rke2.journal).toContain("unhealthy cluster");

    operator.timers = (servers) => servers.slice(0, 1);
    world.beforeRegistration = async (machine) => {
      world.beforeRegistration = () => undefined;
      await world.terminate(machine);
    };
    await operator.keepsData(() => world.autoScaling.terminate(operator.servers[1]));
    expect(world.logs()).toContain("which has neither a Node nor an instance");

    const [, unwell, leaving] = operator.servers;
    unwell.rke2.stop();
    await world.autoScaling.terminate(leaving);
    await operator.fireTimers();
    expect(world.logs()).toContain(`${leaving.id} stays, because only 1 of the other 2 servers are healthy`);
    expect(world.autoScaling.heartbeats).toContain(leaving.id);
    await operator.keepsData(() => unwell.rke2.start());
  });
});

test.each(SEEDS)(
  "seeded faults, %i: never two clusters, and no quorum lost",
  { timeout: 3_600_000 },
  async (seed) => {
    const events = await runWithFaults(await running(), seed, OPERATIONS_PER_SEED);
    if (process.env.RKE2_FAULT_SEEDS) console.log(`${seed}: ${events.join(", ")}`);
    expect(events.filter((event) => /death|reboot|killed/.test(event))).not.toEqual([]);
  },
);

describe("Terraform", () => {
  test("refuses at plan what would keep new nodes out, and takes the same values in another spelling", async () => {
    const errors = await terraform
      .update(
        program((stack) => ({
          enableCcm: true,
          separateAgentToken: false,
          controlplaneInternal: true,
          names: { loadBalancer: "another" },
          lbSubnets: ["subnet-1"],
          serverToken: variable(stack, "token", "another").stringValue,
          rke2Config: variable(stack, "config", "service-cidr: 10.99.0.0/16").stringValue,
        })),
      )
      .planError();
    expect([...errors.matchAll(/\] ([\w. -]+) has changed since/g)].map(([, prop]) => prop).sort()).toEqual([
      "controlplaneInternal",
      "enableCcm or ccmExternal",
      "names.loadBalancer",
      "rke2Config.cluster-dns",
      "rke2Config.service-cidr",
      "separateAgentToken",
      "serverToken",
    ]);
    expect(errors).toContain("lbSubnets has lost a subnet");
    const rke2Config = {
      "cluster-cidr": ["10.42.0.0/16"],
      "cluster-dns": "10.43.0.10",
      "embedded-registry": false,
    };
    expect(await terraform.update(program(() => ({ rke2Config }))).diff()).toContain(
      "1 to change, 0 to destroy",
    );

    const restoreSnapshot = "s3://old/quickstart-old/generation-0/etcd-snapshot-1";
    expect(await terraform.update(program(() => ({ generation: 1, restoreSnapshot }))).planError()).toContain(
      "restoreSnapshot is a snapshot of another cluster",
    );
  });

  test("restores a compressed snapshot after the loss of all servers, and a plain one after a destroy and a failed apply", async () => {
    const operator = await running();
    const { account } = operator.world;
    const [agent] = operator.agents;
    await operator.keepsData(async () => {
      const restoreSnapshot = await operator.snapshot("etcd-snapshot-1.zip");
      await operator.cluster.etcd.put("data/later", "written after the snapshot");
      await operator.loseAllServers();
      await terraform.update(program(() => ({ generation: 1, restoreSnapshot }))).apply();
      operator.apply(await deployed());
    });
    expect([operator.world.clusters.length, operator.agents]).toEqual([2, [agent]]);

    const restoreSnapshot = await operator.snapshot("etcd-snapshot-2");
    await operator.world.end();
    await terraform.destroy();
    const bucket = operator.world.snapshotBucket;
    const tokens = (await account.keys(bucket)).filter((key) => key.includes("/tokens/"));
    const variables = { token: (await account.get(`${bucket}/${tokens[0]}`))! };
    const again = (changes = {}): TerraformStack =>
      program((stack) => ({
        restoreSnapshot,
        serverToken: variable(stack, "token", undefined).stringValue,
        ...changes,
      }));
    // The sandbox's groups never time out, so a provisioner taints this one.
    const failing = again();
    const { autoscalingGroup } = (failing.node.findChild("rke2") as Rke2Cluster).resources;
    autoscalingGroup.addOverride("provisioner", [{ "local-exec": { command: "exit 1" } }]);
    await expect(terraform.update(failing).apply({ variables })).rejects.toThrow(
      "local-exec provisioner error",
    );
    // Its fix may be a change that a running cluster could not take.
    const fixed = again({ rke2Config: { "cluster-cidr": "10.0.0.0/16" } });
    const retry = await terraform.update(fixed).plan({ variables });
    expect(
      retry.resource_changes
        .filter(({ change }) => change.actions.includes("delete"))
        .map(({ type }) => type),
    ).toEqual(["aws_autoscaling_group"]);
    expect((await review(retry)).found.filter((line) => line.startsWith("error"))).toEqual([]);
    await terraform.update(again()).apply({ variables });
    expect(await terraform.diff({ variables })).toBe("");

    const restored = await running(await deployed());
    // Each start after the first is where RKE2 compares the agent token with the one in the snapshot.
    for (const server of restored.servers) {
      server.cutPower();
      await server.powerOn();
      expect([server.rke2.isUp, server.rke2.journal.includes("newer than datastore")]).toEqual([true, false]);
    }
    expect(await restored.cluster.etcd.list("data/")).toEqual(["key-0"]);
    expect(restored.world.logs()).not.toContain(variables.token);
    expect(restored.servers.flatMap(({ commands }) => commands).join()).not.toContain(variables.token);
  });
});
