import { DataAwsIamInstanceProfile } from "@cdktf/provider-aws/lib/data-aws-iam-instance-profile/index.js";
import { IamInstanceProfile } from "@cdktf/provider-aws/lib/iam-instance-profile/index.js";
import { IamRolePolicy } from "@cdktf/provider-aws/lib/iam-role-policy/index.js";
import type { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import type { TerraformResource } from "cdktf";
import type { DerivedName } from "../aws/names.js";
import { policyJson } from "../aws/policy.js";
import { createRole } from "../aws/role.js";
import type { AwsSite } from "../aws/site.js";
import { trustServices } from "../aws/statements.js";
import type { NodeNames } from "./names.js";
import type { NamedPolicies } from "./node-policies.js";
import type { Rke2NodeProps } from "./node-props.js";

export interface NodeRole {
  readonly name: string;
  readonly arn: string;
  readonly profileName: string;
  readonly role?: IamRole;
  readonly instanceProfile?: IamInstanceProfile;
  /** What has to exist before a node boots. */
  readonly grants: readonly TerraformResource[];
}

interface NodeRoleRequest {
  readonly names: NodeNames;
  /** The prop that the role's name comes from. */
  readonly origin: Omit<DerivedName, "value">;
  readonly policies: NamedPolicies;
}

export function createNodeRole(site: AwsSite, props: Rke2NodeProps, request: NodeRoleRequest): NodeRole {
  const profileName = props.iamInstanceProfile;
  if (profileName !== undefined) {
    const profile = site.data(DataAwsIamInstanceProfile, "node", { name: profileName });
    return { name: profile.roleName, arn: profile.roleArn, profileName, grants: [] };
  }
  const { names } = request;
  const role = createRole(site, {
    id: ["node"],
    prop: "iamRole",
    options: props.iamRole,
    defaults: { useNamePrefix: false, permissionsBoundary: props.iamPermissionsBoundary },
    defaultName: { ...request.origin, value: names.role },
    trust: [trustServices(undefined, "ec2.amazonaws.com")],
  });
  const policies = Object.entries(request.policies).map(([key, statements]) =>
    site.resource(IamRolePolicy, ["node", key], {
      name: `${names.policyPrefix}-${key}`,
      role: role.name,
      policy: policyJson(site, ["node", key], statements),
    }),
  );
  const instanceProfile = site.resource(IamInstanceProfile, "node", {
    name: names.instanceProfile,
    path: props.iamRole?.path,
    role: role.name,
    tags: site.tags(),
  });
  return {
    name: role.name,
    arn: role.arn,
    profileName: instanceProfile.name,
    role: role.resource,
    instanceProfile,
    grants: [...role.grants, ...policies],
  };
}
