import { expect, test } from "vitest";
import { EksCluster, Karpenter, type KarpenterProps } from "../../src/index.js";
import { newStack, onlyResource, resourcesOf, synthJson } from "../support/synth.js";

function synth(upgradeGuard: boolean | undefined, more: Partial<KarpenterProps> = {}): any {
  const stack = newStack();
  const cluster = new EksCluster(stack, "eks", {
    name: "prod",
    kubernetesVersion: "1.35",
    vpcId: "vpc-1",
    subnetIds: ["subnet-1", "subnet-2"],
    enableClusterCreatorAdminPermissions: true,
    addons: { "vpc-cni": {}, "eks-pod-identity-agent": {} },
    eksManagedNodeGroups: { system: {} },
    upgradeGuard,
  });
  new Karpenter(stack, "karpenter", { cluster, version: "v1.14.1", upgradeGuard, ...more });
  return synthJson(stack);
}

const guardsOf = (resource: any): string => JSON.stringify(resource.lifecycle?.precondition ?? []);

test("the record has its promised name, and is written after the controller", () => {
  expect(onlyResource(synth(undefined), "aws_ssm_parameter")).toMatchObject({
    name: "/cdktf-aws-clusters/prod/karpenter-version",
    insecure_value: "1.14.1",
    depends_on: ["helm_release.karpenter__controller"],
  });
});

test("the stops are checked on the first release to change, whichever that is", () => {
  expect(guardsOf(resourcesOf(synth(true), "helm_release").karpenter__crds)).toContain("skips a stop");
  expect(guardsOf(onlyResource(synth(true, { crds: false }), "helm_release"))).toContain("skips a stop");
});

test("with the guard off, nothing of it is left, so that no permission to SSM is needed", () => {
  const traces = /aws_ssm_parameters_by_path|aws_eks_clusters|version-record|"check"|Next safe step/g;
  expect(new Set(JSON.stringify(synth(true)).match(traces)).size).toBe(5);
  expect(JSON.stringify(synth(false)).match(traces)).toBeNull();
});
