// Clusters whose labels and taints come from a few words, so that pods and nodes often meet and often miss.
import fc from "fast-check";

const ARCH = "kubernetes.io/arch";
const OS = "kubernetes.io/os";
const POOL = "karpenter.sh/nodepool";

const few = <Item>(item: fc.Arbitrary<Item>, maxLength: number, minLength = 0) =>
  fc.array(item, { minLength, maxLength });
const rarely = <Item>(item: fc.Arbitrary<Item>, weight = 2) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight }, { arbitrary: item, weight: 1 });

const key = fc.constantFrom("team", "tier");
const value = fc.constantFrom("a", "b", "1", "3");
const labels = fc.dictionary(key, value, { maxKeys: 2, noNullPrototype: true });
const effect = fc.constantFrom("NoSchedule", "NoSchedule", "NoExecute", "PreferNoSchedule");
const taintKey = fc.constantFrom("team", "CriticalAddonsOnly");
const taint = fc.record({ key: taintKey, value: fc.constantFrom("a", "b"), effect });
const taints = fc.oneof(few(taint, 1), fc.uniqueArray(taint, { maxLength: 2, selector: (each) => each.key }));

const toleration = fc.oneof(
  fc.record({ key: taintKey, value: fc.constantFrom("a", "b"), effect: rarely(effect, 1) }),
  fc.record({ key: rarely(taintKey, 1), operator: fc.constant("Exists"), effect: rarely(effect, 1) }),
);
const ownRequirement = fc.oneof(
  fc.record({ key, operator: fc.constantFrom("In", "NotIn"), values: few(value, 2, 1) }),
  fc.record({ key, operator: fc.constantFrom("Exists", "DoesNotExist") }),
  fc.record({ key, operator: fc.constantFrom("Gt", "Lt"), values: fc.constant(["2"]) }),
);
const wellKnown = fc.constantFrom(
  [ARCH, "amd64"],
  [ARCH, "arm64"],
  [OS, "linux"],
  [OS, "windows"],
  [POOL, "pool-0"],
  ["karpenter.sh/capacity-type", "spot"],
  ["eks.amazonaws.com/compute-type", "fargate"],
  ["eks.amazonaws.com/compute-type", "auto"],
  ["eks.amazonaws.com/capacityType", "ON_DEMAND"],
);
const requirement = fc.oneof(
  ownRequirement,
  fc
    .tuple(wellKnown, fc.constantFrom("In", "NotIn"))
    .map(([[key, value], operator]) => ({ key, operator, values: [value] })),
);
const placement = fc.record({
  tolerations: rarely(few(toleration, 3, 1), 1),
  nodeSelector: rarely(
    fc.oneof(
      labels,
      wellKnown.map((pair) => Object.fromEntries([pair])),
    ),
    3,
  ),
  affinity: rarely(
    few(fc.record({ matchExpressions: few(requirement, 2, 1) }), 2, 1).map((nodeSelectorTerms) => ({
      nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } },
    })),
  ),
});

const group = fc.record({
  isSelfManaged: fc.constantFrom(false, false, true),
  amiType: fc.constantFrom(
    ...(["AL2023_x86_64_STANDARD", "AL2023_x86_64_STANDARD", "AL2023_ARM_64_STANDARD"] as const),
    ...(["BOTTLEROCKET_x86_64", "WINDOWS_CORE_2022_x86_64"] as const),
  ),
  size: fc.constantFrom(0, 1, 1, 2, 2, 2),
  labels,
  taints,
});
const selector = fc.record({
  namespace: fc.constantFrom("kube-system", "kube-*", "apps", "app?", "cert-manager", "external-*"),
  labels: rarely(
    fc.constantFrom<Record<string, string>>(
      { team: "a" },
      { team: "*" },
      { "k8s-app": "kube-dns" },
      { "app.kubernetes.io/name": "karpenter" },
    ),
  ),
});
const pool = fc.record({
  labels,
  taints,
  requirements: fc.uniqueArray(
    fc.oneof(
      ownRequirement,
      fc.record({
        key: fc.constant(ARCH),
        operator: fc.constantFrom("In", "NotIn"),
        values: fc.constantFrom(["amd64"], ["arm64"]),
      }),
    ),
    { maxLength: 2, selector: (each) => each.key },
  ),
});
const workload = fc.record({
  kind: fc.constantFrom("Deployment", "Deployment", "StatefulSet", "DaemonSet", "Job"),
  namespace: fc.constantFrom("apps", "default"),
  labels,
  placement,
  hostNetwork: rarely(fc.constant(true), 5),
  privileged: rarely(fc.constant(true), 5),
});
const addon = fc.record({
  name: fc.constantFrom(
    ...(["AwsLoadBalancerController", "CertManager", "ExternalSecrets", "ExternalDns"] as const),
    ...(["MetricsServer", "ClusterAutoscaler", "AwsEbsCsiDriver", "AwsEfsCsiDriver"] as const),
  ),
  /** The add-on's own props, or its chart's values. */
  isByProps: fc.boolean(),
  placement,
});

const program = fc.record({
  groups: fc.oneof({ arbitrary: few(group, 3, 1), weight: 6 }, { arbitrary: few(group, 0), weight: 1 }),
  profiles: fc.oneof(fc.constant([]), few(few(selector, 2, 1), 2)),
  autoMode: rarely(fc.subarray(["general-purpose", "system"], { minLength: 1 }), 6),
  karpenter: rarely(fc.record({ placement: rarely(placement), pools: few(pool, 2, 1) }), 1),
  coredns: placement,
  addons: fc.uniqueArray(addon, { maxLength: 2, selector: ({ name }) => name }),
  workloads: few(workload, 6, 3),
});

type ValueOf<Generator> = Generator extends fc.Arbitrary<infer Value> ? Value : never;
export type Program = ValueOf<typeof program>;
export type Group = ValueOf<typeof group>;

export function programOf(seed: number): Program {
  // The round trip drops what is undefined.
  return JSON.parse(JSON.stringify(fc.sample(program, { seed, numRuns: 1, unbiased: true })[0]));
}
