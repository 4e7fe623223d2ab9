// Mistakes that show only beside the VPC, the region or another cluster.
import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";
import type { TerraformStack } from "cdktf";
import { describe, expect, it } from "vitest";
import { acknowledgeWarning, EksCluster, Rke2Cluster, Vpc, type VpcProps } from "../../src/index.js";
import { newStack, problemsOf, variable, warningsOf } from "../support/synth.js";

type Tweak = (vpc: Vpc, other: () => Vpc) => object;

const JOBS = { selectors: [{ namespace: "jobs" }] };
const BASICS = {
  name: "demo",
  enableClusterCreatorAdminPermissions: true,
  addons: { "vpc-cni": {}, "kube-proxy": {} },
};

function withVpc(create: (stack: TerraformStack, vpc: Vpc, props: object) => unknown) {
  return (tweak: Tweak, network: Partial<VpcProps> = {}) =>
    (stack: TerraformStack) => {
      // Some of these clusters have no nodes that CoreDNS could run on.
      acknowledgeWarning(stack, "no-dns");
      const vpc = new Vpc(stack, "vpc", { name: "demo", ...network });
      return create(
        stack,
        vpc,
        tweak(vpc, () => new Vpc(stack, "other", { name: "other" })),
      );
    };
}
const eks = withVpc(
  (stack, { vpcId, privateSubnets }, props) =>
    new EksCluster(stack, "eks", { ...BASICS, vpcId, subnetIds: privateSubnets, ...props }),
);
const rke2 = withVpc(
  (stack, { vpcId, privateSubnets: subnets }, props) =>
    new Rke2Cluster(stack, "rke2", {
      clusterName: "demo",
      rke2Version: "v1.34.1+rke2r1",
      vpcId,
      subnets,
      ...props,
    }),
);
const managed = (group: object) => ({ eksManagedNodeGroups: { web: group } });
const firstOfEachTier = (vpc: Vpc) => [vpc.privateSubnets[0], vpc.intraSubnets[0]];
const remote = (block: string) => ({ remoteNetworkConfig: { remoteNodeNetworks: { cidrs: [block] } } });

describe("subnets of a Vpc", () => {
  it.each([
    [
      "controlPlaneSubnetIds has subnets of only one zone",
      eks((vpc) => ({ controlPlaneSubnetIds: firstOfEachTier(vpc) })),
    ],
    ["subnetIds has subnets of only one zone", eks(() => ({ subnetIds: ["subnet-1", "subnet-1"] }))],
    ["subnetIds has subnets of only one zone", eks(() => ({}), { azs: ["eu-west-1a", "eu-west-1a"] })],
    [
      "subnetIds has a subnet of test/vpc, but the cluster's VPC is test/other",
      eks((_, other) => ({ vpcId: other().vpcId })),
    ],
    [
      "web.subnetIds has a subnet of test/other",
      eks((_, other) => managed({ subnetIds: other().privateSubnets })),
    ],
    ["ipFamily is ipv6, which test/vpc lacks", eks(() => ({ ipFamily: "ipv6" }))],
    [
      "serviceIpv4Cidr is 10.0.128.0/20, which overlaps 10.0.0.0/16",
      eks(() => ({ serviceIpv4Cidr: "10.0.128.0/20" })),
    ],
    [
      "cidrs[0] is 10.9.1.0/24, which overlaps 10.9.0.0/16",
      eks(() => remote("10.9.1.0/24"), { secondaryCidrBlocks: ["10.9.0.0/16"] }),
    ],
    [
      "jobs.subnetIds has a public subnet",
      eks((vpc) => ({ subnetIds: vpc.publicSubnets, fargateProfiles: { jobs: JOBS } })),
    ],
    [
      'azs[1] is "us-east-1b", which is no zone of eu-west-1',
      eks(() => ({}), { azs: ["eu-west-1a", "us-east-1b"] }),
    ],
    [
      "subnets has two subnets of one zone",
      rke2((vpc) => ({ subnets: [vpc.privateSubnets[0], vpc.publicSubnets[0]] })),
    ],
    ["lbSubnets has a subnet of test/other", rke2((_, other) => ({ lbSubnets: other().publicSubnets }))],
    ["subnets has a subnet of test/vpc", rke2((_, other) => ({ vpcId: other().vpcId }))],
  ])("refuses: %s", (words, program) => {
    expect(problemsOf(program)).toEqual([expect.stringContaining(words)]);
  });

  it.each([
    ["an intra subnet", eks((vpc) => managed({ subnetIds: vpc.intraSubnets }))],
    ["a public subnet", eks((vpc) => ({ subnetIds: vpc.publicSubnets, selfManagedNodeGroups: { web: {} } }))],
    [
      "an intra subnet",
      eks((vpc) => ({ fargateProfiles: { jobs: { ...JOBS, subnetIds: vpc.intraSubnets } } })),
    ],
    [
      "a public subnet",
      rke2((vpc) => ({ subnets: vpc.publicSubnets, associatePublicIpAddress: false }), {
        mapPublicIpOnLaunch: true,
      }),
    ],
  ])("warns of nodes that are cut off in %s, case %#", (words, program) => {
    expect(warningsOf(program)).toEqual([expect.stringMatching(`${words} of test/vpc.*nodes-cut-off`)]);
  });

  it.each([
    eks((vpc) => ({
      controlPlaneSubnetIds: vpc.intraSubnets,
      serviceIpv4Cidr: "10.1.0.0/16",
      ...managed({}),
    })),
    eks((vpc) => managed({ subnetIds: vpc.intraSubnets }), { endpoints: true }),
    eks((vpc) => managed({ subnetIds: vpc.publicSubnets }), { mapPublicIpOnLaunch: true }),
    eks(() => ({ ipFamily: "ipv6" }), { enableIpv6: true, azs: ["euw1-az1", "eu-west-1b"] }),
    eks((vpc) => ({ vpcId: "vpc-1", subnetIds: [vpc.privateSubnets[0], "subnet-1"] })),
    rke2((vpc) => ({ subnets: vpc.publicSubnets, associatePublicIpAddress: true })),
  ])("accepts what works, case %#", (program) => {
    expect(warningsOf(program)).toEqual([]);
  });
});

describe("ARNs", () => {
  const policy = (arn: string) => eks(() => managed({ iamRole: { additionalPolicies: { ssm: arn } } }));
  const key = (region: string) =>
    eks(() => ({ kmsKey: { existing: `arn:aws:kms:${region}:111122223333:key/a` } }));

  it.each([
    ["us-gov-west-1", "aws", "aws-us-gov"],
    ["cn-north-1", "aws", "aws-cn"],
    ["eu-west-1", "aws-cn", "aws"],
  ])("in %s, one of %s is refused and one of %s passes", (region, wrong, right) => {
    const problems = (partition: string) =>
      problemsOf(policy(`arn:${partition}:iam::aws:policy/A`), newStack({ region }));
    expect(problems(wrong)).toEqual([
      `test/eks: eksManagedNodeGroups.web.iamRole.additionalPolicies.ssm is an ARN of the partition ${wrong}, ` +
        `but ${region} is in ${right}. Start it with "arn:${right}:".`,
    ]);
    expect(problems(right)).toEqual([]);
  });

  it("are not judged in a partition that is not known here, nor in a tag", () => {
    expect(
      problemsOf(policy("arn:aws-iso:iam::aws:policy/A"), newStack({ region: "us-iso-east-1" })),
    ).toEqual([]);
    expect(
      problemsOf(eks(() => ({ tags: { twin: "arn:aws-cn:eks:cn-north-1:111122223333:cluster/a" } }))),
    ).toEqual([]);
  });

  it("of keys have to be in the region", () => {
    expect(problemsOf(key("us-east-1"))).toEqual([
      expect.stringContaining("kmsKey.existing is a key in us-east-1"),
    ]);
    expect(problemsOf(key("eu-west-1"))).toEqual([]);
  });
});

describe("two clusters of one name", () => {
  const pair = (second: (stack: TerraformStack) => object) => (stack: TerraformStack) => {
    const props = { ...BASICS, vpcId: "vpc-1", subnetIds: ["subnet-1", "subnet-2"] };
    new EksCluster(stack, "one", props);
    new EksCluster(stack, "two", { ...props, ...second(stack) });
  };

  it("are refused in one region", () => {
    expect(problemsOf(pair(() => ({ region: "eu-west-1" })))).toEqual([
      expect.stringContaining("test/two: name is that of test/one"),
    ]);
  });

  it.each<(stack: TerraformStack) => object>([
    () => ({ region: "us-east-1" }),
    (stack) => ({ region: variable(stack, "region", "us-east-1").stringValue }),
    (stack) => ({ provider: new AwsProvider(stack, "prod", { alias: "prod", region: "eu-west-1" }) }),
  ])("pass where they may be apart, case %#", (second) => {
    expect(problemsOf(pair(second))).toEqual([]);
  });
});
