import type { StateResource } from "../../state/state.js";
import { groupBy, only } from "../groups.js";
import { argumentsOf, type Comparison } from "../comparison.js";
import { isAddedPart, type Target } from "../stack/targets.js";
import { leavesOf } from "../../../evaluation/values.js";
import { IDENTITIES } from "./identities.js";
import type { Match } from "./matching.js";

/** The attributes by which one resource names another. */
const HANDLES = ["id", "arn", "name", "result"];
const REFERENCE = /(?<![\w.-])[a-z][a-z0-9_]*\.[\w-]+/g;
const ARN = /arn:[\w-]+:[\w:/+=.@-]+/g;

/** What one attribute of a pair refers to: targets of one type in the stack, and texts in the old state. */
interface Link {
  readonly type: string;
  readonly targets: readonly Target[];
  readonly texts: readonly string[];
}

/** Pairs what paired resources refer to: the role of a node group is the old group's role, whatever its name. */
export class Links {
  private open: Link[] = [];
  private readonly inLocals = new Map<string, string[]>();

  constructor(
    private readonly comparison: Comparison,
    private readonly isFree: (old: StateResource) => boolean,
  ) {}

  add(target: Target, old: StateResource): void {
    for (const attribute of argumentsOf(target.config)) {
      const referred = [...new Set(this.references(target.config[attribute]))]
        .flatMap((address) => this.comparison.targets.get(address) ?? [])
        .filter((other) => !this.comparison.pairs.has(other) && !isAddedPart(other));
      if (referred.length === 0) continue;
      // A chart's settings may be in either attribute.
      const held =
        attribute === "values" ? [old.attributes.values, old.attributes.set] : old.attributes[attribute];
      const texts = leavesOf(held).flatMap((leaf) =>
        typeof leaf === "string" ? [leaf, ...(leaf.match(ARN) ?? [])] : [],
      );
      for (const [type, targets] of groupBy(referred, (other) => other.type))
        this.open.push({ type, targets, texts });
    }
  }

  matches(): Match[] {
    const waiting = (link: Link): Target[] =>
      link.targets.filter((target) => !this.comparison.pairs.has(target));
    this.open = this.open.filter((link) => waiting(link).length > 0);
    return this.open.map((link) => ({ targets: waiting(link), oldResources: this.named(link) }));
  }

  private named({ type, texts }: Link): StateResource[] {
    const found = texts.flatMap((text) =>
      HANDLES.flatMap((handle) => only(this.comparison.oldWithValue(type, handle, text)) ?? []),
    );
    return [...new Set(found)].filter(this.isFree);
  }

  /** The addresses in a value, and in the locals that it uses. */
  private references(json: unknown): string[] {
    const names = leavesOf(json).flatMap(
      (leaf) => (String(leaf).includes("${") && String(leaf).match(REFERENCE)) || [],
    );
    return names.flatMap((name) => {
      if (!name.startsWith("local.")) return [name];
      const local = this.comparison.stack.locals[name.slice("local.".length)];
      if (!this.inLocals.has(name))
        this.inLocals.set(name, []).set(name, [...new Set(this.references(local))]);
      return this.inLocals.get(name) ?? [];
    });
  }
}

/** Matches what is left in each construct with what is left in the modules that its paired resources came from. */
export function matchByPlace(
  comparison: Comparison,
  targets: readonly Target[],
  isFree: (old: StateResource) => boolean,
): Match[] {
  const placed = targets.filter(
    (target) => target.part && IDENTITIES.get(target.type)?.byPlace && !isAddedPart(target),
  );
  return [...groupBy(placed, ({ construct, type }) => `${type} ${construct}`).values()].map((alike) => {
    const [first] = alike as [Target];
    const modules = new Set(
      comparison.siblings(first).map((sibling) => comparison.pairs.get(sibling)?.module),
    );
    const oldResources = [...modules].flatMap((module) => (module ? comparison.oldInModule(module) : []));
    return {
      targets: alike,
      oldResources: oldResources.filter((old) => old.type === first.type && isFree(old)),
    };
  });
}
