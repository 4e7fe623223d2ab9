import type { TerraformStack } from "cdktf";
import { Construct } from "constructs";
import {
  EksCluster,
  Karpenter,
  type EksClusterProps,
  type ICluster,
  type KarpenterProps,
} from "../../src/index.js";
import { documentOf, newStack, resourcesOf, synthJson } from "../support/synth.js";

export const arn = (resource: string): string => `arn:aws:iam::111122223333:${resource}`;

/** A cluster that the app creates, with a node group on which the controller can run. */
export function newCluster(stack: TerraformStack, props: Partial<EksClusterProps> = {}): EksCluster {
  return new EksCluster(stack, "eks", {
    name: "prod",
    kubernetesVersion: "1.35",
    vpcId: "vpc-1",
    subnetIds: ["subnet-1", "subnet-2"],
    endpointPublicAccess: true,
    enableClusterCreatorAdminPermissions: true,
    addons: { coredns: {}, "kube-proxy": {}, "vpc-cni": {}, "eks-pod-identity-agent": {} },
    eksManagedNodeGroups: { system: { minSize: 2, maxSize: 2, desiredSize: 2 } },
    ...props,
  });
}

/** A cluster of which synth knows every attribute, and which has no resources. */
export function importedCluster(stack: TerraformStack, attributes: object = {}): ICluster {
  return Object.assign(new Construct(stack, "eks"), {
    name: "prod",
    kubernetesVersion: "1.35",
    clusterName: "prod",
    clusterArn: "arn:aws:eks:eu-west-1:111122223333:cluster/prod",
    clusterVersion: "1.35",
    clusterEndpoint: "https://127.0.0.1:1",
    clusterCertificateAuthorityData: "Y2E=",
    clusterServiceCidr: "172.20.0.0/16",
    clusterPrimarySecurityGroupId: "sg-primary",
    nodeSecurityGroupId: "sg-nodes",
    oidcProvider: "oidc.example.com/id/1",
    oidcProviderArn: arn("oidc-provider/oidc.example.com/id/1"),
    vpcId: "vpc-1",
    subnetIds: ["subnet-1", "subnet-2"],
    ipFamily: "ipv4" as const,
    fargateSelectors: [],
    ...attributes,
  });
}

export function newKarpenter(stack: TerraformStack, props: Partial<KarpenterProps> = {}): Karpenter {
  return new Karpenter(stack, "karpenter", {
    version: "1.14.1",
    ...props,
    cluster: props.cluster ?? importedCluster(stack),
  });
}

export function synthKarpenter(props: Partial<KarpenterProps> = {}, attributes: object = {}): any {
  const stack = newStack();
  newKarpenter(stack, { ...props, cluster: importedCluster(stack, attributes) });
  return synthJson(stack);
}

/** The resource at an address such as "aws_sqs_queue.karpenter__interruption". */
export function at(json: any, address: string): any {
  const [type = "", name = ""] = address.split(".");
  return resourcesOf(json, type)[name];
}

export function valuesOf(json: any, release = "karpenter__controller"): any {
  return documentOf(json, at(json, `helm_release.${release}`).values[0]);
}

export function manifestOf(json: any, key: string): any {
  return documentOf(json, at(json, `kubectl_manifest.karpenter__${key}`).yaml_body);
}

export function controllerStatementsOf(json: any): any[] {
  const policies = Object.entries(resourcesOf(json, "aws_iam_policy")).filter(([name]) =>
    name.startsWith("karpenter__"),
  );
  return policies.flatMap(([, { policy }]) => documentOf(json, policy).Statement);
}
