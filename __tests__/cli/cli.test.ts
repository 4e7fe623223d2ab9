import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { version } from "../../package.json";
import { COMMANDS } from "../../src/cli/commands.js";
import { run } from "../../src/cli/run.js";
import { fileOf, stateOf } from "../state/files.js";

const cli = (line: string, ...more: string[]) => run([...line.split(" ").filter(Boolean), ...more]);
const outline = (stdout: string): string[] =>
  JSON.parse(stdout).steps.map((step: any) => `${step.component} ${step.from} ${step.to}`);

test.each(Object.keys(COMMANDS))("%s has --help, --version and --json", async (name) => {
  expect((await cli("--help")).stdout).toContain(`  ${name} `);
  expect(await cli(`${name} --help`)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("Usage:"),
  });
  expect((await cli(`${name} --version`)).stdout).toBe(`${version}\n`);
  const bare = await cli(`${name} --json`);
  expect(bare.exitCode).toBe(2);
  expect(JSON.parse(bare.stdout)).toEqual({ error: bare.stderr.trim() });
});

test.each([
  ["", "Usage:"],
  ["constructor", 'Unknown command "constructor"'],
  ["upgrade --kubernets 1.30", "Unknown option --kubernets. The options are --kubernetes"],
  ["upgrade --kubernetes", "--kubernetes needs a value"],
  ["upgrade --kubernetes --karpenter 1.0", "--kubernetes needs a value"],
  ["upgrade --kubernetes 1.29 --kubernetes 1.30", "given twice"],
  ["upgrade --kubernetes 1.29 1.30", 'Unexpected argument "1.30"'],
  ["upgrade --kubernetes 1.29-1.30", "FROM:TO"],
  ["upgrade --kubernetes 1.29:", "FROM:TO"],
  ["upgrade --karpenter 1.0:1.1:1.2", "FROM:TO"],
  ["upgrade --kubernetes 1.29 --cluster a", "no effect without --state"],
  ["review plan.json --markdown=yes", "takes no value"],
  ["review - --state -", "Only one file can come from standard input"],
  ["review plan.json --allow helm_release.a,helm_release.b", "is not an allowance"],
  ["review no-such-plan.json", "does not exist"],
])("%j exits with 2: %s", async (line, message) => {
  expect(await cli(line)).toEqual({ exitCode: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("upgrade prints numbered steps, and an impossible one exits with 1", async () => {
  const { exitCode, stdout } = await cli("upgrade --kubernetes 1.29:1.30 --karpenter 0.34.1:0.37.0");
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^1\. karpenter: 0\.34\.1 -> 0\.37\.0\n {3}Change: /);
  expect(stdout).toMatch(/^ +aws eks list-insights --cluster-name CLUSTER$/m);

  const downgrade = await cli("upgrade --kubernetes 1.30:1.29 --json");
  expect(downgrade.exitCode).toBe(1);
  expect(JSON.parse(downgrade.stdout)).toEqual({ steps: [], error: expect.stringContaining("downgrade") });
});

describe("upgrade --state", () => {
  const release = (cluster: string, version: string) => ({
    chart: "oci://public.ecr.aws/karpenter/karpenter",
    version,
    values: [`settings:\n  clusterName: ${cluster}\n`],
  });
  const prod = {
    "aws_eks_cluster.prod": { name: "prod", version: "1.32" },
    "aws_eks_node_group.old": { cluster_name: "prod", version: "1.31", ami_type: "AL2_x86_64" },
    "helm_release.crds": { chart: "karpenter-crd", version: "1.3.0" },
    "helm_release.prod": release("prod", "1.2.0"),
  };
  const both = {
    ...prod,
    "aws_eks_cluster.dev": { name: "dev", version: "1.35" },
    "helm_release.dev": release("dev", "1.9.2"),
  };
  const upgrade = (resources: Record<string, object>, flags: string) =>
    cli(`upgrade --json ${flags} --state`, fileOf(stateOf(resources)));

  test("reads the present versions, the nodes that lag and those on AL2", async () => {
    const { stdout } = await upgrade(prod, "--kubernetes 1.33 --karpenter 1.9");
    expect(outline(stdout).slice(0, 3)).toEqual([
      "nodes 1.31 1.32",
      "karpenter 1.2.0 1.9.2",
      "control-plane 1.32 1.33",
    ]);
    expect(stdout).toContain("move aws_eks_node_group.old to AL2023");
  });

  test("does not guess between two clusters", async () => {
    expect((await upgrade(both, "--kubernetes 1.36")).stderr).toContain(
      "(prod, dev). Choose one with --cluster",
    );
    expect((await upgrade(both, "--cluster qa")).stderr).toContain('no cluster named "qa"');
    expect(outline((await upgrade(both, "--kubernetes 1.36 --cluster dev")).stdout)[0]).toBe(
      "karpenter 1.9.2 1.14.1",
    );
  });

  test("takes FROM:TO for what the state lacks, and refuses one that contradicts it", async () => {
    const alone = { "helm_release.prod": release("prod", "1.2.0") };
    expect((await upgrade(alone, "--kubernetes 1.33")).stderr).toContain("Give --kubernetes FROM:1.33");
    expect(outline((await upgrade(alone, "--kubernetes 1.32:1.33")).stdout)).toContain(
      "control-plane 1.32 1.33",
    );
    expect((await upgrade(prod, "--kubernetes 1.31:1.33")).stderr).toContain("has kubernetes 1.32, not 1.31");
    expect((await upgrade({}, "")).stderr).toContain("no EKS cluster");
  });

  describe("with Karpenter in another stack", () => {
    const record = "/cdktf-aws-clusters/prod/karpenter-version";
    const clusterStack = (recorded?: string) => {
      const state: any = stateOf({
        "aws_eks_cluster.prod": { name: "prod", version: "1.33" },
        "aws_ssm_parameters_by_path.records": { names: recorded ? [record] : [], values: [recorded] },
      });
      state.resources[1].mode = "data";
      return fileOf(state);
    };
    const firstStep = async (flags: string, ...states: string[]) =>
      outline(
        (await cli(`upgrade --json ${flags}`, ...states.flatMap((path) => ["--state", path]))).stdout,
      )[0];

    test("finds it by the guard's record, and says that this may be out of date", async () => {
      expect(await firstStep("--kubernetes 1.34", clusterStack("1.5.8"))).toBe("karpenter 1.5.8 1.14.1");
      expect((await cli("upgrade --state", clusterStack("1.5.8"))).stdout).toMatch(
        /may be\s+out\s+of\s+date/,
      );
    });

    test("takes several states, and believes a release over a record", async () => {
      const addons = fileOf(stateOf({ "helm_release.prod": release("prod", "1.5.8") }));
      expect(await firstStep("--kubernetes 1.34", clusterStack("1.2.0"), addons, addons)).toBe(
        "karpenter 1.5.8 1.14.1",
      );
    });

    test.each(["1.5.8", "1.2.0", undefined])(
      "takes the guard's flags beside a record of %s",
      async (recorded) => {
        expect(await firstStep("--kubernetes 1.33:1.34 --karpenter 1.5.8", clusterStack(recorded))).toBe(
          "karpenter 1.5.8 1.14.1",
        );
        expect(await firstStep("--karpenter 1.5.8:1.9.2", clusterStack(recorded))).toBe(
          "karpenter 1.5.8 1.9.2",
        );
      },
    );
  });

  test("the real process reads UTF-16 from standard input and sets its exit code", () => {
    const main = join(__dirname, "../../src/cli/main.ts");
    const args = ["--import", "tsx", main, "upgrade", "--state", "-", "--kubernetes", "1.31"];
    const input = Buffer.from(`\uFEFF${JSON.stringify(stateOf(prod))}`, "utf16le");
    const { status, stdout } = spawnSync(process.execPath, args, { input });
    expect(String(stdout)).toContain("Kubernetes 1.32 to 1.31 is a downgrade");
    expect(status).toBe(1);
  });
});
