// What Karpenter makes of the cluster that it is given.
import type { TerraformStack } from "cdktf";
import { describe, expect, it } from "vitest";
import { HelmChart, type EksClusterProps, type KarpenterProps } from "../../src/index.js";
import {
  documentOf,
  newApp,
  newStack,
  problemsOf,
  resourcesOf,
  synthJson,
  warningsOf,
} from "../support/synth.js";
import { arn, at, newCluster, newKarpenter, valuesOf } from "./support.js";

const onFargate = (...namespaces: string[]): Partial<EksClusterProps> => ({
  eksManagedNodeGroups: {},
  fargateProfiles: Object.fromEntries(
    namespaces.map((namespace) => [namespace, { selectors: [{ namespace }] }]),
  ),
});
const build =
  (cluster: Partial<EksClusterProps>, props: Partial<KarpenterProps> = {}) =>
  (stack: TerraformStack) =>
    newKarpenter(stack, { ...props, cluster: newCluster(stack, cluster) });
const ours = (messages: string[]) => messages.filter((message) => message.startsWith("test/karpenter"));
const nodeClass = { amiSelectorTerms: [{ alias: "al2023@latest" }] };
const pool = { template: { spec: { requirements: [] } } };

describe("on Fargate", () => {
  it("the controller gets IRSA, the node's DNS, room to run, and a way to the nodes", () => {
    const stack = newStack();
    const karpenter = build(onFargate("kube-system"))(stack);
    const json = synthJson(stack);
    const [trust] = documentOf(
      json,
      at(json, "aws_iam_role.karpenter__controller").assume_role_policy,
    ).Statement;
    expect(karpenter.identity).toBe("irsa");
    expect(Object.values(trust.Condition.StringEquals)).toContain(
      "system:serviceaccount:kube-system:karpenter",
    );
    expect(json.resource.aws_eks_pod_identity_association).toBeUndefined();
    expect(valuesOf(json)).toMatchObject({
      dnsPolicy: "Default",
      controller: { resources: { requests: { memory: "1Gi" } } },
    });
    const [there, back] = ["fargate-to-nodes", "nodes-to-fargate"].map((key) =>
      at(json, `aws_security_group_rule.karpenter__${key}`),
    );
    expect([there.security_group_id, there.source_security_group_id]).toEqual([
      back.source_security_group_id,
      back.security_group_id,
    ]);
    expect(back.security_group_id).toContain("cluster_security_group_id");
  });

  it("a profile's labels count", () => {
    const identityWith = (labels: Record<string, string>) =>
      build({ fargateProfiles: { a: { selectors: [{ namespace: "kube-system", labels }] } } })(newStack())
        .identity;
    expect(identityWith({ "app.kubernetes.io/name": "karpenter" })).toBe("irsa");
    expect(identityWith({ "k8s-app": "kube-dns" })).toBe("pod-identity");
  });

  it("Pod Identity is refused, and is not chosen when the profile comes later", () => {
    expect(problemsOf(build(onFargate("kube-system"), { identity: "pod-identity" }))).toEqual([
      expect.stringContaining("karpenter: identity is"),
    ]);
    const later = (namespace: string) => (stack: TerraformStack) => {
      const cluster = newCluster(stack);
      const karpenter = newKarpenter(stack, { cluster });
      cluster.addFargateProfile("late", { selectors: [{ namespace }] });
      synthJson(stack);
      return karpenter;
    };
    const { identity, resources } = later("kube-*")(newStack());
    expect([identity, resources.podIdentityAssociation]).toEqual(["irsa", undefined]);
    expect(later("apps")(newStack()).resources.securityGroupRules).toHaveLength(2);
  });

  it("a chart with nowhere else to run waits for the pools", () => {
    const stack = newStack();
    const cluster = newCluster(stack, onFargate("kube-system"));
    new HelmChart(stack, "web", { cluster, chart: "/web" });
    newKarpenter(stack, { cluster }).addNodePool("a", "elsewhere", pool);
    expect(at(synthJson(stack), "helm_release.web").depends_on).toContain(
      "kubectl_manifest.karpenter__node-pool__a",
    );
  });
});

describe("the controller's place", () => {
  const group = (options: object) => ({
    eksManagedNodeGroups: { a: { minSize: 0, maxSize: 3, desiredSize: 2, ...options } },
  });
  const tainted = (key: string) => group({ taints: { a: { key, effect: "NO_SCHEDULE" } } });

  it.each<[string, Partial<EksClusterProps>, Record<string, unknown>, string?]>([
    ["a node group", {}, {}],
    ["a tolerated taint", tainted("CriticalAddonsOnly"), {}],
    [
      "a toleration of the user's",
      tainted("system"),
      { tolerations: [{ key: "system", effect: "NoSchedule" }] },
    ],
    ["a label that the kubelet adds", {}, { nodeSelector: { "kubernetes.io/arch": "amd64" } }],
    ["one node for one replica", group({ desiredSize: 1 }), { replicas: 1 }],
    ["no compute", { eksManagedNodeGroups: {} }, {}, "karpenter-nowhere-to-run"],
    ["a profile for other pods", onFargate("apps"), {}, "karpenter-nowhere-to-run"],
    ["an empty group", group({ desiredSize: 0 }), {}, "karpenter-nowhere-to-run"],
    ["a taint", tainted("system"), {}, "karpenter-nowhere-to-run"],
    [
      "a label that no group has",
      {},
      { nodeSelector: { "karpenter.sh/controller": "true" } },
      "karpenter-nowhere-to-run",
    ],
    ["one node for two replicas", group({ desiredSize: 1 }), {}, "karpenter-replicas"],
  ])("with %s", (_, cluster, values, id) => {
    expect(ours(warningsOf(build(cluster, { values })))).toEqual(id ? [expect.stringContaining(id)] : []);
  });

  it("with CoreDNS waiting for Karpenter's nodes", () => {
    expect(ours(warningsOf(build(onFargate("karpenter"), { namespace: "karpenter" })))).toEqual([
      expect.stringContaining("karpenter-before-dns"),
    ]);
  });
});

it("warns before it takes over the CRDs of Auto Mode", () => {
  const autoMode = {
    computeConfig: { enabled: true, nodePools: ["system"] },
    addons: {},
    eksManagedNodeGroups: {},
  };
  expect(ours(warningsOf(build(autoMode)))).toEqual([expect.stringContaining("karpenter-auto-mode")]);
  expect(ours(warningsOf(build(autoMode, { crds: false })))).toEqual([]);
});

describe("the node role", () => {
  it("cannot have an access entry in a cluster that has none, or a second one", () => {
    const configMap = {
      authenticationMode: "CONFIG_MAP",
      enableClusterCreatorAdminPermissions: false,
    } as const;
    expect(ours(problemsOf(build(configMap)))).toEqual([expect.stringContaining("createAccessEntry is on")]);
    const role = { existing: arn("role/nodes") };
    const shared = build({ eksManagedNodeGroups: { a: { iamRole: role } } }, { nodeIamRole: role });
    expect(problemsOf(shared)).toEqual([expect.stringContaining("has its access entry from")]);
  });

  it("gets the account's own CNI policy in an IPv6 cluster", () => {
    const stack = newStack();
    build({ ipFamily: "ipv6", createCniIpv6IamPolicy: true })(stack);
    const attachment = at(
      synthJson(stack),
      "aws_iam_role_policy_attachment.karpenter__node__AmazonEKS_CNI_IPv6_Policy",
    );
    expect(attachment.policy_arn).toMatch(/^\$\{aws_iam_policy\./);
  });
});

describe("with gitOps", () => {
  it("the output has both charts and the objects, and nothing reaches the cluster", () => {
    const stack = newStack();
    const karpenter = build({}, { gitOps: true })(stack);
    karpenter.addNodePool("a", karpenter.addNodeClass("a", nodeClass), pool);
    const json = synthJson(stack);
    expect(karpenter.gitOps?.charts.map(({ chart, version }) => `${chart} ${version}`)).toEqual([
      "karpenter-crd 1.14.1",
      "karpenter 1.14.1",
    ]);
    expect(json.output.karpenter__gitops.value).toMatch(
      /"EC2NodeClass".*aws_iam_role\.karpenter__node\.name.*"NodePool"/,
    );
    expect(Object.keys(json.provider).filter((name) => /helm|kube/.test(name))).toEqual([]);
    expect(json.data.aws_ecrpublic_authorization_token).toBeUndefined();
  });
});

describe("in another stack than the cluster", () => {
  it("orders the stacks, and depends on nothing across them", () => {
    const app = newApp();
    const first = newStack({ app, id: "first" });
    const second = newStack({ app, id: "second" });
    const karpenter = newKarpenter(second, { cluster: newCluster(first) });
    karpenter.addNodePool("a", karpenter.addNodeClass("a", nodeClass), pool);
    const json = synthJson(second);
    expect(second.dependsOn(first)).toBe(true);
    for (const { depends_on = [] } of Object.values(resourcesOf(json, "helm_release"))) {
      expect(depends_on.filter((address: string) => at(json, address) === undefined)).toEqual([]);
    }
  });
});

it.each(["us-gov-west-1", "cn-north-1"])("asks for no ECR Public token in %s", (region) => {
  const stack = newStack({ region });
  build({})(stack);
  expect(synthJson(stack).data.aws_ecrpublic_authorization_token).toBeUndefined();
});
