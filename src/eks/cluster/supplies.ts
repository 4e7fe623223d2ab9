// What a cluster adds once something needs it, whenever that is declared.
import { EksAccessEntry } from "@cdktf/provider-aws/lib/eks-access-entry/index.js";
import { EksAccessPolicyAssociation } from "@cdktf/provider-aws/lib/eks-access-policy-association/index.js";
import { IamRolePolicyAttachment } from "@cdktf/provider-aws/lib/iam-role-policy-attachment/index.js";
import type { TerraformResource } from "cdktf";
import { hasOwnSecurityGroupRules } from "../../aws/declared.js";
import { optionsOf } from "../../aws/options.js";
import type { Role } from "../../aws/role.js";
import { createRule } from "../../aws/security-group.js";
import type { AwsSite } from "../../aws/site.js";
import { error, warning } from "../../terraform/problem.js";
import { atSynth, checkAtSynth } from "../../terraform/synth/synth.js";
import { registerLaunchSpec } from "../nodes/register.js";
import { byIds } from "../nodes/selections.js";
import type { EksClusterProps } from "./props.js";
import { follow, type ClusterState } from "./state.js";
import { describeRole } from "../nodes/roles.js";

/** The inputs of an `aws_eks_access_entry` of the user's. */
interface ForeignEntry {
  readonly typeInput?: string;
  readonly principalArnInput?: string;
}

const VPC_RESOURCE_CONTROLLER = "AmazonEKSVPCResourceController";

/**
 * Keeps resources there while `isWanted` holds. Nodes and charts wait for them. `isDeclared` tells at synth whether
 * the user's own resources may be the same, which AWS would refuse. It is then too late to remove these, so they
 * get a count of 0.
 */
function supply(
  state: ClusterState,
  isWanted: () => boolean,
  create: () => TerraformResource[],
  isDeclared?: () => boolean,
): void {
  let made: TerraformResource[] = [];
  const update = (): void => {
    if (isWanted() === made.length > 0) return;
    for (const resource of made) {
      state.nodeRules.splice(state.nodeRules.indexOf(resource), 1);
      resource.node.scope?.node.tryRemoveChild(resource.node.id);
    }
    made = made.length > 0 ? [] : create();
    state.nodeRules.push(...made);
  };
  update();
  follow(state, "needs", update);
  if (!isDeclared) return;
  atSynth(state.cluster, () => {
    const count = made.length > 0 && isDeclared() ? 0 : undefined;
    for (const resource of made) resource.count = count;
  });
}

/** Windows nodes and security groups for pods get their addresses from a controller that has the cluster's role. */
export function supplyControllerPolicy(
  site: AwsSite,
  props: EksClusterProps,
  state: ClusterState,
  role: Role,
): void {
  const own = Object.values(optionsOf(props.iamRole)?.additionalPolicies ?? {});
  if (!role.resource || own.some((arn) => arn.endsWith(`/${VPC_RESOURCE_CONTROLLER}`))) return;
  supply(
    state,
    () => state.needs.has("VPC resource controller"),
    () => [
      site.resource(IamRolePolicyAttachment, ["cluster", VPC_RESOURCE_CONTROLLER], {
        role: role.name,
        policyArn: site.managedPolicy(VPC_RESOURCE_CONTROLLER),
      }),
    ],
  );
}

/**
 * Lets nodes that have only the primary group and nodes that have only the node group reach each other
 * (terraform-aws-eks#2990). EC2 refuses a duplicate, so the range of ports is one that people seldom write.
 */
export function supplyPrimaryGroupRules(site: AwsSite, props: EksClusterProps, state: ClusterState): void {
  const { cluster, needs } = state;
  const options = optionsOf(props.nodeSecurityGroup);
  const { nodeSecurityGroupId: nodes, clusterPrimarySecurityGroupId: primary } = cluster;
  if (!options || nodes === undefined || options.enablePrimaryGroupRules === false) return;
  const isWanted = (): boolean =>
    needs.has("node security group") &&
    !needs.has("no rules between the groups") &&
    (needs.has("primary group") ||
      (needs.has("primary group for Fargate") && !needs.has("no rules for Fargate")));
  const [fromPort, toPort] = options.enableRecommendedRules === false ? [53, 53] : [1, 65535];
  const ways = [
    { id: "primary-to-nodes", to: nodes, from: primary, description: "Primary security group to nodes" },
    { id: "nodes-to-primary", to: primary, from: nodes, description: "Nodes to the primary security group" },
  ];
  supply(
    state,
    () => options.enablePrimaryGroupRules ?? isWanted(),
    () =>
      ways.flatMap(({ id, to, from, description }) =>
        ["tcp", "udp"].map((protocol) =>
          createRule(site, [id, protocol], to, {
            protocol,
            fromPort,
            toPort,
            sourceSecurityGroupId: from,
            description,
          }),
        ),
      ),
    () => toPort === 53 && options.enablePrimaryGroupRules === undefined && hasOwnSecurityGroupRules(cluster),
  );
}

/** EKS gives Auto Mode's node role its access entry only along with a built-in pool (terraform-aws-eks#3578). */
export function supplyAutoMode(
  site: AwsSite,
  props: EksClusterProps,
  state: ClusterState,
  role: Role | undefined,
): void {
  const { cluster, created } = state;
  const { enabled, nodePools = [], createAccessEntry } = props.computeConfig ?? {};
  const hasPools = nodePools.length > 0;
  if (createAccessEntry !== undefined && (!enabled || hasPools || !role))
    site.check([
      error(
        "computeConfig.createAccessEntry",
        "has an effect only in Auto Mode with a node role and no built-in pool.",
        "Remove it.",
      ),
    ]);
  if (!enabled || !role || !created) return;
  const wantsEntry = !hasPools && (createAccessEntry ?? role.resource !== undefined);
  registerLaunchSpec(cluster, {
    kind: "auto-mode",
    scope: site.scope,
    role: describeRole(role, "nodeIamRole", props.nodeIamRole || undefined, {
      accessProp: "computeConfig.createAccessEntry",
      isAdmitted: hasPools || wantsEntry || createAccessEntry === false,
    }),
    subnets: hasPools
      ? byIds(
          props.controlPlaneSubnetIds ? "controlPlaneSubnetIds" : "subnetIds",
          props.controlPlaneSubnetIds ?? props.subnetIds,
        )
      : undefined,
    securityGroups: hasPools ? byIds("computeConfig", [cluster.clusterPrimarySecurityGroupId]) : undefined,
  });
  // A program that gives any role an entry of this type is taken to give this role its own.
  const hasOwnEntry = (): boolean =>
    state.principals.has(role.arn) ||
    (createAccessEntry === undefined && state.needs.has("own entry for Auto Mode"));
  const foreignEntries = (): ForeignEntry[] => state.foreign.access as ForeignEntry[];
  const entry = { clusterName: created.nameOnceCreated, principalArn: role.arn };
  supply(
    state,
    () => wantsEntry && !hasOwnEntry(),
    () => {
      const accessEntry = site.resource(EksAccessEntry, ["auto-mode", "nodes"], {
        ...entry,
        type: "EC2",
        tags: site.tags(),
      });
      const policyArn = site.accessPolicy("AmazonEKSAutoNodePolicy");
      const config = { ...entry, policyArn, accessScope: { type: "cluster" }, dependsOn: [accessEntry] };
      return [
        accessEntry,
        site.resource(EksAccessPolicyAssociation, ["auto-mode", "nodes", "policy"], config),
      ];
    },
    () => createAccessEntry === undefined && foreignEntries().some(({ typeInput }) => typeInput === "EC2"),
  );
  // terraform-aws-eks#3241.
  const cause =
    "has an entry whose principalArn is Auto Mode's node role, which gets one from EKS for computeConfig.nodePools, and EKS allows one.";
  checkAtSynth(site.scope, () =>
    hasPools &&
    (state.principals.has(role.arn) ||
      foreignEntries().some(({ principalArnInput }) => principalArnInput === role.arn))
      ? [warning("duplicate-access-entry", "accessEntries", cause, "Remove the entry.")]
      : [],
  );
}
