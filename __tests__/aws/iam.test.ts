import { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import { Construct } from "constructs";
import { describe, expect, it } from "vitest";
import { toIamStatement } from "../../src/aws/statements.js";
import { PermissionsBoundary } from "../../src/index.js";
import { cluster, iam } from "../eks/cluster-examples.js";
import { newStack, problemsOf, resourcesOf, synthJson } from "../support/synth.js";

describe("a statement", () => {
  it("becomes IAM's JSON, with principals and conditions of one kind merged", () => {
    const statement = toIamStatement({
      sid: "A",
      effect: "Deny",
      notActions: ["s3:Get*"],
      notResources: ["*"],
      principals: [
        { type: "AWS", identifiers: ["1"] },
        { type: "Service", identifiers: ["s"] },
        { type: "AWS", identifiers: ["2"] },
      ],
      notPrincipals: [{ type: "*", identifiers: ["*"] }],
      condition: [
        { test: "StringLike", variable: "aws:a/b", values: ["x"] },
        { test: "StringLike", variable: "aws:a/b", values: ["y"] },
        { test: "StringLike", variable: "c", values: ["z"] },
      ],
    });
    expect(statement).toEqual({
      Sid: "A",
      Effect: "Deny",
      NotAction: ["s3:Get*"],
      NotResource: ["*"],
      Principal: { AWS: ["1", "2"], Service: ["s"] },
      NotPrincipal: "*",
      Condition: { StringLike: { "aws:a/b": ["x", "y"], c: ["z"] } },
    });
  });
});

describe("a role's options", () => {
  const read = { actions: ["s3:GetObject"], resources: ["*"] };
  const many = (count: number) => Array.from({ length: count }, (_, i) => [`p${i}`, iam(`policy/${i}`)]);

  it.each<[object, string]>([
    [{ name: "a b" }, 'iamRole.name is "a b", which is not valid.'],
    [{ path: "teams" }, "iamRole.path"],
    [{ description: "Team → platform" }, "Latin-1"],
    [{ permissionsBoundary: "Boundary" }, "iamRole.permissionsBoundary"],
    [{ additionalPolicies: { ssm: "AmazonSSMManagedInstanceCore" } }, "iamRole.additionalPolicies.ssm"],
    [{ additionalPolicies: Object.fromEntries(many(25)) }, "26 managed policies"],
    [{ sourceAssumePolicyDocuments: ["{"] }, "sourceAssumePolicyDocuments[0] is not JSON"],
    [{ policyStatements: [{ resources: ["*"] }] }, "policyStatements[0].actions is missing"],
    [{ policyStatements: [{ ...read, notResources: ["*"] }] }, "cannot stand beside notResources"],
    [{ policyStatements: [{ ...read, sid: "a-b" }] }, "policyStatements[0].sid"],
    [
      {
        policyStatements: [
          { ...read, sid: "A" },
          { ...read, sid: "A" },
        ],
      },
      "policyStatements[1].sid repeats",
    ],
    [
      { policyStatements: [{ ...read, principals: [{ type: "AWS", identifiers: ["*"] }] }] },
      "not allowed in a role's policy",
    ],
    [{ policyStatements: [{ ...read, resources: many(300).map(([, arn]) => arn) }] }, "IAM's limit of 10240"],
  ])("$1", (iamRole, message) => {
    expect(problemsOf((stack) => cluster(stack, { iamRole }))).toEqual([expect.stringContaining(message)]);
  });
});

describe("PermissionsBoundary", () => {
  it("bounds every role of its scope, before or after it, unless the role or a nearer scope has its own", () => {
    const stack = newStack();
    const eks = cluster(stack, { iamRole: { permissionsBoundary: iam("policy/own") } });
    new PermissionsBoundary(stack, "boundary", { policyArn: iam("policy/stack") });
    eks.addManagedNodeGroup("later");
    const team = new Construct(stack, "team");
    new IamRole(team, "mine", { assumeRolePolicy: "{}" });
    new PermissionsBoundary(team, "boundary", { policyArn: iam("policy/team") });
    const boundaries = Object.values(resourcesOf(synthJson(stack), "aws_iam_role")).map(
      (role) => role.permissions_boundary,
    );
    expect(boundaries).toEqual(["own", "stack", "team"].map((name) => iam(`policy/${name}`)));
  });
});
