// Whole platforms for property tests, as lists of declarations that can be made in any order.
import type { TerraformStack } from "cdktf";
import fc from "fast-check";
import * as library from "../../src/index.js";
import { newApp, newStack } from "../support/synth.js";

export const TAINTED = {
  eksManagedNodeGroups: {
    system: {
      desiredSize: 2,
      taints: { addons: { key: "CriticalAddonsOnly", value: "true", effect: "NO_SCHEDULE" } },
    },
  },
} as const;

const CLASS = { amiSelectorTerms: [{ alias: "al2023@latest" }] };

export function addKarpenter(
  stack: TerraformStack,
  cluster: library.ICluster,
  props = {},
): library.Karpenter {
  const karpenter = new library.Karpenter(stack, "karpenter", { cluster, version: "1.14.1", ...props });
  karpenter.addNodePool("default", karpenter.addNodeClass("default", CLASS), {
    template: { spec: { requirements: [] } },
  });
  return karpenter;
}

interface Context {
  readonly stack: TerraformStack;
  readonly cluster: library.EksCluster;
  /** Another declaration's construct, which is made now if it has not been. Undefined if the platform lacks it. */
  readonly get: (name: string) => any;
  readonly variant: number;
}

const pick = <T>(variant: number, ...choices: T[]): T => choices[variant % choices.length];
const CHART = { repository: "https://charts.example.com", chart: "app", version: "1.0.0" };
const PLACEMENTS = [{}, {}, { tolerations: [{ operator: "Exists" }] }, { nodeSelector: { team: "a" } }];
const TEAM_TAINT = { key: "team", value: "a" };

const addon =
  (name: string) =>
  ({ stack, cluster, variant }: Context) =>
    new (library as any)[name](stack, name, { cluster, ...pick(variant, ...PLACEMENTS) });

const object =
  (id: string, apiVersion: string, kind: string, name: string, namespace?: string, spec?: object) =>
  ({ stack, cluster }: Context) =>
    new library.KubernetesManifest(stack, id, {
      cluster,
      manifest: { apiVersion, kind, metadata: { name, namespace }, spec },
    });

const profile =
  (id: string, ...selectors: library.FargateSelector[]) =>
  ({ stack, cluster }: Context) =>
    new library.FargateProfile(stack, id, { cluster, selectors });

const pool =
  (name: string, more: object) =>
  ({ get }: Context) =>
    get("karpenter")?.addNodePool(name, "default", {
      template: { metadata: { labels: { team: name } }, spec: { requirements: [], ...more } },
    });

const DECLARATIONS: Record<string, (context: Context) => unknown> = {
  system: ({ cluster }) => cluster.addManagedNodeGroup("system", TAINTED.eksManagedNodeGroups.system),
  general: ({ stack, cluster }) => new library.EksManagedNodeGroup(stack, "general", { cluster }),
  teamNodes: ({ stack, cluster, get }) =>
    new library.EksManagedNodeGroup(stack, "team-nodes", {
      cluster,
      labels: { team: "a", after: get("tool")?.releaseName },
      taints: { team: { ...TEAM_TAINT, effect: "NO_SCHEDULE" } },
    }),
  ownNodes: ({ stack, cluster, variant }) =>
    new library.SelfManagedNodeGroup(stack, "own-nodes", { cluster, desiredSize: pick(variant, 1, 2) }),
  karpenterProfile: profile("for-karpenter", { namespace: "karpenter" }),
  dnsProfile: profile("for-dns", { namespace: "kube-system", labels: { "k8s-app": "kube-dns" } }),
  addonProfile: profile("for-addons", { namespace: "cert-*" }, { namespace: "apps" }),
  karpenter: ({ stack, cluster, variant }) =>
    new library.Karpenter(stack, "karpenter", {
      cluster,
      version: "1.14.1",
      namespace: pick(variant, "karpenter", "kube-system"),
    }),
  nodeClass: ({ get }) => get("karpenter")?.addNodeClass("default", CLASS),
  pool: pool("b", {}),
  teamPool: pool("a", { taints: [{ ...TEAM_TAINT, effect: "NoSchedule" }] }),
  balancer: addon("AwsLoadBalancerController"),
  certificates: addon("CertManager"),
  secrets: addon("ExternalSecrets"),
  metrics: addon("MetricsServer"),
  volumes: addon("AwsEbsCsiDriver"),
  eksAddon: ({ stack, cluster }) => new library.EksAddon(stack, "snapshot-controller", { cluster }),
  dns: ({ cluster }) => cluster.addAddon("coredns"),
  entry: ({ stack, cluster }) =>
    new library.EksAccessEntry(stack, "team", {
      cluster,
      principalArn: "arn:aws:iam::111122223333:role/team",
    }),
  auth: ({ cluster }) => new library.AwsAuth(cluster.node.scope!, "auth", { cluster }),
  cni: ({ cluster }) =>
    new library.HelmChart(cluster.node.scope!, "cni", {
      cluster,
      ...CHART,
      namespace: "tools",
      beforeCompute: true,
    }),
  tool: ({ stack, cluster }) =>
    new library.HelmChart(stack, "tool", { cluster, ...CHART, name: "tool", namespace: "tools" }),
  app: ({ stack, cluster, get, variant }) =>
    new library.HelmChart(stack, "app", {
      cluster,
      ...CHART,
      namespace: "apps",
      values: { after: get("certificates")?.resources.release.name },
      dependsOn: [pick(variant, get("karpenter"), undefined) ?? []].flat(),
    }),
  identity: ({ stack, cluster }) =>
    new library.WorkloadIdentity(stack, "web", {
      cluster,
      namespace: "apps",
      serviceAccount: "web",
      createServiceAccount: true,
    }),
  apps: object("apps", "v1", "Namespace", "apps"),
  tools: object("tools", "v1", "Namespace", "tools"),
  settings: object("settings", "v1", "ConfigMap", "settings", "apps"),
  deployment: object("deployment", "apps/v1", "Deployment", "web", "apps", {
    template: { spec: { serviceAccountName: "web" } },
  }),
  crd: object(
    "crd",
    "apiextensions.k8s.io/v1",
    "CustomResourceDefinition",
    "widgets.example.com",
    undefined,
    { group: "example.com" },
  ),
  widget: object("widget", "example.com/v1", "Widget", "one", "tools"),
  issuer: object("issuer", "cert-manager.io/v1", "ClusterIssuer", "own"),
};

/** The user's own references may only lead to earlier stacks, as in any program. */
const REFERS_TO: Record<string, string[]> = { teamNodes: ["tool"], app: ["certificates", "karpenter"] };

export interface Declaration {
  readonly name: string;
  readonly stack: number;
  readonly variant: number;
}

/** A platform's declarations, and the same in another order. */
export const platforms: fc.Arbitrary<[Declaration[], Declaration[]]> = fc
  .integer({ min: 0, max: 2 })
  .chain((last) =>
    fc.tuple(
      ...Object.keys(DECLARATIONS).map((name) =>
        fc.option(fc.record({ name: fc.constant(name), stack: fc.nat(last), variant: fc.nat(3) }), {
          freq: 3,
        }),
      ),
    ),
  )
  .map((all) => all.filter((each) => each !== null))
  .map((all) =>
    all.map((each) => {
      const needed = all.filter(({ name }) => REFERS_TO[each.name]?.includes(name));
      return { ...each, stack: Math.max(each.stack, ...needed.map(({ stack }) => stack)) };
    }),
  )
  .chain((all) => fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })));

export function build(declarations: Declaration[]): TerraformStack[] {
  const app = newApp();
  const count = Math.max(0, ...declarations.map(({ stack }) => stack)) + 1;
  const stacks = Array.from({ length: count }, (_, index) => newStack({ app, id: `stack-${index}` }));
  const vpc = new library.Vpc(stacks[0], "vpc", { name: "prod", azs: ["eu-west-1a", "eu-west-1b"] });
  const cluster = new library.EksCluster(stacks[0], "eks", {
    name: "prod",
    kubernetesVersion: "1.35",
    vpcId: vpc.vpcId,
    subnetIds: vpc.privateSubnets,
    enableClusterCreatorAdminPermissions: true,
    addons: { "kube-proxy": {}, "vpc-cni": {}, "eks-pod-identity-agent": {} },
  });
  const made = new Map<string, unknown>();
  const get = (name: string): unknown => {
    const declaration = declarations.find((each) => each.name === name);
    if (declaration && !made.has(name))
      made.set(
        name,
        DECLARATIONS[name]({ stack: stacks[declaration.stack], cluster, get, variant: declaration.variant }),
      );
    return made.get(name);
  };
  for (const { name } of declarations) get(name);
  return stacks;
}
