import { EksAccessEntry } from "@cdktf/provider-aws/lib/eks-access-entry/index.js";
import { IamInstanceProfile } from "@cdktf/provider-aws/lib/iam-instance-profile/index.js";
import { IamServiceLinkedRole } from "@cdktf/provider-aws/lib/iam-service-linked-role/index.js";
import type { SecurityGroupRule } from "@cdktf/provider-aws/lib/security-group-rule/index.js";
import { checkArn } from "../../aws/formats.js";
import { derivedName, INSTANCE_PROFILE_NAME, resourceName, type DerivedName } from "../../aws/names.js";
import { isExisting, optionsOf } from "../../aws/options.js";
import { checkIamOptions } from "../../aws/policy.js";
import { createRole, nameInArn, type Role } from "../../aws/role.js";
import { createRule } from "../../aws/security-group.js";
import type { AwsSite } from "../../aws/site.js";
import { trustServices } from "../../aws/statements.js";
import { parentName, clusterState } from "../../eks/cluster/registry.js";
import { cniPolicies } from "../../eks/compute/node-role.js";
import { error, withoutEffect, type Problems } from "../../terraform/problem.js";
import { follow, need } from "../../eks/cluster/state.js";
import { checkAtSynth } from "../../terraform/synth/synth.js";
import type { KarpenterProps } from "../props.js";
import { TerraformStack } from "cdktf";

/** What the nodes that Karpenter launches need in AWS. */
export interface Nodes {
  readonly role: Role;
  readonly accessEntry?: EksAccessEntry;
  readonly instanceProfile?: {
    readonly arn: string;
    readonly name: string;
    readonly resource?: IamInstanceProfile;
  };
  readonly spotServiceLinkedRole?: IamServiceLinkedRole;
  readonly securityGroupRules: SecurityGroupRule[];
}

const NODE_POLICIES = ["AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryPullOnly"];

export function createNodeSupport(site: AwsSite, props: KarpenterProps): Nodes {
  const defaultName = derivedName("cluster.name", props.cluster.name, "", "Karpenter-");
  const role = createRole(site, {
    id: ["node"],
    prop: "nodeIamRole",
    options: props.nodeIamRole,
    defaultName,
    trust: [trustServices("EKSNodeAssumeRole", `ec2.${site.dnsSuffix}`)],
    policies: {
      ...site.managedPolicies(NODE_POLICIES),
      ...cniPolicies(site, props.cluster, optionsOf(props.nodeIamRole)),
    },
  });
  return {
    role,
    accessEntry: createAccessEntry(site, props, role),
    instanceProfile: createInstanceProfile(site, props, role, role.baseName ?? defaultName),
    spotServiceLinkedRole: props.createSpotServiceLinkedRole
      ? site.resource(IamServiceLinkedRole, "spot", {
          awsServiceName: "spot.amazonaws.com",
          tags: site.tags(),
        })
      : undefined,
    securityGroupRules: createFargateRules(site, props),
  };
}

function createAccessEntry(site: AwsSite, props: KarpenterProps, role: Role): EksAccessEntry | undefined {
  if (props.createAccessEntry === false) {
    site.check(
      withoutEffect(props, ["accessEntryType"], "when createAccessEntry is false", "Remove one of them."),
    );
    return undefined;
  }
  checkAtSynth(site.scope, () => checkAccessEntry(props, role));
  return site.resource(EksAccessEntry, "node", {
    clusterName: parentName(props.cluster),
    principalArn: role.arn,
    type: props.accessEntryType ?? "EC2_LINUX",
    tags: site.tags(),
    dependsOn: role.grants,
  });
}

function* checkAccessEntry({ cluster }: KarpenterProps, role: Role): Problems {
  if (cluster.authenticationMode === "CONFIG_MAP") {
    const cause = 'is on, but a cluster in the authentication mode "CONFIG_MAP" has no access entries.';
    yield error(
      "createAccessEntry",
      cause,
      "Set it to false, and map nodeIamRoleArn in the aws-auth ConfigMap.",
    );
  }
  const group = clusterState(cluster).compute.find(
    ({ roleArn, hasAccessEntry }) => hasAccessEntry && roleArn === role.arn,
  );
  if (group) {
    const cause = `is on, but the node role has its access entry from ${group.construct.node.path}, and EKS allows one.`;
    yield error(
      "createAccessEntry",
      cause,
      "Set it to false, or give Karpenter's nodes a role of their own.",
    );
  }
}

function createInstanceProfile(
  site: AwsSite,
  { instanceProfile, nodeIamRole }: KarpenterProps,
  role: Role,
  fallback: DerivedName,
): Nodes["instanceProfile"] {
  const prop = "instanceProfile";
  if (!instanceProfile) return undefined;
  if (isExisting(instanceProfile)) {
    site.check(checkArn(`${prop}.existing`, instanceProfile.existing));
    if (role.resource) {
      const cause = "is an existing profile, whose role cannot be the node role that is created here.";
      site.check([error(prop, cause, "Give the profile's role as nodeIamRole.existing.")]);
    }
    return { arn: instanceProfile.existing, name: nameInArn(instanceProfile.existing) };
  }
  const { useNamePrefix, path, tags } = optionsOf(nodeIamRole) ?? {};
  const options = { useNamePrefix, ...instanceProfile };
  site.check(checkIamOptions(prop, options));
  const resource = site.resource(IamInstanceProfile, "node", {
    ...resourceName({ rule: INSTANCE_PROFILE_NAME, prop, options, fallback }).config,
    path: options.path ?? path ?? "/",
    role: role.name,
    tags: site.tags(tags, options.tags),
  });
  return { arn: resource.arn, name: resource.name, resource };
}

/** Fargate pods have only the primary group, and Karpenter's nodes only the node group. */
function createFargateRules(site: AwsSite, props: KarpenterProps): SecurityGroupRule[] {
  const { cluster, createFargateSecurityGroupRules: wanted } = props;
  const { nodeSecurityGroupId: nodes, clusterPrimarySecurityGroupId: fargate } = cluster;
  const prop = "createFargateSecurityGroupRules";
  if (nodes === undefined) {
    if (wanted)
      site.check([error(prop, "has no effect on a cluster with no node security group.", "Remove it.")]);
    return [];
  }
  const allowAll = (
    id: string,
    to: string,
    sourceSecurityGroupId: string,
    description: string,
  ): SecurityGroupRule =>
    createRule(site, [id], to, {
      protocol: "-1",
      fromPort: 0,
      toPort: 0,
      sourceSecurityGroupId,
      description,
    });
  const rules: SecurityGroupRule[] = [];
  const state = clusterState(cluster);
  // These take the place of the cluster's own rules, unless they come only with a later stack.
  const isInClusterStack = TerraformStack.of(site.scope) === TerraformStack.of(state.cluster);
  if (wanted === false) need(state, "no rules for Fargate");
  const update = (): void => {
    if (rules.length > 0 || !(wanted ?? cluster.fargateSelectors.length + state.fargateSelectors.length > 0))
      return;
    rules.push(
      allowAll("fargate-to-nodes", nodes, fargate, "Fargate pods to nodes"),
      allowAll("nodes-to-fargate", fargate, nodes, "Nodes to Fargate pods"),
    );
    if (isInClusterStack) need(state, "no rules between the groups");
  };
  update();
  follow(state, "Fargate profiles", update);
  return rules;
}
