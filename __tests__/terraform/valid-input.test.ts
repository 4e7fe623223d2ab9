// Input that AWS and Kubernetes take, and text of the user's that only looks like one of our props.
import type { TerraformStack } from "cdktf";
import type { Construct } from "constructs";
import { describe, expect, it } from "vitest";
import * as library from "../../src/index.js";
import { CONFIG_MAP, newCluster, PLAIN_CHART } from "../kubernetes/fixtures.js";
import { newStack, problemsOf, synthJson, warningsOf } from "../support/synth.js";

type Program = (stack: TerraformStack) => unknown;

const ROLE = "arn:aws:iam::111122223333:role/team";
const CLASS = { amiSelectorTerms: [{ alias: "al2023@latest" }] };

const on =
  (name: string, props: object, ...more: object[]): Program =>
  (stack) =>
    new (library as any)[name](stack, "it", { cluster: newCluster(stack), ...props }, ...more);
const cluster =
  (props: object): Program =>
  (stack) =>
    newCluster(stack, props);
const group = (props: object): Program => cluster({ eksManagedNodeGroups: { system: props } });
const nodeClass =
  (props: object): Program =>
  (stack) =>
    (
      on("Karpenter", {
        version: "1.14.1",
        nodeIamRole: { name: "nodes", useNamePrefix: false, path: "/team/" },
      })(stack) as library.Karpenter
    ).addNodeClass("default", { ...CLASS, ...props });

function expectWritten(program: Program, text: string): void {
  const stack = newStack();
  program(stack);
  expect(JSON.stringify(synthJson(stack))).toContain(text);
}

describe("valid input is accepted, and written", () => {
  const secrets = "arn:aws:secretsmanager:*:*:secret:prod/*";
  it.each<[string, Program]>([
    [secrets, on("ExternalSecrets", { secretsManagerArns: [secrets], kmsKeyArns: ["*"] })],
    ["arn:*:ssm:*:*:parameter/a", on("ExternalSecrets", { ssmParameterArns: ["arn:*:ssm:*:*:parameter/a"] })],
    ["hostedzone/*", on("ExternalDns", { route53ZoneArns: ["arn:aws:route53:::hostedzone/*"] })],
    ["hostedzone/Z?", on("CertManager", { route53HostedZoneArns: ["arn:aws:route53:::hostedzone/Z?"] })],
    ["key/*", on("AwsEbsCsiDriver", { kmsKeyArns: ["arn:aws:kms:*:*:key/*"] })],
    [
      "file-system/fs-*",
      on("AwsEfsCsiDriver", { efsArns: ["arn:aws:elasticfilesystem:*:*:file-system/fs-*"] }),
    ],
    ["team/nodes", nodeClass({ role: "team/nodes" })],
    ["/team:a/", cluster({ iamRole: { path: "/team:a/" } })],
    ...["eks:", "aws:", "amazon:", "iam:"].map((start): [string, Program] => [
      `${start}readers`,
      cluster({ accessEntries: { team: { principalArn: ROLE, kubernetesGroups: [`${start}readers`] } } }),
    ]),
    [
      "monitoring-kube-prometheus-stack-prometheus",
      on("WorkloadIdentity", {
        namespace: "monitoring",
        serviceAccount: "monitoring-kube-prometheus-stack-prometheus",
      }),
    ],
  ])("%s", (text, program) => expectWritten(program, text));

  it.each(["constructor", "toString", "hasOwnProperty", "node"])("the key %s, in every map", (key) => {
    const stack = newStack();
    const made = newCluster(stack, {
      eksManagedNodeGroups: { [key]: { labels: { [key]: "a" }, tags: { [key]: "a" } } },
      selfManagedNodeGroups: { [key]: {} },
      fargateProfiles: { [key]: { selectors: [{ namespace: "apps", labels: { [key]: "a" } }] } },
      accessEntries: { [key]: { principalArn: ROLE } },
      nodeSecurityGroup: { additionalRules: { [key]: { fromPort: 80, toPort: 80, self: true } } },
    });
    new library.MetricsServer(stack, "metrics", {
      cluster: made,
      manifests: { [key]: CONFIG_MAP },
      values: { [key]: { [key]: 1 } },
    });
    const karpenter = new library.Karpenter(stack, "karpenter", { cluster: made, version: "1.14.1" });
    karpenter.addNodeClass(key.toLowerCase(), CLASS);
    const { resource } = synthJson(stack);
    for (const type of ["eks_node_group", "autoscaling_group", "eks_fargate_profile", "eks_access_entry"])
      expect(Object.keys(resource[`aws_${type}`]).join()).toContain(`__${key}`);
    expect(Object.keys(made.eksManagedNodeGroups)).toEqual([key]);
  });
});

describe("a key of the user's is never judged as a prop of that name", () => {
  const lookalikes = { region: "fr-par", vpcId: "none", tagSpecifications: "none", localStorage: "fast" };
  const document = { ...lookalikes, tags: { "aws:own": "{}" }, roleArn: "arn:aws-cn:s3:::bucket" };
  const manifest = { apiVersion: "example.com/v1", kind: "Store", metadata: { name: "a" }, spec: document };
  const own = { localStorage: { type: "string" }, vpcId: { type: "string" }, extraTags: { type: "data" } };
  const definition = {
    ...PLAIN_CHART,
    namespace: "tools",
    props: own,
    values: ({ props }: any) => ({ zone: props.vpcId }),
  };

  it.each<[string, Program]>([
    ["an add-on's manifests", on("ExternalSecrets", { manifests: { region: manifest } })],
    ["values", on("CertManager", { values: document })],
    ["a node selector", on("CertManager", { nodeSelector: lookalikes })],
    ["labels", group({ labels: lookalikes })],
    ["tags", cluster({ tags: { ...lookalikes, source: document.roleArn } })],
    ["required claims", cluster({ identityProviders: { tags: provider(lookalikes) } })],
    ["a selector's tags", nodeClass({ subnetSelectorTerms: [{ tags: { ...lookalikes, "aws:a": "b" } }] })],
    [
      "an add-on's own props",
      on("Addon", { localStorage: "fast", vpcId: "fr-par", extraTags: document.tags }, definition),
    ],
  ])("%s", (_name, program) => {
    expectWritten(program, "fr-par");
    expect(warningsOf(program).join()).not.toContain("not-an-id");
  });

  it("while the declared prop still is, whatever the keys around it", () => {
    const entries = { values: { principalArn: "arn:aws-cn:iam::111122223333:role/a" } };
    expect(problemsOf(on("ExternalSecrets", { region: "fr-par" }))).toEqual([
      expect.stringContaining('region is "fr-par"'),
    ]);
    expect(problemsOf(cluster({ accessEntries: entries }))).toEqual([
      expect.stringContaining("accessEntries.values.principalArn is an ARN of the partition aws-cn"),
    ]);
  });
});

function provider(requiredClaims: object): object {
  return { issuerUrl: "https://login.example.com", clientId: "eks", requiredClaims };
}

describe("a subclass with a prop of its own", () => {
  const props = { name: "a", kubernetesVersion: "1.35", subnetIds: ["subnet-1", "subnet-2"], vpcId: "vpc-1" };

  it("takes it out before it calls super", () => {
    class TeamCluster extends library.EksCluster {
      constructor(
        scope: Construct,
        id: string,
        { team, ...rest }: library.EksClusterProps & { team: string },
      ) {
        super(scope, id, { ...rest, tags: { team } });
      }
    }
    expectWritten((stack) => new TeamCluster(stack, "eks", { ...props, team: "payments" }), "payments");
  });

  it("is told so when it forwards it", () => {
    class Careless extends library.EksCluster {}
    const given = { ...props, costCentre: "a" };
    expect(problemsOf((stack) => new Careless(stack, "eks", given))).toEqual([
      expect.stringContaining("constructor(scope, id, { costCentre, ...props })"),
    ]);
    expect(problemsOf(cluster({ costCentre: "a" })).join()).not.toContain("subclass");
  });
});
