import { EksCluster, type AccessEntryOptions, type Vpc } from "cdktf-aws-clusters";
import type { Construct } from "constructs";
import type { Environment } from "./settings.js";
import { APPLY_ROLE, EnvironmentStack, PLAN_ROLE, roleArn } from "./stack.js";

/** Puts a controller on the system group, which takes no other pods. */
export const ON_SYSTEM_NODES = {
  nodeSelector: { role: "system" },
  tolerations: [{ key: "CriticalAddonsOnly", operator: "Exists" }],
} as const;

/** The control plane, and the nodes of its controllers. */
export class ClusterStack extends EnvironmentStack {
  readonly cluster: EksCluster;

  constructor(scope: Construct, env: Environment, vpc: Vpc) {
    super(scope, env, "cluster");
    const access = (role: string, policy: string): AccessEntryOptions => ({
      principalArn: roleArn(env, role),
      policyAssociations: {
        all: {
          policyArn: `arn:aws:eks::aws:cluster-access-policy/${policy}`,
          accessScope: { type: "cluster" },
        },
      },
    });
    this.cluster = new EksCluster(this, "eks", {
      name: env.name,
      kubernetesVersion: env.kubernetesVersion,
      vpcId: vpc.vpcId,
      subnetIds: vpc.privateSubnets,
      controlPlaneSubnetIds: vpc.intraSubnets,
      // For GitHub's runners. With runners in the VPC, turn it off.
      endpointPublicAccess: true,
      deletionProtection: env.isProduction,
      cloudwatchLogGroup: { retentionInDays: env.logRetentionDays },
      kmsKey: { administrators: [roleArn(env, APPLY_ROLE)] },
      accessEntries: {
        apply: access(APPLY_ROLE, "AmazonEKSClusterAdminPolicy"),
        plan: access(PLAN_ROLE, "AmazonEKSAdminViewPolicy"),
      },
      addons: {
        coredns: {},
        "eks-pod-identity-agent": {},
        "kube-proxy": {},
        "vpc-cni": { configurationValues: { enableNetworkPolicy: "true" } },
      },
      eksManagedNodeGroups: {
        system: {
          instanceTypes: ["m6i.large"],
          minSize: 2,
          desiredSize: 2,
          maxSize: 3,
          labels: ON_SYSTEM_NODES.nodeSelector,
          taints: { system: { key: "CriticalAddonsOnly", value: "true", effect: "NO_SCHEDULE" } },
        },
      },
    });
  }
}
