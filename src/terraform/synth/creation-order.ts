import { TerraformStack } from "cdktf";
import type { IConstruct } from "constructs";
import { addressOf } from "../address.js";
import { groupBy } from "../group-by.js";
import type { DependencyGraph } from "./graph.js";

/** A resource or a data source. */
export interface Waiter extends IConstruct {
  dependsOn?: string[];
}

/** Some resources should be created after others, and destroyed before them. */
export interface Wait {
  /** Unique in the app, and valid in an address. */
  readonly name: string;
  /** Where two waits contradict each other, the lower rank holds. */
  readonly rank: number;
  readonly waiters: readonly Waiter[];
  readonly prerequisites: readonly IConstruct[];
}

/** The rank of a `dependsOn` that names a whole construct. Only what could never work otherwise ranks lower. */
export const DEPENDS_ON_RANK = 100;

/** Up to here each waiter names each prerequisite. Past it they wait through a local, to keep the output linear. */
const MAX_WRITTEN_OUT = 64;

/**
 * Turns waits into `depends_on` and stack dependencies. It leaves out each single wait that would close a cycle
 * with a reference, a `dependsOn` or a wait of a lower rank. The order of declaration plays no part.
 */
export class CreationOrder {
  /** The locals that each stack needs, by name. */
  readonly locals = new Map<TerraformStack, Record<string, string>>();
  private readonly added = new Map<Waiter, Set<string>>();

  constructor(
    private readonly graph: DependencyGraph,
    waits: readonly Wait[],
  ) {
    for (const wait of waits.toSorted((a, b) => a.rank - b.rank || compare(a.name, b.name))) this.apply(wait);
    for (const [waiter, addresses] of this.added) {
      for (const address of waiter.dependsOn ?? []) addresses.delete(address);
      if (addresses.size > 0) waiter.dependsOn = [...(waiter.dependsOn ?? []), ...addresses].sort();
    }
  }

  /** Takes back what was added to `depends_on`, so that a program that has grown can be ordered anew. */
  undo(): void {
    for (const [waiter, addresses] of this.added) {
      const own = waiter.dependsOn?.filter((address) => !addresses.has(address));
      waiter.dependsOn = own?.length ? own : undefined;
    }
    this.added.clear();
  }

  private apply(wait: Wait): void {
    if (wait.waiters.length === 0 || wait.prerequisites.length === 0) return;
    const [waiters, prerequisites] = [byStack(wait.waiters), byStack(wait.prerequisites)];
    for (const [stack, here] of waiters) {
      const own = prerequisites.get(stack);
      if (own) this.orderResources(stack, wait.name, here, own);
      // Two stacks that each hold both ends have no reason to come in one order or the other.
      const others = [...prerequisites.keys()].filter((other) => !(own && waiters.has(other)));
      for (const other of others) this.orderStacks(stack, other);
    }
  }

  private orderStacks(stack: TerraformStack, other: TerraformStack): void {
    if (stack.dependencies.includes(other) || this.graph.stacksUpstreamOf(other).has(stack)) return;
    this.graph.addStackEdge(stack, other);
    stack.addDependency(other);
  }

  private orderResources(
    stack: TerraformStack,
    name: string,
    waiters: readonly Waiter[],
    prerequisites: readonly IConstruct[],
  ): void {
    const upstream = this.graph.upstreamOf(prerequisites);
    const free = waiters.filter((waiter) => !upstream.has(waiter));
    const group = this.graph.group(prerequisites);
    const all = prerequisites.flatMap((each) => addressOf(each) ?? []);
    const isLarge = free.length > 1 && all.length > 1 && free.length * all.length > MAX_WRITTEN_OUT;
    const short = isLarge ? this.throughLocal(stack, name, all) : all;
    for (const waiter of free) {
      this.graph.addEdge(waiter, group);
      // Terraform puts a read off only for the resources that its depends_on names itself.
      this.write(waiter, addressOf(waiter)?.startsWith("data.") ? all : short);
    }
    const inCycle = waiters.filter((waiter) => upstream.has(waiter));
    if (inCycle.length === 0) return;
    for (const prerequisite of prerequisites) {
      const before = this.graph.upstreamOf([prerequisite]);
      for (const waiter of inCycle.filter((each) => !before.has(each))) {
        this.graph.addEdge(waiter, prerequisite);
        this.write(waiter, [addressOf(prerequisite) ?? ""]);
      }
    }
  }

  /** A reference to a module waits for its outputs alone, so modules stay in `depends_on`. */
  private throughLocal(stack: TerraformStack, name: string, addresses: readonly string[]): string[] {
    const modules = addresses.filter((address) => address.startsWith("module."));
    const resources = addresses.filter((address) => !modules.includes(address));
    const locals = this.locals.get(stack) ?? {};
    locals[`order__${name}`] = `\${length([${resources.join(", ")}])}`;
    this.locals.set(stack, locals);
    return [`local.order__${name}`, ...modules];
  }

  private write(waiter: Waiter, addresses: readonly string[]): void {
    const added = this.added.get(waiter) ?? new Set<string>();
    for (const address of addresses) added.add(address);
    this.added.set(waiter, added);
  }
}

function byStack<Part extends IConstruct>(parts: readonly Part[]): Map<TerraformStack, Part[]> {
  const sorted = [...new Set(parts)].map((part) => ({ part, path: part.node.path }));
  sorted.sort((a, b) => compare(a.path, b.path));
  return groupBy(
    sorted.map(({ part }) => part),
    (part) => TerraformStack.of(part),
  );
}

function compare(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
