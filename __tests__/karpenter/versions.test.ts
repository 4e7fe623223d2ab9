import { describe, expect, it } from "vitest";
import { controllerStatements } from "../../src/karpenter/controller/controller-statements.js";
import { KARPENTER_RELEASES } from "../../src/versions/karpenter.js";
import { isAtLeast, minorOf } from "../../src/versions/version.js";
import { problemsOf, resourcesOf, warningsOf } from "../support/synth.js";
import {
  at,
  controllerStatementsOf,
  importedCluster,
  newKarpenter,
  synthKarpenter,
  valuesOf,
} from "./support.js";

const VERSIONS = KARPENTER_RELEASES.map(({ latest }) => latest).filter((version) =>
  isAtLeast(version, "0.33"),
);
const on = (version: string, props = {}) =>
  synthKarpenter({ version, ...props }, { kubernetesVersion: isAtLeast(version, "1.0") ? "1.30" : "1.28" });

const BASELINE = `
  ec2:CreateFleet ec2:CreateLaunchTemplate ec2:CreateTags ec2:DeleteLaunchTemplate ec2:DescribeAvailabilityZones
  ec2:DescribeImages ec2:DescribeInstanceTypeOfferings ec2:DescribeInstanceTypes ec2:DescribeInstances
  ec2:DescribeLaunchTemplates ec2:DescribeSecurityGroups ec2:DescribeSpotPriceHistory ec2:DescribeSubnets
  ec2:RunInstances ec2:TerminateInstances eks:DescribeCluster iam:AddRoleToInstanceProfile iam:CreateInstanceProfile
  iam:CreateServiceLinkedRole iam:DeleteInstanceProfile iam:GetInstanceProfile iam:PassRole iam:RemoveRoleFromInstanceProfile
  iam:TagInstanceProfile pricing:GetProducts sqs:DeleteMessage sqs:GetQueueUrl sqs:ReceiveMessage ssm:GetParameter`;

/** What each minor adds to, or with "-" takes from, the one before it. */
const CHANGES: Record<string, string[]> = {
  "0.33": BASELINE.trim().split(/\s+/),
  "1.1": ["-ec2:DescribeAvailabilityZones"],
  "1.3": ["ec2:DescribeCapacityReservations"],
  "1.7": ["iam:ListInstanceProfiles"],
  "1.11": ["ec2:DescribePlacementGroups"],
  "1.12": ["ec2:DescribeInstanceStatus", "arc-zonal-shift:GetManagedResource"],
};

const EVENTS = [
  "AWS Health Event",
  "EC2 Instance Rebalance Recommendation",
  "EC2 Instance State-change Notification",
  "EC2 Spot Instance Interruption Warning",
];

describe.each(VERSIONS)("Karpenter %s", (version) => {
  it("has the actions, resources, events and charts of its minor", () => {
    const json = on(version);
    const statements = controllerStatementsOf(json);
    const changes = Object.entries(CHANGES).flatMap(([minor, list]) =>
      isAtLeast(version, minor) ? list : [],
    );
    const expected = changes.filter((action) => !action.startsWith("-") && !changes.includes(`-${action}`));
    expect([...new Set(statements.flatMap(({ Action }) => Action))].sort()).toEqual(expected.sort());

    const launch = statements
      .find(({ Sid }) => Sid === "AllowScopedEC2InstanceAccessActions")
      .Resource.join();
    expect(launch.includes("launch-template/")).toBe(minorOf(version) === "0.33");
    expect(launch.includes("capacity-reservation/")).toBe(isAtLeast(version, "1.3"));
    expect(launch.includes("placement-group/")).toBe(isAtLeast(version, "1.11"));
    expect(JSON.stringify(statements).includes("eks:eks-cluster-name")).toBe(isAtLeast(version, "1.0"));

    const rules = Object.values(resourcesOf(json, "aws_cloudwatch_event_rule"));
    const reservations = isAtLeast(version, "1.10")
      ? ["EC2 Capacity Reservation Instance Interruption Warning"]
      : [];
    expect(rules.flatMap((rule) => JSON.parse(rule.event_pattern)["detail-type"]).sort()).toEqual(
      [...EVENTS, ...reservations].sort(),
    );

    const tag = isAtLeast(version, "0.35") ? version : `v${version}`;
    expect(Object.values(resourcesOf(json, "helm_release")).map((release) => release.version)).toEqual([
      tag,
      tag,
    ]);
    expect(Object.keys(resourcesOf(json, "aws_iam_policy"))).toEqual([
      "karpenter__controller",
      "karpenter__controller__discovery",
      "karpenter__controller__instance-profiles",
    ]);
  });

  it.each([
    ["aws", "ap-southeast-2"],
    ["aws-us-gov", "us-gov-west-1"],
    ["aws-cn", "cn-northwest-1"],
    ["aws-iso-b", "us-isob-east-1"],
    ["aws-eusc", "eusc-de-east-1"],
  ])("fits IAM's limits with the longest names in %s", (partition, region) => {
    const accountId = "111122223333";
    const groups = Object.values(
      controllerStatements({
        version,
        partition,
        region,
        accountId,
        clusterName: "c".repeat(100),
        nodeRoleArn: `arn:${partition}:iam::${accountId}:role/${"p".repeat(510)}/${"r".repeat(64)}`,
        queueArn: `arn:${partition}:sqs:${region}:${accountId}:${"q".repeat(80)}`,
      }),
    );
    const policySize = (Statement: readonly object[]) =>
      JSON.stringify({ Version: "2012-10-17", Statement }).length;
    expect(Math.max(...groups.map(policySize))).toBeLessThanOrEqual(6144);
    expect(policySize(groups.flat())).toBeLessThanOrEqual(10240);
    expect(new Set(JSON.stringify(groups).match(/arn:[\w-]+/g))).toEqual(new Set([`arn:${partition}`]));
  });
});

describe("the version", () => {
  it.each([
    ["1.8.8", /version does not fit the cluster: .*Kubernetes 1\.35.*needs Karpenter 1\.9/],
    ["1.14", /version is "1\.14", which names no one release.*"1\.14\.1"/],
    ["latest", /version is "latest"/],
    ["0.32.10", /starts at Karpenter 0\.33/],
  ])("%s is refused on Kubernetes 1.35", (version, message) => {
    expect(problemsOf((stack) => newKarpenter(stack, { version }))).toEqual([expect.stringMatching(message)]);
  });

  it("is refused for the release that Karpenter's guide warns of", () => {
    const problems = problemsOf((stack) =>
      newKarpenter(stack, {
        version: "1.8.4",
        cluster: importedCluster(stack, { kubernetesVersion: "1.33" }),
      }),
    );
    expect(problems).toEqual([expect.stringContaining("Use 1.8.8")]);
  });

  it.each([
    ["1.11.0", "karpenter-faulty-release"],
    ["1.15.0", "karpenter-unknown-version"],
  ])("%s gets a warning", (version, id) => {
    expect(warningsOf((stack) => newKarpenter(stack, { version }))).toEqual([expect.stringContaining(id)]);
  });

  it("gets the newest rules when it is newer than the tables", () => {
    expect(controllerStatementsOf(on("1.15.0"))).toEqual(controllerStatementsOf(on("1.14.1")));
  });

  it("points the CRDs at the controller's webhook only where they convert v1beta1", () => {
    const props = { name: "scaler", namespace: "nodes", values: { webhook: { port: 9443 } } };
    expect(valuesOf(on("1.0.14", props), "karpenter__crds")).toEqual({
      webhook: { serviceName: "scaler-karpenter", serviceNamespace: "nodes", port: 9443 },
    });
    for (const version of ["0.37.0", "1.1.0"])
      expect(at(on(version), "helm_release.karpenter__crds").values).toBeUndefined();
  });
});
