// Programs that combine things in ways that the ready stacks do not.
import { EksAddon as RawAddon } from "@cdktf/provider-aws/lib/eks-addon/index.js";
import { EksCluster as RawCluster } from "@cdktf/provider-aws/lib/eks-cluster/index.js";
import { EksNodeGroup } from "@cdktf/provider-aws/lib/eks-node-group/index.js";
import { SnsTopic } from "@cdktf/provider-aws/lib/sns-topic/index.js";
import { Aspects, TerraformElement, TerraformHclModule, type TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { describe, expect, it, vi } from "vitest";
import * as library from "../../src/index.js";
import { checkAtSynth } from "../../src/terraform/synth/synth.js";
import { plainCluster } from "../eks/compute/support.js";
import { CONFIG_MAP, fargate, newCluster, PLAIN_CHART } from "../kubernetes/fixtures.js";
import { Order } from "../support/order.js";
import { newApp, newStack, problemsOf, resourcesOf, synthJson, warningsOf } from "../support/synth.js";
import { addKarpenter, TAINTED } from "./platforms.js";

const { AwsLoadBalancerController, CertManager, HelmChart, KubernetesManifest, WorkloadIdentity } = library;

const POOL = "kubectl_manifest.karpenter__node-pool__default";
const GROUP = "aws_eks_node_group.eks__node-group__system";
const CONTROLLER = "helm_release.karpenter__controller";
const ROLE = "arn:aws:iam::111122223333:role/team";
const VIEW = {
  view: {
    policyArn: "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy",
    accessScope: { type: "cluster" },
  },
} as const;
const EDIT = { edit: { ...VIEW.view, policyArn: VIEW.view.policyArn.replace("View", "Edit") } };

function orderOf(stack: TerraformStack): Order {
  const order = new Order(synthJson(stack));
  expect(order.cycles).toEqual([]);
  return order;
}

function apply(stack: TerraformStack, cluster: library.ICluster, id: string, manifest: object, more = {}) {
  return new KubernetesManifest(stack, id, { cluster, manifest: { ...manifest }, ...more });
}

const namespace = (name: string) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name } });
const inside = (name: string) => ({ ...CONFIG_MAP, metadata: { name: "demo", namespace: name } });
const WIDGET = { apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "one" } };

describe("Karpenter and the load balancer controller", () => {
  const selectors = [
    { namespace: "karpenter" },
    { namespace: "kube-system", labels: { "k8s-app": "kube-dns" } },
  ];
  const onFargate = { eksManagedNodeGroups: {}, fargateProfiles: { pods: { selectors } } };
  const tolerations = [{ key: "CriticalAddonsOnly", operator: "Exists" } as const];

  it.each<[string, object, object, boolean]>([
    ["a tainted group", TAINTED, {}, false],
    ["Fargate for Karpenter and CoreDNS alone", onFargate, {}, false],
    ["a taint that the values tolerate", TAINTED, { values: { tolerations } }, true],
    ["a taint that the prop tolerates", TAINTED, { tolerations }, true],
    ["a group with no taint", {}, {}, true],
    ["a selector for the pool", {}, { nodeSelector: { "karpenter.sh/nodepool": "default" } }, false],
  ])("with %s", (_name, clusterProps, props, webhookIsFirst) => {
    const stack = newStack();
    const cluster = newCluster(stack, clusterProps);
    addKarpenter(stack, cluster, { namespace: "karpenter" });
    new AwsLoadBalancerController(stack, "balancer", { cluster, ...props });
    new CertManager(stack, "certificates", { cluster });
    const order = orderOf(stack);
    expect(order.before(CONTROLLER).includes("helm_release.balancer")).toBe(webhookIsFirst);
    expect(order.before("helm_release.balancer").includes(POOL)).toBe(!webhookIsFirst);
    expect(order.before("helm_release.certificates")).toContain("helm_release.balancer");
  });

  it("puts CoreDNS after the pool if it has nowhere else to run", () => {
    const stack = newStack();
    const cluster = newCluster(stack, { eksManagedNodeGroups: {}, ...fargate("karpenter") });
    addKarpenter(stack, cluster, { namespace: "karpenter" });
    expect(orderOf(stack).before("aws_eks_addon.eks__coredns")).toContain(POOL);
  });

  it("leaves out a wait that a token's reference contradicts", () => {
    const stack = newStack();
    const cluster = newCluster(stack);
    const first = new HelmChart(stack, "first", { cluster, ...PLAIN_CHART });
    const topic = new SnsTopic(stack, "topic", { name: first.releaseName });
    new AwsLoadBalancerController(stack, "balancer", { cluster, values: { topic: topic.arn } });
    cluster.addManagedNodeGroup("late", { labels: { topic: topic.name } });
    const before = orderOf(stack).before("helm_release.first");
    expect(before).toContain(GROUP);
    expect(before).not.toContain("helm_release.balancer");
  });
});

describe("an object or a chart waits", () => {
  it("for its namespace, from a manifest or else from a chart", () => {
    const stack = newStack();
    const cluster = newCluster(stack);
    apply(stack, cluster, "in-team", inside("team"));
    apply(stack, cluster, "in-tools", inside("tools"));
    new HelmChart(stack, "team-chart", { cluster, ...PLAIN_CHART, namespace: "team" });
    new HelmChart(stack, "tools-chart", { cluster, ...PLAIN_CHART, namespace: "tools" });
    apply(stack, cluster, "team", namespace("team"));
    const order = orderOf(stack);
    expect(order.before("kubectl_manifest.in-team")).toContain("kubectl_manifest.team");
    expect(order.before("kubectl_manifest.in-team")).not.toContain("helm_release.team-chart");
    expect(order.before("helm_release.team-chart")).toContain("kubectl_manifest.team");
    expect(order.before("kubectl_manifest.in-tools")).toContain("helm_release.tools-chart");
  });

  it("for its CRD, from a manifest, from an add-on, or from any chart that may bring it", () => {
    const stack = newStack();
    const cluster = newCluster(stack);
    apply(stack, cluster, "widget", WIDGET);
    apply(stack, cluster, "issuer", { ...WIDGET, apiVersion: "cert-manager.io/v1", kind: "ClusterIssuer" });
    apply(stack, cluster, "scaler", { ...WIDGET, apiVersion: "keda.sh/v1alpha1", kind: "ScaledObject" });
    apply(stack, cluster, "plain", CONFIG_MAP);
    apply(stack, cluster, "crd", {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: "widgets.example.com" },
      spec: { group: "example.com" },
    });
    new CertManager(stack, "certificates", { cluster });
    new HelmChart(stack, "keda", { cluster, ...PLAIN_CHART });
    const order = orderOf(stack);
    const kubernetesBefore = (id: string) =>
      order.before(`kubectl_manifest.${id}`).filter((address) => /^(helm|kubectl)_/.test(address));
    expect(kubernetesBefore("widget")).toEqual(["kubectl_manifest.crd"]);
    expect(kubernetesBefore("issuer")).toEqual(["helm_release.certificates"]);
    expect(kubernetesBefore("scaler")).toContain("helm_release.keda");
    expect(kubernetesBefore("plain")).toEqual([]);
  });

  it("for its identity, whose service account gets the chart's namespace first", () => {
    const build = (declaresNamespace: boolean) => {
      const stack = newStack();
      const cluster = newCluster(stack);
      const account = { cluster, namespace: "apps", serviceAccount: "web", createServiceAccount: true };
      new WorkloadIdentity(stack, "web", account);
      new HelmChart(stack, "app", { cluster, ...PLAIN_CHART, namespace: "apps" });
      new HelmChart(stack, "other", { cluster, ...PLAIN_CHART, namespace: "other" });
      if (declaresNamespace) apply(stack, cluster, "apps", namespace("apps"));
      return orderOf(stack);
    };
    const order = build(false);
    expect(order.before("helm_release.app")).toEqual(
      expect.arrayContaining(["aws_eks_pod_identity_association.web", "kubectl_manifest.web"]),
    );
    expect(order.before("kubectl_manifest.web")).toContain("kubectl_manifest.web__namespace");
    expect(order.before("helm_release.other")).not.toContain("aws_iam_role.web");
    const manifests = build(true)
      .before("kubectl_manifest.web")
      .filter((each) => each.startsWith("kubectl_"));
    expect(manifests).toEqual(["kubectl_manifest.apps"]);
  });

  it("for all that a construct in its dependsOn comes to hold", () => {
    const stack = newStack();
    const cluster = newCluster(stack);
    const karpenter = new library.Karpenter(stack, "karpenter", { cluster, version: "1.14.1" });
    apply(stack, cluster, "after", CONFIG_MAP, { dependsOn: [karpenter] });
    karpenter.addNodePool("default", "other", { template: { spec: { requirements: [] } } });
    expect(orderOf(stack).before("kubectl_manifest.after")).toContain(POOL);
  });

  it("in a later stack, for what it needs in another", () => {
    const app = newApp();
    const [base, team, namespaces] = ["base", "team", "namespaces"].map((id) => newStack({ app, id }));
    const cluster = newCluster(base);
    apply(team, cluster, "settings", inside("team"));
    apply(namespaces, cluster, "team", namespace("team"));
    synthJson(team);
    expect(team.dependencies).toContain(namespaces);
    expect(base.dependencies).toEqual([]);
  });

  it("for what a test or an Aspect adds after the stack has been prepared", () => {
    const stack = newStack();
    const cluster = newCluster(stack);
    apply(stack, cluster, "settings", CONFIG_MAP);
    synthJson(stack);
    stack.prepareStack();
    Aspects.of(stack).add({ visit: (each) => each === stack && rawGroup(stack, cluster.clusterName) });
    expect(orderOf(stack).before("kubectl_manifest.settings")).toContain("aws_eks_node_group.raw");
  });
});

it("only nodes wait for the NAT gateway", () => {
  const stack = newStack();
  const vpc = new library.Vpc(stack, "vpc", { name: "prod", cidr: "10.0.0.0/16" });
  const cluster = newCluster(stack, { vpcId: vpc.vpcId, subnetIds: vpc.privateSubnets });
  addKarpenter(stack, cluster);
  const order = orderOf(stack);
  const waitsForNat = (address: string) => order.before(address).includes("aws_nat_gateway.vpc__nat__0");
  expect(["aws_eks_cluster.eks", GROUP, POOL].map(waitsForNat)).toEqual([false, true, true]);
});

describe("a large platform", () => {
  function platform(size: number): any {
    const stack = newStack();
    const cluster = newCluster(stack);
    for (let i = 0; i < size; i++) {
      apply(
        stack,
        cluster,
        `object-${i}`,
        { ...CONFIG_MAP, metadata: { name: `n${i}` } },
        { dependsOn: [cluster] },
      );
      if (i % 2 === 0)
        cluster.addAccessEntry(`team-${i}`, { principalArn: `${ROLE}${i}`, policyAssociations: EDIT });
      if (i % 10 === 0) cluster.addManagedNodeGroup(`group-${i}`);
    }
    return synthJson(stack);
  }

  it("grows linearly, and keeps its order", () => {
    const [small, large] = [platform(20), platform(200)];
    expect(JSON.stringify(large).length / JSON.stringify(small).length).toBeLessThan(10);
    expect(new Order(large).before("kubectl_manifest.object-0")).toEqual(
      expect.arrayContaining([
        "aws_eks_access_policy_association.eks__team-198__edit",
        "aws_eks_node_group.eks__node-group__group-190",
      ]),
    );
  });

  it("runs its checks once for all stacks, and ties no team's stack to another's", () => {
    const app = newApp();
    const base = newStack({ app, id: "base" });
    const cluster = newCluster(base);
    const teams = [1, 2, 3, 4].map((team) => newStack({ app, id: `team-${team}` }));
    for (const [team, stack] of teams.entries()) {
      new library.EksAccessEntry(stack, "entry", { cluster, principalArn: `${ROLE}${team}` });
      new library.EksManagedNodeGroup(stack, `group-${team}`, { cluster });
      new HelmChart(stack, "app", { cluster, ...PLAIN_CHART, name: `app-${team}` });
    }
    const check = vi.fn(() => []);
    checkAtSynth(cluster, check);
    for (const stack of [base, ...teams]) stack.prepareStack();
    for (const stack of [base, ...teams]) stack.toTerraform();
    expect(check).toHaveBeenCalledTimes(1);
    expect(teams.map(({ dependencies }) => dependencies.map(String))).toEqual(teams.map(() => ["base"]));
  });
});

function rawGroup(scope: Construct, clusterName: string): EksNodeGroup {
  const scalingConfig = { minSize: 1, maxSize: 1, desiredSize: 1 };
  return new EksNodeGroup(scope, "raw", { clusterName, nodeRoleArn: ROLE, subnetIds: [], scalingConfig });
}

describe("a cluster that is not the library's own object", () => {
  it("has the order of the cluster whose values it passes on", () => {
    const stack = newStack();
    const real = newCluster(stack);
    const wrapper = plainCluster(stack, { clusterName: real.resources.cluster.name }, "wrapper");
    const imported = library.EksCluster.fromName(stack, "imported", real.clusterName);
    apply(stack, wrapper, "one", CONFIG_MAP);
    apply(stack, imported, "two", { ...CONFIG_MAP, metadata: { name: "two" } });
    const order = orderOf(stack);
    for (const id of ["one", "two"]) expect(order.before(`kubectl_manifest.${id}`)).toContain(GROUP);
  });

  it("is ordered after the provider's own resources, and after a module", () => {
    const stack = newStack();
    const raw = new RawCluster(stack, "plane", { name: "a", roleArn: ROLE, vpcConfig: { subnetIds: [] } });
    apply(stack, plainCluster(stack, { clusterName: raw.name }, "own"), "one", CONFIG_MAP);
    rawGroup(stack, raw.id);
    new RawAddon(stack, "dns", { clusterName: raw.name, addonName: "coredns" });
    const module = new TerraformHclModule(stack, "eks", { source: "terraform-aws-modules/eks/aws" });
    const fromModule = plainCluster(stack, { name: "b", clusterName: module.getString("cluster_name") }, "b");
    apply(stack, fromModule, "two", CONFIG_MAP);
    const manifests = resourcesOf(synthJson(stack), "kubectl_manifest");
    expect(manifests.one.depends_on).toEqual(["aws_eks_addon.dns", "aws_eks_node_group.raw"]);
    expect(manifests.two.depends_on).toEqual(["module.eks"]);
  });
});

describe("a second copy of the library", () => {
  it("shares the order and the providers", async () => {
    vi.resetModules();
    const second: typeof library = await import("../../src/index.js");
    expect(second.CertManager).not.toBe(CertManager);
    const stack = newStack();
    const cluster = newCluster(stack, TAINTED);
    new second.CertManager(stack, "certificates", { cluster });
    addKarpenter(stack, cluster);
    expect(orderOf(stack).before("helm_release.certificates")).toEqual(expect.arrayContaining([GROUP, POOL]));
  });

  it("is refused if its state has another version", () => {
    const stack = newStack();
    Object.defineProperty(stack.node.root, Symbol.for("cdktf-aws-clusters/app-state/2"), { value: {} });
    expect(() => newCluster(stack)).toThrow(/two releases.*npm ls/);
  });

  it("is refused if it is the first release, which shares nothing", () => {
    const problems = problemsOf((stack) => {
      newCluster(stack);
      new TerraformElement(new Construct(stack, "old"), "aws-clusters-checks");
    });
    expect(problems).toEqual([expect.stringContaining("two releases")]);
  });
});

describe("access entries and EKS add-ons", () => {
  it.each([
    ["only reads", { policyAssociations: VIEW }, false],
    ["also writes", { policyAssociations: { ...VIEW, ...EDIT } }, true],
    ["has a group", { policyAssociations: VIEW, kubernetesGroups: ["deployers"] }, true],
    ["has a user name", { policyAssociations: VIEW, userName: "deployer" }, true],
    ["has no policy of ours", {}, true],
  ])("a chart waits for an entry that may be the deployer's: one that %s", (_, options, waits) => {
    const stack = newStack();
    const cluster = newCluster(stack);
    cluster.addAccessEntry("team", { principalArn: ROLE, ...options });
    new HelmChart(stack, "app", { cluster, ...PLAIN_CHART });
    expect(orderOf(stack).before("helm_release.app").includes("aws_eks_access_entry.eks__team")).toBe(waits);
  });

  it("can be added after the constructor, at the addresses of the props", () => {
    const entry = { principalArn: ROLE, policyAssociations: VIEW };
    const [inProps, later] = [newStack(), newStack()];
    const base = { enableClusterCreatorAdminPermissions: false, addonsTimeouts: { create: "5m" } };
    const addons = { "vpc-cni": {}, "kube-proxy": {}, coredns: {} };
    newCluster(inProps, { ...base, accessEntries: { team: entry }, addons });
    const cluster = newCluster(later, { ...base, addons: {} });
    cluster.addAccessEntry("team", entry);
    for (const name of Object.keys(addons)) cluster.addAddon(name);
    expect(synthJson(later)).toEqual(synthJson(inProps));
    expect(warningsOf(() => undefined, later)).toEqual([]);
    expect(Object.keys(cluster.accessPolicyAssociations)).toEqual(["team_view"]);
  });

  it("can take a role that waits for the cluster", () => {
    const stack = newStack();
    const cluster = newCluster(stack);
    const account = { cluster, namespace: "kube-system", serviceAccount: "ebs", identity: "irsa" } as const;
    const { iamRoleArn } = new WorkloadIdentity(stack, "ebs", account);
    cluster.addAddon("aws-ebs-csi-driver", { serviceAccountRoleArn: iamRoleArn, addonVersion: iamRoleArn });
    cluster.addAccessEntry("ebs", { principalArn: iamRoleArn, userName: iamRoleArn, type: iamRoleArn });
    expect(orderOf(stack).before("aws_eks_addon.eks__aws-ebs-csi-driver")).toContain("aws_iam_role.ebs");
  });

  it("can stand in another stack, which charts then wait for, and are checked against the cluster's", () => {
    const app = newApp();
    const [base, more, apps] = ["base", "more", "apps"].map((id) => newStack({ app, id }));
    const cluster = newCluster(base, { accessEntries: { team: { principalArn: ROLE } } });
    new HelmChart(apps, "app", { cluster, ...PLAIN_CHART });
    new library.EksAddon(more, "metrics-server", { cluster });
    expect(resourcesOf(synthJson(more), "aws_eks_addon")["metrics-server"].addon_name).toBe("metrics-server");
    expect(apps.dependencies).toContain(more);
    const twice = () => {
      new library.EksAddon(more, "coredns", { cluster });
      new library.EksAccessEntry(more, "again", { cluster, principalArn: ROLE });
    };
    expect(problemsOf(twice, more)).toEqual([
      expect.stringContaining("installs coredns a second time"),
      expect.stringContaining("principalArn is also that of the entry team"),
    ]);
  });
});

it("a later stack that gains an IRSA role needs no new output of the cluster's stack", () => {
  const outputs = (hasRole: boolean) => {
    const app = newApp();
    const [base, apps] = ["base", "apps"].map((id) => newStack({ app, id }));
    const cluster = newCluster(base);
    new SnsTopic(apps, "topic", { name: cluster.clusterName });
    if (hasRole) {
      new WorkloadIdentity(apps, "web", { cluster, namespace: "a", serviceAccount: "b", identity: "irsa" });
      addKarpenter(apps, cluster);
    }
    return synthJson(base).output;
  };
  expect(outputs(true)).toEqual(outputs(false));
});

it("a plan's check of a prop stands on the construct's main resource", () => {
  const stack = newStack();
  const cluster = newCluster(stack);
  const text = new SnsTopic(stack, "topic").name;
  new CertManager(stack, "certificates", { cluster, namespace: text, iamRole: { name: text } });
  const { resource } = synthJson(stack);
  const checksOf = (type: string) => JSON.stringify(resource[type].certificates.lifecycle.precondition);
  expect(checksOf("helm_release")).toContain("] namespace is not valid");
  expect(checksOf("aws_iam_role")).toContain("] iamRole.name makes");
  expect(checksOf("aws_iam_role")).not.toContain("] namespace");
});
