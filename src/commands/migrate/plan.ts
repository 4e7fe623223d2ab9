import type { StateResource } from "../state/state.js";
import { buildBlocks, needsImport } from "./blocks.js";
import { comparePair, type Update } from "./checks/differences.js";
import { loss, reasonToForget } from "./checks/leftovers.js";
import { checkRights } from "./checks/permissions.js";
import { checkRke2, type NeededRights, neededRights } from "./checks/rke2.js";
import { checkWorkload } from "./checks/workloads.js";
import { applyMaps, type Choices, chosenToForget, staysInPlace } from "./choices.js";
import type { MigrationBlocks } from "../../migration/file.js";
import { type Finding, isError } from "./findings.js";
import { groupBy } from "./groups.js";
import type { Match } from "./pairing/matching.js";
import { pairAll } from "./pairing/pairing.js";
import { regionOf } from "./stack/lookups.js";
import { Scene } from "./stack/scene.js";
import type { Stack } from "./stack/stack.js";

/** What moving a state to a stack comes to. It holds no secret. */
export interface MigrationReport {
  /** Whether nothing live would be lost or replaced. */
  readonly safe: boolean;
  readonly paired: readonly { readonly from: string; readonly to: string; readonly imported?: true }[];
  readonly created: readonly string[];
  readonly forgotten: readonly { readonly address: string; readonly reason: string }[];
  /** Resources in a module that the stack still calls, which are not checked. */
  readonly untouched: readonly string[];
  readonly updates: readonly Update[];
  readonly findings: readonly Finding[];
  readonly neededRights: readonly NeededRights[];
}

const MAX_CANDIDATES = 10;

/** Pairs an old state with a stack. Throws a plain `Error` for a choice that fits neither. */
export function planMigration(
  state: readonly StateResource[],
  stack: Stack,
  choices: Choices = {},
): { report: MigrationReport; blocks: MigrationBlocks } {
  const scene = new Scene(stack, state);
  const chosen = chosenToForget(scene, choices);
  applyMaps(scene, choices, chosen);
  pairByAddress(scene, chosen);
  const untouched = scene.olds.filter(
    (old) => !chosen.has(old) && !scene.targetOf(old) && staysInPlace(scene, old),
  );
  const doubts = pairAll(scene, new Set([...chosen, ...untouched]));

  const kept = new Set(untouched);
  const left = scene.olds.filter((old) => !scene.targetOf(old) && !kept.has(old));
  const reasons = new Map(
    left.map((old) => [old, chosen.has(old) ? "--forget" : reasonToForget(scene, old)]),
  );
  const forgotten = left.filter((old) => reasons.get(old));
  const { blocks, findings: obstacles } = buildBlocks(scene, forgotten);
  const pairs = scene.olds.flatMap((old) =>
    [scene.targetOf(old) ?? []].flat().map((target) => ({ target, old })),
  );
  const compared = pairs.map(({ target, old }) => comparePair(scene, target, old));
  const findings = [
    ...checkRegions(scene),
    ...obstacles,
    ...unpaired(
      scene,
      left.filter((old) => !reasons.get(old)),
      doubts,
    ),
    ...pairs.filter(({ old }) => old.tainted).map(({ old }) => tainted(old)),
    ...compared.flatMap((result) => result.findings),
    ...checkRights(scene),
    ...checkRke2(scene),
    ...pairs.flatMap(({ target, old }) => [...checkWorkload(scene, target, old)]),
  ];
  const report = {
    safe: !findings.some(isError),
    paired: pairs.map(({ target, old }) => ({
      from: old.address,
      to: target.address,
      ...(needsImport(target, old) && { imported: true as const }),
    })),
    created: [...scene.targets.values()]
      .filter((target) => !scene.pairs.has(target))
      .map(({ address }) => address)
      .sort(),
    forgotten: forgotten.map((old) => ({ address: old.address, reason: reasons.get(old) ?? "" })),
    untouched: untouched.map(({ address }) => address),
    updates: compared.flatMap(({ update }) => update ?? []),
    findings,
    neededRights: neededRights(scene),
  };
  return { report, blocks };
}

/** Terraform pairs these whatever the file says. */
function pairByAddress(scene: Scene, forgotten: ReadonlySet<StateResource>): void {
  for (const old of scene.olds) {
    const target = scene.targets.get(old.address);
    if (target && !forgotten.has(old) && !scene.targetOf(old) && !scene.pairs.has(target))
      scene.pair(target, old);
  }
}

/** An old resource in doubt is listed once, with the strongest evidence that names it. */
function unpaired(scene: Scene, olds: readonly StateResource[], doubts: readonly Match[]): Finding[] {
  const doubtOf = new Map(
    doubts.toReversed().flatMap((doubt) => doubt.olds.map((old) => [old, doubt] as const)),
  );
  const list = (items: readonly { address: string }[]): string =>
    items
      .slice(0, MAX_CANDIDATES)
      .map(({ address }) => address)
      .join(" or ") + (items.length > MAX_CANDIDATES ? ` or ${items.length - MAX_CANDIDATES} more` : "");
  return olds.map((old) => {
    const doubt = doubtOf.get(old);
    if (!doubt) return loss(scene, old);
    const message = `cannot be paired for sure: ${list(doubt.targets)} could be ${list(doubt.olds)}. Decide with --map OLD=NEW, or --forget.`;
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
function checkRegions(scene: Scene): Finding[] {
  const moves = groupBy(scene.pairs, ([target, old]) => {
    const wanted = scene.wanted(target, "region") ?? scene.providerSetting(target.provider, "region");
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
