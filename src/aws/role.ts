import { IamRolePolicyAttachment } from "@cdktf/provider-aws/lib/iam-role-policy-attachment/index.js";
import { IamRolePolicy } from "@cdktf/provider-aws/lib/iam-role-policy/index.js";
import { IamRole } from "@cdktf/provider-aws/lib/iam-role/index.js";
import type { TerraformResource } from "cdktf";
import { tf } from "../terraform/expressions/expression.js";
import { error, propPath, type Problems } from "../terraform/problem.js";
import { isToken } from "../terraform/expressions/tokens.js";
import { checkArn } from "./formats.js";
import { resourceName, ROLE_NAME, type DerivedName } from "./names.js";
import { isExisting, type Existing } from "./options.js";
import {
  checkIamOptions,
  checkPolicySize,
  checkPolicyTexts,
  discardPolicyJson,
  POLICY_SIZE,
  policyJson,
  type IamOptions,
} from "./policy.js";
import type { AwsSite } from "./site.js";
import { checkStatements, toIamStatement, type IamStatement, type PolicyStatement } from "./statements.js";
import { literal } from "../terraform/expressions/literal.js";

/** An IAM role that a construct creates. */
export interface RoleOptions extends IamOptions {
  /**
   * The ARN of the role's permissions boundary.
   * @default the stack's `PermissionsBoundary`, if it has one
   * @upstream permissions_boundary_arn
   */
  readonly permissionsBoundary?: string;
  /**
   * The longest session, in seconds.
   * @default 3600
   * @minimum 3600
   * @maximum 43200
   */
  readonly maxSessionDuration?: number;
  /**
   * The ARNs of more policies to attach, under keys of your choice.
   * @default none
   * @literal
   * @upstream policies
   */
  readonly additionalPolicies?: Readonly<Record<string, string>>;
  /**
   * Statements for an inline policy of the role.
   * @default none
   */
  readonly policyStatements?: readonly PolicyStatement[];
  /**
   * JSON documents to merge into the trust policy. Our statements win over theirs, by id.
   * @default none
   */
  readonly sourceAssumePolicyDocuments?: readonly string[];
  /**
   * JSON documents to merge into the trust policy. Their statements win over ours, by id.
   * @default none
   */
  readonly overrideAssumePolicyDocuments?: readonly string[];
}

interface RoleRequest {
  /** The part's name in addresses. */
  readonly id: readonly string[];
  /** The prop that holds the options. Empty if they are the construct's own props. */
  readonly prop: string;
  readonly options: RoleOptions | Existing | undefined;
  readonly defaultName: DerivedName;
  /** What the construct has where the options are silent, such as a description. */
  readonly defaults?: RoleOptions;
  readonly separator?: string;
  readonly trust: readonly IamStatement[];
  /** Policy ARNs by fixed keys, since an ARN may be unknown at plan. */
  readonly policies?: Readonly<Record<string, string>>;
}

/** A role that was created here, or one that exists. */
export interface Role {
  readonly arn: string;
  readonly name: string;
  /** The rest is there for a created role only. */
  readonly resource?: IamRole;
  /** Its name without a suffix, from which the names of its policies are derived. */
  readonly baseName?: DerivedName;
  /** Attachments and inline policies. Whatever uses the role has to depend on them. */
  readonly grants: TerraformResource[];
  /** Replaces our statements in the trust policy. */
  readonly setTrust?: (statements: readonly IamStatement[]) => void;
}

export function createRole(site: AwsSite, request: RoleRequest): Role {
  const { id, prop, separator } = request;
  if (isExisting(request.options)) {
    const arn = request.options.existing;
    site.check(checkArn(propPath(prop, "existing"), arn));
    return { arn, name: nameInArn(arn), grants: [] };
  }
  const options = { ...request.defaults, ...request.options };
  const name = resourceName({
    rule: ROLE_NAME,
    prop,
    options,
    fallback: request.defaultName,
    separator,
  });
  site.check(checkRole(prop, options, request.policies));
  const layers = {
    source: options.sourceAssumePolicyDocuments,
    override: options.overrideAssumePolicyDocuments,
  };
  const resource = site.resource(IamRole, id, {
    ...name.config,
    path: options.path,
    description: options.description,
    assumeRolePolicy: policyJson(site, [...id, "trust"], request.trust, layers),
    maxSessionDuration: options.maxSessionDuration,
    permissionsBoundary: options.permissionsBoundary,
    forceDetachPolicies: true,
    tags: site.tags(options.tags),
  });
  const setTrust = (statements: readonly IamStatement[]): void => {
    discardPolicyJson(site, [...id, "trust"]);
    resource.assumeRolePolicy = literal(policyJson(site, [...id, "trust"], statements, layers));
  };
  const role: Role = {
    arn: resource.arn,
    name: resource.name,
    resource,
    baseName: name.base,
    grants: [],
    setTrust,
  };
  for (const [key, arn] of Object.entries(request.policies ?? {}))
    attachPolicy(site, role, [...id, key], arn);
  for (const [key, arn] of Object.entries(options.additionalPolicies ?? {})) {
    attachPolicy(site, role, [...id, "additional", key], arn);
  }
  if (options.policyStatements?.length) {
    const statements = options.policyStatements.map(toIamStatement);
    const policy = policyJson(site, [...id, "inline"], statements);
    const checks = checkPolicySize(
      propPath(prop, "policyStatements"),
      statements,
      policy,
      POLICY_SIZE.inline,
    );
    role.grants.push(site.resource(IamRolePolicy, id, { ...name.config, role: role.name, policy, checks }));
  }
  return role;
}

export function attachPolicy(site: AwsSite, role: Role, id: readonly string[], policyArn: string): void {
  role.grants.push(site.resource(IamRolePolicyAttachment, id, { role: role.name, policyArn }));
}

/** The last part of an IAM ARN, after its path. */
export function nameInArn(arn: string): string {
  return isToken(arn) ? tf`regex("[^/]*$", ${arn})`.asString : arn.slice(arn.lastIndexOf("/") + 1);
}

function* checkRole(prop: string, options: RoleOptions, policies: RoleRequest["policies"] = {}): Problems {
  yield* checkIamOptions(prop, options);
  yield* checkArn(propPath(prop, "permissionsBoundary"), options.permissionsBoundary);
  yield* checkStatements(propPath(prop, "policyStatements"), options.policyStatements);
  for (const name of ["sourceAssumePolicyDocuments", "overrideAssumePolicyDocuments"] as const) {
    yield* checkPolicyTexts(propPath(prop, name), options[name]);
  }
  const additional = Object.entries(options.additionalPolicies ?? {});
  for (const [key, arn] of additional) yield* checkArn(propPath(prop, "additionalPolicies", key), arn);
  const count = additional.length + Object.keys(policies).length;
  if (count > 25) {
    const cause = `gives the role ${count} managed policies, and IAM's quota cannot be raised past 25.`;
    yield error(propPath(prop, "additionalPolicies"), cause, "Merge some of them.");
  }
}
