import { textOf } from "../state/json.js";
import type { Plan, PlannedChange } from "../state/plan.js";
import type { StateResource } from "../state/state.js";
import { chartName, clustersByDependency, servedCluster } from "./recognise.js";

/**
 * All that a review can see: the plan's changes, what `-target` left out of them, and other stacks' states.
 * A check asks it by type, and keeps what it derives with `once`, so that a review stays linear.
 */
export class Inventory {
  /** Every current object of a managed resource. The plan's own come first. */
  readonly resources: readonly PlannedChange[];
  private readonly byType: Map<string, PlannedChange[]>;
  private readonly elsewhere: ReadonlySet<PlannedChange>;
  private readonly owners = new Map<PlannedChange, string | undefined>();
  private readonly onlyCluster?: string;
  private readonly derived = new Map<unknown, unknown>();

  constructor(
    readonly plan: Plan,
    otherStacks: readonly (readonly StateResource[])[] = [],
  ) {
    const listed = new Set(plan.changes.map(({ address }) => address));
    const own = [
      ...plan.changes.filter(({ isDeposed }) => !isDeposed),
      ...plan.prior
        .filter(({ address, mode }) => mode === "managed" && !listed.has(address))
        .map(asUnchanged),
    ];
    this.noteOwners(own, plan.prior);

    // The plan's own state may be among the others.
    const identity = ({ address, before }: PlannedChange): string => `${address} ${String(before.id)}`;
    const known = new Set(
      own.flatMap((each) => [each, { ...each, address: each.movedFrom ?? "" }]).map(identity),
    );
    const others = otherStacks.flatMap((state) => {
      const resources = state.filter(({ mode }) => mode === "managed").map(asUnchanged);
      this.noteOwners(resources, state);
      return resources.filter((resource) => !known.has(identity(resource)));
    });
    this.elsewhere = new Set(others);
    this.resources = [...own, ...others];
    this.byType = groupedBy(this.resources, ({ type }) => type);
    const names = new Set(this.resources.flatMap((resource) => namedCluster(resource) ?? []));
    this.onlyCluster = names.size === 1 ? [...names][0] : undefined;
  }

  ofType(...types: string[]): PlannedChange[] {
    return types.flatMap((type) => this.byType.get(type) ?? []);
  }

  /** The data sources of a type that the plan has read. */
  lookups(type: string): StateResource[] {
    return this.plan.prior.filter((resource) => resource.mode === "data" && resource.type === type);
  }

  isInOtherStack(resource: PlannedChange): boolean {
    return this.elsewhere.has(resource);
  }

  /** The name of the EKS cluster that a resource names or depends on, or else of the only known cluster. */
  clusterOf(resource: PlannedChange): string | undefined {
    return namedCluster(resource) ?? this.owners.get(resource) ?? this.onlyCluster;
  }

  /** Runs `derive` the first time, and then gives the same result. */
  once<Result>(derive: (inventory: Inventory) => Result): Result {
    if (!this.derived.has(derive)) this.derived.set(derive, derive(this));
    return this.derived.get(derive) as Result;
  }

  private noteOwners(resources: readonly PlannedChange[], state: readonly StateResource[]): void {
    const owners = clustersByDependency(state);
    for (const resource of resources) this.owners.set(resource, owners.get(resource.address));
  }
}

export function asUnchanged({
  attributes,
  address,
  module,
  type,
  name,
  sensitive,
}: StateResource): PlannedChange {
  const same = { before: attributes, after: attributes, unknown: [], replacedBy: [] };
  return { address, module, type, name, sensitive, action: "keep", ...same };
}

export function namedCluster({ type, before, after }: PlannedChange): string | undefined {
  if (type === "aws_eks_cluster") return textOf(before.name) ?? textOf(after.name);
  if (type.startsWith("aws_eks_")) return textOf(before.cluster_name) ?? textOf(after.cluster_name);
  const isKarpenter = type === "helm_release" && (chartName(after) ?? chartName(before)) === "karpenter";
  return isKarpenter ? (servedCluster(before) ?? servedCluster(after)) : undefined;
}

/** Unlike `groupBy`, it keeps the items whose key is undefined, such as those of no known cluster or region. */
export function groupedBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
