import type { TerraformStack } from "cdktf";
import { describe, expect, it } from "vitest";
import { SHAPES } from "../../src/eks/shapes.generated.js";
import { EksCapability, EksCluster, HybridNodeRole } from "../../src/index.js";
import { testEveryProp } from "../support/every-prop.js";
import { newStack, onlyResource, problemsOf, synthJson, variable } from "../support/synth.js";
import { CAPABILITIES, CLUSTER, CLUSTERS, HYBRID_ROLES } from "./cluster-examples.js";

function jsonOf(build: (stack: TerraformStack) => unknown): any {
  const stack = newStack();
  build(stack);
  return synthJson(stack);
}

const renderer = (build: (stack: TerraformStack, props: any) => unknown) => (props: object) =>
  JSON.stringify(jsonOf((stack) => build(stack, props)));
const imported = (stack: TerraformStack) => EksCluster.fromName(stack, "eks", "prod");

/** Constructs are tested in cluster.test.ts, compute in its own folder, and statements with the roles. */
const ELSEWHERE =
  "^(cluster|provider|dependsOn|(eksManagedNodeGroups|selfManagedNodeGroups|fargateProfiles)\\..*|.*[sS]tatements\\..*)$";

describe("EksCluster", () => {
  const render = renderer((stack, props) => new EksCluster(stack, "eks", props));
  testEveryProp({
    shapes: SHAPES,
    type: "EksClusterProps",
    examples: {
      ...CLUSTERS,
      joined: { ...CLUSTER, nodeSecurityGroup: { enablePrimaryGroupRules: true } },
      ownPools: { ...CLUSTER, computeConfig: { enabled: true, createAccessEntry: false } },
    },
    render,
    elsewhere: new RegExp(`${ELSEWHERE}|^encryptionConfig`),
  });
});

describe("HybridNodeRole", () => {
  const render = renderer((stack, props) => new HybridNodeRole(stack, "hybrid", props));
  testEveryProp({
    shapes: SHAPES,
    type: "HybridNodeRoleProps",
    examples: HYBRID_ROLES,
    render,
    elsewhere: new RegExp(`${ELSEWHERE}|SourceType`),
  });
});

describe("EksCapability", () => {
  const render = renderer(
    (stack, props) => new EksCapability(stack, "tool", { ...props, cluster: imported(stack) }),
  );
  testEveryProp({
    shapes: SHAPES,
    type: "EksCapabilityProps",
    examples: CAPABILITIES,
    render,
    elsewhere: new RegExp(`${ELSEWHERE}|^deleteProp`),
    indirect: /statements$/,
  });
});

describe("a prop with one valid value", () => {
  it("reaches its resource", () => {
    const json = jsonOf((stack) => {
      const token = variable(stack, "v", undefined);
      new EksCluster(stack, "own", {
        ...CLUSTERS.existing,
        encryptionConfig: { resources: token.listValue },
      });
      new EksCapability(stack, "tool", {
        ...CAPABILITIES.kro,
        cluster: imported(stack),
        deletePropagationPolicy: token.stringValue,
      });
      new HybridNodeRole(stack, "hybrid", {
        ...HYBRID_ROLES.authority,
        iraTrustAnchorSourceType: token.stringValue as any,
      });
    });
    expect(onlyResource(json, "aws_eks_cluster").encryption_config.resources).toBe("${var.v}");
    expect(onlyResource(json, "aws_eks_capability").delete_propagation_policy).toBe("${var.v}");
    expect(onlyResource(json, "aws_rolesanywhere_trust_anchor").source.source_type).toBe("${var.v}");
  });
});

describe("mistakes", () => {
  it.each<[object, string]>([
    [{ iraProfileName: "p" }, "iraProfileName has no effect without enableIra."],
    [{ enableIra: true }, "enableIra needs one source of trust."],
    [
      { ...HYBRID_ROLES.authority, iraTrustAnchorSourceType: "CERTIFICATE_BUNDLE" },
      "iraTrustAnchorSourceType does not fit",
    ],
    [
      { ...HYBRID_ROLES.authority, intermediateRoleName: "n".repeat(40) },
      "intermediateRoleName has 40 characters",
    ],
    [{ policyName: "n".repeat(110) }, "set policyUseNamePrefix to false"],
    [
      { ...HYBRID_ROLES.authority, policyUseNamePrefix: false, intermediatePolicyUseNamePrefix: false },
      "is the name of the main policy too",
    ],
  ])("of a hybrid node role: $1", (props, message) => {
    expect(problemsOf((stack) => new HybridNodeRole(stack, "hybrid", props))).toEqual([
      expect.stringContaining(message),
    ]);
  });

  it.each<[object, string]>([
    [{ type: "ARGOCD" }, "configuration.argoCd is required"],
    [{ ...CAPABILITIES.argo, type: "ACK" }, "configuration has no effect"],
    [{ ...CAPABILITIES.kro, iamPolicy: {} }, "iamPolicy has no effect with an existing role"],
    [{ type: "ACK", iamPolicy: {} }, "iamPolicy.statements is missing"],
  ])("of a capability: $1", (props, message) => {
    const problems = problemsOf(
      (stack) => new EksCapability(stack, "tool", { ...(props as any), cluster: imported(stack) }),
    );
    expect(problems).toEqual([expect.stringContaining(message)]);
  });
});
