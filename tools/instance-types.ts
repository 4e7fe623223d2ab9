// `npm run instance-types -- FILE.tsv` writes src/versions/instance-types.generated.ts.
// The file has a row for each type on the "Instance Types" page of Karpenter's reference (Apache-2.0), and a
// column for each label and resource there, with their names in the first row.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT_ROOT } from "./root.js";

type Row = ReadonlyMap<string, string>;

const AWS = "karpenter.k8s.aws/instance-";
const TARGET = "src/versions/instance-types.generated.ts";

function readRows(text: string): Row[] {
  const [names = [], ...rows] = text
    .split(/\r?\n/)
    .filter(Boolean)
    .map((line) => line.split("\t"));
  return rows.map((cells) => new Map(names.map((name, index) => [name, cells[index] ?? ""])));
}

function cell(row: Row, name: string, fallback?: string): string {
  const value = row.get(name) || (row.has(name) ? fallback : undefined);
  if (value === undefined || /[^\w.-]/.test(value))
    throw new Error(`The row of ${[...row.values()][0]} has no usable ${name}.`);
  return value;
}

/** A cell that GPUs and other accelerators have under different names. */
function accelerator(row: Row, field: string): string {
  return cell(row, `${AWS}gpu-${field}`, cell(row, `${AWS}accelerator-${field}`, ""));
}

function familyLine(row: Row): string {
  const facts = ["category", "generation", "cpu-manufacturer"].map((name) => cell(row, AWS + name, "-"));
  const chips = [accelerator(row, "manufacturer"), accelerator(row, "name")].filter(Boolean);
  return [cell(row, `${AWS}family`), cell(row, "kubernetes.io/arch"), ...facts, ...chips].join(" ");
}

function sizeLine(row: Row): string {
  const numbers = [`${AWS}size`, `${AWS}cpu`, `${AWS}memory`, "pods"].map((name) => cell(row, name));
  const extras = [
    cell(row, `${AWS}hypervisor`, "metal").replace("nitro", ""),
    cell(row, "vpc.amazonaws.com/efa", "") && "efa",
    cell(row, `${AWS}local-nvme`, "").replace(/^\d/, "nvme=$&"),
    accelerator(row, "count").replace(/^\d/, "chips=$&"),
  ];
  return ` ${[...numbers, ...extras.filter(Boolean)].join(" ")}`;
}

function render(rows: readonly Row[]): string {
  const families = new Map<string, string[]>();
  for (const row of rows)
    families.set(familyLine(row), [...(families.get(familyLine(row)) ?? []), sizeLine(row)]);
  const names = [...families.keys()].map((line) => line.split(" ")[0]);
  const split = names.find((name, index) => names.indexOf(name) < index);
  if (split)
    throw new Error(`The sizes of ${split} differ in a fact that the table has once for each family.`);
  return `// Written by tools/instance-types.ts, from the reference of aws/karpenter-provider-aws (Apache-2.0). Do not edit.
// A family: name, architecture, category, generation, maker of the CPU, and maker and name of any accelerator.
// Below it, each size: name, vCPUs, MiB of memory, pod slots, and what else it has.
export const INSTANCE_TABLE: string = \`
${[...families].flat(2).join("\n")}
\`;
`;
}

const [source] = process.argv.slice(2);
if (source === undefined) throw new Error("Give the file: npm run instance-types -- FILE.tsv");
writeFileSync(join(PROJECT_ROOT, TARGET), render(readRows(readFileSync(source, "utf8"))));
