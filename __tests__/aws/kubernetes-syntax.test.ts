import { expect, it } from "vitest";
import {
  checkLabelKey,
  checkLabelValue,
  checkNamespace,
  checkObjectName,
  checkTaints,
} from "../../src/aws/kubernetes-syntax.js";

const a = (count: number): string => "a".repeat(count);

it.each([
  [
    "a label's key",
    checkLabelKey,
    ["a", "A_b.c", "example.com/Tier", `${a(253)}/${a(63)}`],
    ["", "-a", "a/", "/a", "Example.com/a", "a/b/c", "a\n", a(64), `${a(254)}/a`],
  ],
  ["a label's value", checkLabelValue, ["", "a", "A_b.c-1", a(63)], ["a b", "a/b", "a.", "é", a(64)]],
  ["a namespace", checkNamespace, ["a", "1-b", a(63)], ["", "A", "a.b", "a-", a(64)]],
  ["an object's name", checkObjectName, ["a.b-c", a(253)], ["", "a..b", "a_b", a(254)]],
])("holds %s to Kubernetes's rules", (_, check, good, bad) => {
  const isRefused = (text: string): boolean => [...check("prop", text)].length > 0;
  expect([...good, ...bad].filter(isRefused)).toEqual(bad);
});

it("names a taint of a list by its index, and allows one key with two effects", () => {
  const taints = ["NoSchedule", "NoExecute", "NoSchedule"].map((effect) => ({ key: "a", effect }));
  expect([...checkTaints("taints", taints)].map(({ prop }) => prop)).toEqual(["taints[2]"]);
});
