import { expect, it } from "vitest";
import { amiParameter, checkArchitecture } from "../../../src/eks/compute/ami.js";

it.each([
  ["AL2_x86_64", "image", "eks/optimized-ami/1.32/amazon-linux-2/recommended/image_id"],
  ["AL2_x86_64_GPU", "release", "eks/optimized-ami/1.32/amazon-linux-2-gpu/recommended/release_version"],
  ["AL2_ARM_64", "image", "eks/optimized-ami/1.32/amazon-linux-2-arm64/recommended/image_id"],
  [
    "AL2023_x86_64_NEURON",
    "image",
    "eks/optimized-ami/1.32/amazon-linux-2023/x86_64/neuron/recommended/image_id",
  ],
  [
    "AL2023_ARM_64_STANDARD",
    "release",
    "eks/optimized-ami/1.32/amazon-linux-2023/arm64/standard/recommended/release_version",
  ],
  ["BOTTLEROCKET_x86_64", "release", "bottlerocket/aws-k8s-1.32/x86_64/latest/image_version"],
  ["BOTTLEROCKET_ARM_64_FIPS", "image", "bottlerocket/aws-k8s-1.32-fips/arm64/latest/image_id"],
  ["BOTTLEROCKET_x86_64_NVIDIA", "image", "bottlerocket/aws-k8s-1.32-nvidia/x86_64/latest/image_id"],
  [
    "WINDOWS_CORE_2022_x86_64",
    "image",
    "ami-windows-latest/Windows_Server-2022-English-Core-EKS_Optimized-1.32/image_id",
  ],
  [
    "WINDOWS_FULL_2019_x86_64",
    "release",
    "ami-windows-latest/Windows_Server-2019-English-Full-EKS_Optimized-1.32",
  ],
] as const)("finds the %s %s", (amiType, field, path) => {
  expect(amiParameter(amiType, "1.32", field)).toBe(`/aws/service/${path}`);
});

it.each([
  [
    "arm64",
    "a1.large t4g.nano m6gd.large c7gn.large g5g.xlarge im4gn.large is4gen.large x2gd.large hpc7g.4xlarge p6e-gb200.36xlarge",
  ],
  [
    "x86_64",
    "t3a.nano m7i-flex.large g4dn.xlarge g4ad.xlarge g6e.xlarge gr6.4xlarge p6-b200.48xlarge inf2.xlarge u-6tb1.metal",
  ],
])("knows the %s types", (architecture, types) => {
  const all = types.split(" ");
  const refusedBy = (amiType: string) =>
    [
      ...checkArchitecture(
        amiType,
        all.map((type) => [type, type]),
      ),
    ].map(({ prop }) => prop);
  expect(refusedBy("AL2023_ARM_64_STANDARD")).toEqual(architecture === "arm64" ? [] : all);
  expect(refusedBy("AL2023_x86_64_STANDARD")).toEqual(architecture === "arm64" ? all : []);
});
