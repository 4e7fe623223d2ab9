// The steps of docs/refactoring.md, on a deployed cluster.
import { IamUser } from "@cdktf/provider-aws/lib/iam-user/index.js";
import type { TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { run } from "../../src/cli/run.js";
import { EksCluster, ExternalDns, KubernetesManifest, movedFrom, Vpc } from "../../src/index.js";
import { type Plan, type Sandbox, startSandbox, tool, type Workspace } from "../sandbox/index.js";
import { newApp, newStack } from "../support/synth.js";

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startSandbox({ kubernetes: true });
});
afterEach(() => vi.unstubAllEnvs());
afterAll(() => sandbox.stop());

type Stage = "first" | "renamed" | "split" | "finished";

function program(stage: Stage): { main: TerraformStack; addons: TerraformStack } {
  const app = newApp();
  const [main, addons] = [newStack({ app, id: "main" }), newStack({ app, id: "addons" })];
  const isSplit = stage === "split" || stage === "finished";
  const vpc = new Vpc(main, "vpc", {
    name: "net",
    azs: ["eu-west-1a", "eu-west-1b"],
    intraSubnets: ["10.0.1.0/24", "10.0.2.0/24"],
  });
  const [scope, id] = stage === "first" ? [main, "eks"] : [new Construct(main, "platform"), "cluster"];
  const cluster = new EksCluster(scope, id, {
    name: "prod",
    kubernetesVersion: "1.35",
    vpcId: vpc.vpcId,
    subnetIds: vpc.intraSubnets,
    endpointPublicAccess: true,
    enableClusterCreatorAdminPermissions: true,
    kmsKey: false,
    eksManagedNodeGroups: { system: {} },
  });
  if (stage === "renamed") movedFrom(cluster, "eks");

  const home = isSplit ? addons : main;
  new ExternalDns(home, "dns", {
    cluster,
    identity: "irsa",
    route53ZoneArns: ["arn:aws:route53:::hostedzone/Z1"],
  });
  const team = new Construct(home, isSplit ? "payments" : "team");
  if (stage === "split") movedFrom(team, "team");
  new KubernetesManifest(team, "namespace", {
    cluster,
    manifest: { apiVersion: "v1", kind: "Namespace", metadata: { name: "payments" } },
  });
  new IamUser(team, "deployer", { name: "payments" });
  if (stage === "first") {
    const manifest = {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: "dropped", namespace: "default" },
    };
    new KubernetesManifest(main, "dropped", { cluster, manifest });
  }
  return { main, addons };
}

const changes = ({ resource_changes }: Plan): string[] =>
  resource_changes
    .filter(
      ({ mode, type, change }) =>
        mode === "managed" && type !== "terraform_data" && change.actions[0] !== "no-op",
    )
    .map(({ address, change }) => `${change.actions.join()} ${address}`);

async function ids(...workspaces: Workspace[]): Promise<string[]> {
  const states = await Promise.all(workspaces.map((workspace) => workspace.state()));
  return states
    .flatMap(({ resources }) => resources)
    .filter(({ mode, type, name }) => mode === "managed" && type !== "terraform_data" && name !== "dropped")
    .flatMap(({ type, instances }) => instances.map(({ attributes }: any) => `${type} ${attributes.id}`))
    .sort();
}

/** Helm keeps each revision of a release in a Secret, so an upgrade would show too. */
async function uids(): Promise<string[]> {
  const paths = ["namespaces", "namespaces/external-dns/configmaps", "namespaces/external-dns/secrets"];
  const lists = await Promise.all(paths.map((path) => sandbox.kubernetesApi("GET", `/api/v1/${path}`)));
  return lists.flatMap(({ body }) =>
    body.items.map(({ metadata }: any) => `${metadata.name} ${metadata.uid}`),
  );
}

test("a renamed cluster, and an add-on and a team in another stack, keep every id and UID", async () => {
  const main = sandbox.workspace(program("first").main);
  await main.apply();
  const before = { ids: await ids(main), uids: await uids() };
  expect(before.uids.join()).toMatch(/payments .*external-dns-values .*external-dns\.v1 /);

  // The manifest that goes in the same change needs the provider's former alias.
  expect(changes(await main.update(program("renamed").main).plan())).toEqual([
    "delete kubectl_manifest.dropped",
  ]);
  await main.applySavedPlan();
  expect({ ids: await ids(main), uids: await uids() }).toEqual(before);

  const split = program("split");
  const addons = sandbox.workspace(split.addons);
  main.update(split.main);
  for (const [name, value] of Object.entries(sandbox.env)) vi.stubEnv(name, value);
  vi.stubEnv("TERRAFORM_BINARY_NAME", tool("terraform"));
  const move = ["move", "--from", main.directory, "--to", addons.directory];
  expect(await run(move)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("  helm_release.dns\n"),
  });
  expect(await ids(main)).toEqual(before.ids);
  expect(await run([...move, "--apply"])).toMatchObject({ exitCode: 0, stderr: "" });
  vi.unstubAllEnvs();

  for (const stack of [main, addons]) {
    expect(changes(await stack.plan())).toEqual([]);
    await stack.applySavedPlan();
  }
  expect({ ids: await ids(main, addons), uids: await uids() }).toEqual(before);
  expect(await ids(addons)).toHaveLength(6);
  expect(await addons.update(program("finished").addons).diff()).toBe("");
});
