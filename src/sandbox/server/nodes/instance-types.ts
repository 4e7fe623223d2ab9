// What a node of an instance type reports to Kubernetes.
import { type InstanceType, instanceType } from "../../../versions/instance-types.js";
import type { Labels, Node } from "../kubernetes/objects.js";

/** The share of memory that the system takes before the kubelet starts, as Karpenter estimates it. */
const VM_MEMORY_OVERHEAD = 0.075;
const EVICTION_MIB = 100;
const HOST_NETWORK_SLOTS = 2;
const ADDRESSES_PER_PREFIX = 16;

/** A type that is newer than the table has the shape of a general-purpose type of its size. */
export function typeNamed(name: string): InstanceType {
  const family = /^[a-z]+\d+g/.test(name) ? "m8g" : "m8i";
  const like = instanceType(name) ?? instanceType(name.replace(/^[^.]*/, family));
  return { ...((like ?? instanceType(`${family}.large`)) as InstanceType), name };
}

/** The slots when the CNI hands out a whole prefix in place of each address. */
export function slotsWithPrefixes({ podSlots }: InstanceType): number {
  return (podSlots - HOST_NETWORK_SLOTS) * ADDRESSES_PER_PREFIX + HOST_NETWORK_SLOTS;
}

/** What the kubelet reports, with the reservations that EKS's images make. */
export function resourcesOf(type: InstanceType, pods = type.podSlots): Node["status"] {
  const cores = type.vcpus;
  const memory = Math.floor(type.memoryMiB * (1 - VM_MEMORY_OVERHEAD));
  const reservedMillicores =
    60 + (cores > 1 ? 10 : 0) + 5 * Math.min(Math.max(cores - 2, 0), 2) + 2.5 * Math.max(cores - 4, 0);
  const reservedMib = 255 + 11 * Math.min(pods, type.podSlots);
  const { manufacturer, count = 0 } = type.accelerator ?? {};
  const device = manufacturer === "aws" ? "aws.amazon.com/neuron" : `${manufacturer}.com/gpu`;
  const shared = { pods, ...(count > 0 && { [device]: count }) };
  return {
    capacity: { ...shared, cpu: cores, memory: `${memory}Mi`, "ephemeral-storage": "20Gi" },
    allocatable: {
      ...shared,
      cpu: `${Math.floor(cores * 1000 - reservedMillicores)}m`,
      memory: `${Math.max(memory - reservedMib - EVICTION_MIB, 0)}Mi`,
      "ephemeral-storage": "17Gi",
    },
  };
}

/** The labels with which Karpenter and Auto Mode describe a type, each under its own domain. */
export function describingLabels(type: InstanceType, domain: string): Labels {
  const { category, family, generation, size, accelerator } = type;
  const device = accelerator?.manufacturer === "aws" ? "accelerator" : "gpu";
  const facts = {
    category,
    family,
    generation,
    size,
    cpu: type.vcpus,
    "cpu-manufacturer": type.cpuManufacturer,
    memory: type.memoryMiB,
    hypervisor: type.hypervisor === "metal" ? "" : type.hypervisor,
    "capability-flex": family.endsWith("-flex"),
    "local-nvme": type.localNvmeGB,
    ...Object.fromEntries(
      Object.entries(accelerator ?? {}).map(([key, value]) => [`${device}-${key}`, value]),
    ),
  };
  return Object.fromEntries(
    Object.entries(facts)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [`${domain}/instance-${name}`, String(value)]),
  );
}
