import { DataAwsIamPolicyDocument } from "@cdktf/provider-aws/lib/data-aws-iam-policy-document/index.js";
import { IamPolicy } from "@cdktf/provider-aws/lib/iam-policy/index.js";
import { Release } from "@cdktf/provider-helm/lib/release/index.js";
import { Fn, TerraformVariable, Testing } from "cdktf";
import {
  acknowledgeWarning,
  EksCluster,
  ExternalDns,
  HelmChart,
  KubernetesManifest,
} from "cdktf-aws-clusters";
import { expandDocuments, matchers, synthStack, warningsOf } from "cdktf-aws-clusters/testing";
import { describe, expect, it } from "vitest";
import { newStack } from "../support/synth.js";

expect.extend(matchers);

function program() {
  const stack = newStack();
  const cluster = new EksCluster(stack, "eks", {
    name: "prod",
    kubernetesVersion: "1.35",
    vpcId: "vpc-1",
    subnetIds: ["subnet-1", "subnet-2"],
    addons: { coredns: { configurationValues: { replicaCount: 3 } } },
    enableClusterCreatorAdminPermissions: true,
    eksManagedNodeGroups: { system: {} },
  });
  const values = { replicaCount: 2, greeting: "${name}", endpoint: cluster.clusterEndpoint };
  const web = new HelmChart(stack, "web", {
    cluster,
    chart: "web",
    repository: "https://charts.test",
    values,
  });
  return { stack, cluster, web };
}

const { stack, cluster } = program();
new ExternalDns(stack, "dns", {
  cluster,
  identity: "irsa",
  route53ZoneArns: ["arn:aws:route53:::hostedzone/Z1"],
});
new KubernetesManifest(stack, "team", {
  cluster,
  manifest: { apiVersion: "v1", kind: "Namespace", metadata: { name: "team" } },
});
const statement = [{ actions: ["s3:GetObject"], resources: ["*"] }];
new IamPolicy(stack, "read", {
  name: "read",
  policy: new DataAwsIamPolicyDocument(stack, "document", { statement }).json,
});
new Release(stack, "own", {
  name: "own",
  chart: "own",
  values: ["a:\n  b: 1\n  c: 1\n", Fn.yamlencode({ a: { c: 2 } })],
});
const json = synthStack(stack);

const allowing = (Action: unknown) => ({
  Statement: expect.arrayContaining([expect.objectContaining({ Action })]),
});

describe("the matchers see into", () => {
  it.each<[string, string, object, object]>([
    ["Helm values", "helm_release", { values: { replicaCount: 2 } }, { values: { replicaCount: 3 } }],
    [
      "Helm values as a list",
      "helm_release",
      { values: [{ replicaCount: 2 }] },
      { values: [{ replicaCount: "2" }] },
    ],
    [
      "their text",
      "helm_release",
      { values: [/replicaCount: 2/] },
      { values: [expect.stringContaining("replicaCount: 3")] },
    ],
    ["escaped text", "helm_release", { values: { greeting: "${name}" } }, { values: { greeting: "name" } }],
    [
      "a reference",
      "helm_release",
      { values: { endpoint: "${aws_eks_cluster.eks.endpoint}" } },
      { values: { endpoint: /^https/ } },
    ],
    ["several documents", "helm_release", { values: { a: { b: 1, c: 2 } } }, { values: { a: { c: 1 } } }],
    ["a manifest", "kubectl_manifest", { yamlBody: { kind: "Namespace" } }, { yamlBody: { kind: "Secret" } }],
    [
      "add-on configuration",
      "aws_eks_addon",
      { configurationValues: { replicaCount: 3 } },
      { configurationValues: { replicaCount: 1 } },
    ],
    ["a policy", "aws_iam_policy", { policy: /route53:ChangeResourceRecordSets/ }, { policy: /route53:\*/ }],
    ["a policy with tokens", "aws_kms_key", { policy: allowing("kms:*") }, { policy: allowing("*") }],
    [
      "a policy from a data source",
      "aws_iam_policy",
      { policy: allowing("s3:GetObject") },
      { policy: allowing("s3:*") },
    ],
    [
      "one action as a list",
      "aws_iam_policy",
      { policy: allowing(["s3:GetObject"]) },
      { policy: allowing(["s3:*"]) },
    ],
    [
      "a trust policy",
      "aws_iam_role",
      { assumeRolePolicy: /serviceaccount:external-dns:/ },
      { assumeRolePolicy: /serviceaccount:\*/ },
    ],
    [
      "expect.not",
      "aws_kms_key",
      { policy: expect.not.stringContaining("s3:") },
      { policy: expect.not.stringContaining("kms:*") },
    ],
  ])("%s", (_, type, present, absent) => {
    expect(json).toHaveResourceWithProperties(type, present);
    expect(json).not.toHaveResourceWithProperties(type, absent);
    expect(() => expect(json).not.toHaveResourceWithProperties(type, present)).toThrow(/^Expected no /);
  });
});

it("a document's source still matches", () => {
  expect(json).toHaveResourceWithProperties(Release, { values: ["${yamlencode(local.web__values)}"] });
});

it("a failure names the place in the document", () => {
  expect(() =>
    expect(json).toHaveResourceWithProperties(Release, { name: "web", values: { replicaCount: 3 } }),
  ).toThrow("helm_release.web\n  values.replicaCount: expected 3, found 2");
});

it("a document that only Terraform can work out does not pass under .not", () => {
  const own = newStack();
  new IamPolicy(own, "given", {
    name: "given",
    policy: new TerraformVariable(own, "policy", {}).stringValue,
  });
  expect(() => expect(own).not.toHaveResourceWithProperties(IamPolicy, { policy: allowing("*") })).toThrow(
    "Only Terraform can tell",
  );
  expect(own).not.toHaveResourceWithProperties(IamPolicy, { name: "other", policy: allowing("*") });
});

it("CDKTF's own helper sees into the expanded documents", () => {
  const has = (replicaCount: number) =>
    Testing.toHaveResourceWithProperties(expandDocuments(json), "helm_release", {
      values: [{ replicaCount }],
    });
  expect([has(2), has(3)]).toEqual([true, false]);
});

it("warningsOf gives a construct's warnings once, and none that is acknowledged", () => {
  const [warned, acknowledged] = [program(), program()];
  const unpinned = {
    id: "unpinned-chart",
    construct: "test/web",
    message: expect.stringMatching(/^version is not set.*\.$/),
  };
  expect(warningsOf(warned.web)).toContainEqual(unpinned);
  expect(warningsOf(warned.stack.node.root).filter(({ id }) => id === unpinned.id)).toEqual([unpinned]);
  acknowledgeWarning(acknowledged.stack, unpinned.id);
  expect(warningsOf(acknowledged.web)).not.toContainEqual(unpinned);
});
