import type { TerraformStack } from "cdktf";
import { describe, expect, it } from "vitest";
import type { Karpenter, KarpenterProps } from "../../src/index.js";
import { newStack, problemsOf, resourcesOf, synthJson, variable, warningsOf } from "../support/synth.js";
import { arn, at, importedCluster, manifestOf, newKarpenter } from "./support.js";

type Add = (karpenter: Karpenter, stack: TerraformStack) => unknown;

const AWS = "karpenter.k8s.aws/";
const TYPE = "node.kubernetes.io/instance-type";
const CAPACITY = "karpenter.sh/capacity-type";
const image = { amiSelectorTerms: [{ alias: "al2023@latest" }] };

const need = (key: string, operator: string, ...values: string[]) => ({ key, operator, values });
const claim = (spec: object, metadata?: object) => ({
  template: { metadata, spec: { requirements: [], ...spec } },
});
const needs = (...requirements: object[]) => claim({ requirements });
const budget = (each: object) => ({ disruption: { consolidateAfter: "0s", budgets: [each] } });
const disk = (ebs: object) => ({ blockDeviceMappings: [{ ebs }] });
const nic = (deviceIndex: number, interfaceType = "interface") => ({
  networkCardIndex: 0,
  deviceIndex,
  interfaceType,
});

const addClass =
  (spec: object): Add =>
  (karpenter) =>
    karpenter.addNodeClass("a", { ...image, ...spec });
const addPool =
  (spec: object, classSpec = image): Add =>
  (karpenter) =>
    karpenter.addNodePool("a", karpenter.addNodeClass("a", classSpec), { ...claim({}), ...spec });
const program =
  (add: Add, props: Partial<KarpenterProps> = {}, kubernetesVersion = "1.31") =>
  (stack: TerraformStack) =>
    add(newKarpenter(stack, { ...props, cluster: importedCluster(stack, { kubernetesVersion }) }), stack);

function synth(add: Add, props?: Partial<KarpenterProps>, kubernetesVersion?: string): any {
  const stack = newStack();
  program(add, props, kubernetesVersion)(stack);
  return synthJson(stack);
}

describe("a node class", () => {
  it("defaults to the role's final name, the cluster's subnets and only the node security group", () => {
    expect(manifestOf(synth(addClass({})), "node-class__a")).toEqual({
      apiVersion: "karpenter.k8s.aws/v1",
      kind: "EC2NodeClass",
      metadata: { name: "a" },
      spec: {
        ...image,
        role: "${aws_iam_role.karpenter__node.name}",
        subnetSelectorTerms: [{ id: "subnet-1" }, { id: "subnet-2" }],
        securityGroupSelectorTerms: [{ id: "sg-nodes" }],
      },
    });
  });

  it("uses the construct's instance profile, unless it names a role", () => {
    const specOf = (spec: object) =>
      manifestOf(
        synth(addClass(spec), { instanceProfile: {}, nodeIamRole: { existing: arn("role/n") } }),
        "node-class__a",
      ).spec;
    expect([specOf({}).instanceProfile, specOf({}).role]).toEqual([
      "${aws_iam_instance_profile.karpenter__node.name}",
      undefined,
    ]);
    expect([specOf({ role: "n" }).instanceProfile, specOf({ role: "n" }).role]).toEqual([undefined, "n"]);
  });

  it.each<[object, string]>([
    [{ amiSelectorTerms: undefined, amiFamily: "Bottlerocket" }, "amiSelectorTerms is required"],
    [{ amiFamily: "Bottlerocket" }, "the alias selects AL2023 images"],
    [{ amiSelectorTerms: [{ id: "ami-1" }] }, "amiFamily is required"],
    [{ amiSelectorTerms: [{ alias: "botlerocket@latest" }] }, '"bottlerocket@latest"'],
    [{ amiSelectorTerms: [{ alias: "windows2022@v1" }] }, "amiSelectorTerms[0].alias pins a Windows image"],
    [{ amiSelectorTerms: [{ alias: "al2023@latest" }, { id: "ami-1" }] }, "has to be the only term"],
    [{ amiSelectorTerms: [{ owner: "self" }], amiFamily: "Custom" }, "amiSelectorTerms[0] selects nothing"],
    [{ subnetSelectorTerms: [] }, "subnetSelectorTerms is empty"],
    [{ subnetSelectorTerms: [{ id: "sg-1" }] }, 'subnetSelectorTerms[0].id is "sg-1"'],
    [{ subnetSelectorTerms: [{ tags: {} }] }, "[rule: selector]"],
    [
      { subnetSelectorTerms: [{ tags: { a: "" } }] },
      "subnetSelectorTerms[0].tags.a has an empty key or value",
    ],
    [{ securityGroupSelectorTerms: [{ name: "a", tags: { a: "b" } }] }, "name cannot stand beside tags"],
    [{ capacityReservationSelectorTerms: [{ ownerID: "1", tags: { a: "b" } }] }, "ownerID is"],
    [{ capacityReservationSelectorTerms: [] }, "capacityReservationSelectorTerms is empty"],
    [
      { placementGroupSelector: { id: "pg-1", name: "a" } },
      "placementGroupSelector.id cannot stand beside name",
    ],
    [{ tags: { "kubernetes.io/cluster/prod": "owned" } }, "is a tag that Karpenter sets itself"],
    [{ userData: "é".repeat(8193) }, "[rule: user-data]"],
    [{ connectionTracking: {} }, "connectionTracking is empty"],
    [disk({ volumeType: "gp3" }), "blockDeviceMappings[0].ebs.volumeSize is required"],
    [disk({ volumeSize: "100" }), 'volumeSize is "100"'],
    [disk({ volumeSize: "1Gi", volumeInitializationRate: 100 }), "needs a snapshotID"],
    [disk({ volumeSize: "1Gi", kmsKeyId: "k" }), "Did you mean kmsKeyID?"],
    [{ blockDeviceMappings: [{ rootVolume: true }, { rootVolume: true }] }, "more than one rootVolume"],
    [{ networkInterfaces: [nic(1)] }, "has no primary interface"],
    [{ networkInterfaces: [nic(0), nic(0)] }, "networkInterfaces[1] has the card and device"],
    [
      { networkInterfaces: [nic(0), nic(1, "efa-only"), nic(2, "efa-only")] },
      "networkInterfaces[2] is a second EFA",
    ],
    [{ kubelet: { kubeReserved: { cpu: "-1" } } }, 'kubelet.kubeReserved.cpu is "-1"'],
    [
      { kubelet: { evictionHard: { "memory.available": "101%" } } },
      'kubelet.evictionHard["memory.available"] is',
    ],
    [
      { kubelet: { evictionSoft: { "pid.available": "5%" } } },
      'kubelet.evictionSoftGracePeriod["pid.available"] is required',
    ],
    [{ kubelet: { imageGCHighThresholdPercent: 80, imageGCLowThresholdPercent: 80 } }, "which is not above"],
    [{ metadataOptions: { httpPutResponseHopLimit: 65 } }, "httpPutResponseHopLimit is 65"],
  ])("is refused, row %#", (spec, message) => {
    expect(problemsOf(program(addClass(spec)))).toEqual([expect.stringContaining(message)]);
  });

  it("cannot use AL2 where Kubernetes has no such images", () => {
    const al2 = addClass({ amiSelectorTerms: [{ alias: "al2@latest" }] });
    expect(problemsOf(program(al2, {}, "1.32"))).toEqual([]);
    expect(problemsOf(program(al2, {}, "1.33"))).toEqual([expect.stringContaining("[rule: al2]")]);
  });

  const parameter = { amiFamily: "AL2023", amiSelectorTerms: [{ ssmParameter: "/images/web" }] };
  const parameters = (path: string) => ({
    amiIdSsmParameterArns: [`arn:aws:ssm:eu-west-1:111122223333:parameter/${path}`],
  });
  it.each<[object, Partial<KarpenterProps>, string?]>([
    [parameter, {}, "karpenter-ssm-parameter"],
    [parameter, parameters("images/*")],
    [parameter, parameters("images/db"), "karpenter-ssm-parameter"],
    [{}, parameters("images/*"), "karpenter-ssm-parameter"],
    [{}, parameters("aws/service/eks/*")],
    [{ amiSelectorTerms: [{ alias: "windows2022@latest" }] }, {}, "karpenter-windows-access"],
    [{ amiSelectorTerms: [{ alias: "windows2022@latest" }] }, { accessEntryType: "EC2_WINDOWS" }],
  ])("is held to the controller's permissions, row %#", (spec, props, id) => {
    expect(warningsOf(program(addClass(spec), props))).toEqual(id ? [expect.stringContaining(id)] : []);
  });
});

describe("a node class's role", () => {
  const passing = (resource: string, action = "iam:PassRole") => ({
    iamPolicy: { statements: [{ actions: [action], resources: [resource] }] },
  });

  it.each<[string, Partial<KarpenterProps>, boolean]>([
    ["Karpenter-prod", {}, false],
    ["Karpenter-prod", { nodeIamRole: { useNamePrefix: false } }, true],
    ["n", { nodeIamRole: { existing: arn("role/a/n") } }, true],
    ["other", { nodeIamRole: { existing: arn("role/a/n") } }, false],
    ["other", passing(arn("role/a/other")), true],
    ["other", passing(arn("role/ot*"), "iam:*"), true],
    ["other", passing("*"), true],
    ["other", passing(arn("role/third")), false],
    ["other", passing("*", "iam:GetRole"), false],
    ["other", { iamRole: { existing: arn("role/c") } }, true],
    [arn("role/other"), passing("*"), false],
  ])("%s with %j", (role, props, isAccepted) => {
    expect(problemsOf(program(addClass({ role }), props))).toEqual(
      isAccepted ? [] : [expect.stringContaining("[rule: pass-role]")],
    );
  });

  it("cannot stand beside an instance profile", () => {
    const add: Add = (karpenter) =>
      karpenter.addNodeClass("a", { ...image, role: karpenter.nodeIamRoleName, instanceProfile: "p" });
    expect(problemsOf(program(add))).toEqual([
      expect.stringContaining("instanceProfile cannot stand beside role"),
    ]);
  });
});

describe("a node pool", () => {
  it("refers to its class, and is destroyed before it", () => {
    const json = synth(addPool({ limits: { cpu: 10 } }));
    const nodeClassRef = { group: "karpenter.k8s.aws", kind: "EC2NodeClass", name: "a" };
    expect(manifestOf(json, "node-pool__a").spec).toEqual({
      limits: { cpu: 10 },
      template: { spec: { requirements: [], nodeClassRef } },
    });
    expect(at(json, "kubectl_manifest.karpenter__node-pool__a")).toMatchObject({
      wait: true,
      depends_on: expect.arrayContaining([
        "helm_release.karpenter__controller",
        "kubectl_manifest.karpenter__node-class__a",
      ]),
    });
  });

  it.each<[object, string]>([
    [needs(need(`${AWS}instance-famly`, "In", "m5")), `Did you mean "${AWS}instance-family"?`],
    [needs(need("karpenter.sh/nodepool", "Exists")), "which Karpenter sets itself"],
    [needs(need("a", "In")), "requirements[0].values is missing or empty"],
    [needs(need("a", "In", "b c")), "requirements[0].values[0] is"],
    [needs(need("a", "Gt", "1", "2")), "Gt takes one"],
    [needs(need("a", "Lt", "-1")), "Give a whole number"],
    [needs(need("a", "Exists", "b")), "[rule: unused-values]"],
    [needs({ ...need("a", "In", "b"), minValues: 2 }), "fewer items than minValues"],
    [claim({}, { labels: { "kubernetes.io/hostname": "a" } }), 'labels["kubernetes.io/hostname"] is'],
    [claim({ expireAfter: "30d" }), 'template.spec.expireAfter is "30d"'],
    [claim({ terminationGracePeriod: "Never" }), "terminationGracePeriod is"],
    [claim({ taints: [{ key: "a", value: "", effect: "NoSchedule" }] }), "taints[0].value is empty"],
    [
      claim({
        taints: [{ key: "a", effect: "NoSchedule" }],
        startupTaints: [{ key: "a", effect: "NoSchedule" }],
      }),
      "startupTaints[0] has the key",
    ],
    [
      claim({ nodeClassRef: { group: "karpenter.k8s.aws", kind: "EC2NodeClass", name: "b" } }),
      "[rule: node-class]",
    ],
    [{ disruption: { consolidationPolicy: "WhenEmpty" } }, "disruption.consolidateAfter is required"],
    [budget({ nodes: "101%" }), 'disruption.budgets[0].nodes is "101%"'],
    [budget({ nodes: 1 }), "Put it in quotes"],
    [budget({ schedule: "@daily" }), "budgets[0].duration is required"],
    [budget({ schedule: "0 24 * * *", duration: "1h" }), "has a number out of range"],
    [budget({ schedule: "@daily", duration: "30s" }), 'duration is "30s"'],
    [budget({ reasons: ["Empty", "Empty"] }), "reasons[1] repeats"],
    [{ limits: { memory: "1GB" } }, 'limits.memory is "1GB"'],
    [{ limits: { cpu: 0.5 } }, "limits.cpu is 0.5"],
    [{ replicas: 1 }, "[rule: feature-gate]"],
  ])("is refused, row %#", (spec, message) => {
    expect(problemsOf(program(addPool(spec)))).toEqual([expect.stringContaining(message)]);
  });

  it("of a fixed size has no weight, and limits only its nodes", () => {
    const values = { settings: { featureGates: { staticCapacity: true } } };
    expect(problemsOf(program(addPool({ replicas: 1, limits: { nodes: 2 } }), { values }))).toEqual([]);
    expect(
      problemsOf(program(addPool({ replicas: 1, weight: 1, limits: { cpu: 2 } }), { values })),
    ).toHaveLength(2);
  });

  const generation = `${AWS}instance-generation`;
  it.each<[boolean, object]>([
    [false, needs(need("a", "In", "x"), need("a", "In", "y"))],
    [false, needs(need("a", "In", "x"), need("a", "NotIn", "x"))],
    [false, needs(need("a", "Exists"), need("a", "DoesNotExist"))],
    [true, needs(need("a", "NotIn", "x"), need("a", "DoesNotExist"))],
    [false, needs(need(generation, "Gt", "5"), need(generation, "Lt", "6"))],
    [true, needs(need(generation, "Gte", "5"), need(generation, "Lt", "6"))],
    [
      false,
      needs(need(generation, "Gte", "5"), need(generation, "Lte", "5"), need(generation, "NotIn", "5")),
    ],
    [false, needs(need(generation, "In", "4", "5"), need(generation, "Gt", "5"))],
    [false, needs({ ...need("a", "In", "x", "y"), minValues: 2 }, need("a", "NotIn", "y"))],
    [false, needs(need(CAPACITY, "In", "ondemand"))],
    [false, needs(need(CAPACITY, "NotIn", "spot", "on-demand", "reserved"))],
    [false, needs(need("kubernetes.io/arch", "In", "arm64"), need("beta.kubernetes.io/arch", "In", "amd64"))],
    [false, needs(need("kubernetes.io/os", "In", "windows"))],
    [false, needs(need(TYPE, "In", "m5.large", "g5.xlarge"), need("kubernetes.io/arch", "In", "arm64"))],
    [true, needs(need(TYPE, "In", "m5.large", "g5g.xlarge"), need("kubernetes.io/arch", "In", "arm64"))],
    [
      false,
      needs(
        need(`${AWS}instance-family`, "In", "m5", "c7i-flex"),
        need(`${AWS}instance-category`, "In", "r"),
      ),
    ],
    [false, needs(need(TYPE, "In", "t3.micro"), need(`${AWS}instance-size`, "NotIn", "micro"))],
    [true, needs(need(TYPE, "In", "u-6tb1.metal"), need(`${AWS}instance-category`, "In", "u"))],
    [false, claim({ requirements: [need("team", "In", "a")] }, { labels: { team: "b" } })],
  ])("can launch a node: %s, row %#", (canLaunch, spec) => {
    expect(problemsOf(program(addPool(spec)))).toEqual(
      canLaunch ? [] : [expect.stringContaining("[rule: contradiction]")],
    );
  });

  it("needs a class of its own Karpenter, a valid name, and one that no other pool has", () => {
    const spec = claim({}) as any;
    const problems = problemsOf(
      program((karpenter) => {
        const first = karpenter.addNodePool("a", "elsewhere", spec);
        karpenter.addNodePool("a", "elsewhere", spec);
        karpenter.addNodePool("B", first, spec);
        karpenter.addNodePool("c", undefined as any, spec);
      }),
    );
    expect(problems).toEqual(
      [/more than one node pool/, /name is "B"/, /B: nodeClass is not/, /c: nodeClass is not/].map((each) =>
        expect.stringMatching(each),
      ),
    );
  });
});

describe("a field newer than the version", () => {
  it.each<[string, string, Add]>([
    [
      "1.3.8",
      "1.4",
      addClass({ amiFamily: "Custom", amiSelectorTerms: [{ ssmParameter: "/aws/service/a" }] }),
    ],
    ["1.4.4", "1.5", addClass(disk({ snapshotID: "snap-1", volumeInitializationRate: 100 }))],
    ["1.7.6", "1.8", addClass({ ipPrefixCount: 1 })],
    ["1.7.6", "1.8", addClass({ capacityReservationSelectorTerms: [{ instanceMatchCriteria: "open" }] })],
    ["1.8.8", "1.9", addClass({ amiSelectorTerms: [{ alias: "windows2025@latest" }] })],
    ["1.8.8", "1.9", addPool(needs(need("a", "Gte", "1")))],
    ["1.8.8", "1.9", addPool(claim({}, { labels: { "node-role.kubernetes.io/web": "" } }))],
    ["1.10.2", "1.11", addPool(needs(need(`${AWS}placement-group-id`, "Exists")))],
    ["1.10.2", "1.11", addClass({ placementGroupSelector: { name: "a" } })],
    ["1.12.2", "1.13", addClass({ cpuOptions: {} })],
    ["1.13.1", "1.14", addPool({ disruption: { consolidateAfter: "0s", consolidationPolicy: "Balanced" } })],
  ])("is refused on %s, and accepted from %s", (version, since, add) => {
    expect(problemsOf(program(add, { version }))).toEqual([
      expect.stringContaining(`came with Karpenter ${since},`),
    ]);
    expect(problemsOf(program(add, { version: `${since}.1` }))).toEqual([]);
  });
});

describe("raw objects", () => {
  const raw = (kind: string, group: string, spec: object) => ({
    apiVersion: `${group}/v1beta1`,
    kind,
    metadata: { name: "a" },
    spec,
  });
  const addRaw: Add = (karpenter) => {
    karpenter.addManifest(
      raw("NodePool", "karpenter.sh", { template: { spec: { nodeClassRef: { name: "a" } } } }),
    );
    karpenter.addManifest(
      raw("EC2NodeClass", "karpenter.k8s.aws", { amiFamily: "AL2", role: karpenter.nodeIamRoleName }),
    );
  };

  it("serve below 1.0, with the addresses and the order of typed ones", () => {
    const manifests = (json: any) =>
      Object.entries(resourcesOf(json, "kubectl_manifest")).map(([name, each]) => [name, each.depends_on]);
    expect(manifests(synth(addRaw, { version: "0.37.8" }, "1.30"))).toEqual(manifests(synth(addPool({}))));
    expect(problemsOf(program(addClass({}), { version: "0.37.8" }, "1.30"))).toEqual([
      expect.stringContaining("Give the v1beta1 object to addManifest"),
    ]);
  });

  it("are refused for an API that is gone, a role that cannot be passed, or no name", () => {
    expect(problemsOf(program(addRaw))).toEqual(
      Array(2).fill(expect.stringContaining("apiVersion is v1beta1")),
    );
    const other: Add = (karpenter) =>
      karpenter.addManifest(raw("EC2NodeClass", "karpenter.k8s.aws", { role: "other" }));
    expect(problemsOf(program(other, { version: "1.0.14" }))).toEqual([
      expect.stringContaining("spec.role is not the node role"),
    ]);
    expect(
      problemsOf(program((karpenter) => karpenter.addManifest({ apiVersion: "a/v1", kind: "A" }))),
    ).toEqual([expect.stringContaining("metadata.name is required")]);
  });
});

it("checks skip tokens", () => {
  const add: Add = (karpenter, stack) => {
    const { stringValue: text, listValue: values, numberValue: number } = variable(stack, "v", "x");
    const nodeClass = karpenter.addNodeClass("a", {
      amiSelectorTerms: [{ alias: `al2023@${text}` }],
      subnetSelectorTerms: [{ id: text }],
      kubelet: { imageGCHighThresholdPercent: number, imageGCLowThresholdPercent: 80, clusterDNS: values },
    });
    karpenter.addNodePool("a", nodeClass, {
      template: {
        spec: {
          requirements: [
            { key: CAPACITY, operator: "In", values, minValues: 2 },
            { key: text, operator: "Gt", values: [text] },
          ],
          taints: [{ key: text, effect: "NoSchedule", timeAdded: text }],
        },
      },
      disruption: { consolidateAfter: text, budgets: [{ nodes: text, schedule: text, duration: text }] },
      limits: { cpu: number, memory: text },
    });
  };
  expect(problemsOf(program(add))).toEqual([]);
});
