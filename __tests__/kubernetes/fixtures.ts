import type { TerraformStack } from "cdktf";
import { EksCluster, type EksClusterProps } from "../../src/index.js";
import { documentOf } from "../support/synth.js";

export const ECR_PUBLIC = { repository: "oci://public.ecr.aws/example", chart: "demo", version: "1.0.0" };
export const PLAIN_CHART = { repository: "https://charts.example.com", chart: "plain", version: "1.0.0" };
export const CONFIG_MAP = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "demo" } };

/** A cluster with one managed node group, on a network that exists. */
export function newCluster(
  stack: TerraformStack,
  props: Partial<EksClusterProps> = {},
  id = "eks",
): EksCluster {
  return new EksCluster(stack, id, {
    name: "demo",
    kubernetesVersion: "1.35",
    vpcId: "vpc-12345678",
    subnetIds: ["subnet-11111111", "subnet-22222222"],
    endpointPublicAccess: true,
    enableClusterCreatorAdminPermissions: true,
    addons: { coredns: {}, "kube-proxy": {}, "vpc-cni": {}, "eks-pod-identity-agent": {} },
    eksManagedNodeGroups: { system: {} },
    ...props,
  });
}

export function fargate(...namespaces: string[]): Partial<EksClusterProps> {
  return { fargateProfiles: { pods: { selectors: namespaces.map((namespace) => ({ namespace })) } } };
}

export function valuesOf(json: any, release: string): any {
  const [values] = json.resource.helm_release[release].values ?? [];
  return values === undefined ? {} : documentOf(json, values);
}

export function providerOf(json: any, address: string): any {
  const [type = "", alias] = address.split(".");
  return json.provider[type].find((provider: any) => provider.alias === alias);
}
