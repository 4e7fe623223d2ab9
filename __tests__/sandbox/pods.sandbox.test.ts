// Programs of this library, judged by Kubernetes' own scheduler.
import type { TerraformStack } from "cdktf";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import {
  AwsLoadBalancerController,
  CertManager,
  EksCluster,
  type EksClusterProps,
  Karpenter,
  KubernetesManifest,
  MetricsServer,
} from "../../src/index.js";
import { synthStack } from "../../src/testing/index.js";
import { newStack } from "../support/synth.js";
import { type Sandbox, startSandbox, type Workspace } from "./index.js";

const CRITICAL = { key: "CriticalAddonsOnly", value: "true", effect: "NO_SCHEDULE" } as const;
const ISSUER = {
  apiVersion: "cert-manager.io/v1",
  kind: "ClusterIssuer",
  metadata: { name: "own" },
  spec: { selfSigned: {} },
};

let sandbox: Sandbox;
beforeAll(async () => void (sandbox = await startSandbox({ kubernetes: true })));
afterAll(() => sandbox.stop());

function taintedCluster(stack: TerraformStack, name: string, taint: object = CRITICAL): EksCluster {
  return new EksCluster(stack, "eks", {
    name,
    kubernetesVersion: "1.35",
    subnetIds: ["subnet-1", "subnet-2"],
    endpointPublicAccess: true,
    enableClusterCreatorAdminPermissions: true,
    kmsKey: false,
    securityGroup: false,
    nodeSecurityGroup: false,
    cloudwatchLogGroup: false,
    vpcId: "vpc-1",
    addons: { coredns: {}, "kube-proxy": {}, "vpc-cni": {}, "eks-pod-identity-agent": {} },
    eksManagedNodeGroups: { system: { minSize: 2, desiredSize: 2, taints: { only: taint } } },
  } as EksClusterProps);
}

describe("a cluster whose system nodes take only critical pods", () => {
  let terraform: Workspace;
  const list = (path: string) => sandbox.cluster("prod").list(path);

  /** The pool of the node of each pod whose name starts so, or "system". */
  async function placesOf(prefix: string): Promise<string[]> {
    const nodes = await list("/api/v1/nodes");
    return (await list("/api/v1/pods"))
      .filter(({ metadata, status }) => metadata.name.startsWith(prefix) && status.phase === "Running")
      .map(({ spec }) => nodes.find(({ metadata }) => metadata.name === spec.nodeName))
      .map(({ metadata }) => metadata.labels["karpenter.sh/nodepool"] ?? "system");
  }

  it("runs Karpenter and CoreDNS on them, and the other add-ons on a node that Karpenter launches", async () => {
    const stack = newStack();
    const cluster = taintedCluster(stack, "prod");
    const karpenter = new Karpenter(stack, "karpenter", { cluster, version: "1.14.1", queue: false });
    const nodeClass = karpenter.addNodeClass("default", { amiSelectorTerms: [{ alias: "al2023@latest" }] });
    const requirements = [{ key: "karpenter.k8s.aws/instance-cpu", operator: "In" as const, values: ["4"] }];
    karpenter.addNodePool("default", nodeClass, { template: { spec: { requirements } }, limits: { cpu: 8 } });
    new AwsLoadBalancerController(stack, "load-balancers", { cluster });
    new CertManager(stack, "cert-manager", { cluster, manifests: { issuer: ISSUER } });
    terraform = sandbox.workspace(stack);
    await terraform.apply();

    expect(await placesOf("karpenter-")).toEqual(["system", "system"]);
    expect(await placesOf("coredns-")).toEqual(["system", "system"]);
    expect(await placesOf("cert-manager-")).toEqual(Array(3).fill("default"));
    expect(await placesOf("aws-load-balancer-controller-")).toEqual(Array(2).fill("default"));
    expect(await list("/apis/cert-manager.io/v1/clusterissuers")).toMatchObject([ISSUER]);
    expect(await sandbox.leftovers()).toContainEqual(expect.stringContaining("the Karpenter node"));
  });

  it("launches no more than the pool's limit", async () => {
    await sandbox.kubectl("create", "deployment", "big", "--image=big", "--replicas=0");
    await sandbox.kubectl("set", "resources", "deployment/big", "--requests=cpu=3");
    await sandbox.kubectl("scale", "deployment/big", "--replicas=3");
    await vi.waitFor(async () => expect(await placesOf("big-")).toHaveLength(2), {
      timeout: 120_000,
      interval: 500,
    });
    expect(await list("/apis/karpenter.sh/v1/nodeclaims")).toHaveLength(2);
  });

  it("drains Karpenter's nodes in a destroy, and leaves nothing", async () => {
    await terraform.destroy();
    expect(await sandbox.leftovers()).toEqual([]);
    expect(await sandbox.cluster().list("/api/v1/nodes")).toEqual([]);
  });
});

it("says why, when an add-on, a release, a hook or a manifest has no node", async () => {
  const stack = newStack();
  const cluster = taintedCluster(stack, "closed", { key: "team", value: "data", effect: "NO_SCHEDULE" });
  const tolerations = [{ operator: "Exists" }];
  new MetricsServer(stack, "metrics", { cluster });
  new CertManager(stack, "cert-manager", {
    cluster,
    values: { tolerations, webhook: { tolerations }, cainjector: { tolerations } },
  });
  const labels = { app: "web" };
  const template = { metadata: { labels }, spec: { containers: [{ name: "web", image: "web" }] } };
  const spec = { selector: { matchLabels: labels }, template };
  const manifest = { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web" }, spec };
  new KubernetesManifest(stack, "web", { cluster, manifest });

  // Nothing waits for CoreDNS, so that one apply meets all four.
  const withoutDns = JSON.stringify(JSON.parse(synthStack(stack)), (key, value) =>
    key === "depends_on" ? value.filter((address: string) => !address.includes("coredns")) : value,
  );
  const error = await sandbox
    .workspace(withoutDns)
    .apply()
    .then(
      () => "",
      (failure) => failure.message.replace(/\s+/g, " "),
    );
  for (const workload of [
    "Deployment kube-system/coredns",
    "Deployment kube-system/metrics-server",
    "Job cert-manager/cert-manager-startupapicheck",
    "Deployment default/web",
  ])
    expect(error).toContain(`${workload}: 0/2 nodes are available: 2 node(s) had untolerated taint`);
  const { stdout } = await sandbox.run("aws", [
    "eks",
    "describe-addon",
    "--cluster-name=closed",
    "--addon-name=coredns",
  ]);
  expect(JSON.parse(stdout).addon.status).toBe("DEGRADED");
});
