// Specs of pools and classes. Each value is usually good, and now and then on or past the edge of a rule.
import fc, { type Arbitrary } from "fast-check";

type Any = Arbitrary<unknown>;

const mostly = (good: Any, odd: Any): Any =>
  fc.oneof({ arbitrary: good, weight: 11 }, { arbitrary: odd, weight: 1 });
const pick = (good: unknown[], odd: unknown[]): Any =>
  mostly(fc.constantFrom(...good), fc.constantFrom(...odd));
const range = (min: number, max: number): Any => pick([min, max], [min - 1, max + 1, min + 0.5, `${min}`]);
const flag = pick([true, false], ["true"]);
const list = (item: Any, maxLength = 2): Any =>
  mostly(fc.array(item, { minLength: 1, maxLength }), fc.constant([]));
const numbered = (count: number, item: (n: number) => unknown) =>
  Array.from({ length: count }, (_, n) => item(n));
const manyKeys = (count: number) => Object.fromEntries(numbered(count, (n) => [`k${n}`, "v"]) as string[][]);
const map = (key: Any, value: Any): Any =>
  fc
    .array(fc.tuple(key, value), { minLength: 1, maxLength: 2 })
    .map((pairs) => Object.fromEntries(pairs as string[][]));

/** Has the required fields but for one time in thirty, and about two of the optional ones. */
function object(required: Record<string, Any>, optional: Record<string, Any> = {}): Any {
  const sometimes = (value: Any, times: number, notTimes: number): Any =>
    fc.oneof({ arbitrary: value, weight: times }, { arbitrary: fc.constant(undefined), weight: notTimes });
  const count = Object.keys(optional).length;
  const fields = [
    ...Object.entries(required).map(([key, value]) => [key, sometimes(value, 60, 1)]),
    ...Object.entries(optional).map(([key, value]) => [key, sometimes(value, 2, Math.max(2, count - 2))]),
    ["surprise", sometimes(fc.constant(1), 1, 200)],
  ];
  return fc.record(Object.fromEntries(fields)).map((value) => JSON.parse(JSON.stringify(value)));
}

const INT32 = 2 ** 31 - 1;
const AWS = "karpenter.k8s.aws/";

const labelKey = mostly(
  fc.constantFrom(
    "team",
    "example.com/tier",
    "a_b.C",
    `${AWS}instance-cpu`,
    `${AWS}instance-size`,
    "topology.kubernetes.io/zone",
  ),
  fc.constantFrom(
    ...[
      "karpenter.sh/nodepool",
      "karpenter.sh/mine",
      "xkarpenter.sh/a",
      "karpenter.sh",
      "kubernetes.io/hostname",
    ],
    ...[`${AWS}instance-cpus`, `${AWS}instance-tenancy`, `${AWS}ec2nodeclass`, `${AWS}placement-group-id`],
    ...[
      "node-role.kubernetes.io/worker",
      "node.kubernetes.io/x",
      "kops.k8s.io/x",
      "x.k8s.io/y",
      "beta.kubernetes.io/arch",
    ],
    ...["", "-a", "a b", "A.com/b", "a/b/c", "a".repeat(64), "a".repeat(317), "kubernetes.io/os"],
  ),
);
const labelValue = pick(
  ["a", "large", "4", "A_b.c"],
  ["", "-a", "a b", "a/b", "a".repeat(63), "a".repeat(64), 4],
);
const duration = pick(
  ["720h", "1m30s", "0s", "Never"],
  ["30", "1d", "never", "1.5h", "", "5mNever", "10ms", 30],
);
const quantity = pick(
  ["1", "100m", "1Gi", "+1.5", ".5", "1e3"],
  ["-1", "1GB", "", "1 Gi", "Gi", "1e", 2, 1.5],
);

const requirement = fc.oneof(
  object(
    { key: labelKey, operator: pick(["In", "NotIn"], ["in", "Exists"]), values: list(labelValue, 3) },
    { minValues: pick([1], [0, 2, 3, 51]) },
  ),
  object({ key: labelKey, operator: fc.constantFrom("Exists", "DoesNotExist") }),
  object({
    key: fc.constantFrom(`${AWS}instance-generation`, `${AWS}instance-memory`),
    operator: fc.constantFrom("Gt", "Gt", "Lt", "Lt", "Gte", "Lte"),
    values: list(pick(["2", "7", "007"], ["-1", "+2", "1.5", "a", "", "9".repeat(20)]), 1),
  }),
  object({
    key: fc.constant("karpenter.sh/capacity-type"),
    operator: fc.constant("In"),
    values: list(pick(["spot", "on-demand"], ["ondemand"])),
  }),
);

const taint = object(
  { key: labelKey, effect: pick(["NoSchedule", "PreferNoSchedule", "NoExecute"], ["NO_SCHEDULE"]) },
  {
    value: labelValue,
    timeAdded: pick(
      ["2026-01-31T12:00:00Z", "2028-02-29T23:59:59.5+01:00"],
      ["2026-02-30T12:00:00Z", "today", "2026-01-31"],
    ),
  },
);

const budgetBasics = {
  nodes: pick(["0", "10%", "100%", "500"], ["101%", "-1", "1.5%", "", 5]),
  reasons: list(pick(["Underutilized", "Empty", "Drifted"], ["Expired"])),
};
const window = {
  schedule: pick(
    ["@daily", "0 9 * * mon-fri", "*/5 0-23 1,31 * ?"],
    ["@often", "0 9 * *", "61 9 * * *", "0 0 9 * * *", "@dailyx"],
  ),
  duration: pick(["8h", "1h30m", "10m0s"], ["30s", "1m1h", "8"]),
};
const budget = mostly(fc.oneof(object({}, budgetBasics), object(window, budgetBasics)), object({}, window));

export const poolSpec = object(
  {
    template: object(
      {
        spec: object(
          {
            requirements: mostly(
              list(requirement),
              fc
                .constantFrom(100, 101)
                .map((count) => numbered(count, (n) => ({ key: `k${n}`, operator: "Exists" }))),
            ),
          },
          {
            taints: list(taint),
            startupTaints: list(taint, 1),
            expireAfter: duration,
            terminationGracePeriod: duration,
          },
        ),
      },
      {
        metadata: object(
          {},
          {
            labels: mostly(map(labelKey, labelValue), fc.constantFrom(100, 101).map(manyKeys)),
            annotations: map(fc.constant("a/b"), pick(["any ${text}"], [1])),
          },
        ),
      },
    ),
  },
  {
    disruption: object(
      { consolidateAfter: duration },
      {
        consolidationPolicy: pick(
          ["WhenEmpty", "WhenEmptyOrUnderutilized", "Balanced"],
          ["WhenUnderutilized"],
        ),
        budgets: mostly(
          list(budget),
          fc.constantFrom(50, 51).map((count) => numbered(count, () => ({ nodes: "1" }))),
        ),
      },
    ),
    limits: map(fc.constantFrom("cpu", "nodes", "nvidia.com/gpu"), quantity),
    weight: range(1, 100),
    replicas: fc.oneof(fc.constant(undefined), pick([0, 3], [-1, 1.5])),
  },
);

const tags = pick(
  [{ a: "b" }, { "karpenter.sh/discovery": "*" }],
  [{}, { a: "" }, { "": "b" }, manyKeys(20), manyKeys(21)],
);
const id = (prefix: string): Any => pick([`${prefix}-0abc`], [`${prefix}-`, `x${prefix}-1!`, "i-0abc", ""]);
const name = pick(["web-*"], [""]);

/** Terms with one field, and now and then with several or none. */
function terms(fields: Record<string, Any>, companions: Record<string, Any> = {}): Any {
  const single = fc.oneof(...Object.entries(fields).map(([key, value]) => object({ [key]: value })));
  const long = fc.tuple(fc.constantFrom(30, 31), single).map(([count, term]) => numbered(count, () => term));
  return mostly(list(mostly(single, object({}, { ...fields, ...companions }))), long);
}

const alias = pick(
  [
    "al2023@latest",
    "al2023@v20240807",
    "bottlerocket@latest",
    "al2@latest",
    "windows2022@latest",
    "windows2025@latest",
  ],
  [
    "al2023",
    "al2023@",
    "AL2023@latest",
    "ubuntu@latest",
    "windows2019@v1",
    "windows2019@latest@x",
    `al2@${"1".repeat(27)}`,
  ],
);
const amiFamily = pick(["AL2", "AL2023", "Bottlerocket", "Custom", "Windows2019", "Windows2025"], ["Ubuntu"]);
const signal = pick(["memory.available", "nodefs.inodesFree"], ["memory"]);
const threshold = pick(["5%", "99.99%", "100%", "500Mi"], ["101%", "5.123%", "", "-1", "x"]);
const reserved = map(pick(["cpu", "memory", "ephemeral-storage", "pid"], ["gpu"]), quantity);
const gracePeriod = pick(["1m", "1m30s"], ["1 minute"]);
const kubeletBasics = {
  clusterDNS: list(pick(["10.0.0.10"], [1])),
  cpuCFSQuota: flag,
  maxPods: range(0, INT32),
  podsPerCore: range(0, INT32),
  systemReserved: reserved,
  kubeReserved: reserved,
  evictionHard: map(signal, threshold),
  evictionMaxPodGracePeriod: range(-INT32 - 1, INT32),
};
const kubelet = fc.oneof(
  object({}, kubeletBasics),
  object({ evictionSoft: map(signal, threshold), evictionSoftGracePeriod: map(signal, gracePeriod) }),
  object({
    imageGCHighThresholdPercent: pick([85, 100], [80, 101]),
    imageGCLowThresholdPercent: pick([0, 80], [-1, 90]),
  }),
);
const volumeSize = pick(
  ["1Gi", "59000Gi", "64000G", "58Ti", "64T"],
  ["0Gi", "59001Gi", "18Ti", "59Ti", "65T", "100", "1.5Ti", "500Mi", "Ti"],
);
const volumeOptions = {
  volumeType: pick(["gp3", "io2", "standard"], ["gp4"]),
  iops: pick([3000], [1.5, "3000"]),
  throughput: pick([125], [1.5]),
  encrypted: flag,
  kmsKeyID: name,
  deleteOnTermination: flag,
  volumeInitializationRate: range(100, 300),
};
const ebs = fc.oneof(
  object({ volumeSize }, volumeOptions),
  object({ snapshotID: pick(["snap-1"], [""]) }, volumeOptions),
);
const onOff = pick(["enabled", "disabled"], ["on"]);
const place = pick([0, 1], [-1]);
const networkInterface = object({
  networkCardIndex: place,
  deviceIndex: place,
  interfaceType: pick(["interface", "efa-only"], ["efa"]),
});
const primary = { networkCardIndex: 0, deviceIndex: 0, interfaceType: "interface" };

const classOptions = {
  subnetSelectorTerms: terms({ id: id("subnet"), tags }),
  securityGroupSelectorTerms: terms({ id: id("sg"), name, tags }),
  capacityReservationSelectorTerms: terms(
    { id: id("cr"), tags, instanceMatchCriteria: pick(["open", "targeted"], ["any"]) },
    { ownerID: pick(["111122223333"], ["1"]) },
  ),
  placementGroupSelector: mostly(
    fc.oneof(object({ id: id("pg") }), object({ name })),
    object({}, { id: id("pg"), name }),
  ),
  role: pick(["nodes"], ["", "other"]),
  instanceProfile: pick(["profile"], [""]),
  tags: map(
    pick(
      ["team", "karpenter.sh/discovery"],
      ["", "kubernetes.io/cluster/a", "karpenter.sh/nodeclaim", "eks:eks-cluster-name"],
    ),
    name,
  ),
  userData: pick(["#!/bin/bash\necho ${HOME}"], ["x".repeat(16_385), 1]),
  kubelet,
  blockDeviceMappings: list(object({}, { deviceName: name, ebs, rootVolume: flag })),
  instanceStorePolicy: pick(["RAID0"], ["RAID1"]),
  metadataOptions: object(
    {},
    {
      httpEndpoint: onOff,
      httpProtocolIPv6: onOff,
      httpPutResponseHopLimit: range(1, 64),
      httpTokens: pick(["required", "optional"], ["yes"]),
    },
  ),
  detailedMonitoring: flag,
  associatePublicIPAddress: flag,
  ipPrefixCount: range(0, INT32),
  networkInterfaces: mostly(
    fc.array(networkInterface, { maxLength: 2 }).map((others) => [primary, ...others]),
    list(networkInterface),
  ),
  connectionTracking: object(
    {},
    { tcpEstablishedTimeout: range(60, 432000), udpStreamTimeout: range(60, 180), udpTimeout: range(30, 60) },
  ),
  cpuOptions: object({}, { nestedVirtualization: onOff }),
  context: name,
};

export const classSpec = fc.oneof(
  object({ amiSelectorTerms: list(object({ alias }), 1) }, { ...classOptions, amiFamily }),
  object(
    {
      amiFamily,
      amiSelectorTerms: terms({ id: id("ami"), name, tags, ssmParameter: name }, { alias, owner: name }),
    },
    classOptions,
  ),
);
