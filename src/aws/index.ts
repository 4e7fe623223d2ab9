export type { Existing, NameOptions, Timeouts } from "./options.js";
export { PermissionsBoundary, type PermissionsBoundaryProps } from "./permissions-boundary.js";
export type { IamOptions, PolicyOptions } from "./policy.js";
export type { RoleOptions } from "./role.js";
export type { SecurityGroupOptions, SecurityGroupRuleOptions } from "./security-group.js";
export type { AwsProps } from "./site.js";
export type {
  IamPolicyDocument,
  IamStatement,
  PolicyCondition,
  PolicyPrincipal,
  PolicyStatement,
} from "./statements.js";
export type { Tags } from "./tags.js";
export type { KmsKeyOptions } from "./kms-key.js";
export type { EventRule, QueueOptions } from "./event-queue.js";
