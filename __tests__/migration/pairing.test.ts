import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ExternalDns, HelmChart, KubernetesManifest } from "../../src/index.js";
import { isError } from "../../src/commands/migrate/findings.js";
import {
  addCluster,
  addKarpenter,
  addRke2,
  addVpc,
  DATABASE,
  eksProgram,
  oldCluster,
  oldEks,
  oldKarpenter,
  oldRelease,
  oldRke2,
  oldVpc,
  PASSWORD,
  type Resources,
  stateOf,
  TOKEN,
  under,
} from "./old-states.js";
import { findingsOf, jsonOf, migrate } from "./support.js";

const STACK = jsonOf(eksProgram);
const pairsOf = ({ report }: Awaited<ReturnType<typeof migrate>>) =>
  Object.fromEntries(report.paired.map(({ from, to }) => [from, to]));
const removedOf = (blocks: any): string[] => blocks.removed.map(({ from }: any) => from);

describe("the modules of an EKS cluster", () => {
  test("move, with the release imported again and the bookkeeping forgotten", async () => {
    const result = await migrate(stateOf(oldEks()), STACK, ...DATABASE);
    expect(findingsOf(result.report)).toEqual([]);
    expect(result.exitCode).toBe(0);
    expect(pairsOf(result)).toMatchObject({
      "module.vpc.aws_route_table.intra[0]": "aws_route_table.vpc__intra__0",
      "module.eks.aws_eks_cluster.this[0]": "aws_eks_cluster.eks",
      "module.karpenter.aws_iam_policy.controller[0]": "aws_iam_policy.karpenter__controller",
    });
    expect(result.blocks.import).toEqual([
      {
        to: "helm_release.karpenter__controller",
        id: "kube-system/karpenter",
        provider: "helm.eks__ecr-public",
      },
    ]);
    expect(removedOf(result.blocks)).toEqual([
      "helm_release.karpenter",
      "module.eks.module.eks_managed_node_group.module.user_data.null_resource.validate_cluster_service_cidr",
      "module.eks.time_sleep.this",
      "module.vpc.aws_route_table_association.database",
      "module.vpc.aws_subnet.database",
    ]);
    expect(JSON.stringify(result)).not.toContain(PASSWORD);
  });

  test("would lose what the stack lacks", async () => {
    const { exitCode, report } = await migrate(stateOf(oldEks()), STACK);
    expect(exitCode).toBe(1);
    expect(findingsOf(report).map(({ kind, address }) => `${kind} ${address}`)).toEqual(
      ["subnet", "route_table_association"].flatMap((type) =>
        [0, 1].map((index) => `destroy module.vpc.aws_${type}.database[${index}]`),
      ),
    );
  });

  test("pair alike whatever the calls are named, and in any order", async () => {
    const expected = (await migrate(stateOf(oldEks()), STACK)).blocks.moved.map(({ to }: any) => to);
    const call = fc.tuple(
      fc.constantFrom("a", "eks", "data", "my-call"),
      fc.constantFrom("", "[0]", '["x.y]"]', '["a=b"]'),
    );
    const path = fc
      .array(call, { maxLength: 2 })
      .map((calls) => calls.map(([name, key]) => `module.${name}${key}.`).join(""));
    await fc.assert(
      fc.asyncProperty(path, path, fc.boolean(), async (outer, inner, reverse) => {
        const modules = [
          under(`${outer}module.net`, oldVpc()),
          under(`${inner}module.c[2]`, oldCluster("prod")),
          under(`${outer}${inner}module.k`, oldKarpenter("prod")),
        ];
        const state = stateOf(...modules);
        if (reverse) state.resources.reverse();
        expect((await migrate(state, STACK)).blocks.moved.map(({ to }: any) => to)).toEqual(expected);
      }),
      { seed: 7, numRuns: 12 },
    );
  });

  describe("twice in one state", () => {
    const cell = (name: string) =>
      under(`module.cell["${name}"]`, {
        ...under("module.eks", oldCluster(name)),
        ...under("module.karpenter", oldKarpenter(name)),
        "helm_release.karpenter": oldRelease(),
      });
    const state = stateOf(under("module.vpc", oldVpc()), cell("blue"), cell("green"));
    const stack = jsonOf((scope) => {
      const { intraSubnets } = addVpc(scope);
      for (const name of ["green", "blue"])
        addKarpenter(scope, `${name}-karpenter`, addCluster(scope, name, name, intraSubnets));
    });

    test("each take their own roles, though the prefixes are the same", async () => {
      const pairs = Object.entries(pairsOf(await migrate(state, stack))).filter(([from]) =>
        from.includes("cell"),
      );
      expect(pairs).toHaveLength(38);
      for (const [from, to] of pairs) expect(to).toContain(from.includes("blue") ? ".blue" : ".green");
    });

    test("leave two releases of one name to --map", async () => {
      const { exitCode, report } = await migrate(state, stack, ...DATABASE);
      expect(exitCode).toBe(1);
      expect(findingsOf(report).map(({ kind }) => kind)).toEqual(["ambiguous", "ambiguous"]);
      expect(findingsOf(report)[0]?.message).toMatch(
        /green-karpenter__controller or .*blue-karpenter__controller could be .*"blue".* or .*"green"/,
      );
      // Without quotes, as a shell leaves it.
      const map = "module.cell[blue].helm_release.karpenter=helm_release.blue-karpenter__controller";
      const mapped = await migrate(state, stack, ...DATABASE, "--map", map);
      expect(mapped.exitCode).toBe(0);
      expect(pairsOf(mapped)['module.cell["green"].helm_release.karpenter']).toBe(
        "helm_release.green-karpenter__controller",
      );
    });
  });
});

describe("the user's own resources", () => {
  const own = (old: Resources, resource: object, more: object = {}, ...options: string[]) =>
    migrate(stateOf(old), { resource, ...more }, ...options);

  test("charts and manifests pair by what they are in the cluster", async () => {
    const stack = jsonOf((scope) => {
      const cluster = eksProgram(scope);
      new HelmChart(scope, "web", {
        cluster,
        name: "web",
        chart: "nginx",
        repository: "https://charts.test",
        version: "1.0.0",
      });
      const manifest = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a", namespace: "b" } };
      new KubernetesManifest(scope, "settings", { cluster, manifest });
      new ExternalDns(scope, "dns", { cluster, iamRole: false, version: "1.14.3" });
    });
    const old = {
      "helm_release.mine": { name: "web", namespace: "default", chart: "nginx", version: "1.0.0" },
      'kubectl_manifest.all["x"]': { api_version: "v1", kind: "ConfigMap", name: "a", namespace: "b" },
      'kubectl_manifest.all["y"]': { api_version: "v1", kind: "ConfigMap", name: "a", namespace: "c" },
      "module.addons.module.external_dns.helm_release.this[0]": {
        name: "external-dns",
        namespace: "external-dns",
        chart: "external-dns",
      },
    };
    const { blocks, report } = await migrate(stateOf(oldEks(), old), stack, ...DATABASE);
    expect(blocks.moved).toContainEqual({ from: "helm_release.mine", to: "helm_release.web" });
    expect(blocks.moved).toContainEqual({
      from: 'kubectl_manifest.all["x"]',
      to: "kubectl_manifest.settings",
    });
    expect(report.findings.filter(isError)).toMatchObject([
      { kind: "destroy", address: 'kubectl_manifest.all["y"]' },
      { kind: "cut-off", fix: { props: { "values.txtOwnerId": "default" } } },
    ]);
  });

  test("other types pair by name, through variables, count and for_each", async () => {
    const result = await own(
      {
        "aws_sns_topic.a": { name: "prod-0" },
        "aws_sns_topic.b": { name: "prod-1" },
        "aws_ecr_repository.api": { name: "api" },
      },
      {
        aws_sns_topic: { topics: { count: 2, name: "${var.env}-${count.index}" } },
        aws_ecr_repository: { all: { for_each: '${toset(["api"])}', name: "${each.key}" } },
      },
      { variable: { env: { default: "prod" } } },
    );
    expect(pairsOf(result)).toEqual({
      "aws_sns_topic.a": "aws_sns_topic.topics[0]",
      "aws_sns_topic.b": "aws_sns_topic.topics[1]",
      "aws_ecr_repository.api": 'aws_ecr_repository.all["api"]',
    });
  });

  test("a value that only a plan knows is a warning, and a module that stays is left alone", async () => {
    const { exitCode, report } = await own(
      {
        "aws_security_group.a": { name: "db", vpc_id: "vpc-1" },
        "module.vpc.aws_vpc.this[0]": { id: "vpc-1" },
      },
      { aws_security_group: { db: { name: "db", vpc_id: "${module.vpc.vpc_id}" } } },
      { module: { vpc: {} } },
    );
    expect(exitCode).toBe(0);
    expect(report.untouched).toEqual(["module.vpc.aws_vpc.this[0]"]);
    expect(findingsOf(report)).toMatchObject([
      { kind: "unchecked", address: "module.vpc", message: expect.stringContaining("only a plan can tell") },
      { kind: "unchecked", address: "aws_security_group.a", message: expect.stringContaining("vpc_id") },
    ]);
  });

  test.each([
    [
      "a release that keeps its address",
      { "helm_release.a": oldRelease() },
      { helm_release: { a: oldRelease({ repository_password: undefined }) } },
      "terraform state rm 'helm_release.a'",
    ],
    [
      "an old provider alias",
      { "aws_sns_topic.gone": { provider: 'provider["registry.terraform.io/hashicorp/aws"].virginia' } },
      { aws_vpc: { a: {} } },
      'alias "virginia"',
    ],
    [
      "a provider inside a module",
      { "aws_sns_topic.gone": { provider: 'module.m.provider["registry.terraform.io/hashicorp/aws"]' } },
      { aws_vpc: { a: {} } },
      "terraform state rm",
    ],
    [
      "a provider's fork",
      { "kubectl_manifest.a": { provider: 'provider["registry.terraform.io/gavinbunney/kubectl"]' } },
      { kubectl_manifest: { a: {} } },
      "replace-provider gavinbunney/kubectl alekc/kubectl",
    ],
  ])("%s needs a step by hand", async (_, old, resource, step) => {
    const terraform = { required_providers: { kubectl: { source: "alekc/kubectl" } } };
    const forget = "aws_sns_topic.gone" in old ? ["--forget", "aws_sns_topic.gone"] : [];
    const { exitCode, report } = await own(old, resource, { terraform }, ...forget);
    expect(exitCode).toBe(1);
    expect(report.findings.filter(isError)).toMatchObject([
      { kind: "blocked", message: expect.stringContaining(step) },
    ]);
  });
});

describe("--forget", () => {
  test("takes a module, with or without its key", async () => {
    const argo = {
      'module.argo["a"].module.chart.helm_release.this[0]': { name: "argo" },
      'module.argo["b"].aws_sns_topic.x': {},
    };
    const forgotten = async (address: string) =>
      (await migrate(stateOf(argo), STACK, "--forget", address)).report.forgotten.map((each) => each.address);
    expect(await forgotten("module.argo")).toEqual(Object.keys(argo));
    expect(await forgotten('module.argo["a"]')).toEqual(Object.keys(argo).slice(0, 1));
    await expect(forgotten("module.arg")).rejects.toThrow(
      "--forget module.arg names nothing in the old state. Did you mean module.argo?",
    );
  });

  test("of one instance does not take the others along", async () => {
    const { blocks } = await migrate(
      stateOf(oldEks()),
      STACK,
      "--forget",
      "module.vpc.aws_subnet.database[1]",
    );
    const { to } = blocks.moved.find(({ from }: any) => from === "module.vpc.aws_subnet.database[1]");
    expect(removedOf(blocks).filter((from) => from.includes("subnet"))).toEqual([to]);
  });

  test("of what a cluster stands on shows what would be replaced", async () => {
    const { report } = await migrate(stateOf(oldEks()), STACK, "--forget", "module.vpc");
    expect(report.findings.filter(isError)).toMatchObject([
      { kind: "replace", address: expect.stringContaining("aws_eks_node_group") },
    ]);
  });
});

test("two RKE2 clusters keep their own suffix, token, bucket and load balancer", async () => {
  const state = stateOf(
    under("module.one", oldRke2("east", "x7k")),
    under("module.two", oldRke2("west", "b2m")),
  );
  const stack = jsonOf((scope) => {
    for (const name of ["west", "east"])
      addRke2(scope, name, name, { [name]: { separateAgentToken: false } });
  });
  const result = await migrate(state, stack);
  expect(result.report.findings.filter(isError)).toEqual([]);
  expect(pairsOf(result)).toMatchObject({
    "module.one.random_string.uid": "random_string.east__suffix",
    "module.two.random_password.token": "random_password.west__token",
    "module.one.module.statestore.aws_s3_bucket.bucket": "aws_s3_bucket.east__state",
    "module.two.module.cp_lb.aws_lb.controlplane": "aws_lb.west__controlplane",
  });
  expect(removedOf(result.blocks)).toEqual(
    ["one", "two"].flatMap((call) => [
      `module.${call}.aws_iam_role_policy.get_token`,
      `module.${call}.module.statestore.aws_s3_bucket_acl.acl`,
    ]),
  );
  const needed = result.report.neededRights.find(({ cluster }) => cluster === "east-x7k");
  expect(JSON.stringify(needed?.server)).toContain("arn:aws:s3:::east-x7k-rke2/election.json");
  expect(JSON.stringify(result)).not.toContain(TOKEN);
});
