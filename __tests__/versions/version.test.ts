import { expect, test } from "vitest";
import {
  karpenterChartVersion,
  knownKarpenterBug,
  karpenterMismatch,
  skippedKarpenterStop,
} from "../../src/versions/karpenter.js";
import { hasAl2Images, kubernetesSupport } from "../../src/versions/kubernetes.js";
import { compareVersions, parseVersion, plainVersion } from "../../src/versions/version.js";

test.each([
  ["v0.34.1", "0.34.1"],
  ["0.37", "0.37"],
  [" V1.30.2 ", "1.30.2"],
  ["1.9.x", "1.9"],
  ["v1.29.3-eks-ae9a62a", "1.29.3"],
  ["v1.31.4+rke2r1", "1.31.4"],
])("%j is read as %s", (typed, plain) => {
  expect(plainVersion(typed)).toBe(plain);
});

test.each(["", "1", "latest", "1,30", "1.2.3.4", "~> 1.2", "${TfToken[TOKEN.1]}"])(
  "%j is no version",
  (text) => {
    expect(parseVersion(text)).toBeUndefined();
  },
);

test("versions sort by number, not by text", () => {
  const sorted = ["0.37.8", "1.0.5", "1.0.14", "1.9.2", "1.10"];
  expect([...sorted].reverse().sort(compareVersions)).toEqual(sorted);
});

test.each([
  ["1.34", "2026-12-01", "standard"],
  ["1.34", "2026-12-02", "extended"],
  ["1.34", "2027-12-02", "ended"],
  ["1.20", "2026-12-25", "ended"],
  ["1.99", "2026-12-25", "unknown"],
])("Kubernetes %s on %s is %s", (version, day, support) => {
  expect(kubernetesSupport(version, day)).toBe(support);
});

test("AL2 ends with 1.32", () => {
  expect(["1.32", "1.32.9", "1.33"].map(hasAl2Images)).toEqual([true, true, false]);
});

test("a patch can decide the fit, and a Kubernetes beyond the tables needs at least what the last one does", () => {
  expect(karpenterMismatch("1.0.4", "1.31")).toContain("needs Karpenter 1.0.5");
  expect(karpenterMismatch("1.0.5", "1.31")).toBeUndefined();
  expect(karpenterMismatch("1.5.0", "1.25")).toContain("needs Kubernetes 1.26");
  expect(karpenterMismatch("1.9.2", "1.99")).toContain("does not support");
  expect(karpenterMismatch("1.99.0", "1.99")).toBeUndefined();
});

test("the first stop that is skipped is named", () => {
  expect(skippedKarpenterStop("0.31.5", "1.14.1")?.at).toBe("0.32.10");
  expect(skippedKarpenterStop("0.37.8", "1.1.0")?.at).toBe("1.0.14");
  expect(skippedKarpenterStop("1.0.14", "1.14.1")).toBeUndefined();
});

test("charts have a v only below 0.35", () => {
  expect(["0.34.1", "v0.34.1", "v0.35.0"].map(karpenterChartVersion)).toEqual([
    "v0.34.1",
    "v0.34.1",
    "0.35.0",
  ]);
});

test("a faulty release comes with its replacement", () => {
  expect(knownKarpenterBug("v1.8.4")).toMatchObject({ verdict: "refuse", instead: "1.8.8" });
  expect(knownKarpenterBug("1.8.5")).toBeUndefined();
});
