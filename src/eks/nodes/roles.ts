import { optionsOf, type Existing } from "../../aws/options.js";
import type { Role, RoleOptions } from "../../aws/role.js";
import type { NodeRole } from "./launch-spec.js";

/** Describes a role of nodes. `prop` holds its options. */
export function describeRole(
  { arn, name, resource }: Role,
  prop: string,
  given: (RoleOptions & { readonly attachCniPolicy?: boolean }) | Existing | undefined,
  access: Pick<NodeRole, "accessProp" | "isAdmitted">,
): NodeRole {
  const options = optionsOf(given);
  const isKnown = options && !options.policyStatements?.length;
  return {
    ...access,
    arn,
    name,
    givenName: resource?.nameInput ?? resource?.namePrefixInput,
    withoutCniPolicy: options?.attachCniPolicy === false ? `${prop}.attachCniPolicy` : undefined,
    morePolicies: isKnown ? Object.values(options.additionalPolicies ?? {}) : undefined,
  };
}
