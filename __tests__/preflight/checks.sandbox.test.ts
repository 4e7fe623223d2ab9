// Each check against an account that was prepared for it, with plans that hold only what the check reads.
import { CloudWatchLogs } from "@aws-sdk/client-cloudwatch-logs";
import { EC2 } from "@aws-sdk/client-ec2";
import { EKS } from "@aws-sdk/client-eks";
import { ElasticLoadBalancing } from "@aws-sdk/client-elastic-load-balancing";
import { ElasticLoadBalancingV2 } from "@aws-sdk/client-elastic-load-balancing-v2";
import { IAM } from "@aws-sdk/client-iam";
import { KMS } from "@aws-sdk/client-kms";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { run } from "../../src/cli/run.js";
import { CALLS } from "../../src/commands/preflight/aws/calls.js";
import { change, lookup, planOf } from "../review/plans.js";
import { type Sandbox, startSandbox } from "../sandbox/index.js";
import { fileOf } from "../state/files.js";
import { Endpoint, preflight } from "./endpoint.js";
import { POLICY } from "./policy.js";

const ACCOUNT = "123456789012";
const IMAGE = "ami-12c6146b";

let sandbox: Sandbox;
let endpoint: Endpoint;
let ec2: EC2, eks: EKS, iam: IAM, kms: KMS;
let direct: { endpoint: string; region: string };
/** A VPC with DNS and a NAT gateway, and private subnets in the zones a and b. */
let good: Network;

interface Network {
  readonly vpc: string;
  readonly subnets: string[];
  readonly table: string;
}

async function network(zones = ["eu-west-1a", "eu-west-1b"], bits = 24): Promise<Network> {
  const VpcId = (await ec2.createVpc({ CidrBlock: "10.0.0.0/16" })).Vpc!.VpcId!;
  await ec2.modifyVpcAttribute({ VpcId, EnableDnsHostnames: { Value: true } });
  const table = (await ec2.createRouteTable({ VpcId })).RouteTable!.RouteTableId!;
  const subnets: string[] = [];
  for (const [index, AvailabilityZone] of zones.entries()) {
    const { Subnet } = await ec2.createSubnet({
      VpcId,
      AvailabilityZone,
      CidrBlock: `10.0.${index}.0/${bits}`,
    });
    await ec2.associateRouteTable({ RouteTableId: table, SubnetId: Subnet!.SubnetId });
    subnets.push(Subnet!.SubnetId!);
  }
  return { vpc: VpcId, subnets, table };
}

async function roleFor(RoleName: string, Service: string): Promise<string> {
  const Statement = [{ Effect: "Allow", Action: "sts:AssumeRole", Principal: { Service } }];
  return (await iam.createRole({ RoleName, AssumeRolePolicyDocument: JSON.stringify({ Statement }) })).Role!
    .Arn!;
}

beforeAll(async () => {
  sandbox = await startSandbox();
  endpoint = await Endpoint.before(sandbox);
  vi.stubEnv("AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED", "true");
  direct = { endpoint: sandbox.url, region: "eu-west-1" };
  [ec2, eks, iam, kms] = [new EC2(direct), new EKS(direct), new IAM(direct), new KMS(direct)];
  good = await network();
  const { NatGateway } = await ec2.createNatGateway({
    SubnetId: good.subnets[0],
    ConnectivityType: "private",
  });
  await ec2.createRoute({
    RouteTableId: good.table,
    DestinationCidrBlock: "0.0.0.0/0",
    NatGatewayId: NatGateway!.NatGatewayId,
  });
  const roleArn = await roleFor("cluster", "eks.amazonaws.com");
  await eks.createCluster({
    name: "live",
    version: "1.32",
    roleArn,
    resourcesVpcConfig: { subnetIds: good.subnets },
  });
});
afterEach(() => {
  endpoint.override = undefined;
});
afterAll(async () => {
  vi.unstubAllEnvs();
  await sandbox.stop();
  expect(POLICY).toEqual(expect.arrayContaining([...new Set(endpoint.actions)]));
});

const made = (address: string, after: object, more?: object) => change(address, null, after, more);
const gone = (address: string, before: object) => change(address, before, null);
const many = (count: number, type: string, after: object = {}) =>
  Array.from({ length: count }, (_, index) => made(`${type}.n${index}`, after));
const cluster = (subnet_ids = good.subnets, more = {}) =>
  made("aws_eks_cluster.c", { name: "new", vpc_config: [{ subnet_ids }], ...more });
const groupOf = (subnet_ids: string[], size: number, more = {}) => ({
  subnet_ids,
  instance_types: ["m5.large"],
  scaling_config: [{ desired_size: size }],
  ...more,
});
const group = (subnets = good.subnets, more = {}, size = 2) =>
  made("aws_eks_node_group.g", groupOf(subnets, size, more));
const manifest = (kind: string, spec: object) =>
  made("kubectl_manifest.m", { kind, name: "m", yaml_body: JSON.stringify({ kind, spec }) });
const ask = (...entries: object[]) => preflight(planOf(...entries));
/** The severity and the rule of each finding. */
const rules = async (...entries: object[]) =>
  (await ask(...entries)).found.map((each) => each.replace(/^(\S+ \S+) \S+$/, "$1"));
const messages = async (...entries: object[]) =>
  (await ask(...entries)).findings.map(({ message }) => message).join("\n");
const follow = (command: string) => sandbox.run("bash", ["-c", command]);
const xmlError = (code: string): string =>
  `<Response><Errors><Error><Code>${code}</Code></Error></Errors><Error><Code>${code}</Code></Error></Response>`;

test("a cluster and its nodes pass in a sound network", async () => {
  expect(await ask(cluster(good.subnets, { version: "1.35" }), group())).toMatchObject({
    exitCode: 0,
    found: [],
    json: { checks: { failed: 0, notChecked: 0 } },
  });
});

describe("names", () => {
  const name = { name: "cluster" };
  const replaced = (...actions: string[]) => change("aws_iam_role.r", name, name, { actions });

  test("a name that the plan itself holds", async () => {
    expect(await rules(replaced("delete", "create"))).toEqual([]);
    expect(await messages(replaced("create", "delete"))).toContain("created first");
    expect(await messages(gone("aws_iam_role.old", name), made("aws_iam_role.new", name))).toContain(
      "moved block",
    );
  });

  test("a module's resource gets the module's input, and an import that a shell reads rightly", async () => {
    const entry = {
      ...made("aws_iam_role.r", name),
      address: `module.m["it's"].aws_iam_role.r[0]`,
      module_address: `module.m["it's"]`,
    };
    const [finding] = (await ask(entry)).findings;
    expect(finding!.message).toContain("iam_role_use_name_prefix");
    expect((await follow(finding!.commands![0]!.replace(" >> imports.tf", ""))).stdout).toBe(
      `import {\n  to = ${entry.address}\n  id = "cluster"\n}\n`,
    );
  });

  test("another account's bucket cannot be imported", async () => {
    endpoint.override = (action) =>
      action === "s3:GetBucketLocation" ? [403, "<Error><Code>AccessDenied</Code></Error>"] : undefined;
    expect((await ask(made("aws_s3_bucket.b", { bucket: "theirs" }))).findings).toEqual([
      {
        severity: "error",
        rule: "name-taken",
        address: "aws_s3_bucket.b",
        message: expect.stringContaining("another account"),
      },
    ]);
  });

  test("a sensitive name is not printed", async () => {
    await roleFor("s3cret", "ec2.amazonaws.com");
    const { found, json } = await ask(
      made("aws_iam_role.r", { name: "s3cret" }, { after_sensitive: { name: true } }),
    );
    expect(found).toEqual(["error name-taken aws_iam_role.r"]);
    expect(JSON.stringify(json)).not.toContain("s3cret");
  });
});

describe("quotas", () => {
  test("use plus the plan is held to the limit, and the command raises it", async () => {
    await ec2.allocateAddress({});
    expect(await rules(...many(4, "aws_eip"))).toEqual([]);
    expect(await rules(...many(5, "aws_eip"), gone("aws_eip.old", {}))).toEqual(["warning quota-exceeded"]);
    const { exitCode, findings } = await ask(...many(5, "aws_eip"));
    expect(exitCode).toBe(1);
    expect(findings[0]!.message).toContain(
      "may have 5 Elastic IPs in eu-west-1. It has 1, and the plan adds 5.",
    );
    await follow(findings[0]!.commands![0]!);
    expect(await rules(...many(5, "aws_eip"))).toEqual([]);
  });

  test("VPCs, gateways and clusters", async () => {
    expect(await messages(...many(4, "aws_vpc"))).toContain("5 VPCs in eu-west-1. It has 2,");
    expect(await messages(...many(6, "aws_internet_gateway"))).toContain("5 internet gateways");
    expect(await messages(...many(100, "aws_eks_cluster"))).toContain("100 clusters in eu-west-1. It has 1,");
    expect(await messages(...many(5, "aws_nat_gateway", { subnet_id: good.subnets[0] }))).toContain(
      "5 NAT gateways in eu-west-1a. It has 1,",
    );
    expect(await rules(...many(5, "aws_nat_gateway", { subnet_id: good.subnets[1] }))).toEqual([]);
  });

  test("vCPUs count by market, and a resize counts its difference", async () => {
    await ec2.runInstances({ ImageId: IMAGE, InstanceType: "m5.xlarge", MinCount: 1, MaxCount: 1 });
    const large = { instance_types: ["m5.16xlarge"] };
    expect(await messages(group(good.subnets, large, 10))).toContain(
      "640 On-Demand vCPUs of Standard instances in eu-west-1. It has 4, and the plan adds 640.",
    );
    const spot = { ...large, capacity_type: "SPOT" };
    expect(await rules(group(good.subnets, spot, 10))).toEqual([]);
    expect(await messages(group(good.subnets, spot, 11))).toContain("640 Spot vCPUs");
    expect(
      await rules(
        change("aws_eks_node_group.g", groupOf(good.subnets, 9, large), groupOf(good.subnets, 12, large)),
      ),
    ).toEqual([]);
  });
});

describe("offerings", () => {
  const addon = (more: object) =>
    made("aws_eks_addon.a", { cluster_name: "live", addon_name: "coredns", ...more });

  test("Kubernetes and add-on versions", async () => {
    expect(await rules(cluster(good.subnets, { version: "1.27" }))).toEqual(["error version-not-offered"]);
    expect(await messages(addon({ addon_version: "v9.9.9-eksbuild.1" }))).toContain(
      "coredns v9.9.9-eksbuild.1 for Kubernetes 1.32",
    );
  });

  test("an add-on's configuration is held to its schema, and none of its values is printed", async () => {
    expect(await rules(addon({ configuration_values: "replicaCount: 3" }))).toEqual([]);
    expect(await messages(addon({ configuration_values: '{"replicaCount":"s3cret","replicas":3}' }))).toBe(
      "The schema of coredns v1.0.0-eksbuild.1 refuses its configuration: replicaCount must be of type integer; replicas is not a known setting.",
    );
    expect(await rules(addon({ configuration_values: "{" }))).toEqual(["error addon-configuration"]);
  });

  test("instance types", async () => {
    expect(await messages(group(good.subnets, { instance_types: ["m5.larg"] }))).toContain(
      "does not offer m5.larg",
    );
    const offer = (type: string, zone: string) =>
      `<item><instanceType>${type}</instanceType><location>eu-west-1${zone}</location></item>`;
    const set = `<R><instanceTypeOfferingSet>${offer("m5.large", "a")}${offer("c5.large", "a")}${offer("c5.large", "b")}</instanceTypeOfferingSet></R>`;
    endpoint.override = (action) => (action === "ec2:DescribeInstanceTypeOfferings" ? [200, set] : undefined);
    expect(await rules(group())).toEqual(["error instance-type-not-offered"]);
    expect(await rules(group(good.subnets, { instance_types: ["m5.large", "c5.large"] }))).toEqual([
      "warning instance-type-not-offered",
    ]);
  });

  test("images", async () => {
    const template = (image_id: string, instance_type: string) =>
      made("aws_instance.i", { ami: image_id, instance_type, subnet_id: good.subnets[0] });
    expect(await rules(template(IMAGE, "m5.large"))).toEqual([]);
    expect(await messages(template(IMAGE, "m6g.large"))).toContain(
      "is for x86_64, which m6g.large cannot run",
    );
    expect(await rules(made("aws_launch_template.t", { image_id: "ami-0123456789abcdef0" }))).toEqual([
      "error image-unusable",
    ]);
  });

  test("zones, also of subnets that the plan creates", async () => {
    expect(await rules(made("aws_subnet.s", { availability_zone: "eu-west-1f" }))).toEqual([
      "error zone-not-offered",
    ]);
    const region = "us-east-1";
    const inZones = (...ids: string[]) => ({
      ...planOf(
        ...ids.map((availability_zone_id, index) =>
          made(`aws_subnet.s${index}`, { region, availability_zone_id }),
        ),
        made("aws_eks_cluster.c", { region }, { after_unknown: { vpc_config: [{ subnet_ids: true }] } }),
      ),
      configuration: {
        root_module: {
          resources: [
            { address: "aws_subnet.s0" },
            { address: "aws_subnet.s1" },
            {
              address: "aws_eks_cluster.c",
              expressions: {
                vpc_config: [
                  {
                    subnet_ids: {
                      references: ["aws_subnet.s0.id", "aws_subnet.s0", "aws_subnet.s1.id", "aws_subnet.s1"],
                    },
                  },
                ],
              },
            },
          ],
        },
      },
    });
    expect((await preflight(inZones("use1-az1", "use1-az2", "use1-az3"))).found).toEqual([]);
    expect((await preflight(inZones("use1-az1", "use1-az3"))).found).toEqual([
      "error zone-not-offered aws_eks_cluster.c",
    ]);
  });
});

describe("what comes from outside", () => {
  test("subnets exist, in two zones of one VPC, with room", async () => {
    const small = await network(undefined, 28);
    expect(await rules(cluster([good.subnets[0]!, "subnet-0123456789abcdef0"]))).toEqual(["error not-found"]);
    expect(await messages(cluster([good.subnets[0]!]))).toContain("needs two zones");
    expect(await messages(cluster([good.subnets[0]!, small.subnets[1]!]))).toContain("one VPC");
    expect(await rules(group(small.subnets))).toContain("warning subnet-full");
    expect(await rules(group(small.subnets, {}, 30))).toContain("error subnet-full");
    expect(await rules(cluster(small.subnets))).toEqual([]);
    for (let count = 0; count < 6; count++) await ec2.createNetworkInterface({ SubnetId: small.subnets[0] });
    expect(await rules(cluster(small.subnets))).toEqual(["error subnet-full"]);
  });

  test("VPCs, security groups, launch templates and key pairs exist", async () => {
    const { findings } = await ask(
      made("aws_security_group.s", { vpc_id: "vpc-0123456789abcdef0" }),
      made("aws_launch_template.t", { vpc_security_group_ids: ["sg-0123456789abcdef0"], key_name: "lost" }),
      group(good.subnets, { launch_template: [{ id: "lt-0123456789abcdef0" }] }),
    );
    expect(findings.map(({ message }) => /has no (.*) \S+ in/.exec(message)?.[1])).toEqual([
      "VPC",
      "security group",
      "launch template",
      "key pair",
    ]);
  });

  test("nodes need a route out, or endpoints", async () => {
    const { vpc, subnets, table } = await network();
    const endpoints = ["ec2", "ecr.api", "ecr.dkr"].map((name, index) =>
      made(`aws_vpc_endpoint.e${index}`, { vpc_id: vpc, service_name: `com.amazonaws.eu-west-1.${name}` }),
    );
    expect(await rules(group(subnets))).toEqual(["error no-internet-access"]);
    expect(await rules(group(subnets), made("aws_route.r", { route_table_id: table }))).toEqual([]);
    expect(await messages(group(subnets), ...endpoints)).toContain("no endpoint for s3.");
    await ec2.createVpcEndpoint({ VpcId: vpc, ServiceName: "com.amazonaws.eu-west-1.s3" });
    expect(await rules(group(subnets), ...endpoints)).toEqual([]);

    const GatewayId = (await ec2.createInternetGateway({})).InternetGateway!.InternetGatewayId;
    await ec2.createRoute({ RouteTableId: table, DestinationCidrBlock: "0.0.0.0/0", GatewayId });
    expect(await messages(group(subnets))).toContain("no public address");
    for (const SubnetId of subnets)
      await ec2.modifySubnetAttribute({ SubnetId, MapPublicIpOnLaunch: { Value: true } });
    expect(await rules(group(subnets))).toEqual([]);
    expect(await messages(made("aws_eks_fargate_profile.f", { subnet_ids: subnets }))).toContain(
      "only private subnets",
    );
  });

  test("the VPC has DNS on", async () => {
    const { vpc, subnets } = await network();
    await ec2.modifyVpcAttribute({ VpcId: vpc, EnableDnsHostnames: { Value: false } });
    const { found, findings } = await ask(cluster(subnets));
    expect(found).toEqual(["error vpc-dns-off aws_eks_cluster.c"]);
    await follow(findings[0]!.commands![0]!);
    expect(await rules(cluster(subnets))).toEqual([]);
  });

  test("the tags that Karpenter and load balancers select on", async () => {
    const key = "karpenter.sh/discovery";
    const nodeClass = manifest("EC2NodeClass", {
      subnetSelectorTerms: [{ tags: { [key]: "ne*" } }],
      securityGroupSelectorTerms: [{ name: "default" }],
    });
    const taggedGroup = made("aws_security_group.s", { tags: { [key]: "new" } });
    const controller = made("helm_release.l", {
      chart: "aws-load-balancer-controller",
      values: ["clusterName: live"],
    });
    expect(await rules(nodeClass)).toEqual(["error tag-missing"]);
    expect(
      await rules(nodeClass, made("aws_ec2_tag.t", { resource_id: good.subnets[0], key, value: "new" })),
    ).toEqual([]);
    expect(await rules(cluster(), taggedGroup)).toEqual(["warning tag-missing"]);
    expect(await rules(controller)).toEqual(["warning tag-missing"]);
    await ec2.createTags({
      Resources: good.subnets,
      Tags: [
        { Key: key, Value: "new" },
        { Key: "kubernetes.io/role/internal-elb", Value: "1" },
      ],
    });
    expect([...(await rules(nodeClass, controller)), ...(await rules(cluster(), taggedGroup))]).toEqual([]);
  });

  test("principals and roles", async () => {
    const arn = (resource: string) => `arn:aws:iam::${ACCOUNT}:${resource}`;
    const entry = (principal_arn: string) => made("aws_eks_access_entry.e", { principal_arn });
    expect(await rules(entry(arn("role/cluster")))).toEqual([]);
    expect(await rules(entry(arn("user/nobody")))).toEqual(["error not-found"]);
    expect(await rules(entry(arn("role/team/soon")), made("aws_iam_role.r", { name: "soon" }))).toEqual([]);
    expect(await rules(entry("arn:aws:iam::210987654321:role/theirs"))).toEqual(["warning not-checked"]);
    expect(await rules(group(good.subnets, { node_role_arn: arn("role/cluster") }))).toEqual([
      "error role-unusable",
    ]);
    expect(await rules(made("aws_iam_role.r", { permissions_boundary: arn("policy/none") }))).toEqual([
      "error not-found",
    ]);
    await iam.createInstanceProfile({ InstanceProfileName: "empty" });
    expect(await rules(made("aws_launch_template.t", { iam_instance_profile: [{ name: "empty" }] }))).toEqual(
      ["error role-unusable"],
    );
  });

  test("keys", async () => {
    const KeyId = (await kms.createKey({})).KeyMetadata!.Arn!;
    const encrypted = (key_arn: string) =>
      cluster(good.subnets, { encryption_config: [{ provider: [{ key_arn }] }] });
    expect(await rules(encrypted(KeyId))).toEqual([]);
    expect(await messages(made("aws_cloudwatch_log_group.l", { kms_key_id: KeyId }))).toContain(
      "does not let logs.",
    );
    expect(
      await rules(
        made("aws_launch_template.t", { block_device_mappings: [{ ebs: [{ kms_key_id: KeyId }] }] }),
      ),
    ).toEqual(["warning key-unusable"]);
    expect(await rules(encrypted(KeyId.replace("eu-west-1", "us-east-1")))).toEqual(["error key-unusable"]);
    expect(await rules(encrypted(KeyId.replace(/\w{8}$/, "00000000")))).toEqual(["error not-found"]);
    await kms.scheduleKeyDeletion({ KeyId: KeyId.split("/")[1], PendingWindowInDays: 7 });
    expect(await messages(encrypted(KeyId))).toContain("PendingDeletion");
  });

  test("service-linked roles", async () => {
    const AWS = `arn:aws:iam::${ACCOUNT}:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling`;
    const key = made("aws_kms_key.k", {
      policy: JSON.stringify({ Statement: [{ Effect: "Allow", Principal: { AWS } }] }),
    });
    const pool = (...values: string[]) =>
      manifest("NodePool", {
        template: { spec: { requirements: [{ key: "karpenter.sh/capacity-type", operator: "In", values }] } },
      });
    expect(await rules(key, pool("spot"))).toEqual([
      "error service-linked-role-missing",
      "warning service-linked-role-missing",
    ]);
    expect(
      await rules(
        key,
        pool("on-demand"),
        made("aws_iam_service_linked_role.r", { aws_service_name: "autoscaling.amazonaws.com" }),
      ),
    ).toEqual([]);
    for (const name of ["autoscaling", "spot"])
      await iam.createServiceLinkedRole({ AWSServiceName: `${name}.amazonaws.com` });
    expect(await rules(key, pool("spot"))).toEqual([]);
  });
});

test("an upgrade gets EKS's insights", async () => {
  const upgrade = (from: string, version: string) =>
    change("aws_eks_cluster.c", { name: "live", version: from }, { name: "live", version });
  expect(await rules(upgrade("1.32", "1.33"))).toEqual([]);
  await eks.createNodegroup({
    clusterName: "live",
    nodegroupName: "old",
    subnets: good.subnets,
    nodeRole: await roleFor("node", "ec2.amazonaws.com"),
  });
  await eks.updateClusterVersion({ name: "live", version: "1.33" });
  expect(await rules(upgrade("1.33", "1.34"))).toEqual(["warning upgrade-insight"]);
  for (const version of ["1.34", "1.35"]) await eks.updateClusterVersion({ name: "live", version });
  expect(await rules(upgrade("1.35", "1.36"))).toEqual(["error upgrade-insight"]);
});

test("a destroy finds what controllers made, and the commands clear it", async () => {
  const { vpc, subnets } = await network();
  const owned = [{ Key: "kubernetes.io/cluster/old", Value: "owned" }];
  const tagged = <Type extends string>(ResourceType: Type, Tags = owned) => ({
    TagSpecifications: [{ ResourceType, Tags }],
  });
  const balancers = new ElasticLoadBalancingV2(direct);
  const Tags = [{ Key: "elbv2.k8s.aws/cluster", Value: "old" }];
  await balancers.createLoadBalancer({ Name: "k8s-app", Type: "network", Subnets: subnets, Tags });
  await balancers.createTargetGroup({ Name: "k8s-app", Port: 80, Protocol: "TCP", VpcId: vpc, Tags });
  const Listeners = [{ Protocol: "TCP", LoadBalancerPort: 80, InstancePort: 80 }];
  const classicGroup = (
    await ec2.createSecurityGroup({
      GroupName: "k8s-elb",
      Description: "a",
      VpcId: vpc,
      ...tagged("security-group"),
    })
  ).GroupId!;
  await new ElasticLoadBalancing(direct).createLoadBalancer({
    LoadBalancerName: "classic",
    Listeners,
    Subnets: subnets,
    SecurityGroups: [classicGroup],
    Tags: owned,
  });
  const node = tagged("instance", [...owned, { Key: "karpenter.sh/nodepool", Value: "default" }]);
  await ec2.runInstances({ ImageId: IMAGE, MinCount: 1, MaxCount: 1, SubnetId: subnets[0], ...node });
  await ec2.createNetworkInterface({
    SubnetId: subnets[0],
    ...tagged("network-interface", [{ Key: "cluster.k8s.amazonaws.com/name", Value: "old" }]),
  });
  await ec2.createVolume({ AvailabilityZone: "eu-west-1a", Size: 1, ...tagged("volume") });

  const old = gone("aws_eks_cluster.c", { name: "old" });
  const whole = [old, gone("aws_vpc.v", { id: vpc })];
  const pool = gone("kubectl_manifest.p", { kind: "NodePool", name: "default", wait: true });
  expect(await rules(gone("aws_eks_cluster.c", { name: "other" }))).toEqual([]);
  expect(await rules(old)).toEqual(Array(7).fill("warning left-behind"));
  expect(await messages(...whole, pool)).not.toContain("The instance");
  const { findings } = await ask(...whole);
  expect(
    findings.map(({ severity, message }) => `${severity} ${/^The (.*?) \S+, which/.exec(message)?.[1]}`),
  ).toEqual([
    ...["load balancer", "classic load balancer", "instance", "network interface", "security group"].map(
      (what) => `error ${what}`,
    ),
    "warning target group",
    "warning volume",
  ]);
  await follow(findings.flatMap(({ commands = [] }) => commands).join(" && "));
  expect(await rules(...whole)).toEqual([]);
});

describe("calls", () => {
  const logGroup = made("aws_cloudwatch_log_group.l", { name: "/paged" });

  test("the manual's policy has just the calls, and each only reads", () => {
    expect(POLICY).toEqual([...new Set(Object.keys(CALLS).map((call) => call.split(" ")[0]))].sort());
    expect(POLICY.filter((action) => !/:(Describe|List|Get)[A-Z]/.test(action))).toEqual([]);
  });

  test("every page is read", async () => {
    await new CloudWatchLogs(direct).createLogGroup({ logGroupName: "/paged" });
    const page = (token: string) =>
      `<R><vpcSet>${"<item><vpcId>vpc-1</vpcId></item>".repeat(3)}</vpcSet>${token}</R>`;
    endpoint.override = (action, input) => {
      if (action === "ec2:DescribeVpcs")
        return [200, page(input.includes("NextToken=2") ? "" : "<nextToken>2</nextToken>")];
      if (action !== "logs:DescribeLogGroups") return undefined;
      return [
        200,
        input.includes("nextToken")
          ? { logGroups: [{ logGroupName: "/paged" }] }
          : { logGroups: [], nextToken: "2" },
      ];
    };
    expect(await messages(logGroup, ...many(1, "aws_vpc"))).toMatch(/exists already.*\n.*It has 6,/);
  });

  test("a throttled call is retried, and then reported", async () => {
    let refusals = 1;
    endpoint.override = (action) =>
      action.startsWith("logs:") && refusals-- > 0 ? [400, { __type: "ThrottlingException" }] : undefined;
    expect(await rules(logGroup)).toEqual(["error name-taken"]);
    refusals = Infinity;
    expect(await messages(logGroup)).toBe(
      "Whether the name /paged is free was not checked: logs:DescribeLogGroups was throttled, also when retried.",
    );
  });

  test.each<[string, number, (isXml: boolean) => string | object]>([
    ["denied", 403, (isXml) => (isXml ? xmlError("AccessDenied") : { __type: "AccessDeniedException" })],
    ["not found by a web server", 404, () => "<html>Not Found</html>"],
    ["answered with nothing", 200, (isXml) => (isXml ? "<R></R>" : {})],
  ])("with every call %s nothing passes, and only --strict fails", async (_case, status, body) => {
    endpoint.override = (action) =>
      action.startsWith("sts:") ? undefined : [status, body(/^(ec2|iam|s3):/.test(action))];
    const plan = planOf(
      cluster(good.subnets, { version: "1.35" }),
      group(),
      logGroup,
      made("aws_iam_role.r", { name: "r" }),
      made("aws_s3_bucket.b", { bucket: "b" }),
    );
    const { exitCode, json, findings } = await preflight(plan);
    expect(findings.filter(({ rule }) => rule !== "not-checked")).toEqual([]);
    expect([exitCode, json.checks.passed]).toEqual([0, 0]);
    expect((await preflight(plan, "--strict")).exitCode).toBe(1);
  });

  test("calls run side by side, up to a bound", async () => {
    await ask(
      ...Array.from({ length: 40 }, (_, index) => made(`aws_iam_role.r${index}`, { name: `r${index}` })),
    );
    expect(endpoint.mostAtOnce).toBeGreaterThan(1);
    expect(endpoint.mostAtOnce).toBeLessThanOrEqual(8);
  });

  test("another account's plan, and no credentials, exit with 2", async () => {
    const theirs = [
      lookup("aws_caller_identity.me", { account_id: "210987654321" }),
      change("aws_iam_role.k", { arn: "arn:aws:iam::210987654321:role/k" }, null),
    ];
    for (const evidence of theirs)
      expect(await ask(logGroup, evidence)).toMatchObject({
        exitCode: 2,
        found: [expect.stringContaining("is for account 210987654321")],
      });
    vi.stubEnv("AWS_ACCESS_KEY_ID", undefined);
    const result = await ask(logGroup).finally(() => vi.stubEnv("AWS_ACCESS_KEY_ID", "test"));
    expect(result).toMatchObject({ exitCode: 2, found: [expect.stringContaining("Could not log in")] });
  });

  test("it has review's forms and allowances", async () => {
    const print = async (...args: string[]) =>
      (await run(["preflight", fileOf(planOf(logGroup)), ...args])).stdout;
    expect(await print()).toMatch(/^ {4}printf .* aws_cloudwatch_log_group.l '"\/paged"' >> imports.tf$/m);
    expect(await print("--markdown")).toMatch(/^### Cluster preflight: unsafe.*<br>`printf/s);
    expect(await print("--allow", "name-taken")).toContain(
      "Preflight: passed (0 errors, 0 warnings, 1 allowed).",
    );
  });
});
