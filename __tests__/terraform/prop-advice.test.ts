import { describe, expect, test } from "vitest";
import { HelmChart } from "../../src/index.js";
import { importedCluster, newKarpenter } from "../karpenter/support.js";
import { newCluster, PLAIN_CHART } from "../kubernetes/fixtures.js";
import { problemsOf } from "../support/synth.js";

const ofCluster = (props: object): string[] => problemsOf((stack) => newCluster(stack, props));
const ofValues = (values: any): string[] =>
  problemsOf(
    (stack) => new HelmChart(stack, "c", { cluster: importedCluster(stack), ...PLAIN_CHART, values }),
  );

describe("an input of an older module", () => {
  test.each<[object, RegExp]>([
    [{ eksManagedNodeGroupDefaults: {} }, /spread that into each entry of eksManagedNodeGroups/],
    [{ self_managed_node_group_defaults: {} }, /spread that into each entry of selfManagedNodeGroups/],
    [{ manageAwsAuthConfigmap: true }, /new AwsAuth.*accessEntries/],
    [{ aws_auth_roles: [] }, /AwsAuth as roles/],
    [{ createClusterSecurityGroup: false }, /securityGroup: \{ existing/],
    [{ cluster_service_ipv6_cidr: "fd00::/108" }, /EKS chooses that range/],
    [{ eksManagedNodeGroups: { a: { diskSize: 50 } } }, /remove it to keep nodes that run.*replaces them/],
    [{ eksManagedNodeGroups: { a: { schedules: {} } } }, /AutoscalingSchedule/],
    [{ selfManagedNodeGroups: { a: { warm_pool: {} } } }, /resources\.autoscalingGroup with addOverride/],
  ])("%j gets what to write instead", (props, fix) => {
    expect(ofCluster(props)).toEqual([expect.stringMatching(fix)]);
  });

  test("Karpenter's irsa inputs lead to the controller's role, and not the nodes'", () => {
    const props: object = { irsa_permissions_boundary_arn: "arn" };
    expect(problemsOf((stack) => newKarpenter(stack, props))).toEqual([
      expect.stringContaining("Set it in iamRole"),
    ]);
  });
});

test("a version that lost its zero gets it back in the hint", () => {
  expect(ofCluster({ kubernetesVersion: 1.3 })).toEqual([expect.stringContaining('write "1.30"')]);
  expect(ofCluster({ kubernetesVersion: 1.35 })).toEqual([expect.stringContaining("Put it in quotes")]);
});

describe("the limits of props", () => {
  test("a list is refused by its length, before its items are read", () => {
    const list = new Proxy(Array(50_000_000), {
      get: (target, key) => (key === "1" ? expect.unreachable() : Reflect.get(target, key)),
    });
    const refusal = [expect.stringContaining("past 250000 values")];
    expect(ofValues({ list })).toEqual(refusal);
    expect(ofCluster({ subnetIds: list })).toEqual(refusal);
  });

  test("a list with holes is one problem", () => {
    expect(ofValues({ list: Array(100_000) })).toEqual([expect.stringContaining("values.list[0] is a hole")]);
  });

  test("the report ends after a hundred problems", () => {
    const problems = ofCluster({ subnetIds: Array(100_000).fill(1) });
    expect(problems).toHaveLength(101);
    expect(problems.at(-1)).toContain("read no further");
  });

  test("a YAML alias that holds itself raises no raw error", () => {
    const addons = { coredns: { configurationValues: "a: &a\n  b: *a\n" }, "vpc-cni": {} };
    expect(ofCluster({ addons })).toEqual([
      expect.stringContaining("configurationValues is neither JSON nor YAML"),
    ]);
  });
});
