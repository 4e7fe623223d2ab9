// What the constructs keep by themselves, on one deployed cluster. The steps run in order.
import { DataResource, TerraformStack, TerraformVariable } from "cdktf";
import { Construct } from "constructs";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { ExternalSecrets, HelmChart, KubernetesManifest, Vpc } from "../../src/index.js";
import { guardCrds } from "../../src/kubernetes/kept-crds.js";
import { Site } from "../../src/terraform/site.js";
import { newCluster, newKarpenter } from "../karpenter/support.js";
import { type Sandbox, startSandbox, workspace, type Workspace } from "../sandbox/index.js";
import { newApp, newStack } from "../support/synth.js";
import { PLAIN_CHART } from "./fixtures.js";

const SECRETS = [
  "Xy,z=1",
  "p\\q",
  "123456",
  "ab,cd",
  "{a}",
  "null",
  "end\\",
  ' "${x}" %{y} $0\n',
  "",
  "\uFEFFé😀",
];
const DECOMPOSED = "e\u0301";
const POOL = "/apis/karpenter.sh/v1/nodepools/default";
const SYNCED = "/apis/external-secrets.io/v1/namespaces/payments/externalsecrets";

function program({
  namespace = "first",
  team = "payments",
  size = 2,
  hasAddons = true,
} = {}): TerraformStack {
  const stack = newStack();
  const vpc = new Vpc(stack, "vpc", { name: "prod", azs: ["eu-west-1a", "eu-west-1b"] });
  const cluster = newCluster(stack, {
    vpcId: vpc.vpcId,
    subnetIds: vpc.privateSubnets,
    kmsKey: false,
    eksManagedNodeGroups: { system: { minSize: size, desiredSize: size, maxSize: size + 1 } },
  });
  const manifest = { apiVersion: "v1", kind: "Namespace", metadata: { name: team } };
  new KubernetesManifest(stack, "team", { cluster, manifest });
  const tokens = SECRETS.map((_, index) => new TerraformVariable(stack, `s${index}`, { type: "string" }));
  new HelmChart(stack, "app", {
    cluster,
    ...PLAIN_CHART,
    values: { team, marked: "\uFEFFtext" },
    setSensitive: { old: "ab,cd" },
    secretValues: Object.fromEntries([
      ...SECRETS.map((secret, index) => [`written[${index}]`, secret]),
      ...tokens.map(({ stringValue }, index) => [`tokens[${index}]`, stringValue]),
      ["a\\.b.c", DECOMPOSED],
    ]),
  });
  if (!hasAddons) return stack;
  new ExternalSecrets(stack, "secrets", { cluster, namespace, wait: false });
  const karpenter = newKarpenter(stack, { cluster, namespace, queue: false, wait: false });
  const nodeClass = karpenter.addNodeClass("default", { amiSelectorTerms: [{ alias: "al2023@latest" }] });
  karpenter.addNodePool("default", nodeClass, { template: { spec: { requirements: [] } } });
  return stack;
}

describe("a deployed cluster", { timeout: 900_000 }, () => {
  const variables = Object.fromEntries(SECRETS.map((secret, index) => [`s${index}`, secret]));
  let sandbox: Sandbox;
  let terraform: Workspace;
  const uid = async (path: string): Promise<string> => {
    const { status, body } = await sandbox.kubernetesApi("GET", path);
    expect([path, status]).toEqual([path, 200]);
    return body.metadata.uid;
  };

  beforeAll(async () => {
    sandbox = await startSandbox({ kubernetes: true });
    terraform = sandbox.workspace(program());
    await terraform.apply({ variables });
    const object = { apiVersion: "external-secrets.io/v1", kind: "ExternalSecret", metadata: { name: "db" } };
    // With `wait: false`, the apply can end before the chart's CRDs are established.
    await sandbox.cluster().untilServed(SYNCED);
    await sandbox.cluster().write("POST", SYNCED, object);
  }, 900_000);
  afterAll(() => sandbox.stop());

  it("gets its secrets unchanged", async () => {
    expect(await sandbox.releaseValues("default", "plain")).toEqual({
      team: "payments",
      marked: "\uFEFFtext",
      old: "ab,cd",
      written: SECRETS,
      tokens: SECRETS,
      "a.b": { c: DECOMPOSED },
    });
  });

  it("has a plan that says what to do about a minimum above the present size, and prints no secret", async () => {
    terraform.update(program({ size: 3, team: "billing" }));
    const { stdout, stderr } = await terraform.run(["plan", "-no-color", "-input=false"], {
      allowFailure: true,
    });
    expect(stderr.replace(/\s+/g, " ")).toMatch(
      /present size of 2.*--cluster-name prod --nodegroup-name system-\w+ --scaling-config minSize=3,maxSize=4,desiredSize=3/,
    );
    expect(stdout + stderr).not.toContain("z=1");
  });

  it("keeps its pools, its namespaces and users' objects when namespaces change", async () => {
    const uids = () => Promise.all([POOL, `${SYNCED}/db`, "/api/v1/namespaces/payments"].map(uid));
    const before = await uids();
    terraform.update(program({ namespace: "second", team: "billing" }));
    const { stdout } = await terraform.run(["apply", "-auto-approve", "-no-color", "-parallelism=40"]);
    expect(stdout).toContain("helm_release.karpenter__crds must be replaced");
    expect(stdout).toContain("helm_release.app will be updated in-place");
    expect(stdout).not.toContain("z=1");
    expect(await uids()).toEqual(before);
  });

  it("keeps users' objects when the add-ons are removed", async () => {
    const pool = {
      apiVersion: "karpenter.sh/v1",
      kind: "NodePool",
      metadata: { name: "default-2" },
      spec: { template: { spec: { nodeClassRef: { name: "mine" }, requirements: [] } } },
    };
    await sandbox.cluster().write("POST", "/apis/karpenter.sh/v1/nodepools", pool);
    await terraform.update(program({ team: "billing", hasAddons: false })).apply({ variables });
    await Promise.all([`${POOL}-2`, `${SYNCED}/db`].map(uid));
  });
});

it("a plan that would replace the release of a chart too old to keep its CRDs fails", async () => {
  const release = (namespace: string, version = "1.1.0"): TerraformStack => {
    const stack = new TerraformStack(newApp(), "test");
    const site = new Site(new Construct(stack, "old"));
    const chart = { chart: "crds", name: "crds", namespace, version, values: {} };
    site.resource(DataResource, [], { checks: guardCrds(site, { since: "1.2" }, chart, "keepCrds") });
    return stack;
  };
  const terraform = workspace(release("first"));
  await terraform.apply();
  expect(await terraform.update(release("first", "1.1.5")).diff()).toBe("");
  expect(await terraform.update(release("second")).planError()).toMatch(
    /would replace the release first\/crds with second\/crds.*set keepCrds to false/,
  );
});
