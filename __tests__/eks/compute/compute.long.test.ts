import { cpSync, mkdtempSync, writeFileSync } from "node:fs";
import { spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import path from "node:path";
import { App, DataResource, TerraformOutput, Token, type TerraformStack } from "cdktf";
import fc from "fast-check";
import { parse as parseToml } from "smol-toml";
import { afterAll, beforeAll, expect, it } from "vitest";
import { parse as parseYaml } from "yaml";
import { EksCluster, Vpc } from "../../../src/index.js";
import { tf } from "../../../src/terraform/expressions/expression.js";
import { startSandbox, tool, type Plan, type Sandbox, type Workspace } from "../../sandbox/index.js";
import { newStack, variable } from "../../support/synth.js";
import { EVERY_PROP, TEMPLATE_FILE } from "./every-prop.js";
import { ADD, decoded, mimeParts, plainCluster, type Kind } from "./support.js";

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
});
afterAll(() => sandbox.stop());

const stackWithFiles = (): TerraformStack =>
  newStack({ app: new App({ outdir: mkdtempSync(path.join(tmpdir(), "compute-")) }) });

/** A workspace that also has the files that synth ships with the stack. */
function workspaceWithFiles(stack: TerraformStack): Workspace {
  const terraform = sandbox.workspace(stack);
  const app = App.of(stack);
  app.synth();
  cpSync(path.join(app.outdir, "stacks", stack.node.id, "assets"), path.join(terraform.directory, "assets"), {
    recursive: true,
  });
  return terraform;
}

function planned(plan: Plan, type: string, key: string): any {
  return plan.resource_changes.find((change) => change.type === type && change.name.endsWith(`__${key}`))!
    .change.after;
}

function addEveryProp(stack: TerraformStack, convert: (value: any) => any): void {
  const { node, ...attributes } = plainCluster(stack, {}, "plain");
  const cluster = plainCluster(stack, convert(attributes));
  for (const [kind, configurations] of Object.entries(EVERY_PROP)) {
    for (const [key, options] of Object.entries(configurations)) {
      const group = ADD[kind as Kind](cluster, `${kind}-${key}`, convert(options));
      new TerraformOutput(stack, `${kind}-${key}`, { value: group.outputs });
    }
  }
}

it("plans configurations that together use every prop", async () => {
  const stack = stackWithFiles();
  addEveryProp(stack, (value) => value);
  const plan = await workspaceWithFiles(stack).plan();

  expect(planned(plan, "aws_eks_node_group", "managed-efa").release_version).toBe("1.32.0-20260101");
  expect(planned(plan, "aws_eks_node_group", "managed-bare")).toMatchObject({
    release_version: "1.32-2026.01.01",
    disk_size: 50,
  });
  const cards = planned(plan, "aws_launch_template", "managed-efa").network_interfaces;
  expect(cards).toHaveLength(32);
  expect(
    cards
      .slice(0, 4)
      .map((card: any) => `${card.network_card_index} ${card.device_index} ${card.interface_type}`),
  ).toEqual(["0 0 efa", "1 1 efa-only", "2 1 efa", "3 1 efa-only"]);
  const plainCards = planned(plan, "aws_launch_template", "managed-plain-efa").network_interfaces;
  expect(plainCards).toEqual(
    Array(4).fill(expect.objectContaining({ interface_type: "efa", security_groups: ["sg-node"] })),
  );
});

it("plans them with every id, version, number and list unknown", async () => {
  const stack = stackWithFiles();
  const later = new DataResource(stack, "later", {});
  const unknown = (value: unknown) => tf`[${value}][${later.id} == "" ? 1 : 0]`;
  // These decide what exists, or the provider itself refuses an unknown value.
  const literalOnly = /^(amiType|ipFamily|userDataTemplatePath|tagSpecifications|region|timeouts)$/;
  const convert = (value: any): any => {
    if (typeof value === "string") return tf`tostring(${unknown(value)})`.asString;
    if (typeof value === "number") return tf`tonumber(${unknown(value)})`.asNumber;
    if (typeof value !== "object") return value;
    if (!Array.isArray(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, literalOnly.test(key) ? item : convert(item)]),
      );
    if (typeof value[0] === "number") return Token.asNumberList(unknown(value));
    return typeof value[0] === "string" ? unknown(value).asList : value.map(convert);
  };
  addEveryProp(stack, convert);
  const plan = await workspaceWithFiles(stack).plan();

  const groups = plan.resource_changes.filter(({ type }) => type === "aws_eks_node_group");
  expect(groups).toHaveLength(Object.keys(EVERY_PROP.managed).length);
  for (const { change } of groups)
    expect(change.after_unknown).toMatchObject({ cluster_name: true, subnet_ids: true });
});

it("delivers user data that parses, with the user's text byte for byte", async () => {
  const stack = stackWithFiles();
  const token = (name: string, value: string): string => variable(stack, name, value).stringValue;
  const cluster = plainCluster(stack, {
    clusterName: token("name", "prod"),
    clusterServiceCidr: token("cidr", "fd30:1c53::/108"),
    ipFamily: "ipv6",
  });
  const pieces = fc.constantFrom(
    "${",
    "%{",
    "$${",
    "%%{",
    "}",
    "$",
    "%",
    "\\",
    '"',
    "'",
    "\n",
    "\r\n",
    "\t",
    "~",
    "é☃",
    "a",
    " ",
    "-1",
  );
  const generated = fc
    .sample(fc.array(pieces, { minLength: 1, maxLength: 12 }), { seed: 3, numRuns: 150 })
    .map((text) => text.join(""));
  const between = token("between", "from a token");
  const script = 'A="it\'s" B=\'say "hi" \\n\'\necho "${A} $B %{ if x } $${A} \\\\"\n';
  const settings = '"max-pods" = 20\n[settings]\nmotd = "${HOME} %{x} \\"quoted\\""\n';
  const groups = {
    al2023: {
      cloudinitPreNodeadm: [{ content: script, contentType: "text/x-shellscript" }],
      cloudinitPostNodeadm: [{ content: generated.join(between) }],
    },
    al2: {
      amiType: "AL2_x86_64",
      preBootstrapUserData: `${script}echo '${between}'`,
      postBootstrapUserData: script,
      bootstrapExtraArgs: "--kubelet-extra-args '--max-pods=20'",
    },
    bottlerocket: {
      amiType: "BOTTLEROCKET_x86_64",
      bootstrapExtraArgs: settings,
      additionalClusterDnsIps: ["fd00::53"],
    },
    windows: {
      amiType: "WINDOWS_CORE_2022_x86_64",
      preBootstrapUserData: script,
      postBootstrapUserData: script,
    },
    template: {
      amiType: "AL2_x86_64",
      userDataTemplatePath: TEMPLATE_FILE,
      preBootstrapUserData: script,
      postBootstrapUserData: "done",
      bootstrapExtraArgs: "-x",
    },
  };
  const ipv4Cluster = plainCluster(stack, { clusterName: cluster.clusterName }, "ipv4");
  for (const [key, options] of Object.entries(groups))
    ADD.self(key === "windows" ? ipv4Cluster : cluster, key, options);
  const plan = await workspaceWithFiles(stack).plan();
  const userData = (key: string): string => decoded(planned(plan, "aws_launch_template", key).user_data);

  const [before, nodeConfig, after] = mimeParts(userData("al2023"));
  expect(before).toEqual({ type: "text/x-shellscript", content: script });
  expect(after.content).toBe(generated.join("from a token"));
  expect(nodeConfig.type).toBe("application/node.eks.aws");
  expect(parseYaml(nodeConfig.content).spec.cluster).toEqual({
    name: "prod",
    apiServerEndpoint: "https://api.example.com",
    certificateAuthority: "Q0E=",
    cidr: "fd30:1c53::/108",
  });

  expect(userData("al2")).toContain(`set -e\n${script}echo 'from a token'\nB64_CLUSTER_CA=Q0E=\n`);
  expect(userData("al2")).toContain(`--ip-family ipv6 --service-ipv6-cidr fd30:1c53::/108\n${script}`);
  const file = path.join(sandbox.directory, "al2.sh");
  writeFileSync(file, userData("al2"));
  expect(spawnSync("bash", ["-n", file]).status).toBe(0);
  expect(spawnSync(tool("shellcheck"), ["--severity=warning", file], { encoding: "utf8" })).toMatchObject({
    stdout: "",
    status: 0,
  });

  expect(parseToml(userData("bottlerocket")).settings).toEqual({
    motd: '${HOME} %{x} "quoted"',
    kubernetes: {
      "cluster-name": "prod",
      "api-server": "https://api.example.com",
      "cluster-certificate": "Q0E=",
      "cluster-dns-ip": ["fd30:1c53::a", "fd00::53"],
      "max-pods": 20,
    },
  });

  expect(userData("windows")).toContain(
    `<powershell>\n${script}[string]$EKSBinDir = "$env:ProgramFiles\\Amazon\\EKS"\n`,
  );
  expect(userData("windows")).toContain(`HResult }\n${script}</powershell>\n`);
  expect(userData("template")).toBe(
    `#!/bin/bash\n${script}\njoin prod https://api.example.com Q0E= ipv6 fd30:1c53::/108 ["fd30:1c53::a"] -x true\ndone\n`,
  );
});

it("checks tokens at plan, by the prop's name", async () => {
  const stack = newStack();
  const cluster = plainCluster(stack);
  const text = (name: string, value: string): string => variable(stack, name, value).stringValue;
  const iamRole = { existing: "arn:aws:iam::123456789012:role/nodes" };
  const groups = {
    sizes: { minSize: variable(stack, "min", 2).numberValue },
    skew: { kubernetesVersion: text("ahead", "1.33") },
    label: { labels: { tier: text("tier", "not valid") } },
    big: { userData: text("big", "x".repeat(16_385)) },
    fits: { userData: text("fits", "x".repeat(16_384)) },
  };
  for (const [key, options] of Object.entries(groups))
    ADD.managed(cluster, key, { ...options, iamRole }, "groups");
  const newer = plainCluster(stack, { kubernetesVersion: text("minor", "1.33") }, "newer");
  ADD.managed(newer, "old", { amiType: "AL2_x86_64", iamRole }, "groups");
  const errors = await sandbox.workspace(stack).planError();

  expect(errors).toContain("[test/newer] groups.old.amiType is Amazon Linux 2");
  expect(errors.match(/\[test\/eks\] \S+/g)?.sort()).toEqual(
    ["big.userData", "label.labels.tier", "sizes.minSize", "skew.kubernetesVersion"].map(
      (prop) => `[test/eks] groups.${prop}`,
    ),
  );
});

it("deploys each kind of compute, changes a desired size only when told to, and leaves nothing", async () => {
  const build = (size: number): TerraformStack => {
    const stack = newStack();
    const vpc = new Vpc(stack, "vpc", {
      name: "compute",
      enableNatGateway: false,
      privateSubnets: ["10.0.0.0/24", "10.0.1.0/24"],
    });
    const sizes = { minSize: size, desiredSize: size };
    const following = { ...sizes, ignoreDesiredSizeChanges: false };
    new EksCluster(stack, "eks", {
      name: "compute",
      kubernetesVersion: "1.35",
      vpcId: vpc.vpcId,
      subnetIds: vpc.privateSubnets,
      kmsKey: false,
      addons: { "vpc-cni": {} },
      eksManagedNodeGroups: { scaled: { desiredSize: size, maxSize: size + 2 }, fixed: following },
      selfManagedNodeGroups: {
        own: { ...following, securityGroup: { ingressRules: { ssh: { fromPort: 22, self: true } } } },
      },
      fargateProfiles: { pods: { selectors: [{ namespace: "pods" }] } },
    });
    return stack;
  };
  const terraform = sandbox.workspace(build(1));
  await terraform.apply();

  const plan = await terraform.update(build(2)).plan();
  const changed = plan.resource_changes.filter(({ change }) => change.actions[0] !== "no-op");
  expect(changed.map(({ name, change }) => `${change.actions} ${name.split("__").at(-1)}`).sort()).toEqual([
    "update fixed",
    "update own",
    "update scaled",
  ]);
  expect(planned(plan, "aws_eks_node_group", "scaled").scaling_config[0]).toMatchObject({
    max_size: 4,
    desired_size: 1,
  });
  expect(planned(plan, "aws_eks_node_group", "fixed").scaling_config[0]).toMatchObject({
    min_size: 2,
    desired_size: 2,
  });
  expect(planned(plan, "aws_autoscaling_group", "own")).toMatchObject({ min_size: 2, desired_capacity: 2 });

  await terraform.destroy({ args: ["-refresh=false"] });
  expect(await sandbox.leftovers()).toEqual([]);
});
