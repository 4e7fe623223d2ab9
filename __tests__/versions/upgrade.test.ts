import { describe, expect, test } from "vitest";
import {
  planUpgrade,
  UpgradeError,
  type UpgradePlan,
  type UpgradeRequest,
} from "../../src/commands/upgrade/index.js";

function plan(kubernetes: string, karpenter?: string, more: UpgradeRequest = {}): UpgradePlan {
  const change = (text: string) => ({ from: text.split(":")[0]!, to: text.split(":")[1] });
  return planUpgrade({
    kubernetes: kubernetes ? change(kubernetes) : undefined,
    karpenter: karpenter ? change(karpenter) : undefined,
    today: "2026-12-25",
    ...more,
  });
}
const outline = ({ steps }: UpgradePlan) => steps.map((step) => `${step.component} ${step.from} ${step.to}`);
const karpenterPath = ({ steps }: UpgradePlan) =>
  steps.filter((step) => step.component === "karpenter").map((step) => step.to);
const notes = ({ steps }: UpgradePlan, index: number) => steps[index]!.notes.join("\n");

test("1.29 with Karpenter 0.34.1 reaches 1.30 with 0.37: Karpenter first, in one move, CRDs first", () => {
  const result = plan("1.29:1.30", "0.34.1:0.37.0");
  expect(outline(result)).toEqual([
    "karpenter 0.34.1 0.37.0",
    "control-plane 1.29 1.30",
    "nodes 1.29 1.30",
    "addons 1.29 1.30",
    "karpenter-nodes 1.29 1.30",
  ]);
  expect(notes(result, 0)).toContain("The CRDs are upgraded first");
  expect(notes(result, 0)).toContain('Way back: Set version to "0.34.5"');
  expect(result.warnings.join()).toContain("Kubernetes 1.30 ended on 2026-07-23");
});

test("every step says what to change, what that does, how to check it and how to go back", () => {
  for (const step of plan("1.28:1.36", "0.31.5:1.14").steps) {
    const labels = step.notes.map((note) => note.split(":")[0]);
    expect(labels).toEqual(expect.arrayContaining(["Change", "Effect", "Check", "Way back"]));
  }
});

test("a jump carries the permissions, the drift and the manual work of the minors that it skips", () => {
  const text = notes(plan("1.33", "1.5.8:1.14"), 0);
  for (const fact of ["iam:ListInstanceProfiles", "DescribePlacementGroups", "CA bundle", "open capacity"]) {
    expect(text).toContain(fact);
  }
  expect(text).not.toContain("DescribeCapacityReservations");
});

test("the move to v1 has its webhooks, its manifests and its gate", () => {
  const result = plan("1.29", "v0.34.1:1.9");
  expect(karpenterPath(result)).toEqual(["0.34.13", "1.0.14", "1.9.2"]);
  expect(notes(result, 0)).toContain("webhook.enabled=true");
  expect(notes(result, 1)).toContain("WhenEmptyOrUnderutilized");
  expect(notes(result, 2)).toContain("storedVersions");
});

test.each([
  ["1.33:1.35", "1.5.0", ["1.14.1"]],
  ["1.29:1.30", "0.34.1", ["0.37.8"]],
  ["1.30:1.32", "0.37.8", ["1.0.14", "1.14.1"]],
  ["1.33:1.34", "1.6.2", []],
  ["1.33:1.34", "1.8.4", ["1.14.1"]],
  ["1.35", "1.9.2", []],
  ["1.35", "1.10.0", ["1.14.1"]],
])("with no target, Kubernetes %s takes Karpenter %s through %j", (kubernetes, karpenter, path) => {
  expect(karpenterPath(plan(kubernetes, karpenter))).toEqual(path);
});

test("versions are taken as people type them", () => {
  expect(outline(plan("v1.29.3-eks-ae9a62a:1.30.2", "v0.34.1:0.37")).slice(0, 2)).toEqual([
    "karpenter 0.34.1 0.37.8",
    "control-plane 1.29 1.30",
  ]);
  expect(plan("1.30.1:1.30.2", "0.37:0.37").steps).toEqual([]);
  expect(plan("1.36", "1.14.7:1.14").steps).toEqual([]);
  expect(karpenterPath(plan("1.30:1.31", "1.0:1.0"))).toEqual(["1.0.14"]);
});

test("AL2 is left before 1.33, and nodes that lag catch up first", () => {
  const result = plan("1.32:1.34", undefined, { nodesVersion: "1.31", al2Nodes: ["workers"] });
  expect(outline(result).slice(0, 2)).toEqual(["nodes 1.31 1.32", "control-plane 1.32 1.33"]);
  expect(notes(result, 1)).toContain("move workers to AL2023");
  expect(notes(result, 4)).not.toContain("AL2");
  expect(outline(result).join()).not.toContain("karpenter");
  expect(result.warnings[0]).toContain("needs Karpenter 1.6.0");
});

test("a control plane that ran ahead of Karpenter is a warning while one move mends it", () => {
  const result = plan("1.30", "0.34.1:1.0");
  expect(karpenterPath(result)).toEqual(["0.37.8", "1.0.14"]);
  expect(result.warnings[0]).toContain("The start is not supported");
});

test("a release to avoid is planned with a warning", () => {
  expect(plan("1.35", "1.9.2:1.11.0").warnings.join()).toContain("Avoid Karpenter 1.11.0");
});

test.each([
  ["1.30:1.29", "0.37.0", "Kubernetes 1.30 to 1.29 is a downgrade"],
  ["1.33", "1.9.2:1.5", "Karpenter 1.9.2 to 1.5.8 is a downgrade"],
  ["1.33:1.35", "1.5.0:1.8", "needs Karpenter 1.9.0"],
  ["1.34", "1.6.0:1.8.4", "Use 1.8.8"],
  ["1.36:1.99", "1.14.1", "update cdktf-aws-clusters"],
  ["1.29:1.3", "0.37.0", "Check the number"],
  ["1.28", "0.27.0:0.32", "first reach 0.31"],
  ["1.30", "0.36.0:0.38", "0.38 is not a known release"],
  ["1.33", "0.37.8:1.9", "no safe path. Karpenter 0.37.8 must stop at 1.0.14"],
])("Kubernetes %s with Karpenter %s is refused: %s", (kubernetes, karpenter, reason) => {
  expect(() => plan(kubernetes, karpenter)).toThrow(UpgradeError);
  expect(() => plan(kubernetes, karpenter)).toThrow(reason);
});

test("text that is no version, or a number, is bad input", () => {
  expect(() => plan("1.29:next")).toThrow('The target Kubernetes version, "next", is not a version');
  expect(() => planUpgrade({ kubernetes: { from: 1.3 as any } })).toThrow("1.3, is not a version");
  expect(() => planUpgrade({})).toThrow("kubernetes, karpenter or both");
});

/** Shares nothing with src: Karpenter's own matrix is by Karpenter minor, and the search is breadth first. */
describe("every start and target", () => {
  // Minor, newest patch, and the oldest and newest Kubernetes minor.
  const MATRIX = `0.31 5 23 28, 0.32 10 23 28, 0.33 12 23 28, 0.34 13 23 29, 0.35 12 23 29, 0.36 9 23 29,
    0.37 8 23 30, 1.0 14 25 31, 1.1 10 25 31, 1.2 8 25 32, 1.3 8 25 32, 1.4 4 25 32, 1.5 8 26 33, 1.6 8 26 34,
    1.7 6 26 34, 1.8 8 26 34, 1.9 2 26 35, 1.10 2 26 35, 1.11 3 26 35, 1.12 2 26 35, 1.13 1 26 36, 1.14 1 26 36`;
  const releases = MATRIX.split(",").flatMap((row) => {
    const [minor, latest, min, max] = row.trim().split(" ") as [string, string, string, string];
    const era = minor === "0.31" ? 0 : minor === "0.32" ? 1 : minor[0] === "0" ? 2 : minor === "1.0" ? 3 : 4;
    return ["0", latest].map((patch) => ({
      version: `${minor}.${patch}`,
      era,
      isLatest: patch === latest,
      runsOn: (kubernetes: number) =>
        kubernetes >= Number(min) && kubernetes <= (`${minor}.${patch}` === "1.0.0" ? 30 : Number(max)),
    }));
  });
  type Release = (typeof releases)[number];
  const minors = Array.from({ length: 12 }, (_, index) => 25 + index);
  const byVersion = new Map(releases.map((release) => [release.version, release]));

  /** No era is skipped, and 1.0 is entered and left only from a newest patch. */
  const mayMove = (from: Release, to: Release): boolean =>
    releases.indexOf(to) > releases.indexOf(from) &&
    (to.era === from.era || (to.era === from.era + 1 && (from.era < 2 || from.isLatest)));

  function fewestMovesFrom(start: Release): Map<Release, number> {
    const distances = new Map([[start, 0]]);
    for (const [from, distance] of distances) {
      for (const to of releases) if (!distances.has(to) && mayMove(from, to)) distances.set(to, distance + 1);
    }
    return distances;
  }

  function fault(first: number, last: number, start: Release, target: Release, fewest?: number) {
    const isPossible = last >= first && fewest !== undefined && target.runsOn(last);
    let result: UpgradePlan;
    try {
      result = plan(`1.${first}:1.${last}`, `${start.version}:${target.version}`);
    } catch (error) {
      const hasReason = error instanceof UpgradeError && /downgrade|does not support/.test(error.message);
      return isPossible || !hasReason ? `refused: ${error}` : undefined;
    }
    if (!isPossible) return "planned the impossible";

    let karpenter = start;
    const at = { "control-plane": first, nodes: first, addons: first, "karpenter-nodes": first };
    for (const { component, from, to } of result.steps) {
      if (component === "karpenter") {
        const next = byVersion.get(to);
        if (from !== karpenter.version || !next || !mayMove(karpenter, next)) return `skips a stop to ${to}`;
        karpenter = next;
      } else {
        if (component === "control-plane" && new Set(Object.values(at)).size > 1)
          return "leaves nodes behind";
        if (from !== `1.${at[component]}` || to !== `1.${++at[component]}`)
          return `${component} skips to ${to}`;
        if (at[component] > at["control-plane"]) return `${component} run ahead`;
      }
      if (!karpenter.runsOn(at["control-plane"])) return `unsupported after ${component} ${to}`;
    }
    if (karpenter !== target || Object.values(at).some((minor) => minor !== last)) return "does not arrive";
    return karpenterPath(result).length === fewest ? undefined : "is not the shortest";
  }

  test.each(minors)(
    "from Kubernetes 1.%i: each state is supported, each stop kept, and no move spare",
    (first) => {
      const faults: string[] = [];
      const starts = releases.filter((release) => release.runsOn(first));
      for (const start of starts) {
        const fewest = fewestMovesFrom(start);
        for (const target of releases) {
          for (const last of minors.filter((minor) => minor >= first - 1)) {
            const found = fault(first, last, start, target, fewest.get(target));
            if (found) faults.push(`1.${first}:1.${last} ${start.version}:${target.version} ${found}`);
          }
        }
      }
      expect(starts.length).toBeGreaterThan(0);
      expect(faults.slice(0, 5)).toEqual([]);
    },
  );
});
