import type { Finding } from "../findings/finding.js";
import { groupedBy, type Inventory } from "../review/inventory.js";
import { textOf } from "../state/json.js";
import type { PlannedChange } from "../state/plan.js";
import type { Account } from "./aws/account.js";
import type { Configuration, Sources } from "./plan/configuration.js";
import { allAt, textsAt } from "./plan/values.js";

/** One question to the account. It passes if `run` finds nothing, and is not checked if that throws `Unanswered`. */
export interface Check {
  readonly at: { readonly address: string };
  /** Begins the sentence "... was not checked". */
  readonly subject: string;
  run(): Promise<Finding | undefined | readonly (Finding | undefined)[]>;
}

/** What the checks work on: one region of an account, and what the plan does there. */
export class Target {
  private readonly byType: Map<string, PlannedChange[]>;

  constructor(
    readonly aws: Account,
    readonly changes: readonly PlannedChange[],
    /** The whole plan, with Kubernetes' objects and the other regions. */
    readonly inventory: Inventory,
    private readonly configuration: Configuration,
  ) {
    this.byType = groupedBy(changes, ({ type }) => type);
  }

  ofType(...types: string[]): PlannedChange[] {
    return types.flatMap((type) => this.byType.get(type) ?? []);
  }

  /** Those that exist after the apply. */
  remaining(...types: string[]): PlannedChange[] {
    return this.ofType(...types).filter(({ action }) => action !== "destroy");
  }

  /** The plan's own resources whose ids are at `path`, or will be. */
  sources(change: PlannedChange, path: string, type: string): Sources {
    const ids = textsAt(change.after, path);
    const all = this.remaining(type);
    const known = all.filter(({ after }) => ids.includes(textOf(after.id) ?? ""));
    const prefixes = path.split(".").map((_key, index, keys) => keys.slice(0, index + 1).join("."));
    if (!prefixes.some((prefix) => allAt(change.unknownMask, prefix).includes(true)))
      return { changes: known, isExact: true };
    const { changes, isExact } = this.configuration.sources(change, path, type);
    if (changes.length > 0) return { changes: [...new Set([...known, ...changes])], isExact };
    // The plan does not show what a local or a dynamic block refers to, so the nearest ones stand in.
    const near = all.filter(({ module }) => module === change.module);
    return { changes: near.length > 0 ? near : all, isExact: false };
  }

  /** The one resource that `path` refers to, if the plan shows which. */
  source(change: PlannedChange, path: string, type: string): PlannedChange | undefined {
    const [only, other] = this.sources(change, path, type).changes;
    return other ? undefined : only;
  }
}
