import type { StateResource } from "../../state/state.js";
import { groupBy } from "../groups.js";
import type { Comparison } from "../comparison.js";
import { isAddedPart, type Target } from "../stack/targets.js";
import { IDENTITIES, identityOf } from "./identities.js";
import { Links, matchByPlace } from "./links.js";
import { decide, type Match, matchByKey } from "./matching.js";

/**
 * Pairs the comparison's resources, but for those that are set aside, and gives the ambiguities that remain.
 * Weaker evidence is heard only when all stronger evidence is used up.
 */
export function pairAll(comparison: Comparison, setAside: ReadonlySet<StateResource>): Match[] {
  return new Pairing(comparison, setAside).run();
}

type Level = "exact" | "tolerant" | "likely";

class Pairing {
  private readonly links: Links;
  private readonly targets: Map<string, Target[]>;
  private readonly oldResources: Map<string, StateResource[]>;
  private readonly types: readonly string[];
  private ambiguities: Match[][] = [];

  constructor(
    private readonly comparison: Comparison,
    private readonly setAside: ReadonlySet<StateResource>,
  ) {
    this.links = new Links(comparison, this.isFree);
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
    return this.ambiguities.flat();
  }

  private readonly isFree = (old: StateResource): boolean =>
    !this.setAside.has(old) && !this.comparison.targetOf(old);
  private readonly isWaiting = (target: Target): boolean => !this.comparison.pairs.has(target);

  /** Tries a type's keys in turn, until one pairs something. */
  private byKeys(type: string, level: Level): boolean {
    const targets = (this.targets.get(type) ?? []).filter(this.isWaiting);
    const oldResources = (this.oldResources.get(type) ?? []).filter(this.isFree);
    this.targets.set(type, targets);
    this.oldResources.set(type, oldResources);
    for (let rank = 0; oldResources.length > 0; rank++) {
      const searches = targets.flatMap((target) => {
        const key = identityOf(target)[level === "likely" ? "likely" : "exact"]?.[rank];
        return key === undefined || (level !== "exact" && isAddedPart(target)) ? [] : [{ target, key }];
      });
      if (searches.length === 0) break;
      if (this.settle(matchByKey(this.comparison, searches, oldResources, level !== "exact"))) return true;
    }
    return false;
  }

  private settle(matches: readonly Match[]): boolean {
    const { pairs, ambiguities } = decide(matches);
    this.ambiguities.push(ambiguities);
    for (const [target, old] of pairs) this.comparison.pair(target, old);
    for (const [target, old] of pairs) this.links.add(target, old);
    return pairs.length > 0;
  }
}
