import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { SHAPES as EKS } from "../../src/eks/shapes.generated.js";
import * as library from "../../src/index.js";
import { SHAPES as KARPENTER } from "../../src/karpenter/shapes.generated.js";
import { SHAPES as NETWORK } from "../../src/network/shapes.generated.js";
import { SHAPES as RKE2 } from "../../src/rke2/shapes.generated.js";
import type { Shapes } from "../../src/terraform/props/shape.js";
import { CLUSTER } from "../eks/cluster-examples.js";
import { fieldsOf } from "../support/every-prop.js";
import { newStack } from "../support/synth.js";

const INTERFACE = "../shared/upstream/interface.json";
const PAGE = readFileSync("docs/api/terraform-modules.md", "utf8");

const stack = newStack();
const cluster = new library.EksCluster(stack, "eks", CLUSTER);
const network = { vpcId: "vpc-1", subnets: ["subnet-1"] };
const rke2 = new library.Rke2Cluster(stack, "rke2", { clusterName: "a", ...network });

const VPC = { name: "a", databaseSubnets: true, elasticacheSubnets: true, enableFlowLog: true };

const MODULES: [string, Shapes, object][] = [
  ["eks", EKS, cluster],
  ["eks-managed-node-group", EKS, cluster.addManagedNodeGroup("group")],
  ["self-managed-node-group", EKS, cluster.addSelfManagedNodeGroup("group")],
  ["fargate-profile", EKS, cluster.addFargateProfile("pods", { selectors: [{ namespace: "a" }] })],
  ["hybrid-node-role", EKS, new library.HybridNodeRole(stack, "hybrid")],
  ["capability", EKS, new library.EksCapability(stack, "kro", { cluster, type: "KRO" })],
  [
    "karpenter",
    KARPENTER,
    new library.Karpenter(stack, "karpenter", { cluster, version: "1.14.1", instanceProfile: {} }),
  ],
  ["vpc", NETWORK, new library.Vpc(stack, "vpc", VPC)],
  ["rke2", RKE2, rke2],
  [
    "agent-nodepool",
    RKE2,
    new library.Rke2AgentPool(stack, "pool", { name: "a", clusterData: rke2.clusterData, ...network }),
  ],
];

/** Upstream's name in each row, with ours if the row starts with one. */
function rowsOf(module: string, heading: string): [string, string | undefined][] {
  const section = PAGE.split(/^## /m).find((text) => text.startsWith(`${module}\n`))!;
  const table = section.split(/^### /m).find((text) => text.startsWith(heading))!;
  return [...table.matchAll(/^\| `(\w+)` *\| (?:`([\w.]+))?/gm)].map(([, theirs, ours]) => [theirs, ours]);
}

describe.each(MODULES)("the section on %s", (module, shapes, construct) => {
  // The section on the VPC covers only a part of its module.
  it.skipIf(!existsSync(INTERFACE) || module === "vpc")("has a row for every input and output", () => {
    const { inputs, outputs } = JSON.parse(readFileSync(INTERFACE, "utf8"))[module];
    expect(
      rowsOf(module, "Inputs")
        .map(([name]) => name)
        .sort(),
    ).toEqual([...inputs].sort());
    expect(
      rowsOf(module, "Outputs")
        .map(([name]) => name)
        .sort(),
    ).toEqual([...outputs].sort());
  });

  it("names only props and fields that exist", () => {
    const props = fieldsOf(shapes, { named: `${construct.constructor.name}Props` }, "");
    const named = (heading: string) => rowsOf(module, heading).flatMap(([, ours]) => ours ?? []);
    expect(named("Inputs").length).toBeGreaterThan(15);
    expect(named("Inputs").filter((name) => !props.includes(name) && !name.startsWith("cluster."))).toEqual(
      [],
    );
    expect(named("Outputs").filter((name) => !(name.split(".")[0] in construct))).toEqual([]);
  });
});

it("each switch of eks-blueprints-addons names a construct", () => {
  const section = PAGE.slice(PAGE.indexOf("## eks-blueprints-addons"));
  const rows = [...section.matchAll(/^\| `enable_(\w+)` *\| (?:`(\w+))?/gm)];
  expect(new Set(rows.map(([, name]) => name)).size).toBe(30);
  expect(rows.filter(([, , ours]) => !(ours! in library)).map(([, name]) => name)).toEqual(["eks_fargate"]);
});
