import type { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import type { LaunchTemplate } from "@cdktf/provider-aws/lib/launch-template/index.js";
import type { PlacementGroup } from "@cdktf/provider-aws/lib/placement-group/index.js";
import type { SecurityGroup } from "@cdktf/provider-aws/lib/security-group/index.js";
import type { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import type { Role } from "../../aws/role.js";
import type { NodeTemplate } from "./launch-template.js";

/** The resources that either kind of node group may create. */
export interface NodeGroupResources {
  readonly iamRole?: IamRole;
  /** The role's policy attachments and inline policy. */
  readonly iamRoleGrants: readonly TerraformResource[];
  readonly launchTemplate?: LaunchTemplate;
  readonly placementGroup?: PlacementGroup;
  readonly securityGroup?: SecurityGroup;
  readonly securityGroupRules: readonly TerraformResource[];
}

export const SHARED_OUTPUTS = [
  "launchTemplateId",
  "launchTemplateArn",
  "launchTemplateLatestVersion",
  "launchTemplateName",
  "iamRoleName",
  "iamRoleArn",
  "iamRoleUniqueId",
  "securityGroupArn",
  "securityGroupId",
] as const;

export function sharedResources(
  role: Role | undefined,
  template: NodeTemplate | undefined,
): NodeGroupResources {
  return {
    iamRole: role?.resource,
    iamRoleGrants: role?.grants ?? [],
    launchTemplate: template?.resource,
    placementGroup: template?.placementGroup,
    securityGroup: template?.securityGroup,
    securityGroupRules: template?.securityGroupRules ?? [],
  };
}

/** The outputs that both kinds of node group have. Each is undefined where the group does not create its resource. */
export abstract class NodeGroupBase extends Construct {
  abstract readonly resources: NodeGroupResources;
  abstract readonly iamRoleName?: string;
  abstract readonly iamRoleArn?: string;

  get iamRoleUniqueId(): string | undefined {
    return this.resources.iamRole?.uniqueId;
  }

  get launchTemplateId(): string | undefined {
    return this.resources.launchTemplate?.id;
  }

  get launchTemplateArn(): string | undefined {
    return this.resources.launchTemplate?.arn;
  }

  get launchTemplateLatestVersion(): number | undefined {
    return this.resources.launchTemplate?.latestVersion;
  }

  get launchTemplateName(): string | undefined {
    return this.resources.launchTemplate?.name;
  }

  /** Of the group's own security group. */
  get securityGroupArn(): string | undefined {
    return this.resources.securityGroup?.arn;
  }

  /** Of the group's own security group. */
  get securityGroupId(): string | undefined {
    return this.resources.securityGroup?.id;
  }
}
