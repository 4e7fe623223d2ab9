// `npm run bench [-- NAME...]` prints the table of docs/performance.md, and fails if a target is missed.
import { rmSync } from "node:fs";
import { cpus, loadavg, totalmem } from "node:os";
import { format } from "prettier";
import { project, writeProject } from "./project.js";
import { MEASURES, type Row } from "./rows.js";

const ratio = ([ours, baseline]: Row["values"]): number => ours / baseline;
const holds = ({ values, target = Infinity }: Row): boolean => ratio(values) <= target;

function cells(row: Row): string[] {
  const { measure, unit, values, cpu, target } = row;
  return [
    measure,
    ...values.map((value) => `${Number(value.toPrecision(3))} ${unit}`),
    ...[values, cpu].map((pair) => (pair?.[1] ? `${ratio(pair).toFixed(2)}×` : "")),
    target === undefined ? "" : `≤ ${target}×${holds(row) ? "" : " **missed**"}`,
  ];
}

async function main(): Promise<void> {
  const chosen = process.argv.length > 2 ? process.argv.slice(2) : [...MEASURES.keys()];
  if (chosen.some((name) => !MEASURES.has(name))) {
    throw new Error(`The measures are ${[...MEASURES.keys()].join(", ")}.`);
  }
  const load = loadavg()[0]!.toFixed(1);
  writeProject();
  const rows: Row[] = [];
  for (const name of chosen) {
    console.error(`Measuring ${name}`);
    rows.push(...(await MEASURES.get(name)!()));
  }
  const head = ["Measure", "Here", "Baseline", "Ratio", "Ratio of CPU time", "Target"];
  const table = [head, head.map(() => "-"), ...rows.map(cells)].map((row) => `| ${row.join(" | ")} |`);
  console.log(`\n${await format(table.join("\n"), { parser: "markdown" })}`);
  const machine = `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
  console.log(`${machine}, Node ${process.versions.node}. Load at the start: ${load}.`);
  process.exitCode = rows.every(holds) ? 0 : 1;
}

void main().finally(() => rmSync(project, { recursive: true, force: true }));
