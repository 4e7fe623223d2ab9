import type { RoleOptions } from "../../aws/role.js";
import type { AwsSite } from "../../aws/site.js";
import { warning } from "../../terraform/problem.js";
import type { ICluster } from "../cluster/interface.js";
import { clusterState } from "../cluster/registry.js";

/** The IAM role of nodes or of Fargate pods. */
export interface NodeRoleOptions extends RoleOptions {
  /**
   * Whether to attach the VPC CNI's policy for the cluster's IP family. Turn it off when the CNI has its own role.
   * @default true
   */
  readonly attachCniPolicy?: boolean;
}

export const CNI_IPV6_POLICY = "AmazonEKS_CNI_IPv6_Policy";

/** The CNI's policy for a role that is being created, by its fixed key. AWS manages none for IPv6. */
export function cniPolicies(
  site: AwsSite,
  cluster: ICluster,
  options: NodeRoleOptions | undefined,
): Record<string, string> {
  if (options === undefined || options.attachCniPolicy === false) return {};
  if (cluster.ipFamily !== "ipv6")
    return { AmazonEKS_CNI_Policy: site.managedPolicy("AmazonEKS_CNI_Policy") };
  const created = clusterState(cluster).cniIpv6PolicyArn;
  if (created === undefined) {
    const cause = `attaches the account's own ${CNI_IPV6_POLICY}, which this app does not create.`;
    const fix =
      "Set createCniIpv6IamPolicy on one cluster of the account, or acknowledge this if the policy exists.";
    site.check([warning("cni-ipv6-policy", "", cause, fix)]);
  }
  return {
    [CNI_IPV6_POLICY]: created ?? `arn:${site.partition}:iam::${site.accountId}:policy/${CNI_IPV6_POLICY}`,
  };
}
