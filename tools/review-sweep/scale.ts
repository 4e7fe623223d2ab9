// Measures `review` on 20 and on 200 copies of a plan that it refuses, each copy a cluster of its own.
//
//     npx tsx tools/review-sweep/scale.ts PLAN.json CLUSTER-NAME
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Command, REPORT_MEMORY, sideBySide } from "../bench/measure.js";
import { buildInto, MANIFEST } from "../build-into.js";

const TARGET = 11;

function copiesOf(planText: string, cluster: string, count: number): object {
  const copies = Array.from({ length: count }, (_, index) => {
    const text = planText
      .replaceAll(cluster, `${cluster}-${index}`)
      .replace(/\b(sg|subnet|vpc|rtb|lt)-(?=[0-9a-f]{8})/g, `$1-${index}-`);
    return { module: `module.copy${index}`, plan: JSON.parse(text) };
  });
  const child_modules = copies.map(({ module, plan }) => ({
    address: module,
    resources: plan.prior_state.values.root_module.resources.map((resource: any) => ({
      ...resource,
      depends_on: resource.depends_on?.map((address: string) => `${module}.${address}`),
    })),
  }));
  const resource_changes = copies.flatMap(({ module, plan }) =>
    plan.resource_changes.map((change: any) => ({ ...change, address: `${module}.${change.address}` })),
  );
  return {
    format_version: "1.2",
    resource_changes,
    prior_state: { values: { root_module: { child_modules } } },
  };
}

async function main(project: string, [path, cluster]: string[]): Promise<void> {
  if (!path || !cluster) throw new Error("Give a plan with no modules, and its cluster's name.");
  const program = join(buildInto(project), MANIFEST.bin[MANIFEST.name]);
  writeFileSync(join(project, "report-memory.cjs"), REPORT_MEMORY);
  const reviewOf = (count: number): Command => {
    const file = join(project, `${count}.json`);
    writeFileSync(file, JSON.stringify(copiesOf(readFileSync(path, "utf8"), cluster, count)));
    const line = [process.execPath, "--require", "./report-memory.cjs", program, "review", file];
    return { line, cwd: project, env: process.env, exitCode: 1 };
  };
  const { small, large } = await sideBySide(3, { small: reviewOf(20), large: reviewOf(200) });
  for (const [key, unit] of [
    ["wall", "s"],
    ["cpu", "s of CPU"],
    ["memory", "MB"],
  ] as const) {
    const ratio = large[key] / small[key];
    console.log(`${small[key].toFixed(1)} and ${large[key].toFixed(1)} ${unit}: ${ratio.toFixed(1)}×`);
    if (key !== "wall" && ratio > TARGET) process.exitCode = 1;
  }
}

const project = mkdtempSync(join(tmpdir(), "review-scale-"));
void main(project, process.argv.slice(2)).finally(() => rmSync(project, { recursive: true, force: true }));
