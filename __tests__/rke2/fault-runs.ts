import { randomUUID } from "node:crypto";
import fc from "fast-check";
import type { Operator } from "./operator.js";
import { RESUME, type Machine } from "./world/machine.js";

/** How likely a crash is at each call of AWS or Kubernetes. */
const CRASH_RATE = 0.03;

const OPERATIONS: Record<string, (operator: Operator, pick: <T>(items: T[]) => T) => unknown> = {
  "three to one and back": async (operator) => {
    await operator.resize("servers", 1);
    await operator.settle();
    await operator.resize("servers", 3);
  },
  "replace a server": ({ world, servers }, pick) => world.autoScaling.terminate(pick(servers)),
  "replace two servers": ({ world, servers }) => world.autoScaling.terminate(...servers.slice(0, 2)),
  "lose a server": ({ world, servers }, pick) => world.terminate(pick(servers)),
  "replace an agent": ({ world, agents }) => world.autoScaling.terminate(agents[0]),
  restore: async (operator, pick) => {
    operator.raiseGeneration(await operator.snapshot(pick(["plain", "compressed.zip"])));
    await operator.loseAllServers();
  },
  "destroy and restore": async (operator) => {
    const { world } = operator;
    operator.raiseGeneration(await operator.snapshot("last"));
    for (const machine of [...operator.agents, ...operator.servers]) await world.terminate(machine);
    // A new state bucket has no record, and another agent token.
    for (const key of ["election.json", "rke2.yaml"]) await world.account.delete(`${world.bucket}/${key}`);
    await world.account.put(`${world.bucket}/agent-token`, randomUUID(), {
      "x-amz-server-side-encryption": "aws:kms",
    });
  },
  upgrade: async (operator) => {
    const { autoScaling } = operator.world;
    operator.settings = { ...operator.settings, RKE2_VERSION: "v1.36.3+rke2r1" };
    for (const server of operator.servers) {
      await autoScaling.terminate(server, ...operator.agents);
      await operator.settle();
    }
  },
};

/**
 * Runs operations in a seeded order, while scripts are killed, servers reboot or die, and replies get lost.
 * The seed fixes the dice, and the order in which concurrent scripts throw them is the machine's.
 * Gives what happened.
 */
export async function runWithFaults(operator: Operator, seed: number, count: number): Promise<string[]> {
  const { world } = operator;
  const dice = fc.sample(fc.noBias(fc.nat(9999)), { seed, numRuns: 20_000 });
  const roll = (): number => dice.pop()! / 10_000;
  const pick = <T>(items: T[]): T => items[Math.floor(roll() * items.length)];
  const events: string[] = [];
  const names = Object.keys(OPERATIONS).map((name) => ({ name, place: roll() }));

  // Nothing can save a cluster from the loss of its majority, so only an instance that etcd can spare dies.
  const die = async (machine: Machine): Promise<void> => {
    const { cluster, member } = machine.rke2;
    const members = cluster?.etcd.members ?? [];
    const isSpare = !member || (members.length > 2 && cluster!.servers().length === members.length);
    if (!isSpare || world.autoScaling.waiting.size > 0 || machine.terminated) return;
    events.push("death");
    await world.terminate(machine);
  };
  const reboot = async (machine: Machine): Promise<void> => {
    events.push("reboot");
    machine.cutPower();
    await machine.stopped();
    void machine.powerOn();
  };
  const crash = async (machine: Machine): Promise<undefined> => {
    if (roll() > CRASH_RATE || machine.terminated) return;
    if (!machine.running) {
      events.push("killed timer");
      machine.kill("timer");
    } else if (roll() < 0.5) await world.inTurn(() => die(machine));
    else if (machine.read(RESUME)) await world.inTurn(() => reboot(machine));
  };
  world.aws.intercept = async ({ machine }) =>
    (await crash(machine)) ?? (roll() < CRASH_RATE ? "lose" : undefined);
  world.aws.afterwards = ({ machine }) => crash(machine);
  world.afterKubectl = crash;
  world.beforeRegistration = (machine) => (roll() < 0.15 ? die(machine) : undefined);
  operator.timers = (servers) => [...new Set([pick(servers), pick(servers)])];

  for (const { name } of names.sort((a, b) => a.place - b.place).slice(0, count)) {
    events.push(name);
    await operator.keepsData(() => OPERATIONS[name](operator, pick));
  }
  return events;
}
