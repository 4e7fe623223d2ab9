import { describe, expect, it } from "vitest";
import { ARM_INSTANCE_TYPE } from "../../src/aws/instance-types.js";
import { allInstanceTypes, instanceFamily, instanceType } from "../../src/versions/instance-types.js";

describe("the table of instance types", () => {
  it.each([
    ["t3.micro", { vcpus: 2, memoryMiB: 1024, podSlots: 4, hypervisor: "nitro", architecture: "amd64" }],
    ["m4.large", { hypervisor: "xen", podSlots: 20, hasEfa: false, accelerator: undefined }],
    ["c5.metal", { hypervisor: "metal", vcpus: 96 }],
    ["m7g.large", { architecture: "arm64", cpuManufacturer: "aws", category: "m", generation: "7" }],
    ["g5.xlarge", { accelerator: { manufacturer: "nvidia", name: "a10g", count: 1 }, localNvmeGB: 250 }],
    ["trn1.32xlarge", { accelerator: { manufacturer: "aws", name: "trainium", count: 16 }, hasEfa: true }],
  ])("knows %s", (name, facts) => expect(instanceType(name)).toMatchObject(facts));

  it.each(["m99.large", "m5.huge", "m5", "", " large", "constructor.name"])("lacks %j", (name) =>
    expect(instanceType(name)).toBeUndefined(),
  );

  it("keeps a family apart from those whose names start alike", () => {
    expect(new Set(instanceFamily("m5").map(({ family }) => family))).toEqual(new Set(["m5"]));
    expect(instanceFamily("m5")).toHaveLength(9);
  });

  it("has whole rows, which agree with the pattern that tells an architecture from a name", () => {
    const all = allInstanceTypes();
    expect(all.length).toBeGreaterThan(1000);
    expect(all.filter((type) => !(type.vcpus > 0 && type.memoryMiB > 0 && type.podSlots > 0))).toEqual([]);
    expect(
      all.filter((type) => ARM_INSTANCE_TYPE.test(type.name) !== (type.architecture === "arm64")),
    ).toEqual([]);
  });
});
