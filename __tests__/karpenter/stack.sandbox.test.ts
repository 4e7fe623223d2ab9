// The stack `karpenter` from its first deploy to its destroy, with the cdktf command line. The steps run in order.
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { type Sandbox, startSandbox } from "../sandbox/index.js";
import { differencesFrom } from "./reference-state.js";

const ROOT = join(__dirname, "../..");
const REFERENCE = join(ROOT, "../shared/reference/karpenter-v21.tfstate");
const SOURCE = readFileSync(join(ROOT, "stacks/karpenter.ts"), "utf8");
const NODE_CLASS = "/apis/karpenter.k8s.aws/v1/ec2nodeclasses/default";
const NODE_POOL = "/apis/karpenter.sh/v1/nodepools/default";
const MAIN = `
  import { App } from "cdktf";
  import { KarpenterStack } from "./karpenter.js";
  const app = new App();
  new KarpenterStack(app, "karpenter");
  app.synth();`;

describe("the stack karpenter", { timeout: 900_000 }, () => {
  let sandbox: Sandbox;
  let project: string;
  const cdktf = (command: string) =>
    sandbox.run("cdktf", [command, "karpenter", "--auto-approve"], { cwd: project });
  const terraform = (...args: string[]) =>
    sandbox.run("terraform", ["-chdir=cdktf.out/stacks/karpenter", ...args, "-no-color"], {
      cwd: project,
      allowFailure: true,
    });
  const state = () => JSON.parse(readFileSync(join(project, "terraform.karpenter.tfstate"), "utf8"));
  const get = (path: string) => sandbox.kubernetesApi("GET", path);
  const setFinalizers = (finalizers: string[]) =>
    sandbox.cluster().write("PATCH", NODE_CLASS, { metadata: { finalizers } });
  const list = (path: string) => sandbox.cluster().list(path);
  const nodesOf = async (selector: string) =>
    (await list(`/api/v1/pods?labelSelector=${selector}&fieldSelector=status.phase=Running`)).map(
      ({ spec }) => spec.nodeName,
    );

  beforeAll(async () => {
    sandbox = await startSandbox({ kubernetes: true });
    project = join(sandbox.directory, "project");
    mkdirSync(project);
    symlinkSync(join(ROOT, "node_modules"), join(project, "node_modules"));
    const app = `node_modules/.bin/tsx --tsconfig "${join(ROOT, "tsconfig.json")}" main.ts`;
    writeFileSync(
      join(project, "cdktf.json"),
      JSON.stringify({ language: "typescript", app, sendCrashReports: "false" }),
    );
    writeFileSync(join(project, "main.ts"), MAIN);
    writeFileSync(join(project, "karpenter.ts"), SOURCE);
  });
  afterAll(() => sandbox.stop());

  it("is created by one deploy, with its objects in the cluster", async () => {
    await cdktf("deploy");
    expect((await terraform("validate")).code).toBe(0);
    const { outputs } = state();
    expect(Object.keys(outputs)).toHaveLength(45);
    expect((await get(NODE_CLASS)).body.spec).toMatchObject({
      role: "ex-karpenter",
      securityGroupSelectorTerms: [{ id: outputs.node_security_group_id.value }],
      subnetSelectorTerms: Array(3).fill({ id: expect.stringMatching(/^subnet-/) }),
    });
    expect((await get(NODE_POOL)).body.spec.template.spec.nodeClassRef.name).toBe("default");
    expect((await get("/apis/apps/v1/namespaces/default/deployments/inflate")).status).toBe(200);
    expect((await sandbox.releaseValues("kube-system", "karpenter")).settings).toEqual({
      clusterName: "ex-karpenter",
      clusterEndpoint: sandbox.clusterEndpoint,
      interruptionQueue: "Karpenter-ex-karpenter",
    });
    expect(Object.keys(outputs.karpenter_event_rules.value)).toHaveLength(5);
  });

  it.skipIf(!existsSync(REFERENCE))(
    "holds what the Terraform module's example holds, and its additions",
    () => {
      const reference = JSON.parse(readFileSync(REFERENCE, "utf8"));
      const { missing, added } = differencesFrom(reference, state());
      // The two tags are the example's links to its own repository.
      expect(missing).toEqual(["aws_ec2_tag {}", "aws_ec2_tag {}", "null_resource {}", "time_sleep {}"]);
      const additions = [
        /^aws_cloudwatch_event_rule .*CRInterruption/,
        /^aws_cloudwatch_event_target /,
        /^aws_iam_policy .*Discovery/,
        /^aws_iam_policy .*InstanceProfiles/,
        /^aws_iam_role_policy_attachment .*Discovery/,
        /^aws_iam_role_policy_attachment .*InstanceProfiles/,
        /^aws_ssm_parameter .*karpenter-version/,
        /^helm_release .*karpenter-crd/,
        ...Array(3).fill(/^kubectl_manifest /),
        /^terraform_data /,
      ];
      expect(added).toEqual(additions.map((pattern) => expect.stringMatching(pattern)));
    },
  );

  it("runs Karpenter on two nodes, which launches one for pods that fit nowhere", async () => {
    expect(new Set(await nodesOf("app.kubernetes.io/name=karpenter")).size).toBe(2);
    await sandbox.kubectl("scale", "deployment", "inflate", "--replicas=5");
    await sandbox.kubectl("rollout", "status", "deployment", "inflate", "--timeout=5m");
    const launched = await list("/api/v1/nodes?labelSelector=karpenter.sh/nodepool=default");
    expect(launched).toHaveLength(1);
    expect(await nodesOf("app=inflate")).toContain(launched[0].metadata.name);
  });

  it("plans nothing after the token has rotated", async () => {
    await sandbox.rotateToken();
    const { code, stdout, stderr } = await terraform("plan", "-detailed-exitcode");
    expect(code, stdout.slice(-3000) + stderr).toBe(0);
  });

  it("upgrades both charts after it has rotated again", async () => {
    await sandbox.rotateToken();
    writeFileSync(join(project, "karpenter.ts"), SOURCE.replace('version: "1.14.1"', 'version: "1.14.2"'));
    await cdktf("deploy");
    const { stdout } = await sandbox.run("helm", [
      "--kubeconfig",
      sandbox.kubeconfig,
      "list",
      "-A",
      "-o",
      "json",
    ]);
    expect(JSON.parse(stdout).map(({ chart }: any) => chart)).toEqual([
      "karpenter-1.14.2",
      "karpenter-crd-1.14.2",
    ]);
  });

  it("keeps all that Karpenter needs while a node drains and its class is held, and then leaves nothing", async () => {
    await sandbox.rotateToken();
    // A pod that may not be disrupted holds its node, and the node holds its pool.
    const annotations = JSON.stringify({ annotations: { "karpenter.sh/do-not-disrupt": "true" } });
    const spec = JSON.stringify({ nodeSelector: { "karpenter.sh/nodepool": "default" } });
    const overrides = `--overrides={"metadata": ${annotations}, "spec": ${spec}}`;
    await sandbox.kubectl("run", "batch", "--image=batch", overrides);
    await sandbox.kubectl("wait", "pod/batch", "--for=condition=Ready", "--timeout=5m");
    await setFinalizers(["example.com/held"]);
    const before = (await sandbox.leftovers()).filter((item) => !item.includes("the Karpenter node"));
    const destroy = cdktf("destroy");
    const untilHeld = (path: string) => {
      const isHeld = async () => expect((await get(path)).body.metadata.deletionTimestamp).toBeDefined();
      return Promise.race([destroy, vi.waitFor(isHeld, { timeout: 600_000, interval: 1000 })]);
    };
    await untilHeld(NODE_POOL);
    expect(await nodesOf("run=batch")).toHaveLength(1);
    await sandbox.kubectl("delete", "pod", "batch");
    await untilHeld(NODE_CLASS);
    // Time for Terraform to go on, if it would.
    await new Promise((resume) => setTimeout(resume, 10_000));

    expect((await get(NODE_POOL)).status).toBe(404);
    expect(await sandbox.releaseValues("kube-system", "karpenter")).toHaveProperty("settings");
    const after = await sandbox.leftovers();
    const gone = before.filter((item) => !after.includes(item));
    // With Pod Identity nothing needs the OIDC provider.
    expect(gone.filter((item) => !/karpenter-version|oidc-provider/.test(item))).toEqual([]);

    await setFinalizers([]);
    await destroy;
    expect(await sandbox.leftovers()).toEqual([]);
    expect(state().resources).toEqual([]);
    expect(await list("/api/v1/nodes")).toEqual([]);
    expect((await get(NODE_CLASS)).status).toBe(404);
  });
});
