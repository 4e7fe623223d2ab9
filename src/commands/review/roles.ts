import { statementsOf } from "./documents.js";
import type { Inventory } from "./inventory.js";

/** The ARNs of the known roles that services, nodes, pods or pipelines assume, and not people. */
export function machineRoles(inventory: Inventory): Set<unknown> {
  const isMachine = (principal: string): boolean =>
    /\.amazonaws\.com(\.cn)?$|:oidc-provider\//.test(principal);
  const roles = inventory
    .ofType("aws_iam_role")
    .filter(({ before }) =>
      statementsOf(before.assume_role_policy).some(({ principals }) => principals.some(isMachine)),
    );
  const clusters = inventory.ofType("aws_eks_cluster");
  return new Set([
    ...roles.map(({ before }) => before.arn),
    ...clusters.map(({ before }) => before.role_arn),
  ]);
}
