// The table is one string, which costs nothing to load. A family is parsed when something first asks for it.
import { INSTANCE_TABLE } from "./instance-types.generated.js";

/** What EC2 says of an instance type. */
export interface InstanceType {
  /** Such as "m7g.large". */
  readonly name: string;
  readonly family: string;
  readonly size: string;
  /** The letters before the generation, such as "m" or "inf". */
  readonly category: string;
  readonly generation: string;
  readonly architecture: "amd64" | "arm64";
  /** "intel", "amd" or "aws". */
  readonly cpuManufacturer: string;
  readonly vcpus: number;
  readonly memoryMiB: number;
  /** A bare-metal type has no hypervisor, and is built on Nitro. */
  readonly hypervisor: "nitro" | "xen" | "metal";
  /** How many pods a node takes under the VPC CNI's defaults: one for each address, and two on the host's network. */
  readonly podSlots: number;
  readonly hasEfa: boolean;
  readonly localNvmeGB?: number;
  readonly accelerator?: {
    /** "nvidia" and "amd" make GPUs, and "aws" makes the Neuron chips. */
    readonly manufacturer: string;
    readonly name: string;
    /** 0 for a share of one. */
    readonly count: number;
  };
}

const families = new Map<string, readonly InstanceType[]>();

/** Undefined for a type that the table lacks, which may be newer than the table. */
export function instanceType(name: string): InstanceType | undefined {
  return instanceFamily(name.split(".")[0] ?? "").find((type) => type.name === name);
}

/** The sizes of a family such as "m7g". Empty for one that the table lacks. */
export function instanceFamily(family: string): readonly InstanceType[] {
  const known = families.get(family);
  if (known) return known;
  const start = /^[\w-]+$/.test(family) ? INSTANCE_TABLE.indexOf(`\n${family} `) : -1;
  if (start < 0) return [];
  const [block = ""] = INSTANCE_TABLE.slice(start + 1).split(/\n(?! )/, 1);
  const [head = "", ...sizes] = block.split("\n ");
  const types = sizes.map((line) => parse(head, line));
  families.set(family, types);
  return types;
}

export function instanceFamilyNames(): string[] {
  return INSTANCE_TABLE.match(/^\S+/gm) ?? [];
}

export function allInstanceTypes(): InstanceType[] {
  return instanceFamilyNames().flatMap(instanceFamily);
}

function parse(head: string, line: string): InstanceType {
  const [
    family = "",
    architecture,
    category = "",
    generation = "",
    cpuManufacturer = "",
    manufacturer,
    chip = "",
  ] = head.split(" ");
  const [size = "", vcpus, memory, podSlots, ...extras] = line.split(" ");
  const amount = (key: string): number | undefined => {
    const extra = extras.find((each) => each.startsWith(`${key}=`));
    return extra === undefined ? undefined : Number(extra.slice(key.length + 1));
  };
  return {
    name: `${family}.${size}`,
    family,
    size,
    category,
    generation,
    architecture: architecture === "arm64" ? "arm64" : "amd64",
    cpuManufacturer,
    vcpus: Number(vcpus),
    memoryMiB: Number(memory),
    hypervisor: extras.includes("xen") ? "xen" : extras.includes("metal") ? "metal" : "nitro",
    podSlots: Number(podSlots),
    hasEfa: extras.includes("efa"),
    localNvmeGB: amount("nvme"),
    accelerator: manufacturer ? { manufacturer, name: chip, count: amount("chips") ?? 0 } : undefined,
  };
}
