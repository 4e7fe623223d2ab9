import { existsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import { NamespaceV1 } from "@cdktf/provider-kubernetes/lib/namespace-v1/index.js";
import { TerraformStack } from "cdktf";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { parse } from "yaml";
import {
  AwsAuth,
  ClusterProviders,
  EksCluster,
  EksManagedNodeGroup,
  HelmChart,
  Kubeconfig,
  KubernetesManifest,
  Vpc,
  type AwsAuthProps,
  type ClusterLogin,
  type ICluster,
} from "../../src/index.js";
import { EksAppStack } from "../../stacks/eks-app.js";
import { addAll } from "../addons/all.js";
import { startSandbox, type Sandbox } from "../sandbox/index.js";
import { newApp, newStack, variable } from "../support/synth.js";
import { CONFIG_MAP, ECR_PUBLIC, newCluster, PLAIN_CHART } from "./fixtures.js";

const AWS_AUTH = "/api/v1/namespaces/kube-system/configmaps/aws-auth";
const TEXT = { "a.b-C": 'say "${x}" \\ %{y}\n', number: "007" };
const role = (name: string): string => `arn:aws:iam::123456789012:role/${name}`;

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startSandbox({ kubernetes: true });
});
afterAll(() => sandbox.stop());

const get = async (path: string, cluster?: string): Promise<any> =>
  (await sandbox.cluster(cluster).kubernetesApi("GET", path)).body;
const mappedRoles = async (cluster?: string): Promise<string[]> =>
  parse((await get(AWS_AUTH, cluster)).data.mapRoles).map(({ rolearn }: any) => rolearn);

/** Edits the text, in a layout of its own, as EKS does for a new node group. */
async function editRoles(edit: (text: string) => string): Promise<void> {
  const map = await get(AWS_AUTH);
  map.data.mapRoles = edit(map.data.mapRoles);
  expect((await sandbox.kubernetesApi("PUT", AWS_AUTH, map)).status).toBe(200);
}
const addRow = (name: string) =>
  editRoles(
    (text) =>
      `${text}- groups:\n  - system:nodes\n  rolearn: ${role(name)}\n  username: system:node:{{EC2PrivateDNSName}}\n`,
  );

describe.concurrent("stacks", () => {
  it("eks-app deploys in one apply, plans empty and destroys", async () => {
    const terraform = sandbox.workspace(new EksAppStack(newApp(), "eks-app"));
    const file = join(sandbox.directory, "eks-app.kubeconfig");
    writeFileSync(file, (await terraform.apply()).kubeconfig);

    const { stdout } = await sandbox.run("kubectl", [
      "--kubeconfig",
      file,
      "-n",
      "app",
      "get",
      "service",
      "elasticsearch",
    ]);
    expect(stdout).toMatch(/ExternalName .* search\.example\.com/);
    expect(await mappedRoles("eks-app")).toEqual([expect.stringContaining(":role/workers-")]);
    const { storageClasses } = await sandbox
      .cluster("eks-app")
      .releaseValues("kube-system", "aws-efs-csi-driver");
    expect(storageClasses[0].parameters.fileSystemId).toMatch(/^fs-/);
    expect(await terraform.diff()).toBe("");
    await terraform.destroy();
    expect((await terraform.state()).resources).toEqual([]);
  });

  /** Each login needs a cluster construct of its own. The token is the one that depends on which. */
  function loggedIn(stack: TerraformStack, id: string, cluster: ICluster, login: ClusterLogin): void {
    const { clusterName, clusterEndpoint, clusterCertificateAuthorityData } = cluster;
    const attributes = { name: clusterName, clusterEndpoint, clusterCertificateAuthorityData };
    const same = login.method === "token" ? cluster : EksCluster.fromAttributes(stack, id, attributes);
    const providers = new ClusterProviders(stack, `${id}-providers`, { cluster: same, login });
    new HelmChart(stack, `${id}-chart`, { cluster: same, ...PLAIN_CHART, name: id, values: { id } });
    new KubernetesManifest(stack, `${id}-map`, {
      cluster: same,
      manifest: { ...CONFIG_MAP, metadata: { name: id }, data: TEXT },
    });
    providers.attach(new NamespaceV1(stack, `${id}-namespace`, { metadata: { name: id } }));
  }

  function twoStacks({ withCharts = true, kubernetesVersion = "1.35", tags = {} } = {}) {
    const app = newApp();
    const [first, second] = [newStack({ app, id: "cluster" }), newStack({ app, id: "workloads" })];
    const vpc = new Vpc(first, "vpc", {
      name: "two",
      cidr: "10.1.0.0/16",
      privateSubnets: ["10.1.0.0/24", "10.1.1.0/24"],
    });
    const cluster = newCluster(first, {
      name: "two",
      kubernetesVersion,
      tags,
      vpcId: vpc.vpcId,
      subnetIds: vpc.privateSubnets,
      addons: {},
      kmsKey: false,
      securityGroup: false,
      nodeSecurityGroup: false,
      enableIrsa: false,
      eksManagedNodeGroups: {},
    });
    const { path = "" } = new Kubeconfig(first, "kubeconfig", {
      cluster,
      file: join(sandbox.directory, "two/kubeconfig"),
    });
    loggedIn(first, "by-exec", cluster, { method: "exec" });
    loggedIn(first, "by-token", cluster, { method: "token" });
    loggedIn(first, "by-file", cluster, { method: "kubeconfig", path });

    new EksManagedNodeGroup(second, "nodes", { cluster });
    new ClusterProviders(second, "providers", { cluster });
    if (withCharts) {
      const mirror = `oci://${variable(second, "account", "123456789012").stringValue}.dkr.ecr.eu-west-1.amazonaws.com/charts`;
      new HelmChart(second, "public", {
        cluster,
        ...ECR_PUBLIC,
        values: { ...TEXT, name: cluster.clusterName },
      });
      new HelmChart(second, "mirror", { cluster, ...ECR_PUBLIC, repository: mirror, name: "mirror" });
    }
    return { first, second };
  }

  it("a cluster with each login, and its nodes and charts in another stack", async () => {
    const { first, second } = twoStacks();
    const [cluster, workloads] = [sandbox.workspace(first), sandbox.workspace(second)];
    const file = join(sandbox.directory, "two/kubeconfig");
    await cluster.apply();
    expect(statSync(file).mode & 0o777).toBe(0o600);
    for (const id of ["by-exec", "by-token", "by-file"]) {
      expect(await sandbox.cluster("two").releaseValues("default", id)).toEqual({ id });
      expect((await get(`/api/v1/namespaces/default/configmaps/${id}`, "two")).data).toEqual(TEXT);
      expect((await get(`/api/v1/namespaces/${id}`, "two")).kind).toBe("Namespace");
    }

    await workloads.apply();
    expect(await sandbox.cluster("two").releaseValues("default", "demo")).toEqual({ ...TEXT, name: "two" });
    await sandbox.rotateToken();
    expect(await workloads.diff()).toBe("");
    await workloads.update(twoStacks({ withCharts: false }).second).apply();
    await expect(sandbox.cluster("two").releaseValues("default", "demo")).rejects.toThrow("No release");
    await workloads.destroy();

    // A provider that lost its endpoint or token would plan its objects anew, or fail.
    const plan = await cluster
      .update(twoStacks({ kubernetesVersion: "1.36", tags: { a: "b" } }).first)
      .plan();
    const changed = plan.resource_changes
      .filter(({ change }) => change.actions[0] !== "no-op")
      .map(({ type }) => type);
    expect(changed).toContain("aws_eks_cluster");
    expect(changed.filter((type) => /helm|kube|local|cluster_auth/.test(type))).toEqual([]);
    await cluster.update(first).destroy();
    expect(existsSync(file)).toBe(false);
  });
});

it("the destroys leave nothing", async () => {
  expect(await sandbox.leftovers()).toEqual([]);
});

it("AwsAuth keeps the others' rows, repairs its own, and never writes over a newer map", async () => {
  const { clusters } = parse(await sandbox.kubectl("config", "view", "--raw", "--flatten"));
  const stackWith = (props?: Omit<AwsAuthProps, "cluster">): TerraformStack => {
    const stack = newStack();
    const cluster = EksCluster.fromAttributes(stack, "eks", {
      name: "auth",
      clusterEndpoint: sandbox.clusterEndpoint,
      clusterCertificateAuthorityData: clusters[0].cluster["certificate-authority-data"],
    });
    new ClusterProviders(stack, "providers", {
      cluster,
      login: { method: "token", token: "k8s-aws-v1.test" },
    });
    if (props) new AwsAuth(stack, "auth", { cluster, ...props });
    return stack;
  };
  const rows = (...names: string[]) => ({
    roles: names.map((name) => ({ arn: role(name), username: "${name}" })),
    accounts: ["012345678901"],
  });
  await sandbox.kubernetesApi("DELETE", AWS_AUTH);
  await sandbox.kubectl("-n", "kube-system", "create", "configmap", "aws-auth", "--from-literal=mapRoles=");
  await addRow("eks-1");

  const terraform = sandbox.workspace(stackWith(rows("a", "b")));
  await terraform.apply();
  await addRow("eks-2");
  expect(await terraform.diff()).toBe("");
  expect(parse((await get(AWS_AUTH)).data.mapAccounts)).toEqual(["012345678901"]);

  await terraform.update(stackWith(rows("b"))).plan();
  await addRow("eks-3");
  await expect(terraform.applySavedPlan()).rejects.toThrow(/has been modified/);
  await terraform.apply();
  expect(await mappedRoles()).toEqual(["eks-1", "eks-2", "eks-3", "b"].map(role));

  await editRoles((text) => text.replace("role/b", "role/renamed"));
  await terraform.apply();
  expect(await terraform.diff()).toBe("");
  await terraform.update(stackWith()).apply();
  expect(await mappedRoles()).toEqual(["eks-1", "eks-2", "eks-3", "renamed", "b"].map(role));
});

it("the add-ons plan in China with the region as a token, and in GitOps mode give their values", async () => {
  const stack = new TerraformStack(newApp(), "china");
  new AwsProvider(stack, "aws", { region: variable(stack, "region", "cn-north-1").stringValue });
  const cluster = newCluster(stack, {
    eksManagedNodeGroups: {},
    kubernetesVersion: variable(stack, "kubernetes", "1.34").stringValue,
  });
  addAll(stack, cluster, { gitOps: true, values: TEXT, manifests: { a: CONFIG_MAP } });
  new HelmChart(stack, "public", { cluster, ...ECR_PUBLIC });
  const terraform = sandbox.workspace(stack);
  const plan = await terraform.plan();

  const { after } = plan.output_changes.external_dns__gitops;
  expect(after.charts[0]).toMatchObject({
    chart: "external-dns",
    values: { ...TEXT, env: [{ value: "cn-north-1" }] },
  });
  expect(after.manifests).toEqual([CONFIG_MAP]);
  const policies = plan.resource_changes.filter(
    ({ type, name }) => type === "aws_iam_policy" && name !== "external_dns",
  );
  expect(policies.map(({ change }) => change.after.policy).join()).not.toContain("arn:aws:");
  expect(plan.prior_state.values.root_module.resources.map(({ type }: any) => type)).not.toContain(
    "aws_ecrpublic_authorization_token",
  );

  await terraform.diff({ variables: { region: "eu-west-1" }, args: ["-target=helm_release.public"] });
  expect((await sandbox.charts.pulls()).at(-1)).toEqual({
    chart: "public.ecr.aws/example/demo:1.0.0",
    withPassword: true,
  });
});
