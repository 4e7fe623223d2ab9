// The steps of docs/migrating.md, with real Terraform on both sides.
import type { TerraformStack } from "cdktf";
import { afterAll, beforeAll, expect, test } from "vitest";
import { KubernetesManifest, Migration } from "../../src/index.js";
import { type Sandbox, startSandbox } from "../sandbox/index.js";
import { configMap, oldEksConfiguration, oldRke2Configuration } from "./old-configurations.js";
import { addRke2, eksProgram } from "./old-states.js";
import { jsonOf, migrate, type Program, stackOf } from "./support.js";

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startSandbox({ kubernetes: true });
});
afterAll(() => sandbox.stop());

async function applied(configuration: object): Promise<any> {
  const terraform = sandbox.workspace(configuration);
  await terraform.apply();
  return terraform.state();
}

function including(file: string, program: Program): TerraformStack {
  const stack = stackOf(program);
  new Migration(stack, "migration", { file });
  return stack;
}

const attributesOf = (state: any, type: RegExp): any[] =>
  state.resources
    .filter((resource: any) => resource.mode === "managed" && type.test(resource.type))
    .flatMap(({ instances }: any) => instances.map(({ attributes }: any) => attributes));

test.concurrent("an EKS cluster whose chart password has expired moves with nothing replaced", async () => {
  const program: Program = (stack) => {
    const v20 = { enableMonitoring: true, metadataOptions: { httpPutResponseHopLimit: 2 } };
    const cluster = eksProgram(stack, { "eks/node-group/system": v20 });
    new KubernetesManifest(stack, "settings", { cluster, manifest: configMap("kept") });
  };
  const old = await applied(oldEksConfiguration());
  await sandbox.rotateToken();

  // One subnet is forgotten alone, which takes a move first. The other is left to be destroyed.
  const subnet = (index: number): string => `module.network.aws_subnet.database[${index}]`;
  const forget = [subnet(0), 'kubectl_manifest.all["left"]'].flatMap((address) => ["--forget", address]);
  const { file, report } = await migrate(old, jsonOf(program), ...forget);
  const problems = report.findings.filter(({ kind }) => kind !== "notice");
  expect(problems).toMatchObject([{ kind: "destroy", address: subnet(1) }]);

  const terraform = sandbox.workspace(including(file, program), { state: old });
  const earlier = (await sandbox.awsCalls()).length;
  await terraform.apply();
  const state = await terraform.state();
  const actions = (await sandbox.awsCalls()).slice(earlier).map(({ action }) => action);

  const ids = new Set(attributesOf(state, /^aws_/).map(({ id }) => id));
  expect(attributesOf(old, /^aws_/).filter(({ id }) => !ids.has(id))).toMatchObject([
    { cidr_block: "10.0.8.0/24" },
    { cidr_block: "10.0.9.0/24" },
  ]);
  expect(actions.filter((action) => /^(delete|detach)/i.test(action))).toEqual(["DeleteSubnet"]);
  expect(attributesOf(state, /^aws_launch_template$/)).toMatchObject([{ latest_version: 1 }]);
  expect(JSON.stringify(state)).not.toContain(attributesOf(old, /^helm_release$/)[0].repository_password);
  // The controller's old policy shrinks only once its two new ones are attached.
  const untilShrunk = actions.slice(0, actions.indexOf("CreatePolicyVersion"));
  expect(untilShrunk.filter((action) => action === "AttachRolePolicy")).toHaveLength(2);

  const read = async (path: string) => (await sandbox.kubernetesApi("GET", path)).body;
  expect((await read("/api/v1/namespaces/default/configmaps/left")).metadata.name).toBe("left");
  const crd = await read("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/nodepools.karpenter.sh");
  expect(crd.metadata.annotations["meta.helm.sh/release-name"]).toBe("karpenter-crd");

  await sandbox.rotateToken();
  expect(await terraform.update(stackOf(program)).diff()).toBe("");
});

test.concurrent("an RKE2 cluster keeps its suffix, token and bucket", async () => {
  const program: Program = (stack) =>
    addRke2(stack, "rke2", "edge", { rke2: { separateAgentToken: false, iamInstanceProfile: undefined } });
  const old = await applied(oldRke2Configuration());
  const { exitCode, file } = await migrate(old, jsonOf(program));
  expect(exitCode).toBe(0);

  const plan = await sandbox.workspace(including(file, program), { state: old }).plan();
  const known = plan.resource_changes.filter(({ mode, change }) => mode === "managed" && change.before);
  expect(Object.fromEntries(known.map(({ type, change }) => [type, change.actions.join()]))).toEqual({
    random_string: "no-op",
    random_password: "no-op",
    aws_iam_role: "update",
    aws_s3_bucket: "update",
    aws_s3_bucket_acl: "forget",
    aws_s3_object: "update",
  });
  expect(known.find(({ type }) => type === "aws_s3_object")?.change.after.content).toBe(
    attributesOf(old, /^random_password$/)[0].result,
  );
});
