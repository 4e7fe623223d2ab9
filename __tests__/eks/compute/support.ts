import type { TerraformStack } from "cdktf";
import { Construct } from "constructs";
import type { ICluster } from "../../../src/eks/cluster/interface.js";
import {
  addFargateProfile,
  addManagedNodeGroup,
  addSelfManagedNodeGroup,
} from "../../../src/eks/compute/add.js";
import { newStack, synthJson } from "../../support/synth.js";

export const ADD = {
  managed: addManagedNodeGroup,
  self: addSelfManagedNodeGroup,
  fargate: addFargateProfile,
};
export type Kind = keyof typeof ADD;

/** A cluster of plain values, so that the JSON shows what each one became. */
export function plainCluster(
  stack: TerraformStack,
  overrides: Partial<ICluster> = {},
  id = "eks",
): ICluster & Construct {
  const attributes: Omit<ICluster, keyof Construct> = {
    name: "prod",
    kubernetesVersion: "1.32",
    clusterName: "prod",
    clusterArn: "arn:aws:eks:eu-west-1:123456789012:cluster/prod",
    clusterVersion: "1.32",
    clusterEndpoint: "https://api.example.com",
    clusterCertificateAuthorityData: "Q0E=",
    clusterServiceCidr: "172.20.0.0/16",
    clusterPrimarySecurityGroupId: "sg-primary",
    nodeSecurityGroupId: "sg-node",
    vpcId: "vpc-1",
    subnetIds: ["subnet-a", "subnet-b"],
    ipFamily: "ipv4",
    fargateSelectors: [],
  };
  return Object.assign(new Construct(stack, id), attributes, overrides);
}

/** A program that adds one group or profile, as a cluster's map prop `groups` would. */
export function program(kind: Kind, options: any, cluster: Partial<ICluster> = {}, key = "web") {
  return (stack: TerraformStack) => ADD[kind](plainCluster(stack, cluster), key, options, "groups");
}

export function jsonOf(...args: Parameters<typeof program>): any {
  const stack = newStack();
  program(...args)(stack);
  return synthJson(stack);
}

export const decoded = (base64: string): string => Buffer.from(base64, "base64").toString();

/** The parts of a multipart document, each with its content type. */
export function mimeParts(document: string): { type: string; content: string }[] {
  const boundary = /^Content-Type: multipart\/mixed; boundary="(.+)"\n/.exec(document)![1];
  const [, ...sections] = document.split(`\r\n--${boundary}`);
  if (sections.pop() !== "--\r\n") throw new Error("The document has no closing boundary.");
  return sections.map((section) => ({
    type: /^Content-Type: (.+)\r$/m.exec(section)![1],
    content: section.slice(section.indexOf("\r\n\r\n") + 4),
  }));
}
