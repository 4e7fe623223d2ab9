import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { EksAddon } from "../../../src/eks/cluster/addon.js";
import { describe, expect, it } from "vitest";
import { clusterState } from "../../../src/eks/cluster/registry.js";
import { EksCluster } from "../../../src/eks/cluster/cluster.js";
import { EksManagedNodeGroup, FargateProfile, SelfManagedNodeGroup } from "../../../src/eks/compute/index.js";
import {
  documentOf,
  newApp,
  newStack,
  onlyResource,
  resourcesOf,
  synthJson,
  variable,
} from "../../support/synth.js";
import { ADD, jsonOf, plainCluster, program, type Kind } from "./support.js";

const SHARED = path.join(__dirname, "../../../../shared");
const SELECTORS = { selectors: [{ namespace: "default" }] };
const CLASSES = { managed: EksManagedNodeGroup, self: SelfManagedNodeGroup, fargate: FargateProfile };
const KINDS: [Kind, string, object][] = [
  ["managed", "aws_eks_node_group", {}],
  ["self", "aws_autoscaling_group", {}],
  ["fargate", "aws_eks_fargate_profile", SELECTORS],
];

const template = (...args: Parameters<typeof jsonOf>): any =>
  onlyResource(jsonOf(...args), "aws_launch_template");
const nodeGroup = (options: object): any => onlyResource(jsonOf("managed", options), "aws_eks_node_group");
const autoscalingGroup = (options: object): any =>
  onlyResource(jsonOf("self", options), "aws_autoscaling_group");

describe.skipIf(!existsSync(SHARED))("beside what the Terraform module wrote", () => {
  const read = (file: string): any => JSON.parse(readFileSync(path.join(SHARED, file), "utf8"));
  const isSet = (value: any): boolean =>
    typeof value === "object" ? value !== null && Object.keys(value).length > 0 : Boolean(value);
  /** A state and a configuration in one form: no empty values, and no lists of one. */
  const plain = (value: any): any => {
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.length === 1 ? plain(value[0]) : value.map(plain);
    return Object.fromEntries(
      Object.entries(value).flatMap(([key, item]) => (isSet(item) ? [[key, plain(item)]] : [])),
    );
  };
  const omit = (value: any, names: string): any =>
    Object.fromEntries(Object.entries(plain(value)).filter(([key]) => !names.split(" ").includes(key)));
  const sizes = { instanceTypes: ["m5.large"], minSize: 2, maxSize: 3, desiredSize: 2 };

  it.each([
    ["v21", { amiType: "BOTTLEROCKET_x86_64", labels: { "karpenter.sh/controller": "true" } }],
    [
      "v20",
      {
        amiType: false,
        enableMonitoring: true,
        metadataOptions: { httpPutResponseHopLimit: 2 },
        taints: { addons: { key: "CriticalAddonsOnly", value: "true", effect: "NO_SCHEDULE" } },
      },
    ],
  ])("has the launch template and the node group of %s", (version, options) => {
    const { resources } = read(`reference/karpenter-${version}.tfstate`);
    const [theirTemplate, theirGroup] = ["aws_launch_template", "aws_eks_node_group"].map(
      (type) => resources.find((resource: any) => resource.type === type).instances[0].attributes,
    );
    const cluster = {
      clusterName: "ex-karpenter",
      kubernetesVersion: theirGroup.version,
      subnetIds: theirGroup.subnet_ids,
      nodeSecurityGroupId: theirTemplate.vpc_security_group_ids[0],
    };
    const json = jsonOf("managed", { ...sizes, ...options, tags: theirTemplate.tags }, cluster, "karpenter");
    const computed =
      "id arn region tags_all lifecycle depends_on name default_version latest_version node_group_name node_role_arn launch_template release_version resources status timeouts";
    expect(omit(onlyResource(json, "aws_launch_template"), computed)).toEqual(omit(theirTemplate, computed));
    expect(omit(onlyResource(json, "aws_eks_node_group"), computed)).toEqual(omit(theirGroup, computed));
  });

  it.each<[Kind, string, object]>([
    ["managed", "eks-managed-node-group", {}],
    ["self", "self-managed-node-group", {}],
    ["fargate", "fargate-profile", SELECTORS],
  ])("has every output of %s", (kind, module, options) => {
    const { outputs } = program(kind, options)(newStack());
    expect(Object.keys(outputs).sort()).toEqual([...read("upstream/interface.json")[module].outputs].sort());
  });
});

describe.each(KINDS)("%s", (kind, type, options) => {
  it("is created after its role's policies and the cluster's early add-ons, and so destroyed before them", () => {
    const stack = newStack();
    const cluster = plainCluster(stack);
    ADD[kind](cluster, "web", {
      ...options,
      iamRole: { policyStatements: [{ actions: ["s3:*"], resources: ["*"] }] },
    } as any);
    new EksAddon(stack, "cni", { cluster, name: "vpc-cni" });
    const json = synthJson(stack);
    const grants = ["aws_iam_role_policy_attachment", "aws_iam_role_policy"].flatMap((grant) =>
      Object.keys(resourcesOf(json, grant)).map((name) => `${grant}.${name}`),
    );
    expect(grants.length).toBeGreaterThan(2);
    expect(onlyResource(json, type).depends_on).toEqual(
      expect.arrayContaining([...grants, "aws_eks_addon.cni"]),
    );
  });

  it("attaches the IPv6 policy that the cluster creates, and else the account's own", () => {
    const arnOf = (created?: string): string => {
      const stack = newStack();
      const cluster = plainCluster(stack, { ipFamily: "ipv6" });
      clusterState(cluster).cniIpv6PolicyArn = created;
      ADD[kind](cluster, "web", options as any);
      const attachments = Object.entries(resourcesOf(synthJson(stack), "aws_iam_role_policy_attachment"));
      return attachments
        .filter(([name]) => name.includes("CNI"))
        .map(([, { policy_arn }]) => policy_arn)
        .join();
    };
    expect(arnOf("created")).toBe("created");
    expect(arnOf()).toMatch(
      /^arn:\$\{.*partition\}:iam::\$\{.*account_id\}:policy\/AmazonEKS_CNI_IPv6_Policy$/,
    );
  });

  it("is replaced with its cluster, whose id it holds", () => {
    const stack = newStack();
    const cluster = new EksCluster(stack, "eks", {
      name: "prod",
      vpcId: "vpc-1",
      subnetIds: ["subnet-a", "subnet-b"],
    });
    new CLASSES[kind](stack, "web", { cluster, ...(options as any) });
    const { web } = resourcesOf(synthJson(stack), kind === "self" ? "aws_eks_access_entry" : type);
    expect(web.cluster_name).toBe("${aws_eks_cluster.eks.id}");
  });

  it("orders the stacks when the cluster is in another", () => {
    const app = newApp();
    const [first, second] = ["first", "second"].map((id) => newStack({ app, id }));
    const cluster = plainCluster(first);
    new EksAddon(first, "cni", { cluster, name: "vpc-cni" });
    new CLASSES[kind](second, "web", { cluster, ...(options as any) });
    expect(onlyResource(synthJson(second), type).depends_on).not.toContain("aws_eks_addon.cni");
    expect(second.dependencies).toEqual([first]);
  });
});

it("leaves the desired size to autoscalers, unless told not to", () => {
  expect(nodeGroup({}).lifecycle).toEqual({
    create_before_destroy: true,
    ignore_changes: ["scaling_config[0].desired_size"],
    postcondition: [expect.objectContaining({ error_message: expect.stringContaining("present size") })],
  });
  expect(autoscalingGroup({}).lifecycle).toEqual({
    create_before_destroy: true,
    ignore_changes: ["desired_capacity"],
  });
  for (const group of [nodeGroup, autoscalingGroup])
    expect(group({ ignoreDesiredSizeChanges: false }).lifecycle).toEqual({ create_before_destroy: true });
});

it("looks no release up once one is pinned", () => {
  const json = jsonOf("managed", { amiReleaseVersion: "1.32.0-20250101" });
  expect(onlyResource(json, "aws_eks_node_group").release_version).toBe("1.32.0-20250101");
  expect(json.data.aws_ssm_parameter).toBeUndefined();
});

it("gives EKS no type, version or release beside an image of the user's own", () => {
  const keys = Object.keys(nodeGroup({ amiId: "ami-1", enableBootstrapUserData: true }));
  expect(keys.filter((key) => /ami_type|version/.test(key))).toEqual([]);
});

it("moves a Capacity Block's instance type into the template", () => {
  const options = { capacityType: "CAPACITY_BLOCK", instanceTypes: ["p5.48xlarge"] };
  expect(template("managed", options).instance_type).toBe("p5.48xlarge");
  expect(nodeGroup(options).instance_types).toBeUndefined();
});

it("names a group that stands alone as the Terraform submodules do", () => {
  const stack = newStack();
  const cluster = plainCluster(stack);
  new EksManagedNodeGroup(stack, "one", { cluster });
  new SelfManagedNodeGroup(stack, "two", { cluster, name: "other" });
  const { aws_launch_template: templates, aws_iam_role: roles } = synthJson(stack).resource;
  expect([templates.one, roles.one].map((part) => part.name_prefix)).toEqual(
    Array(2).fill("one-eks-node-group-"),
  );
  expect([templates.two, roles.two].map((part) => part.name_prefix)).toEqual(
    Array(2).fill("other-node-group-"),
  );
  expect(templates.one.description).toBeUndefined();
});

it("names the template after the key, unless EC2 would refuse that", () => {
  expect(template("managed", { name: "other" }).name_prefix).toBe("web-");
  expect(template("managed", {}, {}, "a").name_prefix).toBe("a-eks-node-group-");
  expect(template("managed", { name: "other" }, {}, "a b").name_prefix).toBe("other-eks-node-group-");
});

it.each<[Kind, object, string[] | undefined]>([
  ["managed", {}, undefined],
  ["self", {}, ["sg-primary"]],
  ["self", { vpcSecurityGroupIds: ["sg-1"] }, ["sg-1"]],
  [
    "managed",
    { securityGroup: { ingressRules: { a: { self: true, fromPort: 1 } } } },
    ["sg-primary", expect.stringContaining("aws_security_group.")],
  ],
])("lets %s nodes with %j reach a cluster that has no node security group", (kind, options, groups) => {
  expect(template(kind, options, { nodeSecurityGroupId: undefined }).vpc_security_group_ids).toEqual(groups);
});

it("keeps the order of disks whatever the order of their keys", () => {
  const [a, b] = ["/dev/xvda", "/dev/xvdb"].map((deviceName) => ({ deviceName }));
  expect(template("managed", { blockDeviceMappings: { b, a } })).toEqual(
    template("managed", { blockDeviceMappings: { a, b } }),
  );
});

it("tags an Auto Scaling group, and passes on to its nodes only what is theirs", () => {
  const { tag } = autoscalingGroup({
    tags: { Team: "web", "k8s.io/cluster/prod": null },
    autoscalingGroupTags: { Scaler: "on" },
  });
  expect(tag.map((each: any) => `${each.key}=${each.value} ${each.propagate_at_launch}`)).toEqual([
    "Name=web true",
    "kubernetes.io/cluster/prod=owned true",
    "Team=web true",
    "Scaler=on false",
  ]);
});

it("lets self-managed nodes in by an access entry of their system, where the cluster has entries", () => {
  expect(onlyResource(jsonOf("self", {}), "aws_eks_access_entry").type).toBe("EC2_LINUX");
  expect(
    onlyResource(jsonOf("self", { amiType: "WINDOWS_CORE_2022_x86_64" }), "aws_eks_access_entry").type,
  ).toBe("EC2_WINDOWS");
  expect(
    jsonOf("self", {}, { authenticationMode: "CONFIG_MAP" }).resource.aws_eks_access_entry,
  ).toBeUndefined();
});

it("trusts Fargate for this cluster's profiles only", () => {
  const json = jsonOf("fargate", SELECTORS);
  const [statement] = documentOf(json, onlyResource(json, "aws_iam_role").assume_role_policy).Statement;
  expect(statement.Principal).toEqual({ Service: "eks-fargate-pods.amazonaws.com" });
  expect(statement.Condition.ArnLike["aws:SourceArn"]).toMatch(
    /^arn:\$\{.*\}:eks:eu-west-1:\$\{.*\}:fargateprofile\/prod\/\*$/,
  );
});

it("tells the cluster where pods can run", () => {
  const cluster = plainCluster(newStack());
  ADD.managed(cluster, "one", {
    labels: { a: "b" },
    taints: { t: { key: "c", effect: "NO_EXECUTE" } },
    desiredSize: 2,
  });
  ADD.self(cluster, "two", { createAccessEntry: false, userData: "join --taints $TAINTS" });
  ADD.fargate(cluster, "three", SELECTORS);
  const [managed, self, fargate] = clusterState(cluster).compute;
  expect(managed.nodes).toMatchObject({
    kind: "managed",
    labels: { a: ["b"] },
    taints: [{ key: "c", effect: "NoExecute" }],
    count: 2,
  });
  expect([self.nodes.kind, self.hasAccessEntry, self.nodes.taints]).toEqual([
    "self-managed",
    false,
    undefined,
  ]);
  expect(fargate.nodes).toMatchObject({ kind: "fargate", ...SELECTORS });
});

it("asks AWS each question once, however many groups there are", () => {
  const stack = newStack();
  const cluster = plainCluster(stack);
  const later = plainCluster(
    stack,
    { kubernetesVersion: variable(stack, "minor", "1.33").stringValue },
    "later",
  );
  for (let i = 0; i < 10; i++) {
    ADD.managed(cluster, `efa${i}`, { enableEfaSupport: true, instanceTypes: ["p5.48xlarge"] });
    ADD.managed(cluster, `far${i}`, { region: "us-east-1" });
    ADD.managed(later, `later${i}`, {});
  }
  const counts = Object.entries<object>(synthJson(stack).data).map(([type, all]) => [
    type,
    Object.keys(all).length,
  ]);
  expect(Object.fromEntries(counts)).toEqual({
    aws_ssm_parameter: 3,
    aws_ec2_instance_type: 1,
    aws_partition: 1,
  });
});

it("does not look up an imported cluster for what a managed group does not need", () => {
  const stack = newStack();
  const cluster = EksCluster.fromAttributes(stack, "eks", {
    name: "prod",
    kubernetesVersion: "1.35",
    ipFamily: "ipv4",
  });
  new EksManagedNodeGroup(stack, "web", { cluster, subnetIds: ["subnet-a"] });
  expect(synthJson(stack).data.aws_eks_cluster).toBeUndefined();
});
