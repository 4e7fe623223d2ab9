import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { SnsTopic } from "@cdktf/provider-aws/lib/sns-topic/index.js";
import { App, Fn, TerraformStack, Testing, Token } from "cdktf";
import { Construct } from "constructs";
import fc from "fast-check";
import { mkdtempSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { acknowledgeWarning, EksCluster, InvalidPropsError, Karpenter, Vpc } from "../../src/index.js";
import { addressSegment, logicalId } from "../../src/terraform/address.js";
import { CLUSTER, cluster } from "../eks/cluster-examples.js";
import {
  newApp,
  newStack,
  onlyResource,
  problemsOf,
  synthJson,
  variable,
  warningsOf,
} from "../support/synth.js";

describe("addresses", () => {
  it.each([
    [["eks"], [], "eks"],
    [["team", "eks"], ["node", "egress_all"], "team__eks__node__egress_all"],
    [["eks"], ["primary", "karpenter.sh/discovery"], "eks__primary__karpenter-sh-discovery-f787264c"],
    [["1st"], ["a__b"], "_1st__a-b-22c370cc"],
  ])("of %j and %j is %s", (path, names, expected) => {
    const scope = path.reduce<Construct>((parent, id) => new Construct(parent, id), newStack());
    expect(logicalId(scope, names)).toBe(expected);
  });

  it("keeps any two keys apart, and leaves its own results as they are", () => {
    const key = fc.string({ unit: fc.constantFrom(..."aA_-./ é1"), maxLength: 5 });
    const property = fc.property(key, key, (a, b) => {
      expect(addressSegment(a) === addressSegment(b)).toBe(a === b);
      expect(addressSegment(addressSegment(a))).toBe(addressSegment(a));
      expect(addressSegment(a)).toMatch(/^(?!_|.*__|.*_$)[\w-]+$/);
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  it("refuses two resources of one address", () => {
    const problems = problemsOf((stack) => {
      new SnsTopic(stack, "a").overrideLogicalId("same");
      new SnsTopic(stack, "b").overrideLogicalId("same");
      new Vpc(stack, "vpc", { name: "v" });
    });
    expect(problems).toEqual([
      expect.stringContaining("test/a and test/b both have the address aws_sns_topic.same"),
    ]);
  });
});

describe("reading props", () => {
  const cyclic: any = {};
  cyclic.self = cyclic;
  const deep = Array.from({ length: 100 }).reduce((inner) => ({ inner }), {});
  const doubling = Array.from({ length: 40 }).reduce((inner) => [inner, inner], 1);
  const values = (configurationValues: unknown) => ({ addons: { "vpc-cni": { configurationValues } } });

  it.each<[object, string]>([
    [{ kubernetesVerison: "1.35" }, "kubernetesVerison is not a known prop. Did you mean kubernetesVersion?"],
    [{ cluster_version: "1.35" }, "Did you mean kubernetesVersion?"],
    [{ cluster_endpoint_public_access: true }, "Did you mean endpointPublicAccess?"],
    [{ cluster_addons: {} }, "Did you mean addons?"],
    [{ node_security_group_tags: {} }, "Did you mean nodeSecurityGroup.tags?"],
    [{ cluster_security_group_additional_rules: {} }, "Did you mean securityGroup.additionalRules?"],
    [{ iamRoleArn: "x" }, "Did you mean iamRole.existing?"],
    [{ create_kms_key: false }, "Did you mean kmsKey?"],
    [{ name: undefined, cluster_name: "x" }, "cluster_name is not a known prop. Did you mean name?"],
    [
      { eksManagedNodeGroups: { a: { min_size: 1 } } },
      "eksManagedNodeGroups.a.min_size is not a known prop. Did you mean minSize?",
    ],
    [{ upgradePolicy: { xyz: 1 } }, "The props here are supportType."],
    [{ constructor: 1 }, "constructor is not a known prop."],
    [{ name: undefined }, "name is required. Give a string."],
    [{ kubernetesVersion: 1.3 }, "kubernetesVersion is 1.3. Give a string. Put it in quotes."],
    [{ subnetIds: "subnet-1" }, 'subnetIds is "subnet-1". Give a list.'],
    [{ subnetIds: ["subnet-1", undefined] }, "subnetIds[1] is undefined."],
    [{ endpointPublicAccess: "true" }, "Give true or false."],
    [{ authenticationMode: "api" }, 'Did you mean "API"?'],
    [
      { kmsKey: { deletionWindowInDays: 3 } },
      "kmsKey.deletionWindowInDays is 3, which is out of range. Give a number from 7 to 30.",
    ],
    [{ kmsKey: { deletionWindowInDays: 7.5 } }, "is 7.5, which is not a whole number."],
    [{ kmsKey: { deletionWindowInDays: NaN } }, "is NaN. Give a number."],
    [
      { iamRole: { existing: "arn:aws:iam::111122223333:role/a", path: "/a/" } },
      "iamRole.path has no effect beside existing.",
    ],
    [values({ when: new Date(0) }), "configurationValues.when is an instance of Date. Give plain data."],
    [values(cyclic), "configurationValues.self contains itself."],
    [values(deep), "is over 64 levels deep."],
    [values({ doubling }), "takes the props past 250000 values."],
  ])("refuses %#: $1", (props, message) => {
    expect(problemsOf((stack) => cluster(stack, props))).toEqual([expect.stringContaining(message)]);
  });

  it.each<[string, (token: any) => object, string]>([
    [
      "a switch",
      (token) => ({ enableIrsa: token.booleanValue }),
      "enableIrsa is a token, but synth has to know it.",
    ],
    [
      "a choice of resources",
      (token) => ({ ipFamily: token.stringValue }),
      "ipFamily is a token, but it decides which resources exist.",
    ],
    ["a map", (token) => ({ tags: Token.asStringMap(token.value) }), "tags is a token"],
    ["a key", (token) => ({ addons: { [token.stringValue]: {} } }), "addons is a token"],
    [
      "a list that was spread",
      (token) => ({ subnetIds: [...token.listValue, "subnet-1"] }),
      "subnetIds[0] holds a list token",
    ],
  ])("refuses a token for %s by the prop's name", (_, propsOf, message) => {
    const problems = problemsOf((stack) => cluster(stack, propsOf(variable(stack, "v", undefined))));
    expect(problems).toEqual([expect.stringContaining(message)]);
  });

  it("takes an untyped token for a string, a number and a list, and null for a prop that is not set", () => {
    const stack = newStack();
    const any = variable(stack, "v", undefined).value;
    cluster(stack, {
      vpcId: any,
      subnetIds: Fn.lookup(any, "ids"),
      kmsKey: { deletionWindowInDays: any },
      timeouts: null,
    });
    const json = synthJson(stack);
    expect(onlyResource(json, "aws_eks_cluster").vpc_config.subnet_ids).toContain("var.v");
    expect(onlyResource(json, "aws_kms_key").deletion_window_in_days).toBe("${tonumber(var.v)}");
  });

  it("stops at once when the cluster is missing, since nothing can stand in for it", () => {
    expect(() => new Karpenter(newStack(), "k", { version: "1.14.1" } as any)).toThrow(/cluster is required/);
  });
});

describe("synth", () => {
  it("reports ten separate mistakes in two stacks at once, and writes nothing", () => {
    const outdir = mkdtempSync(join(tmpdir(), "out-"));
    const app = new App({ outdir });
    const network = newStack({ app, id: "network" });
    new Vpc(network, "vpc", { name: "v", cidr: "10.0.0.1/16", enableNatGatway: true } as any);
    const stack = newStack({ app, id: "prod" });
    const eks = cluster(stack, {
      name: "a-name-of-thirty-characters-xx",
      kubernetesVersion: "1.35.2",
      tags: { "aws:owner": "me" },
      addons: { "vpc-cni": { beforeCompute: false }, "eks-pod-identity-agent": {} },
      eksManagedNodeGroups: { system: { minSize: 2, desiredSize: 1, diskSize: 50 } },
    });
    const karpenter = new Karpenter(stack, "karpenter", {
      cluster: eks,
      version: "1.8.4",
      nodeIamRole: { name: "nodes" },
    });
    karpenter.addNodeClass("default", { amiSelectorTerms: [] });

    const thrown = ((): any => {
      try {
        app.synth();
      } catch (error) {
        return error;
      }
    })();
    expect(thrown).toBeInstanceOf(InvalidPropsError);
    const places = new Set(thrown.problems.map(({ construct, prop }: any) => `${construct} ${prop}`));
    expect(places).toEqual(
      new Set([
        "network/vpc cidr",
        "network/vpc enableNatGatway",
        "prod/eks addons.vpc-cni.beforeCompute",
        "prod/eks eksManagedNodeGroups.system.diskSize",
        "prod/eks eksManagedNodeGroups.system.minSize",
        "prod/eks kubernetesVersion",
        "prod/eks name",
        'prod/eks tags["aws:owner"]',
        "prod/karpenter version",
        "prod/karpenter/node-class/default amiSelectorTerms",
      ]),
    );
    expect(thrown.stack).not.toMatch(/^\s+at /m);
    expect(readdirSync(outdir, { recursive: true }).filter((name) => String(name).endsWith(".json"))).toEqual(
      [],
    );
  });

  it("fails under Testing.synth too, which skips validations", () => {
    const stack = newStack();
    cluster(stack, { name: "" });
    expect(() => Testing.synth(stack)).toThrow(/name is empty/);
  });

  it("warns once, through an annotation, until the id is acknowledged", () => {
    const build = (stack: TerraformStack) => cluster(stack, { enableClusterCreatorAdminPermissions: false });
    expect(warningsOf(build)).toEqual([
      expect.stringMatching(/^test\/eks: accessEntries .* \[warning id: no-administrator\]$/),
    ]);
    expect(warningsOf((stack) => acknowledgeWarning(build(stack), "no-administrator"))).toEqual([]);
    expect(warningsOf((stack) => acknowledgeWarning(build(stack), "another"))).toHaveLength(1);
  });

  it("asks for a provider, and refuses one of another stack", () => {
    const bare = new TerraformStack(newApp(), "test");
    new Vpc(bare, "vpc", { name: "v" });
    expect(() => Testing.synth(bare)).toThrow("no default AWS provider");
    const problems = problemsOf((stack) => {
      const provider = new AwsProvider(new TerraformStack(stack.node.root as App, "other"), "aws");
      new EksCluster(stack, "eks", { ...CLUSTER, provider });
    });
    expect(problems).toEqual([expect.stringContaining("provider belongs to another stack")]);
  });
});
