import type { StateResource } from "../../state/state.js";
import { groupBy } from "../groups.js";
import type { Comparison } from "../comparison.js";
import { isAddedPart, type Target } from "../stack/targets.js";
import { unknownIn } from "../../../evaluation/values.js";
import { hasUnknownName, IDENTITIES, identityOf } from "./identities.js";
import { Links, matchByPlace } from "./links.js";
import { decide, type Match, matchByKey } from "./matching.js";

/**
 * Pairs the comparison's resources, but for those that are set aside, and gives the ambiguities that remain.
 * Weaker evidence counts only when all stronger evidence is used up. A resource in a module that the stack
 * still calls is `reserved`: only its exact identity or a reference takes it out of the module.
 */
export function pairAll(
  comparison: Comparison,
  setAside: ReadonlySet<StateResource>,
  reserved: ReadonlySet<StateResource>,
): Match[] {
  return new Pairing(comparison, setAside, reserved).run();
}

type Level = "exact" | "reserved" | "tolerant" | "likely";

class Pairing {
  private readonly links: Links;
  private readonly targets: Map<string, Target[]>;
  private readonly oldResources: Map<string, StateResource[]>;
  private readonly types: readonly string[];
  /** Nested modules that a reserved resource has left. The rest of such a module usually follows it. */
  private readonly portedModules = new Set<string>();
  private ambiguities: Match[][] = [];

  constructor(
    private readonly comparison: Comparison,
    private readonly setAside: ReadonlySet<StateResource>,
    private readonly reserved: ReadonlySet<StateResource>,
  ) {
    this.links = new Links(comparison, this.isUnpaired);
    this.targets = groupBy(comparison.targets.values(), ({ type }) => type);
    this.oldResources = groupBy(comparison.oldResources, ({ type }) => type);
    this.types = [...new Set([...IDENTITIES.keys(), ...this.targets.keys()])];
    for (const [target, old] of comparison.pairs) this.links.add(target, old);
  }

  /** The number of rounds depends on how deep references go, and not on how many resources there are. */
  run(): Match[] {
    const steps = [
      () => this.types.filter((type) => this.byKeys(type, "exact")).length > 0,
      () => this.settle(this.links.matches()),
      () => this.types.filter((type) => this.byKeys(type, "reserved")).length > 0,
      () => this.types.some((type) => this.byKeys(type, "tolerant")),
      () => this.types.some((type) => this.byKeys(type, "likely")),
      () =>
        this.settle(
          matchByPlace(
            this.comparison,
            [...this.targets.values()].flat().filter(this.isWaiting),
            this.isFree,
          ),
        ),
    ];
    do this.ambiguities = [];
    while (steps.some((step) => step()));
    return [...this.ambiguities.flat(), ...this.types.flatMap((type) => this.withUnknownName(type))];
  }

  private readonly isUnpaired = (old: StateResource): boolean =>
    !this.setAside.has(old) && !this.comparison.targetOf(old);
  private readonly isFree = (old: StateResource): boolean =>
    this.isUnpaired(old) && (!this.reserved.has(old) || this.portedModules.has(old.module));
  private readonly isWaiting = (target: Target): boolean => !this.comparison.pairs.has(target);

  /** Tries a type's keys in turn, until one pairs something. */
  private byKeys(type: string, level: Level): boolean {
    const targets = (this.targets.get(type) ?? []).filter(this.isWaiting);
    const unpaired = (this.oldResources.get(type) ?? []).filter(this.isUnpaired);
    this.targets.set(type, targets);
    this.oldResources.set(type, unpaired);
    const oldResources = unpaired.filter((old) => this.isFree(old) === (level !== "reserved"));
    const isExact = level === "exact" || level === "reserved";
    for (let rank = 0; oldResources.length > 0; rank++) {
      const searches = targets.flatMap((target) => {
        const key = identityOf(target)[level === "likely" ? "likely" : "exact"]?.[rank];
        const isBarred = level === "reserved" ? this.isInNewCluster(target) : !isExact && isAddedPart(target);
        return key === undefined || isBarred ? [] : [{ target, key }];
      });
      if (searches.length === 0) break;
      if (this.settle(matchByKey(this.comparison, searches, oldResources, !isExact))) return true;
    }
    return false;
  }

  /** A release or manifest in a cluster that does not exist yet is not the old one of the same name. */
  private isInNewCluster({ provider }: Target): boolean {
    const settings = ["kubernetes", "host"].map((name) => this.comparison.providerSetting(provider, name));
    return unknownIn(settings)?.isNew ?? false;
  }

  /** A resource whose name only a plan knows could be any old one that is left, so that one is not called destroyed. */
  private withUnknownName(type: string): Match[] {
    const targets = (this.targets.get(type) ?? []).filter(
      (target) => this.isWaiting(target) && hasUnknownName(this.comparison, target),
    );
    const oldResources = (this.oldResources.get(type) ?? []).filter(this.isFree);
    return targets.length > 0 && oldResources.length > 0 ? [{ targets, oldResources }] : [];
  }

  private settle(matches: readonly Match[]): boolean {
    const { pairs, ambiguities } = decide(matches);
    this.ambiguities.push(ambiguities);
    for (const [target, old] of pairs) this.comparison.pair(target, old);
    for (const [target, old] of pairs) this.links.add(target, old);
    for (const [, old] of pairs)
      if (this.reserved.has(old) && old.module.includes(".module.")) this.portedModules.add(old.module);
    return pairs.length > 0;
  }
}
