import { afterAll, afterEach } from "vitest";
import { judgeScriptCalls, type RecordedCall } from "../permissions/script-calls.js";
import type { Account } from "./world/account.js";
import { poolOf, type Pool } from "./world/pool.js";
import type { WarmCli } from "./world/warm-cli.js";
import { World } from "./world/world.js";

/** The pools that Terraform made for one cluster. */
export interface Deployed {
  readonly servers: Pool;
  readonly agents: Pool;
}

/** Filled in once the stacks are applied. */
export interface Deployment {
  account: Account;
  warmCli: WarmCli;
  quickstart: Deployed;
  cloudEnabled: Deployed;
  airGapped: Deployed;
}

export function deployedIn(serverState: unknown, agentState = serverState): Deployed {
  return { servers: poolOf(serverState, "server"), agents: poolOf(agentState, "agent") };
}

/** Gives each test of a suite a world with no cluster in it, and shows the nodes' logs when one fails. */
export function useWorlds(deployment: Deployment): (cluster?: Deployed) => Promise<World> {
  const worlds: World[] = [];
  const decisions: RecordedCall[] = [];
  afterAll(() => judgeScriptCalls(decisions));
  afterEach(async ({ task }) => {
    for (const world of worlds.splice(0)) {
      if (task.result?.state === "fail") console.log(world.logs());
      await world.end();
      decisions.push(...world.aws.decisions);
    }
  });
  return (cluster = deployment.quickstart) => {
    const world = new World(deployment.account, cluster.servers, deployment.warmCli.url);
    worlds.push(world);
    return world.clear();
  };
}
