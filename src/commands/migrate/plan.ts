import type { StateResource } from "../state/state.js";
import { buildBlocks, needsImport } from "./blocks.js";
import { checkAdditions } from "./checks/additions.js";
import { comparePair, type Update } from "./checks/differences.js";
import { loss, reasonToForget } from "./checks/leftovers.js";
import { checkPermissions } from "./checks/permissions.js";
import { checkRke2, type NeededPermissions, neededPermissions } from "./checks/rke2.js";
import { checkWorkload } from "./checks/workloads.js";
import { applyMaps, type Choices, chosenToForget } from "./choices.js";
import type { MigrationBlocks } from "../../migration/file.js";
import { type Finding, isError } from "./findings.js";
import { groupBy } from "./groups.js";
import { checkKeptModules, type Declaration, declarationOf, isInKeptBlock } from "./kept-modules.js";
import { checkVariables } from "./stack/variables.js";
import { isOrderingOnly } from "./stack/targets.js";
import type { Match } from "./pairing/matching.js";
import { pairAll } from "./pairing/pairing.js";
import { regionOf } from "./stack/lookups.js";
import { Comparison } from "./comparison.js";
import type { Stack } from "./stack/stack.js";

/** What moving a state to a stack comes to. It holds no secret. */
export interface MigrationReport {
  /** Whether nothing live would be lost, replaced or weakened. */
  readonly safe: boolean;
  readonly paired: readonly { readonly from: string; readonly to: string; readonly imported?: true }[];
  readonly created: readonly string[];
  readonly forgotten: readonly { readonly address: string; readonly reason: string }[];
  /** Resources that stay in a module that the stack still calls. */
  readonly untouched: readonly string[];
  readonly updates: readonly Update[];
  readonly findings: readonly Finding[];
  readonly neededRights: readonly NeededPermissions[];
}

const MAX_CANDIDATES = 10;

/** Pairs an old state with a stack. Throws a plain `Error` for a choice that fits neither. */
export function planMigration(
  state: readonly StateResource[],
  stack: Stack,
  choices: Choices = {},
): { report: MigrationReport; blocks: MigrationBlocks } {
  const comparison = new Comparison(stack, state);
  const chosen = chosenToForget(comparison, choices);
  applyMaps(comparison, choices, chosen);
  pairByAddress(comparison, chosen);
  const declarations = new Map(
    comparison.oldResources
      .filter((old) => !chosen.has(old) && isInKeptBlock(comparison, old))
      .map((old) => [old, declarationOf(comparison, old)]),
  );
  const kept = new Set(
    [...declarations].flatMap(([old, { isDeclared }]) => (isDeclared === false ? [] : [old])),
  );
  const ambiguities = pairAll(comparison, chosen, kept);

  const untouched = [...kept].filter((old) => !comparison.targetOf(old));
  const left = comparison.oldResources.filter((old) => !comparison.targetOf(old) && !kept.has(old));
  const reasons = new Map(
    left.map((old) => [old, chosen.has(old) ? "--forget" : reasonToForget(comparison, old)]),
  );
  const forgotten = left.filter((old) => reasons.get(old));
  const { blocks, findings: obstacles } = buildBlocks(comparison, forgotten);
  const pairs = comparison.oldResources.flatMap((old) =>
    [comparison.targetOf(old) ?? []].flat().map((target) => ({ target, old })),
  );
  const compared = pairs.map(({ target, old }) => comparePair(comparison, target, old));
  const created = [...comparison.targets.values()].filter(
    (target) => !comparison.pairs.has(target) && !isOrderingOnly(target),
  );
  const findings = [
    ...checkRegions(comparison),
    ...obstacles,
    ...unpaired(
      comparison,
      left.filter((old) => !reasons.get(old)),
      ambiguities,
      declarations,
    ),
    ...checkKeptModules(comparison, declarations, untouched),
    ...checkVariables(stack),
    ...pairs.filter(({ old }) => old.tainted).map(({ old }) => tainted(old)),
    ...compared.flatMap((result) => result.findings),
    ...checkPermissions(comparison),
    ...checkAdditions(comparison, created),
    ...checkRke2(comparison),
    ...pairs.flatMap(({ target, old }) => [...checkWorkload(comparison, target, old)]),
  ];
  const report = {
    safe: !findings.some(isError),
    paired: pairs.map(({ target, old }) => ({
      from: old.address,
      to: target.address,
      ...(needsImport(target, old) && { imported: true as const }),
    })),
    created: created.map(({ address }) => address).sort(),
    forgotten: forgotten.map((old) => ({ address: old.address, reason: reasons.get(old) ?? "" })),
    untouched: untouched.map(({ address }) => address),
    updates: compared.flatMap(({ update }) => update ?? []),
    findings,
    neededRights: neededPermissions(comparison),
  };
  return { report, blocks };
}

/** Terraform pairs these whatever the file says. */
function pairByAddress(comparison: Comparison, forgotten: ReadonlySet<StateResource>): void {
  for (const old of comparison.oldResources) {
    const target = comparison.targets.get(old.address);
    if (target && !forgotten.has(old) && !comparison.targetOf(old) && !comparison.pairs.has(target))
      comparison.pair(target, old);
  }
}

/** An ambiguous old resource is listed once, with the strongest evidence that names it. */
function unpaired(
  comparison: Comparison,
  oldResources: readonly StateResource[],
  ambiguities: readonly Match[],
  declarations: ReadonlyMap<StateResource, Declaration>,
): Finding[] {
  const ambiguityOf = new Map(
    ambiguities
      .toReversed()
      .flatMap((ambiguity) => ambiguity.oldResources.map((old) => [old, ambiguity] as const)),
  );
  const list = (items: readonly { address: string }[]): string =>
    items
      .slice(0, MAX_CANDIDATES)
      .map(({ address }) => address)
      .join(" or ") + (items.length > MAX_CANDIDATES ? ` or ${items.length - MAX_CANDIDATES} more` : "");
  return oldResources.map((old) => {
    const ambiguity = ambiguityOf.get(old);
    if (!ambiguity) return loss(comparison, old, declarations.get(old));
    const message = `cannot be paired for sure: ${list(ambiguity.targets)} could be ${list(ambiguity.oldResources)}. Decide with --map OLD=NEW, or --forget.`;
    return { kind: "ambiguous", address: old.address, message };
  });
}

function tainted({ address }: StateResource): Finding {
  return {
    kind: "replace",
    address,
    message: `is tainted, and would be replaced. Run: terraform untaint '${address}'`,
  };
}

/** In another region Terraform would find nothing, and build everything again. */
function checkRegions(comparison: Comparison): Finding[] {
  const moves = groupBy(comparison.pairs, ([target, old]) => {
    const wanted =
      comparison.wanted(target, "region") ?? comparison.providerSetting(target.provider, "region");
    const held = regionOf(old);
    return typeof wanted === "string" && held && wanted !== held
      ? `is in ${held}, and the stack has it in ${wanted}`
      : undefined;
  });
  return [...moves].map(([move, pairs]) => ({
    kind: "replace",
    address: pairs[0]?.[1].address ?? "",
    message: `${move}, as for ${pairs.length - 1} more. Set the AWS provider's region.`,
  }));
}
