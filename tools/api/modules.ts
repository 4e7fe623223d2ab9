// The page that gives the prop or field for each input and output of the Terraform modules.
import { SHAPES as EKS } from "../../src/eks/shapes.generated.js";
import { SHAPES as KARPENTER } from "../../src/karpenter/shapes.generated.js";
import { SHAPES as NETWORK } from "../../src/network/shapes.generated.js";
import { SHAPES as RKE2 } from "../../src/rke2/shapes.generated.js";
import type { ObjectShape, Shapes } from "../../src/terraform/props/shape.js";
import { camelCase, meantProp } from "../../src/terraform/props/suggestion.js";
import { document, table } from "./markdown.js";
import NAMES from "./module-names.json";
import { BLUEPRINT_SWITCHES, INPUT_NOTES, OUTPUT_NOTES, type Notes } from "./module-notes.js";

type Module = keyof typeof NAMES;

const CONSTRUCTS: Record<Module, [construct: string, shapes: Shapes]> = {
  eks: ["EksCluster", EKS],
  "eks-managed-node-group": ["EksManagedNodeGroup", EKS],
  "self-managed-node-group": ["SelfManagedNodeGroup", EKS],
  "fargate-profile": ["FargateProfile", EKS],
  "hybrid-node-role": ["HybridNodeRole", EKS],
  capability: ["EksCapability", EKS],
  karpenter: ["Karpenter", KARPENTER],
  vpc: ["Vpc", NETWORK],
  rke2: ["Rke2Cluster", RKE2],
  "agent-nodepool": ["Rke2AgentPool", RKE2],
};

const INTRODUCTION = `This page covers terraform-aws-eks v21.11.0 (\`capability\` is from v21.19.0), rke2-aws-tf and
eks-blueprints-addons v1.24. For terraform-aws-vpc v6.5.1 it covers data subnets, flow logs, secondary blocks and IPAM, and
[\`Vpc\`](network.md) has the rest under the same names. [Coming from the Terraform modules](../from-terraform.md) gives
the naming rules and the differences in behaviour.`;

function rows(
  module: Module,
  names: string[],
  notes: Notes,
  ours: (name: string) => string | undefined,
): string[][] {
  return names.map((name) => {
    const note = notes.find(([pattern]) => pattern.test(`${module}.${name}`))?.[1];
    const prop = ours(name);
    if (!note && !prop) throw new Error(`${module}.${name} has no prop. Give it a note in module-notes.ts.`);
    return [`\`${name}\``, note ?? `\`${prop}\``];
  });
}

function section(module: Module): string[] {
  const [construct, shapes] = CONSTRUCTS[module];
  const props = shapes[`${construct}Props`] as ObjectShape;
  const { inputs, outputs } = NAMES[module];
  return [
    `## ${module}`,
    `This module is the construct \`${construct}\`.`,
    "### Inputs",
    table(
      ["Input", "Prop"],
      rows(module, inputs, INPUT_NOTES, (name) => meantProp(name, props, shapes)),
    ),
    "### Outputs",
    table(["Output", "Field"], rows(module, outputs, OUTPUT_NOTES, camelCase)),
  ];
}

export function renderModules(): [path: string, text: string] {
  const switches = Object.entries(BLUEPRINT_SWITCHES).map(([name, ours]) => [`\`enable_${name}\``, ours]);
  return [
    "docs/api/terraform-modules.md",
    document(
      "# Inputs and outputs of the Terraform modules",
      INTRODUCTION,
      ...(Object.keys(CONSTRUCTS) as Module[]).flatMap(section),
      "## eks-blueprints-addons",
      table(["Switch", "Construct"], switches),
    ),
  ];
}
