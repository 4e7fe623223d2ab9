import type { Reply } from "../../../src/sandbox/server/http.js";
import type { Machine } from "./machine.js";
import type { Pool } from "./pool.js";
import type { World } from "./world.js";

/** Auto Scaling as the machines see it. The sandbox's has no lifecycle states. */
export class AutoScaling {
  /** The desired capacity, by the group's name. */
  readonly desired = new Map<string, number>();
  /** The instances that a lifecycle hook holds. */
  readonly waiting = new Set<Machine>();
  readonly heartbeats: string[] = [];
  createdAt = new Date(0);

  constructor(private readonly world: World) {}

  inService({ group }: Pool): Machine[] {
    return this.world.machines.filter(
      (each) => each.pool.group === group && !each.terminated && !this.waiting.has(each),
    );
  }

  /** Begins to terminate the instances. The load balancer drops them first, and then the hook holds them. */
  async terminate(...machines: Machine[]): Promise<void> {
    for (const machine of machines) {
      if (this.world.hooks.has(machine.pool.group)) this.waiting.add(machine);
      else await this.end(machine);
    }
  }

  /** What happens when a hook is completed, or runs out. */
  async end(machine: Machine): Promise<void> {
    const { cluster } = machine.rke2;
    if (cluster?.servers().includes(machine))
      this.world.violations.push(`${machine.id} ends as a member of etcd`);
    this.waiting.delete(machine);
    await this.world.terminate(machine);
  }

  /** The tags of a group, for IAM's conditions. */
  tagsOf(group: string): Record<string, string> {
    return this.pools().find((pool) => pool.group === group)?.groupTags ?? {};
  }

  async answer(query: URLSearchParams): Promise<Reply> {
    const action = query.get("Action")!;
    const reply = (result: string): Reply => {
      return {
        status: 200,
        body: `<${action}Response><${action}Result>${result}</${action}Result></${action}Response>`,
      };
    };
    if (action === "DescribeAutoScalingGroups") {
      const name = query.get("AutoScalingGroupNames.member.1");
      const key =
        query.get("Filters.member.1.Name") === "tag-key" && query.get("Filters.member.1.Values.member.1");
      const pools = this.pools().filter((pool) => pool.group === name || (key && key in pool.groupTags));
      return reply(
        `<AutoScalingGroups>${pools.map((pool) => this.describe(pool)).join("")}</AutoScalingGroups>`,
      );
    }
    const group = query.get("AutoScalingGroupName")!;
    const machine = [...this.waiting].find(
      ({ id, pool }) => id === query.get("InstanceId") && pool.group === group,
    );
    if (!machine || query.get("LifecycleHookName") !== this.world.hooks.get(group)) {
      const error = "<Code>ValidationError</Code><Message>No active Lifecycle Action found</Message>";
      return { status: 400, body: `<ErrorResponse><Error>${error}</Error></ErrorResponse>` };
    }
    if (action === "CompleteLifecycleAction") await this.end(machine);
    else this.heartbeats.push(machine.id);
    return reply("");
  }

  private pools(): Pool[] {
    return [...new Map(this.world.machines.map(({ pool }) => [pool.group, pool])).values()];
  }

  private describe(pool: Pool): string {
    const instance = (state: string) => (machine: Machine) =>
      `<member><InstanceId>${machine.id}</InstanceId><LifecycleState>${state}</LifecycleState></member>`;
    const instances = [
      ...this.inService(pool).map(instance("InService")),
      ...[...this.waiting].filter((each) => each.pool.group === pool.group).map(instance("Terminating:Wait")),
    ];
    return `<member><AutoScalingGroupName>${pool.group}</AutoScalingGroupName>
      <DesiredCapacity>${this.desired.get(pool.group) ?? 0}</DesiredCapacity>
      <CreatedTime>${this.createdAt.toISOString()}</CreatedTime><Instances>${instances.join("")}</Instances></member>`;
  }
}
