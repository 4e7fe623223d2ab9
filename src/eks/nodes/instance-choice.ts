// The instance types that a group names, or that a NodePool allows by the labels that Karpenter gives each type.
import { holds } from "../../scheduling/placement.js";
import type { LabelRequirement } from "../../scheduling/pods.js";
import {
  instanceFamily,
  instanceFamilyNames,
  instanceType,
  type InstanceType,
} from "../../versions/instance-types.js";
import type { InstanceChoice } from "./launch-spec.js";

type Label = (type: InstanceType) => string | number | undefined;

const isGpu = ({ accelerator }: InstanceType): boolean =>
  ["nvidia", "amd"].includes(accelerator?.manufacturer ?? "");
const ofChip =
  (gpu: boolean, field: "name" | "manufacturer" | "count"): Label =>
  (type) =>
    isGpu(type) === gpu ? type.accelerator?.[field] : undefined;

/** By what follows the domain, which is karpenter.k8s.aws or, in Auto Mode, eks.amazonaws.com. */
const LABELS = new Map<string, Label>([
  ["instance-type", ({ name }) => name],
  ["arch", ({ architecture }) => architecture],
  ["instance-family", ({ family }) => family],
  ["instance-size", ({ size }) => size],
  ["instance-category", ({ category }) => category],
  ["instance-generation", ({ generation }) => generation],
  ["instance-cpu", ({ vcpus }) => vcpus],
  ["instance-cpu-manufacturer", ({ cpuManufacturer }) => cpuManufacturer],
  ["instance-memory", ({ memoryMiB }) => memoryMiB],
  ["instance-hypervisor", ({ hypervisor }) => (hypervisor === "metal" ? "" : hypervisor)],
  ["instance-local-nvme", ({ localNvmeGB }) => localNvmeGB],
  ...(["name", "manufacturer", "count"] as const).flatMap((field): [string, Label][] => [
    [`instance-gpu-${field}`, ofChip(true, field)],
    [`instance-accelerator-${field}`, ofChip(false, field)],
  ]),
]);

const DOMAINS = /^((node\.|beta\.)?kubernetes\.io|karpenter\.k8s\.aws|eks\.amazonaws\.com)\//;

/** A value of these that the table lacks may be of a type that is newer than the table. */
const GROWING = /^instance-(type|family|category|generation|(gpu|accelerator)-name)$/;

export function typesOfPool(prop: string, requirements: readonly LabelRequirement[]): InstanceChoice {
  const tests = requirements.flatMap((requirement) => {
    const name = DOMAINS.test(requirement.key) ? requirement.key.replace(DOMAINS, "") : "";
    const label = LABELS.get(name);
    return label ? [{ name, label, requirement }] : [];
  });
  const listed = (name: string): readonly string[] | undefined =>
    tests.find((test) => test.name === name && test.requirement.operator === "In")?.requirement.values;
  const [types, families] = [listed("instance-type"), listed("instance-family")];
  const fits = (type: InstanceType): boolean =>
    tests.every(({ label, requirement }) => holds(requirement, label(type)?.toString()));
  return {
    prop,
    isNamed: (types ?? families) !== undefined,
    *all() {
      if (types) yield* types.flatMap((name) => instanceType(name) ?? []).filter(fits);
      else for (const family of families ?? instanceFamilyNames()) yield* instanceFamily(family).filter(fits);
    },
    get isComplete() {
      return tests
        .filter(({ name, requirement }) => GROWING.test(name) && /^(In|Gte?)$/.test(requirement.operator))
        .every(({ label, requirement: { values = [], ...rest } }) =>
          values.every((value) =>
            instanceFamilyNames().some((family) =>
              instanceFamily(family).some((type) =>
                holds({ ...rest, values: [value] }, label(type)?.toString()),
              ),
            ),
          ),
        );
    },
  };
}

export function namedTypes(prop: string, names: readonly (string | undefined)[]): InstanceChoice {
  const all = (): InstanceType[] => names.flatMap((name) => instanceType(name ?? "") ?? []);
  return {
    prop,
    all,
    isNamed: true,
    get isComplete() {
      return all().length === names.length;
    },
  };
}
