import { SqsQueue } from "@cdktf/provider-aws/lib/sqs-queue/index.js";
import { TerraformHclModule, type TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { describe, expect, test } from "vitest";
import {
  EksCluster,
  ExternalDns,
  HelmChart,
  Karpenter,
  MetricsServer,
  movedFrom,
  Rke2Cluster,
  Vpc,
} from "../../src/index.js";
import { newApp, newStack, problemsOf, synthJson, warningsOf } from "../support/synth.js";

const at = (stack: TerraformStack, path: string): Construct =>
  path.split("/").reduce<Construct>((scope, id) => new Construct(scope, id), stack);

/** What a state would hold, without the resources that only carry order. */
const addressesOf = (json: any): string[] =>
  Object.entries<object>({ ...json.resource, module: json.module ?? {}, terraform_data: {} })
    .flatMap(([type, blocks]) => Object.keys(blocks).map((name) => `${type}.${name}`))
    .sort();

/** Where Terraform's moves take an address. */
function destination(json: any, address: string): string {
  const move = json.moved.find(({ from }: any) => from === address);
  return move ? destination(json, move.to) : address;
}

describe("a construct with all kinds of parts", () => {
  function program(path: string, formerPath?: string): any[] {
    const app = newApp();
    const stack = newStack({ app });
    const scope = at(stack, path);
    if (formerPath) movedFrom(scope, formerPath);
    const vpc = new Vpc(scope, "vpc", { name: "net" });
    const network = { vpcId: vpc.vpcId, subnetIds: vpc.privateSubnets };
    const cluster = new EksCluster(scope, "eks", {
      name: "prod",
      kubernetesVersion: "1.35",
      ...network,
      enableClusterCreatorAdminPermissions: true,
      addons: { coredns: {}, "eks-pod-identity-agent": {} },
      eksManagedNodeGroups: { "a.b": { name: "ab" } },
    });
    const karpenter = new Karpenter(scope, "karpenter", { cluster, version: "1.14.1" });
    karpenter.addNodePool("web", "default", { template: { spec: { requirements: [] } } });
    new ExternalDns(scope, "dns", { cluster, route53ZoneArns: ["arn:aws:route53:::hostedzone/Z1"] });
    new MetricsServer(scope, "metrics", { cluster, gitOps: true });
    new Rke2Cluster(scope, "rke2", {
      clusterName: "edge",
      vpcId: vpc.vpcId,
      subnets: vpc.privateSubnets,
      rke2Version: "v1.35.7+rke2r1",
    });
    new SqsQueue(scope, "mine");
    new SqsQueue(scope, "pinned").overrideLogicalId("pinned");
    new TerraformHclModule(scope, "bucket", { source: "terraform-aws-modules/s3-bucket/aws" });
    const other = newStack({ app, id: "other" });
    new HelmChart(other, "web", {
      cluster,
      chart: "web",
      repository: "https://charts.test",
      version: "1.0.0",
    });
    return [stack, other].map(synthJson);
  }
  const [before, after] = [program("1 old"), program("platform/new", "1 old")];

  test("moves every resource and module", () => {
    expect(addressesOf(before[0]).length).toBeGreaterThan(100);
    expect(
      addressesOf(before[0])
        .map((address) => destination(after[0], address))
        .sort(),
    ).toEqual(addressesOf(after[0]));
  });

  test("keeps the providers' former aliases, in every stack", () => {
    for (const [index, { provider }] of before.entries()) {
      for (const type of ["helm", "kubectl"]) {
        const former = provider[type].map(({ alias }: any) => alias);
        const blocks = after[index].provider[type].map(({ alias, ...settings }: any) => ({
          alias,
          settings,
        }));
        expect(blocks.slice(former.length)).toEqual(
          former.map((alias: string, place: number) => ({ ...blocks[place], alias })),
        );
      }
    }
  });

  test("keeps the outputs' former names", () => {
    const [name = ""] = Object.keys(before[0].output).filter((each) => each.endsWith("gitops"));
    expect(after[0].output[name]).toEqual(after[0].output.platform__new__metrics__gitops);
  });
});

test("a construct and its parent may have moved in any order, and more than once", () => {
  const program = (parentId: string, id: string, hasMoved = false): any => {
    const stack = newStack();
    const parent = new Construct(stack, parentId);
    const queue = new SqsQueue(parent, id);
    if (hasMoved) {
      for (const former of ["a", "b"]) movedFrom(parent, former);
      movedFrom(queue, "c/jobs");
    }
    return synthJson(stack);
  };
  const now = program("c", "work", true);
  for (const parentId of ["a", "b", "c"])
    for (const id of ["jobs", "work"])
      expect(addressesOf(program(parentId, id)).map((address) => destination(now, address))).toEqual(
        addressesOf(now),
      );
  expect(new Set(now.moved.map(({ to }: any) => to)).size).toBe(now.moved.length);
});

test.each<[any, string]>([
  ["", "was not given a construct's path"],
  ["/old", "was not given a construct's path"],
  [undefined, "was not given a construct's path"],
  ["new", "the path that the construct has now"],
  ["other", "would move aws_sqs_queue.other, which test/other declares now"],
])("the former path %j is refused", (path, message) => {
  const build = (stack: TerraformStack) => {
    new SqsQueue(stack, "other");
    movedFrom(new SqsQueue(stack, "new"), path);
  };
  expect(problemsOf(build)).toEqual([expect.stringContaining(message)]);
});

test("a path that starts with the stack's id is a warning, and a stack is refused", () => {
  expect(warningsOf((stack) => movedFrom(new SqsQueue(stack, "new"), "test/old"))).toEqual([
    expect.stringContaining("moved-from-stack-id"),
  ]);
  expect(() => movedFrom(newStack(), "old")).toThrow("takes a construct inside a stack");
});
